// A C++ queue as plain functions. So the harness cannot inline it, and their names cannot clash.
#pragma once

#include <cstddef>

namespace queue_class {

extern const std::size_t handleBytes, handleAlignment;
extern const bool cancelsLazily;

void *makeQueue();
void deleteQueue(void *queue);
void constructHandle(void *handle);
void destroyHandle(void *handle);

void start(void *queue, void *handle, long long deadline);
void stop(void *queue, void *handle);
long long nearest(void *queue);
void *takeDue(void *queue, long long now);

} // namespace queue_class
