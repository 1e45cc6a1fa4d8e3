/* Planning a launch of the box kernel: which three loops make the box, how long it is along each,
 * and how a block's threads are arranged. kernels/arguments.h defines box, run, line, group, along
 * and across. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../plan/nest.h"
#include "../kernels/arguments.h"
#include "launch.h"
#include "loops.h"

enum {
    DLXI_CUDA_BOX_SLOTS = (int)DLXI_CUDA_THREADS * DLXI_CUDA_BOX_ITEMS, /* vectors a block loads */
    DLXI_CUDA_SMALLEST_BOX = 2048, /* bytes; a smaller box costs more to locate than to copy */
    DLXI_CUDA_CACHE_LINE = 128     /* bytes */
};

/* The runs of one box in the source: how many, and the bytes in each. */
typedef struct dlxi_cuda_runs {
    int64_t count, bytes;
    dlxi_cuda_box_loop *loop; /* steps from one run to the next; NULL if there is only one */
} dlxi_cuda_runs;

/* Whether the innermost loop can be the group: it is short, and it and the next loop are together
 * contiguous in the destination. */
static bool dlxi_cuda_has_group(const dlxi_nest *nest) {
    const dlxi_loop *loops = nest->loops;
    return nest->depth >= 2 && loops[0].dst_stride == nest->size &&
           loops[0].count <= DLXI_CUDA_THREADS / 2 &&
           loops[1].dst_stride == loops[0].count * nest->size;
}

/* Orders the nest's loops as group, along, across and the rest. A missing group or across becomes a
 * loop of one step. Across is the remaining loop with the smallest source stride other than 0. */
static void dlxi_cuda_pick_loops(dlxi_nest *nest, bool grouped) {
    const dlxi_loop no_group = {1, 0, nest->loops[0].dst_stride};
    const dlxi_loop no_across = {1, 0, 0};
    if (!grouped) {
        nest->loops[nest->depth] = no_group;
        dlxi_cuda_move_loop(nest, 0, nest->depth++);
    }
    if (nest->depth == 2) nest->loops[nest->depth++] = no_across;
    int fastest = 2;
    for (int at = 3; at < nest->depth; at++) {
        const int64_t stride = (int64_t)dlxi_magnitude(nest->loops[at].src_stride);
        const int64_t best = (int64_t)dlxi_magnitude(nest->loops[fastest].src_stride);
        if (stride != 0 && (best == 0 || stride < best)) fastest = at;
    }
    dlxi_cuda_move_loop(nest, 2, fastest);
}

/* Sets a loop's length in the box to at most `room` steps. If the whole loop does not fit, the
 * length is rounded down by at most a quarter, so that boxes meet at the edge of a cache line or of
 * a sector where they can. */
static void dlxi_cuda_fit(dlxi_cuda_box_loop *loop, int64_t room, int64_t size) {
    int64_t unit = DLXI_CUDA_CACHE_LINE / size;
    while (unit > 1 && room % unit * 4 > room) unit /= 2;
    if (room < 1) room = unit = 1;
    loop->length = loop->count <= room ? loop->count : (uint32_t)(room - room % unit);
}

/* Shares a box of `bytes` between along and across. The loop with the smaller source stride gets
 * its length first. If that is across, it takes only enough to make the runs efficient to read,
 * which leaves the rest for long lines. */
static void dlxi_cuda_set_lengths(dlxi_cuda_box *box, int64_t bytes) {
    const int64_t size = box->size, room = bytes / size / box->group.count;
    const int64_t across = (int64_t)dlxi_magnitude(box->across.src_stride),
                  along = (int64_t)dlxi_magnitude(box->along.src_stride);
    const int64_t good_run = size == 1 ? DLXI_CUDA_CACHE_LINE : 2 * DLXI_CUDA_CACHE_LINE;
    box->across.length = 1;
    if (across != 0 && (along == 0 || across < along)) {
        const bool is_short = box->across.count < 2 * good_run / across;
        const int64_t wanted = is_short ? box->across.count : good_run / across;
        const int64_t least = DLXI_CUDA_WARP;
        dlxi_cuda_fit(&box->across, dlxi_min(wanted > least ? wanted : least, room), size);
    }
    dlxi_cuda_fit(&box->along, room / box->across.length, size);
    if (box->along.length == box->along.count)
        dlxi_cuda_fit(&box->across, room / box->along.length, size);
}

