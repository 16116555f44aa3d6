#include "operation.h"
#include "load.h"

namespace {

// Each message's handler makes one call. In a case without traffic, one handler makes several.
class Sampler {
public:
    Sampler(Operation &sampled, const Case &with)
        : operation(sampled),
          calls(static_cast<size_t>(std::min(with.duration, SECOND) / MICROSECOND)) {
        if (!with.isLoaded()) {
            onEveryPass(operation.engine(), [this] {
                for (size_t done = 0; done < CALLS_PER_PASS; done++) prepare(), call(), restore();
            });
            return;
        }
        load.emplace(operation.engine(), with);
        load->beforeIo = [this] { prepare(); };
        load->afterRead = [this] { call(); };
        load->afterIo = [this] { restore(); };
    }

    // Returns the time that each sample took to get.
    double run(size_t count, Nanos atMost = LATEST_DELAY) {
        calls.clear();
        wanted = std::min(count, operation.mostCalls);
        limit = atMost;
        end = 0;
        made = operation.timersRun = 0;
        Nanos start = cpuNow();
        do load ? load->round() : operation.engine().pass(false);
        while (calls.size() < wanted && wallNow() < end);
        return ratio(cpuNow() - start, std::max<size_t>(calls.size(), 1));
    }

    // Whole cycles, and no fewer calls than there are samples, so that a pause weighs no more here.
    void runCyclesBackToBack() {
        size_t count = roundedUp(calls.size(), operation.cycle);
        for (size_t done = 0; done < count; done++) {
            if (done % CALLS_PER_PASS == 0) operation.engine().pass(false), calls.prepare();
            operation.prepare();
            calls.addBackToBack(operation.call());
            operation.restore();
        }
    }

    Figures figures() {
        Figures ofCalls = calls.figures();
        if (!operation.timersPerCall) return ofCalls;
        verify(operation.timersRun > 0, "no timer ran");
        return {{"cost[ns]", ofCalls["cost[ns]"] * ratio(made, operation.timersRun)},
                {"samples[count]", operation.timersRun}};
    }

    Nanos typicalCall() { return calls.roughMedian(); }

private:
    void prepare() {
        if (!end) end = wallNow() + limit; // not before: sending a large load takes long
        sampling = calls.size() < wanted && wallNow() < end;
        if (!sampling) return;
        operation.prepare();
        calls.prepare();
    }

    void call() {
        if (!sampling) return;
        operation.blank(); // brings the clock's own code into the cache
        Nanos blank = operation.blank();
        calls.add(operation.call(), blank);
        made++;
    }

    void restore() {
        if (sampling) operation.restore();
    }

    Operation &operation;
    std::optional<Load> load;
    Samples calls;
    size_t wanted = 0, made = 0;
    Nanos limit = 0, end = 0;
    bool sampling = false;
};

} // namespace

// The number of samples is settled beforehand. Stopping at a set time would favour cheap states.
Figures timeOperation(const Case &with) {
    settingUp = 1;
    std::unique_ptr<Operation> operation = workloads().at(with.workload).makeOperation(with);
    Sampler sampler(*operation, with);
    settingUp = 0;
    size_t fewest = operation->fewestCalls();
    if (!operation->isSlow() && !operation->timersPerCall) sampler.run(fewest);
    auto measure = [&] {
        if (with.setsUpAhead || with.rounds > 1) operation->warmCaches();
        double timeEach = sampler.run(SIZE_MAX, with.duration / 8 + MILLISECOND);
        auto fit = static_cast<size_t>(ratio(with.duration, timeEach));
        Nanos typical = sampler.typicalCall();
        bool slowPasses = operation->isSlow() && timeEach > 300 * MICROSECOND;
        if (typical < 10 * MICROSECOND && !slowPasses) fit = std::max(fit, Samples::ENOUGH_FOR_P99);
        sampler.run(Samples::roundUp(std::max(fewest, fit)));
        // A call that is usually slow has not deferred its work, and a cycle would take too long.
        if (operation->cycle && typical < MICROSECOND && !operation->isSlow())
            sampler.runCyclesBackToBack();
        return sampler.figures();
    };
    eachRound(with, measure, [&] { operation->finish(); });
}
