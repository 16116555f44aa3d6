/* Up to 100 million operations, over years of virtual time. The clock only ever jumps to
 * aeNextDeadline, so a timer that is neither early nor late runs at its very deadline. */
#include "fixture.h"
#include "random.h"

#define LARGE 4096 /* past this many timers, every fast path is on */
#define YEAR (HOUR * 24 * 365)

/* Every other slot has a caller-owned timer, and the rest have ids. */
typedef struct Slot {
    bool waiting;
    long long id, deadline;
    aeTimer owned;
} Slot;

static Slot slots[20000];
static long long started, ended, operations, ownedRuns, idRuns;

static bool isOwned(const Slot *slot) {
    return (slot - slots) % 2;
}

static void noteRun(Slot *slot) {
    if (!slot->waiting || slot->deadline != sys.now)
        fail_msg("the timer of slot %d is out of turn", (int)(slot - slots));
    slot->waiting = false;
    ended++;
    operations++;
}

static int expireById(aeEventLoop *eventLoop, long long id, void *data) {
    Slot *slot = data;
    (void)eventLoop;
    if (slot->id != id) fail_msg("timer %lld has the data of another", id);
    noteRun(slot);
    idRuns++;
    return AE_NOMORE;
}

static void expireOwned(aeEventLoop *eventLoop, aeTimer *timer) {
    (void)eventLoop;
    noteRun(timer->data);
    ownedRuns++;
}

static void startOrMove(Slot *slot, long long deadline) {
    if (isOwned(slot)) {
        if (!slot->waiting) aeTimerInit(&slot->owned, expireOwned, slot);
        assert_int_equal(aeTimerStartAt(loop, &slot->owned, deadline), AE_OK);
    } else if (slot->waiting) {
        assert_int_equal(aeRescheduleTimeEventAt(loop, slot->id, deadline), AE_OK);
    } else {
        slot->id = aeCreateTimeEventAt(loop, deadline, expireById, slot, NULL);
    }
    started += !slot->waiting;
    slot->waiting = true;
    slot->deadline = deadline;
}

static void stop(Slot *slot) {
    int result =
        isOwned(slot) ? aeTimerStop(loop, &slot->owned) : aeDeleteTimeEvent(loop, slot->id);
    assert_int_equal(result, AE_OK);
    slot->waiting = false;
    ended++;
}

static void operate(Slot *slot, uint64_t random) {
    if (slot->waiting && random & 64)
        stop(slot);
    else
        startOrMove(slot, sys.now + 1 + (long long)(random >> 13) / (1LL << random % 32));
    operations++;
}

static void runNext(void) {
    long long next = aeNextDeadline(loop);
    if (next != -1) passAt(next > sys.now ? next : sys.now);
}

TEST(yearsOfTimersKeepTimeInFlatMemory) {
    /* The two queues for large loops get a crowd. Any other may be linear, and would take hours. */
    bool crowded = queueIs("wheel") || queueIs("heap");
    const long long tenths = queueIs("wheel") ? 10 : 2, total = tenths * 10000000;
    size_t slotCount = crowded ? sizeof slots / sizeof *slots : 100, peak[2] = {0, 0};
    long long roundsWhenLarge = 0, round = 1;
    uint64_t state = 1;
    for (; operations < total; round++) {
        for (int i = 0; i < 4; i++) {
            Slot *slot = &slots[nextRandom(&state) % slotCount];
            operate(slot, nextRandom(&state));
        }
        runNext();
        roundsWhenLarge += aeCountTimeEvents(loop) > LARGE;
        while (round % 100000 == 0 && aeCountTimeEvents(loop)) runNext();
        size_t *half = &peak[operations > total / 2];
        if (sys.bytesHeld > *half) *half = sys.bytesHeld;
    }
    while (aeCountTimeEvents(loop)) runNext();
    assert_int_equal(ended, started);
    assert_true(ownedRuns > started / 10 && idRuns > started / 10);
    if (crowded) assert_true(roundsWhenLarge > round / 2);
    assert_true(sys.now > 3 * YEAR / 10 * tenths);
    assert_true(peak[1] <= peak[0] + peak[0] / 8);
}
