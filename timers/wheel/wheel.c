/* A hierarchical timing wheel, "scheme 7" of Varghese and Lauck, "Hashed and Hierarchical Timing
 * Wheels" (1987), with a sorted front: the first bucket is sorted once, when its time comes or when
 * someone asks for the nearest deadline. levels.h has the buckets.
 *
 * Say that timers A, B and C are due at 40.0, 40.5 and 41.0 ms, and that the cursor is at 0.
 *
 *     at 0        level 2, bucket 19 (39.8 to 41.9 ms):  C A B
 *                 B is postponed to 90 ms: only its deadline is written.
 *     at 40 ms    The bucket is opened.    due:  A     front:  C     level 2, bucket 42:  B
 *     at 41 ms    C leaves the front, as it is due.
 *
 * Invariant: the nearest deadline is the front's first, unless a bucket's earliest is before that.
 * Costs: insert, remove and the wake time O(1). A node moves down at most once for each wide level,
 * and is sorted once. The exact nearest is O(1) but for that sorting. */
#include "levels.h"

#define QUEUE_POSTPONES(queue, node, later) ((node)->deadline > (queue)->postponesAfter)
#define QUEUE_WORKS_AHEAD wheelWorkAhead
#define QUEUE_NEAREST_BEFORE wheelNearestBefore

/* The nodes that one pass moves ahead of their time. */
#define CASCADE_STEP 512U

#define HUGE_BUCKET 65536U /* see wheelOpenUpTo */

static void queueInit(Queue *queue, long long now) {
    memset(queue, 0, offsetof(Queue, front));
    queue->cursor = earlierOf(now, NEVER - 1);
    queue->postponesAfter = LLONG_MIN;
    queue->gapPrev = queue->gapNext = &queue->noGap;
    queue->earliestOfAll = queue->cascadeTime = queue->lastStep = NEVER;
    for (size_t level = 0; level < LEVELS; level++) queue->earliest[level] = NEVER;
    dueInit(&queue->front);
}

static void queueDestroy(Queue *queue) {
    for (size_t word = 0; word < LEVELS * TURN / 64; word++)
        for (uint64_t bits = queue->inUse[word]; bits; bits &= bits - 1)
            memoryRelease(queue->buckets[word * 64 + lowestBit(bits)].lanes);
}

HOT bool queueReserve(Queue *queue, size_t count) {
    queue->count = count;
    return true;
}

HOT void queueTrim(Queue *queue, size_t count) {
    queue->count = count;
}

HOT void queueInsert(Queue *queue, Node *node, long long now) {
    (void)now;
    if (queue->count <= FEW_NODES)
        dueInsert(&queue->front, node);
    else
        wheelInsert(queue, node);
}

/* The node is in a bucket: one in the front is marked DUE, and the timer queue unlinks it itself.
 *
 * A node's neighbours are seldom in the cache, and a write to them would hold up whatever the
 * program does next. So they are only prefetched now, and joined by the next removal. Until then
 * one ring has a gap, and nothing follows the links into it. */
HOT void queueRemove(Queue *queue, Node *node) {
    ringJoin(queue->gapPrev, queue->gapNext);
    PREFETCH(&(queue->gapPrev = ringPrev(node))->place);
    PREFETCH(&(queue->gapNext = ringNext(node))->place);
    if (!AE_TUNING) wheelCloseGap(queue);
}

/* ---- The front ---- */

HOT size_t wheelEarliestLevel(const Queue *queue) {
    size_t level = 0;
    while (queue->earliest[level] != queue->earliestOfAll) level++;
    return level;
}

/* The nearest deadline, or `limit` if that is earlier. No bucket after `limit` is opened. */
OUT_OF_LINE long long wheelNearestBefore(Queue *queue, long long limit) {
    long long nearest;
    while (queue->earliestOfAll < (nearest = earlierOf(dueFirstDeadline(&queue->front), limit))) {
        size_t level = wheelEarliestLevel(queue);
        long long end = levelFirstEnd(queue, level);
        wheelOpenBucket(queue, level, end, SIZE_MAX, end, &queue->front);
        dueSort(&queue->front);
    }
    return nearest;
}

