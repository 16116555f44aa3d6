/* As Valkey 8.0 uses ae: the after-sleep hook gets the poll's count. */
#include "ae.h"

#include "failures.h"

#include <unistd.h>

#ifndef PTHREAD_MUTEX_INITIALIZER
#error "Valkey counts on ae.h for pthread.h"
#endif

static aeAfterSleepProc noteCount;

static void noteCount(aeEventLoop *loop, int count) {
    *(int *)loop->privdata = count;
}

static void ignore(aeEventLoop *loop, int fd, void *data, int mask) {
    AE_NOTUSED(loop), AE_NOTUSED(fd), AE_NOTUSED(data), AE_NOTUSED(mask);
}

static int stop(aeEventLoop *loop, long long id, void *data) {
    AE_NOTUSED(id), AE_NOTUSED(data);
    aeStop(loop);
    return AE_NOMORE;
}

static void afterSleepHookGetsTheCount(void **state) {
    int count = -1, fds[2];
    aeEventLoop *loop = aeCreateEventLoop(64);
    (void)state;
    assert_int_equal(monotonicInits, 1);
    assert_int_equal(pipe(fds), 0);
    loop->privdata = &count;
    aeSetAfterSleepProc(loop, noteCount);
    aeCreateFileEvent(loop, fds[1], AE_WRITABLE, ignore, NULL);
    aeCreateTimeEvent(loop, 1, stop, NULL, NULL);
    aeMain(loop);
    assert_int_equal(count, 1);
    aeDeleteEventLoop(loop);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(afterSleepHookGetsTheCount),
                                       cmocka_unit_test(everyLackOfMemoryAborts),
                                       cmocka_unit_test(failedPollEndsAsInTheHostsOwnLoop)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
