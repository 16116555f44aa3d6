/* Stands between the library and the system (the linker's --wrap, and aeSetAllocator), so that
 * tests sleep on a virtual clock and can make any call fail. */
#ifndef TESTS_SYSTEM_H
#define TESTS_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>

#define US 1000LL
#define MS 1000000LL
#define SECOND 1000000000LL
#define HOUR (3600 * SECOND)
#define FOREVER (-1LL)

typedef enum Call {
    CALL_OPEN,
    CALL_FCNTL,
    CALL_MARK, /* the fcntl that marks a descriptor, which the library can do without */
    CALL_WATCH,
    CALL_WAIT,
    CALL_READ,
    CALL_WRITE,
    CALL_CLOCK,
    CALL_ALLOCATE
} Call;

typedef struct System {
    long long now;
    bool realSleep;  /* pass waits on to the kernel */
    int pwait2Error; /* what epoll_pwait2 answers, or 0 if it works */
    int pwait2Calls;
    long long lastWait;       /* as the poller asked for it. A wait FOREVER ends with EINTR. */
    void (*duringWait)(void); /* once: a wait that has found nothing then ends with EINTR */
    long long sleptInEpollWait;
    int polls, sleeps, clockReads;
    size_t bytesHeld;
    bool outOfMemory;
    struct {
        Call call;
        int countdown, error;
    } fault;
} System;

extern System sys;

/* Forgets everything but bytesHeld, and installs the counting allocator. */
void systemReset(void);

long long virtualClock(void *context);

/* The nth such call from now fails, counting from 1. */
void failCall(Call call, int nth, int error);
bool faultIsPending(void);

#endif
