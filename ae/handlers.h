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

typedef struct HandlerPair {
    aeTimeProc *proc;
    aeEventFinalizerProc *finalizer;
} HandlerPair;

/* Empty when zeroed. */
typedef struct HandlerTable {
    HandlerPair recent; /* the last one looked up; the next timer most likely has it too */
    unsigned recentNumber, count;
    uint32_t plain; /* a bit for each pair without a finalizer */
    HandlerPair pairs[COMMON_PAIRS];
} HandlerTable;

HOT bool pairIs(const HandlerPair *pair, aeTimeProc *proc, aeEventFinalizerProc *finalizer) {
    return pair->proc == proc && pair->finalizer == finalizer;
}

/* The pair's number, or BOXED if the table is full. */
static unsigned handlersNumber(HandlerTable *table, aeTimeProc *proc,
                               aeEventFinalizerProc *finalizer) {
    HandlerPair pair = {proc, finalizer};
    unsigned number = 0;
    while (number < table->count && !pairIs(&table->pairs[number], proc, finalizer)) number++;
    if (number == BOXED) return BOXED;
    if (number == table->count) {
        table->pairs[table->count++] = pair;
        table->plain |= (uint32_t)!finalizer << number;
    }
    table->recent = pair;
    return table->recentNumber = number;
}

HOT unsigned timerPair(const Timer *timer) {
    return (unsigned)(timer->tag >> TAG_PAIR_SHIFT) & BOXED;
}

/* Whether it has no box and no finalizer, so that ending it is only freeing its slot. */
HOT bool timerIsPlain(const HandlerTable *table, const Timer *timer) {
    return table->plain >> timerPair(timer) & 1;
}

HOT Callbacks timerCallbacks(const HandlerTable *table, const Timer *timer) {
    unsigned pair = timerPair(timer);
    if (pair == BOXED) return *(const Callbacks *)timer->data;
    Callbacks callbacks = {table->pairs[pair].proc, table->pairs[pair].finalizer, timer->data};
    return callbacks;
}

#endif
