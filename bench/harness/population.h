// An engine with a timer waiting for each of n connections, in the state that long use leaves:
// its memory is touched, and its records are scattered, with holes between them.
#pragma once

#include "searches.h"

class Population {
public:
    Population(const Case &with, size_t timers)
        : count(timers), searches(searchesOf(with)), delays(with),
          engine(makeEngine(with, inRecords(timers, delays.fixed))),
          oldestFirst(with.distribution == "oldest-first"), random(~with.seed) {
        keepWaiting(*engine, delays);
        if (searches.onDelete)
            fillAndAgeAtTheFront();
        else if (searches.onInsert && delays.fixed.size() != 1)
            fillAndAgeAtTheEnd();
        else
            fillAndAge();
        engine->verifyWaiting(count);
    }

    // The connection whose timer is the next to be deleted.
    Slot nextVictim() {
        return oldestFirst ? static_cast<Slot>(turn++ % count) : random.below(count);
    }

    // These two keep n steady while the other call is measured. They avoid the queue's search,
    // which may cost a million steps and is no part of the figure.
    Slot deleteOne() {
        Slot slot = searches.onDelete ? newest : nextVictim();
        engine->apply(Action::Cancel, {slot, 0});
        return slot;
    }

    // A random timer follows the new one to the end, so that its neighbours are not the records
    // that were allocated next to it.
    void createFor(Slot slot) {
        if (!searches.onInsert || delays.fixed.size() == 1)
            return engine->apply(Action::Create, {slot, delays.next()});
        engine->apply(Action::Create, {slot, LATEST_DELAY});
        engine->apply(Action::Move, {nextVictim(), LATEST_DELAY});
    }

    // For a process that has been paused while other engines had the caches.
    void warmCaches() {
        if (searches.onInsert || searches.onDelete) return; // each step would be a search
        replace(count / 16, [&] { return Op{nextVictim(), delays.next()}; });
    }

    const size_t count;
    const Searches searches;
    Delays delays;
    const std::unique_ptr<Engine> engine;

private:
    // Time moves on as in a program, with a pass now and then.
    template <class NextOp>
    void replace(size_t times, NextOp &&nextOp) {
        std::vector<Op> ops;
        size_t sincePass = 0;
        for (size_t done = 0; done < times; ops.clear()) {
            for (; done < times && ops.size() < 64; done++) ops.push_back(nextOp());
            engine->updateNow();
            engine->apply(Action::Replace, ops);
            sincePass += ops.size();
            if (sincePass > count / 32) engine->pass(false), sincePass = 0;
        }
    }

    void fillAndAge() {
        fill(*engine, count, [&] { return delays.next(); });
        replace(ageingSteps(), [&] { return Op{nextVictim(), delays.next()}; });
    }

    // For a queue that searches on insert. It has the same history, but with every new timer the
    // latest, and the deadlines are given out afterwards.
    void fillAndAgeAtTheEnd() {
        fill(*engine, count, [] { return LATEST_DELAY; });
        replace(ageingSteps(), [&] { return Op{nextVictim(), LATEST_DELAY}; });
        std::vector<Op> ops;
        for (Slot slot : random.order(count)) ops.push_back({slot, delays.next()});
        moveIntoPlace(*engine, ops);
    }

    // For a queue that searches on delete. Only its newest timer is cheap to delete, so those that
    // would have gone in the end are deleted at once.
    void fillAndAgeAtTheFront() {
        for (Slot slot = 0; slot < count; slot++) {
            if (slot % 64 == 0) engine->updateNow();
            newest = slot;
            engine->apply(Action::Create, {slot, delays.next()});
            while (random.below(2)) engine->apply(Action::Replace, {slot, delays.next()});
        }
        replace(ageingSteps(), [&] { return Op{newest, delays.next()}; });
    }

    // Two replacements a timer leave an eighth of the first timers. Small queues get many more.
    size_t ageingSteps() const { return 2 * count + 4096; }

    const bool oldestFirst;
    Random random;
    size_t turn = 0;
    Slot newest = 0;
};
