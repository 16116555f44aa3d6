/* Handing a poll's events to their handlers. */
#ifndef AE_DISPATCH_H
#define AE_DISPATCH_H

#include "file_table.h"

/* Runs one direction's handler, unless it is `alreadyRun`, and returns it if it ran. The record is
 * read afresh, since the last handler may have polled again, or given the number to a new
 * descriptor. */
HOT aeFileProc *fileRunHandler(Loop *loop, unsigned poll, const FileEvent *file, ReadyEvent event,
                               int direction, aeFileProc *alreadyRun) {
    if (!(event.mask & direction & file->mask)) return NULL;
    if (loop->polls != poll || file->firstPoll == poll) return NULL;
    aeFileProc *proc = direction == AE_READABLE ? file->onRead : file->onWrite;
    if (proc == alreadyRun) return NULL;
    proc(&loop->head, event.fd, file->data, event.mask);
    return proc;
}

/* Returns whether either handler ran. */
HOT bool fileRunBoth(Loop *loop, unsigned poll, const FileEvent *file, ReadyEvent event,
                     int first) {
    aeFileProc *ran = fileRunHandler(loop, poll, file, event, first, NULL);
    return fileRunHandler(loop, poll, file, event, first ^ BOTH_WAYS, ran) || ran;
}

/* Returns the number of descriptors that had a handler run. A nested pass that runs handlers
 * overwrites the batch, and has the rest of it in its own. */
static int filesDispatch(Loop *loop, unsigned poll, int count) {
    int handled = 0;
    for (int i = 0; i < count && loop->polls == poll; i++) {
        ReadyEvent event = loop->ready[i];
        const FileEvent *file = fileAt(loop, event.fd);
        handled += file->mask & AE_BARRIER ? fileRunBoth(loop, poll, file, event, AE_WRITABLE)
                                           : fileRunBoth(loop, poll, file, event, AE_READABLE);
    }
    return handled;
}

#endif
