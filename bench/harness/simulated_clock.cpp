#include "simulated_clock.h"

#include <sys/epoll.h>
#include <sys/time.h>

extern "C" {

decltype(gettimeofday) __real_gettimeofday;
decltype(epoll_wait) __real_epoll_wait;
decltype(epoll_pwait) __real_epoll_pwait;

int __wrap_clock_gettime(clockid_t clock, timespec *time) {
    if (!SimulatedClock::inUse) return __real_clock_gettime(clock, time);
    if (!kernelIsSkipped()) __real_clock_gettime(clock, time);
    *time = {enginesNow() / SECOND, enginesNow() % SECOND};
    return 0;
}

int __wrap_gettimeofday(timeval *time, void *zone) {
    if (!SimulatedClock::inUse) return __real_gettimeofday(time, zone);
    if (!kernelIsSkipped()) __real_gettimeofday(time, zone);
    *time = {enginesNow() / SECOND, enginesNow() % SECOND / MICROSECOND};
    return 0;
}

int __wrap_epoll_wait(int fd, epoll_event *events, int room, int wait) {
    return kernelIsSkipped() ? 0 : __real_epoll_wait(fd, events, room, wait);
}

int __wrap_epoll_pwait(int fd, epoll_event *events, int room, int wait, const sigset_t *mask) {
    return kernelIsSkipped() ? 0 : __real_epoll_pwait(fd, events, room, wait, mask);
}
}
