// One case of a workload, and what it reports. A repetition has a process to itself.
#pragma once

#include "timing.h"

#include <cerrno>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <system_error>

struct Trace;

struct Case {
    std::string workload, engine, distribution;
    size_t timers = 0, sockets = 0, active = 0;
    Nanos resolution = 0;
    Nanos duration = 0; // of the measurement; a workload on the real clock scales its delays to it
    uint64_t seed = 0, repetition = 0;
    const Trace *trace = nullptr;
};

// Keyed by "metric[unit]".
using Figures = std::map<std::string, double>;
using Workload = Figures (*)(const Case &);

// Thrown when an engine cannot keep up with a workload's rate. The case is shown as cut.
struct TooSlow {};

inline std::map<std::string, Workload> &workloads() {
    static std::map<std::string, Workload> byName;
    return byName;
}

inline bool addWorkload(const char *name, Workload workload) {
    return workloads().emplace(name, workload).second;
}

// A wrong outcome fails the whole run.
inline void require(bool holds, const char *otherwise) {
    if (!holds) throw std::runtime_error(otherwise);
}

// Passes on the result of a system call, unless it failed.
template <class Result>
Result checked(Result result, const char *call) {
    if (result < 0) throw std::system_error(errno, std::generic_category(), call);
    return result;
}

inline void addPercentiles(Figures &figures, const std::string &name, std::vector<Nanos> &samples) {
    require(!samples.empty(), "there are no samples");
    figures[name + "_p50[us]"] = percentileInMicroseconds(samples, 0.5);
    figures[name + "_p99[us]"] = percentileInMicroseconds(samples, 0.99);
    figures[name + "_p99.9[us]"] = percentileInMicroseconds(samples, 0.999);
    figures[name + "_max[us]"] = percentileInMicroseconds(samples, 1);
}
