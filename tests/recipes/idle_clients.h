/* What every server with an idle timeout must do, whether a recipe or an example. */
#ifndef TESTS_IDLE_CLIENTS_H
#define TESTS_IDLE_CLIENTS_H

#include "fixture.h"

#define TIMEOUT (30 * SECOND)

/* Hands the server a new client's socket, which the server closes. */
typedef void Serve(aeEventLoop *eventLoop, int fd);

void dropsOnlyIdleClients(Serve *serve);
void keepsAClientServedAfterASlowHandler(Serve *serve);
void keepsAClientThatSpokeDuringASlowHandler(Serve *serve);

#define TEST_IDLE_CLIENTS(name, serve)                                                             \
    TEST(name##DropsOnlyIdleClients) {                                                             \
        dropsOnlyIdleClients(serve);                                                               \
    }                                                                                              \
    TEST(name##KeepsAClientServedAfterASlowHandler) {                                              \
        keepsAClientServedAfterASlowHandler(serve);                                                \
    }                                                                                              \
    TEST(name##KeepsAClientThatSpokeDuringASlowHandler) {                                          \
        keepsAClientThatSpokeDuringASlowHandler(serve);                                            \
    }

#endif
