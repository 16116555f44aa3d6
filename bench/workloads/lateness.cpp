// Callback time minus deadline, for n timers that re-arm themselves. Delays grow with n, so that at
// most about 10,000 timers fire in a second.
#include "delays.h"
#include "load.h"

#include <optional>
#include <sys/resource.h>

namespace {

long sleepsSoFar() {
    rusage usage{};
    checked(getrusage(RUSAGE_SELF, &usage), "getrusage");
    return usage.ru_nvcsw;
}

Figures lateness(const Case &with) {
    EngineSetup setup{with.timers, {}};
    setup.precise = true;
    auto engine = makeEngine(with, setup);
    QueueEngine *queue = asQueue(*engine);
    if (queue) queue->setResolution(with.resolution);
    std::optional<Load> load;
    if (with.isLoaded()) load.emplace(*engine, with);

    Random random(with.seed);
    Nanos longest = std::max(4 * MILLISECOND, static_cast<Nanos>(with.timers) * 200 * MICROSECOND);
    Nanos grain = grainOf(with);
    std::vector<Nanos> deadlines(with.timers), samples;
    auto arm = [&](Action action, Slot slot) {
        Nanos delay = random.between(MILLISECOND, longest + MILLISECOND) / grain * grain;
        deadlines[slot] = wallNow() + delay;
        engine->updateNow();
        engine->apply(action, {slot, delay});
    };
    engine->onTimer = [&](Slot slot) {
        samples.push_back(wallNow() - deadlines[slot]);
        arm(Action::Move, slot);
    };
    auto pass = [&] { load ? load->round() : engine->pass(true); };
    for (Slot slot = 0; slot < with.timers; slot++) arm(Action::Create, slot);
    repeatFor(with.duration / 10, pass); // runs those that fell due while the rest were created
    samples.clear();
    samples.reserve(static_cast<size_t>(with.duration / (20 * MICROSECOND)));

    Nanos wallStart = wallNow(), cpuStart = cpuNow();
    long sleeps = sleepsSoFar();
    while (wallNow() < wallStart + with.duration || samples.empty()) pass();
    double seconds = ratio(wallNow() - wallStart, SECOND);
    Figures figures{{"wakeups[1/s]", ratio(sleepsSoFar() - sleeps, seconds)},
                    {"cpu[ms/s]", ratio(cpuNow() - cpuStart, MILLISECOND) / seconds}};

    auto early = std::count_if(samples.begin(), samples.end(), [](Nanos late) { return late < 0; });
    verify(!queue || early == 0, "a timer ran before its deadline");
    audit(*engine, with.timers);
    figures["early[%]"] = 100 * ratio(early, samples.size());
    addPercentiles(figures, "lateness", samples);
    return figures;
}

const bool added = addWorkload("lateness", {lateness});

} // namespace
