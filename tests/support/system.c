#include "system.h"

#include <ae.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <port.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/event.h>
#include <sys/select.h>

System sys;
static bool interrupted; /* the last wait was endless, and so ended with EINTR */

long long virtualClock(void *context) {
    (void)context;
    sys.clockReads++;
    return sys.now;
}

void failCall(Call call, int nth, int error) {
    sys.fault.call = call;
    sys.fault.countdown = nth;
    sys.fault.error = error;
}

bool faultIsPending(void) {
    return sys.fault.countdown > 0;
}

static bool fails(Call call) {
    if (!faultIsPending() || sys.fault.call != call || --sys.fault.countdown > 0) return false;
    errno = sys.fault.error;
    return true;
}

/* ---- Memory. Each block starts with its size, so a pointer from elsewhere is a crash. ---- */

typedef union Header {
    size_t size;
    long double alignment;
} Header;

static void *resize(Header *old, size_t size) {
    if (sys.outOfMemory || fails(CALL_ALLOCATE)) return NULL;
    size_t oldSize = old ? old->size : 0;
    /* A block often shrinks in place, and a use of what it gave up would go unseen. */
    if (size < oldSize) memset((char *)(old + 1) + size, 0xA5, oldSize - size);
    Header *header = realloc(old, sizeof *header + size);
    if (!header) return NULL;
    header->size = size;
    sys.bytesHeld += size - oldSize;
    return header + 1;
}

static void *allocate(size_t size) {
    return resize(NULL, size);
}

static void *reallocate(void *memory, size_t size) {
    return resize((Header *)memory - 1, size);
}

static void release(void *memory) {
    Header *header = (Header *)memory - 1;
    sys.bytesHeld -= header->size;
    free(header);
}

void systemReset(void) {
    System fresh = {.bytesHeld = sys.bytesHeld};
    sys = fresh;
    interrupted = false;
    kqueueSystem = KQUEUE_FREEBSD;
    aeSetAllocator(allocate, reallocate, release);
}

/* ---- Waiting. The kernel is asked what is ready now; the rest of the wait is virtual. ---- */

static int runDuringWait(int ready) {
    void (*happen)(void) = sys.duringWait;
    sys.duringWait = NULL;
    happen();
    if (ready) return ready;
    errno = EINTR;
    return -1;
}

static int sleepUnlessReady(int ready, long long wait) {
    sys.polls++;
    /* The loop looks again after an interrupted wait. That look is not the wait that it chose. */
    if (wait != 0 || !interrupted) sys.lastWait = wait;
    interrupted = false;
    if (wait != 0 && sys.duringWait) return runDuringWait(ready);
    if (ready != 0 || wait == 0) return ready;
    sys.sleeps++;
    if (wait == FOREVER) {
        interrupted = true;
        errno = EINTR;
        return -1;
    }
    sys.now = sys.now > LLONG_MAX - wait ? LLONG_MAX : sys.now + wait;
    return 0;
}

static long long nanosecondsOf(const struct timespec *timeout) {
    if (!timeout) return FOREVER;
    if (timeout->tv_sec < 0 || timeout->tv_nsec < 0 || timeout->tv_nsec >= SECOND) abort();
    return timeout->tv_sec * SECOND + timeout->tv_nsec;
}

static const struct timespec noWait = {0, 0};

#define WRAP_RETURNING(type, name, ...)                                                            \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)
#define WRAP(name, ...) WRAP_RETURNING(int, name, __VA_ARGS__)

WRAP(epoll_wait, int fd, struct epoll_event *events, int room, int milliseconds) {
    if (fails(CALL_WAIT)) return -1;
    if (sys.realSleep) return __real_epoll_wait(fd, events, room, milliseconds);
    long long start = sys.now;
    int ready = sleepUnlessReady(__real_epoll_wait(fd, events, room, 0),
                                 milliseconds < 0 ? FOREVER : milliseconds * MS);
    sys.sleptInEpollWait += sys.now - start;
    return ready;
}

