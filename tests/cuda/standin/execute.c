/* Running a kernel: block by block, and each warp as far as the next barrier. Within a warp, the
 * threads that are earliest in the code go first, which brings them together again after a branch.
 */
#include "machine.h"

#include <limits.h>

enum { MOST_THREADS = 256, MOST_SHARED = 48 * 1024, DONE = INT_MAX };

#define ACTIVE_LANES(mask)                                                                         \
    for (int lane = 0; lane < WARP; lane++)                                                        \
        if ((mask) >> lane & 1)

typedef struct warp {
    uint64_t (*registers)[WARP];
    int next[WARP];
    uint32_t at_barrier;
} warp;

typedef struct block {
    const kernel *kernel;
    const uint8_t *parameters;
    int device;
    /* A phase is the time between two barriers. No two blocks share a phase number. */
    uint32_t first_phase, phase;
    uint8_t shared[MOST_SHARED];
    uint32_t written_in[MOST_SHARED];
    uint8_t written_by[MOST_SHARED];
} block;

static uint8_t *shared_bytes(block *b, uint8_t thread, uint64_t offset, size_t size, bool writes) {
    if (offset >= b->kernel->shared_bytes || offset + size > b->kernel->shared_bytes) {
        fault("%s goes outside its shared memory", b->kernel->name);
        return NULL;
    }
    for (size_t at = offset; at < offset + size; at++) {
        if (b->written_in[at] == b->phase && b->written_by[at] != thread)
            fault("two threads of %s race for shared memory", b->kernel->name);
        if (!writes && b->written_in[at] < b->first_phase)
            fault("%s reads shared memory that was never written", b->kernel->name);
        if (writes) b->written_in[at] = b->phase;
        if (writes) b->written_by[at] = thread;
    }
    return b->shared + offset;
}

/* NULL after a fault. */
static uint8_t *locate(block *b, const instruction *code, uint8_t thread, uint64_t address,
                       size_t size) {
    const bool writes = code->opcode == ST;
    if (address % size != 0)
        fault("%s makes a misaligned access: %s", b->kernel->name, code->text);
    else if (code->modifier == SHARED)
        return shared_bytes(b, thread, address, size, writes);
    else if (code->modifier == GLOBAL)
        return kernel_may_touch(b->device, address, size, writes) ? (uint8_t *)address : NULL;
    else if (code->modifier == PARAM && !writes && address < b->kernel->parameter_bytes)
        return (uint8_t *)(uintptr_t)b->parameters + address;
    else
        fault("%s makes an access that cannot be interpreted: %s", b->kernel->name, code->text);
    return NULL;
}

/* The lanes of `mask` that are the first to touch their unit of memory. */
static uint32_t distinct(const uint64_t *addresses, uint32_t mask, unsigned unit_bits) {
    uint32_t firsts = 0;
    ACTIVE_LANES(mask) {
        int other = lane - 1;
        while (other >= 0 &&
               !((firsts >> other & 1) && (addresses[other] ^ addresses[lane]) >> unit_bits == 0))
            other--;
        if (other < 0) firsts |= 1U << lane;
    }
    return firsts;
}

/* Shared memory serves 128 bytes a turn, one word from each bank; wide accesses go in parts. */
static void count_turns(const uint64_t *addresses, uint32_t mask, size_t size) {
    const int together = size <= 4 ? WARP : 128 / (int)size;
    for (int first = 0; first < WARP; first += together) {
        const uint32_t part =
            distinct(addresses, mask & UINT32_MAX >> (WARP - together) << first, 2);
        int turns[WARP] = {0}, most = 0;
        ACTIVE_LANES(part) if (++turns[addresses[lane] / 4 % WARP] > most) most++;
        counts.shared_turns += most;
    }
    counts.shared_accesses++;
}

static void count_access(const instruction *code, const uint64_t *addresses, uint32_t mask,
                         size_t size) {
    if (code->modifier == SHARED) count_turns(addresses, mask, size);
    if (code->modifier != GLOBAL) return;
    const bool loads = code->opcode == LD;
    *(loads ? &counts.loads : &counts.stores) += 1;
    *(loads ? &counts.load_bytes : &counts.store_bytes) += __builtin_popcount(mask) * (long)size;
    *(loads ? &counts.load_sectors : &counts.store_sectors) +=
        __builtin_popcount(distinct(addresses, mask, 5));
}

