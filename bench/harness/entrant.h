// One engine in a group: runs its rounds in child processes, and keeps the outcome.
#pragma once

#include "child.h"
#include "load.h"

#include <nlohmann/json.hpp>
#include <optional>

class Entrant {
public:
    // The case has the first round's number, and the number of rounds.
    explicit Entrant(Case forCase) : with(std::move(forCase)) {}

    // Where the workload and the size allow, the set-up runs between these two calls.
    void startSetUp() {
        if (setsUpOnce()) child.emplace([&] { return work(true); });
    }

    void awaitSetUp() {
        if (child) noteOutcomeOf([&] { child->answer(); });
    }

    // Once a round has ended badly, the later ones keep its outcome without running.
    uint64_t runNextRound() {
        auto takeTurn = [&] {
            if (with.isLoaded() && !setsUpOnce()) socketsFor(with); // for all children
            if (child && child->isPaused())
                child->resume();
            else
                child.emplace([&] { return work(false); });
            figures = nlohmann::json::parse(child->answer()).get<Figures>();
        };
        if (outcome.status == Status::Ok) noteOutcomeOf(takeTurn);
        if (outcome.cause == "busy" && !std::exchange(retried, true)) noteOutcomeOf(takeTurn);
        if (with.rounds == 1 || !setsUpOnce()) child.reset();
        with.rounds -= with.rounds > 1;
        return with.repetition++;
    }

    Outcome outcome;
    Figures figures; // of the latest round

private:
    // With few timers a fresh set-up costs little. With many, the engines might not fit in memory
    // together.
    bool setsUpOnce() const {
        SetUp setUp = workloads().at(with.workload).setUp;
        size_t fewest = setUp == SetUp::Once ? 0 : 300000;
        return setUp != SetUp::EveryRound && with.timers >= fewest && with.timers <= 4000000;
    }

    void noteOutcomeOf(const std::function<void()> &step) {
        try {
            figures.clear();
            outcome = {};
            step();
        } catch (const Outcome &thrown) {
            outcome = thrown;
        }
        if (outcome.status != Status::Error) return;
        throw Outcome{Status::Error, with.workload + " on " + with.engine + " with " +
                                         std::to_string(with.timers) + " timers: " + outcome.cause};
    }

    std::string work(bool ahead) const {
        Case own = with;
        own.seed += own.repetition;
        own.rounds = setsUpOnce() ? with.rounds : 1;
        own.setsUpAhead = ahead;
        own.handIn = [this](const Figures &ofRound) {
            stopWatchdog();
            Child::answerAndPause(nlohmann::json(ofRound).dump());
            startWatchdog(with);
        };
        startWatchdog(with);
        kindOf(with); // loads the module
        Figures last = workloads().at(with.workload).run(own);
        stopWatchdog();
        return nlohmann::json(last).dump();
    }

    Case with;
    bool retried = false; // a busy round gets a second try, as the run may have been paused
    std::optional<Child> child;
};
