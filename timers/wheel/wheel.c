/* A hierarchical timing wheel, "scheme 7" of Varghese and Lauck, "Hashed and Hierarchical Timing
 * Wheels" (1987), that keeps exact order and cascades in bounded steps ahead of need.
 *
 * Invariant: a timer is in a bucket that starts after the cursor and at or before its deadline,
 * or in the pocket. Only a postponed timer lies past the end of its bucket.
 * Costs: insert and remove O(1); a timer moves down at most once per level, and usually once or
 * twice; the wake time O(1); the exact nearest deadline O(first bucket), which can be O(n). */
#include "../queue.h"
#include "buckets.h"

#define QUEUE_POSTPONES_LAZILY
#define QUEUE_PREFETCH(queue, timer) bucketsPrefetchNeighbours(&(queue)->buckets, timer)

/* Timers that one pass cascades ahead of need, unless the passes are too far apart for that. */
#define CASCADE_STEP 512U

/* Up to this many timers stay in the pocket. Scanning them touches fewer cache lines than filing.
 */
#define SMALL_WHEEL 8U

/* A time before which nothing is due. It is exact when it is the deadline of `witness`. */
typedef struct Bound {
    long long time;
    TimerRef witness;
} Bound;

struct Queue {
    size_t count;
    Bound bound; /* from the last search, kept while boundHolds */
    bool boundHolds;
    Buckets buckets;
};

static void queueInit(Queue *queue, const TimerStore *store, long long now) {
    memset(queue, 0, offsetof(Queue, buckets));
    bucketsInit(&queue->buckets, store, now);
}

static void queueDestroy(Queue *queue) {
    (void)queue;
}

HOT bool queueReserve(Queue *queue, size_t count) {
    (void)queue, (void)count;
    return true;
}

HOT void queueTrim(Queue *queue, size_t count) {
    (void)count;
    if (queue->count < LANES_FROM / 2) queue->buckets.laneMask = 0;
}

HOT void queueInsert(Queue *queue, TimerRef ref, Timer *timer) {
    if (++queue->count == LANES_FROM) queue->buckets.laneMask = LANES - 1;
    if (timer->deadline < queue->bound.time) {
        queue->bound.time = timer->deadline;
        queue->bound.witness = ref;
    }
    if (queue->count <= SMALL_WHEEL)
        bucketsPocket(&queue->buckets, ref, timer);
    else
        bucketsFile(&queue->buckets, ref, timer);
}

HOT void queueRemove(Queue *queue, TimerRef ref, Timer *timer) {
    queue->count--;
    if (ref == queue->bound.witness) queue->boundHolds = false;
    bucketsUnfile(&queue->buckets, timer);
}

/* ---- Finding the nearest deadline ---- */

/* Lowers `bound` to the bucket's earliest timer, if `*budget` is enough to see them all. */
static bool wheelSearchBucket(Buckets *buckets, unsigned bucket, Bound *bound, size_t *budget) {
    const TimerRef *heads = bucketLanes(buckets, bucket);
    unsigned laneCount = bucketUsesOneLane(heads) ? 1 : LANES;
    TimerRef lanes[LANES];
    memcpy(lanes, heads, sizeof lanes);
    for (TimerRef more = 1; more;) {
        more = 0;
        for (unsigned lane = 0; lane < laneCount; lane++) {
            if (!lanes[lane]) continue;
            if (*budget == 0) return false;
            --*budget;
            const Timer *timer = timerAt(buckets->store, lanes[lane]);
            if (timer->deadline < bound->time) {
                bound->time = timer->deadline;
                bound->witness = lanes[lane];
            }
            more |= lanes[lane] = timer->place.link.next;
        }
    }
    return true;
}

HOT void boundSettleFor(Bound *bound, long long time) {
    bound->time = earlierOf(bound->time, time);
    bound->witness = NO_TIMER;
}

/* Looks at no more than `budget` timers. Levels overlap in time, so each has to be asked. */
RARE Bound wheelSearch(Buckets *buckets, size_t budget) {
    Bound bound = {NEVER, NO_TIMER};
    if (buckets->pocketFrom != NEVER && !wheelSearchBucket(buckets, POCKET, &bound, &budget))
        boundSettleFor(&bound, buckets->pocketFrom);
    if (bound.time <= buckets->soonestStart) return bound;
    for (unsigned level = 0; level < LEVELS; level++) {
        long long start = buckets->firstStart[level];
        while (start < bound.time) {
            unsigned bucket = bucketOf(level, start);
            if (bucketIsEmpty(buckets, bucket))
                bucketVacate(buckets, level, start);
            else if (!wheelSearchBucket(buckets, bucket, &bound, &budget))
                boundSettleFor(&bound, start);
            if ((uint64_t)bound.time - (uint64_t)start <= (uint64_t)levelWidth(level)) break;
            start = bucketAfter(buckets, buckets->occupied[level], level, start);
        }
    }
    return bound;
}

