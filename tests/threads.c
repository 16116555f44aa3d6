/* For ThreadSanitizer: a loop per thread, the lock that Redis drops between the hooks, wake-ups. */
#include <ae.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cmocka.h>

enum { THREADS = 4, TIMERS = 5000, POSTS = 300 };

typedef struct Worker {
    pthread_t thread;
    aeEventLoop *loop;
    int fds[2], runs, reads;
} Worker;

static int tick(aeEventLoop *loop, long long id, void *data) {
    Worker *worker = data;
    (void)id;
    if (++worker->runs == TIMERS && write(worker->fds[1], "x", 1) != 1) aeStop(loop);
    return AE_NOMORE;
}

static void finish(aeEventLoop *loop, int fd, void *data, int mask) {
    (void)fd, (void)mask;
    ((Worker *)data)->reads++;
    aeStop(loop);
}

static void workerOpen(Worker *worker) {
    worker->loop = aeCreateEventLoop(64);
    socketpair(AF_UNIX, SOCK_STREAM, 0, worker->fds);
    aeCreateFileEvent(worker->loop, worker->fds[0], AE_READABLE, finish, worker);
}

static void workerClose(const Worker *worker) {
    aeDeleteEventLoop(worker->loop);
    close(worker->fds[0]);
    close(worker->fds[1]);
}

static void *runOwnLoop(void *data) {
    Worker *worker = data;
    workerOpen(worker);
    for (int i = 0; i < TIMERS; i++) aeCreateTimeEvent(worker->loop, i / 250, tick, worker, NULL);
    aeMain(worker->loop);
    workerClose(worker);
    return NULL;
}

static void separateLoopsShareNothing(void **state) {
    Worker workers[THREADS] = {{0}};
    (void)state;
    for (int i = 0; i < THREADS; i++)
        pthread_create(&workers[i].thread, NULL, runOwnLoop, &workers[i]);
    for (int i = 0; i < THREADS; i++) pthread_join(workers[i].thread, NULL);
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(workers[i].runs, TIMERS);
        assert_int_equal(workers[i].reads, 1);
    }
}

static pthread_mutex_t bigLock = PTHREAD_MUTEX_INITIALIZER;

static void unlock(aeEventLoop *loop) {
    (void)loop;
    pthread_mutex_unlock(&bigLock);
}

static void lock(aeEventLoop *loop) {
    (void)loop;
    pthread_mutex_lock(&bigLock);
}

static void runWithTheLockDroppedInEachSleep(Worker *worker, void *(*otherThread)(void *)) {
    aeSetBeforeSleepProc(worker->loop, unlock);
    aeSetAfterSleepProc(worker->loop, lock);
    lock(NULL);
    pthread_create(&worker->thread, NULL, otherThread, worker);
    aeMain(worker->loop);
    unlock(NULL);
    pthread_join(worker->thread, NULL);
}

static int housekeep(aeEventLoop *loop, long long id, void *data) {
    (void)loop, (void)id, (void)data;
    return 1;
}

static long long crowd[TIMERS];

/* As a Redis module's thread does while the loop sleeps. */
static void *addTimersUnderTheLock(void *data) {
    Worker *worker = data;
    for (int i = 0; i < TIMERS; i++) {
        lock(NULL);
        aeRescheduleTimeEvent(worker->loop, crowd[i], 3600000);
        aeDeleteTimeEvent(worker->loop, aeCreateTimeEvent(worker->loop, 9, tick, worker, NULL));
        aeCreateTimeEvent(worker->loop, i % 3, tick, worker, NULL);
        unlock(NULL);
        if (i % 100 == 0) usleep(300);
    }
    return NULL;
}

static void timersMayChangeBetweenTheHooks(void **state) {
    Worker worker = {0};
    (void)state;
    workerOpen(&worker);
    aeCreateTimeEvent(worker.loop, 1, housekeep, NULL, NULL);
    for (int i = 0; i < TIMERS; i++)
        crowd[i] = aeCreateTimeEvent(worker.loop, 1800000, tick, &worker, NULL);
    runWithTheLockDroppedInEachSleep(&worker, addTimersUnderTheLock);
    assert_int_equal(worker.runs, TIMERS);
    workerClose(&worker);
}

