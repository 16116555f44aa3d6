/* A host checks no result, so a failure must end it with a message. */
#ifndef TESTS_FAILURES_H
#define TESTS_FAILURES_H

#include "host.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static char said[128];

/* Returns the child's status, and keeps its standard error in `said`. */
static int statusOf(void (*body)(void)) {
    const struct rlimit noCore = {0, 0};
    int errors[2], status;
    assert_int_equal(pipe(errors), 0);
    if (fork() == 0) {
        setrlimit(RLIMIT_CORE, &noCore);
        dup2(errors[1], STDERR_FILENO);
        body();
        _exit(0);
    }
    close(errors[1]);
    wait(&status);
    ssize_t length = read(errors[0], said, sizeof said - 1);
    said[length > 0 ? length : 0] = '\0';
    close(errors[0]);
    return status;
}

static int allocationsLeft;

static void *reallocateUntilNoneLeft(void *memory, size_t size) {
    return allocationsLeft-- > 0 ? realloc(memory, size) : NULL;
}

static void *allocateUntilNoneLeft(size_t size) {
    return reallocateUntilNoneLeft(NULL, size);
}

static AE_HOST_TIMER_RESULT endAtOnce(aeEventLoop *loop, long long id, void *data) {
    AE_NOTUSED(loop), AE_NOTUSED(id), AE_NOTUSED(data);
    return AE_NOMORE;
}

static void handleNothing(aeEventLoop *loop, int fd, void *data, int mask) {
    AE_NOTUSED(loop), AE_NOTUSED(fd), AE_NOTUSED(data), AE_NOTUSED(mask);
}

/* Exits with 1 if a failure reaches it. */
static void useMemory(void) {
    int fds[2];
    aeSetAllocator(allocateUntilNoneLeft, reallocateUntilNoneLeft, free);
    aeEventLoop *loop = (aeCreateEventLoop)(256);
    if (!loop || pipe(fds) != 0 || dup2(fds[0], 200) < 0) _exit(1);
    if (aeCreateFileEvent(loop, 200, AE_READABLE, handleNothing, NULL) == AE_ERR) _exit(1);
    for (int i = 0; i < 1000; i++)
        if (aeCreateTimeEvent(loop, 0, endAtOnce, NULL, NULL) == AE_ERR) _exit(1);
    allocationsLeft = 0; /* running timers needs none */
    if (aeProcessEvents(loop, AE_ALL_EVENTS) != 1000) _exit(1);
    aeDeleteEventLoop(loop);
}

static void everyLackOfMemoryAborts(void **state) {
    (void)state;
    for (int status; (status = statusOf(useMemory)) != 0; allocationsLeft++) {
        assert_int_equal(WTERMSIG(status), SIGABRT);
        assert_string_equal(said, "ae: out of memory\n");
    }
    assert_true(allocationsLeft > 5);
}

static void runWithoutAPoller(void) {
    aeEventLoop *loop = (aeCreateEventLoop)(64);
    aeCreateTimeEvent(loop, 0, endAtOnce, NULL, NULL);
    close(aeGetPollerFd(loop));
    aeMain(loop);
    aeDeleteEventLoop(loop);
}

static void failedPollEndsAsInTheHostsOwnLoop(void **state) {
    int status = statusOf(runWithoutAPoller);
    (void)state;
#ifdef HOST_MONOTONIC_H /* Redis 7 and later */
    assert_int_equal(WTERMSIG(status), SIGABRT);
#else
    assert_int_equal(status, 0);
#endif
    assert_string_equal(said, "ae: the poll failed: Bad file descriptor\n");
}

static int runWithFailures(struct CMUnitTest dialect) {
    const struct CMUnitTest tests[] = {dialect, cmocka_unit_test(everyLackOfMemoryAborts),
                                       cmocka_unit_test(failedPollEndsAsInTheHostsOwnLoop)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
