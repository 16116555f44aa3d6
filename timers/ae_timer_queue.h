/* ae-timers: a timer queue with no loop. MIT licence. docs/timer-queue.md has the full rules.
 * Times are nanoseconds from any origin. A queue is used by one thread at a time. */
#ifndef AE_TIMERS_AE_TIMER_QUEUE_H
#define AE_TIMERS_AE_TIMER_QUEUE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define AE_MICROSECOND 1000LL
#define AE_MILLISECOND 1000000LL
#define AE_SECOND 1000000000LL

struct aeEventLoop;
struct aeTimer;

/* Redis and Valkey have a variable of this name, so their files say `struct aeTimer`. The first two
 * macros guard their server.h, and the third is for any other such program. */
#if !defined(__REDIS_H) && !defined(VALKEY_H) && !defined(AE_NO_TIMER_TYPEDEF)
typedef struct aeTimer aeTimer;
#endif

typedef struct aeTimerQueue aeTimerQueue;
typedef void aeTimerCallback(struct aeEventLoop *loop, struct aeTimer *timer);

/* A timer in the caller's own memory, which must stay in place while the timer is active.
 * A zeroed one is inactive. */
struct aeTimer {
    void *data; /* the caller's own; the other fields are private */
    aeTimerCallback *callback;
    union {
        unsigned char bytes[40];
        long long alignment;
    } node;
};

/* Not for an active timer. Only a loop calls the callback. */
void aeTimerInit(struct aeTimer *timer, aeTimerCallback *callback, void *data);
int aeTimerIsActive(const struct aeTimer *timer);
/* That of its latest start, also after it has run or stopped. */
long long aeTimerDeadline(const struct aeTimer *timer);

/* NULL without memory. */
aeTimerQueue *aeTimerQueueCreate(long long now);
/* Timers that were still active need aeTimerInit before they are used again. */
void aeTimerQueueDelete(aeTimerQueue *queue);
/* Adds a timer, or moves an active one. Returns 0; or -1 for a timer of another queue or loop, for
 * a copy of an active one, and without memory, which a move never needs. */
int aeTimerQueueAdd(aeTimerQueue *queue, struct aeTimer *timer, long long deadline);
/* Returns 0, for an inactive timer too; or -1 for one of another queue or loop, and for a copy. */
int aeTimerQueueRemove(aeTimerQueue *queue, struct aeTimer *timer);
/* The next due timer, which is now inactive; or NULL. One that is added meanwhile waits until this
 * has returned NULL or `now` has risen, so a loop over it always ends. */
struct aeTimer *aeTimerQueueTake(aeTimerQueue *queue, long long now);
/* The earliest timer, whatever its deadline, which is now inactive; NULL if the queue is empty. */
struct aeTimer *aeTimerQueuePop(aeTimerQueue *queue);
/* When to call aeTimerQueueTake next: no later than the nearest deadline, and before the latest
 * `now` only if a timer is due. LLONG_MAX if empty. */
long long aeTimerQueueWakeTime(aeTimerQueue *queue);
/* Exact, so on some structures it takes a search or a sort. LLONG_MAX if empty. */
long long aeTimerQueueNearest(aeTimerQueue *queue);
size_t aeTimerQueueCount(const aeTimerQueue *queue);

#ifdef __cplusplus
}
#endif

#endif
