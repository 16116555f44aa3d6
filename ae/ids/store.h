/* Where the records are kept, and how an id finds its own.
 *
 * The id is the address. A cursor goes round a ring of slots, and the id counts along with it, over
 * taken slots too. So a lookup is a mask, and touches the record alone. With 8 slots:
 *
 *     slot     0    1    2    3    4    5    6    7
 *     id       -    9    2   11    .    5    .    .      . is free; slot 0 is never used
 *                                  ^ cursor, at id 12
 *
 * Timers 2 and 5 are left from the first lap. The next timer gets id 12 and slot 12 % 8 = 4. The
 * one after it steps over timer 5, and gets id 14. Id 13 is never used: a lookup finds 5 in its
 * slot, and fails. The real cursor moves 64 slots at a time, and reserves the free ones.
 *
 * The ring doubles when a lap ends with it over 7/8 full or ids run short, and halves when it is
 * under 1/4 full.
 *
 * The API allows ID_ALLOWANCE ids per timer created. Invariant: the ids to spare are enough to step
 * over every timer that the cursor has yet to pass in this lap. */
#ifndef AE_IDS_STORE_H
#define AE_IDS_STORE_H

#include "blocks.h"
#include "id_map.h"

#define MAX_SLOTS 0x80000000U
#define MAX_ID ((1LL << (63 - TAG_ID_SHIFT)) - MAX_SLOTS)
#define CACHED_RECORDS 2048 /* no more than these are likely to be in the cache anyway */
#define ID_ALLOWANCE 4
#define ID_HEAD_START 2048 /* of the API's 4096; the rest covers the reserved slots */

typedef struct Store {
    uint64_t reserved;  /* a bit for each slot from `cursor` on that is ready for a new timer */
    SlotIndex cursor;   /* a multiple of 64 */
    long long cursorId; /* the id that goes with that slot */
    Record *cursorRecords;
    /* These two count a slot from when it is reserved. */
    size_t used; /* slot 0 included */
    long long created;
    Blocks blocks;
    IdMap ids;
} Store;

/* ---- Lookup ---- */

HOT Record *storeAt(const Store *store, SlotIndex slot) {
    return store->blocks.records[slot / BLOCK_SLOTS] + slot % BLOCK_SLOTS;
}

/* The record with this id, or NULL. Id 0 finds a free record. */
HOT Record *storeFind(const Store *store, long long id) {
    SlotIndex slot = idMapSlotOf(&store->ids, id);
    size_t block = slot / BLOCK_SLOTS;
    if (block >= store->blocks.capacity || !store->blocks.records[block]) return NULL;
    Record *record = storeAt(store, slot);
    return recordId(record) == id ? record : NULL;
}

/* The first record after `*slot` that has not ended, or NULL. `*slot` moves there. Start from 0. */
RARE Record *storeNext(const Store *store, SlotIndex *slot) {
    for (size_t at = (size_t)*slot + 1; at / BLOCK_SLOTS < store->blocks.capacity; at++) {
        if (!store->blocks.records[at / BLOCK_SLOTS])
            at |= BLOCK_SLOTS - 1;
        else if (nodeState(&storeAt(store, (SlotIndex)at)->node) != RECORD_ENDED)
            return storeAt(store, *slot = (SlotIndex)at);
    }
    return NULL;
}

/* ---- Taking and freeing slots ---- */

/* The size of the ring. Timers from a time when it was larger may lie beyond it. */
HOT size_t storeSlots(const Store *store) {
    return (size_t)store->ids.current.mask + 1;
}

/* Takes a reserved slot. The caller fills in the record, and puts `*id` in its tag. */
HOT Record *storeTake(Store *store, long long *id) {
    unsigned bit = lowestBit(store->reserved);
    store->reserved &= store->reserved - 1;
    *id = store->cursorId + bit;
    return store->cursorRecords + bit;
}

RARE void storeDropBlockIfEmpty(Store *store, size_t block) {
    size_t ringBlocks = storeSlots(store) / BLOCK_SLOTS;
    if (!blockTakenIs(&store->blocks, block, 0)) return;
    blocksDrop(&store->blocks, block);
    if (block >= ringBlocks) blocksShrink(&store->blocks, ringBlocks);
}

HOT void storeRelease(Store *store, Record *record) {
    SlotIndex slot = idMapSlotOf(&store->ids, recordId(record));
    idMapForget(&store->ids, recordId(record));
    record->node.tag = 0;
    store->used--;
    if (blocksFreeSlots(&store->blocks, slot, bitAt(slot)))
        storeDropBlockIfEmpty(store, slot / BLOCK_SLOTS);
}

RARE void storeUnreserve(Store *store) {
    uint64_t reserved = store->reserved;
    store->reserved = 0;
    store->used -= countBits(reserved);
    store->created -= countBits(reserved);
    if (reserved && blocksFreeSlots(&store->blocks, store->cursor, reserved))
        storeDropBlockIfEmpty(store, store->cursor / BLOCK_SLOTS);
}

/* ---- The size of the ring ---- */

/* Whether the cursor, once it is at `id`, could still step over every timer `laps` times. */
HOT bool storeCanAfford(const Store *store, long long id, int laps) {
    return ID_ALLOWANCE * store->created + ID_HEAD_START - id >= laps * (long long)store->used;
}

