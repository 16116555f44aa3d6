// Resident bytes per waiting timer, with the loop and the caller's handles or ids.
#include "child.h"
#include "delays.h"

#include <fstream>
#include <malloc.h>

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

// Under "churned", each timer has been replaced four times on average, at random.
double waiting(const Case &with, long long before) {
    Delays delays(with);
    Random victims(~with.seed);
    auto engine = makeEngine(with, {with.timers, delays.fixed});
    keepWaiting(*engine, delays);
    fill(*engine, with.timers, [&] { return delays.next(); });
    applyMany(*engine, Action::Replace, with.distribution == "churned" ? 4 * with.timers : 0, [&] {
        return Op{victims.below(with.timers), delays.next()};
    });
    engine->pass(false);
    long long after = privateBytes();
    audit(*engine, with.timers);
    return ratio(after - before, with.timers);
}

// n timers run and end. Then a few live on, with many short-lived ones between their replacements.
double afterBurst(const Case &with, long long before) {
    constexpr size_t BURST_PER_LIVE = 200, SHORT_LIVED = 500;
    constexpr Nanos LONG = 60 * SECOND, SHORT = 30 * SECOND;
    auto live = static_cast<Slot>(std::max<size_t>(with.timers / BURST_PER_LIVE, 1));
    SimulatedClock clock;
    auto engine = makeEngine(with, {with.timers + 1, {LONG, SHORT}});
    size_t ran = 0;
    engine->onTimer = [&](Slot) { ran++; };
    fill(*engine, with.timers, [] { return MILLISECOND; });
    clock.now += SECOND;
    engine->pass(false);
    verify(ran == with.timers, "a timer that was due did not run");

    Random victims(~with.seed);
    fill(*engine, live, [] { return LONG; });
    engine->apply(Action::Create, {live, SHORT});
    std::vector<Op> shortLived(SHORT_LIVED, {live, SHORT});
    for (Slot done = 0; done < 2 * live; done++) {
        engine->apply(Action::Replace, shortLived);
        engine->apply(Action::Replace, {victims.below(live), LONG});
        engine->pass(false);
    }
    engine->apply(Action::Cancel, {live, 0});

    // The caller would have freed the burst's handles, and what is free is not the engine's.
    malloc_trim(0);
    size_t freed = (with.timers + 1 - live) * engine->records().bytesEach();
    long long after = privateBytes();
    audit(*engine, live);
    return ratio(after - before, live) - ratio(freed, live);
}

Figures memory(const Case &with) {
    auto pattern = with.distribution == "after-burst" ? afterBurst : waiting;
    std::string bytes = inFreshProcess(with, [&] {
        privateBytes(); // reading the file writes to some pages too
        return std::to_string(pattern(with, privateBytes()));
    });
    return {{"memory[B/timer]", std::stod(bytes)}};
}

const bool added = addWorkload("memory", {memory});

} // namespace
