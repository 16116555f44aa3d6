/* File events, and aeWait. */
#include "fixture.h"

#include <fcntl.h>
#include <sys/event.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/socket.h>

#define BOTH (AE_READABLE | AE_WRITABLE)

static Pair first, second;

static void watchTwoReadable(void (*handler)(int fd, int mask)) {
    first = readablePair();
    second = readablePair();
    watch(first.near, AE_READABLE);
    watch(second.near, AE_READABLE);
    onFile = handler;
}

static int theOther(int fd) {
    return fd == first.near ? second.near : first.near;
}

TEST(eventsAreLevelTriggered) {
    char byte;
    Pair pair = readablePair();
    watch(pair.near, AE_READABLE);
    for (int i = 0; i < 3; i++) assert_int_equal(pass(), 1);
    assert_int_equal(read(pair.near, &byte, 1), 1);
    assert_int_equal(pass(), 0);
}

TEST(readRunsBeforeWriteUnlessThereIsABarrier) {
    int fd = readablePair().near;
    watch(fd, BOTH);
    assert_int_equal(pass(), 1);
    assert_log("rw");
    watch(fd, AE_WRITABLE | AE_BARRIER);
    assert_int_equal(aeGetFileEvents(loop, fd), BOTH | AE_BARRIER);
    pass();
    assert_log("wr");
    aeDeleteFileEvent(loop, fd, AE_WRITABLE);
    assert_int_equal(aeGetFileEvents(loop, fd), AE_READABLE);
    pass();
    assert_log("r");
}

static void expectBothWays(int fd, int mask) {
    (void)fd;
    assert_int_equal(mask, BOTH);
}

TEST(oneFunctionForBothDirectionsRunsOnce) {
    int fd = readablePair().near;
    onFile = expectBothWays;
    aeCreateFileEvent(loop, fd, BOTH, logRead, NULL);
    pass();
    aeCreateFileEvent(loop, fd, BOTH | AE_BARRIER, logRead, NULL);
    pass();
    assert_log("rr");
}

TEST(descriptorHasOneDataPointer) {
    int fd = socketPair().near;
    aeCreateFileEvent(loop, fd, AE_READABLE, logRead, &first);
    aeCreateFileEvent(loop, fd, AE_WRITABLE, logWrite, &second);
    assert_ptr_equal(aeGetFileClientData(loop, fd), &second);
    aeDeleteFileEvent(loop, fd, BOTH);
    assert_null(aeGetFileClientData(loop, fd));
}

TEST(closingAPipeWakesItsReader) {
    Pair pipe = pipePair();
    watch(pipe.near, AE_READABLE);
    assert_int_equal(pass(), 0);
    close(pipe.far);
    pass();
    assert_log("r");
}

TEST(errorWakesBothHandlers) {
    Pair pair = socketPair();
    char filler[4096] = {0};
    while (write(pair.near, filler, sizeof filler) > 0) continue;
    watch(pair.near, BOTH);
    assert_int_equal(pass(), 0);
    close(pair.far);
    pass();
    assert_log("rw");
}

TEST(ownHalfCloseWakesOnlyTheWriteHandler) {
    int fd = socketPair().near;
    watch(fd, BOTH);
    assert_int_equal(shutdown(fd, SHUT_WR), 0);
    pass();
    assert_log("w");
}

TEST(removingMoreThanWasWatchedIsHarmless) {
    int fd = socketPair().near;
    watch(fd, AE_WRITABLE);
    errno = EDOM;
    aeDeleteFileEvent(loop, fd, BOTH);
    aeDeleteFileEvent(loop, fd, BOTH);
    assert_int_equal(errno, EDOM);
    timerIn('a', 5);
    assert_int_equal(blockingPass(), 1);
    assert_log("a");
}

TEST(descriptorMayBeClosedBeforeItIsRemoved) {
    int fd = readablePair().near;
    watch(fd, BOTH);
    pass();
    close(fd);
    aeDeleteFileEvent(loop, fd, AE_WRITABLE);
    aeDeleteFileEvent(loop, fd, AE_READABLE);
    assert_int_equal(readablePair().near, fd);
    watch(fd, AE_READABLE);
    pass();
    assert_log("rwr");
}

static void removeWriteHandler(int fd, int mask) {
    (void)mask;
    aeDeleteFileEvent(loop, fd, AE_WRITABLE);
}

static void removeTheOther(int fd, int mask) {
    aeDeleteFileEvent(loop, theOther(fd), mask);
}

