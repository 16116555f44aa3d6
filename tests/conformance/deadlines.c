/* When timers run, and in what order. */
#include "fixture.h"

TEST_BOTH_KINDS(everyMagnitudeOfDelayIsExact) {
    for (long long delay = 1; delay < LLONG_MAX / 8; delay = delay * 3 + 1) {
        long long deadline = sys.now + delay;
        timerAt('a', deadline);
        assert_int_equal(aeNextDeadline(loop), deadline);
        assert_int_equal(passAt(deadline - 1), 0);
        assert_int_equal(passAt(deadline), 1);
    }
}

TEST(hugeDelaysSaturateAndNeverRun) {
    sys.now = HOUR;
    timerIn('a', LLONG_MAX);
    timerIn('b', LLONG_MAX / MS);
    timerAt('c', LLONG_MAX);
    timerIn('e', (long long)(UINT64_MAX / MS + 1)); /* in nanoseconds it would wrap to under 1 ms */
    assert_int_equal(aeRescheduleTimeEvent(loop, timerIn('d', 1)->id, LLONG_MAX - 1), AE_OK);
    assert_int_equal(pass(), 0);
    assert_int_equal(passAt(LLONG_MAX), 0);
    for (const char *name = "abcde"; *name; name++)
        assert_int_equal(aeDeleteTimeEvent(loop, probe(*name)->id), AE_OK);
}

TEST(longRepeatDoesNotOverflow) {
    timerIn('a', 0)->result = 2200000;
    pass();
    assert_int_equal(blockingPass(), 1);
    assert_int_equal(probe('a')->ranAt, (36 * 60 + 40) * SECOND);
    assert_int_equal(sys.sleeps, 1);
}

TEST(negativeReturnOtherThanNoMoreIsZero) {
    timerIn('a', 0)->result = -2;
    pass();
    pass();
    assert_log("aa");
}

TEST_BOTH_KINDS(overdueTimersRunByDeadline) {
    timerIn('b', 20);
    timerIn('a', 1);
    timerIn('c', 40);
    passAt(SECOND);
    assert_log("abc");
}

TEST(tiesRunByIdWheneverTheyWereMade) {
    timerIn('a', 5000);
    timerIn('b', 1);
    timerIn('c', 9000);
    passAt(0);
    assert_int_equal(aeRescheduleTimeEvent(loop, probe('b')->id, 5000), AE_OK);
    passAt(4990 * MS);
    timerIn('d', 10);
    assert_int_equal(aeRescheduleTimeEvent(loop, probe('c')->id, 10), AE_OK);
    passAt(5000 * MS);
    assert_log("abcd");
}

TEST_BOTH_KINDS(deletingFromTheMiddleKeepsTheOrder) {
    const char *names = "aebfgcd";
    for (const char *name = names; *name; name++) timerIn(*name, 10LL * (*name - 'a' + 1));
    stopProbe('f');
    while (aeCountTimeEvents(loop)) assert_int_equal(blockingPass(), 1);
    assert_log("abcdeg");
}

TEST(oneJumpOfCenturiesRunsEverything) {
    int runs = 0, created = 0;
    for (long long deadline = 1; deadline < LLONG_MAX / 2; deadline += deadline / 50 + 1, created++)
        aeCreateTimeEventAt(loop, deadline, countRun, &runs, NULL);
    assert_int_equal(passAt(LLONG_MAX - 1), created);
    assert_int_equal(runs, created);
}

TEST_BOTH_KINDS(deadlinesInThePastRunAtOnceAndInOrder) {
    passAt(HOUR);
    timerAt('c', HOUR - 1);
    timerAt('a', LLONG_MIN);
    timerAt('b', -7);
    assert_int_equal(aeNextDeadline(loop), LLONG_MIN);
    pass();
    assert_log("abc");
}

TEST_BOTH_KINDS(clockThatStepsBackStandsStill) {
    passAt(HOUR);
    timerIn('a', 10);
    assert_int_equal(passAt(0), 0);
    assert_int_equal(aeNow(loop), HOUR);
    timerIn('b', 5);
    assert_int_equal(passAt(HOUR + 5 * MS - 1), 0);
    passAt(HOUR + 10 * MS);
    assert_log("ba");
}

TEST(newClockStartsAfresh) {
    passAt(HOUR);
    long long id = timerIn('a', 1)->id;
    sys.now = -SECOND;
    assert_fails(aeSetClock(loop, virtualClock, NULL), EBUSY);
    assert_int_equal(aeNow(loop), HOUR);
    aeDeleteTimeEvent(loop, id);
    assert_fails(aeSetClock(loop, NULL, NULL), EINVAL);
    assert_int_equal(aeSetClock(loop, virtualClock, NULL), AE_OK);
    assert_int_equal(aeNow(loop), -SECOND);
    assert_true(timerIn('b', 2000)->id > id);
    assert_int_equal(blockingPass(), 1);
    assert_int_equal(probe('b')->ranAt, SECOND);
}

