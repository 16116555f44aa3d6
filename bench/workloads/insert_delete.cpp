// Starting a timer, and stopping one, while n are waiting. Each call is undone by the other,
// untimed, so n stays steady.
#include "operation.h"
#include "population.h"

namespace {

class Turnover : public Operation {
public:
    Engine &engine() override { return *population.engine; }

protected:
    Turnover(const Case &with, size_t timers) : population(with, timers) {}

    // A handler has its connection's record in the cache before it reads.
    void touchConnection() { engine().records().connection(op.slot).due++; }

    Population population;
    Op op{};
};

class Insert final : public Turnover {
public:
    explicit Insert(const Case &with) : Turnover(with, with.timers + 1) { restore(); }

    bool isSlow() const override {
        return population.searches.onInsert || population.searches.onDelete;
    }

    void prepare() override {
        op.delay = population.delays.next();
        touchConnection();
    }

    Nanos call() override { return engine().timeCall(Action::Create, op); }
    void restore() override { op.slot = population.deleteOne(); }

    void warmCaches() override {
        if (isSlow()) return;
        population.createFor(op.slot);
        population.warmCaches();
        restore();
    }

    void finish() override { audit(engine(), population.count - 1); }
};

class Delete final : public Turnover {
public:
    explicit Delete(const Case &with) : Turnover(with, with.timers) {
        if (engine().cancelsLazily()) cycle = with.timers;
    }

    bool isSlow() const override { return population.searches.onDelete; }

    void prepare() override {
        op.slot = population.nextVictim();
        touchConnection();
    }

    Nanos call() override { return engine().timeCall(Action::Cancel, op); }
    void restore() override { population.createFor(op.slot); }
    void warmCaches() override { population.warmCaches(); }
    void finish() override { audit(engine(), population.count); }
};

const bool added = addOperation<Insert>("insert") && addOperation<Delete>("delete");

} // namespace
