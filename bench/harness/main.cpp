// The measuring half of bench/run. It takes google-benchmark's options.
//
//   harness --describe    prints the peers and the cost of timing, as JSON
//   harness < GROUP       runs a group, and prints a line of JSON for each turn and for a trace
//   harness               runs the basic operations on the queues that bench/run has built
//
// A group is one workload at one setting on several engines. In each round the engines run in turn,
// in a new random order.
#include "entrant.h"
#include "random.h"
#include "request.h"
#include "trace.h"

#include <benchmark/benchmark.h>
#include <filesystem>
#include <iostream>

using nlohmann::json;

namespace {

const char *const STATUS_NAMES[] = {"ok", "timed-out", "memory", "wrong", "failed"};

struct {
    bool byHand, listing, filtering, writingJson;
} options;

json describeHarness() {
    json versions;
    for (const auto &[name, kind] : peers()) versions[name] = kind.version;
    return {{"engines", versions},
            {"clock_read_ns", meanTimeOf(wallNow)},
            {"clock_step_ns", clockStep()},
            {"empty_batch_ns", meanTimeOf([] { timeOf([] {}); })}};
}

json describeTrace(const Trace &trace) {
    return {{"rows", trace.rows},
            {"span_ns", spanBetween(trace.start, trace.end)},
            {"created", trace.created},
            {"moved", trace.moved},
            {"cancelled", trace.cancelled},
            {"ignored", trace.ignored},
            {"fired", trace.byCreation.count},
            {"peak", trace.peak},
            {"peak_by_period", trace.peakByPeriod},
            {"arms_by_digits", trace.armsByDigits}};
}

// The figure that google-benchmark's tools compare. A workload that measures no time gives 0.
double headlineSeconds(const Figures &figures) {
    for (const auto &[metric, value] : figures) {
        if (metric == "cost[ns]") return value / SECOND;
        if (metric == "stall[us]" || metric == "lateness_p50[us]") return value / 1e6;
        if (metric.rfind("throughput[", 0) == 0) return 1 / value;
    }
    return 0;
}

// google-benchmark's own CPU time is that of this process, which only waits for its children.
template <class Reporter>
struct Headlines : Reporter {
    using Reporter::Reporter;

    void ReportRuns(const std::vector<typename Reporter::Run> &runs) override {
        auto mended = runs;
        for (auto &run : mended) run.cpu_accumulated_time = run.real_accumulated_time;
        Reporter::ReportRuns(mended);
    }
};

struct NoDisplay : benchmark::BenchmarkReporter {
    bool ReportContext(const Context &) override { return true; }
    void ReportRuns(const std::vector<Run> &) override {}
};

// google-benchmark runs the turns in the order in which they are registered. An engine's turns have
// one name, so its compare.py takes them as repetitions.
class Group {
public:
    explicit Group(json of) : group(std::move(of)), entries(group.at("engines")) {
        if (const char *path = getenv("AE_BENCH_ROWS")) {
            trace = resolveTrace(path);
            std::cout << json{{"trace", describeTrace(*trace)}} << std::endl;
        }
        std::vector<size_t> rounds;
        for (const json &entry : entries) {
            Case with = caseOf(group, entry);
            if (trace) with.trace = &*trace, with.timers = trace->peak;
            rounds.push_back(options.listing ? 1 : with.rounds);
            entrants.emplace_back(with);
        }
        require(!entries.empty(), "the group has no engines");
        Case first = caseOf(group, entries[0]);
        Random random(first.seed + first.timers + first.repetition);
        for (size_t round = 0; round < *std::max_element(rounds.begin(), rounds.end()); round++)
            for (uint32_t index : random.order(entries.size()))
                if (round < rounds[index]) registerTurn(index);
    }

private:
    void registerTurn(size_t index) {
        const json &entry = entries[index];
        std::string name = group.value("name", group.value("workload", ""));
        name += "/" + entry.value("label", entry.value("engine", ""));
        if (!entry.value("calls", "").empty()) name += "/" + entry.value("calls", "");
        if (entry.value("tuning", "") == "off") name += "/untuned";
        auto turn = [this, index](benchmark::State &state) { takeTurn(state, index); };
        benchmark::RegisterBenchmark(name.c_str(), turn)->Iterations(1)->UseManualTime();
    }