/* The host is little-endian, as GPUs are. */
static void access_memory(block *b, warp *w, const instruction *code, uint32_t mask) {
    const bool loads = code->opcode == LD;
    const operand *values = &code->operands[loads ? 0 : 1];
    const operand *place = &code->operands[loads ? code->vector : 0];
    const size_t width = (size_t)code->type.bits / 8, size = width * (size_t)code->vector;
    uint64_t addresses[WARP];
    if (code->type.is_signed) fault("cannot interpret: %s", code->text);
    ACTIVE_LANES(mask) {
        addresses[lane] = w->registers[place->reg][lane] + place->constant;
        if (code->modifier == SHARED) addresses[lane] &= UINT32_MAX;
        uint8_t *bytes =
            locate(b, code, (uint8_t)w->registers[THREAD_REGISTER][lane], addresses[lane], size);
        for (int part = 0; bytes != NULL && part < code->vector; part++, bytes += width) {
            uint64_t *reg = &w->registers[values[part].reg][lane];
            uint64_t value = loads ? 0 : *reg + values[part].constant;
            if (loads) memcpy(&value, bytes, width);
            if (loads) *reg = value;
            if (!loads) memcpy(bytes, &value, width);
        }
    }
    count_access(code, addresses, mask, size);
}

static void calculate(warp *w, const instruction *code, uint32_t mask) {
    uint64_t inputs[3][WARP], result[WARP], *target = w->registers[code->operands[0].reg];
    for (int input = 0; input < 3; input++) {
        const operand from = code->operands[1 + input];
        const uint64_t *values = w->registers[from.reg];
        for (int lane = 0; lane < WARP; lane++) inputs[input][lane] = values[lane] + from.constant;
    }
    compute(mask == UINT32_MAX ? target : result, code, inputs);
    if (mask != UINT32_MAX) ACTIVE_LANES(mask) target[lane] = result[lane];
}

/* Runs the lanes of `together` from `at` until they jump, stop, or reach `until`. */
static void run_stretch(block *b, warp *w, uint32_t together, int at, int until) {
    for (; at != until; at++) {
        instruction *code = &b->kernel->code[at];
        uint32_t mask = together;
        if (code->guard != 0) ACTIVE_LANES(together)
        if ((w->registers[code->guard][lane] != 0) == code->negated) mask ^= 1U << lane;
        counts.instructions++;
        if (mask != 0 || code->opcode == BRA) code->executed = true;
        if (mask == 0) continue;
        if (code->opcode < LD) {
            calculate(w, code, mask);
        } else if (code->opcode <= ST) {
            access_memory(b, w, code, mask);
        } else {
            ACTIVE_LANES(together) w->next[lane] = at + 1;
            if (code->opcode == BRA)
                ACTIVE_LANES(mask) w->next[lane] = (int)code->operands[0].constant;
            if (code->opcode == RET) ACTIVE_LANES(mask) w->next[lane] = DONE;
            if (code->opcode == BAR) w->at_barrier |= mask;
            return;
        }
    }
    ACTIVE_LANES(together) w->next[lane] = at;
}

static int earliest(const warp *w, uint32_t among) {
    int at = DONE;
    ACTIVE_LANES(among) if (w->next[lane] < at) at = w->next[lane];
    return at;
}

/* Returns how many of its threads wait at a barrier. */
static int run_warp(block *b, warp *w) {
    w->at_barrier = 0;
    for (int at; (at = earliest(w, ~w->at_barrier)) != DONE;) {
        uint32_t together = 0;
        ACTIVE_LANES(~w->at_barrier) together |= (uint32_t)(w->next[lane] == at) << lane;
        run_stretch(b, w, together, at, earliest(w, ~w->at_barrier & ~together));
    }
    return __builtin_popcount(w->at_barrier);
}

static void run_block(block *b, warp *warps, uint32_t number) {
    const int count = b->kernel->threads / WARP;
    for (int index = 0; index < count; index++) {
        ACTIVE_LANES(UINT32_MAX) {
            warps[index].registers[THREAD_REGISTER][lane] = (uint64_t)index * WARP + (uint64_t)lane;
            warps[index].registers[BLOCK_REGISTER][lane] = number;
            warps[index].next[lane] = 0;
        }
    }
    b->first_phase = b->phase + 1;
    for (int waiting = 1; waiting != 0;) {
        b->phase++;
        waiting = 0;
        for (int index = 0; index < count; index++) waiting += run_warp(b, &warps[index]);
        if (waiting != 0 && waiting != b->kernel->threads)
            fault("only some threads of %s reach a barrier", b->kernel->name);
    }
}

static launch_observer *interceptor;

void standin_intercept(launch_observer *observer) { interceptor = observer; }

void run_kernel(const kernel *program, int device, uint32_t blocks, const void *parameters) {
    enum { MOST_REGISTERS = 4096 };
    static block b;
    static uint64_t registers[MOST_THREADS / WARP][MOST_REGISTERS][WARP];
    warp warps[MOST_THREADS / WARP];
    if (program->threads > MOST_THREADS || program->registers > MOST_REGISTERS ||
        program->shared_bytes > MOST_SHARED)
        abort();
    if (interceptor != NULL) {
        interceptor(program->name, blocks, parameters, program->parameter_bytes);
        return;
    }
    b.kernel = program;
    b.parameters = parameters;
    b.device = device;
    for (int index = 0; index < MOST_THREADS / WARP; index++)
        warps[index].registers = registers[index];
    /* Backwards, since nothing may depend on the order of the blocks. */
    while (blocks > 0) run_block(&b, warps, --blocks);
}
