/* Nodes in the order in which they run: those that have been found due, or the front of the wheel.
 *
 * A queue hands nodes over in any order, so no queue has to break ties. They are sorted into a run.
 * Usually that is used up before the next is made. If not, the runs pile up, and each is merged
 * into the one below once it is half as long. So a backlog is not gone through on every pass.
 *
 * A node leaves by ringRemove, and the list need not be told. */
#ifndef AE_TIMERS_DUE_H
#define AE_TIMERS_DUE_H

#include "sort.h"

typedef struct DueRun {
    Node ring;
    uint64_t added; /* more than twice that of the run above, so 64 runs are enough */
} DueRun;

typedef struct DueList {
    Node found; /* a ring of those that are in no run yet */
    size_t foundCount;
    bool foundInOrder;
    unsigned runCount;
    DueRun runs[64];
} DueList;

typedef void NodeVisitor(Node *node, void *context);

HOT void dueInit(DueList *due) {
    ringInit(&due->found);
    due->foundCount = due->runCount = 0;
    due->foundInOrder = true;
}

HOT bool ringEndsBefore(const Node *ring, const Node *node) {
    return ringIsEmpty(ring) || nodeRunsBefore(ringPrev(ring), node);
}

/* Takes over the node's `place`, so read what is needed from there first. */
HOT void dueAdd(DueList *due, Node *node) {
    if (due->foundInOrder) due->foundInOrder = ringEndsBefore(&due->found, node);
    due->foundCount++;
    nodeSetState(node, NODE_DUE);
    ringInsertBefore(&due->found, node);
}

/* `from` is not empty. */
static void dueMerge(Node *to, Node *from) {
    for (Node *at = ringNext(to), *node; !ringEndsBefore(to, node = ringNext(from));) {
        while (nodeRunsBefore(at, node)) at = ringNext(at);
        ringRemove(node);
        ringInsertBefore(at, node);
        if (ringIsEmpty(from)) return;
    }
    ringAppendAll(to, from);
}

HOT DueRun *dueNewRun(DueList *due) {
    ASSERT(due->runCount < sizeof due->runs / sizeof *due->runs);
    DueRun *run = &due->runs[due->runCount++];
    ringInit(&run->ring);
    run->added = 1;
    return run;
}

RARE void dueSortFound(DueList *due) {
    while (due->foundCount) {
        DueRun *run = dueNewRun(due);
        size_t count = due->foundCount;
        if (due->foundInOrder)
            ringAppendAll(&run->ring, &due->found);
        else
            count = ringSortInto(&run->ring, &due->found, count);
        due->foundCount -= count;
        due->foundInOrder = !due->foundCount;
        for (run->added = count; run > due->runs; run--, due->runCount--) {
            bool follows = ringEndsBefore(&run[-1].ring, ringNext(&run->ring));
            if (run[-1].added > 2 * run->added && !follows) break;
            dueMerge(&run[-1].ring, &run->ring);
            run[-1].added += run->added;
        }
    }
}

/* For after the last dueAdd, and before any node is taken out. */
HOT void dueSort(DueList *due) {
    if (due->foundCount) dueSortFound(due);
}

/* Puts a node in its place at once, by a search from the end: only for a short list. */
HOT void dueInsert(DueList *due, Node *node) {
    Node *ring = &(due->runCount ? due->runs : dueNewRun(due))->ring, *before = ringPrev(ring);
    while (before != ring && nodeRunsBefore(node, before)) before = ringPrev(before);
    nodeSetState(node, NODE_DUE);
    ringInsertBefore(ringNext(before), node);
}

/* NULL if the list is empty. */
HOT Node *dueFirst(DueList *due) {
    ASSERT(!due->foundCount);
    while (due->runCount && ringIsEmpty(&due->runs[due->runCount - 1].ring)) due->runCount--;
    if (!due->runCount) return NULL;
    Node *first = ringNext(&due->runs[due->runCount - 1].ring);
    for (unsigned i = due->runCount - 1; i-- > 0;) {
        const Node *ring = &due->runs[i].ring;
        if (!ringIsEmpty(ring) && nodeRunsBefore(ringNext(ring), first)) first = ringNext(ring);
    }
    return first;
}

HOT long long dueFirstDeadline(DueList *due) {
    const Node *first = dueFirst(due);
    return first ? first->deadline : NEVER;
}

/* As dueAdd for each node of `from` up to `time`, but the nodes of a run move together. */
HOT void dueAddUpTo(DueList *due, DueList *from, long long time) {
    for (unsigned i = 0; i < from->runCount; i++) {
        Node *ring = &from->runs[i].ring, *last = ring;
        size_t count = 0;
        for (Node *next; (next = ringNext(last)) != ring && next->deadline <= time; count++)
            last = next;
        if (!count) continue;
        due->foundInOrder &= ringEndsBefore(&due->found, ringNext(ring));
        due->foundCount += count;
        ringAppendUpTo(&due->found, ring, last);
    }
}

HOT void ringVisit(const Node *ring, NodeVisitor *visit, void *context) {
    for (Node *node = ringNext(ring); node != ring; node = ringNext(node)) visit(node, context);
}

HOT void dueVisit(const DueList *due, NodeVisitor *visit, void *context) {
    for (unsigned i = 0; i < due->runCount; i++) ringVisit(&due->runs[i].ring, visit, context);
}

#endif
