/* As Redis 8 uses ae: a loop has two pointers of the host's own. */
#include "ae.h"

#include "failures.h"

static int copyFirstToSecond(aeEventLoop *loop, long long id, void *data) {
    AE_NOTUSED(id), AE_NOTUSED(data);
    *(monotime *)loop->privdata[1] = *(monotime *)loop->privdata[0];
    aeStop(loop);
    return AE_NOMORE;
}

static void privdataIsTwoZeroedPointers(void **state) {
    monotime first = 7, second = 0;
    aeEventLoop *loop = aeCreateEventLoop(64);
    (void)state;
    assert_int_equal(monotonicInits, 1);
    assert_int_equal(sizeof loop->privdata, 2 * sizeof(void *));
    assert_null(loop->privdata[0]);
    assert_null(loop->privdata[1]);
    loop->privdata[0] = &first;
    loop->privdata[1] = &second;
    aeCreateTimeEvent(loop, 1, copyFirstToSecond, NULL, NULL);
    aeMain(loop);
    assert_int_equal(second, 7);
    aeDeleteEventLoop(loop);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(privdataIsTwoZeroedPointers),
                                       cmocka_unit_test(everyLackOfMemoryAborts),
                                       cmocka_unit_test(failedPollEndsAsInTheHostsOwnLoop)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
