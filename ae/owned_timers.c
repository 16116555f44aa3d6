/* The public calls on timers that the caller owns. */
#include "errors.h"
#include "loop.h"

HOT int ownedStart(Timers *timers, aeTimer *timer, long long deadline) {
    StartResult result = timerStart(&timers->queue, timer, deadline, clockNow(&timers->clock));
    if (result == TIMER_STARTED) return AE_OK;
    return errorWith(result == TIMER_IS_FOREIGN ? EINVAL : ENOMEM);
}

OUT_OF_LINE int ownedStartSlowly(Timers *timers, aeTimer *timer, long long deadline) {
    Node *node = nodeOfTimer(timer);
    bool moves = timerIsActive(timer);
    long long before = node->deadline;
    if (timers->closing) {
        if (!moves) return errorWith(ECANCELED);
        if (!timerIsInQueue(&timers->queue, timer)) return errorWith(EINVAL);
        node->deadline = deadline;
        return AE_OK;
    }
    if (ownedStart(timers, timer, deadline) == AE_ERR) return AE_ERR;
    TRACE(traceArm(&timers->trace, node));
    if (moves) timersNoteStop(timers, before);
    timersNoteStart(timers, deadline);
    return AE_OK;
}

OPAQUE int aeTimerStartAt(aeEventLoop *loop, aeTimer *timer, long long deadline) {
    Timers *timers = timersOf(loop);
    if (!timer->callback) return errorWith(EINVAL);
    if (timers->slowPath) return ownedStartSlowly(timers, timer, deadline);
    return ownedStart(timers, timer, deadline);
}

int aeTimerStart(aeEventLoop *loop, aeTimer *timer, long long nanoseconds) {
    return aeTimerStartAt(loop, timer, clockDeadlineIn(&timersOf(loop)->clock, nanoseconds));
}

OUT_OF_LINE int ownedStopSlowly(Timers *timers, aeTimer *timer) {
    Node *node = nodeOfTimer(timer);
    TRACE(traceCancel(&timers->trace, node));
    if (timers->closing) {
        node->tag = NODE_IDLE;
        timerQueueForget(&timers->queue);
    } else {
        timerStop(&timers->queue, timer);
        timersNoteStop(timers, node->deadline);
    }
    return AE_OK;
}

OPAQUE int aeTimerStop(aeEventLoop *loop, aeTimer *timer) {
    Timers *timers = timersOf(loop);
    if (!timerIsActive(timer)) return AE_OK;
    if (!timerIsInQueue(&timers->queue, timer)) return errorWith(EINVAL);
    if (timers->slowPath) return ownedStopSlowly(timers, timer);
    timerStop(&timers->queue, timer);
    return AE_OK;
}
