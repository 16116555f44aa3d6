/* A timer that looks active, but is not this loop's or queue's, is refused and harms nothing. */
#include "fixture.h"

#include <string.h>
#include <sys/mman.h>

enum { CROWD = 300 };

/* A loop or a timer queue: exactly one of the two is set. */
typedef struct Home {
    aeEventLoop *loop;
    aeTimerQueue *queue;
} Home;

static Home openHome(bool isLoop) {
    Home home = {NULL, NULL};
    sys.now = 0;
    if (isLoop) {
        assert_non_null(home.loop = aeCreateEventLoop(1));
        aeSetClock(home.loop, virtualClock, NULL);
    } else {
        assert_non_null(home.queue = aeTimerQueueCreate(0));
    }
    return home;
}

static void closeHome(Home home) {
    aeDeleteEventLoop(home.loop);
    aeTimerQueueDelete(home.queue);
}

static size_t countOf(Home home) {
    return home.loop ? aeCountTimeEvents(home.loop) : aeTimerQueueCount(home.queue);
}

static void start(Home home, aeTimer *timer, long long deadline) {
    assert_int_equal(home.loop ? aeTimerStartAt(home.loop, timer, deadline)
                               : aeTimerQueueAdd(home.queue, timer, deadline),
                     0);
}

static void stop(Home home, aeTimer *timer) {
    assert_int_equal(
        home.loop ? aeTimerStop(home.loop, timer) : aeTimerQueueRemove(home.queue, timer), 0);
}

static aeTimer *lastRun;

static void noteRun(aeEventLoop *eventLoop, aeTimer *timer) {
    (void)eventLoop;
    lastRun = timer;
}

/* Runs or takes one timer. Any others that are due stay due. */
static aeTimer *next(Home home, long long now) {
    if (home.queue) return aeTimerQueueTake(home.queue, now);
    sys.now = now;
    lastRun = NULL;
    aeSetTimersPerPass(home.loop, 1);
    aeProcessEvents(home.loop, AE_TIME_EVENTS | AE_DONT_WAIT);
    return lastRun;
}

static void expectRefused(Home home, aeTimer *timer) {
    unsigned char before[sizeof *timer];
    size_t count = countOf(home);
    memcpy(before, timer, sizeof before);
    /* An earlier deadline, the same and a later one take different paths. */
    for (long long shift = -1; shift <= 1; shift++) {
        long long deadline = aeTimerDeadline(timer) + shift * HOUR;
        if (home.loop)
            assert_fails(aeTimerStartAt(home.loop, timer, deadline), EINVAL);
        else
            assert_int_equal(aeTimerQueueAdd(home.queue, timer, deadline), -1);
    }
    if (home.loop) {
        assert_fails(aeTimerStart(home.loop, timer, 9 * HOUR), EINVAL);
        assert_fails(aeTimerStop(home.loop, timer), EINVAL);
    } else {
        assert_int_equal(aeTimerQueueRemove(home.queue, timer), -1);
    }
    assert_memory_equal(timer, before, sizeof before);
    assert_int_equal(countOf(home), count);
}

static void expectUsableAfterInit(Home home, aeTimer *timer) {
    aeTimerInit(timer, noteRun, NULL);
    start(home, timer, -1);
    assert_ptr_equal(next(home, 9 * HOUR), timer);
}

/* Timers in every state, in the order in which they run. The first has run, a third are due, a
 * third are waiting, and the last third have been postponed. */
static void startCrowd(Home home, aeTimer *crowd) {
    for (int i = 0; i < CROWD; i++) {
        aeTimerInit(&crowd[i], noteRun, NULL);
        start(home, &crowd[i], i < CROWD / 3 ? i : SECOND + i);
    }
    for (int i = 2 * CROWD / 3; i < CROWD; i++) start(home, &crowd[i], HOUR + i);
    assert_ptr_equal(next(home, MS), &crowd[0]);
}

