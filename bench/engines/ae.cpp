// ae, through its public calls. The build compiles this once for each queue.
#include "ae_copy.h"
#include "engine.h"

namespace {

class Ae final : public QueueEngine {
public:
    explicit Ae(const EngineSetup &setup)
        : loop(aeCreateEventLoop(static_cast<int>(setup.descriptors) + SPARE_DESCRIPTORS)),
          ids(setup.slots) {
        checked(loop ? 0 : -1, "aeCreateEventLoop");
        loop->privdata = this;
    }

    ~Ae() override { aeDeleteEventLoop(loop); }

    void apply(Action action, const Op *ops, size_t count) override {
        if (classic) {
            Calls<true> calls{*this};
            applyEach(calls, action, ops, count);
        } else {
            Calls<false> calls{*this};
            applyEach(calls, action, ops, count);
        }
    }

    void watch(int fd, Handler *handler) override {
        auto run = [](aeEventLoop *, int, void *data, int) { (*static_cast<Handler *>(data))(); };
        checked(aeCreateFileEvent(loop, fd, AE_READABLE, run, handler), "aeCreateFileEvent");
    }

    void pass(bool mayBlock) override {
        int flags = AE_ALL_EVENTS | AE_CALL_BEFORE_SLEEP | AE_CALL_AFTER_SLEEP;
        expect(aeProcessEvents(loop, mayBlock ? flags : flags | AE_DONT_WAIT) != AE_ERR);
    }

    void updateNow() override { aeUpdateNow(loop); }
    size_t countWaiting() const override { return aeCountTimeEvents(loop); }
    void settle() override { aeCountTimeEvents(loop); } // which applies the log of calls
    void useClassicCalls() override { classic = true; }
    void setResolution(Nanos resolution) override { aeSetTimerResolution(loop, resolution); }
    Nanos exactNearest() override { return aeExactNearest(loop); }
    Nanos nextDeadline() override { return aeNextDeadline(loop); }

    void useVirtualClock(const Nanos *now) override {
        virtualNow = now;
        auto read = [](void *self) { return *static_cast<Ae *>(self)->virtualNow; };
        checked(aeSetClock(loop, read, this), "aeSetClock");
    }

    void noteTimeBeforePoll(Nanos *time) override {
        timeBeforePoll = time;
        aeSetBeforeSleepProc(loop, [](aeEventLoop *of) { *owner(of).timeBeforePoll = wallNow(); });
    }

private:
    static constexpr int SPARE_DESCRIPTORS = 64;

    static Ae &owner(aeEventLoop *loop) { return *static_cast<Ae *>(loop->privdata); }

    static int fire(aeEventLoop *loop, long long, void *id) {
        Ae &self = owner(loop);
        self.onTimer(static_cast<Slot>(static_cast<long long *>(id) - self.ids.data()));
        return AE_NOMORE;
    }

    template <bool Classic>
    struct Calls {
        Ae &self;
        aeEventLoop *loop = self.loop;
        long long *ids = self.ids.data();

        void create(Op op) {
            long long *id = ids + op.slot;
            *id = Classic ? aeCreateTimeEvent(loop, op.delay / MILLISECOND, fire, id, nullptr)
                          : aeCreateTimeEventAt(loop, aeNow(loop) + op.delay, fire, id, nullptr);
            self.expect(*id != AE_ERR);
        }

        void cancel(Op op) { self.expect(aeDeleteTimeEvent(loop, ids[op.slot]) == AE_OK); }

        void move(Op op) {
            long long id = ids[op.slot];
            int status = Classic ? aeRescheduleTimeEvent(loop, id, op.delay / MILLISECOND)
                                 : aeRescheduleTimeEventAt(loop, id, aeNow(loop) + op.delay);
            self.expect(status == AE_OK);
        }
    };

    aeEventLoop *loop;
    std::vector<long long> ids;
    bool classic = false;
    const Nanos *virtualNow = nullptr;
    Nanos *timeBeforePoll = nullptr;
};

const bool added = addEngine<Ae>(aeGetTimerName(), "", aeSetAllocator);

} // namespace
