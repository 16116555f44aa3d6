/* The descriptor behind aeWakeUp. It is in the table like any other, with a handler of the loop's
 * own, so a pass has no code for it. */
#ifndef AE_WAKE_DESCRIPTOR_H
#define AE_WAKE_DESCRIPTOR_H

#include "file_table.h"

#ifdef AE_POLLER_EPOLL
#include <sys/eventfd.h>
#endif

static const WakeEnds noWakeEnds = {{-1, NO_PROCESS, 0}, {-1, NO_PROCESS, 0}};

/* Keeps errno. The writing end goes first, so that no write can raise SIGPIPE. */
RARE void wakeEndsClose(WakeEnds ends) {
    if (ends.write.fd != ends.read.fd) privateFdClose(&ends.write);
    privateFdClose(&ends.read);
}

/* Also makes room in the table. `ends` starts as noWakeEnds; close it after a failure. */
RARE bool wakeEndsOpen(Loop *loop, WakeEnds *ends) {
#ifdef AE_POLLER_EPOLL
    if (!privateFdKeep(&ends->read, eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK))) return false;
    ends->write = ends->read;
#else
    int fds[2];
    if (pipe(fds) < 0) return false;
    privateFdKeep(&ends->read, fds[0]);
    privateFdKeep(&ends->write, fds[1]);
    for (int i = 0; i < 2; i++)
        if (!setCloseOnExec(fds[i]) || fcntl(fds[i], F_SETFL, O_NONBLOCK) < 0) return false;
#endif
    return filesReserve(loop, ends->read.fd);
}

/* Drains the descriptor first, so a call that comes during the proc leaves the descriptor readable.
 * If an earlier handler has forked, the child's wake-up stays pending until its next pass. */
RARE void wakeHandler(aeEventLoop *eventLoop, int fd, void *data, int mask) {
    WakeUp *wakeUp = &loopOf(eventLoop)->wakeUp;
    char bytes[1024];
    (void)data, (void)mask;
    if (!isThisProcess(wakeUp->ends.read.process)) return;
    ATOMIC_STORE(wakeUp->pending, false);
    while (read(fd, bytes, sizeof bytes) == (ssize_t)sizeof bytes) continue;
    wakeUp->proc(eventLoop, wakeUp->data);
}

/* Goes over to `ends`, which the poller already watches, or to noWakeEnds. The old ones are closed
 * without a word to the poller, and only once a signal handler can no longer find them. */
RARE void wakeSwitchTo(Loop *loop, WakeEnds ends) {
    WakeUp *wakeUp = &loop->wakeUp;
    ATOMIC_STORE(wakeUp->writeIn, NO_PROCESS);
    if (wakeUp->ends.read.fd >= 0) filesForget(loop, wakeUp->ends.read.fd);
    wakeEndsClose(wakeUp->ends);
    if (ends.read.fd >= 0) filesRecord(loop, ends.read.fd, AE_READABLE, wakeHandler, NULL);
    wakeUp->ends = ends;
    ATOMIC_STORE(wakeUp->writeIn, ends.write.process);
    if (ATOMIC_LOAD(wakeUp->pending)) aeWakeUp(&loop->head);
}

#endif
