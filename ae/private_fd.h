/* A descriptor that the library opened for itself. A program, and above all a forked child, may
 * close every descriptor and open others, so the number alone proves nothing later. */
#ifndef AE_PRIVATE_FD_H
#define AE_PRIVATE_FD_H

#include "process.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct PrivateFd {
    int fd;            /* -1 if there is none */
    unsigned process;  /* that opened it */
    uint64_t identity; /* 0 where the system cannot tell one descriptor from another */
} PrivateFd;

#define MARK_BITS 7

/* Linux gives every epoll and eventfd the same inode, so there the identity includes a mark. */
RARE uint64_t descriptorIdentity(int fd) {
    struct stat status;
    int mark = 1;
#ifdef F_GETSIG
    mark = fcntl(fd, F_GETSIG);
#endif
    if (mark <= 0 || fstat(fd, &status) != 0 || !status.st_ino) return 0;
    return ((uint64_t)status.st_dev << 40) + ((uint64_t)status.st_ino << MARK_BITS) +
           (uint64_t)mark;
}

/* Takes a new descriptor, or -1, and returns whether there is one. The mark is the signal that
 * O_ASYNC would send, so it has no effect here. Each reuse of a number gets another mark. */
RARE bool privateFdKeep(PrivateFd *kept, int fd) {
    *kept = (PrivateFd){fd, thisProcess(), 0};
    if (fd < 0) return false;
#ifdef F_SETSIG
    static unsigned uses[64];
    fcntl(fd, F_SETSIG, (int)(1 + ATOMIC_INCREMENT(uses[fd % 64]) % 64));
#endif
    kept->identity = descriptorIdentity(fd);
    return true;
}

/* In doubt, a child leaves the number alone: the descriptor is close-on-exec anyway. */
RARE bool privateFdIsIntact(const PrivateFd *kept) {
    if (kept->identity) return descriptorIdentity(kept->fd) == kept->identity;
    return kept->fd >= 0 && isThisProcess(kept->process);
}

/* Keeps errno. */
RARE void privateFdClose(PrivateFd *kept) {
    int error = errno;
    if (privateFdIsIntact(kept)) close(kept->fd);
    *kept = (PrivateFd){-1, kept->process, 0};
    errno = error;
}

HOT bool setCloseOnExec(int fd) {
    return fcntl(fd, F_SETFD, FD_CLOEXEC) == 0;
}

#endif
