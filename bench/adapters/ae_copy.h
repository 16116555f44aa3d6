/* What the benchmark needs beyond the public calls. */
#ifndef AE_BENCH_AE_COPY_H
#define AE_BENCH_AE_COPY_H

#include "../../ae/ae.h"

#ifdef __cplusplus
extern "C" {
#endif

long long aeExactNearest(aeEventLoop *loop);
/* These two are for between passes. */
int aeQueueCheck(aeEventLoop *loop);
void aeVisitDeadlines(aeEventLoop *loop, void (*visit)(long long, void *), void *context);

#ifdef __cplusplus
}
#endif

#endif
