/* The timer queue: the chosen structure, and the list of nodes that have left it because they are
 * due. The loop and the calls of ae_timer_queue.h are both built on this. No other file knows the
 * structures' optional macros.
 *
 *     claim -> insert -> WAITING -> collect -> DUE -> unlink -> release
 *
 * A claim is room for one node, and is the only step that can fail. A node keeps its claim while it
 * is moved, so it may also be unlinked and inserted again later. */
#ifndef AE_TIMERS_TIMER_QUEUE_H
#define AE_TIMERS_TIMER_QUEUE_H

#include "chosen_queue.h"

#include "ae_timer_queue.h"

#ifdef AE_NO_TIMER_TYPEDEF /* set for a whole program */
typedef struct aeTimer aeTimer;
#endif

#define AT_ONCE LLONG_MIN /* as a wake time */

/* Up to this many timers, the wake time is the nearest deadline itself. */
#define EXACT_UP_TO 64

typedef struct TimerQueue {
    size_t count;                 /* of claims */
    uint64_t firstRank, nextRank; /* the ranks that this queue has given to aeTimers */
    long long now;                /* the highest time given to timerQueueCollect */
    DueList due;
    Queue queue; /* last: it may be large, and is not zeroed */
} TimerQueue;

/* Each queue counts its ranks from a point of its own in a range of 2^61, even if it has the
 * address of one that is gone. */
HOT uint64_t timerQueueFirstRank(const TimerQueue *timers) {
    static size_t queuesMade;
    uint64_t hash = ATOMIC_INCREMENT(queuesMade);
    hash = hash * SCATTER + (uintptr_t)timers + (uintptr_t)&queuesMade;
    hash = (hash ^ hash >> 32) * SCATTER;
    return FIRST_TIMER_TAG + (hash >> 6) * (NODE_STATE_MASK + 1) + NODE_WAITING;
}

static void timerQueueInit(TimerQueue *timers, long long now) {
    timers->count = 0;
    timers->firstRank = timers->nextRank = timerQueueFirstRank(timers);
    timers->now = earlierOf(now, NEVER - 1);
    dueInit(&timers->due);
    queueInit(&timers->queue, now);
}

static void timerQueueDestroy(TimerQueue *timers) {
    queueDestroy(&timers->queue);
}

/* For an empty queue: the only way to turn the structure's time back. */
RARE void timerQueueRestart(TimerQueue *timers, long long now) {
    ASSERT(timers->count == 0);
    timerQueueDestroy(timers);
    timerQueueInit(timers, now);
}

/* ---- Nodes, of aeTimers or of ids ---- */

HOT bool timerQueueClaim(TimerQueue *timers) {
    if (!queueReserve(&timers->queue, timers->count + 1)) return false;
    timers->count++;
    return true;
}

HOT void timerQueueRelease(TimerQueue *timers) {
    ASSERT(timers->count > 0);
    queueTrim(&timers->queue, --timers->count);
}

/* In place of unlink and release, when the queue will only be destroyed: it touches no node. */
HOT void timerQueueForget(TimerQueue *timers) {
    timers->count--;
}

/* The node has its tag already. */
HOT void timerQueueInsert(TimerQueue *timers, Node *node, long long deadline, long long now) {
    ASSERT(nodeState(node) == NODE_WAITING && timers->count > 0);
    node->deadline = deadline;
    queueInsert(&timers->queue, node, now);
}

/* The caller then sets the node's state. */
HOT void timerQueueUnlink(TimerQueue *timers, Node *node) {
    ASSERT(nodeState(node) == NODE_WAITING || nodeState(node) == NODE_DUE);
    if (USUALLY(nodeState(node) == NODE_WAITING))
        queueRemove(&timers->queue, node);
    else
        ringRemove(node);
}

HOT void timerQueueReinsert(TimerQueue *timers, Node *node, long long deadline, long long now) {
    timerQueueUnlink(timers, node);
    nodeSetState(node, NODE_WAITING);
    timerQueueInsert(timers, node, deadline, now);
}

/* Lazy postponing: where the structure allows it, a later deadline is only written in the node,
 * which is re-inserted when its old place comes up. So repeated postponing costs one move. */
HOT bool timerQueuePostpones(TimerQueue *timers, Node *node, long long deadline) {
#if AE_TUNING && defined(QUEUE_POSTPONES)
    if (nodeState(node) != NODE_WAITING || deadline < node->deadline) return false;
    if (!QUEUE_POSTPONES(&timers->queue, node, deadline)) return false;
    node->deadline = deadline;
    return true;
#else
    (void)timers, (void)node, (void)deadline;
    return false;
#endif
}

/* Moves to `due` every node whose time has come. One inserted later waits for the next call. */
HOT void timerQueueCollect(TimerQueue *timers, long long now, DueList *due) {
    timers->now = laterOf(timers->now, earlierOf(now, NEVER - 1));
    queueTakeDue(&timers->queue, timers->now, due);
    dueSort(due);
}

HOT Node *timerQueueFirstDue(TimerQueue *timers) {
    return dueFirst(&timers->due);
}

/* Shows each waiting or due node to `visit`. */
RARE void timerQueueVisit(TimerQueue *timers, NodeVisitor *visit, void *context) {
    dueVisit(&timers->due, visit, context);
    queueVisit(&timers->queue, visit, context);
}

