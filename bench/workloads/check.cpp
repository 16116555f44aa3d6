// The short check that a queue passes before it is timed: random calls against a model, on a
// virtual clock, while the queue grows and shrinks.
#include "engine.h"
#include "random.h"

#include <set>

namespace {

class Check {
public:
    explicit Check(const Case &with)
        : random(with.seed), loop(makeEngine(with, {with.timers, {}})), queue(requireQueue(*loop)),
          deadlines(with.timers, NEVER) {
        queue.useVirtualClock(&now);
        queue.onTimer = [this](Slot slot) { fire(slot); };
    }

    // `starts` in 8 calls start or move a timer, and the others stop one.
    void step(uint32_t starts) {
        Slot slot = random.below(deadlines.size());
        bool waits = forget(slot);
        if (random.below(8) < starts) {
            Nanos delay = drawDelay();
            queue.apply(waits ? Action::Move : Action::Create, {slot, delay});
            model.emplace(deadlines[slot] = now + delay, slot);
        } else if (waits) {
            queue.apply(Action::Cancel, {slot, 0});
        }
        // Not every time, since asking may tidy a queue up.
        if (random.below(16) == 0)
            verify(queue.exactNearest() == nearest(), "the nearest deadline is wrong");
        if (random.below(16) == 0) pass();
        if (random.below(256) == 0) verify(queue.holdsInvariant(), "queueCheck failed");
    }

    void finish() { audit(queue, model.size()); }

private:
    Nanos nearest() const { return model.empty() ? NEVER : model.begin()->first; }

    bool forget(Slot slot) { return model.erase({std::exchange(deadlines[slot], NEVER), slot}); }

    // Of any magnitude up to days. Many are equal, and some are in the past.
    Nanos drawDelay() {
        uint32_t kind = random.below(16);
        if (kind == 0) return -random.between(0, SECOND);
        if (kind < 5) return kind * SECOND;
        return random.between(0, Nanos{1} << random.below(50));
    }

    void fire(Slot slot) {
        verify(deadlines[slot] != NEVER, "a timer ran that was not waiting");
        verify(deadlines[slot] <= now, "a timer ran before its deadline");
        verify(deadlines[slot] == nearest(), "a timer that was due did not run, or not in order");
        forget(slot);
    }

    // At the nearest deadline, just before it, or after any time up to a few seconds.
    void pass() {
        verify(queue.nextDeadline() <= std::max(nearest(), now), "the wake time is too late");
        if (uint32_t kind = random.below(4); kind < 2 && !model.empty())
            now = std::max(now, nearest() - kind);
        else
            now += random.between(0, Nanos{1} << random.below(33));
        queue.pass(false);
        verify(nearest() > now, "a timer that was due did not run");
        queue.verifyWaiting(model.size());
    }

    Random random;
    Nanos now = 1000 * SECOND;
    std::unique_ptr<Engine> loop;
    QueueEngine &queue;
    std::vector<Nanos> deadlines; // by slot; NEVER if it is not waiting
    std::set<std::pair<Nanos, Slot>> model;
};

Figures check(const Case &with) {
    Check check(with);
    for (uint32_t starts : {7U, 0U, 4U, 1U, 8U})
        for (size_t step = 0; step < 4 * with.timers; step++) check.step(starts);
    check.finish();
    return {};
}

const bool added = addWorkload("check", {check});

} // namespace
