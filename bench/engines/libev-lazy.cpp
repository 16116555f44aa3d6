// Method 3 of "Be smart about timeouts" in libev's manual. A push only notes the new deadline.
// The timer runs at the old one, and starts itself again for the time that is left.
// Links: -l:libev.a
#include "libev.h"

#include <cmath>

namespace {

struct LazyTimer {
    double deadline; // infinite while the timer is not waiting
    ev_timer timer;
};

class LibevLazy final : public LibevLoop<LibevLazy> {
public:
    explicit LibevLazy(const EngineSetup &setup) : handles(setup.slots, setup.inConnections) {
        for (Slot slot = 0; slot < setup.slots; slot++) {
            handles[slot].deadline = INFINITY;
            ev_init(&handles[slot].timer, fire);
            handles[slot].timer.data = asData(slot);
        }
    }

    void create(Op op) {
        handles[op.slot].deadline = ev_now(loop) + seconds(op.delay);
        startOnce(&handles[op.slot].timer, seconds(op.delay));
    }

    void cancel(Op op) {
        handles[op.slot].deadline = INFINITY;
        ev_timer_stop(loop, &handles[op.slot].timer);
    }

    // Only a deadline that comes nearer needs the timer itself to move.
    void move(Op op) {
        double deadline = ev_now(loop) + seconds(op.delay);
        if (deadline < handles[op.slot].deadline) return cancel(op), create(op);
        handles[op.slot].deadline = deadline;
    }

    size_t countWaiting() const override {
        return handles.count([](const LazyTimer &lazy) { return lazy.timer.active; });
    }

    Handles<LazyTimer> handles;

private:
    static void fire(struct ev_loop *of, ev_timer *timer, int) {
        LibevLazy &self = owner(of);
        Slot slot = slotIn(timer->data);
        double left = self.handles[slot].deadline - ev_now(of);
        if (left > 0) return self.startOnce(timer, left);
        self.handles[slot].deadline = INFINITY;
        self.onTimer(slot);
    }
};

const bool added = LibevLazy::add("libev-lazy");

} // namespace
