/* The dialect of Redis 6.2 to 7.4 and Valkey 7.2: the loop brings the host's clock with it. */
#ifndef AE_HOST_REDIS_7_H
#define AE_HOST_REDIS_7_H

/* The host's own. It sets feature macros, so it goes before any system header. */
#include "monotonic.h"

#define AE_HOST_ON_CREATE() monotonicInit()
#define AE_HOST_ABORTS_WITHOUT_MEMORY
#define AE_HOST_ABORTS_ON_FAILED_POLL

#endif
