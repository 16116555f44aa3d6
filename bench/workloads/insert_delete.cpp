// Starting a timer, and stopping one, while n are waiting. Each call is undone by the other,
// untimed, so n stays steady.
//
// The engine is in the state that long use leaves: its memory is touched, and its records are
// scattered, with holes between them. Untimed calls avoid the queue's searches, which may cost a
// million steps and are no part of the figure.
#include "operation.h"

namespace {

class Turnover final : public Operation {
public:
    explicit Turnover(const Case &with)
        : inserts(with.workload == "insert"), oldestFirst(with.distribution == "oldest-first"),
          timers(with.timers + inserts), searches(searchesOf(with)), delays(with),
          loop(makeEngine(with, inRecords(timers, delays.fixed))), random(~with.seed) {
        keepWaiting(*loop, delays);
        fillAndAge();
        loop->verifyWaiting(timers);
        if (inserts) deleteOne();
        if (!inserts && loop->cancelsLazily()) cycle = timers;
    }

    Engine &engine() override { return *loop; }
    bool isSlow() const override { return searches.onDelete || (inserts && searches.onInsert); }
    void finish() override { audit(*loop, timers - inserts); }

    void prepare() override {
        op = inserts ? Op{op.slot, delays.next()} : Op{nextVictim(), 0};
        loop->records().connection(op.slot).due++; // a handler has touched it before it reads
    }

    Nanos call() override { return loop->timeCall(inserts ? Action::Create : Action::Cancel, op); }
    void restore() override { inserts ? deleteOne() : createAgain(); }

    void warmCaches() override {
        if (searches.onInsert || searches.onDelete) return;
        if (inserts) createAgain();
        replace(timers / 16, [&] { return Op{nextVictim(), delays.next()}; });
        if (inserts) deleteOne();
    }

private:
    Slot nextVictim() {
        return oldestFirst ? static_cast<Slot>(turn++ % timers) : random.below(timers);
    }

    bool searchesOnInsert() const { return searches.onInsert && delays.fixed.size() != 1; }

    // Only its newest timer is cheap to delete for a queue that searches on delete.
    void deleteOne() {
        op.slot = searches.onDelete ? static_cast<Slot>(timers - 1) : nextVictim();
        loop->apply(Action::Cancel, op);
    }

    // At the end of a sorted list, a random timer follows the new one, so that its neighbours are
    // not the records that were allocated next to it.
    void createAgain() {
        if (!searchesOnInsert()) return loop->apply(Action::Create, {op.slot, delays.next()});
        loop->apply(Action::Create, {op.slot, LATEST_DELAY});
        loop->apply(Action::Move, {nextVictim(), LATEST_DELAY});
    }

    // With a pass now and then, as in a program.
    template <class NextOp>
    void replace(size_t times, NextOp &&nextOp) {
        size_t perPass = roundedUp(timers / 32 + 1, 64);
        for (size_t done = 0; done < times; done += perPass) {
            applyMany(*loop, Action::Replace, std::min(perPass, times - done), nextOp);
            loop->pass(false);
        }
    }

    // Two replacements a timer leave an eighth of the first timers. Small queues get many more.
    void fillAndAge() {
        size_t steps = 2 * timers + 4096;
        if (searches.onDelete) { // those that would have gone in the end are deleted at once
            for (Slot slot = 0; slot < timers; slot++) {
                if (slot % 64 == 0) loop->updateNow();
                loop->apply(Action::Create, {slot, delays.next()});
                while (random.below(2)) loop->apply(Action::Replace, {slot, delays.next()});
            }
            return replace(steps, [&] { return Op{static_cast<Slot>(timers - 1), delays.next()}; });
        }
        // A sorted list has the same history with each new timer the latest, and its deadlines
        // after.
        auto nextDelay = [&] { return searchesOnInsert() ? LATEST_DELAY : delays.next(); };
        fill(*loop, timers, nextDelay);
        replace(steps, [&] { return Op{nextVictim(), nextDelay()}; });
        if (!searchesOnInsert()) return;
        std::vector<Op> ops;
        for (Slot slot : random.order(timers)) ops.push_back({slot, delays.next()});
        moveIntoPlace(*loop, ops);
    }

    const bool inserts, oldestFirst;
    const size_t timers; // with the one that `insert` starts
    const Searches searches;
    Delays delays;
    const std::unique_ptr<Engine> loop;
    Random random;
    size_t turn = 0;
    Op op{};
};

const bool added = addOperation<Turnover>("insert") && addOperation<Turnover>("delete");

} // namespace
