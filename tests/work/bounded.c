/* No call, and no pass that runs few timers, takes steps in proportion to the number of timers.
 *
 * Each test plays a scene twice, the second time with 16 times the timers, and compares the most
 * steps that any one call took. */
#include "counted.h"
#include "fixture.h"
#include "random.h"

#define FEWER 16384
#define MORE (16 * FEWER)

static Handle crowd[MORE];
static long long most;
static int timers;
static uint64_t state;

static void note(long long taken) {
    if (taken > most) most = taken;
}

#define MEASURE(call) note(STEPS_OF(call))

static long long mostStepsIn(void (*scene)(void), int count) {
    sys.now = most = 0;
    replaceLoop();
    timers = count;
    state = 1;
    scene();
    return most;
}

/* The allowance is for the store's tables, with an entry for each 512 timers, when they grow. */
static void assertBounded(void (*scene)(void)) {
    long long withFewer = mostStepsIn(scene, FEWER);
    assert_in_range(mostStepsIn(scene, MORE), 1, 2 * withFewer + MORE / 64);
}

#define BOUNDED_AS(test, name)                                                                     \
    static void name##Scene(void);                                                                 \
    test(name) {                                                                                   \
        assertBounded(name##Scene);                                                                \
    }                                                                                              \
    static void name##Scene(void)
#define BOUNDED(name) BOUNDED_AS(TEST, name)
#define BOUNDED_BOTH_KINDS(name) BOUNDED_AS(TEST_BOTH_KINDS, name)

static void fill(long long first, long long gap) {
    for (int i = 0; i < timers; i++) MEASURE(startHandle(&crowd[i], first + i * gap));
}

static void moveAll(long long first, long long gap) {
    for (int i = 0; i < timers; i++) MEASURE(moveHandle(&crowd[i], first + i * gap));
}

static void runUntil(long long time) {
    timerAt('z', time);
    while (probe('z')->ranAt < 0) MEASURE(blockingPass());
    takeLog();
}

static int everyTenthOfASecond(aeEventLoop *eventLoop, long long id, void *data) {
    (void)eventLoop, (void)id, (void)data;
    return 100;
}

/* ---- The store ---- */

BOUNDED(creatingNeverWalksTheRing) {
    fill(HOUR, US);
    for (int i = 0; i < 5 * timers; i++) {
        MEASURE(startHandle(&crowd[0], 2 * HOUR));
        MEASURE(stopHandle(&crowd[0]));
    }
}

BOUNDED(churnNeverWalksTheRing) {
    fill(HOUR, US);
    for (int i = 0; i < 3 * timers; i++) {
        Handle *timer = &crowd[nextRandom(&state) % timers];
        MEASURE(stopHandle(timer));
        MEASURE(startHandle(timer, HOUR + (long long)(nextRandom(&state) % HOUR)));
    }
}

BOUNDED(emptyingALoopShrinksItInSmallSteps) {
    fill(HOUR, US);
    for (int i = 0; i < timers; i++) {
        MEASURE(stopHandle(&crowd[i * 7919LL % timers]));
        if (i % 64 == 0) MEASURE(pass());
    }
    assert_int_equal(aeCountTimeEvents(loop), 0);
}

/* ---- Finding the wake time ---- */

BOUNDED_BOTH_KINDS(deletingTheEarliestStartsNoSearch) {
    fill(HOUR, 1);
    for (int i = 0; i < 1000; i++) {
        stopHandle(&crowd[i]);
        MEASURE(aeNextDeadline(loop));
    }
}

/* Loop time passes a stale bound with no pass. The answer must not need the crowd's first. */
BOUNDED_BOTH_KINDS(wakeTimeInThePastStartsNoSearch) {
    fill(HOUR, -1);
    moveHandle(&crowd[0], SECOND);
    stopHandle(&crowd[0]);
    sys.now = 2 * SECOND;
    aeUpdateNow(loop);
    MEASURE(aeNextDeadline(loop));
}

/* ---- Postponed timers ---- */

BOUNDED_BOTH_KINDS(postponedTimersAreNotReinsertedAllAtOnce) {
    aeCreateTimeEvent(loop, 100, everyTenthOfASecond, NULL, NULL);
    fill(2 * SECOND, 0);
    moveAll(HOUR, 0);
    runUntil(3 * SECOND);
}

BOUNDED(shortTimeoutsMayAllBePushedBackAtOnce) {
    fill(400 * MS, 0);
    runUntil(300 * MS);
    moveAll(700 * MS, 0);
    runUntil(690 * MS);
}

BOUNDED(timeoutsMayAllBePushedBackAtTheLastMoment) {
    fill(2 * SECOND, 0);
    runUntil(2 * SECOND - 3 * MS);
    moveAll(HOUR, 0);
    runUntil(3 * SECOND);
}

/* No bucket of the wheel is crowded, but one pass opens many. */
BOUNDED(timeoutsOfAFewMillisecondsMayAllBePushedBack) {
    fill(MS, 2 * MS / timers);
    moveAll(HOUR, 0);
    MEASURE(passAt(4 * MS));
}

/* After a wake-up for nothing, the loop re-inserts those that would cause the next ones. */
BOUNDED(coarseResolutionCausesNoLongPass) {
    aeSetTimerResolution(loop, SECOND);
    fill(2 * SECOND, 4 * SECOND / timers);
    moveAll(HOUR, 0);
    runUntil(7 * SECOND);
}

static long long stepsToWakeForADeletedTimer(void) {
    timers = 100;
    fill(sys.now + HOUR, 1);
    stopHandle(&crowd[0]);
    long long taken = STEPS_OF(blockingPass());
    for (int i = 1; i < timers; i++) stopHandle(&crowd[i]);
    return taken;
}

TEST(newClockEndsTheWorkingAhead) {
    callerOwns = true;
    long long inANewLoop = stepsToWakeForADeletedTimer();
    sys.now = 0;
    aeSetClock(loop, virtualClock, NULL);
    assert_int_equal(stepsToWakeForADeletedTimer(), inANewLoop);
}

/* ---- A program that makes passes when it likes, as a game does in each frame ---- */

#define FRAME (10 * MS)

static void pushAllBack(void) {
    fill(2 * SECOND, 0);
    moveAll(HOUR, 0);
}

static void runFrames(long long frame, int passesInEach) {
    for (long long time = sys.now; time < 2 * SECOND + 2 * frame; time += frame)
        for (int i = 0; i < passesInEach; i++) MEASURE(passAt(time + i * US));
}

static void onePassAFrame(void) {
    pushAllBack();
    runFrames(FRAME, 1);
}

static void twoPassesAFrame(void) {
    pushAllBack();
    runFrames(FRAME, 2);
}

static void onePassForAll(void) {
    pushAllBack();
    MEASURE(passAt(3 * SECOND));
}

/* Too few passes for steps of a fixed size, so each must take its share. */
TEST(sparseAndUnevenPassesShareTheWork) {
    if (!queueIs("wheel")) skip(); /* the others defer nothing */
    long long all = mostStepsIn(onePassForAll, MORE), even = mostStepsIn(onePassAFrame, MORE);
    assert_in_range(even, 1, all / 20);
    assert_in_range(mostStepsIn(twoPassesAFrame, MORE), 1, even + even / 10);
}

/* The pause comes just as the loop has begun to re-insert the timers. */
BOUNDED(onePauseCausesNoLongPass) {
    pushAllBack();
    for (int i = 0; i < 3 && aeNextDeadline(loop) < 2 * SECOND; i++)
        MEASURE(passAt(aeNextDeadline(loop)));
    sys.now += 100 * MS;
    runUntil(3 * SECOND);
}

/* ---- Far timers coming near. They are equally dense at both sizes. ---- */

#define FAR (104 * SECOND)
#define GAP (100 * US)

BOUNDED(farTimersComeNearInSmallSteps) {
    fill(FAR, GAP);
    runUntil(FAR + 10 * MS);
}

/* The lone timer is at the very end of the bucket before the crowd's. */
BOUNDED(soDoThoseThatFollowALoneTimer) {
    long long width = 1LL << 35;
    fill(3 * width, GAP);
    aeCreateTimeEventAt(loop, 3 * width - 1, countRun, NULL, NULL);
    runUntil(3 * width + 10 * MS);
}

static void fillOnce(aeEventLoop *eventLoop) {
    aeSetBeforeSleepProc(eventLoop, NULL);
    fill(FAR, GAP);
    steps = 0; /* those were the calls' steps, not the pass's */
}

BOUNDED_BOTH_KINDS(soDoThoseThatAHookHasMade) {
    aeSetBeforeSleepProc(loop, fillOnce);
    runUntil(FAR + 10 * MS);
}

static void moveAllNearOnce(aeEventLoop *eventLoop) {
    aeSetBeforeSleepProc(eventLoop, NULL);
    moveAll(FAR, GAP);
    steps = 0;
}

BOUNDED_BOTH_KINDS(soDoThoseThatAHookHasMovedEarlier) {
    fill(HOUR, GAP);
    aeSetBeforeSleepProc(loop, moveAllNearOnce);
    runUntil(FAR + 10 * MS);
}

/* The first pass works out when the far ones must move, and that answer goes stale. */
BOUNDED(soDoThoseThatFollowSomeFartherOnes) {
    for (int i = 0; i < 1000; i++) aeCreateTimeEventAt(loop, HOUR + i, countRun, NULL, NULL);
    pass();
    fill(FAR, GAP);
    runUntil(FAR + 10 * MS);
}

/* ---- The timer queue with no loop ---- */

BOUNDED(timerQueueReinsertsPostponedTimersInSteps) {
    aeTimerQueue *queue = aeTimerQueueCreate(0);
    for (int i = 0; i < timers; i++) aeTimerInit(&crowd[i].owned, NULL, NULL);
    for (int i = 0; i < 2 * timers; i++)
        MEASURE(aeTimerQueueAdd(queue, &crowd[i % timers].owned, i < timers ? 2 * SECOND : HOUR));
    for (long long now = 0; now < 3 * SECOND;) {
        MEASURE(aeTimerQueueTake(queue, now));
        MEASURE(now = aeTimerQueueWakeTime(queue));
    }
    aeTimerQueueDelete(queue);
}

/* ---- Callbacks that are left ---- */

static jmp_buf outside;

static int moveItselfAndLeave(aeEventLoop *eventLoop, long long id, void *data) {
    (void)data;
    if (id % 2) aeRescheduleTimeEventAt(eventLoop, id, HOUR);
    longjmp(outside, 1);
}

static long long stepsOfAPassAfterLeaving(int callbacks) {
    replaceLoop();
    for (int i = 0; i < callbacks; i++)
        aeCreateTimeEventAt(loop, 0, moveItselfAndLeave, NULL, NULL);
    setjmp(outside);
    pass();
    aeNextDeadline(loop);
    aeCreateTimeEventAt(loop, 0, countRun, NULL, NULL);
    return STEPS_OF((pass(), aeNextDeadline(loop)));
}

TEST(leftCallbacksCostLaterPassesNothing) {
    long long afterFew = stepsOfAPassAfterLeaving(200);
    assert_in_range(stepsOfAPassAfterLeaving(10000), 1, afterFew + 20);
}

/* ---- A backlog of due timers ---- */

static void startAnOverdueTimerAndLeave(aeEventLoop *eventLoop, aeTimer *timer) {
    (void)timer;
    aeCreateTimeEventAt(eventLoop, 0, countRun, NULL, NULL);
    longjmp(outside, 1);
}

static long long stepsToRunABacklog(size_t perPass, bool jumps) {
    static aeTimer jumpers[FEWER / 100];
    sys.now = 0;
    state = 1;
    replaceLoop();
    aeSetTimersPerPass(loop, perPass);
    for (int i = 0; i < FEWER; i++)
        startHandle(&crowd[i], (long long)(nextRandom(&state) % SECOND));
    for (int i = 0; jumps && i < FEWER / 100; i++) {
        aeTimerInit(&jumpers[i], startAnOverdueTimerAndLeave, NULL);
        aeTimerStartAt(loop, &jumpers[i], (long long)(nextRandom(&state) % SECOND));
    }
    steps = 0;
    setjmp(outside);
    while (aeCountTimeEvents(loop)) passAt(SECOND);
    return steps;
}

TEST_BOTH_KINDS(backlogIsNotSortedAgain) {
    long long inOnePass = stepsToRunABacklog(0, false);
    assert_in_range(stepsToRunABacklog(100, false), 1, inOnePass + inOnePass / 8);
    assert_in_range(stepsToRunABacklog(0, true), 1, inOnePass + inOnePass / 2);
}

/* Each pass finds one more timer, which belongs near the end of the backlog. */
BOUNDED(backlogIsNotSearchedForEachNewcomer) {
    fill(0, 1);
    aeSetTimersPerPass(loop, 1);
    passAt(SECOND);
    for (int i = 0; i < 1000; i++) {
        startHandle(&crowd[i], timers - 2 - i);
        MEASURE(pass());
    }
}

/* ---- One common delay ---- */

static long long stepsForEachWithOneDelay(int count) {
    steps = 0;
    for (int i = 0; i < count; i++) {
        passAt(sys.now + US);
        startHandle(&crowd[i], sys.now + SECOND);
    }
    assert_int_equal(passAt(sys.now + SECOND), count);
    return steps / count;
}

TEST(fifoNeedsNoHeapForTimersWithOneDelay) {
    if (!queueIs("fifo")) skip();
    callerOwns = true;
    long long amongFew = stepsForEachWithOneDelay(64);
    assert_in_range(stepsForEachWithOneDelay(FEWER), 1, amongFew);
}

/* ---- Ties ---- */

static long long stepsToRunAll(long long unit) {
    long long start = sys.now;
    steps = 0;
    for (int i = 0; i < MORE; i++) {
        long long delay = MS + (long long)(nextRandom(&state) % (500 * MS));
        aeCreateTimeEventAt(loop, start + delay / unit * unit, countRun, NULL, NULL);
    }
    while (aeCountTimeEvents(loop)) blockingPass();
    return steps;
}

TEST(equalDeadlinesCostLittleMoreThanDistinctOnes) {
    long long distinct = stepsToRunAll(1);
    assert_in_range(stepsToRunAll(MS), 1, distinct + distinct / 2);
}
