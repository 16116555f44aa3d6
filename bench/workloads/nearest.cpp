// Finding the nearest deadline, each time after the earliest timer has gone.
//
// That timer is started again at the far end, and the virtual clock follows the one that is now
// earliest. So n and the spread of the deadlines stay the same, and the true answer is known. A
// queue may do the work for many answers in one call, so a round goes through all n timers.
#include "operation.h"

namespace {

class Nearest final : public Operation {
public:
    explicit Nearest(const Case &with)
        : searches(searchesOf(with)), loop(makeEngine(with, inRecords(with.timers))),
          queue(requireQueue(*loop)) {
        Random random(~with.seed);
        now = random.between(0, LATEST_DELAY);
        queue.useVirtualClock(&now);
        Delays delays(with);
        for (Slot slot = 0; slot < with.timers; slot++) {
            Nanos delay = delays.next(0); // timers with one delay were created at different times
            timers.push_back(
                {slot, delay - (delays.fixed.empty() ? 0 : random.between(0, delay / 2))});
        }
        createAll(queue, searches, timers);
        std::sort(timers.begin(), timers.end(), [](Op a, Op b) { return a.delay < b.delay; });
        Nanos span = timers.back().delay - timers.front().delay;
        period = span + span / static_cast<Nanos>(timers.size()) + 1;
        lead = timers.front().delay;
        for (Op &timer : timers) timer.delay += now;
        cycle = timers.size();
        // A round has four runs of calls, in which the clock must not overflow.
        mostCalls = static_cast<size_t>(NEVER / 8 / (period / static_cast<Nanos>(cycle) + 1));
    }

    Engine &engine() override { return queue; }
    bool isSlow() const override { return searches.onDelete; }

    // No pass comes between this and the call, so none can do the call's work.
    void prepare() override {
        Op &timer = timers[earliest];
        timer.delay += period;
        queue.apply(Action::Replace, {timer.slot, timer.delay - now});
        if (++earliest == timers.size()) earliest = 0;
        now = timers[earliest].delay - lead;
        queue.updateNow();
    }

    Nanos call() override { return queue.timeNearest(answer); }

    void restore() override {
        verify(answer == timers[earliest].delay, "the nearest deadline is wrong");
    }

    void finish() override { audit(queue, timers.size()); }

private:
    Searches searches;
    Nanos now = 0, period = 0, lead = 0, answer = 0;
    std::unique_ptr<Engine> loop;
    QueueEngine &queue;
    std::vector<Op> timers; // a ring in order from `earliest`; `delay` holds the deadline
    size_t earliest = 0;
};

const bool added = addOperation<Nearest>("nearest");

} // namespace
