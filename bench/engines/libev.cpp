// libev on epoll. A timer is moved with ev_timer_again, as its manual advises.
#include "engine.h"

#include <deque>
#include <ev.h>

namespace {

class Libev final : public Engine {
public:
    explicit Libev(const EngineSetup &setup)
        : loop(ev_loop_new(unsigned{EVBACKEND_EPOLL} | EVFLAG_NOENV)), timers(setup.slots) {
        require(loop != nullptr, "libev cannot make an epoll loop");
        ev_set_userdata(loop, this);
        for (ev_timer &timer : timers) ev_init(&timer, fire);
    }

    void create(Op op) {
        ev_timer *timer = &timers[op.slot];
        ev_timer_set(timer, seconds(op.delay), 0.);
        ev_timer_start(loop, timer);
    }

    void cancel(Op op) { ev_timer_stop(loop, &timers[op.slot]); }

    void move(Op op) {
        ev_timer *timer = &timers[op.slot];
        timer->repeat = seconds(op.delay);
        ev_timer_again(loop, timer);
        timer->repeat = 0; // it is to fire once
    }

    void apply(Action action, const Op *ops, size_t count) override {
        applyEach(*this, action, ops, count);
    }

    void watch(int fd, Handler *handler) override {
        ev_io *reader = &readers.emplace_back();
        ev_io_init(reader, handle, fd, EV_READ);
        reader->data = handler;
        ev_io_start(loop, reader);
    }

    void pass(bool mayBlock) override { ev_run(loop, mayBlock ? EVRUN_ONCE : EVRUN_NOWAIT); }
    void updateNow() override { ev_now_update(loop); }

    size_t countWaiting() const override {
        size_t count = 0;
        for (const ev_timer &timer : timers) count += timer.active != 0;
        return count;
    }

private:
    static double seconds(Nanos delay) { return static_cast<double>(delay) * 1e-9; }

    static void handle(struct ev_loop *, ev_io *reader, int) {
        (*static_cast<Handler *>(reader->data))();
    }

    static void fire(struct ev_loop *loop, ev_timer *timer, int) {
        auto &self = *static_cast<Libev *>(ev_userdata(loop));
        self.onTimer(static_cast<Slot>(timer - self.timers.data()));
    }

    struct ev_loop *loop; // lives until the repetition's process ends
    std::vector<ev_timer> timers;
    std::deque<ev_io> readers;
};

const bool added = addEngine<Libev>("libev", std::to_string(ev_version_major()) + "." +
                                                 std::to_string(ev_version_minor()));

} // namespace
