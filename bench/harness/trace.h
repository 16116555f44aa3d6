// A trace, resolved by a reference queue into plain calls and the firing that they must cause.
#pragma once

#include "engine.h"

struct TraceCall {
    Nanos time, delay;
    Slot slot;
    Action action;
};

// How many timers fired, and in what order.
struct Firing {
    size_t count = 0;
    uint64_t digest = 0, unordered = 0;

    void add(Slot slot) {
        count++;
        digest = (digest ^ digest >> 29) * 0x9E3779B97F4A7C15U + slot + 1;
        unordered += (uint64_t{slot} + 1) * (uint64_t{slot} + 1);
    }
};

struct Trace {
    std::vector<TraceCall> calls; // every row but the ignored cancels
    Nanos start = 0, end = 0;
    bool endsWithIgnoredRow = false; // before which timers still fire
    size_t rows = 0, created = 0, moved = 0, cancelled = 0, ignored = 0;
    size_t slots = 0, peak = 0;       // of waiting timers
    Firing byCreation, byLatestStart; // the two orders of timers with one deadline
    std::vector<Nanos> deadlines;     // of the timers that fire, in order
    std::vector<size_t> peakByPeriod; // over equal parts of the trace's time
    std::vector<size_t> armsByDigits; // [d] counts the delays that have d digits; [0] those of 0
};

// From the rows that the driver has read and checked.
Trace resolveTrace(const char *path);

// `to` is not before `from`. The span may not fit a signed number.
inline uint64_t spanBetween(Nanos from, Nanos to) {
    return static_cast<uint64_t>(to) - static_cast<uint64_t>(from);
}
