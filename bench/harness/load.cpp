#include "load.h"
#include "random.h"
#include "tcp.h"

#include <sys/eventfd.h>

using Message = std::array<char, 64>;
constexpr auto MESSAGE_BYTES = static_cast<ssize_t>(sizeof(Message));

void onEveryPass(Engine &engine, Engine::Handler handler) {
    engine.watch(checked(eventfd(1, EFD_NONBLOCK), "eventfd"), std::move(handler));
}

void watchQuietDescriptor(Engine &engine) {
    static int quiet = checked(eventfd(0, EFD_NONBLOCK), "eventfd");
    engine.watch(quiet, {});
    engine.pass(false); // libev and libuv register descriptors in their first pass
}

const std::vector<Sockets> &socketsFor(const Case &with) {
    static std::vector<Sockets> made;
    if (!made.empty()) return made;
    bool overTcp = with.transport == "tcp";
    require(overTcp || with.transport == "socketpair", "no such transport");
    sockaddr_in address{};
    int listener = overTcp ? listenOnLoopback(address) : -1;
    while (made.size() < with.sockets) {
        int ends[2];
        if (overTcp) {
            ends[1] = connectTo(address); // blocking, as the kernel may deliver an echo late
            ends[0] = checked(accept4(listener, nullptr, nullptr, SOCK_NONBLOCK), "accept");
            sendAtOnce(ends[0]);
        } else {
            checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends), "socketpair");
        }
        made.push_back({ends[0], ends[1]});
    }
    return made;
}

Load::Load(Engine &loop, const Case &with)
    : engine(loop), pairs(socketsFor(with)), order(Random(with.seed).order(with.sockets)),
      active(with.active) {
    require(active > 0 && active <= with.sockets, "the load needs from 1 to all sockets active");
    for (Sockets pair : pairs) {
        Message leftOver; // from a process that was ended in the middle of a pass
        for (int fd : {pair.served, pair.client})
            recv(fd, leftOver.data(), leftOver.size(), MSG_DONTWAIT);
        engine.watch(pair.served, [this, pair] { echo(pair.served); });
    }
    round(); // libev and libuv register descriptors in their first pass
}

void Load::send() {
    Message message;
    message.fill(++mark);
    first += active;
    for (unserved = 0; unserved < active; unserved++)
        checked(write(inRound(unserved).client, message.data(), message.size()), "write");
}

void Load::serve() {
    while (unserved > 0) engine.pass(true);
}

void Load::collect() {
    for (size_t index = 0; index < active; index++) {
        Message message;
        ssize_t bytes = read(inRound(index).client, message.data(), message.size());
        require(bytes == MESSAGE_BYTES && message.back() == mark, "a message was not echoed");
    }
}

void Load::echo(int fd) {
    Message message;
    if (beforeIo) beforeIo();
    ssize_t bytes = checked(read(fd, message.data(), message.size()), "read");
    if (afterRead) afterRead();
    checked(write(fd, message.data(), static_cast<size_t>(bytes)), "write");
    unserved--;
    if (afterIo) afterIo();
}
