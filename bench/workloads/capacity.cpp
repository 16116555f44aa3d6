// How many requests a second a saturated TCP echo server answers while n timers wait.
#include "echo.h"
#include "searches.h"

namespace {

// A server that is on its processor for less of the time was waiting for the client, or for the
// machine's other work. Such a round is tried again.
constexpr double BUSY_PERCENT = 90;
constexpr int TRIES = 3;

// In whole passes, so that one that outlasts the duration is still measured exactly.
void serveFor(EchoServer &server, Nanos duration) {
    size_t before = server.served();
    repeatFor(duration, [&] {
        do server.engine->pass(true);
        while (server.served() == before);
    });
}

Figures measure(EchoServer &server, Nanos duration) {
    server.startClient();
    serveFor(server, duration / 5);
    server.startMeasuring();
    size_t before = server.served();
    Nanos wallStart = wallNow(), cpuStart = cpuNow();
    serveFor(server, duration);
    Nanos cpu = cpuNow() - cpuStart, wall = wallNow() - wallStart;
    Figures figures{{"throughput[req/s]", ratio(server.served() - before, ratio(wall, SECOND))},
                    {"busy[%]", 100 * ratio(cpu, wall)}};
    std::vector<Nanos> latencies = server.stopClient();
    addPercentiles(figures, "latency", latencies);
    return figures;
}

Figures capacity(const Case &with) {
    bool replaces = with.distribution == "replace";
    require(replaces || with.distribution == "waiting", "no such distribution");
    settingUp = 1;
    EchoServer server(with, {with.timers, {}}, with.connections, 0);
    Engine &engine = *server.engine;
    Case uniform = with;
    uniform.distribution = "uniform";
    Delays delays(uniform);
    fillCheaply(engine, with, delays);
    engine.pass(false);
    Random victims(~with.seed);
    if (replaces)
        server.afterReply = [&](Slot) {
            engine.apply(Action::Replace, {victims.below(with.timers), delays.next()});
        };

    auto busiestTry = [&] {
        Figures best = measure(server, with.duration);
        for (int tried = 1; tried < TRIES && best["busy[%]"] < BUSY_PERCENT; tried++)
            if (Figures next = measure(server, with.duration); next["busy[%]"] > best["busy[%]"])
                best = next;
        return best;
    };
    eachRound(with, busiestTry, [&] { audit(engine, with.timers); });
}

const bool added = addWorkload("capacity", {capacity, SetUp::Once});

} // namespace
