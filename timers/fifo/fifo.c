/* One list for each distinct delay, and a heap of the lists' first nodes, as in Node.js and in
 * libevent's common timeouts. Timers with one delay come due in the order in which they were
 * started, so a new one goes at the end of its list. Varghese and Lauck note that case of their
 * "scheme 2" in "Hashed and Hierarchical Timing Wheels" (1987).
 *
 * A table of fixed size finds the end of a delay's list. With too many delays it forgets one, whose
 * next timer then starts a second list.
 *
 * Invariant: deadlines do not decrease along a list; the heap holds the first node of each.
 * Costs, with k lists: insert and remove O(1), or O(log k) for a list's first node; nearest O(1);
 * taking a due node O(log k). With all delays distinct, k is n and this is a heap. */

/* `index` is where the heap expects it. The first node of a list has no `prev`. The `next` of the
 * last is its entry in the table, or NULL. */
#define QUEUE_PLACE                                                                                \
    struct {                                                                                       \
        size_t index;                                                                              \
        Node *prev;                                                                                \
        void *next;                                                                                \
    } fifo;

#include "../min_heap.h"
#include "../queue.h"

#define ENDS_BITS 8
#define WAYS 4U /* entries that one delay may use: a cache line */

typedef struct ListEnd {
    uint64_t delay;
    Node *last; /* NULL in a free entry */
} ListEnd;

struct Queue {
    Heap firsts;
    ListEnd ends[WAYS << ENDS_BITS];
};

static void queueInit(Queue *queue, long long now) {
    (void)now;
    memset(queue, 0, sizeof *queue);
}

static void queueDestroy(Queue *queue) {
    memoryRelease(queue->firsts.memory);
}

/* Any node may come to be the first of a list. */
HOT bool queueReserve(Queue *queue, size_t count) {
    return heapReserve(&queue->firsts, count);
}

HOT void queueTrim(Queue *queue, size_t count) {
    heapTrim(&queue->firsts, count);
}

HOT bool fifoIsListEnd(const Queue *queue, const void *next) {
    return (uintptr_t)next - (uintptr_t)queue->ends < sizeof queue->ends;
}

HOT Node *fifoNext(const Queue *queue, const Node *node) {
    return fifoIsListEnd(queue, node->place.fifo.next) ? NULL : node->place.fifo.next;
}

/* The delay's entry, or else a free one, or else one to take over. */
HOT ListEnd *fifoFindEnd(Queue *queue, uint64_t delay) {
    ListEnd *ways = queue->ends + WAYS * (delay * SCATTER >> (64 - ENDS_BITS));
    ListEnd *spare = ways;
    for (unsigned way = 0; way < WAYS; way++) {
        if (ways[way].delay == delay) return &ways[way];
        if (!ways[way].last) spare = &ways[way];
    }
    return spare;
}

HOT void queueInsert(Queue *queue, Node *node, long long now) {
    uint64_t delay = (uint64_t)node->deadline - (uint64_t)now;
    ListEnd *end = fifoFindEnd(queue, delay);
    Node *last = end->last;
    bool follows = last && end->delay == delay && last->deadline <= node->deadline;
    if (last) last->place.fifo.next = follows ? node : NULL;
    node->place.fifo.prev = follows ? last : NULL;
    node->place.fifo.next = end;
    end->delay = delay;
    end->last = node;
    if (!follows) heapInsert(&queue->firsts, node);
}

HOT void queueRemove(Queue *queue, Node *node) {
    Node *prev = node->place.fifo.prev, *next = fifoNext(queue, node);
    if (next)
        next->place.fifo.prev = prev;
    else if (node->place.fifo.next)
        ((ListEnd *)node->place.fifo.next)->last = prev;
    if (prev) {
        prev->place.fifo.next = node->place.fifo.next;
    } else if (next) {
        HeapEntry entry = {next->deadline, next};
        heapSiftDown(&queue->firsts, node->place.index, entry);
    } else {
        heapRemoveAt(&queue->firsts, node->place.index);
    }
}

static long long queueNearest(Queue *queue) {
    return heapLeastKey(&queue->firsts);
}

static long long queueWakeTime(Queue *queue) {
    return queueNearest(queue);
}

static void queueTakeDue(Queue *queue, long long now, DueList *due) {
    while (queueNearest(queue) <= now) {
        Node *node = queue->firsts.entries[0].node;
        queueRemove(queue, node);
        dueAdd(due, node);
    }
}

RARE void queueVisit(Queue *queue, NodeVisitor *visit, void *context) {
    for (size_t i = 0; i < queue->firsts.count; i++)
        for (Node *node = queue->firsts.entries[i].node; node; node = fifoNext(queue, node))
            visit(node, context);
}

RARE bool queueCheck(const Queue *queue, size_t count) {
    for (size_t i = 0; i < queue->firsts.count; i++) {
        const Node *prev = NULL, *node = queue->firsts.entries[i].node;
        do {
            if (count-- == 0 || node->place.fifo.prev != prev) return false;
            if (prev && prev->deadline > node->deadline) return false;
            prev = node;
        } while ((node = fifoNext(queue, node)));
        const ListEnd *end = prev->place.fifo.next;
        if (end && end->last != prev) return false;
    }
    return count == 0 && heapCheck(&queue->firsts);
}
