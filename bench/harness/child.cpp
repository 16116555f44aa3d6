#include "child.h"

#include <exception>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

struct Header {
    Status status;
    int pauses;
    size_t bytes;
};

int toParent = -1;

void tell(Status status, bool pauses, std::string_view text) {
    Header header{status, pauses, text.size()};
    bool sent = send(toParent, &header, sizeof header, MSG_NOSIGNAL) == ssize_t{sizeof header} &&
                send(toParent, text.data(), text.size(), MSG_NOSIGNAL) >= 0;
    if (!sent) _exit(1);
}

// A terminate handler, because an exception from a callback need not get through a loop's C code.
[[noreturn]] void endWithCurrentException() {
    try {
        throw;
    } catch (const Outcome &outcome) {
        Child::end(outcome.status, outcome.cause);
    } catch (const std::bad_alloc &) {
        Child::end(Status::NoMemory);
    } catch (const std::exception &error) {
        Child::end(Status::Failed, std::string("it threw an exception: ") + error.what());
    } catch (...) {
        Child::end(Status::Failed, "it threw an exception");
    }
}

bool receive(int fd, void *bytes, size_t count) {
    for (size_t done = 0; done < count;) { // a signal can shorten a receive
        ssize_t got = recv(fd, static_cast<char *>(bytes) + done, count - done, 0);
        if (got <= 0) return false;
        done += static_cast<size_t>(got);
    }
    return true;
}

} // namespace

std::string asBytes(const std::vector<Nanos> &numbers) {
    return {reinterpret_cast<const char *>(numbers.data()), numbers.size() * sizeof(Nanos)};
}

std::vector<Nanos> numbersIn(const std::string &bytes) {
    std::vector<Nanos> numbers(bytes.size() / sizeof(Nanos));
    std::copy(bytes.begin(), bytes.end(), reinterpret_cast<char *>(numbers.data()));
    return numbers;
}

std::string inFreshProcess(const Case &with, const std::function<std::string()> &work) {
    stopWatchdog();
    return Child([&] { return startWatchdog(with), work(); }).answer();
}

Child::Child(const std::function<std::string()> &work) {
    int ends[2];
    checked(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), "socketpair");
    pid_t parent = getpid();
    pid = checked(fork(), "fork");
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent) _exit(1);
        rlimit noCoreDump{};
        setrlimit(RLIMIT_CORE, &noCoreDump);
        dup2(STDERR_FILENO, STDOUT_FILENO); // what a queue prints must not mix with the results
        close(ends[0]);
        if (toParent >= 0) close(toParent);
        toParent = ends[1];
        std::set_terminate(endWithCurrentException);
        try {
            end(Status::Ok, work());
        } catch (...) {
            endWithCurrentException();
        }
    }
    close(ends[1]);
    channel = ends[0];
}

Child::~Child() {
    if (pid) kill(pid, SIGKILL), reap();
    close(channel);
}

void Child::end(Status status, std::string_view text) {
    tell(status, false, text);
    _exit(0);
}

void Child::answerAndPause(const std::string &text) {
    tell(Status::Ok, true, text);
    char resumed = 0;
    if (!receive(toParent, &resumed, 1)) _exit(1);
}

void Child::resume() {
    paused = false;
    send(channel, "", 1, MSG_NOSIGNAL); // if it has died, `answer` finds that out
}

std::string Child::answer() {
    Header header{};
    bool heard = receive(channel, &header, sizeof header);
    std::string text(heard ? header.bytes : 0, '\0');
    heard = heard && receive(channel, text.data(), text.size());
    paused = heard && header.pauses;
    if (paused) return text;

    int ending = reap();
    if (heard && header.status == Status::Ok) return text;
    if (heard) throw Outcome{header.status, text};
    if (!WIFSIGNALED(ending)) throw Outcome{Status::Failed, "it ended the process"};
    if (WTERMSIG(ending) == SIGKILL) throw Outcome{Status::NoMemory, ""}; // the kernel's way
    throw Outcome{Status::Failed, std::string("it crashed: ") + strsignal(WTERMSIG(ending))};
}

int Child::reap() {
    int ending = 0;
    waitpid(pid, &ending, 0);
    pid = 0;
    return ending;
}
