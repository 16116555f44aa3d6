// build-engine compiles this after the file that defines `Queue`, so it does not compile alone.
#include "class_calls.h"

#include <memory>

#ifndef QUEUE_CANCELS_LAZILY
#define QUEUE_CANCELS_LAZILY false
#endif

namespace queue_class {

using Handle = Queue::Handle;
static_assert(alignof(Handle) <= 64, "a handle may be aligned to at most 64 bytes");

const std::size_t handleBytes = sizeof(Handle), handleAlignment = alignof(Handle);
const bool cancelsLazily = QUEUE_CANCELS_LAZILY;

void *makeQueue() {
    return new Queue();
}

void deleteQueue(void *queue) {
    delete static_cast<Queue *>(queue);
}

void constructHandle(void *handle) {
    new (handle) Handle();
}

void destroyHandle(void *handle) {
    std::destroy_at(static_cast<Handle *>(handle));
}

void start(void *queue, void *handle, long long deadline) {
    static_cast<Queue *>(queue)->start(*static_cast<Handle *>(handle), deadline);
}

void stop(void *queue, void *handle) {
    static_cast<Queue *>(queue)->stop(*static_cast<Handle *>(handle));
}

long long nearest(void *queue) {
    return static_cast<Queue *>(queue)->nearest();
}

void *takeDue(void *queue, long long now) {
    Handle *due = static_cast<Queue *>(queue)->takeDue(now);
    return due;
}

} // namespace queue_class
