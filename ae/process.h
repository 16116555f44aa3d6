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

/* For what signal handlers and other threads also use. */
#define ATOMIC_LOAD(word) __atomic_load_n(&(word), __ATOMIC_SEQ_CST)
#define ATOMIC_STORE(word, value) __atomic_store_n(&(word), value, __ATOMIC_SEQ_CST)

static unsigned processCount, processFallbackWord, *processWord = &processFallbackWord;

HOT bool isThisProcess(unsigned number) {
    return __atomic_load_n(processWord, __ATOMIC_RELAXED) == number;
}

RARE unsigned thisProcess(void) {
    if (!ATOMIC_LOAD(*processWord))
        (void)__sync_val_compare_and_swap(processWord, 0, __sync_add_and_fetch(&processCount, 1));
    return ATOMIC_LOAD(*processWord);
}

static void processForgetNumber(void) {
    *processWord = 0;
}

/* The kernel's wipe covers forks that run no handlers, such as _Fork. The handler covers kernels
 * and emulators that do not wipe. */
__attribute__((constructor)) static void processPrepareForForks(void) {
    pthread_atfork(NULL, NULL, processForgetNumber);
    unsigned *page =
        mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (page == MAP_FAILED) return;
#if defined(MADV_WIPEONFORK)
    madvise(page, sizeof *page, MADV_WIPEONFORK);
#elif defined(INHERIT_ZERO)
    minherit(page, sizeof *page, INHERIT_ZERO);
#endif
    *page = *processWord; /* an earlier constructor may have made a loop */
    processWord = page;
}

#endif
