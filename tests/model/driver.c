/* Turns a string of bytes into calls on the model: single ones, and bursts that reach the paths
 * which start at thousands of timers. */
#include "choices.h"
#include "model.h"
#include "strands.h"
#include "system.h"

#define DEEPEST_NESTING 4

static struct Driver {
    size_t mostTimers;
    size_t burstBudget;
    unsigned calm;       /* all but one in this many callbacks just end */
    unsigned ownedShare; /* in quarters */
    bool unruly;         /* callbacks jump, and switch stacks */
    bool onAnotherThread, closing;
} driver;

static __thread int depth;

static bool hasRoom(void) {
    return modelSize() - modelLeftCount() < driver.mostTimers;
}

static When chooseWhen(void) {
    long long other = modelSize() ? modelDeadlineOf(randomBelow(modelSize())) : modelNow();
    if (choose(8)) return (When){true, chooseDeadline(modelNow(), other)};
    return (When){false, choose(4) ? (long long)choose(40) - 4 : chooseExtreme()};
}

static unsigned chooseKind(unsigned plainShare) {
    if (choose(4) < driver.ownedShare) return OWNED;
    return choose(plainShare) ? 0 : choose(MODEL_KINDS);
}

static void runPass(bool blocking) {
    int outside = depth;
    modelPass(blocking, driver.unruly && choose(2));
    depth = outside; /* after a jump */
}

static void runPassOnAStrand(void) {
    depth = 1;
    runPass(choose(4) == 0);
}

static void jumpOrSwitch(void) {
    if (!driver.unruly || driver.onAnotherThread || driver.closing) return;
    if (choose(2)) {
        modelJump();
        return;
    }
    modelNoteSwitch();
    if (onAStrand())
        strandYield();
    else
        strandResume(choose(STRANDS), runPassOnAStrand);
    modelNoteSwitch();
}

static void moveClock(void) {
    switch (choose(8)) {
    case 0: sys.now = saturatingSum(sys.now, -randomSpan(choose(32))); break;
    case 1:
        sys.now = saturatingSum(modelNow(), randomSpan(choose(4) ? choose(44) : choose(63)));
        break;
    case 2:
    case 3: {
        long long next = modelNextDeadline();
        if (next != -1 && next < saturatingSum(modelNow(), 1000 * HOUR))
            sys.now = saturatingSum(next, choose(3) - 1LL);
        break;
    }
    default: sys.now = saturatingSum(modelNow(), randomSpan(choose(30))); break;
    }
}

static void burst(void) {
    size_t count = 1 + randomBelow(driver.mostTimers >> choose(6));
    unsigned action = choose(7), kind = chooseKind(4), bits = choose(40);
    long long from = saturatingSum(modelNow(), randomSpan(choose(40)));
    if (count > driver.burstBudget) return;
    driver.burstBudget -= count;
    driver.calm = 1U << (4 + choose(6));
    for (size_t i = 0; i < count; i++) {
        When when = {true, saturatingSum(from, randomSpan(bits))};
        bool room = hasRoom();
        if (modelSize() == 0 || (action <= 1 && room)) {
            modelCreate(when, kind);
        } else if (action == 2) {
            modelDelete(randomBelow(modelSize()));
        } else if (action == 3) {
            modelDelete(modelSize() - 1);
        } else if (action == 4) {
            modelReschedule(randomBelow(modelSize()), when);
        } else if (action >= 5 && room) { /* churn: among all, or past long-lived timers */
            modelDelete(action == 5 ? randomBelow(modelSize()) : modelSize() - 1);
            modelCreate(when, kind);
        }
    }
}

