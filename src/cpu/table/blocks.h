/* Moving a table of narrow parts with the copy engine. Copying whole parts would pass over the wide
 * view once for each. So it is cut into blocks of rows that stay in the cache, and each part of a
 * block is copied before the next block starts. */
#pragma once
#include "../../api/types.h"
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../view/view.h"
#include "../convert.h"
#include "../tasks.h"
#include "../tuning.h"
#include "lender.h"
#include "parts.h"
#include "rows.h"

typedef struct dlxi_blocks {
    const dlxi_table *table;
    const dlxi_rows *rows;
    int cut;        /* a block has all steps of the loops before this one, and one of those after */
    int64_t steps;  /* and this many of this one */
    int64_t across; /* the blocks along it */
} dlxi_blocks;

/* Whether a block would leave short runs of a part, whose order of axes may differ from the wide
 * view's. It would then load the part's cache lines several times. */
static bool dlxi_cuts_runs(const dlxi_blocks *blocks, const dlx_view *part) {
    for (int i = blocks->cut + (blocks->across == 1); i < blocks->rows->depth; i++) {
        const uint64_t stride =
            dlxi_magnitude(dlxi_stride_along(blocks->table, part, blocks->rows->loops[i].axis));
        const uint64_t run = stride * dlxi_element_bytes(part->dtype) *
                             (uint64_t)(i == blocks->cut ? blocks->steps : 1);
        if (stride != 0 && !DLXI_AT_LEAST(run, DLXI_LONG_RUN)) return true;
    }
    return false;
}

/* Returns false if blocks would not help. A table that stays in the largest cache needs none. */
static bool dlxi_plan_blocks(dlxi_blocks *blocks, const dlxi_table *table, const dlxi_rows *rows) {
    const int64_t cached = DLXI_CACHED_LINES * DLXI_LINE / 2; /* half of the second-level cache */
    const int64_t wanted =
        DLXI_PIECE(dlxi_max(cached, (int64_t)table->count * DLXI_BLOCK_PART_BYTES), 200);
    if (table->bytes < DLXI_CACHE_BYTES / 2 || table->bytes < 2 * wanted) return false;
    int64_t bytes = table->wide->shape[table->axis] * dlxi_element_bytes(table->wide->dtype);
    blocks->table = table;
    blocks->rows = rows;
    for (blocks->cut = 0;
         blocks->cut + 1 < rows->depth && bytes * rows->loops[blocks->cut].count <= wanted;
         blocks->cut++)
        bytes *= rows->loops[blocks->cut].count;
    const int64_t count = rows->loops[blocks->cut].count;
    blocks->steps = dlxi_even_part(count, dlxi_max(wanted / bytes, 1));
    blocks->across = dlxi_divide_up(count, blocks->steps);
    for (size_t i = 0; i < dlxi_distinct_parts(table); i++)
        if (dlxi_width_of(table, table->parts[i]) > 0 && dlxi_cuts_runs(blocks, table->parts[i]))
            return false;
    return true;
}

/* Sets *out to the elements of `view` in the block at `row`: a part, or the wide view's slice for
 * it. */
static void dlxi_cut_block(dlx_view *out, const dlxi_blocks *blocks, const dlx_view *view,
                           const dlxi_row *row, int64_t position, int64_t width) {
    const dlxi_table *table = blocks->table;
    const dlxi_rows *rows = blocks->rows;
    const int cut = blocks->cut;
    const int64_t across = view->ndim == table->wide->ndim ? view->strides[table->axis] : 0;
    out->data = dlxi_pointer(dlxi_host_start(view) +
                             (uint64_t)(dlxi_row_offset(table, view, rows, row) +
                                        position * across * dlxi_element_bytes(view->dtype)));
    out->byte_offset = 0;
    out->device = view->device;
    out->dtype = view->dtype;
    out->flags = view->flags;
    out->ndim = cut + 2;
    for (int i = 0; i <= cut; i++) {
        out->shape[cut - i] =
            i < cut ? rows->loops[i].count
                    : dlxi_min(blocks->steps, rows->loops[cut].count - row->steps[cut]);
        out->strides[cut - i] = dlxi_stride_along(table, view, rows->loops[i].axis);
    }
    out->shape[cut + 1] = width;
    out->strides[cut + 1] = across;
}

static void dlxi_move_blocks(const void *work, int64_t first, int64_t end, void *scratch) {
    const dlxi_blocks *blocks = (const dlxi_blocks *)work;
    const dlxi_table *table = blocks->table;
    const dlx_env env = dlxi_lending_env(scratch, table->read_gaps);
    dlxi_row row = DLX_ZERO;
    for (int64_t block = first; block < end; block++) {
        row.steps[blocks->cut] = block % blocks->across * blocks->steps;
        dlxi_seek_row(&row, blocks->rows, blocks->cut + 1, block / blocks->across);
        int64_t position = 0;
        for (size_t i = 0; i < table->count; i++) {
            const int64_t width = dlxi_width_of(table, table->parts[i]);
            if (width == 0) continue;
            dlx_view part;
            dlx_view slice;
            dlxi_cut_block(&part, blocks, table->parts[i], &row, 0, width);
            dlxi_cut_block(&slice, blocks, table->wide, &row, position, width);
            dlxi_convert_apart(table->joins ? &slice : &part, table->joins ? &part : &slice, &env);
            position += width;
        }
    }
}

/* For a table that has passed all checks, has rows, and does not overlap. Returns false, with
 * nothing written, if whole parts are as good, or there is no scratch memory. */
static bool dlxi_move_in_blocks(const dlxi_table *table, const dlxi_rows *rows, int64_t threads,
                                const dlx_env *env) {
    dlxi_blocks blocks;
    if (!dlxi_plan_blocks(&blocks, table, rows)) return false;
    dlxi_pieces pieces = {dlxi_move_blocks, &blocks, blocks.across,
                          table->casts ? DLXI_CAST_SCRATCH_BYTES : 0};
    for (int i = blocks.cut + 1; i < rows->depth; i++) pieces.count *= rows->loops[i].count;
    return dlxi_run_pieces(pieces, threads, env);
}
