/* The poller interface. Each .c file here defines POLLER_NAME, POLLER_EVENT_SIZE (the bytes of
 * `events` for each descriptor) and the functions below. Those that can fail set errno. */
#ifndef AE_POLLER_H
#define AE_POLLER_H

#include "../clock.h"
#include "../private_fd.h"

#define BOTH_WAYS (AE_READABLE | AE_WRITABLE)
#define WAIT_FOREVER (-1LL)

/* macOS refuses much longer waits, and every poller accepts this one. */
#define LONGEST_WAIT (AE_SECOND * 60 * 60 * 24)

typedef struct Poller {
    PrivateFd queue;      /* the kernel's; select has none */
    unsigned fitFor;      /* the process that may use this poller without reopening it */
    bool shared;          /* another loop waits for `queue` */
    int fdLimit, room;    /* it can watch `room` descriptors, all below `fdLimit` */
    void *events;         /* where the kernel puts a wait's events */
    unsigned char *notes; /* a byte for each number, zero at first */

    bool millisecondsOnly; /* epoll: epoll_pwait2 has been refused */
    int brokenPipes;       /* kqueue */
    unsigned spent;        /* evport: entries of `events` that have yet to be associated again */
    int end;               /* select: one past the highest descriptor watched */
} Poller;

typedef struct ReadyEvent {
    int fd, mask;
} ReadyEvent;

/* Sets `queue`, even on failure. */
static bool pollerOpenQueue(Poller *poller);

/* Changes the directions watched on `fd`. ENOENT means that the descriptor watched as `from` was
 * closed, and the number is now another's. When `to` is less than `from`, the loop ignores a
 * failure. Any other failure changes nothing. */
static bool pollerWatch(Poller *poller, int fd, int from, int to);

/* Waits for up to `wait` ns, which is WAIT_FOREVER or at most LONGEST_WAIT, rounded up. Fills
 * `ready` with one entry per descriptor and returns their number, or -1. */
static int pollerWait(Poller *poller, long long wait, ReadyEvent *ready);

/* NULL for WAIT_FOREVER, and `buffer` otherwise. */
HOT struct timespec *waitAsTimespec(long long wait, struct timespec *buffer) {
    if (wait == WAIT_FOREVER) return NULL;
    buffer->tv_sec = (time_t)(wait / AE_SECOND);
    buffer->tv_nsec = (long)(wait % AE_SECOND);
    return buffer;
}

#endif
