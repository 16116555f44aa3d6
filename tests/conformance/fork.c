/* A loop in a forked child. The parent is untouched, and so are the descriptors of the child. */
#include "fixture.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

static Pair pair;

static void watchReadablePair(void) {
    pair = readablePair();
    watch(pair.near, AE_READABLE);
}

static void meddle(Probe *self) {
    (void)self;
    aeWakeUp(loop);
    aeCreateFileEvent(loop, pair.far, AE_WRITABLE, logWrite, NULL);
    aeDeleteFileEvent(loop, pair.near, AE_READABLE);
    pass();
    aeSetWakeUpProc(loop, NULL, NULL);
}

static void deleteAndExpectAFinalizer(void) {
    deleteLoop();
    assert_non_null(strchr(takeLog(), 'A'));
}

TEST(childMayDeleteItsLoopWhateverTheFinalizersDo) {
    watchReadablePair();
    aeSetWakeUpProc(loop, logWakeUp, NULL);
    finalizedTimerIn('a', 1000)->onFinalize = meddle;
    awaitChild(startChild(deleteAndExpectAFinalizer));
    pass();
    assert_log("r");
    aeDeleteFileEvent(loop, pair.near, AE_READABLE);
    aeWakeUp(loop);
    awaitChild(startChild(deleteAndExpectAFinalizer));
    pass();
    assert_log("!");
    blockingPass();
    assert_int_equal(sys.sleeps, 1);
}

/* ---- Each call that a child can make first ---- */

static void deleteTheEvent(void) {
    aeDeleteFileEvent(loop, pair.near, AE_READABLE);
}

static void addAnEvent(void) {
    watch(pair.far, AE_WRITABLE);
}

static void changeTheEvent(void) {
    watch(pair.near, AE_WRITABLE);
}

static void wake(void) {
    aeWakeUp(loop);
}

static void runAPass(void) {
    assert_true(pass() >= 0);
}

static void clearTheProc(void) {
    assert_int_equal(aeSetWakeUpProc(loop, NULL, NULL), AE_OK);
}

static void callAfterFork(void) {
    assert_int_equal(aeAfterFork(loop), AE_OK);
}

static void (*const childCalls[])(void) = {deleteTheEvent, addAnEvent, changeTheEvent,
                                           wake,           runAPass,   clearTheProc,
                                           callAfterFork,  deleteLoop};
static void (*childCall)(void);
static bool opensAWakeUp;

static void expectTheLoopUntouched(void) {
    takeLog();
    assert_int_equal(pass(), 1);
    assert_log("r");
    assert_int_equal(aeWait(pair.near, AE_READABLE, 0), AE_READABLE);
    aeWakeUp(loop);
    awaitChild(startChild(childCall)); /* nor may the child take a wake-up */
    assert_int_equal(pass(), 2);
}

/* A stray registration runs no handler, but does keep a loop awake. */
static void expectASleep(void) {
    aeDeleteFileEvent(loop, pair.near, AE_READABLE);
    timerIn('a', 10);
    assert_int_equal(blockingPass(), 1);
}

static void tryEachCall(void (*runChild)(void)) {
    watchReadablePair();
    aeSetWakeUpProc(loop, logWakeUp, NULL);
    for (size_t i = 0; i < sizeof childCalls / sizeof *childCalls; i++) {
        childCall = childCalls[i];
        runChild();
        expectTheLoopUntouched();
    }
    expectASleep();
}

static void callInAChild(void) {
    awaitChild(startChild(childCall));
}

TEST(childLeavesItsParentUntouched) {
    tryEachCall(callInAChild);
}

static void goOnAndForkAgain(void) {
    callAfterFork();
    callInAChild();
    expectTheLoopUntouched();
}

static void callInGrandchildren(void) {
    awaitChild(startChild(callInAChild));
    awaitChild(startChild(goOnAndForkAgain));
}

TEST(grandchildLeavesBothAncestorsUntouched) {
    tryEachCall(callInGrandchildren);
}

/* Emulators may accept the advice and ignore it. */
static bool kernelWipesOnFork(void) {
    int status = 1, *page = mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    madvise(page, 1, MADV_WIPEONFORK);
    *page = 1;
    if (fork() == 0) {
        deleteLoop();
        _exit(*page);
    }
    wait(&status);
    munmap(page, 1);
    return status == 0;
}

