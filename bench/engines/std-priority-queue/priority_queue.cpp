// std::priority_queue, a binary heap that cannot remove an entry. A stop only makes the entry
// stale. Stale entries go when they reach the top, or all at once when they outnumber the others.
// Costs: start and takeDue O(log n); stop amortised O(1); nearest amortised O(log n).
#include <algorithm>
#include <climits>
#include <queue>

#define QUEUE_CANCELS_LAZILY true

class Queue {
public:
    struct Handle {
        unsigned long long stops = 0;
    };

    void start(Handle &timer, long long deadline) { heap.push({deadline, &timer, timer.stops}); }

    void stop(Handle &timer) {
        timer.stops++;
        if (++stale <= heap.size() / 2 + 32) return;
        heap.dropStale();
        stale = 0;
    }

    long long nearest() {
        for (; !heap.empty() && isStale(heap.top()); stale--) heap.pop();
        return heap.empty() ? LLONG_MAX : heap.top().deadline;
    }

    Handle *takeDue(long long now) {
        if (nearest() > now) return nullptr;
        Handle *timer = heap.top().timer;
        heap.pop();
        return timer;
    }

private:
    struct Entry {
        long long deadline;
        Handle *timer;
        unsigned long long stops; // the timer's, when it was started

        bool operator<(const Entry &other) const { return deadline > other.deadline; }
    };

    static bool isStale(const Entry &entry) { return entry.stops != entry.timer->stops; }

    struct Heap : std::priority_queue<Entry> {
        void dropStale() {
            c.erase(std::remove_if(c.begin(), c.end(), isStale), c.end());
            std::make_heap(c.begin(), c.end());
        }
    };

    Heap heap;
    std::size_t stale = 0;
};
