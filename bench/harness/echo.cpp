#include "echo.h"
#include "random.h"
#include "tcp.h"

#include <sched.h>
#include <sys/epoll.h>
#include <sys/mman.h>

namespace {

// The first word is the time at which the request was due to be sent.
using Request = std::array<Nanos, 8>;

// Moves to the first or second of the processors that the process may use.
void pinTo(int choice) {
    cpu_set_t allowed, chosen;
    checked(sched_getaffinity(0, sizeof allowed, &allowed), "sched_getaffinity");
    if (CPU_COUNT(&allowed) < 2) return;
    size_t cpu = 0;
    while (!CPU_ISSET(cpu, &allowed) || choice-- > 0) cpu++;
    CPU_ZERO(&chosen);
    CPU_SET(cpu, &chosen);
    checked(sched_setaffinity(0, sizeof chosen, &chosen), "sched_setaffinity");
}

} // namespace

// It polls without sleeping, so that its own wake-ups are not in the latency.
class EchoServer::Client {
public:
    Client(const sockaddr_in &server, size_t count, bool edgeTriggered)
        : connections(count), events(count) {
        for (Connection &connection : connections) {
            connection.fd = connectTo(server);
            epoll_event event{EPOLLIN | (edgeTriggered ? EPOLLET : 0U), {&connection}};
            checked(epoll_ctl(poller, EPOLL_CTL_ADD, connection.fd, &event), "epoll_ctl");
        }
    }

    // Latency counts from when a request was due, so a stall is charged to each one that it delays.
    void sendAtRate(size_t count, double rate, Random random) {
        Nanos start = wallNow();
        for (size_t sent = 0; latencies.size() < count;) {
            Nanos due = start + static_cast<Nanos>(ratio(sent, rate) * SECOND);
            if (sent < count && wallNow() >= due)
                send(connections[random.below(connections.size())], due), sent++;
            forEachReady([&](const Connection &connection) {
                Request reply;
                ssize_t bytes = recv(connection.fd, &reply, sizeof reply, MSG_WAITALL);
                require(bytes == ssize_t{sizeof reply}, "a reply was incomplete");
                latencies.push_back(wallNow() - reply[0]);
            });
        }
    }

    // The client must be the faster side, so it does less than the server: each edge is one reply,
    // and it discards several with one call. Requests stay in flight from one round to the next.
    void saturate(const std::atomic<Phase> &shared) {
        constexpr size_t MOST_UNREAD = 16;
        for (Connection &connection : connections)
            if (!std::exchange(connection.sentAt, wallNow())) send(connection, 0);
        for (bool last = false; !last;) {
            last = shared == Phase::Stopped;
            forEachReady([&](Connection &connection) {
                Nanos now = wallNow(), sentAt = std::exchange(connection.sentAt, now);
                if (shared != Phase::WarmingUp) latencies.push_back(now - sentAt);
                if (++connection.unread == MOST_UNREAD) discardReplies(connection);
                send(connection, now);
            });
        }
    }

    std::vector<Nanos> latencies;

private:
    struct Connection {
        int fd = -1;
        Nanos sentAt = 0;
        size_t unread = 0;
    };

    static void send(const Connection &connection, Nanos due) {
        Request request{due};
        checked(::send(connection.fd, &request, sizeof request, MSG_NOSIGNAL), "send");
    }

    static void discardReplies(Connection &connection) {
        size_t bytes = std::exchange(connection.unread, 0) * sizeof(Request);
        ssize_t got = recv(connection.fd, nullptr, bytes, MSG_TRUNC | MSG_DONTWAIT);
        require(got == static_cast<ssize_t>(bytes), "a reply is missing");
    }

    template <class Handle>
    void forEachReady(Handle &&handle) {
        int ready = epoll_wait(poller, events.data(), static_cast<int>(events.size()), 0);
        for (auto event = events.begin(); ready-- > 0; event++)
            handle(*static_cast<Connection *>(event->data.ptr));
    }

    int poller = checked(epoll_create1(0), "epoll_create1");
    std::vector<Connection> connections;
    std::vector<epoll_event> events;
};

EchoServer::EchoServer(const Case &with, EngineSetup setup, size_t connections, double rate)
    : requests(static_cast<size_t>(std::ceil(ratio(with.duration, SECOND) * rate))) {
    require(connections > 0, "the server needs a connection");
    void *shared =
        mmap(nullptr, sizeof *phase, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    checked(shared == MAP_FAILED ? -1 : 0, "mmap");
    phase = new (shared) std::atomic<Phase>(Phase::Stopped);
    sockaddr_in address{};
    int listener = listenOnLoopback(address);
    client.emplace([&]() -> std::string {
        pinTo(1);
        Client own(address, connections, rate == 0);
        for (;;) {
            Child::answerAndPause(asBytes(own.latencies));
            own.latencies.clear();
            own.latencies.reserve(static_cast<size_t>(with.duration / MICROSECOND));
            rate > 0 ? own.sendAtRate(requests, rate, Random(with.seed)) : own.saturate(*phase);
        }
    });

    setup.descriptors += connections;
    engine = makeEngine(with, setup);
    for (Slot connection = 0; connection < connections; connection++) {
        int fd = checked(accept(listener, nullptr, nullptr), "accept");
        sendAtOnce(fd);
        engine->watch(fd, [this, fd, connection] { echo(fd, connection); });
    }
    client->answer();
}

void EchoServer::startClient() {
    pinTo(0);
    *phase = Phase::WarmingUp;
    client->resume();
}

std::vector<Nanos> EchoServer::stopClient() {
    *phase = Phase::Stopped;
    return numbersIn(client->answer());
}

size_t EchoServer::served() const {
    return bytesServed / sizeof(Request);
}

void EchoServer::echo(int fd, Slot connection) {
    char buffer[4096];
    ssize_t got = checked(read(fd, buffer, sizeof buffer), "read");
    require(got > 0, "the client closed a connection");
    require(write(fd, buffer, static_cast<size_t>(got)) == got, "a reply did not fit");
    bytesServed += static_cast<size_t>(got);
    afterReply(connection);
}
