/* A loop with nothing due sleeps: not past a timer, and not in short bursts. */
#include "fixture.h"

enum { CROWD = 2500, CALLS = 64 };

static Handle crowd[CROWD];

/* Returns the number of passes that it takes to reach a timer at `time`. */
static int passesUntil(long long time) {
    int passes = 0;
    for (timerAt('z', time); probe('z')->ranAt < 0; blockingPass()) assert_true(++passes < 500);
    assert_log("z");
    return passes;
}

static void pushTimeoutsBack(aeEventLoop *eventLoop) {
    for (int i = CROWD - CALLS; i < CROWD; i++)
        moveHandle(&crowd[i], aeNow(eventLoop) + 60 * SECOND);
}

static void replaceTimeouts(aeEventLoop *eventLoop) {
    for (int i = CROWD - CALLS; i < CROWD; i++) {
        stopHandle(&crowd[i]);
        startHandle(&crowd[i], aeNow(eventLoop) + 60 * SECOND);
    }
}

static void startAndStopADueTimer(aeEventLoop *eventLoop) {
    stopProbe(timerAt('a', aeNow(eventLoop))->name);
}

static void moveATimerNearAndBack(aeEventLoop *eventLoop) {
    moveHandle(&crowd[0], aeNow(eventLoop));
    moveHandle(&crowd[0], 60 * SECOND);
}

static void takeTimeAndPushADueTimerBack(aeEventLoop *eventLoop) {
    sys.now += 5 * MS;
    aeUpdateNow(eventLoop);
    timerAt('a', aeNow(eventLoop));
    moveProbe('a', HOUR);
    aeSetBeforeSleepProc(eventLoop, NULL);
}

TEST_BOTH_KINDS(loopSleepsAfterAHookThatTookTime) {
    for (int i = 0; i < 100; i++) startHandle(&crowd[i], 60 * SECOND);
    aeSetBeforeSleepProc(loop, takeTimeAndPushADueTimerBack);
    blockingPass();
    assert_true(sys.now > SECOND);
}

TEST_BOTH_KINDS(loopSleepsWhateverCallsItsHookMakes) {
    aeBeforeSleepProc *hooks[] = {pushTimeoutsBack, replaceTimeouts, startAndStopADueTimer,
                                  moveATimerNearAndBack};
    for (int i = 0; i < CROWD; i++) startHandle(&crowd[i], 60 * SECOND);
    for (size_t i = 0; i < sizeof hooks / sizeof *hooks; i++) {
        aeSetBeforeSleepProc(loop, hooks[i]);
        for (int round = 0; round < 2; round++) {
            long long time = sys.now + SECOND;
            assert_in_range(passesUntil(time), 1, 4);
            assert_in_range(sys.now, time, time + pollerRounds(1));
        }
    }
}

static void nestAPassOnce(aeEventLoop *eventLoop) {
    aeSetBeforeSleepProc(eventLoop, NULL);
    pass();
}

static void nestAPassThatPolls(Probe *self) {
    self->onRun = NULL;
    aeSetDontWait(loop, 1);
    aeProcessEvents(loop, AE_ALL_EVENTS);
    aeSetDontWait(loop, 0);
}

TEST_BOTH_KINDS(timerThatRepeatsInAHooksNestedPassEndsTheOuterSleep) {
    timerIn('a', 0)->onRun = nestAPassThatPolls;
    probe('a')->result = 10;
    timerIn('b', 5000);
    aeSetBeforeSleepProc(loop, nestAPassOnce);
    blockingPass();
    assert_log("aa");
    assert_int_equal(sys.now, 10 * MS);
}

static void nestAHookedPassAndStartATimer(aeEventLoop *eventLoop) {
    aeSetBeforeSleepProc(eventLoop, nestAPassOnce);
    blockingPass();
    timerIn('b', 10);
}

TEST_BOTH_KINDS(hookMayStartATimerAfterItsNestedPassHasSlept) {
    timerIn('a', 5);
    timerIn('c', 5000);
    aeSetBeforeSleepProc(loop, nestAHookedPassAndStartATimer);
    blockingPass();
    assert_log("ab");
    assert_int_equal(sys.now, 15 * MS);
}

TEST_BOTH_KINDS(postponedTimersWakeTheLoopAtMostOnceInItsResolution) {
    const long long gap = 30 * SECOND / CROWD;
    long long lastWake = -SECOND;
    aeSetTimerResolution(loop, SECOND);
    for (int i = 0; i < CROWD; i++) startHandle(&crowd[i], MS + i * gap);
    pass();
    for (int i = 0; i < CROWD; i++) moveHandle(&crowd[i], HOUR + i * gap);
    for (int passes = 0; sys.now < 60 * SECOND; passes++) {
        long long before = sys.now;
        assert_true(passes < 200);
        blockingPass();
        if (sys.now == before) continue;
        assert_true(sys.now - lastWake >= SECOND);
        lastWake = sys.now;
    }
}

TEST_BOTH_KINDS(loopSleepsUntilAClockThatSteppedBackHasCaughtUp) {
    passAt(2 * HOUR);
    sys.now = HOUR;
    assert_in_range(passesUntil(2 * HOUR + 50 * US), 1, 2);
    assert_in_range(sys.now, 2 * HOUR + 50 * US, 2 * HOUR + pollerRounds(50 * US));
}
