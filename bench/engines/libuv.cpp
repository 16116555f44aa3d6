// libuv. Its timers take whole milliseconds, so a delay is rounded up.
// Links: -l:libuv_a.a
#include "engine.h"

#include <uv.h>

namespace {

class Libuv final : public EngineOf<Libuv> {
public:
    explicit Libuv(const EngineSetup &setup) : handles(setup.slots, setup.inConnections) {
        require(uv_loop_init(&loop) == 0, "libuv cannot make a loop");
        loop.data = this;
        for (Slot slot = 0; slot < setup.slots; slot++) {
            uv_timer_init(&loop, &handles[slot]);
            handles[slot].data = asData(slot);
        }
    }

    ~Libuv() override {
        uv_walk(
            &loop, [](uv_handle_t *handle, void *) { uv_close(handle, nullptr); }, nullptr);
        uv_run(&loop, UV_RUN_NOWAIT);
        uv_loop_close(&loop);
    }

    void create(Op op) {
        auto milliseconds = static_cast<uint64_t>(dividedUp(op.delay, MILLISECOND));
        expect(uv_timer_start(&handles[op.slot], fire, milliseconds, 0) == 0);
    }

    void cancel(Op op) { uv_timer_stop(&handles[op.slot]); }
    void move(Op op) { create(op); } // uv_timer_again makes this same call

    void addReader(int fd, Handler *handler) override {
        auto run = [](uv_poll_t *poll, int, int) { (*static_cast<Handler *>(poll->data))(); };
        uv_poll_t *reader = &readers.emplace_back();
        require(uv_poll_init(&loop, reader, fd) == 0, "libuv cannot watch a descriptor");
        reader->data = handler;
        expect(uv_poll_start(reader, UV_READABLE, run) == 0);
    }

    void runPass(bool mayBlock) override { uv_run(&loop, mayBlock ? UV_RUN_ONCE : UV_RUN_NOWAIT); }
    void updateNow() override { uv_update_time(&loop); }

    size_t countWaiting() const override {
        return handles.count([](const uv_timer_t &timer) {
            return uv_is_active(reinterpret_cast<const uv_handle_t *>(&timer));
        });
    }

    Handles<uv_timer_t> handles;

private:
    static void fire(uv_timer_t *timer) {
        auto &self = *static_cast<Libuv *>(timer->loop->data);
        self.onTimer(slotIn(timer->data));
    }

    uv_loop_t loop{};
    std::deque<uv_poll_t> readers;
};

const bool added = addPeer<Libuv>("libuv", uv_version_string());

} // namespace
