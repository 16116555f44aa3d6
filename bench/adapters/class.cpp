// The engine of a C++ queue: the smallest epoll loop that can run one, with a cached clock.
#include "class_calls.h"
#include "engine.h"

#include <sys/epoll.h>

namespace {

// Follows the queue's handle in memory.
struct Timer {
    Nanos deadline;
    Slot slot;
    bool waiting;
};

class ClassLoop final : public EngineOf<ClassLoop, QueueEngine> {
public:
    explicit ClassLoop(const EngineSetup &setup)
        : handles(setup.slots, timerOffset() + sizeof(Timer), queue_class::handleAlignment,
                  setup.inConnections) {
        for (Slot slot = 0; slot < setup.slots; slot++) {
            queue_class::constructHandle(handles.handle(slot));
            timerOf(handles.handle(slot)) = {0, slot, false};
        }
        updateNow();
    }

    ~ClassLoop() override {
        queue_class::deleteQueue(queue);
        for (Slot slot = 0; slot < handles.size(); slot++)
            queue_class::destroyHandle(handles.handle(slot));
        close(poller);
    }

    void create(Op op) {
        void *handle = handles.handle(op.slot);
        Timer &timer = timerOf(handle) = {now + op.delay, op.slot, true};
        waiting++;
        queue_class::start(queue, handle, timer.deadline);
    }

    void cancel(Op op) {
        void *handle = handles.handle(op.slot);
        if (!std::exchange(timerOf(handle).waiting, false)) return;
        waiting--;
        queue_class::stop(queue, handle);
    }

    void move(Op op) { cancel(op), create(op); }

    // After a lazy queue's first timer has stopped, the next pass would clear the front, outside
    // any span. So that work is timed with the stop.
    Nanos timeCall(Action action, Op op) override {
        if (action == Action::Create || !cancelsLazily()) return EngineOf::timeCall(action, op);
        bool isFirst = timerOf(handles.handle(op.slot)).deadline <= nearestAtLastStop;
        Nanos span = timeOf([&] {
            cancel(op);
            if (isFirst) exactNearest();
        });
        nearestAtLastStop = exactNearest();
        return span;
    }

    void addReader(int fd, Handler *handler) override {
        epoll_event event{EPOLLIN, {handler}};
        checked(epoll_ctl(poller, EPOLL_CTL_ADD, fd, &event), "epoll_ctl");
        ready.resize(++watched);
    }

    void runPass(bool mayBlock) override {
        if (timeBeforePoll) *timeBeforePoll = wallNow();
        int count = 0, room = static_cast<int>(ready.size());
        if (watched || mayBlock)
            count = epoll_wait(poller, ready.data(), room, mayBlock ? millisecondsToWait() : 0);
        updateNow();
        for (auto event = ready.begin(); count-- > 0; event++)
            (*static_cast<Handler *>(event->data.ptr))();
        runDueTimers();
    }

    void updateNow() override {
        timespec time{};
        if (!virtualNow) clock_gettime(CLOCK_MONOTONIC, &time);
        now = virtualNow ? *virtualNow : time.tv_sec * SECOND + time.tv_nsec;
    }

    Nanos timeNearest(Nanos &answer) override {
        return timeOf([&] { answer = exactNearest(); });
    }

    size_t countWaiting() const override { return waiting; }
    Nanos exactNearest() override { return queue_class::nearest(queue); }
    Nanos nextDeadline() override { return waiting ? exactNearest() : -1; }
    void useVirtualClock(Nanos *time) override { virtualNow = time, updateNow(); }
    bool cancelsLazily() const override { return queue_class::cancelsLazily; }

    std::vector<Nanos> deadlines() override {
        std::vector<Nanos> all;
        for (Slot slot = 0; slot < handles.size(); slot++)
            if (const Timer &timer = timerOf(handles.handle(slot)); timer.waiting)
                all.push_back(timer.deadline);
        return all;
    }

    Records handles;

private:
    static size_t timerOffset() { return roundedUp(queue_class::handleBytes, alignof(Timer)); }

    Timer &timerOf(void *handle) const {
        return *static_cast<Timer *>(static_cast<void *>(static_cast<char *>(handle) + offset));
    }

    int millisecondsToWait() {
        updateNow();
        Nanos wait = std::clamp(exactNearest(), now, now + 60 * SECOND) - now;
        return static_cast<int>(dividedUp(wait, MILLISECOND));
    }

    void runDueTimers() {
        Nanos until = std::min(now, NEVER - 1), previous = -NEVER - 1;
        while (void *handle = queue_class::takeDue(queue, until)) {
            Timer &timer = timerOf(handle);
            verify(std::exchange(timer.waiting, false), "a timer ran that was not waiting");
            verify(timer.deadline <= until, "a timer ran before its deadline");
            verify(timer.deadline >= previous, "timers ran in the wrong order");
            previous = timer.deadline;
            waiting--;
            onTimer(timer.slot);
        }
    }

    void *queue = queue_class::makeQueue();
    int poller = checked(epoll_create1(0), "epoll_create1");
    std::vector<epoll_event> ready{1};
    size_t offset = timerOffset(), watched = 0, waiting = 0;
    Nanos now = 0, nearestAtLastStop = NEVER;
};

} // namespace

extern "C" const EngineKind *engineOfModule(const char *) {
    static const EngineKind kind{makeOf<ClassLoop>, ""};
    return &kind;
}
