/* The timer record: 32 bytes, so that two fill a cache line and none straddles one. */
#ifndef AE_TIMERS_TIMER_H
#define AE_TIMERS_TIMER_H

#include "base.h"

/* A record's slot in the store. Half the size of a pointer, and always below 2^31. */
typedef uint32_t TimerRef;

/* Slot 0 is never handed out but does exist, so code may write to it to save a branch. */
#define NO_TIMER 0U

/* The low bits of a tag belong to the loop (ae/time_events.c). */
#define TAG_ID_SHIFT 8

typedef struct Timer {
    long long deadline;
    uint64_t tag; /* the id above TAG_ID_SHIFT; zero in a free slot */
    void *data;
    /* The queue's to use, from queueInsert until the timer is removed or found due. */
    union {
        struct {
            TimerRef next, prev;
        } link;
        size_t index;
        void *pointer;
    } place;
} Timer;

HOT long long timerId(const Timer *timer) {
    return (long long)(timer->tag >> TAG_ID_SHIFT);
}

/* The order in which timers run: by deadline, then by id. */
HOT bool timerRunsBefore(const Timer *a, const Timer *b) {
    return a->deadline != b->deadline ? a->deadline < b->deadline : a->tag < b->tag;
}

#endif
