// A C++ queue with the fault that -DFAULT names. It has a large, aligned handle with a constructor,
// uses names that the harness has too, and prints.
#include <climits>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <set>
#include <stdexcept>
#include <string>

enum Action { NONE, LARGE, THROWS, SLOW_NEAREST, SLOW_TIDYING };

#ifndef FAULT
#define FAULT NONE
#endif

#define QUEUE_CANCELS_LAZILY (FAULT == SLOW_TIDYING)

inline void spin(long microseconds) {
    for (std::clock_t end = std::clock() + microseconds; std::clock() < end;) continue;
}

struct alignas(64) Engine {
    std::string name = "a handle whose name is on the heap";
    long long key = 0;
    char rest[200];
};

class Queue {
public:
    using Handle = Engine;

    Queue() { std::puts("a queue"), std::fflush(stdout); }

    void start(Handle &timer, long long deadline) {
        if (FAULT == THROWS || timer.name.empty() || reinterpret_cast<uintptr_t>(&timer) % 64)
            throw std::logic_error("no start");
        bool misplaces = FAULT == LARGE && timers.size() >= 4096 && calls++ % 4 == 0;
        timer.key = deadline + (misplaces ? 3600000000000 : 0);
        timers.emplace(timer.key, &timer);
    }

    void stop(Handle &timer) {
        if (FAULT == SLOW_NEAREST && ++calls % 10000 == 0) owed = 5000;
        if (FAULT == SLOW_TIDYING && timer.key == timers.begin()->first) owed = 5;
        timers.erase({timer.key, &timer});
    }

    long long nearest() {
        if (owed) spin(owed), owed = 0;
        return timers.empty() ? LLONG_MAX : timers.begin()->first;
    }

    Handle *takeDue(long long now) {
        return nearest() > now ? nullptr : timers.extract(timers.begin()).value().second;
    }

private:
    std::set<std::pair<long long, Handle *>> timers;
    unsigned calls = 0;
    long owed = 0; // microseconds of work that a stop has left to `nearest`
};
