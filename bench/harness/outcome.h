// The ways in which a measurement can end without figures.
#pragma once

#include <cerrno>
#include <csignal>
#include <cstring>
#include <new>
#include <string>

enum class Status {
    Ok,
    TimedOut, // the cause is "set-up" or "operation", or "busy" if it got too little of a processor
    NoMemory,
    Wrong,  // the engine gave a wrong result
    Failed, // the engine crashed or hung
    Error   // of the request or the machine, and no engine's fault: it ends the run
};

// Thrown for any status but Ok.
struct Outcome {
    Status status = Status::Ok;
    std::string cause;
};

[[noreturn, gnu::cold, gnu::noinline]] inline void stopWith(Status status, const char *cause) {
    throw Outcome{status, cause};
}

// For what an engine did.
inline void verify(bool holds, const char *otherwise) {
    if (!holds) stopWith(Status::Wrong, otherwise);
}

// For the request and the machine.
inline void require(bool holds, const char *otherwise) {
    if (!holds) stopWith(Status::Error, otherwise);
}

// Passes on the result of a system call, unless it failed.
template <class Result>
Result checked(Result result, const char *call) {
    if (result >= 0) return result;
    if (errno == ENOMEM) throw std::bad_alloc();
    const char *reason = strerror(errno);
    throw Outcome{Status::Error, call + std::string(": ") + reason};
}

// While this is set, running out of time is put down to the set-up and not to the operation.
inline volatile std::sig_atomic_t settingUp = 0;

// Set at each call into an engine. That tells a slow engine from one that hangs.
inline volatile std::sig_atomic_t madeProgress = 0;
