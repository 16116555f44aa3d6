/* As Redis 6.2 to 7.4 use ae: they get their clock's header, and its start, from the loop. */
#include "ae.h"

#include "failures.h"

static void afterSleep(aeEventLoop *loop) {
    ++*(monotime *)loop->privdata;
}

static void makingALoopStartsTheHostsClock(void **state) {
    monotime wakeUps = 0;
    aeEventLoop *loop = aeCreateEventLoop(64);
    (void)state;
    assert_int_equal(monotonicInits, 1);
    loop->privdata = &wakeUps;
    aeSetAfterSleepProc(loop, afterSleep);
    aeCreateTimeEvent(loop, 0, endAtOnce, NULL, NULL);
    aeProcessEvents(loop, AE_ALL_EVENTS | AE_CALL_AFTER_SLEEP);
    assert_int_equal(wakeUps, 1);
    aeDeleteEventLoop(loop);
}

int main(void) {
    return runWithFailures((struct CMUnitTest)cmocka_unit_test(makingALoopStartsTheHostsClock));
}
