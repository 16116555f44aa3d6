// Time that a workload moves itself. The linker sends the engines' clock reads and polls to
// simulated_clock.cpp, so the peers need no change. The harness's own timing stays real.
#pragma once

#include "random.h"

#include <utility>

class SimulatedClock {
public:
    // A whole number of milliseconds, and of a wheel's buckets up to a second wide.
    static constexpr Nanos ORIGIN = 15625LL << 30;

    // The engines get the newest one's time, or the real time while there is none.
    SimulatedClock() : previous(std::exchange(inUse, this)) {}
    // Starts up to an hour later, so that the rounds meet a wheel's buckets at different points.
    explicit SimulatedClock(uint64_t seed) : SimulatedClock() {
        now += Random(seed).between(0, 3600 * SECOND);
    }
    SimulatedClock(const SimulatedClock &) = delete;
    ~SimulatedClock() { inUse = previous; }

    Nanos now = ORIGIN;
    // A clock read otherwise costs what a real one does. While this is set it is free, and a poll
    // finds nothing without asking the kernel.
    bool skipsKernel = false;

    static inline const SimulatedClock *inUse = nullptr;

private:
    const SimulatedClock *previous;
};

inline bool kernelIsSkipped() {
    return SimulatedClock::inUse && SimulatedClock::inUse->skipsKernel;
}

inline Nanos enginesNow() {
    return SimulatedClock::inUse ? SimulatedClock::inUse->now : wallNow();
}
