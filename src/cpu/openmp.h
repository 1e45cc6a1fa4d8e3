/* An executor on OpenMP's threads. */
#pragma once
#include "../api/functions.h"

#ifdef _OPENMP
#include <omp.h>
#endif

#ifdef _OPENMP
static void dlxi_run_openmp(void *context, size_t count, void (*task)(void *, size_t), void *arg) {
    (void)context;
    const int tasks = (int)count; /* MSVC's OpenMP wants a signed index */
    int index;
#pragma omp parallel for num_threads(tasks) schedule(static, 1)
    for (index = 0; index < tasks; index++) task(arg, (size_t)index);
}
#endif

DLX_API dlx_executor dlx_executor_openmp(void) {
    dlx_executor executor = DLX_ZERO;
#ifdef _OPENMP
    executor.run = dlxi_run_openmp;
    executor.threads = (size_t)omp_get_max_threads();
#endif
    return executor;
}
