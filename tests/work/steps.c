#include "counted.h"

#include <stdint.h>

long long steps, prefetches, nearbyPrefetches;

void notePrefetch(const void *address) {
    static uintptr_t before;
    prefetches++;
    nearbyPrefetches += (uintptr_t)address - before <= 64;
    before = (uintptr_t)address;
}

void __sanitizer_cov_trace_pc(void);

void __sanitizer_cov_trace_pc(void) {
    steps++;
}
