/* Carrying out a dlxi_table_plan. Plain columns are read and written where they are. The others,
 * and all those of a streamed split, pass through slots in scratch memory. */
#pragma once
#include "../../api/functions.h"
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../plan/nest.h"
#include "../copier.h"
#include "../kernels/calls.h"
#include "../kernels/choice.h"
#include "../routes/writer.h"
#include "../tasks.h"
#include "../tuning.h"
#include "columns.h"
#include "plan.h"

#include <string.h>

/* The start of a task's scratch memory. */
typedef struct dlxi_table_task {
    dlxi_table_plan plan;
    dlxi_writer writer;
    dlxi_copier copier;
    dlxi_byte *slots;  /* one for each column of a tile */
    dlxi_byte *spare;  /* room for such a column in any dtype */
    dlxi_byte *buffer; /* the stripe of a streamed join, after the last line of the stripe before */
    dlxi_byte *wide;   /* the sheet's first element in the wide view */
    int64_t height;    /* the rows of the sheet that this task takes */
    bool plain;        /* every column of the sheet is plain */
    int64_t offsets[DLXI_GROUP_COLUMNS]; /* the offsets of a tile's columns */
    dlxi_column columns[DLXI_SHEET_COLUMNS];
} dlxi_table_task;

/* Whether the plan's kernel takes this block, which may be a small one at an edge. If that kernel
 * reads a pattern, *block is changed to have it. */
static inline bool dlxi_suits_kernel(const dlxi_table_task *task, dlxi_block *block) {
    const dlxi_kernel *kernel = task->plan.kernel;
    dlxi_block given = *block;
    if (kernel->order == DLXI_BY_PATTERN) {
        given.pattern = &task->plan.pattern;
        given.width = task->plan.table->joins ? block->width : block->height;
        given.height = 1;
    }
    if (kernel == DLXI_ANY_BLOCK_KERNEL || !kernel->accepts(&given, task->writer.isa)) return false;
    *block = given;
    return true;
}

/* Moves a tile that suits the kernel. task->offsets has its columns. */
static inline void dlxi_move_table_tile(dlxi_table_task *task, const dlxi_block *block) {
    dlxi_pattern *pattern = &task->plan.pattern;
    if (block->pattern != NULL)
        memcpy(task->plan.table->joins ? pattern->load_at : pattern->store_at, task->offsets,
               DLXI_MAX_STORES * sizeof *task->offsets);
    task->plan.kernel->move(block, task->writer.isa);
}

/* Moves any other with the copy engine. Its columns are all in their slots. */
static void dlxi_copy_table_tile(dlxi_table_task *task, const dlxi_block *block) {
    const dlxi_loop rows = {
        block->height, task->plan.table->joins ? task->plan.slot : task->plan.pitch, block->size};
    const dlxi_loop columns = {block->width, block->size, block->pitch};
    dlxi_nest nest;
    nest.src = (uintptr_t)block->in;
    nest.dst = (uintptr_t)block->out;
    nest.size = block->size;
    nest.bools = false;
    nest.depth = 2;
    nest.loops[0] = rows;
    nest.loops[1] = columns;
    dlxi_copy_piece(&task->copier, &nest);
}

/* Lists where a tile's columns are: a plain one in its own memory, and any other in its slot.
 * Returns the first one's address, from which the list counts. */
static inline dlxi_byte *dlxi_locate_columns(dlxi_table_task *task, const dlxi_column *columns,
                                             int64_t count, int64_t first) {
    const int64_t skipped = first * task->plan.size;
    const int64_t slot = task->plan.slot;
    dlxi_byte *slots = task->slots;
    dlxi_byte *base = columns[0].plain ? columns[0].first + skipped : slots;
    for (int64_t i = 0; i < count; i++) {
        const dlxi_byte *place = columns[i].plain ? columns[i].first + skipped : slots + i * slot;
        task->offsets[i] = (int64_t)((uint64_t)(uintptr_t)place - (uintptr_t)base);
    }
    return base;
}