/* Finds the runs, by joining the loops that are contiguous in the source. One other loop may step
 * from run to run. If across is a second such loop, its length is cut to 1; if another is, this
 * returns false. */
static bool dlxi_cuda_find_runs(dlxi_cuda_runs *runs, dlxi_cuda_box *box) {
    dlxi_cuda_box_loop *const loops[3] = {&box->group, &box->along, &box->across};
    runs->count = 1;
    runs->bytes = box->size;
    runs->loop = NULL;
    for (int at = 0; at < 3; at++) loops[at]->in_run = 0;
    for (int turn = 0; turn < 3 * 3; turn++) {
        dlxi_cuda_box_loop *loop = loops[turn % 3];
        if (loop->in_run != 0 || (int64_t)dlxi_magnitude(loop->src_stride) != runs->bytes) continue;
        loop->in_run = (uint32_t)runs->bytes;
        runs->bytes *= loop->length;
        if (loop->length < loop->count) break;
    }
    for (int at = 0; at < 3; at++) {
        dlxi_cuda_box_loop *loop = loops[at];
        loop->shared = loop->in_run != 0 ? (int32_t)loop->src_stride : 0;
        if (loop->in_run != 0 || loop->length == 1) continue;
        if (runs->loop == NULL) {
            runs->loop = loop;
            runs->count = loop->length;
        } else if (loop == &box->across) {
            loop->length = 1;
        } else {
            return false;
        }
    }
    return true;
}

/* Spaces the runs in shared memory so that no two share a vector, with `padding` more bytes between
 * them. Returns false if a block cannot load or hold that much. */
static bool dlxi_cuda_place_runs(dlxi_cuda_box *box, const dlxi_cuda_runs *runs, int64_t padding) {
    const int64_t vector = DLXI_CUDA_VECTOR, least = runs->bytes + vector - 1;
    const int64_t slots = dlxi_divide_up(runs->bytes + vector - box->size, vector);
    const int64_t stride = runs->loop != NULL ? runs->loop->src_stride : 0;
    const int64_t pitch = least + (int64_t)(((uint64_t)stride - (uint64_t)least) % 16) + padding;
    if (runs->count * slots > DLXI_CUDA_BOX_SLOTS ||
        runs->count * pitch + vector > DLXI_CUDA_BOX_BYTES)
        return false;
    box->slots = dlxi_cuda_divisor_of(slots);
    box->run_stride = stride;
    box->run_pitch = (uint32_t)pitch;
    if (runs->loop != NULL) runs->loop->shared = (int32_t)pitch;
    return true;
}

/* Sets store and has_edges. Elements of 1 or 2 bytes in contiguous lines are stored 4 bytes at a
 * time. Where a line may start or end within those 4 bytes, its edges are stored one by one, which
 * only a long line repays. */
static void dlxi_cuda_choose_store(dlxi_cuda_box *box, const dlxi_nest *nest) {
    const uint64_t group = (uint64_t)box->group.count * box->size, line = group * box->along.length;
    const bool aligned = (dlxi_cuda_dst_bits(nest, 2) | line | group * box->along.count) % 4 == 0;
    const bool packed = box->size < 4 && box->group.dst_stride == box->size &&
                        (aligned || line >= DLXI_CUDA_CACHE_LINE);
    box->store = packed ? 4 : box->size;
    box->has_edges = packed && !aligned;
}

