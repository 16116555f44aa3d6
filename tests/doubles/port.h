/* A test double of event ports, from the illumos manual: port_create(3C), port_associate(3C) and
 * port_get(3C). It knows descriptors alone. */
#ifndef TESTS_PORT_H
#define TESTS_PORT_H

#include <stdint.h>
#include <time.h>

#define PORT_SOURCE_FD 4

typedef unsigned uint_t;

typedef struct port_event {
    int portev_events;
    unsigned short portev_source;
    uintptr_t portev_object;
    void *portev_user;
} port_event_t;

int port_create(void);
int port_associate(int port, int source, uintptr_t object, int events, void *user);
int port_dissociate(int port, int source, uintptr_t object);
int port_getn(int port, port_event_t *events, uint_t room, uint_t *count,
              const struct timespec *timeout);

#endif
