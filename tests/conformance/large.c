/* Loops that are large or busy enough for the paths that start only then. */
#include "fixture.h"

#define CROWD 5000

static long long crowd[CROWD];

static void gatherCrowd(void) {
    for (int i = 0; i < CROWD; i++)
        crowd[i] = aeCreateTimeEventAt(loop, HOUR + i, countRun, NULL, NULL);
}

TEST(callsInALargeLoopCountInTheNextPass) {
    gatherCrowd();
    aeRescheduleTimeEventAt(loop, timerAt('a', HOUR)->id, 2 * MS);
    aeDeleteTimeEvent(loop, timerAt('b', MS)->id);
    assert_in_range(aeNextDeadline(loop), 0, 2 * MS);
    aeDeleteTimeEvent(loop, finalizedTimerIn('c', 1)->id);
    blockingPass();
    assert_int_equal(sys.sleeps, 0);
    assert_log("C");
    passAt(2 * MS);
    assert_log("a");
}

static void advanceA(aeEventLoop *eventLoop) {
    (void)eventLoop;
    moveProbe('a', 5 * MS);
}

TEST_BOTH_KINDS(hookOfALargeLoopShortensTheSleep) {
    gatherCrowd();
    timerAt('a', HOUR);
    aeSetBeforeSleepProc(loop, advanceA);
    assert_int_equal(blockingPass(), 1);
    assert_int_equal(sys.now, 5 * MS);
}

/* Their slots are taken by others many times over. */
TEST(deadIdsStayDeadInALargeLoop) {
    gatherCrowd();
    long long first = 0, last = 0;
    for (int i = 0; i < 100000; i++) {
        last = aeCreateTimeEventAt(loop, 2 * HOUR, countRun, NULL, NULL);
        if (!first) first = last;
        assert_int_equal(aeDeleteTimeEvent(loop, last), AE_OK);
    }
    for (int i = 0; i < 2000; i++) aeCreateTimeEventAt(loop, 2 * HOUR, countRun, NULL, NULL);
    for (long long id = first; id <= last; id++) assert_int_equal(aeDeleteTimeEvent(loop, id), -1);
    assert_int_equal(aeDeleteTimeEvent(loop, crowd[CROWD - 1]), AE_OK);
    assert_int_equal(aeCountTimeEvents(loop), CROWD - 1 + 2000);
}

/* One timer in every fourth block outlives the others, whose blocks are freed and made again. */
TEST(fewOldTimersSurviveChurn) {
    gatherCrowd();
    for (int i = CROWD; i-- > 0;)
        if (i % 2048) assert_int_equal(aeDeleteTimeEvent(loop, crowd[i]), AE_OK);
    for (int i = 0; i < 100000; i++)
        aeDeleteTimeEvent(loop, aeCreateTimeEventAt(loop, 999 * HOUR, countRun, NULL, NULL));
    assert_int_equal(aeRescheduleTimeEventAt(loop, crowd[2048], MS), AE_OK);
    assert_int_equal(passAt(MS), 1);
    assert_int_equal(passAt(999 * HOUR), CROWD / 2048);
}

TEST(backlogRunsWithOrWithoutMemory) {
    for (int round = 0; round < 2; round++) {
        int runs = 0;
        for (int i = 0; i < 9000; i++)
            aeCreateTimeEventAt(loop, sys.now + i, countRun, &runs, NULL);
        sys.outOfMemory = round;
        assert_int_equal(passAt(sys.now + SECOND), 9000);
        assert_int_equal(runs, 9000);
    }
}
