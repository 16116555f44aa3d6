/* An unsorted list with new nodes at its head: the structure of the original ae, and "scheme 1"
 * of Varghese and Lauck, "Hashed and Hierarchical Timing Wheels" (1987).
 *
 * Invariant: every node is on the list once.
 * Costs: insert O(1); remove O(n), since the original walks the list to find what it deletes;
 * nearest and every pass O(n). */
#include "../queue.h"

struct Queue {
    void *head;
};

static void queueInit(Queue *queue, long long now) {
    (void)now;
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

HOT void queueInsert(Queue *queue, Node *node, long long now) {
    (void)now;
    node->place.pointer = queue->head;
    queue->head = node;
}

HOT void queueRemove(Queue *queue, Node *node) {
    void **link = &queue->head;
    while (*link != node) link = &((Node *)*link)->place.pointer;
    *link = node->place.pointer;
}

static long long queueNearest(Queue *queue) {
    long long nearest = NEVER;
    for (const Node *node = queue->head; node; node = node->place.pointer)
        nearest = earlierOf(nearest, node->deadline);
    return nearest;
}

static long long queueWakeTime(Queue *queue) {
    return queueNearest(queue);
}

static void queueTakeDue(Queue *queue, long long now, DueList *due) {
    void **link = &queue->head;
    for (Node *node; (node = *link);) {
        if (node->deadline > now) {
            link = &node->place.pointer;
        } else {
            *link = node->place.pointer;
            dueAdd(due, node);
        }
    }
}

RARE void queueVisit(Queue *queue, NodeVisitor *visit, void *context) {
    for (Node *node = queue->head; node; node = node->place.pointer) visit(node, context);
}

RARE bool queueCheck(const Queue *queue, size_t count) {
    for (const Node *node = queue->head; node; node = node->place.pointer)
        if (nodeState(node) != NODE_WAITING || count-- == 0) return false;
    return count == 0;
}