/* The lines from `bytes` after `base` on, for the writer to prefetch. */
DLXI_INLINE dlxi_ahead dlxi_lines_from(const void *base, uint64_t bytes) {
    const dlxi_ahead lines = {dlxi_address(base, bytes), NULL};
    return lines;
}

DLXI_INLINE void dlxi_join_stripe(dlxi_table_task *task, int64_t first, int64_t rows,
                                  int64_t count) {
    const dlxi_table_plan *plan = &task->plan;
    const int64_t size = plan->size;
    dlxi_byte *wide = task->wide + first * plan->pitch;
    for (int64_t done = 0; done < count; done += plan->group) {
        const dlxi_column *columns = task->columns + done;
        const int64_t group = dlxi_min(plan->group, count - done);
        dlxi_block block = dlxi_table_block(plan, rows, group, task->offsets);
        block.out = (plan->stream ? task->buffer : wide) + done * size;
        block.in = task->slots;
        const bool direct = dlxi_suits_kernel(task, &block);
        if (direct) block.in = dlxi_locate_columns(task, columns, group, first);
        for (int64_t i = 0; i < group && !(direct && task->plain); i++)
            if (!direct || !columns[i].plain)
                dlxi_move_column(plan->table, &columns[i], first, rows,
                                 task->slots + i * plan->slot, task->spare);
        if (direct)
            dlxi_move_table_tile(task, &block);
        else
            dlxi_copy_table_tile(task, &block);
    }
    if (!plan->stream) return;
    /* While each share of the stripe is written, one column of the next stripe is prefetched. */
    const bool has_next = first + rows < task->height;
    const int64_t shares = has_next ? count : 1;
    const int64_t share = rows * (has_next ? size : plan->pitch);
    for (int64_t i = 0; i < shares; i++) {
        const dlxi_column *column = &task->columns[i];
        const dlxi_ahead ahead =
            dlxi_lines_from(column->first, (uint64_t)(first + rows) * (uint64_t)column->stride);
        /* The writer prefetches as many bytes as it writes. A column of a wider dtype has more. */
        for (int64_t at = share; at < rows * column->size; at += DLXI_LINE)
            dlxi_prefetch(ahead.base, at);
        dlxi_write(&task->writer, wide + i * share, task->buffer + i * share, share, ahead,
                   first + i > 0, has_next);
    }
    if (has_next)
        memcpy(task->buffer - DLXI_LINE, task->buffer + count * share - DLXI_LINE, DLXI_LINE);
}

DLXI_INLINE void dlxi_split_stripe(dlxi_table_task *task, int64_t first, int64_t rows,
                                   int64_t count) {
    const dlxi_table_plan *plan = &task->plan;
    const int64_t size = plan->size;
    const int64_t lead = first > 0 ? plan->lead : 0;
    const dlxi_byte *wide = task->wide + (first - lead) * plan->pitch;
    for (int64_t done = 0; done < count; done += plan->group) {
        const dlxi_column *columns = task->columns + done;
        const int64_t group = dlxi_min(plan->group, count - done);
        dlxi_block block = dlxi_table_block(plan, lead + rows, group, task->offsets);
        block.out = task->slots;
        block.in = wide + done * size;
        const bool suits = dlxi_suits_kernel(task, &block);
        const bool direct = suits && !plan->stream;
        if (direct) block.out = dlxi_locate_columns(task, columns, group, first);
        if (suits)
            dlxi_move_table_tile(task, &block);
        else
            dlxi_copy_table_tile(task, &block);
        for (int64_t i = 0; i < group && !(direct && task->plain); i++) {
            dlxi_byte *slot = task->slots + i * plan->slot + lead * size;
            /* While each column is written, its share of the next stripe is prefetched. */
            const uint64_t ahead = (uint64_t)(lead + rows) * (uint64_t)plan->pitch +
                                   (uint64_t)((done + i) * rows * size);
            if (plan->stream && columns[i].plain)
                dlxi_write(&task->writer, columns[i].first + first * size, slot, rows * size,
                           dlxi_lines_from(wide, ahead), first > 0, first + rows < task->height);
            else if (!direct || !columns[i].plain)
                dlxi_move_column(plan->table, &columns[i], first, rows, slot, task->spare);
        }
    }
}

