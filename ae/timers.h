/* A loop's timers, as a pass sees them: when to wake, and how to run what is due. */
#ifndef AE_TIMERS_H
#define AE_TIMERS_H

#include "ids/ids.h"
#include "trace.h"

typedef struct Timers {
    LoopClock clock;
    bool closing;  /* in aeDeleteEventLoop: timers may be freed, so no call touches the queue */
    bool slowPath; /* a call has more to do: for `closing`, a sleeping pass or the recorder */
    const void *sleepingPass; /* the frame of a pass that is between its hooks, or NULL */
    SharedTime wakeTime;      /* for that pass */
    long long quietUntil;     /* after a wake-up that ran no timer, avoid another until then */
    size_t perPass;
#ifdef AE_TRACE
    Trace trace;
#endif
    Ids ids;
    TimerQueue queue; /* last: it may be large, and is not zeroed */
} Timers;

HOT void timersSetSleepingPass(Timers *timers, const void *frame) {
    timers->sleepingPass = frame;
    timers->slowPath = frame || timers->closing;
    TRACE(timers->slowPath = true);
}

/* On failure there is nothing to close. */
RARE bool timersOpen(Timers *timers) {
    memset(timers, 0, offsetof(Timers, ids));
    if (!idsInit(&timers->ids)) return false;
    clockStart(&timers->clock, NULL, NULL);
    timerQueueInit(&timers->queue, timers->clock.now);
    timersSetSleepingPass(timers, NULL);
    timers->quietUntil = LLONG_MIN;
    timers->perPass = SIZE_MAX;
    TRACE(traceOpen(&timers->trace, &timers->ids, &timers->queue, &timers->clock));
    return true;
}

/* No timer is live. */
RARE void timersSetClock(Timers *timers, long long (*read)(void *), void *context) {
    clockStart(&timers->clock, read, context);
    timers->quietUntil = LLONG_MIN;
    TRACE(traceNewClock(&timers->trace));
    if (!timers->closing) timerQueueRestart(&timers->queue, timers->clock.now);
}

/* If a finalizer does not return, this may be called again. */
RARE void timersClose(Timers *timers, aeEventLoop *loop) {
    TRACE(traceFileClose(&timers->trace.file));
    timers->closing = timers->slowPath = true;
    idsFinalizeAll(&timers->ids, &timers->queue, loop);
    timerQueueDestroy(&timers->queue);
    storeDestroy(&timers->ids.store);
}

/* ---- When to wake ---- */

/* AT_ONCE, a time, or NEVER. Before `quietUntil`, the cheap bound is not trusted. */
HOT long long timersWakeTime(Timers *timers) {
    if (timers->closing || timers->ids.owedCount) return AT_ONCE;
    long long time = timerQueueBound(&timers->queue);
    if (time < timers->quietUntil && time > clockNow(&timers->clock))
        return timerQueueLookAhead(&timers->queue, timers->quietUntil);
    return time;
}

/* A before-sleep hook may release a lock, and other threads may then make timer calls. So after the
 * hook a pass cannot ask the queue when to wake. The pass asks before the hook, and the answer is
 * kept in `wakeTime`. Until the after-sleep hook has returned, timer calls keep that up to date. */

OUT_OF_LINE void timersPublishWakeTime(Timers *timers) {
    long long now = clockNow(&timers->clock), time = timersWakeTime(timers);
    /* A hook that starts and stops a due timer on every pass must not keep the loop awake. */
    if (time <= now && !timers->closing && !timers->ids.owedCount)
        time = timerQueueLookAhead(&timers->queue, timeAfter(now, 1));
    SHARED_STORE(timers->wakeTime, time);
}

HOT void timersChanged(Timers *timers) {
    if (timers->sleepingPass) timersPublishWakeTime(timers);
}

HOT void timersNoteStart(Timers *timers, long long deadline) {
    if (!timers->sleepingPass) return;
    if (timerQueueHasWorkBefore(&timers->queue, earlierOf(deadline, timers->wakeTime)))
        timersPublishWakeTime(timers);
    else if (deadline < timers->wakeTime)
        SHARED_STORE(timers->wakeTime, deadline);
}

HOT void timersNoteStop(Timers *timers, long long deadline) {
    if (!timers->sleepingPass) return;
    bool mayBeStale = timers->wakeTime >= deadline || timers->wakeTime <= clockNow(&timers->clock);
    if (mayBeStale || timers->ids.owedCount || timers->queue.count == EXACT_UP_TO)
        timersPublishWakeTime(timers);
}

HOT void timersBeginSleep(Timers *timers, const void *frame) {
    if ((uintptr_t)frame > (uintptr_t)timers->sleepingPass) timersSetSleepingPass(timers, frame);
    SHARED_STORE(timers->wakeTime, timersWakeTime(timers));
}

/* A pass that is nested in a hook has a lower frame, and leaves the outer pass's `wakeTime` in
 * force. Any other pass ends the sleep, even one that a hook jumped out of. A wrong guess, as on
 * another stack, costs only a pass that does not sleep. */
HOT void timersEndSleep(Timers *timers, const void *frame) {
    if ((uintptr_t)frame < (uintptr_t)timers->sleepingPass) return;
    timersSetSleepingPass(timers, NULL);
    SHARED_STORE(timers->wakeTime, AT_ONCE);
}

/* ---- The timer phase ---- */

static OPAQUE void timerRunCallback(aeEventLoop *loop, aeTimer *timer) {
    timer->callback(loop, timer);
}

OUT_OF_LINE size_t timersRunCallbacks(Timers *timers, aeEventLoop *loop) {
    size_t count = 0, most = timers->perPass;
    for (Node *node; count < most && (node = timerQueueFirstDue(&timers->queue)); count++) {
        if (nodeIsInATimer(node)) {
            timerStop(&timers->queue, timerOfNode(node));
            timerRunCallback(loop, timerOfNode(node));
            continue;
        }
        unsigned was =
            idsRun(&timers->ids, &timers->queue, recordOfNode(node), loop, &timers->clock);
        /* A reschedule from the callback has been recorded already. */
        if (was == RECORD_RUNNING) TRACE(traceArm(&timers->trace, node));
        if (was != RECORD_ENDED) timersNoteStart(timers, node->deadline);
    }
    return count;
}

/* All due timers leave the queue before the first one runs, so whatever the callbacks start waits
 * for a later pass. Returns how many ran. */
HOT size_t timersRunDue(Timers *timers, aeEventLoop *loop) {
    size_t count = 0;
    if (timers->closing) return 0;
    timers->ids.movedSincePhase = false;
    timerQueueCollect(&timers->queue, clockNow(&timers->clock), &timers->queue.due);
    if (timerQueueFirstDue(&timers->queue)) count = timersRunCallbacks(timers, loop);
    if (timers->ids.owedCount) idsFinalizeOwed(&timers->ids, timers->perPass, loop);
    storeShrinkAfterBurst(&timers->ids.store);
    timersChanged(timers);
    return count;
}

#endif
