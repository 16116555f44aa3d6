/* Naive models of the timer rules, for the loop and for the stand-alone queue. Each call here makes
 * the same call on the library, and aborts with the broken rule if the two disagree. */
#ifndef TESTS_MODEL_H
#define TESTS_MODEL_H

#include <ae.h>
#include <stdbool.h>
#include <stdint.h>

/* Pairs of callback and finalizer: more than the loop can number. One more kind is an aeTimer. */
#define MODEL_KINDS 48U
#define OWNED MODEL_KINDS

/* A time is a deadline for the At calls, or else a delay. */
typedef struct When {
    bool absolute;
    long long value; /* a delay is in ms for a timer with an id, and in ns for an aeTimer */
} When;

void modelOpen(long long now, size_t timersPerPass);
void modelClose(void);
void modelCreate(When when, unsigned kind);
void modelCheck(void);
void modelRestartClock(long long now);
long long modelNow(void);
long long modelNextDeadline(void);

/* A pass that `catches` ends any jump from inside it. */
void modelPass(bool blocking, bool catches);

/* Leaves by longjmp to the innermost pass of this stack that catches. Returns if there is none. */
void modelJump(void);

/* The program is about to go on on another stack. */
void modelNoteSwitch(void);

/* The timers that are not yet forgotten, by index. Some are running, inactive or deleted. */
size_t modelSize(void);
size_t modelLeftCount(void); /* of those whose callback was left by a jump */
size_t modelRunningIndex(void);
long long modelDeadlineOf(size_t index);
void modelDelete(size_t index); /* an aeTimer is stopped, and every other time freed */
void modelReschedule(size_t index, When when);
void modelAskDeadline(size_t index);
void modelOfferForeignTimers(size_t index); /* a copy of this one, and one of the last loop */
void modelUseStaleId(void);
void modelListIds(void);

/* From driver.c: what a callback, a finalizer, a hook and another thread do. */
int driveCallback(void);
void driveOwnedCallback(size_t index);
void driveFinalizer(void);
void driveHook(void);
bool driveWantsAnotherThread(void);
void driveAnotherThread(void);

/* Drive a loop or a queue with calls chosen by `bytes`, until they run out. */
void driveLoop(const uint8_t *bytes, size_t size, size_t mostTimers);
void driveQueue(const uint8_t *bytes, size_t size, size_t mostTimers);

/* From inspect.c. */
long long loopNearest(aeEventLoop *loop);
long long loopLookAhead(aeEventLoop *loop, long long until);
size_t loopCountByVisiting(aeEventLoop *loop);
bool loopIsSound(aeEventLoop *loop, size_t count);
bool queueIsSound(aeTimerQueue *queue, size_t count);

#endif
