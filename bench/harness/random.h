// Seeded numbers that are the same with every compiler, which <random>'s distributions are not.
#pragma once

#include "timing.h"

#include <cmath>
#include <cstdint>

class Random {
public:
    explicit Random(uint64_t seed) : state(seed) {}

    // SplitMix64, by Steele, Lea and Flood.
    uint64_t bits() {
        uint64_t mixed = state += 0x9E3779B97F4A7C15U;
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
        return mixed ^ mixed >> 31;
    }

    // Above 0 and below 1.
    double unit() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }

    uint32_t below(size_t limit) { return static_cast<uint32_t>((bits() >> 32) * limit >> 32); }

    Nanos between(Nanos low, Nanos high) {
        return low + static_cast<Nanos>(unit() * static_cast<double>(high - low));
    }

    // The numbers below `count`, shuffled.
    std::vector<uint32_t> order(size_t count) {
        std::vector<uint32_t> numbers(count);
        for (uint32_t next = 0; next < count; next++) {
            numbers[next] = next;
            std::swap(numbers[next], numbers[below(next + size_t{1})]);
        }
        return numbers;
    }

    // What is left of a wait at a random moment, which is more likely to fall in a long one. Timers
    // that start with such delays are in their steady state at once.
    template <class Draw>
    Nanos rest(Nanos longest, Draw &&drawWhole) {
        for (;;)
            if (Nanos left = between(0, longest); left < drawWhole()) return left + 1;
    }

    double exponential() { return -std::log(unit()); }

private:
    uint64_t state;
};
