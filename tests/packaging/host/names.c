/* Gets HostType from monotonic.h by way of ae.h alone, as Redis's files get their clock. */
#define __REDIS_H // NOLINT: the guard of Redis's server.h
#include "ae.h"

long long aeTimer = -1; /* as in its module.c */

HostType list, listNode, listCreate, listInsert, listRemove, listNext;
HostType dict, dictEntry, dictCreate, dictFind;
HostType zslCreate, zslInsert, zslDelete, zslRandomLevel;
HostType zmalloc, zrealloc, zfree, mstime, monotime, getMonotonicUs;

const char *monotonicInit(void) {
    return "test";
}
