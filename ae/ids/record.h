/* The record of a timer that has an id. */
#ifndef AE_IDS_RECORD_H
#define AE_IDS_RECORD_H

#include "../platform.h"

#include "../../timers/timer_queue.h"

/* A record's place in the store. Slot 0 is never handed out, so that no timer has the id 0. */
typedef uint32_t SlotIndex;

/* Records lie in blocks, which the callers' pointers follow. So a record is half a cache line. */
typedef struct Record {
    Node node;
} Record;

#define BLOCK_SLOTS 512U
#define BLOCK_BYTES (BLOCK_SLOTS * (sizeof(Record) + sizeof(void *)))

/* The node's tag:  62                  8 7         3 2     0
 *                 |         id          | callbacks | state |
 *
 * So ties run in the order of their ids. `callbacks` is a number in the table of callbacks.h.
 * A free slot has the tag 0. */
#define TAG_ID_SHIFT 8
#define TAG_CALLBACKS_SHIFT 3
#define TAG_CALLBACKS_MASK 31U

/* The states that a record has outside the queue. */
enum {
    RECORD_ENDED = NODE_IDLE,      /* owed its finalizer, or free */
    RECORD_RUNNING = NODE_DUE + 1, /* its callback has not returned */
    RECORD_MOVED,                  /* running, and rescheduled since it began */
    RECORD_DELETED                 /* running, and deleted since it began */
};

HOT uint64_t recordNewTag(long long id, unsigned callbacks) {
    return (uint64_t)id << TAG_ID_SHIFT | callbacks << TAG_CALLBACKS_SHIFT | NODE_WAITING;
}

HOT Record *recordOfNode(Node *node) {
    return (Record *)node;
}

HOT long long recordId(const Record *record) {
    return (long long)(record->node.tag >> TAG_ID_SHIFT);
}

HOT unsigned recordCallbacksNumber(const Record *record) {
    return (unsigned)(record->node.tag >> TAG_CALLBACKS_SHIFT) & TAG_CALLBACKS_MASK;
}

HOT bool recordIsLive(const Record *record) {
    return nodeState(&record->node) != RECORD_ENDED && nodeState(&record->node) != RECORD_DELETED;
}

HOT bool recordIsRunning(const Record *record) {
    return nodeState(&record->node) >= RECORD_RUNNING;
}

/* Where the caller's pointer is. An id and its slot are equal modulo the size of a block. */
HOT void **recordDataFor(Record *record, long long id) {
    size_t place = (size_t)id % BLOCK_SLOTS;
    return (void **)(record - place + BLOCK_SLOTS) + place;
}

HOT void *recordData(Record *record) {
    return *recordDataFor(record, recordId(record));
}

#endif
