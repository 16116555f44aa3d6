/* As Valkey 8.1 uses ae: a timer's callback returns a long long. */
#define VALKEY_H /* the guard of its server.h */
#include "ae.h"

#include "failures.h"

long long aeTimer = -1; /* as in its module.c */

/* Cut to an int, it would be AE_NOMORE. */
#define LONG_DELAY_MS 0xFFFFFFFFLL

static long long runAgainMuchLater(aeEventLoop *loop, long long id, void *data) {
    AE_NOTUSED(loop), AE_NOTUSED(id), AE_NOTUSED(data);
    return LONG_DELAY_MS;
}

static void callbackMayReturnMoreThanAnInt(void **state) {
    long long deadline;
    aeEventLoop *loop = aeCreateEventLoop(64);
    (void)state;
    assert_int_equal(monotonicInits, 1);
    long long id = aeCreateTimeEvent(loop, 0, runAgainMuchLater, NULL, NULL);
    assert_int_equal(aeProcessEvents(loop, AE_ALL_EVENTS), 1);
    assert_int_equal(aeGetTimeEventDeadline(loop, id, &deadline), AE_OK);
    assert_int_equal(deadline - aeNow(loop), LONG_DELAY_MS * 1000000);
    aeDeleteEventLoop(loop);
}

int main(void) {
    return runWithFailures((struct CMUnitTest)cmocka_unit_test(callbackMayReturnMoreThanAnInt));
}
