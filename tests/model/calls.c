/* The model of the calls on timers, and of the loop's life. */
#include "expected.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

Model model;
Expected *timers[MOST_TIMERS];

long long readClock(void *context) {
    (void)context;
    sys.clockReads++;
    if (sys.now > model.now) model.now = sys.now;
    return sys.now;
}

long long deadlineFor(When when, long long unit) {
    long long span = 0;
    if (when.absolute) return when.value;
    if (when.value >= 0 && __builtin_mul_overflow(when.value, unit, &span)) return LLONG_MAX;
    return saturatingSum(sys.now > model.now ? sys.now : model.now, span);
}

long long earliestOf(unsigned states, size_t *count) {
    long long earliest = LLONG_MAX;
    *count = 0;
    for (size_t i = 0; i < model.size; i++) {
        if (!(states >> timers[i]->state & 1)) continue;
        ++*count;
        if (timers[i]->deadline < earliest) earliest = timers[i]->deadline;
    }
    return earliest;
}

/* The scribble makes a later use of an aeTimer fail, also without a sanitizer. */
void forget(Expected *timer) {
    if (timer->kind != OWNED) model.staleId = timer->id;
    timers[timer->index] = timers[--model.size];
    timers[timer->index]->index = timer->index;
    memset(timer, 0xA5, sizeof *timer);
    __asm__ volatile("" : : "r"(timer) : "memory");
    free(timer);
}

void end(Expected *timer) {
    timer->state = ENDED;
    timer->owedSince = model.passes;
    if (!timer->onStack && !hasFinalizer(timer)) forget(timer);
}

/* ---- Timers that the caller owns ---- */

static bool startIsRightlyRefused(void) {
    return model.closing ? errno == ECANCELED : sys.outOfMemory && errno == ENOMEM;
}

static void startOwned(Expected *timer, When when) {
    long long deadline = deadlineFor(when, 1);
    int reads = sys.clockReads + !when.absolute;
    int status =
        (when.absolute ? aeTimerStartAt : aeTimerStart)(model.loop, &timer->timer, when.value);
    if (status == AE_ERR) {
        EXPECT(timer->state == INACTIVE && startIsRightlyRefused());
        EXPECT(model.closing || strcmp(aeGetTimerName(), "wheel") != 0);
    } else {
        EXPECT(sys.clockReads == reads && (timer->state != INACTIVE || !model.closing));
        noteCall(timer);
        timer->id = (1LL << 62) + model.starts++;
        timer->deadline = deadline;
        timer->state = WAITING;
    }
    modelAskDeadline(timer->index);
}

static void stopOwned(Expected *timer) {
    EXPECT(aeTimerStop(model.loop, &timer->timer) == AE_OK);
    noteCall(timer);
    timer->state = INACTIVE;
    modelAskDeadline(timer->index);
    if (model.stops++ % 2) forget(timer);
}

static void expectRefused(aeTimer *timer) {
    if (!aeTimerIsActive(timer)) return;
    EXPECT(aeTimerStartAt(model.loop, timer, LLONG_MAX) == AE_ERR && errno == EINVAL);
    EXPECT(aeTimerStart(model.loop, timer, 0) == AE_ERR && errno == EINVAL);
    EXPECT(aeTimerStop(model.loop, timer) == AE_ERR && errno == EINVAL);
}

static aeTimer outlived; /* it is active when each loop is deleted */

void modelOfferForeignTimers(size_t index) {
    aeTimer copy = timers[index]->timer;
    expectRefused(&copy);
    if (!model.closing) expectRefused(&outlived);
}

/* ---- Either kind ---- */

void modelCreate(When when, unsigned kind) {
    Expected *timer = malloc(sizeof *timer);
    EXPECT(timer && model.size < MOST_TIMERS);
    *timer = (Expected){.state = INACTIVE, .kind = kind, .index = model.size};
    if (kind == OWNED) {
        timers[model.size++] = timer;
        aeTimerInit(&timer->timer, runOwned, timer);
        startOwned(timer, when);
        return;
    }
    timer->deadline = deadlineFor(when, MS);
    timer->id = (when.absolute ? aeCreateTimeEventAt : aeCreateTimeEvent)(
        model.loop, when.value, procs[kind % 8], timer, finalizers[kind / 8]);
    if (timer->id == AE_ERR) {
        EXPECT(startIsRightlyRefused());
        free(timer);
        return;
    }
    model.created++;
    EXPECT(!model.closing && timer->id > model.lastId && timer->id <= 4 * model.created + 4096);
    model.lastId = timer->id;
    noteCall(timer);
    timer->state = WAITING;
    timers[model.size++] = timer;
}

/* While the loop closes, a timer with no finalizer ends unseen. */
static bool answersFor(Expected *timer, int status) {
    if (status == AE_OK) return timer->state != ENDED;
    return errno == ENOENT && (timer->state == ENDED || (model.closing && !hasFinalizer(timer)));
}

