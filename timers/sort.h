/* Sorting nodes into running order.
 *
 * With many timers each step along a list is a cache miss. So the sort works on an array of keys,
 * by radix, and reads a node only to break a tie. */
#ifndef AE_TIMERS_SORT_H
#define AE_TIMERS_SORT_H

#include "node.h"

#define SHORT_SORT 16U /* up to this many keys are sorted by insertion */
#define RADIX_BITS 12U
#define SORT_ROOM 3U /* for each key: itself, a copy, and the count of one part */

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
        if (!sortKeyIsLess(key, keys[i - 1])) continue;
        size_t at = i;
        do keys[at] = keys[at - 1];
        while (--at > 0 && sortKeyIsLess(key, keys[at - 1]));
        keys[at] = key;
    }
}

/* Distributes `from` into `to` in parts, by `(value - least) >> shift`. The parts are counted in
 * the room after `from`. Returns the size of the largest. */
HOT uint64_t keysDistribute(SortKey *to, SortKey *from, size_t count, uint64_t least,
                            unsigned shift, size_t parts) {
    SortKey *starts = from + count;
    uint64_t start = 0, largest = 0;
    memset(starts, 0, parts * sizeof *starts);
    for (size_t i = 0; i < count; i++) starts[(from[i].value - least) >> shift].value++;
    for (size_t part = 0; part < parts; part++) {
        uint64_t size = starts[part].value;
        starts[part].value = start;
        start += size;
        largest = size > largest ? size : largest;
    }
    for (size_t i = 0; i < count; i++) {
        SortKey key = from[i];
        to[starts[(key.value - least) >> shift].value++] = key;
    }
    return largest;
}

/* Splits the keys into parts, sorts each long part in the same way, and the rest by insertion.
 * A step uses up at least 4 bits, and no two ranks are equal, so it recurses at most 33 deep. */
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
    unsigned bits = count >> RADIX_BITS ? RADIX_BITS : highestBit(count);
    unsigned shift = highestBit((most - least) >> (bits - 1) | 1);
    size_t parts = (size_t)((most - least) >> shift) + 1, sorted = 0;
    bool hasLongPart = keysDistribute(keys, scratch, count, least, shift, parts) > SHORT_SORT;
    for (size_t start = 0, end; hasLongPart && start < count; start = end) {
        uint64_t part = (keys[start].value - least) >> shift;
        for (end = start + 1; end < count && (keys[end].value - least) >> shift == part;) end++;
        if (end - start <= SHORT_SORT) continue;
        keysSortByInsertion(keys + sorted, start - sorted);
        keysSortByRadix(keys + start, scratch, end - start);
        sorted = end;
    }
    keysSortByInsertion(keys + sorted, count - sorted);
}

/* The array has SORT_ROOM places for each key. Many queues give their nodes in order already. */
HOT void keysSort(SortKey *keys, size_t count) {
    size_t inOrder = 1;
    while (inOrder < count && !sortKeyIsLess(keys[inOrder], keys[inOrder - 1])) inOrder++;
    if (inOrder == count) return;
    if (count > SHORT_SORT)
        keysSortByRadix(keys, keys + count, count);
    else
        keysSortByInsertion(keys, count);
}

#endif
