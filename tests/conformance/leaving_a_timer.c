/* A longjmp out of a timer's callback or finalizer. */
#include "fixture.h"

#include <string.h>

static jmp_buf target;

static void leave(Probe *self) {
    (void)self;
    longjmp(target, 1);
}

/* Overwrites the frames that were left, so that a pointer into them would be noticed. */
__attribute__((noinline)) static void scribbleOnTheStack(void) {
    volatile unsigned char junk[8192];
    for (size_t i = 0; i < sizeof junk; i++) junk[i] = 0xA5;
}

/* Returns whether the pass was left. */
__attribute__((noinline)) static bool guarded(int (*onePass)(void)) {
    if (setjmp(target)) {
        scribbleOnTheStack();
        return true;
    }
    onePass();
    return false;
}

#define guardedPass() guarded(blockingPass)

TEST(timerThatWasLeftStaysLiveUntilTheLoopIsDeletedAndOthersRun) {
    finalizedTimerIn('a', 0)->onRun = leave;
    probe('a')->result = 0;
    timerIn('b', 0);
    timerIn('c', 20);
    assert_true(guardedPass());
    assert_log("a");
    assert_int_equal(aeNextDeadline(loop), 0);
    assert_false(guardedPass());
    assert_log("b");
    assert_false(guardedPass());
    assert_log("c");
    assert_int_equal(sys.now, 20 * MS);
    assert_int_equal(aeCountTimeEvents(loop), 1);
    assert_int_equal(aeGetTimeEventDeadline(loop, probe('a')->id, NULL), AE_OK);
    assert_int_equal(aeNextDeadline(loop), -1);
    assert_false(guardedPass());
    assert_int_equal(sys.lastWait, FOREVER);
    assert_log("");
    deleteLoop();
    assert_log("A");
}

static int leaveAtOnce(aeEventLoop *eventLoop, long long id, void *data) {
    (void)eventLoop, (void)id, (void)data;
    longjmp(target, 1);
}

static void countFinalizer(aeEventLoop *eventLoop, void *count) {
    (void)eventLoop;
    ++*(int *)count;
}

TEST(manyTimersThatWereLeftAreEachFinalizedOnceWithTheLoop) {
    enum { LEFT = 1200 };
    static int finalized[LEFT];
    for (int i = 0; i < LEFT; i++) {
        long long id = aeCreateTimeEvent(loop, 0, leaveAtOnce, &finalized[i], countFinalizer);
        assert_true(guardedPass());
        if (i % 3 == 0) assert_int_equal(aeDeleteTimeEvent(loop, id), AE_OK);
    }
    assert_int_equal(aeListTimeEvents(loop, NULL, 0), LEFT - LEFT / 3);
    for (int i = 0; i < LEFT; i++) assert_int_equal(finalized[i], 0);
    deleteLoop();
    for (int i = 0; i < LEFT; i++) assert_int_equal(finalized[i], 1);
}

static void startAgainAndLeave(Probe *self) {
    moveProbe(self->name, 5 * MS);
    self->onRun = leave;
    leave(self);
}

TEST(ownedTimerThatWasLeftIsAsItsCallbackLeftIt) {
    callerOwns = true;
    timerIn('a', 0)->onRun = startAgainAndLeave;
    timerIn('b', 0);
    assert_true(guardedPass());
    assert_false(guardedPass());
    assert_int_equal(aeNextDeadline(loop), 5 * MS);
    assert_true(guardedPass());
    assert_log("aba");
    assert_int_equal(aeCountTimeEvents(loop), 0);
}

/* For all that the loop knows, the callback is on another stack and will yet return. */
TEST(timerThatWasLeftMayBeDeletedButIsNotFinalizedYet) {
    finalizedTimerIn('a', 0)->onRun = leave;
    assert_true(guardedPass());
    assert_int_equal(aeDeleteTimeEvent(loop, probe('a')->id), AE_OK);
    assert_int_equal(aeCountTimeEvents(loop), 0);
    assert_int_equal(aeNextDeadline(loop), -1);
    assert_false(guardedPass());
    assert_log("a");
    deleteLoop();
    assert_log("A");
}

