/* The queue interface. A queue's folder holds one .c file that defines `struct Queue` and these
 * functions, and the build compiles it into the library: there are no function pointers.
 *
 * A queue orders nodes by deadline and nothing else. It reads no clock, makes no system call and
 * runs no callback. docs/new-queue.md walks through writing one, and has the optional macros. */
#ifndef AE_TIMERS_QUEUE_H
#define AE_TIMERS_QUEUE_H

#include "due.h"

typedef struct Queue Queue;

/* The queue's memory starts out undefined, and stays in place. Nothing is allocated yet. */
static void queueInit(Queue *queue, long long now);

/* Frees the queue's own memory. It may still hold nodes, but must not look at them. */
static void queueDestroy(Queue *queue);

/* Makes room for `count` nodes in all, which is at most one more than before. Nothing else can
 * fail. */
HOT bool queueReserve(Queue *queue, size_t count);

/* Room is now needed for only `count` nodes, one fewer than before. A queue that allocates gives
 * back what is far beyond that. If an allocation fails here, the queue stays as it is. */
HOT void queueTrim(Queue *queue, size_t count);

/* The deadline is any long long, in the past too. `now` is the caller's latest time, so the
 * difference is the timer's delay. */
HOT void queueInsert(Queue *queue, Node *node, long long now);

/* The node may be freed as soon as this returns. */
HOT void queueRemove(Queue *queue, Node *node);

/* The earliest deadline, exactly, or NEVER. */
static long long queueNearest(Queue *queue);

/* When queueTakeDue should next be called: no later than queueNearest, and cheap. Calling it at
 * the time given must, sooner or later, raise the answer. */
static long long queueWakeTime(Queue *queue);

/* Once a pass: removes every node that is due at or before `now` and gives it to dueAdd, ideally in
 * order. `now` never decreases and is below NEVER. */
static void queueTakeDue(Queue *queue, long long now, DueList *due);

/* Shows each node to `visit`, in any order. `visit` changes no node. */
RARE void queueVisit(Queue *queue, NodeVisitor *visit, void *context);

/* For tests: whether the invariant holds and the queue has exactly `count` nodes. */
RARE bool queueCheck(const Queue *queue, size_t count);

#endif
