/* aePoll and the custom poll proc, step by step on one thread. */
#include "ae.h"

#include "fixture.h"
#include "host.h"

static struct timeval noWait;
static int procResult, hookCount;

static int giveResult(aeEventLoop *eventLoop) {
    (void)eventLoop;
    logLetter('p');
    return procResult;
}

static int giveResultOnce(aeEventLoop *eventLoop) {
    aeSetCustomPollProc(eventLoop, NULL);
    return giveResult(eventLoop);
}

static void noteCount(aeEventLoop *eventLoop, int count) {
    (void)eventLoop;
    hookCount = count;
}

static void pollAndKeep(int expected) {
    procResult = aePoll(loop, &noWait);
    assert_int_equal(procResult, expected);
    aeSetCustomPollProc(loop, giveResultOnce);
}

static int watchedAndReadable(void) {
    int fd = readablePair().near;
    watch(fd, AE_READABLE);
    return fd;
}

TEST(pollRunsNothingAndThePassHandlesWhatItKept) {
    watchedAndReadable();
    watchedAndReadable();
    timerIn('a', 0);
    aeSetAfterSleepProc(loop, noteCount);
    pollAndKeep(2);
    assert_log("");
    assert_int_equal(blockingPass(), 3);
    assert_int_equal(sys.polls, 1);
    assert_int_equal(hookCount, 2);
    assert_int_equal(blockingPass(), 2);
    assert_log("prrarr");
}

TEST(passHandlesAsManyAsTheProcSaysAndEachOnlyOnce) {
    const int results[] = {0, 1, 2}, handled[] = {0, 1, 0};
    watchedAndReadable();
    watchedAndReadable();
    pollAndKeep(2);
    aeSetCustomPollProc(loop, giveResult);
    for (int i = 0; i < 3; i++) {
        procResult = results[i];
        assert_int_equal(blockingPass(), handled[i]);
    }
    pollAndKeep(2);
    procResult = INT_MAX;
    assert_int_equal(blockingPass(), 2);
}

TEST(pollWaitsForAsLongAsItIsTold) {
    struct timeval some = {2, 500}, negative = {-1, 0}, endless = {LONG_MAX, 999999};
    assert_int_equal(aePoll(loop, &some), 0);
    assert_int_equal(sys.now, 2 * SECOND + 500 * US);
    assert_int_equal(aePoll(loop, &negative), 0);
    assert_int_equal(sys.lastWait, 0);
    assert_int_equal(aePoll(loop, &endless), 0);
    assert_int_equal(sys.lastWait, 24 * HOUR);
    assert_int_equal(aePoll(loop, NULL), 0);
    assert_int_equal(sys.lastWait, FOREVER);
}

TEST(descriptorThatIsRemovedOrReplacedGetsNoKeptEvent) {
    int removed = watchedAndReadable(), replaced = watchedAndReadable();
    watch(socketPair().near, AE_WRITABLE);
    pollAndKeep(3);
    aeDeleteFileEvent(loop, removed, AE_READABLE);
    aeDeleteFileEvent(loop, replaced, AE_READABLE);
    watch(replaced, AE_READABLE);
    aeSetCustomPollProc(loop, giveResult);
    procResult = 0;
    blockingPass();
    procResult = 3;
    assert_int_equal(blockingPass(), 1);
    assert_log("ppw");
}

TEST(keptEventsOutliveGrowth) {
    watchedAndReadable();
    pollAndKeep(1);
    for (int i = 0; i < 100; i++) watchedAndReadable();
    assert_int_equal(blockingPass(), 1);
    pollAndKeep(101);
    assert_int_equal(blockingPass(), 101);
}

TEST(failedPollFailsThePassThatIsToldOfIt) {
    watchedAndReadable();
    aeSetAfterSleepProc(loop, noteCount);
    failCall(CALL_WAIT, 1, EBADF);
    pollAndKeep(AE_ERR);
    assert_int_equal(errno, EBADF);
    assert_fails(blockingPass(), EBADF);
    assert_int_equal(hookCount, 0);
    failCall(CALL_WAIT, 1, EINTR);
    pollAndKeep(1);
}

static int childsFd;

static void removeOneAndPoll(void) {
    alarm(60); /* rather than hang on the lock */
    aeDeleteFileEvent(loop, childsFd, AE_READABLE);
    assert_int_equal(aePoll(loop, &noWait), 1);
}

static void forkWithTheLockHeld(void) {
    awaitChild(startChild(removeOneAndPoll));
}

TEST(childForkedDuringAPollHasItsOwnLockAndPoller) {
    struct timeval some = {1, 0};
    childsFd = watchedAndReadable();
    watchedAndReadable();
    aeSetPollProtect(loop, 1);
    sys.duringWait = forkWithTheLockHeld;
    assert_int_equal(aePoll(loop, &some), 2);
    assert_null(sys.duringWait);
    pollAndKeep(2);
}

static jmp_buf outside;

static int leave(aeEventLoop *eventLoop) {
    (void)eventLoop;
    longjmp(outside, 1);
}

TEST(customPollProcMayBeLeft) {
    int fd = watchedAndReadable();
    timerIn('a', 0);
    aeSetPollProtect(loop, 1);
    aeSetCustomPollProc(loop, leave);
    if (!setjmp(outside)) blockingPass();
    watch(fd, AE_READABLE);
    pollAndKeep(1);
    blockingPass();
    assert_log("pra");
}
