/* ae-timers: an event loop with the interface of Redis's ae. MIT licence.
 * docs/api.md has the full rules. A loop is used by one thread at a time. */
#ifndef AE_TIMERS_AE_H
#define AE_TIMERS_AE_H

#include "../timers/ae_timer_queue.h" /* aeTimer, and the calls on it that need no loop */

/* The types that differ between hosts. An amalgamation made with AE_HOST sets them above. */
#ifndef AE_HOST_PRIVDATA
#define AE_HOST_PRIVDATA privdata
#endif
#ifndef AE_HOST_TIMER_RESULT
#define AE_HOST_TIMER_RESULT int
#endif
#ifndef AE_HOST_AFTER_SLEEP_PROC
#define AE_HOST_AFTER_SLEEP_PROC aeBeforeSleepProc
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define AE_OK 0
#define AE_ERR (-1)
#define AE_NOMORE (-1)
#define AE_DELETED_EVENT_ID (-1)

/* Masks for descriptors. */
#define AE_NONE 0
#define AE_READABLE 1
#define AE_WRITABLE 2
#define AE_BARRIER 4 /* run the write handler before the read handler */

/* Flags for aeProcessEvents. */
#define AE_FILE_EVENTS 1
#define AE_TIME_EVENTS 2
#define AE_ALL_EVENTS (AE_FILE_EVENTS | AE_TIME_EVENTS)
#define AE_DONT_WAIT 4
#define AE_CALL_BEFORE_SLEEP 8
#define AE_CALL_AFTER_SLEEP 16

#define AE_NOTUSED(v) ((void)(v))

/* The public head of a loop. Only aeCreateEventLoop can make one. */
typedef struct aeEventLoop {
    int stop;               /* set by aeStop, cleared by aeMain */
    void *AE_HOST_PRIVDATA; /* privdata, the program's own; starts as NULL */
} aeEventLoop;

/* Private records; older programs only name them. */
typedef struct aeFileEvent aeFileEvent;
typedef struct aeTimeEvent aeTimeEvent;
typedef struct aeFiredEvent aeFiredEvent;

typedef void aeFileProc(aeEventLoop *loop, int fd, void *data, int mask);
/* Returns the milliseconds until its next run, or AE_NOMORE. */
typedef AE_HOST_TIMER_RESULT aeTimeProc(aeEventLoop *loop, long long id, void *data);
typedef void aeEventFinalizerProc(aeEventLoop *loop, void *data);
typedef void aeBeforeSleepProc(aeEventLoop *loop);
typedef void aeWakeUpProc(aeEventLoop *loop, void *data);

/* ---- The loop. A call that fails sets errno and changes nothing. ---- */

/* The loop takes descriptors from 0 to setsize - 1. */
aeEventLoop *aeCreateEventLoop(int setsize);
/* Runs the remaining finalizers. Not to be called from one of the loop's own callbacks. */
void aeDeleteEventLoop(aeEventLoop *loop);
/* Runs passes until aeStop. If a poll fails, it says why on standard error, and returns. */
void aeMain(aeEventLoop *loop);
void aeStop(aeEventLoop *loop);
/* One pass. Returns descriptors handled plus timers run, or AE_ERR if the poll failed. */
int aeProcessEvents(aeEventLoop *loop, int flags);
void aeSetBeforeSleepProc(aeEventLoop *loop, aeBeforeSleepProc *hook);
void aeSetAfterSleepProc(aeEventLoop *loop, AE_HOST_AFTER_SLEEP_PROC *hook);
void aeSetDontWait(aeEventLoop *loop, int on);
char *aeGetApiName(void);
const char *aeGetTimerName(void);
/* Process-wide; call it while no loop or queue exists. NULL is the C library's function. */
void aeSetAllocator(void *(*allocate)(size_t), void *(*reallocate)(void *, size_t),
                    void (*release)(void *));

/* ---- Threads, signals, fork and other loops ---- */

