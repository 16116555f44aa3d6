// The hold model on a virtual clock: go to the earliest deadline, run that timer, and re-arm it.
#include "operation.h"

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
    require(byName.count(name), "no such distribution");
    return byName.at(name);
}

// The queue's loop watches no descriptor, so its passes make no system call. Another has the load.
class Hold final : public Operation {
public:
    explicit Hold(const Case &with)
        : increment(incrementNamed(with.distribution)), random(with.seed),
          searches(searchesOf(with)), host(makeEngine(with, {})),
          loop(makeEngine(with, inRecords(with.timers))), queue(requireQueue(*loop)),
          records(queue.records()), timers(with.timers) {
        timersPerCall = isSlow() ? 1 : 64;
        queue.useVirtualClock(&now);
        std::vector<Op> first;
        for (Slot slot = 0; slot < timers; slot++)
            first.push_back({slot, random.rest(10 * SECOND, [this] { return draw(); })});
        createAll(queue, searches, first);
        for (Op op : first) records.connection(op.slot).due = now + op.delay;
        queue.onTimer = [this](Slot slot) { startAgain(slot); };
        holdUntimed(timers + 16384);
    }

    Engine &engine() override { return *host; }
    bool isSlow() const override { return searches.onInsert || searches.onDelete; }
    void warmCaches() override { holdUntimed(timers / 16); }
    void finish() override { audit(queue, records.countDueFrom(now + 1)); }

    void prepare() override {
        while (drawn.size() < timersPerCall) drawn.push_back(draw());
    }

    Nanos call() override {
        return timeOf([this] {
            while (!drawn.empty()) {
                now = std::max(now, queue.nextDeadline());
                queue.pass(false);
            }
        });
    }

private:
    Nanos draw() { return 1 + static_cast<Nanos>(increment(random) * SECOND); }

    void startAgain(Slot slot) {
        records.connection(slot).ranBetween(now, now);
        if (drawn.empty()) drawn.push_back(draw()); // two timers shared the call's last deadline
        records.connection(slot).due = now + drawn.back();
        queue.apply(Action::Move, {slot, drawn.back()});
        drawn.pop_back();
        timersRun++;
    }

    void holdUntimed(size_t holds) {
        for (size_t done = 0; done < holds && !isSlow(); done += timersPerCall) prepare(), call();
    }

    Increment increment;
    Random random;
    Searches searches;
    Nanos now = 0;
    std::unique_ptr<Engine> host, loop;
    QueueEngine &queue;
    const Records &records;
    size_t timers;
    std::vector<Nanos> drawn;
};

const bool added = addOperation<Hold>("hold");

} // namespace
