/* The plan of a copy on the CPU. It holds every decision: planner/ makes it without touching an
 * element, and execute.h and routes/ carry it out. docs/architecture.md follows one in full. */
#pragma once
#include "../api/types.h"
#include "../base/arithmetic.h"
#include "../base/compiler.h"
#include "../plan/nest.h"
#include "kernels/choice.h"
#include "kernels/isa.h"
#include "kernels/places.h"
#include "tuning.h"

/* All that the planner knows besides the two views. */
typedef struct dlxi_resources {
    const dlxi_isa *isa;
    size_t threads;
    int64_t stream_bytes; /* a result of this size would not stay in the cache */
    bool slow_streams;    /* ordinary stores are faster even then, if they are prefetched */
    bool eager_stores;    /* stores fetch their lines early enough, so prefetching only costs */
    bool scratch;         /* the plan may ask for scratch memory */
    bool read_gaps;       /* as in dlx_env */
} dlxi_resources;

typedef enum dlxi_route {
    DLXI_ROUTE_PLAIN,  /* a few elements, or what nothing else speeds up: plain loops */
    DLXI_ROUTE_BITS,   /* sub-byte elements that have to move within their bytes */
    DLXI_ROUTE_RUNS,   /* long contiguous runs, straight from source to destination */
    DLXI_ROUTE_LISTED, /* what no vector kernel suits: element by element, from a list */
    DLXI_ROUTE_MATRIX, /* transposes whose result stays in the cache */
    DLXI_ROUTE_TILED,  /* most other copies: small tiles, within the first-level cache */
    DLXI_ROUTE_BANDED  /* large transposes: panels, through scratch memory */
} dlxi_route;

/* ---- The listed route
 *
 * Short loops are slow to run, so the plan lists the places that they visit, and one longer loop,
 * main, repeats that list. For `table[:, 0:4:2] = pairs`, with float32 and 5 columns, the places
 * are {0, 0} and {4, 8}, and main runs down the rows.
 *
 * In a transpose, the list is part of a row of the destination, and main runs along the source. The
 * loop that is listed only in part is called the cut loop. There is a pass for each of its parts.
 */

typedef struct dlxi_listed_plan {
    int64_t places_per_step; /* of the cut loop */
    int64_t steps;           /* of the cut loop in a pass */
    bool in_turn;            /* as in dlxi_list */
    dlxi_place places[DLXI_MAX_PLACES];
} dlxi_listed_plan;

/* ---- The matrix route
 *
 * Any permutation of axes transposes matrices. The loops that are contiguous in the destination
 * number the rows, and those that are contiguous in the source number the columns. Short loops thus
 * add up to long sides. For [a][b][c][d] to [d][c][b][a]:
 *
 *     rows      the steps of a and b; their offsets in the source are listed
 *     columns   the steps of d and c; their offsets in the destination are listed
 *
 * Small matrices have a third side, their layers. */

/* The outermost loop of a side is cut into parts, and a block takes one part of each side. */
typedef struct dlxi_cut {
    int64_t per_step; /* the rows or columns in a step */
    int64_t steps;    /* in a part */
    int64_t least;    /* a last part with fewer steps is moved back, to have that many */
} dlxi_cut;

typedef struct dlxi_matrix_plan {
    const dlxi_kernel *kernel;
    dlxi_block block;
    dlxi_cut cuts[2]; /* of the rows and the columns */
    /* The last steps of the rows, which allow no padded load at the end of the source; -1: no step
     * allows one. */
    int64_t closed_steps;
    int64_t rows[DLXI_MAX_OFFSETS];
    int64_t columns[DLXI_MAX_OFFSETS];
} dlxi_matrix_plan;

/* How many of the next `steps` steps of a loop allow padded loads, if `left` remain of it. */
DLXI_INLINE int64_t dlxi_open_steps(int64_t closed_steps, int64_t steps, int64_t left) {
    return closed_steps < 0 ? -1 : dlxi_max(dlxi_min(steps, left - closed_steps), 0);
}

/* ---- The tiled route
 *
 * A tile writes to a few places in the destination, its strips. In each it writes some steps of one
 * loop, the main loop. What a step writes is a unit: one element, or the short loops inside main.
 *
 *     copy                   unit          main         strips
 *     a reversed vector      1 element     elements     1
 *     RGB planes to pixels   3 elements    pixels       1
 *     RGB pixels to planes   1 element     pixels       3, one in each plane
 */

