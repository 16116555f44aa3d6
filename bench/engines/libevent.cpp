// libevent without locks. A fixed delay is one of its "common timeouts", which bypass the heap.
// It keeps its cheap, coarse clock except where lateness is measured.
// Links: -l:libevent_core.a -Wl,--wrap=evutil_gettime_monotonic_
#include "engine.h"
#include "simulated_clock.h"

#include <event2/event.h>
#include <event2/event_struct.h>

// libevent's time is cached only inside its loop, and a trace makes its calls between passes. Where
// the clock is free for the other engines, this gives libevent a copy of the time, as its cache
// does.
static timeval freeTime;

extern "C" int __real_evutil_gettime_monotonic_(void *timer, timeval *time);

extern "C" int __wrap_evutil_gettime_monotonic_(void *timer, timeval *time) {
    if (!kernelIsSkipped()) return __real_evutil_gettime_monotonic_(timer, time);
    *time = freeTime;
    return 0;
}

namespace {

class Libevent final : public EngineOf<Libevent> {
public:
    explicit Libevent(const EngineSetup &setup) : handles(setup.slots, setup.inConnections) {
        noteFreeTime();
        event_config *config = event_config_new();
        require(config != nullptr, "libevent cannot make a loop");
        event_config_set_flag(config, EVENT_BASE_FLAG_NOLOCK | EVENT_BASE_FLAG_IGNORE_ENV);
        if (setup.precise) event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER);
        base = event_base_new_with_config(config);
        event_config_free(config);
        require(base != nullptr, "libevent cannot make a loop");
        for (Slot slot = 0; slot < setup.slots; slot++)
            evtimer_assign(&handles[slot], base, fire, asData(slot));
        for (Nanos delay : setup.fixedDelays) {
            if (common.size() == MOST_COMMON_TIMEOUTS) break; // the others use the heap
            timeval duration = asTimeval(delay);
            common.emplace_back(delay, event_base_init_common_timeout(base, &duration));
            expect(common.back().second != nullptr);
        }
        std::sort(common.begin(), common.end());
    }

    ~Libevent() override { event_base_free(base); }

    void create(Op op) {
        auto at = std::partition_point(common.begin(), common.end(),
                                       [&](const auto &of) { return of.first < op.delay; });
        if (at != common.end() && at->first == op.delay)
            return expect(event_add(&handles[op.slot], at->second) == 0);
        timeval timeout = asTimeval(op.delay);
        expect(event_add(&handles[op.slot], &timeout) == 0);
    }

    void cancel(Op op) { expect(event_del(&handles[op.slot]) == 0); }
    void move(Op op) { create(op); }

    void addReader(int fd, Handler *handler) override {
        auto run = [](int, short, void *data) { (*static_cast<Handler *>(data))(); };
        event *reader = &readers.emplace_back();
        event_assign(reader, base, fd, EV_READ | EV_PERSIST, run, handler);
        expect(event_add(reader, nullptr) == 0);
    }

    void runPass(bool mayBlock) override {
        running = this;
        if (kernelIsSkipped()) noteFreeTime();
        expect(event_base_loop(base, mayBlock ? EVLOOP_ONCE : EVLOOP_ONCE | EVLOOP_NONBLOCK) >= 0);
    }

    void updateNow() override { event_base_update_cache_time(base); }

    size_t countWaiting() const override {
        return handles.count([](const event &timer) { return evtimer_pending(&timer, nullptr); });
    }

    Handles<event> handles;

private:
    static constexpr size_t MOST_COMMON_TIMEOUTS = 256; // libevent's limit

    static timeval asTimeval(Nanos delay) {
        Nanos microseconds = dividedUp(delay, MICROSECOND);
        return {microseconds / 1000000, microseconds % 1000000};
    }

    static void noteFreeTime() {
        freeTime = {enginesNow() / SECOND, enginesNow() % SECOND / MICROSECOND};
    }

    static void fire(int, short, void *data) { running->onTimer(slotIn(data)); }

    static inline Libevent *running; // a callback gets one pointer, which is the slot
    event_base *base;
    std::deque<event> readers;
    std::vector<std::pair<Nanos, const timeval *>> common;
};

const bool added = addPeer<Libevent>("libevent", event_get_version());

} // namespace
