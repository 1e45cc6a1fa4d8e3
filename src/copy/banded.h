/* The banded route, for large transposes.
 *
 * Memory is fast only if it is read in runs of several KiB, few at a time, and written in runs of
 * some hundred bytes. A tile that gives both is larger than any cache, so it goes through scratch
 * memory that is itself written and read in order. Eight source rows at a time are interleaved into
 * a band, which holds a piece of 8 elements for each column. Then a piece from each band makes up
 * a run of the destination. */
#pragma once
#include "job.h"

#define DLXI_BAND_ROWS 8
#define DLXI_MAX_BANDS 136
#define DLXI_SCRATCH_BYTES ((int64_t)1280 << 10)

/* Loops that count as one long axis. */
typedef struct dlxi_group {
    int depth;
    int64_t count;
    dlxi_loop loops[DLX_MAX_NDIM];
} dlxi_group;

typedef struct dlxi_bands {
    int64_t size;       /* of an element */
    dlxi_group rows;    /* of the source; they are contiguous in the destination */
    dlxi_group columns; /* forward through the source */
    int even_depth;     /* the first loops of the columns, which keep to one stride... */
    int64_t even_count; /* ...for so many columns */
    int64_t height;     /* rows in a tile, a whole number of bands */
    int64_t width;      /* columns in a tile */
    int64_t skew;       /* rows that the first tile lacks, so that the others start on a line */
    int64_t kept;       /* bands kept from the tile before, to complete its last lines */
    int64_t slots;      /* bands in the scratch memory, which is used as a ring */
    int64_t band_bytes;
    dlxi_byte *scratch;
} dlxi_bands;

/* One tile. Its rows are counted with the skew. */
typedef struct dlxi_panel {
    int64_t row;
    int64_t rows;
    int64_t column;
    int64_t columns;
} dlxi_panel;

static void dlxi_add_loop(dlxi_group *group, dlxi_loop loop) {
    group->loops[group->depth++] = loop;
    group->count *= loop.count;
}

/* Moves loops out of the nest: its fastest in the destination to the rows, and its fastest in the
 * source to the columns. A loop that both could use goes to the side with more need of it. */
static void dlxi_choose_groups(dlxi_bands *bands, dlxi_job *job, dlxi_nest *nest) {
    dlxi_group *rows = &bands->rows;
    dlxi_group *columns = &bands->columns;
    const int64_t size = bands->size = nest->size;
    rows->depth = columns->depth = 0;
    rows->count = columns->count = 1;
    dlxi_add_loop(columns, dlxi_take_forward(job, nest, dlxi_fastest_in_source(nest, 0)));
    for (;;) {
        const dlxi_loop *last = &columns->loops[columns->depth - 1];
        const int next = dlxi_fastest_in_source(nest, 0);
        const bool more_rows = nest->depth > 0 && nest->loops[0].to == rows->count * size;
        const bool more_columns = next >= 0 && columns->count * size < 16384 &&
                                  (int64_t)dlxi_magnitude(nest->loops[next].from) / 2 <=
                                      last->from * (last->count - 1) + size;
        if (more_rows && (!more_columns || rows->depth == 0 || rows->count < columns->count / 4)) {
            dlxi_add_loop(rows, nest->loops[0]);
            dlxi_remove_loop(nest, 0);
        } else if (more_columns) {
            dlxi_add_loop(columns, dlxi_take_forward(job, nest, next));
        } else {
            break;
        }
    }
    bands->even_depth = 0;
    bands->even_count = 1;
    while (bands->even_depth < columns->depth &&
           columns->loops[bands->even_depth].from == bands->even_count * columns->loops[0].from)
        bands->even_count *= columns->loops[bands->even_depth++].count;
}

/* Whether every run of the destination starts equally far into a line. */
static bool dlxi_runs_are_in_phase(const dlxi_bands *bands, const dlxi_nest *outer) {
    int64_t steps = 0;
    for (int i = 0; i < bands->columns.depth; i++) steps |= bands->columns.loops[i].to;
    for (int i = 0; i < outer->depth; i++) steps |= outer->loops[i].to;
    return steps % DLXI_LINE == 0;
}

static void dlxi_size_bands(dlxi_bands *bands, const dlxi_job *job, const dlxi_nest *outer,
                            int64_t scratch_bytes) {
    const int64_t piece = DLXI_BAND_ROWS * bands->size;
    const int64_t offset = dlxi_line_offset(job->dst);
    int64_t count = (bands->rows.count + DLXI_BAND_ROWS - 1) / DLXI_BAND_ROWS;
    bands->skew = bands->kept = 0;
    if (count * piece > 1024) {
        count = (512 + piece - 1) / piece;
        if (dlxi_runs_are_in_phase(bands, outer) && offset % bands->size == 0 &&
            count * piece % DLXI_LINE == 0)
            bands->skew = offset / bands->size;
        else
            bands->kept = (DLXI_LINE + piece - 1) / piece;
    }
    bands->height = count * DLXI_BAND_ROWS;
    bands->slots = count + bands->kept;
    const int64_t room = (scratch_bytes / bands->slots - 3 * DLXI_LINE) / piece;
    bands->width = dlxi_even_part(bands->columns.count, dlxi_min(room, 16384 / bands->size));
    /* An odd number of lines, so that the bands do not compete for the same places in a cache. */
    bands->band_bytes = ((bands->width * piece + DLXI_LINE - 1) & -DLXI_LINE) | DLXI_LINE;
}

