/* The private state of a loop. ae.c includes a queue and a poller before this. */
#ifndef AE_LOOP_H
#define AE_LOOP_H

#include "../timers/queue.h"
#include "../timers/recent_ids.h"
#include "ae.h"
#include "clock.h"
#include "handlers.h"
#include "poller.h"
#include "trace.h"

typedef struct FileEvent {
    int mask;
    unsigned firstPoll; /* the count of polls when it was registered; see Loop.polls */
    aeFileProc *onRead, *onWrite;
    void *data;
} FileEvent;

/* The timers whose callbacks are on the stack, innermost first. */
typedef struct RunningTimer {
    const Timer *timer;
    const struct RunningTimer *outer;
} RunningTimer;

#define AT_ONCE LLONG_MIN /* the wake time while a finalizer is owed */

#define LOG_SIZE 64

typedef enum CallKind { LOGGED_CREATE, LOGGED_MOVE, LOGGED_DELETE, CALL_KINDS = 4 } CallKind;

/* Calls that have returned but are not yet applied; see call_log.c. */
typedef struct CallLog {
    bool open;
    unsigned holds;                /* reasons to stay closed */
    size_t count;                  /* 0 when it is closed */
    uint64_t calls[LOG_SIZE];      /* id * CALL_KINDS + kind */
    long long deadlines[LOG_SIZE]; /* of the moves */
} CallLog;

typedef struct Loop {
    aeEventLoop head; /* first, so that the two pointers convert */
    LoopClock clock;

    aeBeforeSleepProc *beforeSleep, *afterSleep;
    bool dontWait;
    bool stopCalled; /* since the before-sleep hook began */
    bool closing;
    long long wakeTime;      /* found before that hook; queueing a timer lowers it */
    long long lastTimerWake; /* when a sleep last ran its full length */
    long long resolution;
    unsigned busyPolls; /* in a row; see pass.c */

    FileEvent *files;
    ReadyEvent *ready;
    int setsize, watched;
    int capacity;   /* of both arrays; never shrinks, as a pass may be going through them */
    unsigned polls; /* tells the events of one poll from those of another */
    Poller poller;

    size_t live; /* with those whose delete is still in the log */
    DueTimers due;
    Chain owed; /* deleted timers whose finalizer has yet to run */
    const RunningTimer *running;
    RecentIds recent;
    TimerStore store;
    HandlerTable handlers;
    CallLog log;
#ifdef AE_TRACE
    Trace trace;
#endif
    Queue queue; /* last: it may be large, and is not zeroed */
} Loop;

HOT Loop *loopOf(aeEventLoop *loop) {
    return (Loop *)loop;
}

RARE int errorWith(int error) {
    errno = error;
    return AE_ERR;
}

#endif
