// Work in a forked process, which answers in bytes and does not outlive its parent.
#pragma once

#include "case.h"

#include <functional>
#include <sys/types.h>

class Child {
public:
    explicit Child(const std::function<std::string()> &work);

    // Waits for the answer. Throws TooSlow if the work did, or if SIGALRM ended it, and
    // runtime_error with the cause of any other failure.
    std::string answer() const;

private:
    pid_t pid;
    int pipeEnd;
};
