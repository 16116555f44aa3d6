/* The real clock and real sleeps. These check that nothing is early or lost, never how fast. */
#include "fixture.h"

#include <signal.h>
#include <sys/time.h>
#include <time.h>

enum { TIMERS = 200 };

static long long deadlines[TIMERS];
static int runs;
static volatile sig_atomic_t signals;

static long long realNow(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

static int checkRun(aeEventLoop *eventLoop, long long id, void *deadline) {
    (void)id;
    assert_ptr_equal(deadline, &deadlines[runs]);
    assert_true(realNow() >= deadlines[runs]);
    if (++runs == TIMERS) aeStop(eventLoop);
    return AE_NOMORE;
}

static void runRealTimers(void) {
    deleteLoop();
    loop = aeCreateEventLoop(SETSIZE);
    sys.realSleep = true;
    runs = 0;
    for (int i = 0; i < TIMERS; i++) {
        deadlines[i] = realNow() + (i / 4) * MS;
        aeCreateTimeEvent(loop, i / 4, checkRun, &deadlines[i], NULL);
    }
    aeMain(loop);
    assert_int_equal(runs, TIMERS);
}

TEST(realTimersRunInOrderAndNeverEarly) {
    runRealTimers();
}

static void countSignal(int number) {
    (void)number;
    signals++;
}

TEST(stormOfSignalsLosesNoTimer) {
    struct sigaction action = {.sa_handler = countSignal};
    struct itimerval storm = {{0, 200}, {0, 200}}, calm = {{0, 0}, {0, 0}};
    sigaction(SIGALRM, &action, NULL);
    setitimer(ITIMER_REAL, &storm, NULL);
    runRealTimers();
    setitimer(ITIMER_REAL, &calm, NULL);
    assert_true(signals > 0);
}
