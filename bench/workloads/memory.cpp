// Resident bytes per timer, with the loop and the caller's handles or ids. Under "churned", each
// timer has first been replaced four times on average, at random.
#include "delays.h"

#include <fstream>

namespace {

// The pages that this process has written since its fork.
long long privateBytes() {
    std::ifstream summary("/proc/self/smaps_rollup");
    std::string word;
    while (summary >> word && word != "Private_Dirty:") continue;
    long long kibibytes = 0;
    require(static_cast<bool>(summary >> kibibytes), "cannot read /proc/self/smaps_rollup");
    return kibibytes * 1024;
}

Figures memory(const Case &with) {
    Delays delays(with);
    Random victims(~with.seed);
    privateBytes(); // reading the file writes to some pages too
    long long before = privateBytes();
    auto engine = makeEngine(with, {with.timers, delays.fixed});
    fill(*engine, with.timers, [&] { return delays.next(); });
    std::vector<Op> ops(64);
    for (size_t done = 0; with.distribution == "churned" && done < 4 * with.timers;) {
        for (Op &op : ops) op = {victims.below(with.timers), delays.next()};
        engine->apply(Action::Replace, ops);
        done += ops.size();
    }
    engine->pass(false);
    long long after = privateBytes();
    engine->requireWaiting(with.timers);
    return {{"memory[B/timer]", ratio(after - before, with.timers)}};
}

const bool added = addWorkload("memory", memory);

} // namespace
