/* A skip list, after Pugh, "Skip Lists: A Probabilistic Alternative to Balanced Trees" (1990),
 * with each level a doubly linked ring through the head.
 *
 * Invariant: keys do not decrease along a level. A tower's key is its node's deadline, and is
 * kept in the floors that point to it. The head's key is NEVER.
 * Costs, expected: insert O(log n), or O(1) at the tail; remove and nearest O(1), with no search.
 */
#include "../queue.h"
#include "towers.h"

#define HEIGHT_SEED SCATTER

struct Queue {
    Tower *head;       /* NULL until the first queueReserve */
    size_t height;     /* no tower is taller */
    long long lastKey; /* no key is larger */
    TowerPool pool;
};

static void queueInit(Queue *queue, long long now) {
    (void)now;
    memset(queue, 0, sizeof *queue);
    queue->lastKey = LLONG_MIN;
    queue->pool.random = HEIGHT_SEED;
}

static void queueDestroy(Queue *queue) {
    slabsDestroy(queue->pool.idle);
    slabsDestroy(queue->pool.partial);
    slabsDestroy(queue->pool.full);
    memoryRelease(queue->head);
}

RARE bool skipGrow(Queue *queue) {
    if (!queue->head) {
        Tower *head = queue->head = memoryAllocate(towerBytes(MAX_HEIGHT));
        if (!head) return false;
        Floor empty = {head, head, NEVER};
        for (size_t level = 0; level < MAX_HEIGHT; level++) head->floors[level] = empty;
    }
    return poolGrow(&queue->pool);
}

HOT bool queueReserve(Queue *queue, size_t count) {
    return count <= queue->pool.capacity || skipGrow(queue);
}

HOT void queueTrim(Queue *queue, size_t count) {
    poolTrim(&queue->pool, count);
}

HOT void skipLinkAfter(Tower *prev, Tower *tower, size_t level, long long key) {
    Floor *before = &prev->floors[level], floor = {before->next, prev, before->nextKey};
    tower->floors[level] = floor;
    before->next->floors[level].prev = tower;
    before->next = tower;
    before->nextKey = key;
}

/* The last tower on a level whose key is at most `key`: `from`, or one between it and `past`. It
 * walks in from both ends, so that two cache misses are under way at once. */
HOT Tower *skipSearchLevel(Tower *from, Tower *past, size_t level, long long key) {
    while (from->floors[level].nextKey <= key) {
        Tower *before = past->floors[level].prev;
        from = from->floors[level].next;
        PREFETCH(&from->floors[level]);
        if (before->floors[level].nextKey <= key) return past;
        past = before;
    }
    return from;
}

static void skipLink(Queue *queue, Tower *tower, long long key) {
    Tower *at = queue->head;
    if (tower->height > queue->height) queue->height = tower->height;
    if (key >= queue->lastKey) { /* a fixed timeout always goes last */
        queue->lastKey = key;
        for (size_t level = 0; level < tower->height; level++)
            skipLinkAfter(at->floors[level].prev, tower, level, key);
        return;
    }
    /* The head's key stops this walk, since key < lastKey <= NEVER. */
    Tower *past = queue->head;
    for (size_t level = queue->height; level-- > 0;) {
        at = skipSearchLevel(at, past, level, key);
        past = at->floors[level].next;
        if (level < tower->height) skipLinkAfter(at, tower, level, key);
    }
}

HOT void skipUnlink(Queue *queue, const Tower *tower) {
    for (size_t level = 0; level < tower->height; level++) {
        Floor floor = tower->floors[level];
        floor.prev->floors[level].next = floor.next;
        floor.prev->floors[level].nextKey = floor.nextKey;
        floor.next->floors[level].prev = floor.prev;
    }
    if (tower->floors[0].next != queue->head) return;
    const Tower *last = tower->floors[0].prev;
    queue->lastKey = last == queue->head ? LLONG_MIN : last->floors[0].prev->floors[0].nextKey;
}

HOT void queueInsert(Queue *queue, Node *node, long long now) {
    (void)now;
    Tower *tower = node->place.pointer = poolTake(&queue->pool);
    tower->node = node;
    skipLink(queue, tower, node->deadline);
}

HOT void queueRemove(Queue *queue, Node *node) {
    skipUnlink(queue, node->place.pointer);
    poolGive(&queue->pool, node->place.pointer);
}

static long long queueNearest(Queue *queue) {
    return queue->head ? queue->head->floors[0].nextKey : NEVER;
}

static long long queueWakeTime(Queue *queue) {
    return queueNearest(queue);
}

static void queueTakeDue(Queue *queue, long long now, DueList *due) {
    while (queueNearest(queue) <= now) {
        Node *node = queue->head->floors[0].next->node;
        queueRemove(queue, node);
        dueAdd(due, node);
    }
}

RARE void queueVisit(Queue *queue, NodeVisitor *visit, void *context) {
    for (Tower *tower = queue->head; tower && (tower = tower->floors[0].next) != queue->head;)
        visit(tower->node, context);
}

/* The number of towers on a level, or SIZE_MAX if the level is broken. */
static size_t skipCheckLevel(const Queue *queue, size_t level) {
    long long prevKey = LLONG_MIN;
    size_t count = 0;
    for (const Tower *prev = queue->head;; prev = prev->floors[level].next, count++) {
        const Tower *tower = prev->floors[level].next;
        long long key = prev->floors[level].nextKey;
        if (tower->floors[level].prev != prev || key < prevKey) return SIZE_MAX;
        if (tower == queue->head) return key == NEVER ? count : SIZE_MAX;
        const Node *node = tower->node;
        if (node->place.pointer != tower || key != node->deadline) return SIZE_MAX;
        if (key > queue->lastKey || key != tower->floors[0].prev->floors[0].nextKey)
            return SIZE_MAX;
        prevKey = key;
    }
}

RARE bool queueCheck(const Queue *queue, size_t count) {
    if (!queue->head) return count == 0;
    for (size_t level = 1; level < MAX_HEIGHT; level++)
        if (skipCheckLevel(queue, level) > (level < queue->height ? count : 0)) return false;
    return skipCheckLevel(queue, 0) == count && count <= queue->pool.capacity;
}
