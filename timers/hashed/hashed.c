/* A single hashed wheel with unsorted slots, as in Netty's HashedWheelTimer: scheme 6 of Varghese
 * and Lauck, "Hashed and Hierarchical Timing Wheels" (1987).
 *
 * Time is cut into ticks, and a node is listed in slot (its tick mod SLOTS), however many laps
 * away it is. The usual wheel visits one slot on every tick and rounds deadlines up. This one has
 * to be exact and to sleep when idle, so it marks the slots in use and notes a bound for each.
 *
 * Invariant: a slot is marked if it has nodes; none of them is due before the slot's `bound`; no
 * bound is before the queue's. A remove leaves the bounds alone, and a scan makes them exact again.
 * Costs: insert and remove O(1). Taking due nodes scans their slots, and so does nearest once the
 * first node has gone: n / SLOTS nodes a slot if deadlines are spread, and n if they share a
 * tick. Finding the next slot takes up to SLOTS steps when nothing is due for a lap. */
#include "../queue.h"

/* A tick is 1.05 ms, about the loop's default resolution, and a lap 17 s. The ring takes 256 KB. */
#define TICK_BITS 20
#define SLOTS 16384U

typedef struct Slot {
    Node *first; /* of a doubly linked list, with NULL at both ends */
    long long bound;
} Slot;

struct Queue {
    Slot *slots; /* only the marked ones hold anything defined */
    long long bound;
    bool boundIsExact;
    uint64_t marks[SLOTS / 64];
};

static void queueInit(Queue *queue, long long now) {
    (void)now;
    memset(queue, 0, sizeof *queue);
    queue->bound = NEVER;
}

static void queueDestroy(Queue *queue) {
    memoryRelease(queue->slots);
}

HOT bool queueReserve(Queue *queue, size_t count) {
    (void)count;
    if (!queue->slots) queue->slots = memoryResize(NULL, SLOTS, sizeof(Slot));
    return queue->slots != NULL;
}

HOT void queueTrim(Queue *queue, size_t count) {
    (void)queue, (void)count;
}

/* Counted from the earliest time there is, so that negative times keep their order. */
HOT uint64_t hashedTick(long long time) {
    return ((uint64_t)time - (uint64_t)LLONG_MIN) >> TICK_BITS;
}

HOT size_t hashedIndex(long long time) {
    return (size_t)(hashedTick(time) % SLOTS);
}

/* The first tick from `tick` on whose slot is marked. With none before `end`, `end` or more. */
HOT uint64_t hashedNextMarked(const Queue *queue, uint64_t tick, uint64_t end) {
    for (; tick < end; tick += 64 - tick % 64) {
        uint64_t ahead = queue->marks[tick % SLOTS / 64] >> tick % 64;
        if (ahead) return tick + lowestBit(ahead);
    }
    return end;
}

HOT void queueInsert(Queue *queue, Node *node, long long now) {
    (void)now;
    const Slot empty = {NULL, NEVER};
    size_t index = hashedIndex(node->deadline);
    Slot *slot = &queue->slots[index];
    if (!(queue->marks[index / 64] & bitAt(index))) {
        queue->marks[index / 64] |= bitAt(index);
        *slot = empty;
    }
    node->place.link.prev = NULL;
    node->place.link.next = slot->first;
    if (slot->first) slot->first->place.link.prev = node;
    slot->first = node;
    slot->bound = earlierOf(slot->bound, node->deadline);
    if (node->deadline <= queue->bound) {
        queue->bound = node->deadline;
        queue->boundIsExact = true;
    }
}

HOT void queueRemove(Queue *queue, Node *node) {
    size_t index = hashedIndex(node->deadline);
    Node *prev = node->place.link.prev, *next = node->place.link.next;
    if (!prev && !next) queue->marks[index / 64] &= ~bitAt(index);
    *(prev ? &prev->place.link.next : &queue->slots[index].first) = next;
    if (next) next->place.link.prev = prev;
    if (node->deadline == queue->bound) queue->boundIsExact = false;
}

/* Raises the bound to the slot's earliest deadline. A node right on the bound ends the scan. */
static void hashedTighten(Slot *slot) {
    long long earliest = NEVER;
    for (const Node *node = slot->first; node && earliest > slot->bound;
         node = node->place.link.next)
        earliest = earlierOf(earliest, node->deadline);
    slot->bound = earliest;
}

/* Sets the queue's bound to the least of the slots', given that none is before `from`. The walk
 * ends at the first slot with a node in this lap, or else when it has gone all the way round. */
static void hashedFindBound(Queue *queue, long long from, bool exactly) {
    uint64_t tick = hashedTick(from), end = tick + SLOTS;
    long long least = NEVER;
    for (; (tick = hashedNextMarked(queue, tick, end)) < end; tick++) {
        Slot *slot = &queue->slots[tick % SLOTS];
        if (exactly && slot->bound < least) hashedTighten(slot);
        least = earlierOf(least, slot->bound);
        if (hashedTick(least) <= tick) break;
    }
    queue->bound = least;
    queue->boundIsExact = exactly;
}

static long long queueNearest(Queue *queue) {
    if (!queue->boundIsExact) hashedFindBound(queue, queue->bound, true);
    return queue->bound;
}

static long long queueWakeTime(Queue *queue) {
    return queue->bound;
}

/* Takes the slot's due nodes. The rest wait for later in the tick, or for a later lap. */
static void hashedSweep(Queue *queue, Slot *slot, long long now, DueList *due) {
    slot->bound = NEVER;
    for (Node *node = slot->first, *next; node; node = next) {
        next = node->place.link.next;
        if (node->deadline > now) {
            slot->bound = earlierOf(slot->bound, node->deadline);
        } else {
            queueRemove(queue, node);
            dueAdd(due, node);
        }
    }
}

/* However far the clock has jumped, one lap visits every slot. */
static void queueTakeDue(Queue *queue, long long now, DueList *due) {
    if (now < queue->bound) return;
    uint64_t tick = hashedTick(queue->bound), end = hashedTick(now) + 1;
    long long survivor = NEVER; /* the earliest node that a sweep has left */
    if (end - tick > SLOTS) end = tick + SLOTS;
    for (; (tick = hashedNextMarked(queue, tick, end)) < end; tick++) {
        Slot *slot = &queue->slots[tick % SLOTS];
        if (slot->bound > now) continue;
        hashedSweep(queue, slot, now, due);
        survivor = earlierOf(survivor, slot->bound);
    }
    hashedFindBound(queue, now, false);
    queue->boundIsExact = queue->bound == survivor;
}

RARE void queueVisit(Queue *queue, NodeVisitor *visit, void *context) {
    for (uint64_t index = 0; (index = hashedNextMarked(queue, index, SLOTS)) < SLOTS; index++)
        for (Node *node = queue->slots[index].first; node; node = node->place.link.next)
            visit(node, context);
}

RARE bool queueCheck(const Queue *queue, size_t count) {
    long long earliest = NEVER;
    for (uint64_t index = 0; (index = hashedNextMarked(queue, index, SLOTS)) < SLOTS; index++) {
        const Slot *slot = &queue->slots[index];
        const Node *prev = NULL;
        for (const Node *node = slot->first; node; prev = node, node = node->place.link.next) {
            if (count-- == 0 || node->place.link.prev != prev) return false;
            if (hashedIndex(node->deadline) != index || node->deadline < slot->bound) return false;
            earliest = earlierOf(earliest, node->deadline);
        }
        if (!prev || slot->bound < queue->bound) return false;
    }
    return count == 0 && (!queue->boundIsExact || queue->bound == earliest);
}
