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

    Nanos longestDelay() const {
        Nanos longest = 0;
        for (const MixEntry &entry : entries) longest = std::max(longest, entry.delay.high);
        return longest;
    }
};

// The connections' timers have the first slots, side by side. The requests' timers have the rest.
class Script {
public:
    static constexpr size_t LARGE_PASS = 64;

    Script(Mix of, uint64_t seed)
        : grace(of.requestsIn(2 * MILLISECOND) + 3 * std::max(of.requestsPerPass, LARGE_PASS)),
          mix(std::move(of)), random(seed) {
        size_t horizon = 1;
        for (const MixEntry &entry : mix.entries) {
            (entry.pushes ? ofConnection : ofRequest).push_back(entry);
            if (entry.pushes) continue;
            size_t lasts = mix.requestsIn(entry.delay.high) + grace + 1;
            horizon = std::max(horizon, lasts);
            requestSlots += lasts;
        }
        connectionTimers = mix.connections * ofConnection.size();
        connectionSlots = std::max(connectionTimers, mix.connections);
        size_t slots = connectionSlots + requestSlots;
        require(slots < NONE, "the mix needs too many timers");
        calendar.assign(horizon, NONE);
        endings.resize(requestSlots);
        for (size_t slot = slots; slot > connectionSlots;)
            unused.push_back(static_cast<Slot>(--slot));
    }

    // Replaces `steps` and `passEnds` with those of the next passes. Each has the mix's number of
    // requests, or any other up to LARGE_PASS.
    void write(size_t passes, size_t requestsPerPass) {
        steps.clear();
        passEnds.clear();
        while (passEnds.size() < passes) {
            for (size_t first = request; request < first + requestsPerPass; request++)
                writeRequest(first);
            passEnds.push_back(steps.size());
        }
    }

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

    void writeRequest(size_t firstOfPass) {
        Slot connection = random.below(mix.connections);
        Slot slot = connection * std::max<Slot>(static_cast<Slot>(ofConnection.size()), 1);
        if (reads) steps.push_back({Action::Read, slot, 0});
        for (const MixEntry &entry : ofConnection)
            steps.push_back({mix.push, slot++, draw(entry.delay)});
        if (ofRequest.empty()) return;

        for (const MixEntry &entry : ofRequest) startTimer(entry, firstOfPass);
        for (slot = std::exchange(calendar[request % calendar.size()], NONE); slot != NONE;) {
            Ending ending = endings[slot - connectionSlots];
            if (ending.stops) steps.push_back({Action::Cancel, slot, 0});
            unused.push_back(std::exchange(slot, ending.next));
        }
    }

    // The delay counts from the loop's time, which is that of the pass's first request.
    void startTimer(const MixEntry &entry, size_t firstOfPass) {
        Nanos delay = draw(entry.delay), stopAfter = delay;
        if (random.unit() < entry.stopped)
            stopAfter = draw(entry.stopAfter.high < 0 ? Range{0, delay} : entry.stopAfter);
        bool stops = stopAfter < delay - 1; // the clock is rounded to a nanosecond
        size_t end =
            firstOfPass + (stops ? mix.requestsIn(stopAfter) : mix.requestsIn(delay) + grace);
        Slot slot = unused.back();
        unused.pop_back();
        steps.push_back({Action::Create, slot, delay});
        Slot &list = calendar[std::max(end, request) % calendar.size()];
        endings[slot - connectionSlots] = {std::exchange(list, slot), stops};
    }

    Mix mix;
    std::vector<MixEntry> ofConnection, ofRequest;
    Random random;
    size_t request = 0;
    std::vector<Slot> calendar; // a ring of those lists
    std::vector<Ending> endings;
    std::vector<Slot> unused; // the slot that was freed last is used first, as by an allocator
};
