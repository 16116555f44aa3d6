/* What echo.c and proxy.c share: arguments, loopback sockets, buffers and signals. */
#ifndef SERVER_H
#define SERVER_H

#include <ae.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define ANY_DESCRIPTOR INT_MAX /* as a setsize; memory follows the descriptors in use */
#define MAX_PORT 65535
#define MAX_TIMEOUT_MS 86400000

/* Bytes read from one socket and not yet written to another. */
typedef struct Buffer {
    size_t start, end;
    bool ended; /* the sender has no more to say */
    char bytes[16384];
} Buffer;

/* Takes over `fd`, a non-blocking socket. */
typedef void AcceptProc(aeEventLoop *loop, int fd);

/* These five print the reason and exit on failure. */
static inline void require(bool ok, const char *what) {
    if (ok) return;
    perror(what);
    exit(1);
}

int parseNumber(const char *name, const char *text, int least, int most);
/* From now on, SIGINT and SIGTERM stop the loop. */
void stopOnSignal(aeEventLoop *loop);
void runUntilStopped(aeEventLoop *loop);
/* Prints the address, since port 0 leaves the choice to the system. Returns the socket. */
int listenOnLoopback(aeEventLoop *loop, int port, AcceptProc *onAccept);

/* Returns a non-blocking socket that turns writable when the attempt ends, or -1. */
int connectToLoopback(int port);
/* Adds the directions in `mask`, and removes the others. */
bool watchExactly(aeEventLoop *loop, int fd, int mask, aeFileProc *proc, void *data);

/* Whether the loop has yet to handle something on `fd`. Such a peer is not idle, even if its time
 * is up: this process was slow, or paused. */
bool isWaitingForUs(aeEventLoop *loop, int fd);

/* One read into an empty buffer, and one write. False if the connection is broken. */
bool bufferFill(Buffer *buffer, int fd);
bool bufferDrain(Buffer *buffer, int fd);
bool bufferIsEmpty(const Buffer *buffer);

#endif
