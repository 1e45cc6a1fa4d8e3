/* The kernels of dlx_cuda.h. tools/ptx.py compiles them into ptx.h, with clang and without CUDA's
 * headers. arguments.h describes each family of kernels.
 *
 * A parameter named `size` is the bytes in an element, and one named `store` is the bytes in a
 * store. Both are constants after inlining, so loops over them unroll and arrays stay in registers.
 *
 * The host has checked every alignment. No kernel touches a byte outside the two views'
 * elements. */
#include "arguments.h"

#define INLINED __attribute__((always_inline))
#define INLINE static inline __attribute__((device)) INLINED
#define SHARED static __attribute__((shared, aligned(128)))
#define GLOBAL(type, address) (*(__attribute__((address_space(1))) type *)(address))
#define EACH(index, count)                                                                         \
    _Pragma("clang loop unroll(full)") for (uint32_t index = 0; index < (count); index++)
#define ROLLED _Pragma("nounroll")

typedef uint32_t pair __attribute__((ext_vector_type(2)));
typedef uint32_t vector __attribute__((ext_vector_type(4)));
typedef const dlxi_cuda_arguments *arguments;

enum : uint32_t { THREADS = DLXI_CUDA_THREADS, ITEMS = DLXI_CUDA_ITEMS, VECTOR = DLXI_CUDA_VECTOR };

/* ---- Helpers */

INLINE uint32_t block(void) { return __nvvm_read_ptx_sreg_ctaid_x(); }
INLINE uint32_t thread(void) {
    const uint32_t number = __nvvm_read_ptx_sreg_tid_x();
    __builtin_assume(number < THREADS);
    return number;
}
INLINE uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

/* Leaves the quotient in *number, and returns the remainder. */
INLINE uint32_t divide(uint32_t *number, const dlxi_cuda_divisor *by) {
    const uint32_t whole = *number;
    *number = (__nvvm_mulhi_ui(whole, by->magic) + whole) >> by->shift;
    return whole - *number * by->value;
}

typedef struct place {
    uint64_t dst, src;
    uint32_t number; /* the element's number within the loops that are not yet walked */
} place;

INLINE void advance(place *at, const dlxi_cuda_loop *loop, uint64_t steps) {
    at->dst += steps * loop->dst_stride;
    at->src += steps * loop->src_stride;
}

/* For the loops from `first` to below `end`, takes each loop's index out of a place's number, and
 * advances its addresses by that many strides. */
INLINE void walk(place *places, uint32_t count, arguments a, uint32_t first, uint32_t end) {
    ROLLED for (uint32_t number = first; number < end; number++) {
        const dlxi_cuda_loop *loop = &a->loops[number];
        EACH(i, count) advance(&places[i], loop, divide(&places[i].number, &loop->count));
    }
}

/* An element is held in the low bytes of a vector. */
INLINE vector load(uint64_t address, uint32_t size) {
    vector value = 0;
    if (size == 1) value.x = GLOBAL(uint8_t, address);
    if (size == 2) value.x = GLOBAL(uint16_t, address);
    if (size == 4) value.x = GLOBAL(uint32_t, address);
    if (size == 8) value.xy = GLOBAL(pair, address);
    if (size == 16) value = GLOBAL(vector, address);
    return value;
}

INLINE void save(uint64_t address, vector value, uint32_t size) {
    if (size == 1) GLOBAL(uint8_t, address) = value.x;
    if (size == 2) GLOBAL(uint16_t, address) = value.x;
    if (size == 4) GLOBAL(uint32_t, address) = value.x;
    if (size == 8) GLOBAL(pair, address) = value.xy;
    if (size == 16) GLOBAL(vector, address) = value;
}

INLINE vector load_shared(const uint8_t *address, uint32_t size) {
    vector value = 0;
    if (size == 1) value.x = *address;
    if (size == 2) value.x = *(const uint16_t *)address;
    if (size == 4) value.x = *(const uint32_t *)address;
    if (size == 8) value.xy = *(const pair *)address;
    if (size == 16) value = *(const vector *)address;
    return value;
}

INLINE void save_shared(uint8_t *address, uint32_t value, uint32_t size) {
    if (size == 1) *address = value;
    if (size == 2) *(uint16_t *)address = value;
    if (size == 4) *(uint32_t *)address = value;
}

