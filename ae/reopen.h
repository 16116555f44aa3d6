/* Replacing a loop's poller with a new one that watches the same descriptors. A forked child must,
 * since it shares the old one, and the wake-up descriptor, with its parent. The new descriptors are
 * made ready before the old ones go, so a failure leaves the loop as it was. */
#ifndef AE_REOPEN_H
#define AE_REOPEN_H

#include "wake_descriptor.h"

/* A descriptor that now leads to something that cannot be polled is dropped, as standard input is
 * in a daemon. For /dev/null, Linux says EPERM, macOS EINVAL, and the BSDs the other two. */
static bool reopenWatchAll(Loop *loop, Poller *poller) {
    for (int fd = 0; fd < loop->fdLimit; fd++) {
        int mask = fd == loop->wakeUp.ends.read.fd ? AE_NONE : fileMask(loop, fd) & BOTH_WAYS;
        if (!mask || pollerWatch(poller, fd, AE_NONE, mask)) continue;
        if (errno != EPERM && errno != EINVAL && errno != ENODEV && errno != EOPNOTSUPP)
            return false;
        filesForget(loop, fd);
    }
    return true;
}

static bool reopenUnderLock(Loop *loop) {
    int oldWakeFd = loop->wakeUp.ends.read.fd;
    /* Closed descriptors go before anything is opened, which could take their numbers. */
    for (int fd = 0; fd < loop->fdLimit; fd++)
        if (fileMask(loop, fd) && fd != oldWakeFd && !descriptorIsOpen(fd)) filesForget(loop, fd);

    bool newEnds = oldWakeFd >= 0 && (pollerIsInherited(&loop->poller) ||
                                      !privateFdIsIntact(&loop->wakeUp.ends.read));
    WakeEnds ends = noWakeEnds;
    Poller poller;
    bool ok = pollerOpen(&poller) && (!newEnds || wakeEndsOpen(loop, &ends)) &&
              pollerGrow(&poller, loop->fdLimit, loop->room) && reopenWatchAll(loop, &poller);
    int wakeFd = newEnds ? ends.read.fd : oldWakeFd;
    if (!ok || (wakeFd >= 0 && !pollerWatch(&poller, wakeFd, AE_NONE, AE_READABLE))) {
        pollerClose(&poller);
        wakeEndsClose(ends);
        return false;
    }
    pollerClose(&loop->poller);
    loop->poller = poller;
    if (newEnds) wakeSwitchTo(loop, ends);
    return true;
}

RARE bool loopReopen(Loop *loop) {
    hostLock(loop);
    bool reopened = reopenUnderLock(loop);
    hostUnlock(loop);
    return reopened;
}

/* Before any use of the poller. If reopening fails, one that is not inherited serves till the next
 * try. */
HOT bool loopEnsurePoller(Loop *loop) {
    if (USUALLY(isThisProcess(ATOMIC_LOAD(loop->poller.fitFor)))) return true;
    return loopReopen(loop) || !pollerIsInherited(&loop->poller);
}

#endif
