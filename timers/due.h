/* Nodes in the order in which they run: those that have been found due, or the front of the wheel.
 *
 * A queue hands nodes over in any order, so no queue has to break ties. They are sorted into a run.
 * Usually a run is used up before the next is made. If not, the runs pile up, and each is merged
 * into the one below once it is half as long. So a backlog is not gone through on every pass.
 *
 * A node leaves by ringRemove, and the list need not be told. */
#ifndef AE_TIMERS_DUE_H
#define AE_TIMERS_DUE_H

#include "sort.h"

typedef struct DueRun {
    Node ring;
    uint64_t added; /* an estimate of its length: over twice the next run's, so 64 are enough */
} DueRun;

#define FEW_KEYS 64U

typedef struct DueList {
    size_t keyCount, keyRoom;
    SortKey *keys; /* of the nodes that are in no run yet */
    unsigned runCount;
    DueRun runs[64];
    SortKey fewKeys[SORT_ROOM * FEW_KEYS]; /* `keys`, unless more are needed */
} DueList;

typedef void NodeVisitor(Node *node, void *context);

HOT void dueInit(DueList *due) {
    due->keyCount = due->runCount = 0;
    due->keyRoom = FEW_KEYS;
    due->keys = due->fewKeys;
}

HOT bool ringEndsBefore(const Node *ring, const Node *node) {
    return ringIsEmpty(ring) || nodeRunsBefore(ringPrev(ring), node);
}

/* Moves the nodes of `from` in stretches, each as far as the next node of `to`. */
static void dueMerge(Node *to, Node *from) {
    for (Node *next = ringNext(to); !ringIsEmpty(from);) {
        Node *last = ringNext(from);
        if (ringEndsBefore(to, last)) next = to;
        while (next != to && nodeRunsBefore(next, last)) next = ringNext(next);
        if (next == to || ringEndsBefore(from, next))
            last = ringPrev(from);
        else
            while (nodeRunsBefore(ringNext(last), next)) last = ringNext(last);
        ringMoveBefore(next, from, last);
    }
}

/* `added` ignores removals, so a run that is down to a few nodes is found out by walking it. */
HOT bool dueRunIsLonger(const DueRun *run, uint64_t length) {
    const Node *node = ringNext(&run->ring);
    for (uint64_t seen = 0; seen < length && seen < FEW_KEYS && node != &run->ring; seen++)
        node = ringNext(node);
    return run->added > length && node != &run->ring;
}

HOT DueRun *dueNewRun(DueList *due) {
    ASSERT(due->runCount < sizeof due->runs / sizeof *due->runs);
    DueRun *run = &due->runs[due->runCount++];
    ringInit(&run->ring);
    run->added = 1;
    return run;
}

/* Merges the top run, which has just been filled, downwards. Two runs that do not overlap are
 * joined in one step. */
HOT void dueMergeRuns(DueList *due, uint64_t added) {
    DueRun *run = &due->runs[due->runCount - 1];
    for (run->added = added; run > due->runs; run--, due->runCount--) {
        bool joins = ringEndsBefore(&run[-1].ring, ringNext(&run->ring)) ||
                     ringEndsBefore(&run->ring, ringNext(&run[-1].ring));
        if (!joins && dueRunIsLonger(&run[-1], 2 * run->added)) break;
        dueMerge(&run[-1].ring, &run->ring);
        run[-1].added += run->added;
    }
}

OUT_OF_LINE void dueMakeRun(DueList *due) {
    SortKey *keys = due->keys;
    size_t count = due->keyCount;
    keysSort(keys, count);
    Node *ring = &dueNewRun(due)->ring, *last = ring;
    for (size_t i = 0; i < count; last = keys[i++].node) ringJoin(last, keys[i].node);
    ringJoin(last, ring);
    if (keys != due->fewKeys) memoryRelease(keys);
    due->keyCount = 0;
    due->keyRoom = FEW_KEYS;
    due->keys = due->fewKeys;
    dueMergeRuns(due, count);
}

/* Without memory, the keys so far become a run of their own, and merging does the rest. */
RARE void dueMakeRoom(DueList *due) {
    SortKey *old = due->keys == due->fewKeys ? NULL : due->keys;
    SortKey *keys = memoryResize(old, 4 * due->keyRoom, SORT_ROOM * sizeof *keys);
    if (!keys) {
        dueMakeRun(due);
        return;
    }
    if (!old) memcpy(keys, due->fewKeys, FEW_KEYS * sizeof *keys);
    due->keys = keys;
    due->keyRoom *= 4;
}

/* Takes over the node's `place`, so read what is needed from there first. */
HOT void dueAdd(DueList *due, Node *node) {
    if (due->keyCount == due->keyRoom) dueMakeRoom(due);
    due->keys[due->keyCount++] = sortKeyOf(node);
    nodeSetState(node, NODE_DUE);
}

/* For after the last dueAdd, and before any node is taken out. */
HOT void dueSort(DueList *due) {
    if (due->keyCount) dueMakeRun(due);
}

/* Puts a node in its place at once, by a search from the end: only for a short list. */
OUT_OF_LINE void dueInsert(DueList *due, Node *node) {
    Node *ring = &(due->runCount ? due->runs : dueNewRun(due))->ring, *before = ringPrev(ring);
    while (before != ring && nodeRunsBefore(node, before)) before = ringPrev(before);
    nodeSetState(node, NODE_DUE);
    ringInsertBefore(ringNext(before), node);
}

OUT_OF_LINE Node *dueFirstOfRuns(DueList *due) {
    while (due->runCount && ringIsEmpty(&due->runs[due->runCount - 1].ring)) due->runCount--;
    Node *first = NULL;
    for (const DueRun *run = due->runs; run < due->runs + due->runCount; run++)
        if (!ringIsEmpty(&run->ring) && (!first || nodeRunsBefore(ringNext(&run->ring), first)))
            first = ringNext(&run->ring);
    return first;
}

/* NULL if the list is empty. */
HOT Node *dueFirst(DueList *due) {
    ASSERT(!due->keyCount);
    if (!due->runCount) return NULL;
    if (due->runCount > 1 || ringIsEmpty(&due->runs[0].ring)) return dueFirstOfRuns(due);
    return ringNext(&due->runs[0].ring);
}

HOT long long dueFirstDeadline(DueList *due) {
    const Node *first = dueFirst(due);
    return first ? first->deadline : NEVER;
}

/* Moves the nodes of `from` that are due by `time`. Each run is searched from both ends. */
OUT_OF_LINE void dueMoveUpTo(DueList *due, DueList *from, long long time) {
    for (DueRun *run = from->runs; run < from->runs + from->runCount; run++) {
        Node *ring = &run->ring, *early = ringNext(ring), *late = ringPrev(ring);
        uint64_t steps = 1;
        if (early == ring || early->deadline > time) continue;
        for (; late->deadline > time && ringNext(early)->deadline <= time; steps++)
            early = ringNext(early), late = ringPrev(late);
        ringMoveBefore(&dueNewRun(due)->ring, ring, late->deadline > time ? early : late);
        dueMergeRuns(due, steps);
    }
}

HOT void ringVisit(const Node *ring, NodeVisitor *visit, void *context) {
    for (Node *node = ringNext(ring); node != ring; node = ringNext(node)) visit(node, context);
}

HOT void dueVisit(const DueList *due, NodeVisitor *visit, void *context) {
    for (unsigned i = 0; i < due->runCount; i++) ringVisit(&due->runs[i].ring, visit, context);
}

#endif
