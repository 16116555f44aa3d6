/* What the library has done so far. */
#ifndef TESTS_WORK_COUNTED_H
#define TESTS_WORK_COUNTED_H

/* A step is one basic block of the library's own code. Work inside libc is not counted. */
extern long long steps, prefetches;
extern long long nearbyPrefetches; /* those within 64 bytes after the one before */

void notePrefetch(const void *address);

#define STEPS_OF(call) (steps = 0, (void)(call), steps)
#define PREFETCHES_OF(call) (prefetches = nearbyPrefetches = 0, (void)(call), prefetches)

#endif
