// The engines of a C queue: ae, through each of the four ways of calling it.
#include "ae_copy.h"
#include "engine.h"

namespace {

template <class Timers, class Handle>
class AeLoop : public EngineOf<Timers, QueueEngine> {
public:
    explicit AeLoop(const EngineSetup &setup)
        : handles(setup.slots, setup.inConnections),
          loop(aeCreateEventLoop(static_cast<int>(setup.descriptors) + SPARE_DESCRIPTORS)) {
        checked(loop ? 0 : -1, "aeCreateEventLoop");
        loop->privdata = this;
    }

    ~AeLoop() override { aeDeleteEventLoop(loop); }

    void addReader(int fd, Engine::Handler *handler) override {
        auto run = [](aeEventLoop *, int, void *of, int) {
            (*static_cast<Engine::Handler *>(of))();
        };
        checked(aeCreateFileEvent(loop, fd, AE_READABLE, run, handler), "aeCreateFileEvent");
    }

    void runPass(bool mayBlock) override {
        int flags = AE_ALL_EVENTS | AE_CALL_BEFORE_SLEEP | AE_CALL_AFTER_SLEEP;
        Engine::expect(aeProcessEvents(loop, mayBlock ? flags : flags | AE_DONT_WAIT) != AE_ERR);
    }

    Nanos timeNearest(Nanos &answer) override {
        return timeOf([&] { answer = aeExactNearest(loop); });
    }

    void updateNow() override { aeUpdateNow(loop); }
    size_t countWaiting() const override { return aeCountTimeEvents(loop); }
    void setResolution(Nanos resolution) override { aeSetTimerResolution(loop, resolution); }
    Nanos exactNearest() override { return aeExactNearest(loop); }
    Nanos nextDeadline() override { return aeNextDeadline(loop); }
    bool holdsInvariant() override { return aeQueueCheck(loop); }

    std::vector<Nanos> deadlines() override {
        std::vector<Nanos> all;
        auto add = [](Nanos deadline, void *to) {
            static_cast<std::vector<Nanos> *>(to)->push_back(deadline);
        };
        aeVisitDeadlines(loop, add, &all);
        return all;
    }

    void useVirtualClock(Nanos *now) override {
        auto read = [](void *time) { return *static_cast<Nanos *>(time); };
        checked(aeSetClock(loop, read, this->virtualNow = now), "aeSetClock");
    }

    void noteTimeBeforePoll(Nanos *time) override {
        this->timeBeforePoll = time;
        aeSetBeforeSleepProc(loop, [](aeEventLoop *of) { *owner(of).timeBeforePoll = wallNow(); });
    }

    Handles<Handle> handles;

protected:
    static AeLoop &owner(aeEventLoop *loop) { return *static_cast<AeLoop *>(loop->privdata); }

    Nanos deadline(Op op) const { return aeNow(loop) + op.delay; }

    aeEventLoop *loop;

private:
    static constexpr int SPARE_DESCRIPTORS = 256;
};

template <bool ReadsClock>
class CallerOwned final : public AeLoop<CallerOwned<ReadsClock>, aeTimer> {
    using Base = AeLoop<CallerOwned, aeTimer>;
    using Base::loop, Base::deadline, Base::expect;

public:
    using Base::handles;

    explicit CallerOwned(const EngineSetup &setup) : Base(setup) {
        for (Slot slot = 0; slot < setup.slots; slot++)
            aeTimerInit(&handles[slot], fire, asData(slot));
    }

    void create(Op op) {
        aeTimer *timer = &handles[op.slot];
        expect((ReadsClock ? aeTimerStart(loop, timer, op.delay)
                           : aeTimerStartAt(loop, timer, deadline(op))) == AE_OK);
    }

    void cancel(Op op) { aeTimerStop(loop, &handles[op.slot]); }
    void move(Op op) { create(op); }

private:
    static void fire(aeEventLoop *of, aeTimer *timer) {
        Base::owner(of).onTimer(slotIn(timer->data));
    }
};

template <bool InMilliseconds>
class WithIds final : public AeLoop<WithIds<InMilliseconds>, long long> {
    using Base = AeLoop<WithIds, long long>;
    using Base::loop, Base::deadline, Base::expect;

public:
    using Base::Base, Base::handles;

    void create(Op op) {
        void *data = asData(op.slot);
        long long id = InMilliseconds
                           ? aeCreateTimeEvent(loop, milliseconds(op), fire, data, nullptr)
                           : aeCreateTimeEventAt(loop, deadline(op), fire, data, nullptr);
        expect(id != AE_ERR);
        handles[op.slot] = id;
    }

    void cancel(Op op) { expect(aeDeleteTimeEvent(loop, handles[op.slot]) == AE_OK); }

    void move(Op op) {
        long long id = handles[op.slot];
        expect((InMilliseconds ? aeRescheduleTimeEvent(loop, id, milliseconds(op))
                               : aeRescheduleTimeEventAt(loop, id, deadline(op))) == AE_OK);
    }

private:
    static long long milliseconds(Op op) { return dividedUp(op.delay, MILLISECOND); }

    static int fire(aeEventLoop *of, long long, void *data) {
        Base::owner(of).onTimer(slotIn(data));
        return AE_NOMORE;
    }
};

template <class Kind>
EngineKind kindOf(bool hasIds) {
    return {makeOf<Kind>, "", hasIds ? Ties::ByCreation : Ties::ByLatestStart, aeSetAllocator};
}

} // namespace

extern "C" const EngineKind *engineOfModule(const char *calls) {
    static const std::map<std::string, EngineKind> byCalls{
        {"owned", kindOf<CallerOwned<false>>(false)},
        {"start", kindOf<CallerOwned<true>>(false)},
        {"ids", kindOf<WithIds<false>>(true)},
        {"classic", kindOf<WithIds<true>>(true)}};
    require(byCalls.count(calls), "no such way of calling");
    return &byCalls.at(calls);
}
