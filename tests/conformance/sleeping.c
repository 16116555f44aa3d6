/* How long a pass waits, and the hooks around the wait. */
#include "fixture.h"

TEST_BOTH_KINDS(sleepsOnceToTheEarliestLiveDeadline) {
    timerIn('a', 10);
    timerIn('b', 150);
    stopProbe('a');
    assert_int_equal(blockingPass(), 1);
    assert_int_equal(sys.sleeps, 1);
    assert_int_equal(sys.now, 150 * MS);
}

TEST(idleLoopNeverTicks) {
    timerIn('a', 0);
    pass();
    assert_int_equal(blockingPass(), 0);
    assert_int_equal(sys.lastWait, FOREVER);
    timerIn('b', LLONG_MAX);
    blockingPass();
    assert_int_equal(sys.lastWait, FOREVER);
}

TEST(manyFarTimersCostFewWakeUps) {
    for (int i = 0; i < 5000; i++) aeCreateTimeEventAt(loop, HOUR + i * MS, countRun, NULL, NULL);
    while (blockingPass() == 0) assert_true(sys.sleeps < 20);
    assert_in_range(sys.now, HOUR, HOUR + MS);
}

TEST(longWaitsAreClamped) {
    timerAt('a', 1000 * HOUR);
    while (blockingPass() == 0) assert_in_range(sys.lastWait, HOUR, 24 * HOUR);
    assert_int_equal(sys.now, 1000 * HOUR);
}

TEST_BOTH_KINDS(shortWaitIsAsFineAsThePollerAllowsAndRoundsUp) {
    const long long waits[] = {1, 250 * US, 400 * US, MS + 1};
    aeSetTimerResolution(loop, 0);
    for (size_t i = 0; i < sizeof waits / sizeof *waits; i++) {
        timerAt('a', sys.now + waits[i]);
        assert_int_equal(blockingPass(), 1);
        assert_int_equal(sys.lastWait, pollerRounds(waits[i]));
    }
}

TEST(refusalOfEpollPwait2IsRemembered) {
    if (!pollerIs("epoll")) skip();
    timerIn('a', 1)->result = 1;
    for (int i = 0; i < 3; i++) assert_int_equal(blockingPass(), 1);
    assert_int_equal(sys.pwait2Calls, sys.pwait2Error ? 1 : 3);
}

TEST(denseTimersAreBatchedByTheResolution) {
    for (int i = 1; i <= 2000; i++) aeCreateTimeEventAt(loop, 100 * US * i, countRun, NULL, NULL);
    while (aeCountTimeEvents(loop)) blockingPass();
    assert_in_range(sys.sleeps, 195, 205);
}

TEST_BOTH_KINDS(sparseTimersArePrecise) {
    for (int i = 0; i < 5; i++) {
        timerAt('a', sys.now + 1234 * US);
        blockingPass();
        assert_int_equal(sys.lastWait, pollerRounds(1234 * US));
    }
}

TEST_BOTH_KINDS(resolutionCanBeRaised) {
    aeSetTimerResolution(loop, 50 * MS);
    timerIn('a', 1)->result = 1;
    blockingPass();
    blockingPass();
    assert_int_equal(sys.now, 51 * MS);
    aeSetTimerResolution(loop, -1);
    blockingPass();
    assert_int_equal(sys.now, 52 * MS);
}

TEST_BOTH_KINDS(resolutionHoldsBackNoTimerThatIsDue) {
    aeSetTimerResolution(loop, HOUR);
    timerIn('a', 1)->result = 0;
    blockingPass();
    assert_int_equal(blockingPass(), 1);
    assert_int_equal(sys.now, MS);
}

TEST(wakeUpForADescriptorDoesNotCountAgainstTheResolution) {
    int fd = readablePair().near;
    aeSetTimerResolution(loop, 50 * MS);
    timerIn('a', 10);
    watch(fd, AE_READABLE);
    blockingPass();
    aeDeleteFileEvent(loop, fd, AE_READABLE);
    blockingPass();
    assert_log("ra");
    assert_int_equal(probe('a')->ranAt, 10 * MS);
}

static void takeTenMillisecondsAndUnwatch(int fd, int mask) {
    sys.now += 10 * MS;
    aeDeleteFileEvent(loop, fd, mask);
}

TEST(wakeUpForADescriptorDoesNotCountEvenIfItRunsATimer) {
    aeSetTimerResolution(loop, 50 * MS);
    timerIn('a', 10);
    timerIn('b', 20);
    watch(readablePair().near, AE_READABLE);
    onFile = takeTenMillisecondsAndUnwatch;
    assert_int_equal(blockingPass(), 2);
    blockingPass();
    assert_log("rab");
    assert_int_equal(probe('b')->ranAt, 20 * MS);
}

