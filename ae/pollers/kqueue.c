/* kqueue (macOS and the BSDs). It reports reading and writing apart; the loop wants one entry per
 * descriptor, to order the two handlers. */
#include "poller.h"

#include <sys/types.h>

#include <sys/event.h>

#define POLLER_NAME "kqueue"
#define POLLER_EVENT_SIZE (2 * sizeof(struct kevent))

/* A regular file is readable at its end only with FreeBSD's note or macOS's flag. The flag is
 * what macOS's poll uses, on any descriptor. */
#ifndef NOTE_FILE_POLL
#define NOTE_FILE_POLL 0
#endif
#ifndef EV_POLL
#define EV_POLL 0
#endif

/* In `notes`: a pipe whose reader has gone. The BSDs refuse its write filter, so each wait reports
 * the pipe unasked. During a wait, `notes` also gathers the ready directions. */
#define BROKEN_PIPE 8

static bool pollerOpenQueue(Poller *poller) {
    return privateFdKeep(&poller->queue, kqueue()) && setCloseOnExec(poller->queue.fd);
}

static bool kqueueFileIs(int fd, mode_t type) {
    struct stat status;
    return fstat(fd, &status) == 0 && (status.st_mode & S_IFMT) == type;
}

static void kqueueNoteBroken(Poller *poller, int fd, bool broken) {
    poller->brokenPipes += broken - (poller->notes[fd] == BROKEN_PIPE);
    poller->notes[fd] = broken ? BROKEN_PIPE : 0;
}

/* Appends a change for each direction in `mask`, and returns the end of the list. */
static struct kevent *kqueueList(struct kevent *end, int fd, int mask, unsigned short action) {
    if (mask & AE_READABLE) {
        bool adds = action == EV_ADD;
        unsigned note =
            NOTE_FILE_POLL != 0 && adds && kqueueFileIs(fd, S_IFREG) ? NOTE_FILE_POLL : 0;
        EV_SET(end, (uintptr_t)fd, EVFILT_READ, adds ? EV_ADD | EV_POLL : action, note, 0, 0);
        end++;
    }
    if (!(mask & AE_WRITABLE)) return end;
    EV_SET(end, (uintptr_t)fd, EVFILT_WRITE, action, 0, 0, 0);
    return end + 1;
}

/* One system call, which stops at the first change that fails. Enabling a filter that is kept does
 * nothing, but gives ENOENT if a close has removed the filter. */
static bool kqueueApply(const Poller *poller, int fd, int kept, int changed,
                        unsigned short action) {
    struct kevent changes[2];
    struct kevent *end = kqueueList(kqueueList(changes, fd, kept, EV_ENABLE), fd, changed, action);
    return kevent(poller->queue.fd, changes, (int)(end - changes), NULL, 0, NULL) == 0;
}

static bool pollerWatch(Poller *poller, int fd, int from, int to) {
    if (to < from) {
        if (!(to & AE_WRITABLE)) kqueueNoteBroken(poller, fd, false);
        return kqueueApply(poller, fd, AE_NONE, from & ~to, EV_DELETE);
    }
    if (poller->notes[fd] == BROKEN_PIPE) from &= ~AE_WRITABLE;
    bool applied = kqueueApply(poller, fd, from, to & ~from, EV_ADD);
    int error = errno; /* NetBSD says EBADF where the others say EPIPE */
    bool broken = !applied && (to & AE_WRITABLE) &&
                  (error == EPIPE || (error == EBADF && kqueueFileIs(fd, S_IFIFO)));
    kqueueNoteBroken(poller, fd, broken);
    if (applied || broken) return true;
    if (to & ~from & AE_READABLE) kqueueApply(poller, fd, AE_NONE, AE_READABLE, EV_DELETE);
    errno = error;
    return false;
}

/* EV_EOF with no error in `fflags` may be a half-close, by either side, which says nothing about
 * the other direction. After a whole close, each filter reports for itself. */
static int kqueueMask(const struct kevent *event) {
    if ((event->flags & EV_EOF) && event->fflags) return BOTH_WAYS;
    return event->filter == EVFILT_WRITE ? AE_WRITABLE : AE_READABLE;
}

HOT int pollerWait(Poller *poller, long long wait, ReadyEvent *ready) {
    struct timespec timeout;
    struct kevent *events = poller->events;
    int entries = kevent(poller->queue.fd, NULL, 0, events, 2 * poller->room,
                         waitAsTimespec(poller->brokenPipes ? 0 : wait, &timeout));
    if (entries < 0) return -1;
    int count = 0;
    for (int fd = 0; count < poller->brokenPipes; fd++)
        if (poller->notes[fd]) ready[count++].fd = fd;
    for (int i = 0; i < entries; i++) {
        int fd = (int)events[i].ident;
        if (!poller->notes[fd]) ready[count++].fd = fd;
        poller->notes[fd] |= (unsigned char)kqueueMask(&events[i]);
    }
    for (int i = 0; i < count; i++) {
        unsigned char *mask = &poller->notes[ready[i].fd];
        ready[i].mask = *mask & BROKEN_PIPE ? BOTH_WAYS : *mask;
        *mask &= BROKEN_PIPE;
    }
    return count;
}