/* Opens the descriptor behind aeWakeUp. NULL closes it. */
int aeSetWakeUpProc(aeEventLoop *loop, aeWakeUpProc *proc, void *data);
/* From any thread or signal handler: the loop wakes and runs the proc. Calls may merge. */
void aeWakeUp(aeEventLoop *loop);
/* Gives a forked child's loop its own poller now. Otherwise the first call that needs one does. */
int aeAfterFork(aeEventLoop *loop);
/* Readable while one of the loop's descriptors is ready. Fails with ENOTSUP on select. */
int aeGetPollerFd(aeEventLoop *loop);

/* ---- Descriptors ---- */

int aeCreateFileEvent(aeEventLoop *loop, int fd, int mask, aeFileProc *proc, void *data);
void aeDeleteFileEvent(aeEventLoop *loop, int fd, int mask);
int aeGetFileEvents(aeEventLoop *loop, int fd);
void *aeGetFileClientData(aeEventLoop *loop, int fd);
int aeGetSetSize(aeEventLoop *loop);
int aeResizeSetSize(aeEventLoop *loop, int setsize);
/* Waits for one descriptor, with no loop. Returns the ready mask, 0 on time-out, or -1. */
int aeWait(int fd, int mask, long long milliseconds);

/* ---- Timers that the caller owns. Times are nanoseconds. ----
 *
 * A start moves a timer that is active, and needs no memory for that. A timer is inactive when its
 * callback begins. These calls fail with EINVAL for a timer that is active on another loop or
 * queue, is a copy of an active one, or was active when its loop or queue was deleted. */

/* Reads the clock and refreshes loop time, so the delay counts from the call. */
int aeTimerStart(aeEventLoop *loop, struct aeTimer *timer, long long nanoseconds);
/* Reads no clock. With aeNow(loop) + delay, this is the fast route. */
int aeTimerStartAt(aeEventLoop *loop, struct aeTimer *timer, long long deadline);
/* AE_OK for an inactive timer too. The caller may then free the timer at once. */
int aeTimerStop(aeEventLoop *loop, struct aeTimer *timer);

/* ---- Timers with ids. A deadline is in nanoseconds; the At calls read no clock. ---- */

long long aeCreateTimeEvent(aeEventLoop *loop, long long milliseconds, aeTimeProc *proc, void *data,
                            aeEventFinalizerProc *finalizer);
long long aeCreateTimeEventAt(aeEventLoop *loop, long long deadline, aeTimeProc *proc, void *data,
                              aeEventFinalizerProc *finalizer);
int aeRescheduleTimeEvent(aeEventLoop *loop, long long id, long long milliseconds);
int aeRescheduleTimeEventAt(aeEventLoop *loop, long long id, long long deadline);
int aeDeleteTimeEvent(aeEventLoop *loop, long long id);
/* Stores the exact deadline of a live timer. */
int aeGetTimeEventDeadline(aeEventLoop *loop, long long id, long long *deadline);
/* Returns the number of live timers with ids, and stores up to `room` of those ids. */
size_t aeListTimeEvents(aeEventLoop *loop, long long *ids, size_t room);

/* ---- Timers of both kinds ---- */

/* Never later than the earliest deadline, and exact up to 64 timers. -1 with none waiting. */
long long aeNextDeadline(aeEventLoop *loop);
size_t aeCountTimeEvents(aeEventLoop *loop);
/* The least time between two wake-ups for timers: 1 ms by default, 0 for pacing. */
void aeSetTimerResolution(aeEventLoop *loop, long long nanoseconds);
/* The most callbacks that one pass runs, and the most finalizers. 0, the default, is no limit. */
void aeSetTimersPerPass(aeEventLoop *loop, size_t most);

/* ---- The clock ---- */

/* Cached. Each poll, each timer phase, each call that takes a delay and aeUpdateNow refresh it. */
long long aeNow(aeEventLoop *loop);
void aeUpdateNow(aeEventLoop *loop);
/* Replaces CLOCK_MONOTONIC. Fails with EBUSY while timers live. */
int aeSetClock(aeEventLoop *loop, long long (*clock)(void *context), void *context);

#ifdef AE_HOST_FIXED_SETSIZE
#define aeCreateEventLoop() aeCreateEventLoop(AE_SETSIZE)
#endif

#ifdef __cplusplus
}
#endif

#endif
