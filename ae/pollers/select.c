/* select: on every system, but only for descriptors below FD_SETSIZE. `notes` has the directions
 * wanted. */
#include "poller.h"

#include <sys/select.h>

#define POLLER_NAME "select"
#define POLLER_FD_LIMIT FD_SETSIZE
#define POLLER_EVENT_SIZE 1 /* unused */

static bool pollerOpenQueue(Poller *poller) {
    privateFdKeep(&poller->queue, -1);
    return true;
}

static bool pollerWatch(Poller *poller, int fd, int from, int to) {
    (void)from;
    poller->notes[fd] = (unsigned char)to;
    if (fd >= poller->end) poller->end = fd + 1;
    while (poller->end > 0 && !poller->notes[poller->end - 1]) poller->end--;
    return true;
}

HOT int pollerWait(Poller *poller, long long wait, ReadyEvent *ready) {
    long long microseconds = (wait + 999) / 1000;
    struct timeval timeout = {(time_t)(microseconds / 1000000),
                              (suseconds_t)(microseconds % 1000000)};
    int end = poller->end, count = 0;
    fd_set readers, writers;
    FD_ZERO(&readers);
    FD_ZERO(&writers);
    for (int fd = 0; fd < end; fd++) {
        if (poller->notes[fd] & AE_READABLE) FD_SET(fd, &readers);
        if (poller->notes[fd] & AE_WRITABLE) FD_SET(fd, &writers);
    }
    if (select(end, &readers, &writers, NULL, wait == WAIT_FOREVER ? NULL : &timeout) < 0)
        return -1;
    for (int fd = 0; fd < end; fd++) {
        int mask =
            (FD_ISSET(fd, &readers) ? AE_READABLE : 0) | (FD_ISSET(fd, &writers) ? AE_WRITABLE : 0);
        if (mask) ready[count++] = (ReadyEvent){fd, mask};
    }
    return count;
}