static void callInARawClone(void) {
    pid_t child = (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (child == 0) {
        childCall();
        deleteLoop();
        _exit(0);
    }
    awaitChild(child);
}

TEST(forkThatRunsNoHandlersIsNoticedToo) {
    if (!kernelWipesOnFork()) skip();
    tryEachCall(callInARawClone);
}

/* The new loop's poller and wake-up descriptor get the old ones' numbers, and sockets the rest. */
static void closeAllAndOpenOthers(void) {
    for (int fd = STDERR_FILENO + 1; fd < SETSIZE; fd++) close(fd);
    aeEventLoop *inherited = loop;
    loop = aeCreateEventLoop(SETSIZE);
    if (opensAWakeUp) aeSetWakeUpProc(loop, logWakeUp, NULL);
    Pair mine[] = {socketPair(), socketPair(), socketPair(), socketPair()};
    int open = countOpenDescriptors();
    aeEventLoop *fresh = loop;
    loop = inherited;
    childCall();
    deleteLoop();
    loop = fresh;
    assert_int_equal(countOpenDescriptors(), open);
    for (size_t i = 0; i < sizeof mine / sizeof *mine; i++) {
        watch(mine[i].near, AE_READABLE);
        watch(mine[i].far, AE_READABLE);
    }
    assert_int_equal(pass(), 0);
}

TEST(childKeepsDescriptorsThatHaveTheNumbersOfTheLoops) {
    aeSetWakeUpProc(loop, logWakeUp, NULL);
    watchReadablePair();
    for (size_t i = 0; i < 2 * sizeof childCalls / sizeof *childCalls; i++) {
        childCall = childCalls[i / 2];
        opensAWakeUp = i % 2;
        awaitChild(startChild(closeAllAndOpenOthers));
    }
}

static void goOnAndOnlyThenCloseAll(void) {
    runAPass();
    for (int fd = STDERR_FILENO + 1; fd < SETSIZE; fd++) close(fd);
    callAfterFork();
    wake();
    runAPass();
    assert_log("!");
}

/* In the second round, the new descriptors get the very numbers that were closed. */
static void closeAllTwice(void) {
    goOnAndOnlyThenCloseAll();
    goOnAndOnlyThenCloseAll();
}

TEST(afterForkMendsALoopWhoseDescriptorsWereClosedLater) {
    aeSetWakeUpProc(loop, logWakeUp, NULL);
    awaitChild(startChild(closeAllTwice));
}

static void watchTheWakeUpsOldNumber(void) {
    int fd = pair.near;
    assert_int_equal(dup2(readablePair().near, fd), fd);
    watch(fd, AE_READABLE);
    pass();
    assert_log("r");
}

TEST(childMayWatchTheNumberOfTheWakeUpDescriptor) {
    close(pair.near = dup(0));
    aeSetWakeUpProc(loop, logWakeUp, NULL);
    awaitChild(startChild(watchTheWakeUpsOldNumber));
}

static void pollAndExpectNoLeak(void) {
    int open = countOpenDescriptors() + pollerIs("kqueue"); /* which is not inherited */
    runAPass();
    assert_int_equal(countOpenDescriptors(), open);
}

TEST(childClosesWhatItInherited) {
    aeSetWakeUpProc(loop, logWakeUp, NULL);
    awaitChild(startChild(pollAndExpectNoLeak));
}

static pid_t forked = -1;

static void forkAndGoOn(int fd, int mask) {
    (void)fd, (void)mask;
    onFile = NULL;
    if ((forked = fork()) > 0) awaitChild(forked);
    if (forked > 0) assert_int_equal(aeWait(pair.far, AE_READABLE, 0), AE_READABLE);
}

TEST(childThatFinishesItsParentsBatchLeavesTheWakeUpToBoth) {
    watchReadablePair();
    close(pair.far = dup(0)); /* now the wake-up descriptor, which comes later in the batch */
    aeSetWakeUpProc(loop, logWakeUp, NULL);
    aeWakeUp(loop);
    onFile = forkAndGoOn;
    pass();
    pass();
    bool woken = strchr(takeLog(), '!');
    if (forked == 0) {
        deleteLoop();
        _exit(!woken);
    }
    assert_true(woken);
}

/* ---- Going on with the loop ---- */

static void goOnAndThenChangeEverything(void) {
    assert_int_equal(aeGetFileEvents(loop, pair.near), AE_READABLE | AE_WRITABLE | AE_BARRIER);
    passAt(10 * MS);
    assert_log("wra");
    aeDeleteFileEvent(loop, pair.near, AE_READABLE | AE_WRITABLE);
    aeWakeUp(loop);
    pass();
    assert_log("!");
    aeWakeUp(loop);
}

TEST_BOTH_KINDS(childHasTheSameLoopToItself) {
    watchReadablePair();
    watch(pair.near, AE_WRITABLE | AE_BARRIER);
    aeSetWakeUpProc(loop, logWakeUp, NULL);
    timerIn('a', 10);
    awaitChild(startChild(goOnAndThenChangeEverything));
    passAt(10 * MS);
    assert_log("wra");
}

static void expectAWakeUp(void) {
    pass();
    assert_log("!");
}

static void expectNothing(void) {
    callAfterFork();
    assert_int_equal(pass(), 0);
}

TEST(wakeUpThatIsPendingAtTheForkReachesBoth) {
    aeSetWakeUpProc(loop, logWakeUp, NULL);
    aeWakeUp(loop);
    awaitChild(startChild(expectAWakeUp));
    pass();
    assert_log("!");
    awaitChild(startChild(expectNothing));
}

static void closeAndGoOn(void) {
    close(pair.near);
    close(pair.far);
    expectNothing();
    assert_int_equal(aeGetFileEvents(loop, pair.far), AE_NONE);
    aeWakeUp(loop);
    pass();
    assert_log("!");
}

TEST(afterForkForgetsWhatTheChildHasClosed) {
    watchReadablePair();
    watch(pair.far, AE_READABLE);
    aeSetWakeUpProc(loop, logWakeUp, NULL);
    awaitChild(startChild(closeAndGoOn));
    pass();
    assert_log("r");
}

static void becomeADaemon(void) {
    bool refused = pollerIs("epoll") || pollerIs("kqueue");
    kqueueSystem = KQUEUE_MACOS;
    int null = open("/dev/null", O_RDONLY);
    assert_int_equal(dup2(null, pair.far), pair.far);
    assert_int_equal(aeAfterFork(loop), AE_OK);
    assert_int_equal(aeGetFileEvents(loop, pair.far), refused ? AE_NONE : AE_READABLE);
    assert_int_equal(pass(), refused ? 1 : 2);
}

TEST(afterForkGoesOnWhenADescriptorNowLeadsToDevNull) {
    watchReadablePair();
    watch(pair.far, AE_READABLE);
    awaitChild(startChild(becomeADaemon));
    assert_int_equal(aeGetFileEvents(loop, pair.far), AE_READABLE);
}

static void bePidOneAndForkAnother(void) {
    assert_int_equal(getpid(), 1);
    replaceLoop();
    watchReadablePair();
    aeSetWakeUpProc(loop, logWakeUp, NULL);
    finalizedTimerIn('a', 1000)->onFinalize = meddle;
    assert_int_equal(unshare(CLONE_NEWPID), 0);
    awaitChild(startChild(deleteAndExpectAFinalizer));
    pass();
    assert_log("r");
}

static void forkPidOne(void) {
    assert_int_equal(unshare(CLONE_NEWUSER | CLONE_NEWPID), 0);
    awaitChild(startChild(bePidOneAndForkAnother));
}

static bool mayMakeAPidNamespace(void) {
    int status = 1;
    pid_t child = fork();
    if (child == 0) {
        deleteLoop();
        _exit(unshare(CLONE_NEWUSER | CLONE_NEWPID) != 0);
    }
    return waitpid(child, &status, 0) == child && status == 0;
}

TEST(childWithItsParentsPidLeavesTheParentUntouched) {
    if (!pollerIs("epoll") || !mayMakeAPidNamespace()) skip();
    awaitChild(startChild(forkPidOne));
}

static void forkInAHandler(int fd, int mask) {
    (void)fd, (void)mask;
    onFile = NULL;
    assert_int_equal(aeAfterFork(loop), AE_OK);
}

TEST(afterForkMayBeCalledFromAHandlerAndLeaksNothing) {
    watchReadablePair();
    watchReadablePair();
    onFile = forkInAHandler;
    assert_int_equal(pass(), 2);
    assert_int_equal(pass(), 2);
}
