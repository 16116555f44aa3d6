/* Which slot of the store an id is in.
 *
 * Records never move, so when the ring changes size, the ids given out so far keep their old rule.
 * Each rule covers a range of ids, and is dropped with the last of its timers. */
#ifndef AE_IDS_ID_MAP_H
#define AE_IDS_ID_MAP_H

#include "record.h"

/* Ids from firstId up to the next range are in slot (id - origin) & mask. */
typedef struct IdRange {
    long long firstId;
    SlotIndex origin, mask;
    size_t timers; /* counted once it is no longer the current range */
} IdRange;

typedef struct IdMap {
    IdRange current;
    IdRange *old; /* oldest first */
    size_t oldCount, oldTimers;
} IdMap;

HOT SlotIndex rangeSlotOf(const IdRange *range, long long id) {
    return ((SlotIndex)id - range->origin) & range->mask;
}

/* There is at least one old range. An id from before all of them gets the oldest. */
static IdRange *idMapOldRange(const IdMap *map, long long id) {
    IdRange *range = map->old;
    for (size_t count = map->oldCount; count > 1; count -= count / 2)
        if (range[count / 2].firstId <= id) range += count / 2;
    return range;
}

/* The only slot that `id` can be in. */
HOT SlotIndex idMapSlotOf(const IdMap *map, long long id) {
    bool old = id < map->current.firstId && map->oldCount;
    return rangeSlotOf(old ? idMapOldRange(map, id) : &map->current, id);
}

/* Makes `next` the current range. `timers` is the number that exist, in all ranges. */
static bool idMapBeginRange(IdMap *map, IdRange next, size_t timers) {
    if (timers > map->oldTimers) {
        IdRange *old = memoryResize(map->old, map->oldCount + 1, sizeof *old);
        if (!old) return false;
        map->current.timers = timers - map->oldTimers;
        old[map->oldCount++] = map->current;
        map->old = old;
        map->oldTimers = timers;
    }
    map->current = next;
    return true;
}

OUT_OF_LINE void idMapForgetOld(IdMap *map, long long id) {
    IdRange *range = idMapOldRange(map, id);
    map->oldTimers--;
    if (--range->timers > 0) return;
    size_t newer = (size_t)(map->old + --map->oldCount - range);
    memmove(range, range + 1, newer * sizeof *range);
}

/* For when the timer with this id is freed. */
HOT void idMapForget(IdMap *map, long long id) {
    if (id < map->current.firstId) idMapForgetOld(map, id);
}

#endif