/* ---- When to collect next ---- */

HOT long long timerQueueNearest(TimerQueue *timers) {
    return earlierOf(dueFirstDeadline(&timers->due), queueNearest(&timers->queue));
}

/* No later than the nearest deadline. It may lie in the past with nothing due. */
HOT long long timerQueueBound(TimerQueue *timers) {
    if (timers->count <= EXACT_UP_TO) return timerQueueNearest(timers);
    return earlierOf(dueFirstDeadline(&timers->due), queueWakeTime(&timers->queue));
}

/* The bound for callers, who subtract `now` from it: before `now` only if a node is due. */
HOT long long timerQueueWakeTime(TimerQueue *timers, long long now) {
    long long bound = timerQueueBound(timers);
    if (bound >= now || dueFirstDeadline(&timers->due) < now) return bound;
#ifdef QUEUE_NEAREST_BEFORE
    return QUEUE_NEAREST_BEFORE(&timers->queue, now);
#else
    return earlierOf(queueNearest(&timers->queue), now);
#endif
}

/* A bound that costs more. The structure first does the work that would cause a needless wake-up
 * before `until`; AT_ONCE if some of that work is left. */
OUT_OF_LINE long long timerQueueLookAhead(TimerQueue *timers, long long until) {
#ifdef QUEUE_WORKS_AHEAD
    return QUEUE_WORKS_AHEAD(&timers->queue, until) ? timerQueueBound(timers) : AT_ONCE;
#else
    (void)until;
    return timerQueueNearest(timers);
#endif
}

/* Whether the structure has work of its own before `time`, as it may after an insertion. */
HOT bool timerQueueHasWorkBefore(TimerQueue *timers, long long time) {
#ifdef QUEUE_WORKS_AHEAD
    return timers->count > EXACT_UP_TO && queueWakeTime(&timers->queue) < time;
#else
    (void)timers, (void)time;
    return false;
#endif
}

/* ---- aeTimers ----
 *
 * A Node's type depends on the structure, so the public header cannot name it, and gives it bytes.
 * A compiler that saw both sides at once, in one unit or at link time, could take an assignment to
 * the caller's record and an access to the Node for unrelated. So control passes between the two
 * sides only through OPAQUE functions, which a compiler treats as those of a separate library. */
#if defined(__GNUC__) && __GNUC__ >= 8 && !defined(__clang__)
#define OPAQUE __attribute__((noipa))
#elif defined(__GNUC__)
#define OPAQUE __attribute__((noinline))
#else
#define OPAQUE
#endif

typedef char NodeFitsInATimer[sizeof(Node) <= sizeof(((aeTimer *)0)->node) ? 1 : -1];

HOT Node *nodeOfTimer(aeTimer *timer) {
    return (void *)&timer->node;
}

HOT aeTimer *timerOfNode(Node *node) {
    return (void *)((char *)node - offsetof(aeTimer, node));
}

HOT bool timerIsActive(const aeTimer *timer) {
    return nodeState((const void *)&timer->node) != NODE_IDLE;
}

/* For an active timer: whether this queue started it, at this address. Any other has a rank that is
 * as good as random, and passes with a chance of 2^-58 for each start that the queue has made. */
HOT bool timerIsInQueue(const TimerQueue *timers, aeTimer *timer) {
    uint64_t rank = nodeOfTimer(timer)->tag - nodeAddressHash(nodeOfTimer(timer));
    return rank >= timers->firstRank && rank < timers->nextRank;
}

/* Puts the timer last among those with its deadline, and makes it WAITING. */
HOT void timerTakeRank(TimerQueue *timers, Node *node) {
    uint64_t rank = timers->nextRank;
    timers->nextRank = rank + NODE_STATE_MASK + 1;
    node->tag = rank + nodeAddressHash(node);
}

typedef enum StartResult { TIMER_STARTED, TIMER_IS_FOREIGN, TIMER_HAS_NO_ROOM } StartResult;

/* Starts a timer, or moves an active one. After a failure nothing has changed. */
HOT StartResult timerStart(TimerQueue *timers, aeTimer *timer, long long deadline, long long now) {
    Node *node = nodeOfTimer(timer);
    if (!timerIsActive(timer)) {
        if (!timerQueueClaim(timers)) return TIMER_HAS_NO_ROOM;
    } else if (!timerIsInQueue(timers, timer)) {
        return TIMER_IS_FOREIGN;
    } else if (timerQueuePostpones(timers, node, deadline)) {
        timerTakeRank(timers, node);
        return TIMER_STARTED;
    } else {
        timerQueueUnlink(timers, node);
    }
    timerTakeRank(timers, node);
    timerQueueInsert(timers, node, deadline, now);
    return TIMER_STARTED;
}

/* For a timer that is active in this queue. Nothing touches it afterwards. */
HOT void timerStop(TimerQueue *timers, aeTimer *timer) {
    ASSERT(timerIsActive(timer) && timerIsInQueue(timers, timer));
    timerQueueUnlink(timers, nodeOfTimer(timer));
    nodeOfTimer(timer)->tag = NODE_IDLE;
    timerQueueRelease(timers);
}

#endif
