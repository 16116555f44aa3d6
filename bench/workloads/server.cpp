// A TCP echo server on loopback with one idle timeout per connection, loaded at a fixed rate from
// a second process.
//
// By default the timeout is four times a connection's mean silence, and at least 100 ms. A
// connection that times out gets a new timeout and stays open, which keeps their number steady.
#include "echo.h"
#include "random.h"

namespace {

constexpr Nanos SILENCES_PER_TIMEOUT = 4;

// As in a server that has been up for long: each timer has been pushed back since it was inserted,
// so postponed timers come up from the start.
void startTimeouts(Engine &engine, const Case &with, Nanos timeout) {
    Random random(~with.seed);
    for (Slot slot = 0; slot < with.timers; slot++) {
        double silence = std::min(random.exponential() / SILENCES_PER_TIMEOUT, 0.99);
        auto left = static_cast<Nanos>(static_cast<double>(timeout) * (1 - silence));
        engine.updateNow();
        engine.apply(Action::Create, {slot, random.between(1, left)});
        engine.apply(Action::Move, {slot, left});
    }
}

Figures server(const Case &with) {
    double rate = with.rate > 0 ? with.rate : 20000;
    auto meanSilence = static_cast<Nanos>(ratio(with.timers, rate) * SECOND);
    Nanos usual = std::max(SILENCES_PER_TIMEOUT * meanSilence, 100 * MILLISECOND);
    Nanos timeout = with.timeout ? with.timeout : usual;
    EchoServer server(with, {with.timers, {timeout}}, with.timers, rate);
    Engine &engine = *server.engine;
    engine.onTimer = server.afterReply = [&](Slot slot) {
        engine.apply(Action::Move, {slot, timeout});
    };
    startTimeouts(engine, with, timeout);
    engine.pass(false);

    server.startClient();
    Nanos start = cpuNow();
    while (server.served() < server.requests) engine.pass(true);
    Nanos spent = cpuNow() - start;

    std::vector<Nanos> latencies = server.stopClient();
    audit(engine, with.timers);
    Figures figures{{"throughput[req/cpu-s]", ratio(server.requests, ratio(spent, SECOND))}};
    addPercentiles(figures, "latency", latencies);
    return figures;
}

const bool added = addWorkload("server", {server});

} // namespace
