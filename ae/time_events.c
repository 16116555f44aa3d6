/* What starting, moving and deleting do to a timer: the life cycle, written once for every queue.
 */
#include "loop.h"

/* Where a timer is, in the low bits of its tag. */
typedef enum TimerState {
    TIMER_ENDED = 0,                     /* deleted, but still running or owed its finalizer */
    TIMER_WAITING = 2,                   /* in the queue */
    TIMER_DUE = TIMER_WAITING | TAG_DUE, /* in Loop.due */
    TIMER_RUNNING = 4,                   /* its callback is on the stack */
    TIMER_MOVED = 5                      /* running, and rescheduled since it began */
} TimerState;

#define TAG_STATE_MASK 7U

HOT TimerState timerState(const Timer *timer) {
    return (TimerState)(timer->tag & TAG_STATE_MASK);
}

HOT void timerSetState(Timer *timer, TimerState state) {
    timer->tag = (timer->tag & ~(uint64_t)TAG_STATE_MASK) | state;
}

/* Cannot fail: the queue keeps room for every live timer. */
HOT void timerEnqueue(Loop *loop, TimerRef ref, Timer *timer) {
    if (timer->deadline < loop->wakeTime) SHARED_STORE(loop->wakeTime, timer->deadline);
    queueInsert(&loop->queue, ref, timer);
}

/* For a waiting or due timer. */
HOT void timerDequeue(Loop *loop, TimerRef ref, Timer *timer) {
    if (timerState(timer) == TIMER_WAITING)
        queueRemove(&loop->queue, ref, timer);
    else
        chainRemove(&loop->store, &loop->due.chain, timer);
}

HOT void timerFree(Loop *loop, TimerRef ref, Timer *timer) {
    if (timerPair(timer) == BOXED) memoryRelease(timer->data);
    recentForget(&loop->recent, timerId(timer));
    storeRelease(&loop->store, ref, timer);
}

RARE int timerMoveSlowly(Loop *loop, TimerRef ref, Timer *timer, long long deadline) {
    if (timerState(timer) == TIMER_ENDED) return errorWith(ENOENT);
    if (loop->closing) return AE_OK;          /* it will not run at either time */
    if (timerState(timer) >= TIMER_RUNNING) { /* queued when its callback returns */
        timer->deadline = deadline;
        timerSetState(timer, TIMER_MOVED);
    } else {
        timerDequeue(loop, ref, timer);
        timer->deadline = deadline;
        timerSetState(timer, TIMER_WAITING);
        timerEnqueue(loop, ref, timer);
    }
    TRACE(traceArm(&loop->trace, loop->clock.now, timerId(timer), deadline));
    return AE_OK;
}

HOT int timerMove(Loop *loop, TimerRef ref, Timer *timer, long long deadline) {
#ifdef QUEUE_POSTPONES_LAZILY
    if (timerState(timer) == TIMER_WAITING && deadline >= timer->deadline) {
        timer->deadline = deadline;
        TRACE(traceArm(&loop->trace, loop->clock.now, timerId(timer), deadline));
        return AE_OK;
    }
#endif
    return timerMoveSlowly(loop, ref, timer, deadline);
}

RARE int timerDeleteSlowly(Loop *loop, TimerRef ref, Timer *timer) {
    TimerState state = timerState(timer);
    if (state == TIMER_ENDED) return errorWith(ENOENT);
    if (state != TIMER_RUNNING) TRACE(traceCancel(&loop->trace, loop->clock.now, timerId(timer)));
    if (state < TIMER_RUNNING) timerDequeue(loop, ref, timer);
    timerSetState(timer, TIMER_ENDED);
    recentForget(&loop->recent, timerId(timer));
    loop->live--;
    if (state >= TIMER_RUNNING) return AE_OK; /* finished off when its callback returns */
    if (timerCallbacks(&loop->handlers, timer).finalizer) {
        chainAppend(&loop->store, &loop->owed, ref);
        SHARED_STORE(loop->wakeTime, AT_ONCE);
    } else {
        timerFree(loop, ref, timer);
    }
    return AE_OK;
}

HOT int timerDelete(Loop *loop, TimerRef ref, Timer *timer) {
    if (timerState(timer) != TIMER_WAITING || !timerIsPlain(&loop->handlers, timer))
        return timerDeleteSlowly(loop, ref, timer);
    TRACE(traceCancel(&loop->trace, loop->clock.now, timerId(timer)));
    loop->live--;
    recentForget(&loop->recent, timerId(timer));
    queueRemove(&loop->queue, ref, timer);
    storeRelease(&loop->store, ref, timer);
    return AE_OK;
}