TEST(handlerRemovedByItsTwinIsNotCalled) {
    watch(readablePair().near, BOTH);
    onFile = removeWriteHandler;
    pass();
    assert_log("r");
}

TEST(handlerRemovedByAnotherIsNotCalled) {
    watchTwoReadable(removeTheOther);
    assert_int_equal(pass(), 1);
    assert_log("r");
}

static void replace(int fd, int mask) {
    onFile = NULL;
    aeDeleteFileEvent(loop, fd, BOTH);
    assert_int_equal(dup2(socketPair().near, fd), fd);
    watch(fd, mask);
}

static void replaceTheOther(int fd, int mask) {
    replace(theOther(fd), mask);
}

TEST(reusedNumberGetsNoStaleEvent) {
    watchTwoReadable(replaceTheOther);
    pass();
    assert_log("r");
}

TEST(numberReusedByItsOwnHandlerGetsNoStaleEvent) {
    watch(readablePair().near, BOTH);
    onFile = replace;
    pass();
    assert_log("r");
    pass();
    assert_log("w");
}

static void growAndShrink(int fd, int mask) {
    (void)fd, (void)mask;
    assert_int_equal(aeResizeSetSize(loop, aeGetSetSize(loop) * 100), AE_OK);
    assert_int_equal(aeResizeSetSize(loop, second.near + 1), AE_OK);
}

TEST(handlerMayResizeTheLoop) {
    watchTwoReadable(growAndShrink);
    assert_int_equal(pass(), 2);
    assert_int_equal(pass(), 2);
}

static void removeAllAndShrink(int fd, int mask) {
    aeDeleteFileEvent(loop, fd, mask);
    removeTheOther(fd, mask);
    assert_int_equal(aeResizeSetSize(loop, 1), AE_OK);
}

TEST(handlerMayShrinkTheLoopBelowItsBatch) {
    watchTwoReadable(removeAllAndShrink);
    assert_int_equal(pass(), 1);
}

static void drainAndNest(int fd, int mask) {
    char byte;
    (void)mask;
    assert_int_equal(read(fd, &byte, 1), 1);
    pass();
}

TEST(nestedPollLeavesNoStaleEvent) {
    watchTwoReadable(drainAndNest);
    pass();
    pass();
    assert_log("rr");
}

TEST(shrinkingBelowADescriptorChangesNothing) {
    int fd = readablePair().near;
    watch(fd, AE_READABLE);
    assert_fails(aeResizeSetSize(loop, fd), ERANGE);
    assert_fails(aeResizeSetSize(loop, 0), EINVAL);
    assert_int_equal(aeGetSetSize(loop), SETSIZE);
    assert_int_equal(pass(), 1);
}

TEST(badArgumentsAreRefused) {
    const int outside[] = {-1, INT_MIN, SETSIZE, INT_MAX};
    for (size_t i = 0; i < sizeof outside / sizeof *outside; i++) {
        assert_fails(aeCreateFileEvent(loop, outside[i], AE_READABLE, logRead, NULL), ERANGE);
        aeDeleteFileEvent(loop, outside[i], BOTH);
        assert_int_equal(aeGetFileEvents(loop, outside[i]), AE_NONE);
        assert_null(aeGetFileClientData(loop, outside[i]));
    }
    assert_fails(aeCreateFileEvent(loop, 0, AE_READABLE, NULL, NULL), EINVAL);
    assert_int_equal(aeCreateFileEvent(loop, 0, AE_NONE, logRead, NULL), AE_OK);
    assert_int_equal(aeGetFileEvents(loop, 0), AE_NONE);
    assert_fails(aeCreateEventLoop(0) ? AE_OK : AE_ERR, EINVAL);
    assert_fails(aeCreateEventLoop(-1) ? AE_OK : AE_ERR, EINVAL);
}

TEST(unknownMaskBitsAreDropped) {
    int fd = socketPair().near;
    assert_int_equal(aeCreateFileEvent(loop, fd, AE_READABLE | 0x100, logRead, NULL), AE_OK);
    assert_int_equal(aeGetFileEvents(loop, fd), AE_READABLE);
}

TEST(memoryFollowsTheDescriptorsAndNotSetSize) {
    size_t small = sys.bytesHeld;
    deleteLoop();
    loop = aeCreateEventLoop(1 << 23);
    assert_int_equal(sys.bytesHeld, small);
    assert_int_equal(aeResizeSetSize(loop, INT_MAX), AE_OK);
    assert_int_equal(aeGetFileEvents(loop, INT_MAX - 1), AE_NONE);
    aeDeleteFileEvent(loop, INT_MAX - 1, BOTH);
    assert_int_equal(aeCreateFileEvent(loop, 1 << 22, AE_READABLE, logRead, NULL), AE_ERR);
    assert_int_equal(sys.bytesHeld, small);
    for (int i = 0; i < 100; i++) watch(readablePair().near, AE_READABLE);
    assert_int_equal(pass(), 100);
    assert_in_range(sys.bytesHeld - small, 1, 64 * 1024);
}

