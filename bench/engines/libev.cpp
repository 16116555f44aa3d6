// libev. A timer is moved with ev_timer_again: method 2 of "Be smart about timeouts" in its manual.
// Links: -l:libev.a
#include "libev.h"

namespace {

class Libev final : public LibevLoop<Libev> {
public:
    explicit Libev(const EngineSetup &setup) : handles(setup.slots, setup.inConnections) {
        for (Slot slot = 0; slot < setup.slots; slot++) {
            ev_init(&handles[slot], fire);
            handles[slot].data = asData(slot);
        }
    }

    void create(Op op) { startOnce(&handles[op.slot], seconds(op.delay)); }
    void cancel(Op op) { ev_timer_stop(loop, &handles[op.slot]); }

    void move(Op op) {
        ev_timer *timer = &handles[op.slot];
        timer->repeat = seconds(op.delay);
        ev_timer_again(loop, timer);
        timer->repeat = 0; // it is to fire once
    }

    size_t countWaiting() const override {
        return handles.count([](const ev_timer &timer) { return timer.active; });
    }

    Handles<ev_timer> handles;

private:
    static void fire(struct ev_loop *of, ev_timer *timer, int) {
        owner(of).onTimer(slotIn(timer->data));
    }
};

const bool added = Libev::add("libev");

} // namespace
