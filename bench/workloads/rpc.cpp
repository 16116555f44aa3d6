// Requests arrive as a Poisson process, each with a timeout, and complete after a log-normal time.
// The rate is such that n timers wait on average. The figure is time in passes per request.
//
// The duration is three timeouts, of which the first is the warm-up. At full length a timeout is
// 200 ms and the loop makes a pass every millisecond.
#include "load.h"
#include "random.h"

namespace {

constexpr size_t TICKS_PER_TIMEOUT = 200, TICKS = 3 * TICKS_PER_TIMEOUT;

struct Tick {
    std::vector<Op> arrivals, completions;
};

struct Schedule {
    std::vector<Tick> ticks{TICKS};
    Slot slots = 0;
};

// In ticks. "fast" has its median at 20 and its third quartile at 60; "slow" at 200 and 400.
double drawCompletion(Random &random, bool fast) {
    constexpr double THIRD_QUARTILE = 0.67449; // of the standard normal distribution
    double spread = std::log(fast ? 3 : 2) / THIRD_QUARTILE;
    return (fast ? 20 : 200) * std::exp(spread * random.normal());
}

double meanWait(Random &random, bool fast) {
    constexpr int DRAWS = 20000;
    double sum = 0;
    for (int i = 0; i < DRAWS; i++)
        sum += std::min<double>(drawCompletion(random, fast), TICKS_PER_TIMEOUT);
    return sum / DRAWS;
}

// The slot that was freed last is used first, as an allocator would do it.
Schedule makeSchedule(const Case &with, Nanos timeout) {
    require(with.distribution == "fast" || with.distribution == "slow", "no such distribution");
    bool fast = with.distribution == "fast";
    Random random(with.seed);
    double gap = ratio(meanWait(random, fast), with.timers), time = 0;
    Schedule schedule;
    std::vector<Slot> unused;
    for (size_t tick = 0; tick < TICKS; tick++) {
        for (Op op : schedule.ticks[tick].completions) unused.push_back(op.slot);
        while (time < static_cast<double>(tick + 1)) {
            if (unused.empty()) unused.push_back(schedule.slots++);
            Op op{unused.back(), timeout};
            unused.pop_back();
            schedule.ticks[tick].arrivals.push_back(op);
            // A request that is well past its timeout is given up, which frees its slot.
            double takes = std::min(drawCompletion(random, fast), 1.25 * TICKS_PER_TIMEOUT);
            size_t done = std::max(tick + 1, static_cast<size_t>(time + takes));
            if (done < TICKS) schedule.ticks[done].completions.push_back(op);
            time += gap * random.exponential();
        }
    }
    return schedule;
}

Figures rpc(const Case &with) {
    Nanos tickLength = with.duration / Nanos{TICKS},
          timeout = tickLength * Nanos{TICKS_PER_TIMEOUT};
    Schedule schedule = makeSchedule(with, timeout);
    auto engine = makeEngine(with, {schedule.slots, {timeout}});
    std::vector<bool> timedOut(schedule.slots);
    size_t created = 0, cancelled = 0, fired = 0;
    engine->onTimer = [&](Slot slot) {
        timedOut[slot] = true;
        fired++;
    };
    Tick *tick = schedule.ticks.data();
    Ticker ticker(*engine, [&] {
        size_t inTime = 0;
        for (Op op : tick->completions) {
            if (!timedOut[op.slot]) tick->completions[inTime++] = op;
            timedOut[op.slot] = false;
        }
        engine->apply(Action::Cancel, tick->completions.data(), inTime);
        engine->apply(Action::Create, tick->arrivals);
        cancelled += inTime;
        created += tick->arrivals.size();
    });

    Nanos next = wallNow(), spent = 0;
    size_t requests = 0;
    for (size_t index = 0; index < TICKS; index++, tick++) {
        waitUntil(next += tickLength);
        Nanos took = timeOf([&] { engine->pass(true); });
        if (wallNow() - next > timeout + 200 * MILLISECOND) throw TooSlow();
        if (index < TICKS_PER_TIMEOUT) continue;
        spent += took;
        requests += tick->arrivals.size();
    }
    engine->requireWaiting(created - cancelled - fired);
    return {{"cost[ns]", ratio(spent, std::max<size_t>(requests, 1))},
            {"timed_out[%]", 100 * ratio(fired, std::max<size_t>(fired + cancelled, 1))}};
}

const bool added = addWorkload("rpc", rpc);

} // namespace
