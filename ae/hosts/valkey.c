/* Valkey's three calls for polling from a second thread. */
#include "../platform.h"

#include "valkey-8.0.h" /* before ae.h, whose types it changes */

#include "../reopen.h"

static long long waitOfTimeval(const struct timeval *timeout) {
    if (!timeout) return WAIT_FOREVER;
    if (timeout->tv_sec < 0) return 0;
    if (timeout->tv_sec >= LONGEST_WAIT / AE_SECOND) return LONGEST_WAIT;
    long long microseconds = timeout->tv_usec > 0 ? timeout->tv_usec : 0;
    return timeout->tv_sec * AE_SECOND + earlierOf(microseconds, 1000000) * 1000;
}

/* It always locks, so that it need not read `protect`, which is the other thread's. */
int aePoll(aeEventLoop *eventLoop, struct timeval *timeout) {
    Loop *loop = loopOf(eventLoop);
    Host *host = loop->host;
    pthread_mutex_lock(hostMutex(host));
    long long wait = waitOfTimeval(timeout), bulk = pollerBulkOf(&loop->poller, wait);
    int count = pollerIsInherited(&loop->poller) && !reopenUnderLock(loop) ? -errno : 0;
    if (count == 0) count = pollerPoll(&loop->poller, bulk, host->kept);
    if (count == 0 && bulk < wait) count = pollerPoll(&loop->poller, wait - bulk, host->kept);
    host->count = count;
    for (int i = 0; i < count; i++) host->current[host->kept[i].fd] = true;
    pthread_mutex_unlock(&host->lock);
    return count < 0 ? errorWith(-count) : count;
}

void aeSetCustomPollProc(aeEventLoop *loop, aeCustomPollProc *proc) {
    loopOf(loop)->host->customPoll = proc;
}

void aeSetPollProtect(aeEventLoop *loop, int on) {
    loopOf(loop)->host->protect = on != 0;
}
