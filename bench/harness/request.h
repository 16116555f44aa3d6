// The JSON that the driver sends: one workload at one setting, and the engines to run it on.
#pragma once

#include "engine.h"

#include <cmath>
#include <nlohmann/json.hpp>

inline MixEntry mixEntryOf(const nlohmann::json &part) {
    MixEntry entry{part.at("kind") == "push", {part.at("low_ns"), part.at("high_ns")}};
    entry.stopped = part.value("stopped", 0.0);
    if (part.value("after_high_ns", nlohmann::json()).is_number())
        entry.stopAfter = {part.at("after_low_ns"), part.at("after_high_ns")};
    return entry;
}

// `entry` is one of the group's "engines".
inline Case caseOf(const nlohmann::json &group, const nlohmann::json &entry) {
    Case with;
    group.at("workload").get_to(with.workload);
    group.at("distribution").get_to(with.distribution);
    group.at("timers").get_to(with.timers);
    with.sockets = group.value("sockets", size_t{0});
    with.active = group.value("active", size_t{0});
    with.connections = group.value("connections", size_t{50});
    with.transport = group.value("transport", "socketpair");
    with.timeout = group.value("timeout_ns", Nanos{0});
    with.resolution = group.value("resolution_ns", MILLISECOND);
    with.seed = group.value("seed", uint64_t{1});
    with.duration = std::llround(group.at("seconds").get<double>() * SECOND);
    with.budget = std::llround(group.at("budget").get<double>() * SECOND);
    with.rate = group.value("rate", 0.0);
    for (const nlohmann::json &part : group.value("mix", nlohmann::json::array()))
        with.mix.push_back(mixEntryOf(part));
    with.repetition = group.value("first_round", uint64_t{0});
    with.rounds = entry.value("repetitions", group.value("repetitions", size_t{1}));

    entry.at("engine").get_to(with.engine);
    with.module = entry.value("module", "");
    with.calls = entry.value("calls", "");
    if (with.calls.empty()) with.calls = "owned";
    require(workloads().count(with.workload), "no such workload");
    require(!isPeer(with) || peers().count(with.engine), "an engine is neither module nor peer");
    return with;
}
