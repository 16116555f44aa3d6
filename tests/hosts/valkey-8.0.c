/* As Valkey 8.0 uses ae: the after-sleep hook gets the poll's count. */
#include "ae.h"

#include "failures.h"

#ifndef PTHREAD_MUTEX_INITIALIZER
#error "Valkey counts on ae.h for pthread.h"
#endif

static aeAfterSleepProc noteCount;

static void noteCount(aeEventLoop *loop, int count) {
    *(int *)loop->privdata = count;
}

static void afterSleepHookGetsTheCount(void **state) {
    int count = -1, fds[2];
    aeEventLoop *loop = aeCreateEventLoop(64);
    (void)state;
    assert_int_equal(monotonicInits, 1);
    assert_int_equal(pipe(fds), 0);
    loop->privdata = &count;
    aeSetAfterSleepProc(loop, noteCount);
    aeCreateFileEvent(loop, fds[1], AE_WRITABLE, handleNothing, NULL);
    aeProcessEvents(loop, AE_ALL_EVENTS | AE_CALL_AFTER_SLEEP);
    assert_int_equal(count, 1);
    aeDeleteEventLoop(loop);
}

int main(void) {
    return runWithFailures((struct CMUnitTest)cmocka_unit_test(afterSleepHookGetsTheCount));
}
