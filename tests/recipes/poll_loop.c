/* examples/poll_loop.c on the virtual clock. */
#include "fixture.h"

#include <stdio.h>
#include <time.h>

static char lastLine[64];

static int readVirtualClock(struct timespec *time) {
    *time = (struct timespec){sys.now / SECOND, sys.now % SECOND};
    return 0;
}

#define main pollLoopMain
#define clock_gettime(clock, time) readVirtualClock(time)
#define printf(...) snprintf(lastLine, sizeof lastLine, __VA_ARGS__)
#include "../../examples/poll_loop.c"

static Pair input;

static void pauseWhileInputComes(void) {
    sys.now += HOUR;
    assert_int_equal(write(input.far, "hello", 5), 5);
}

TEST(pollLoopDoesNotTakeItsOwnPauseForSilence) {
    int realInput = dup(STDIN_FILENO);
    input = pipePair();
    dup2(input.near, STDIN_FILENO);
    sys.duringWait = pauseWhileInputComes;
    assert_int_equal(pollLoopMain(), 0);
    dup2(realInput, STDIN_FILENO);
    close(realInput);
    assert_string_equal(lastLine, "silence after 5 bytes\n");
    assert_int_equal(sys.now, HOUR + PATIENCE);
}
