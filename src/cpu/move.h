/* Choosing the route for a nest of whole bytes, and sharing it out among threads. */
#pragma once
#include "../api/types.h"
#include "../base/allocator.h"
#include "../base/arithmetic.h"
#include "../base/compiler.h"
#include "../plan/nest.h"
#include "banded.h"
#include "bands.h"
#include "cursor.h"
#include "dispatch.h"
#include "job.h"
#include "kernels.h"
#include "scalar.h"
#include "scout.h"
#include "tiled.h"

#include <string.h>

#define DLXI_TINY_ELEMENTS 64       /* up to here, choosing a tile costs more than it saves */
#define DLXI_LONG_RUN 2048          /* bytes: an element so wide needs no tile */
#define DLXI_STREAM_BYTES (4 << 20) /* a result so large would not stay in cache anyway */
#define DLXI_TASK_BYTES (512 << 10) /* less does not repay waking a thread */
#define DLXI_MAX_TASKS 64

/* One element at a time, straight from the source. */
static void dlxi_move_runs(const dlxi_job *job, const dlxi_nest *nest) {
    const int64_t distance = dlxi_min(DLXI_PREFETCH_DISTANCE, nest->size);
    const int64_t body = nest->size - distance;
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth);
    for (bool more = true; more;) {
        dlxi_byte *out = job->dst + at.dst;
        const dlxi_byte *in = job->src + at.src;
        more = dlxi_advance(&at, nest->loops, nest->depth);
        /* While the end of this run is written, the start of the next one is prefetched. */
        const int64_t split = job->stream && body >= DLXI_LINE ? body : 0;
        const dlxi_ahead further = {dlxi_address(in, (uint64_t)distance), NULL};
        const dlxi_ahead next = {job->src + at.src, NULL};
        if (split > 0) dlxi_write(job, out, in, split, false, true, further);
        dlxi_write(job, out + split, in + split, nest->size - split, split > 0, false, next);
    }
}

DLXI_INLINE void dlxi_move_tiny(dlxi_byte *dst, const dlxi_byte *src, const dlxi_nest *nest) {
    const dlxi_loop inner = nest->loops[0];
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth - 1);
    do {
        dlxi_move_strided(dst + at.dst, inner.dst_stride, src + at.src, inner.src_stride,
                          inner.count, nest->size);
    } while (dlxi_advance(&at, nest->loops + 1, nest->depth - 1));
}

DLXI_INLINE int64_t dlxi_nest_bytes(const dlxi_nest *nest) {
    return dlxi_steps(nest->loops, nest->depth) * nest->size;
}

/* On this thread. `scratch` may be NULL. */
static void dlxi_move_share(dlxi_job job, dlxi_nest *nest, dlxi_byte *scratch) {
    dlxi_waiting waiting;
    if (job.stream) {
        memset(&waiting, 0, sizeof waiting);
        job.waiting = &waiting;
    }
    if (nest->depth == 0 || nest->size >= DLXI_LONG_RUN)
        dlxi_move_runs(&job, nest);
    else if (scratch != NULL && dlxi_suits_bands(job, nest))
        dlxi_move_banded(job, nest, scratch);
    else
        dlxi_move_tiled(job, nest, dlxi_nest_bytes(nest));
    if (!job.stream) return;
    for (int i = 0; i < DLXI_MAX_WAITING; i++) (void)dlxi_write_oldest(&waiting);
    job.kernels->fence();
}

typedef struct dlxi_tasks {
    dlxi_job job;
    const dlxi_nest *nest;
    int loop; /* that is shared out; -1: the bytes of the element */
    int64_t count;
    dlxi_byte *scratch; /* for all of them, or NULL */
} dlxi_tasks;

static void dlxi_run_task(void *arg, size_t index) {
    const dlxi_tasks *tasks = (const dlxi_tasks *)arg;
    const int64_t task = (int64_t)index;
    dlxi_job job = tasks->job;
    dlxi_nest nest = *tasks->nest;
    dlxi_loop bytes = {nest.size, 1, 1};
    dlxi_loop *loop = tasks->loop < 0 ? &bytes : &nest.loops[tasks->loop];
    const int64_t share = loop->count / tasks->count;
    const int64_t longer = loop->count % tasks->count;
    const int64_t first = task * share + dlxi_min(task, longer);
    job.src += first * loop->src_stride;
    job.dst += first * loop->dst_stride;
    loop->count = share + (task < longer ? 1 : 0);
    nest.size = bytes.count;
    if (tasks->loop >= 0 && loop->count == 1) dlxi_remove_loop(&nest, tasks->loop);
    dlxi_move_share(job, &nest,
                    tasks->scratch != NULL ? tasks->scratch + task * DLXI_SCRATCH_BYTES : NULL);
}

