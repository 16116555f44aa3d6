/* What a host adds to a loop's behaviour: nothing, unless it polls from a second thread.
 *
 * Each header here with a version in its name is a value of AE_HOST. The amalgamation puts that
 * header at the top of ae.h, where its AE_HOST_ macros take effect. */
#ifndef AE_HOST_H
#define AE_HOST_H

#include "../loop.h"

#ifndef AE_HOST_ON_CREATE
#define AE_HOST_ON_CREATE() ((void)0)
#endif

#ifdef AE_HOST_POLLS
#include "polling_thread.h"
#else
#define hostOpen(loop) true
#define hostGrow(loop, fdLimit, room) true
#define hostClose(loop) ((void)0)
#define hostLock(loop) ((void)0)
#define hostUnlock(loop) ((void)0)
#define hostForget(loop, fd) ((void)0)
#define hostPolls(loop, wanted, count) false
#define hostRunAfterSleep(loop, count) (loop)->afterSleep(&(loop)->head)
#endif

#endif
