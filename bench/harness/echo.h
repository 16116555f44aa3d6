// A TCP echo server on loopback, and the process that loads it. Where there are two processors,
// each side gets its own.
#pragma once

#include "child.h"
#include "engine.h"

#include <atomic>
#include <optional>

class EchoServer {
public:
    // The client sends `rate` requests a second on random connections, for the case's duration,
    // whether or not the replies keep up. At a rate of 0, each connection always has one in flight.
    EchoServer(const Case &with, EngineSetup setup, size_t connections, double rate);

    void startClient();
    // At a rate of 0, the replies before this call are the warm-up.
    void startMeasuring() { *phase = Phase::Measuring; }
    // Returns the latencies. At a fixed rate, every request must have been answered.
    std::vector<Nanos> stopClient();

    size_t served() const;

    std::unique_ptr<Engine> engine;
    std::function<void(Slot connection)> afterReply = [](Slot) {};
    const size_t requests; // at a fixed rate: how many the client sends

private:
    class Client;
    enum class Phase { WarmingUp, Measuring, Stopped };

    void echo(int fd, Slot connection);

    std::atomic<Phase> *phase; // in memory that the client shares
    std::optional<Child> client;
    size_t bytesServed = 0;
};
