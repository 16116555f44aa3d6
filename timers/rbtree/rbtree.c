/* A red-black tree that remembers its leftmost node, as Linux's hrtimers do; nginx keeps its nodes
 * in such a tree too. After Guibas and Sedgewick, "A Dichromatic Framework for Balanced Trees"
 * (1978). It allocates nothing.
 *
 * Invariant: deadlines do not decrease from left to right; the root is black; no red node has a
 * red child; every path down from a node meets the same number of black nodes.
 * Costs: insert O(log n), with at most 2 rotations; remove O(log n) at worst and O(1) on average,
 * with at most 3; nearest O(1); taking a due node is a remove. */

/* A fourth word would not fit in an aeTimer, so the colour is the low bit of the parent's address.
 */
#define QUEUE_PLACE                                                                                \
    struct {                                                                                       \
        Node *child[2];                                                                            \
        char *parentPlusRed;                                                                       \
    } tree;

#include "../queue.h"

/* Indexes of `child`. Each case below is written once, for a `side` and its mirror `!side`. */
enum { LEFT, RIGHT };

struct Queue {
    Node *root, *leftmost;
};

static void queueInit(Queue *queue, long long now) {
    Queue empty = {NULL, NULL};
    (void)now;
    *queue = empty;
}

static void queueDestroy(Queue *queue) {
    (void)queue;
}

HOT bool queueReserve(Queue *queue, size_t count) {
    (void)queue, (void)count;
    return true;
}

HOT void queueTrim(Queue *queue, size_t count) {
    (void)queue, (void)count;
}

/* A missing child counts as black. */
HOT bool treeIsRed(const Node *node) {
    return node && (uintptr_t)node->place.tree.parentPlusRed % 2;
}

/* The root is its own parent, so that the address is never NULL. */
HOT Node *treeAbove(const Node *node) {
    return (void *)(node->place.tree.parentPlusRed - (uintptr_t)node->place.tree.parentPlusRed % 2);
}

HOT Node *treeParent(const Node *node) {
    return treeAbove(node) == node ? NULL : treeAbove(node);
}

HOT void treePaint(Node *node, bool red) {
    node->place.tree.parentPlusRed = (char *)treeAbove(node) + red;
}

/* Which child of its parent `node` is. */
HOT int treeSideOf(const Node *node) {
    return treeAbove(node)->place.tree.child[RIGHT] == node;
}

HOT Node *treeLeftmostUnder(Node *node) {
    while (node->place.tree.child[LEFT]) node = node->place.tree.child[LEFT];
    return node;
}

/* With no `parent`, the child becomes the root. */
HOT void treeAttach(Queue *queue, Node *parent, int side, Node *child) {
    *(parent ? &parent->place.tree.child[side] : &queue->root) = child;
    if (child)
        child->place.tree.parentPlusRed = (char *)(parent ? parent : child) + treeIsRed(child);
}

/* Moves `node` down to `side`. Its child on the other side takes its place, and is returned. */
HOT Node *treeRotate(Queue *queue, Node *node, int side) {
    Node *risen = node->place.tree.child[!side];
    treeAttach(queue, treeParent(node), treeSideOf(node), risen);
    treeAttach(queue, node, !side, risen->place.tree.child[side]);
    treeAttach(queue, risen, side, node);
    return risen;
}

/* `node` is red, and its parent may be red too. */
static void treeMendRedPair(Queue *queue, Node *node) {
    while (treeIsRed(treeParent(node))) {
        Node *parent = treeParent(node),
             *grandparent = treeParent(parent); /* the root is not red */
        int side = treeSideOf(parent);
        Node *uncle = grandparent->place.tree.child[!side];
        treePaint(grandparent, true);
        if (!treeIsRed(uncle)) {
            if (treeSideOf(node) != side) treeRotate(queue, parent, side);
            treePaint(treeRotate(queue, grandparent, !side), false);
            return;
        }
        treePaint(parent, false);
        treePaint(uncle, false);
        node = grandparent;
    }
    treePaint(queue->root, false);
}

/* An equal deadline goes to the right, so that ties leave in the order in which they came. */
HOT void queueInsert(Queue *queue, Node *node, long long now) {
    (void)now;
    Node *parent = NULL;
    int side = LEFT;
    for (Node *next = queue->root; next; next = parent->place.tree.child[side]) {
        parent = next;
        side = node->deadline >= parent->deadline;
    }
    if (parent == queue->leftmost && side == LEFT) queue->leftmost = node;
    node->place.tree.child[LEFT] = node->place.tree.child[RIGHT] = NULL;
    node->place.tree.parentPlusRed = (char *)node + true;
    treeAttach(queue, parent, side, node);
    treeMendRedPair(queue, node);
}

