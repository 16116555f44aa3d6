/* Event ports (illumos and Solaris). An association ends with its event, so the descriptors of
 * one wait are associated again at the start of the next: that makes them level-triggered.
 * `notes` has the directions wanted. */
#include "poller.h"

#include <poll.h>
#include <port.h>

#define POLLER_NAME "evport"
#define POLLER_EVENT_SIZE sizeof(port_event_t)

static bool pollerOpenQueue(Poller *poller) {
    return privateFdKeep(&poller->queue, port_create()) && setCloseOnExec(poller->queue.fd);
}

static bool evportAssociate(const Poller *poller, int fd, int mask) {
    int events = (mask & AE_READABLE ? POLLIN : 0) | (mask & AE_WRITABLE ? POLLOUT : 0);
    return port_associate(poller->queue.fd, PORT_SOURCE_FD, (uintptr_t)fd, events, NULL) == 0;
}

static bool pollerWatch(Poller *poller, int fd, int from, int to) {
    if (!to)
        port_dissociate(poller->queue.fd, PORT_SOURCE_FD,
                        (uintptr_t)fd); /* ENOENT if it is spent */
    else if (!evportAssociate(poller, fd, to) && to >= from)
        return false;
    poller->notes[fd] = (unsigned char)to;
    return true;
}

/* After a failure the rest stay spent, so the next wait tries them again. A descriptor that was
 * closed while watched (EBADFD) is dropped, as epoll and kqueue drop it. */
static bool evportRenew(Poller *poller) {
    const port_event_t *entries = poller->events;
    for (; poller->spent > 0; poller->spent--) {
        int fd = (int)entries[poller->spent - 1].portev_object;
        if (poller->notes[fd] && !evportAssociate(poller, fd, poller->notes[fd]) && errno != EBADFD)
            return false;
    }
    return true;
}

/* A spent descriptor cannot make the port readable, so a shared port does not wait for the next
 * poll to renew them, or to report a failure: the other loop might never ask for one. A handler
 * may have forked, and a child leaves its parent's port alone. */
static bool pollerEndBatch(Poller *poller) {
    return !poller->shared || !isThisProcess(poller->queue.process) || evportRenew(poller);
}

HOT int pollerWait(Poller *poller, long long wait, ReadyEvent *ready) {
    struct timespec timeout;
    port_event_t *entries = poller->events;
    uint_t count = 1; /* going in, how many to wait for */
    if (!evportRenew(poller)) return -1;
    uint_t room = (uint_t)poller->room;
    /* A wait that ends with ETIME or EINTR may have delivered events too, and may not have
     * written `count`; so the first entry shows whether it did. */
    entries[0].portev_source = 0;
    if (port_getn(poller->queue.fd, entries, room, &count, waitAsTimespec(wait, &timeout)) < 0) {
        if (errno != ETIME && errno != EINTR) return -1;
        if (entries[0].portev_source == 0) return errno == ETIME ? 0 : -1;
    }
    for (uint_t i = 0; i < count; i++) {
        int events = entries[i].portev_events;
        ready[i].fd = (int)entries[i].portev_object;
        ready[i].mask = (events & (POLLIN | POLLERR | POLLHUP) ? AE_READABLE : 0) |
                        (events & (POLLOUT | POLLERR | POLLHUP) ? AE_WRITABLE : 0);
    }
    poller->spent = count;
    return (int)count;
}
