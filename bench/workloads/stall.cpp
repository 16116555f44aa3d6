// The longest that the loop is held up: by one pass with its calls, or by one run of calls. The
// clock is simulated, so every engine meets the same pattern, however slow it or the machine is.
//
// A pause of the machine looks like a stall, but a real stall comes back at the same step. So the
// pattern runs in three fresh processes, and each step counts with the least of its three times.
#include "child.h"
#include "load.h"
#include "searches.h"

namespace {

constexpr size_t CALLS_PER_STEP = 64;
constexpr Nanos MINUTE = 60 * SECOND, HOUR = 60 * MINUTE;

using Steps = std::vector<Nanos>; // the CPU time of each

// Of a pattern in which deadlines come. At most 250,000 timers then run in a second.
Nanos lengthOf(const Case &with) {
    return std::max(100 * MILLISECOND, static_cast<Nanos>(with.timers) * 4 * MICROSECOND);
}

// A loop whose every step is timed. The calls are made from a handler.
class Stage {
public:
    Stage(const Case &with, std::vector<Nanos> sharedDelays)
        : timers(static_cast<Slot>(with.timers)),
          engine(makeEngine(with, {with.timers + 1, std::move(sharedDelays)})) {
        onEveryPass(*engine, [this] { makeCalls(); });
        engine->onTimer = [this](Slot slot) {
            if (slot == timers) engine->apply(Action::Move, {slot, period});
        };
        engine->pass(true);
    }

    Nanos now() const { return clock.now - SimulatedClock::ORIGIN; }

    void passAt(Nanos time) {
        clock.now = SimulatedClock::ORIGIN + time;
        stepStart = cpuNow();
        engine->pass(true);
        endStep();
    }

    void passUntil(Nanos time) {
        while (now() < time) passAt(now() + gap);
    }

    // Makes the call on every `stride`th timer, with a pass for each step.
    template <class Delay>
    void callEach(Action next, Slot stride, Delay &&delay) {
        action = next;
        for (Slot slot = 0; slot < timers; passAt(now() + gap))
            for (; slot < timers && ops.size() < CALLS_PER_STEP; slot += stride)
                ops.push_back({slot, delay()});
    }

    // Makes the call on every timer in one pass, and so at one loop time. Each run of calls is a
    // step of its own, and so is the rest of that pass.
    void callAllAtOnce(Action next, Nanos delay) {
        action = next;
        delayOfAll = delay;
        passAt(now());
    }

    void replaceExtraTimer(Nanos delay) {
        action = Action::Replace;
        ops.assign(CALLS_PER_STEP / 2, {timers, delay});
        passAt(now() + gap);
    }

    void startExtraTimer(Nanos delay) {
        period = delay;
        engine->apply(Action::Create, {timers, delay});
    }

    Steps finish(size_t waiting) {
        audit(*engine, waiting);
        return std::move(steps);
    }

    SimulatedClock clock;
    const Slot timers; // also the slot of one extra timer
    const std::unique_ptr<Engine> engine;
    Nanos gap = 50 * MICROSECOND; // between passes
    Steps steps;

private:
    void endStep() {
        Nanos end = cpuNow();
        steps.push_back(end - stepStart);
    }

    void makeCalls() {
        applyOps();
        for (Slot slot = 0; delayOfAll && slot < timers; applyOps()) {
            endStep();
            while (slot < timers && ops.size() < CALLS_PER_STEP)
                ops.push_back({slot++, delayOfAll});
            stepStart = cpuNow();
        }
        delayOfAll = 0;
    }

    void applyOps() {
        engine->apply(action, ops);
        ops.clear();
    }

