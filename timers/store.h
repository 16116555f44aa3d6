/* Timer storage and lookup by id, shared by every queue.
 *
 * The id is the address. A cursor laps a power-of-two ring of slots and the id counts along with
 * it, over taken slots too, so a lookup is a mask and touches the record alone. Records never
 * move: when the ring doubles, older ids keep their older mask (an Era). The ring is made of
 * blocks, which exist only where there are timers.
 *
 * Ids may run to ID_ALLOWANCE per timer created. That holds because the cursor starts a lap only
 * with a quarter of the ring free, and passes over a missing block only with ids to spare. */
#ifndef AE_TIMERS_STORE_H
#define AE_TIMERS_STORE_H

#include "timer.h"

#define BLOCK_SLOTS 512U
#define WORD_SLOTS 64U
#define BLOCK_WORDS (BLOCK_SLOTS / WORD_SLOTS)
#define MAX_SLOTS 0x80000000U
#define MAX_ERAS 23 /* one per ring size, from BLOCK_SLOTS to MAX_SLOTS */
#define MAX_ID ((1LL << (64 - TAG_ID_SHIFT)) - MAX_SLOTS)
#define ID_ALLOWANCE 4

/* Ids from firstId up to the next era live in slot (id - firstId) & mask. */
typedef struct Era {
    uint64_t firstId;
    TimerRef mask;
} Era;

typedef struct TimerStore {
    Timer **blocks;     /* NULL where the ring has no memory */
    uint64_t *taken;    /* a bit per slot, valid where there is a block */
    uint64_t offered;   /* free slots in the cursor's word that are still ahead of it */
    TimerRef cursor;    /* first slot of that word */
    long long cursorId; /* the id that goes with that slot */
    Timer *cursorRecords;
    /* These two and `taken` count a slot from when it is offered, a word at a time. */
    long long created;
    size_t used; /* slot 0 included */
    size_t blockCount;
    Timer *spare;       /* one empty block, so that a steady load does not call the allocator */
    Era eras[MAX_ERAS]; /* newest first; the oldest starts at 0 */
} TimerStore;

HOT Timer *timerAt(const TimerStore *store, TimerRef ref) {
    return store->blocks[ref / BLOCK_SLOTS] + ref % BLOCK_SLOTS;
}

HOT size_t storeSlots(const TimerStore *store) {
    return (size_t)store->eras[0].mask + 1;
}

/* The only slot that `id` can be in. */
HOT TimerRef storeSlotOf(const TimerStore *store, long long id) {
    const Era *era = store->eras;
    while ((uint64_t)id < era->firstId) era++;
    return (TimerRef)((uint64_t)id - era->firstId) & era->mask;
}

/* The record in that slot if it has this id, or NULL. Id 0 finds a free record. */
HOT Timer *storeFind(const TimerStore *store, TimerRef slot, long long id) {
    Timer *block = store->blocks[slot / BLOCK_SLOTS];
    if (!block) return NULL;
    Timer *timer = block + slot % BLOCK_SLOTS;
    return timerId(timer) == id ? timer : NULL;
}

/* Zeroed records on a cache line. The allocator's own pointer is kept just below them. */
static Timer *blockCreate(void) {
    char *memory = memoryAllocate(sizeof memory + CACHE_LINE + BLOCK_SLOTS * sizeof(Timer));
    if (!memory) return NULL;
    char *records = memory + sizeof memory;
    records += gapToCacheLine(records);
    memcpy(records - sizeof memory, &memory, sizeof memory);
    return memset(records, 0, BLOCK_SLOTS * sizeof(Timer));
}

static void blockDestroy(Timer *block) {
    void *memory;
    if (!block) return;
    memcpy(&memory, (char *)block - sizeof memory, sizeof memory);
    memoryRelease(memory);
}

static bool storeAddBlock(TimerStore *store, size_t index) {
    Timer *block = store->spare ? store->spare : blockCreate();
    if (!block) return false;
    store->spare = NULL;
    store->blocks[index] = block;
    store->blockCount++;
    memset(store->taken + index * BLOCK_WORDS, 0, BLOCK_WORDS * sizeof(uint64_t));
    return true;
}

RARE void storeDropBlockIfEmpty(TimerStore *store, size_t index) {
    if (index == store->cursor / BLOCK_SLOTS) return;
    for (size_t word = 0; word < BLOCK_WORDS; word++)
        if (store->taken[index * BLOCK_WORDS + word]) return;
    if (store->spare)
        blockDestroy(store->blocks[index]);
    else
        store->spare = store->blocks[index];
    store->blocks[index] = NULL;
    store->blockCount--;
}

/* Grows both tables. They take 72 bytes a block, so this is no stall. */
static bool storeGrowTables(TimerStore *store, size_t oldBlocks, size_t newBlocks) {
    Timer **blocks = memoryResize(store->blocks, newBlocks, sizeof(Timer *));
    if (!blocks) return false;
    store->blocks = blocks;
    for (size_t index = oldBlocks; index < newBlocks; index++) blocks[index] = NULL;
    uint64_t *taken = memoryResize(store->taken, newBlocks, BLOCK_WORDS * sizeof(uint64_t));
    if (!taken) return false;
    store->taken = taken;
    return true;
}

/* The lap that is ending simply goes on into the new half, so it joins the new era. A ring that
 * only ever fills up therefore has one era. */
