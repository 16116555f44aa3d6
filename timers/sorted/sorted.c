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

struct Queue {
    Node ring; /* its deadline is NEVER */
};

static void queueInit(Queue *queue, long long now) {
    (void)now;
    queue->ring.deadline = NEVER;
    ringInit(&queue->ring);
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
HOT void queueInsert(Queue *queue, Node *node, long long now) {
    (void)now;
    Node *fromTail = ringPrev(&queue->ring), *fromHead = ringNext(&queue->ring);
    while (fromTail->deadline > node->deadline && fromHead->deadline <= node->deadline) {
        fromTail = ringPrev(fromTail);
        fromHead = ringNext(fromHead);
    }
    ringInsertBefore(fromTail->deadline <= node->deadline ? ringNext(fromTail) : fromHead, node);
}

HOT void queueRemove(Queue *queue, Node *node) {
    (void)queue;
    ringRemove(node);
}

static long long queueNearest(Queue *queue) {
    return ringNext(&queue->ring)->deadline;
}

static long long queueWakeTime(Queue *queue) {
    return queueNearest(queue);
}

static void queueTakeDue(Queue *queue, long long now, DueList *due) {
    while (queueNearest(queue) <= now) {
        Node *node = ringNext(&queue->ring);
        ringRemove(node);
        dueAdd(due, node);
    }
}

RARE void queueVisit(Queue *queue, NodeVisitor *visit, void *context) {
    for (Node *node = ringNext(&queue->ring); node != &queue->ring; node = ringNext(node))
        visit(node, context);
}

RARE bool queueCheck(const Queue *queue, size_t count) {
    for (const Node *node = ringNext(&queue->ring); node != &queue->ring; node = ringNext(node)) {
        if (count-- == 0 || ringPrev(ringNext(node)) != node) return false;
        if (node->deadline > ringNext(node)->deadline) return false;
    }
    return count == 0 && ringPrev(ringNext(&queue->ring)) == &queue->ring;
}