HOT long long queueNearest(Queue *queue) {
    long long first = dueFirstDeadline(&queue->front);
    return first <= queue->earliestOfAll ? first : wheelNearestBefore(queue, NEVER);
}

/* ---- Cascading ahead, so that no pass has to open a huge bucket ----
 *
 * A wide bucket may hold most of the nodes. It moves down a level from almost one width before it
 * starts, in one step a pass, and the wheel asks for passes until it is empty. */

HOT long long cascadeTime(const Queue *queue) {
    return queue->count > CASCADE_STEP ? queue->cascadeTime : NEVER;
}

/* The expected time between steps: the time since the last step, but no more than the longest
 * interval before that. So a single pause does not cause a long pass. */
HOT uint64_t cascadeInterval(Queue *queue) {
    bool underWay = queue->lastStep != NEVER && queue->lastStep >= queue->cascadeTime;
    long long since = underWay ? queue->lastStep : queue->cascadeTime;
    uint64_t interval = (uint64_t)queue->cursor - (uint64_t)since;
    uint64_t longest = underWay ? queue->longestInterval : 0;
    queue->lastStep = queue->cursor;
    queue->longestInterval = interval > longest ? interval : longest;
    return interval < longest ? interval : longest;
}

/* Where passes are far apart the steps are larger, so that the bucket is still empty in time. A
 * bucket that one step can empty is sorted instead: a level down, its nodes would share no bucket.
 */
OUT_OF_LINE void cascadeStep(Queue *queue, DueList *due) {
    uint64_t interval = cascadeInterval(queue);
    for (size_t level = FIRST_WIDE_LEVEL; level < LEVELS; level++) {
        if (levelCascadeTime(queue, level) > queue->cursor) continue;
        uint64_t added = bucketAdded(levelFirstBucket(queue, level));
        uint64_t nodes = added < queue->count ? added : queue->count;
        uint64_t timeLeft = (uint64_t)queue->earliest[level] - (uint64_t)queue->cursor;
        size_t share = interval ? (size_t)(nodes / ((timeLeft + interval / 2) / interval + 1)) : 0;
        long long until = added < CASCADE_STEP ? levelFirstEnd(queue, level) : queue->cursor;
        wheelOpenBucket(queue, level, until, CASCADE_STEP + share, queue->cursor, due);
    }
    dueSort(&queue->front);
}

/* Clears away the empty buckets and postponed nodes that would cause a wake-up before `until`. A
 * level is left alone from the first node that belongs where it is. False if one step did not
 * finish the work. */
OUT_OF_LINE bool wheelWorkAhead(Queue *queue, long long until) {
    unsigned moved = 0;
    wheelCloseGap(queue);
    for (size_t level = 0; level < LEVELS; level++) {
        bool wide = level >= FIRST_WIDE_LEVEL;
        while ((wide ? levelCascadeTime(queue, level) : queue->earliest[level]) < until) {
            Bucket *bucket = levelFirstBucket(queue, level);
            Rings rings;
            bucketListRings(bucket, &rings);
            Node *node = rings.count ? ringNext(rings.heads[0]) : NULL;
            if (node && node->deadline <= levelFirstEnd(queue, level)) break;
            if (moved++ == CASCADE_STEP) return false;
            if (node)
                ringRemove(node), wheelInsert(queue, node);
            else
                wheelRetireBucket(queue, bucket);
        }
    }
    return true;
}

/* ---- A pass ---- */

HOT long long queueWakeTime(Queue *queue) {
    return earlierOf(earlierOf(dueFirstDeadline(&queue->front), queue->earliestOfAll),
                     cascadeTime(queue));
}

/* The cursor jumps from bucket to bucket, so empty time costs nothing. A huge bucket moves down
 * instead of being sorted, which takes a fraction of the time and no memory. */
