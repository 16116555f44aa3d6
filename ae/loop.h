/* The private state of a loop. */
#ifndef AE_LOOP_H
#define AE_LOOP_H

#include "chosen_poller.h"
#include "timers.h"

typedef struct FileEvent {
    int mask;
    unsigned firstPoll; /* the count of polls when it was registered; see Loop.polls */
    aeFileProc *onRead, *onWrite;
    void *data;
} FileEvent;

/* An eventfd is both ends. */
typedef struct WakeEnds {
    PrivateFd read, write;
} WakeEnds;

typedef struct WakeUp {
    aeWakeUpProc *proc;
    void *data;
    WakeEnds ends;    /* -1 while there is no proc */
    unsigned writeIn; /* atomic: the process that may write to `ends`, or NO_PROCESS */
    unsigned pending; /* atomic: unlike the descriptor's state, a fork copies this */
} WakeUp;

typedef struct Host Host;

typedef struct Loop {
    aeEventLoop head; /* first, so that the two pointers convert */

    aeBeforeSleepProc *beforeSleep;
    AE_HOST_AFTER_SLEEP_PROC *afterSleep;
    bool dontWait;
    unsigned stops;          /* calls of aeStop */
    unsigned busyPolls;      /* see BUSY_POLLS */
    long long lastTimerWake; /* when a sleep last ran its full length, and then a timer ran */
    long long resolution;

    FileEvent **filePages; /* see file_table.h */
    ReadyEvent *ready;     /* `room` events to dispatch, then `room` for a pass that handles none */
    int setsize;
    int watched; /* the number of registered descriptors */
    int fdLimit; /* filePages covers the numbers below this */
    int room;    /* at least `watched`; it never shrinks, as a pass may be going through a batch */
    unsigned polls; /* tells the events of one poll from those of another */
    Poller poller;
    WakeUp wakeUp;
    Host *host; /* NULL unless the host has state; see hosts/host.h */

    Timers timers; /* last: it may be large, and is not zeroed */
} Loop;

HOT Loop *loopOf(aeEventLoop *loop) {
    return (Loop *)loop;
}

HOT Timers *timersOf(aeEventLoop *loop) {
    return &loopOf(loop)->timers;
}

#endif
