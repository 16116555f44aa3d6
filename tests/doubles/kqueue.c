#include "interest.h"

#include <sys/event.h>

int kqueue(void) {
    return interestOpen();
}

static int applyChange(int queue, const struct kevent *change) {
    int wanted = change->filter == EVFILT_READ ? POLLIN : POLLOUT;
    if (!isOpen(change->ident)) return refuse(EBADF);
    short *events = &interest[queue][change->ident].events;
    if (change->flags == EV_DELETE && !(*events & wanted)) return refuse(ENOENT);
    *events = (short)(change->flags == EV_ADD ? *events | wanted : *events & ~wanted);
    return 0;
}

/* Every write entry comes before every read entry: the order that asks most of the loop. */
int kevent(int queue, const struct kevent *changes, int changeCount, struct kevent *events,
           int room, const struct timespec *timeout) {
    int count = 0;
    for (int i = 0; i < changeCount; i++)
        if (applyChange(queue, &changes[i]) < 0) return -1;
    if (room > 0 && interestPoll(queue, timeout) < 0) return -1;
    for (int filter = EVFILT_WRITE; filter <= EVFILT_READ; filter++) {
        int wanted = filter == EVFILT_READ ? POLLIN : POLLOUT;
        for (uintptr_t fd = 0; fd < MOST_WATCHED && count < room; fd++) {
            struct pollfd entry = interest[queue][fd];
            bool ended = entry.revents & (POLLHUP | POLLERR);
            if ((entry.events & wanted) && (ended || (entry.revents & wanted)))
                EV_SET(&events[count++], fd, (short)filter, ended ? EV_EOF : 0,
                       entry.revents & POLLERR ? ECONNRESET : 0, 0, NULL);
        }
    }
    return count;
}
