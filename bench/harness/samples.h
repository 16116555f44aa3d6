// The times of single calls, each of which may be shorter than a clock read.
//
// A queue may do the work of many calls in one, too seldom for calls under load to meet it as often
// as it comes. So the mean can have two parts: the samples, each up to LONG_CALL, and the time
// beyond LONG_CALL in whole cycles of calls made back to back.
#pragma once

#include "case.h"

#include <optional>

class Samples {
public:
    static constexpr size_t FEWEST = 32, ENOUGH_FOR_P99 = 1000;

    // Touches room for that many samples, so that adding one causes no page fault.
    explicit Samples(size_t room) : spans(room), blanks(room) { clear(); }

    // Call this before the handler's read: it makes a system call.
    void prepare() {
        stayClearOfTicks(15 * MICROSECOND);
        cpuMark = cpuNow();
        wallMark = wallNow();
    }

    void add(Nanos span, Nanos blank) {
        if (std::optional<Nanos> own = onProcessor(span)) spans.push_back(*own);
        blanks.push_back(blank);
    }

    void addBackToBack(Nanos span) {
        beyondLong += std::max(onProcessor(span).value_or(0) - LONG_CALL, Nanos{0});
        backToBack++;
    }

    size_t size() const { return spans.size(); }
    void clear() { spans.clear(), blanks.clear(), beyondLong = backToBack = 0; }

    // A count that is more than half of what one more percentile needs is raised to that.
    static size_t roundUp(size_t count) {
        for (const auto &wanted : PERCENTILES)
            if (count > wanted.needs / 2) count = std::max(count, wanted.needs);
        return count;
    }

    Nanos roughMedian() { return size() ? atShare(spans, 0.5) : NEVER; }

    // The mean, the number of samples, and each percentile that has enough of them.
    Figures figures() {
        require(size() > 0, "there are no samples");
        Nanos sum = 0;
        for (Nanos span : spans) sum += backToBack ? std::min(span, LONG_CALL) : span;
        double mean = ratio(sum, size()) + (backToBack ? ratio(beyondLong, backToBack) : 0);
        double overhead = percentile(blanks, 0.5);
        Figures figures{{"cost[ns]", resolvable(mean - overhead)}, {"samples[count]", size()}};
        for (const auto &wanted : PERCENTILES)
            if (size() >= wanted.needs)
                figures[wanted.metric] = resolvable(percentile(spans, wanted.share) - overhead);
        return figures;
    }

private:
    static constexpr Nanos LONG_CALL = 2 * MICROSECOND;

    // Each is given once ten samples lie beyond it.
    static constexpr struct {
        const char *metric;
        double share;
        size_t needs;
    } PERCENTILES[] = {{"cost_p50[ns]", 0.5, 20},
                       {"cost_p99[ns]", 0.99, ENOUGH_FOR_P99},
                       {"cost_p999[ns]", 0.999, 10 * ENOUGH_FOR_P99}};

    // A long span may hold time in which the process was off the processor. That time is taken out.
    // If it was most of the span, and the rest could be the switch of process, the span is dropped.
    std::optional<Nanos> onProcessor(Nanos span) const {
        if (span <= LONG_CALL) return span;
        Nanos wall = wallNow() - wallMark;
        Nanos lost = std::max(Nanos{0}, wall - (cpuNow() - cpuMark));
        if (lost > span / 4 * 3 && span - lost < 200 * MICROSECOND) return {};
        return span - lost;
    }

    // A span between two of the clock's steps reads as the one or the other, in proportion to how
    // near it is. So the mean of the readings within a step of a percentile is finer than the
    // clock.
    double percentile(std::vector<Nanos> &of, double share) const {
        Nanos rough = atShare(of, share), reach = step + step / 2, sum = 0;
        size_t count = 0;
        for (Nanos span : of)
            if (std::abs(span - rough) <= reach) sum += span, count++;
        return ratio(sum, count);
    }

    std::vector<Nanos> spans, blanks;
    Nanos step = clockStep(), cpuMark = 0, wallMark = 0, beyondLong = 0, backToBack = 0;
};
