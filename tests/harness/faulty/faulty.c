/* A heap with the fault that -DFAULT names. Its queueCheck gives none of them away but UNSOUND. */
#include "../min_heap.h"
#include "../queue.h"

enum { NONE, LOSES, EARLY, LARGE, UNSOUND, CRASHES, HANGS, SYNTAX };

#ifndef FAULT
#define FAULT NONE
#endif

typedef char ThisDoesNotCompile[FAULT == SYNTAX ? -1 : 1];

#define MANY 4096 /* more than the model check uses */
#define HOUR 3600000000000LL

struct Queue {
    Heap heap;
    size_t calls;
};

static void queueInit(Queue *queue, long long now) {
    (void)now;
    memset(queue, 0, sizeof *queue);
}

static void queueDestroy(Queue *queue) {
    memoryRelease(queue->heap.memory);
}

HOT bool queueReserve(Queue *queue, size_t count) {
    return heapReserve(&queue->heap, count);
}

HOT void queueTrim(Queue *queue, size_t count) {
    heapTrim(&queue->heap, count);
}

HOT void queueInsert(Queue *queue, Node *node, long long now) {
    HeapEntry entry = {node->deadline, node};
    volatile bool stuck = FAULT == HANGS && queue->heap.count >= 100;
    (void)now;
    while (stuck) continue;
    if (FAULT == CRASHES && queue->heap.count >= 100) __builtin_trap();
    if (FAULT == EARLY) entry.key -= 10000000;
    if (FAULT == LARGE && queue->heap.count >= MANY && queue->calls++ % 4 == 0) entry.key += HOUR;
    heapSiftUp(&queue->heap, queue->heap.count++, entry);
}

HOT void queueRemove(Queue *queue, Node *node) {
    heapRemoveAt(&queue->heap, node->place.index);
}

static long long queueNearest(Queue *queue) {
    return heapLeastKey(&queue->heap);
}

static long long queueWakeTime(Queue *queue) {
    return queueNearest(queue);
}

static void queueTakeDue(Queue *queue, long long now, DueList *due) {
    while (queueNearest(queue) <= now) {
        HeapEntry entry = queue->heap.entries[0];
        heapRemoveAt(&queue->heap, 0);
        entry.key += 1000 * HOUR;
        if (FAULT == LOSES && queue->calls++ % 8 == 7)
            heapSiftUp(&queue->heap, queue->heap.count++, entry);
        else
            dueAdd(due, entry.node);
    }
}

RARE void queueVisit(Queue *queue, NodeVisitor *visit, void *context) {
    for (size_t i = 0; i < queue->heap.count; i++) visit(queue->heap.entries[i].node, context);
}

RARE bool queueCheck(const Queue *queue, size_t count) {
    return queue->heap.count == count && (FAULT != UNSOUND || count < MANY);
}
