/* The library is this one translation unit, so that the queue is inlined into the public calls
 * and every other name is static. Each part includes what it uses, so their order is free. */

/* First, since a host's monotonic.h comes in with ae.h, and sets feature macros too. */
#include "platform.h"

#include "ae.h"

#include "../timers/ae_timer_queue.c"
#include "file_events.c"
#include "loop.c"
#include "owned_timers.c"
#include "pass.c"
#include "time_events.c"
#include "wait.c"
#include "wake_up.c"

/* Last, so that the amalgamation pastes nothing that the others need inside this condition. */
#ifdef AE_HOST_POLLS
#include "hosts/valkey.c"
#endif
