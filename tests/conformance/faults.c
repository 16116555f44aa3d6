/* Each allocation for timers, and the clock, failed in turn. The fixture looks for leaks. */
#include "fixture.h"

enum { TIMERS = 1500 };

static int runs, finalized;

/* Enough distinct finalizers that the loop has to allocate for some of them. */
#define FINALIZER(n)                                                                               \
    static void finalize##n(aeEventLoop *eventLoop, void *data) {                                  \
        (void)eventLoop, (void)data;                                                               \
        finalized++;                                                                               \
    }
#define EIGHT(macro, n)                                                                            \
    macro(n##0) macro(n##1) macro(n##2) macro(n##3) macro(n##4) macro(n##5) macro(n##6) macro(n##7)
#define FORTY(macro) EIGHT(macro, 0) EIGHT(macro, 1) EIGHT(macro, 2) EIGHT(macro, 3) EIGHT(macro, 4)
#define NAME(n) finalize##n,

FORTY(FINALIZER)
static aeEventFinalizerProc *const finalizers[] = {FORTY(NAME)};

static void createTimers(long long ids[TIMERS]) {
    for (size_t i = 0; i < TIMERS; i++) {
        aeEventFinalizerProc *finalizer = finalizers[i < 40 ? i : 0];
        ids[i] = aeCreateTimeEventAt(loop, (long long)i + 1, countRun, &runs, finalizer);
        if (ids[i] != AE_ERR) continue;
        assert_int_equal(errno, ENOMEM);
        assert_int_equal(aeCountTimeEvents(loop), i);
        i--; /* only one allocation fails, so the same call works now */
    }
}

static void liveALittle(int fd) {
    static long long ids[TIMERS];
    runs = finalized = 0;
    aeSetClock(loop, virtualClock, NULL);
    while (aeCreateFileEvent(loop, fd, AE_READABLE, logRead, NULL) != AE_OK)
        assert_int_equal(errno, ENOMEM);
    createTimers(ids);
    for (int i = 0; i < TIMERS; i += 3) assert_int_equal(aeDeleteTimeEvent(loop, ids[i]), AE_OK);
    for (int i = 0; i < 8; i++) passAt(sys.now + SECOND);
    assert_log("rrrrrrrr");
    assert_int_equal(runs, TIMERS - TIMERS / 3);
    assert_int_equal(finalized, TIMERS);
}

TEST(everyAllocationMayFail) {
    int fd = readablePair().near, nth = 0;
    do {
        deleteLoop();
        assert_int_equal(sys.bytesHeld, 0);
        failCall(CALL_ALLOCATE, ++nth, 0);
        errno = 0;
        loop = aeCreateEventLoop(SETSIZE);
        if (loop)
            liveALittle(fd);
        else
            assert_int_equal(errno, ENOMEM);
    } while (!faultIsPending());
    assert_true(nth > 15);
}

TEST(onlyCreationNeedsMemory) {
    static long long ids[TIMERS];
    runs = finalized = 0;
    createTimers(ids);
    timerIn('a', 0)->result = 1;
    sys.outOfMemory = true;
    for (int i = 0; i < TIMERS; i++) {
        assert_int_equal(aeRescheduleTimeEventAt(loop, ids[i], i % 3 ? HOUR - i : -i), AE_OK);
        if (i % 2) assert_int_equal(aeDeleteTimeEvent(loop, ids[i]), AE_OK);
    }
    passAt(SECOND);
    passAt(HOUR);
    assert_log("aa");
    assert_int_equal(runs, TIMERS / 2);
    assert_int_equal(finalized, TIMERS);
}

static aeTimer owned[TIMERS];

static void countInOrder(aeEventLoop *eventLoop, aeTimer *timer) {
    (void)eventLoop;
    assert_ptr_equal(timer, &owned[runs++]);
}

/* Starts the timers out of order, so that they have to be sorted when they are due. */
static void startOwnedTimers(aeTimerQueue *queue) {
    runs = 0;
    for (int count = 0; count < TIMERS;) {
        int i = count * 7 % TIMERS;
        aeTimerInit(&owned[i], countInOrder, NULL);
        if ((queue ? aeTimerQueueAdd(queue, &owned[i], SECOND + i)
                   : aeTimerStartAt(loop, &owned[i], SECOND + i)) == 0) {
            count++;
            continue;
        }
        assert_false(queueIs("wheel"));
        assert_true(queue || errno == ENOMEM);
        assert_false(aeTimerIsActive(&owned[i]));
        assert_int_equal(queue ? aeTimerQueueCount(queue) : aeCountTimeEvents(loop), count);
    }
}

TEST(everyAllocationForOwnedTimersMayFail) {
    int nth = 0;
    do {
        sys.now = 0;
        replaceLoop();
        failCall(CALL_ALLOCATE, ++nth, 0);
        startOwnedTimers(NULL);
        assert_int_equal(passAt(HOUR), TIMERS);
    } while (!faultIsPending());
}

TEST(everyAllocationOfATimerQueueMayFail) {
    int nth = 0;
    do {
        failCall(CALL_ALLOCATE, ++nth, 0);
        aeTimerQueue *queue = aeTimerQueueCreate(0);
        assert_int_equal(queue == NULL, nth == 1);
        if (!queue) continue;
        startOwnedTimers(queue);
        for (aeTimer *timer; (timer = aeTimerQueueTake(queue, HOUR));) countInOrder(NULL, timer);
        assert_int_equal(runs, TIMERS);
        aeTimerQueueDelete(queue);
    } while (!faultIsPending());
}

TEST(ownedTimersAreMovedStoppedAndRunWithoutMemory) {
    sys.outOfMemory = queueIs("wheel");
    startOwnedTimers(NULL);
    sys.outOfMemory = true;
    for (int i = 0; i < TIMERS; i++)
        assert_int_equal(aeTimerStartAt(loop, &owned[i], i < TIMERS / 3 ? i : HOUR + i), AE_OK);
    for (int i = TIMERS / 2; i < TIMERS; i++) aeTimerStop(loop, &owned[i]);
    assert_int_equal(passAt(2 * HOUR), TIMERS / 2);
}

TEST(failedClockReadLeavesTimeWhereItWas) {
    deleteLoop();
    loop = aeCreateEventLoop(1);
    long long before = aeNow(loop);
    failCall(CALL_CLOCK, 1, EINVAL);
    aeUpdateNow(loop);
    assert_false(faultIsPending());
    assert_int_equal(aeNow(loop), before);
}
