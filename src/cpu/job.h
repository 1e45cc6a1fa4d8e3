/* What the routes of a copy share, and how their bytes reach the destination. */
#pragma once
#include "../base/arithmetic.h"
#include "../base/compiler.h"
#include "../plan/nest.h"
#include "edges.h"
#include "kernels.h"

#include <string.h>

/* Memory is no faster for runs longer than these, in bytes. */
#define DLXI_READ_RUN INT64_C(16384)
#define DLXI_WRITE_RUN 512

#define DLXI_MAX_STREAMS 16 /* runs that the hardware can prefetch at once */
#define DLXI_MAX_ROWS 64    /* runs that a tile writes */

/* Bytes are rearranged in a buffer of this size, on the stack and in the first-level cache. */
#define DLXI_STAGE_BYTES 20480

/* The tests define this, to send copies of any size the way of large ones. */
#ifndef DLXI_AT_LEAST
#define DLXI_AT_LEAST(amount, threshold) ((amount) >= (threshold))
#endif

/* A line that is only partly written has to be fetched from memory first, and every later store
 * would wait for it. So its bytes wait here instead, until some more such lines have come. */
#define DLXI_MAX_WAITING 16
typedef struct dlxi_part {
    dlxi_byte *out; /* NULL: none */
    size_t size;
    dlxi_byte bytes[DLXI_LINE];
} dlxi_part;

typedef struct dlxi_waiting {
    unsigned count; /* so far, modulo a multiple of DLXI_MAX_WAITING */
    dlxi_part parts[DLXI_MAX_WAITING];
} dlxi_waiting;

typedef struct dlxi_job {
    const dlxi_kernels *kernels;
    dlxi_byte *dst; /* where the loops start */
    const dlxi_byte *src;
    bool bools;            /* write only 0 and 1 */
    bool stream;           /* too large to stay in cache, so written past it */
    dlxi_waiting *waiting; /* this thread's, when streaming */
} dlxi_job;

DLXI_INLINE dlxi_byte *dlxi_align_to_line(dlxi_byte *buffer) {
    return buffer + (-dlxi_line_offset(buffer) & (DLXI_LINE - 1));
}

static void dlxi_write_cached(const dlxi_job *job, dlxi_byte *out, const dlxi_byte *in,
                              int64_t bytes) {
    if (job->bools)
        dlxi_normalise(job->kernels, out, in, bytes);
    else
        memcpy(out, in, (size_t)bytes);
}

/* Writes the part that has waited longest, and returns its place. */
static dlxi_part *dlxi_write_oldest(dlxi_waiting *waiting) {
    dlxi_part *part = &waiting->parts[waiting->count++ % DLXI_MAX_WAITING];
    if (part->out != NULL) memcpy(part->out, part->bytes, part->size);
    return part;
}

static void dlxi_write_part(const dlxi_job *job, dlxi_byte *out, const dlxi_byte *in,
                            int64_t bytes) {
    dlxi_part *part = dlxi_write_oldest(job->waiting);
    dlxi_prefetch(out, 0);
    part->out = out;
    part->size = (size_t)bytes;
    dlxi_write_cached(job, part->bytes, in, bytes);
}

/* Writes one piece of a run of the destination.
 *
 * Only whole lines can be streamed, so a line that two pieces share is left to the later:
 * `continued` if another piece follows, and `continues` if this one follows another, whose last
 * line's worth then lies before `in`. */
DLXI_INLINE void dlxi_write(const dlxi_job *job, dlxi_byte *out, const dlxi_byte *in, int64_t bytes,
                            bool continues, bool continued, dlxi_ahead ahead) {
    if (!job->stream) {
        dlxi_write_cached(job, out, in, bytes);
        return;
    }
    const int64_t offset = dlxi_line_offset(out);
    const int64_t first = continues ? -offset : dlxi_min(-offset & (DLXI_LINE - 1), bytes);
    const int64_t end = first + ((bytes - first) & -DLXI_LINE);
    if (first > 0) dlxi_write_part(job, out, in, first);
    job->kernels->stream(out + first, in + first, end - first, job->bools, ahead);
    if (end < bytes && !continued) dlxi_write_part(job, out + end, in + end, bytes - end);
}

/* The loop from `first` on with the smallest step through the source, or -1 if none moves. */
static int dlxi_fastest_in_source(const dlxi_nest *nest, int first) {
    int fastest = -1;
    for (int i = first; i < nest->depth; i++) {
        const uint64_t step = dlxi_magnitude(nest->loops[i].src_stride);
        if (step != 0 && (fastest < 0 || step < dlxi_magnitude(nest->loops[fastest].src_stride)))
            fastest = i;
    }
    return fastest;
}

/* Whether `outer` carries on in the source about where `inner` ends: gaps are at most half. */
DLXI_INLINE bool dlxi_follows(const dlxi_loop *outer, const dlxi_loop *inner, int64_t size) {
    return dlxi_magnitude(outer->src_stride) / 2 <=
           dlxi_magnitude(inner->src_stride * (inner->count - 1)) + (uint64_t)size;
}

/* Takes a loop out of the nest, turned to run forward through the source. */
static dlxi_loop dlxi_take_forward(dlxi_job *job, dlxi_nest *nest, int index) {
    dlxi_loop loop = nest->loops[index];
    dlxi_remove_loop(nest, index);
    if (loop.src_stride < 0) {
        job->src += loop.src_stride * (loop.count - 1);
        job->dst += loop.dst_stride * (loop.count - 1);
        loop.src_stride = -loop.src_stride;
        loop.dst_stride = -loop.dst_stride;
    }
    return loop;
}

/* The size of the equal parts, as few as possible and none above `most`, that make `total`. */
DLXI_INLINE int64_t dlxi_even_part(int64_t total, int64_t most) {
    if (total <= most) return total;
    const int64_t parts = (total + most - 1) / most;
    return (total + parts - 1) / parts;
}
