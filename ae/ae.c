/* The library is this one translation unit, so that the queue is inlined into the public calls
 * and every other name is static. Each part below has one job. */

#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif
#if defined(__sun) && !defined(__EXTENSIONS__)
#define __EXTENSIONS__
#endif

#undef AE_API_2_4 /* a matter for callers alone */
#include "ae.h"

#ifdef AE_QUEUE_SOURCE
#include AE_QUEUE_SOURCE
#else
#define AE_QUEUE_NAME "wheel"
#include "../timers/wheel/wheel.c"
#endif

#include "poller.h"

#if defined(AE_POLLER_EPOLL)
#include "poller_epoll.c"
#elif defined(AE_POLLER_KQUEUE)
#include "poller_kqueue.c"
#elif defined(AE_POLLER_EVPORT)
#include "poller_evport.c"
#else
#include "poller_select.c"
#endif

#include "loop.h"

#include "file_events.c"
#include "time_events.c"

#include "call_log.c"

#include "timer_calls.c"
#include "timer_phase.c"

#include "pass.c"

#include "loop.c"
#include "wait.c"
