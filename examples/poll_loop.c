/* The timer queue in a plain poll loop, with no ae loop. It counts the bytes on standard input,
 * reports each second, and gives up after three seconds of silence. */
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif
#include <ae_timer_queue.h>

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define PATIENCE (3 * AE_SECOND)

static void require(bool ok, const char *what) {
    if (ok) return;
    perror(what);
    exit(1);
}

static long long readClock(void) {
    struct timespec time;
    require(clock_gettime(CLOCK_MONOTONIC, &time) == 0, "clock_gettime");
    return time.tv_sec * AE_SECOND + time.tv_nsec;
}

static void startTimer(aeTimerQueue *queue, aeTimer *timer, long long delay) {
    require(aeTimerQueueAdd(queue, timer, readClock() + delay) == 0, "aeTimerQueueAdd");
}

static bool awaitInput(int milliseconds) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    require(poll(&input, 1, milliseconds) >= 0 || errno == EINTR, "poll");
    return input.revents != 0;
}

/* Rounded up, or the loop would spin through the last millisecond. */
static int millisecondsToWait(aeTimerQueue *queue) {
    long long wakeTime = aeTimerQueueWakeTime(queue), now = readClock();
    if (wakeTime <= now) return 0;
    long long wait = (wakeTime - now - 1) / AE_MILLISECOND + 1;
    return wait < INT_MAX ? (int)wait : INT_MAX;
}

int main(void) {
    long long bytes = 0;
    aeTimerQueue *queue = aeTimerQueueCreate(readClock());
    aeTimer report, silence;
    require(queue != NULL, "aeTimerQueueCreate");
    aeTimerInit(&report, NULL, NULL);
    aeTimerInit(&silence, NULL, NULL);
    startTimer(queue, &report, AE_SECOND);
    startTimer(queue, &silence, PATIENCE);

    while (aeTimerIsActive(&silence)) {
        bool hasInput = awaitInput(millisecondsToWait(queue));
        long long now = readClock();
        /* If the process was paused before `now`, input may have come that the wait did not see. */
        if (hasInput || awaitInput(0)) {
            char buffer[4096];
            ssize_t count = read(STDIN_FILENO, buffer, sizeof buffer);
            require(count >= 0, "read");
            if (count == 0) break;
            bytes += count;
            startTimer(queue, &silence, PATIENCE);
        }
        for (aeTimer *timer; (timer = aeTimerQueueTake(queue, now));) {
            if (timer == &report) {
                printf("%lld bytes so far\n", bytes);
                fflush(stdout);
                startTimer(queue, &report, AE_SECOND);
            }
        }
    }
    printf("%s after %lld bytes\n", aeTimerIsActive(&silence) ? "end of input" : "silence", bytes);
    aeTimerQueueDelete(queue);
    return 0;
}
