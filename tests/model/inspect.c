/* The library, with its queue's invariant checker let out. */
/* Low, so that short runs cross these limits both ways. */
#define LOG_FROM 8
#define RECENT_LAPS 1U
#include "../../ae/ae.c"

#include "model.h"

bool queueIsSound(aeEventLoop *loop, size_t waiting) {
    const CallLog *log = &loopOf(loop)->log;
    if (log->count && !log->open) return false;
    for (size_t i = 0; i < log->count; i++) {
        waiting += log->calls[i] % CALL_KINDS == LOGGED_DELETE;
        waiting -= log->calls[i] % CALL_KINDS == LOGGED_CREATE;
    }
    return queueCheck(&loopOf(loop)->queue, waiting);
}

long long queueExactNearest(aeEventLoop *loop) {
    logSettle(loopOf(loop));
    return queueNearest(&loopOf(loop)->queue);
}