static aeTimer owned[TIMERS];

static void tickOwned(aeEventLoop *loop, aeTimer *timer) {
    tick(loop, 0, timer->data);
}

static void *startOwnedTimersUnderTheLock(void *data) {
    Worker *worker = data;
    for (int i = 0; i < TIMERS; i++) {
        lock(NULL);
        aeTimerStart(worker->loop, &owned[i], 3600 * AE_SECOND);
        if (i % 2) aeTimerStop(worker->loop, &owned[i]);
        aeTimerStart(worker->loop, &owned[i], i % 3 * AE_MILLISECOND);
        unlock(NULL);
        if (i % 100 == 0) usleep(300);
    }
    return NULL;
}

static void ownedTimersMayChangeBetweenTheHooks(void **state) {
    Worker worker = {0};
    (void)state;
    workerOpen(&worker);
    aeCreateTimeEvent(worker.loop, 1, housekeep, NULL, NULL);
    for (int i = 0; i < TIMERS; i++) {
        aeTimerInit(&owned[i], tickOwned, &worker);
        aeTimerStart(worker.loop, &owned[i], 1800 * AE_SECOND);
    }
    runWithTheLockDroppedInEachSleep(&worker, startOwnedTimersUnderTheLock);
    assert_int_equal(worker.runs, TIMERS);
    assert_int_equal(aeCountTimeEvents(worker.loop), 1);
    workerClose(&worker);
}

static int posted, seen;

static void noteWhatWasPosted(aeEventLoop *loop, void *data) {
    (void)data;
    int count = __atomic_load_n(&posted, __ATOMIC_ACQUIRE);
    __atomic_store_n(&seen, count, __ATOMIC_RELEASE);
    if (count == THREADS * POSTS) aeStop(loop);
}

/* Each post waits to be seen, so a lost wake-up is a hang. */
static void *postOneAtATime(void *loop) {
    for (int i = 0; i < POSTS; i++) {
        int count = __atomic_add_fetch(&posted, 1, __ATOMIC_RELEASE);
        aeWakeUp(loop);
        while (__atomic_load_n(&seen, __ATOMIC_ACQUIRE) < count) usleep(1);
    }
    return NULL;
}

static void noWakeUpIsLost(void **state) {
    pthread_t threads[THREADS];
    aeEventLoop *loop = aeCreateEventLoop(1);
    (void)state;
    assert_int_equal(aeSetWakeUpProc(loop, noteWhatWasPosted, NULL), AE_OK);
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, postOneAtATime, loop);
    aeMain(loop);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    assert_int_equal(seen, THREADS * POSTS);
    aeDeleteEventLoop(loop);
}

static void doNothing(aeEventLoop *loop, void *data) {
    (void)loop, (void)data;
}

static int countAndStop(aeEventLoop *loop, long long id, void *data) {
    (void)id;
    aeStop(loop);
    ++*(int *)data;
    return AE_NOMORE;
}

static void *addATimerAndWake(void *data) {
    Worker *worker = data;
    lock(NULL);
    aeCreateTimeEvent(worker->loop, 10, countAndStop, &worker->runs, NULL);
    unlock(NULL);
    aeWakeUp(worker->loop);
    return NULL;
}

/* The loop has no other timer, so without the wake-up it would sleep for ever. */
static void wakeUpMakesASleepingLoopSeeANewTimer(void **state) {
    Worker worker = {.loop = aeCreateEventLoop(1)};
    (void)state;
    aeSetWakeUpProc(worker.loop, doNothing, NULL);
    runWithTheLockDroppedInEachSleep(&worker, addATimerAndWake);
    assert_int_equal(worker.runs, 1);
    aeDeleteEventLoop(worker.loop);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(separateLoopsShareNothing),
                                       cmocka_unit_test(timersMayChangeBetweenTheHooks),
                                       cmocka_unit_test(ownedTimersMayChangeBetweenTheHooks),
                                       cmocka_unit_test(noWakeUpIsLost),
                                       cmocka_unit_test(wakeUpMakesASleepingLoopSeeANewTimer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
