/* Callbacks that yield to a scheduler, and so end in any order. */
#include "../model/strands.h"
#include "fixture.h"

#include <string.h>

/* ---- Fibres, each with a stack of its own ---- */

static void yield(Probe *self) {
    (void)self;
    strandYield();
    logLetter(')');
}

static void runAPass(void) {
    pass();
}

static void suspend(unsigned fibre, Probe *timer) {
    timer->onRun = yield;
    assert_true(strandResume(fibre, runAPass));
}

static void finish(unsigned fibre) {
    assert_false(strandResume(fibre, NULL));
}

TEST(fibresEndTheirOwnTimersInAnyOrder) {
    const char *orders[] = {"abc", "acb", "bac", "bca", "cab", "cba"};
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
        for (unsigned fibre = 0; fibre < 3; fibre++)
            suspend(fibre, finalizedTimerIn((char)('a' + fibre), 0));
        assert_log("abc");
        for (const char *name = orders[i]; *name; name++) {
            const char expected[] = {')', (char)(*name - 'a' + 'A'), '\0'};
            assert_int_equal(pass(), 0);
            finish((unsigned)(*name - 'a'));
            assert_log(expected);
        }
        assert_int_equal(aeCountTimeEvents(loop), 0);
    }
}

TEST_BOTH_KINDS(suspendedTimersRepeatFromTheirOwnReturn) {
    for (unsigned first = 0; first < 2; first++) {
        long long start = sys.now;
        for (unsigned fibre = 0; fibre < 2; fibre++) {
            timerIn((char)('a' + fibre), 0)->result = 10;
            suspend(fibre, probe((char)('a' + fibre)));
        }
        timerIn('c', 3);
        finish(first);
        blockingPass();
        finish(!first);
        for (const char *name = "ab"; *name; name++) {
            probe(*name)->onRun = NULL;
            probe(*name)->result = AE_NOMORE;
        }
        blockingPass();
        blockingPass();
        assert_log(first ? "ab)c)ba" : "ab)c)ab");
        assert_int_equal(sys.now - start, 13 * MS);
    }
}

TEST(suspendedTimerMayBeDeletedOrMoved) {
    suspend(0, finalizedTimerIn('a', 0));
    suspend(1, finalizedTimerIn('b', 0));
    stopProbe('a');
    moveProbe('b', 0);
    probe('b')->onRun = NULL;
    assert_int_equal(blockingPass(), 0);
    assert_int_equal(sys.lastWait, FOREVER);
    finish(0);
    finish(1);
    pass();
    assert_log("ab)A)bB");
}

/* ---- Coroutines that share one stack, and copy it away to yield ---- */

typedef struct Coroutine {
    jmp_buf resume;
    size_t size;
    char stack[16384];
} Coroutine;

static Coroutine coroutines[2];
static jmp_buf scheduler;
static char *stackBase;

__attribute__((noinline)) static void copyOut(Coroutine *coroutine) {
    char *top = __builtin_frame_address(0);
    coroutine->size = (uintptr_t)stackBase - (uintptr_t)top;
    assert_in_range(coroutine->size, 1, sizeof coroutine->stack);
    memcpy(coroutine->stack, top, coroutine->size);
    longjmp(scheduler, 1);
}

__attribute__((noinline)) static void copyIn(Coroutine *coroutine) {
    memcpy(stackBase - coroutine->size, coroutine->stack, coroutine->size);
    longjmp(coroutine->resume, 1);
}

static void yieldByCopying(Probe *self) {
    if (!setjmp(coroutines[self->name - 'a'].resume)) copyOut(&coroutines[self->name - 'a']);
    logLetter(')');
}

__attribute__((noinline)) static void enter(Coroutine *coroutine) {
    stackBase = __builtin_frame_address(0);
    if (coroutine) {
        volatile char *outOfTheWay = __builtin_alloca(coroutine->size + 256);
        *outOfTheWay = 0;
        copyIn(coroutine);
    }
    pass();
    longjmp(scheduler, 1);
}

/* With NULL, a new one runs a pass. */
__attribute__((noinline)) static void runCoroutine(Coroutine *coroutine) {
    if (!setjmp(scheduler)) enter(coroutine);
}

static void yieldTwiceAndResume(int first, bool deleted) {
#ifdef __SANITIZE_ADDRESS__
    skip(); /* it forbids copying a stack; valgrind checks these tests */
#endif
    Coroutine *turns[] = {NULL, NULL, &coroutines[first], &coroutines[!first]};
    /* One call in the compiled code, so that each turn has the same stackBase. */
    for (volatile int turn = 0; turn < 4; turn++) {
        if (turn < 2) {
            Probe *timer = (callerOwns ? timerIn : finalizedTimerIn)((char)('a' + turn), 0);
            timer->onRun = yieldByCopying;
            timer->result = 4 + turn;
        }
        if (turn == 1 && deleted) stopProbe('a');
        if (turn == 3) timerIn('c', 1); /* it may get the memory that a had */
        runCoroutine(turns[turn]);
    }
    probe('a')->onRun = probe('b')->onRun = NULL;
    passAt(sys.now + 4 * MS);
    logLetter('|');
    passAt(sys.now + MS);
}

/* The second pass stands at the very address of the first, whose callback is still live. */
TEST_BOTH_KINDS(copiedStackLosesNoTimer) {
    for (int first = 0; first < 2; first++) {
        yieldTwiceAndResume(first, false);
        assert_log("ab))ca|b");
        assert_int_equal(aeCountTimeEvents(loop), 2);
        stopProbe('a');
        stopProbe('b');
        pass();
        assert_log(callerOwns ? "" : "AB");
    }
}

TEST(deletedTimerOnACopiedStackIsFinalizedOnlyAfterItsCallbackReturns) {
    yieldTwiceAndResume(0, true);
    assert_log("ab)A)c|b");
    replaceLoop();
    assert_log("B");
    yieldTwiceAndResume(1, true);
    assert_log("ab))Ac|b");
}
