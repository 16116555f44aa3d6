// libev's loop on epoll, for the engines that build their timers on it.
#pragma once

#include "child.h"
#include "engine.h"

#include <cstdlib>
#include <ev.h>

template <class Timers>
class LibevLoop : public EngineOf<Timers> {
public:
    ~LibevLoop() override { ev_loop_destroy(loop); }

    void addReader(int fd, Engine::Handler *handler) override {
        ev_io *reader = &readers.emplace_back();
        ev_io_init(reader, handle, fd, EV_READ);
        reader->data = handler;
        ev_io_start(loop, reader);
    }

    void runPass(bool mayBlock) override { ev_run(loop, mayBlock ? EVRUN_ONCE : EVRUN_NOWAIT); }
    void updateNow() override { ev_now_update(loop); }

    static bool add(const char *name) {
        return addPeer<Timers>(name, std::to_string(ev_version_major()) + "." +
                                         std::to_string(ev_version_minor()));
    }

protected:
    LibevLoop() {
        ev_set_allocator(reallocate);
        loop = ev_loop_new(unsigned{EVBACKEND_EPOLL} | EVFLAG_NOENV);
        require(loop != nullptr, "libev cannot make an epoll loop");
        ev_set_userdata(loop, this);
    }

    static double seconds(Nanos delay) { return static_cast<double>(delay) * 1e-9; }

    static Timers &owner(struct ev_loop *of) {
        return static_cast<Timers &>(*static_cast<LibevLoop *>(ev_userdata(of)));
    }

    void startOnce(ev_timer *timer, double delay) {
        ev_timer_set(timer, delay, 0.);
        ev_timer_start(loop, timer);
    }

    struct ev_loop *loop;

private:
    static void handle(struct ev_loop *, ev_io *reader, int) {
        (*static_cast<Engine::Handler *>(reader->data))();
    }

    // libev would abort when memory runs out. This ends the process with the cause.
    static void *reallocate(void *old, long size) noexcept {
        if (size == 0) return free(old), nullptr;
        void *memory = realloc(old, static_cast<size_t>(size));
        if (!memory) Child::end(Status::NoMemory);
        return memory;
    }

    std::deque<ev_io> readers;
};
