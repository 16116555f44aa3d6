/* A bit for each recent id, which answers "is it live?" without a visit to the record.
 *
 * It may say no of a live id, but never yes of a dead one. So anything may clear a bit, and a
 * table that cannot grow only makes the loop slower. It takes a byte per slot of the store. */
#ifndef AE_TIMERS_RECENT_IDS_H
#define AE_TIMERS_RECENT_IDS_H

#include "store.h"

#ifndef RECENT_LAPS
#define RECENT_LAPS 8U
#endif

typedef struct RecentIds {
    uint64_t *words; /* a ring, indexed by id */
    size_t mask;     /* one less than its words */
    long long first; /* the bits stand for the ids from here to `last` */
    long long last;  /* the newest id; the caller keeps it up to date */
} RecentIds;

HOT uint64_t *recentWord(const RecentIds *recent, long long id) {
    return recent->words + ((uint64_t)id / WORD_SLOTS & recent->mask);
}

HOT bool recentIsLive(const RecentIds *recent, long long id) {
    return id >= recent->first && id <= recent->last && *recentWord(recent, id) & bitAt((size_t)id);
}

HOT void recentForget(RecentIds *recent, long long id) {
    *recentWord(recent, id) &= ~bitAt((size_t)id);
}

/* With a copy in each half, every id finds its bit under the wider mask. */
RARE void recentDouble(RecentIds *recent) {
    size_t count = recent->mask + 1;
    uint64_t *words = memoryResize(recent->words, 2 * count, sizeof *words);
    if (!words) return;
    if ((uint64_t)recent->last / WORD_SLOTS >= count)
        memcpy(words + count, words, count * sizeof *words);
    recent->words = words;
    recent->mask = 2 * count - 1;
}

/* Call it whenever the store's cursor has moved. It marks all the ids on offer there at once, so
 * creating a timer sets no bit. */
static void recentFollow(RecentIds *recent, const TimerStore *store) {
    if (recent->mask + 1 < storeSlots(store) / WORD_SLOTS * RECENT_LAPS) recentDouble(recent);
    long long first = store->cursorId - (long long)recent->mask * WORD_SLOTS;
    if (first > recent->first) recent->first = first;
    for (long long id = store->cursorId - WORD_SLOTS; id > recent->last && id >= first;
         id -= WORD_SLOTS)
        *recentWord(recent, id) = 0; /* the cursor stepped over these */
    *recentWord(recent, store->cursorId) = store->offered;
}

/* `recent` is zeroed. */
static bool recentInit(RecentIds *recent, const TimerStore *store) {
    size_t count = storeSlots(store) / WORD_SLOTS * RECENT_LAPS;
    recent->words = memoryResize(NULL, count, sizeof(uint64_t));
    if (!recent->words) return false;
    recent->mask = count - 1;
    recentFollow(recent, store);
    return true;
}

#endif
