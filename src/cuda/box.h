/* Choosing the box kernel: three axes, how much of each a block takes, and where its threads stand.
 * arguments.h explains the words. */
#pragma once
#include "launch.h"

enum {
    DLXI_CUDA_BOX_SLOTS = (int)DLXI_CUDA_THREADS * DLXI_CUDA_BOX_ITEMS,
    DLXI_CUDA_SMALLEST_BOX = 2048, /* below this, a block would do little but find its place */
    DLXI_CUDA_SECTOR = 32,         /* the unit of a GPU's memory traffic */
    DLXI_CUDA_LINE = 128,          /* and of its caches */
    DLXI_CUDA_WARP = 32            /* threads, and also banks of shared memory */
};

/* What the choice needs beside the kernel's arguments. */
typedef struct dlxi_cuda_runs {
    int64_t count, bytes;
    dlxi_cuda_box_axis *axis; /* from one run to the next; NULL if there is only one */
} dlxi_cuda_runs;

/* Whether the fastest axis is short, and the next continues it in the destination. */
static bool dlxi_cuda_has_group(const dlxi_cuda_nest *nest) {
    const dlxi_cuda_axis *axes = nest->axes;
    return nest->count >= 2 && axes[0].dst == nest->size &&
           axes[0].extent <= DLXI_CUDA_THREADS / 2 && axes[1].dst == axes[0].extent * nest->size;
}

/* Orders the nest's axes as group, along, across and the rest, with stand-ins of extent 1. Across
 * is the source's fastest of those that are left. */
static void dlxi_cuda_pick_axes(dlxi_cuda_nest *nest, bool grouped) {
    const dlxi_cuda_axis no_group = {1, nest->axes[0].dst, 0};
    const dlxi_cuda_axis no_across = {1, 0, 0};
    if (!grouped) {
        nest->axes[nest->count] = no_group;
        dlxi_cuda_bring(nest, 0, nest->count++);
    }
    if (nest->count == 2) nest->axes[nest->count++] = no_across;
    int fastest = 2;
    for (int at = 3; at < nest->count; at++) {
        const int64_t stride = dlxi_cuda_abs(nest->axes[at].src);
        const int64_t best = dlxi_cuda_abs(nest->axes[fastest].src);
        if (stride != 0 && (best == 0 || stride < best)) fastest = at;
    }
    dlxi_cuda_bring(nest, 2, fastest);
}

/* All of an axis if there is room; otherwise a round number, so that boxes meet at whole lines of
 * the cache, or at least at whole sectors. */
static void dlxi_cuda_fit(dlxi_cuda_box_axis *axis, int64_t room, int64_t size) {
    int64_t unit = DLXI_CUDA_LINE / size;
    while (unit > 1 && room % unit * 4 > room) unit /= 2;
    if (room < 1) room = unit = 1;
    axis->length = axis->extent <= room ? axis->extent : (uint32_t)(room - room % unit);
}

/* The axis that is faster in the source gets its length first. If that is `across`, it gets only
 * what makes a good run, and leaves the rest for long lines. */
static void dlxi_cuda_set_lengths(dlxi_cuda_box *box, int64_t bytes) {
    const int64_t size = box->size, room = bytes / size / box->group.extent;
    const int64_t across = dlxi_cuda_abs(box->across.src), along = dlxi_cuda_abs(box->along.src);
    const int64_t good_run = size == 1 ? DLXI_CUDA_LINE : 2 * DLXI_CUDA_LINE;
    box->across.length = 1;
    if (across != 0 && (along == 0 || across < along)) {
        const bool is_short = box->across.extent <= 2 * good_run / across;
        const int64_t wanted = is_short ? box->across.extent : good_run / across;
        const int64_t least = DLXI_CUDA_WARP;
        dlxi_cuda_fit(&box->across, dlxi_cuda_min(wanted > least ? wanted : least, room), size);
    }
    dlxi_cuda_fit(&box->along, room / box->across.length, size);
    if (box->along.length == box->along.extent)
        dlxi_cuda_fit(&box->across, room / box->along.length, size);
}

