/* Runs each recipe in docs/recipes.md, and walks into the traps that the page says it avoids. */
#include "recipes.h"

#include "idle_clients.h"

TEST_IDLE_CLIENTS(recipe, addClient)

TEST(clientThatHangsUpLeavesNoTimer) {
    Pair gone = socketPair();
    addClient(loop, gone.near);
    close(gone.far);
    pass();
    assert_int_equal(aeCountTimeEvents(loop), 0);
    assert_fails(close(gone.near), EBADF);
}

static aeTimer tick;
static long long tickedAt;

/* Work that takes a negative time stands for work that stops the tick. */
void doPeriodicWork(void *data) {
    long long duration = *(long long *)data;
    tickedAt = sys.now;
    if (duration < 0)
        aeTimerStop(loop, &tick);
    else
        sys.now += duration;
}

TEST(tickKeepsItsBeatAndSkipsWhatItMissed) {
    long long work = 7 * MS;
    aeTimerInit(&tick, onTick, &work);
    aeTimerStart(loop, &tick, 100 * MS);
    for (int i = 0; i < 50; i++) blockingPass();
    assert_int_equal(tickedAt, 5000 * MS);
    assert_int_equal(passAt(6050 * MS), 1);
    blockingPass();
    assert_int_equal(tickedAt, 6100 * MS);
}

TEST(periodicWorkCanStopItsTick) {
    long long work = -1;
    aeTimerInit(&tick, onTick, &work);
    aeTimerStart(loop, &tick, 100 * MS);
    assert_int_equal(blockingPass(), 1);
    assert_false(aeTimerIsActive(&tick));
}

TEST(socketIsServedBetweenTimeoutsAndALaterTimerWaitsForThem) {
    int timedOut = 0;
    keepServingThroughTimeouts(loop);
    for (int i = 0; i < 2500; i++) aeCreateTimeEvent(loop, 10, countRun, &timedOut, NULL);
    timerIn('a', 11);
    watch(readablePair().near, AE_READABLE);
    passAt(SECOND);
    assert_int_equal(timedOut, 1000);
    pass();
    pass();
    assert_int_equal(timedOut, 2500);
    assert_log("rrra");
}

enum { THREADS = 3, JOBS_EACH = 2000 };

static Job jobs[THREADS][JOBS_EACH];
static int finished;

void finishJob(aeEventLoop *eventLoop, Job *job) {
    assert_int_equal(++job->timesFinished, 1);
    if (++finished == THREADS * JOBS_EACH) aeStop(eventLoop);
}

static void *work(void *share) {
    for (int i = 0; i < JOBS_EACH; i++) handBack(loop, (Job *)share + i);
    return NULL;
}

TEST(everyJobComesBackOnce) {
    pthread_t threads[THREADS];
    sys.realSleep = true;
    assert_int_equal(aeSetWakeUpProc(loop, finishJobs, NULL), AE_OK);
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, jobs[i]);
    aeMain(loop);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    assert_int_equal(finished, THREADS * JOBS_EACH);
}

static void sendSigterm(aeEventLoop *eventLoop) {
    (void)eventLoop;
    raise(SIGTERM);
}

TEST(signalJustBeforeThePollStopsTheLoop) {
    aeSetBeforeSleepProc(loop, sendSigterm);
    assert_int_equal(runUntilSigterm(loop), AE_OK);
    assert_int_equal(sys.sleeps, 0);
    signal(SIGTERM, SIG_DFL);
}

static Pair report;

static void reportAndStop(Probe *self) {
    (void)self;
    assert_int_equal(write(report.far, "x", 1), 1);
    aeStop(loop);
}

TEST(workerRunsItsTimersAndLeavesTheParentsDescriptorAlone) {
    int fd = readablePair().near;
    report = socketPair();
    watch(fd, AE_READABLE);
    timerIn('a', 10)->onRun = reportAndStop;
    awaitChild(startWorker(loop, fd));
    assert_int_equal(aeWait(report.near, AE_READABLE, 0), AE_READABLE);
    pass();
    assert_log("r");
}

TEST(outerLoopWithALimitDoesNotSleepOnAFinalizer) {
    aeSetTimersPerPass(loop, INT_MAX);
    stopProbe(finalizedTimerIn('a', 1000)->name);
    runOuterLoopOnce(loop);
    assert_log("A");
    assert_int_equal(sys.sleeps, 0);
}

TEST(outerLoopWakesForDeadlinesAndDescriptorsAndDoesNotSpin) {
    timerAt('a', 2500 * US);
    timerAt('b', 1000 * HOUR);
    assert_int_equal(runOuterLoopOnce(loop), 1);
    assert_int_equal(sys.now, 3 * MS);
    assert_int_equal(runOuterLoopOnce(loop), 0);
    assert_int_equal(sys.lastWait, INT_MAX * MS);
    watch(readablePair().near, AE_READABLE);
    assert_int_equal(runOuterLoopOnce(loop), 1);
    assert_int_equal(sys.sleeps, 2);
    assert_log("ar");
}
