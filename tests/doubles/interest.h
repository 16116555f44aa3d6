/* What both doubles are made of: a table of wanted events, served by ppoll.
 *
 * The poller's descriptor is an epoll instance that mirrors the table, so it is readable when a
 * real one would be. It is reached by `syscall`, out of sight of the tests' injected faults. */
#ifndef TESTS_INTEREST_H
#define TESTS_INTEREST_H

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MOST_POLLERS 64
#define MOST_WATCHED 1200

/* By the poller's descriptor, then the watched one. */
static struct pollfd interest[MOST_POLLERS][MOST_WATCHED];
static ino_t interestInode[MOST_POLLERS][MOST_WATCHED];

static int refuse(int error) {
    errno = error;
    return -1;
}

/* Not close-on-exec, like the real ones. */
static int interestOpen(void) {
    int poller = (int)syscall(SYS_epoll_create1, 0);
    if (poller >= MOST_POLLERS) abort();
    for (int fd = 0; poller >= 0 && fd < MOST_WATCHED; fd++) interest[poller][fd].events = 0;
    return poller;
}

static bool isOpen(uintptr_t fd) {
    return fd < MOST_WATCHED && fcntl((int)fd, F_GETFD) >= 0;
}

static ino_t inodeOf(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 ? status.st_ino : 0;
}

/* As in the kernels, a closed descriptor is forgotten, also if its number is in use again. */
static int interestOf(int poller, int fd) {
    struct pollfd *entry = &interest[poller][fd];
    if (entry->events && interestInode[poller][fd] != inodeOf(fd)) entry->events = 0;
    return entry->events;
}

static void interestSet(int poller, uintptr_t fd, int events) {
    struct epoll_event mirror = {.events = (uint32_t)events}; /* the bits are poll's */
    if (interest[poller][fd].events) syscall(SYS_epoll_ctl, poller, EPOLL_CTL_DEL, fd, &mirror);
    if (events) syscall(SYS_epoll_ctl, poller, EPOLL_CTL_ADD, fd, &mirror);
    interest[poller][fd].events = (short)events;
    interestInode[poller][fd] = inodeOf((int)fd);
}

/* Fills in `revents`. */
static int interestPoll(int poller, const struct timespec *timeout) {
    struct pollfd *table = interest[poller];
    nfds_t end = 0;
    for (int fd = 0; fd < MOST_WATCHED; fd++) {
        table[fd].fd = interestOf(poller, fd) ? fd : -1;
        table[fd].revents = 0;
        if (table[fd].events) end = (nfds_t)fd + 1;
    }
    return ppoll(table, end, timeout, NULL);
}

#endif
