/* The wheel's levels: which bucket a node goes to, and what happens when a bucket is opened.
 *
 * A level has 256 buckets, used in rotation. A node goes to the lowest level that reaches it.
 *
 *     level                     0       1       2       3       4      ...   7
 *     width of a bucket         128 ns  16 us   2.1 ms  268 ms  34 s         2.3 years
 *     reach, from the cursor    33 us   4.2 ms  533 ms  68 s    2.4 h        everything
 *
 * Invariant: a bucket in use lies less than one turn of its level ahead of the cursor, so a level's
 * buckets are in order of time from there. No node is due before its bucket's earliest deadline.
 * Only a postponed node lies past its bucket's end. */
#ifndef AE_TIMERS_WHEEL_LEVELS_H
#define AE_TIMERS_WHEEL_LEVELS_H

#include "bucket.h"

#define LEVELS ((size_t)8)
#define LEVEL_BITS 7U

/* A level's buckets span two of the level above, which leaves room to cascade early. */
#define TURN 256U

/* From this level up, a bucket is wide: there is time to cascade millions of nodes, which is to
 * move them down a level in steps before they are due. Lower buckets are narrow. */
#define FIRST_WIDE_LEVEL 3U

/* This many nodes fit in the cache, and take about 0.1 ms to open. */
#define CROWD_NODES 4096U

/* Up to this many nodes all go straight to the front, so a small queue touches no bucket. */
#define FEW_NODES 16U

struct Queue {
    size_t count;
    long long cursor;           /* the time of the latest queueTakeDue */
    long long postponesAfter;   /* see wheelLimitPostponing */
    Node *gapPrev, *gapNext;    /* see queueRemove */
    Node noGap;                 /* both point here when there is no gap */
    long long earliestOfAll;    /* the least of `earliest` */
    long long earliest[LEVELS]; /* the earliest deadline of each level's first bucket, or NEVER */
    long long cascadeTime;      /* the least of the wide levels' levelCascadeTime */
    long long lastStep;         /* these two are for cascadeInterval */
    uint64_t longestInterval;
    uint64_t inUse[LEVELS * TURN / 64];
    DueList front;                 /* sorted nodes, from opened buckets */
    Bucket buckets[LEVELS * TURN]; /* level by level; only those in use are ever touched */
};

HOT long long levelWidth(size_t level) {
    return 1LL << (level + 1) * LEVEL_BITS;
}

/* Two buckets short of a turn, so that no node is a whole turn ahead of the cursor. */
HOT uint64_t levelReach(size_t level) {
    return (TURN - 2) * (uint64_t)levelWidth(level);
}

/* The lowest level that reaches this far, or else the top one, whose turn is all of time. Nearly
 * all delays are from 4 ms to 2.4 hours, and there the level is computed without a branch. */
HOT size_t levelReaching(uint64_t distance) {
    if (USUALLY(distance - levelReach(1) < levelReach(4) - levelReach(1)))
        return 4 - (size_t)(distance < levelReach(2)) - (size_t)(distance < levelReach(3));
    size_t level = 0;
    while (level < LEVELS - 1 && distance >= levelReach(level)) level++;
    return level;
}

HOT size_t bucketNumber(size_t level, long long time) {
    return level * TURN + (size_t)((uint64_t)time >> (level + 1) * LEVEL_BITS) % TURN;
}

HOT bool bucketIsInUse(const Queue *queue, size_t number) {
    return queue->inUse[number / 64] >> number % 64 & 1;
}

/* The last moment of a level's first bucket. An overdue node is in the cursor's own bucket. */
HOT long long levelFirstEnd(const Queue *queue, size_t level) {
    return laterOf(queue->earliest[level], queue->cursor) | (levelWidth(level) - 1);
}

HOT Bucket *levelFirstBucket(Queue *queue, size_t level) {
    return &queue->buckets[bucketNumber(level, laterOf(queue->earliest[level], queue->cursor))];
}

/* The earliest deadline of the next bucket in use round the level from this one, or NEVER. */
HOT long long levelEarliestFrom(const Queue *queue, size_t number) {
    for (size_t at = number; at < number + TURN; at += 64 - at % 64) {
        size_t from = number - number % TURN + at % TURN;
        uint64_t ahead = queue->inUse[from / 64] >> from % 64;
        if (ahead) return bucketEarliest(&queue->buckets[from + lowestBit(ahead)]);
    }
    return NEVER;
}

/* From this time on, the level below reaches over the whole of a wide level's first bucket. */
HOT long long levelCascadeTime(const Queue *queue, size_t level) {
    long long earliest = queue->earliest[level];
    long long lead = levelWidth(level) - 2 * levelWidth(level - 1);
    return earliest == NEVER ? NEVER : (earliest & -levelWidth(level)) - lead;
}

/* Finishes the last queueRemove. Call it before following the links of a bucket. */
HOT void wheelCloseGap(Queue *queue) {
    ringJoin(queue->gapPrev, queue->gapNext);
    queue->gapPrev = queue->gapNext = &queue->noGap;
}

/* ---- Inserting ---- */

