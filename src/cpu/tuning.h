/* The numbers that steer a copy on the CPU, each with its reason. Sizes are in bytes. They were
 * measured on AMD's Zen 3 to Zen 5, and on Intel's Xeons from Skylake to Ice Lake.
 * docs/architecture.md explains the words.
 *
 * Changing one changes the speed, and never the result. Where a value would overflow a buffer, an
 * assertion here or in plan.h stops the build. */
#pragma once
#include "../base/compiler.h"

/* The tests define this, to treat copies of any size as large ones. */
#ifndef DLXI_AT_LEAST
#define DLXI_AT_LEAST(amount, threshold) ((amount) >= (threshold))
#endif

/* The size of the pieces that work is cut into. It is `small` in those tests, so that small tensors
 * have many pieces too. */
#define DLXI_PIECE(usual, small) (DLXI_AT_LEAST(0, 1) ? (small) : (usual))

/* ---- The hardware */

/* A cache line. Streaming stores write whole, aligned lines. */
#define DLXI_LINE INT64_C(64)

/* The first-level cache keeps at most DLXI_WAYS lines whose addresses differ by multiples of
 * DLXI_WAY_BYTES. */
#define DLXI_WAYS INT64_C(8)
#define DLXI_WAY_BYTES 4096

/* The second-level cache holds about this many lines. */
#define DLXI_CACHED_LINES 8192

/* The CPU's own prefetcher follows about this many runs at once. */
#define DLXI_TRACKED_RUNS 16

/* Memory is faster in long runs, up to these lengths. Longer ones gain nothing. */
#define DLXI_READ_RUN INT64_C(16384)
#define DLXI_WRITE_RUN 512

/* A run shorter than this has more partly written lines, at its two ends, than whole ones. */
#define DLXI_MIN_WRITE_RUN (3 * DLXI_LINE)

/* A run of the destination up to this length is written in one go: cutting it up would only add
 * partly written lines. */
#define DLXI_SHORT_RUN 1024

/* A run of this length pays for the call that starts it. */
#define DLXI_FAIR_RUN 256

/* ---- Estimating a kernel's cost, in about quarters of a cycle */

#define DLXI_LOAD_COST INT64_C(2)
#define DLXI_SHUFFLE_COST INT64_C(2)
#define DLXI_STORE_COST INT64_C(4)

/* Starting a loop; and a call, with the start of its loops. */
#define DLXI_LOOP_COST INT64_C(24)
#define DLXI_CALL_COST INT64_C(80)

/* Planning a tile. Making a pattern takes about as long again. */
#define DLXI_PLANNING_COST INT64_C(1000)

/* In a large copy, what an ordinary store costs more than a streaming one: it fetches its line. */
#define DLXI_FETCHED_LINE_COST 50

/* ---- Choosing a route */

/* Up to this many elements, planning a tile takes longer than the copy. */
#define DLXI_PLAIN_ELEMENTS 64

/* An element of this size is a long enough run by itself, and needs no tile. */
#define DLXI_LONG_RUN 2048

/* A result above this share of the largest cache would not stay there, beside its source and what
 * other cores use. Streaming stores write it past the cache, which saves reading each line of the
 * destination first. Below it they lose, because the consumer then has to fetch the result. */
#define DLXI_CACHE_SHARE 4

/* The largest caches are shared by dozens of cores, so no result above this counts on staying. */
#define DLXI_MAX_CACHED_BYTES (32 << 20)

/* The matrix route reads a large transpose in many short runs. So the banded route, which always
 * streams, wins from the threshold for streaming divided by this. With eager stores and elements of
 * 4 bytes or more, the matrix route reads long runs too, and holds up to the threshold itself. */
#define DLXI_BANDED_EARLIER 2

/* ---- The listed route */

/* The elements whose offsets a plan lists. Their lines have to stay in the first-level cache. */
#define DLXI_MAX_PLACES 128

/* Listing an offset takes as long as moving an element, so each must have this many uses. */
#define DLXI_USES_PER_PLACE 16

/* With at most DLXI_FEW_PLACES offsets of small elements, the loop over the list is too short to
 * pay. So each offset is copied for DLXI_STRETCH_STEPS steps before the next. */
#define DLXI_FEW_PLACES 6
#define DLXI_STRETCH_STEPS 256

