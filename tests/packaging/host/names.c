/* Gets aeTimer from monotonic.h by way of ae.h alone, as Redis's files get their clock. */
#include "ae.h"

aeTimer list, listNode, listCreate, listInsert, listRemove, listNext;
aeTimer dict, dictEntry, dictCreate, dictFind;
aeTimer zslCreate, zslInsert, zslDelete, zslRandomLevel;
aeTimer zmalloc, zrealloc, zfree, mstime, monotime, monotonicInit, getMonotonicUs;
