#include "trace.h"

#include <fstream>
#include <queue>
#include <tuple>

namespace {

constexpr size_t PERIODS = 200;
constexpr uint32_t NOT_WAITING = UINT32_MAX;
constexpr Nanos CANCEL = -1; // in place of a delay

// As the driver writes it. An id may be signed or unsigned, so it takes 65 bits.
struct Row {
    Nanos time, delay;
    uint64_t id, idIsNegative;
};

// Replaces the ids by numbers from 0, and returns how many there are. Sorting takes less memory
// than a hash table, and no pattern of ids can make it slow.
size_t numberTimers(std::vector<Row> &rows) {
    std::vector<std::tuple<uint64_t, bool, uint32_t>> uses;
    uses.reserve(rows.size());
    for (const Row &row : rows) uses.emplace_back(row.id, row.idIsNegative, uses.size());
    std::sort(uses.begin(), uses.end());
    size_t timers = 0;
    std::pair<uint64_t, bool> last;
    for (auto [id, isNegative, row] : uses) {
        timers += timers == 0 || last != std::pair{id, isNegative};
        last = {id, isNegative};
        rows[row].id = timers - 1;
    }
    return timers;
}

// A binary heap that leaves the entries of moved and cancelled timers in place. It shares no code
// with the queues that it judges.
class Reference {
public:
    explicit Reference(std::vector<Row> &rows) : timers(numberTimers(rows)) {
        trace.rows = rows.size();
        trace.start = rows.front().time;
        trace.end = rows.back().time;
        trace.calls.reserve(trace.rows);
        trace.armsByDigits.resize(20);
    }

    void apply(const Row &row) {
        fireUpTo(row.time);
        Timer &timer = timers[row.id];
        trace.endsWithIgnoredRow = row.delay == CANCEL && timer.lastCall == NOT_WAITING;
        if (trace.endsWithIgnoredRow) {
            trace.ignored++;
        } else if (row.delay != CANCEL) {
            arm(timer, row);
        } else {
            trace.calls.push_back({row.time, 0, timer.slot, Action::Cancel});
            trace.cancelled++;
            unusedSlots.push_back(release(timer));
        }
        trace.peakByPeriod.back() = std::max(trace.peakByPeriod.back(), waiting());
    }

    Trace trace;

private:
    struct Timer {
        uint32_t lastCall = NOT_WAITING, birth = 0;
        Slot slot = 0;
    };

    struct Entry {
        Nanos deadline;
        uint32_t birth, call, timer;

        bool operator<(const Entry &other) const { // the earliest is the greatest
            return std::tie(other.deadline, other.birth) < std::tie(deadline, birth);
        }
    };

    size_t waiting() const { return trace.slots - unusedSlots.size() - justFired.size(); }

    static Slot release(Timer &timer) {
        timer.lastCall = NOT_WAITING;
        return timer.slot;
    }

    // Opens the periods up to `time`, each with the timers that wait at its start.
    void reach(Nanos time) {
        double span = static_cast<double>(spanBetween(trace.start, trace.end)) + 1;
        auto period = static_cast<size_t>(ratio(spanBetween(trace.start, time), span) * PERIODS);
        trace.peakByPeriod.resize(std::min(period + 1, PERIODS), waiting());
    }

    void fireUpTo(Nanos time) {
        std::vector<std::tuple<Nanos, uint32_t, Slot>> byLatestStart;
        for (; !heap.empty() && heap.top().deadline <= time; heap.pop()) {
            Entry due = heap.top();
            Timer &timer = timers[due.timer];
            if (timer.lastCall != due.call) continue;
            reach(due.deadline);
            trace.deadlines.push_back(due.deadline);
            trace.byCreation.add(timer.slot);
            byLatestStart.emplace_back(due.deadline, due.call, timer.slot);
            justFired.emplace(due.deadline, release(timer));
        }
        // A peer may run a timer a millisecond late, and would not if its slot had a new timer.
        for (; !justFired.empty() && spanBetween(justFired.front().first, time) > 2 * MILLISECOND;
             justFired.pop())
            unusedSlots.push_back(justFired.front().second);
        std::sort(byLatestStart.begin(), byLatestStart.end());
        for (auto [deadline, call, slot] : byLatestStart) trace.byLatestStart.add(slot);
        reach(time);
    }

    void arm(Timer &timer, const Row &row) {
        bool isNew = timer.lastCall == NOT_WAITING;
        timer.lastCall = static_cast<uint32_t>(trace.calls.size());
        if (isNew) {
            if (unusedSlots.empty()) unusedSlots.push_back(static_cast<Slot>(trace.slots++));
            timer.slot = unusedSlots.back();
            timer.birth = timer.lastCall;
            unusedSlots.pop_back();
            trace.peak = std::max(trace.peak, waiting());
        }
        (isNew ? trace.created : trace.moved)++;
        size_t digits = 0;
        for (Nanos rest = row.delay; rest > 0; rest /= 10) digits++;
        trace.armsByDigits[digits]++;

        Nanos delay = row.time > 0 ? std::min(row.delay, NEVER - row.time) : row.delay;
        trace.calls.push_back({row.time, delay, timer.slot, isNew ? Action::Create : Action::Move});
        Nanos deadline = row.time + delay;
        if (deadline <= trace.end && deadline != NEVER)
            heap.push({deadline, timer.birth, timer.lastCall, static_cast<uint32_t>(row.id)});
    }

    std::vector<Timer> timers;
    std::vector<Slot> unusedSlots;
    std::queue<std::pair<Nanos, Slot>> justFired;
    std::priority_queue<Entry> heap;
};

} // namespace

Trace resolveTrace(const char *path) {
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    std::streamsize bytes = file.tellg();
    require(bytes > 0 && static_cast<size_t>(bytes) % sizeof(Row) == 0,
            "the trace has no whole rows");
    std::vector<Row> rows(static_cast<size_t>(bytes) / sizeof(Row));
    require(file.seekg(0).read(reinterpret_cast<char *>(rows.data()), bytes).good(),
            "cannot read the trace's rows");
    Reference reference(rows);
    for (const Row &row : rows) reference.apply(row);
    return std::move(reference.trace);
}
