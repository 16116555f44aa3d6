// One case of a workload, and what it reports.
#pragma once

#include "outcome.h"
#include "timing.h"

#include <cstdint>
#include <functional>
#include <map>
#include <memory>

class Operation;
struct Trace;

// Keyed by "metric[unit]".
using Figures = std::map<std::string, double>;

struct Range {
    Nanos low, high;
};

// One entry of a user's mix.
struct MixEntry {
    bool pushes; // a timer of the connection; or else it starts one for the request
    Range delay;
    double stopped = 0;      // the share of the request's timers
    Range stopAfter{-1, -1}; // negative for any time before the deadline
};

struct Case {
    std::string workload, distribution, transport;
    std::string engine, module, calls; // without a module, `engine` names a peer
    size_t timers = 0, sockets = 0, active = 0, connections = 0;
    Nanos resolution = 0;
    Nanos timeout = 0;  // the delay of `fixed`, or 0 for the workload's own
    Nanos duration = 0; // of the measurement; a workload on the real clock scales its delays to it
    Nanos budget = 0;   // of CPU time, for a round with its set-up
    uint64_t seed = 0, repetition = 0;
    double rate = 0; // of requests in a second, or 0 for the workload's own
    std::vector<MixEntry> mix;
    const Trace *trace = nullptr;

    bool isLoaded() const { return sockets > 0 && active > 0; }

    size_t rounds = 1;        // that this process is to serve
    bool setsUpAhead = false; // the first round is not wanted yet
    // Hands in a round's figures, and returns when the next round is wanted.
    std::function<void(const Figures &)> handIn;
};

// Ends the set-up of a workload that can measure the same state again and again. `finish` follows
// the last round. The process is then ended, as freeing a million timers could take a second.
template <class Measure, class Finish>
[[noreturn]] void eachRound(const Case &with, Measure &&measure, Finish &&finish) {
    settingUp = 0;
    if (with.setsUpAhead) with.handIn({});
    for (size_t round = 1;; round++) {
        Figures figures = measure();
        if (round == with.rounds) finish();
        with.handIn(figures);
    }
}

// A workload that calls eachRound may be set up once for all rounds, and for all engines at a time.
enum class SetUp { EveryRound, OnceIfLarge, Once };

struct Workload {
    Figures (*run)(const Case &);
    SetUp setUp = SetUp::EveryRound;
    std::unique_ptr<Operation> (*makeOperation)(const Case &) = nullptr; // if it is a basic one
};

inline std::map<std::string, Workload> &workloads() {
    static std::map<std::string, Workload> byName;
    return byName;
}

inline bool addWorkload(const char *name, Workload workload) {
    return workloads().emplace(name, workload).second;
}

inline void addPercentiles(Figures &figures, const std::string &name, std::vector<Nanos> &samples) {
    require(!samples.empty(), "there are no samples");
    figures["samples[count]"] = static_cast<double>(samples.size());
    figures[name + "_p50[us]"] = ratio(atShare(samples, 0.5), MICROSECOND);
    figures[name + "_p99[us]"] = ratio(atShare(samples, 0.99), MICROSECOND);
    figures[name + "_p99.9[us]"] = ratio(atShare(samples, 0.999), MICROSECOND);
    figures[name + "_max[us]"] = ratio(atShare(samples, 1), MICROSECOND);
}
