/* Waking the loop from another thread or from a signal handler. */
#include "reopen.h"

static bool wakeStart(Loop *loop) {
    WakeEnds ends = noWakeEnds;
    if (wakeEndsOpen(loop, &ends)) {
        /* The program may have closed this number's last user, and not yet removed it. */
        if (fileMask(loop, ends.read.fd)) filesRemove(loop, ends.read.fd, BOTH_WAYS);
        if (pollerWatch(&loop->poller, ends.read.fd, AE_NONE, AE_READABLE)) {
            ATOMIC_STORE(loop->wakeUp.pending, false); /* from calls while there was no proc */
            wakeSwitchTo(loop, ends);
            return true;
        }
    }
    wakeEndsClose(ends);
    return false;
}

static void wakeStop(Loop *loop) {
    if (!pollerIsInherited(&loop->poller))
        pollerWatch(&loop->poller, loop->wakeUp.ends.read.fd, AE_READABLE, AE_NONE);
    wakeSwitchTo(loop, noWakeEnds);
}

int aeSetWakeUpProc(aeEventLoop *eventLoop, aeWakeUpProc *proc, void *data) {
    Loop *loop = loopOf(eventLoop);
    if (proc && !loopEnsurePoller(loop)) return AE_ERR;
    hostLock(loop);
    if (!proc && loop->wakeUp.proc) wakeStop(loop);
    bool failed = proc && !loop->wakeUp.proc && !wakeStart(loop);
    hostUnlock(loop);
    if (failed) return AE_ERR;
    loop->wakeUp.proc = proc;
    loop->wakeUp.data = data;
    return AE_OK;
}

/* A write fails only when the descriptor is full, and then a run of the proc is still to come. In a
 * child that has no descriptor of its own yet, wakeSwitchTo will make the write. */
void aeWakeUp(aeEventLoop *loop) {
    WakeUp *wakeUp = &loopOf(loop)->wakeUp;
    const uint64_t one = 1; /* an eventfd takes eight bytes */
    int callersErrno = errno;
    ATOMIC_STORE(wakeUp->pending, true);
    if (!isThisProcess(ATOMIC_LOAD(wakeUp->writeIn))) return;
    ssize_t ignored = write(wakeUp->ends.write.fd, &one, sizeof one);
    (void)ignored;
    errno = callersErrno;
}
