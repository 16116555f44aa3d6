/* The queue `heap`, with the fault that -DFAULT names. Only UNSOUND shows in its queueCheck. */
#include "../min_heap.h"
#include "../queue.h"

enum { NONE, LOSES, EARLY, LARGE, UNSOUND, CRASHES, HANGS, SYNTAX };

#ifndef FAULT
#define FAULT NONE
#endif

typedef char ThisDoesNotCompile[FAULT == SYNTAX ? -1 : 1];

#define MANY 4096 /* more than the model check uses */
#define HOUR 3600000000000LL

static size_t calls;

static void insertWithKey(Heap *heap, Node *node, long long key) {
    HeapEntry entry = {key, node};
    heapSiftUp(heap, heap->count++, entry);
}

static void faultyInsert(Heap *heap, Node *node) {
    long long error = FAULT == EARLY ? -10000000 : 0;
    volatile bool stuck = FAULT == HANGS && heap->count >= 100;
    while (stuck) continue;
    if (FAULT == CRASHES && heap->count >= 100) __builtin_trap();
    if (FAULT == LARGE && heap->count >= MANY && calls++ % 4 == 0) error = HOUR;
    insertWithKey(heap, node, node->deadline + error);
}

static void faultyDueAdd(Heap *heap, DueList *due, Node *node) {
    if (FAULT == LOSES && calls++ % 8 == 7)
        insertWithKey(heap, node, node->deadline + 1000 * HOUR);
    else
        dueAdd(due, node);
}

#define heapInsert faultyInsert
#define dueAdd(due, node) faultyDueAdd(&queue->heap, due, node)
#define heapCheck(heap) (FAULT != UNSOUND || (heap)->count < MANY)
#include "../heap/heap.c"
#undef dueAdd
