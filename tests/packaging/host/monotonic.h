/* Names that hosts already use. In Redis 7's dialect they are in scope in all of ae.c. */
#ifndef HOST_MONOTONIC_H
#define HOST_MONOTONIC_H

typedef struct HostType {
    int host;
} HostType;

extern HostType list, listNode, listCreate, listInsert, listRemove, listNext;
extern HostType dict, dictEntry, dictCreate, dictFind;
extern HostType zslCreate, zslInsert, zslDelete, zslRandomLevel;
extern HostType zmalloc, zrealloc, zfree, mstime, monotime, getMonotonicUs;

const char *monotonicInit(void);

#endif
