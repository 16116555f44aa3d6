#include "interest.h"

#include <pthread.h>
#include <sys/event.h>
#include <sys/socket.h>
#include <sys/stat.h>

/* Means nothing to an epoll instance, and tells a queue from a later user of its number. */
#define QUEUE_MARK O_APPEND

KqueueSystem kqueueSystem;
static bool wasQueue[MOST_POLLERS];
static bool pollsFile[MOST_POLLERS][MOST_WATCHED]; /* its read filter is ready at the end too */

/* A child does not inherit a queue. */
static void closeQueues(void) {
    for (int fd = 0; fd < MOST_POLLERS; fd++)
        if (wasQueue[fd] && (fcntl(fd, F_GETFL) & QUEUE_MARK)) close(fd);
}

__attribute__((constructor)) static void watchForForks(void) {
    pthread_atfork(NULL, NULL, closeQueues);
}

int kqueue(void) {
    int queue = interestOpen();
    if (queue < 0) return -1;
    syscall(SYS_fcntl, queue, F_SETFL, QUEUE_MARK);
    wasQueue[queue] = true;
    return queue;
}

static bool isPipeWithoutReader(int fd) {
    struct stat status;
    struct pollfd entry = {fd, POLLOUT, 0};
    const struct timespec noWait = {0, 0};
    return fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode) &&
           ppoll(&entry, 1, &noWait, NULL) == 1 && (entry.revents & POLLERR);
}

/* Unlike poll, kqueue does not call such a file readable unless it is asked to. */
static bool isFileAtItsEnd(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
           lseek(fd, 0, SEEK_CUR) >= status.st_size;
}

/* The error with which the system refuses a new filter, or 0. */
static int refusalOf(int fd, int wanted) {
    struct stat status;
    if (kqueueSystem == KQUEUE_MACOS) /* the tests' one device is /dev/null */
        return fstat(fd, &status) == 0 && S_ISCHR(status.st_mode) ? EINVAL : 0;
    if (wanted != POLLOUT || !isPipeWithoutReader(fd)) return 0;
    return kqueueSystem == KQUEUE_NETBSD ? EBADF : EPIPE;
}

static int applyChange(int queue, const struct kevent *change) {
    int fd = (int)change->ident, wanted = change->filter == EVFILT_READ ? POLLIN : POLLOUT;
    if (!isOpen(change->ident)) return refuse(EBADF);
    int events = interestOf(queue, fd);
    if (!(events & wanted)) {
        int error = change->flags & EV_ADD ? refusalOf(fd, wanted) : ENOENT;
        if (error) return refuse(error);
        if (wanted == POLLIN)
            pollsFile[queue][fd] = kqueueSystem == KQUEUE_MACOS ? change->flags & EV_POLL
                                                                : change->fflags & NOTE_FILE_POLL;
    }
    interestSet(queue, change->ident,
                change->flags & EV_DELETE ? events & ~wanted : events | wanted);
    return 0;
}

/* The write filter also ends after the program's own shutdown(SHUT_WR). An empty send shows that,
 * and is tried only where it can clear no pending error. */
static bool hasEnded(const struct pollfd *entry, int filter) {
    if (entry->revents & (POLLHUP | POLLERR)) return true;
    return filter == EVFILT_WRITE && send(entry->fd, "", 0, MSG_NOSIGNAL | MSG_DONTWAIT) < 0 &&
           errno == EPIPE;
}

/* Every write entry comes before every read entry: the order that asks most of the loop. */
int kevent(int queue, const struct kevent *changes, int changeCount, struct kevent *events,
           int room, const struct timespec *timeout) {
    int count = 0;
    if (!isOpen((uintptr_t)queue)) return refuse(EBADF);
    for (int i = 0; i < changeCount; i++)
        if (applyChange(queue, &changes[i]) < 0) return -1;
    if (room > 0 && interestPoll(queue, timeout) < 0) return -1;
    for (int filter = EVFILT_WRITE; filter <= EVFILT_READ; filter++) {
        int wanted = filter == EVFILT_READ ? POLLIN : POLLOUT;
        for (uintptr_t fd = 0; fd < MOST_WATCHED && count < room; fd++) {
            const struct pollfd *entry = &interest[queue][fd];
            if (!(entry->events & wanted)) continue;
            if (wanted == POLLIN && !pollsFile[queue][fd] && isFileAtItsEnd((int)fd)) continue;
            bool ended = hasEnded(entry, filter);
            if (ended || (entry->revents & wanted))
                EV_SET(&events[count++], fd, (short)filter, ended ? EV_EOF : 0,
                       entry->revents & POLLERR ? ECONNRESET : 0, 0, NULL);
        }
    }
    return count;
}