    void takeTurn(benchmark::State &state, size_t index) {
        if (!std::exchange(isSetUp, true) && !options.filtering) {
            for (Entrant &entrant : entrants) entrant.startSetUp();
            for (Entrant &entrant : entrants) entrant.awaitSetUp();
        }
        Entrant &entrant = entrants[index];
        json line{{"round", entrant.runNextRound()}};
        std::string status = STATUS_NAMES[static_cast<int>(entrant.outcome.status)];
        line.update(
            {{"status", status}, {"cause", entrant.outcome.cause}, {"figures", entrant.figures}});
        for (const char *key : {"engine", "label", "tuning", "calls"})
            line[key] = entries[index].value(key, "");
        if (!options.byHand)
            std::cout << line.dump(-1, ' ', true, json::error_handler_t::replace) << std::endl;

        if (status != "ok") state.SkipWithError(status.c_str());
        while (state.KeepRunning()) state.SetIterationTime(headlineSeconds(entrant.figures));
        for (const auto &[name, value] : entrant.figures) state.counters[name] = value;
    }

    const json group, &entries;
    std::optional<Trace> trace;
    std::deque<Entrant> entrants;
    bool isSetUp = false;
};

// Under load, on the modules in the folder engines/ beside this program.
void addBasicOperations(std::deque<Group> &groups) {
    namespace fs = std::filesystem;
    std::vector<json> engines;
    for (const fs::directory_entry &entry :
         fs::directory_iterator(fs::canonical("/proc/self/exe").replace_filename("engines")))
        if (const fs::path &file = entry.path(); file.extension() == ".so")
            engines.push_back({{"engine", file.stem()}, {"module", file}});
    std::sort(engines.begin(), engines.end());
    json group{{"distribution", "uniform"}, {"sockets", 200}, {"active", 20},
               {"seconds", 0.01},           {"budget", 10},   {"engines", engines}};
    for (std::string workload : {"insert", "delete", "nearest", "expire"})
        for (int timers : {1000, 100000}) {
            group.update({{"workload", workload}, {"timers", timers}});
            group["name"] = workload + "/timers:" + std::to_string(timers);
            groups.emplace_back(group);
        }
}

void run() {
    std::deque<Group> groups;
    options.byHand = isatty(STDIN_FILENO) || std::cin.peek() == EOF;
    if (options.byHand)
        addBasicOperations(groups);
    else
        groups.emplace_back(json::parse(std::cin));
    NoDisplay quiet;
    Headlines<benchmark::ConsoleReporter> table(benchmark::ConsoleReporter::OO_None);
    Headlines<benchmark::JSONReporter> file;
    benchmark::BenchmarkReporter *display = &quiet;
    if (options.byHand) display = &table;
    benchmark::RunSpecifiedBenchmarks(display, options.writingJson ? &file : nullptr);
}

} // namespace

int main(int argc, char **argv) {
    auto given = [&](std::string_view start) {
        return std::any_of(argv, argv + argc, [&](std::string_view argument) {
            return argument.rfind(start, 0) == 0;
        });
    };
    options.listing = given("--benchmark_list_tests") && !given("--benchmark_list_tests=f");
    options.filtering = given("--benchmark_filter");
    options.writingJson = given("--benchmark_out=") && !given("--benchmark_out_format=c");
    try {
        benchmark::Initialize(&argc, argv);
        if (argc == 2 && given("--describe"))
            std::cout << describeHarness() << '\n';
        else if (benchmark::ReportUnrecognizedArguments(argc, argv))
            return 2;
        else
            run();
        return 0;
    } catch (const Outcome &outcome) {
        std::cerr << outcome.cause << '\n';
    } catch (const std::bad_alloc &) {
        std::cerr << "there is not enough memory\n";
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
    }
    return 1;
}
