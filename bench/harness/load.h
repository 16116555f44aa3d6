// What keeps a loop busy: socket traffic, or one descriptor that is always ready.
#pragma once

#include "engine.h"

// Runs the handler once in every pass, with no I/O. Workloads make their calls from there, because
// that is where a program makes them, and where libevent's clock is cached.
void onEveryPass(Engine &engine, Engine::Handler handler);

// Gives a loop a descriptor that is never ready, so that no engine can leave out its poll.
void watchQuietDescriptor(Engine &engine);

// The two ends of a connection.
struct Sockets {
    int served, client;
};

// They are opened at the first call, and last until the process ends.
const std::vector<Sockets> &socketsFor(const Case &with);

// Connections with one end in the loop. In each round the next `active` of them get a message,
// which the handler reads and writes back.
class Load {
public:
    Load(Engine &loop, const Case &with);

    void round() { send(), serve(), collect(); }

    void send();
    // One pass. A peer that takes only so many events from a poll gets more passes.
    void serve();
    // Checks the echoes.
    void collect();

    // Hooks in the handler: before its read, after its read, and after its write.
    Engine::Handler beforeIo, afterRead, afterIo;
    size_t unserved = 0; // messages of this round that are still to be echoed

private:
    void echo(int fd);
    Sockets inRound(size_t index) const { return pairs[order[(first + index) % pairs.size()]]; }

    Engine &engine;
    const std::vector<Sockets> &pairs;
    std::vector<uint32_t> order;
    size_t active, first = 0;
    char mark = 0; // differs from round to round
};
