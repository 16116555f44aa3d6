/* The call log: a large loop's timer calls return at once, and are applied 64 at a
 * time.
 *
 * Such a call is a chain of cache misses: the record, then its neighbours in the queue. Applied
 * together, the calls wait for their misses together. RecentIds gives each its result beforehand.
 *
 * Whatever looks at the timers applies the log first. It is closed between the two hooks and in
 * the timer phase, so every timer in it is waiting in the queue. */
#include "loop.h"

/* Fewer timers are in the cache anyway. A trace must have each call at its own time. */
#if defined(QUEUE_UNBATCHED) || defined(AE_TRACE)
#undef LOG_FROM
#define LOG_FROM SIZE_MAX
#elif !defined(LOG_FROM)
#define LOG_FROM 32768
#endif

/* This may also close it, so the log must be empty. */
HOT void logOpenIfLarge(Loop *loop) {
    loop->log.open = loop->live >= LOG_FROM && !loop->log.holds;
}

RARE void logApply(Loop *loop) {
    CallLog *log = &loop->log;
    size_t count = log->count;
    TimerRef refs[LOG_SIZE];
    Timer *timers[LOG_SIZE];
    for (size_t i = 0; i < count; i++) {
        refs[i] = storeSlotOf(&loop->store, (long long)(log->calls[i] / CALL_KINDS));
        timers[i] = timerAt(&loop->store, refs[i]);
        PREFETCH(timers[i]);
        if (log->calls[i] % CALL_KINDS == LOGGED_DELETE)
            storePrefetchRelease(&loop->store, refs[i]);
    }
#ifdef QUEUE_PREFETCH
    uint64_t firstCreate = UINT64_MAX; /* timers from this one on have no place in the queue yet */
    for (size_t i = 0; i < count; i++) {
        uint64_t call = log->calls[i];
        if (call >= firstCreate) continue;
        if (call % CALL_KINDS == LOGGED_CREATE) firstCreate = call;
        if (call % CALL_KINDS == LOGGED_DELETE) QUEUE_PREFETCH(&loop->queue, timers[i]);
    }
#endif
    for (size_t i = 0; i < count; i++) {
        if (log->calls[i] % CALL_KINDS == LOGGED_MOVE)
            timerMove(loop, refs[i], timers[i], log->deadlines[i]);
        else if (log->calls[i] % CALL_KINDS == LOGGED_DELETE)
            timerDelete(loop, refs[i], timers[i]);
        else
            timerEnqueue(loop, refs[i], timers[i]);
    }
    log->count = 0;
    logOpenIfLarge(loop);
}

HOT void logSettle(Loop *loop) {
    if (loop->log.count) logApply(loop);
}

/* Applies the log, and keeps it closed until the matching logRelease. */
HOT void logHold(Loop *loop) {
    logSettle(loop);
    loop->log.holds++;
    loop->log.open = false;
}

HOT void logRelease(Loop *loop) {
    loop->log.holds--;
    logOpenIfLarge(loop);
}

RARE long long logApplyAndReturn(Loop *loop, long long result) {
    logApply(loop);
    return result;
}

/* Returns `result`, which spares the caller a stack frame: the fewer its stores, the more calls the
 * processor can have under way while it waits for their ids. */
HOT long long logAdd(Loop *loop, CallKind kind, long long id, long long result) {
    size_t count = loop->log.count;
    loop->log.calls[count] = (uint64_t)id * CALL_KINDS + kind;
    loop->log.count = ++count;
    return count == LOG_SIZE ? logApplyAndReturn(loop, result) : result;
}
