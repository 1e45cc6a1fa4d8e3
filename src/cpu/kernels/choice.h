/* The table of kernels, and the one function that chooses among them. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../base/target.h"
#include "../tuning.h"
#include "calls.h"
#include "isa.h"
#include "shapes.h"

/* How a kernel goes through its block. */
typedef enum dlxi_order {
    DLXI_IN_TURN,   /* it finishes one row or column before the next */
    DLXI_AT_ONCE,   /* it works on many rows and columns together */
    DLXI_BY_PATTERN /* as block->pattern says. No other kernel gets a block that has one. */
} dlxi_order;

typedef struct dlxi_kernel {
    const char *name;
    dlxi_order order;
    bool (*accepts)(const dlxi_block *block, const dlxi_isa *isa);
    /* The next three are for a block that it accepts. */
    dlxi_granule (*granule)(const dlxi_block *block, const dlxi_isa *isa);
    /* Adds the work for one layer to *work. */
    void (*count)(dlxi_work *work, const dlxi_block *block, const dlxi_isa *isa);
    void (*move)(const dlxi_block *block, const dlxi_isa *isa);
} dlxi_kernel;

/* Of two that cost the same, the earlier is chosen. */
static const dlxi_kernel dlxi_kernels[] = {
    /* One element at a time; it takes any block. */
    {DLXI_SET(name, "elements"), DLXI_SET(order, DLXI_IN_TURN), DLXI_SET(accepts, dlxi_takes_any),
     DLXI_SET(granule, dlxi_one_element), DLXI_SET(count, dlxi_count_elements),
     DLXI_SET(move, dlxi_move_elements)},
    /* The same, for sizes that are no power of two. Each element gets one wider load and store. */
    {DLXI_SET(name, "padded"), DLXI_SET(order, DLXI_IN_TURN), DLXI_SET(accepts, dlxi_can_pad),
     DLXI_SET(granule, dlxi_one_element), DLXI_SET(count, dlxi_count_padded),
     DLXI_SET(move, dlxi_move_padded)},
    /* The same, for elements of a vector or more. */
    {DLXI_SET(name, "wide"), DLXI_SET(order, DLXI_IN_TURN),
     DLXI_SET(accepts, dlxi_has_wide_elements), DLXI_SET(granule, dlxi_one_element),
     DLXI_SET(count, dlxi_count_wide), DLXI_SET(move, dlxi_move_wide)},
    /* One row of elements of 4 or 8 bytes, with any stride. */
    {DLXI_SET(name, "gather"), DLXI_SET(order, DLXI_IN_TURN), DLXI_SET(accepts, dlxi_can_gather),
     DLXI_SET(granule, dlxi_one_element), DLXI_SET(count, dlxi_count_gather),
     DLXI_SET(move, dlxi_gather)},
    /* Each column is one element, repeated. */
    {DLXI_SET(name, "splat"), DLXI_SET(order, DLXI_IN_TURN), DLXI_SET(accepts, dlxi_can_splat),
     DLXI_SET(granule, dlxi_one_element), DLXI_SET(count, dlxi_count_splat),
     DLXI_SET(move, dlxi_splat)},
    /* A few contiguous rows, interleaved into one run. */
    {DLXI_SET(name, "zip"), DLXI_SET(order, DLXI_AT_ONCE), DLXI_SET(accepts, dlxi_can_zip),
     DLXI_SET(granule, dlxi_flat_granule), DLXI_SET(count, dlxi_count_zip),
     DLXI_SET(move, dlxi_zip)},
    /* Contiguous rows, in squares of a segment. */
    {DLXI_SET(name, "transpose"), DLXI_SET(order, DLXI_AT_ONCE),
     DLXI_SET(accepts, dlxi_can_transpose), DLXI_SET(granule, dlxi_square_granule),
     DLXI_SET(count, dlxi_count_squares), DLXI_SET(move, dlxi_transpose)},
    /* The same, along the rows of a flat block: planes to pixels. */
    {DLXI_SET(name, "few_rows"), DLXI_SET(order, DLXI_AT_ONCE),
     DLXI_SET(accepts, dlxi_suits_few_rows), DLXI_SET(granule, dlxi_flat_granule),
     DLXI_SET(count, dlxi_count_few_rows), DLXI_SET(move, dlxi_move_few_rows)},
    /* The same, for many matrices whose sides are both shorter than a segment. */
    {DLXI_SET(name, "tiny"), DLXI_SET(order, DLXI_AT_ONCE), DLXI_SET(accepts, dlxi_has_tiny_layers),
     DLXI_SET(granule, dlxi_one_element), DLXI_SET(count, dlxi_count_tiny),
     DLXI_SET(move, dlxi_move_tiny)},
    /* Contiguous rows, with a store for each line. */
    {DLXI_SET(name, "lines"), DLXI_SET(order, DLXI_AT_ONCE),
     DLXI_SET(accepts, dlxi_can_transpose_lines), DLXI_SET(granule, dlxi_line_granule),
     DLXI_SET(count, dlxi_count_lines), DLXI_SET(move, dlxi_move_lines)},
    /* 5 to 16 planes to pixels, or back, with a line of each plane at a time. */
    {DLXI_SET(name, "exchange"), DLXI_SET(order, DLXI_AT_ONCE),
     DLXI_SET(accepts, dlxi_can_exchange), DLXI_SET(granule, dlxi_exchange_granule),
     DLXI_SET(count, dlxi_count_exchange), DLXI_SET(move, dlxi_move_exchanged)},
    /* Contiguous rows of elements of 3 or 6 bytes. */
    {DLXI_SET(name, "triples"), DLXI_SET(order, DLXI_AT_ONCE),
     DLXI_SET(accepts, dlxi_can_transpose_triples), DLXI_SET(granule, dlxi_triple_granule),
     DLXI_SET(count, dlxi_count_triples), DLXI_SET(move, dlxi_move_triples)},
    /* A pattern of segments. */
    {DLXI_SET(name, "shuffle"), DLXI_SET(order, DLXI_BY_PATTERN),
     DLXI_SET(accepts, dlxi_can_shuffle), DLXI_SET(granule, dlxi_shuffle_granule),
     DLXI_SET(count, dlxi_count_shuffle), DLXI_SET(move, dlxi_shuffle)},
    /* A pattern of lines, with masks. */
    {DLXI_SET(name, "permute"), DLXI_SET(order, DLXI_BY_PATTERN),
     DLXI_SET(accepts, dlxi_can_permute), DLXI_SET(granule, dlxi_permute_granule),
     DLXI_SET(count, dlxi_count_permute), DLXI_SET(move, dlxi_permute)},
};

