/* Creating, moving and deleting timers: the life cycle, written once for every queue. */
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
    if (timer->deadline < loop->wakeTime) loop->wakeTime = timer->deadline;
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
    storeRelease(&loop->store, ref, timer);
}

/* ---- Create ---- */

/* The store and the queue have room. */
HOT long long timerStart(Loop *loop, long long deadline, unsigned pair, void *data) {
    long long id;
    TimerRef ref = storeTake(&loop->store, &id);
    Timer *timer = timerAt(&loop->store, ref);
    timer->deadline = deadline;
    timer->tag = (uint64_t)id << TAG_ID_SHIFT | pair << TAG_PAIR_SHIFT | TIMER_WAITING;
    timer->data = data;
    loop->live++;
    timerEnqueue(loop, ref, timer);
    TRACE(traceArm(&loop->trace, loop->clock.now, id, deadline));
    return id;
}

RARE long long timerCreateSlowly(Loop *loop, long long deadline, aeTimeProc *proc, void *data,
                                 aeEventFinalizerProc *finalizer) {
    if (!proc) return errorWith(EINVAL);
    if (loop->closing) return errorWith(ECANCELED);
    if (!storeReserve(&loop->store) || !queueReserve(&loop->queue, loop->live + 1))
        return errorWith(ENOMEM);
    unsigned pair = handlersNumber(&loop->handlers, proc, finalizer);
    if (pair == BOXED) {
        Callbacks callbacks = {proc, finalizer, data}, *box = memoryAllocate(sizeof *box);
        if (!box) return errorWith(ENOMEM);
        *box = callbacks;
        data = box;
    }
    return timerStart(loop, deadline, pair, data);
}

long long aeCreateTimeEventAt(aeEventLoop *eventLoop, long long deadline, aeTimeProc *proc,
                              void *data, aeEventFinalizerProc *finalizer) {
    Loop *loop = loopOf(eventLoop);
    unsigned pair = loop->handlers.recent;
    if (proc && !loop->closing && handlersMatch(&loop->handlers, pair, proc, finalizer) &&
        loop->store.offered && queueReserve(&loop->queue, loop->live + 1))
        return timerStart(loop, deadline, pair, data);
    return timerCreateSlowly(loop, deadline, proc, data, finalizer);
}

long long aeCreateTimeEvent(aeEventLoop *loop, long long milliseconds, aeTimeProc *proc, void *data,
                            aeEventFinalizerProc *finalizer) {
    long long deadline = clockDeadlineIn(&loopOf(loop)->clock, milliseconds);
    return aeCreateTimeEventAt(loop, deadline, proc, data, finalizer);
}

/* ---- Reschedule ---- */

RARE int timerMove(Loop *loop, TimerRef ref, Timer *timer, long long deadline) {
    if (!timer || timerState(timer) == TIMER_ENDED) return errorWith(ENOENT);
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

int aeRescheduleTimeEventAt(aeEventLoop *eventLoop, long long id, long long deadline) {
    Loop *loop = loopOf(eventLoop);
    TimerRef ref = storeSlotOf(&loop->store, id);
    Timer *timer = storeFind(&loop->store, ref, id);
#ifdef QUEUE_POSTPONES_LAZILY
    if (timer && timerState(timer) == TIMER_WAITING && deadline >= timer->deadline) {
        timer->deadline = deadline;
        TRACE(traceArm(&loop->trace, loop->clock.now, id, deadline));
        return AE_OK;
    }
#endif
    return timerMove(loop, ref, timer, deadline);
}

int aeRescheduleTimeEvent(aeEventLoop *loop, long long id, long long milliseconds) {
    return aeRescheduleTimeEventAt(loop, id, clockDeadlineIn(&loopOf(loop)->clock, milliseconds));
}

/* ---- Delete ---- */

RARE int timerDeleteSlowly(Loop *loop, TimerRef ref, Timer *timer) {
    if (!timer || timerState(timer) == TIMER_ENDED) return errorWith(ENOENT);
    TimerState state = timerState(timer);
    if (state != TIMER_RUNNING) TRACE(traceCancel(&loop->trace, loop->clock.now, timerId(timer)));
    if (state < TIMER_RUNNING) timerDequeue(loop, ref, timer);
    timerSetState(timer, TIMER_ENDED);
    loop->live--;
    if (state >= TIMER_RUNNING) return AE_OK; /* finished off when its callback returns */
    if (timerCallbacks(&loop->handlers, timer).finalizer)
        chainAppend(&loop->store, &loop->owed, ref);
    else
        timerFree(loop, ref, timer);
    return AE_OK;
}

int aeDeleteTimeEvent(aeEventLoop *eventLoop, long long id) {
    Loop *loop = loopOf(eventLoop);
    TimerRef ref = storeSlotOf(&loop->store, id);
    Timer *timer = storeFind(&loop->store, ref, id);
    if (!timer || timerState(timer) != TIMER_WAITING || timerPair(timer) == BOXED ||
        loop->handlers.pairs[timerPair(timer)].finalizer)
        return timerDeleteSlowly(loop, ref, timer);
    TRACE(traceCancel(&loop->trace, loop->clock.now, id));
    loop->live--;
    queueRemove(&loop->queue, ref, timer);
    storeRelease(&loop->store, ref, timer);
    return AE_OK;
}

size_t aeCountTimeEvents(aeEventLoop *loop) {
    return loopOf(loop)->live;
}
