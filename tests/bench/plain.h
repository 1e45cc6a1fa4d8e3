/* What subjects.c uses of plain.c. */
#ifndef BENCH_PLAIN_H
#define BENCH_PLAIN_H

#include <stddef.h>

/* An executor for one task or two. The limit pays for starting the thread, as dlx does. */
void bench_run_tasks(void *context, size_t count, void (*task)(void *, size_t), void *arg);

/* Loads from each line of the memory, as a consumer would. */
void bench_read(const char *memory, size_t size);

#endif
