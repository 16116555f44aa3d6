/* The public calls of the timer queue. With the files that it includes, it is a library of its own,
 * in ISO C.
 *
 * A caller's `now` may fall, and aeTimerQueuePop runs ahead of `now`, but a structure's time only
 * rises. So the due list may hold timers whose time has not come, and Take checks each. */
#include "timer_queue.h"

struct aeTimerQueue {
    long long now;       /* of the latest Take */
    long long nowBefore; /* the lower of the two values, when `now` last changed */
    bool taking;         /* the latest Take gave a timer */
    DueList popped; /* what Pop has collected: it may hold timers that Take must not give yet */
    Node never;     /* a ring of the timers for LLONG_MAX, which no structure hands back */
    TimerQueue timers;
};

OPAQUE void aeTimerInit(aeTimer *timer, aeTimerCallback *callback, void *data) {
    timer->data = data;
    timer->callback = callback;
    memset(&timer->node, 0, sizeof timer->node);
}

OPAQUE int aeTimerIsActive(const aeTimer *timer) {
    return timerIsActive(timer);
}

OPAQUE long long aeTimerDeadline(const aeTimer *timer) {
    const Node *node = (const void *)&timer->node;
    return node->deadline;
}

aeTimerQueue *aeTimerQueueCreate(long long now) {
    aeTimerQueue *queue = memoryAllocate(sizeof *queue);
    if (!queue) return NULL;
    timerQueueInit(&queue->timers, now);
    queue->now = queue->nowBefore = now;
    queue->taking = false;
    dueInit(&queue->popped);
    ringInit(&queue->never);
    return queue;
}

void aeTimerQueueDelete(aeTimerQueue *queue) {
    if (queue) timerQueueDestroy(&queue->timers);
    memoryRelease(queue);
}

/* An empty structure's time may have run ahead of the caller's, by Pop or by a Take that was meant
 * to drain it. Every new timer would then be overdue there, and go the slow way through the due
 * list. So a jump of over a second is undone, at the cost of making a new empty structure. */
OUT_OF_LINE void restartIfAhead(aeTimerQueue *queue, long long deadline) {
    long long time = queue->timers.now, before = earlierOf(queue->nowBefore, time);
    if (time <= deadline && (uint64_t)time - (uint64_t)before <= (uint64_t)AE_SECOND) return;
    timerQueueRestart(&queue->timers, earlierOf(before, deadline));
}

RARE void setAsideForEver(aeTimerQueue *queue, Node *node) {
    timerQueueUnlink(&queue->timers, node);
    nodeSetState(node, NODE_DUE);
    ringInsertBefore(&queue->never, node);
}

OPAQUE int aeTimerQueueAdd(aeTimerQueue *queue, aeTimer *timer, long long deadline) {
    if (!queue->timers.count) restartIfAhead(queue, deadline);
    if (timerStart(&queue->timers, timer, deadline, queue->now) != TIMER_STARTED) return -1;
    if (deadline == NEVER) setAsideForEver(queue, nodeOfTimer(timer));
    return 0;
}

OPAQUE int aeTimerQueueRemove(aeTimerQueue *queue, aeTimer *timer) {
    if (!timerIsActive(timer)) return 0;
    if (!timerIsInQueue(&queue->timers, timer)) return -1;
    timerStop(&queue->timers, timer);
    return 0;
}

HOT aeTimer *handBack(aeTimerQueue *queue, Node *node) {
    timerStop(&queue->timers, timerOfNode(node));
    return timerOfNode(node);
}

OPAQUE aeTimer *aeTimerQueueTake(aeTimerQueue *queue, long long now) {
    TimerQueue *timers = &queue->timers;
    if (!queue->taking || now > queue->now) {
        if (dueFirstDeadline(&queue->popped) <= now) dueMoveUpTo(&timers->due, &queue->popped, now);
        timerQueueCollect(timers, now, &timers->due);
    }
    if (now != queue->now) queue->nowBefore = earlierOf(queue->now, now);
    queue->now = now;
    Node *node = timerQueueFirstDue(timers);
    queue->taking = node && node->deadline <= now;
    return queue->taking ? handBack(queue, node) : NULL;
}

HOT Node *firstCollected(aeTimerQueue *queue) {
    Node *due = timerQueueFirstDue(&queue->timers), *popped = dueFirst(&queue->popped);
    return !due || (popped && nodeRunsBefore(popped, due)) ? popped : due;
}

OPAQUE aeTimer *aeTimerQueuePop(aeTimerQueue *queue) {
    long long nearest = queueNearest(&queue->timers.queue);
    Node *node = firstCollected(queue);
    if (nearest != NEVER && (!node || nearest <= node->deadline)) {
        timerQueueCollect(&queue->timers, nearest, &queue->popped);
        node = firstCollected(queue);
    }
    if (node) return handBack(queue, node);
    return ringIsEmpty(&queue->never) ? NULL : handBack(queue, ringNext(&queue->never));
}

long long aeTimerQueueWakeTime(aeTimerQueue *queue) {
    return earlierOf(dueFirstDeadline(&queue->popped),
                     timerQueueWakeTime(&queue->timers, queue->now));
}

long long aeTimerQueueNearest(aeTimerQueue *queue) {
    return earlierOf(dueFirstDeadline(&queue->popped), timerQueueNearest(&queue->timers));
}

size_t aeTimerQueueCount(const aeTimerQueue *queue) {
    return queue->timers.count;
}