static void moveSelfAndLeave(Probe *self) {
    aeRescheduleTimeEvent(loop, self->id, 5);
    leave(self);
}

TEST(timerThatMovedItselfAndWasLeftNeitherRunsNorKeepsTheLoopAwake) {
    finalizedTimerIn('a', 0)->onRun = moveSelfAndLeave;
    timerIn('b', 20);
    assert_true(guardedPass());
    for (int i = 0; i < 3 && probe('b')->ranAt < 0; i++) assert_false(guardedPass());
    assert_null(strchr(takeLog() + 1, 'a'));
    assert_int_equal(probe('b')->ranAt, 20 * MS);
    assert_int_equal(aeNextDeadline(loop), -1);
}

static void nestAPassThatIsLeft(Probe *self) {
    (void)self;
    assert_int_equal(guarded(pass), sys.now == 0);
    logLetter(')');
}

TEST(outerCallbackMayCatchTheJumpFromANestedPass) {
    timerIn('a', 0)->onRun = nestAPassThatIsLeft;
    probe('a')->result = 7;
    finalizedTimerIn('b', 0)->onRun = leave;
    timerIn('c', 0);
    passAt(0);
    assert_log("ab)c");
    assert_int_equal(aeNextDeadline(loop), 7 * MS);
    passAt(7 * MS);
    assert_log("a)");
    assert_int_equal(aeCountTimeEvents(loop), 2);
}

static void nestAPass(Probe *self) {
    (void)self;
    pass();
}

TEST(oneJumpMayLeaveSeveralCallbacks) {
    finalizedTimerIn('a', 0)->onRun = nestAPass;
    finalizedTimerIn('b', 0)->onRun = leave;
    timerIn('c', 0);
    assert_true(guardedPass());
    assert_false(guardedPass());
    assert_log("abc");
    assert_int_equal(aeCountTimeEvents(loop), 2);
    deleteLoop();
    const char *log = takeLog();
    assert_true(strcmp(log, "AB") == 0 || strcmp(log, "BA") == 0);
}

static void startAnOverdueTimerAndLeave(Probe *self) {
    timerAt((char)(self->name + 1), -self->name);
    leave(self);
}

TEST_BOTH_KINDS(backlogKeepsItsOrderAcrossJumps) {
    timerAt('a', 1)->onRun = startAnOverdueTimerAndLeave;
    timerAt('c', 2)->onRun = startAnOverdueTimerAndLeave;
    timerAt('f', 4);
    sys.now = MS;
    assert_true(guarded(pass));
    timerAt('e', 3);
    assert_true(guarded(pass));
    assert_false(guarded(pass));
    assert_log("abcdef");
}

static void nestAGuardedPass(Probe *self) {
    (void)self;
    logLetter('(');
    guarded(pass);
    logLetter(')');
}

TEST_BOTH_KINDS(jumpOutOfAFinalizersNestedPassEndsNoOtherTimer) {
    finalizedTimerIn('a', 0)->onFinalize = nestAGuardedPass;
    Probe *last = finalizedTimerIn('c', 2);
    timerIn('b', 1)->onRun = leave;
    last->onRun = nestAGuardedPass;
    passAt(2 * MS);
    assert_log("aA(b)c()C");
}

TEST(finalizerThatWasLeftDoesNotRunAgain) {
    finalizedTimerIn('a', 0)->onFinalize = leave;
    finalizedTimerIn('b', 9)->onFinalize = leave;
    aeDeleteTimeEvent(loop, probe('b')->id);
    aeDeleteTimeEvent(loop, finalizedTimerIn('c', 9)->id);
    assert_true(guardedPass());
    assert_true(guardedPass());
    assert_false(guardedPass());
    assert_log("aABC");
    assert_int_equal(sys.sleeps, 0);
}

TEST(deletingTheLoopMayBeLeftAndResumed) {
    finalizedTimerIn('a', 9)->onFinalize = leave;
    finalizedTimerIn('b', 9);
    if (!setjmp(target)) deleteLoop();
    assert_log("A");
    deleteLoop();
    assert_log("B");
}
