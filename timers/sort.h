/* Sorting nodes into running order.
 *
 * With many timers each step along a list is a cache miss. So the deadlines are copied out once,
 * and sorted by radix. */
#ifndef AE_TIMERS_SORT_H
#define AE_TIMERS_SORT_H

#include "node.h"

#define SHORT_SORT 16U     /* up to this many keys are sorted by insertion */
#define KEYS_ON_STACK 128U /* a longer sort allocates */
#define RADIX_BITS 8U

typedef struct SortKey {
    uint64_t value; /* the deadline; among equal ones it is replaced by the rank */
    Node *node;
} SortKey;

HOT SortKey sortKeyOf(Node *node) {
    SortKey key = {(uint64_t)node->deadline - (uint64_t)LLONG_MIN, node};
    return key;
}

HOT bool sortKeyIsLess(SortKey a, SortKey b) {
    return a.value <= b.value && (a.value < b.value || nodeRank(a.node) < nodeRank(b.node));
}

HOT void keysSortByInsertion(SortKey *keys, size_t count) {
    for (size_t i = 1; i < count; i++) {
        SortKey key = keys[i];
        size_t at = i;
        for (; at > 0 && sortKeyIsLess(key, keys[at - 1]); at--) keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

/* Deals the keys into parts by value, about one to a part, and sorts each part in turn. A step uses
 * up at least 5 bits, and no two ranks are equal, so it recurses at most 27 deep. */
static void keysSortByRadix(SortKey *keys, SortKey *scratch, size_t count) {
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        scratch[i] = keys[i];
        least = keys[i].value < least ? keys[i].value : least;
        most = keys[i].value > most ? keys[i].value : most;
    }
    if (least == most) {
        for (size_t i = 0; i < count; i++) keys[i].value = nodeRank(keys[i].node);
        keysSortByRadix(keys, scratch, count);
        return;
    }
    unsigned bits = count >> RADIX_BITS ? RADIX_BITS : highestBit(count) + 1;
    unsigned shift = highestBit((most - least) >> (bits - 1) | 1);
    size_t parts = (size_t)((most - least) >> shift) + 1, ends[1U << RADIX_BITS], start = 0;
    memset(ends, 0, parts * sizeof *ends);
    for (size_t i = 0; i < count; i++) ends[(scratch[i].value - least) >> shift]++;
    for (size_t part = 0; part < parts; part++) {
        size_t length = ends[part];
        ends[part] = start;
        start += length;
    }
    for (size_t i = 0; i < count; i++)
        keys[ends[(scratch[i].value - least) >> shift]++] = scratch[i];
    size_t sorted = start = 0; /* short parts in a row are sorted together */
    for (size_t part = 0; part < parts; start = ends[part++]) {
        if (ends[part] - start <= SHORT_SORT) continue;
        keysSortByInsertion(keys + sorted, start - sorted);
        keysSortByRadix(keys + start, scratch, ends[part] - start);
        sorted = ends[part];
    }
    keysSortByInsertion(keys + sorted, count - sorted);
}

/* Moves the `count` nodes of the ring `from` to the empty ring `to`, in order. Without memory it
 * moves only some. Returns how many. */
RARE size_t ringSortInto(Node *to, Node *from, size_t count) {
    SortKey few[2 * KEYS_ON_STACK];
    SortKey *many = count > KEYS_ON_STACK ? memoryResize(NULL, count, 2 * sizeof *many) : NULL;
    SortKey *keys = many ? many : few;
    if (!many && count > KEYS_ON_STACK) count = KEYS_ON_STACK;
    Node *front = ringNext(from), *back = ringPrev(from), *last = to;
    for (size_t i = 0; i < count / 2; i++, front = ringNext(front), back = ringPrev(back)) {
        keys[i] = sortKeyOf(front); /* from both ends, to wait for two misses at once */
        keys[count - 1 - i] = sortKeyOf(back);
    }
    if (count % 2) keys[count / 2] = sortKeyOf(front), front = ringNext(front);
    if (ringPrev(front) == back) front = back = from;
    ringJoin(from, front);
    ringJoin(back, from);
    if (count > SHORT_SORT)
        keysSortByRadix(keys, keys + count, count);
    else
        keysSortByInsertion(keys, count);
    for (size_t i = 0; i < count; last = keys[i++].node) ringJoin(last, keys[i].node);
    ringJoin(last, to);
    memoryRelease(many);
    return count;
}

#endif
