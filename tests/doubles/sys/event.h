/* A test double of kqueue(2), with its read and write filters alone. */
#ifndef TESTS_SYS_EVENT_H
#define TESTS_SYS_EVENT_H

#include <stdint.h>
#include <time.h>

#define EVFILT_READ (-1)
#define EVFILT_WRITE (-2)
#define EV_ADD 0x1
#define EV_DELETE 0x2
#define EV_ENABLE 0x4
#define EV_POLL 0x1000 /* macOS */
#define EV_EOF 0x8000
#define NOTE_FILE_POLL 0x2 /* FreeBSD */

/* The system to imitate, where they differ. */
typedef enum KqueueSystem {
    KQUEUE_FREEBSD,
    KQUEUE_MACOS,
    KQUEUE_NETBSD,
    KQUEUE_SYSTEMS
} KqueueSystem;
extern KqueueSystem kqueueSystem;

struct kevent {
    uintptr_t ident;
    short filter;
    unsigned short flags;
    unsigned fflags;
    intptr_t data;
    void *udata;
};

#define EV_SET(event, ...) (*(event) = (struct kevent){__VA_ARGS__})

int kqueue(void);
int kevent(int queue, const struct kevent *changes, int changeCount, struct kevent *events,
           int room, const struct timespec *timeout);

#endif
