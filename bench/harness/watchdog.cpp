#include "child.h"

#include <sys/time.h>

namespace {

// Counts in ticks of one of the process's interval timers.
struct Watch {
    Nanos tick, left, patience, stuck = 0;

    bool runsOut() { return (left -= tick) <= 0; }
    bool isStuck(bool moved) { return (stuck = moved ? 0 : stuck + tick) >= patience; }
};

Watch cpu, wall;
Nanos cpuAtLastTick;

// When the budget runs out in the middle of a long call, it waits to see whether that returns.
void onCpuTick(int) {
    bool moved = madeProgress;
    madeProgress = 0;
    if (cpu.isStuck(moved)) Child::end(Status::Failed, "it hung: a call did not return");
    if (cpu.runsOut() && moved) Child::end(Status::TimedOut, settingUp ? "set-up" : "operation");
}

void onWallTick(int) {
    Nanos used = cpuNow() - cpuAtLastTick;
    cpuAtLastTick += used;
    if (wall.isStuck(used > 200 * MICROSECOND)) Child::end(Status::Failed, "it hung, asleep");
    if (wall.runsOut()) Child::end(Status::TimedOut, "busy");
}

void tickEvery(int timer, Nanos tick) {
    timeval period{tick / SECOND, tick % SECOND / MICROSECOND};
    itimerval setting{period, period};
    checked(setitimer(timer, &setting, nullptr), "setitimer");
}

} // namespace

// The budget grows with the number of timers, and so does the longest call of a sound queue.
void startWatchdog(const Case &with) {
    cpu = {SECOND / 2, with.budget, 2 * SECOND + with.budget / 10};
    wall = {5 * SECOND, 10 * with.budget + 60 * SECOND, 10 * SECOND + with.duration};
    cpuAtLastTick = cpuNow();
    std::signal(SIGPROF, onCpuTick);
    std::signal(SIGALRM, onWallTick);
    tickEvery(ITIMER_PROF, cpu.tick);
    tickEvery(ITIMER_REAL, wall.tick);
}

void stopWatchdog() {
    tickEvery(ITIMER_PROF, 0);
    tickEvery(ITIMER_REAL, 0);
}