/* Chains the axes that are contiguous in the source. Fails if more than one other axis is left. */
static bool dlxi_cuda_find_runs(dlxi_cuda_runs *runs, dlxi_cuda_box *box) {
    dlxi_cuda_box_axis *const axes[3] = {&box->group, &box->along, &box->across};
    runs->count = 1;
    runs->bytes = box->size;
    runs->axis = NULL;
    for (int at = 0; at < 3; at++) axes[at]->in_run = 0;
    for (int turn = 0; turn < 3 * 3; turn++) {
        dlxi_cuda_box_axis *axis = axes[turn % 3];
        if (axis->in_run != 0 || dlxi_cuda_abs(axis->src) != runs->bytes) continue;
        axis->in_run = (uint32_t)runs->bytes;
        runs->bytes *= axis->length;
        if (axis->length < axis->extent) break;
    }
    for (int at = 0; at < 3; at++) {
        dlxi_cuda_box_axis *axis = axes[at];
        axis->shared = axis->in_run != 0 ? (int32_t)axis->src : 0;
        if (axis->in_run != 0 || axis->length == 1) continue;
        if (runs->axis == NULL) {
            runs->axis = axis;
            runs->count = axis->length;
        } else if (axis == &box->across) {
            axis->length = 1;
        } else {
            return false;
        }
    }
    return true;
}

/* Gives the runs a pitch at which no two share a vector. Fails if they do not fit a block. */
static bool dlxi_cuda_place_runs(dlxi_cuda_box *box, const dlxi_cuda_runs *runs, int64_t padding) {
    const int64_t vector = DLXI_CUDA_VECTOR, least = runs->bytes + vector - 1;
    const int64_t slots = dlxi_cuda_parts(runs->bytes + vector - box->size, vector);
    const int64_t stride = runs->axis != NULL ? runs->axis->src : 0;
    const int64_t pitch = least + (int64_t)(((uint64_t)stride - (uint64_t)least) % 16) + padding;
    if (runs->count * slots > DLXI_CUDA_BOX_SLOTS ||
        runs->count * pitch + vector > DLXI_CUDA_BOX_BYTES)
        return false;
    box->slots = dlxi_cuda_divisor_of(slots);
    box->run_stride = stride;
    box->run_pitch = (uint32_t)pitch;
    if (runs->axis != NULL) runs->axis->shared = (int32_t)pitch;
    return true;
}

/* Narrow elements are stored as words, if every line is aligned words. */
static uint32_t dlxi_cuda_box_store(const dlxi_cuda_box *box, const dlxi_cuda_nest *nest) {
    const uint64_t group = (uint64_t)box->group.extent * box->size;
    const uint64_t bits =
        dlxi_cuda_dst_bits(nest, 2) | group * box->along.length | group * box->along.extent;
    return box->size < 4 && box->group.dst == box->size && bits % 4 == 0 ? 4 : box->size;
}

static void dlxi_cuda_stand_threads(dlxi_cuda_box *box) {
    const uint32_t count = box->store / box->size, group = box->group.extent;
    const uint32_t stores = group * box->along.length / count;
    uint32_t width = stores;
    box->steps_across = stores <= DLXI_CUDA_THREADS;
    if (box->steps_across) {
        box->height = DLXI_CUDA_THREADS / width;
        box->step = box->height;
    } else {
        /* A row covers whole groups, and if it can, whole sectors. */
        uint32_t period = group;
        for (uint32_t part = count; part > 1 && period % 2 == 0; part /= 2) period /= 2;
        while (period * box->store % DLXI_CUDA_SECTOR != 0 && period * 2 <= DLXI_CUDA_THREADS)
            period *= 2;
        /* Fewer threads to a line take more steps, over which the start of a line is shared. */
        for (width = DLXI_CUDA_THREADS, box->height = 1;
             width > DLXI_CUDA_WARP && width >= 2 * period && stores < 8 * width &&
             box->height * 2 <= box->across.length;
             width /= 2)
            box->height *= 2;
        width -= width % period;
        box->step = width * count;
    }
    box->width = dlxi_cuda_divisor_of(width);
}

/* The most turns that any bank of shared memory takes to serve the first warp's first load. */
static int dlxi_cuda_bank_turns(const dlxi_cuda_box *box, uint32_t swizzle) {
    const uint32_t count = box->store / box->size, group = box->group.extent;
    uint32_t words[DLXI_CUDA_WARP];
    int turns[DLXI_CUDA_WARP] = {0}, most = 1;
    for (uint32_t thread = 0; thread < DLXI_CUDA_WARP; thread++) {
        const uint32_t line = thread / box->width.value, at = thread % box->width.value * count;
        const uint32_t offset = line * (uint32_t)box->across.shared +
                                at / group * (uint32_t)box->along.shared +
                                at % group * (uint32_t)box->group.shared;
        uint32_t first = 0; /* threads that want the same word share a turn */
        words[thread] = (offset ^ (offset / 32 & swizzle)) / 4;
        while (words[first] != words[thread]) first++;
        if (first == thread && ++turns[words[thread] % DLXI_CUDA_WARP] > most) most++;
    }
    return most;
}

