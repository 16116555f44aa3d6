/* A timer's callback and finalizer, in five bits instead of sixteen bytes.
 *
 * A program has few distinct pairs of them, so a loop numbers the first COMMON_PAIRS that it sees.
 * A timer with any other pair is boxed: its `data` points to a Callbacks of its own. */
#ifndef AE_HANDLERS_H
#define AE_HANDLERS_H

#include "../timers/timer.h"
#include "ae.h"

#define TAG_PAIR_SHIFT 3
#define COMMON_PAIRS 31U
#define BOXED COMMON_PAIRS

typedef struct Callbacks {
    aeTimeProc *proc;
    aeEventFinalizerProc *finalizer;
    void *data;
} Callbacks;

/* Empty when zeroed. */
typedef struct HandlerTable {
    unsigned count, recent;
    struct {
        aeTimeProc *proc;
        aeEventFinalizerProc *finalizer;
    } pairs[COMMON_PAIRS];
} HandlerTable;

HOT bool handlersMatch(const HandlerTable *table, unsigned pair, aeTimeProc *proc,
                       aeEventFinalizerProc *finalizer) {
    return table->pairs[pair].proc == proc && table->pairs[pair].finalizer == finalizer;
}

/* The pair's number, or BOXED if the table is full. */
static unsigned handlersNumber(HandlerTable *table, aeTimeProc *proc,
                               aeEventFinalizerProc *finalizer) {
    unsigned pair = 0;
    while (pair < table->count && !handlersMatch(table, pair, proc, finalizer)) pair++;
    if (pair == BOXED) return BOXED;
    if (pair == table->count) {
        table->pairs[pair].proc = proc;
        table->pairs[pair].finalizer = finalizer;
        table->count++;
    }
    return table->recent = pair;
}

HOT unsigned timerPair(const Timer *timer) {
    return (unsigned)(timer->tag >> TAG_PAIR_SHIFT) & BOXED;
}

HOT Callbacks timerCallbacks(const HandlerTable *table, const Timer *timer) {
    unsigned pair = timerPair(timer);
    if (pair == BOXED) return *(const Callbacks *)timer->data;
    Callbacks callbacks = {table->pairs[pair].proc, table->pairs[pair].finalizer, timer->data};
    return callbacks;
}

#endif
