#include "searches.h"

namespace {

struct Costs {
    Nanos insert = NEVER, remove = NEVER;
};

// The least of several tries, as noise only adds.
Costs costsAt(const Case &with, Slot timers) {
    constexpr Slot CALLS = 32, TRIES = 5;
    auto engine = makeEngine(with, {timers + CALLS, {}});
    Random random(1);
    Nanos delay = SECOND;
    fill(*engine, timers, [&] { return delay += SECOND; });
    std::vector<uint32_t> victims = random.order(timers);
    auto cpuTimeOf = [&](Action action, const std::vector<Op> &ops) {
        Nanos start = cpuNow();
        engine->apply(action, ops);
        return cpuNow() - start;
    };
    Costs costs;
    std::vector<Op> ops(CALLS);
    for (Slot tried = 0; tried < TRIES; tried++) {
        for (Op &op : ops) {
            op = {victims.back(), random.between(SECOND, delay)};
            victims.pop_back();
        }
        costs.remove = std::min(costs.remove, cpuTimeOf(Action::Cancel, ops));
        costs.insert = std::min(costs.insert, cpuTimeOf(Action::Create, ops));
    }
    return costs;
}

} // namespace

// With 16 times the timers, a search costs over 10 times as much, and a tree under twice.
Searches searchesOf(const Case &with) {
    constexpr Nanos GROWTH = 5;
    if (isPeer(with)) return {}; // every peer has a heap
    Costs few = costsAt(with, 192), many = costsAt(with, 3072);
    return {many.insert > GROWTH * few.insert, many.remove > GROWTH * few.remove};
}

void moveIntoPlace(Engine &engine, std::vector<Op> &ops) {
    std::sort(ops.begin(), ops.end(), [](Op a, Op b) { return a.delay > b.delay; });
    for (size_t index = ops.size() - 1; index > 0; index--)
        ops[index - 1].delay = std::max(ops[index - 1].delay, ops[index].delay + 1);
    engine.apply(Action::Move, ops);
}

void createAll(Engine &engine, Searches searches, std::vector<Op> &ops) {
    if (!searches.onInsert || searches.onDelete) return engine.apply(Action::Create, ops);
    for (Op op : ops) engine.apply(Action::Create, {op.slot, LATEST_DELAY});
    moveIntoPlace(engine, ops);
}

void fillCheaply(Engine &engine, const Case &with, Delays &delays) {
    Searches searches = searchesOf(with);
    keepWaiting(engine, delays);
    if (!searches.onInsert || delays.fixed.size() == 1)
        return fill(engine, with.timers, [&] { return delays.next(); });
    std::vector<Op> ops;
    for (Slot slot = 0; slot < with.timers; slot++) ops.push_back({slot, delays.next()});
    createAll(engine, searches, ops);
}