DLXI_INLINE int64_t dlxi_band_offset(const dlxi_bands *bands, int64_t row) {
    return row / DLXI_BAND_ROWS % bands->slots * bands->band_bytes;
}

/* Lists the band of source rows from `row` on. The first and last rows stand in for those beyond.
 */
static void dlxi_list_band(int64_t *offsets, dlxi_cursor *at, const dlxi_bands *bands,
                           int64_t row) {
    for (int64_t i = 0; i < DLXI_BAND_ROWS; i++) {
        const int64_t index = row + i - bands->skew;
        offsets[i] = at->from;
        if (index >= 0 && index + 1 < bands->rows.count)
            (void)dlxi_advance(at, bands->rows.loops, bands->rows.depth);
    }
}

/* `next` lists the rows of the band after this one, which is prefetched as this one ends. */
static void dlxi_fill_band(const dlxi_job *job, const dlxi_bands *bands, const dlxi_panel *panel,
                           dlxi_block block, const int64_t *next) {
    const dlxi_loop *uneven = bands->columns.loops + bands->even_depth;
    const int uneven_depth = bands->columns.depth - bands->even_depth;
    const int64_t step = bands->columns.loops[0].from;
    const int64_t most = dlxi_max(128 / step, DLXI_LANE / dlxi_min(bands->size, DLXI_LANE));
    const dlxi_byte *src = block.in;
    dlxi_cursor at;
    dlxi_seek(&at, uneven, uneven_depth, panel->column / bands->even_count);
    int64_t column = panel->column % bands->even_count;
    const int64_t start = at.from + column * step;
    const int64_t span = panel->columns * step;
    const int64_t distance = dlxi_min(256, span);
    for (int64_t left = panel->columns; left > 0; left -= block.width) {
        const int64_t rest = dlxi_min(left, bands->even_count - column);
        const int64_t from = at.from + column * step;
        block.width = rest < 2 * most ? rest : most;
        block.in = src + from;
        const bool wraps = left * step <= distance;
        const int64_t *rows = wraps ? next : block.rows;
        const int64_t ahead = wraps ? start + distance - left * step : from + distance;
        for (int64_t line = 0; distance > 0 && line < block.width * step;
             line += dlxi_max(step, DLXI_LINE))
            for (int i = 0; i < DLXI_BAND_ROWS; i++) dlxi_prefetch(src, rows[i] + ahead + line);
        dlxi_transpose(job->kernels, &block, step, bands->size);
        block.out += block.width * block.pitch;
        column += block.width;
        if (column < bands->even_count) continue;
        column = 0;
        (void)dlxi_advance(&at, uneven, uneven_depth);
    }
}

/* Puts the pieces of some columns together, as runs that are block.pitch apart. `rest` bytes come
 * from one more band. */
static void dlxi_join_pieces(const dlxi_job *job, const dlxi_block *block, int64_t piece,
                             int64_t rest) {
    dlxi_transpose(job->kernels, block, piece, piece);
    if (rest > 0)
        dlxi_move_strided(block->out + block->height * piece, block->pitch,
                          block->in + block->rows[block->height], piece, block->width, rest);
}

