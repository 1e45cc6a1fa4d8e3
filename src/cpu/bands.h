/* The shape of the panels in which large transposes move.
 *
 * Memory is fast only if it is read in runs of several KiB, few at a time, and written in runs of
 * some hundred bytes. A panel that gives both is larger than the inner caches, so it goes through
 * scratch memory that is itself written and read in order. Eight source rows at a time are
 * interleaved into a band, which holds a piece of 8 elements for each column. A piece from each
 * band then makes up a run of the destination. */
#pragma once
#include "../api/config.h"
#include "../base/arithmetic.h"
#include "../base/compiler.h"
#include "../plan/nest.h"
#include "job.h"
#include "kernels.h"

#define DLXI_BAND_ROWS 8
#define DLXI_SCRATCH_BYTES ((int64_t)2560 << 10)
#define DLXI_WHOLE_RUN 1024 /* a run of the destination up to this is not cut at all */
#define DLXI_MAX_BANDS (DLXI_WHOLE_RUN / DLXI_BAND_ROWS)

/* Loops that count as one long axis. */
typedef struct dlxi_group {
    int depth;
    int64_t count;
    dlxi_loop loops[DLX_MAX_NDIM];
} dlxi_group;

typedef struct dlxi_bands {
    int64_t size;       /* of an element */
    int64_t piece;      /* bytes */
    dlxi_group rows;    /* of the source; they are contiguous in the destination */
    dlxi_group columns; /* forward through the source */
    int64_t height;     /* rows in a panel, a whole number of bands */
    int64_t steps;      /* of the columns' last loop in a panel, which has all of their others */
    int64_t skew;       /* rows that the first panel lacks, so that the others start on a line */
    int64_t kept;       /* or else bands kept from the panel before, to complete its last lines */
    int64_t slots;      /* bands in the scratch memory, which is used as a ring */
    int64_t band_bytes;
    dlxi_byte *scratch;
} dlxi_bands;

static void dlxi_add_loop(dlxi_group *group, dlxi_loop loop) {
    group->loops[group->depth++] = loop;
    group->count *= loop.count;
}

/* Moves loops out of the nest: its fastest in the destination to the rows, and its fastest in the
 * source to the columns. A loop that both could use goes to the side with more need of it. */
static void dlxi_choose_groups(dlxi_bands *bands, dlxi_job *job, dlxi_nest *nest) {
    dlxi_group *rows = &bands->rows;
    dlxi_group *columns = &bands->columns;
    const int64_t size = nest->size;
    rows->depth = columns->depth = 0;
    rows->count = columns->count = 1;
    dlxi_add_loop(columns, dlxi_take_forward(job, nest, dlxi_fastest_in_source(nest, 0)));
    for (;;) {
        const int next = dlxi_fastest_in_source(nest, 0);
        const bool more_rows = nest->depth > 0 && nest->loops[0].dst_stride == rows->count * size;
        /* Only the last loop of the columns is cut, so the others must fit the scratch memory. */
        const bool more_columns =
            next >= 0 && columns->count <= DLXI_SCRATCH_BYTES / DLXI_WHOLE_RUN / 2 &&
            columns->count * size < DLXI_READ_RUN / 2 &&
            dlxi_follows(&nest->loops[next], &columns->loops[columns->depth - 1], size);
        /* Short runs are bad on either side, so the rows give way only for much longer reads. */
        const int64_t run = columns->count * size;
        const bool gives_way =
            more_columns && run < 4 * DLXI_LINE && run * nest->loops[next].count >= DLXI_WHOLE_RUN;
        const bool few_rows = rows->count * size < (gives_way ? DLXI_MAX_VECTOR : 3 * DLXI_LINE) ||
                              rows->count < columns->count / 4;
        if (more_rows && (few_rows || !more_columns)) {
            dlxi_add_loop(rows, nest->loops[0]);
            dlxi_remove_loop(nest, 0);
        } else if (more_columns) {
            dlxi_add_loop(columns, dlxi_take_forward(job, nest, next));
        } else {
            return;
        }
    }
}

/* Whether the tiled route would read the source in too many places at once, or in short runs, and
 * bands would do better. */
DLXI_NOINLINE bool dlxi_suits_bands(dlxi_job job, const dlxi_nest *nest) {
    const int fastest = dlxi_fastest_in_source(nest, 0);
    if (fastest <= 0 || nest->size > DLXI_LINE || nest->loops[0].dst_stride != nest->size)
        return false;
    if (dlxi_steps(nest->loops, fastest) <= DLXI_MAX_STREAMS) return false;
    const dlxi_loop *columns = &nest->loops[fastest];
    if (columns->count <= DLXI_MAX_ROWS && dlxi_follows(&nest->loops[0], columns, nest->size))
        return false;
    dlxi_nest rest = *nest;
    dlxi_bands trial;
    dlxi_choose_groups(&trial, &job, &rest);
    return trial.columns.count * nest->size >= DLXI_LINE;
}

/* Whether every run of the destination starts equally far into a line. */
static bool dlxi_runs_are_in_phase(const dlxi_bands *bands, const dlxi_nest *outer) {
    int64_t steps = 0;
    for (int i = 0; i < bands->columns.depth; i++) steps |= bands->columns.loops[i].dst_stride;
    for (int i = 0; i < outer->depth; i++) steps |= outer->loops[i].dst_stride;
    return steps % DLXI_LINE == 0;
}

/* Moves the loops of the panels out of the nest, which keeps those that run round them. */
static void dlxi_choose_bands(dlxi_bands *bands, dlxi_job *job, dlxi_nest *nest,
                              dlxi_byte *scratch) {
    const int64_t size = bands->size = nest->size;
    const int64_t piece = bands->piece = DLXI_BAND_ROWS * size;
    dlxi_choose_groups(bands, job, nest);
    int64_t count = (bands->rows.count + DLXI_BAND_ROWS - 1) / DLXI_BAND_ROWS;
    bands->skew = bands->kept = 0;
    if (count * piece > DLXI_WHOLE_RUN) {
        count = (DLXI_WRITE_RUN + piece - 1) / piece;
        const int64_t offset = dlxi_line_offset(job->dst);
        if (dlxi_runs_are_in_phase(bands, nest) && offset % size == 0 &&
            count * piece % DLXI_LINE == 0)
            bands->skew = offset / size;
        else
            bands->kept = (DLXI_LINE + piece - 1) / piece;
    }
    bands->height = count * DLXI_BAND_ROWS;
    bands->slots = count + bands->kept;

    /* stream_columns reads a little around the bands, so a line is left on each side. */
    bands->scratch = scratch + DLXI_LINE;
    const int64_t room = (DLXI_SCRATCH_BYTES / bands->slots - 4 * DLXI_LINE) / piece;
    const int64_t last = bands->columns.loops[bands->columns.depth - 1].count;
    const int64_t others = bands->columns.count / last;
    bands->steps = dlxi_even_part(last, dlxi_min(room, DLXI_READ_RUN / size) / others);
    /* An odd number of lines, so that the bands do not compete for the same places in a cache. */
    bands->band_bytes = ((bands->steps * others * piece + DLXI_LINE - 1) & -DLXI_LINE) | DLXI_LINE;
}

/* Where the band of a row lies in the scratch memory. Rows are counted with the skew. */
DLXI_INLINE int64_t dlxi_band_offset(const dlxi_bands *bands, int64_t row) {
    return row / DLXI_BAND_ROWS % bands->slots * bands->band_bytes;
}