/* A tile's loops have two steps or more: at most 8 make a unit, 6 the strips, and 1 is main. */
#define DLXI_TILE_LOOPS 16
DLXI_STATIC_ASSERT(tile_has_room_for_its_loops,
                   (int64_t)DLXI_MAX_OFFSETS *DLXI_MAX_STRIPS < INT64_C(1) << DLXI_TILE_LOOPS);

typedef struct dlxi_tile {
    int64_t size;     /* of an element */
    int64_t elements; /* in a unit */
    int64_t unit;     /* the bytes in a unit */
    int64_t strips;
    int unit_depth; /* the number of loops in a unit */
    int depth;
    dlxi_loop loops[DLXI_TILE_LOOPS]; /* those of a unit, then main, then those of the strips */
} dlxi_tile;

DLXI_INLINE const dlxi_loop *dlxi_main_loop(const dlxi_tile *tile) {
    return &tile->loops[tile->unit_depth];
}

/* How a tile reaches the destination. */
typedef enum dlxi_output {
    DLXI_OUTPUT_DIRECT, /* the kernel writes there itself */
    /* Through the buffer: for streaming, for bools, and for strips that compete for the cache or
     * are unevenly spaced. */
    DLXI_OUTPUT_BUFFERED
} dlxi_output;

typedef struct dlxi_prefetch_plan {
    int64_t lead;  /* how many tiles ahead it runs */
    bool forward;  /* main is reversed, and is prefetched forward all the same */
    int64_t count; /* of lines in a tile; 0: nothing is prefetched */
    int64_t lines[DLXI_PREFETCHED_LINES]; /* their offsets from the tile's first element */
} dlxi_prefetch_plan;

typedef struct dlxi_tiled_plan {
    dlxi_tile tile;
    int64_t steps;           /* of main in a tile */
    int64_t granule;         /* the steps that the kernel takes at a time */
    int64_t strips_per_pass; /* steps of the strips' outermost loop that a tile takes */

    const dlxi_kernel *kernel;
    /* The shape that the kernel is given. If `across_strips`, a block's columns are strips, and its
     * rows the elements of all steps. Otherwise its columns are the steps, and its rows are the
     * elements of a unit, or the rows of a pattern. */
    dlxi_block block;
    bool across_strips;
    int64_t strips_per_block;
    /* The last steps of main, which allow no padded load. -1: no step allows one. */
    int64_t closed_steps;
    union {
        dlxi_pattern pattern;
        int64_t offsets[DLXI_MAX_OFFSETS]; /* the block's rows */
    } source;

    dlxi_output output;
    int64_t pitch;       /* from strip to strip, in the buffer or in a direct destination */
    int64_t flush_bytes; /* the buffer is written out once each strip has this many */
    int64_t strip_src[DLXI_MAX_STRIPS]; /* where each strip starts, from the first */
    int64_t strip_dst[DLXI_MAX_STRIPS];
    dlxi_prefetch_plan prefetch;
} dlxi_tiled_plan;

/* ---- The banded route
 *
 * Memory is fast only if it is read in runs of several KiB, few at a time, and written in runs of
 * several hundred bytes. A panel of the source that gives both is larger than the inner caches, so
 * it passes through scratch memory, in two steps that each keep to a few runs:
 *
 *     source rows               bands, in scratch memory              destination
 *     a0 a1 a2 ...    fill      [a0..h0] [a1..h1] [a2..h2] ...  drain   a0..h0 i0..p0 ...
 *     ...              =>       [i0..p0] [i1..p1] [i2..p2] ...    =>    a1..h1 i1..p1 ...
 *     h0 h1 h2 ...              ...                                     a2..h2 i2..p2 ...
 *
 * Filling interleaves 8 rows into a band, which has a cell of 8 elements for each column. Draining
 * joins one cell from each band into a run of the destination.
 */

/* The longest run that a panel writes: a short run whole, or DLXI_WRITE_RUN rounded up to whole
 * cells, after the cells that are kept to complete a line. A cell has up to DLXI_BAND_ROWS lines.
 */
#define DLXI_MAX_CUT_RUN (DLXI_WRITE_RUN + DLXI_LINE + DLXI_LINE * 2 * DLXI_BAND_ROWS)
#define DLXI_MAX_PANEL_RUN (DLXI_SHORT_RUN > DLXI_MAX_CUT_RUN ? DLXI_SHORT_RUN : DLXI_MAX_CUT_RUN)