/* With over 64 timers the loop may wake early, and those wake-ups run nothing. */
static void expectTimersOnTime(int count, long long deadline, void (*onceStarted)(void)) {
    int runs = 0;
    for (int i = 0; i < count; i++) aeCreateTimeEventAt(loop, deadline, countRun, &runs, NULL);
    if (onceStarted) {
        pass();
        onceStarted();
    }
    while (runs < count) blockingPass();
    assert_in_range(sys.now, deadline, deadline + pollerRounds(1));
}

/* The second crowd is large and far enough for the wheel to cascade ahead of it. */
TEST(wakeUpToRearrangeTheQueueDoesNotCountAgainstTheResolution) {
    aeSetTimerResolution(loop, 50 * MS);
    expectTimersOnTime(100, 300 * MS, NULL);
    aeSetTimerResolution(loop, SECOND);
    expectTimersOnTime(1000, 5 * SECOND, NULL);
}

static void deleteA(void) {
    stopProbe('a');
}

TEST_BOTH_KINDS(wakeUpForADeletedTimerDoesNotCountAgainstTheResolution) {
    aeSetTimerResolution(loop, 50 * MS);
    timerAt('a', 300 * MS - US);
    expectTimersOnTime(100, 300 * MS, deleteA);
}

static void deleteAOnce(aeEventLoop *eventLoop) {
    aeSetBeforeSleepProc(eventLoop, NULL);
    deleteA();
}

/* The wake time is fixed before the hook, so this wakes every queue for nothing. */
TEST_BOTH_KINDS(wakeUpForATimerThatTheHookDeletedDoesNotCountEither) {
    aeSetTimerResolution(loop, 50 * MS);
    timerIn('a', 295);
    aeSetBeforeSleepProc(loop, deleteAOnce);
    expectTimersOnTime(100, 300 * MS, NULL);
}

static void logBefore(aeEventLoop *eventLoop) {
    (void)eventLoop;
    logLetter('<');
}

static void logAfter(aeEventLoop *eventLoop) {
    (void)eventLoop;
    logLetter('>');
}

static void logHooks(void) {
    aeSetBeforeSleepProc(loop, logBefore);
    aeSetAfterSleepProc(loop, logAfter);
}

/* Network stacks and fake clocks replace that call. */
TEST_BOTH_KINDS(bulkOfAWaitIsSpentInEpollWait) {
    const long long waits[] = {2 * MS, 2 * MS + 1, 3 * MS - 1, 100 * MS + 250 * US, HOUR + 1};
    if (!pollerIs("epoll")) skip();
    logHooks();
    for (size_t i = 0; i < sizeof waits / sizeof *waits; i++) {
        long long start = sys.now;
        sys.sleptInEpollWait = 0;
        timerAt('a', start + waits[i]);
        blockingPass();
        assert_log("<>a");
        assert_in_range(sys.sleptInEpollWait, waits[i] - MS + 1, pollerRounds(waits[i]));
        assert_int_equal(sys.now - start, pollerRounds(waits[i]));
    }
}

TEST(passRunsHooksThenDescriptorsThenTimers) {
    logHooks();
    aeDeleteTimeEvent(loop, finalizedTimerIn('b', 0)->id);
    timerIn('a', 0);
    watch(readablePair().near, AE_READABLE);
    assert_int_equal(blockingPass(), 2);
    assert_log("<>raB");
}

TEST(flagsChooseWhatAPassDoes) {
    const int hooks = AE_CALL_BEFORE_SLEEP | AE_CALL_AFTER_SLEEP;
    logHooks();
    timerIn('a', 0)->result = 0;
    assert_int_equal(aeProcessEvents(loop, AE_FILE_EVENTS | hooks), 0);
    assert_int_equal(aeProcessEvents(loop, AE_ALL_EVENTS | AE_DONT_WAIT | hooks), 1);
    assert_int_equal(sys.polls, 0);
    assert_log("a");
    watch(readablePair().near, AE_READABLE);
    assert_int_equal(aeProcessEvents(loop, hooks), 0);
    assert_int_equal(aeProcessEvents(loop, AE_TIME_EVENTS | AE_CALL_AFTER_SLEEP), 1);
    assert_log(">a");
    assert_int_equal(aeProcessEvents(loop, AE_FILE_EVENTS | AE_CALL_BEFORE_SLEEP), 1);
    assert_log("<r");
}