/* Makes each byte 0 or 1. Adding 0x7f to the low seven bits carries into the top bit unless they
 * are all 0, so after the OR the top bit says whether the byte is not 0. */
INLINE vector normalize(vector bytes) {
    return ((bytes | ((bytes & 0x7f7f7f7fU) + 0x7f7f7f7fU)) >> 7) & 0x01010101U;
}

INLINE void normalize_all(vector *values, uint32_t count, arguments a) {
    if (a->mode == DLXI_CUDA_NORMALIZE) EACH(i, count) values[i] = normalize(values[i]);
}

/* Joins store / size elements into the value of one store. */
INLINE vector pack(const vector *parts, uint32_t size, uint32_t store) {
    vector value = parts[0];
    if (store == 2 * size) value.x = __nvvm_prmt(parts[0].x, parts[1].x, 0x5410);
    if (store == 4 * size)
        value.x = __nvvm_prmt(__nvvm_prmt(parts[0].x, parts[1].x, 0x40),
                              __nvvm_prmt(parts[2].x, parts[3].x, 0x40), 0x5410);
    return value;
}

/* ---- Strided: any layout; at full speed where both sides have the same fastest axis */

INLINE vector reverse(vector value, uint32_t element_size) {
    const uint32_t order = element_size == 1 ? 0x0123 : element_size == 2 ? 0x1032 : 0x3210;
    vector result = element_size == 8 ? value.zwxy : value.wzyx;
    EACH(i, 4) result[i] = __nvvm_prmt(result[i], 0, order);
    return result;
}

/* Loads the values of a thread's next `items` stores, which are then in flight together. */
INLINE void load_items(vector *values, place *at, arguments a, uint32_t items, uint32_t size,
                       uint32_t store) {
    EACH(i, items) {
        vector parts[4];
        EACH(k, store / size) parts[k] = load(at->src + k * a->strided.step, size);
        values[i] = pack(parts, size, store);
        at->src += a->strided.src_jump;
    }
}

INLINE void move_items(place *at, arguments a, uint32_t items, uint32_t size, uint32_t store) {
    const dlxi_cuda_strided *s = &a->strided;
    vector values[2 * ITEMS];
    load_items(values, at, a, items, size, store);
    if (size == VECTOR && s->reverse != 0)
        EACH(i, items) values[i] = reverse(values[i], s->reverse);
    if (store > 1) normalize_all(values, items, a);
    EACH(i, items) {
        /* A single byte is normalised in one instruction, which costs less than a branch. */
        if (store == 1) values[i].x = least(values[i].x, a->mode == DLXI_CUDA_NORMALIZE ? 1 : 255);
        save(at->dst, values[i], store);
        at->dst += s->dst_jump;
    }
}

/* Calls `batch` with constant counts that add up to `left`. Narrow stores go in larger batches, to
 * keep enough bytes in flight. A thread is given no more than one batch of 8 or 16-byte stores. */
template <typename function> INLINE void in_batches(uint32_t left, uint32_t store, function batch) {
    const uint32_t most = store < 4 ? 2 * ITEMS : ITEMS;
    if (store <= 4) ROLLED for (; left >= most; left -= most) batch(most);
    if (store != 4 && left >= ITEMS) {
        batch(ITEMS);
        left -= ITEMS;
    }
    ROLLED for (; left > 0; left--) batch(1);
}

INLINE void scan(place at, arguments a, uint32_t count, uint32_t size) {
    vector values[2 * ITEMS], all = 0;
    in_batches(count, size, [&](uint32_t items) INLINED {
        load_items(values, &at, a, items, size, size);
        EACH(i, items) all |= values[i];
    });
    if ((all.x | all.y | all.z | all.w) & 0xfefefefeU) save(a->dst, all, size);
}

INLINE void strided(arguments a, uint32_t size, uint32_t store) {
    const dlxi_cuda_strided *s = &a->strided;
    uint32_t slab = block() * THREADS + thread();
    if (slab >= s->threads) return;
    /* A slab may start at any number. Its threads are rotated so that each warp still starts at a
     * sector of a dense destination. */
    uint32_t first = divide(&slab, &s->span);
    first -= slab * s->slab % DLXI_CUDA_WARP;
    if ((int32_t)first < 0) first += s->span.value;
    uint32_t jumps = s->slab - 1 - first;
    divide(&jumps, &s->span);
    place at = {a->dst, a->src, slab * s->slab + first};
    walk(&at, 1, a, 0, s->outermost);
    advance(&at, &a->loops[s->outermost], at.number);
    if (size == store && a->mode == DLXI_CUDA_SCAN) return scan(at, a, jumps + 1, size);
    in_batches(jumps + 1, store,
               [&](uint32_t items) INLINED { move_items(&at, a, items, size, store); });
}