static void expectCrowdUnharmed(Home home, aeTimer *crowd) {
    for (int i = 1; i < CROWD; i++) assert_ptr_equal(next(home, 2 * HOUR), &crowd[i]);
    assert_null(next(home, 9 * HOUR));
    assert_int_equal(countOf(home), 0);
}

static aeTimer originals[CROWD], others[CROWD];

TEST(timerOfAnotherLoopOrQueueIsRefused) {
    for (int kinds = 0; kinds < 4; kinds++) {
        Home home = openHome(kinds & 1), other = openHome(kinds & 2);
        startCrowd(home, originals);
        expectRefused(other, &originals[1]); /* while the other is empty */
        startCrowd(other, others);
        for (int i = 1; i < CROWD; i++) expectRefused(other, &originals[i]);
        expectCrowdUnharmed(home, originals);
        expectCrowdUnharmed(other, others);
        closeHome(home);
        closeHome(other);
    }
}

TEST(timerThatWasStoppedMayGoToAnotherLoopOrQueue) {
    for (int kinds = 0; kinds < 4; kinds++) {
        Home home = openHome(kinds & 1), other = openHome(kinds & 2);
        aeTimerInit(originals, noteRun, NULL);
        start(home, originals, HOUR);
        stop(home, originals);
        stop(other, originals);
        start(other, originals, SECOND);
        expectRefused(home, originals);
        assert_ptr_equal(next(other, SECOND), originals);
        closeHome(home);
        closeHome(other);
    }
}

TEST(copyOfAnActiveTimerIsRefusedAlsoAfterTheOriginalHasRun) {
    for (int isLoop = 0; isLoop < 2; isLoop++) {
        Home home = openHome(isLoop);
        startCrowd(home, originals);
        memcpy(others, originals, sizeof others);
        for (int i = 1; i < CROWD; i++) expectRefused(home, &others[i]);
        expectCrowdUnharmed(home, originals);
        for (int i = 1; i < CROWD; i++) expectRefused(home, &others[i]);
        expectUsableAfterInit(home, &others[1]);
        closeHome(home);
    }
}

