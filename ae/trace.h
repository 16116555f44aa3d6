/* With AE_TRACE, records a loop's timer calls as CSV (docs/traces.md). Without it, nothing.
 *
 * Each row is one write, so a program that exits or crashes with its loop alive loses none. */
#ifndef AE_TRACE_H
#define AE_TRACE_H

#ifndef AE_TRACE
#define TRACE(call) ((void)0)
#else
#define TRACE(call) call

#include "clock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

typedef struct Trace {
    int fd;           /* -1 when not recording */
    off_t size;       /* of the whole rows written */
    long long origin; /* the loop time that the file calls `offset` */
    long long offset, lastTime;
} Trace;

static void traceClose(Trace *trace) {
    if (trace->fd >= 0) close(trace->fd);
    trace->fd = -1;
}

static bool traceSignalIsPending(int number) {
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, number);
}

/* Holds back the two signals that would end the program, and drops the one that it causes. A plain
 * file needs this too, as a size limit can be set at any time. */
static ssize_t traceWriteGuarded(int fd, const char *text, size_t length) {
    sigset_t fatal, oldMask, callers;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &oldMask);
    sigemptyset(&callers); /* pending before the write, and so the program's to take */
    if (sigismember(&oldMask, SIGPIPE) || sigismember(&oldMask, SIGXFSZ)) sigpending(&callers);
    ssize_t written = write(fd, text, length);
    int error = errno, caused = error == EPIPE ? SIGPIPE : SIGXFSZ;
    if (written < 0 && (error == EPIPE || error == EFBIG) && !sigismember(&callers, caused) &&
        traceSignalIsPending(caused)) {
        sigemptyset(&fatal);
        sigaddset(&fatal, caused);
        sigwait(&fatal, &caused);
    }
    pthread_sigmask(SIG_SETMASK, &oldMask, NULL);
    errno = error;
    return written;
}

static void traceWrite(Trace *trace, const char *text, size_t length) {
    int callersErrno = errno;
    ssize_t written;
    do {
        written = traceWriteGuarded(trace->fd, text, length);
    } while (written < 0 && errno == EINTR);
    if (written == (ssize_t)length) {
        trace->size += written;
    } else {
        /* Half a row would spoil the file. */
        int ignored = written > 0 ? ftruncate(trace->fd, trace->size) : 0;
        (void)ignored;
        traceClose(trace);
    }
    errno = callersErrno;
}

/* The first loop of the process writes AE_TRACE_FILE, and the next ones add .2, .3 and so on. */
static void traceOpen(Trace *trace, long long now) {
    static const char header[] = "time_ns,op,id,delay_ns\n";
    static unsigned loops;
    const char *name = getenv("AE_TRACE_FILE");
    char path[4096];
    trace->fd = -1;
    trace->origin = now;
    if (!name || !*name) return;
    unsigned number = __atomic_add_fetch(&loops, 1, __ATOMIC_RELAXED);
    int length = number == 1 ? snprintf(path, sizeof path, "%s", name)
                             : snprintf(path, sizeof path, "%s.%u", name, number);
    if (length < 0 || (size_t)length >= sizeof path) return;
    /* O_NONBLOCK: a pipe that nobody reads stops the recording, not the program. */
    trace->fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NONBLOCK, 0666);
    if (trace->fd >= 0) traceWrite(trace, header, sizeof header - 1);
}

/* Times in the file never decrease, so a new clock carries on from the last row. */
static void traceNewClock(Trace *trace, long long now) {
    trace->origin = now;
    trace->offset = trace->lastTime;
}

static long long traceTime(Trace *trace, long long now) {
    return trace->lastTime = timeAfter(trace->offset, timeBetween(trace->origin, now));
}

static void traceArm(Trace *trace, long long now, long long id, long long deadline) {
    char row[80];
    if (trace->fd < 0) return;
    int length = snprintf(row, sizeof row, "%lld,arm,%lld,%lld\n", traceTime(trace, now), id,
                          deadline == NEVER ? NEVER : timeBetween(now, deadline));
    traceWrite(trace, row, (size_t)length);
}

static void traceCancel(Trace *trace, long long now, long long id) {
    char row[80];
    if (trace->fd < 0) return;
    int length = snprintf(row, sizeof row, "%lld,cancel,%lld,\n", traceTime(trace, now), id);
    traceWrite(trace, row, (size_t)length);
}

#endif
#endif