/* ---- Transpose: 16-byte accesses on both sides, where every row and column is aligned for them */

/* The offset in shared memory of a byte of the tile. In save_tile, eight neighbouring threads read
 * at once from rows that are VECTOR / size apart. The XOR orders the vectors differently in each of
 * those rows, so that the eight reads go to different banks. */
INLINE uint32_t tile_offset(uint32_t row, uint32_t byte, uint32_t size) {
    return row * DLXI_CUDA_TILE_COLUMNS(size) * size + (byte ^ row / (VECTOR / size) % 8 * VECTOR);
}

INLINE void load_tile(uint8_t *tile, arguments a, uint64_t src, pair corner, uint32_t size) {
    const uint32_t row_vectors = DLXI_CUDA_TILE_COLUMNS(size) * size / VECTOR;
    const uint32_t row = thread() / row_vectors, byte = thread() % row_vectors * VECTOR;
    const uint32_t row_step = THREADS / row_vectors;
    /* Where a tile overhangs the matrix, it repeats the last row or the last vector of a row. */
    const uint64_t column = least(corner.x + byte / size, a->transpose.columns - VECTOR / size);
    place places[ITEMS];
    vector values[ITEMS];
    EACH(i, ITEMS) {
        const uint32_t number = least(corner.y + row + i * row_step, a->transpose.rows - 1);
        places[i] = {0, src + column * size, number};
    }
    walk(places, ITEMS, a, 0, a->transpose.column_loops);
    EACH(i, ITEMS) values[i] = load(places[i].src, VECTOR);
    normalize_all(values, ITEMS, a);
    EACH(i, ITEMS) * (vector *)&tile[tile_offset(row + i * row_step, byte, size)] = values[i];
}

/* Transposes in registers: takes one word from each of VECTOR / size rows, and gives one vector for
 * each column in that word. */
INLINE void turn(vector *columns, const vector *words, uint32_t size) {
    if (size == 16) columns[0] = words[0];
    if (size == 8) columns[0] = vector{words[0].x, words[0].y, words[1].x, words[1].y};
    if (size == 4) EACH(i, 4) columns[0][i] = words[i].x;
    if (size == 2) EACH(i, 4) {
            columns[0][i] = __nvvm_prmt(words[2 * i].x, words[2 * i + 1].x, 0x5410);
            columns[1][i] = __nvvm_prmt(words[2 * i].x, words[2 * i + 1].x, 0x7632);
        }
    if (size == 1) EACH(i, 4) EACH(half, 2) {
            const uint32_t order = half ? 0x7362 : 0x5140;
            const uint32_t upper = __nvvm_prmt(words[4 * i].x, words[4 * i + 1].x, order);
            const uint32_t lower = __nvvm_prmt(words[4 * i + 2].x, words[4 * i + 3].x, order);
            columns[2 * half][i] = __nvvm_prmt(upper, lower, 0x5410);
            columns[2 * half + 1][i] = __nvvm_prmt(upper, lower, 0x7632);
        }
}

