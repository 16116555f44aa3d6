/* hiredis's own ae adapter, unchanged, against the redis-server on the Unix socket given. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <hiredis/adapters/ae.h>

enum { PATIENCE_MS = 60000, PIPELINED = 10000, LARGE = 8 << 20, MESSAGES = 5 };

static const char *socketPath;
static aeEventLoop *loop;
static int connections, brokenConnections, replies;

static void onDisconnect(const redisAsyncContext *context, int status) {
    (void)context;
    brokenConnections += status != REDIS_OK;
    if (--connections == 0) aeStop(loop);
}

static redisAsyncContext *connectToRedis(void) {
    redisAsyncContext *context = redisAsyncConnectUnix(socketPath);
    assert_non_null(context);
    assert_int_equal(context->err, 0);
    assert_int_equal(redisAeAttach(loop, context), REDIS_OK);
    redisAsyncSetDisconnectCallback(context, onDisconnect);
    connections++;
    return context;
}

static int giveUp(aeEventLoop *eventLoop, long long id, void *data) {
    (void)id, (void)data;
    aeStop(eventLoop);
    return AE_NOMORE;
}

static void runUntilDisconnected(int expectedReplies, int expectedBroken) {
    aeCreateTimeEvent(loop, PATIENCE_MS, giveUp, NULL, NULL);
    aeMain(loop);
    assert_int_equal(connections, 0);
    assert_int_equal(replies, expectedReplies);
    assert_int_equal(brokenConnections, expectedBroken);
    for (int fd = 0; fd < aeGetSetSize(loop); fd++)
        assert_int_equal(aeGetFileEvents(loop, fd), AE_NONE);
}

static void onCount(redisAsyncContext *context, void *answer, void *data) {
    const redisReply *reply = answer;
    (void)data;
    assert_non_null(reply);
    assert_int_equal(reply->integer, ++replies);
    if (replies == PIPELINED) redisAsyncDisconnect(context);
}

static void pipelinedRepliesComeInOrder(void **state) {
    redisAsyncContext *context = connectToRedis();
    (void)state;
    for (int i = 0; i < PIPELINED; i++) redisAsyncCommand(context, onCount, NULL, "INCR count");
    runUntilDisconnected(PIPELINED, 0);
}

static void onLarge(redisAsyncContext *context, void *answer, void *sent) {
    const redisReply *reply = answer;
    assert_non_null(reply);
    assert_int_equal(reply->len, LARGE);
    assert_true(memcmp(reply->str, sent, LARGE) == 0);
    replies++;
    redisAsyncDisconnect(context);
}

static void valueLargerThanTheSocketBufferComesBack(void **state) {
    static char value[LARGE];
    (void)state;
    for (int i = 0; i < LARGE; i++) value[i] = (char)(i % 127);
    redisAsyncCommand(connectToRedis(), onLarge, value, "ECHO %b", value, sizeof value);
    runUntilDisconnected(1, 0);
}

static int publish(aeEventLoop *eventLoop, long long id, void *publisher) {
    static int published;
    (void)eventLoop, (void)id;
    redisAsyncCommand(publisher, NULL, NULL, "PUBLISH ticks %d", ++published);
    return published < MESSAGES ? 2 : AE_NOMORE;
}

static void onMessage(redisAsyncContext *subscriber, void *answer, void *publisher) {
    const redisReply *reply = answer;
    if (!reply) return; /* the subscription ends with the connection */
    if (strcmp(reply->element[0]->str, "subscribe") == 0) {
        aeCreateTimeEvent(loop, 2, publish, publisher, NULL);
        return;
    }
    assert_int_equal(atoi(reply->element[2]->str), ++replies);
    if (replies < MESSAGES) return;
    redisAsyncDisconnect(publisher);
    redisAsyncDisconnect(subscriber);
}

static void timerPublishesToASubscriber(void **state) {
    redisAsyncContext *publisher = connectToRedis();
    (void)state;
    redisAsyncCommand(connectToRedis(), onMessage, publisher, "SUBSCRIBE ticks");
    runUntilDisconnected(MESSAGES, 0);
}

static void hangUpByTheServerIsSeen(void **state) {
    (void)state;
    redisAsyncCommand(connectToRedis(), NULL, NULL, "QUIT");
    runUntilDisconnected(0, 1);
}

static int openLoop(void **state) {
    (void)state;
    connections = brokenConnections = replies = 0;
    loop = aeCreateEventLoop(1024);
    return loop ? 0 : -1;
}

static int closeLoop(void **state) {
    (void)state;
    aeDeleteEventLoop(loop);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, openLoop, closeLoop)

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(pipelinedRepliesComeInOrder), TEST(valueLargerThanTheSocketBufferComesBack),
        TEST(timerPublishesToASubscriber), TEST(hangUpByTheServerIsSeen)};
    if (argc != 2) {
        fputs("usage: with-redis hiredis-adapter\n", stderr);
        return 2;
    }
    socketPath = argv[1];
    return cmocka_run_group_tests(tests, NULL, NULL);
}
