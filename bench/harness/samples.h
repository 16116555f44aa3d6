// The times of single calls, each of which may be shorter than a clock read.
#pragma once

#include "case.h"

// How far apart the clock's readings are. Some processors count in steps of 10 or 40 ns.
Nanos clockStep();

class Samples {
public:
    static constexpr size_t FEWEST = 32, ENOUGH_FOR_P99 = 1000;

    // Touches room for that many samples, so that adding one causes no page fault.
    explicit Samples(size_t room) : spans(room), empties(room) { clear(); }

    // Call this before the handler's read: it makes a system call.
    void prepare() {
        stayClearOfTicks(15 * MICROSECOND);
        cpuMark = cpuNow();
        wallMark = wallNow();
    }

    // `timeCall` returns the span of one call, and `timeBlank` one with all of it but the work.
    template <class TimeCall, class TimeBlank>
    void take(TimeCall &&timeCall, TimeBlank &&timeBlank) {
        timeBlank(); // brings the clock's own code into the cache
        Nanos empty = timeBlank();
        add(timeCall());
        empties.push_back(empty);
    }

    // For a call that follows soon after another.
    void add(Nanos span);

    size_t size() const { return spans.size(); }
    void clear() { spans.clear(), empties.clear(); }

    // A count that is more than half of what one more percentile needs is raised to that.
    static size_t roundUp(size_t count);

    double mean();
    Nanos roughMedian() { return size() ? atShare(spans, 0.5) : NEVER; }
    // The mean, the number of samples, and each percentile that has enough of them.
    Figures figures();

private:
    std::vector<Nanos> spans, empties;
    Nanos step = clockStep(), cpuMark = 0, wallMark = 0;
};