    Action action = Action::Create;
    std::vector<Op> ops;
    Nanos period = 0, delayOfAll = 0, stepStart = 0;
};

// Timers due all over the run. Every other one is pushed back, and the rest run.
Steps uniform(const Case &with) {
    Stage stage(with, {LONGEST_DELAY});
    Random random(with.seed);
    Nanos eighth = lengthOf(with) / 8;
    stage.callEach(Action::Create, 1, [&] { return random.between(3 * eighth, 7 * eighth); });
    stage.callEach(Action::Move, 2, [] { return LONGEST_DELAY; });
    stage.passUntil(9 * eighth);
    return stage.finish(with.timers - with.timers / 2);
}

// Timers due in an hour, while one more is replaced often enough to go round any ring of ids.
Steps lap(const Case &with) {
    constexpr size_t REPLACEMENTS_PER_TIMER = 4;
    Stage stage(with, {HOUR, SHORTEST_DELAY});
    stage.gap = 2 * MICROSECOND;
    stage.callEach(Action::Create, 1, [] { return HOUR; });
    stage.startExtraTimer(SHORTEST_DELAY);
    for (size_t done = 0; done < REPLACEMENTS_PER_TIMER * with.timers; done += CALLS_PER_STEP / 2)
        stage.replaceExtraTimer(SHORTEST_DELAY);
    return stage.finish(with.timers + 1);
}

// A periodic timer, and timers with one deadline that are each pushed back before it comes.
Steps postponed(const Case &with) {
    Nanos delay = lengthOf(with) * 7 / 8;
    Stage stage(with, {delay, LONGEST_DELAY});
    stage.startExtraTimer(std::min(100 * MILLISECOND, delay / 10));
    stage.callAllAtOnce(Action::Create, delay);
    stage.callEach(Action::Move, 1, [] { return LONGEST_DELAY; });
    stage.passUntil(lengthOf(with));
    return stage.finish(with.timers + 1);
}

// Timers with one timeout, all pushed back with no pass between. The run ends after their old
// deadlines and before the new one, at which any engine has to run them all in one pass.
Steps pushedAtOnce(const Case &with) {
    Nanos timeout = lengthOf(with) * 5 / 8;
    Stage stage(with, {timeout});
    stage.callEach(Action::Create, 1, [&] { return timeout; });
    Nanos lastDeadline = stage.now() + timeout;
    stage.passUntil(lastDeadline / 2);
    stage.callAllAtOnce(Action::Move, timeout);
    stage.passUntil((lastDeadline + stage.now() + timeout) / 2);
    return stage.finish(with.timers);
}

Steps growingOrShrinking(const Case &with) {
    Stage stage(with, {});
    stage.gap = 0;
    Nanos delay = MINUTE;
    stage.callEach(Action::Create, 1, [&] { return delay += MILLISECOND; });
    if (with.distribution == "growing") return stage.finish(with.timers);
    stage.steps.clear();
    stage.callEach(Action::Cancel, 1, [] { return 0; });
    return stage.finish(0);
}

// Timers due a nanosecond apart. The first few are deleted, and a pass comes just before the next.
Steps crowded(const Case &with) {
    constexpr Nanos FIRST = 400LL << 20; // on the edge of any wheel's narrow buckets
    Stage stage(with, {});
    stage.gap = 0;
    Nanos delay = FIRST;
    stage.callEach(Action::Create, 1, [&] { return delay++; });
    Slot deleted = std::min<Slot>(100, stage.timers);
    for (Slot slot = 0; slot < deleted; slot++) stage.engine->apply(Action::Cancel, {slot, 0});
    stage.steps.clear();
    stage.passAt(FIRST + deleted - 1);
    return stage.finish(with.timers - deleted);
}

// All the timers were pushed back from one minute. These differ in when the passes then come.
Steps afterPushingBack(const Case &with) {
    constexpr Nanos END = 70 * SECOND, FRAME = 10 * MILLISECOND, SOON = 20 * MICROSECOND;
    Stage stage(with, {MINUTE, LONGEST_DELAY});
    stage.callAllAtOnce(Action::Create, MINUTE);
    stage.callAllAtOnce(Action::Move, LONGEST_DELAY);
    stage.steps.clear();
    QueueEngine *queue = asQueue(*stage.engine); // a peer defers nothing, so it asks for no pass
    for (size_t pass = 0; stage.now() < END; pass++) {
        Nanos next = END;
        if (with.distribution == "rare-passes") next = stage.now() + 100 * MILLISECOND;
        if (with.distribution == "frames") next = stage.now() + (pass % 2 ? SOON : FRAME - SOON);
        if (with.distribution == "when-asked" && queue)
            next = std::max(queue->nextDeadline() - SimulatedClock::ORIGIN, stage.now() + SOON);
        stage.passAt(std::min(next, END));
    }
    return stage.finish(with.timers);
}

Figures stall(const Case &with) {
    constexpr int TRIES = 3;
    const std::map<std::string, Steps (*)(const Case &)> patterns{{"uniform", uniform},
                                                                  {"lap", lap},
                                                                  {"postponed", postponed},
                                                                  {"pushed-at-once", pushedAtOnce},
                                                                  {"growing", growingOrShrinking},
                                                                  {"shrinking", growingOrShrinking},
                                                                  {"crowded", crowded},
                                                                  {"when-asked", afterPushingBack},
                                                                  {"rare-passes", afterPushingBack},
                                                                  {"no-passes", afterPushingBack},
                                                                  {"frames", afterPushingBack}};
    require(patterns.count(with.distribution), "no such distribution");
    auto oneTry = [&] { return asBytes(patterns.at(with.distribution)(with)); };
    Steps least = numbersIn(inFreshProcess(with, oneTry));
    for (int tried = 1; tried < TRIES; tried++) {
        Steps steps = numbersIn(inFreshProcess(with, oneTry));
        verify(steps.size() == least.size(), "the pattern did not repeat");
        for (size_t at = 0; at < steps.size(); at++) least[at] = std::min(least[at], steps[at]);
    }
    return {{"stall[us]", ratio(atShare(least, 1), MICROSECOND)}};
}

const bool added = addWorkload("stall", {stall});

} // namespace
