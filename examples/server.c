#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* POSIX, under a strict C standard too */
#endif
#include "server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define ACCEPT_PAUSE_MS 100

int parseNumber(const char *name, const char *text, int least, int most) {
    char *end;
    long long number = strtoll(text, &end, 10);
    if (end != text && !*end && number >= least && number <= most) return (int)number;
    fprintf(stderr, "%s is '%s'; it takes a whole number from %d to %d\n", name, text, least, most);
    exit(2);
}

static bool setNonBlocking(int fd) {
    return fcntl(fd, F_SETFL, O_NONBLOCK) == 0;
}

static bool worthRetrying(void) {
    return errno == EAGAIN || errno == EINTR;
}

bool watchExactly(aeEventLoop *loop, int fd, int mask, aeFileProc *proc, void *data) {
    if (mask && aeCreateFileEvent(loop, fd, mask, proc, data) == AE_ERR) return false;
    aeDeleteFileEvent(loop, fd, (AE_READABLE | AE_WRITABLE) & ~mask);
    return true;
}

bool isWaitingForUs(aeEventLoop *loop, int fd) {
    int mask = aeGetFileEvents(loop, fd);
    return mask != AE_NONE && aeWait(fd, mask, 0) > 0;
}

/* ---- Signals ---- */

static aeEventLoop *signalledLoop;

/* aeStop is not safe here, and a flag set just before the poll would go unseen. */
static void onSignal(int number) {
    AE_NOTUSED(number);
    aeWakeUp(signalledLoop);
}

static void onWakeUp(aeEventLoop *loop, void *data) {
    AE_NOTUSED(data);
    aeStop(loop);
}

static void onStopSignals(void (*handler)(int)) {
    struct sigaction action = {.sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    action.sa_handler = handler;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void stopOnSignal(aeEventLoop *loop) {
    require(aeSetWakeUpProc(loop, onWakeUp, NULL) == AE_OK, "aeSetWakeUpProc");
    signalledLoop = loop;
    onStopSignals(onSignal);
    signal(SIGPIPE, SIG_IGN); /* a peer that has left is an error from write */
}

void runUntilStopped(aeEventLoop *loop) {
    aeMain(loop);
    require(loop->stop, "poll");
    onStopSignals(SIG_IGN); /* the loop is about to be deleted */
}

/* ---- Sockets ---- */

static struct {
    int fd;
    AcceptProc *onAccept;
} listener;

static aeFileProc onIncoming;

static int resumeAccepting(aeEventLoop *loop, long long id, void *data) {
    AE_NOTUSED(id), AE_NOTUSED(data);
    return watchExactly(loop, listener.fd, AE_READABLE, onIncoming, NULL) ? AE_NOMORE
                                                                          : ACCEPT_PAUSE_MS;
}

static void onIncoming(aeEventLoop *loop, int fd, void *data, int mask) {
    AE_NOTUSED(data), AE_NOTUSED(mask);
    int client = accept(fd, NULL, NULL);
    if (client >= 0) {
        if (setNonBlocking(client))
            listener.onAccept(loop, client);
        else
            close(client);
    } else if (!worthRetrying() && errno != ECONNABORTED) {
        /* Out of descriptors, the listener stays readable and the loop would spin. */
        perror("accept");
        if (aeCreateTimeEvent(loop, ACCEPT_PAUSE_MS, resumeAccepting, NULL, NULL) != AE_ERR)
            aeDeleteFileEvent(loop, fd, AE_READABLE);
    }
}

static struct sockaddr_in loopback(int port) {
    struct sockaddr_in address = {.sin_family = AF_INET};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    address.sin_port = htons((uint16_t)port);
    return address;
}

int listenOnLoopback(aeEventLoop *loop, int port, AcceptProc *onAccept) {
    struct sockaddr_in address = loopback(port);
    socklen_t size = sizeof address;
    char what[48];
    int fd = socket(AF_INET, SOCK_STREAM, 0), on = 1;
    snprintf(what, sizeof what, "cannot listen on 127.0.0.1:%d", port);
    require(fd >= 0 && setNonBlocking(fd) &&
                setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
                bind(fd, (struct sockaddr *)&address, size) == 0 && listen(fd, SOMAXCONN) == 0 &&
                getsockname(fd, (struct sockaddr *)&address, &size) == 0 &&
                watchExactly(loop, fd, AE_READABLE, onIncoming, NULL),
            what);
    listener.fd = fd;
    listener.onAccept = onAccept;
    printf("listening on 127.0.0.1:%d\n", ntohs(address.sin_port));
    fflush(stdout);
    return fd;
}

int connectToLoopback(int port) {
    struct sockaddr_in address = loopback(port);
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (fd < 0) return -1;
    if (setNonBlocking(fd) &&
        (connect(fd, (struct sockaddr *)&address, sizeof address) == 0 || errno == EINPROGRESS))
        return fd;
    int error = errno;
    close(fd);
    errno = error;
    return -1;
}

/* ---- Buffers ---- */

bool bufferIsEmpty(const Buffer *buffer) {
    return buffer->start == buffer->end;
}

bool bufferFill(Buffer *buffer, int fd) {
    ssize_t count = read(fd, buffer->bytes, sizeof buffer->bytes);
    if (count < 0) return worthRetrying();
    buffer->start = 0;
    buffer->end = (size_t)count;
    buffer->ended = count == 0;
    return true;
}

bool bufferDrain(Buffer *buffer, int fd) {
    if (bufferIsEmpty(buffer)) return true;
    ssize_t count = write(fd, buffer->bytes + buffer->start, buffer->end - buffer->start);
    if (count < 0) return worthRetrying();
    buffer->start += (size_t)count;
    return true;
}
