/* The model of a pass: how long it sleeps, and what it runs. Passes may nest, be left by longjmp,
 * and take turns on several stacks. */
#include "expected.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>

typedef struct Pass {
    struct Pass *outer;
    Expected *running, *justRan; /* `running` is that of its caller */
    bool catches, inHook, inPhase;
    jmp_buf target;
    volatile size_t ran, finalized;
    /* As things stood when its before-sleep hook returned: */
    long long sleptFrom, sleepLimit;
    bool mayNotSleep, mustSleep, wakesExactly;
} Pass;

static __thread Pass *pass;
static __thread Expected *running;

/* The due timers in order. They are copies, as the originals may be freed before their turn. */
static struct Turn { long long deadline, id; } turns[MOST_TIMERS];
static bool givenUp[MOST_TIMERS];

static struct Passes {
    size_t turnCount, nextTurn;
    long long switches;
    long long cutShort; /* timer phases that may have left something for the next */
    long long callsAtLastPhase, timeOfLastPhase;
    bool anotherThreadCalled;
} passes;

/* ---- Callbacks ---- */

static int compareTurns(const void *left, const void *right) {
    const struct Turn *a = left, *b = right;
    if (a->deadline != b->deadline) return a->deadline < b->deadline ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

/* Before the timer's state changes. */
void noteCall(Expected *timer) {
    struct Turn key = {timer->deadline, timer->id};
    model.calls += !pass || !pass->inHook;
    if (timer->state != DUE) return;
    const struct Turn *turn = bsearch(&key, turns, passes.turnCount, sizeof key, compareTurns);
    EXPECT(turn);
    givenUp[turn - turns] = true;
}

static void takeTurn(const Expected *timer) {
    while (passes.nextTurn < passes.turnCount && givenUp[passes.nextTurn]) passes.nextTurn++;
    EXPECT(passes.nextTurn < passes.turnCount && turns[passes.nextTurn++].id == timer->id);
    EXPECT(timer->state == DUE && !model.closing && pass->inPhase && ++pass->ran <= model.perPass);
    model.calls++;
}

void runOwned(aeEventLoop *loop, aeTimer *owned) {
    Expected *timer = owned->data;
    EXPECT(loop == model.loop && owned == &timer->timer);
    takeTurn(timer);
    timer->state = INACTIVE;
    modelAskDeadline(timer->index);
    driveOwnedCallback(timer->index);
}

static int run(unsigned procNumber, long long id, Expected *timer) {
    EXPECT(timer->id == id && timer->kind % 8 == procNumber);
    takeTurn(timer);
    timer->outer = running;
    running = timer;
    timer->state = RUNNING;
    timer->onStack = true;
    When again = {false, driveCallback()};
    timer->onStack = false;
    running = timer->outer;
    model.calls++;
    if (timer->state == ENDED || (timer->state == RUNNING && again.value == AE_NOMORE)) {
        if (hasFinalizer(timer)) pass->justRan = timer;
        end(timer);
    } else {
        if (timer->state == RUNNING) timer->deadline = deadlineFor(again, MS);
        timer->state = WAITING;
    }
    return (int)again.value;
}

static void finalize(unsigned finalizerNumber, Expected *timer) {
    if (!model.closing) {
        EXPECT(timer->state == ENDED && pass->inPhase);
        EXPECT(pass->justRan ? timer == pass->justRan : ++pass->finalized <= model.perPass);
        pass->justRan = NULL;
    }
    EXPECT(timer->kind / 8 == finalizerNumber && !timer->onStack && !model.deleting);
    forget(timer);
    driveFinalizer();
}

#define PROC(n)                                                                                    \
    static int proc##n(aeEventLoop *loop, long long id, void *data) {                              \
        EXPECT(loop == model.loop);                                                                \
        return run(n, id, data);                                                                   \
    }
#define FINALIZER(n)                                                                               \
    static void finalizer##n(aeEventLoop *loop, void *data) {                                      \
        EXPECT(loop == model.loop);                                                                \
        finalize(n, data);                                                                         \
    }
// clang-format off
PROC(0) PROC(1) PROC(2) PROC(3) PROC(4) PROC(5) PROC(6) PROC(7)
FINALIZER(1) FINALIZER(2) FINALIZER(3) FINALIZER(4) FINALIZER(5)
aeTimeProc *const procs[] = {proc0, proc1, proc2, proc3, proc4, proc5, proc6, proc7};
aeEventFinalizerProc *const finalizers[] = {
    NULL, finalizer1, finalizer2, finalizer3, finalizer4, finalizer5};
// clang-format on

size_t modelRunningIndex(void) {
    return running->index;
}

/* ---- Sleeping ---- */

static void *callFromAnotherThread(void *unused) {
    driveAnotherThread();
    return unused;
}

/* As a thread does that takes the lock which the loop drops between its hooks. */
static void letAnotherThreadCall(void) {
    pthread_t thread;
    passes.anotherThreadCalled = true;
    EXPECT(pthread_create(&thread, NULL, callFromAnotherThread, NULL) == 0);
    EXPECT(pthread_join(thread, NULL) == 0);
}

static void runHook(void) {
    pass->inHook = true;
    driveHook();
    pass->inHook = false;
}

static bool finalizerIsOwed(void) {
    for (size_t i = 0; i < model.size; i++)
        if (timers[i]->state == ENDED && !timers[i]->onStack) return true;
    return false;
}

