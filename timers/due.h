/* The timers that a pass has found due, in the order in which they run.
 *
 * A queue may hand them over in any order, so no queue compares ids. Timers that arrive in order
 * cost one comparison each, and one that is only STEPS_BACK places out, as after a tie, is put
 * right at once. Otherwise a natural merge sort takes O(n log runs) and no memory. */
#ifndef AE_TIMERS_DUE_H
#define AE_TIMERS_DUE_H

#include "chain.h"

/* Empty when zeroed. */
typedef struct DueTimers {
    Chain chain;
    bool disordered;
    size_t added, taken;
    /* The route: a backlog outgrows the cache, and a chain is followed one miss at a time. So the
     * timers past the first ROUTE_FROM are also noted here, memory permitting, for prefetching. */
    TimerRef *route;
    size_t routeLength, routeCapacity;
} DueTimers;

#define STEPS_BACK 4U
#define ROUTE_FROM 2048U
#define ROUTE_LOOKAHEAD 12U

/* The low tag bit that marks a timer as being here rather than in the queue. */
#define TAG_DUE 1U

RARE void dueExtendRoute(DueTimers *due, TimerRef ref) {
    if (due->routeLength == due->routeCapacity) {
        if (due->added != ROUTE_FROM + due->routeLength + 1) return; /* it failed to grow before */
        size_t capacity = 2 * due->routeCapacity + ROUTE_FROM;
        TimerRef *route = memoryResize(due->route, capacity, sizeof *route);
        if (!route) return;
        due->route = route;
        due->routeCapacity = capacity;
    }
    due->route[due->routeLength++] = ref;
}

/* Takes over the timer's `place`, so read what is needed from there first. */
HOT void dueAdd(const TimerStore *store, DueTimers *due, TimerRef ref) {
    Timer *timer = timerAt(store, ref);
    timer->tag |= TAG_DUE;
    TimerRef prev = due->chain.tail, next = NO_TIMER;
    for (unsigned steps = 0; prev && !due->disordered; steps++) {
        const Timer *before = timerAt(store, prev);
        if (timerRunsBefore(before, timer)) break;
        next = prev;
        prev = before->place.link.prev;
        due->disordered = steps == STEPS_BACK;
    }
    chainInsert(store, &due->chain, prev, ref, next);
    if (++due->added > ROUTE_FROM) dueExtendRoute(due, ref);
}

/* Takes the first timer off the chain, which is not empty. */
HOT Timer *dueTakeFirst(const TimerStore *store, DueTimers *due) {
    Timer *timer = timerAt(store, due->chain.head);
    size_t ahead = due->taken++ + ROUTE_LOOKAHEAD - ROUTE_FROM; /* wraps round before the route */
    if (ahead < due->routeLength && store->blocks[due->route[ahead] / BLOCK_SLOTS])
        PREFETCH(timerAt(store, due->route[ahead]));
    chainJoin(store, &due->chain, NO_TIMER, timer->place.link.next);
    return timer;
}

/* For when the chain has run empty. */
HOT void dueReset(DueTimers *due) {
    memoryRelease(due->route);
    memset(due, 0, sizeof *due);
}

/* Merges two sorted runs by their `next` links alone. */
static TimerRef dueMerge(const TimerStore *store, TimerRef a, TimerRef b) {
    TimerRef head = NO_TIMER, *end = &head;
    while (a && b) {
        Timer *timerA = timerAt(store, a), *timerB = timerAt(store, b);
        if (timerRunsBefore(timerA, timerB)) {
            *end = a;
            end = &timerA->place.link.next;
            a = *end;
        } else {
            *end = b;
            end = &timerB->place.link.next;
            b = *end;
        }
    }
    *end = a ? a : b;
    return head;
}

/* Ends the sorted run that starts at `ref`, and returns what followed it. */
static TimerRef dueCutRun(const TimerStore *store, TimerRef ref) {
    Timer *last = timerAt(store, ref);
    TimerRef next;
    while ((next = last->place.link.next) && timerRunsBefore(last, timerAt(store, next)))
        last = timerAt(store, next);
    last->place.link.next = NO_TIMER;
    return next;
}

RARE void dueSort(const TimerStore *store, DueTimers *due) {
    TimerRef merged[32] = {NO_TIMER}; /* merged[k] is empty or made of 2^k runs */
    size_t ranks = 0;
    for (TimerRef rest = due->chain.head; rest;) {
        TimerRef run = rest;
        size_t rank = 0;
        rest = dueCutRun(store, run);
        for (; merged[rank]; rank++) {
            run = dueMerge(store, merged[rank], run);
            merged[rank] = NO_TIMER;
        }
        merged[rank] = run;
        if (rank == ranks) ranks++;
    }
    TimerRef head = NO_TIMER, prev = NO_TIMER;
    for (size_t rank = 0; rank < ranks; rank++) head = dueMerge(store, merged[rank], head);
    for (TimerRef ref = head; ref; ref = timerAt(store, ref)->place.link.next) {
        timerAt(store, ref)->place.link.prev = prev;
        prev = ref;
    }
    due->chain.head = head;
    due->chain.tail = prev;
    due->disordered = false;
}

#endif
