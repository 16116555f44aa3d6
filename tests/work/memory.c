/* Memory follows the live timers, and forgets a burst. These count the bytes that the loop holds.
 */
#include "fixture.h"
#include "random.h"

#define STEADY 1000
#define BURST 300000

static long long ids[130000];
static uint64_t state;

static long long create(long long delay) {
    return aeCreateTimeEventAt(loop, sys.now + delay, countRun, NULL, NULL);
}

static void startAfresh(void) {
    replaceLoop();
    state = 1;
}

static void runBurst(void) {
    for (int i = 0; i < BURST; i++) create(SECOND + i);
    assert_int_equal(passAt(sys.now + 2 * SECOND), BURST);
}

static void fill(int count) {
    for (int i = 0; i < count; i++) ids[i] = create(HOUR);
}

static void replaceOne(int count) {
    long long *id = &ids[nextRandom(&state) % count];
    assert_int_equal(aeDeleteTimeEvent(loop, *id), AE_OK);
    *id = create(HOUR);
}

/* The short-lived timers between two replacements scatter the others over the store. */
static size_t heldAfterSteadyLoad(void) {
    for (int i = 0; i < 8 * STEADY; i++) {
        for (int brief = 0; brief < 100; brief++) aeDeleteTimeEvent(loop, create(2 * HOUR));
        replaceOne(STEADY);
        passAt(sys.now + US);
    }
    return sys.bytesHeld;
}

static size_t heldWithoutABurst(void) {
    startAfresh();
    fill(STEADY);
    size_t held = heldAfterSteadyLoad();
    startAfresh();
    return held;
}

TEST(steadyLoadForgetsABurstFromBeforeIt) {
    size_t without = heldWithoutABurst();
    runBurst();
    fill(STEADY);
    assert_in_range(heldAfterSteadyLoad(), 1, 4 * without);
}

TEST(timersOlderThanTheBurstsDoNotKeepTheirMemory) {
    size_t without = heldWithoutABurst();
    for (int burst = 0; burst < 3; burst++) {
        for (int old = 0; old < 3; old++) create(HOUR / 2);
        runBurst();
    }
    fill(STEADY);
    assert_in_range(heldAfterSteadyLoad(), 1, 4 * without);
}

TEST(loadThatCreatesNothingForgetsABurstToo) {
    create(MS);
    pass();
    size_t without = sys.bytesHeld;
    passAt(MS);
    runBurst();
    for (int i = 0; i < 100; i++) pass();
    assert_in_range(sys.bytesHeld, 1, 4 * without);
}

/* The block in which the burst ended would also keep the tables long enough to reach it. */
TEST(burstLeavesOnlyASpareBlock) {
    const size_t block = (size_t)512 * 40;
    if (!queueIs("wheel")) skip();
    size_t before = sys.bytesHeld;
    runBurst();
    pass();
    assert_in_range(sys.bytesHeld - before, 0, 2 * block);
}

TEST(emptyWheelTakesUnder100KB) {
    if (!queueIs("wheel")) skip();
    size_t before = sys.bytesHeld;
    aeTimerQueue *queue = aeTimerQueueCreate(0);
    assert_in_range(sys.bytesHeld - before, 1, 100000);
    aeTimerQueueDelete(queue);
}

/* With the caller's 8 bytes for the id, that is 50 and 64. The sizes span a doubling of the store.
 */
TEST(wheelHolds42BytesForANewTimerAnd56AfterChurn) {
    if (!queueIs("wheel")) skip();
    for (int timers = 70000; timers <= 130000; timers += 10000) {
        startAfresh();
        size_t empty = sys.bytesHeld;
        fill(timers);
        assert_in_range(sys.bytesHeld - empty, 39 * timers, 42 * timers);
        for (int i = 0; i < 10 * timers; i++) replaceOne(timers);
        assert_in_range(sys.bytesHeld - empty, 39 * timers, 56 * timers);
    }
}
