/* The model of the stand-alone timer queue: a sorted array. Unlike a loop's, its time may fall. */
#include "choices.h"
#include "model.h"
#include "system.h"

#include <limits.h>
#include <string.h>

enum { MOST_ENTRIES = 8192, SCRIBBLE = 0xA5 };

typedef struct Entry {
    aeTimer timer;
    long long deadline;
    uint64_t addNumber; /* of its latest add, from 1; 0 while it is inactive */
    bool scribbled;     /* as if freed: the queue must leave it so */
} Entry;

static Entry entries[MOST_ENTRIES];
static uint16_t order[MOST_ENTRIES]; /* of the active entries, earliest first */

static struct QueueModel {
    aeTimerQueue *queue;
    size_t size, count, burstBudget;
    uint64_t adds;
    long long now; /* of the latest Take, or of the queue's creation */

    /* A round of Takes lasts until NULL or a higher `now`, and keeps later adds waiting. If `now`
     * falls and partly recovers, the rules leave open whether those still wait. */
    bool inRound;
    long long roundNow;
    uint64_t surelyOffered, possiblyOffered; /* the last add that is */
} model;

/* ---- The sorted array ---- */

static Entry *entryAt(size_t position) {
    return &entries[order[position]];
}

static size_t positionOf(const Entry *entry) {
    size_t low = 0, high = model.count;
    while (low < high) {
        const Entry *middle = entryAt((low + high) / 2);
        if (middle->deadline != entry->deadline ? middle->deadline < entry->deadline
                                                : middle->addNumber < entry->addNumber)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return low;
}

static void leaveOrder(Entry *entry) {
    size_t position = positionOf(entry);
    memmove(&order[position], &order[position + 1], (--model.count - position) * sizeof *order);
    entry->addNumber = 0;
}

static void enterOrder(Entry *entry, long long deadline) {
    entry->deadline = deadline;
    entry->addNumber = ++model.adds;
    size_t position = positionOf(entry);
    memmove(&order[position + 1], &order[position], (model.count++ - position) * sizeof *order);
    order[position] = (uint16_t)(entry - entries);
}

static long long nearest(void) {
    return model.count ? entryAt(0)->deadline : LLONG_MAX;
}

static bool isDue(long long deadline) {
    return deadline <= model.now && deadline < LLONG_MAX;
}

/* ---- The calls ---- */

static void noteEnded(Entry *entry) {
    leaveOrder(entry);
    EXPECT(!aeTimerIsActive(&entry->timer) && aeTimerDeadline(&entry->timer) == entry->deadline);
    entry->scribbled = randomBelow(2);
    if (entry->scribbled) memset(&entry->timer, SCRIBBLE, sizeof entry->timer);
}

static void reviveIfScribbled(Entry *entry) {
    unsigned char scribble[sizeof entry->timer];
    if (!entry->scribbled) return;
    memset(scribble, SCRIBBLE, sizeof scribble);
    EXPECT(memcmp((unsigned char *)&entry->timer, scribble, sizeof scribble) == 0);
    aeTimerInit(&entry->timer, NULL, NULL);
    entry->scribbled = false;
}

static void add(Entry *entry, long long deadline) {
    reviveIfScribbled(entry);
    if (aeTimerQueueAdd(model.queue, &entry->timer, deadline) == 0) {
        if (entry->addNumber) leaveOrder(entry);
        enterOrder(entry, deadline);
    } else {
        EXPECT(sys.outOfMemory && !entry->addNumber && strcmp(aeGetTimerName(), "wheel") != 0);
    }
    EXPECT(aeTimerIsActive(&entry->timer) == (entry->addNumber != 0));
}

static void removeEntry(Entry *entry) {
    reviveIfScribbled(entry);
    EXPECT(aeTimerQueueRemove(model.queue, &entry->timer) == 0);
    if (entry->addNumber) noteEnded(entry);
}

static Entry *pop(void) {
    Entry *first = model.count ? entryAt(0) : NULL;
    EXPECT((Entry *)aeTimerQueuePop(model.queue) == first);
    if (first) noteEnded(first);
    return first;
}

static Entry *take(long long now) {
    long long reach = now < LLONG_MAX ? now : LLONG_MAX - 1;
    if (!model.inRound || reach > model.roundNow) {
        model.roundNow = reach;
        model.surelyOffered = model.possiblyOffered = model.adds;
    } else if (now > model.now) {
        model.possiblyOffered = model.adds;
    }
    model.now = now;
    Entry *taken = (Entry *)aeTimerQueueTake(model.queue, now);
    for (size_t i = 0; i < model.count && entryAt(i) != taken && isDue(entryAt(i)->deadline); i++)
        EXPECT(entryAt(i)->addNumber > model.surelyOffered);
    model.inRound = taken != NULL;
    if (!taken) return NULL;
    EXPECT(taken->addNumber && taken->addNumber <= model.possiblyOffered && isDue(taken->deadline));
    noteEnded(taken);
    return taken;
}

static void offerCopy(const Entry *entry) {
    aeTimer copy = entry->timer;
    if (!entry->addNumber) return;
    EXPECT(aeTimerQueueAdd(model.queue, &copy, chooseDeadline(model.now, entry->deadline)) == -1);
    EXPECT(aeTimerQueueRemove(model.queue, &copy) == -1);
}

static void askNearest(void) {
    EXPECT(aeTimerQueueNearest(model.queue) == nearest());
}

static long long askWakeTime(void) {
    long long wakeTime = aeTimerQueueWakeTime(model.queue);
    EXPECT(wakeTime <= nearest() && (isDue(nearest()) || wakeTime >= model.now));
    EXPECT(model.count || wakeTime == LLONG_MAX);
    return wakeTime;
}

static void followWakeTimeToATimer(void) {
    for (size_t wakeUps = 0; nearest() < LLONG_MAX && !take(askWakeTime()); wakeUps++)
        EXPECT(wakeUps < 100 + 10 * model.size);
}

/* ---- Choosing the calls ---- */

static Entry *anyEntry(void) {
    return &entries[randomBelow(model.size)];
}

static Entry *earliestEntry(void) {
    return model.count ? entryAt(0) : anyEntry();
}

static long long chooseNow(void) {
    switch (choose(12)) {
    case 0: return chooseExtreme();
    case 1: return chooseOrigin();
    case 2: return saturatingSum(model.now, -randomSpan(choose(2) ? choose(63) : choose(30)));
    case 3: return saturatingSum(model.now, randomSpan(choose(63)));
    case 4: return saturatingSum(nearest(), choose(3) - 1LL);
    case 5: return saturatingSum(nearest(), -randomSpan(choose(36)));
    default: return saturatingSum(model.now, randomSpan(choose(32)));
    }
}

/* Many calls of one kind, with deadlines that rise, fall or scatter over one span. A narrow span
 * crowds one bucket of a wheel. The nearest is asked never, now and then, or after each call. */
static void burst(void) {
    size_t count = 1 + randomBelow(model.size >> choose(4));
    unsigned action = choose(10), pattern = choose(4), bits = choose(40), asking = choose(4);
    long long from = chooseDeadline(model.now, nearest());
    long long stride = (1LL << bits) / (long long)count, tick = choose(2) ? stride : 0;
    size_t first = randomBelow(model.size);
    if (count > model.burstBudget) return;
    model.burstBudget -= count;
    for (size_t i = 0; i < count; i++) {
        long long offset =
            pattern < 2 ? (pattern ? -stride : stride) * (long long)i : randomSpan(bits);
        long long deadline = saturatingSum(from, offset);
        Entry *entry = &entries[(first + i) % model.size];
        switch (action) {
        case 0: removeEntry(entry); break;
        case 1: removeEntry(earliestEntry()); break;
        case 2: add(earliestEntry(), deadline); break;
        case 3: pop(); break;
        case 4: /* a simulator's step */
            if ((entry = pop())) add(entry, saturatingSum(entry->deadline, randomSpan(bits)));
            break;
        case 5: /* a server's */
            if ((entry = take(saturatingSum(model.now, tick)))) add(entry, deadline);
            break;
        default: add(entry, deadline); break;
        }
        if (asking == 0 || (asking == 1 && randomBelow(64) == 0)) askNearest();
    }
}

static void step(void) {
    unsigned action = choose(32);
    if (action < 9) {
        Entry *entry = action ? anyEntry() : earliestEntry();
        add(entry, chooseDeadline(model.now, anyEntry()->deadline));
    } else if (action < 12) {
        removeEntry(action == 9 ? earliestEntry() : anyEntry());
    } else if (action < 14) {
        pop();
    } else if (action < 19) {
        take(action < 16 ? model.now : chooseNow());
    } else if (action == 19) {
        for (long long now = chooseNow(); take(now);) continue;
    } else if (action == 20) {
        followWakeTimeToATimer();
    } else if (action < 24) {
        askNearest();
    } else if (action < 27) {
        askWakeTime();
    } else if (action == 27) {
        offerCopy(anyEntry());
    } else if (action == 28) {
        sys.outOfMemory = choose(6) == 0;
    } else {
        burst();
    }
}

void driveQueue(const uint8_t *bytes, size_t size, size_t mostTimers) {
    EXPECT(mostTimers >= 8 && mostTimers <= MOST_ENTRIES);
    systemReset();
    choicesOpen(bytes, size);
    memset(entries, 0, mostTimers * sizeof *entries);
    model = (struct QueueModel){
        .size = mostTimers, .burstBudget = 2000 + 8 * mostTimers, .now = chooseOrigin()};
    model.queue = aeTimerQueueCreate(model.now);
    while (choicesAreLeft()) {
        step();
        EXPECT(aeTimerQueueCount(model.queue) == model.count);
        if (model.count < 100 || randomBelow(8) == 0)
            EXPECT(queueIsSound(model.queue, model.count));
    }
    if (randomBelow(2))
        while (pop()) continue;
    aeTimerQueueDelete(model.queue);
    for (size_t i = 0; i < model.size; i++) reviveIfScribbled(&entries[i]);
    EXPECT(sys.bytesHeld == 0);
}