/* A loop with fewer steps than this spends more time starting and ending than moving. */
#define DLXI_SHORT_LOOP 48

/* ---- Threads */

/* Waking a thread takes about as long as copying this much. */
#define DLXI_TASK_BYTES (512 << 10)

/* Memory is saturated long before this, and each task may take scratch memory. */
#define DLXI_MAX_TASKS 64

/* ---- Writing */

/* The buffer on the stack in which bytes are rearranged. It has to fit the first-level cache beside
 * the source, and it is the largest part of the 48 KiB of stack that dlx promises not to exceed. */
#define DLXI_BUFFER_BYTES 20480

/* Partly written lines wait in a queue of this length, while they are fetched from memory. That
 * gains up to 25% where the destination's rows are about a KiB long and do not start on a line. */
#define DLXI_QUEUED_LINES 16

/* ---- Tiles and matrices */

/* The most strips that a plan lists: enough to read a whole line of 1-byte elements. */
#define DLXI_MAX_STRIPS 64

/* Strips that compete for room in the cache are written directly, up to this factor times as many
 * as fit. Beyond that, a pass through the buffer is faster. */
#define DLXI_TOLERATED_COLLISIONS 8

/* A store that crosses from one line to the next costs two. A transpose of at least this many
 * vectors in each column spends one more to align the others. */
#define DLXI_ALIGNED_VECTORS INT64_C(6)

/* The rows of a block whose offsets a plan lists, and likewise its columns. */
#define DLXI_MAX_OFFSETS 256

/* A tile or block that goes straight to the destination takes half of a first-level cache. */
#define DLXI_DIRECT_TILE_BYTES 16384

/* A buffered tile is small, so that writing it overlaps with reading the next. */
#define DLXI_BUFFERED_TILE_BYTES 3072

/* Where streaming stores are slow, a tile with at most this many strips gets ordinary ones. */
#define DLXI_FEW_STRIPS 4

/* A permutation that streams by itself writes both ends of a run with ordinary stores, and waits
 * for those lines. Runs shorter than this go through the buffer. */
#define DLXI_SELF_STREAMED_RUN 65536

/* With `read_gaps`, a kernel reads gaps up to this size. They have to be shorter than a line on
 * every CPU, so that no line is read that holds no element. */
#define DLXI_READ_GAP 31

/* ---- Prefetching, for the routes "runs" and "tiled" */

/* An ordinary store waits for its line, and holds up all later stores. So kernels prefetch the
 * destination: this far ahead in one run, and less far in each of a transpose's many runs. That
 * gains 30 to 100% on Intel's CPUs, in the second-level cache and beyond. On AMD's it loses. */
#define DLXI_STORES_AHEAD INT64_C(1024)

/* The kernel for wide elements prefetches its source this many elements ahead. */
#define DLXI_ELEMENTS_AHEAD 4

/* A pattern's kernel prefetches its source this many repeats ahead. */
#define DLXI_REPEATS_AHEAD INT64_C(32)

/* Memory delivers about this much in the time that it takes to answer one request. */
#define DLXI_PREFETCH_DISTANCE 2048

/* The lines of one tile that are prefetched: its own, and those that it covers in part. */
#define DLXI_PREFETCHED_LINES 192

/* Memory is faster forward. A reversed loop up to this length fits the second-level cache, so it is
 * prefetched forward and whole, before it is read backward. */
#define DLXI_FORWARD_PREFETCH_BYTES (4 * DLXI_READ_RUN)

/* ---- Panels and bands */

/* Source rows that are read at once. With more, rows that lie a power of two apart would compete
 * for the eight ways of a cache set. */
#define DLXI_BAND_ROWS 8

/* Each task's scratch memory. It holds a panel of float32 with full runs on both sides, and the
 * band that is kept from the panel before. */
#define DLXI_SCRATCH_BYTES ((int64_t)2560 << 10)

/* A loop that could lengthen the rows of a panel or its columns goes to the rows while the columns
 * outnumber them by more than this factor. */
#define DLXI_COLUMNS_PER_ROW 4

/* If columns lie further apart than this, prefetching a row would mostly fetch its gaps. */
#define DLXI_MAX_PREFETCHED_STRIDE (2 * DLXI_LINE)

/* ---- The bits route */

/* From this many bits, it pays to treat the ends of a run apart and move the rest as whole bytes.
 */
#define DLXI_MIN_BIT_RUN 32