/* Whether no two elements of the destination share a byte, which threads would race for. */
static bool dlxi_writes_once(const dlxi_nest *nest) {
    int64_t span = nest->size;
    for (int i = 0; i < nest->depth; i++) {
        if (nest->loops[i].dst_stride < span) return false;
        span += nest->loops[i].dst_stride * (nest->loops[i].count - 1);
    }
    return true;
}

/* Picks the loop that shares out most evenly while leaving long runs on both sides. */
static void dlxi_share_out(dlxi_tasks *tasks, int64_t threads) {
    const dlxi_nest *nest = tasks->nest;
    const dlxi_loop bytes = {nest->size, 1, 1};
    int64_t best = -1;
    for (int i = -1; i < nest->depth; i++) {
        const dlxi_loop *loop = i < 0 ? &bytes : &nest->loops[i];
        const int64_t share = (loop->count - 1) / threads + 1;
        const int64_t from =
            loop->src_stride == 0 ? loop->dst_stride : (int64_t)dlxi_magnitude(loop->src_stride);
        const int64_t run =
            dlxi_min(share, 65536) * dlxi_min(dlxi_min(from, loop->dst_stride), 65536);
        /* The speed-up, in sixteenths; a run loses as much to its start as 512 bytes take. */
        const int64_t speedup = 16 * (loop->count / share) + 16 * (loop->count % share) / share;
        const int64_t score = speedup * (1024 * run / (run + 512));
        if (score < best || loop->count < 2) continue;
        best = score;
        tasks->loop = i;
        tasks->count = dlxi_min(threads, loop->count);
    }
}

DLXI_NOINLINE void dlxi_move_planned(dlxi_job job, dlxi_nest *nest, const dlx_env *env) {
    const int64_t bytes = dlxi_nest_bytes(nest);
    job.kernels = dlxi_best_kernels();
    job.stream = DLXI_AT_LEAST(bytes, DLXI_STREAM_BYTES);
    dlxi_tasks tasks = {job, nest, -1, 1, NULL};
    int64_t threads = 1;
    while (env->executor.run != NULL && (size_t)threads < env->executor.threads &&
           threads < DLXI_MAX_TASKS && DLXI_AT_LEAST(bytes, (threads + 1) * DLXI_TASK_BYTES))
        threads++;
    if (threads > 1 && dlxi_writes_once(nest)) dlxi_share_out(&tasks, threads);

    /* If there is no scratch memory to be had, the tiled route does without. */
    const size_t scratch_bytes = (size_t)(tasks.count * DLXI_SCRATCH_BYTES);
    if (job.stream && dlxi_suits_bands(job, nest))
        tasks.scratch = (dlxi_byte *)dlxi_allocate(&env->allocator, scratch_bytes, DLXI_LINE);
    if (tasks.count > 1)
        env->executor.run(env->executor.context, (size_t)tasks.count, dlxi_run_task, &tasks);
    else
        dlxi_move_share(job, nest, tasks.scratch);
    if (tasks.scratch != NULL)
        dlxi_deallocate(env->allocator, tasks.scratch, scratch_bytes, DLXI_LINE);
}

/* The loops start at `dst` and `src`. The nest is used up. */
DLXI_INLINE void dlxi_move(dlxi_byte *dst, const dlxi_byte *src, dlxi_nest *nest, bool bools,
                           const dlx_env *env) {
    if (!bools && nest->depth > 0 && nest->size < DLXI_LONG_RUN &&
        !DLXI_AT_LEAST(dlxi_steps(nest->loops, nest->depth), DLXI_TINY_ELEMENTS + 1)) {
        dlxi_move_tiny(dst, src, nest);
        return;
    }
    const dlxi_job job = {NULL, dst, src, bools, false, NULL};
    dlxi_move_planned(job, nest, env);
}
