/* The queue that this build uses. It goes before node.h, as it may enlarge the node. */
#ifndef AE_TIMERS_CHOSEN_QUEUE_H
#define AE_TIMERS_CHOSEN_QUEUE_H

#ifdef AE_QUEUE_SOURCE
#include AE_QUEUE_SOURCE
#else
#define AE_QUEUE_NAME "wheel"
#include "wheel/wheel.c"
#endif

#endif