/* As in the last of many loops in one process. */
TEST(wakeUpDescriptorWithAHighNumberCostsLittle) {
    enum { HIGH = 900 };
    int taken[HIGH], count = 0, source = socketPair().near;
    do taken[count] = dup(source);
    while (taken[count] >= 0 && taken[count++] < HIGH);
    size_t before = sys.bytesHeld;
    int result = aeSetWakeUpProc(loop, logWakeUp, NULL);
    while (count) close(taken[--count]);
    assert_int_equal(result, AE_OK);
    assert_in_range(sys.bytesHeld - before, 0, 4096);
    aeWakeUp(loop);
    pass();
    assert_log("!");
}

static void watchManyMore(int fd, int mask) {
    (void)fd, (void)mask;
    onFile = NULL;
    for (int i = 0; i < 100; i++) watch(socketPair().near, AE_READABLE);
}

TEST(handlerMayMakeTheTableGrow) {
    watchTwoReadable(watchManyMore);
    assert_int_equal(pass(), 2);
}

TEST(onlySelectStopsAtFdSetSize) {
    struct rlimit limit;
    assert_int_equal(aeResizeSetSize(loop, FD_SETSIZE + 1), AE_OK);
    if (pollerIs("select")) {
        assert_fails(aeCreateFileEvent(loop, FD_SETSIZE, AE_READABLE, logRead, NULL), ERANGE);
        assert_int_equal(aeGetFileEvents(loop, FD_SETSIZE), AE_NONE);
        return;
    }
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    if (dup2(readablePair().near, FD_SETSIZE) < 0) skip();
    watch(FD_SETSIZE, AE_READABLE);
    assert_int_equal(pass(), 1);
    close(FD_SETSIZE);
}

TEST(epollRefusesARegularFile) {
    if (!pollerIs("epoll")) skip();
    int fd = open("/proc/self/exe", O_RDONLY);
    assert_fails(aeCreateFileEvent(loop, fd, AE_READABLE, logRead, &first), EPERM);
    assert_int_equal(aeGetFileEvents(loop, fd), AE_NONE);
    assert_null(aeGetFileClientData(loop, fd));
    pass();
    assert_int_equal(sys.polls, 0);
    close(fd);
}

TEST(otherPollersReportARegularFileAtItsEnd) {
    if (pollerIs("epoll")) skip();
    int fd = open("/proc/self/exe", O_RDONLY);
    assert_true(lseek(fd, 0, SEEK_END) > 0);
    for (kqueueSystem = KQUEUE_FREEBSD; kqueueSystem <= KQUEUE_MACOS; kqueueSystem++) {
        watch(fd, AE_READABLE);
        pass();
        aeDeleteFileEvent(loop, fd, AE_READABLE);
    }
    close(fd);
    assert_log("rr");
}

static void expectTheWriteHandlerWithoutASleep(void) {
    assert_int_equal(blockingPass(), 1);
    assert_int_equal(blockingPass(), 1);
    assert_log("ww");
    assert_int_equal(sys.sleeps, 0);
}

static void watchAPipeWhoseReaderHasGone(void) {
    Pair ends = pipePair();
    assert_int_equal(dup2(socketPair().near, ends.near), ends.near); /* closes the reading end */
    timerIn('a', 1000);
    watch(ends.far, AE_WRITABLE);
    watch(ends.far, AE_WRITABLE);
    expectTheWriteHandlerWithoutASleep();
    assert_int_equal(aeAfterFork(loop), AE_OK);
    expectTheWriteHandlerWithoutASleep();
    aeDeleteFileEvent(loop, ends.far, AE_WRITABLE);
    assert_int_equal(blockingPass(), 1);
    assert_log("a");
}

TEST(pipeWhoseReaderHasGoneWakesItsWriter) {
    for (kqueueSystem = 0; kqueueSystem < KQUEUE_SYSTEMS; kqueueSystem++) {
        sys.sleeps = 0;
        watchAPipeWhoseReaderHasGone();
    }
}

