/* The wheel's buckets: where a deadline belongs, and how timers go in and come out.
 *
 * A level is a ring of 256 buckets, but a bucket is only 128 times as wide as one on the level
 * below. That overlap leaves room for a bucket to be emptied downwards one whole width before it
 * starts. Level 0 is 1 ns wide and level 8 spans every long long. */
#ifndef AE_TIMERS_WHEEL_BUCKETS_H
#define AE_TIMERS_WHEEL_BUCKETS_H

#include "../store.h"

#define LEVELS 9U
#define LEVEL_BITS 7U
#define RING 256U
#define RING_WORDS (RING / 64)

/* One extra bucket, in no order, for timers filed at or before the cursor and for the first few
 * of a small wheel. */
#define POCKET (LEVELS * RING)

/* Levels from here up are 2 ms wide or more. There is time to cascade their buckets in steps. */
#define FIRST_SLOW_LEVEL 3U

/* Lanes: a bucket is several lists, so that emptying it waits for several cache misses at once.
 * A small wheel is in cache anyway, as are the two lowest levels, and is faster with one list. */
#define FIRST_LANED_LEVEL 2U
#define LANES 8U
#define LANES_FROM 4096U

/* Set in the `prev` link of a list's first timer; the rest of the link is its index in `heads`. */
#define HEAD_LINK 0x80000000U

/* Timers taken out at a time. A bucket that was given more is crowded. */
#define GROUP 64U

typedef struct Buckets {
    const TimerStore *store;
    long long cursor; /* every occupied bucket starts after this */
    TimerRef laneMask;
    long long firstStart[LEVELS]; /* of each level's first occupied bucket, or NEVER */
    long long soonestStart;       /* the least of those */
    long long cascadeTime;        /* when a crowded slow bucket can next be emptied, or earlier */
    long long pocketFrom;         /* no timer in the pocket is earlier */
    /* A removal does not know its bucket, so an occupied bucket may turn out to be empty and a
     * crowded one sparse. */
    uint64_t occupied[LEVELS][RING_WORDS], crowded[LEVELS][RING_WORDS];
    /* Valid for occupied buckets alone, so that unused levels never become resident. */
    uint32_t filed[POCKET];
    TimerRef heads[(POCKET + 1) * LANES];
} Buckets;

HOT unsigned levelShift(unsigned level) {
    return level * LEVEL_BITS;
}

HOT long long levelWidth(unsigned level) {
    return 1LL << levelShift(level);
}

HOT unsigned bucketOf(unsigned level, long long time) {
    return level * RING + (unsigned)((uint64_t)time >> levelShift(level)) % RING;
}

HOT TimerRef *bucketLanes(Buckets *buckets, unsigned bucket) {
    return buckets->heads + (size_t)bucket * LANES;
}

HOT bool bucketIsIn(const uint64_t *ring, unsigned bucket) {
    return (ring[bucket % RING / 64] & bitAt(bucket)) != 0;
}

/* The start of the first bucket in `ring` that starts after `after`, or NEVER. `after` is the
 * cursor, or the start of one of the level's buckets. */
static long long bucketAfter(const Buckets *buckets, const uint64_t *ring, unsigned level,
                             long long after) {
    unsigned shift = levelShift(level);
    uint64_t cursorTick = (uint64_t)buckets->cursor >> shift;
    uint64_t cursorStart = cursorTick << shift;
    uint64_t ahead = (((uint64_t)after - cursorStart) >> shift) + 1;
    while (ahead <= RING) {
        unsigned slot = (unsigned)(cursorTick + ahead) % RING;
        uint64_t bits = ring[slot / 64] >> slot % 64;
        if (bits) {
            ahead += lowestBit(bits);
            return ahead <= RING ? (long long)(cursorStart + (ahead << shift)) : NEVER;
        }
        ahead += 64 - slot % 64;
    }
    return NEVER;
}

/* From this time on, all that a bucket holds fits on lower levels. */
HOT long long bucketCascadeTime(unsigned level, long long start) {
    return start < LLONG_MIN + levelWidth(level) ? LLONG_MIN : start - levelWidth(level);
}

static void bucketsInit(Buckets *buckets, const TimerStore *store, long long now) {
    memset(buckets, 0, offsetof(Buckets, filed));
    memset(bucketLanes(buckets, POCKET), 0, LANES * sizeof(TimerRef));
    buckets->store = store;
    buckets->cursor = earlierOf(now, NEVER - 1);
    buckets->soonestStart = buckets->cascadeTime = buckets->pocketFrom = NEVER;
    for (unsigned level = 0; level < LEVELS; level++) buckets->firstStart[level] = NEVER;
}

HOT long long bucketStart(unsigned level, long long time) {
    return time & -levelWidth(level);
}

HOT void bucketOccupy(Buckets *buckets, unsigned level, unsigned bucket, long long start) {
    buckets->occupied[level][bucket % RING / 64] |= bitAt(bucket);
    buckets->filed[bucket] = 0;
    memset(bucketLanes(buckets, bucket), 0, LANES * sizeof(TimerRef));
    buckets->firstStart[level] = earlierOf(buckets->firstStart[level], start);
    buckets->soonestStart = earlierOf(buckets->soonestStart, start);
}

