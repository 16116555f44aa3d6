/* Valid as C and as C++. A timer writes to a pipe, whose handler says what it runs on. */
#include <ae.h>
#include <stdio.h>
#include <unistd.h>

static int onTimer(aeEventLoop *loop, long long id, void *data) {
    AE_NOTUSED(id);
    if (write(*(int *)data, "x", 1) != 1) aeStop(loop);
    return AE_NOMORE;
}

static void onReadable(aeEventLoop *loop, int fd, void *data, int mask) {
    AE_NOTUSED(fd), AE_NOTUSED(data), AE_NOTUSED(mask);
    printf("%s %s %d\n", aeGetTimerName(), aeGetApiName(), aeGetSetSize(loop));
    aeStop(loop);
}

int main(void) {
    int fds[2];
#ifdef AE_SETSIZE /* the dialect of Redis 2.4 */
    aeEventLoop *loop = aeCreateEventLoop();
#else
    aeEventLoop *loop = aeCreateEventLoop(64);
#endif
    if (!loop || pipe(fds) != 0) return 1;
    if (aeCreateFileEvent(loop, fds[0], AE_READABLE, onReadable, NULL) == AE_ERR) return 1;
    if (aeCreateTimeEvent(loop, 1, onTimer, &fds[1], NULL) == AE_ERR) return 1;
    aeMain(loop);
    aeDeleteEventLoop(loop);
    return 0;
}
