/* The timer queue with no loop. */
#include "fixture.h"

#include <ae_timer_queue.h>
#include <string.h>

enum { TIMERS = 1000 };

static aeTimerQueue *queue;
static aeTimer timers[TIMERS];

static void createQueue(long long now) {
    memset(timers, 0, sizeof timers); /* so they have no callback */
    queue = aeTimerQueueCreate(now);
    assert_non_null(queue);
}

static void add(char name, long long deadline) {
    assert_int_equal(aeTimerQueueAdd(queue, &timers[name - 'a'], deadline), 0);
}

static bool logTimer(const aeTimer *timer) {
    if (!timer) return false;
    assert_false(aeTimerIsActive(timer));
    logLetter((char)('a' + (timer - timers)));
    return true;
}

static bool take(long long now) {
    return logTimer(aeTimerQueueTake(queue, now));
}

static bool pop(void) {
    return logTimer(aeTimerQueuePop(queue));
}

static const char *popAll(void) {
    while (pop()) continue;
    return takeLog();
}

static const char *takeAll(long long now) {
    while (take(now)) continue;
    return takeLog();
}

TEST(emptyQueueHasNothingToWaitFor) {
    createQueue(0);
    assert_int_equal(aeTimerQueueRemove(queue, &timers[0]), 0);
    assert_int_equal(aeTimerQueueCount(queue), 0);
    assert_int_equal(aeTimerQueueWakeTime(queue), LLONG_MAX);
    assert_int_equal(aeTimerQueueNearest(queue), LLONG_MAX);
    assert_null(aeTimerQueueTake(queue, LLONG_MAX));
    assert_null(aeTimerQueuePop(queue));
    aeTimerQueueDelete(queue);
    aeTimerQueueDelete(NULL);
}

TEST(queueGivesTimersByDeadlineAndThenByLatestAdd) {
    failCall(CALL_CLOCK, 1, EINVAL);
    createQueue(-HOUR);
    add('d', -5);
    add('c', -9);
    add('e', 0);
    add('b', -5);
    add('a', -6);
    add('c', -5);
    add('d', -5);
    assert_string_equal(takeAll(-7), "");
    assert_string_equal(takeAll(-1), "abcd");
    assert_int_equal(aeTimerDeadline(&timers[0]), -6);
    assert_true(faultIsPending()); /* no clock was read */
    aeTimerQueueDelete(queue);
}

TEST(timerAddedAfterATakeWaitsForNullOrALaterNow) {
    createQueue(0);
    for (const char *name = "abcd"; *name; name++) add(*name, 5);
    take(10);
    add('a', 1);
    take(10);
    take(9);
    take(11);
    add('a', 1);
    assert_int_equal(aeTimerQueueNearest(queue), 1);
    assert_string_equal(takeAll(11), "abcad");
    assert_string_equal(takeAll(11), "a");
    aeTimerQueueDelete(queue);
}

TEST(queueSpansAllTimes) {
    const long long origins[] = {LLONG_MIN, -1, 0, LLONG_MAX - 1, LLONG_MAX};
    for (size_t i = 0; i < sizeof origins / sizeof *origins; i++) {
        createQueue(origins[i]);
        for (int other = 26; other < TIMERS; other++)
            aeTimerQueueAdd(queue, &timers[other], LLONG_MAX);
        add('c', LLONG_MAX - 1);
        add('b', 0);
        add('a', LLONG_MIN);
        assert_int_equal(aeTimerQueueNearest(queue), LLONG_MIN);
        assert_int_equal(aeTimerQueueWakeTime(queue), LLONG_MIN);
        assert_true(take(LLONG_MIN));
        assert_true(take(LLONG_MAX));
        add('b', 0);
        assert_string_equal(takeAll(LLONG_MAX), "abc");
        assert_string_equal(takeAll(LLONG_MAX), "b");
        assert_int_equal(aeTimerQueueCount(queue), TIMERS - 26);
        aeTimerQueueDelete(queue);
    }
}

/* ---- aeTimerQueuePop ---- */

TEST(popKeepsTheOrderOfTakeAndGivesEveryDeadline) {
    createQueue(HOUR);
    add('h', LLONG_MAX);
    add('d', 5);
    add('f', LLONG_MAX - 1);
    add('g', LLONG_MAX);
    add('b', 2 * HOUR);
    add('e', 2 * HOUR);
    add('c', 5);
    add('a', LLONG_MIN);
    add('b', -1);
    add('d', 5);
    add('h', LLONG_MAX);
    assert_string_equal(popAll(), "abcdefgh");
    assert_int_equal(aeTimerDeadline(&timers['e' - 'a']), 2 * HOUR);
    assert_int_equal(aeTimerQueueCount(queue), 0);
    aeTimerQueueDelete(queue);
}

TEST(popKeepsTheOrderOfManyTies) {
    const long long deadlines[] = {-1, SECOND, LLONG_MAX};
    createQueue(0);
    for (int i = 0; i < 3 * (TIMERS / 3); i++) aeTimerQueueAdd(queue, &timers[i], deadlines[i % 3]);
    for (int tie = 0; tie < 3; tie++)
        for (int i = 0; i < TIMERS / 3; i++)
            assert_ptr_equal(aeTimerQueuePop(queue), &timers[3 * i + tie]);
    assert_null(aeTimerQueuePop(queue));
    aeTimerQueueDelete(queue);
}