/* The parts that such a run is put together from: cells, or vectors of 16 bytes or more. */
#define DLXI_MAX_PARTS (DLXI_MAX_PANEL_RUN / DLXI_BAND_ROWS)

/* Only the outermost loop of a panel's columns can be cut. The others make at most
 * DLXI_MAX_UNCUT_COLUMNS columns, and so there are at most 16 loops in all. */
#define DLXI_MAX_UNCUT_COLUMNS (DLXI_SCRATCH_BYTES / DLXI_SHORT_RUN / 2)
#define DLXI_COLUMN_LOOPS 16

DLXI_STATIC_ASSERT(panel_has_room_for_its_loops, DLXI_MAX_UNCUT_COLUMNS >> DLXI_COLUMN_LOOPS == 0);
DLXI_STATIC_ASSERT(buffer_holds_a_panels_run, DLXI_MAX_PANEL_RUN + DLXI_LINE <= DLXI_BUFFER_BYTES);
DLXI_STATIC_ASSERT(scratch_holds_a_panel,
                   DLXI_MAX_UNCUT_COLUMNS *DLXI_MAX_PANEL_RUN + DLXI_MAX_PARTS * 4 * DLXI_LINE <=
                       DLXI_SCRATCH_BYTES);
DLXI_STATIC_ASSERT(no_part_is_smaller_than_a_cell_of_bytes, DLXI_BAND_ROWS <= 16);

/* The loops over the columns of a panel, in the order of filling or of draining. */
typedef struct dlxi_sweep {
    const dlxi_kernel *kernel; /* it runs along loops[0] */
    int64_t batch;             /* columns for one call of the kernel */
    int cut;                   /* the loop that is shorter in a narrower panel */
    int depth;
    dlxi_loop loops[DLXI_COLUMN_LOOPS];
} dlxi_sweep;

typedef struct dlxi_banded_plan {
    int64_t size; /* of an element */
    int64_t cell; /* the bytes in a cell */
    int row_depth;
    dlxi_loop row_loops[DLX_MAX_NDIM]; /* together they are one run of the destination */

    int64_t height; /* rows in a panel, a whole number of bands */
    int64_t steps;  /* of the columns' outermost loop in a panel */
    /* Only whole lines can be streamed, so panels have to meet at the start of a line. If all runs
     * start equally far into one, the first panel is `skew` rows short. Otherwise, the last `kept`
     * bands of each panel stay in scratch memory, and the next panel completes their line. */
    int64_t skew;
    int64_t kept;
    int64_t ring;       /* the bands in scratch memory, which are used in turn */
    int64_t band_bytes; /* from one to the next */

    dlxi_sweep fill;
    int64_t prefetch_bytes;  /* of each source row */
    bool prefetch_next_band; /* the rows are too short to be prefetched while they are read */

    dlxi_sweep drain;
    const dlxi_isa *column_streamer; /* drains the middle panels without the buffer, or is NULL */
} dlxi_banded_plan;

/* ---- The whole plan */

/* How the work is divided among tasks: each takes a range of the steps of one loop. */
typedef struct dlxi_division {
    int64_t tasks;
    int loop;         /* its index in the plan's nest */
    int64_t multiple; /* each range starts at a multiple of this, and is at least this long */
} dlxi_division;

typedef struct dlxi_copy_plan {
    dlxi_route route;
    const dlxi_isa *isa;
    bool stream; /* the result is written past the cache */
    dlxi_division division;
    int64_t scratch_bytes; /* for each task */

    /* Where the copy starts, and the loops that the route runs, innermost first. The rest of the
     * plan still holds if a task shortens one of them.
     *   plain, bits   all the loops of the copy
     *   runs          the bytes of a run, then the other loops
     *   listed        main, the other loops that are not listed, then the cut loop
     *   matrix        the outermost loops of the rows, columns and layers, then the others
     *   tiled         main, the loops outside a tile, then the strips' outermost loop
     *   banded        the rows' outermost loop, the columns' outermost loop, then the others */
    dlxi_nest nest;
    union {
        dlxi_listed_plan listed;
        dlxi_matrix_plan matrix;
        dlxi_tiled_plan tiled;
        dlxi_banded_plan banded;
    } by;
} dlxi_copy_plan;
