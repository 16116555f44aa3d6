/* What the loop model's two halves share: calls.c follows the calls, and passes.c what a pass does.
 */
#ifndef TESTS_EXPECTED_H
#define TESTS_EXPECTED_H

#include "choices.h"
#include "model.h"
#include "system.h"

#include <limits.h>

#define MOST_TIMERS 200000

typedef enum State { WAITING, DUE, RUNNING, MOVED, ENDED, INACTIVE } State;

typedef struct Expected {
    long long id; /* for an aeTimer, a number past every id that counts its starts */
    long long deadline;
    long long owedSince; /* the count of passes begun when it ended */
    State state;
    bool onStack;           /* its callback has not returned, and after a jump never will */
    struct Expected *outer; /* the callback that this one runs inside, on the same stack */
    unsigned kind;
    size_t index;
    aeTimer timer;
} Expected;

typedef struct Model {
    aeEventLoop *loop;
    long long now, lastId, staleId, created, starts, stops, passes;
    long long calls; /* outside the hooks */
    size_t size, perPass, leftCount;
    bool deleting, closing;
} Model;

extern Model model;
extern Expected *timers[MOST_TIMERS];

long long readClock(void *context);
long long deadlineFor(When when, long long unit);
long long earliestOf(unsigned states, size_t *count);
void forget(Expected *timer);
void end(Expected *timer);

extern aeTimeProc *const procs[];
extern aeEventFinalizerProc *const finalizers[];
aeTimerCallback runOwned;
void noteCall(Expected *timer);
void openPasses(void);

static inline bool hasFinalizer(const Expected *timer) {
    return timer->kind >= 8 && timer->kind != OWNED;
}

#endif
