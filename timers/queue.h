/* The queue interface. timers/NAME/ holds one .c file that defines `struct Queue` and these
 * functions, and the build compiles it into the loop: there are no function pointers.
 *
 * A queue orders timers by deadline and nothing else. It reads no clock, makes no system call and
 * runs no callback. docs/new-queue.md walks through writing one.
 *
 * Lazy postponement: a queue that defines QUEUE_POSTPONES_LAZILY is not told when a deadline moves
 * later. The record changes under it, and it files the timer again when the old place comes up.
 * Other queues see a removal and an insertion.
 *
 * Batching: a large loop applies its deletes 64 at a time (ae/call_log.c). A queue that defines
 * QUEUE_PREFETCH(queue, timer) is shown each timer first, to prefetch what queueRemove will touch.
 * One that defines QUEUE_UNBATCHED gets every call at once. */
#ifndef AE_TIMERS_QUEUE_H
#define AE_TIMERS_QUEUE_H

#include "due.h"

typedef struct Queue Queue;

/* The queue's memory starts out undefined. It allocates nothing until queueReserve. */
static void queueInit(Queue *queue, const TimerStore *store, long long now);

/* Frees the queue's own memory. It may still hold timers, but must not look at them. */
static void queueDestroy(Queue *queue);

/* Makes room for `count` timers in all. The only step that can fail. */
HOT bool queueReserve(Queue *queue, size_t count);

/* Once a pass: may give memory back, but keeps room for `count` timers. */
HOT void queueTrim(Queue *queue, size_t count);

/* `timer` is the record at `ref`. Its deadline is any long long, in the past too. */
HOT void queueInsert(Queue *queue, TimerRef ref, Timer *timer);
HOT void queueRemove(Queue *queue, TimerRef ref, Timer *timer);

/* The earliest deadline, exactly, or NEVER. */
static long long queueNearest(Queue *queue);

/* When queueTakeDue should next be called: no later than queueNearest, and cheap. Calling it at
 * the time given must, sooner or later, raise the answer. */
static long long queueWakeTime(Queue *queue);

/* Once a pass: removes every timer due at or before `now` and gives it to dueAdd, ideally in
 * order. `now` never decreases and is below NEVER. */
static void queueTakeDue(Queue *queue, long long now, DueTimers *due);

/* For tests: whether the invariant holds and the queue has exactly `count` timers. */
RARE bool queueCheck(const Queue *queue, size_t count);

/* Postponed timers that queueWakeTime may file again before it settles for an early answer. */
#define REFILES_PER_WAKE 64

#endif
