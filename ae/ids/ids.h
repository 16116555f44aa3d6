/* Timers with ids: what a loop keeps for them, and how their callbacks and finalizers run. The
 * calls that create, move and delete them are in ../time_events.c.
 *
 * A callback may nest a pass, switch to another stack, or never return. So all state is in `Ids`
 * and is consistent at every call out, and callbacks may end in any order. A running timer keeps
 * its record until its callback returns or the loop is deleted. While it is live it also keeps its
 * claim on the queue, so starting it again cannot fail. */
#ifndef AE_IDS_H
#define AE_IDS_H

#include "callbacks.h"
#include "store.h"

#include "../clock.h"

typedef struct Ids {
    size_t live, running; /* those that are running are live too */
    Node moved;           /* a ring of the RECORD_MOVED timers that aeNextDeadline must count */
    bool movedSincePhase; /* one joined that ring after the latest timer phase began */
    Node owed;            /* a ring of ended timers whose finalizer has yet to run */
    size_t owedCount;
    SlotIndex closedUpTo; /* for idsFinalizeAll */
    Store store;
    CallbackTable callbacks;
} Ids;

/* On failure there is nothing to destroy. */
RARE bool idsInit(Ids *ids) {
    memset(ids, 0, sizeof *ids);
    ringInit(&ids->moved);
    ringInit(&ids->owed);
    if (storeInit(&ids->store)) return true;
    storeDestroy(&ids->store);
    return false;
}

/* The live timer with this id, or NULL. */
HOT Record *idsFind(Ids *ids, long long id) {
    Record *record = storeFind(&ids->store, id);
    return record && recordIsLive(record) ? record : NULL;
}

/* For a live timer that stops running. The caller gives it another state. */
HOT void idsLeaveRunning(Ids *ids, Record *record) {
    ASSERT(recordIsLive(record) && recordIsRunning(record) && ids->running > 0);
    if (nodeState(&record->node) == RECORD_MOVED) ringRemove(&record->node);
    ids->running--;
}

HOT void idsFree(Ids *ids, Record *record) {
    if (recordCallbacksNumber(record) == BOXED) memoryRelease(recordData(record));
    storeRelease(&ids->store, record);
}

/* ---- Finalizers. A timer is gone before its finalizer runs. ---- */

HOT void idsFinalize(Ids *ids, Record *record, aeEventLoop *loop) {
    Callbacks callbacks = callbacksOf(&ids->callbacks, record);
    idsFree(ids, record);
    if (callbacks.finalizer) callbacks.finalizer(loop, callbacks.data);
}

/* For a deleted timer that is in no list. The next timer phase runs its finalizer. */
HOT void idsDiscard(Ids *ids, Record *record) {
    if (!callbacksOf(&ids->callbacks, record).finalizer) {
        idsFree(ids, record);
        return;
    }
    nodeSetState(&record->node, RECORD_ENDED);
    ringInsertBefore(&ids->owed, &record->node);
    ids->owedCount++;
}

/* Those that these finalizers cause wait for a later call, or they could starve I/O. */
OUT_OF_LINE void idsFinalizeOwed(Ids *ids, size_t most, aeEventLoop *loop) {
    for (size_t left = most < ids->owedCount ? most : ids->owedCount; left && ids->owedCount;
         left--) {
        Node *node = ringNext(&ids->owed);
        ringRemove(node);
        ids->owedCount--;
        idsFinalize(ids, recordOfNode(node), loop);
    }
}

/* Runs every remaining finalizer, those of callbacks that never returned included. Each timer stays
 * live until its turn, so a finalizer can still delete it. If a finalizer does not return, this may
 * be called again. */
RARE void idsFinalizeAll(Ids *ids, TimerQueue *queue, aeEventLoop *loop) {
    for (;;) {
        while (ids->owedCount) idsFinalizeOwed(ids, SIZE_MAX, loop);
        Record *record = storeNext(&ids->store, &ids->closedUpTo);
        if (!record) return;
        if (recordIsLive(record)) {
            if (recordIsRunning(record)) idsLeaveRunning(ids, record);
            ids->live--;
            timerQueueForget(queue);
        }
        idsFinalize(ids, record, loop);
    }
}

/* ---- Callbacks ---- */

/* Runs a due timer, which no other pass can enter meanwhile. Returns its state when the callback
 * returned if it is waiting again, and otherwise RECORD_ENDED. */
HOT unsigned idsRun(Ids *ids, TimerQueue *queue, Record *record, aeEventLoop *loop,
                    LoopClock *clock) {
    Callbacks callbacks = callbacksOf(&ids->callbacks, record);
    timerQueueUnlink(queue, &record->node);
    nodeSetState(&record->node, RECORD_RUNNING);
    ids->running++;

    long long again = callbacks.proc(loop, recordId(record), callbacks.data);

    unsigned state = nodeState(&record->node);
    if (state != RECORD_DELETED) {
        idsLeaveRunning(ids, record);
        if (state == RECORD_MOVED || again != AE_NOMORE) {
            if (state != RECORD_MOVED) record->node.deadline = clockDeadlineInMs(clock, again);
            nodeSetState(&record->node, NODE_WAITING);
            timerQueueInsert(queue, &record->node, record->node.deadline, clockNow(clock));
            return state;
        }
        ids->live--;
        timerQueueRelease(queue);
    }
    idsFinalize(ids, record, loop);
    return RECORD_ENDED;
}

#endif
