// An event loop as the workloads see it. A timer is known by its slot in the caller's array of
// handles or ids.
#pragma once

#include "case.h"
#include "handles.h"

#include <deque>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

struct Op {
    Slot slot;
    Nanos delay; // from the loop's cached time
};

enum class Action {
    Create,
    Cancel,
    Replace, // cancel, then create
    Move,    // of a waiting timer, or from a timer's own callback
    Read     // no timer call, but a system call that stands for reading a request
};

// Of a script. Each touches its record first, as a program has that in hand when it makes the call.
struct Step {
    Action action;
    Slot slot;
    Nanos delay;
};

struct EngineSetup {
    size_t slots = 0;
    std::vector<Nanos> fixedDelays; // those that many timers share
    bool inConnections = false;     // each handle is inside a connection's record
    bool otherDelays = false;       // beside the fixed ones
    bool precise = false;           // lateness is what counts
    size_t descriptors = 1;
};

inline EngineSetup inRecords(size_t slots, std::vector<Nanos> fixedDelays = {}) {
    return {slots, std::move(fixedDelays), true};
}

class Engine {
public:
    using Handler = std::function<void()>;

    virtual ~Engine() = default;

    // A whole batch per virtual call, so that the harness adds next to nothing to an operation.
    virtual void apply(Action action, const Op *ops, size_t count) = 0;
    // One create or cancel, with nothing of the harness inside the span.
    virtual Nanos timeCall(Action action, Op op) = 0;
    // Notes each deadline in its record. Without `withCalls`, it only touches the records.
    virtual void play(const Step *step, const Step *end, Nanos now, bool withCalls) = 0;
    virtual void updateNow() = 0;
    virtual size_t countWaiting() const = 0;
    // One that never runs, whatever delays the engine was set up for.
    virtual void startFarTimer(Slot slot) { apply(Action::Create, {slot, 1000000000 * SECOND}); }
    // Whether a cancel leaves its work to some much later call.
    virtual bool cancelsLazily() const { return false; }
    virtual const Records &records() const = 0;

    void apply(Action action, const std::vector<Op> &ops) { apply(action, ops.data(), ops.size()); }
    void apply(Action action, Op op) { apply(action, &op, 1); }
    // `handler` runs in each pass in which `fd` is readable.
    void watch(int fd, Handler handler) {
        addReader(fd, &handlers.emplace_back(std::move(handler)));
    }
    void pass(bool mayBlock) { madeProgress = 1, runPass(mayBlock); }

    void verifyWaiting(size_t count) const {
        verify(countWaiting() == count, "the wrong number of timers is waiting");
    }

    std::function<void(Slot)> onTimer = [](Slot) {
        verify(false, "a timer ran before its deadline");
    };

protected:
    virtual void addReader(int fd, Handler *handler) = 0;
    virtual void runPass(bool mayBlock) = 0;

    static void expect(bool accepted) {
        if (!accepted) refused();
    }

private:
    [[noreturn, gnu::cold, gnu::noinline]] static void refused() {
        if (errno == ENOMEM) throw std::bad_alloc();
        stopWith(Status::Wrong, "a valid call was refused");
    }

    std::deque<Handler> handlers;
};

// What a queue, in C or C++, offers on top of that. A peer is only an Engine.
class QueueEngine : public Engine {
public:
    virtual void useVirtualClock(Nanos *now) = 0;
    virtual void setResolution(Nanos) {}
    virtual void noteTimeBeforePoll(Nanos *time) { timeBeforePoll = time; }
    virtual Nanos exactNearest() = 0;
    virtual Nanos timeNearest(Nanos &answer) = 0;
    virtual Nanos nextDeadline() = 0; // a lower bound, or -1
    virtual bool holdsInvariant() { return true; }
    virtual std::vector<Nanos> deadlines() = 0; // of the waiting timers, in any order

    Nanos *virtualNow = nullptr, *timeBeforePoll = nullptr;
};

// `Timers` derives from this, and has `handles`, create, cancel and move. Those are inlined here.
template <class Timers, class Base = Engine>
class EngineOf : public Base {
public:
    void apply(Action action, const Op *ops, size_t count) final {
        for (const Op *end = ops + count; ops != end; ops++) madeProgress = 1, call(action, *ops);
    }

    Nanos timeCall(Action action, Op op) override {
        if (action == Action::Create) return timeOf([&] { timers().create(op); });
        return timeOf([&] { timers().cancel(op); });
    }

    void play(const Step *step, const Step *end, Nanos now, bool withCalls) final {
        for (; step != end; step++) {
            madeProgress = 1;
            volatile Nanos &due = timers().handles.connection(step->slot).due;
            Nanos old = due, next = step->action == Action::Cancel ? 0 : now + step->delay;
            due = withCalls && step->action != Action::Read ? next : old;
            if (step->action == Action::Read)
                syscall(SYS_getppid);
            else if (withCalls)
                call(step->action, {step->slot, step->delay});
        }
    }

    const Records &records() const final { return static_cast<const Timers &>(*this).handles; }

private:
    Timers &timers() { return static_cast<Timers &>(*this); }

    [[gnu::always_inline]] void call(Action action, Op op) {
        if (action == Action::Move) return timers().move(op);
        if (action != Action::Create) timers().cancel(op);
        if (action != Action::Cancel) timers().create(op);
    }
};

// The order in which timers with one deadline run.
enum class Ties { Unspecified, ByCreation, ByLatestStart };

struct EngineKind {
    std::unique_ptr<Engine> (*make)(const EngineSetup &);
    std::string version; // of a peer
    Ties ties = Ties::Unspecified;
    void (*setAllocator)(void *(*)(size_t), void *(*)(void *, size_t), void (*)(void *)) = nullptr;
};

template <class Kind>
std::unique_ptr<Engine> makeOf(const EngineSetup &setup) {
    return std::make_unique<Kind>(setup);
}

// A queue is a module that adapters/build-engine.in makes. This is its entry point.
extern "C" const EngineKind *engineOfModule(const char *calls);

std::map<std::string, EngineKind> &peers();

template <class Kind>
bool addPeer(const std::string &name, const std::string &version) {
    return peers().emplace(name, EngineKind{makeOf<Kind>, version}).second;
}

inline bool isPeer(const Case &with) {
    return with.module.empty();
}

// Loads the case's module, if it has one.
const EngineKind &kindOf(const Case &with);

inline std::unique_ptr<Engine> makeEngine(const Case &with, EngineSetup setup) {
    setup.descriptors += 2 * with.sockets;
    return kindOf(with).make(setup);
}

// Null for a peer.
inline QueueEngine *asQueue(Engine &engine) {
    return dynamic_cast<QueueEngine *>(&engine);
}

inline QueueEngine &requireQueue(Engine &engine) {
    require(asQueue(engine) != nullptr, "this workload is not for the peers");
    return *asQueue(engine);
}

// The last thing that a workload does with an engine. It counts the timers. A queue must also pass
// queueCheck, and then run exactly the timers that are due as the clock moves through them.
void audit(Engine &engine, size_t waiting);
