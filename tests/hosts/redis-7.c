/* As Redis 6.2 to 7.4 use ae: they get their clock's header, and its start, from the loop. */
#include "ae.h"

#include "failures.h"

static void afterSleep(aeEventLoop *loop) {
    ++*(monotime *)loop->privdata;
}

static int stop(aeEventLoop *loop, long long id, void *data) {
    AE_NOTUSED(id), AE_NOTUSED(data);
    aeStop(loop);
    return AE_NOMORE;
}

static void makingALoopStartsTheHostsClock(void **state) {
    monotime wakeUps = 0;
    aeEventLoop *loop = aeCreateEventLoop(64);
    (void)state;
    assert_int_equal(monotonicInits, 1);
    loop->privdata = &wakeUps;
    aeSetAfterSleepProc(loop, afterSleep);
    aeCreateTimeEvent(loop, 0, stop, NULL, NULL);
    aeMain(loop);
    assert_int_equal(wakeUps, 1);
    aeDeleteEventLoop(loop);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(makingALoopStartsTheHostsClock),
                                       cmocka_unit_test(everyLackOfMemoryAborts),
                                       cmocka_unit_test(failedPollEndsAsInTheHostsOwnLoop)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
