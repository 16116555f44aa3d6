/* A sorted, doubly linked list: "scheme 2" of Varghese and Lauck, "Hashed and Hierarchical Timing
 * Wheels" (1987).
 *
 * Invariant: deadlines do not decrease from head to tail.
 * Costs: insert O(distance from the nearer end), so O(1) for a fixed timeout and O(n) for mixed
 * ones; remove and nearest O(1).
 *
 * It does not postpone lazily: moving a fixed timeout to the tail now is O(1), and filing it
 * later would be a search. */
#include "../queue.h"

#define QUEUE_PREFETCH sortedPrefetchNeighbours

struct Queue {
    const TimerStore *store;
    Chain chain;
};

static void queueInit(Queue *queue, const TimerStore *store, long long now) {
    (void)now;
    queue->store = store;
    queue->chain.head = queue->chain.tail = NO_TIMER;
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

/* Searches from the tail and from the head at once. That halves the steps, and the two walks wait
 * for memory at the same time. They cannot pass each other without one of them stopping. */
HOT void queueInsert(Queue *queue, TimerRef ref, Timer *timer) {
    const TimerStore *store = queue->store;
    TimerRef prev = queue->chain.tail, next = queue->chain.head;
    while (prev) {
        const Timer *fromTail = timerAt(store, prev), *fromHead = timerAt(store, next);
        if (fromTail->deadline <= timer->deadline) {
            next = fromTail->place.link.next;
            break;
        }
        if (fromHead->deadline > timer->deadline) {
            prev = fromHead->place.link.prev;
            break;
        }
        prev = fromTail->place.link.prev;
        next = fromHead->place.link.next;
    }
    chainInsert(store, &queue->chain, prev, ref, next);
}

HOT void queueRemove(Queue *queue, TimerRef ref, Timer *timer) {
    (void)ref;
    chainRemove(queue->store, &queue->chain, timer);
}

HOT void sortedPrefetchNeighbours(const Queue *queue, const Timer *timer) {
    PREFETCH(timerAt(queue->store, timer->place.link.next));
    PREFETCH(timerAt(queue->store, timer->place.link.prev));
}

static long long queueNearest(Queue *queue) {
    return queue->chain.head ? timerAt(queue->store, queue->chain.head)->deadline : NEVER;
}

static long long queueWakeTime(Queue *queue) {
    return queueNearest(queue);
}

static void queueTakeDue(Queue *queue, long long now, DueTimers *due) {
    while (queueNearest(queue) <= now) {
        TimerRef ref = queue->chain.head;
        chainRemove(queue->store, &queue->chain, timerAt(queue->store, ref));
        dueAdd(queue->store, due, ref);
    }
}

RARE bool queueCheck(const Queue *queue, size_t count) {
    TimerRef prev = NO_TIMER;
    for (TimerRef ref = queue->chain.head; ref; ref = timerAt(queue->store, ref)->place.link.next) {
        const Timer *timer = timerAt(queue->store, ref);
        if (count-- == 0 || timer->place.link.prev != prev) return false;
        if (prev && timerAt(queue->store, prev)->deadline > timer->deadline) return false;
        prev = ref;
    }
    return count == 0 && queue->chain.tail == prev;
}