/* Pads the runs, or failing that swizzles them, until few threads of a warp wait for one bank. */
static void dlxi_cuda_spread_banks(dlxi_cuda_box *box, const dlxi_cuda_runs *runs) {
    const int good = box->store > box->size ? 2 : 4; /* a packed store takes several loads */
    const int paddings = runs->axis != NULL ? 4 : 1;
    int fewest = DLXI_CUDA_WARP + 1, best = 0;
    for (int way = 0; way < 2 * paddings && fewest > good; way++) {
        if (!dlxi_cuda_place_runs(box, runs, (int64_t)(way % paddings) * DLXI_CUDA_VECTOR))
            continue;
        const int turns = dlxi_cuda_bank_turns(box, way < paddings ? 0 : DLXI_CUDA_SWIZZLE);
        if (turns < fewest) best = way;
        if (turns < fewest) fewest = turns;
    }
    (void)dlxi_cuda_place_runs(box, runs, (int64_t)(best % paddings) * DLXI_CUDA_VECTOR);
    box->swizzle = best < paddings ? 0 : DLXI_CUDA_SWIZZLE;
}

/* Finds the largest box that a block can hold. Fails if its runs or the whole would be too small.
 */
static bool dlxi_cuda_shape_box(dlxi_cuda_box *box, dlxi_cuda_runs *runs) {
    for (int64_t bytes = (int64_t)(DLXI_CUDA_BOX_SLOTS - 2) * DLXI_CUDA_VECTOR;
         bytes >= DLXI_CUDA_SMALLEST_BOX; bytes -= bytes / 16) {
        dlxi_cuda_set_lengths(box, bytes);
        if (!dlxi_cuda_find_runs(runs, box) || runs->bytes < DLXI_CUDA_SECTOR) return false;
        if (dlxi_cuda_place_runs(box, runs, 0))
            return runs->count * runs->bytes >= DLXI_CUDA_SMALLEST_BOX;
    }
    return false;
}

static bool dlxi_cuda_choose_box(dlxi_cuda_launch *launch, const dlxi_cuda_nest *given,
                                 bool grouped) {
    if (given->count == 0 || given->size > 8 || (grouped && !dlxi_cuda_has_group(given)))
        return false;
    dlxi_cuda_nest nest = *given;
    dlxi_cuda_box *box = &launch->arguments.box;
    dlxi_cuda_box_axis *const axes[3] = {&box->group, &box->along, &box->across};
    dlxi_cuda_runs runs;
    dlxi_cuda_pick_axes(&nest, grouped);
    box->size = (uint32_t)nest.size;
    for (int at = 0; at < 3; at++) {
        axes[at]->dst = nest.axes[at].dst;
        axes[at]->src = nest.axes[at].src;
        axes[at]->length = axes[at]->extent = (uint32_t)nest.axes[at].extent;
    }
    if (!dlxi_cuda_shape_box(box, &runs)) return false;
    box->store = dlxi_cuda_box_store(box, &nest);
    dlxi_cuda_stand_threads(box);
    dlxi_cuda_spread_banks(box, &runs);
    const int64_t shared_step = box->steps_across
                                    ? (int64_t)box->step * box->across.shared
                                    : (int64_t)(box->step / box->group.extent) * box->along.shared;
    box->shared_step = (int32_t)shared_step;
    box->dst_step = box->step * (uint64_t)(box->steps_across ? box->across.dst : box->group.dst);
    box->groups = dlxi_cuda_divisor_of(box->group.extent);
    box->along.boxes = dlxi_cuda_divisor_of(dlxi_cuda_parts(box->along.extent, box->along.length));
    box->across.boxes =
        dlxi_cuda_divisor_of(dlxi_cuda_parts(box->across.extent, box->across.length));
    launch->kernel = DLXI_CUDA_BOX;
    launch->blocks = (uint32_t)dlxi_cuda_add_loops(launch, &nest, 3) * box->along.boxes.value *
                     box->across.boxes.value;
    return true;
}