TEST(popAndTakeMayAlternate) {
    createQueue(0);
    for (const char *name = "bdefh"; *name; name++) add(*name, *name);
    take('e');
    add('c', 'c'); /* Take would keep it waiting, but Pop does not */
    pop();
    pop();
    take('e');
    assert_false(take('e'));
    pop();
    assert_false(take('g'));
    add('g', 'g');
    add('a', 'a');
    take('a');
    assert_string_equal(popAll(), "bcdefagh");
    aeTimerQueueDelete(queue);
}

TEST(loopOverTakeEndsWhateverItsBodyCalls) {
    createQueue(0);
    add('a', 5);
    take(10);
    add('a', 2);
    add('b', 1);
    pop();
    assert_int_equal(aeTimerQueueNearest(queue), 2);
    assert_false(take(10));
    assert_string_equal(takeAll(10), "aba");
    aeTimerQueueDelete(queue);
}

/* ---- A `now` that falls ---- */

static void expectTimersOnTime(long long from) {
    add('b', from + 30 * SECOND);
    add('a', from + MS);
    assert_string_equal(takeAll(from + MS - 1), "");
    assert_int_equal(aeTimerQueueWakeTime(queue), from + MS);
    assert_string_equal(takeAll(from + 30 * SECOND - 1), "a");
    assert_string_equal(takeAll(from + 30 * SECOND), "b");
}

TEST(takeIsNeverEarlyWhateverCameBefore) {
    const long long farTimes[] = {HOUR, LLONG_MAX - 1, LLONG_MAX};
    for (size_t i = 0; i < sizeof farTimes / sizeof *farTimes; i++) {
        createQueue(farTimes[i]);
        expectTimersOnTime(0);
        assert_null(aeTimerQueueTake(queue, farTimes[i]));
        expectTimersOnTime(LLONG_MIN);
        add('c', SECOND);
        assert_string_equal(takeAll(farTimes[i]), "c");
        expectTimersOnTime(0);
        add('c', farTimes[i]);
        assert_string_equal(popAll(), "c");
        expectTimersOnTime(-HOUR);
        add('c', LLONG_MAX); /* so this time the queue is never empty */
        assert_null(aeTimerQueueTake(queue, farTimes[i]));
        expectTimersOnTime(0);
        aeTimerQueueDelete(queue);
    }
}

TEST(timerThatWasDueForAHigherNowWaitsForItsDeadline) {
    createQueue(0);
    for (const char *name = "abde"; *name; name++) add(*name, *name);
    take(LLONG_MAX);
    assert_string_equal(takeAll('c'), "ab");
    add('c', 'c');
    assert_int_equal(aeTimerQueueWakeTime(queue), 'c');
    assert_string_equal(takeAll('d'), "cd");
    assert_string_equal(popAll(), "e");
    aeTimerQueueDelete(queue);
}

/* ---- The wake time ---- */

/* Some queues have work to do before the hour: a crowded bucket, and postponed timers. */
TEST(wakeTimeIsNotBeforeTheLatestTakeWhileNothingIsDue) {
    for (long long left = HOUR; left > 0; left = left / 4 * 3 - MS) {
        createQueue(0);
        for (int i = 0; i < TIMERS; i++) {
            if (i % 8 == 0) aeTimerQueueAdd(queue, &timers[i], i * SECOND);
            aeTimerQueueAdd(queue, &timers[i], HOUR + i);
        }
        assert_null(aeTimerQueueTake(queue, HOUR - left));
        assert_in_range(aeTimerQueueWakeTime(queue), HOUR - left, HOUR);
        add('a', 0);
        assert_true(aeTimerQueueWakeTime(queue) <= 0);
        aeTimerQueueRemove(queue, &timers[0]);
        assert_in_range(aeTimerQueueWakeTime(queue), HOUR - left, HOUR + 1);
        aeTimerQueueDelete(queue);
    }
}

static void followTheWakeTimeToPostponedTimers(void) {
    for (int i = 0; i < 2 * TIMERS; i++)
        aeTimerQueueAdd(queue, &timers[i % TIMERS], i < TIMERS ? SECOND + i : HOUR + i * MS);
    for (int wakeUps = 0; aeTimerQueueCount(queue); wakeUps++) {
        long long now = aeTimerQueueWakeTime(queue);
        for (aeTimer *timer; (timer = aeTimerQueueTake(queue, now));)
            assert_int_equal(aeTimerDeadline(timer), now);
        assert_true(wakeUps < 3 * TIMERS);
    }
}

TEST(followingTheWakeTimeReachesEachTimerOnTimeAlsoAfterADrain) {
    createQueue(0);
    followTheWakeTimeToPostponedTimers();
    assert_null(aeTimerQueueTake(queue, LLONG_MAX));
    followTheWakeTimeToPostponedTimers();
    aeTimerQueueDelete(queue);
}
