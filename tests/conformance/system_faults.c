/* Each step of the calls on descriptors, failed in turn. The fixture looks for leaks. */
#include "fixture.h"

#include <string.h>

TEST(pollerMayFailToOpen) {
    if (pollerIs("select")) skip();
    failCall(CALL_OPEN, 1, EMFILE);
    assert_fails(aeCreateEventLoop(SETSIZE) ? AE_OK : AE_ERR, EMFILE);
    if (pollerIs("epoll")) return;
    failCall(CALL_FCNTL, 1, ENOTSUP);
    assert_fails(aeCreateEventLoop(SETSIZE) ? AE_OK : AE_ERR, ENOTSUP);
}

static void deleteAndExpectNoneClosed(void) {
    int open = countOpenDescriptors();
    deleteLoop();
    assert_int_equal(countOpenDescriptors(), open);
}

TEST(pollerThatCannotBeMarkedIsClosedByItsOpenerAlone) {
    if (pollerIs("select")) skip();
    failCall(CALL_MARK, 1, EPERM);
    replaceLoop();
    assert_false(faultIsPending());
    awaitChild(startChild(deleteAndExpectNoneClosed));
}

TEST(failedWatchChangesNothing) {
    const int both = AE_READABLE | AE_WRITABLE;
    if (pollerIs("select")) skip();
    int fd = readablePair().near;
    watch(socketPair().near, AE_READABLE);
    failCall(CALL_WATCH, 1, ENOSPC);
    assert_fails(aeCreateFileEvent(loop, fd, both, logWrite, &fd), ENOSPC);
    assert_int_equal(aeGetFileEvents(loop, fd), AE_NONE);
    assert_int_equal(blockingPass(), 0);
    assert_int_equal(sys.sleeps, 1);
    watch(fd, AE_READABLE);
    failCall(CALL_WATCH, 1, ENOMEM);
    assert_fails(aeCreateFileEvent(loop, fd, both, logWrite, &fd), ENOMEM);
    assert_null(aeGetFileClientData(loop, fd));
    pass();
    assert_log("r");
}

static size_t firstCall; /* the kind of call that fails first; a child has one first success */

/* Fails each allocation and system call of `attempt` in turn. A failure must leave the loop as it
 * was, which `check` tests. `undo` takes back a success. Returns the number of failures. */
static int failEachStep(int (*attempt)(void), void (*check)(void), void (*undo)(void)) {
    const Call calls[] = {CALL_ALLOCATE, CALL_OPEN, CALL_FCNTL, CALL_WATCH};
    int failures = 0;
    for (size_t turn = 0; turn < 4; turn++) {
        size_t i = (firstCall + turn) % 4;
        int open = countOpenDescriptors();
        int error = calls[i] == CALL_ALLOCATE || calls[i] == CALL_FCNTL ? ENOMEM : ENFILE;
        for (int nth = 1;; nth++, failures++) {
            failCall(calls[i], nth, error);
            if (attempt() == AE_OK) break;
            assert_int_equal(errno, error);
            assert_int_equal(countOpenDescriptors(), open);
            if (check) check();
        }
        assert_true(faultIsPending()); /* or a failure was passed over */
        failCall(calls[i], 0, 0);
        if (undo) undo();
    }
    return failures;
}

static int highFd;

/* Past the room that a new loop has for descriptors. */
static void watchOneAndUseUpLowNumbers(void) {
    watch(readablePair().near, AE_READABLE);
    do highFd = socketPair().near;
    while (highFd < 40);
}

static void expectOnlyTheReader(void) {
    aeWakeUp(loop);
    pass();
    assert_log("r");
}

static int watchHighFd(void) {
    return aeCreateFileEvent(loop, highFd, AE_WRITABLE, logWrite, NULL);
}

static void unwatchHighFd(void) {
    pass();
    assert_int_equal(strlen(takeLog()), 2);
    aeDeleteFileEvent(loop, highFd, AE_WRITABLE);
}

TEST(everyStepOfWatchingMayFail) {
    watchOneAndUseUpLowNumbers();
    assert_true(failEachStep(watchHighFd, expectOnlyTheReader, unwatchHighFd) >= 2);
}

static int setWakeUpProc(void) {
    return aeSetWakeUpProc(loop, logWakeUp, NULL);
}

static void expectTheReaderAndAWakeUp(void) {
    aeWakeUp(loop);
    assert_int_equal(pass(), 2);
    assert_non_null(strchr(takeLog(), '!'));
}

static void clearWakeUpProc(void) {
    expectTheReaderAndAWakeUp();
    aeSetWakeUpProc(loop, NULL, NULL);
}

TEST(everyStepOfSettingAWakeUpProcMayFail) {
    watchOneAndUseUpLowNumbers();
    assert_true(failEachStep(setWakeUpProc, expectOnlyTheReader, clearWakeUpProc) >= 3);
}

