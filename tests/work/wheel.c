/* The wheel's refinements. bounded.c has the tests of cascading ahead. */
#include "counted.h"
#include "fixture.h"

static long long ids[1000];

static void fill(int count, long long first, long long gap) {
    for (int i = 0; i < count; i++)
        ids[i] = aeCreateTimeEventAt(loop, first + i * gap, countRun, NULL, NULL);
}

TEST(postponingOnlyStoresTheDeadline) {
    fill(1000, HOUR, MS);
    long long later = STEPS_OF(aeRescheduleTimeEventAt(loop, ids[500], HOUR + 2 * SECOND));
    long long earlier = STEPS_OF(aeRescheduleTimeEventAt(loop, ids[500], HOUR + SECOND));
    assert_in_range(later, 1, earlier - 5);
}

/* Following one ring, the node that a step asks for is the one that the next step needs. */
TEST(largeBucketIsFollowedAsSeveralRings) {
    static aeTimer timers[50000];
    aeTimerQueue *queue = aeTimerQueueCreate(0);
    for (int i = 0; i < 50000; i++) aeTimerQueueAdd(queue, &timers[i], 100 * MS - i);
    assert_true(PREFETCHES_OF(aeTimerQueueNearest(queue)) >= 49000);
    assert_true(nearbyPrefetches < 10000);
    aeTimerQueueDelete(queue);
}

static long long stepsForEachInABucketOf(int count) {
    sys.now = 0;
    replaceLoop();
    for (int i = 0; i < count; i++)
        aeCreateTimeEventAt(loop, 100 * MS + i * 7919LL % count, countRun, NULL, NULL);
    aeDeleteTimeEvent(loop, aeCreateTimeEventAt(loop, 100 * MS - 1, countRun, NULL, NULL));
    return STEPS_OF(passAt(100 * MS - 1)) / count;
}

TEST(hugeBucketMovesDownInsteadOfBeingSorted) {
    long long sorted = stepsForEachInABucketOf(50000);
    assert_in_range(stepsForEachInABucketOf(100000), 1, sorted * 3 / 4);
}

TEST(loneRingIsFetchedFromBothEnds) {
    fill(1000, 100 * MS, 1);
    assert_in_range(PREFETCHES_OF(passAt(SECOND)), 1400, 1600);
}

TEST(stopOnlyAsksForItsNeighbours) {
    static Handle handles[100];
    callerOwns = true;
    for (int i = 0; i < 100; i++) startHandle(&handles[i], HOUR);
    assert_int_equal(PREFETCHES_OF(stopHandle(&handles[50])), 2);
}

static long long stepsOfTheEarliestTimer(void) {
    long long id;
    return STEPS_OF((id = aeCreateTimeEventAt(loop, MS, countRun, NULL, NULL), aeNextDeadline(loop),
                     aeDeleteTimeEvent(loop, id)));
}

TEST(fewTimersSkipTheBuckets) {
    fill(2, HOUR, HOUR);
    stepsOfTheEarliestTimer();
    long long amongFew = stepsOfTheEarliestTimer();
    fill(32, HOUR, HOUR);
    assert_in_range(amongFew, 1, stepsOfTheEarliestTimer() * 2 / 3);
}

/* Moved down, each of these would have a bucket to itself, which is opened and retired. */
TEST(sparseWideBucketIsSortedInsteadOfMovedDown) {
    fill(1000, SECOND, 10 * MS);
    steps = 0;
    while (aeCountTimeEvents(loop) > 600) blockingPass();
    long long fromWide = steps;
    sys.now = 0;
    replaceLoop();
    fill(1000, HOUR, MS);
    steps = 0;
    for (int i = 0; i < 400; i++) {
        aeRescheduleTimeEventAt(loop, ids[i], sys.now + 10 * MS);
        blockingPass();
    }
    assert_in_range(fromWide, 1, steps * 4 / 5);
}
