/* Ids, and the memory behind them. */
#include "fixture.h"

#include <stdlib.h>

enum { BURST = 100000 };

static long long ids[BURST];

static long long start(long long deadline) {
    long long id = aeCreateTimeEventAt(loop, deadline, countRun, NULL, NULL);
    assert_true(id > 0);
    return id;
}

TEST(idsStartAtOne) {
    assert_int_equal(start(0), 1);
    assert_int_equal(start(0), 2);
}

TEST(unknownIdsAreRefused) {
    long long finished = start(0), deleted = start(HOUR), live = start(HOUR);
    pass();
    assert_int_equal(aeDeleteTimeEvent(loop, deleted), AE_OK);
    const long long bad[] = {finished,  deleted,  live + 1, 0, AE_DELETED_EVENT_ID,
                             LLONG_MIN, LLONG_MAX};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_fails(aeDeleteTimeEvent(loop, bad[i]), ENOENT);
        assert_fails(aeRescheduleTimeEvent(loop, bad[i], 1), ENOENT);
        assert_fails(aeRescheduleTimeEventAt(loop, bad[i], 2 * HOUR), ENOENT);
    }
    for (int bit = 3; bit < 63; bit++)
        assert_fails(aeDeleteTimeEvent(loop, live + (1LL << bit)), ENOENT);
    assert_int_equal(aeCountTimeEvents(loop), 1);
}

TEST(nullCallbackIsRefused) {
    assert_fails(aeCreateTimeEvent(loop, 1, NULL, NULL, NULL), EINVAL);
    assert_fails(aeCreateTimeEventAt(loop, 1, NULL, NULL, NULL), EINVAL);
    assert_int_equal(aeCountTimeEvents(loop), 0);
}

/* Long-lived timers are what force gaps, so keep adding them. */
TEST(idsIncreaseAndStaySmall) {
    long long last = 0;
    size_t kept = 0;
    for (long long created = 1; created <= 300000; created++) {
        long long id = start(HOUR);
        assert_in_range(id, last + 1, 4 * created + 4096);
        last = id;
        if (created < 3000 || created % 61 == 0)
            ids[kept++] = id;
        else
            aeDeleteTimeEvent(loop, id);
    }
    while (kept > 0) assert_int_equal(aeDeleteTimeEvent(loop, ids[--kept]), AE_OK);
}

static void ignore(aeEventLoop *eventLoop, void *data) {
    (void)eventLoop, (void)data;
}

TEST(deletedTimersDoNotPileUp) {
    for (int i = 1; i <= 100000; i++) {
        long long id = aeCreateTimeEvent(loop, 3600000, countRun, NULL, i % 2 ? ignore : NULL);
        assert_int_equal(aeDeleteTimeEvent(loop, id), AE_OK);
        if (i % 100 == 0) pass();
        assert_true(sys.bytesHeld < 1 << 20);
    }
}

TEST(burstGivesItsMemoryBack) {
    size_t before = sys.bytesHeld;
    for (int i = 0; i < BURST; i++) ids[i] = start(HOUR + i * US);
    size_t burst = sys.bytesHeld - before;
    for (int i = BURST; i-- > 0;) assert_int_equal(aeDeleteTimeEvent(loop, ids[i]), AE_OK);
    for (int i = 0; i < 100; i++) pass();
    assert_true(sys.bytesHeld - before < burst / 2);
}

TEST_BOTH_KINDS(burstThatHasRunGivesItsMemoryBackWithoutAnotherPass) {
    static Handle burst[10000];
    const int count = sizeof burst / sizeof *burst;
    stopProbe(timerIn('a', 1)->name); /* the first timer may bring a table of fixed size */
    size_t before = sys.bytesHeld;
    for (int i = 0; i < count; i++) startHandle(&burst[i], SECOND + i);
    assert_int_equal(passAt(HOUR), count);
    assert_in_range(sys.bytesHeld - before, 0, 64 * 1024);
}

/* ---- aeListTimeEvents ---- */

static int compareIds(const void *a, const void *b) {
    long long first = *(const long long *)a, second = *(const long long *)b;
    return (first > second) - (first < second);
}

static void expectOnlyItselfAndC(Probe *self) {
    long long listed[3] = {0};
    assert_int_equal(aeListTimeEvents(loop, listed, 3), 2);
    qsort(listed, 2, sizeof *listed, compareIds);
    const long long expected[] = {self->id, probe('c')->id, 0};
    assert_memory_equal(listed, expected, sizeof listed);
}

TEST(listHasOnlyLiveTimersWithIds) {
    assert_int_equal(aeListTimeEvents(loop, NULL, 0), 0);
    timerIn('a', 0);
    timerIn('b', 0)->onRun = expectOnlyItselfAndC;
    timerIn('c', 0);
    stopProbe(finalizedTimerIn('d', 0)->name);
    callerOwns = true;
    timerIn('e', 0);
    pass();
    assert_log("abceD");
}

TEST(listOfALargeLoopIsUpToDateAndKeepsToItsRoom) {
    enum { COUNT = 3000 };
    static long long listed[COUNT];
    for (int i = 0; i < COUNT; i++) ids[i] = start(HOUR + i);
    for (int i = COUNT - 10; i < COUNT; i++) aeDeleteTimeEvent(loop, ids[i]);
    aeDeleteTimeEvent(loop, ids[0]);
    assert_int_equal(aeListTimeEvents(loop, listed, 5), COUNT - 11);
    assert_true(listed[4] > 0 && listed[5] == 0);
    assert_int_equal(aeListTimeEvents(loop, listed, COUNT), COUNT - 11);
    qsort(listed, COUNT - 11, sizeof *listed, compareIds);
    assert_memory_equal(listed, ids + 1, (COUNT - 11) * sizeof *listed);
    assert_int_equal(listed[COUNT - 11], 0);
}
