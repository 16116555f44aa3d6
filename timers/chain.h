/* A doubly linked list of timers, threaded through their records: it needs no memory. */
#ifndef AE_TIMERS_CHAIN_H
#define AE_TIMERS_CHAIN_H

#include "store.h"

/* Empty when zeroed. */
typedef struct Chain {
    TimerRef head, tail;
} Chain;

/* Makes two timers neighbours. NO_TIMER stands for either end. */
HOT void chainJoin(const TimerStore *store, Chain *chain, TimerRef prev, TimerRef next) {
    if (prev)
        timerAt(store, prev)->place.link.next = next;
    else
        chain->head = next;
    if (next)
        timerAt(store, next)->place.link.prev = prev;
    else
        chain->tail = prev;
}

HOT void chainInsert(const TimerStore *store, Chain *chain, TimerRef prev, TimerRef ref,
                     TimerRef next) {
    chainJoin(store, chain, prev, ref);
    chainJoin(store, chain, ref, next);
}

HOT void chainAppend(const TimerStore *store, Chain *chain, TimerRef ref) {
    chainInsert(store, chain, chain->tail, ref, NO_TIMER);
}

HOT void chainRemove(const TimerStore *store, Chain *chain, const Timer *timer) {
    chainJoin(store, chain, timer->place.link.prev, timer->place.link.next);
}

#endif
