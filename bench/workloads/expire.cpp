// Taking due timers out, with all the cascading, re-inserting and ordering that they need.
//
// A call moves the simulated clock on until a few timers are due, and times one whole pass of their
// loop, less a pass of a loop with no timers. Neither asks the kernel. The timers then start again,
// untimed. A round goes through the longest delay, so it meets every cascade.
#include "load.h"
#include "operation.h"

namespace {

class Expire final : public Operation {
public:
    explicit Expire(const Case &with)
        : searches(searchesOf(with)), clock(with.seed), delays(with), timers(with.timers),
          slack(isPeer(with) ? 2 * MILLISECOND : 0) {
        require(delays.isSteady(), "no such distribution");
        // A queue that searches on insert is given only new timers that go at its end.
        if (searches.onInsert && delays.fixed.size() != 1) delays.fixed = {delays.longest()};
        host = makeEngine(with, {});
        empty = makeEngine(with, {});
        loop = makeEngine(with, inRecords(timers, delays.fixed));
        watchQuietDescriptor(*empty);
        watchQuietDescriptor(*loop);
        loop->onTimer = [this](Slot slot) { expired.push_back({slot, 0}); };
        timersPerCall = std::min<size_t>(16, (timers + 1) / 2);
        gap = static_cast<Nanos>(ratio(delays.mean(), ratio(timers, timersPerCall))) + 1;
        // A queue that scans all its timers has no cascades to meet. Nor has a peer, but libevent's
        // timers join its lists for fixed delays only when they start again.
        if (isPeer(with) && delays.fixed.empty()) enoughCalls = 8192;
        if (isSlow()) enoughCalls = Samples::FEWEST;

        Random random(~with.seed);
        for (Slot slot = 0; slot < timers; slot++)
            expired.push_back({slot, random.rest(delays.longest(), [&] { return delays.next(); })});
        createAll(*loop, searches, expired);
        noteStarts();
        for (size_t left = fewestCalls(); left > 0; left--) call(), restore();
    }

    Engine &engine() override { return *host; }
    bool isSlow() const override { return searches.onDelete; }
    void finish() override { audit(*loop, loop->records().countDueFrom(clock.now + 1 - slack)); }

    size_t fewestCalls() const override {
        return std::clamp(static_cast<size_t>(delays.longest() / gap), Samples::FEWEST,
                          enoughCalls);
    }

    Nanos call() override {
        require(clock.now < NEVER / 2, "the simulated clock ran out: measure for less time");
        clock.now += gap;
        return timePass(*loop);
    }

    Nanos blank() override { return timePass(*empty); }

    void restore() override {
        for (Op &op : expired) {
            loop->records().connection(op.slot).ranBetween(clock.now - gap - slack,
                                                           clock.now + slack);
            op.delay = delays.next();
        }
        loop->apply(Action::Create, expired);
        timersRun += expired.size();
        noteStarts();
    }

private:
    void noteStarts() {
        for (Op op : expired) loop->records().connection(op.slot).due = clock.now + op.delay;
        expired.clear();
    }

    Nanos timePass(Engine &of) {
        clock.skipsKernel = true;
        Nanos span = timeOf([&] { of.pass(false); });
        clock.skipsKernel = false;
        return span;
    }

    Searches searches;
    SimulatedClock clock;
    Delays delays;
    size_t timers, enoughCalls = SIZE_MAX;
    Nanos gap = 0, slack;                      // a peer's clock is coarser
    std::unique_ptr<Engine> host, empty, loop; // the host has the load
    std::vector<Op> expired;
};

const bool added = addOperation<Expire>("expire");

} // namespace