static void dlxi_drain_bands(const dlxi_job *job, const dlxi_bands *bands, const dlxi_panel *panel,
                             dlxi_byte *dst) {
    const int64_t size = bands->size;
    const int64_t piece = DLXI_BAND_ROWS * size;
    const int64_t kept_rows = panel->row > 0 ? bands->kept * DLXI_BAND_ROWS : 0;
    const int64_t lead = (panel->row > 0 ? kept_rows : bands->skew) * size;
    const int64_t run = (kept_rows + panel->rows) * size;
    const bool continues = panel->row > 0;
    const bool continued = panel->row + panel->rows < bands->skew + bands->rows.count;
    const dlxi_loop *inner = &bands->columns.loops[0];
    const bool adjacent = !continues && !continued && (int64_t)dlxi_magnitude(inner->to) == run;
    const int64_t pitch = adjacent ? run : (run + DLXI_LINE - 1) & -DLXI_LINE;
    const int64_t most = dlxi_max((adjacent ? 4096 : 2048) / pitch, dlxi_max(DLXI_LINE / piece, 1));
    int64_t offsets[DLXI_MAX_BANDS];
    const int64_t count = (run + piece - 1) / piece;
    for (int64_t i = 0; i < count; i++)
        offsets[i] = dlxi_band_offset(bands, panel->row - kept_rows + i * DLXI_BAND_ROWS);
    dlxi_byte buffer[DLXI_STAGE_BYTES];
    dlxi_byte *stage = dlxi_align_to_line(buffer);
    dlxi_block block = {stage, pitch, bands->scratch, offsets, run / piece, 0};
    dlxi_cursor at;
    dlxi_seek(&at, bands->columns.loops, bands->columns.depth, panel->column);
    dst += dlxi_max(panel->row - bands->skew, 0) * size;
    for (int64_t left = panel->columns; left > 0; left -= block.width) {
        block.width = dlxi_min(dlxi_min(left, most), adjacent ? inner->count - at.index[0] : most);
        const bool backward = adjacent && inner->to < 0;
        block.out = backward ? stage + (block.width - 1) * pitch : stage;
        block.pitch = backward ? -pitch : pitch;
        if (0)
            for (int64_t line = 0; line < block.width * piece; line += DLXI_LINE)
                for (int64_t i = 0; i < count; i++) dlxi_prefetch(block.in, offsets[i] + line + 0);
        dlxi_join_pieces(job, &block, piece, run - block.height * piece);
        block.in += block.width * piece;
        if (adjacent)
            dlxi_write(job, dst + at.to - (block.out - stage), stage, block.width * run, false,
                       false, 0);
        for (int64_t i = 0; i < block.width; i++) {
            if (!adjacent)
                dlxi_write(job, dst + at.to, stage + i * pitch + lead, run - lead, continues,
                           continued, 0);
            (void)dlxi_advance(&at, bands->columns.loops, bands->columns.depth);
        }
    }
}

/* Moves all rows of some columns. */
static void dlxi_move_panels(const dlxi_job *job, const dlxi_bands *bands, dlxi_panel panel,
                             const dlxi_cursor *outer) {
    const int64_t end = bands->skew + bands->rows.count;
    int64_t offsets[2][DLXI_BAND_ROWS];
    dlxi_cursor at;
    dlxi_seek(&at, bands->rows.loops, bands->rows.depth, 0);
    dlxi_list_band(offsets[0], &at, bands, 0);
    for (panel.row = 0; panel.row < end; panel.row += panel.rows) {
        panel.rows = dlxi_min(bands->height, end - panel.row);
        for (int64_t row = panel.row; row < panel.row + panel.rows; row += DLXI_BAND_ROWS) {
            const int64_t turn = row / DLXI_BAND_ROWS % 2;
            const dlxi_block block = {bands->scratch + dlxi_band_offset(bands, row),
                                      DLXI_BAND_ROWS * bands->size,
                                      job->src + outer->from,
                                      offsets[turn],
                                      DLXI_BAND_ROWS,
                                      0};
            dlxi_list_band(offsets[1 - turn], &at, bands, row + DLXI_BAND_ROWS);
            dlxi_fill_band(job, bands, &panel, block, offsets[1 - turn]);
        }
        dlxi_drain_bands(job, bands, &panel, job->dst + outer->to);
    }
}

/* For a nest that dlxi_suits_bands. `scratch` is aligned to a line. */
DLXI_NOINLINE void dlxi_move_banded(dlxi_job job, dlxi_nest *nest, dlxi_byte *scratch) {
    dlxi_bands bands;
    bands.scratch = scratch;
    dlxi_choose_groups(&bands, &job, nest);
    dlxi_size_bands(&bands, &job, nest, DLXI_SCRATCH_BYTES);
    dlxi_cursor outer;
    dlxi_seek(&outer, nest->loops, nest->depth, 0);
    do {
        dlxi_panel panel = {0, 0, 0, 0};
        for (; panel.column < bands.columns.count; panel.column += bands.width) {
            panel.columns = dlxi_min(bands.width, bands.columns.count - panel.column);
            dlxi_move_panels(&job, &bands, panel, &outer);
        }
    } while (dlxi_advance(&outer, nest->loops, nest->depth));
}

/* Whether the tiled route would read the source in too many places at once, or in short runs. */
static bool dlxi_suits_bands(const dlxi_nest *nest) {
    const int fastest = dlxi_fastest_in_source(nest, 0);
    if (fastest <= 0 || nest->size > 64 || nest->loops[0].to != nest->size) return false;
    const dlxi_loop *columns = &nest->loops[fastest];
    const int64_t rows = dlxi_steps(nest->loops, fastest);
    if (rows <= (nest->size == 1 ? 8 : 16)) return false;
    int64_t rows_span = 0;
    for (int i = 0; i < fastest && i < 1; i++)
        rows_span = dlxi_max(rows_span, (int64_t)dlxi_magnitude(nest->loops[i].from));
    return columns->count > 64 ||
           rows_span / 2 > (int64_t)dlxi_magnitude(columns->from) * columns->count;
}
