/* A bucket of the wheel: a ring of nodes in no order.
 *
 * A large bucket is not in the cache, and following one ring waits for one miss at a time. So now
 * and then its ring is emptied into one of 16 more, called lanes, which are followed side by side.
 * Lanes are only a speed-up: without memory for them, the nodes stay in the one ring. */
#ifndef AE_TIMERS_WHEEL_BUCKET_H
#define AE_TIMERS_WHEEL_BUCKET_H

#include "../queue.h"

#define LANES 16U
#define LANE_BATCH 32U /* nodes in a row that go to one lane */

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

/* Whether the next node ends a batch, after which the ring goes to a lane. */
HOT bool bucketEndsBatch(const Bucket *bucket) {
    return (bucketAdded(bucket) + 1) % LANE_BATCH == 0;
}

HOT void bucketEmptyIntoLane(Bucket *bucket) {
    if (!bucket->lanes) {
        if (!(bucket->lanes = memoryResize(NULL, LANES, sizeof(Node)))) return;
        for (unsigned i = 0; i < LANES; i++) ringInit(&bucket->lanes[i]);
    }
    ringAppendAll(&bucket->lanes[bucketAdded(bucket) / LANE_BATCH % LANES], &bucket->ring);
}

/* The heads of a bucket's rings that have nodes. */
typedef struct Rings {
    size_t count;
    Node *heads[LANES + 1];
} Rings;

HOT void bucketListRings(Bucket *bucket, Rings *rings) {
    size_t count = 0;
    for (unsigned i = 0; bucket->lanes && i < LANES; i++)
        if (!ringIsEmpty(&bucket->lanes[i])) rings->heads[count++] = &bucket->lanes[i];
    if (!ringIsEmpty(&bucket->ring)) rings->heads[count++] = &bucket->ring;
    rings->count = count;
}

#endif