static bool storeDoubleRing(TimerStore *store, long long lapFirstId) {
    size_t slots = storeSlots(store);
    if (slots == MAX_SLOTS) return false;
    if (!storeGrowTables(store, slots / BLOCK_SLOTS, 2 * slots / BLOCK_SLOTS)) return false;
    if (store->eras[0].firstId != (uint64_t)lapFirstId)
        memmove(store->eras + 1, store->eras, (MAX_ERAS - 1) * sizeof(Era));
    store->eras[0].firstId = (uint64_t)lapFirstId;
    store->eras[0].mask = (TimerRef)(2 * slots - 1);
    return true;
}

/* Spends ids to save memory: without this, churn would fill a freshly doubled ring with blocks.
 * Enough ids must remain to step over every timer in this lap and in the next. */
static bool storeMaySkipBlock(const TimerStore *store, long long id) {
    size_t freeSlots = store->blockCount * BLOCK_SLOTS - store->used;
    long long spareIds = ID_ALLOWANCE * store->created - id - BLOCK_SLOTS;
    return freeSlots >= storeSlots(store) / 8 && spareIds >= 2 * (long long)store->used;
}

static bool storeEnterNextBlock(TimerStore *store) {
    size_t left = store->cursor / BLOCK_SLOTS, slot = (size_t)store->cursor + WORD_SLOTS;
    long long id = store->cursorId + WORD_SLOTS;
    if (id >= MAX_ID) return false;
    for (;; slot += BLOCK_SLOTS, id += BLOCK_SLOTS) {
        if (slot == storeSlots(store)) {
            if (store->used <= slot - slot / ID_ALLOWANCE)
                slot = 0;
            else if (!storeDoubleRing(store, id - (long long)slot))
                return false;
        }
        if (store->blocks[slot / BLOCK_SLOTS]) break;
        if (storeMaySkipBlock(store, id)) continue;
        if (!storeAddBlock(store, slot / BLOCK_SLOTS)) return false;
        break;
    }
    store->cursor = (TimerRef)slot;
    store->cursorId = id;
    storeDropBlockIfEmpty(store, left);
    return true;
}

/* Offers the free slots in the cursor's word, and says whether there are any. */
static bool storeOffer(TimerStore *store) {
    uint64_t *taken = &store->taken[store->cursor / WORD_SLOTS];
    store->offered = ~*taken;
    *taken = UINT64_MAX;
    store->cursorRecords = timerAt(store, store->cursor);
    for (size_t slot = 0; slot < WORD_SLOTS; slot += 2) PREFETCH(store->cursorRecords + slot);
    store->used += countBits(store->offered);
    store->created += countBits(store->offered);
    return store->offered != 0;
}

/* For when nothing is on offer: moves the cursor to the next word that has a free slot. */
RARE bool storeAdvance(TimerStore *store) {
    do {
        if ((store->cursor + WORD_SLOTS) % BLOCK_SLOTS) {
            store->cursor += WORD_SLOTS;
            store->cursorId += WORD_SLOTS;
        } else if (!storeEnterNextBlock(store)) {
            return false;
        }
    } while (!storeOffer(store));
    return true;
}

/* Takes a slot that is on offer. The caller fills in the record, and puts `*id` in its tag. */
HOT Timer *storeTake(TimerStore *store, TimerRef *ref, long long *id) {
    unsigned bit = lowestBit(store->offered);
    store->offered &= store->offered - 1;
    *ref = store->cursor + bit;
    *id = store->cursorId + bit;
    return store->cursorRecords + bit;
}

HOT void storePrefetchRelease(const TimerStore *store, TimerRef ref) {
    PREFETCH(store->taken + ref / WORD_SLOTS);
}

HOT void storeRelease(TimerStore *store, TimerRef ref, Timer *timer) {
    timer->tag = 0;
    store->used--;
    if (!(store->taken[ref / WORD_SLOTS] &= ~bitAt(ref)))
        storeDropBlockIfEmpty(store, ref / BLOCK_SLOTS);
}

/* The first timer after `ref`, or NO_TIMER. Start from NO_TIMER to visit them all. */
static TimerRef storeNextTimer(const TimerStore *store, TimerRef ref) {
    for (size_t slot = (size_t)ref + 1; slot < storeSlots(store); slot++) {
        if (!store->blocks[slot / BLOCK_SLOTS])
            slot |= BLOCK_SLOTS - 1;
        else if (timerAt(store, (TimerRef)slot)->tag)
            return (TimerRef)slot;
    }
    return NO_TIMER;
}

/* `store` is zeroed. After a failure it still needs storeDestroy. */
static bool storeInit(TimerStore *store) {
    store->eras[0].mask = BLOCK_SLOTS - 1;
    if (!storeGrowTables(store, 0, 1) || !storeAddBlock(store, 0)) return false;
    store->taken[0] = bitAt(NO_TIMER);
    store->used = 1;
    return storeOffer(store);
}

static void storeDestroy(TimerStore *store) {
    for (size_t index = 0; store->blocks && index < storeSlots(store) / BLOCK_SLOTS; index++)
        blockDestroy(store->blocks[index]);
    blockDestroy(store->spare);
    memoryRelease(store->blocks);
    memoryRelease(store->taken);
}

#endif