TEST(descriptorClosedWhileWatchedFailsSelectAlone) {
    int fd = readablePair().near;
    watch(fd, AE_READABLE);
    pass();
    close(fd);
    if (pollerIs("select"))
        assert_fails(pass(), EBADF);
    else
        assert_int_equal(pass(), 0);
}

TEST(pollerIsCloseOnExec) {
    if (pollerIs("select")) skip();
    int next = dup(0);
    close(next);
    aeEventLoop *another = aeCreateEventLoop(1);
    assert_int_equal(fcntl(next, F_GETFD), FD_CLOEXEC);
    aeDeleteEventLoop(another);
}

TEST(waitReportsWhatIsReady) {
    Pair pair = readablePair(), pipe = pipePair();
    assert_int_equal(aeWait(pair.near, BOTH, 0), BOTH);
    assert_int_equal(aeWait(pair.near, AE_READABLE, -1), AE_READABLE);
    assert_int_equal(aeWait(pair.far, BOTH, 5), AE_WRITABLE);
    close(pipe.far);
    assert_int_equal(aeWait(pipe.near, AE_READABLE, 5), AE_READABLE);
    assert_fails(aeWait(pipe.far, AE_READABLE, 5), EBADF);
    assert_fails(aeWait(-1, AE_READABLE, 5), ERANGE);
    failCall(CALL_WAIT, 1, EINTR);
    assert_fails(aeWait(pair.near, AE_READABLE, 5), EINTR);
}

TEST(waitTakesAnErrorAsReadyBothWays) {
    Pair pipe = pipePair();
    close(pipe.near);
    assert_int_equal(aeWait(pipe.far, BOTH, 0), BOTH);
}

TEST(waitTimesOutAfterTheWholeDelay) {
    const long long milliseconds = 3LL * INT_MAX + 5;
    assert_int_equal(aeWait(socketPair().near, AE_READABLE, milliseconds), 0);
    assert_int_equal(sys.now, milliseconds * MS);
}

/* ---- A number that is closed while it is watched ---- */

static void closeAndReuse(int fd, int replacement) {
    assert_int_equal(dup2(replacement, fd), fd);
}

TEST(reusedNumberIsWatchedWhateverTheTwoMasks) {
    for (int old = AE_READABLE; old <= BOTH; old++) {
        for (int mask = AE_READABLE; mask <= BOTH; mask++) {
            int fd = socketPair().near;
            watch(fd, old);
            closeAndReuse(fd, readablePair().near);
            assert_int_equal(aeCreateFileEvent(loop, fd, mask, logRead, NULL), AE_OK);
            /* The other two pollers cannot see that the descriptor is a new one. */
            int kept = pollerIs("epoll") || pollerIs("kqueue") ? AE_NONE : old;
            assert_int_equal(aeGetFileEvents(loop, fd), mask | kept);
            aeDeleteFileEvent(loop, fd, BOTH & ~mask);
            assert_int_equal(pass(), 1);
            assert_log("r");
            aeDeleteFileEvent(loop, fd, BOTH);
        }
    }
}

static void reuseTheOtherWithoutADelete(int fd, int mask) {
    onFile = NULL;
    closeAndReuse(theOther(fd), socketPair().near);
    watch(theOther(fd), mask);
}

TEST(numberReusedWithoutADeleteGetsNoStaleEvent) {
    if (!pollerIs("epoll") && !pollerIs("kqueue")) skip();
    watchTwoReadable(reuseTheOtherWithoutADelete);
    assert_int_equal(pass(), 1);
}

/* epoll goes on reporting a closed descriptor for as long as a duplicate is open. */
TEST(closedDescriptorWithADuplicateNeitherRunsHandlersNorKeepsTheLoopAwake) {
    for (int deletes = 0; deletes < 2; deletes++) {
        int fd = readablePair().near;
        closeAndReuse(socketPair().near, fd);
        watch(fd, AE_READABLE);
        closeAndReuse(fd, socketPair().near);
        if (deletes) aeDeleteFileEvent(loop, fd, AE_READABLE);
        watch(fd, AE_READABLE);
        assert_int_equal(pass(), 0);
        timerIn('a', 10);
        assert_int_equal(blockingPass(), 1);
        assert_log("a");
    }
}

TEST(duplicateMayComeBackToItsNumber) {
    int fd = readablePair().near, duplicate = socketPair().near;
    closeAndReuse(duplicate, fd);
    watch(fd, AE_READABLE);
    close(fd);
    aeDeleteFileEvent(loop, fd, AE_READABLE);
    closeAndReuse(fd, duplicate);
    watch(fd, AE_READABLE);
    assert_int_equal(pass(), 1);
}