/* Eight neighbouring threads write 128 bytes of one column. A warp reads four words of each row. */
INLINE void save_tile(const uint8_t *tile, arguments a, uint64_t dst, pair corner, uint32_t size) {
    const uint32_t word = size < 4 ? 4 : size, per_word = word / size, per_vector = VECTOR / size;
    const uint32_t warps_down = DLXI_CUDA_TILE_ROWS(size) / per_vector / 8, warp = thread() / 32;
    const uint32_t row = (warp % warps_down * 8 + thread() % 8) * per_vector;
    const uint32_t pitch = DLXI_CUDA_TILE_COLUMNS(size) * size;
    const uint32_t first_word = warp / warps_down * 4 + thread() / 8 % 4;
    place places[ITEMS];
    vector values[ITEMS];
    bool inside[ITEMS];
    if (corner.y + row >= a->transpose.rows) return;
    EACH(turns, ITEMS / per_word) {
        const uint32_t byte = (first_word + turns * (THREADS / 8 / warps_down)) * word;
        const uint8_t *top = &tile[tile_offset(row, byte, size)];
        vector words[VECTOR];
        EACH(k, per_vector) words[k] = load_shared(top + k * pitch, word);
        turn(&values[turns * per_word], words, size);
        EACH(k, per_word) {
            const uint32_t column = corner.x + byte / size + k, i = turns * per_word + k;
            inside[i] = column < a->transpose.columns;
            places[i] = {dst + (uint64_t)(corner.y + row) * size, 0, column};
        }
    }
    walk(places, ITEMS, a, a->transpose.column_loops, a->transpose.batch_loops);
    EACH(i, ITEMS) if (inside[i]) save(places[i].dst, values[i], VECTOR);
}

INLINE void transpose(uint8_t *tile, arguments a, uint32_t size) {
    place matrix = {a->dst, a->src, block()};
    pair corner;
    corner.y = divide(&matrix.number, &a->transpose.tiles_down) * DLXI_CUDA_TILE_ROWS(size);
    corner.x = divide(&matrix.number, &a->transpose.tiles_across) * DLXI_CUDA_TILE_COLUMNS(size);
    walk(&matrix, 1, a, a->transpose.batch_loops, a->depth);
    load_tile(tile, a, matrix.src, corner, size);
    __syncthreads();
    save_tile(tile, a, matrix.dst, corner, size);
}

/* ---- Box: narrow tables, channels, mirrors and odd pitches; 16-byte loads at any alignment */

/* Where one block's box lies. A byte's offset in shared memory equals its source address modulo 16,
 * so an aligned vector is aligned in both. */
typedef struct extent {
    uint64_t dst, src;     /* the element whose indices are all 0 */
    uint32_t runs, bytes;  /* how many runs, and how long */
    uint32_t back;         /* the bytes from the start of its run to that element */
    int32_t before, after; /* the view's bytes just outside each run; exact only below 16 */
} extent;

/* Adds one loop to `e`, from its step `first` on. Returns the box's length along that loop. */
INLINE uint32_t extend(extent *e, const dlxi_cuda_box_loop *loop, uint32_t first) {
    const uint32_t length = least(loop->length, loop->count - first);
    const uint32_t earlier = least(first, VECTOR) * loop->in_run;
    const uint32_t later = least(loop->count - first - length, VECTOR) * loop->in_run;
    const uint32_t bytes = (length - 1) * loop->in_run;
    const bool reversed = loop->shared < 0;
    e->dst += (uint64_t)first * loop->dst_stride;
    e->src += (uint64_t)first * loop->src_stride;
    e->runs *= loop->in_run ? 1 : length;
    e->bytes += bytes;
    e->back += reversed ? bytes : 0;
    e->before += reversed ? later : earlier;
    e->after += reversed ? earlier : later;
    return length;
}

/* With DLXI_CUDA_SWIZZLE as the mask, permutes the words within each 128 bytes, so that no stride
 * sends a whole warp to a few banks. A mask of 0 changes nothing. */
INLINE uint32_t swizzle(uint32_t offset, uint32_t mask) { return offset ^ (offset / 32 & mask); }

INLINE vector load_swizzled(const uint8_t *box, uint32_t offset, uint32_t mask, uint32_t size) {
    vector value = load_shared(&box[swizzle(offset, mask)], least(size, 4));
    if (size == 8) value.y = load_shared(&box[swizzle(offset, mask) ^ 4], 4).x;
    return value;
}

INLINE uint32_t run_start(arguments a, const extent *e, uint32_t run) {
    return (uint32_t)(e->src - e->back) % VECTOR + run * a->box.run_pitch;
}

INLINE uint64_t run_address(arguments a, const extent *e, uint32_t run, int32_t byte) {
    return e->src - e->back + (uint64_t)run * a->box.run_stride + byte;
}

/* A vector may reach into the next box, but not out of the view. */
INLINE bool vector_fits(const extent *e, int32_t byte) {
    return (byte >= -e->before) & (byte + (int32_t)VECTOR <= (int32_t)e->bytes + e->after);
}

/* Loads the ends of the runs where a whole vector would reach outside the view, at most 4 bytes at
 * a time. */
