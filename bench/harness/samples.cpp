#include "samples.h"

#include <numeric>

namespace {

// Each is given once ten samples lie beyond it.
constexpr struct {
    const char *metric;
    double share;
    size_t needs;
} PERCENTILES[] = {{"cost_p50[ns]", 0.5, 20},
                   {"cost_p99[ns]", 0.99, Samples::ENOUGH_FOR_P99},
                   {"cost_p999[ns]", 0.999, 10 * Samples::ENOUGH_FOR_P99}};

// A span between two of the clock's steps reads as the one or the other, in proportion to how near
// it is. So the mean of the readings within a step of a percentile is finer than the clock.
double percentile(std::vector<Nanos> &spans, double share, Nanos step) {
    Nanos rough = atShare(spans, share), reach = step + step / 2, sum = 0;
    size_t count = 0;
    for (Nanos span : spans)
        if (std::abs(span - rough) <= reach) sum += span, count++;
    return ratio(sum, count);
}

} // namespace

// The widest gap among the readings of spans whose true lengths have no gaps.
Nanos clockStep() {
    std::vector<Nanos> spans;
    for (int index = 0; index < 1024; index++) {
        Nanos start = wallNow();
        for (int turn = 0; turn < index % 512; turn++) asm volatile("");
        spans.push_back(wallNow() - start);
    }
    std::sort(spans.begin(), spans.end());
    Nanos step = 1;
    for (size_t index = spans.size() / 4; index < spans.size() * 3 / 4; index++)
        step = std::max(step, spans[index + 1] - spans[index]);
    return step;
}

// A long span may hold time in which the process was off the processor. That time is taken out. If
// it was most of the span, the rest says little, and the sample is dropped. A slow call is kept.
void Samples::add(Nanos span) {
    if (span > 2 * MICROSECOND) {
        Nanos wall = wallNow() - wallMark;
        Nanos lost = std::max(Nanos{0}, wall - (cpuNow() - cpuMark));
        if (lost > span / 4 * 3) return;
        span -= lost;
    }
    spans.push_back(span);
}

size_t Samples::roundUp(size_t count) {
    for (const auto &wanted : PERCENTILES)
        if (count > wanted.needs / 2) count = std::max(count, wanted.needs);
    return count;
}

double Samples::mean() {
    require(size() > 0, "there are no samples");
    Nanos sum = std::accumulate(spans.begin(), spans.end(), Nanos{0});
    return resolvable(ratio(sum, size()) - percentile(empties, 0.5, step));
}

Figures Samples::figures() {
    Figures figures{{"cost[ns]", mean()}, {"samples[count]", static_cast<double>(size())}};
    double overhead = percentile(empties, 0.5, step);
    for (const auto &wanted : PERCENTILES)
        if (size() >= wanted.needs)
            figures[wanted.metric] = resolvable(percentile(spans, wanted.share, step) - overhead);
    return figures;
}
