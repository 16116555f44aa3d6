/* Usage: [ONLY=PATTERN] PROGRAM [ENOSYS | EPERM]
 * The pattern chooses tests by name, with * and ?. The argument has epoll_pwait2 refused so. */
#include "fixture.h"

#include <ctype.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

#define MOST_TESTS 512

aeEventLoop *loop;
bool callerOwns;
int handleRuns;
void (*onFile)(int fd, int mask);

static int pwait2Error;
static char letters[256];
static Probe probes[26];
static bool opened[SETSIZE];
static int openBefore;

bool pollerIs(const char *name) {
    return strcmp(aeGetApiName(), name) == 0;
}

bool queueIs(const char *name) {
    return strcmp(aeGetTimerName(), name) == 0;
}

long long pollerRounds(long long wait) {
    long long unit = pollerIs("select") ? US : sys.pwait2Error ? MS : 1;
    return (wait + unit - 1) / unit * unit;
}

static int createLoop(void) {
    loop = aeCreateEventLoop(SETSIZE);
    return loop ? aeSetClock(loop, virtualClock, NULL) : AE_ERR;
}

void deleteLoop(void) {
    aeDeleteEventLoop(loop);
    loop = NULL;
}

void replaceLoop(void) {
    deleteLoop();
    assert_int_equal(createLoop(), AE_OK);
}

int pass(void) {
    return aeProcessEvents(loop, AE_ALL_EVENTS | AE_DONT_WAIT);
}

int passAt(long long time) {
    sys.now = time;
    return pass();
}

int blockingPass(void) {
    return aeProcessEvents(loop, AE_ALL_EVENTS | AE_CALL_BEFORE_SLEEP | AE_CALL_AFTER_SLEEP);
}

void logLetter(char letter) {
    size_t length = strlen(letters);
    assert_true(length + 1 < sizeof letters);
    letters[length] = letter;
}

const char *takeLog(void) {
    static char taken[sizeof letters];
    memcpy(taken, letters, sizeof letters);
    memset(letters, 0, sizeof letters);
    return taken;
}

/* ---- Timers ---- */

Probe *probe(char name) {
    return &probes[name - 'a'];
}

static int probeRun(aeEventLoop *eventLoop, long long id, void *data) {
    Probe *self = data;
    assert_ptr_equal(eventLoop, loop);
    assert_int_equal(id, self->id);
    logLetter(self->name);
    self->ranAt = sys.now;
    if (self->onRun) self->onRun(self);
    return self->result;
}

static void probeFinalize(aeEventLoop *eventLoop, void *data) {
    Probe *self = data;
    assert_ptr_equal(eventLoop, loop);
    logLetter((char)toupper(self->name));
    if (self->onFinalize) self->onFinalize(self);
}

/* A result means what it does for a timer with an id. */
static void probeRunOwned(aeEventLoop *eventLoop, aeTimer *timer) {
    assert_false(aeTimerIsActive(timer));
    int again = probeRun(eventLoop, 0, timer->data);
    if (again == AE_NOMORE || aeTimerIsActive(timer)) return;
    assert_int_equal(aeTimerStart(loop, timer, again * MS), AE_OK);
}

static Probe *probeAfresh(char name, long long id) {
    Probe fresh = {.name = name, .id = id, .ranAt = -1, .result = AE_NOMORE}, *self = probe(name);
    assert_false(aeTimerIsActive(&self->owned));
    *self = fresh;
    aeTimerInit(&self->owned, probeRunOwned, self);
    return self;
}

static Probe *probeStarted(char name, long long id) {
    assert_true(id > 0);
    return probeAfresh(name, id);
}

Probe *timerIn(char name, long long milliseconds) {
    if (!callerOwns)
        return probeStarted(name,
                            aeCreateTimeEvent(loop, milliseconds, probeRun, probe(name), NULL));
    assert_int_equal(aeTimerStart(loop, &probeAfresh(name, 0)->owned, milliseconds * MS), AE_OK);
    return probe(name);
}

Probe *timerAt(char name, long long deadline) {
    if (!callerOwns)
        return probeStarted(name, aeCreateTimeEventAt(loop, deadline, probeRun, probe(name), NULL));
    assert_int_equal(aeTimerStartAt(loop, &probeAfresh(name, 0)->owned, deadline), AE_OK);
    return probe(name);
}

Probe *finalizedTimerIn(char name, long long milliseconds) {
    return probeStarted(
        name, aeCreateTimeEvent(loop, milliseconds, probeRun, probe(name), probeFinalize));
}

static void moveEither(long long id, aeTimer *owned, long long deadline) {
    assert_int_equal(id ? aeRescheduleTimeEventAt(loop, id, deadline)
                        : aeTimerStartAt(loop, owned, deadline),
                     AE_OK);
}

static void stopEither(long long id, aeTimer *owned) {
    assert_int_equal(id ? aeDeleteTimeEvent(loop, id) : aeTimerStop(loop, owned), AE_OK);
}

