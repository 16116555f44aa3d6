#include "child.h"

#include <csignal>
#include <cstdio>
#include <cstring>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

enum Exit { ANSWERED, FAILED, TOO_SLOW };

int answerPipe = -1;

[[noreturn]] void endWith(Exit status, const std::string &text) {
    FILE *pipe = fdopen(answerPipe, "w");
    bool sent = pipe && fwrite(text.data(), 1, text.size(), pipe) == text.size() && !fclose(pipe);
    _exit(sent ? status : FAILED);
}

// A terminate handler, because an exception from a callback need not get through a loop's C code.
[[noreturn]] void endWithCurrentException() {
    try {
        throw;
    } catch (const TooSlow &) {
        endWith(TOO_SLOW, "");
    } catch (const std::exception &error) {
        endWith(FAILED, error.what());
    }
}

} // namespace

Child::Child(const std::function<std::string()> &work) {
    int ends[2];
    checked(pipe(ends), "pipe");
    pid_t parent = getpid();
    pid = checked(fork(), "fork");
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent) _exit(FAILED);
        close(ends[0]);
        if (answerPipe >= 0) close(answerPipe);
        answerPipe = ends[1];
        std::set_terminate(endWithCurrentException);
        try {
            endWith(ANSWERED, work());
        } catch (...) {
            endWithCurrentException();
        }
    }
    close(ends[1]);
    pipeEnd = ends[0];
}

std::string Child::answer() const {
    std::string text;
    char buffer[65536];
    while (ssize_t bytes = checked(read(pipeEnd, buffer, sizeof buffer), "read"))
        text.append(buffer, static_cast<size_t>(bytes));
    close(pipeEnd);
    int status = 0;
    checked(waitpid(pid, &status, 0), "waitpid");
    if (WIFSIGNALED(status) ? WTERMSIG(status) == SIGALRM : WEXITSTATUS(status) == TOO_SLOW)
        throw TooSlow();
    if (WIFSIGNALED(status)) throw std::runtime_error(strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != ANSWERED) throw std::runtime_error(text);
    return text;
}
