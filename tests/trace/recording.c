/* What a build with AE_TRACE writes, on a virtual clock, and what it does when it cannot. */
#include <ae.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#define HEADER "time_ns,op,id,delay_ns\n"
#define MS 1000000LL
#define START (7000 * MS) /* not 0, to show that the file counts from the loop's start */

static struct CMUnitTest tests[64];
static size_t testCount;

static int nameTheFile(void **state) {
    (void)state;
    return setenv("AE_TRACE_FILE", "trace.csv", 1);
}

/* The tests run in the order of this file. */
#define TEST(name)                                                                                 \
    static void name(void **state);                                                                \
    __attribute__((constructor(1000 + __LINE__))) static void add_##name(void) {                   \
        tests[testCount++] = (struct CMUnitTest)cmocka_unit_test_setup(name, nameTheFile);         \
    }                                                                                              \
    static void name(__attribute__((unused)) void **state)

static char folder[] = "/tmp/ae-recording-XXXXXX";
static long long now;

/* The library numbers the files of a whole process, so the tests keep the same count. */
static unsigned recordedLoops;
static char path[32];

static const char *nextPath(void) {
    snprintf(path, sizeof path, recordedLoops ? "trace.csv.%u" : "trace.csv", recordedLoops + 1);
    return path;
}

static long long readClock(void *context) {
    return *(long long *)context;
}

static aeEventLoop *newLoop(void) {
    const char *name = getenv("AE_TRACE_FILE");
    nextPath();
    if (name && *name) recordedLoops++;
    aeEventLoop *loop = aeCreateEventLoop(8);
    assert_non_null(loop);
    now = START;
    assert_int_equal(aeSetClock(loop, readClock, &now), AE_OK);
    return loop;
}

static int passAt(aeEventLoop *loop, long long sinceStart) {
    now = START + sinceStart;
    return aeProcessEvents(loop, AE_TIME_EVENTS | AE_DONT_WAIT);
}

static void assertReads(int fd, const char *expected) {
    char text[1024] = {0};
    assert_true(read(fd, text, sizeof text - 1) >= 0);
    assert_string_equal(text, expected);
}

static void assertFile(const char *name, const char *expected) {
    int fd = open(name, O_RDONLY);
    assert_true(fd >= 0);
    assertReads(fd, expected);
    close(fd);
}

static void finish(aeEventLoop *loop, const char *expected) {
    aeDeleteEventLoop(loop);
    assertFile(path, expected);
}

