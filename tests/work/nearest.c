/* The exact nearest deadline, and the timer queue's calls that need it, take about as many steps
 * among many timers as among few, on average and whatever comes between two questions. */
#include "counted.h"
#include "fixture.h"
#include "random.h"

#define FEWER 1000
#define MORE 64000

static aeTimer timers[MORE];
static aeTimerQueue *queue;
static int count;
static uint64_t state;

static long long below(long long limit) {
    return (long long)(nextRandom(&state) % (uint64_t)limit);
}

static void fill(long long spread) {
    for (int i = 0; i < count; i++) {
        aeTimerInit(&timers[i], NULL, NULL);
        aeTimerQueueAdd(queue, &timers[i], HOUR + spread * i / count);
    }
}

static long long stepsForEachTurn(void (*turn)(int), int timerCount, long long spread) {
    queue = aeTimerQueueCreate(0);
    count = timerCount;
    state = 1;
    fill(spread);
    steps = 0;
    for (int i = 0; i < count; i++) {
        turn(i);
        aeTimerQueueNearest(queue);
    }
    long long taken = steps / count;
    aeTimerQueueDelete(queue);
    return taken;
}

static void assertCheap(void (*turn)(int)) {
    for (long long spread = 0; spread <= HOUR; spread = spread ? spread * 1000 : MS) {
        long long amongFew = stepsForEachTurn(turn, FEWER, spread);
        assert_in_range(stepsForEachTurn(turn, MORE, spread), 1, 3 * amongFew);
    }
}

#define BETWEEN_QUESTIONS(name)                                                                    \
    static void name##Turn(int i);                                                                 \
    TEST(name) {                                                                                   \
        assertCheap(name##Turn);                                                                   \
    }                                                                                              \
    static void name##Turn(int i)

BETWEEN_QUESTIONS(pushingTheEarliest) {
    aeTimerQueueAdd(queue, &timers[i], 3 * HOUR + i);
}

BETWEEN_QUESTIONS(stoppingTheEarliest) {
    aeTimerQueueRemove(queue, &timers[i]);
}

BETWEEN_QUESTIONS(insertingANewEarliest) {
    aeTimerQueueAdd(queue, &timers[count - 1 - i], HOUR - 1 - i);
}

BETWEEN_QUESTIONS(poppingAndInsertingAmongTheOthers) {
    aeTimer *timer = aeTimerQueuePop(queue);
    aeTimerQueueAdd(queue, timer, aeTimerDeadline(timer) + below(SECOND) + i);
}

/* Overdue timers pile up, which Pop must see and this loop over Take must not. */
static long long stepsToTakeAndPopInTurn(int timerCount) {
    queue = aeTimerQueueCreate(0);
    count = timerCount;
    fill(MS);
    steps = 0;
    for (int i = 0; i < count / 2; i++) {
        assert_ptr_equal(aeTimerQueueTake(queue, 2 * HOUR), &timers[i]);
        aeTimerQueueAdd(queue, &timers[i], i);
        aeTimerQueueAdd(queue, aeTimerQueuePop(queue), count + i);
    }
    long long taken = steps / count;
    aeTimerQueueDelete(queue);
    return taken;
}

TEST(poppingInALoopOverTakeStaysCheap) {
    long long amongFew = stepsToTakeAndPopInTurn(FEWER);
    assert_in_range(stepsToTakeAndPopInTurn(8 * FEWER), 1, 2 * amongFew);
}

static long long stepsToAskForEach(int stride) {
    long long taken = 0;
    queue = aeTimerQueueCreate(0);
    for (int added = 0; added < MORE; added++) {
        int i = (int)((long long)added * stride % MORE);
        aeTimerInit(&timers[i], NULL, NULL);
        aeTimerQueueAdd(queue, &timers[i], HOUR + 10 * MS * i);
    }
    for (int i = 0; i < MORE; i++) {
        long long asking = STEPS_OF(aeTimerQueueNearest(queue));
        if (asking < 100) taken += asking; /* the others sort a bucket */
        aeTimerQueueRemove(queue, &timers[i]);
    }
    aeTimerQueueDelete(queue);
    return taken;
}

/* A wheel's first timers go straight to its front, and stay while the others pass through. */
TEST(scatteredFirstTimersMakeNoQuestionDearer) {
    long long inOrder = stepsToAskForEach(1);
    assert_in_range(stepsToAskForEach(MORE / 16 + 1), 1, inOrder + inOrder / 20);
}

static long long stepsToAskAfter(long long deadline) {
    queue = aeTimerQueueCreate(0);
    count = FEWER;
    fill(-MS);
    aeTimerQueueNearest(queue);
    aeTimerQueueAdd(queue, &timers[0], deadline);
    aeTimerQueueNearest(queue);
    long long taken = STEPS_OF(aeTimerQueueNearest(queue));
    aeTimerQueueDelete(queue);
    return taken;
}

TEST(newEarliestTimerMakesNoQuestionDearer) {
    long long afterALateOne = stepsToAskAfter(2 * HOUR);
    assert_in_range(stepsToAskAfter(SECOND), 1, afterALateOne);
}

/* ---- A queue that has been emptied ---- */

static long long stepsToPushTimersBack(void (*empty)(void)) {
    queue = aeTimerQueueCreate(0);
    count = FEWER;
    state = 1;
    if (empty) fill(HOUR), empty();
    for (int i = 0; i < count; i++) {
        aeTimerInit(&timers[i], NULL, NULL);
        aeTimerQueueAdd(queue, &timers[i], i ? 60 * SECOND - i * MS : 48 * HOUR);
    }
    steps = 0;
    for (long long now = 0; now < 10 * SECOND; now += MS) {
        aeTimerQueueAdd(queue, &timers[below(count)], now + 60 * SECOND);
        assert_null(aeTimerQueueTake(queue, now));
    }
    aeTimerQueueDelete(queue);
    return steps;
}

static void popAll(void) {
    while (aeTimerQueuePop(queue)) continue;
}

static void takeAllAtTheEndOfTime(void) {
    while (aeTimerQueueTake(queue, LLONG_MAX)) continue;
}

static void takeAllTomorrow(void) {
    while (aeTimerQueueTake(queue, 24 * HOUR)) continue;
}

TEST(emptiedQueueIsAsFastAsANewOne) {
    long long fresh = stepsToPushTimersBack(NULL), most = fresh + fresh / 20;
    assert_in_range(stepsToPushTimersBack(popAll), 1, most);
    assert_in_range(stepsToPushTimersBack(takeAllAtTheEndOfTime), 1, most);
    assert_in_range(stepsToPushTimersBack(takeAllTomorrow), 1, most);
}
