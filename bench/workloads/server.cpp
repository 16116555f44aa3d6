// A TCP echo server on loopback with one idle timeout per connection, loaded at a fixed rate from
// a second process.
//
// The timeout is a third of the duration, so postponed timers come up. A connection that times out
// gets a new timeout and stays open, which keeps their number steady.
#include "client.h"
#include "delays.h"

#include <deque>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

namespace {

int listenOnLoopback(sockaddr_in &address) {
    int listener = checked(socket(AF_INET, SOCK_STREAM, 0), "socket");
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto *generic = reinterpret_cast<sockaddr *>(&address);
    socklen_t size = sizeof address;
    checked(bind(listener, generic, size), "bind");
    checked(listen(listener, SOMAXCONN), "listen");
    checked(getsockname(listener, generic, &size), "getsockname");
    return listener;
}

Figures server(const Case &with) {
    Nanos timeout = with.duration / 3;
    sockaddr_in address{};
    int listener = listenOnLoopback(address);
    Client client(with, address);

    auto engine = makeEngine(with, {with.timers, {timeout}});
    size_t bytes = 0, expected = client.requests() * REQUEST_BYTES;
    auto echo = [&](int fd, Slot slot) {
        char buffer[4096];
        ssize_t got = checked(read(fd, buffer, sizeof buffer), "read");
        require(got > 0, "the client closed a connection");
        require(write(fd, buffer, static_cast<size_t>(got)) == got, "a reply did not fit");
        bytes += static_cast<size_t>(got);
        engine->apply(Action::Move, {slot, timeout});
    };
    std::deque<Engine::Handler> handlers;
    for (Slot slot = 0; slot < with.timers; slot++) {
        int fd = checked(accept4(listener, nullptr, nullptr, SOCK_NONBLOCK), "accept");
        sendAtOnce(fd);
        engine->watch(fd, &handlers.emplace_back([&echo, fd, slot] { echo(fd, slot); }));
    }
    engine->onTimer = [&](Slot slot) { engine->apply(Action::Move, {slot, timeout}); };
    // Connections open over time, so their first timeouts do not fall together.
    Nanos opened = 0, gap = timeout / static_cast<Nanos>(with.timers);
    fill(*engine, with.timers, [&] { return opened += gap; });
    engine->pass(false);

    client.start();
    Nanos start = cpuNow();
    while (bytes < expected) engine->pass(true);
    Nanos spent = cpuNow() - start;

    std::vector<Nanos> latencies = client.finish();
    engine->requireWaiting(with.timers);
    Figures figures{{"throughput[req/cpu-s]", ratio(client.requests(), ratio(spent, SECOND))}};
    addPercentiles(figures, "latency", latencies);
    return figures;
}

const bool added = addWorkload("server", server);

} // namespace