/* Searches again only if the witness has gone or was postponed, or a bucket has been emptied. */
HOT long long wheelBound(Queue *queue, bool exact) {
    Bound bound = queue->bound;
    bool good =
        queue->boundHolds &&
        (bound.witness ? timerAt(queue->buckets.store, bound.witness)->deadline == bound.time
                       : !exact || bound.time == NEVER);
    if (!good) {
        queue->bound = wheelSearch(&queue->buckets, exact ? SIZE_MAX : GROUP);
        queue->boundHolds = true;
    }
    return queue->bound.time;
}

static long long queueNearest(Queue *queue) {
    return wheelBound(queue, true);
}

static long long queueWakeTime(Queue *queue) {
    long long bound = wheelBound(queue, false);
    return earlierOf(bound, queue->buckets.cascadeTime);
}

/* ---- Cascading ahead of need ---- */

static void wheelFileGroup(Buckets *buckets, const TimerRef *group, size_t count) {
    for (size_t i = 0; i < count; i++)
        bucketsFile(buckets, group[i], timerAt(buckets->store, group[i]));
}

/* A step, plus the share of the bucket that matches the share of its lead time that has gone by
 * since the last pass. So a loop with slow passes still finishes in time. */
static size_t wheelCascadeQuota(const Queue *queue, unsigned level, long long start,
                                long long lastPass) {
    const Buckets *buckets = &queue->buckets;
    long long from = bucketCascadeTime(level, start);
    long long elapsed = buckets->cursor - (lastPass > from ? lastPass : from);
    size_t left = buckets->filed[bucketOf(level, start)];
    if (left > queue->count) left = queue->count;
    if (elapsed == 0) return CASCADE_STEP;
    return CASCADE_STEP + (size_t)((long long)left / ((start - buckets->cursor) / elapsed + 1));
}

/* Moves some of a bucket's timers down, and says whether it is now empty. */
static bool wheelCascadeSome(Buckets *buckets, unsigned level, long long start, size_t quota) {
    unsigned bucket = bucketOf(level, start);
    TimerRef group[GROUP];
    for (size_t moved = 0; !bucketIsEmpty(buckets, bucket);) {
        if (moved >= quota) return false;
        size_t count = bucketTakeGroup(buckets, bucket, group);
        wheelFileGroup(buckets, group, count);
        buckets->filed[bucket] -= (uint32_t)count;
        moved += count;
    }
    bucketVacate(buckets, level, start);
    return true;
}

RARE void wheelCascadeAhead(Queue *queue, long long lastPass) {
    Buckets *buckets = &queue->buckets;
    buckets->cascadeTime = NEVER;
    for (unsigned level = FIRST_SLOW_LEVEL; level < LEVELS; level++) {
        const uint64_t *crowded = buckets->crowded[level];
        long long start = bucketAfter(buckets, crowded, level, buckets->cursor);
        if (start != NEVER && bucketCascadeTime(level, start) <= buckets->cursor) {
            queue->boundHolds = false;
            size_t quota = wheelCascadeQuota(queue, level, start, lastPass);
            if (wheelCascadeSome(buckets, level, start, quota))
                start = bucketAfter(buckets, crowded, level, start);
        }
        if (start != NEVER)
            buckets->cascadeTime = earlierOf(buckets->cascadeTime, bucketCascadeTime(level, start));
    }
}

/* ---- Taking what is due ---- */

/* Hands over, in order, those of a group that are due by `limit`, and files the others again. */
static void wheelSortOut(Queue *queue, const TimerRef *group, size_t count, long long limit,
                         DueTimers *due) {
    const TimerStore *store = queue->buckets.store;
    struct {
        const Timer *timer;
        TimerRef ref;
    } sorted[GROUP];
    size_t dueCount = 0;
    while (count-- > 0) { /* lists grow at the head, so this is the order of filing */
        Timer *timer = timerAt(store, group[count]);
        if (timer->deadline > limit) {
            bucketsFile(&queue->buckets, group[count], timer);
            continue;
        }
        size_t at = dueCount++;
        for (; at > 0 && timerRunsBefore(timer, sorted[at - 1].timer); at--)
            sorted[at] = sorted[at - 1];
        sorted[at].timer = timer;
        sorted[at].ref = group[count];
    }
    queue->count -= dueCount;
    for (size_t i = 0; i < dueCount; i++) dueAdd(store, due, sorted[i].ref);
}

/* Empties the bucket that starts first. One group is sorted on the spot; more is spread over the
 * levels below, which is a radix sort. */
