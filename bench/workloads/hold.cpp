// The hold model on a virtual clock: go to the earliest deadline, run that timer, and re-arm it.
#include "delays.h"

namespace {

using Increment = double (*)(Random &);

// In seconds, each with a mean of about 1.
Increment incrementNamed(const std::string &name) {
    const std::map<std::string, Increment> byName{
        {"exponential", [](Random &r) { return r.exponential(); }},
        {"uniform", [](Random &r) { return 2 * r.unit(); }},
        {"biased", [](Random &r) { return 0.9 + 0.2 * r.unit(); }},
        {"triangular", [](Random &r) { return 1.5 * std::sqrt(r.unit()); }},
        {"bimodal", [](Random &r) { return r.unit() < 0.1 ? 9 + r.unit() : r.unit() / 9; }},
    };
    return byName.at(name);
}

Figures hold(const Case &with) {
    constexpr Slot CHECK_EVERY = 64; // checking all would add a cache miss to every hold
    constexpr size_t BATCH = 256;
    Increment increment = incrementNamed(with.distribution);
    Random random(with.seed);
    auto draw = [&] { return 1 + static_cast<Nanos>(increment(random) * SECOND); };
    Nanos now = 0;
    auto engine = makeEngine(with, {with.timers, {}});
    QueueEngine &queue = requireQueue(*engine);
    queue.useVirtualClock(&now);

    std::vector<Nanos> deadlines(with.timers / CHECK_EVERY + 1), drawn;
    auto arm = [&](Action action, Slot slot, Nanos delay) {
        if (slot % CHECK_EVERY == 0) deadlines[slot / CHECK_EVERY] = now + delay;
        queue.apply(action, {slot, delay});
    };
    for (Slot slot = 0; slot < with.timers; slot++) arm(Action::Create, slot, draw());
    size_t holds = 0;
    queue.onTimer = [&](Slot slot) {
        require(slot % CHECK_EVERY || deadlines[slot / CHECK_EVERY] == now, "a timer ran off time");
        if (drawn.empty()) drawn.push_back(draw()); // two timers shared the batch's last deadline
        arm(Action::Move, slot, drawn.back());
        drawn.pop_back();
        holds++;
    };

    Nanos spent = 0;
    auto batch = [&] {
        while (drawn.size() < BATCH) drawn.push_back(draw());
        spent += timeOf([&] {
            while (!drawn.empty()) {
                now = std::max(now, queue.nextDeadline());
                queue.pass(false);
            }
        });
        return BATCH;
    };
    warmUp(with.timers, 500, batch);
    holds = 0;
    spent = 0;
    repeatFor(with.duration, batch);
    queue.requireWaiting(with.timers);
    return {{"cost[ns]", ratio(spent, holds)}};
}

const bool added = addWorkload("hold", hold);

} // namespace
