/* Names that hosts already use. With AE_INCLUDE_MONOTONIC_H they are in scope in all of ae.c. */
#ifndef HOST_MONOTONIC_H
#define HOST_MONOTONIC_H

typedef struct aeTimer {
    int host;
} aeTimer;

extern aeTimer list, listNode, listCreate, listInsert, listRemove, listNext;
extern aeTimer dict, dictEntry, dictCreate, dictFind;
extern aeTimer zslCreate, zslInsert, zslDelete, zslRandomLevel;
extern aeTimer zmalloc, zrealloc, zfree, mstime, monotime, monotonicInit, getMonotonicUs;

#endif
