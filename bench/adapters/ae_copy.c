/* The library with one queue. It is a file of its own so that the harness cannot inline it. */
#include "../../ae/ae.c"

#include "ae_copy.h"

long long aeExactNearest(aeEventLoop *loop) {
    return timerQueueNearest(&timersOf(loop)->queue);
}

int aeQueueCheck(aeEventLoop *loop) {
    return queueCheck(&timersOf(loop)->queue.queue, aeCountTimeEvents(loop));
}

typedef struct Visit {
    void (*visit)(long long, void *);
    void *context;
} Visit;

static void visitDeadline(Node *node, void *context) {
    const Visit *visit = context;
    visit->visit(node->deadline, visit->context);
}

void aeVisitDeadlines(aeEventLoop *loop, void (*visit)(long long, void *), void *context) {
    Visit both = {visit, context};
    queueVisit(&timersOf(loop)->queue.queue, visitDeadline, &both);
}