static void step(void) {
    unsigned action = choose(27);
    if (action < 6) {
        When when = chooseWhen();
        if (hasRoom()) modelCreate(when, chooseKind(2));
    } else if (action < 8) {
        if (modelSize()) modelDelete(randomBelow(modelSize()));
    } else if (action < 11) {
        When when = chooseWhen();
        if (modelSize()) modelReschedule(randomBelow(modelSize()), when);
    } else if (action < 14) {
        if (!driver.onAnotherThread) moveClock();
    } else if (action < 19) {
        if (depth >= DEEPEST_NESTING || driver.onAnotherThread) return;
        runPass(action >= 17);
        if (action == 18 && depth == 0) runPass(true); /* with nothing done in between */
    } else if (action == 19) {
        if (modelSize() && choose(2)) modelAskDeadline(randomBelow(modelSize()));
        if (modelSize() && choose(2)) modelOfferForeignTimers(randomBelow(modelSize()));
        if (choose(2)) modelUseStaleId();
        if (choose(4) == 0) modelListIds();
        modelNextDeadline();
    } else if (action == 20) {
        sys.outOfMemory = choose(8) == 0;
    } else if (action == 21) {
        if (depth == 0)
            modelRestartClock(saturatingSum(randomSpan(choose(63)), -randomSpan(choose(63))));
    } else if (action >= 24) {
        jumpOrSwitch();
    } else if (driver.mostTimers >= 64) {
        burst();
    }
}

static void misbehave(void) {
    depth++;
    for (unsigned steps = choose(4); steps > 0; steps--) step();
    if (modelSize() < 200) modelCheck();
    depth--;
}

int driveCallback(void) {
    if (!choicesAreLeft() || randomBelow(driver.calm)) return AE_NOMORE;
    unsigned action = choose(8);
    if (action == 0) modelDelete(modelRunningIndex());
    if (action == 1 || action == 2) modelReschedule(modelRunningIndex(), chooseWhen());
    misbehave();
    if (action == 2) modelDelete(modelRunningIndex());
    return choose(2) ? AE_NOMORE : (int)randomSpan(choose(32)) - 2;
}

void driveOwnedCallback(size_t index) {
    bool calm = !choicesAreLeft() || randomBelow(driver.calm);
    if (calm || choose(2))
        modelDelete(index);
    else
        modelReschedule(index, chooseWhen());
    if (!calm) misbehave();
}

void driveFinalizer(void) {
    if (!randomBelow(driver.calm)) misbehave();
}

void driveHook(void) {
    if (choose(3) != 1) return;
    if (choose(4) == 0) { /* a due timer that is gone again, or far off, before the sleep */
        When due = {true, modelNow()}, later = {true, saturatingSum(modelNow(), HOUR)};
        size_t size = modelSize();
        modelCreate(due, choose(2) ? 0 : OWNED);
        if (modelSize() > size) choose(2) ? modelDelete(size) : modelReschedule(size, later);
    } else {
        misbehave();
        misbehave();
    }
}

bool driveWantsAnotherThread(void) {
    return choose(6) == 1;
}

void driveAnotherThread(void) {
    driver.onAnotherThread = true;
    misbehave();
    misbehave();
    driver.onAnotherThread = false;
}

/* The last bytes are for the finalizers that run while the loop closes. */
void driveLoop(const uint8_t *bytes, size_t size, size_t mostTimers) {
    static const size_t limits[] = {0, 0, 0, 0, 0, 1, 3, 200};
    const size_t forClosing = size / 16;
    choicesOpen(bytes, size - forClosing);
    driver = (struct Driver){.calm = 1, .mostTimers = mostTimers, .burstBudget = 12 * mostTimers};
    driver.ownedShare = choose(5);
    driver.unruly = choose(2);
    size_t limit = limits[choose(8)];
    modelOpen(chooseOrigin(), limit);
    while (choicesAreLeft()) {
        if (modelSize() < 100) driver.calm = 1;
        step();
        if (modelSize() < 200 || randomBelow(8) == 0) modelCheck();
    }
    for (unsigned strand = 0; strand < STRANDS; strand += !strandResume(strand, NULL))
        modelNoteSwitch();
    choicesOpen(bytes + size - forClosing, forClosing);
    driver.closing = true;
    modelClose();
}
