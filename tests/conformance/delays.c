/* A delay counts from the call that starts the timer, however old loop time is by then. */
#include "fixture.h"

static long long startedAt;

/* Starts or moves 'a' with the call that takes a delay. */
static void startAfterSlowWork(void) {
    startedAt = sys.now += 300 * MS;
    if (aeTimerIsActive(&probe('a')->owned))
        assert_int_equal(aeTimerStart(loop, &probe('a')->owned, 200 * MS), AE_OK);
    else if (probe('a')->id)
        assert_int_equal(aeRescheduleTimeEvent(loop, probe('a')->id, 200), AE_OK);
    else
        timerIn('a', 200);
    assert_int_equal(aeNow(loop), startedAt);
}

static void expectTheWholeDelay(void) {
    for (int passes = 0; probe('a')->ranAt <= 0; passes++) {
        assert_true(passes < 5);
        blockingPass();
    }
    assert_int_equal(probe('a')->ranAt, startedAt + 200 * MS);
}

TEST_BOTH_KINDS(delayCountsFromTheCallAfterSlowSetUp) {
    startAfterSlowWork();
    expectTheWholeDelay();
}

TEST_BOTH_KINDS(delayOfAMoveCountsFromTheCall) {
    timerIn('a', 100); /* overdue by the time that it is moved */
    startAfterSlowWork();
    expectTheWholeDelay();
}

static void startInACallback(Probe *self) {
    (void)self;
    startAfterSlowWork();
}

static void takeAnHour(Probe *self) {
    (void)self;
    sys.now += HOUR;
}

TEST_BOTH_KINDS(delayCountsFromTheCallAfterAnotherTimersSlowCallback) {
    timerIn('b', 0)->onRun = takeAnHour;
    timerIn('c', 0)->onRun = startInACallback;
    expectTheWholeDelay();
    assert_log("bca");
}

TEST_BOTH_KINDS(delayCountsFromTheCallInAFinalizer) {
    finalizedTimerIn('b', 0)->onFinalize = startInACallback;
    expectTheWholeDelay();
}

static void startInAHandler(int fd, int mask) {
    aeDeleteFileEvent(loop, fd, mask);
    startAfterSlowWork();
}

TEST_BOTH_KINDS(delayCountsFromTheCallInAHandler) {
    watch(readablePair().near, AE_READABLE);
    onFile = startInAHandler;
    expectTheWholeDelay();
}

static void startInAHook(aeEventLoop *eventLoop) {
    aeSetBeforeSleepProc(eventLoop, NULL);
    aeSetAfterSleepProc(eventLoop, NULL);
    startAfterSlowWork();
}

TEST_BOTH_KINDS(delayCountsFromTheCallInTheBeforeSleepHook) {
    aeSetBeforeSleepProc(loop, startInAHook);
    expectTheWholeDelay();
}

TEST_BOTH_KINDS(delayCountsFromTheCallInTheAfterSleepHook) {
    timerIn('b', 1);
    aeSetAfterSleepProc(loop, startInAHook);
    expectTheWholeDelay();
}

TEST_BOTH_KINDS(delayIsExactToTheNanosecond) {
    sys.now = 100900 * US;
    timerIn('a', 1);
    assert_int_equal(passAt(101900 * US - 1), 0);
    assert_int_equal(passAt(101900 * US), 1);
    assert_int_equal(aeCountTimeEvents(loop), 0);
}

TEST(repeatCountsFromTheReturn) {
    timerIn('a', 0)->result = 10;
    probe('a')->onRun = takeAnHour;
    assert_int_equal(pass(), 1);
    assert_int_equal(passAt(HOUR + 10 * MS - 1), 0);
    assert_int_equal(passAt(HOUR + 10 * MS), 1);
}

TEST_BOTH_KINDS(negativeDelayIsZero) {
    sys.now = SECOND;
    timerIn('a', 0);
    timerIn('b', -5);
    timerIn('c', callerOwns ? LLONG_MIN / MS : LLONG_MIN);
    assert_int_equal(aeNextDeadline(loop), SECOND);
    pass();
    assert_log("abc");
}

TEST_BOTH_KINDS(callWithADelayReadsTheClockOnce) {
    sys.clockReads = 0;
    startAfterSlowWork();
    assert_int_equal(sys.clockReads, 1);
    startAfterSlowWork();
    assert_int_equal(sys.clockReads, 2);
}

TEST_BOTH_KINDS(deadlineFromLoopTimeReadsNoClock) {
    sys.now = 5;
    sys.clockReads = 0;
    timerAt('a', aeNow(loop) + SECOND);
    moveProbe('a', aeNow(loop) + 2 * SECOND);
    moveProbe('a', aeNow(loop) + MS);
    assert_int_equal(aeNextDeadline(loop), MS);
    stopProbe('a');
    assert_int_equal(aeNow(loop), 0);
    assert_int_equal(sys.clockReads, 0);
    aeUpdateNow(loop);
    assert_int_equal(aeNow(loop), 5);
    passAt(9);
    assert_int_equal(aeNow(loop), 9);
}
