/* The plain operations that dlx is measured against. */
#define _DEFAULT_SOURCE
#include "plain.h"
#include "dlx.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

typedef struct second_task {
    void (*task)(void *, size_t);
    void *arg;
} second_task;

static void *run_second(void *context) {
    const second_task *second = context;
    second->task(second->arg, 1);
    return NULL;
}

void bench_run_tasks(void *context, size_t count, void (*task)(void *, size_t), void *arg) {
    (void)context;
    second_task second = {task, arg};
    pthread_t thread;
    if (count > 1 && pthread_create(&thread, NULL, run_second, &second) != 0) abort();
    task(arg, 0);
    if (count > 1) pthread_join(thread, NULL);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void stream_avx2(char *out, const char *in, size_t size) {
    for (size_t i = 0; i < size; i += 64) {
        _mm256_stream_si256((void *)(out + i), _mm256_loadu_si256((const void *)(in + i)));
        _mm256_stream_si256((void *)(out + i + 32),
                            _mm256_loadu_si256((const void *)(in + i + 32)));
    }
    _mm_sfence();
}
#endif

/* A streaming-store loop where there is one, else memcpy. */
static void stream(char *out, const char *in, size_t size) {
    size_t done = 0;
#ifdef __x86_64__
    if (size >= 128 && __builtin_cpu_supports("avx2")) {
        const size_t head = -(uintptr_t)out % 64;
        done = head + (size - head) / 64 * 64;
        memcpy(out, in, head);
        stream_avx2(out + head, in + head, done - head);
    }
#endif
    memcpy(out + done, in + done, size - done);
}

typedef struct plain_copy {
    char *out;
    const char *in;
    size_t size, threads;
    int streaming;
} plain_copy;

static void copy_part(void *arg, size_t index) {
    const plain_copy *copy = arg;
    const size_t first = copy->size * index / copy->threads;
    const size_t size = copy->size * (index + 1) / copy->threads - first;
    if (copy->streaming)
        stream(copy->out + first, copy->in + first, size);
    else
        memcpy(copy->out + first, copy->in + first, size);
}

void bench_plain(char *out, const char *in, size_t size, int streaming, size_t threads, int times) {
    /* The limit is the best case, so both sides start on a line, far from the same place in a page.
     * The buffers have a page to spare for that. */
    const size_t out_skip = -(uintptr_t)out % 64;
    const size_t in_skip = ((uintptr_t)out + out_skip + 2048 - (uintptr_t)in) % 4096;
    plain_copy copy = {out + out_skip, in + in_skip, size, threads, streaming};
    for (int i = 0; i < times; i++) {
        bench_run_tasks(NULL, threads, copy_part, &copy);
        __asm__ __volatile__("" ::: "memory");
    }
}

/* With huge pages, which is the fastest way. */
void bench_allocate_and_memcpy(const char *in, size_t size, int times) {
    for (int i = 0; i < times; i++) {
        char *out = NULL;
        if (posix_memalign((void **)&out, 2 << 20, size) != 0) abort();
#ifdef MADV_HUGEPAGE
        (void)madvise(out, size, MADV_HUGEPAGE);
#endif
        memcpy(out, in, size);
        __asm__ __volatile__("" : : "r"(out) : "memory");
        free(out);
    }
}

void bench_malloc_and_free(int times) {
    for (int i = 0; i < times; i++) {
        void *memory = malloc(200);
        __asm__ __volatile__("" : : "r"(memory) : "memory");
        free(memory);
    }
}

void bench_read(const char *memory, size_t size) {
    for (size_t at = 0; at < size; at += 64) (void)*(const volatile char *)(memory + at);
}

/* A copy of rank 6, with strides in bytes. */
typedef struct loops {
    int64_t count[6], to[6], from[6];
} loops;

#define FOR_AXIS(axis, outer)                                                                      \
    for (int64_t i##axis = 0, to##axis = to##outer, from##axis = from##outer;                      \
         i##axis < n.count[axis]; i##axis++, to##axis += n.to[axis], from##axis += n.from[axis])

static inline __attribute__((always_inline)) void nested_loops(char *out, const char *in, loops n,
                                                               size_t size) {
    const int64_t to_start = 0, from_start = 0;
    /* clang-format off */
    FOR_AXIS(0, _start) FOR_AXIS(1, 0) FOR_AXIS(2, 1) FOR_AXIS(3, 2) FOR_AXIS(4, 3) FOR_AXIS(5, 4)
        memcpy(out + to5, in + from5, size);
    /* clang-format on */
}

/* What one writes by hand: a loop for each axis, with the element's size as a constant. */
void bench_loop(const dlx_view *dst, const dlx_view *src, int times) {
    const int size = dst->dtype.bits / 8;
    loops n = {{1, 1, 1, 1, 1, 1}, {0}, {0}};
    for (int axis = 0; axis < dst->ndim; axis++) {
        n.count[6 - dst->ndim + axis] = dst->shape[axis];
        n.to[6 - dst->ndim + axis] = dst->strides[axis] * size;
        n.from[6 - dst->ndim + axis] = src->strides[axis] * size;
    }
    for (int i = 0; i < times; i++) {
        switch (size) {
        case 1: nested_loops(dst->data, src->data, n, 1); break;
        case 2: nested_loops(dst->data, src->data, n, 2); break;
        case 4: nested_loops(dst->data, src->data, n, 4); break;
        case 8: nested_loops(dst->data, src->data, n, 8); break;
        default: nested_loops(dst->data, src->data, n, 16); break;
        }
        __asm__ __volatile__("" ::: "memory");
    }
}
