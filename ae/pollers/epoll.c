/* epoll (Linux). The bulk of a sleep is spent in epoll_wait, which network stacks and fake clocks
 * replace. Only the last fraction of a millisecond needs epoll_pwait2. */
#include "poller.h"

#include <sys/epoll.h>
#include <sys/syscall.h>

#define POLLER_NAME "epoll"
#define POLLER_EVENT_SIZE sizeof(struct epoll_event)

/* Before version 15, Android's sandbox kills a process that calls epoll_pwait2. */
#if !defined(AE_EPOLL_PWAIT2) && defined(__ANDROID__)
#define AE_EPOLL_PWAIT2 0
#elif !defined(AE_EPOLL_PWAIT2)
#define AE_EPOLL_PWAIT2 1
#endif

#define SHORT_WAIT (2 * AE_MILLISECOND) /* not worth a second wake-up */

static bool pollerOpenQueue(Poller *poller) {
    return privateFdKeep(&poller->queue, epoll_create1(EPOLL_CLOEXEC));
}

/* A descriptor that is closed while watched stays in the kernel's set for as long as a duplicate
 * is open, as in a forked child, and no call can remove it. So `notes` counts such closes, and an
 * entry carries the count from when it was added. */
static bool pollerWatch(Poller *poller, int fd, int from, int to) {
    struct epoll_event event = {(to & AE_READABLE ? EPOLLIN : 0) |
                                    (to & AE_WRITABLE ? EPOLLOUT : 0),
                                {.u64 = (uint64_t)poller->notes[fd] << 32 | (unsigned)fd}};
    int change = !from ? EPOLL_CTL_ADD : to ? EPOLL_CTL_MOD : EPOLL_CTL_DEL;
    if (epoll_ctl(poller->queue.fd, change, fd, &event) == 0) return true;
    if (from && (errno == EBADF || errno == ENOENT || errno == EPERM)) poller->notes[fd]++;
    /* With EEXIST, the duplicate has come back to the number. */
    return errno == EEXIST && epoll_ctl(poller->queue.fd, EPOLL_CTL_MOD, fd, &event) == 0;
}

static int epollWaitPrecisely(const Poller *poller, long long wait) {
#if AE_EPOLL_PWAIT2 && defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 35)
    struct timespec timeout;
    return epoll_pwait2(poller->queue.fd, poller->events, poller->room,
                        waitAsTimespec(wait, &timeout), NULL);
#elif AE_EPOLL_PWAIT2 && defined(SYS_epoll_pwait2)
    /* A raw call is no cancellation point, so a loop with only short waits needs this one. */
    int count = epoll_wait(poller->queue.fd, poller->events, poller->room, 0);
    if (count != 0) return count;
    /* The kernel's timespec has two 64-bit fields on every architecture. */
    int64_t timeout[2] = {wait / AE_SECOND, wait % AE_SECOND};
    return (int)syscall(SYS_epoll_pwait2, poller->queue.fd, poller->events, poller->room, timeout,
                        NULL, (size_t)0);
#else
    (void)poller, (void)wait;
    errno = ENOSYS;
    return -1;
#endif
}

/* A sandbox may refuse epoll_pwait2 with any error. A real fault shows again in epoll_wait. */
HOT int epollWait(Poller *poller, long long wait) {
    bool precisely = wait > 0 && wait < SHORT_WAIT && !poller->millisecondsOnly;
    if (precisely) {
        int count = epollWaitPrecisely(poller, wait);
        /* No signal interrupts a call that does not wait, so a second EINTR is a refusal too. */
        if (count < 0 && errno == EINTR) count = epollWaitPrecisely(poller, 0);
        if (count >= 0) return count;
    }
    /* Rounding down would spin through the last millisecond. */
    int milliseconds =
        wait == WAIT_FOREVER ? -1 : (int)((wait + AE_MILLISECOND - 1) / AE_MILLISECOND);
    int count = epoll_wait(poller->queue.fd, poller->events, poller->room, milliseconds);
    if (precisely && (count >= 0 || errno == EINTR)) poller->millisecondsOnly = true;
    return count;
}

HOT long long pollerBulkOf(const Poller *poller, long long wait) {
    return wait < SHORT_WAIT || poller->millisecondsOnly ? wait : wait - wait % AE_MILLISECOND;
}

HOT int pollerWait(Poller *poller, long long wait, ReadyEvent *ready) {
    int entries = epollWait(poller, wait), count = 0;
    if (entries <= 0) return entries;
    for (const struct epoll_event *entry = poller->events; entries-- > 0; entry++) {
        int fd = (int)(uint32_t)entry->data.u64;
        int mask = (entry->events & EPOLLIN ? AE_READABLE : 0) |
                   (entry->events & EPOLLOUT ? AE_WRITABLE : 0);
        if (entry->events & (EPOLLERR | EPOLLHUP)) mask = BOTH_WAYS;
        if (entry->data.u64 >> 32 == poller->notes[fd])
            ready[count++] = (ReadyEvent){fd, mask};
        else if (!poller->shared) /* only a new set stops a closed descriptor's events */
            ATOMIC_STORE(poller->fitFor, NO_PROCESS);
    }
    return count;
}
