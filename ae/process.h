/* Telling a forked child from its parent, with no system call.
 *
 * A process takes a number that none of its ancestors has, and keeps the number in a word that a
 * fork zeroes. A pid would not do: a child in a new pid namespace may have its parent's. */
#ifndef AE_PROCESS_H
#define AE_PROCESS_H

#include "errors.h"

#include <pthread.h>
#include <sys/mman.h>

#define NO_PROCESS UINT_MAX

/* For what signal handlers and other threads also use. Plain C99 has only `volatile`, and nothing
 * that runs before main, so there the first use prepares. */
#ifdef __GNUC__
#define ATOMIC_LOAD(word) __atomic_load_n(&(word), __ATOMIC_SEQ_CST)
#define ATOMIC_STORE(word, value) __atomic_store_n(&(word), value, __ATOMIC_SEQ_CST)
#define ATOMIC_SET_IF_ZERO(word, value) (void)__sync_val_compare_and_swap(&(word), 0, value)
#define BEFORE_MAIN __attribute__((constructor))
#else
#define ATOMIC_LOAD(word) (*(volatile const unsigned *)&(word))
#define ATOMIC_STORE(word, value) (*(volatile unsigned *)&(word) = (value))
#define ATOMIC_SET_IF_ZERO(word, value) ATOMIC_STORE(word, value)
#define BEFORE_MAIN
#endif

static unsigned processCount, processFallbackWord, *processWord = &processFallbackWord;

static void processForgetNumber(void) {
    *processWord = 0;
}

/* The kernel's wipe covers forks that run no handlers, such as _Fork. The handler covers kernels
 * and emulators that do not wipe. */
BEFORE_MAIN static void processPrepareForForks(void) {
    static bool prepared;
    if (prepared) return;
    prepared = true;
    pthread_atfork(NULL, NULL, processForgetNumber);
    unsigned *page =
        mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (page == MAP_FAILED) return;
#if defined(MADV_WIPEONFORK)
    madvise(page, sizeof *page, MADV_WIPEONFORK);
#elif defined(INHERIT_ZERO)
    minherit(page, sizeof *page, INHERIT_ZERO);
#endif
    processWord = page;
}

HOT bool isThisProcess(unsigned number) {
    return ATOMIC_LOAD(*processWord) == number;
}

RARE unsigned thisProcess(void) {
    processPrepareForForks();
    if (!ATOMIC_LOAD(*processWord))
        ATOMIC_SET_IF_ZERO(*processWord, ATOMIC_INCREMENT(processCount));
    return ATOMIC_LOAD(*processWord);
}

#endif
