#pragma once
#include <stdint.h>

/* What the host passes to the kernels; kernels.cu includes this file too. Addresses and strides are
 * in bytes. Each field is at its natural alignment, so both compilers lay the structs out alike. */

enum {
    DLXI_CUDA_THREADS = 256, /* in every block */
    DLXI_CUDA_VECTOR = 16,   /* the bytes in the widest access */
    DLXI_CUDA_ITEMS = 4,     /* the loads that a thread starts before it needs the first */
    DLXI_CUDA_MAX_LOOPS = 30 /* a launch has under 2^31 elements, and no loop of extent 1 */
};

enum {
    DLXI_CUDA_MOVE,
    DLXI_CUDA_NORMALIZE, /* each byte becomes 0 or 1 */
    DLXI_CUDA_SCAN       /* only what has a byte above 1 is stored; the strided kernels alone */
};

/* For n below 2^31, n / value is (the high half of n * magic, plus n) >> shift. */
typedef struct dlxi_cuda_divisor {
    uint32_t value, magic, shift, unused;
} dlxi_cuda_divisor;

typedef struct dlxi_cuda_loop {
    int64_t dst, src;
    dlxi_cuda_divisor extent;
} dlxi_cuda_loop;

/* Strided: each thread finds its own elements, by dividing their numbers by the loops' extents. */
typedef struct dlxi_cuda_strided {
    uint32_t count;   /* of stores */
    uint32_t reverse; /* if not 0, each vector's elements have this size and change ends */
    int64_t step;     /* between the loads that are gathered into one store */
} dlxi_cuda_strided;

/* Transpose: a block moves a tile of a matrix whose rows are contiguous in the source, and whose
 * columns are in the destination. Loops 0 to column_loops - 1 number the rows, those up to
 * batch_loops the columns, and the rest the matrices. */
typedef struct dlxi_cuda_transpose {
    uint32_t rows, columns;
    uint32_t column_loops, batch_loops;
    dlxi_cuda_divisor tiles_down, tiles_across;
} dlxi_cuda_transpose;

/* A tile holds 16 KiB, and is at least 128 bytes long in both directions. */
#define DLXI_CUDA_TILE_COLUMNS(size) ((size) == 1 ? 128U : (size) <= 4 ? 64U : 32U)
#define DLXI_CUDA_TILE_ROWS(size) (16384U / (size) / DLXI_CUDA_TILE_COLUMNS(size))

enum { DLXI_CUDA_BOX_ITEMS = 8, DLXI_CUDA_BOX_BYTES = 36 * 1024, DLXI_CUDA_SWIZZLE = 124 };

typedef struct dlxi_cuda_box_axis {
    int64_t dst, src;
    uint32_t extent, length; /* in the tensor, and in a whole box */
    int32_t shared;          /* the stride in shared memory */
    uint32_t in_run;         /* |src| if the axis lies within the source's runs, or else 0 */
    dlxi_cuda_divisor boxes;
} dlxi_cuda_box_axis;

/* Box: a block moves a box of three axes, whose lengths the host chose. In the source the box is
 * equally spaced runs of bytes. In the destination it is lines: a line is a stretch of the `along`
 * axis with the whole of the `group` axis inside, and `across` leads from line to line. */
typedef struct dlxi_cuda_box {
    dlxi_cuda_box_axis group, along, across;
    uint32_t size, store; /* the bytes in an element (at most 8), and in a store */
    int64_t run_stride;
    uint32_t run_pitch; /* in shared memory: run_stride modulo 16, so vectors stay aligned */
    uint32_t swizzle;   /* 0 or DLXI_CUDA_SWIZZLE */
    /* To store, the threads stand in `height` rows of `width`, a row to a line. They step along
     * their lines by `step` elements, or, if a row covers a line, across by `step` lines. */
    dlxi_cuda_divisor width;
    uint32_t height, steps_across, step;
    int32_t shared_step;
    uint64_t dst_step;
    dlxi_cuda_divisor slots;  /* the most vectors that a run can touch */
    dlxi_cuda_divisor groups; /* group.extent */
} dlxi_cuda_box;

typedef struct dlxi_cuda_arguments {
    uint64_t dst, src;
    uint32_t mode, loop_count;
    dlxi_cuda_strided strided; /* each kernel reads its own one of these three */
    dlxi_cuda_transpose transpose;
    dlxi_cuda_box box;
    dlxi_cuda_loop loops[DLXI_CUDA_MAX_LOOPS]; /* the fastest first */
} dlxi_cuda_arguments;
