/* Makes the benchmark's data on the GPU, and checks its results there.
 *
 * Each byte of a source is a hash of its offset, so the check works out what any byte of a result
 * should be without a second copy, and shares no code with dlx or with a peer. For the stand-in,
 * whose memory is the host's, this file is compiled as C, and loops take the place of the kernels.
 * Both functions return a cudaError_t. python/pattern.py mirrors the structs. */
#include <stdint.h>

#ifdef __CUDACC__
#define PER_BYTE static __device__
#else
#define PER_BYTE static
#endif

enum { MOST_AXES = 8 };

typedef struct pattern {
    uint64_t seed;
    uint8_t random_bits, set_bits;
} pattern;

/* The view of a source that a row-major result was copied from. All of it is in bytes, so the last
 * axis runs over the bytes of one element. */
typedef struct byte_view {
    int64_t offset, ndim, shape[MOST_AXES], strides[MOST_AXES], to_bool;
} byte_view;

PER_BYTE uint8_t source_byte(pattern source, int64_t offset) {
    uint64_t bits = ((uint64_t)offset + (source.seed << 32)) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15U;
    return (uint8_t)((bits >> 56 & source.random_bits) | source.set_bits);
}

PER_BYTE uint8_t result_byte(pattern source, const byte_view *view, int64_t at) {
    int64_t offset = view->offset;
    for (int64_t axis = view->ndim - 1; axis >= 0; axis--) {
        offset += at % view->shape[axis] * view->strides[axis];
        at /= view->shape[axis];
    }
    const uint8_t byte = source_byte(source, offset);
    return view->to_bool ? byte != 0 : byte;
}

#ifdef __CUDACC__
enum { THREADS = 256 };

static __device__ unsigned long long wrong_bytes;

static __device__ int64_t my_byte() { return (int64_t)blockIdx.x * THREADS + threadIdx.x; }
static unsigned blocks_for(int64_t size) { return (unsigned)((size + THREADS - 1) / THREADS); }

static __global__ void fill(uint8_t *memory, int64_t size, pattern source) {
    if (my_byte() < size) memory[my_byte()] = source_byte(source, my_byte());
}

static __global__ void count(const uint8_t *result, int64_t size, pattern source, byte_view view) {
    if (my_byte() < size && result[my_byte()] != result_byte(source, &view, my_byte()))
        atomicAdd(&wrong_bytes, 1ULL);
}

extern "C" int pattern_fill(uint8_t *memory, int64_t size, const pattern *source) {
    (void)cudaGetLastError(); /* an earlier call's error is not this launch's */
    fill<<<blocks_for(size), THREADS>>>(memory, size, *source);
    return cudaGetLastError();
}

extern "C" int pattern_count_wrong(uint64_t *wrong, const uint8_t *result, int64_t size,
                                   const pattern *source, const byte_view *view) {
    *wrong = 0;
    (void)cudaGetLastError();
    (void)cudaMemcpyToSymbol(wrong_bytes, wrong, sizeof *wrong);
    count<<<blocks_for(size), THREADS>>>(result, size, *source, *view);
    (void)cudaMemcpyFromSymbol(wrong, wrong_bytes, sizeof *wrong);
    return cudaGetLastError(); /* of any of the three */
}
#else
int pattern_fill(uint8_t *memory, int64_t size, const pattern *source) {
    for (int64_t at = 0; at < size; at++) memory[at] = source_byte(*source, at);
    return 0;
}

int pattern_count_wrong(uint64_t *wrong, const uint8_t *result, int64_t size, const pattern *source,
                        const byte_view *view) {
    *wrong = 0;
    for (int64_t at = 0; at < size; at++) *wrong += result[at] != result_byte(*source, view, at);
    return 0;
}
#endif
