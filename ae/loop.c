/* Making and destroying a loop, and its settings. */
#include "wake_descriptor.h"

#undef aeCreateEventLoop /* the macro of hosts/redis-2.4.h is for callers */

#define DEFAULT_RESOLUTION AE_MILLISECOND

static void loopFree(Loop *loop) {
    wakeSwitchTo(loop, noWakeEnds);
    pollerClose(&loop->poller);
    hostClose(loop);
    filesDestroy(loop);
    memoryRelease(loop);
}

static aeEventLoop *noLoop(int error) {
    errorWith(error);
    return NULL;
}

aeEventLoop *aeCreateEventLoop(int setsize) {
    if (setsize <= 0) return noLoop(EINVAL);
    AE_HOST_ON_CREATE();
    Loop *loop = memoryAllocate(sizeof *loop);
    if (!loop) return noLoop(ENOMEM);
    memset(loop, 0, offsetof(Loop, timers));
    loop->wakeUp.ends = noWakeEnds;
    loop->wakeUp.writeIn = NO_PROCESS;
    int error = pollerOpen(&loop->poller) ? 0 : errno;
    if (error || !hostOpen(loop) || !filesGrow(loop, PAGE_FILES, FIRST_ROOM) ||
        !timersOpen(&loop->timers)) {
        loopFree(loop);
        return noLoop(error ? error : ENOMEM);
    }
    loop->lastTimerWake = LLONG_MIN;
    loop->setsize = setsize;
    loop->resolution = DEFAULT_RESOLUTION;
    return &loop->head;
}

void aeDeleteEventLoop(aeEventLoop *eventLoop) {
    Loop *loop = loopOf(eventLoop);
    if (!loop) return;
    timersClose(&loop->timers, eventLoop);
    loopFree(loop);
}

int aeSetClock(aeEventLoop *eventLoop, long long (*clock)(void *context), void *context) {
    Loop *loop = loopOf(eventLoop);
    if (!clock) return errorWith(EINVAL);
    if (aeCountTimeEvents(eventLoop)) return errorWith(EBUSY);
    timersSetClock(&loop->timers, clock, context);
    loop->lastTimerWake = LLONG_MIN;
    timersChanged(&loop->timers);
    return AE_OK;
}

long long aeNow(aeEventLoop *loop) {
    return clockNow(&timersOf(loop)->clock);
}

void aeUpdateNow(aeEventLoop *loop) {
    clockRead(&timersOf(loop)->clock);
}

void aeSetTimerResolution(aeEventLoop *loop, long long nanoseconds) {
    loopOf(loop)->resolution = nanoseconds > 0 ? nanoseconds : 0;
}

void aeSetBeforeSleepProc(aeEventLoop *loop, aeBeforeSleepProc *hook) {
    loopOf(loop)->beforeSleep = hook;
}

void aeSetAfterSleepProc(aeEventLoop *loop, AE_HOST_AFTER_SLEEP_PROC *hook) {
    loopOf(loop)->afterSleep = hook;
}

void aeSetDontWait(aeEventLoop *loop, int on) {
    loopOf(loop)->dontWait = on != 0;
}

void aeSetAllocator(void *(*allocate)(size_t), void *(*reallocate)(void *, size_t),
                    void (*release)(void *)) {
    memoryFunctions.allocate = allocate ? allocate : malloc;
    memoryFunctions.reallocate = reallocate ? reallocate : realloc;
    memoryFunctions.release = release ? release : free;
}

char *aeGetApiName(void) {
    static char name[] = POLLER_NAME;
    return name;
}

const char *aeGetTimerName(void) {
    return AE_QUEUE_NAME;
}
