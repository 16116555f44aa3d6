// A recorded trace on a simulated clock. The loop makes a pass at each new time in the trace, and
// in between it wakes for timers as a real loop does, at most once a millisecond. No engine pays
// for a poll or a clock read.
#include "trace.h"
#include "load.h"
#include "simulated_clock.h"

#include <malloc.h>

namespace {

// An engine that falls behind this pace times out.
constexpr Nanos HEAD_START = 3 * SECOND, ALLOWED_PER_CALL = 3 * MICROSECOND;

// A longer trace has its stalls and memory measured only once.
constexpr size_t LONG_TRACE_ROWS = 1000000;

// What the library holds from its allocator.
struct Held {
    static inline size_t now = 0, peak = 0;

    static void *allocate(size_t size) { return reallocate(nullptr, size); }

    static void *reallocate(void *old, size_t size) {
        size_t oldSize = malloc_usable_size(old);
        void *memory = realloc(old, size);
        if (memory) peak = std::max(peak, now += malloc_usable_size(memory) - oldSize);
        return memory;
    }

    static void release(void *memory) {
        now -= malloc_usable_size(memory);
        free(memory);
    }
};

// The longest CPU time of any step. Only every 20 microseconds does it pay for the CPU clock; a
// step can have taken no more than that reading, and no more than its wall time.
class LongestStep {
public:
    template <class Work>
    void time(Work &&step) {
        if (wallNow() - wallMark >= SETTLE_EVERY) settle();
        Nanos start = wallNow();
        step();
        Nanos end = wallNow();
        pending = std::max(pending, end - start);
        if (end - wallMark >= SETTLE_EVERY) settle();
    }

    Nanos nanoseconds() {
        settle();
        return longest;
    }

private:
    static constexpr Nanos SETTLE_EVERY = 20 * MICROSECOND;

    void settle() {
        Nanos cpu = cpuNow();
        longest = std::max(longest, std::min(pending, cpu - cpuMark));
        pending = 0;
        cpuMark = cpu;
        wallMark = wallNow();
    }

    Nanos longest = 0, pending = 0, cpuMark = cpuNow(), wallMark = wallNow();
};

// Those that at least a tenth of the calls have, judged by a sample.
std::vector<Nanos> commonDelays(const Trace &trace) {
    std::map<Nanos, size_t> uses;
    size_t stride = trace.calls.size() / 4096 | 1, sampled = 0;
    for (size_t index = 0; index < trace.calls.size(); index += stride, sampled++)
        uses[trace.calls[index].delay]++;
    std::vector<Nanos> common;
    for (auto [delay, count] : uses)
        if (delay > 0 && count * 10 >= sampled) common.push_back(delay);
    return common;
}

class Replay {
public:
    explicit Replay(const Case &with)
        : trace(*with.trace), ties(kindOf(with).ties), now(trace.start),
          deadline(trace.deadlines.begin()) {
        clock.skipsKernel = true;
        engine = makeEngine(with, {trace.slots, commonDelays(trace)});
        queue = asQueue(*engine);
        if (queue) queue->useVirtualClock(&now);
        watchQuietDescriptor(*engine);
        engine->onTimer = [this](Slot slot) { firing.add(slot); };
    }

    // `step` runs each pass, and each run of up to 64 calls. Returns the time taken.
    template <class RunStep>
    Nanos run(RunStep &&step) {
        auto passesUpTo = [&](Nanos time) {
            do step([&] { passTowards(time); });
            while (now < time);
        };
        Nanos start = cpuNow();
        bool dueNow = false; // the last call armed a timer with no delay
        size_t steps = 0;
        for (auto call = trace.calls.begin(), end = trace.calls.end(); call != end;) {
            Nanos allowed = HEAD_START + (call - trace.calls.begin()) * ALLOWED_PER_CALL;
            if (++steps % 512 == 0 && cpuNow() - start > allowed)
                stopWith(Status::TimedOut, "operation");
            if (call->time > now || dueNow) passesUpTo(call->time);
            step([&] {
                int calls = 0;
                do {
                    make(*call);
                    dueNow = call->action != Action::Cancel && call->delay == 0;
                } while (++call != end && call->time == now && !dueNow && ++calls < 64);
            });
        }
        if (trace.endsWithIgnoredRow) passesUpTo(trace.end);
        Nanos spent = cpuNow() - start;
        if (queue) check();
        return spent;
    }

    Firing firing;

private:
    // A peer's clock is coarser, so a timer that the trace moves may have run. A move starts any
    // timer of theirs.
    void make(const TraceCall &call) {
        if (queue || call.action == Action::Cancel)
            engine->apply(call.action, {call.slot, call.delay});
        else
            engine->apply(Action::Move, {call.slot, std::max<Nanos>(call.delay, 1)});
    }

    // A peer wakes for its earliest timer. A queue may ask to be woken sooner, for other work.
    Nanos nextWake() {
        if (queue) return queue->nextDeadline();
        while (deadline != trace.deadlines.end() && *deadline <= now) deadline++;
        return deadline == trace.deadlines.end() ? -1 : *deadline;
    }

    void passTowards(Nanos time) {
        constexpr uint64_t LONGEST_FOR_PEERS = 1ULL << 62; // 146 years
        Nanos next = nextWake();
        bool wakesFirst = next != -1 && next < time && spanBetween(now, time) > MILLISECOND;
        now = wakesFirst ? std::max(next, now + MILLISECOND) : time;
        uint64_t elapsed = std::min(spanBetween(trace.start, now), LONGEST_FOR_PEERS);
        clock.now = SimulatedClock::ORIGIN + static_cast<Nanos>(elapsed);
        engine->pass(false);
    }

    void check() {
        const Firing &expected = ties == Ties::ByCreation ? trace.byCreation : trace.byLatestStart;
        verify(firing.count == expected.count, "the wrong number of timers ran");
        verify(firing.unordered == expected.unordered, "the wrong timers ran");
        verify(firing.digest == expected.digest || ties == Ties::Unspecified,
               "timers ran in the wrong order");
        audit(*engine, trace.created - trace.cancelled - firing.count);
    }

    const Trace &trace;
    Ties ties;
    SimulatedClock clock; // for the peers, who cannot take a time from any origin
    Nanos now;
    std::vector<Nanos>::const_iterator deadline;
    std::unique_ptr<Engine> engine;
    QueueEngine *queue = nullptr;
};

Figures replayTrace(const Case &with) {
    require(with.trace != nullptr, "there is no trace");
    Nanos spent = 0;
    size_t rows = 0, fired = 0;
    repeatFor(with.duration, [&] {
        Replay replay(with);
        spent += replay.run([](auto &&work) { work(); });
        rows += with.trace->rows;
        fired = replay.firing.count;
    });
    Figures figures{{"cost[ns]", ratio(spent, rows)}, {"fired[timers]", fired}};
    const EngineKind &kind = kindOf(with);
    if (kind.ties == Ties::ByLatestStart) return figures; // the run with ids gives the rest
    if (with.repetition > 0 && with.trace->rows > LONG_TRACE_ROWS) return figures;

    // Apart, because watching for stalls and counting memory take time of their own.
    if (kind.setAllocator) kind.setAllocator(Held::allocate, Held::reallocate, Held::release);
    Replay replay(with);
    LongestStep longest;
    replay.run([&](auto &&work) { longest.time(work); });
    figures["stall[us]"] = ratio(longest.nanoseconds(), MICROSECOND);
    if (kind.setAllocator) figures["memory[B]"] = static_cast<double>(Held::peak);
    return figures;
}

const bool added = addWorkload("trace", {replayTrace});

} // namespace