TEST(wakeUpThatFindsItsDescriptorFullKeepsErrnoAndIsNotLost) {
    setWakeUpProc();
    aeWakeUp(loop);
    failCall(CALL_WRITE, 1, EAGAIN);
    errno = EDOM;
    aeWakeUp(loop);
    assert_int_equal(errno, EDOM);
    assert_false(faultIsPending());
    pass();
    assert_log("!");
}

TEST(wakeUpThatCannotBeDrainedRunsItsProcAndIsDrainedNextTime) {
    setWakeUpProc();
    aeWakeUp(loop);
    failCall(CALL_READ, 1, EIO);
    for (int i = 0; i < 3; i++) pass();
    assert_log("!!");
}

TEST(failedUnwatchStillClosesTheWakeUpDescriptor) {
    int open = countOpenDescriptors();
    setWakeUpProc();
    aeWakeUp(loop);
    failCall(CALL_WATCH, 1, ENOMEM);
    assert_int_equal(aeSetWakeUpProc(loop, NULL, NULL), AE_OK);
    assert_int_equal(countOpenDescriptors(), open);
    timerIn('a', 10);
    blockingPass();
    assert_log("a");
}

static int afterFork(void) {
    return aeAfterFork(loop);
}

static void failEachStepOfAfterFork(void) {
    assert_true(failEachStep(afterFork, NULL, expectTheReaderAndAWakeUp) >= 2);
}

TEST(everyStepOfAfterForkMayFail) {
    setWakeUpProc();
    watchOneAndUseUpLowNumbers();
    assert_true(failEachStep(afterFork, expectTheReaderAndAWakeUp, expectTheReaderAndAWakeUp) >= 2);
    for (firstCall = 0; firstCall < 4; firstCall++) awaitChild(startChild(failEachStepOfAfterFork));
    firstCall = 0;
}

static int parentsFd;

static void unwatchParentsFd(Probe *self) {
    (void)self;
    aeDeleteFileEvent(loop, parentsFd, AE_READABLE);
}

static void failToPartFromTheParent(void) {
    failCall(CALL_OPEN, 1, EMFILE);
    assert_fails(afterFork(), EMFILE);
    failCall(CALL_OPEN, 1, EMFILE);
    assert_fails(pass(), EMFILE);
}

TEST(childMayDeleteItsLoopAfterAFailedAfterFork) {
    setWakeUpProc();
    watch(parentsFd = readablePair().near, AE_READABLE);
    finalizedTimerIn('a', 1000)->onFinalize = unwatchParentsFd;
    awaitChild(startChild(failToPartFromTheParent));
    expectTheReaderAndAWakeUp();
}

TEST(failedUnwatchStillRemovesTheHandler) {
    int fd = readablePair().near;
    watch(fd, AE_READABLE | AE_WRITABLE);
    failCall(CALL_WATCH, 1, ENOMEM);
    aeDeleteFileEvent(loop, fd, AE_WRITABLE);
    pass();
    assert_log("r");
}

TEST(eventPortThatCannotRenewTriesAgain) {
    if (!pollerIs("evport")) skip();
    watch(readablePair().near, AE_READABLE);
    pass();
    failCall(CALL_WATCH, 1, EAGAIN);
    assert_fails(pass(), EAGAIN);
    assert_int_equal(pass(), 1);
}

/* In silence, the other loop would wait for ever on a port that cannot become readable. */
TEST(sharedEventPortThatCannotRenewSaysSo) {
    if (!pollerIs("evport")) skip();
    watch(readablePair().near, AE_READABLE);
    pass();
    failCall(CALL_WATCH, 1, EAGAIN);
    assert_fails(aeGetPollerFd(loop), EAGAIN);
    assert_int_equal(aeWait(aeGetPollerFd(loop), AE_READABLE, 0), AE_READABLE);
    failCall(CALL_WATCH, 1, EAGAIN);
    assert_fails(pass(), EAGAIN);
    assert_int_equal(aeWait(aeGetPollerFd(loop), AE_READABLE, 0), AE_READABLE);
}

static void runMainIntoAFailedPoll(void) {
    char line[80] = {0};
    Pair errors = pipePair();
    dup2(errors.far, STDERR_FILENO);
    timerIn('a', 10);
    failCall(CALL_WAIT, 1, EBADF);
    aeMain(loop);
    assert_int_equal(errno, EBADF);
    assert_true(read(errors.near, line, sizeof line - 1) > 0);
    assert_string_equal(line, "ae: the poll failed: Bad file descriptor\n");
}

TEST(mainSaysWhyAPollFailedAndReturns) {
    awaitChild(startChild(runMainIntoAFailedPoll));
}
