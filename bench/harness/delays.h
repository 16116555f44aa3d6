// The distributions of delays for timers that are meant to wait, and filling an engine with them.
#pragma once

#include "engine.h"
#include "random.h"
#include "simulated_clock.h"

#include <numeric>

constexpr Nanos SHORTEST_DELAY = 100 * SECOND, LONGEST_DELAY = 600 * SECOND;

// For the workloads whose timers run: what their delays are multiples of.
inline Nanos grainOf(const Case &with) {
    if (with.distribution == "whole-ms") return MILLISECOND;
    require(with.distribution == "uniform", "no such distribution");
    return 1;
}

class Delays {
public:
    explicit Delays(const Case &with) : random(with.seed) {
        const std::string &name = with.distribution;
        if (name == "fixed" || name == "oldest-first" || name == "churned")
            fixed = {with.timeout ? with.timeout : 60 * SECOND};
        else if (name == "few")
            fixed = {5 * SECOND, 30 * SECOND, 60 * SECOND, 75 * SECOND};
        else if (name == "descending")
            shape = Shape::Descending;
        else if (name == "converging")
            shape = Shape::Converging;
        else if (name == "clustered")
            shape = Shape::Clustered;
        else
            require(name == "uniform", "no such distribution");
    }

    // The worst cases are patterns of deadlines, so they need the time since the first draw.
    Nanos next(Nanos elapsed) {
        if (!fixed.empty()) return fixed[random.below(fixed.size())];
        Nanos step = draws++ * MILLISECOND;
        switch (shape) {
        case Shape::Descending: return FAR - step - elapsed;
        case Shape::Converging: return (draws % 2 ? SHORTEST_DELAY + step : FAR - step) - elapsed;
        case Shape::Clustered: return LONGEST_DELAY + random.between(0, SECOND) - elapsed;
        default: return random.between(SHORTEST_DELAY, LONGEST_DELAY);
        }
    }

    Nanos next() {
        if (isSteady()) return next(0);
        if (draws == 0) start = enginesNow();
        return next(enginesNow() - start);
    }

    // Whether the delays are the same at any time. Only then do they have a longest and a mean.
    bool isSteady() const { return shape == Shape::Uniform; }
    Nanos shortest() const { return fixed.empty() ? SHORTEST_DELAY : fixed.front(); }
    Nanos longest() const { return fixed.empty() ? LONGEST_DELAY : fixed.back(); }

    double mean() const {
        if (fixed.empty()) return ratio(SHORTEST_DELAY + LONGEST_DELAY, 2);
        return ratio(std::accumulate(fixed.begin(), fixed.end(), Nanos{0}), fixed.size());
    }

    std::vector<Nanos> fixed; // empty unless every delay is one of a few

private:
    enum class Shape { Uniform, Descending, Converging, Clustered };
    static constexpr Nanos FAR = 200000 * SECOND;

    Random random;
    Shape shape = Shape::Uniform;
    Nanos draws = 0, start = 0;
};

// A short --timeout or a long run lets timers run. Each then starts again, so that their number
// stays the same. Call this before the first one is created.
inline void keepWaiting(Engine &engine, Delays &delays) {
    Nanos first = enginesNow() + delays.shortest() - 20 * MILLISECOND; // a peer's clock is coarse
    engine.updateNow();
    engine.onTimer = [&, first](Slot slot) {
        verify(enginesNow() >= first, "a timer ran before its deadline");
        engine.apply(Action::Move, {slot, delays.next()});
    };
}

// Makes `count` calls, with the loop's time moving on as in a program.
template <class NextOp>
void applyMany(Engine &engine, Action action, size_t count, NextOp &&nextOp) {
    std::vector<Op> ops;
    for (size_t done = 0; done < count; ops.clear()) {
        for (; done < count && ops.size() < 64; done++) ops.push_back(nextOp());
        engine.updateNow();
        engine.apply(action, ops);
    }
}

// Creates the timers in slots 0 to count - 1.
template <class NextDelay>
void fill(Engine &engine, size_t count, NextDelay &&nextDelay) {
    Slot slot = 0;
    applyMany(engine, Action::Create, count, [&] { return Op{slot++, nextDelay()}; });
}