/* Moves task->height rows, from the cursor's row on. */
static void dlxi_move_rows_of_table(dlxi_table_task *task, dlxi_table_cursor *at) {
    const dlxi_table_plan *plan = &task->plan;
    const dlxi_table *table = plan->table;
    const int64_t width = table->wide->shape[table->axis];
    at->part = table->parts;
    at->position = 0;
    for (int64_t done = 0; done < width; done += plan->sheet) {
        const int64_t count = dlxi_min(plan->sheet, width - done);
        task->wide = dlxi_element_at(plan, table->wide, at) + done * plan->size;
        task->plain = dlxi_list_columns(task->columns, count, at, plan);
        /* A pattern of plain columns needs no scratch memory, and so no stripes. */
        const bool at_once = plan->kernel->order == DLXI_BY_PATTERN && task->plain && !plan->stream;
        const int64_t most = at_once ? task->height : plan->rows;
        for (int64_t first = 0; first < task->height; first += most) {
            const int64_t rows = dlxi_min(most, task->height - first);
            if (table->joins)
                dlxi_join_stripe(task, first, rows, count);
            else
                dlxi_split_stripe(task, first, rows, count);
        }
    }
}

/* A part's elements are at most 8 times as large as the wide view's. */
#define DLXI_SPARE_SLOTS 8

/* The pieces are the stripes of the first matrix, then those of the second, and so on. */
static void dlxi_move_stripes(const void *work, int64_t first, int64_t end, void *scratch) {
    const dlxi_table_plan *plan = (const dlxi_table_plan *)work;
    dlxi_table_task *task = (dlxi_table_task *)scratch;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): these pieces ask for scratch memory */
    task->plan = *plan;
    /* A streamed split never lists its offsets. Its columns go to their slots. */
    task->offsets[0] = 0;
    (void)dlxi_repeat_offsets(task->offsets, 1, DLXI_GROUP_COLUMNS, plan->slot);
    dlxi_start_copier(&task->copier, false, plan->env);
    dlxi_start_writer(&task->writer, task->copier.resources.isa, false, plan->large);
    task->slots = dlxi_align_to_line((dlxi_byte *)(task + 1));
    task->spare = task->slots + plan->group * plan->slot;
    task->buffer = task->spare + DLXI_SPARE_SLOTS * plan->slot + DLXI_LINE;
    const int64_t stripes = dlxi_divide_up(plan->height, plan->rows);
    dlxi_table_cursor at = DLX_ZERO;
    while (first < end) {
        const int64_t stripe = first % stripes;
        const int64_t taken = dlxi_min(stripes - stripe, end - first);
        at.row.steps[0] = stripe * plan->rows;
        dlxi_seek_row(&at.row, &plan->loops, 1, first / stripes);
        task->height = dlxi_min(taken * plan->rows, plan->height - stripe * plan->rows);
        dlxi_move_rows_of_table(task, &at);
        first += taken;
    }
    dlxi_finish_writer(&task->writer);
}

/* For a table that has passed all checks, has elements, and does not overlap. Returns false, with
 * nothing written, if its parts are better copied one by one, or there is no scratch memory. */
DLXI_NOINLINE bool dlxi_move_in_tiles(const dlxi_table *table, const dlxi_rows *rows,
                                      int64_t threads, const dlx_env *env) {
    dlxi_table_plan plan;
    if (!dlxi_plan_table(&plan, table, rows, env)) return false;
    const int64_t matrices =
        table->bytes / plan.size / table->wide->shape[table->axis] / plan.height;
    const int64_t slots =
        plan.group + DLXI_SPARE_SLOTS + (plan.stream && table->joins ? plan.sheet : 0);
    const dlxi_pieces pieces = {
        dlxi_move_stripes, &plan, matrices * dlxi_divide_up(plan.height, plan.rows),
        (int64_t)sizeof(dlxi_table_task) + 2 * DLXI_LINE + slots * plan.slot};
    return dlxi_run_pieces(pieces, threads, env);
}