void modelDelete(size_t index) {
    Expected *timer = timers[index];
    if (timer->kind == OWNED) {
        stopOwned(timer);
        return;
    }
    model.deleting = true;
    int status = aeDeleteTimeEvent(model.loop, timer->id);
    model.deleting = false;
    EXPECT(answersFor(timer, status));
    if (status == AE_ERR) return;
    noteCall(timer);
    end(timer);
}

void modelReschedule(size_t index, When when) {
    Expected *timer = timers[index];
    if (timer->kind == OWNED) {
        startOwned(timer, when);
        return;
    }
    long long deadline = deadlineFor(when, MS);
    int status = (when.absolute ? aeRescheduleTimeEventAt
                                : aeRescheduleTimeEvent)(model.loop, timer->id, when.value);
    EXPECT(answersFor(timer, status));
    if (status == AE_ERR) return;
    noteCall(timer);
    timer->deadline = deadline;
    timer->state = timer->onStack ? MOVED : WAITING;
}

void modelAskDeadline(size_t index) {
    Expected *timer = timers[index];
    long long deadline;
    if (timer->kind == OWNED) {
        EXPECT(aeTimerIsActive(&timer->timer) == (timer->state != INACTIVE));
        EXPECT(aeTimerDeadline(&timer->timer) == timer->deadline && timer->timer.data == timer);
        return;
    }
    int status = aeGetTimeEventDeadline(model.loop, timer->id, &deadline);
    EXPECT(answersFor(timer, status) && (status == AE_ERR || deadline == timer->deadline));
}

void modelUseStaleId(void) {
    EXPECT(aeDeleteTimeEvent(model.loop, model.lastId + 1) == AE_ERR);
    EXPECT(aeDeleteTimeEvent(model.loop, model.staleId) == AE_ERR);
    EXPECT(aeRescheduleTimeEventAt(model.loop, model.staleId, LLONG_MAX) == AE_ERR);
    EXPECT(aeGetTimeEventDeadline(model.loop, model.staleId, NULL) == AE_ERR);
}

void modelListIds(void) {
    static long long listed[MOST_TIMERS];
    size_t count = aeListTimeEvents(model.loop, listed, MOST_TIMERS);
    uint64_t squares = 0;
    if (model.closing) return;
    for (size_t i = 0; i < count; i++) squares += (uint64_t)listed[i] * (uint64_t)listed[i];
    for (size_t i = 0; i < model.size; i++) {
        if (timers[i]->kind == OWNED || timers[i]->state == ENDED) continue;
        squares -= (uint64_t)timers[i]->id * (uint64_t)timers[i]->id;
        count--;
    }
    EXPECT(count == 0 && squares == 0);
}

void modelCheck(void) {
    size_t queued;
    long long earliest = earliestOf(1 << WAITING | 1 << DUE, &queued);
    EXPECT(aeNow(model.loop) == model.now);
    if (model.closing) return;
    EXPECT(loopIsSound(model.loop, queued));
    /* Asking settles the queue, and unsettled states need testing too. */
    long long until = saturatingSum(model.now, randomSpan((unsigned)randomBelow(40)));
    switch (randomBelow(8)) {
    case 0: EXPECT(loopNearest(model.loop) == earliest); break;
    case 1: EXPECT(loopLookAhead(model.loop, until) <= earliest); break;
    case 2: EXPECT(loopCountByVisiting(model.loop) == queued); break;
    default: break;
    }
}

/* ---- The loop ---- */

void modelRestartClock(long long now) {
    bool busy = aeCountTimeEvents(model.loop) > 0;
    if (!busy) model.now = sys.now = now;
    EXPECT(aeSetClock(model.loop, readClock, NULL) == (busy ? AE_ERR : AE_OK));
}

void modelOpen(long long now, size_t timersPerPass) {
    systemReset();
    model =
        (Model){.loop = aeCreateEventLoop(1), .perPass = timersPerPass ? timersPerPass : SIZE_MAX};
    EXPECT(model.loop);
    aeSetTimerResolution(model.loop, 0);
    aeSetTimersPerPass(model.loop, timersPerPass);
    openPasses();
    modelRestartClock(now);
}

void modelClose(void) {
    aeTimerInit(&outlived, runOwned, NULL);
    aeTimerStartAt(model.loop, &outlived, model.now);
    model.closing = true;
    for (size_t i = 0; i < model.size; i++) timers[i]->onStack = false; /* those were left */
    model.leftCount = 0;
    aeDeleteEventLoop(model.loop);
    while (model.size > 0) {
        EXPECT(!hasFinalizer(timers[0]));
        forget(timers[0]);
    }
    EXPECT(sys.bytesHeld == 0);
}

long long modelNow(void) {
    return model.now;
}

size_t modelSize(void) {
    return model.size;
}

size_t modelLeftCount(void) {
    return model.leftCount;
}

long long modelDeadlineOf(size_t index) {
    return timers[index]->deadline;
}
