/* The file that a trace goes to: choosing its name, and writing to it without harm to the program.
 * Rows wait in a buffer until the loop flushes it, or the process forks or exits. */
#ifndef AE_TRACE_FILE_H
#define AE_TRACE_FILE_H

#include "private_fd.h"

#include <poll.h>
#include <signal.h>

typedef struct TraceFile {
    bool listed; /* in traceFiles; until then nothing else is valid */
    struct TraceFile *next;
    pthread_mutex_t lock; /* over what follows, since any thread may fork or exit */
    PrivateFd out;        /* -1 once recording has stopped */
    off_t size, lastRow;  /* the bytes in whole rows, and where the last of them starts */
    size_t buffered;
    char buffer[4096]; /* on Linux a pipe takes this much whole or not at all */
    char path[4096];
} TraceFile;

static TraceFile *traceFiles;
static pthread_mutex_t traceFilesLock = PTHREAD_MUTEX_INITIALIZER;

/* Files are numbered from one count, which a program shares with its forked children. */
static unsigned traceLocalCount, *traceCount = &traceLocalCount;

/* Whether this is the file of a process that has forked this one. */
static bool traceFileIsInherited(const TraceFile *file) {
    return file->listed && !isThisProcess(file->out.process) && file->out.fd >= 0;
}

/* ---- Writing ---- */

static bool traceSignalIsPending(int number) {
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, number);
}

/* Holds back the two signals that would end the program, and drops the one that it causes. A plain
 * file needs this too, as a size limit can be set at any time. */
static ssize_t traceWriteGuarded(int fd, const char *text, size_t length) {
    sigset_t fatal, oldMask, callers;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &oldMask);
    sigemptyset(&callers); /* pending before the write, and so the program's to take */
    if (sigismember(&oldMask, SIGPIPE) || sigismember(&oldMask, SIGXFSZ)) sigpending(&callers);
    ssize_t written = write(fd, text, length);
    int error = errno, caused = error == EPIPE ? SIGPIPE : SIGXFSZ;
    if (written < 0 && (error == EPIPE || error == EFBIG) && !sigismember(&callers, caused) &&
        traceSignalIsPending(caused)) {
        sigemptyset(&fatal);
        sigaddset(&fatal, caused);
        sigwait(&fatal, &caused);
    }
    pthread_sigmask(SIG_SETMASK, &oldMask, NULL);
    errno = error;
    return written;
}

/* Stops recording, and gives errno as the reason on standard error, unless that would block. */
static void traceFileGiveUp(TraceFile *file, const char *what) {
    char line[512];
    struct pollfd errors = {STDERR_FILENO, POLLOUT, 0};
    int length = snprintf(line, sizeof line, "ae: the trace %.300s %s: %.100s\n", file->path, what,
                          strerror(errno));
    privateFdClose(&file->out);
    if (poll(&errors, 1, 0) == 1) traceWriteGuarded(STDERR_FILENO, line, (size_t)length);
}

/* Drops what was written of a failed row. There is no room for more, so the mark that tells a
 * reader of the failure takes the place of the last whole row, which is never shorter. */
static void traceFileMarkCutOff(const TraceFile *file) {
    static const char mark[] = "# cut off\n";
    off_t end = file->size;
    if (file->lastRow > 0 && lseek(file->out.fd, file->lastRow, SEEK_SET) >= 0 &&
        traceWriteGuarded(file->out.fd, mark, sizeof mark - 1) > 0)
        end = file->lastRow + (off_t)sizeof mark - 1;
    int ignored = ftruncate(file->out.fd, end);
    (void)ignored;
}

/* O_NONBLOCK: a pipe that nobody reads stops the recording, not the program. */
static bool traceFileOpenPath(TraceFile *file, int flags) {
    return privateFdKeep(&file->out,
                         open(file->path, flags | O_WRONLY | O_CLOEXEC | O_NONBLOCK, 0666));
}

/* Fails if another program is recording to the file: one that this program started, say, which has
 * the same AE_TRACE_FILE but a count of its own. Otherwise cuts a plain file to `size`. */
static bool traceFileClaim(const TraceFile *file) {
    struct flock whole = {.l_type = F_WRLCK};
    struct stat status;
    int fd = file->out.fd;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) return true;
    if (fcntl(fd, F_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES)) return false;
    return ftruncate(fd, file->size) != 0 || lseek(fd, file->size, SEEK_SET) >= 0;
}

/* The program has closed the descriptor, as a daemon does. By now the path may lead elsewhere. */
static void traceFileReopen(TraceFile *file) {
    uint64_t inode = file->out.identity >> MARK_BITS;
    if (!traceFileOpenPath(file, 0)) return;
    if (file->out.identity >> MARK_BITS != inode || !traceFileClaim(file))
        privateFdClose(&file->out);
}

/* The start of the row that holds the byte before `end`. */
static size_t traceRowStart(const TraceFile *file, size_t end) {
    while (end > 0 && file->buffer[end - 1] != '\n') end--;
    return end;
}

