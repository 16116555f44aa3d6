/* The library as it ships, with its prefetches counted. */
#include "counted.h"

#define PREFETCH_OBSERVER notePrefetch
#include "../../ae/ae.c"
