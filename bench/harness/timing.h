// Clocks, and ways to time work that is shorter than a clock read.
#pragma once

#include <algorithm>
#include <array>
#include <climits>
#include <cstddef>
#include <ctime>
#include <vector>

using Nanos = long long;

constexpr Nanos MICROSECOND = 1000;
constexpr Nanos MILLISECOND = 1000 * MICROSECOND;
constexpr Nanos SECOND = 1000 * MILLISECOND;
constexpr Nanos NEVER = LLONG_MAX;

// The C library's own. The plain name gives the engines' time: see simulated_clock.h.
extern "C" int __real_clock_gettime(clockid_t clock, timespec *time);

inline Nanos readClock(clockid_t clock) {
    timespec time{};
    __real_clock_gettime(clock, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

inline Nanos wallNow() {
    return readClock(CLOCK_MONOTONIC);
}

// A system call: for long spans only.
inline Nanos cpuNow() {
    return readClock(CLOCK_THREAD_CPUTIME_ID);
}

template <class A, class B>
double ratio(A amount, B count) {
    return static_cast<double>(amount) / static_cast<double>(count);
}

// `amount` is not negative.
inline Nanos dividedUp(Nanos amount, Nanos unit) {
    return amount / unit + (amount % unit > 0);
}

// A difference of two times cannot resolve less than a nanosecond.
inline double resolvable(double difference) {
    return std::max(1.0, difference);
}

// The two ends of a timed span. The harness reads the clock there, and the counter counts.
Nanos spanStart();
Nanos spanEnd();

template <class Work>
Nanos timeOf(Work &&work) {
    Nanos start = spanStart();
    work();
    return spanEnd() - start;
}

// The mean time of `work`, for work that can be repeated. It is the median of several series,
// because one pause here would be subtracted from every operation.
template <class Work>
double meanTimeOf(Work &&work) {
    constexpr int ROUNDS = 512;
    std::array<Nanos, 9> series{};
    for (Nanos &span : series) {
        Nanos start = wallNow();
        for (int round = 0; round < ROUNDS; round++) work();
        span = wallNow() - start;
    }
    std::sort(series.begin(), series.end());
    return ratio(series[series.size() / 2], ROUNDS);
}

// How far apart the clock's readings are: some processors count in steps of 10 or 40 ns. That is
// the widest gap among the readings of spans whose true lengths have no gaps.
inline Nanos clockStep() {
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

// Repeats `step` for `span`, and at least once.
template <class Work>
void repeatFor(Nanos span, Work &&step) {
    Nanos end = wallNow() + span;
    do step();
    while (wallNow() < end);
}

// Linux's timer interrupt comes on whole milliseconds of this clock, and in a virtual machine takes
// tens of microseconds. Spins until `span` fits between two, as a sleep would cool the caches.
inline void stayClearOfTicks(Nanos span) {
    constexpr Nanos TICK_LASTS = 60 * MICROSECOND;
    Nanos now = wallNow(), sinceTick = (now + span) % MILLISECOND - span;
    while (sinceTick < TICK_LASTS && wallNow() < now - sinceTick + TICK_LASTS) continue;
}

// The sample that this share of them lies below. `samples` is not empty, and is reordered.
inline Nanos atShare(std::vector<Nanos> &samples, double share) {
    auto rank = static_cast<size_t>(share * static_cast<double>(samples.size()));
    auto at = samples.begin() + static_cast<ptrdiff_t>(std::min(rank, samples.size() - 1));
    std::nth_element(samples.begin(), at, samples.end());
    return *at;
}
