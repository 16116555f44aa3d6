// Each read pushes idle timeouts back, for several timeouts on end, so postponed timers are filed
// again and some expire. The figure is all the time in passes but read and write, per push.
//
// There are more connections than descriptors, so a message speaks for several of them. The rate
// is fixed at two pushes per connection and timeout: flat out, a faster engine would spread its
// put-off work over more calls.
#include "delays.h"
#include "load.h"

namespace {

Figures idleTimeout(const Case &with) {
    constexpr Nanos TIMEOUTS = 4; // the first is the warm-up
    Nanos timeout = with.duration / TIMEOUTS;
    size_t pushesPerPass = std::clamp<size_t>(with.timers / 8, 1, 1024);
    size_t passesPerTimeout = 2 * with.timers / pushesPerPass;
    Random random(with.seed);
    auto engine = makeEngine(with, {with.timers, {timeout}});
    Load load(*engine, with);
    engine->onTimer = [&](Slot slot) { engine->apply(Action::Move, {slot, timeout}); };
    fill(*engine, with.timers, [&] { return timeout; });

    std::vector<Op> ops(pushesPerPass);
    Nanos ioStart = 0, spent = 0;
    size_t pushes = 0, reads = 0;
    load.beforeIo = [&] { ioStart = wallNow(); };
    load.afterIo = [&] {
        spent -= wallNow() - ioStart;
        size_t from = ops.size() * load.unserved / with.active;
        size_t to = ops.size() * (load.unserved + 1) / with.active;
        engine->apply(Action::Move, ops.data() + from, to - from);
        pushes += to - from;
        reads++;
    };
    Nanos next = wallNow();
    auto runOneTimeout = [&] {
        for (size_t pass = 0; pass < passesPerTimeout; pass++) {
            for (Op &op : ops) op = {random.below(with.timers), timeout};
            waitUntil(next += timeout / static_cast<Nanos>(passesPerTimeout));
            load.send();
            Nanos start = wallNow();
            load.serve();
            Nanos end = wallNow();
            spent += end - start;
            load.collect();
        }
        if (wallNow() - next > timeout + 200 * MILLISECOND) throw TooSlow();
    };
    runOneTimeout();
    spent = 0;
    pushes = reads = 0;
    for (Nanos round = 1; round < TIMEOUTS; round++) runOneTimeout();

    require(pushes == (TIMEOUTS - 1) * passesPerTimeout * pushesPerPass, "some pushes were lost");
    engine->requireWaiting(with.timers);
    double clockReads = meanTimeOf(wallNow) * ratio(reads, pushes);
    return {{"cost[ns]", ratio(spent, pushes) - clockReads}};
}

const bool added = addWorkload("idle-timeout", idleTimeout);

} // namespace