HOT void bucketCrowd(Buckets *buckets, unsigned level, unsigned bucket, long long start) {
    buckets->crowded[level][bucket % RING / 64] |= bitAt(bucket);
    if (level >= FIRST_SLOW_LEVEL)
        buckets->cascadeTime = earlierOf(buckets->cascadeTime, bucketCascadeTime(level, start));
}

/* Marks an empty bucket as such. */
static void bucketVacate(Buckets *buckets, unsigned level, long long start) {
    unsigned bucket = bucketOf(level, start);
    buckets->occupied[level][bucket % RING / 64] &= ~bitAt(bucket);
    buckets->crowded[level][bucket % RING / 64] &= ~bitAt(bucket);
    if (start != buckets->firstStart[level]) return;
    buckets->firstStart[level] = bucketAfter(buckets, buckets->occupied[level], level, start);
    long long soonest = NEVER;
    for (level = 0; level < LEVELS; level++)
        soonest = earlierOf(soonest, buckets->firstStart[level]);
    buckets->soonestStart = soonest;
}

HOT void lanePush(Buckets *buckets, unsigned lane, TimerRef ref, Timer *timer) {
    TimerRef next = buckets->heads[lane];
    buckets->heads[lane] = ref;
    timer->place.link.next = next;
    timer->place.link.prev = HEAD_LINK | lane;
    timerAt(buckets->store, next)->place.link.prev = ref;
}

HOT void bucketsPocket(Buckets *buckets, TimerRef ref, Timer *timer) {
    buckets->pocketFrom = earlierOf(buckets->pocketFrom, timer->deadline);
    lanePush(buckets, POCKET * LANES, ref, timer);
}

/* Files a timer on the lowest level whose ring reaches its deadline. */
HOT void bucketsFile(Buckets *buckets, TimerRef ref, Timer *timer) {
    long long deadline = timer->deadline;
    if (deadline <= buckets->cursor) {
        bucketsPocket(buckets, ref, timer);
        return;
    }
    uint64_t distance = (uint64_t)deadline - (uint64_t)buckets->cursor;
    unsigned level = highestBit(distance >> 1 | 1) / LEVEL_BITS, bucket = bucketOf(level, deadline);
    if (!bucketIsIn(buckets->occupied[level], bucket))
        bucketOccupy(buckets, level, bucket, bucketStart(level, deadline));
    uint32_t filed = buckets->filed[bucket]++;
    if (filed == GROUP) bucketCrowd(buckets, level, bucket, bucketStart(level, deadline));
    unsigned lane = level >= FIRST_LANED_LEVEL ? filed & buckets->laneMask : 0;
    lanePush(buckets, bucket * LANES + lane, ref, timer);
}

HOT void bucketsUnfile(Buckets *buckets, const Timer *timer) {
    TimerRef next = timer->place.link.next, prev = timer->place.link.prev;
    timerAt(buckets->store, next)->place.link.prev = prev;
    if (prev & HEAD_LINK)
        buckets->heads[prev & ~HEAD_LINK] = next;
    else
        timerAt(buckets->store, prev)->place.link.next = next;
}

HOT void bucketsPrefetchNeighbours(const Buckets *buckets, const Timer *timer) {
    TimerRef prev = timer->place.link.prev;
    PREFETCH(timerAt(buckets->store, timer->place.link.next));
    PREFETCH(timerAt(buckets->store, prev & HEAD_LINK ? NO_TIMER : prev));
}

HOT bool bucketUsesOneLane(const TimerRef *lanes) {
    TimerRef others = 0;
    for (unsigned lane = 1; lane < LANES; lane++) others |= lanes[lane];
    return !others;
}

HOT bool bucketIsEmpty(Buckets *buckets, unsigned bucket) {
    const TimerRef *lanes = bucketLanes(buckets, bucket);
    return !lanes[0] && bucketUsesOneLane(lanes);
}

/* Takes up to GROUP timers out of a bucket, a timer from each lane in turn. */
static size_t bucketTakeGroup(Buckets *buckets, unsigned bucket, TimerRef group[GROUP]) {
    const TimerStore *store = buckets->store;
    TimerRef *lanes = bucketLanes(buckets, bucket);
    unsigned laneCount = bucketUsesOneLane(lanes) ? 1 : LANES;
    size_t count = 0, before;
    do {
        before = count;
        for (unsigned lane = 0; lane < laneCount; lane++) {
            if (!lanes[lane]) continue;
            group[count++] = lanes[lane];
            lanes[lane] = timerAt(store, lanes[lane])->place.link.next;
            PREFETCH(timerAt(store, lanes[lane]));
        }
    } while (count > before && count + laneCount <= GROUP);
    for (unsigned lane = 0; lane < laneCount; lane++)
        timerAt(store, lanes[lane])->place.link.prev = HEAD_LINK | (bucket * LANES + lane);
    return count;
}

#endif