static void beforeSleep(aeEventLoop *loop) {
    long long switches = passes.switches, cutShort = passes.cutShort;
    size_t count;
    runHook();
    passes.anotherThreadCalled = false;
    if (driveWantsAnotherThread()) sys.duringWait = letAnotherThreadCall;
    pass->sleptFrom = sys.now;
    pass->sleepLimit = earliestOf(1 << WAITING | 1 << DUE, &count);
    long long now = sys.now > model.now ? sys.now : model.now;
    pass->mayNotSleep = model.closing || (pass->sleepLimit <= now && pass->sleepLimit < LLONG_MAX);
    pass->mayNotSleep |= finalizerIsOwed();

    /* More timers may need rearranging; but fewer than the wheel moves in a step, only once. A pass
     * may go without sleep in the last microsecond before a timer. */
    bool undisturbed = switches == passes.switches && cutShort == passes.cutShort &&
                       model.perPass == SIZE_MAX && now < LLONG_MAX - 1;
    bool tidy = model.calls == passes.callsAtLastPhase && now == passes.timeOfLastPhase;
    count = aeCountTimeEvents(loop);
    pass->wakesExactly = undisturbed && !pass->mayNotSleep && count <= 64;
    pass->mustSleep = undisturbed && !pass->mayNotSleep && count <= 512 && tidy &&
                      pass->sleepLimit > saturatingSum(now, US);
}

static void checkSleep(void) {
    bool slept = sys.now != pass->sleptFrom, forever = sys.lastWait == FOREVER;
    if (forever || slept) EXPECT(!pass->mayNotSleep);
    if (forever) EXPECT(pass->sleepLimit == LLONG_MAX);
    if (slept) EXPECT(sys.now <= pass->sleepLimit);
    if (passes.anotherThreadCalled || forever) return;
    if (pass->mustSleep) EXPECT(slept);
    if (pass->wakesExactly)
        EXPECT(sys.now == pass->sleepLimit ||
               (uint64_t)sys.now - (uint64_t)pass->sleptFrom == 24 * HOUR);
}

/* ---- The timer phase ---- */

static void beginTimerPhase(void) {
    readClock(NULL);
    pass->inPhase = true;
    if (model.closing) return;
    passes.callsAtLastPhase = model.calls;
    passes.timeOfLastPhase = model.now;
    passes.turnCount = passes.nextTurn = 0;
    for (size_t i = 0; i < model.size; i++) {
        Expected *timer = timers[i];
        if (timer->state > DUE || timer->deadline > model.now || timer->deadline == LLONG_MAX)
            continue;
        timer->state = DUE;
        givenUp[passes.turnCount] = false;
        turns[passes.turnCount++] = (struct Turn){timer->deadline, timer->id};
    }
    qsort(turns, passes.turnCount, sizeof *turns, compareTurns);
}

static void afterSleep(aeEventLoop *loop) {
    (void)loop;
    sys.duringWait = NULL;
    checkSleep();
    runHook();
    beginTimerPhase();
}

static void runPass(bool blocking) {
    const int hooks = AE_CALL_BEFORE_SLEEP | AE_CALL_AFTER_SLEEP;
    long long number = ++model.passes, before = passes.switches + passes.cutShort;
    if (!blocking) beginTimerPhase();
    int count = aeProcessEvents(model.loop, AE_TIME_EVENTS | (blocking ? hooks : AE_DONT_WAIT));
    EXPECT(count == (int)pass->ran && !pass->justRan);
    if (model.closing) return;
    passes.cutShort += pass->ran == model.perPass || pass->finalized == model.perPass;
    if (before != passes.switches + passes.cutShort) return;
    for (size_t i = 0; i < model.size; i++) {
        const Expected *timer = timers[i];
        EXPECT(timer->state != DUE);
        EXPECT(timer->state != ENDED || timer->onStack || timer->owedSince >= number);
    }
}

void modelPass(bool blocking, bool catches) {
    Pass self = {.outer = pass, .running = running, .catches = catches};
    pass = &self;
    if (!setjmp(self.target)) runPass(blocking);
    pass = self.outer;
}

void modelJump(void) {
    Pass *catcher = pass;
    while (catcher && !catcher->catches) catcher = catcher->outer;
    if (!catcher) return;
    for (; running != catcher->running; running = running->outer) model.leftCount++;
    passes.cutShort++;
    longjmp(catcher->target, 1);
}

void modelNoteSwitch(void) {
    passes.switches++;
}

/* A running timer that has been moved may count or not, since it cannot run before it returns. */
long long modelNextDeadline(void) {
    size_t waiting, waitingOrMoved, live;
    long long answer = aeNextDeadline(model.loop), now = model.now;
    if (model.closing) return EXPECT(answer == -1), answer;
    long long latest = earliestOf(1 << WAITING | 1 << DUE, &waiting);
    long long earliest = earliestOf(1 << WAITING | 1 << DUE | 1 << MOVED, &waitingOrMoved);
    earliestOf(1 << WAITING | 1 << DUE | 1 << MOVED | 1 << RUNNING, &live);
    EXPECT(aeCountTimeEvents(model.loop) == live && (answer == -1 ? !waiting : answer <= latest));
    if (answer == -1 || answer == -2) return answer; /* -2 may stand for -1 */
    if (answer == now && finalizerIsOwed()) return answer;
    EXPECT(waitingOrMoved > 0 && (live > 64 || answer >= earliest));
    EXPECT(answer >= now || earliest <= now);
    return answer;
}

void openPasses(void) {
    passes = (struct Passes){.callsAtLastPhase = -1};
    aeSetBeforeSleepProc(model.loop, beforeSleep);
    aeSetAfterSleepProc(model.loop, afterSleep);
}
