/* The table of registered descriptors. It is indexed by number, in pages that exist only where one
 * has been watched, so a high number costs little. Its callers hold hostLock. */
#ifndef AE_FILE_TABLE_H
#define AE_FILE_TABLE_H

#include "hosts/host.h"

#define PAGE_FILES 32
#define FIRST_ROOM 16

HOT bool descriptorIsOpen(int fd) {
    return fcntl(fd, F_GETFD) >= 0;
}

/* For a descriptor that is registered, or has been. A record never moves. */
HOT FileEvent *fileAt(const Loop *loop, int fd) {
    return &loop->filePages[(unsigned)fd / PAGE_FILES][(unsigned)fd % PAGE_FILES];
}

/* For any number. */
HOT int fileMask(const Loop *loop, int fd) {
    bool hasPage = fd >= 0 && fd < loop->fdLimit && loop->filePages[fd / PAGE_FILES];
    return hasPage ? fileAt(loop, fd)->mask : AE_NONE;
}

/* The poller goes last, since only it remembers its new size if a later step fails. */
RARE bool filesGrow(Loop *loop, int fdLimit, int room) {
    int pageCount = (fdLimit - 1) / PAGE_FILES + 1;
    FileEvent **pages = memoryResize(loop->filePages, (size_t)pageCount, sizeof(FileEvent *));
    if (!pages) return failWith(ENOMEM);
    loop->filePages = pages;
    ReadyEvent *ready = memoryResize(loop->ready, (size_t)room, 2 * sizeof *ready);
    if (!ready) return failWith(ENOMEM);
    loop->ready = ready;
    if (!hostGrow(loop, fdLimit, room) || !pollerGrow(&loop->poller, fdLimit, room)) return false;
    for (int page = loop->fdLimit / PAGE_FILES; page < pageCount; page++) pages[page] = NULL;
    loop->fdLimit = fdLimit;
    loop->room = room;
    return true;
}

static void filesDestroy(Loop *loop) {
    for (long long fd = 0; fd < loop->fdLimit; fd += PAGE_FILES)
        memoryRelease(loop->filePages[fd / PAGE_FILES]);
    memoryRelease(loop->filePages);
    memoryRelease(loop->ready);
}

HOT int doubledPast(int size, int number) {
    while (size <= number) size = size > INT_MAX / 2 ? INT_MAX : 2 * size;
    return size;
}

/* Makes room to watch `fd`. */
static bool filesReserve(Loop *loop, int fd) {
    if (fd >= POLLER_FD_LIMIT) return failWith(ERANGE);
    if (fileMask(loop, fd)) return true;
    if (fd >= loop->fdLimit && !descriptorIsOpen(fd)) return false; /* it must not cost memory */
    int fdLimit = doubledPast(loop->fdLimit, fd), room = doubledPast(loop->room, loop->watched);
    if ((fdLimit > loop->fdLimit || room > loop->room) && !filesGrow(loop, fdLimit, room))
        return false;
    FileEvent **page = &loop->filePages[fd / PAGE_FILES];
    if (*page) return true;
    if (!(*page = memoryAllocate(PAGE_FILES * sizeof **page))) return failWith(ENOMEM);
    memset(*page, 0, PAGE_FILES * sizeof **page);
    return true;
}

/* For directions that the poller already watches. */
HOT void filesRecord(Loop *loop, int fd, int mask, aeFileProc *proc, void *data) {
    FileEvent *file = fileAt(loop, fd);
    if (!file->mask) {
        loop->watched++;
        file->firstPoll = loop->polls;
    }
    file->mask |= mask & (BOTH_WAYS | AE_BARRIER);
    if (mask & AE_READABLE) file->onRead = proc;
    if (mask & AE_WRITABLE) file->onWrite = proc;
    file->data = data;
}

/* Drops a registered descriptor without telling the poller. */
HOT void filesForget(Loop *loop, int fd) {
    memset(fileAt(loop, fd), 0, sizeof(FileEvent));
    loop->watched--;
    hostForget(loop, fd);
}

/* If the number was closed while watched, the old descriptor's handlers go. */
HOT bool filesAdd(Loop *loop, int fd, int mask, aeFileProc *proc, void *data) {
    int from = fileMask(loop, fd) & BOTH_WAYS, added = mask & BOTH_WAYS;
    if (!from && !added) return true;
    if (!filesReserve(loop, fd)) return false;
    if (!pollerWatch(&loop->poller, fd, from, from | added)) {
        if (!from || errno != ENOENT) return false;
        filesForget(loop, fd);
        if (!added) return true;
        if (!pollerWatch(&loop->poller, fd, AE_NONE, added)) return false;
    }
    filesRecord(loop, fd, mask, proc, data);
    return true;
}

/* For a registered descriptor. A forked child changes only the table, from which its own poller
 * will be made. */
HOT void filesRemove(Loop *loop, int fd, int mask) {
    FileEvent *file = fileAt(loop, fd);
    int from = file->mask & BOTH_WAYS, to = from & ~mask, callersErrno = errno;
    if (to != from && !pollerIsInherited(&loop->poller)) pollerWatch(&loop->poller, fd, from, to);
    errno = callersErrno; /* programs call this while they clean up after an error */
    file->mask &= ~(mask & AE_WRITABLE ? mask | AE_BARRIER : mask);
    if (!to) filesForget(loop, fd);
}

#endif
