/* The tricks that every queue shares change no behaviour, so no other test sees them. Each of these
 * fails when its trick is switched off. */
#include "counted.h"
#include "fixture.h"
#include "random.h"

#define CROWD 10000

static long long crowd[CROWD];

static long long create(long long deadline) {
    return aeCreateTimeEventAt(loop, deadline, countRun, NULL, NULL);
}

static void gather(int count) {
    for (int i = 0; i < count; i++) crowd[i] = create(HOUR + i * MS);
}

/* ---- Prefetching ---- */

TEST(largeLoopAsksForTheRecordsOfItsNextTimers) {
    assert_int_equal(PREFETCHES_OF(gather(1000)), 0);
    assert_true(PREFETCHES_OF(gather(CROWD)) > CROWD);
}

/* ---- Callbacks ---- */

#define CALLBACK(n)                                                                                \
    static int callback##n(aeEventLoop *eventLoop, long long id, void *data) {                     \
        return countRun(eventLoop, id, data) * (n);                                                \
    }
// clang-format off
CALLBACK(1) CALLBACK(2) CALLBACK(3) CALLBACK(4) CALLBACK(5) CALLBACK(6) CALLBACK(7) CALLBACK(8)
static aeTimeProc *const callbacks[] = {
    callback1, callback2, callback3, callback4, callback5, callback6, callback7, callback8};
// clang-format on

TEST(severalCallbacksNeedNoMemoryOfTheirOwn) {
    create(HOUR);
    size_t before = sys.bytesHeld;
    for (int i = 0; i < 32; i++) aeCreateTimeEventAt(loop, HOUR, callbacks[i % 8], NULL, NULL);
    assert_int_equal(sys.bytesHeld, before);
}

/* ---- Between the hooks ---- */

static long long stepsToDelete;

static void deleteALateTimer(aeEventLoop *eventLoop) {
    long long id = create(2 * HOUR);
    stepsToDelete = STEPS_OF(aeDeleteTimeEvent(eventLoop, id));
}

TEST(callThatCannotChangeTheWakeTimeDoesNotAskForIt) {
    gather(30);
    deleteALateTimer(loop);
    long long outside = stepsToDelete;
    aeSetBeforeSleepProc(loop, deleteALateTimer);
    blockingPass();
    assert_in_range(stepsToDelete, 1, outside + 7);
}

/* ---- Sorting the due timers ---- */

static long long stepsToRunTies(bool outOfMemory) {
    long long deadline = sys.now + MS;
    gather(CROWD);
    for (int i = 0; i < CROWD; i++)
        aeRescheduleTimeEventAt(loop, crowd[i * 7919 % CROWD], deadline);
    sys.outOfMemory = outOfMemory;
    return STEPS_OF(passAt(deadline));
}

TEST(longRunOfTiesIsSortedByItsKeys) {
    long long byKeys = stepsToRunTies(false), byLinks = stepsToRunTies(true);
    assert_in_range(byKeys, 1, byLinks - 20LL * CROWD);
}