INLINE void load_edges(uint8_t *box, arguments a, const extent *e) {
    const uint32_t piece = least(a->box.size, 4), ends = 2 * VECTOR;
    const bool aligned = (run_start(a, e, 0) | a->box.run_pitch | e->bytes) % VECTOR == 0;
    if (aligned || (e->before >= (int32_t)VECTOR && e->after >= (int32_t)VECTOR)) return;
    ROLLED for (uint32_t i = thread() * piece; i < e->runs * ends; i += THREADS * piece) {
        const uint32_t run = i / ends, nth = i % ends;
        const uint32_t byte = nth < VECTOR || e->bytes < ends ? nth : e->bytes - ends + nth;
        const uint32_t offset = run_start(a, e, run) + byte;
        if (byte >= e->bytes || vector_fits(e, byte - offset % VECTOR)) continue;
        vector value = load(run_address(a, e, run, byte), piece);
        normalize_all(&value, 1, a);
        save_shared(&box[swizzle(offset, a->box.swizzle)], value.x, piece);
    }
}

INLINE void load_box(uint8_t *box, arguments a, const extent *e) {
    const uint32_t items = DLXI_CUDA_BOX_ITEMS, mask = a->box.swizzle;
    vector values[items];
    uint32_t offsets[items];
    const uint32_t none = UINT32_MAX; /* as an offset; separate flags would spill on sm_50 */
    EACH(i, items) {
        uint32_t run = thread() + i * THREADS;
        const uint32_t slot = divide(&run, &a->box.slots), start = run_start(a, e, run);
        const int32_t byte = slot * VECTOR - start % VECTOR;
        const bool loaded = (run < e->runs) & (byte < (int32_t)e->bytes) & vector_fits(e, byte);
        offsets[i] = loaded ? start + byte : none;
        values[i] = loaded ? load(run_address(a, e, run, byte), VECTOR) : 0;
    }
    normalize_all(values, items, a);
    if (mask == 0) {
        EACH(i, items) if (offsets[i] != none) * (vector *)&box[offsets[i]] = values[i];
        return;
    }
    EACH(i, items) {
        const uint32_t offset = swizzle(offsets[i], mask);
        if (offsets[i] != none) EACH(k, 4) save_shared(&box[offset ^ k * 4], values[i][k], 4);
    }
}

INLINE uint64_t line_address(arguments a, const extent *e, uint32_t line) {
    return e->dst + (uint64_t)line * a->box.across.dst_stride;
}

/* The offset in shared memory, before the swizzle, of a line's nth element. */
INLINE uint32_t element_offset(arguments a, const extent *e, uint32_t line, uint32_t nth) {
    const dlxi_cuda_box *b = &a->box;
    const uint32_t within = divide(&nth, &b->groups);
    return run_start(a, e, 0) + e->back + line * b->across.shared + nth * b->along.shared +
           within * b->group.shared;
}

/* Stores the elements before the first aligned word of each line, and after its last. */
INLINE void save_edges(const uint8_t *box, arguments a, const extent *e, pair lengths) {
    const uint32_t size = a->box.size, bytes = lengths.x * a->box.group.count * size;
    ROLLED for (uint32_t i = thread() * size; i < lengths.y * 8; i += THREADS * size) {
        const uint32_t line = i / 8, nth = i % 8;
        const uint64_t start = line_address(a, e, line);
        const uint32_t head = least(-start % 4, bytes), tail = (bytes - head) % 4;
        if (nth % 4 >= (nth < 4 ? head : tail)) continue;
        const uint32_t byte = nth < 4 ? nth : bytes - tail + nth % 4;
        const uint32_t offset = element_offset(a, e, line, byte >> (size - 1));
        const uint8_t *element = &box[swizzle(offset, a->box.swizzle)];
        if (size == 1) save(start + byte, load_shared(element, 1), 1);
        if (size != 1) save(start + byte, load_shared(element, 2), 2);
    }
}

/* A row of threads covers a whole number of groups, so a thread keeps its place within a group. It
 * divides to find its first elements in a line, and after that only adds constants. */
