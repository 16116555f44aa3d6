// The measuring half of bench/run.
//
//   harness --describe           prints the engines and the cost of timing, as JSON
//   harness [--benchmark_...]    runs the group of cases that standard input gives as JSON
//
// A group is one workload at one size on several engines. google-benchmark interleaves their
// repetitions at random. Standard output gets a line of JSON for each repetition, and for a trace.
#include "child.h"
#include "engine.h"
#include "trace.h"

#include <benchmark/benchmark.h>
#include <iostream>
#include <nlohmann/json.hpp>
#include <set>
#include <sys/resource.h>
#include <sys/time.h>

using nlohmann::json;

namespace {

Nanos nanoseconds(const json &seconds) {
    return std::llround(seconds.get<double>() * SECOND);
}

json describeHarness() {
    json versions;
    for (const auto &[name, kind] : engines()) versions[name] = kind.version;
    return {{"engines", versions},
            {"clock_read_ns", meanTimeOf(wallNow)},
            {"empty_batch_ns", meanTimeOf([] { timeOf([] {}); })}};
}

json describeTrace(const Trace &trace) {
    return {{"rows", trace.rows},
            {"span_ns", spanBetween(trace.start, trace.end)},
            {"created", trace.created},
            {"moved", trace.moved},
            {"cancelled", trace.cancelled},
            {"ignored", trace.ignored},
            {"fired", trace.firing.count},
            {"peak", trace.peak},
            {"peak_by_period", trace.peakByPeriod},
            {"arms_by_digits", trace.armsByDigits}};
}

// A process of its own gives each repetition a fresh heap, and lets the budget end it anywhere.
Figures runAlone(const Case &with, Nanos budget) {
    Child child([&] {
        itimerval alarm{{}, {budget / SECOND, budget % SECOND / MICROSECOND}};
        checked(setitimer(ITIMER_REAL, &alarm, nullptr), "setitimer");
        return json(workloads().at(with.workload)(with)).dump();
    });
    return json::parse(child.answer()).get<Figures>();
}

Nanos cpuOfChildren() {
    rusage usage{};
    checked(getrusage(RUSAGE_CHILDREN, &usage), "getrusage");
    return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * SECOND +
           (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * MICROSECOND;
}

// A slow engine overruns while it works. An overrun spent off the processor is the machine's doing,
// as when a host pauses its guest, so it gets another try.
Figures runUndisturbed(const Case &with, Nanos budget) {
    constexpr int TRIES = 3;
    constexpr double BUSY_SHARE = 0.85;
    for (int tried = 1;; tried++) {
        Nanos start = wallNow(), cpuBefore = cpuOfChildren();
        try {
            return runAlone(with, budget);
        } catch (const TooSlow &) {
            bool busy = ratio(cpuOfChildren() - cpuBefore, wallNow() - start) >= BUSY_SHARE;
            if (busy || tried == TRIES) throw;
        }
    }
}

// Once an engine is cut, its other repetitions are not tried.
void repetition(benchmark::State &state, Case with, Nanos budget) {
    static std::map<std::string, uint64_t> done;
    static std::set<std::string> cut;
    with.repetition = done[with.engine]++;
    with.seed += with.repetition;
    Figures figures;
    while (state.KeepRunning()) {
        Nanos start = wallNow();
        try {
            if (!cut.count(with.engine)) figures = runUndisturbed(with, budget);
        } catch (const TooSlow &) {
            cut.insert(with.engine);
        } catch (const std::exception &error) {
            throw std::runtime_error(with.workload + " on " + with.engine + " with " +
                                     std::to_string(with.timers) + " timers: " + error.what());
        }
        auto cost = figures.find("cost[ns]");
        state.SetIterationTime(cost == figures.end() ? ratio(wallNow() - start, SECOND)
                                                     : cost->second / SECOND);
    }
    for (const auto &[name, value] : figures) state.counters[name] = value;
    if (cut.count(with.engine)) state.SetLabel("cut");
    std::cout << json{{"engine", with.engine}, {"figures", figures}} << std::endl;
}

// The lines above are the display.
class NoDisplay : public benchmark::BenchmarkReporter {
    bool ReportContext(const Context &) override { return true; }
    void ReportRuns(const std::vector<Run> &) override {}
};

void runGroup(const json &group) {
    Case with;
    group.at("workload").get_to(with.workload);
    group.at("distribution").get_to(with.distribution);
    group.at("timers").get_to(with.timers);
    group.at("sockets").get_to(with.sockets);
    group.at("active").get_to(with.active);
    group.at("resolution_ns").get_to(with.resolution);
    group.at("seed").get_to(with.seed);
    with.duration = nanoseconds(group.at("seconds"));
    Trace trace;
    if (const char *path = getenv("AE_BENCH_TRACE")) { // a path need not be valid in JSON
        trace = resolveTrace(readTraceFile(path));
        with.trace = &trace;
        with.timers = trace.peak;
        std::cout << json{{"trace", describeTrace(trace)}} << std::endl;
    }
    for (const json &engine : group.at("engines")) {
        engine.get_to(with.engine);
        std::string name = group.at("name").get<std::string>() + "/" + with.engine;
        benchmark::RegisterBenchmark(name.c_str(), repetition, with,
                                     nanoseconds(group.at("budget")))
            ->Iterations(1)
            ->Repetitions(group.at("repetitions").get<int>())
            ->UseManualTime();
    }
    NoDisplay display;
    benchmark::RunSpecifiedBenchmarks(&display);
}

} // namespace

int main(int argc, char **argv) {
    try {
        benchmark::Initialize(&argc, argv);
        if (argc == 2 && argv[1] == std::string("--describe"))
            std::cout << describeHarness() << '\n';
        else if (benchmark::ReportUnrecognizedArguments(argc, argv))
            return 2;
        else
            runGroup(json::parse(std::cin));
        return 0;
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