#define DLXI_ANY_BLOCK_KERNEL (&dlxi_kernels[0])

/* Moves a block with the kernel that the plan chose. The plan is made for whole blocks, so a
 * smaller one at an edge may not suit that kernel, and then goes element by element. */
DLXI_INLINE void dlxi_move_block(const dlxi_isa *isa, const dlxi_kernel *kernel,
                                 const dlxi_block *block) {
    const bool suits = kernel->accepts(block, isa);
    DLX_ASSERT(block->height > 0 && block->width > 0 && (suits || block->pattern == NULL));
    (suits ? kernel : DLXI_ANY_BLOCK_KERNEL)->move(block, isa);
}

/* The tests and the benchmark define this, to force one kernel after the other. */
#ifndef DLXI_COST
#define DLXI_COST(name, estimate) (estimate)
#endif

DLXI_INLINE int64_t dlxi_cost_of(dlxi_work work) {
    return work.loads * DLXI_LOAD_COST + work.shuffles * DLXI_SHUFFLE_COST +
           work.stores * DLXI_STORE_COST + work.loops * DLXI_LOOP_COST;
}

/* The cheapest way that has been found so far to do a whole copy. */
typedef struct dlxi_choice {
    const dlxi_isa *isa;
    int64_t elements;          /* of the copy */
    int64_t cost;              /* of the way, with the planning that it still needs */
    const dlxi_kernel *kernel; /* NULL: none is cheaper than the `cost` that the caller set */
} dlxi_choice;

DLXI_INLINE dlxi_choice dlxi_start_choice(const dlxi_isa *isa, int64_t elements) {
    const int64_t many = 1 << 22; /* for these, planning is free; and no product may overflow */
    const dlxi_choice choice = {isa, DLXI_AT_LEAST(elements, many) ? many : elements, INT64_MAX,
                                NULL};
    return choice;
}

/* Considers doing the copy in blocks like this one, which has `elements` and would take `planning`
 * to prepare. Returns whether a kernel does that more cheaply than *best, and then updates it. */
DLXI_NOINLINE bool dlxi_consider(dlxi_choice *best, const dlxi_block *block, int64_t elements,
                                 int64_t planning) {
    const dlxi_kernel *cheapest = NULL;
    int64_t least = INT64_MAX;
    DLXI_UNROLL
    for (size_t i = 0; i < DLXI_COUNT(dlxi_kernels); i++) {
        const dlxi_kernel *kernel = &dlxi_kernels[i];
        if ((kernel->order == DLXI_BY_PATTERN) != (block->pattern != NULL) ||
            !kernel->accepts(block, best->isa))
            continue;
        dlxi_work work = {0, 0, 0, 0};
        kernel->count(&work, block, best->isa);
        const int64_t cost =
            DLXI_COST(kernel->name, dlxi_cost_of(work) * block->layers.count + 2 * DLXI_CALL_COST);
        if (cost >= least) continue;
        least = cost;
        cheapest = kernel;
    }
    if (cheapest == NULL) return false;
    const int64_t cost = dlxi_divide(least * best->elements, elements) + planning;
    if (cost >= best->cost) return false;
    best->cost = cost;
    best->kernel = cheapest;
    return true;
}

/* The cheapest kernel for a block that has no pattern. */
static const dlxi_kernel *dlxi_choose_kernel(const dlxi_block *block, const dlxi_isa *isa) {
    dlxi_choice best = dlxi_start_choice(isa, 1);
    return dlxi_consider(&best, block, 1, 0) ? best.kernel : DLXI_ANY_BLOCK_KERNEL;
}