OUT_OF_LINE void wheelOpenUpTo(Queue *queue, long long now, DueList *due) {
    while (queue->earliestOfAll <= now) {
        queue->cursor = laterOf(queue->cursor, queue->earliestOfAll);
        size_t level = wheelEarliestLevel(queue);
        bool sorts = level == 0 || bucketAdded(levelFirstBucket(queue, level)) < HUGE_BUCKET;
        long long until = sorts ? laterOf(levelFirstEnd(queue, level), now) : now;
        wheelOpenBucket(queue, level, until, SIZE_MAX, now, due);
    }
    dueSort(&queue->front);
}

HOT void queueTakeDue(Queue *queue, long long now, DueList *due) {
    ASSERT(queue->cursor <= now && now < NEVER);
    if (dueFirstDeadline(&queue->front) <= now) dueMoveUpTo(due, &queue->front, now);
    if (queue->earliestOfAll <= now) wheelOpenUpTo(queue, now, due);
    queue->cursor = now;
    if (cascadeTime(queue) <= now) cascadeStep(queue, due);
}

/* ---- Looking at every node ---- */

RARE void queueVisit(Queue *queue, NodeVisitor *visit, void *context) {
    wheelCloseGap(queue);
    dueVisit(&queue->front, visit, context);
    for (size_t number = 0; number < LEVELS * TURN; number++) {
        if (!bucketIsInUse(queue, number)) continue;
        Rings rings;
        bucketListRings(&queue->buckets[number], &rings);
        for (size_t i = 0; i < rings.count; i++) ringVisit(rings.heads[i], visit, context);
    }
}

/* Takes the ring's nodes off `*count`. It steps over the gap, so that checking changes nothing. */
static bool wheelCheckRing(const Queue *queue, const Node *ring, long long earliest, unsigned state,
                           size_t *count) {
    for (const Node *prev = ring, *node;; prev = node) {
        node = prev == queue->gapPrev ? queue->gapNext : ringNext(prev);
        if (prev != queue->gapPrev && ringPrev(node) != prev) return false;
        if (node == ring) return true;
        if ((*count)-- == 0 || node->deadline < earliest) return false;
        if (nodeState(node) != state) return false;
        if (state == NODE_DUE && prev != ring && nodeRunsBefore(node, prev)) return false;
    }
}

static bool wheelCheckBucket(const Queue *queue, size_t number, size_t *count) {
    const Bucket *bucket = &queue->buckets[number];
    long long earliest = bucketEarliest(bucket);
    for (unsigned i = 0; bucket->lanes && i < LANES; i++)
        if (!wheelCheckRing(queue, &bucket->lanes[i], earliest, NODE_WAITING, count)) return false;
    return wheelCheckRing(queue, &bucket->ring, earliest, NODE_WAITING, count) &&
           earliest >= queue->earliest[number / TURN] &&
           number == bucketNumber(number / TURN, laterOf(earliest, queue->cursor));
}

RARE bool queueCheck(const Queue *queue, size_t count) {
    long long earliestOfAll = NEVER;
    for (size_t level = 0; level < LEVELS; level++) {
        long long earliest = levelEarliestFrom(queue, bucketNumber(level, queue->cursor));
        if (earliest != queue->earliest[level]) return false;
        earliestOfAll = earlierOf(earliestOfAll, earliest);
    }
    for (size_t word = 0; word < LEVELS * TURN / 64; word++)
        for (uint64_t bits = queue->inUse[word]; bits; bits &= bits - 1)
            if (!wheelCheckBucket(queue, word * 64 + lowestBit(bits), &count)) return false;
    for (unsigned i = 0; i < queue->front.runCount; i++)
        if (!wheelCheckRing(queue, &queue->front.runs[i].ring, LLONG_MIN, NODE_DUE, &count))
            return false;
    return count == 0 && earliestOfAll == queue->earliestOfAll;
}