TEST_BOTH_KINDS(timerMayBeMovedEitherWay) {
    timerIn('a', 10);
    timerIn('b', 20);
    timerIn('c', 30);
    moveProbe('a', 40 * MS);
    moveProbe('c', 5 * MS);
    moveProbe('a', 35 * MS);
    assert_int_equal(aeCountTimeEvents(loop), 3);
    for (int i = 0; i < 3; i++) assert_int_equal(blockingPass(), 1);
    assert_log("cba");
    assert_int_equal(probe('a')->ranAt, 35 * MS);
}

TEST_BOTH_KINDS(nextDeadlineIsExactUpTo64Timers) {
    static Handle timers[64];
    assert_int_equal(aeNextDeadline(loop), -1);
    for (int i = 0; i < 64; i++) startHandle(&timers[i], HOUR + i);
    for (int i = 0; i < 64; i++) {
        assert_int_equal(aeNextDeadline(loop), HOUR + i);
        moveHandle(&timers[i], 2 * HOUR + i);
    }
    for (int i = 0; i < 64; i++) {
        assert_int_equal(aeNextDeadline(loop), 2 * HOUR + i);
        stopHandle(&timers[i]);
    }
    assert_int_equal(aeNextDeadline(loop), -1);
}

enum { CROWD = 1000 };
static Handle crowd[CROWD];

/* A queue may have work of its own before the hour: a crowded bucket to spread, or the places that
 * postponed and stopped timers have left. Loop time passes that work with a pass, or without. */
TEST_BOTH_KINDS(nextDeadlineIsNotBeforeLoopTimeWhileNothingIsDue) {
    for (long long step = SECOND; step < HOUR; step *= 7) {
        sys.now = 0;
        replaceLoop();
        for (int i = 0; i < CROWD; i++) startHandle(&crowd[i], i % 4 ? HOUR + i : i * SECOND);
        for (int i = 0; i < CROWD; i += 8) {
            moveHandle(&crowd[i], HOUR);
            stopHandle(&crowd[i + 4]);
        }
        for (long long left = HOUR - step; left > 0; left = left * 2 / 3) {
            sys.now = HOUR - left;
            aeUpdateNow(loop);
            assert_in_range(aeNextDeadline(loop), sys.now, HOUR);
            assert_int_equal(pass(), 0);
            assert_in_range(aeNextDeadline(loop), sys.now, HOUR);
        }
    }
}

TEST_BOTH_KINDS(nextDeadlineOfALargeLoopIsNotAfterAnOverdueTimer) {
    for (int i = 0; i < CROWD; i++) startHandle(&crowd[i], SECOND + i);
    sys.now = HOUR;
    aeUpdateNow(loop);
    assert_true(aeNextDeadline(loop) <= SECOND);
}

TEST_BOTH_KINDS(deadlineOfMinusOneIsNotMistakenForNone) {
    timerAt('a', -1);
    assert_true(aeNextDeadline(loop) < -1);
}

static long long deadlineOf(char name) {
    long long deadline = 0;
    assert_int_equal(aeGetTimeEventDeadline(loop, probe(name)->id, &deadline), AE_OK);
    return deadline;
}

TEST(deadlineOfALiveTimerIsExact) {
    timerAt('a', HOUR + 1);
    assert_int_equal(deadlineOf('a'), HOUR + 1);
    aeRescheduleTimeEventAt(loop, probe('a')->id, 2 * HOUR + 1);
    assert_int_equal(deadlineOf('a'), 2 * HOUR + 1);
    aeRescheduleTimeEventAt(loop, probe('a')->id, -1);
    assert_int_equal(deadlineOf('a'), -1);
    assert_int_equal(aeGetTimeEventDeadline(loop, probe('a')->id, NULL), AE_OK);
}

TEST(onlyALiveTimerHasADeadline) {
    long long deadline = 77;
    timerIn('a', 0);
    pass();
    aeDeleteTimeEvent(loop, finalizedTimerIn('b', 5)->id);
    const long long ids[] = {probe('a')->id, probe('b')->id, probe('b')->id + 1, 0, -1, LLONG_MAX};
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++)
        assert_fails(aeGetTimeEventDeadline(loop, ids[i], &deadline), ENOENT);
    assert_int_equal(deadline, 77);
}

static void tickWithoutDrift(Probe *self) {
    aeRescheduleTimeEventAt(loop, self->id, deadlineOf(self->name) + 10 * MS);
}

TEST(callbackSeesTheDeadlineThatItRunsFor) {
    timerAt('a', 10 * MS)->onRun = tickWithoutDrift;
    passAt(13 * MS);
    assert_int_equal(deadlineOf('a'), 20 * MS);
}
