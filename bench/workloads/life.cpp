// CPU time per timer to create n timers, due from 1 ms to the case's duration, and run them all.
// They are created at one loop time, so under "whole-ms" many share each deadline.
#include "delays.h"

namespace {

Figures life(const Case &with) {
    Random random(with.seed);
    Nanos grain = grainOf(with);
    std::vector<Op> ops;
    for (Slot slot = 0; slot < with.timers; slot++)
        ops.push_back({slot, random.between(MILLISECOND, with.duration) / grain * grain});
    auto starter = static_cast<Slot>(with.timers);
    auto engine = makeEngine(with, {with.timers + 1, {}});

    size_t fired = 0;
    uint64_t slotSum = 0;
    Nanos start = 0, wallStart = wallNow();
    engine->onTimer = [&](Slot slot) {
        if (slot != starter) {
            fired++;
            slotSum += slot;
        } else if (start == 0) { // in a callback, every engine's clock is cached
            start = cpuNow();
            engine->apply(Action::Move, {starter, with.duration + SECOND});
            engine->apply(Action::Create, ops);
        } else { // it has come again, after all the others
            verify(fired == with.timers, "a timer that was due did not run");
            engine->apply(Action::Move, {starter, SECOND});
        }
    };
    engine->updateNow();
    engine->apply(Action::Create, {starter, MILLISECOND});
    while (fired < with.timers) engine->pass(true);
    Nanos spent = cpuNow() - start, lasted = wallNow() - wallStart;

    for (Op op : ops) verify(op.delay <= lasted || isPeer(with), "a timer ran before its deadline");
    verify(slotSum == with.timers * (with.timers - 1) / 2, "some timer did not run exactly once");
    audit(*engine, 1);
    return {{"cost[ns]", ratio(spent, with.timers)}};
}

const bool added = addWorkload("life", {life});

} // namespace
