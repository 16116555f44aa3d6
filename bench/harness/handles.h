// Where the caller keeps each timer's id or handle: packed in an array, or each inside the record
// of a connection. The memory is touched when it is made.
#pragma once

#include "outcome.h"
#include "timing.h"

#include <cstdint>

using Slot = uint32_t;

// A slot as a callback's data.
inline void *asData(Slot slot) {
    return reinterpret_cast<void *>(uintptr_t{slot}); // NOLINT(performance-no-int-to-ptr)
}

inline Slot slotIn(void *data) {
    return static_cast<Slot>(reinterpret_cast<uintptr_t>(data));
}

inline size_t roundedUp(size_t bytes, size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

// The start of a record. A handle of up to 56 bytes follows in the same cache line.
struct Connection {
    Nanos due; // the deadline that the workload expects of the record's timer, or 0 for none

    // The timer has run, which is right if its deadline was within these times.
    void ranBetween(Nanos earliest, Nanos latest) {
        verify(due != 0, "a timer ran that was not waiting");
        verify(due <= latest, "a timer ran before its deadline");
        verify(due >= earliest, "a timer ran late");
        due = 0;
    }
};

class Records {
public:
    Records(size_t count, size_t handleBytes, size_t alignment, bool inConnections)
        : slots(count), handleOffset(inConnections ? roundedUp(sizeof(Connection), alignment) : 0),
          stride(roundedUp(handleOffset + handleBytes, inConnections ? LINE : alignment)),
          lines(roundedUp(count * stride, LINE) / LINE) {}

    void *handle(Slot slot) const { return at(slot, handleOffset); }
    size_t size() const { return slots; }
    size_t bytesEach() const { return stride; }

    // These two are only for an engine that was made with `inConnections`.
    Connection &connection(Slot slot) const { return *static_cast<Connection *>(at(slot, 0)); }

    // The timers that should be waiting. None may have been due before `time`.
    size_t countDueFrom(Nanos time) const {
        size_t count = 0;
        for (Slot slot = 0; slot < slots; slot++) {
            Nanos due = connection(slot).due;
            verify(due == 0 || due >= time, "a timer that was due did not run");
            count += due != 0;
        }
        return count;
    }

private:
    static constexpr size_t LINE = 64;

    struct alignas(LINE) Line {
        char bytes[LINE];
    };

    void *at(Slot slot, size_t offset) const {
        return reinterpret_cast<char *>(lines.data()) + slot * stride + offset;
    }

    size_t slots, handleOffset, stride;
    mutable std::vector<Line> lines;
};

template <class Handle>
class Handles : public Records {
public:
    Handles(size_t count, bool inConnections)
        : Records(count, sizeof(Handle), alignof(Handle), inConnections) {}

    Handle &operator[](Slot slot) const { return *static_cast<Handle *>(handle(slot)); }

    template <class Test>
    size_t count(Test &&test) const {
        size_t passed = 0;
        for (Slot slot = 0; slot < size(); slot++) passed += test((*this)[slot]) != 0;
        return passed;
    }
};
