/* Loop time, and arithmetic on it that saturates. */
#ifndef AE_CLOCK_H
#define AE_CLOCK_H

#include "platform.h"

#include "../timers/ae_timer_queue.h"
#include "../timers/base.h"

#include <time.h>

/* For the two times that a pass uses between its hooks, while Redis lets another thread make timer
 * calls. These compile to plain loads and stores. */
#if defined(__GCC_ATOMIC_LLONG_LOCK_FREE) && __GCC_ATOMIC_LLONG_LOCK_FREE == 2
#define SHARED_LOAD(time) __atomic_load_n(&(time), __ATOMIC_RELAXED)
#define SHARED_STORE(time, value) __atomic_store_n(&(time), value, __ATOMIC_RELAXED)
#else
#define SHARED_LOAD(time) (time)
#define SHARED_STORE(time, value) ((time) = (value))
#endif

/* 32-bit x86 aligns a long long to 4 bytes, and an atomic access needs 8. */
#ifdef __GNUC__
typedef long long SharedTime __attribute__((aligned(8)));
#else
typedef long long SharedTime;
#endif

typedef struct LoopClock {
    SharedTime now;                   /* the highest reading so far */
    long long (*read)(void *context); /* NULL for CLOCK_MONOTONIC */
    void *context;
} LoopClock;

HOT long long clockNow(const LoopClock *clock) {
    return SHARED_LOAD(clock->now);
}

/* Raises loop time to the clock's reading, and returns that reading. */
HOT long long clockRead(LoopClock *clock) {
    long long reading;
    if (clock->read) {
        reading = clock->read(clock->context);
    } else {
        struct timespec time = {0, 0};
        if (clock_gettime(CLOCK_MONOTONIC, &time) != 0) return clockNow(clock);
        reading = time.tv_sec * AE_SECOND + time.tv_nsec;
    }
    if (reading > clockNow(clock)) SHARED_STORE(clock->now, reading);
    return reading;
}

RARE void clockStart(LoopClock *clock, long long (*read)(void *), void *context) {
    clock->now = LLONG_MIN;
    clock->read = read;
    clock->context = context;
    clockRead(clock);
}

/* `span` is not negative. */
HOT long long timeAfter(long long time, long long span) {
    return time > NEVER - span ? NEVER : time + span;
}

/* The span from `from` to `to`, and 0 if `to` is not later. */
HOT long long timeBetween(long long from, long long to) {
    if (to <= from) return 0;
    return from < 0 && to > NEVER + from ? NEVER : to - from;
}

/* Reads the clock, so that the delay counts from this moment. The reading itself counts too, as a
 * pass on another thread may just have stored an older one. */
HOT long long clockDeadlineIn(LoopClock *clock, long long nanoseconds) {
    long long reading = clockRead(clock);
    return timeAfter(laterOf(reading, clockNow(clock)), laterOf(nanoseconds, 0));
}

HOT long long clockDeadlineInMs(LoopClock *clock, long long milliseconds) {
    bool tooLong = milliseconds > NEVER / AE_MILLISECOND;
    long long deadline =
        clockDeadlineIn(clock, tooLong ? 0 : laterOf(milliseconds, 0) * AE_MILLISECOND);
    return tooLong ? NEVER : deadline;
}

#endif
