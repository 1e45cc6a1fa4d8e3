/* Lets dlx share a large copy out among threads: through an executor of your own, here on pthreads,
 * or through OpenMP's. A framework would hand the tasks to its thread pool instead.
 *
 *     cc -O2 -I. examples/threads.c -o threads -pthread && ./threads     (or add -fopenmp)
 */
#define DLX_IMPLEMENTATION
#include "dlx.h"

#include <pthread.h>
#include <stdio.h>

enum { THREADS = 4, ROWS = 1500, COLUMNS = 1000 };

typedef struct worker {
    pthread_t thread;
    bool started;
    void (*task)(void *arg, size_t index);
    void *arg;
    size_t index;
} worker;

static void *work(void *context) {
    const worker *self = context;
    self->task(self->arg, self->index);
    return NULL;
}

/* dlx never asks for more tasks than the executor has threads. An executor cannot fail, so a task
 * whose thread does not start runs here, as the first one always does. */
static void run_on_pthreads(void *context, size_t count, void (*task)(void *, size_t), void *arg) {
    worker workers[THREADS];
    *(size_t *)context = count;
    for (size_t i = 0; i < count; i++) {
        workers[i] = (worker){.task = task, .arg = arg, .index = i};
        workers[i].started =
            i > 0 && pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0;
    }
    for (size_t i = 0; i < count; i++)
        if (!workers[i].started) task(arg, i);
    for (size_t i = 0; i < count; i++)
        if (workers[i].started) pthread_join(workers[i].thread, NULL);
}

/* Makes a column-major table row-major, and checks it. */
static bool transposes(const dlx_env *env) {
    static int32_t table[COLUMNS][ROWS];
    for (int column = 0; column < COLUMNS; column++)
        for (int row = 0; row < ROWS; row++) table[column][row] = row * COLUMNS + column;

    const int64_t shape[] = {ROWS, COLUMNS};
    const int64_t strides[] = {1, ROWS};
    const dlx_needs needs = {.layout = DLX_LAYOUT_ROW_MAJOR};
    dlx_tensor tensor = DLX_ZERO;
    dlx_error err;
    if (dlx_view_init(&tensor.view, table, dlx_dtype_of(DLX_DTYPE_INT, 32), 2, shape, strides,
                      &err) ||
        dlx_conform(&tensor, &needs, env, &err)) {
        fprintf(stderr, "%s\n", err.message);
        return false;
    }
    const int32_t *values = dlx_data(&tensor.view);
    bool right = true;
    for (int32_t i = 0; i < ROWS * COLUMNS; i++) right = right && values[i] == i;
    dlx_release(&tensor);
    return right;
}

int main(void) {
    size_t tasks = 0;
    const dlx_env pthreads = {.executor = {run_on_pthreads, &tasks, THREADS}};
    if (!transposes(&pthreads) || tasks != THREADS) return 1;
    printf("pthreads: the copy ran as %zu tasks\n", tasks);
#ifdef _OPENMP
    const dlx_env openmp = {.executor = dlx_executor_openmp()};
    if (openmp.executor.run == NULL || !transposes(&openmp)) return 1;
    printf("OpenMP: the copy ran on up to %zu threads\n", openmp.executor.threads);
#endif
    return 0;
}
