#include "engine.h"
#include "simulated_clock.h"

#include <dlfcn.h>

std::map<std::string, EngineKind> &peers() {
    static std::map<std::string, EngineKind> byName;
    return byName;
}

const EngineKind &kindOf(const Case &with) {
    if (isPeer(with)) return peers().at(with.engine);
    void *module = dlopen(with.module.c_str(), RTLD_NOW);
    void *entry = module ? dlsym(module, "engineOfModule") : nullptr;
    if (entry) return *reinterpret_cast<decltype(&engineOfModule)>(entry)(with.calls.c_str());
    std::string cause = dlerror();
    if (cause.rfind(with.module + ": ", 0) == 0) cause.erase(0, with.module.size() + 2);
    throw Outcome{Status::Failed, "it cannot be loaded: " + cause};
}

// Moves the clock to just before a deadline and then to the deadline, four times as deep into the
// queue each time. A slow queue is not drained to its end.
static void verifyDraining(QueueEngine &queue, const std::vector<Nanos> &deadlines) {
    Nanos now = queue.virtualNow ? *queue.virtualNow : enginesNow();
    Nanos end = cpuNow() + 30 * MILLISECOND;
    SimulatedClock clock;
    clock.skipsKernel = true;
    auto next = deadlines.begin();
    queue.onTimer = [&](Slot) {
        madeProgress = 1;
        verify(next != deadlines.end() && *next++ <= now, "a timer ran before its deadline");
    };
    auto passAt = [&](Nanos time) {
        (queue.virtualNow ? *queue.virtualNow : clock.now) = now = std::max(time, now);
        queue.pass(false);
        Nanos nearest = next == deadlines.end() ? NEVER : *next;
        verify(nearest > now || nearest == NEVER, "a timer that was due did not run");
        verify(queue.exactNearest() == nearest, "the nearest deadline is wrong");
    };
    for (size_t depth = 1; next != deadlines.end() && *next != NEVER; depth *= 4) {
        Nanos deadline = deadlines[std::min(depth, deadlines.size()) - 1];
        passAt(deadline - (deadline > now));
        passAt(deadline);
        if (depth >= deadlines.size() || (depth >= 64 && cpuNow() > end)) break;
    }
}

void audit(Engine &engine, size_t waiting) {
    engine.verifyWaiting(waiting);
    QueueEngine *queue = asQueue(engine);
    if (!queue) return;
    verify(queue->holdsInvariant(), "queueCheck failed");
    madeProgress = 1;
    std::vector<Nanos> deadlines = queue->deadlines();
    verify(deadlines.size() == waiting, "queueVisit shows the wrong number of timers");
    madeProgress = 1;
    std::sort(deadlines.begin(), deadlines.end());
    verifyDraining(*queue, deadlines);
}