WRAP(epoll_pwait2, int fd, struct epoll_event *events, int room, const struct timespec *timeout,
     const sigset_t *signals) {
    sys.pwait2Calls++;
    if (sys.pwait2Error) {
        errno = sys.pwait2Error;
        return -1;
    }
    if (fails(CALL_WAIT)) return -1;
    if (sys.realSleep) return __real_epoll_pwait2(fd, events, room, timeout, signals);
    return sleepUnlessReady(__real_epoll_wait(fd, events, room, 0), nanosecondsOf(timeout));
}

WRAP(select, int end, fd_set *readers, fd_set *writers, fd_set *errors, struct timeval *timeout) {
    struct timeval zero = {0, 0};
    if (fails(CALL_WAIT)) return -1;
    if (sys.realSleep) return __real_select(end, readers, writers, errors, timeout);
    return sleepUnlessReady(__real_select(end, readers, writers, errors, &zero),
                            timeout ? timeout->tv_sec * SECOND + timeout->tv_usec * US : FOREVER);
}

WRAP(poll, struct pollfd *fds, nfds_t count, int milliseconds) {
    if (fails(CALL_WAIT)) return -1;
    if (sys.realSleep) return __real_poll(fds, count, milliseconds);
    return sleepUnlessReady(__real_poll(fds, count, 0),
                            milliseconds < 0 ? FOREVER : milliseconds * MS);
}

WRAP(kevent, int fd, const struct kevent *changes, int changeCount, struct kevent *events, int room,
     const struct timespec *timeout) {
    if (fails(room ? CALL_WAIT : CALL_WATCH)) return -1;
    if (sys.realSleep || !room)
        return __real_kevent(fd, changes, changeCount, events, room, timeout);
    return sleepUnlessReady(__real_kevent(fd, changes, changeCount, events, room, &noWait),
                            nanosecondsOf(timeout));
}

WRAP(port_getn, int port, port_event_t *events, uint_t room, uint_t *count,
     const struct timespec *timeout) {
    if (fails(CALL_WAIT)) return -1;
    if (sys.realSleep) return __real_port_getn(port, events, room, count, timeout);
    int result = __real_port_getn(port, events, room, count, &noWait);
    if (result < 0 && errno != ETIME) return result;
    return sleepUnlessReady((int)*count, nanosecondsOf(timeout)) < 0 ? -1 : result;
}

/* ---- Calls that only need to fail ---- */

WRAP(epoll_create1, int flags) {
    return fails(CALL_OPEN) ? -1 : __real_epoll_create1(flags);
}

WRAP(kqueue, void) {
    return fails(CALL_OPEN) ? -1 : __real_kqueue();
}

WRAP(port_create, void) {
    return fails(CALL_OPEN) ? -1 : __real_port_create();
}

WRAP(eventfd, unsigned count, int flags) {
    return fails(CALL_OPEN) ? -1 : __real_eventfd(count, flags);
}

WRAP(pipe, int fds[2]) {
    return fails(CALL_OPEN) ? -1 : __real_pipe(fds);
}

WRAP(epoll_ctl, int poller, int change, int fd, struct epoll_event *event) {
    return fails(CALL_WATCH) ? -1 : __real_epoll_ctl(poller, change, fd, event);
}

WRAP(port_associate, int port, int source, uintptr_t object, int events, void *user) {
    return fails(CALL_WATCH) ? -1 : __real_port_associate(port, source, object, events, user);
}

WRAP_RETURNING(ssize_t, read, int fd, void *bytes, size_t size) {
    return fails(CALL_READ) ? -1 : __real_read(fd, bytes, size);
}

WRAP_RETURNING(ssize_t, write, int fd, const void *bytes, size_t size) {
    return fails(CALL_WRITE) ? -1 : __real_write(fd, bytes, size);
}

WRAP(clock_gettime, clockid_t clock, struct timespec *time) {
    return fails(CALL_CLOCK) ? -1 : __real_clock_gettime(clock, time);
}

WRAP(fcntl, int fd, int command, ...) {
    if (command == F_GETFD || command == F_GETFL || command == F_GETSIG)
        return __real_fcntl(fd, command);
    va_list arguments;
    va_start(arguments, command);
    int value = va_arg(arguments, int);
    va_end(arguments);
    return fails(command == F_SETSIG ? CALL_MARK : CALL_FCNTL) ? -1
                                                               : __real_fcntl(fd, command, value);
}