/* The paths down one `side` of `parent` are one black node short, and no red node heads them. */
static void treeMendShortSide(Queue *queue, Node *parent, int side) {
    for (; parent; side = treeSideOf(parent), parent = treeParent(parent)) {
        if (treeIsRed(parent->place.tree.child[!side])) {
            treePaint(parent, true);
            treePaint(treeRotate(queue, parent, side), false);
        }
        Node *sibling =
            parent->place.tree.child[!side]; /* black, and there because its paths are longer */
        bool farIsRed = treeIsRed(sibling->place.tree.child[!side]);
        if (farIsRed || treeIsRed(sibling->place.tree.child[side])) {
            /* A red nephew turns black, which lets the sibling's side spare a node. */
            if (!farIsRed) treeRotate(queue, sibling, !side);
            Node *top = treeRotate(queue, parent, side);
            treePaint(top, treeIsRed(parent));
            treePaint(parent, false);
            treePaint(top->place.tree.child[!side], false);
            return;
        }
        treePaint(sibling, true); /* both sides are short now */
        if (treeIsRed(parent)) {
            treePaint(parent, false);
            return;
        }
    }
}

/* Takes out a node that has at most one child. Such a child is always a red leaf. */
HOT void treeUnlink(Queue *queue, Node *node) {
    Node *child = node->place.tree.child[node->place.tree.child[LEFT] ? LEFT : RIGHT];
    int side = treeSideOf(node);
    treeAttach(queue, treeParent(node), side, child);
    if (child)
        treePaint(child, false);
    else if (!treeIsRed(node))
        treeMendShortSide(queue, treeParent(node), side);
}

HOT void queueRemove(Queue *queue, Node *node) {
    if (!node->place.tree.child[LEFT] || !node->place.tree.child[RIGHT]) {
        if (node == queue->leftmost)
            queue->leftmost =
                node->place.tree.child[RIGHT] ? node->place.tree.child[RIGHT] : treeParent(node);
        treeUnlink(queue, node);
        return;
    }
    /* The next node in order leaves its own place, and takes over this one as it is by then. */
    Node *heir = treeLeftmostUnder(node->place.tree.child[RIGHT]);
    treeUnlink(queue, heir);
    treeAttach(queue, treeParent(node), treeSideOf(node), heir);
    treeAttach(queue, heir, LEFT, node->place.tree.child[LEFT]);
    treeAttach(queue, heir, RIGHT, node->place.tree.child[RIGHT]);
    treePaint(heir, treeIsRed(node));
}

static long long queueNearest(Queue *queue) {
    return queue->leftmost ? queue->leftmost->deadline : NEVER;
}

static long long queueWakeTime(Queue *queue) {
    return queueNearest(queue);
}

static void queueTakeDue(Queue *queue, long long now, DueList *due) {
    while (queue->leftmost && queue->leftmost->deadline <= now) {
        Node *node = queue->leftmost;
        queueRemove(queue, node);
        dueAdd(due, node);
    }
}

static void treeVisitUnder(Node *node, NodeVisitor *visit, void *context) {
    for (; node; node = node->place.tree.child[RIGHT]) {
        treeVisitUnder(node->place.tree.child[LEFT], visit, context);
        visit(node, context);
    }
}

RARE void queueVisit(Queue *queue, NodeVisitor *visit, void *context) {
    treeVisitUnder(queue->root, visit, context);
}

/* What a walk from left to right has seen so far. */
typedef struct TreeWalk {
    size_t count;
    long long deadline;
} TreeWalk;

/* The black nodes on each path down from `node`, or -1 if the invariant is broken there. */
RARE int treeCheckUnder(const Node *parent, const Node *node, TreeWalk *walk) {
    if (!node) return 0;
    if (treeParent(node) != parent || (treeIsRed(node) && (!parent || treeIsRed(parent))))
        return -1;
    int blacks = treeCheckUnder(node, node->place.tree.child[LEFT], walk);
    if (blacks < 0 || node->deadline < walk->deadline) return -1;
    walk->deadline = node->deadline;
    walk->count++;
    return treeCheckUnder(node, node->place.tree.child[RIGHT], walk) == blacks
               ? blacks + !treeIsRed(node)
               : -1;
}

RARE bool queueCheck(const Queue *queue, size_t count) {
    TreeWalk walk = {0, LLONG_MIN};
    return treeCheckUnder(NULL, queue->root, &walk) >= 0 && walk.count == count &&
           queue->leftmost == (queue->root ? treeLeftmostUnder(queue->root) : NULL);
}