/* As realloc leaves things when it moves an array: the old place is gone. */
TEST(refusalOfAMovedTimerTouchesNeitherTheOldPlaceNorItsNeighbours) {
    for (int isLoop = 0; isLoop < 2; isLoop++) {
        Home home = openHome(isLoop);
        aeTimer *old =
            mmap(NULL, sizeof others, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        startCrowd(home, old);
        memcpy(others, old, sizeof others);
        assert_int_equal(mprotect(old, sizeof others, PROT_NONE), 0);
        for (int i = 1; i < CROWD; i++) expectRefused(home, &others[i]);
        closeHome(home);
        munmap(old, sizeof others);
    }
}

TEST(timerThatIsCopiedAwayAndStraightBackIsTheOriginalAgain) {
    for (int isLoop = 0; isLoop < 2; isLoop++) {
        Home home = openHome(isLoop);
        startCrowd(home, originals);
        for (int i = 1; i < CROWD; i++) {
            others[0] = originals[i];
            others[1] = others[0];
            expectRefused(home, &others[0]);
            expectRefused(home, &others[1]);
            originals[i] = others[1];
            start(home, &originals[i], aeTimerDeadline(&originals[i]));
        }
        expectCrowdUnharmed(home, originals);
        closeHome(home);
    }
}

/* A check that merely adds or xors the address and a counter lets one difference cancel the other.
 */
TEST(copyAtANearbyAddressIsRefusedByEveryRecentQueue) {
    enum { QUEUES = 40, PLACES = 32 };
    static long long places[PLACES + sizeof(aeTimer) / sizeof(long long)];
    Home homes[QUEUES];
    for (int i = 0; i < QUEUES; i++) homes[i] = openHome(false);
    for (int from = 0; from < PLACES; from += 5) {
        aeTimer *original = (void *)&places[from], saved;
        aeTimerInit(original, NULL, NULL);
        start(homes[from], original, SECOND);
        saved = *original;
        for (int place = 0; place < PLACES; place++) {
            aeTimer *copy = memcpy(&places[place], &saved, sizeof saved);
            for (int i = 0; i < QUEUES; i++)
                if (place != from || i != from) expectRefused(homes[i], copy);
        }
    }
    for (int i = 0; i < QUEUES; i++) closeHome(homes[i]);
}

/* ---- A timer that outlives its loop or queue ---- */

/* An allocator that can start again, so that each new loop has the address of the last. */
static long double arena[1 << 18];
static size_t arenaUsed;

static void *arenaAllocate(size_t size) {
    void *block = &arena[arenaUsed];
    arenaUsed += size / sizeof *arena + 1;
    assert_true(arenaUsed <= sizeof arena / sizeof *arena);
    return block;
}

static void *arenaReallocate(void *old, size_t size) {
    return memmove(arenaAllocate(size), old, size);
}

static void arenaRelease(void *block) {
    (void)block;
}

TEST(timerThatOutlivedItsLoopOrQueueIsRefusedByEachSuccessorAtItsAddress) {
    deleteLoop();
    aeSetAllocator(arenaAllocate, arenaReallocate, arenaRelease);
    for (int isLoop = 0; isLoop < 2; isLoop++) {
        arenaUsed = 0;
        const Home first = openHome(isLoop);
        startCrowd(first, originals);
        closeHome(first);
        for (int i = 1; i < CROWD; i++) {
            arenaUsed = 0;
            Home successor = openHome(isLoop);
            assert_memory_equal(&successor, &first, sizeof first);
            if (i == 1) startCrowd(successor, others);
            expectRefused(successor, &originals[i]);
            if (i == 1) expectCrowdUnharmed(successor, others);
            expectUsableAfterInit(successor, &originals[i]);
            closeHome(successor);
        }
    }
}

/* Deletes `home` while any read or write of the timers that `prepare` started is a crash. */
static void closeWithTimersOutOfReach(Home home, void (*prepare)(Home, aeTimer *)) {
    aeTimer *crowd =
        mmap(NULL, sizeof others, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    prepare(home, crowd);
    assert_int_equal(mprotect(crowd, sizeof others, PROT_NONE), 0);
    closeHome(home);
    munmap(crowd, sizeof others);
}

/* A queue may leave the unlinking of a stopped timer for its next call. */
static void startCrowdAndStopOne(Home home, aeTimer *crowd) {
    startCrowd(home, crowd);
    stop(home, &crowd[CROWD / 2]);
}

TEST(deletingALoopOrQueueDoesNotTouchItsTimers) {
    closeWithTimersOutOfReach(openHome(true), startCrowdAndStopOne);
    closeWithTimersOutOfReach(openHome(false), startCrowdAndStopOne);
}

static long long ids[CROWD];
static int finalized;

static void tidyUp(aeEventLoop *eventLoop, void *survivor) {
    long long neighbour = ids[((aeTimer *)survivor - others + 1) % CROWD];
    finalized++;
    assert_int_equal(aeTimerStartAt(eventLoop, survivor, 0), AE_OK);
    assert_int_equal(aeTimerStop(eventLoop, survivor), AE_OK);
    aeNextDeadline(eventLoop);
    if (aeRescheduleTimeEventAt(eventLoop, neighbour, SECOND) == AE_OK)
        assert_int_equal(aeDeleteTimeEvent(eventLoop, neighbour), AE_OK);
}

static void startAmongOthers(Home home, aeTimer *crowd) {
    for (int i = 0; i < CROWD; i++) {
        aeTimerInit(&crowd[i], noteRun, NULL);
        aeTimerInit(&others[i], noteRun, NULL);
        start(home, &crowd[i], SECOND + i);
        start(home, &others[i], SECOND + i);
        ids[i] = aeCreateTimeEventAt(home.loop, SECOND + i, countRun, &others[i], tidyUp);
    }
}

TEST(finalizersOfADeletedLoopDoNotReachTimersThatWereFreedFirst) {
    finalized = 0;
    closeWithTimersOutOfReach(openHome(true), startAmongOthers);
    assert_int_equal(finalized, CROWD);
}