void moveProbe(char name, long long deadline) {
    moveEither(probe(name)->id, &probe(name)->owned, deadline);
}

void stopProbe(char name) {
    stopEither(probe(name)->id, &probe(name)->owned);
}

static void countHandleRun(aeEventLoop *eventLoop, aeTimer *timer) {
    (void)eventLoop, (void)timer;
    handleRuns++;
}

void startHandle(Handle *handle, long long deadline) {
    if (callerOwns) {
        aeTimerInit(&handle->owned, countHandleRun, NULL);
        moveEither(handle->id = 0, &handle->owned, deadline);
    } else {
        handle->id = aeCreateTimeEventAt(loop, deadline, countRun, &handleRuns, NULL);
        assert_true(handle->id > 0);
    }
}

void moveHandle(Handle *handle, long long deadline) {
    moveEither(handle->id, &handle->owned, deadline);
}

void stopHandle(Handle *handle) {
    stopEither(handle->id, &handle->owned);
}

int countRun(aeEventLoop *eventLoop, long long id, void *counter) {
    (void)eventLoop, (void)id;
    if (counter) ++*(int *)counter;
    return AE_NOMORE;
}

/* ---- Descriptors ---- */

static Pair keepPair(const int fds[2]) {
    Pair pair = {fds[0], fds[1]};
    opened[pair.near] = opened[pair.far] = true;
    return pair;
}

Pair socketPair(void) {
    int fds[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, fds), 0);
    return keepPair(fds);
}

Pair pipePair(void) {
    int fds[2];
    assert_int_equal(pipe2(fds, O_NONBLOCK), 0);
    return keepPair(fds);
}

Pair readablePair(void) {
    Pair pair = socketPair();
    assert_int_equal(write(pair.far, "x", 1), 1);
    return pair;
}

static void logFile(char letter, aeEventLoop *eventLoop, int fd, void *data, int mask) {
    assert_ptr_equal(eventLoop, loop);
    assert_ptr_equal(data, aeGetFileClientData(loop, fd));
    logLetter(letter);
    if (onFile) onFile(fd, mask);
}

void logRead(aeEventLoop *eventLoop, int fd, void *data, int mask) {
    logFile('r', eventLoop, fd, data, mask);
}

void logWrite(aeEventLoop *eventLoop, int fd, void *data, int mask) {
    logFile('w', eventLoop, fd, data, mask);
}

void watch(int fd, int mask) {
    if (mask & AE_READABLE)
        assert_int_equal(aeCreateFileEvent(loop, fd, AE_READABLE, logRead, NULL), AE_OK);
    if (mask & AE_WRITABLE)
        assert_int_equal(aeCreateFileEvent(loop, fd, mask & ~AE_READABLE, logWrite, NULL), AE_OK);
}

void logWakeUp(aeEventLoop *eventLoop, void *data) {
    assert_ptr_equal(eventLoop, loop);
    const char *letter = data ? data : "!";
    logLetter(*letter);
}

/* ---- Processes ---- */

pid_t startChild(void (*body)(void)) {
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child) return child;
    /* Otherwise cmocka would go on to the next test in this process too. */
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    signal(SIGSEGV, SIG_DFL);
    body();
    deleteLoop();
    assert_int_equal(sys.bytesHeld, 0);
    _exit(0);
}

void awaitChild(pid_t child) {
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

/* ---- Running the tests ---- */

int countOpenDescriptors(void) {
    int count = 0;
    for (int fd = 0; fd < SETSIZE; fd++) count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

static void (*bodies[MOST_TESTS])(void);
static struct CMUnitTest tests[MOST_TESTS];
static size_t testCount;

static int setUp(void **state) {
    (void)state;
    systemReset();
    sys.pwait2Error = pwait2Error;
    onFile = NULL;
    callerOwns = false;
    handleRuns = 0;
    memset(probes, 0, sizeof probes);
    takeLog();
    openBefore = countOpenDescriptors();
    return createLoop();
}

static int tearDown(void **state) {
    (void)state;
    deleteLoop();
    for (int fd = 0; fd < SETSIZE; fd++)
        if (opened[fd]) close(fd);
    memset(opened, 0, sizeof opened);
    size_t leaked = sys.bytesHeld;
    sys.bytesHeld = 0;
    assert_int_equal(leaked, 0);
    assert_int_equal(countOpenDescriptors(), openBefore);
    return 0;
}

static void runBody(void **state) {
    (*(void (**)(void)) * state)();
}

void addTest(const char *name, void (*body)(void)) {
    if (testCount == MOST_TESTS) abort();
    struct CMUnitTest test = {name, runBody, setUp, tearDown, &bodies[testCount]};
    bodies[testCount] = body;
    tests[testCount++] = test;
}

int main(int argc, char **argv) {
    cmocka_set_test_filter(getenv("ONLY"));
    if (argc > 1) pwait2Error = strcmp(argv[1], "EPERM") == 0 ? EPERM : ENOSYS;
    return _cmocka_run_group_tests(aeGetTimerName(), tests, testCount, NULL, NULL) != 0;
}
