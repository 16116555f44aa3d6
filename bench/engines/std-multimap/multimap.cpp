// std::multimap: a red-black tree that allocates a node for each timer.
// Costs: start O(log n); stop and takeDue amortised O(1); nearest O(1).
#include <climits>
#include <map>

class Queue {
public:
    struct Handle {
        std::multimap<long long, Handle *>::iterator place;
    };

    // With the hint, a timer that is the latest, as under a fixed timeout, needs no search.
    void start(Handle &timer, long long deadline) {
        timer.place = timers.emplace_hint(timers.end(), deadline, &timer);
    }

    void stop(Handle &timer) { timers.erase(timer.place); }
    long long nearest() const { return timers.empty() ? LLONG_MAX : timers.begin()->first; }

    Handle *takeDue(long long now) {
        if (nearest() > now) return nullptr;
        Handle *timer = timers.begin()->second;
        timers.erase(timers.begin());
        return timer;
    }

private:
    std::multimap<long long, Handle *> timers;
};
