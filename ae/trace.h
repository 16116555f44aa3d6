/* With AE_TRACE, records a loop's timer calls as CSV (docs/traces.md). Without it, nothing. */
#ifndef AE_TRACE_H
#define AE_TRACE_H

#ifndef AE_TRACE
#define TRACE(call) ((void)0)
#else
#define TRACE(call) call

#include "ids/ids.h"
#include "trace_file.h"

typedef struct Trace {
    TraceFile file;
    Ids *ids;
    TimerQueue *queue;
    const LoopClock *clock;
    long long origin; /* the loop time that the file calls `offset` */
    long long offset, lastTime;
    const Node *beingArmed; /* see traceStartInChild */
} Trace;

static void traceOpen(Trace *trace, Ids *ids, TimerQueue *queue, const LoopClock *clock) {
    trace->ids = ids;
    trace->queue = queue;
    trace->clock = clock;
    trace->origin = clockNow(clock);
    trace->offset = trace->lastTime = 0;
    traceFileOpen(&trace->file);
}

/* Times in the file never decrease, so a new clock carries on from the last row. */
static void traceNewClock(Trace *trace) {
    trace->origin = clockNow(trace->clock);
    trace->offset = trace->lastTime;
}

/* Writes `text` and then a number so that they end at `end`, and returns their start. Three numbers
 * through snprintf would be most of the cost of a row. */
static char *tracePrepend(char *end, const char *text, uint64_t number) {
    do *--end = (char)('0' + number % 10);
    while (number /= 10);
    for (size_t left = strlen(text); left > 0;) *--end = text[--left];
    return end;
}

/* A timer that the caller owns goes by its address, with the top bit set to tell it from an id. */
static void traceRow(Trace *trace, Node *node, bool arms) {
    char row[80], *end = row + sizeof row, *start = end - 1;
    long long now = clockNow(trace->clock);
    uint64_t id = nodeIsInATimer(node) ? FIRST_TIMER_TAG | (uintptr_t)timerOfNode(node)
                                       : (uint64_t)recordId(recordOfNode(node));
    long long delay = node->deadline == NEVER ? NEVER : timeBetween(now, node->deadline);
    trace->lastTime = timeAfter(trace->offset, timeBetween(trace->origin, now));
    *start = '\n';
    if (arms)
        start = tracePrepend(tracePrepend(start, ",", (uint64_t)delay), ",arm,", id);
    else
        start = tracePrepend(memset(start - 1, ',', 1), ",cancel,", id);
    start = tracePrepend(start, "", (uint64_t)trace->lastTime);
    traceFileAppend(&trace->file, start, (size_t)(end - start));
}

static void traceInherited(Node *node, void *context) {
    Trace *trace = context;
    if (node != trace->beingArmed) traceRow(trace, node, true);
}

/* A forked child that goes on with the loop gets a file of its own. So that this replays alone, it
 * starts with the timers that are waiting, but for one that is being armed. */
RARE void traceStartInChild(Trace *trace, const Node *armed) {
    traceFileClose(&trace->file);
    traceOpen(trace, trace->ids, trace->queue, trace->clock);
    trace->beingArmed = armed;
    ringVisit(&trace->ids->moved, traceInherited, trace);
    timerQueueVisit(trace->queue, traceInherited, trace);
}

/* After the call. */
static void traceArm(Trace *trace, Node *node) {
    if (traceFileIsInherited(&trace->file)) traceStartInChild(trace, node);
    if (trace->file.listed) traceRow(trace, node, true);
}

/* Before the call. In a replay a running timer has fired, so there is nothing to cancel. */
static void traceCancel(Trace *trace, Node *node) {
    if (nodeState(node) == RECORD_RUNNING) return;
    if (traceFileIsInherited(&trace->file)) traceStartInChild(trace, NULL);
    if (trace->file.listed) traceRow(trace, node, false);
}

#endif
#endif
