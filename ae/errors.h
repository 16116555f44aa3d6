/* Setting errno on the way out of a call that has failed. */
#ifndef AE_ERRORS_H
#define AE_ERRORS_H

#include "platform.h"

#include "../timers/base.h"
#include "ae.h"

#include <errno.h>
#include <stdio.h>

/* A host's allocator aborts, so a host never checks for ENOMEM. Aborting here, and not in the
 * allocator, lets an allocation that is only a speed-up fail harmlessly. */
RARE int errorWith(int error) {
#ifdef AE_HOST_ABORTS_WITHOUT_MEMORY
    if (error == ENOMEM) {
        fputs("ae: out of memory\n", stderr);
        fflush(stderr);
        abort();
    }
#endif
    errno = error;
    return AE_ERR;
}

HOT bool failWith(int error) {
    errorWith(error);
    return false;
}

#endif
