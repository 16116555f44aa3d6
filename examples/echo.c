/* A TCP echo server. Each connection owns an idle timer, pushed back whenever bytes pass. */
#include "server.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

typedef struct Connection {
    LIST_ENTRY(Connection) link;
    int fd;
    aeTimer idle;
    Buffer buffer;
} Connection;

static LIST_HEAD(Connections, Connection) connections; /* to close them at the end */
static long long timeoutNs;

static void connectionClose(aeEventLoop *loop, Connection *connection) {
    aeTimerStop(loop, &connection->idle); /* or the loop would keep a pointer to freed memory */
    aeDeleteFileEvent(loop, connection->fd, AE_READABLE | AE_WRITABLE);
    close(connection->fd);
    LIST_REMOVE(connection, link);
    free(connection);
}

static void onIdle(aeEventLoop *loop, aeTimer *timer) {
    Connection *connection = timer->data;
    if (!isWaitingForUs(loop, connection->fd) || aeTimerStart(loop, timer, timeoutNs) == AE_ERR)
        connectionClose(loop, connection);
}

/* Reads only once the last read is written back, so a slow peer costs one buffer. */
static void onReady(aeEventLoop *loop, int fd, void *data, int mask) {
    Connection *connection = data;
    Buffer *buffer = &connection->buffer;
    bool open = true;
    AE_NOTUSED(mask);
    if (bufferIsEmpty(buffer)) open = bufferFill(buffer, fd) && !buffer->ended;
    open = open && bufferDrain(buffer, fd) &&
           watchExactly(loop, fd, bufferIsEmpty(buffer) ? AE_READABLE : AE_WRITABLE, onReady,
                        connection);
    if (open)
        aeTimerStart(loop, &connection->idle, timeoutNs); /* a move cannot fail */
    else
        connectionClose(loop, connection);
}

static void onAccept(aeEventLoop *loop, int fd) {
    Connection *connection = calloc(1, sizeof *connection);
    if (!connection) {
        close(fd);
        return;
    }
    connection->fd = fd;
    LIST_INSERT_HEAD(&connections, connection, link);
    aeTimerInit(&connection->idle, onIdle, connection);
    if (aeTimerStart(loop, &connection->idle, timeoutNs) == AE_ERR ||
        !watchExactly(loop, fd, AE_READABLE, onReady, connection))
        connectionClose(loop, connection);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: echo PORT TIMEOUT_MS\nListens on 127.0.0.1. PORT 0 takes any.\n", stderr);
        return 2;
    }
    int port = parseNumber("PORT", argv[1], 0, MAX_PORT);
    timeoutNs = parseNumber("TIMEOUT_MS", argv[2], 1, MAX_TIMEOUT_MS) * AE_MILLISECOND;

    aeEventLoop *loop = aeCreateEventLoop(ANY_DESCRIPTOR);
    require(loop != NULL, "aeCreateEventLoop");
    stopOnSignal(loop);
    int listener = listenOnLoopback(loop, port, onAccept);
    runUntilStopped(loop);
    while (!LIST_EMPTY(&connections)) connectionClose(loop, LIST_FIRST(&connections));
    aeDeleteEventLoop(loop);
    close(listener);
    return 0;
}
