/* The public calls on timers with ids, and those on all of a loop's timers. */
#include "errors.h"
#include "loop.h"

/* ---- Creating ---- */

/* The store has a slot reserved, and the queue has given a claim. */
HOT long long timeEventStart(Timers *timers, long long deadline, unsigned callbacks, void *data) {
    long long id;
    Record *record = storeTake(&timers->ids.store, &id);
    record->node.tag = recordNewTag(id, callbacks);
    *recordDataFor(record, id) = data;
    timers->ids.live++;
    timerQueueInsert(&timers->queue, &record->node, deadline, clockNow(&timers->clock));
    return id;
}

/* The general path. Everything that can fail comes first. */
OUT_OF_LINE long long timeEventCreate(Timers *timers, long long deadline, aeTimeProc *proc,
                                      void *data, aeEventFinalizerProc *finalizer) {
    Ids *ids = &timers->ids;
    if (!proc) return errorWith(EINVAL);
    if (timers->closing) return errorWith(ECANCELED);
    if (!ids->store.reserved && !storeAdvance(&ids->store)) return errorWith(ENOMEM);
    unsigned number = callbacksNumber(&ids->callbacks, proc, finalizer);
    Callbacks wanted = {proc, finalizer, data}, *box = NULL;
    if (number == BOXED && !(box = memoryAllocate(sizeof *box))) return errorWith(ENOMEM);
    if (!timerQueueClaim(&timers->queue)) {
        memoryRelease(box);
        return errorWith(ENOMEM);
    }
    if (box) *box = wanted;
    long long id = timeEventStart(timers, deadline, number, box ? box : data);
    TRACE(traceArm(&timers->trace, &idsFind(ids, id)->node));
    timersNoteStart(timers, deadline);
    return id;
}

/* The fast path: a slot is reserved, and the callbacks are at their first place in the table. */
long long aeCreateTimeEventAt(aeEventLoop *loop, long long deadline, aeTimeProc *proc, void *data,
                              aeEventFinalizerProc *finalizer) {
    Timers *timers = timersOf(loop);
    unsigned number = callbacksHash(proc, finalizer);
    if (timers->slowPath || !proc || !timers->ids.store.reserved ||
        !callbacksAreAt(&timers->ids.callbacks, number, proc, finalizer))
        return timeEventCreate(timers, deadline, proc, data, finalizer);
    if (!timerQueueClaim(&timers->queue)) return errorWith(ENOMEM);
    return timeEventStart(timers, deadline, number, data);
}

long long aeCreateTimeEvent(aeEventLoop *loop, long long milliseconds, aeTimeProc *proc, void *data,
                            aeEventFinalizerProc *finalizer) {
    long long deadline = clockDeadlineInMs(&timersOf(loop)->clock, milliseconds);
    return aeCreateTimeEventAt(loop, deadline, proc, data, finalizer);
}

/* ---- Moving and deleting, which need no memory ---- */

OUT_OF_LINE int timeEventMove(Timers *timers, Record *record, long long deadline) {
    Node *node = &record->node;
    long long before = node->deadline;
    if (recordIsRunning(record)) { /* it is queued when its callback returns */
        if (nodeState(node) == RECORD_MOVED) ringRemove(node);
        ringInsertBefore(&timers->ids.moved, node);
        timers->ids.movedSincePhase = true;
        nodeSetState(node, RECORD_MOVED);
        node->deadline = deadline;
    } else if (timers->closing) {
        node->deadline = deadline;
    } else {
        if (!timerQueuePostpones(&timers->queue, node, deadline))
            timerQueueReinsert(&timers->queue, node, deadline, clockNow(&timers->clock));
        timersNoteStop(timers, before);
        timersNoteStart(timers, deadline);
    }
    TRACE(traceArm(&timers->trace, node));
    return AE_OK;
}

int aeRescheduleTimeEventAt(aeEventLoop *loop, long long id, long long deadline) {
    Timers *timers = timersOf(loop);
    Record *record = idsFind(&timers->ids, id);
    if (!record) return errorWith(ENOENT);
    if (!timers->slowPath && timerQueuePostpones(&timers->queue, &record->node, deadline))
        return AE_OK;
    return timeEventMove(timers, record, deadline);
}

int aeRescheduleTimeEvent(aeEventLoop *loop, long long id, long long milliseconds) {
    long long deadline = clockDeadlineInMs(&timersOf(loop)->clock, milliseconds);
    return aeRescheduleTimeEventAt(loop, id, deadline);
}

int aeDeleteTimeEvent(aeEventLoop *loop, long long id) {
    Timers *timers = timersOf(loop);
    Record *record = idsFind(&timers->ids, id);
    if (!record) return errorWith(ENOENT);
    TRACE(traceCancel(&timers->trace, &record->node));
    long long deadline = record->node.deadline;
    bool running = recordIsRunning(record);
    if (running) idsLeaveRunning(&timers->ids, record);
    if (timers->closing) {
        timerQueueForget(&timers->queue);
    } else {
        if (!running) timerQueueUnlink(&timers->queue, &record->node);
        timerQueueRelease(&timers->queue);
    }
    timers->ids.live--;
    if (running) /* it is finalized when its callback returns */
        nodeSetState(&record->node, RECORD_DELETED);
    else
        idsDiscard(&timers->ids, record);
    timersNoteStop(timers, deadline);
    return AE_OK;
}

/* ---- Asking ---- */

int aeGetTimeEventDeadline(aeEventLoop *loop, long long id, long long *deadline) {
    const Record *record = idsFind(&timersOf(loop)->ids, id);
    if (!record) return errorWith(ENOENT);
    if (deadline) *deadline = record->node.deadline;
    return AE_OK;
}

size_t aeListTimeEvents(aeEventLoop *loop, long long *list, size_t room) {
    Ids *ids = &timersOf(loop)->ids;
    SlotIndex slot = 0;
    for (size_t listed = 0; list && listed < room && listed < ids->live;) {
        const Record *record = storeNext(&ids->store, &slot);
        if (recordIsLive(record)) list[listed++] = recordId(record);
    }
    return ids->live;
}

size_t aeCountTimeEvents(aeEventLoop *loop) {
    return timersOf(loop)->queue.count;
}

/* A running timer that has been moved cannot run until its callback returns, which may be never. So
 * only the latest few count, and none that was already due in a timer phase: its deadline would
 * make the caller's loop spin. */
long long aeNextDeadline(aeEventLoop *loop) {
    Timers *timers = timersOf(loop);
    Ids *ids = &timers->ids;
    if (timers->closing) return -1;
    long long now = clockNow(&timers->clock), time = timerQueueWakeTime(&timers->queue, now);
    Node *node = ringPrev(&ids->moved);
    for (unsigned left = EXACT_UP_TO; node != &ids->moved && left; left--) {
        Node *moved = node;
        node = ringPrev(moved);
        if (moved->deadline > timers->queue.now || ids->movedSincePhase)
            time = earlierOf(time, moved->deadline);
        else
            ringRemove(moved), ringInit(moved);
    }
    if (ids->owedCount && timers->perPass != SIZE_MAX) /* the limit may have deferred finalizers */
        time = earlierOf(time, now);
    else if (timers->queue.count == ids->running && ringIsEmpty(&ids->moved))
        return -1;
    return time == -1 ? -2 : time; /* -1 means that there is none */
}

void aeSetTimersPerPass(aeEventLoop *loop, size_t most) {
    timersOf(loop)->perPass = most ? most : SIZE_MAX;
}
