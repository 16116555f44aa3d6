#include "idle_clients.h"

static Pair connectTo(Serve *serve) {
    Pair client = socketPair();
    serve(loop, client.near);
    return client;
}

static bool isServed(Pair client) {
    return aeGetFileEvents(loop, client.near) != AE_NONE;
}

static void speak(Pair client) {
    assert_int_equal(write(client.far, "x", 1), 1);
}

static void expectDropAt(Pair client, long long time) {
    passAt(time - 1);
    assert_true(isServed(client));
    passAt(time);
    assert_false(isServed(client));
}

void dropsOnlyIdleClients(Serve *serve) {
    sys.now = HOUR; /* start-up work, which loop time has not seen */
    Pair idle = connectTo(serve), active = connectTo(serve);
    speak(active);
    passAt(HOUR + 20 * SECOND);
    expectDropAt(idle, HOUR + TIMEOUT);
    expectDropAt(active, HOUR + 20 * SECOND + TIMEOUT);
}

static Pair speaker;

static void takeAnHour(int fd, int mask) {
    aeDeleteFileEvent(loop, fd, mask);
    sys.now += HOUR;
}

static void takeAnHourWhileAClientSpeaks(int fd, int mask) {
    takeAnHour(fd, mask);
    speak(speaker);
}

/* epoll reports descriptors in the order in which they became ready. */
void keepsAClientServedAfterASlowHandler(Serve *serve) {
    Pair client = connectTo(serve);
    watch(readablePair().near, AE_READABLE);
    onFile = takeAnHour;
    speak(client);
    pass();
    expectDropAt(client, HOUR + TIMEOUT);
}

void keepsAClientThatSpokeDuringASlowHandler(Serve *serve) {
    speaker = connectTo(serve);
    watch(readablePair().near, AE_READABLE);
    onFile = takeAnHourWhileAClientSpeaks;
    pass();
    pass();
    expectDropAt(speaker, HOUR + TIMEOUT);
}
