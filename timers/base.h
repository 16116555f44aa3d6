/* Compiler hints, bit scans and the allocator: what every other file builds on. */
#ifndef AE_TIMERS_BASE_H
#define AE_TIMERS_BASE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The deadline that never comes, and a queue's answer when it is empty. */
#define NEVER LLONG_MAX

#define CACHE_LINE 64

/* At 0, nothing is postponed lazily, unlinked late or prefetched. */
#ifndef AE_TUNING
#define AE_TUNING 1
#endif

/* Assertions need AE_DEBUG, so that a copied ae.c never aborts for want of NDEBUG. */
#ifdef AE_DEBUG
#include <assert.h>
#define ASSERT(invariant) assert(invariant)
#else
#define ASSERT(invariant) ((void)0)
#endif

/* HOT is inlined. OUT_OF_LINE is not, so that a fast path saves no registers for a slower one.
 * RARE is the same, for a function that a steady load seldom calls.
 *
 * USUALLY lays a path out straight: after a system call, each jump is likely to be mispredicted. */
#ifdef __GNUC__
#define HOT static inline __attribute__((always_inline, unused))
#define OUT_OF_LINE static __attribute__((noinline, unused))
#define USUALLY(condition) __builtin_expect(!!(condition), 1)
#define ATOMIC_INCREMENT(word) __sync_add_and_fetch(&(word), 1)
#else
#define HOT static inline
#define OUT_OF_LINE static
#define USUALLY(condition) (condition)
#define ATOMIC_INCREMENT(word) (++(word))
#endif
#define RARE OUT_OF_LINE

#if AE_TUNING && defined(PREFETCH_OBSERVER) /* for tests, since a prefetch leaves no other sign */
#define PREFETCH(address) PREFETCH_OBSERVER(address)
#elif AE_TUNING && defined(__GNUC__)
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) ((void)(address))
#endif

/* An odd multiplier that spreads nearby numbers far apart: 2^64 over the golden ratio. */
#define SCATTER 0x9E3779B97F4A7C15U

/* `word` is not zero. */
HOT unsigned highestBit(uint64_t word) {
#ifdef __GNUC__
    return 63U - (unsigned)__builtin_clzll(word);
#else
    unsigned bit = 0;
    while (word >>= 1) bit++;
    return bit;
#endif
}

/* `word` is not zero. */
HOT unsigned lowestBit(uint64_t word) {
#ifdef __GNUC__
    return (unsigned)__builtin_ctzll(word);
#else
    return highestBit(word & (0 - word));
#endif
}

HOT unsigned countBits(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + (word >> 2 & 0x3333333333333333U);
    return (unsigned)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
}

HOT uint64_t bitAt(size_t index) {
    return (uint64_t)1 << (index % 64);
}

HOT long long earlierOf(long long a, long long b) {
    return a < b ? a : b;
}

HOT long long laterOf(long long a, long long b) {
    return a > b ? a : b;
}

static struct {
    void *(*allocate)(size_t);
    void *(*reallocate)(void *, size_t);
    void (*release)(void *);
} memoryFunctions = {malloc, realloc, free};

/* Resizes an array, or makes one from NULL. On failure the old one stands. A host's allocator is
 * never handed a NULL pointer. */
RARE void *memoryResize(void *array, size_t count, size_t size) {
    if (count > SIZE_MAX / size) return NULL;
    if (!array) return memoryFunctions.allocate(count * size);
    return memoryFunctions.reallocate(array, count * size);
}

HOT void *memoryAllocate(size_t size) {
    return memoryFunctions.allocate(size);
}

HOT void memoryRelease(void *memory) {
    if (memory) memoryFunctions.release(memory);
}

/* Bytes from `address` to the next cache line; 0 when it is on one. */
HOT size_t gapToCacheLine(const void *address) {
    return (size_t)((0 - (uintptr_t)address) % CACHE_LINE);
}

#endif
