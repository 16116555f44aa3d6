/* An implicit 4-ary heap of nodes with the keys in the array, after LaMarca and Ladner, "The
 * Influence of Caches on the Performance of Heaps" (1996). The queues `heap` and `fifo` share it.
 * -DARITY=N gives each entry N children.
 *
 * Invariant: no key is below its parent's; a key is its node's deadline; a node knows its index. */
#ifndef AE_TIMERS_MIN_HEAP_H
#define AE_TIMERS_MIN_HEAP_H

#include "node.h"

#ifndef ARITY
#define ARITY 4
#endif
typedef char ArityIsAtLeastTwo[ARITY >= 2 ? 1 : -1];

#define MIN_CAPACITY 64
#define IN_CACHE 1024 /* entries near the root, which every removal uses */

typedef struct HeapEntry {
    long long key;
    Node *node;
} HeapEntry;

/* Empty when zeroed. */
typedef struct Heap {
    HeapEntry *entries; /* placed so that each family of four is one cache line */
    size_t count, capacity;
    char *memory;
} Heap;

RARE bool heapResize(Heap *heap, size_t capacity) {
    size_t oldOffset = heap->memory ? (size_t)((char *)heap->entries - heap->memory) : 0;
    char *memory = memoryResize(heap->memory, capacity + CACHE_LINE, sizeof(HeapEntry));
    if (!memory) return false;
    size_t offset = gapToCacheLine(memory + sizeof(HeapEntry));
    if (offset != oldOffset)
        memmove(memory + offset, memory + oldOffset, heap->count * sizeof(HeapEntry));
    heap->memory = memory;
    heap->entries = (void *)(memory + offset);
    heap->capacity = capacity;
    return true;
}

HOT bool heapReserve(Heap *heap, size_t count) {
    return count <= heap->capacity ||
           heapResize(heap, heap->capacity ? 2 * heap->capacity : MIN_CAPACITY);
}

HOT void heapTrim(Heap *heap, size_t count) {
    if (count < heap->capacity / 4 && heap->capacity > MIN_CAPACITY)
        heapResize(heap, heap->capacity / 2);
}

HOT long long heapLeastKey(const Heap *heap) {
    return heap->count ? heap->entries[0].key : NEVER;
}

HOT void heapPut(Heap *heap, size_t index, HeapEntry entry) {
    heap->entries[index] = entry;
    entry.node->place.index = index;
}

HOT void heapSiftUp(Heap *heap, size_t hole, HeapEntry entry) {
    while (hole > 0) {
        size_t parent = (hole - 1) / ARITY;
        if (heap->entries[parent].key <= entry.key) break;
        heapPut(heap, hole, heap->entries[parent]);
        hole = parent;
    }
    heapPut(heap, hole, entry);
}

/* Which child is least is a coin toss, so it is decided by arithmetic, not by branches. A full
 * family of four is a tournament, whose two halves run side by side. */
HOT size_t heapLeastChild(const Heap *heap, size_t first) {
    const HeapEntry *family = heap->entries + first;
    size_t least = 0;
    if (ARITY == 4 && first + ARITY <= heap->count) {
        size_t left = family[1].key < family[0].key, right = 2U + (family[3].key < family[2].key);
        least = left + (right - left) * (family[right].key < family[left].key);
    } else {
        for (size_t child = 1; child < ARITY && first + child < heap->count; child++)
            least += (child - least) * (family[child].key < family[least].key);
    }
    return first + least;
}

/* The next step reads one of these families, so it need not wait for this step to end. */
HOT void heapPrefetchChildren(const Heap *heap, size_t first) {
    if (first < IN_CACHE || (first + ARITY) * ARITY >= heap->count) return;
    for (size_t i = 0; i < ARITY; i++) PREFETCH(heap->entries + (first + i) * ARITY + 1);
}

static void heapSiftDown(Heap *heap, size_t hole, HeapEntry entry) {
    for (size_t first; (first = hole * ARITY + 1) < heap->count;) {
        heapPrefetchChildren(heap, first);
        size_t child = heapLeastChild(heap, first);
        if (heap->entries[child].key >= entry.key) break;
        heapPut(heap, hole, heap->entries[child]);
        hole = child;
    }
    heapPut(heap, hole, entry);
}

HOT void heapInsert(Heap *heap, Node *node) {
    HeapEntry entry = {node->deadline, node};
    heapSiftUp(heap, heap->count++, entry);
}

/* The last entry fills the hole. It comes from another branch, so it may belong above or below. */
HOT void heapRemoveAt(Heap *heap, size_t hole) {
    HeapEntry last = heap->entries[--heap->count];
    if (hole == heap->count) return;
    if (hole > 0 && last.key < heap->entries[(hole - 1) / ARITY].key)
        heapSiftUp(heap, hole, last);
    else
        heapSiftDown(heap, hole, last);
}

RARE bool heapCheck(const Heap *heap) {
    for (size_t index = 0; index < heap->count; index++) {
        HeapEntry entry = heap->entries[index];
        if (entry.node->place.index != index || entry.key != entry.node->deadline) return false;
        if (index > 0 && entry.key < heap->entries[(index - 1) / ARITY].key) return false;
    }
    return heap->count <= heap->capacity;
}

#endif
