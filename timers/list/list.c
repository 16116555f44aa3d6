/* An unsorted list with new timers at its head: the structure of the original ae, and "scheme 1"
 * of Varghese and Lauck, "Hashed and Hierarchical Timing Wheels" (1987).
 *
 * Invariant: every timer is on the list once.
 * Costs: insert O(1); remove O(n), the walk that finds the id; nearest and every pass O(n).
 *
 * It is linked by pointers, not slots, so that a step is one load, as in the original. */
#include "../queue.h"

#define QUEUE_UNBATCHED

struct Queue {
    const TimerStore *store;
    void *head;
};

static void queueInit(Queue *queue, const TimerStore *store, long long now) {
    (void)now;
    queue->store = store;
    queue->head = NULL;
}

static void queueDestroy(Queue *queue) {
    (void)queue;
}

HOT bool queueReserve(Queue *queue, size_t count) {
    (void)queue, (void)count;
    return true;
}

HOT void queueTrim(Queue *queue, size_t count) {
    (void)queue, (void)count;
}

HOT void queueInsert(Queue *queue, TimerRef ref, Timer *timer) {
    (void)ref;
    timer->place.pointer = queue->head;
    queue->head = timer;
}

HOT void queueRemove(Queue *queue, TimerRef ref, Timer *timer) {
    void **link = &queue->head;
    (void)ref;
    while (*link != timer) link = &((Timer *)*link)->place.pointer;
    *link = timer->place.pointer;
}

static long long queueNearest(Queue *queue) {
    long long nearest = NEVER;
    for (const Timer *timer = queue->head; timer; timer = timer->place.pointer)
        nearest = earlierOf(nearest, timer->deadline);
    return nearest;
}

static long long queueWakeTime(Queue *queue) {
    return queueNearest(queue);
}

static void queueTakeDue(Queue *queue, long long now, DueTimers *due) {
    void **link = &queue->head;
    for (Timer *timer; (timer = *link);) {
        if (timer->deadline > now) {
            link = &timer->place.pointer;
        } else {
            *link = timer->place.pointer;
            dueAdd(queue->store, due, storeSlotOf(queue->store, timerId(timer)));
        }
    }
}

RARE bool queueCheck(const Queue *queue, size_t count) {
    for (const Timer *timer = queue->head; timer; timer = timer->place.pointer)
        if (!timer->tag || count-- == 0) return false;
    return count == 0;
}
