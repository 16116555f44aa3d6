/* An implicit 4-ary heap, after LaMarca and Ladner (1996). The algorithm is in ../min_heap.h.
 *
 * Invariant: no deadline is before its parent's.
 * Costs: insert and remove O(log n), and O(1) on average for random deadlines; nearest O(1); taking
 * a due node O(log n).
 *
 * It does not postpone lazily: any number of postponed nodes could then reach the root at once. */
#include "../min_heap.h"
#include "../queue.h"

struct Queue {
    Heap heap;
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
    (void)now;
    heapInsert(&queue->heap, node);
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
        Node *node = queue->heap.entries[0].node;
        heapRemoveAt(&queue->heap, 0);
        dueAdd(due, node);
    }
}

RARE void queueVisit(Queue *queue, NodeVisitor *visit, void *context) {
    for (size_t i = 0; i < queue->heap.count; i++) visit(queue->heap.entries[i].node, context);
}

RARE bool queueCheck(const Queue *queue, size_t count) {
    return heapCheck(&queue->heap) && queue->heap.count == count;
}
