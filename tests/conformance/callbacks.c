/* What callbacks and finalizers may do, and when they run. */
#include "fixture.h"

static void deleteSelf(Probe *self) {
    assert_int_equal(aeDeleteTimeEvent(loop, self->id), AE_OK);
}

static void deleteB(Probe *self) {
    (void)self;
    assert_int_equal(aeDeleteTimeEvent(loop, probe('b')->id), AE_OK);
    assert_fails(aeDeleteTimeEvent(loop, probe('b')->id), ENOENT);
}

static void nestPass(Probe *self) {
    (void)self;
    logLetter('(');
    pass();
    logLetter(')');
}

static void startC(Probe *self) {
    (void)self;
    timerIn('c', 0);
}

TEST_BOTH_KINDS(zeroDelayCannotStarveDescriptors) {
    timerIn('a', 0)->result = 0;
    watch(readablePair().near, AE_READABLE);
    for (int i = 0; i < 3; i++) assert_int_equal(blockingPass(), 2);
    assert_log("rarara");
}

TEST_BOTH_KINDS(timerMadeByACallbackWaitsForTheNextPass) {
    timerIn('a', 0)->onRun = startC;
    assert_int_equal(pass(), 1);
    assert_int_equal(pass(), 1);
    assert_log("ac");
}

static void moveBIntoThePast(Probe *self) {
    (void)self;
    moveProbe('b', -SECOND);
}

TEST_BOTH_KINDS(dueTimerThatIsMovedWaitsForTheNextPass) {
    timerIn('a', 0)->onRun = moveBIntoThePast;
    timerIn('b', 0);
    timerIn('c', 0);
    pass();
    assert_log("ac");
    pass();
    assert_log("b");
}

TEST(dueTimerThatIsDeletedNeverRuns) {
    timerIn('a', 0)->onRun = deleteB;
    finalizedTimerIn('b', 0);
    pass();
    pass();
    assert_log("aB");
}

static void deleteSelfThenNest(Probe *self) {
    deleteSelf(self);
    assert_int_equal(aeCountTimeEvents(loop), 0);
    assert_fails(aeRescheduleTimeEvent(loop, self->id, 0), ENOENT);
    nestPass(self);
}

TEST(deleteBeatsTheReturnValueAndFinalizesAfterIt) {
    finalizedTimerIn('a', 0)->onRun = deleteSelfThenNest;
    probe('a')->result = 0;
    pass();
    pass();
    assert_log("a()A");
}

static void moveSelfAndNest(Probe *self) {
    assert_int_equal(aeNextDeadline(loop), -1);
    assert_int_equal(aeRescheduleTimeEvent(loop, self->id, 0), AE_OK);
    nestPass(self);
    assert_int_equal(aeRescheduleTimeEvent(loop, self->id, 7), AE_OK);
    assert_int_equal(aeNextDeadline(loop), sys.now + 7 * MS);
}

TEST(rescheduleBeatsTheReturnValue) {
    finalizedTimerIn('a', 0)->onRun = moveSelfAndNest;
    pass();
    probe('a')->result = 1000;
    blockingPass();
    assert_log("a()a()");
    assert_int_equal(aeNextDeadline(loop), 14 * MS);
}

TEST_BOTH_KINDS(nestedPassRunsTheOtherDueTimersOnce) {
    timerIn('a', 0)->onRun = nestPass;
    probe('a')->result = 0;
    timerIn('b', 0)->onRun = nestPass;
    timerIn('c', 0)->result = 5;
    pass();
    assert_log("a(b(c))");
}

static void startCThenNest(Probe *self) {
    startC(self);
    nestPass(self);
}

TEST_BOTH_KINDS(nestedPassIsALaterPass) {
    timerIn('a', 0)->onRun = startCThenNest;
    timerIn('b', 0);
    pass();
    assert_log("a(bc)");
}

static void nestBlockingPass(Probe *self) {
    (void)self;
    blockingPass();
}

TEST_BOTH_KINDS(nestedPassDoesNotSleepOnTimersThatAreDue) {
    timerIn('a', 0)->onRun = nestBlockingPass;
    timerIn('b', 0)->onRun = nestBlockingPass;
    timerIn('c', 30);
    pass();
    assert_log("abc");
    assert_int_equal(probe('b')->ranAt, 0);
    assert_int_equal(sys.sleeps, 1);
}

TEST(finalizerRunsInTheNextTimerPassWithoutASleep) {
    timerIn('b', 1000);
    aeDeleteTimeEvent(loop, finalizedTimerIn('a', 10)->id);
    aeProcessEvents(loop, AE_FILE_EVENTS | AE_DONT_WAIT);
    assert_log("");
    assert_int_equal(aeCountTimeEvents(loop), 1);
    assert_int_equal(blockingPass(), 0);
    assert_log("A");
    assert_int_equal(sys.sleeps, 0);
}