static int openDescriptors(void) {
    int count = 0;
    for (int fd = 0; fd < 256; fd++) count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

static int once(aeEventLoop *loop, long long id, void *data) {
    (void)loop, (void)id, (void)data;
    return AE_NOMORE;
}

static void finalize(aeEventLoop *loop, void *data) {
    (void)loop, (void)data;
}

static long long arm(aeEventLoop *loop, long long milliseconds, aeTimeProc *proc) {
    return aeCreateTimeEvent(loop, milliseconds, proc, NULL, NULL);
}

/* ---- Rows ---- */

TEST(furtherLoopsGetASuffix) {
    aeEventLoop *loops[3];
    assert_int_equal(recordedLoops, 0);
    for (int i = 0; i < 3; i++) loops[i] = newLoop();
    for (int i = 0; i < 3; i++) arm(loops[i], i + 1, once);
    for (int i = 0; i < 3; i++) aeDeleteEventLoop(loops[i]);
    assertFile("trace.csv", HEADER "0,arm,1,1000000\n");
    assertFile("trace.csv.2", HEADER "0,arm,1,2000000\n");
    assertFile("trace.csv.3", HEADER "0,arm,1,3000000\n");
}

TEST(createArms) {
    aeEventLoop *loop = newLoop();
    arm(loop, 5, once);
    now += 40;
    arm(loop, -1, once);
    aeCreateTimeEventAt(loop, START + 100, once, NULL, finalize);
    aeCreateTimeEventAt(loop, START - 100, once, NULL, NULL);
    arm(loop, LLONG_MAX, once);
    assert_int_equal(passAt(loop, 5 * MS), 4);
    finish(loop, HEADER "0,arm,1,5000000\n40,arm,2,0\n40,arm,3,60\n40,arm,4,0\n"
                        "40,arm,5,9223372036854775807\n");
}

TEST(rescheduleArmsTheSameId) {
    aeEventLoop *loop = newLoop();
    long long id = arm(loop, 5, once);
    now += 10;
    aeRescheduleTimeEvent(loop, id, 9);
    now += 10;
    aeRescheduleTimeEvent(loop, id, 2);
    aeRescheduleTimeEventAt(loop, id, START + 50);
    finish(loop, HEADER "0,arm,1,5000000\n10,arm,1,9000000\n20,arm,1,2000000\n20,arm,1,30\n");
}

TEST(deleteCancels) {
    aeEventLoop *loop = newLoop();
    long long plain = arm(loop, 5, once), owed = aeCreateTimeEvent(loop, 6, once, NULL, finalize);
    passAt(loop, 30);
    aeDeleteTimeEvent(loop, owed);
    aeDeleteTimeEvent(loop, plain);
    finish(loop, HEADER "0,arm,1,5000000\n0,arm,2,6000000\n30,cancel,2,\n30,cancel,1,\n");
}

TEST(failedCallsLeaveNoRow) {
    aeEventLoop *loop = newLoop();
    long long id = arm(loop, 1, once);
    passAt(loop, MS);
    assert_int_equal(arm(loop, 1, NULL), AE_ERR);
    assert_int_equal(aeRescheduleTimeEvent(loop, id, 1), AE_ERR);
    assert_int_equal(aeDeleteTimeEvent(loop, id), AE_ERR);
    finish(loop, HEADER "0,arm,1,1000000\n");
}

static int workThenRepeat(aeEventLoop *loop, long long id, void *data) {
    (void)loop, (void)id, (void)data;
    now += 7;
    return 2;
}

TEST(periodicTimerArmsWhenItsCallbackReturns) {
    aeEventLoop *loop = newLoop();
    arm(loop, 1, workThenRepeat);
    passAt(loop, MS);
    passAt(loop, 4 * MS);
    finish(loop, HEADER "0,arm,1,1000000\n1000007,arm,1,2000000\n4000007,arm,1,2000000\n");
}

static int moveSelf(aeEventLoop *loop, long long id, void *data) {
    (void)data;
    aeRescheduleTimeEvent(loop, id, 3);
    return 50;
}

TEST(rescheduleFromOwnCallbackArmsOnce) {
    aeEventLoop *loop = newLoop();
    arm(loop, 1, moveSelf);
    passAt(loop, MS);
    finish(loop, HEADER "0,arm,1,1000000\n1000000,arm,1,3000000\n");
}

static int deleteSelf(aeEventLoop *loop, long long id, void *data) {
    (void)data;
    aeDeleteTimeEvent(loop, id);
    return 50;
}

static int moveThenDeleteSelf(aeEventLoop *loop, long long id, void *data) {
    moveSelf(loop, id, data);
    return deleteSelf(loop, id, data);
}

/* In a replay the running timer has fired, so only a new arm leaves something to cancel. */
TEST(deleteFromOwnCallbackCancelsOnlyAWaitingTimer) {
    aeEventLoop *loop = newLoop();
    arm(loop, 0, deleteSelf);
    arm(loop, 0, moveThenDeleteSelf);
    passAt(loop, 9);
    finish(loop, HEADER "0,arm,1,0\n0,arm,2,0\n9,arm,2,3000000\n9,cancel,2,\n");
}

TEST(timesNeverDecrease) {
    aeEventLoop *loop = newLoop();
    now += 100;
    long long id = arm(loop, 1, once);
    now -= 60;
    aeRescheduleTimeEvent(loop, id, 2);
    aeDeleteTimeEvent(loop, id);
    now = -5000;
    assert_int_equal(aeSetClock(loop, readClock, &now), AE_OK);
    now += 11;
    char expected[160];
    snprintf(expected, sizeof expected,
             HEADER "100,arm,1,1000000\n100,arm,1,2000000\n100,cancel,1,\n111,arm,%lld,0\n",
             arm(loop, 0, once));
    finish(loop, expected);
}

static void ignore(aeEventLoop *loop, aeTimer *timer) {
    (void)loop, (void)timer;
}

static unsigned long long idOf(const aeTimer *timer) {
    return 1ULL << 63 | (uintptr_t)timer;
}

TEST(ownedTimersAreRecordedByAddress) {
    aeEventLoop *loop = newLoop();
    aeTimer timer;
    unsigned long long id = idOf(&timer);
    char expected[256];
    aeTimerInit(&timer, ignore, NULL);
    aeTimerStart(loop, &timer, AE_SECOND);
    aeTimerStart(loop, &timer, 2 * AE_SECOND);
    aeTimerStop(loop, &timer);
    aeTimerStop(loop, &timer);
    aeTimerStartAt(loop, &timer, START + 5);
    assert_int_equal(passAt(loop, 5), 1);
    aeTimerStop(loop, &timer);
    snprintf(expected, sizeof expected,
             HEADER "0,arm,%llu,1000000000\n0,arm,%llu,2000000000\n0,cancel,%llu,\n0,arm,%llu,5\n",
             id, id, id, id);
    finish(loop, expected);
}

/* ---- When rows are written ---- */

TEST(rowsWaitForTheEndOfThePass) {
    aeEventLoop *loop = newLoop();
    arm(loop, 1, once);
    assertFile(path, HEADER);
    passAt(loop, 0);
    assertFile(path, HEADER "0,arm,1,1000000\n");
    aeDeleteEventLoop(loop);
}

static void expectTheRow(aeEventLoop *loop) {
    assertFile(path, HEADER "0,arm,1,1000\n");
    aeStop(loop);
}

TEST(rowsAreWrittenBeforeASleep) {
    aeEventLoop *loop = newLoop();
    aeCreateTimeEventAt(loop, START + 1000, once, NULL, NULL);
    aeSetAfterSleepProc(loop, expectTheRow);
    aeMain(loop);
    aeDeleteEventLoop(loop);
}

TEST(fullBufferIsWrittenInWholeRows) {
    const size_t row = strlen("0,arm,1,1000000\n");
    aeEventLoop *loop = newLoop();
    struct stat file;
    long long id = arm(loop, 1, once);
    for (int i = 1; i < 1000; i++) aeRescheduleTimeEvent(loop, id, 1);
    assert_int_equal(stat(path, &file), 0);
    assert_in_range(file.st_size, 700 * row, 1000 * row);
    assert_int_equal((file.st_size - strlen(HEADER)) % row, 0);
    aeDeleteEventLoop(loop);
}

/* ---- Several processes ---- */

/* The child asserts nothing, as a failure there would go on to run the other tests. */
static void inChild(void (*work)(aeEventLoop *), aeEventLoop *loop) {
    int status;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        work(loop);
        exit(0); /* which writes the rows of a loop that is still open */
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void assertNextFile(const char *expected) {
    assertFile(nextPath(), expected);
    recordedLoops++;
}

static void armOnANewLoop(aeEventLoop *unused) {
    aeEventLoop *loop = newLoop();
    (void)unused;
    arm(loop, 4, once);
    aeDeleteEventLoop(loop);
}

TEST(workersThatMakeALoopGetAFileEach) {
    inChild(armOnANewLoop, NULL);
    inChild(armOnANewLoop, NULL);
    assertNextFile(HEADER "0,arm,1,4000000\n");
    assertNextFile(HEADER "0,arm,1,4000000\n");
    finish(newLoop(), HEADER);
}

static void armAnother(aeEventLoop *loop) {
    arm(loop, 7, once);
}

static void cancelTheFirst(aeEventLoop *loop) {
    aeDeleteTimeEvent(loop, 1);
}

TEST(inheritedLoopStartsAFileWithItsWaitingTimers) {
    char parents[sizeof path];
    aeEventLoop *loop = newLoop();
    memcpy(parents, path, sizeof path);
    arm(loop, 5, once);
    arm(loop, 1, once);
    passAt(loop, MS);
    aeDeleteTimeEvent(loop, aeCreateTimeEvent(loop, 2, once, NULL, finalize));
    inChild(armAnother, loop);
    inChild(aeDeleteEventLoop, loop); /* makes no timer call, and so no file */
    inChild(cancelTheFirst, loop);
    arm(loop, 9, once);
    aeDeleteEventLoop(loop);
    assertNextFile(HEADER "0,arm,1,4000000\n0,arm,4,7000000\n");
    assertNextFile(HEADER "0,arm,1,4000000\n0,cancel,1,\n");
    assertFile(parents, HEADER "0,arm,1,5000000\n0,arm,2,1000000\n1000000,arm,3,2000000\n"
                               "1000000,cancel,3,\n1000000,arm,4,9000000\n");
}

TEST(childInheritsOwnedTimersToo) {
    aeEventLoop *loop = newLoop();
    aeTimer timer;
    char expected[128];
    aeTimerInit(&timer, ignore, NULL);
    aeTimerStart(loop, &timer, 5);
    snprintf(expected, sizeof expected, HEADER "0,arm,%llu,5\n", idOf(&timer));
    inChild(armAnother, loop);
    assertFile(path, expected); /* the fork wrote it */
    aeDeleteEventLoop(loop);
    snprintf(expected, sizeof expected, HEADER "0,arm,%llu,5\n0,arm,1,7000000\n", idOf(&timer));
    assertNextFile(expected);
}

TEST(forkThatRunsNoHandlersIsNoticed) {
    aeEventLoop *loop = newLoop();
    arm(loop, 1, once);
    if (syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0) {
        armAnother(loop);
        _exit(passAt(loop, 0));
    }
    wait(NULL);
    finish(loop, HEADER "0,arm,1,1000000\n");
    assertNextFile(HEADER "0,arm,1,1000000\n0,arm,2,7000000\n");
}

/* Its pipes take the numbers that the library had, and must stay open and empty. */
static void closeAllAndGoOn(aeEventLoop *loop) {
    struct pollfd ends[16];
    for (int fd = 0; fd < 256; fd++) close(fd);
    for (int i = 0, fds[2]; i < 16 && pipe(fds) == 0; i += 2)
        for (int end = 0; end < 2; end++) ends[i + end] = (struct pollfd){fds[end], POLLIN, 0};
    armAnother(loop);
    aeDeleteEventLoop(loop);
    if (poll(ends, 16, 0) != 0) _exit(1);
}

static void armAndThenCloseAll(aeEventLoop *loop) {
    arm(loop, 2, once);
    passAt(loop, 0);
    closeAllAndGoOn(loop);
}

TEST(workerMayCloseEveryDescriptorAndOpenItsOwn) {
    aeEventLoop *loop = newLoop();
    inChild(closeAllAndGoOn, loop);
    inChild(armAndThenCloseAll, loop);
    finish(loop, HEADER);
    assertNextFile(HEADER "0,arm,1,7000000\n");
    assertNextFile(HEADER "0,arm,1,2000000\n0,arm,2,7000000\n");
}

TEST(replacedFileIsLeftAlone) {
    aeEventLoop *loop = newLoop();
    assert_int_equal(rename(path, "moved"), 0);
    close(aeGetPollerFd(loop) + 1); /* the trace's descriptor */
    close(creat(path, 0600));
    armAnother(loop);
    finish(loop, "");
    assertFile("moved", HEADER);
    unlink("moved");
}

static void exitAtOnce(int number) {
    exit(number != SIGIO); // NOLINT: programs do this
}

/* The write of a row raises the signal, while the file's lock is held. */
static void exitInTheMiddleOfAWrite(aeEventLoop *unused) {
    (void)unused;
    mkfifo(nextPath(), 0600);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    aeEventLoop *loop = newLoop();
    signal(SIGIO, exitAtOnce);
    fcntl(reader, F_SETOWN, getpid());
    fcntl(reader, F_SETFL, O_ASYNC);
    alarm(20);
    armAnother(loop);
    passAt(loop, 0);
    abort();
}

TEST(signalHandlerMayExit) {
    inChild(exitInTheMiddleOfAWrite, NULL);
    recordedLoops++;
}

static void startAnotherProgram(aeEventLoop *unused) {
    (void)unused;
    execl("/proc/self/exe", "recording", "helper", (char *)NULL);
}

TEST(programStartedMeanwhileLeavesTheFileAlone) {
    static const char own[] = HEADER "0,arm,1,1000000\n";
    aeEventLoop *loop = newLoop();
    char helpers[sizeof path + 2];
    arm(loop, 1, once);
    setenv("AE_TRACE_FILE", path, 1); /* which the helper counts as its first */
    inChild(startAnotherProgram, NULL);
    finish(loop, own);
    snprintf(helpers, sizeof helpers, "%s.2", path);
    assertFile(helpers, HEADER "0,arm,1,4000000\n");
    unlink(helpers);
}

TEST(longerFileOfAnEarlierRunIsReplaced) {
    int fd = open(nextPath(), O_WRONLY | O_CREAT, 0600);
    assert_int_equal(write(fd, HEADER HEADER, 2 * strlen(HEADER)), 2 * strlen(HEADER));
    close(fd);
    finish(newLoop(), HEADER);
}

/* ---- No recording ---- */

static int realErrors, caughtErrors;

static void catchErrors(void) {
    int ends[2];
    assert_int_equal(pipe2(ends, O_NONBLOCK), 0);
    realErrors = dup(STDERR_FILENO);
    caughtErrors = ends[0];
    dup2(ends[1], STDERR_FILENO);
    close(ends[1]);
}

/* Standard error got one line, which ends so, or with an empty `ending` got nothing. */
static void assertSaid(const char *ending) {
    char text[1024] = {0};
    dup2(realErrors, STDERR_FILENO);
    close(realErrors);
    ssize_t length = read(caughtErrors, text, sizeof text - 1);
    close(caughtErrors);
    assert_in_range(length, strlen(ending), *ending ? sizeof text : 0);
    assert_string_equal(text + length - strlen(ending), ending);
    assert_ptr_equal(strchr(text, '\n'), strrchr(text, '\n'));
}

static void assertTimersRun(aeEventLoop *loop) {
    errno = EDOM;
    for (int i = 0; i < 3; i++) assert_true(arm(loop, 0, once) > 0);
    assert_int_equal(errno, EDOM);
    assert_int_equal(passAt(loop, 0), 3);
}

/* The one new descriptor is the poller's. */
static void assertNewLoopRunsUnrecorded(const char *complaint) {
    int before = openDescriptors();
    catchErrors();
    aeEventLoop *loop = newLoop();
    assertSaid(complaint);
    assertTimersRun(loop);
    assert_int_equal(openDescriptors(), before + 1);
    aeDeleteEventLoop(loop);
    assert_int_equal(openDescriptors(), before);
}

TEST(withoutAFileNameNothingIsRecorded) {
    unsetenv("AE_TRACE_FILE");
    assertNewLoopRunsUnrecorded("");
    setenv("AE_TRACE_FILE", "", 1);
    assertNewLoopRunsUnrecorded("");
}

TEST(fileThatCannotBeOpened) {
    static char tooLong[5000];
    assert_int_equal(mkfifo(nextPath(), 0600), 0); /* with no reader */
    assertNewLoopRunsUnrecorded(" cannot be written: No such device or address\n");
    setenv("AE_TRACE_FILE", "missing/trace.csv", 1);
    assertNewLoopRunsUnrecorded(" cannot be written: No such file or directory\n");
    setenv("AE_TRACE_FILE", memset(tooLong, 'x', sizeof tooLong - 1), 1);
    assertNewLoopRunsUnrecorded("xxx cannot be written: File name too long\n");
}

TEST(fullDevice) {
    assert_int_equal(access("/dev/full", W_OK), 0);
    assert_int_equal(symlink("/dev/full", nextPath()), 0);
    assertNewLoopRunsUnrecorded(" cannot be written: No space left on device\n");
}

static aeEventLoop *newLoopOnPipe(int *reader) {
    assert_int_equal(mkfifo(nextPath(), 0600), 0);
    *reader = open(path, O_RDONLY | O_NONBLOCK);
    aeEventLoop *loop = newLoop();
    assertReads(*reader, HEADER);
    return loop;
}

TEST(closedPipe) {
    int reader;
    sigset_t mask;
    aeEventLoop *loop = newLoopOnPipe(&reader);
    close(reader);
    int recording = openDescriptors();
    catchErrors();
    assertTimersRun(loop);
    assertSaid(" is cut off: Broken pipe\n");
    assert_int_equal(openDescriptors(), recording - 1);
    sigprocmask(SIG_BLOCK, NULL, &mask);
    assert_false(sigismember(&mask, SIGPIPE) || sigismember(&mask, SIGXFSZ));
    aeDeleteEventLoop(loop);
}

TEST(closedPipeLeavesTheProgramsOwnSignalPending) {
    const struct timespec noWait = {0, 0};
    int reader;
    sigset_t pipeSignal;
    aeEventLoop *loop = newLoopOnPipe(&reader);
    close(reader);
    sigemptyset(&pipeSignal);
    sigaddset(&pipeSignal, SIGPIPE);
    sigprocmask(SIG_BLOCK, &pipeSignal, NULL);
    raise(SIGPIPE);
    assertTimersRun(loop);
    int pending = sigtimedwait(&pipeSignal, NULL, &noWait);
    sigprocmask(SIG_UNBLOCK, &pipeSignal, NULL);
    aeDeleteEventLoop(loop);
    assert_int_equal(pending, SIGPIPE);
}

TEST(pipeThatNobodyDrains) {
    int reader;
    aeEventLoop *loop = newLoopOnPipe(&reader);
    int recording = openDescriptors(), capacity = fcntl(reader, F_GETPIPE_SZ);
    long long id = arm(loop, 1, once);
    for (int i = 0; i < capacity; i++) aeRescheduleTimeEvent(loop, id, 1);
    assert_int_equal(openDescriptors(), recording - 1);
    assertTimersRun(loop);
    aeDeleteEventLoop(loop);
    close(reader);
}

/* The limit comes while the loop is recording, and leaves `room` bytes for the third row. */
static void recordPastSizeLimit(rlim_t room) {
    static const char written[] = HEADER "0,arm,1,1000000\n0,arm,2,1000000\n";
    struct rlimit usual, low;
    aeEventLoop *loop = newLoop();
    arm(loop, 1, once);
    arm(loop, 1, once);
    passAt(loop, 0);
    catchErrors();
    getrlimit(RLIMIT_FSIZE, &usual);
    low = usual;
    low.rlim_cur = sizeof written - 1 + room;
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &low), 0);
    arm(loop, 1, once);
    passAt(loop, 0);
    setrlimit(RLIMIT_FSIZE, &usual);
    assertSaid(" is cut off: File too large\n");
    assertTimersRun(loop);
    finish(loop, HEADER "0,arm,1,1000000\n# cut off\n");
}

TEST(sizeLimitBetweenRowsOrInsideOneLeavesWholeRows) {
    recordPastSizeLimit(0);
    recordPastSizeLimit(5);
}

static int enterFolder(void **state) {
    (void)state;
    /* Were these inherited as ignored, an unguarded write would pass. */
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int removeFolder(void **state) {
    (void)state;
    while (recordedLoops--) unlink(nextPath());
    return rmdir(folder);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "helper") == 0) {
        armOnANewLoop(NULL);
        return 0;
    }
    return _cmocka_run_group_tests("recording", tests, testCount, enterFolder, removeFolder);
}