/* Opening a bucket re-inserts its postponed nodes. A wide bucket is opened in steps, so any number
 * may stay there. None may stay in a narrow one that is crowded, nor on the two lowest levels,
 * where one pass opens many buckets. So deadlines up to such a bucket's end are moved at once. */
HOT void wheelLimitPostponing(Queue *queue, const Bucket *bucket, size_t level, long long time) {
    if (level < FIRST_WIDE_LEVEL - 1 ||
        (level < FIRST_WIDE_LEVEL && bucketAdded(bucket) >= CROWD_NODES))
        queue->postponesAfter = laterOf(queue->postponesAfter, time | (levelWidth(level) - 1));
}

/* For a node that is the first of its bucket, or the earliest, or that ends a batch. */
OUT_OF_LINE void wheelInsertSlowly(Queue *queue, Node *node, size_t number) {
    Bucket *bucket = &queue->buckets[number];
    size_t level = number / TURN;
    if (!bucketIsInUse(queue, number)) bucketInit(bucket);
    queue->inUse[number / 64] |= bitAt(number);
    bucket->ring.deadline = earlierOf(bucketEarliest(bucket), node->deadline);
    if (node->deadline < queue->earliest[level]) {
        queue->earliest[level] = node->deadline;
        queue->earliestOfAll = earlierOf(queue->earliestOfAll, node->deadline);
        if (level >= FIRST_WIDE_LEVEL)
            queue->cascadeTime = earlierOf(queue->cascadeTime, levelCascadeTime(queue, level));
    }
    wheelLimitPostponing(queue, bucket, level, node->deadline);
    bool toLane = bucketEndsBatch(bucket) && queue->count > CROWD_NODES;
    if (toLane || queue->gapNext == &bucket->ring) wheelCloseGap(queue);
    bucketAdd(bucket, node);
    if (toLane) bucketEmptyIntoLane(bucket);
}

HOT void wheelInsert(Queue *queue, Node *node) {
    long long time = laterOf(node->deadline, queue->cursor);
    size_t number = bucketNumber(levelReaching((uint64_t)time - (uint64_t)queue->cursor), time);
    Bucket *bucket = &queue->buckets[number];
    if (!bucketIsInUse(queue, number) || node->deadline < bucketEarliest(bucket) ||
        bucketEndsBatch(bucket)) {
        wheelInsertSlowly(queue, node, number);
        return;
    }
    if (queue->gapNext == &bucket->ring) wheelCloseGap(queue);
    bucketAdd(bucket, node);
}

/* ---- Opening ---- */

/* For a level's first bucket, which is empty. */
HOT void wheelRetireBucket(Queue *queue, Bucket *bucket) {
    size_t number = (size_t)(bucket - queue->buckets), level = number / TURN;
    memoryRelease(bucket->lanes);
    queue->inUse[number / 64] &= ~bitAt(number);
    queue->earliest[level] = levelEarliestFrom(queue, number);
    long long earliestOfAll = NEVER, cascadeTime = NEVER;
    for (size_t i = 0; i < LEVELS; i++)
        earliestOfAll = earlierOf(earliestOfAll, queue->earliest[i]);
    queue->earliestOfAll = earliestOfAll;
    if (level < FIRST_WIDE_LEVEL) return;
    for (size_t i = FIRST_WIDE_LEVEL; i < LEVELS; i++)
        cascadeTime = earlierOf(cascadeTime, levelCascadeTime(queue, i));
    queue->cascadeTime = cascadeTime;
}

/* Takes at most `most` nodes out of a level's first bucket. Those up to `now` go to `due`, and
 * those up to `until` to the front, which the caller then sorts. The others are re-inserted, and
 * must belong in another bucket. */
OUT_OF_LINE void wheelOpenBucket(Queue *queue, size_t level, long long until, size_t most,
                                 long long now, DueList *due) {
    Bucket *bucket = levelFirstBucket(queue, level);
    wheelCloseGap(queue);
    Rings rings;
    bucketListRings(bucket, &rings);
    size_t left = most;
    /* A lone ring is prefetched from its other end too, until the two walks meet. */
    const Node *scout = rings.count == 1 ? ringPrev(rings.heads[0]) : NULL;
    for (size_t i = 0; rings.count && left; left--, i = i ? i - 1 : rings.count - 1) {
        Node *head = rings.heads[i], *node = ringNext(head), *next = ringNext(node);
        head->place.link.next = next; /* the link back is mended below */
        PREFETCH(next);
        if (scout) PREFETCH(scout = scout == node || scout == next ? NULL : ringPrev(scout));
        if (next == head) ringInit(head), rings.heads[i] = rings.heads[--rings.count];
        if (node->deadline <= until)
            dueAdd(node->deadline <= now ? due : &queue->front, node);
        else
            wheelInsert(queue, node);
    }
    bucket->ring.tag -= most - left;
    if (!rings.count) wheelRetireBucket(queue, bucket);
    for (size_t i = 0; i < rings.count; i++) ringJoin(rings.heads[i], ringNext(rings.heads[i]));
}

#endif
