/* A node: the part of a timer that a queue orders. It lies in an aeTimer or in the record of an
 * id, and stays in place for as long as it is queued. */
#ifndef AE_TIMERS_NODE_H
#define AE_TIMERS_NODE_H

#include "base.h"

typedef struct Node Node;

struct Node {
    long long deadline;
    uint64_t tag; /* its low bits are a NodeState, and the rest breaks ties: see nodeRank */
    /* The queue's to use, from queueInsert until the node is removed or found due. */
    union {
        struct {
            Node *next, *prev;
        } link;
        size_t index;
        void *pointer;
#ifdef QUEUE_PLACE
        QUEUE_PLACE
#endif
    } place;
};

/* A node is WAITING in the queue's structure, or DUE in a DueList. The wheel's front is such a
 * list, so DUE says how to unlink a node, not that its time has come. Timers with ids use the other
 * values up to the mask while they are in neither. */
typedef enum NodeState { NODE_IDLE, NODE_WAITING, NODE_DUE } NodeState;
#define NODE_STATE_MASK 7U

HOT unsigned nodeState(const Node *node) {
    return (unsigned)node->tag & NODE_STATE_MASK;
}

HOT void nodeSetState(Node *node, unsigned state) {
    node->tag = (node->tag & ~(uint64_t)NODE_STATE_MASK) | state;
}

/* The tags of aeTimers are from here up. Those of ids are lower, so ids win ties. */
#define FIRST_TIMER_TAG ((uint64_t)1 << 63)

HOT bool nodeIsInATimer(const Node *node) {
    return node->tag >= FIRST_TIMER_TAG;
}

/* An aeTimer's tag is its rank plus this hash of its address, so a copy has a rank that its queue
 * never gave: see timerIsInQueue. The hash is below 2^61, and leaves the state alone. */
HOT uint64_t nodeAddressHash(const Node *node) {
    return ((uint64_t)(uintptr_t)node * SCATTER >> 6) * (NODE_STATE_MASK + 1);
}

/* Among equal deadlines the lower rank runs first. No two nodes of a queue have the same. */
HOT uint64_t nodeRank(const Node *node) {
    return node->tag - (nodeIsInATimer(node) ? nodeAddressHash(node) : 0);
}

HOT bool nodeRunsBefore(const Node *a, const Node *b) {
    return a->deadline != b->deadline ? a->deadline < b->deadline : nodeRank(a) < nodeRank(b);
}

/* ---- A ring: a doubly linked list that passes through one more node, its head. ---- */

HOT void ringJoin(Node *prev, Node *next) {
    prev->place.link.next = next;
    next->place.link.prev = prev;
}

HOT void ringInit(Node *head) {
    ringJoin(head, head);
}

HOT Node *ringNext(const Node *node) {
    return node->place.link.next;
}

HOT Node *ringPrev(const Node *node) {
    return node->place.link.prev;
}

HOT bool ringIsEmpty(const Node *head) {
    return ringNext(head) == head;
}

/* With the head as `next`, this appends. */
HOT void ringInsertBefore(Node *next, Node *node) {
    ringJoin(ringPrev(next), node);
    ringJoin(node, next);
}

HOT void ringRemove(const Node *node) {
    ringJoin(ringPrev(node), ringNext(node));
}

/* Moves the nodes of the ring `from`, from its first up to `last`, to before `next`. */
HOT void ringMoveBefore(Node *next, Node *from, Node *last) {
    ringJoin(ringPrev(next), ringNext(from));
    ringJoin(from, ringNext(last));
    ringJoin(last, next);
}

/* Moves every node of `from`, which has some, to the end of `to`. */
HOT void ringAppendAll(Node *to, Node *from) {
    ringMoveBefore(to, from, ringPrev(from));
}

#endif
