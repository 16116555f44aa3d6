/* The public calls on timers that the caller owns. */
#include "loop.h"

/* Its own function, so that pushing a timer back saves no registers. */
RARE int ownedAdd(Timers *timers, aeTimer *timer, long long deadline) {
    if (!timer->callback) return errorWith(EINVAL);
    if (timers->closing) return errorWith(ECANCELED);
    if (!timerAdd(&timers->queue, timer, deadline, clockNow(&timers->clock)))
        return errorWith(ENOMEM);
    TRACE(traceArm(&timers->trace, nodeOfTimer(timer)));
    timersAdded(timers, deadline);
    return AE_OK;
}

RARE int ownedMove(Timers *timers, aeTimer *timer, long long deadline) {
    timerMove(&timers->queue, timer, deadline, clockNow(&timers->clock));
    TRACE(traceArm(&timers->trace, nodeOfTimer(timer)));
    timersChanged(timers);
    return AE_OK;
}

HOT int ownedStart(Timers *timers, aeTimer *timer, long long deadline) {
    if (!timerIsActive(timer)) return ownedAdd(timers, timer, deadline);
    if (!timersAreWatched(timers) && timerPostpones(&timers->queue, timer, deadline)) return AE_OK;
    return ownedMove(timers, timer, deadline);
}

int aeTimerStartAt(aeEventLoop *loop, aeTimer *timer, long long deadline) {
    return ownedStart(timersOf(loop), timer, deadline);
}

int aeTimerStart(aeEventLoop *loop, aeTimer *timer, long long nanoseconds) {
    Timers *timers = timersOf(loop);
    return ownedStart(timers, timer, timeAfter(clockNow(&timers->clock), laterOf(nanoseconds, 0)));
}

int aeTimerStop(aeEventLoop *loop, aeTimer *timer) {
    Timers *timers = timersOf(loop);
    if (!timerIsActive(timer)) return AE_OK;
    TRACE(traceCancel(&timers->trace, nodeOfTimer(timer)));
    timerRemove(&timers->queue, timer);
    timersChanged(timers);
    return AE_OK;
}