static void wheelEmptySoonest(Queue *queue, long long now, DueTimers *due) {
    Buckets *buckets = &queue->buckets;
    long long start = buckets->soonestStart;
    unsigned level = LEVELS - 1;
    while (buckets->firstStart[level] != start) level--;
    unsigned bucket = bucketOf(level, start);
    long long limit = earlierOf(now, start + (levelWidth(level) - 1));
    for (unsigned lower = 0; lower < level; lower++) /* their timers come first from there on */
        limit = earlierOf(limit, buckets->firstStart[lower] - 1);
    TimerRef group[GROUP];
    buckets->cursor = start - 1;
    size_t count = bucketTakeGroup(buckets, bucket, group);
    bool spread = level > 0 && !bucketIsEmpty(buckets, bucket);
    for (;;) {
        if (spread)
            wheelFileGroup(buckets, group, count);
        else
            wheelSortOut(queue, group, count, limit, due);
        if (bucketIsEmpty(buckets, bucket)) break;
        count = bucketTakeGroup(buckets, bucket, group);
    }
    bucketVacate(buckets, level, start);
}

RARE void wheelScanPocket(Queue *queue, long long now, DueTimers *due) {
    Buckets *buckets = &queue->buckets;
    long long earliestLeft = NEVER;
    for (TimerRef ref = *bucketLanes(buckets, POCKET), next; ref; ref = next) {
        Timer *timer = timerAt(buckets->store, ref);
        next = timer->place.link.next;
        if (timer->deadline > now) {
            earliestLeft = earlierOf(earliestLeft, timer->deadline);
        } else {
            queueRemove(queue, ref, timer);
            dueAdd(buckets->store, due, ref);
        }
    }
    buckets->pocketFrom = earliestLeft;
}

RARE void wheelEmptyPocket(Queue *queue, DueTimers *due) {
    Buckets *buckets = &queue->buckets;
    TimerRef group[GROUP];
    while (!bucketIsEmpty(buckets, POCKET))
        wheelSortOut(queue, group, bucketTakeGroup(buckets, POCKET, group), buckets->cursor, due);
    buckets->pocketFrom = NEVER;
    queue->boundHolds = false;
}

RARE void wheelEmptyStarted(Queue *queue, long long now, DueTimers *due) {
    while (queue->buckets.soonestStart <= now) wheelEmptySoonest(queue, now, due);
    queue->boundHolds = false;
}

static void queueTakeDue(Queue *queue, long long now, DueTimers *due) {
    Buckets *buckets = &queue->buckets;
    long long lastPass = buckets->cursor;
    if (queue->count > SMALL_WHEEL && buckets->pocketFrom != NEVER) wheelEmptyPocket(queue, due);
    if (buckets->pocketFrom <= now) wheelScanPocket(queue, now, due);
    if (buckets->soonestStart <= now) wheelEmptyStarted(queue, now, due);
    buckets->cursor = now;
    if (buckets->cascadeTime <= now) wheelCascadeAhead(queue, lastPass);
    if (queue->bound.time <= now) queue->boundHolds = false;
}

/* ---- The invariant ---- */

/* Takes the bucket's timers off `*count`. None may be due before `start` or the kept bound. */
static bool wheelCheckBucket(const Queue *queue, unsigned bucket, long long start, size_t *count) {
    const Buckets *buckets = &queue->buckets;
    if (queue->boundHolds && queue->bound.time > start) start = queue->bound.time;
    for (unsigned lane = bucket * LANES; lane < (bucket + 1) * LANES; lane++) {
        TimerRef prev = HEAD_LINK | lane;
        for (TimerRef ref = buckets->heads[lane]; ref;) {
            const Timer *timer = timerAt(buckets->store, ref);
            if ((*count)-- == 0 || timer->place.link.prev != prev || timer->deadline < start)
                return false;
            prev = ref;
            ref = timer->place.link.next;
        }
    }
    return true;
}

RARE bool queueCheck(const Queue *queue, size_t count) {
    const Buckets *buckets = &queue->buckets;
    long long soonest = NEVER;
    if (queue->count != count || !wheelCheckBucket(queue, POCKET, buckets->pocketFrom, &count))
        return false;
    for (unsigned level = 0; level < LEVELS; level++) {
        const uint64_t *occupied = buckets->occupied[level];
        long long start = bucketAfter(buckets, occupied, level, buckets->cursor);
        if (start != buckets->firstStart[level] || start <= buckets->cursor) return false;
        soonest = earlierOf(soonest, start);
        for (; start != NEVER; start = bucketAfter(buckets, occupied, level, start)) {
            unsigned bucket = bucketOf(level, start);
            if (!wheelCheckBucket(queue, bucket, start, &count)) return false;
            if (level >= FIRST_SLOW_LEVEL && bucketIsIn(buckets->crowded[level], bucket) &&
                buckets->cascadeTime > bucketCascadeTime(level, start))
                return false;
        }
    }
    /* The loop above cannot tell the 1 ns bucket that starts at NEVER from the end of a level. */
    if (buckets->cursor >= NEVER - RING && bucketIsIn(buckets->occupied[0], bucketOf(0, NEVER)) &&
        !wheelCheckBucket(queue, bucketOf(0, NEVER), NEVER, &count))
        return false;
    return count == 0 && soonest == buckets->soonestStart;
}
