/* Ticks three times, 100 ms apart, and stops. */
#include <ae.h>
#include <stdio.h>

static int tick(aeEventLoop *loop, long long id, void *data) {
    int *ticks = data;
    AE_NOTUSED(id);
    printf("tick %d\n", ++*ticks);
    if (*ticks < 3) return 100; /* milliseconds until the next run */
    aeStop(loop);
    return AE_NOMORE;
}

int main(void) {
    int ticks = 0;
    aeEventLoop *loop = aeCreateEventLoop(64);
    if (!loop || aeCreateTimeEvent(loop, 100, tick, &ticks, NULL) == AE_ERR) {
        perror("timer");
        return 1;
    }
    printf("%s queue, %s poller\n", aeGetTimerName(), aeGetApiName());
    aeMain(loop);
    aeDeleteEventLoop(loop);
    return 0;
}
