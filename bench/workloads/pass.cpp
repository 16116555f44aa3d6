// One whole pass that may block, but finds descriptors ready.
#include "load.h"
#include "searches.h"

namespace {

// Less an empty span beside it.
template <class Work>
Nanos netTimeOf(Work &&work) {
    timeOf([] {}); // brings the clock's own code into the cache
    Nanos empty = timeOf([] {});
    return timeOf(work) - empty;
}

// With no traffic and an empty handler, nothing but the loop's own cost is left.
Figures barePass(Engine &engine, const Case &with) {
    constexpr size_t BATCH = 16;
    size_t passes = 0, handled = 0;
    onEveryPass(engine, [&] { handled++; });
    auto batch = [&] {
        for (size_t i = 0; i < BATCH; i++) engine.pass(true);
        passes += BATCH;
    };
    repeatFor(with.duration / 4, batch);
    passes = handled = 0;
    Nanos spent = 0;
    repeatFor(with.duration, [&] { spent += netTimeOf(batch); });
    verify(handled == passes, "a pass did not run the handler once");
    return {{"cost[ns]", resolvable(ratio(spent, passes))}};
}

// Polling runs from the before-sleep hook to the first handler, and I/O to the end of the last.
// The rest is timers: finding the wake time, and the timer phase.
void addSplit(Figures &figures, QueueEngine &queue, Load &load, const Case &with) {
    Nanos beforePoll = 0, ioStart = 0, ioEnd = 0, polling = 0, io = 0, timers = 0;
    size_t passes = 0;
    queue.noteTimeBeforePoll(&beforePoll);
    load.beforeIo = [&] {
        if (load.unserved == with.active) ioStart = wallNow();
    };
    load.afterIo = [&] {
        if (load.unserved == 0) ioEnd = wallNow();
    };
    repeatFor(with.duration, [&] {
        load.send();
        Nanos start = wallNow();
        load.serve();
        timers += wallNow() - ioEnd + beforePoll - start;
        polling += ioStart - beforePoll;
        io += ioEnd - ioStart;
        passes++;
        load.collect();
    });
    double clockRead = meanTimeOf(wallNow);
    figures["part_polling[ns]"] = ratio(polling, passes) - clockRead;
    figures["part_io[ns]"] = ratio(io, passes) - clockRead;
    figures["part_timers[ns]"] = resolvable(ratio(timers, passes) - 2 * clockRead);
}

Figures loadedPass(Engine &engine, const Case &with) {
    Load load(engine, with);
    Nanos spent = 0;
    size_t passes = 0;
    repeatFor(with.duration / 4, [&] { load.round(); });
    repeatFor(with.duration, [&] {
        load.send();
        spent += netTimeOf([&] { load.serve(); });
        passes++;
        load.collect();
    });
    Figures figures{{"cost[ns]", resolvable(ratio(spent, passes))}};
    if (QueueEngine *queue = asQueue(engine)) addSplit(figures, *queue, load, with);
    return figures;
}

Figures pass(const Case &with) {
    settingUp = 1;
    Delays delays(with);
    auto engine = makeEngine(with, {with.timers, delays.fixed});
    fillCheaply(*engine, with, delays);
    settingUp = 0;
    Figures figures = with.isLoaded() ? loadedPass(*engine, with) : barePass(*engine, with);
    audit(*engine, with.timers);
    return figures;
}

const bool added = addWorkload("pass", {pass});

} // namespace
