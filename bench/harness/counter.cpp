// Makes one operation's calls under callgrind, for bench/run --counts.
//
// Standard input has the same JSON as the harness's, with one engine. callgrind counts only inside
// the spans, and writes two dumps: the first of the calls, and the second of as many blank spans.
// Standard output gets the number of operations. The clock is simulated, so every run is the same.
#include "child.h"
#include "load.h"
#include "operation.h"
#include "request.h"

#include <iostream>
#include <sys/syscall.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

namespace {

constexpr Nanos TIME_PER_READING = MICROSECOND, SLOWDOWN = 50;
constexpr int NO_MEMORY = 3, WRONG = 4; // exit statuses

bool counting = false;

void toggleCounting() {
    if (counting) CALLGRIND_TOGGLE_COLLECT;
}

size_t count(const Case &with) {
    auto make = workloads().at(with.workload).makeOperation;
    require(make != nullptr, "this workload has no counts");
    std::unique_ptr<Operation> operation = make(with);
    size_t left = 0;
    bool counted = false;
    onEveryPass(operation->engine(), [&] {
        for (size_t call = 0; call < CALLS_PER_PASS && left > 0; call++, left--) {
            operation->prepare();
            counting = counted;
            operation->call();
            counting = false;
            operation->restore();
        }
    });
    auto run = [&](size_t calls) {
        Nanos start = cpuNow();
        left = calls;
        while (left > 0) operation->engine().pass(false);
        return cpuNow() - start;
    };

    constexpr size_t OPERATIONS = 16384, STEPS_OF_SEARCHES = 20000000;
    size_t calls = OPERATIONS / std::max<size_t>(operation->timersPerCall, 1);
    bool isSlow = operation->isSlow();
    if (!isSlow && operation->cycle) {
        run(4 * CALLS_PER_PASS); // slow on any queue, while valgrind translates the code
        isSlow = run(4 * CALLS_PER_PASS) > 4 * MILLISECOND;
    }
    calls = isSlow ? std::min(calls, STEPS_OF_SEARCHES / with.timers)
                   : std::max(calls, operation->cycle);
    calls = std::max(calls, operation->fewestCalls());

    CALLGRIND_START_INSTRUMENTATION;
    run(std::min(calls, OPERATIONS) / 2); // warms the simulated machine
    operation->timersRun = 0;
    counted = true;
    run(calls);
    CALLGRIND_DUMP_STATS;
    counting = true;
    for (size_t span = 0; span < calls; span++) operation->blank();
    CALLGRIND_DUMP_STATS;
    CALLGRIND_STOP_INSTRUMENTATION;
    counting = false;
    operation->finish();
    return operation->timersPerCall ? operation->timersRun : calls;
}

} // namespace

[[gnu::noinline]] Nanos spanStart() {
    toggleCounting();
    return 0;
}

[[gnu::noinline]] Nanos spanEnd() {
    toggleCounting();
    return 0;
}

// Takes the place of the C library's, for the peers too. CPU time stays real.
extern "C" int clock_gettime(clockid_t clock, timespec *time) noexcept {
    static Nanos now = 1000 * SECOND;
    if (clock == CLOCK_THREAD_CPUTIME_ID)
        return static_cast<int>(syscall(SYS_clock_gettime, clock, time));
    now += TIME_PER_READING;
    *time = {now / SECOND, now % SECOND};
    return 0;
}

int main() {
    try {
        nlohmann::json group = nlohmann::json::parse(std::cin);
        Case with = caseOf(group, group.at("engines").at(0));
        with.sockets = 0;
        with.budget *= SLOWDOWN;
        std::cout << inFreshProcess(with, [&] { return std::to_string(count(with)); }) << '\n';
        return 0;
    } catch (const Outcome &outcome) {
        std::cerr << (outcome.status == Status::TimedOut ? "it timed out" : outcome.cause) << '\n';
        if (outcome.status == Status::NoMemory) return NO_MEMORY;
        return outcome.status == Status::Wrong ? WRONG : 1;
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
