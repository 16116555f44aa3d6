/* An inactive timer is a plain value. These tests bite where the compiler sees the library's code
 * beside the caller's: in one unit, and under link-time optimisation. If the library then reaches a
 * timer's bytes through a type of its own, the compiler may drop or reorder the caller's copy. */
#include "fixture.h"

#include <string.h>

#define NOINLINE __attribute__((noinline))

typedef struct Session {
    int number;
    aeTimer idle;
} Session;

static Session sessions[2];

static void logSession(aeEventLoop *eventLoop, aeTimer *timer) {
    (void)eventLoop;
    logLetter((char)('a' + (timer == &sessions[1].idle)));
}

static Session newSession(int number) {
    Session session;
    session.number = number;
    aeTimerInit(&session.idle, logSession, sessions);
    return session;
}

NOINLINE static void assignNewSession(Session *session) {
    *session = newSession(3);
}

TEST(newTimerMayBeAssignedOverAnyBytes) {
    for (int byte = 0; byte < 256; byte += 0x11) {
        memset(sessions, byte, sizeof sessions);
        assignNewSession(&sessions[0]);
        assert_false(aeTimerIsActive(&sessions[0].idle));
        assert_ptr_equal(sessions[0].idle.data, sessions);
        assert_int_equal(aeTimerStart(loop, &sessions[0].idle, 0), AE_OK);
        assert_int_equal(aeCountTimeEvents(loop), 1);
        pass();
        assert_log("a");
    }
}

static Session idleSession(void) {
    Session session;
    session.number = 3;
    aeTimerInit(&session.idle, NULL, NULL);
    return session;
}

NOINLINE static void assignIdleSession(Session *session) {
    *session = idleSession();
}

/* The old bytes are a constant here, which the compiler would carry past the assignment. */
TEST(newTimerMayBeAssignedOverKnownBytes) {
    static Session session;
    memset(&session, 0x11, sizeof session);
    assignIdleSession(&session);
    assert_false(aeTimerIsActive(&session.idle));
}

NOINLINE static bool isActiveOnceAssigned(aeTimer *to, const aeTimer *from) {
    bool before = aeTimerIsActive(to);
    *to = *from;
    return before && aeTimerIsActive(to);
}

NOINLINE static bool isActiveOnceZeroed(aeTimer *timer) {
    const aeTimer zero = {0};
    bool before = aeTimerIsActive(timer);
    *timer = zero;
    return before && aeTimerIsActive(timer);
}

/* The two timers outlive their loop, so they read as active until they are overwritten. */
TEST(libraryReadsWhatWasJustAssigned) {
    const Session fresh = newSession(0);
    for (int i = 0; i < 2; i++) {
        assignNewSession(&sessions[i]);
        aeTimerStartAt(loop, &sessions[i].idle, HOUR);
    }
    replaceLoop();
    assert_false(isActiveOnceAssigned(&sessions[0].idle, &fresh.idle));
    assert_false(isActiveOnceZeroed(&sessions[1].idle));
}

NOINLINE static void stopAndMove(Session *to, Session *from) {
    aeTimerStop(loop, &from->idle);
    *to = *from;
}

TEST(stoppedTimerMayBeMovedAndStartedInItsNewPlace) {
    assignNewSession(&sessions[0]);
    aeTimerStartAt(loop, &sessions[0].idle, 7);
    stopAndMove(&sessions[1], &sessions[0]);
    assert_false(aeTimerIsActive(&sessions[1].idle));
    assert_int_equal(aeTimerDeadline(&sessions[1].idle), 7);
    assert_int_equal(aeTimerStartAt(loop, &sessions[1].idle, 8), AE_OK);
    assert_int_equal(aeTimerStartAt(loop, &sessions[0].idle, 9), AE_OK);
    passAt(MS);
    assert_log("ba");
}

static void moveToTheOtherSession(aeEventLoop *eventLoop, aeTimer *timer) {
    (void)eventLoop;
    sessions[1].idle = *timer;
}

TEST(timerThatHasRunMayBeCopiedInItsCallbackAndAfterThePass) {
    aeTimer timer;
    aeTimerInit(&timer, moveToTheOtherSession, NULL);
    aeTimerStartAt(loop, &timer, 0);
    assert_int_equal(aeProcessEvents(loop, AE_TIME_EVENTS | AE_DONT_WAIT), 1);
    sessions[0].idle = timer;
    assert_false(aeTimerIsActive(&sessions[0].idle));
    assert_false(aeTimerIsActive(&sessions[1].idle));
}

NOINLINE static aeTimer copyAfterAStay(aeTimerQueue *queue, long long deadline, bool taken) {
    aeTimer timer;
    aeTimerInit(&timer, NULL, NULL);
    aeTimerQueueAdd(queue, &timer, deadline);
    if (taken)
        aeTimerQueueTake(queue, deadline);
    else
        aeTimerQueueRemove(queue, &timer);
    return timer;
}

TEST(timerThatLeftAQueueMayBeReturnedByValue) {
    aeTimerQueue *queue = aeTimerQueueCreate(0);
    for (int taken = 0; taken < 2; taken++) {
        memset(sessions, 0x11, sizeof sessions);
        sessions[0].idle = copyAfterAStay(queue, SECOND + taken, taken);
        assert_false(aeTimerIsActive(&sessions[0].idle));
        assert_int_equal(aeTimerDeadline(&sessions[0].idle), SECOND + taken);
        assert_int_equal(aeTimerQueueAdd(queue, &sessions[0].idle, HOUR), 0);
        assert_ptr_equal(aeTimerQueuePop(queue), &sessions[0].idle);
        assert_int_equal(aeTimerQueueCount(queue), 0);
    }
    aeTimerQueueDelete(queue);
}
