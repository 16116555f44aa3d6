/* The public calls on timers: each checks its arguments and picks the fastest way that is open. */
#include "loop.h"

RARE long long timerEnqueueNew(Loop *loop, TimerRef ref, Timer *timer) {
    timerEnqueue(loop, ref, timer);
    TRACE(traceArm(&loop->trace, loop->clock.now, timerId(timer), timer->deadline));
    return loop->recent.last;
}

/* The store has a slot on offer, and the queue has room. */
HOT long long timerStart(Loop *loop, long long deadline, unsigned pair, void *data) {
    long long id;
    TimerRef ref;
    Timer *timer = storeTake(&loop->store, &ref, &id);
    timer->deadline = deadline;
    timer->tag = (uint64_t)id << TAG_ID_SHIFT | pair << TAG_PAIR_SHIFT | TIMER_WAITING;
    timer->data = data;
    loop->recent.last = id;
    loop->live++;
    return loop->log.open ? logAdd(loop, LOGGED_CREATE, id, id) : timerEnqueueNew(loop, ref, timer);
}

RARE long long timerCreateSlowly(Loop *loop, long long deadline, aeTimeProc *proc, void *data,
                                 aeEventFinalizerProc *finalizer) {
    if (!proc) return errorWith(EINVAL);
    if (loop->closing) return errorWith(ECANCELED);
    if (!loop->store.offered) {
        if (!storeAdvance(&loop->store)) return errorWith(ENOMEM);
        recentFollow(&loop->recent, &loop->store);
        if (!loop->log.open) logOpenIfLarge(loop);
    }
    if (!queueReserve(&loop->queue, loop->live + 1)) return errorWith(ENOMEM);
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
    if (proc && pairIs(&loop->handlers.recent, proc, finalizer) && loop->store.offered &&
        queueReserve(&loop->queue, loop->live + 1))
        return timerStart(loop, deadline, loop->handlers.recentNumber, data);
    return timerCreateSlowly(loop, deadline, proc, data, finalizer);
}

long long aeCreateTimeEvent(aeEventLoop *loop, long long milliseconds, aeTimeProc *proc, void *data,
                            aeEventFinalizerProc *finalizer) {
    long long deadline = clockDeadlineIn(&loopOf(loop)->clock, milliseconds);
    return aeCreateTimeEventAt(loop, deadline, proc, data, finalizer);
}

HOT int timerChangeNow(Loop *loop, long long id, long long deadline, bool deletes) {
    TimerRef ref = storeSlotOf(&loop->store, id);
    Timer *timer = storeFind(&loop->store, ref, id);
    if (!timer) return errorWith(ENOENT);
    return deletes ? timerDelete(loop, ref, timer) : timerMove(loop, ref, timer, deadline);
}

/* For an id that the log cannot vouch for. It may have earlier calls there. */
RARE int timerChangeAfterLog(Loop *loop, long long id, long long deadline, bool deletes) {
    logSettle(loop);
    return timerChangeNow(loop, id, deadline, deletes);
}

HOT int timerChange(Loop *loop, long long id, long long deadline, bool deletes) {
    if (!loop->log.open) return timerChangeNow(loop, id, deadline, deletes);
    if (!recentIsLive(&loop->recent, id)) return timerChangeAfterLog(loop, id, deadline, deletes);
    if (deletes)
        recentForget(&loop->recent, id);
    else
        loop->log.deadlines[loop->log.count] = deadline;
    return (int)logAdd(loop, deletes ? LOGGED_DELETE : LOGGED_MOVE, id, AE_OK);
}

int aeRescheduleTimeEventAt(aeEventLoop *loop, long long id, long long deadline) {
    return timerChange(loopOf(loop), id, deadline, false);
}

int aeRescheduleTimeEvent(aeEventLoop *loop, long long id, long long milliseconds) {
    return aeRescheduleTimeEventAt(loop, id, clockDeadlineIn(&loopOf(loop)->clock, milliseconds));
}

int aeDeleteTimeEvent(aeEventLoop *loop, long long id) {
    return timerChange(loopOf(loop), id, 0, true);
}

size_t aeCountTimeEvents(aeEventLoop *loop) {
    logSettle(loopOf(loop));
    return loopOf(loop)->live;
}
