/* The choices of a model run. A string of bytes makes the large ones, so that a fuzzer can steer.
 * A generator that the bytes feed fills in the details, so that a few bytes say a lot. */
#ifndef TESTS_CHOICES_H
#define TESTS_CHOICES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Aborts with the rule that the library broke. */
#define EXPECT(rule) ((rule) ? (void)0 : broken(#rule, __FILE__, __LINE__))
void broken(const char *rule, const char *file, int line) __attribute__((noreturn));

void choicesOpen(const uint8_t *bytes, size_t size);
bool choicesAreLeft(void);

/* From the next byte, and 0 once there is none. */
unsigned choose(unsigned options);
uint64_t randomBelow(uint64_t limit);

/* Up to 2^bits ns. */
long long randomSpan(unsigned bits);
long long saturatingSum(long long time, long long span);

long long chooseOrigin(void);
long long chooseExtreme(void);

/* Mostly after `now`. It may tie with `other`, which is some timer's deadline. */
long long chooseDeadline(long long now, long long other);

#endif