/* The cursor, at `id`, goes on into the new half. If the current range of ids began in this lap,
 * its slots are the same under the wider mask; so a ring that only fills up has one range. */
static bool storeDoubleRing(Store *store, long long id) {
    size_t slots = storeSlots(store);
    long long lapStart = id - (long long)slots;
    IdRange wider = {id, (SlotIndex)lapStart, (SlotIndex)(2 * slots - 1), 0};
    if (slots == MAX_SLOTS || !blocksGrow(&store->blocks, 2 * (slots / BLOCK_SLOTS))) return false;
    if (store->ids.current.firstId < lapStart)
        return idMapBeginRange(&store->ids, wider, store->used - 1);
    wider.firstId = store->ids.current.firstId;
    store->ids.current = wider;
    return true;
}

/* New timers go to a smaller ring. Left in a large one, a steady load would spread over all of it,
 * and each of its timers would come to keep a block alive. */
RARE void storeShrink(Store *store) {
    IdRange narrower = store->ids.current;
    storeUnreserve(store);
    narrower.firstId = store->cursorId + WORD_SLOTS;
    while (narrower.mask >= BLOCK_SLOTS && store->used <= narrower.mask / 4) narrower.mask /= 2;
    if (idMapBeginRange(&store->ids, narrower, store->used - 1))
        blocksShrink(&store->blocks, storeSlots(store) / BLOCK_SLOTS);
}

HOT void storeShrinkAfterBurst(Store *store) {
    size_t slots = storeSlots(store);
    if (slots > BLOCK_SLOTS && store->used < slots / 4 &&
        storeCanAfford(store, store->cursorId + 8LL * WORD_SLOTS, 2))
        storeShrink(store);
}

/* ---- Moving the cursor ---- */

/* The next block for new timers, from `slot` on, or the end of the ring. Missing blocks are passed
 * over while the others have room and ids are to spare: otherwise churn would fill a freshly
 * doubled ring with blocks. */
static size_t storeChooseBlock(const Store *store, SlotIndex slot, long long id, bool lapped) {
    const Blocks *blocks = &store->blocks;
    size_t end = storeSlots(store) / BLOCK_SLOTS;
    size_t roomy = blocksFind(blocks, BLOCK_HAS_ROOM, slot / BLOCK_SLOTS, end);
    size_t missing = blocksFind(blocks, BLOCK_MISSING, slot / BLOCK_SLOTS, roomy);
    bool roomElsewhere = blocks->count * BLOCK_SLOTS - store->used >= storeSlots(store) / 8 &&
                         (roomy < end || !lapped);
    long long idThere = id - slot + (long long)(roomy * BLOCK_SLOTS);
    return roomElsewhere && storeCanAfford(store, idThere, 2) ? roomy : missing;
}

/* Reserves the free slots among the 64 from `slot` on, and asks for their memory. */
static void storeReserveAt(Store *store, SlotIndex slot, long long id) {
    store->reserved = blocksTakeWord(&store->blocks, slot);
    store->cursor = slot;
    store->cursorId = id;
    store->cursorRecords = storeAt(store, slot);
    store->used += countBits(store->reserved);
    store->created += countBits(store->reserved);
    for (uint64_t left = store->reserved; store->used > CACHED_RECORDS && left; left &= left - 1) {
        Record *record = store->cursorRecords + lowestBit(left);
        PREFETCH(record);
        PREFETCH(recordDataFor(record, id + lowestBit(left)));
    }
}

/* For when no slot is reserved: moves the cursor on until some are. */
RARE bool storeAdvance(Store *store) {
    storeShrinkAfterBurst(store);
    for (bool lapped = false; !store->reserved;) {
        long long id = store->cursorId + WORD_SLOTS;
        if (id >= MAX_ID) return false;
        if (rangeSlotOf(&store->ids.current, id) == 0) {
            bool crowded = store->used > storeSlots(store) - storeSlots(store) / 8;
            if ((crowded || !storeCanAfford(store, id, 1)) && !storeDoubleRing(store, id))
                return false;
            lapped = true;
        }
        SlotIndex slot = rangeSlotOf(&store->ids.current, id);
        size_t block = slot / BLOCK_SLOTS;
        size_t chosen = blocksHasRoom(&store->blocks, block)
                            ? block
                            : storeChooseBlock(store, slot, id, lapped);
        if (chosen != block)
            store->cursorId += (long long)(chosen * BLOCK_SLOTS - slot);
        else if (store->blocks.records[block] || blocksAdd(&store->blocks, block))
            storeReserveAt(store, slot, id);
        else
            return false;
    }
    return true;
}

/* `store` is zeroed. After a failure it still needs storeDestroy. */
RARE bool storeInit(Store *store) {
    store->ids.current.mask = BLOCK_SLOTS - 1;
    if (!blocksGrow(&store->blocks, 1) || !blocksAdd(&store->blocks, 0)) return false;
    store->blocks.taken[0] = bitAt(0);
    store->used = 1;
    storeReserveAt(store, 0, 0);
    return true;
}

RARE void storeDestroy(Store *store) {
    blocksDestroy(&store->blocks);
    memoryRelease(store->ids.old);
}

#endif
