/* A bucket of the wheel: a ring of nodes in no order.
 *
 * A large bucket is not in the cache, and following one ring waits for one miss at a time. So now
 * and then its ring is emptied into one of 16 more, called lanes, which are followed side by side.
 * Lanes are only a speed-up: without memory for them, the nodes stay in the one ring. */
#ifndef AE_TIMERS_WHEEL_BUCKET_H
#define AE_TIMERS_WHEEL_BUCKET_H

#include "../queue.h"

#define LANES 16U
#define LANE_RUN 32U /* nodes in a row that go to one lane */

/* A removal tells the bucket nothing. So its earliest deadline may be that of a node that has left,
 * and it may hold fewer nodes than were added, or none. */
typedef struct Bucket {
    Node ring;   /* `deadline` is the earliest that was added, and `tag` counts the additions */
    Node *lanes; /* LANES heads, or NULL */
} Bucket;

HOT void bucketInit(Bucket *bucket) {
    ringInit(&bucket->ring);
    bucket->ring.deadline = NEVER;
    bucket->ring.tag = 0;
    bucket->lanes = NULL;
}

HOT long long bucketEarliest(const Bucket *bucket) {
    return bucket->ring.deadline;
}

HOT uint64_t bucketAdded(const Bucket *bucket) {
    return bucket->ring.tag;
}

HOT void bucketAdd(Bucket *bucket, Node *node) {
    bucket->ring.tag++;
    ringInsertBefore(&bucket->ring, node);
}

/* Whether the next node ends a run, after which the ring goes to a lane. */
HOT bool bucketEndsRun(const Bucket *bucket) {
    return (bucketAdded(bucket) + 1) % LANE_RUN == 0;
}

HOT void bucketAddLanes(Bucket *bucket) {
    bucket->lanes = memoryResize(NULL, LANES, sizeof(Node));
    for (unsigned i = 0; bucket->lanes && i < LANES; i++) ringInit(&bucket->lanes[i]);
}

/* The heads of the rings that hold all of the bucket's nodes: its lanes, or else its own ring. */
typedef struct Rings {
    Node *first, *end;
} Rings;

HOT Rings bucketGather(Bucket *bucket) {
    Rings own = {&bucket->ring, &bucket->ring + 1};
    if (!bucket->lanes) return own;
    Rings lanes = {bucket->lanes, bucket->lanes + LANES};
    if (!ringIsEmpty(&bucket->ring))
        ringAppendAll(&bucket->lanes[bucketAdded(bucket) / LANE_RUN % LANES], &bucket->ring);
    return lanes;
}

/* NULL if the bucket is empty. */
HOT Node *bucketAnyNode(Bucket *bucket) {
    for (Rings rings = bucketGather(bucket); rings.first < rings.end; rings.first++)
        if (!ringIsEmpty(rings.first)) return ringNext(rings.first);
    return NULL;
}

#endif
