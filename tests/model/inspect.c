/* The library, with its queue's invariant checker let out. */
#include "../../ae/ae.c"

#include "model.h"

bool queueIsSound(aeEventLoop *loop, size_t waiting) {
    return queueCheck(&loopOf(loop)->queue, waiting);
}

long long queueExactNearest(aeEventLoop *loop) {
    return queueNearest(&loopOf(loop)->queue);
}
