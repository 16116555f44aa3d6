/* examples/echo.c on the virtual clock. tests/examples runs the real programs. */
#define main echoMain
#include "../../examples/echo.c"
#undef main
#include "../../examples/server.c"

#include "idle_clients.h"

static void serve(aeEventLoop *eventLoop, int fd) {
    timeoutNs = TIMEOUT;
    onAccept(eventLoop, fd);
}

TEST_IDLE_CLIENTS(echo, serve)

TEST(echoKeepsAClientThatOnlyReads) {
    static char bytes[sizeof(Buffer)];
    const int smallest = 1;
    Pair client = socketPair();
    setsockopt(client.near, SOL_SOCKET, SO_SNDBUF, &smallest, sizeof smallest);
    serve(loop, client.near);
    assert_int_equal(write(client.far, bytes, sizeof bytes), sizeof bytes);
    pass();
    for (int i = 0; i < 2; i++) {
        assert_int_equal(aeGetFileEvents(loop, client.near), AE_WRITABLE);
        assert_true(read(client.far, bytes, sizeof bytes) > 0);
        passAt(sys.now + TIMEOUT - 1);
    }
    assert_int_equal(aeCountTimeEvents(loop), 1);
    passAt(sys.now + TIMEOUT);
    assert_int_equal(aeCountTimeEvents(loop), 0);
}
