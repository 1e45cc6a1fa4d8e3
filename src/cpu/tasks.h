/* Sharing numbered pieces of work among the caller's threads, each with its own scratch memory. */
#pragma once
#include "../api/types.h"
#include "../base/allocator.h"
#include "../base/arithmetic.h"
#include "../base/compiler.h"
#include "planner/threads.h"
#include "tuning.h"

typedef struct dlxi_pieces {
    void (*run)(const void *work, int64_t piece, dlxi_byte *scratch);
    const void *work;
    int64_t count;
    int64_t scratch_bytes; /* for each task: a multiple of DLXI_LINE, or 0 */
    int64_t tasks;
    dlxi_byte *scratch;
} dlxi_pieces;

static void dlxi_run_some_pieces(void *arg, size_t index) {
    const dlxi_pieces *pieces = (const dlxi_pieces *)arg;
    const int64_t task = (int64_t)index;
    const int64_t each = dlxi_divide_up(pieces->count, pieces->tasks);
    dlxi_byte *scratch =
        (dlxi_byte *)dlxi_address(pieces->scratch, (uint64_t)(task * pieces->scratch_bytes));
    for (int64_t piece = task * each; piece < dlxi_min((task + 1) * each, pieces->count); piece++)
        pieces->run(pieces->work, piece, scratch);
}

/* Runs all pieces, which together write `shared_bytes` that threads may share; 0 keeps them on this
 * thread. Returns false, with none run, if the scratch memory cannot be allocated. */
DLXI_OUTLINE bool dlxi_run_pieces(dlxi_pieces *pieces, int64_t shared_bytes, const dlx_env *env) {
    const size_t threads =
        env->executor.run != NULL && shared_bytes > 0 ? env->executor.threads : 1;
    pieces->tasks = dlxi_min(dlxi_busy_threads(shared_bytes, threads), pieces->count);
    const size_t bytes = (size_t)(pieces->tasks * pieces->scratch_bytes);
    if (bytes > 0) {
        pieces->scratch = (dlxi_byte *)dlxi_allocate(&env->allocator, bytes, DLXI_LINE);
        if (pieces->scratch == NULL) return false;
    }
    if (pieces->tasks > 1 && env->executor.run != NULL)
        env->executor.run(env->executor.context, (size_t)pieces->tasks, dlxi_run_some_pieces,
                          pieces);
    else
        dlxi_run_some_pieces(pieces, 0);
    if (bytes > 0) dlxi_deallocate(env->allocator, pieces->scratch, bytes, DLXI_LINE);
    return true;
}
