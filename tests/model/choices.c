#include "choices.h"

#include "random.h"
#include "system.h"

#include <ae.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static const uint8_t *next, *end;
static uint64_t state;

void broken(const char *rule, const char *file, int line) {
    fprintf(stderr, "%s broke the model at %s:%d: %s\n", aeGetTimerName(), file, line, rule);
    abort();
}

void choicesOpen(const uint8_t *bytes, size_t size) {
    next = bytes;
    end = bytes + size;
    state = 0;
}

bool choicesAreLeft(void) {
    return next < end;
}

unsigned choose(unsigned options) {
    unsigned byte = choicesAreLeft() ? *next++ : 0;
    state += byte;
    return byte % options;
}

uint64_t randomBelow(uint64_t limit) {
    return nextRandom(&state) % limit;
}

long long randomSpan(unsigned bits) {
    return (long long)randomBelow((uint64_t)1 << bits);
}

long long saturatingSum(long long time, long long span) {
    long long sum;
    if (!__builtin_add_overflow(time, span, &sum)) return sum;
    return span > 0 ? LLONG_MAX : LLONG_MIN;
}

long long chooseOrigin(void) {
    static const long long origins[] = {0, 12345 * HOUR, -SECOND, LLONG_MIN,
                                        LLONG_MAX - 100 * SECOND};
    return origins[choose(5)];
}

long long chooseExtreme(void) {
    static const long long extremes[] = {LLONG_MAX, LLONG_MAX - 1, LLONG_MIN, -1, 0, 1};
    return extremes[choose(6)];
}

long long chooseDeadline(long long now, long long other) {
    switch (choose(9)) {
    case 0: return chooseExtreme();
    case 1: return saturatingSum(now, -randomSpan(choose(40)));
    case 2: return saturatingSum(other, choose(3) - 1LL);
    case 3: { /* the edge of a power of two, where wheels change level */
        long long edge = now | ((1LL << choose(62)) - 1);
        return saturatingSum(edge, choose(3) - 1LL);
    }
    case 4: return saturatingSum(now, randomSpan(choose(63)));
    default: return saturatingSum(now, randomSpan(choose(36)));
    }
}
