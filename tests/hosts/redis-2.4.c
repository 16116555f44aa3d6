/* As Redis 2.4 uses ae: a loop has no size argument, and there is no monotonic clock. */
#include "ae.h"

#include "failures.h"

#ifdef HOST_MONOTONIC_H
#error "Redis 2.4 has no monotonic.h"
#endif

static int cron(aeEventLoop *loop, long long id, void *runs) {
    AE_NOTUSED(id);
    if (++*(int *)runs == 3) aeStop(loop);
    return 1;
}

static void loopHasTheFixedSize(void **state) {
    int runs = 0;
    aeEventLoop *loop = aeCreateEventLoop();
    (void)state;
    assert_int_equal(aeGetSetSize(loop), AE_SETSIZE);
    aeCreateTimeEvent(loop, 1, cron, &runs, NULL);
    aeMain(loop);
    assert_int_equal(runs, 3);
    assert_int_equal(monotonicInits, 0);
    aeDeleteEventLoop(loop);
}

int main(void) {
    return runWithFailures((struct CMUnitTest)cmocka_unit_test(loopHasTheFixedSize));
}
