/* A TCP proxy between two loopback ports, whose timers have ids. One timer reconnects with
 * back-off, another drops an idle tunnel, and a signal wakes the loop to stop it. */
#include "server.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/socket.h>
#include <unistd.h>

enum { FIRST_BACKOFF_MS = 50, LAST_BACKOFF_MS = 800 };

typedef struct Side {
    int fd;
    Buffer received;
} Side;

typedef struct Tunnel {
    LIST_ENTRY(Tunnel) link;
    Side client, backend; /* backend.fd is -1 between attempts */
    long long retryTimer; /* AE_DELETED_EVENT_ID unless one is waiting */
    long long idleTimer;
    int backoffMs;
} Tunnel;

static LIST_HEAD(Tunnels, Tunnel) tunnels;
static int backendPort, idleMs;

static void sideClose(aeEventLoop *loop, Side *side, bool reset) {
    const struct linger linger = {.l_onoff = reset, .l_linger = 0};
    if (side->fd < 0) return;
    aeDeleteFileEvent(loop, side->fd, AE_READABLE | AE_WRITABLE);
    setsockopt(side->fd, SOL_SOCKET, SO_LINGER, &linger, sizeof linger);
    close(side->fd);
    side->fd = -1;
}

static bool tunnelIsDone(const Tunnel *tunnel) {
    return tunnel->client.received.ended && tunnel->backend.received.ended;
}

/* An unfinished tunnel is reset, so that neither peer takes a cut stream for a whole one. */
static void tunnelClose(aeEventLoop *loop, Tunnel *tunnel) {
    sideClose(loop, &tunnel->client, !tunnelIsDone(tunnel));
    sideClose(loop, &tunnel->backend, !tunnelIsDone(tunnel));
    aeDeleteTimeEvent(loop, tunnel->retryTimer);
    aeDeleteTimeEvent(loop, tunnel->idleTimer);
    LIST_REMOVE(tunnel, link);
    free(tunnel);
}

/* ---- Relaying ---- */

/* A side is read only when its last bytes are passed on, so a slow peer holds back the other. */
static bool wantsToRead(const Side *side) {
    return bufferIsEmpty(&side->received) && !side->received.ended;
}

static int interestOf(const Side *side, const Side *other) {
    return (wantsToRead(side) ? AE_READABLE : 0) |
           (bufferIsEmpty(&other->received) ? 0 : AE_WRITABLE);
}

/* The end of a stream is passed on as a half-close: the other direction may have more to say. */
static bool forward(Side *from, const Side *to) {
    if (!bufferFill(&from->received, from->fd)) return false;
    if (from->received.ended) return shutdown(to->fd, SHUT_WR) == 0;
    return bufferDrain(&from->received, to->fd);
}

static aeFileProc onReady;

static bool tunnelWatch(aeEventLoop *loop, Tunnel *tunnel) {
    const Side *client = &tunnel->client, *backend = &tunnel->backend;
    aeRescheduleTimeEvent(loop, tunnel->idleTimer, idleMs);
    return watchExactly(loop, client->fd, interestOf(client, backend), onReady, tunnel) &&
           watchExactly(loop, backend->fd, interestOf(backend, client), onReady, tunnel);
}

static void onReady(aeEventLoop *loop, int fd, void *data, int mask) {
    Tunnel *tunnel = data;
    Side *side = fd == tunnel->client.fd ? &tunnel->client : &tunnel->backend;
    Side *other = fd == tunnel->client.fd ? &tunnel->backend : &tunnel->client;
    bool ok = true;
    if (mask & AE_WRITABLE) ok = bufferDrain(&other->received, fd);
    if (ok && mask & AE_READABLE && wantsToRead(side)) ok = forward(side, other);
    if (!ok || tunnelIsDone(tunnel) || !tunnelWatch(loop, tunnel)) tunnelClose(loop, tunnel);
}

/* ---- Connecting. Meanwhile the client's bytes wait in its socket. ---- */

