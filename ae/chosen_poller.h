/* The poller that this build uses, and the code that all pollers share. */
#ifndef AE_CHOSEN_POLLER_H
#define AE_CHOSEN_POLLER_H

#include "pollers/poller.h"

#if !defined(AE_POLLER_EPOLL) && !defined(AE_POLLER_KQUEUE) && !defined(AE_POLLER_EVPORT) &&       \
    !defined(AE_POLLER_SELECT)
#if defined(__linux__)
#define AE_POLLER_EPOLL
#elif defined(__APPLE__) || defined(__FreeBSD__) || defined(__OpenBSD__) || defined(__NetBSD__) || \
    defined(__DragonFly__)
#define AE_POLLER_KQUEUE
#endif
#endif

#if defined(AE_POLLER_EPOLL)
#include "pollers/epoll.c"
#elif defined(AE_POLLER_KQUEUE)
#include "pollers/kqueue.c"
#elif defined(AE_POLLER_EVPORT)
#include "pollers/evport.c"
#else
#include "pollers/select.c"
#endif

#ifndef POLLER_FD_LIMIT
#define POLLER_FD_LIMIT INT_MAX
#endif
/* How much of a sleep to ask for in one wait. The pass asks for the rest in another. */
#ifndef AE_POLLER_EPOLL
#define pollerBulkOf(poller, wait) (wait)
#endif
/* The handlers for the last wait's events have run. A failure fails the pass. */
#ifndef AE_POLLER_EVPORT
#define pollerEndBatch(poller) true
#endif

/* The poller must be closed even after a failure. */
static bool pollerOpen(Poller *poller) {
    *poller = (Poller){.fitFor = thisProcess()};
    return pollerOpenQueue(poller);
}

/* Keeps errno. A parent's poller is not changed. */
static void pollerClose(Poller *poller) {
    int error = errno;
    privateFdClose(&poller->queue);
    memoryRelease(poller->events);
    memoryRelease(poller->notes);
    errno = error;
}

HOT bool pollerIsInherited(const Poller *poller) {
    return !isThisProcess(poller->queue.process);
}

/* Neither size is less than before. */
static bool pollerGrow(Poller *poller, int fdLimit, int room) {
    if (room > INT_MAX / (int)POLLER_EVENT_SIZE) return failWith(ENOMEM); /* the kernel's limit */
    void *events = memoryResize(poller->events, (size_t)room, POLLER_EVENT_SIZE);
    if (!events) return failWith(ENOMEM);
    poller->events = events;
    unsigned char *notes = memoryResize(poller->notes, (size_t)fdLimit, 1);
    if (!notes) return failWith(ENOMEM);
    memset(notes + poller->fdLimit, 0, (size_t)(fdLimit - poller->fdLimit));
    poller->notes = notes;
    poller->fdLimit = fdLimit;
    poller->room = room;
    return true;
}

/* Polls without waiting. Returns the number of events, or minus the error. */
RARE int pollerLookAgain(Poller *poller, ReadyEvent *ready) {
    int count;
    while ((count = pollerWait(poller, 0, ready)) < 0 && errno == EINTR) continue;
    return count < 0 ? -errno : count;
}

/* Returns the number of events, or minus the error. After an interruption it looks again: the
 * process may have been stopped, and what came meanwhile goes before time-outs. */
HOT int pollerPoll(Poller *poller, long long wait, ReadyEvent *ready) {
    int count = pollerWait(poller, wait, ready);
    if (count >= 0) return count;
    return errno == EINTR ? pollerLookAgain(poller, ready) : -errno;
}

#endif