/* Sets width, height, step and steps_across. */
static void dlxi_cuda_arrange_threads(dlxi_cuda_box *box) {
    const uint32_t count = box->store / box->size, group = box->group.count;
    const uint32_t stores = group * box->along.length / count;
    uint32_t width = stores;
    box->steps_across = stores <= DLXI_CUDA_THREADS;
    if (box->steps_across) {
        uint32_t alike = 1; /* lines that are this many apart are aligned alike */
        while (alike * (uint64_t)box->across.dst_stride % box->store != 0) alike *= 2;
        box->height = DLXI_CUDA_THREADS / width;
        box->step = box->height < alike ? alike : box->height - box->height % alike;
        if (box->height > box->step) box->height = box->step;
    } else {
        /* The width is a multiple of `period`, so that a row of threads covers whole groups and, if
         * possible, whole sectors. */
        uint32_t period = group;
        for (uint32_t part = count; part > 1 && period % 2 == 0; part /= 2) period /= 2;
        while (period * box->store % DLXI_CUDA_SECTOR != 0 && period * 2 <= DLXI_CUDA_THREADS)
            period *= 2;
        /* Starting a line has a fixed cost for each thread. So narrow the rows until a thread makes
         * about 8 stores in each line. */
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

/* Measures bank conflicts in the first warp's first load from shared memory. A bank serves one word
 * in a turn; this returns the turns that the busiest bank takes. */
static int dlxi_cuda_bank_turns(const dlxi_cuda_box *box, uint32_t swizzle) {
    const uint32_t count = box->store / box->size, group = box->group.count;
    uint32_t words[DLXI_CUDA_WARP];
    int turns[DLXI_CUDA_WARP] = {0}, most = 1;
    for (uint32_t thread = 0; thread < DLXI_CUDA_WARP; thread++) {
        const uint32_t line = thread / box->width.value, at = thread % box->width.value * count;
        const uint32_t offset = line * (uint32_t)box->across.shared +
                                at / group * (uint32_t)box->along.shared +
                                at % group * (uint32_t)box->group.shared;
        uint32_t first = 0; /* threads that read the same word share a turn */
        words[thread] = (offset ^ (offset / 32 & swizzle)) / 4;
        while (words[first] != words[thread]) first++;
        if (first == thread && ++turns[words[thread] % DLXI_CUDA_WARP] > most) most++;
    }
    return most;
}

/* Reduces bank conflicts. Tries each padding between the runs, first without the swizzle and then
 * with it, and stops at the first that is good enough. Otherwise it keeps the best. */
static void dlxi_cuda_spread_banks(dlxi_cuda_box *box, const dlxi_cuda_runs *runs) {
    const int good = box->store > box->size ? 2 : 4; /* a packed store takes several loads */
    const int paddings = runs->loop != NULL ? 4 : 1;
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

/* Finds the largest box that a block can hold. Returns false if the box, or its runs, would be too
 * small to be efficient. */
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

/* Returns false if the nest does not suit the box kernel. `grouped` makes the innermost loop the
 * group; otherwise there is no group. */
static bool dlxi_cuda_choose_box(dlxi_cuda_launch *launch, const dlxi_nest *given, bool grouped) {
    if (given->depth == 0 || given->size > 8 || (grouped && !dlxi_cuda_has_group(given)))
        return false;
    dlxi_nest nest = *given;
    dlxi_cuda_box *box = &launch->arguments.box;
    dlxi_cuda_box_loop *const loops[3] = {&box->group, &box->along, &box->across};
    dlxi_cuda_runs runs;
    dlxi_cuda_pick_loops(&nest, grouped);
    box->size = (uint32_t)nest.size;
    for (int at = 0; at < 3; at++) {
        loops[at]->dst_stride = nest.loops[at].dst_stride;
        loops[at]->src_stride = nest.loops[at].src_stride;
        loops[at]->length = loops[at]->count = (uint32_t)nest.loops[at].count;
    }
    if (!dlxi_cuda_shape_box(box, &runs)) return false;
    dlxi_cuda_choose_store(box, &nest);
    dlxi_cuda_arrange_threads(box);
    dlxi_cuda_spread_banks(box, &runs);
    const int64_t shared_step = box->steps_across
                                    ? (int64_t)box->step * box->across.shared
                                    : (int64_t)(box->step / box->group.count) * box->along.shared;
    box->shared_step = (int32_t)shared_step;
    box->dst_step =
        box->step * (uint64_t)(box->steps_across ? box->across.dst_stride : box->group.dst_stride);
    box->groups = dlxi_cuda_divisor_of(box->group.count);
    box->along.boxes = dlxi_cuda_divisor_of(dlxi_divide_up(box->along.count, box->along.length));
    box->across.boxes = dlxi_cuda_divisor_of(dlxi_divide_up(box->across.count, box->across.length));
    launch->kernel = DLXI_CUDA_BOX;
    launch->blocks = (uint32_t)dlxi_cuda_add_loops(launch, &nest, 3) * box->along.boxes.value *
                     box->across.boxes.value;
    return true;
}