TEST(passWithoutTimeEventsIgnoresDeadlines) {
    timerIn('a', 5);
    watch(socketPair().near, AE_READABLE);
    aeProcessEvents(loop, AE_FILE_EVENTS);
    assert_int_equal(sys.lastWait, FOREVER);
}

static long long waitAfterHook(aeBeforeSleepProc *hook) {
    aeCreateTimeEvent(loop, 500, countRun, NULL, NULL);
    aeSetBeforeSleepProc(loop, hook);
    blockingPass();
    return sys.lastWait;
}

static void startTimer(aeEventLoop *eventLoop) {
    (void)eventLoop;
    timerIn('a', 1);
}

static void advanceA(aeEventLoop *eventLoop) {
    moveProbe('a', aeNow(eventLoop) + 2 * MS);
}

static void forbidWaiting(aeEventLoop *eventLoop) {
    aeSetDontWait(eventLoop, 1);
}

static void oweFinalizer(aeEventLoop *eventLoop) {
    aeDeleteTimeEvent(eventLoop, finalizedTimerIn('b', 900)->id);
}

static void take100Milliseconds(aeEventLoop *eventLoop) {
    (void)eventLoop;
    sys.now += 100 * MS;
}

TEST_BOTH_KINDS(hookMayCreateATimer) {
    assert_int_equal(waitAfterHook(startTimer), MS);
}

TEST_BOTH_KINDS(hookMayAdvanceATimer) {
    timerIn('a', 900);
    assert_int_equal(waitAfterHook(advanceA), 2 * MS);
}

TEST(hookMayOweAFinalizer) {
    assert_int_equal(waitAfterHook(oweFinalizer), 0);
}

TEST(hookMayStopTheLoop) {
    assert_int_equal(waitAfterHook(aeStop), 0);
}

static void writeStop(aeEventLoop *eventLoop) {
    eventLoop->stop = 1;
}

TEST(hookMayStopTheLoopByItsField) {
    assert_int_equal(waitAfterHook(writeStop), 0);
}

TEST(hookMayStopALoopThatWasStoppedBefore) {
    aeStop(loop);
    assert_int_equal(waitAfterHook(aeStop), 0);
}

TEST(timeInTheHookIsNotSlept) {
    assert_int_equal(waitAfterHook(take100Milliseconds), 400 * MS);
}

TEST(stopFromBeforeTheHookDoesNotCount) {
    aeStop(loop);
    assert_int_equal(waitAfterHook(logBefore), 500 * MS);
}

TEST(dontWaitHoldsUntilItIsCleared) {
    assert_int_equal(waitAfterHook(forbidWaiting), 0);
    assert_int_equal(waitAfterHook(NULL), 0);
    aeSetDontWait(loop, 0);
    assert_int_equal(waitAfterHook(NULL), 500 * MS);
}

TEST(timersThatComeDueInTheAfterSleepHookRun) {
    watch(socketPair().near, AE_READABLE);
    timerIn('a', 1);
    timerIn('b', 90);
    aeSetAfterSleepProc(loop, take100Milliseconds);
    assert_int_equal(blockingPass(), 2);
}

static void stopLoop(Probe *self) {
    (void)self;
    aeStop(loop);
}

TEST(mainRunsUntilStopped) {
    logHooks();
    assert_null(loop->privdata);
    loop->stop = 1;
    timerIn('a', 10)->result = 10;
    timerIn('b', 25)->onRun = stopLoop;
    aeMain(loop);
    assert_log("<>a<>a<>b");
    assert_true(loop->stop);
}

TEST(failedPollIsReportedAndEndsMain) {
    logHooks();
    timerIn('a', 0);
    failCall(CALL_WAIT, 1, EBADF);
    assert_fails(blockingPass(), EBADF);
    failCall(CALL_WAIT, 1, EINVAL);
    aeMain(loop);
    assert_int_equal(errno, EINVAL);
    assert_int_equal(blockingPass(), 1);
    assert_log("<><><>a");
}

TEST(signalEndsAPassButDelaysNoTimer) {
    timerIn('a', 0);
    timerIn('b', 10);
    failCall(CALL_WAIT, 1, EINTR);
    assert_int_equal(blockingPass(), 1);
    sys.now = 9 * MS;
    failCall(CALL_WAIT, 1, EINTR);
    assert_int_equal(blockingPass(), 0);
    assert_int_equal(blockingPass(), 1);
    assert_int_equal(probe('b')->ranAt, 10 * MS);
}
