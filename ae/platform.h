/* Asks the system's headers for more than strict C99. It goes before any of them. */
#ifndef AE_PLATFORM_H
#define AE_PLATFORM_H

/* For glibc and musl, on any kernel. macOS and the BSDs offer all that is needed anyway. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

/* On illumos, _REENTRANT gives each thread its errno, and the last macro gives POSIX's sigwait. */
#ifdef __sun
#undef __EXTENSIONS__
#undef _REENTRANT
#undef _POSIX_PTHREAD_SEMANTICS
#define __EXTENSIONS__ 1
#define _REENTRANT 1
#define _POSIX_PTHREAD_SEMANTICS 1
#endif

#endif
