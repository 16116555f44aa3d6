// What a server's requests do with timers, and the script of calls that follows from that.
#pragma once

#include "engine.h"
#include "random.h"

struct Mix {
    std::vector<MixEntry> entries; // every request does each
    size_t connections, requestsPerPass;
    double rate;                // of requests, in a simulated second
    Action push = Action::Move; // or Replace

    size_t requestsIn(Nanos time) const { return static_cast<size_t>(ratio(time, SECOND) * rate); }
    Nanos timeOf(size_t requests) const { return std::llround(ratio(requests, rate) * SECOND); }
    Nanos longestDelay() const;
};

// The connections' timers have the first slots, side by side. The requests' timers have the rest.
class Script {
public:
    static constexpr size_t LARGE_PASS = 64;

    Script(Mix of, uint64_t seed);

    // Replaces `steps` and `passEnds` with those of the next passes. Each has the mix's number of
    // requests, or any other up to LARGE_PASS.
    void write(size_t passes, size_t requestsPerPass);

    // For a connection's timer.
    Nanos delayOf(Slot slot) { return draw(ofConnection[slot % ofConnection.size()].delay); }

    std::vector<Step> steps;
    std::vector<size_t> passEnds;
    size_t connectionTimers = 0, connectionSlots = 0, requestSlots = 0;
    size_t grace;      // in requests: no engine runs a timer further than this from its deadline
    bool reads = true; // each request makes a system call

private:
    // A request's timer is on the list of the later request at which it ends.
    struct Ending {
        Slot next;
        bool stops; // or else it has run by then
    };

    static constexpr Slot NONE = UINT32_MAX;

    Nanos draw(Range of) { return of.low == of.high ? of.low : random.between(of.low, of.high); }
    void writeRequest(size_t firstOfPass);
    void startTimer(const MixEntry &entry, size_t firstOfPass);

    Mix mix;
    std::vector<MixEntry> ofConnection, ofRequest;
    Random random;
    size_t request = 0;
    std::vector<Slot> calendar; // a ring of those lists
    std::vector<Ending> endings;
    std::vector<Slot> unused; // the slot that was freed last is used first, as by an allocator
};