static aeTimeProc onRetry;

static void tunnelBackOff(aeEventLoop *loop, Tunnel *tunnel, int error) {
    fprintf(stderr, "backend: %s; retrying in %d ms\n", strerror(error), tunnel->backoffMs);
    sideClose(loop, &tunnel->backend, true);
    tunnel->retryTimer = aeCreateTimeEvent(loop, tunnel->backoffMs, onRetry, tunnel, NULL);
    if (tunnel->backoffMs < LAST_BACKOFF_MS) tunnel->backoffMs *= 2;
    if (tunnel->retryTimer == AE_ERR) tunnelClose(loop, tunnel);
}

static void onConnected(aeEventLoop *loop, int fd, void *data, int mask) {
    int error;
    socklen_t size = sizeof error;
    AE_NOTUSED(mask);
    if (getsockopt(fd, SOL_SOCKET, SO_ERROR, &error, &size) != 0) error = errno;
    if (error)
        tunnelBackOff(loop, data, error);
    else if (!tunnelWatch(loop, data))
        tunnelClose(loop, data);
}

static void tunnelConnect(aeEventLoop *loop, Tunnel *tunnel) {
    int fd = tunnel->backend.fd = connectToLoopback(backendPort);
    tunnel->retryTimer = AE_DELETED_EVENT_ID;
    if (fd < 0 || !watchExactly(loop, fd, AE_WRITABLE, onConnected, tunnel))
        tunnelBackOff(loop, tunnel, errno);
}

static int onRetry(aeEventLoop *loop, long long id, void *data) {
    AE_NOTUSED(id);
    tunnelConnect(loop, data);
    return AE_NOMORE;
}

/* This also ends the retries for a backend that stays away. */
static int onIdle(aeEventLoop *loop, long long id, void *data) {
    Tunnel *tunnel = data;
    AE_NOTUSED(id);
    if (isWaitingForUs(loop, tunnel->client.fd) || isWaitingForUs(loop, tunnel->backend.fd))
        return idleMs;
    tunnelClose(loop, tunnel);
    return AE_NOMORE;
}

static void onAccept(aeEventLoop *loop, int fd) {
    Tunnel *tunnel = calloc(1, sizeof *tunnel);
    if (!tunnel) {
        close(fd);
        return;
    }
    tunnel->client.fd = fd;
    tunnel->backend.fd = -1;
    tunnel->retryTimer = AE_DELETED_EVENT_ID;
    tunnel->idleTimer = aeCreateTimeEvent(loop, idleMs, onIdle, tunnel, NULL);
    tunnel->backoffMs = FIRST_BACKOFF_MS;
    LIST_INSERT_HEAD(&tunnels, tunnel, link);
    if (tunnel->idleTimer == AE_ERR)
        tunnelClose(loop, tunnel);
    else
        tunnelConnect(loop, tunnel);
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: proxy PORT BACKEND_PORT IDLE_MS\n"
              "Both ports are on 127.0.0.1. PORT 0 takes any.\n",
              stderr);
        return 2;
    }
    int port = parseNumber("PORT", argv[1], 0, MAX_PORT);
    backendPort = parseNumber("BACKEND_PORT", argv[2], 1, MAX_PORT);
    idleMs = parseNumber("IDLE_MS", argv[3], 1, MAX_TIMEOUT_MS);
    if (port == backendPort) {
        fputs("PORT and BACKEND_PORT must differ\n", stderr);
        return 2;
    }

    aeEventLoop *loop = aeCreateEventLoop(ANY_DESCRIPTOR);
    require(loop != NULL, "aeCreateEventLoop");
    stopOnSignal(loop);
    int listener = listenOnLoopback(loop, port, onAccept);
    runUntilStopped(loop);
    while (!LIST_EMPTY(&tunnels)) tunnelClose(loop, LIST_FIRST(&tunnels));
    aeDeleteEventLoop(loop);
    close(listener);
    return 0;
}