TEST(finalizerMayCreateAndDelete) {
    finalizedTimerIn('a', 0)->onFinalize = deleteB;
    finalizedTimerIn('b', 50)->onFinalize = startC;
    for (int i = 0; i < 3; i++) pass();
    assert_log("aABc");
}

TEST(finalizerMayNestAPass) {
    finalizedTimerIn('a', 9)->onFinalize = nestPass;
    deleteSelf(probe('a'));
    deleteSelf(finalizedTimerIn('b', 9));
    pass();
    assert_log("A(B)");
}

static void oweAnother(Probe *self) {
    finalizedTimerIn(self->name, 9)->onFinalize = oweAnother;
    deleteSelf(self);
}

TEST(chainOfFinalizersCannotStarveTheLoop) {
    probe('a')->name = 'a';
    oweAnother(probe('a'));
    pass();
    assert_log("A");
    probe('a')->onFinalize = NULL;
}

static void useTheDyingLoop(Probe *self) {
    assert_fails(aeCreateTimeEvent(loop, 0, countRun, NULL, NULL), ECANCELED);
    assert_int_equal(aeRescheduleTimeEvent(loop, probe('b')->id, 0), AE_OK);
    assert_int_equal(blockingPass(), 0);
    deleteB(self);
}

TEST(deletingTheLoopRunsEachFinalizerOnce) {
    finalizedTimerIn('a', 0)->onFinalize = useTheDyingLoop;
    finalizedTimerIn('b', 0);
    timerIn('e', 5);
    finalizedTimerIn('c', LLONG_MAX);
    deleteSelf(finalizedTimerIn('d', 5));
    deleteLoop();
    assert_log("DABC");
}

static void runTimersOnly(int fd, int mask) {
    (void)fd, (void)mask;
    aeProcessEvents(loop, AE_TIME_EVENTS | AE_DONT_WAIT);
}

TEST_BOTH_KINDS(handlerThatRunsAPassForTimersStarvesNoOther) {
    for (int i = 0; i < 3; i++) watch(readablePair().near, AE_READABLE);
    onFile = runTimersOnly;
    assert_int_equal(blockingPass(), 3);
    timerIn('a', 0);
    assert_int_equal(blockingPass(), 3);
    assert_log("rrrrarr");
}

static void readAndRunTimersOnly(int fd, int mask) {
    char byte;
    assert_int_equal(read(fd, &byte, 1), 1);
    runTimersOnly(fd, mask);
}

/* The nested poll finds fewer descriptors than the outer one did. */
TEST(passForTimersLeavesTheOuterBatchAsItWas) {
    for (int i = 0; i < 4; i++) watch(readablePair().near, AE_READABLE);
    onFile = readAndRunTimersOnly;
    assert_int_equal(pass(), 4);
}

enum { CROWD = 1500 }; /* several blocks of ids */
static Handle crowd[CROWD];

static void useTheLastOfTheCrowd(Probe *self) {
    (void)self;
    assert_int_equal(aeCountTimeEvents(loop), 3);
    stopHandle(&crowd[0]);
    moveHandle(&crowd[1], 0);
    stopHandle(&crowd[2]);
    assert_int_equal(aeCountTimeEvents(loop), 1);
}

/* The queue may still hold the timers that have ended, so it must not shrink to fit the others. */
TEST_BOTH_KINDS(lateFinalizerOfALargeLoopMayStopAndMoveTimers) {
    for (int i = 0; i < CROWD; i++) aeCreateTimeEventAt(loop, HOUR + i, countRun, NULL, NULL);
    finalizedTimerIn('a', 7200000)->onFinalize = useTheLastOfTheCrowd;
    for (int i = 0; i < 3; i++) startHandle(&crowd[i], SECOND + i);
    deleteLoop();
    assert_log("A");
}

static void deleteBAndIdsThatWereNeverIssued(Probe *self) {
    deleteB(self);
    for (long long id = probe('b')->id + 1; id < self->id + 2LL * CROWD; id++)
        assert_fails(aeDeleteTimeEvent(loop, id), ENOENT);
}

TEST(firstFinalizerOfALargeLoopMayDeleteOnlyLiveTimers) {
    finalizedTimerIn('a', 5)->onFinalize = deleteBAndIdsThatWereNeverIssued;
    for (int i = 0; i < CROWD; i++) startHandle(&crowd[i], HOUR + i);
    finalizedTimerIn('c', 5);
    finalizedTimerIn('b', 5);
    deleteLoop();
    assert_log("ABC");
}
