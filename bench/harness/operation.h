// One basic operation, made over and over on an engine whose state stays steady. A handler calls
// prepare before its read, call right after it, and restore after its write.
#pragma once

#include "samples.h"
#include "searches.h"

constexpr size_t CALLS_PER_PASS = 20; // without traffic

class Operation {
public:
    virtual ~Operation() = default;

    // The loop whose handlers make the calls.
    virtual Engine &engine() = 0;
    // Whether each call, or each pass, goes through all the timers.
    virtual bool isSlow() const = 0;

    virtual void prepare() {}
    // Returns the span of the call alone.
    virtual Nanos call() = 0;
    // Returns the span that is to be subtracted from a call's.
    virtual Nanos blank() {
        return timeOf([] {});
    }
    virtual void restore() {}

    virtual size_t fewestCalls() const { return Samples::FEWEST; }
    virtual void warmCaches() {}
    // Audits the engine, after the last call.
    virtual void finish() = 0;

    // Where a call runs timers: how many on average, and how many so far. The figure is per timer.
    size_t timersPerCall = 0, timersRun = 0;
    // Where a rare call does the work of many: the number of calls that is sure to hold that one.
    size_t cycle = 0;
    size_t mostCalls = SIZE_MAX; // in one run of samples
};

// The workload that times the operation which the case names, under socket load.
Figures timeOperation(const Case &with);

template <class Kind>
bool addOperation(const char *name) {
    auto make = [](const Case &with) -> std::unique_ptr<Operation> {
        return std::make_unique<Kind>(with);
    };
    return addWorkload(name, {timeOperation, SetUp::OnceIfLarge, make});
}
