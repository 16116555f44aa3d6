/* Running timers and finalizers, and saying when that is next needed. */
#include "loop.h"

/* Up to this many timers, the loop wakes for deadlines alone and never for housekeeping. */
#define EXACT_UP_TO 64

/* The slot is freed first, so the finalizer finds the loop in a settled state. */
HOT void timerFinalize(Loop *loop, TimerRef ref, Timer *timer) {
    Callbacks callbacks = timerCallbacks(&loop->handlers, timer);
    timerFree(loop, ref, timer);
    if (callbacks.finalizer) callbacks.finalizer(&loop->head, callbacks.data);
}

/* Runs the finalizers owed so far. Those that they cause wait, or they could starve the loop. */
RARE void timersFinalizeOwed(Loop *loop) {
    long long last = timerId(timerAt(&loop->store, loop->owed.tail));
    TimerRef lastRef = loop->owed.tail;
    while (storeFind(&loop->store, lastRef, last)) { /* a nested pass may get there first */
        TimerRef ref = loop->owed.head;
        Timer *timer = timerAt(&loop->store, ref);
        chainRemove(&loop->store, &loop->owed, timer);
        timerFinalize(loop, ref, timer);
    }
}

/* While it runs, a timer is in no list, so a nested pass cannot enter it again. */
HOT void timerRun(Loop *loop, TimerRef ref, Timer *timer) {
    Callbacks callbacks = timerCallbacks(&loop->handlers, timer);
    RunningTimer running = {timer, loop->running};
    timerSetState(timer, TIMER_RUNNING);
    loop->running = &running;
    int again = callbacks.proc(&loop->head, timerId(timer), callbacks.data);
    loop->running = running.outer;

    TimerState state = timerState(timer);
    if (state == TIMER_ENDED || (state == TIMER_RUNNING && again == AE_NOMORE)) {
        if (state == TIMER_RUNNING) loop->live--;
        timerFinalize(loop, ref, timer);
        return;
    }
    if (state == TIMER_RUNNING) {
        timer->deadline = clockDeadlineIn(&loop->clock, again);
        TRACE(traceArm(&loop->trace, loop->clock.now, timerId(timer), timer->deadline));
    }
    timerSetState(timer, TIMER_WAITING);
    timerEnqueue(loop, ref, timer);
}

RARE int timersRunDue(Loop *loop) {
    int count = 0;
    if (loop->due.disordered) dueSort(&loop->store, &loop->due);
    for (TimerRef ref; (ref = loop->due.chain.head); count++)
        timerRun(loop, ref, dueTakeFirst(&loop->store, &loop->due));
    dueReset(&loop->due);
    return count;
}

/* All due timers leave the queue before the first one runs, so whatever the callbacks queue waits
 * for a later pass. A nested pass adds to the same list and finishes it. */
static int timersRunPhase(Loop *loop) {
    if (loop->closing) return 0;
    logHold(loop);
    queueTakeDue(&loop->queue, earlierOf(loop->clock.now, NEVER - 1), &loop->due);
    int count = loop->due.chain.head ? timersRunDue(loop) : 0;
    if (loop->owed.head) timersFinalizeOwed(loop);
    queueTrim(&loop->queue, loop->live);
    logRelease(loop);
    return count;
}

/* When the next timer phase has something to do, or NEVER. */
static long long timersWakeTime(Loop *loop) {
    Queue *queue = &loop->queue;
    long long time = loop->live <= EXACT_UP_TO ? queueNearest(queue) : queueWakeTime(queue);
    if (!loop->due.chain.head) return time;
    return earlierOf(time, timerAt(&loop->store, loop->due.chain.head)->deadline);
}

long long aeNextDeadline(aeEventLoop *eventLoop) {
    Loop *loop = loopOf(eventLoop);
    logSettle(loop);
    long long time = timersWakeTime(loop);
    size_t waiting = loop->live;
    for (const RunningTimer *running = loop->running; running; running = running->outer) {
        TimerState state = timerState(running->timer);
        if (state == TIMER_MOVED) time = earlierOf(time, running->timer->deadline);
        if (state == TIMER_RUNNING) waiting--;
    }
    if (!waiting || loop->closing) return -1;
    return time == -1 ? -2 : time; /* -1 is taken */
}

/* Finalizes every timer. Each stays live until its turn, so a finalizer can still delete it. */
static void timersClose(Loop *loop) {
    logHold(loop);
    loop->closing = true;
    loop->handlers.recent.proc = NULL; /* sends creation down the slow path, which refuses it */
    queueDestroy(&loop->queue);
    queueInit(&loop->queue, &loop->store, loop->clock.now);
    for (TimerRef ref = NO_TIMER; (ref = storeNextTimer(&loop->store, ref));)
        if (timerState(timerAt(&loop->store, ref)) == TIMER_WAITING)
            dueAdd(&loop->store, &loop->due, ref);
    while (loop->owed.head || loop->due.chain.head) {
        TimerRef ref = loop->due.chain.head;
        if (loop->owed.head)
            timersFinalizeOwed(loop);
        else
            timerDeleteSlowly(loop, ref, timerAt(&loop->store, ref));
    }
    dueReset(&loop->due);
}
