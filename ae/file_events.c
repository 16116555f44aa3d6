/* The public calls on descriptors. */
#include "reopen.h"

/* NULL unless the program has registered `fd`. The wake-up descriptor is the loop's own. */
static const FileEvent *programsFile(const Loop *loop, int fd) {
    return fd != loop->wakeUp.ends.read.fd && fileMask(loop, fd) ? fileAt(loop, fd) : NULL;
}

int aeGetSetSize(aeEventLoop *loop) {
    return loopOf(loop)->setsize;
}

int aeResizeSetSize(aeEventLoop *eventLoop, int setsize) {
    Loop *loop = loopOf(eventLoop);
    if (setsize <= 0) return errorWith(EINVAL);
    for (int fd = setsize; fd < loop->fdLimit; fd++)
        if (programsFile(loop, fd)) return errorWith(ERANGE);
    hostLock(loop);
    loop->setsize = setsize;
    hostUnlock(loop);
    return AE_OK;
}

int aeCreateFileEvent(aeEventLoop *eventLoop, int fd, int mask, aeFileProc *proc, void *data) {
    Loop *loop = loopOf(eventLoop);
    if (fd < 0 || fd >= loop->setsize) return errorWith(ERANGE);
    if (!proc) return errorWith(EINVAL);
    if (!loopEnsurePoller(loop)) return AE_ERR;
    if (fd == loop->wakeUp.ends.read.fd) return errorWith(EEXIST);
    hostLock(loop);
    bool added = filesAdd(loop, fd, mask, proc, data);
    hostUnlock(loop);
    return added ? AE_OK : AE_ERR;
}

void aeDeleteFileEvent(aeEventLoop *eventLoop, int fd, int mask) {
    Loop *loop = loopOf(eventLoop);
    if (!programsFile(loop, fd)) return;
    hostLock(loop);
    filesRemove(loop, fd, mask);
    hostUnlock(loop);
}

int aeGetFileEvents(aeEventLoop *loop, int fd) {
    const FileEvent *file = programsFile(loopOf(loop), fd);
    return file ? file->mask : AE_NONE;
}

void *aeGetFileClientData(aeEventLoop *loop, int fd) {
    const FileEvent *file = programsFile(loopOf(loop), fd);
    return file ? file->data : NULL;
}

int aeGetPollerFd(aeEventLoop *eventLoop) {
    Loop *loop = loopOf(eventLoop);
    if (!loopEnsurePoller(loop)) return AE_ERR;
    if (loop->poller.queue.fd < 0) return errorWith(ENOTSUP);
    loop->poller.shared = true;
    return pollerEndBatch(&loop->poller) ? loop->poller.queue.fd : AE_ERR;
}

int aeAfterFork(aeEventLoop *loop) {
    return loopReopen(loopOf(loop)) ? AE_OK : AE_ERR;
}
