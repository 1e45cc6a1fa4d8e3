/* The arguments that the host passes to the kernels. kernels.cu includes this file too. Addresses
 * and strides are in bytes. Each field is naturally aligned, so the host compiler and the GPU
 * compiler lay the structs out alike. */
#pragma once

#include <stdint.h>

enum {
    DLXI_CUDA_THREADS = 256, /* in every block */
    DLXI_CUDA_WARP = 32,     /* threads in a warp, and also banks of shared memory */
    DLXI_CUDA_SECTOR = 32,   /* the unit of a GPU's memory traffic, in bytes */
    DLXI_CUDA_VECTOR = 16,   /* the bytes in the widest access */
    DLXI_CUDA_ITEMS = 4,     /* the loads that a thread has in flight at once */
    DLXI_CUDA_MAX_LOOPS = 30 /* a launch has under 2^31 steps, and a loop at least 2 */
};

enum {
    DLXI_CUDA_MOVE,
    DLXI_CUDA_NORMALIZE, /* each byte becomes 0 or 1 */
    DLXI_CUDA_SCAN /* stores only values with a byte above 1, at `dst`; strided kernels only */
};

/* Division by `value` as a multiplication. For n below 2^31, n / value is ((the high 32 bits of n *
 * magic) + n) >> shift. */
typedef struct dlxi_cuda_divisor {
    uint32_t value, magic, shift, unused;
} dlxi_cuda_divisor;

/* A dlxi_loop whose count is ready to be divided by. */
typedef struct dlxi_cuda_loop {
    int64_t dst_stride, src_stride;
    dlxi_cuda_divisor count;
} dlxi_cuda_loop;

/* The strided kernels take any nest. Its steps are numbered from 0, and each is one store. A thread
 * finds the addresses of its first store by dividing that number by the loops' counts. It then
 * jumps along one of the loops, which only adds constants to both addresses.
 *
 * A slab is the stores of that loop and of the loops inside it. It is shared by `span` threads, and
 * each of them makes every span'th store. For example, in 800 rows of 50 stores, a span of 5000
 * gives each thread 8 stores that are 100 rows apart. */
typedef struct dlxi_cuda_strided {
    uint32_t threads; /* that have work, in the whole launch */
    uint32_t slab;    /* in stores */
    dlxi_cuda_divisor span;
    uint64_t dst_jump, src_jump;
    int64_t step;       /* the bytes between the loads that make up one store */
    uint32_t reverse;   /* if not 0: reverse the elements, of this size, in each vector */
    uint32_t outermost; /* the last loop, which needs no division; 0 if there are none */
} dlxi_cuda_strided;

/* The transpose kernels see a batch of matrices. A row is contiguous in the source, and a column is
 * contiguous in the destination. Each block moves one tile through shared memory.
 *
 * The loops below `column_loops` give the row number, those from there to below `batch_loops` give
 * the column number, and the rest give the matrix. */
typedef struct dlxi_cuda_transpose {
    uint32_t rows, columns;
    uint32_t column_loops, batch_loops;
    dlxi_cuda_divisor tiles_down, tiles_across;
} dlxi_cuda_transpose;

/* A tile holds 16 KiB, and is at least 128 bytes long in both directions. */
#define DLXI_CUDA_TILE_COLUMNS(size) ((size) == 1 ? 128U : (size) <= 4 ? 64U : 32U)
#define DLXI_CUDA_TILE_ROWS(size) (16384U / (size) / DLXI_CUDA_TILE_COLUMNS(size))

enum { DLXI_CUDA_BOX_ITEMS = 8, DLXI_CUDA_BOX_BYTES = 36 * 1024, DLXI_CUDA_SWIZZLE = 124 };

/* One of a box's three loops. */
typedef struct dlxi_cuda_box_loop {
    int64_t dst_stride, src_stride;
    uint32_t count, length;  /* its steps in the whole copy, and in one full box */
    int32_t shared;          /* the stride in shared memory */
    uint32_t in_run;         /* |src_stride| if it steps within a run, or else 0 */
    dlxi_cuda_divisor boxes; /* how many boxes cover the loop */
} dlxi_cuda_box_loop;

/* The box kernel. Each block moves one box through shared memory. A box is a piece of three loops,
 * named group, along and across.
 *
 * In the source, a box is a set of evenly spaced runs, where a run is contiguous bytes. In the
 * destination, it is a set of lines. A line is some steps of `along`, each with all the steps of
 * `group` inside it. `across` steps from one line to the next.
 *
 * For example, take a column-major float32[100000,3] copied to a row-major one. `group` is the 3
 * columns and `along` is the rows. A box reads 3 runs, one from each column, and writes one
 * line. */
typedef struct dlxi_cuda_box {
    dlxi_cuda_box_loop group, along, across;
    uint32_t size, store; /* the bytes in an element (at most 8), and in a store */
    /* Whether stores are wider than elements, and a line may start or end within one. */
    uint32_t has_edges, unused;
    int64_t run_stride; /* from one run to the next, in the source */
    uint32_t run_pitch; /* the same in shared memory; equal modulo 16, to keep vectors aligned */
    uint32_t swizzle;   /* 0 or DLXI_CUDA_SWIZZLE */
    /* For the stores, the threads form `height` rows of `width` threads, and each row writes one
     * line. After each store a thread moves `step` elements along its line. If a row is wide enough
     * for a whole line, `steps_across` is set, and a thread moves on by `step` lines instead, to a
     * line that is aligned alike. `shared_step` and `dst_step` are that move in bytes. */
    dlxi_cuda_divisor width;
    uint32_t height, steps_across, step;
    int32_t shared_step;
    uint64_t dst_step;
    dlxi_cuda_divisor slots;  /* the most vectors that a run can touch */
    dlxi_cuda_divisor groups; /* group.count */
} dlxi_cuda_box;

typedef struct dlxi_cuda_arguments {
    uint64_t dst, src;
    uint32_t mode, depth;
    dlxi_cuda_strided strided; /* a kernel reads only one of these three */
    dlxi_cuda_transpose transpose;
    dlxi_cuda_box box;
    dlxi_cuda_loop loops[DLXI_CUDA_MAX_LOOPS]; /* innermost first */
} dlxi_cuda_arguments;
