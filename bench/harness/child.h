// Work in a forked process, which answers in bytes and does not outlive its parent.
#pragma once

#include "case.h"

#include <sys/types.h>

class Child {
public:
    explicit Child(const std::function<std::string()> &work);
    Child(const Child &) = delete;
    Child &operator=(const Child &) = delete;
    ~Child();

    // Waits for the next answer. Throws the Outcome if there is none.
    std::string answer();

    // Whether the last answer came from answerAndPause.
    bool isPaused() const { return paused; }
    void resume();

    // These two are for the child. `end` allocates nothing, so a signal handler may call it.
    static void answerAndPause(const std::string &text);
    [[noreturn]] static void end(Status status, std::string_view text = "");

private:
    int reap();

    pid_t pid;
    int channel;
    bool paused = false;
};

// In a child: ends it once it has used the case's budget of CPU time, or hangs. A busy machine
// takes none of that budget. A far longer limit on wall time ends a child that gets no processor.
void startWatchdog(const Case &with);
void stopWatchdog();

// The watchdog passes from this process to the new one.
std::string inFreshProcess(const Case &with, const std::function<std::string()> &work);

std::string asBytes(const std::vector<Nanos> &numbers);
std::vector<Nanos> numbersIn(const std::string &bytes);
