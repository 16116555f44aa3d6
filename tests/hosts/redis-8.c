/* As Redis 8 uses ae: a loop has two pointers of the host's own. */
#include "ae.h"

#include "failures.h"

static void privdataIsTwoZeroedPointers(void **state) {
    aeEventLoop *loop = aeCreateEventLoop(64);
    (void)state;
    assert_int_equal(monotonicInits, 1);
    assert_int_equal(sizeof loop->privdata, 2 * sizeof(void *));
    assert_null(loop->privdata[0]);
    assert_null(loop->privdata[1]);
    aeDeleteEventLoop(loop);
}

int main(void) {
    return runWithFailures((struct CMUnitTest)cmocka_unit_test(privdataIsTwoZeroedPointers));
}
