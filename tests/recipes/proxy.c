/* examples/proxy.c on the virtual clock. Its backend is one end of a socket pair. */
#define main proxyMain
#define connectToLoopback connectToAPair
#include "../../examples/proxy.c"
#undef main

#include "idle_clients.h"

int connectToAPair(int port) {
    (void)port;
    return socketPair().near;
}

static void serve(aeEventLoop *eventLoop, int fd) {
    idleMs = TIMEOUT / MS;
    onAccept(eventLoop, fd);
    assert_int_equal(pass(), 1); /* the backend has answered */
}

TEST_IDLE_CLIENTS(proxy, serve)