/* The caller holds the file's lock. */
static void traceFileWriteOut(TraceFile *file) {
    size_t done = 0, length = file->buffered;
    int callersErrno = errno, cancelState;
    file->buffered = 0;
    if (!length || file->out.fd < 0 || traceFileIsInherited(file)) return;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelState); /* the lock would stay held */
    if (!privateFdIsIntact(&file->out)) traceFileReopen(file);
    while (done < length) {
        ssize_t written = traceWriteGuarded(file->out.fd, file->buffer + done, length - done);
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            break;
    }
    size_t whole = traceRowStart(file, done);
    if (whole) file->lastRow = file->size + (off_t)traceRowStart(file, whole - 1);
    file->size += (off_t)whole;
    if (done < length) {
        int error = errno;
        traceFileMarkCutOff(file);
        errno = error;
        traceFileGiveUp(file, file->size ? "is cut off" : "cannot be written");
    }
    pthread_setcancelstate(cancelState, NULL);
    errno = callersErrno;
}

static void traceFileFlush(TraceFile *file) {
    if (!file->listed) return;
    pthread_mutex_lock(&file->lock);
    traceFileWriteOut(file);
    pthread_mutex_unlock(&file->lock);
}

static void traceFileAppend(TraceFile *file, const char *row, size_t length) {
    if (!file->listed) return;
    pthread_mutex_lock(&file->lock);
    if (file->buffered + length > sizeof file->buffer) traceFileWriteOut(file);
    memcpy(file->buffer + file->buffered, row, length);
    file->buffered += length;
    pthread_mutex_unlock(&file->lock);
}

/* ---- Fork and exit ---- */

static void traceFlushAndHoldAll(void) {
    pthread_mutex_lock(&traceFilesLock);
    for (TraceFile *file = traceFiles; file; file = file->next) {
        pthread_mutex_lock(&file->lock);
        traceFileWriteOut(file);
    }
}

static void traceReleaseAll(void) {
    for (TraceFile *file = traceFiles; file; file = file->next) pthread_mutex_unlock(&file->lock);
    pthread_mutex_unlock(&traceFilesLock);
}

/* It waits for no lock, since a signal handler may call exit while its thread holds one. */
__attribute__((destructor)) static void traceFlushAll(void) {
    if (pthread_mutex_trylock(&traceFilesLock) != 0) return;
    for (TraceFile *file = traceFiles; file; file = file->next) {
        if (pthread_mutex_trylock(&file->lock) != 0) continue;
        traceFileWriteOut(file);
        pthread_mutex_unlock(&file->lock);
    }
    pthread_mutex_unlock(&traceFilesLock);
}

/* Before main, since a program may fork before it makes a loop. */
__attribute__((constructor)) static void tracePrepareForForks(void) {
    pthread_atfork(traceFlushAndHoldAll, traceReleaseAll, traceReleaseAll);
    unsigned *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    if (shared == MAP_FAILED) return;
    *shared = traceLocalCount;
    traceCount = shared;
}

/* ---- Opening and closing ---- */

/* Opens the next of `name`, `name`.2, `name`.3 and so on, or fails with errno. */
static bool traceFileOpenNext(TraceFile *file, const char *name) {
    unsigned number = ATOMIC_INCREMENT(*traceCount);
    int length = number == 1 ? snprintf(file->path, sizeof file->path, "%s", name)
                             : snprintf(file->path, sizeof file->path, "%s.%u", name, number);
    errno = ENAMETOOLONG;
    if (length < 0 || (size_t)length >= sizeof file->path) return false;
    return traceFileOpenPath(file, O_CREAT);
}

/* `file` is zeroed, or has been closed. */
static void traceFileOpen(TraceFile *file) {
    static const char header[] = "time_ns,op,id,delay_ns\n";
    const char *name = getenv("AE_TRACE_FILE");
    int callersErrno = errno;
    if (!name || !*name) return;
    memset(file, 0, offsetof(TraceFile, buffer));
    file->out.fd = -1;
    while (traceFileOpenNext(file, name) && !traceFileClaim(file)) privateFdClose(&file->out);
    if (file->out.fd < 0) traceFileGiveUp(file, "cannot be written");
    pthread_mutex_init(&file->lock, NULL);
    pthread_mutex_lock(&traceFilesLock);
    file->listed = true;
    file->next = traceFiles;
    traceFiles = file;
    pthread_mutex_unlock(&traceFilesLock);
    traceFileAppend(file, header, sizeof header - 1);
    traceFileFlush(file);
    errno = callersErrno;
}

static void traceFileClose(TraceFile *file) {
    if (!file->listed) return;
    traceFileFlush(file);
    pthread_mutex_lock(&traceFilesLock);
    TraceFile **link = &traceFiles;
    while (*link != file) link = &(*link)->next;
    *link = file->next;
    pthread_mutex_unlock(&traceFilesLock);
    pthread_mutex_destroy(&file->lock);
    privateFdClose(&file->out);
    file->listed = false;
}

#endif