INLINE void save_box(const uint8_t *box, arguments a, const extent *e, pair lengths, uint32_t size,
                     uint32_t store, uint32_t mask) {
    const dlxi_cuda_box *b = &a->box;
    const uint32_t count = store / size, line_end = lengths.x * b->group.count;
    const uint32_t lines = b->steps_across ? least(b->step, lengths.y) : lengths.y;
    uint32_t line = thread();
    const uint32_t column = divide(&line, &b->width) * count;
    if (line >= b->height) return;
    ROLLED for (; line < lines; line += b->height) {
        uint64_t address = line_address(a, e, line);
        const uint32_t first = column + (count > 1 ? -(uint32_t)address % store / size : 0);
        if (first + count > line_end) continue;
        uint32_t offsets[4], moved = 0;
        EACH(k, count) offsets[k] = element_offset(a, e, line, first + k);
        address += (uint64_t)first * b->group.dst_stride;
        const auto save_next = [&]() INLINED {
            vector parts[4];
            EACH(k, count) parts[k] = load_swizzled(box, offsets[k] + moved, mask, size);
            save(address, pack(parts, size, store), store);
            address += b->dst_step;
            moved += b->shared_step;
        };
        const int32_t step = b->step;
        int32_t left = b->steps_across ? lengths.y - line : line_end - (first + count - 1);
        /* 1-byte elements take the most instructions, so their loop is unrolled. */
        if (size == 1) ROLLED for (; left > 3 * step; left -= 4 * step) EACH(i, 4) save_next();
        ROLLED for (; left > 0; left -= step) save_next();
    }
}

/* ---- Entry points, named as in plan/launch.h */

/* The other arguments are the launch bounds. */
#define KERNEL(name, ...)                                                                          \
    extern "C" __attribute__((global, launch_bounds(__VA_ARGS__))) void dlxi_##name(               \
        const dlxi_cuda_arguments given)

/* One kernel for all sizes, since only the stores differ. Asking for 4 blocks on an SM limits a
 * thread to 64 registers. */
KERNEL(box, THREADS, 4) {
    SHARED uint8_t box[DLXI_CUDA_BOX_BYTES];
    const arguments a = &given;
    const dlxi_cuda_box *b = &a->box;
    place origin = {a->dst, a->src, block()};
    const uint32_t along = divide(&origin.number, &b->along.boxes) * b->along.length;
    const uint32_t across = divide(&origin.number, &b->across.boxes) * b->across.length;
    walk(&origin, 1, a, 0, a->depth);
    extent e = {origin.dst, origin.src, 1, b->size, 0, 0, 0};
    extend(&e, &b->group, 0);
    const pair lengths = {extend(&e, &b->along, along), extend(&e, &b->across, across)};
    load_box(box, a, &e);
    load_edges(box, a, &e); /* not among load_box's loads, whose values fill the registers */
    __syncthreads();
    if (b->has_edges) save_edges(box, a, &e, lengths);
    /* 1-byte elements take the most instructions, so they get a version without the swizzle. */
    const uint32_t size = b->size, mask = b->swizzle;
    const bool packed = b->store != size;
    if (packed && size == 1 && mask == 0) return save_box(box, a, &e, lengths, 1, 4, 0);
    if (packed && size == 1) return save_box(box, a, &e, lengths, 1, 4, mask);
    if (packed) return save_box(box, a, &e, lengths, 2, 4, mask);
    if (size == 1) return save_box(box, a, &e, lengths, 1, 1, mask);
    if (size == 2) return save_box(box, a, &e, lengths, 2, 2, mask);
    if (size == 4) return save_box(box, a, &e, lengths, 4, 4, mask);
    save_box(box, a, &e, lengths, 8, 8, mask);
}

#define STRIDED(size, store)                                                                       \
    KERNEL(strided_##size##_##store, THREADS) { strided(&given, size, store); }
#define TRANSPOSE(size)                                                                            \
    KERNEL(transpose_##size, THREADS) {                                                            \
        SHARED uint8_t tile[THREADS * ITEMS * VECTOR];                                             \
        transpose(tile, &given, size);                                                             \
    }

/* clang-format off */
STRIDED(1, 1) STRIDED(2, 2) STRIDED(4, 4) STRIDED(8, 8) STRIDED(16, 16) STRIDED(1, 4) STRIDED(2, 4)
TRANSPOSE(1) TRANSPOSE(2) TRANSPOSE(4) TRANSPOSE(8) TRANSPOSE(16)