/* ---- Zeroing padding */

/* Below this pitch, one memset of the whole result is faster than one for each row. */
#define DLXI_MIN_ZEROED_PITCH 128

/* ---- Scanning bools */

/* A scan looks at its result after each piece of this size, so that a bad byte ends it soon. */
#define DLXI_SCAN_BYTES 8192

/* Where a view visits each byte that it spans this often on average, it is faster to mark the bytes
 * first and then read each once. */
#define DLXI_SCAN_REPEATS 4

/* ---- Casts */

/* A cast of several stages keeps this many values between them, on the stack. */
#define DLXI_CAST_PIECE 256

/* The quick test of the scan before a cast does not pay for fewer values than this. */
#define DLXI_MIN_RANGE_RUN 12

/* From this many values of one byte, it pays to cast all 256 once, and then look each value up. */
#define DLXI_LOOKUP_VALUES 1024

/* Both sides of a box take at most this much, which stays in the second-level cache. It is no power
 * of two, so that a box's rows in scratch memory do not compete for cache sets. */
#define DLXI_BOX_BYTES 120000

/* A box has at least this many values along the source's fastest loop. */
#define DLXI_BOX_RUN 128

/* A kernel is not called for runs of fewer values. They are made longer in scratch memory. */
#define DLXI_MIN_CAST_RUN 64

/* ---- Tables */

/* A block of rows has at least this much for each part, to pay for the plan of the part's copy. */
#define DLXI_BLOCK_PART_BYTES (INT64_C(16) << 10)

/* Starting a matrix of a table takes as long as the copy engine needs for about this many bytes. An
 * element of more than 4 bytes counts as 4, since it takes the engine no longer. */
#define DLXI_MIN_MATRIX_BYTES 1536

/* Tiles need at least this many rows, and at most one column in DLXI_COLUMNS_PER_DEAR_ONE that is
 * dear to reach. dlxi_columns_are_cheap says how the last two numbers decide that. */
#define DLXI_MIN_TABLE_ROWS 16
#define DLXI_COLUMNS_PER_DEAR_ONE 8
#define DLXI_MANY_COLUMNS 16
#define DLXI_SHORT_STEP 4

/* If all parts are smaller than this, threads take whole parts. Larger ones are each shared among
 * them. */
#define DLXI_DEALT_PART_BYTES (INT64_C(8) * DLXI_TASK_BYTES)

/* A table's columns are listed DLXI_SHEET_COLUMNS at a time. A tile has DLXI_GROUP_COLUMNS. */
#define DLXI_SHEET_COLUMNS 1024
#define DLXI_GROUP_COLUMNS 64

DLXI_STATIC_ASSERT(a_tile_can_list_its_columns, DLXI_GROUP_COLUMNS >= 17);
DLXI_STATIC_ASSERT(kernels_take_lines_of_64_bytes, DLXI_LINE == 64);
DLXI_STATIC_ASSERT(stack_stays_within_48_kib, DLXI_BUFFER_BYTES <= 20480);
DLXI_STATIC_ASSERT(runs_complete_a_line, DLXI_WRITE_RUN >= DLXI_LINE &&
                                             DLXI_MIN_WRITE_RUN >= 2 * DLXI_LINE &&
                                             DLXI_PREFETCH_DISTANCE >= DLXI_LINE);
DLXI_STATIC_ASSERT(buffer_holds_a_unit, DLXI_LONG_RUN + 2 * DLXI_LINE <= DLXI_BUFFER_BYTES &&
                                            DLXI_SHORT_RUN + 2 * DLXI_LINE <= DLXI_BUFFER_BYTES);
DLXI_STATIC_ASSERT(offsets_cover_a_line_twice, DLXI_MAX_OFFSETS >= 2 * DLXI_LINE);
DLXI_STATIC_ASSERT(each_scratch_starts_on_a_line, DLXI_SCRATCH_BYTES % DLXI_LINE == 0);
DLXI_STATIC_ASSERT(a_gap_that_is_read_holds_no_whole_line, DLXI_READ_GAP < DLXI_LINE);
DLXI_STATIC_ASSERT(a_bit_run_is_longer_than_its_head, DLXI_MIN_BIT_RUN >= 8);
DLXI_STATIC_ASSERT(scans_take_whole_vectors, DLXI_SCAN_BYTES % DLXI_LINE == 0);
