/* What holds only for timers that the caller owns. The other files test both kinds alike. */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

static aeTimer *timerOf(char name) {
    return &probe(name)->owned;
}

TEST(timerIsSmallAndItsUnitsAreNanoseconds) {
    assert_in_range(sizeof(aeTimer), 1, 56);
    assert_int_equal(AE_MICROSECOND, US);
    assert_int_equal(AE_MILLISECOND, MS);
    assert_int_equal(3600 * AE_SECOND, HOUR);
}

TEST(zeroedTimerIsInactiveAndCannotStart) {
    static aeTimer timer;
    timerIn('a', 0);
    assert_int_equal(aeTimerStop(loop, &timer), AE_OK);
    assert_fails(aeTimerStart(loop, &timer, 0), EINVAL);
    assert_fails(aeTimerStartAt(loop, &timer, 0), EINVAL);
    assert_false(aeTimerIsActive(&timer));
    assert_int_equal(aeCountTimeEvents(loop), 1);
}

TEST(deadlineOutlivesARunOrAStop) {
    callerOwns = true;
    timerAt('a', 7);
    timerAt('b', 8);
    moveProbe('b', HOUR);
    assert_true(aeTimerIsActive(timerOf('b')));
    passAt(MS);
    for (int i = 0; i < 2; i++) {
        stopProbe('a');
        stopProbe('b');
        assert_false(aeTimerIsActive(timerOf('b')));
        assert_int_equal(aeTimerDeadline(timerOf('a')), 7);
        assert_int_equal(aeTimerDeadline(timerOf('b')), HOUR);
        assert_int_equal(aeCountTimeEvents(loop), 0);
    }
}

TEST(hugeDelaysOfOwnedTimersSaturateAndNeverRun) {
    callerOwns = true;
    passAt(HOUR);
    timerAt('a', LLONG_MAX);
    assert_int_equal(aeTimerStart(loop, &timerAt('b', 0)->owned, LLONG_MAX - 1), AE_OK);
    assert_int_equal(aeTimerStart(loop, &timerAt('c', 0)->owned, LLONG_MIN), AE_OK);
    assert_int_equal(aeTimerDeadline(timerOf('b')), LLONG_MAX);
    passAt(LLONG_MAX);
    assert_log("c");
    assert_int_equal(aeCountTimeEvents(loop), 2);
}

/* ---- The caller's memory. A write by the loop shows in the pattern, and a read crashes. ---- */

enum { CROWD = 300, PATTERN = 0xA5 };
static aeTimer crowd[CROWD];
static int givenBack;

static void giveBack(aeEventLoop *eventLoop, aeTimer *timer) {
    aeTimerStop(eventLoop, timer);
    memset(timer, PATTERN, sizeof *timer);
    givenBack++;
}

TEST(loopNeverTouchesATimerThatHasStoppedOrBegunToRun) {
    givenBack = 0;
    for (int i = 0; i < CROWD; i++) {
        aeTimerInit(&crowd[i], giveBack, NULL);
        aeTimerStart(loop, &crowd[i], SECOND + i % 7 * HOUR);
    }
    for (int i = 0; i < CROWD; i += 3) {
        giveBack(loop, &crowd[i]);
        aeTimerStart(loop, &crowd[i + 1], SECOND + i % 5 * HOUR);
    }
    for (int hour = 0; hour < 8; hour++) passAt(hour * HOUR);
    deleteLoop();
    assert_int_equal(givenBack, CROWD);
    for (size_t i = 0; i < sizeof crowd; i++)
        assert_int_equal(((unsigned char *)crowd)[i], PATTERN);
}

/* It frees the next one too, which is due as well. */
static void freeTwo(aeEventLoop *eventLoop, aeTimer *timer) {
    logLetter('f');
    aeTimerStop(eventLoop, timer->data);
    free(timer->data);
    free(timer);
}

TEST(callbackMayFreeItsTimerAndAnother) {
    for (int i = 0; i < 3; i++) {
        aeTimer *first = malloc(sizeof *first), *second = malloc(sizeof *second);
        aeTimerInit(first, freeTwo, second);
        aeTimerInit(second, freeTwo, first);
        aeTimerStart(loop, first, 0);
        aeTimerStart(loop, second, 0);
    }
    assert_int_equal(pass(), 3);
    assert_log("fff");
}

static void startAgainAndNest(Probe *self) {
    assert_int_equal(aeCountTimeEvents(loop), 0);
    assert_int_equal(aeNextDeadline(loop), -1);
    self->onRun = NULL;
    moveProbe(self->name, 0);
    pass();
    logLetter(')');
}

/* Unlike a timer with an id, it is not running as far as the loop knows. */
TEST(timerThatStartsItselfAgainMayRunInANestedPass) {
    callerOwns = true;
    timerIn('a', 0)->onRun = startAgainAndNest;
    pass();
    assert_log("aa)");
}

/* ---- Ties ---- */

static void expectTiesInOrder(long long deadline) {
    callerOwns = true;
    timerAt('f', deadline);
    timerAt('e', deadline - 1);
    timerAt('d', deadline + 1);
    timerAt('c', deadline);
    callerOwns = false;
    timerAt('a', deadline + 1);
    for (const char *name = "defa"; *name; name++) moveProbe(*name, deadline);
    timerAt('b', deadline);
    passAt(deadline);
    assert_log("abcdef");
}

/* Among many timers, and far away, a move may leave a timer where it is. */
TEST(tiesRunIdsFirstAndThenByLatestStart) {
    static Handle others[100];
    expectTiesInOrder(MS);
    for (int i = 0; i < 100; i++) startHandle(&others[i], 9 * HOUR);
    expectTiesInOrder(HOUR);
}

/* ---- The loop's other calls ---- */

TEST(activeTimerKeepsTheClockFromBeingReplaced) {
    callerOwns = true;
    timerIn('a', 5);
    assert_fails(aeSetClock(loop, virtualClock, NULL), EBUSY);
    stopProbe('a');
    sys.now = -HOUR;
    assert_int_equal(aeSetClock(loop, virtualClock, NULL), AE_OK);
    assert_int_equal(aeTimerStart(loop, timerOf('a'), SECOND), AE_OK);
    blockingPass();
    assert_int_equal(probe('a')->ranAt, SECOND - HOUR);
}

static void useOwnedTimers(Probe *self) {
    (void)self;
    moveProbe('b', 0);
    stopProbe('c');
    assert_fails(aeTimerStart(loop, timerOf('c'), 0), ECANCELED);
    assert_false(aeTimerIsActive(timerOf('c')));
    assert_int_equal(pass(), 0);
    assert_int_equal(aeCountTimeEvents(loop), 1);
}

TEST(closingLoopRunsNoCallbackAndRefusesOnlyNewStarts) {
    callerOwns = true;
    finalizedTimerIn('a', 5)->onFinalize = useOwnedTimers;
    timerIn('b', 5);
    timerIn('c', 0);
    replaceLoop();
    assert_log("A");
    aeTimerInit(timerOf('b'), giveBack, &crowd);
    assert_false(aeTimerIsActive(timerOf('b')));
    assert_ptr_equal(timerOf('b')->data, &crowd);
    assert_int_equal(aeTimerStart(loop, timerOf('b'), 0), AE_OK);
    assert_int_equal(pass(), 1);
}
