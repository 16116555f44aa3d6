/* One pass of the loop: hook, wait, poll, hook, descriptors, timers. */
#include "dispatch.h"
#include "reopen.h"

/* The address of a local would be on another stack under AddressSanitizer. */
#ifdef __GNUC__
#define THIS_FRAME(local) __builtin_frame_address(0)
#else
#define THIS_FRAME(local) ((void *)&(local))
#endif

/* A poll that returns this late suggests that the process was stopped. */
#define SUSPECTED_PAUSE (10 * AE_MILLISECOND)

/* After this many sleeps in a row that events ended, the next is tried without a timeout first.
 * That spares a saturated loop a clock read, and the kernel two more. A try that finds no event
 * starts the count again. */
#define BUSY_POLLS 32

/* What the poll's half of a pass tells the timers' half. */
typedef struct PassOutcome {
    bool clockIsStale; /* the program's code has run since the clock was read */
    bool sleptInFull;  /* until `wokeAt` */
    long long wokeAt;
} PassOutcome;

/* Returns whether the hook asked the loop to stop. A stop left over from before does not count. */
static bool passRunBeforeSleep(Loop *loop) {
    int stopped = loop->head.stop;
    unsigned stops = loop->stops;
    loop->beforeSleep(&loop->head);
    return loop->stops != stops || (loop->head.stop && !stopped);
}

/* Sleeps until `wakeTime` or an event. Returns the number of events, or minus the error. */
static int passSleep(Loop *loop, long long wakeTime, ReadyEvent *ready, PassOutcome *outcome) {
    LoopClock *clock = &loop->timers.clock;
    /* The reading itself, which is behind loop time if the clock has stepped back. */
    long long start = clockRead(clock);
    long long wait = wakeTime <= clockNow(clock) ? 0 : LONGEST_WAIT;
    wakeTime = laterOf(wakeTime, timeAfter(loop->lastTimerWake, loop->resolution));
    wait = earlierOf(wait, timeBetween(start, wakeTime));

    long long bulk = pollerBulkOf(&loop->poller, wait);
    int count = pollerWait(&loop->poller, bulk, ready), error = count < 0 ? errno : 0;
    long long end = clockRead(clock), rest = wait - laterOf(bulk, timeBetween(start, end));
    if (count == 0 && rest > 0) {
        count = pollerWait(&loop->poller, rest, ready), error = count < 0 ? errno : 0;
        end = clockRead(clock);
    }
    outcome->wokeAt = clockNow(clock);
    outcome->sleptInFull = wait > 0 && count == 0 && end >= wakeTime;
    if (error && error != EINTR) return -error;
    /* If the process was stopped, what came meanwhile goes before time-outs. A stop that takes
     * effect as the poll returns gives no EINTR, yet leaves its events out of date. */
    if (!error && (wait == 0 || timeBetween(start, end) <= wait + SUSPECTED_PAUSE)) return count;
    return pollerLookAgain(&loop->poller, ready);
}

/* Polls, and then reads the clock. Returns the number of events, or minus the error. */
HOT int passPoll(Loop *loop, long long wakeTime, ReadyEvent *ready, PassOutcome *outcome) {
    LoopClock *clock = &loop->timers.clock;
    int count;
    if (wakeTime != AT_ONCE) TRACE(traceFileFlush(&loop->timers.trace.file));
    if (wakeTime == NEVER || wakeTime <= clockNow(clock)) {
        count = pollerPoll(&loop->poller, wakeTime == NEVER ? WAIT_FOREVER : 0, ready);
        clockRead(clock);
        return count;
    }
    if (loop->busyPolls >= BUSY_POLLS) {
        if ((count = pollerPoll(&loop->poller, 0, ready))) {
            clockRead(clock);
            /* The process may have been stopped, as in passSleep. */
            bool late = count > 0 && wakeTime <= clockNow(clock);
            return late ? pollerLookAgain(&loop->poller, ready) : count;
        }
        loop->busyPolls = 0;
    }
    count = passSleep(loop, wakeTime, ready, outcome);
    loop->busyPolls = count > 0 ? loop->busyPolls + 1 : 0;
    return count;
}

