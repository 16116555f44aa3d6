// What a server's timers add to a request, on a simulated clock: the CPU time of passes with the
// timer calls, less that of passes without, in short alternating spans.
//
// The passes without calls run on a second loop, which holds one timer. So whatever the first loop
// defers, and whenever it gets round to it, the work lands in a span with calls.
#include "load.h"
#include "mix.h"
#include "simulated_clock.h"

#include <set>

namespace {

// A named distribution's timeouts are so many requests for each connection.
Mix mixOf(const Case &with) {
    const std::map<std::string, std::tuple<Action, size_t, size_t>> byName{
        {"idle", {Action::Move, 2, 2}},
        {"busy", {Action::Move, 10, 10}},
        {"cancel", {Action::Replace, 4, 4}},
        {"varied", {Action::Replace, 2, 6}}};
    Mix mix{with.mix, with.timers, with.active, with.rate > 0 ? with.rate : 50000};
    require(mix.requestsPerPass > 0, "a pass must serve at least one request");
    if (with.distribution == "mix" && !mix.entries.empty()) return mix;
    require(byName.count(with.distribution), "no such distribution");
    auto [push, shortest, longest] = byName.at(with.distribution);
    mix.entries = {{true, {mix.timeOf(shortest * with.timers), mix.timeOf(longest * with.timers)}}};
    mix.push = push;
    return mix;
}

EngineSetup setupFor(const Mix &mix, size_t slots) {
    EngineSetup setup = inRecords(slots);
    std::set<Nanos> fixed;
    for (const MixEntry &entry : mix.entries) {
        if (entry.delay.low == entry.delay.high) fixed.insert(entry.delay.low);
        setup.otherDelays |= entry.delay.low != entry.delay.high;
    }
    setup.fixedDelays.assign(fixed.begin(), fixed.end());
    return setup;
}

class Server {
public:
    explicit Server(const Case &with)
        : mix(mixOf(with)), clock(with.seed), timed(mix, with.seed), baseline(mix, ~with.seed),
          slots(static_cast<Slot>(timed.script.connectionSlots + timed.script.requestSlots)) {
        timed.engine = makeEngine(with, setupFor(mix, slots + 1));
        records = &timed.engine->records();
        timed.engine->onTimer = [this](Slot slot) { fire(slot); };

        baseline.engine = makeEngine(with, setupFor(mix, 1));
        baseline.engine->onTimer = [this](Slot) { fired++; };
        baseline.engine->apply(Action::Create, {0, 1000 * SECOND});
        clock.now += 1001 * SECOND;
        baseline.engine->pass(false);
        verify(fired == 1, "a timer that was due on the simulated clock did not run");
        timed.engine->updateNow();
        // A poll with a time limit costs more than one without, so both loops always have a timer.
        baseline.engine->startFarTimer(0);
        if (hasFarTimer()) timed.engine->startFarTimer(slots);
        for (Side *side : {&timed, &baseline})
            onEveryPass(*side->engine, [this, side] { serve(*side); });
        startAndAge();
    }

    // Goes through the longest delay, as many whole times as use up `duration`.
    Figures measure(Nanos duration) {
        // Short, so that both kinds of span see the machine at one speed. A system call can cost 50
        // times what the timers add, so a drift of 2% between them would be the whole figure.
        constexpr size_t REQUESTS_PER_SPAN = 80;
        size_t passes = 1 + (REQUESTS_PER_SPAN - 1) / mix.requestsPerPass;
        auto span = [&](Side &side) { return run(side, passes, mix.requestsPerPass); };
        span(baseline), span(timed); // others may have had the caches

        size_t period = mix.requestsIn(mix.longestDelay());
        int spansPerBaseline = period < 1000000 ? 2 : 6; // a long run needs a smaller share
        Nanos added = 0, end = cpuNow() + duration;
        size_t first = requests, goal = requests;
        fired = 0;
        do {
            for (goal = std::max(goal + period, requests + 1); requests < goal;) {
                for (int done = 0; done < spansPerBaseline; done++) added += span(timed);
                added -= spansPerBaseline * span(baseline);
            }
        } while (cpuNow() < end);

        waiting = records->countDueFrom(clock.now - slack);
        return {{"cost[ns]", resolvable(ratio(added, requests - first))},
                {"samples[count]", requests - first},
                {"fired[timers/request]", ratio(fired, requests - first)},
                {"waiting[timers]", waiting}};
    }

