// The distributions of delays for timers that are meant to wait, and filling an engine with them.
#pragma once

#include "engine.h"
#include "random.h"

constexpr Nanos SHORTEST_DELAY = 100 * SECOND, LONGEST_DELAY = 600 * SECOND;

class Delays {
public:
    explicit Delays(const Case &with) : random(with.seed) {
        const std::string &name = with.distribution;
        if (name == "fixed" || name == "oldest-first" || name == "churned")
            fixed = {60 * SECOND};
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

    Nanos next() { return next(fixed.empty() && shape != Shape::Uniform ? wallNow() - start : 0); }

    std::vector<Nanos> fixed; // empty unless every delay is one of a few

private:
    enum class Shape { Uniform, Descending, Converging, Clustered };
    static constexpr Nanos FAR = 200000 * SECOND;

    Random random;
    Shape shape = Shape::Uniform;
    Nanos draws = 0, start = wallNow();
};

// Creates the timers in slots 0 to count - 1, with the loop's time moving on as in a program.
template <class NextDelay>
void fill(Engine &engine, size_t count, NextDelay &&nextDelay) {
    std::vector<Op> ops;
    for (Slot slot = 0; slot < count; ops.clear()) {
        while (slot < count && ops.size() < 64) ops.push_back({slot++, nextDelay()});
        engine.updateNow();
        engine.apply(Action::Create, ops);
    }
}