/* Returns the number of descriptors handled, or AE_ERR. */
HOT int passWaitAndDispatch(Loop *loop, int flags, PassOutcome *outcome) {
    Timers *timers = &loop->timers;
    bool mayWait = !(flags & AE_DONT_WAIT), forTimers = mayWait && (flags & AE_TIME_EVENTS);
    bool hookedBefore = (flags & AE_CALL_BEFORE_SLEEP) && loop->beforeSleep;
    long long wakeTime = NEVER;
    if (hookedBefore) {
        if (forTimers) timersBeginSleep(timers, THIS_FRAME(wakeTime));
        if (passRunBeforeSleep(loop)) mayWait = false;
        if (forTimers) wakeTime = SHARED_LOAD(timers->wakeTime);
    } else if (forTimers) {
        wakeTime = timersWakeTime(timers);
    }
    if (!mayWait || loop->dontWait) wakeTime = AT_ONCE;

    /* A pass that runs no handler may be nested in one, and leaves that pass's batch alone. */
    bool dispatches = flags & AE_FILE_EVENTS;
    int count;
    if (!loopEnsurePoller(loop)) /* after the hook, which may fork */
        count = -errno;
    else if (hostPolls(loop, dispatches, &count))
        clockRead(&timers->clock);
    else
        count = passPoll(loop, wakeTime, loop->ready + (dispatches ? 0 : loop->room), outcome);
    unsigned poll = loop->polls += dispatches;

    bool hookedAfter = (flags & AE_CALL_AFTER_SLEEP) && loop->afterSleep;
    if (hookedAfter) hostRunAfterSleep(loop, count); /* even on failure: it may retake a lock */
    if (hookedBefore && forTimers) timersEndSleep(timers, THIS_FRAME(wakeTime));
    if (count < 0) return errorWith(-count);
    int handled = count && dispatches ? filesDispatch(loop, poll, count) : 0;
    if (!pollerEndBatch(&loop->poller)) return AE_ERR;
    outcome->clockIsStale = hookedAfter || handled;
    return handled;
}

/* Returns the number of timers run. */
HOT size_t passRunTimers(Loop *loop, const PassOutcome *outcome) {
    Timers *timers = &loop->timers;
    if (outcome->clockIsStale) clockRead(&timers->clock);
    size_t ran = timersRunDue(timers, &loop->head);
    if (!outcome->sleptInFull) return ran;
    /* A callback may have set another clock. */
    long long wokeAt = earlierOf(outcome->wokeAt, clockNow(&timers->clock));
    /* A wake-up that ran no timer must not delay the next timer, only the next such wake-up. */
    if (ran)
        loop->lastTimerWake = wokeAt;
    else
        timers->quietUntil = timeAfter(wokeAt, loop->resolution);
    return ran;
}

int aeProcessEvents(aeEventLoop *eventLoop, int flags) {
    Loop *loop = loopOf(eventLoop);
    PassOutcome outcome = {true, false, 0};
    int handled = 0;
    if (!(flags & AE_ALL_EVENTS)) return 0;
    if (loop->watched || (flags & (AE_TIME_EVENTS | AE_DONT_WAIT)) == AE_TIME_EVENTS)
        handled = passWaitAndDispatch(loop, flags, &outcome);
    if (handled != AE_ERR && (flags & AE_TIME_EVENTS))
        handled = (int)earlierOf(handled + (long long)passRunTimers(loop, &outcome), INT_MAX);
    TRACE(traceFileFlush(&loop->timers.trace.file));
    return handled;
}

RARE void passReportFailure(int error) {
    fprintf(stderr, "ae: the poll failed: %s\n", strerror(error));
    fflush(stderr);
#ifdef AE_HOST_ABORTS_ON_FAILED_POLL
    abort();
#endif
    errno = error;
}

void aeMain(aeEventLoop *loop) {
    const int flags = AE_ALL_EVENTS | AE_CALL_BEFORE_SLEEP | AE_CALL_AFTER_SLEEP;
    for (loop->stop = 0; !loop->stop;) {
        if (aeProcessEvents(loop, flags) != AE_ERR) continue;
        passReportFailure(errno);
        return;
    }
}

void aeStop(aeEventLoop *loop) {
    loop->stop = 1;
    loopOf(loop)->stops++;
}
