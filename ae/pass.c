/* One pass of the loop: hook, wait, poll, hook, descriptors, timers. */
#include "loop.h"

#define BUSY_POLLS 16
#define PROMPT_POLL 3000 /* ns: less than going to sleep and being woken takes */

/* Returns whether the hook asked the loop to stop. A stop left over from before does not count. */
static bool passRunBeforeSleep(Loop *loop) {
    int stopped = loop->head.stop;
    loop->stopCalled = false;
    loop->beforeSleep(&loop->head);
    return loop->stopCalled || (loop->head.stop && !stopped);
}

static long long passChooseWait(Loop *loop, int flags) {
    if (!(flags & AE_TIME_EVENTS)) return WAIT_FOREVER;
    long long wakeTime = SHARED_LOAD(loop->wakeTime);
    if (wakeTime == AT_ONCE || loop->closing) return 0;
    if (wakeTime == NEVER) return WAIT_FOREVER;
    long long now = clockRefresh(&loop->clock);
    if (wakeTime <= now) return 0;
    long long quietUntil = timeAfter(loop->lastTimerWake, loop->resolution);
    return earlierOf(timeBetween(now, wakeTime > quietUntil ? wakeTime : quietUntil), LONGEST_WAIT);
}

/* Polls, and then reads the clock. Returns the number of events, or minus the error. */
HOT int passPollFor(Loop *loop, long long wait) {
    int count = pollerWait(&loop->poller, wait, loop->ready);
    if (count < 0) count = -errno;
    clockRefresh(&loop->clock);
    return count;
}

/* Peeking: a busy loop first polls with no timeout, which spares it a clock read and the kernel a
 * timer. A peek that finds nothing is wasted, so it takes BUSY_POLLS prompt polls to start. */
static int passWait(Loop *loop, int flags) {
    if (loop->busyPolls == BUSY_POLLS) {
        int count = passPollFor(loop, 0);
        if (count != 0) return count;
        loop->busyPolls = 0;
    }
    long long wait = passChooseWait(loop, flags), start = SHARED_LOAD(loop->clock.now);
    int count = passPollFor(loop, wait);
    if (wait <= 0) return count;
    long long end = SHARED_LOAD(loop->clock.now);
    if (count == 0) loop->lastTimerWake = end;
    bool prompt = count > 0 && timeBetween(start, end) < PROMPT_POLL;
    loop->busyPolls = prompt ? loop->busyPolls + 1 : 0;
    return count;
}

/* Returns the number of descriptors handled, or AE_ERR. `*ranCallbacks` says whether the program's
 * code has run since the clock was read. */
static int passPoll(Loop *loop, int flags, bool *ranCallbacks) {
    bool mayWait = !(flags & AE_DONT_WAIT);
    /* Redis lets other threads at its timers between the hooks, so the queue is asked first. */
    logHold(loop);
    if (mayWait && (flags & AE_TIME_EVENTS))
        loop->wakeTime = loop->owed.head ? AT_ONCE : timersWakeTime(loop);
    if ((flags & AE_CALL_BEFORE_SLEEP) && loop->beforeSleep && passRunBeforeSleep(loop))
        mayWait = false;

    int count = mayWait && !loop->dontWait ? passWait(loop, flags) : passPollFor(loop, 0);
    unsigned poll = ++loop->polls;

    bool hooked = (flags & AE_CALL_AFTER_SLEEP) && loop->afterSleep;
    if (hooked) loop->afterSleep(&loop->head); /* after a failure too: it takes the lock back */
    logRelease(loop);
    if (count < 0 && count != -EINTR) return errorWith(-count);
    int handled = flags & AE_FILE_EVENTS ? filesDispatch(loop, poll, count) : 0;
    *ranCallbacks = hooked || handled;
    return handled;
}

int aeProcessEvents(aeEventLoop *eventLoop, int flags) {
    Loop *loop = loopOf(eventLoop);
    bool clockIsStale = true;
    int count = 0;
    if (!(flags & AE_ALL_EVENTS)) return 0;
    if (loop->watched || (flags & (AE_TIME_EVENTS | AE_DONT_WAIT)) == AE_TIME_EVENTS)
        count = passPoll(loop, flags, &clockIsStale);
    if (count == AE_ERR || !(flags & AE_TIME_EVENTS)) return count;
    if (clockIsStale) clockRefresh(&loop->clock);
    return count + timersRunPhase(loop);
}

void aeMain(aeEventLoop *loop) {
    const int flags = AE_ALL_EVENTS | AE_CALL_BEFORE_SLEEP | AE_CALL_AFTER_SLEEP;
    loop->stop = 0;
    while (!loop->stop && aeProcessEvents(loop, flags) != AE_ERR) continue;
}

void aeStop(aeEventLoop *loop) {
    loop->stop = 1;
    loopOf(loop)->stopCalled = true;
}
