/* Valkey's polling from a second thread. aePoll keeps its events here, apart from the loop's own
 * batch, until a pass takes them. That thread touches nothing else but the poller. */
#ifndef AE_POLLING_THREAD_H
#define AE_POLLING_THREAD_H

#include "../platform.h"

#include "valkey-8.0.h" /* before ae.h, whose types it changes */

#include "../loop.h"

struct Host {
    aeCustomPollProc *customPoll;
    bool protect;
    unsigned process;     /* that made `lock` */
    pthread_mutex_t lock; /* over the poller and the fields below */
    ReadyEvent *kept;
    int count;     /* of those, or minus the poll's error */
    bool *current; /* by descriptor: it has not been removed since its event was kept */
};

/* In a forked child the polling thread is gone. It may have held the lock, and been half-way
 * through its list. */
static pthread_mutex_t *hostMutex(Host *host) {
    if (isThisProcess(host->process)) return &host->lock;
    pthread_mutex_init(&host->lock, NULL);
    host->process = thisProcess();
    host->count = 0;
    return &host->lock;
}

static bool hostOpen(Loop *loop) {
    if (!(loop->host = memoryAllocate(sizeof(Host)))) return failWith(ENOMEM);
    *loop->host = (Host){.process = thisProcess(), .lock = PTHREAD_MUTEX_INITIALIZER};
    return true;
}

/* The sizes are as for pollerGrow. */
static bool hostGrow(Loop *loop, int fdLimit, int room) {
    Host *host = loop->host;
    ReadyEvent *kept = memoryResize(host->kept, (size_t)room, sizeof *kept);
    if (!kept) return failWith(ENOMEM);
    host->kept = kept;
    bool *current = memoryResize(host->current, (size_t)fdLimit, sizeof *current);
    if (!current) return failWith(ENOMEM);
    host->current = current; /* aePoll sets an entry before anything reads it */
    return true;
}

static void hostClose(Loop *loop) {
    Host *host = loop->host;
    if (!host) return;
    pthread_mutex_destroy(hostMutex(host));
    memoryRelease(host->kept);
    memoryRelease(host->current);
    memoryRelease(host);
}

/* Around every change to the descriptors, the poller or setsize. No callback runs in between. */
static void hostLock(Loop *loop) {
    pthread_mutex_t *lock = hostMutex(loop->host);
    if (loop->host->protect) pthread_mutex_lock(lock);
}

static void hostUnlock(Loop *loop) {
    if (loop->host->protect) pthread_mutex_unlock(&loop->host->lock);
}

/* `fd` is no longer registered. */
static void hostForget(Loop *loop, int fd) {
    loop->host->current[fd] = false;
}

/* Moves up to `most` kept events to one half of loop->ready. The rest will come again. */
static int hostTakeKept(Loop *loop, int most, bool wanted) {
    Host *host = loop->host;
    hostLock(loop);
    ReadyEvent *ready = loop->ready + (wanted ? 0 : loop->room);
    int taken = host->count < 0 ? host->count : 0;
    for (int i = 0; i < host->count && i < most; i++)
        if (host->current[host->kept[i].fd]) ready[taken++] = host->kept[i];
    host->count = 0;
    hostUnlock(loop);
    return taken;
}

/* Whether the host polls in place of the pass. If so, `*count` is as from pollerPoll, and the
 * events are in loop->ready if they are `wanted`. */
static bool hostPolls(Loop *loop, bool wanted, int *count) {
    if (!loop->host->customPoll) return false;
    int most = loop->host->customPoll(&loop->head);
    *count = most ? hostTakeKept(loop, most, wanted) : 0; /* with 0, a poll may be under way */
    return true;
}

static void hostRunAfterSleep(Loop *loop, int count) {
    loop->afterSleep(&loop->head, count > 0 ? count : 0);
}

#endif