    void finish() { audit(*timed.engine, waiting + hasFarTimer()); }

private:
    struct Side {
        Side(const Mix &of, uint64_t seed) : script(of, seed) {}

        Script script;
        std::unique_ptr<Engine> engine;
    };

    bool hasFarTimer() const { return timed.script.connectionTimers == 0; }

    void startConnectionTimer(Action action, Slot slot) {
        Nanos delay = timed.script.delayOf(slot);
        records->connection(slot).due = clock.now + delay;
        timed.engine->apply(action, {slot, delay});
    }

    void fire(Slot slot) {
        fired++;
        records->connection(slot).ranBetween(clock.now - slack, clock.now + slack);
        if (slot < timed.script.connectionTimers) startConnectionTimer(Action::Move, slot);
    }

    // Starts the connections' timers, and goes through the longest delay. The starts are spread
    // over it, or the timers would come up in waves. Ageing saves time with larger passes and no
    // reads.
    void startAndAge() {
        Script &script = timed.script;
        Nanos longest = mix.longestDelay();
        start = clock.now;
        for (Slot slot = 0; slot < script.connectionTimers; slot++) {
            if (slot % (script.connectionTimers / 4096 + 1) == 0) {
                double done = ratio(slot, script.connectionTimers);
                clock.now = start + static_cast<Nanos>(done * static_cast<double>(longest));
                timed.engine->updateNow();
            }
            startConnectionTimer(Action::Create, slot);
        }
        start = clock.now;
        size_t period = mix.requestsIn(longest);
        size_t large = std::max(mix.requestsPerPass, std::min(period / 256, Script::LARGE_PASS));
        size_t passes = 1 + 400 / large;
        script.reads = false;
        Nanos usualSlack = mix.timeOf(script.grace);
        // No pass came between the starts, so the first ones may find timers long overdue.
        for (slack = usualSlack + longest; requests <= period; slack = usualSlack) {
            run(timed, passes, large);
            if (script.requestSlots) baseline.script.write(passes, large);
        }
        script.reads = true;
    }

    void serve(const Side &side) {
        const Step *steps = side.script.steps.data();
        size_t from = passesServed ? side.script.passEnds[passesServed - 1] : 0;
        size_t to = side.script.passEnds[passesServed++];
        timed.engine->play(steps + from, steps + to, clock.now, &side == &timed);
        requests += &side == &timed ? requestsEach : 0;
        clock.now = start + static_cast<Nanos>(ratio(requests, mix.rate) * SECOND);
    }

    Nanos run(Side &side, size_t passes, size_t requestsPerPass) {
        side.script.write(passes, requestsPerPass);
        passesServed = 0;
        requestsEach = requestsPerPass;
        Nanos before = cpuNow();
        for (size_t pass = 0; pass < passes; pass++) side.engine->pass(true);
        Nanos spent = cpuNow() - before;
        verify(passesServed == passes, "a pass did not run the handler once");
        return spent;
    }

    Mix mix;
    SimulatedClock clock;
    Side timed, baseline;
    Slot slots; // also the slot of the far timer
    const Records *records;
    size_t passesServed = 0, requestsEach = 0, requests = 0, fired = 0, waiting = 0;
    Nanos start = 0, slack = 0;
};

Figures steady(const Case &with) {
    settingUp = 1;
    Server server(with);
    auto measure = [&] { return server.measure(with.duration); };
    eachRound(with, measure, [&] { server.finish(); });
}

const bool added = addWorkload("steady", {steady, SetUp::OnceIfLarge});

} // namespace
