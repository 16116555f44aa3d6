/* The library, with its queue's invariant checker let out. */
#define LOG_FROM 8 /* so that short runs cross it both ways */
#include "../../ae/ae.c"

#include "model.h"

bool queueIsSound(aeEventLoop *loop, size_t waiting) {
    const CallLog *log = &loopOf(loop)->log;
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
