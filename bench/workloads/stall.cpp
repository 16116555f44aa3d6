// The longest pass, while n timers are created, every other one is pushed back, and the rest run.
// The calls are made 64 to a pass. With a duration of 8 s, the timers are due in 3 to 7 s.
#include "delays.h"
#include "load.h"

namespace {

Figures stall(const Case &with) {
    constexpr size_t CALLS_PER_PASS = 64;
    Random random(with.seed);
    auto engine = makeEngine(with, {with.timers, {LONGEST_DELAY}});
    std::vector<bool> fired(with.timers);
    size_t firedCount = 0, pushedBack = 0;
    engine->onTimer = [&](Slot slot) {
        fired[slot] = true;
        firedCount++;
    };
    Action action = Action::Create;
    std::vector<Op> ops;
    Ticker ticker(*engine, [&] {
        if (action == Action::Move) { // a slow engine's timers start to fire in this phase
            auto hasFired = [&](Op op) { return fired[op.slot]; };
            ops.erase(std::remove_if(ops.begin(), ops.end(), hasFired), ops.end());
            pushedBack += ops.size();
        }
        engine->apply(action, ops);
        ops.clear();
    });
    engine->pass(true);

    LongestStep longest;
    auto pass = [&] { longest.time([&] { engine->pass(true); }); };
    Nanos end = wallNow() + with.duration;
    for (Slot slot = 0; slot < with.timers; pass())
        while (slot < with.timers && ops.size() < CALLS_PER_PASS)
            ops.push_back({slot++, random.between(with.duration * 3 / 8, with.duration * 7 / 8)});
    action = Action::Move;
    for (Slot slot = 1; slot < with.timers; pass())
        for (; slot < with.timers && ops.size() < CALLS_PER_PASS; slot += 2)
            ops.push_back({slot, LONGEST_DELAY});
    while (firedCount + pushedBack < with.timers || wallNow() < end) pass();

    engine->requireWaiting(pushedBack);
    return {{"stall[us]", longest.microseconds()}};
}

const bool added = addWorkload("stall", stall);

} // namespace
