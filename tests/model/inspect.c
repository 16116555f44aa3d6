/* The library, with its checks let out. */
#include "../../ae/ae.c"

#include "model.h"

static void countNode(Node *node, void *count) {
    (void)node;
    ++*(size_t *)count;
}

static bool timersAreSound(TimerQueue *timers, size_t count) {
    size_t due = 0;
    dueVisit(&timers->due, countNode, &due);
    return due <= count && queueCheck(&timers->queue, count - due);
}

long long loopNearest(aeEventLoop *loop) {
    return timerQueueNearest(&timersOf(loop)->queue);
}

long long loopLookAhead(aeEventLoop *loop, long long until) {
    return timerQueueLookAhead(&timersOf(loop)->queue, until);
}

size_t loopCountByVisiting(aeEventLoop *loop) {
    size_t count = 0;
    timerQueueVisit(&timersOf(loop)->queue, countNode, &count);
    return count;
}

bool loopIsSound(aeEventLoop *loop, size_t count) {
    return timersAreSound(&timersOf(loop)->queue, count);
}

bool queueIsSound(aeTimerQueue *queue, size_t count) {
    size_t setAside = 0;
    ringVisit(&queue->never, countNode, &setAside);
    dueVisit(&queue->popped, countNode, &setAside);
    return timersAreSound(&queue->timers, count - setAside);
}
