/* What the benchmark times: dlx, and the plain operations that it is measured against. */
#define _DEFAULT_SOURCE
#define DLX_IMPLEMENTATION
#include "dlx.h"

#include <pthread.h>
#include <stdio.h>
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

/* An executor for one task or two. The limit pays for starting the thread, as dlx does. */
static void run_tasks(void *context, size_t count, void (*task)(void *, size_t), void *arg) {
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
        run_tasks(NULL, threads, copy_part, &copy);
        __asm__ __volatile__("" ::: "memory");
    }
}

/* With huge pages, which is the fastest way. Returns a byte of the copy, so that it is made. */
int bench_allocate_and_memcpy(const char *in, size_t size) {
    char *out = NULL;
    if (posix_memalign((void **)&out, 2 << 20, size) != 0) abort();
#ifdef MADV_HUGEPAGE
    (void)madvise(out, size, MADV_HUGEPAGE);
#endif
    memcpy(out, in, size);
    __asm__ __volatile__("" : : "r"(out) : "memory");
    const int byte = out[size / 2] != 0;
    free(out);
    return byte;
}

static void check(dlx_status status, const dlx_error *err) {
    if (status == DLX_OK) return;
    fprintf(stderr, "%s\n", err->message);
    abort();
}

/* The caller frees the result with bench_free. */
dlx_view *bench_view(void *data, int code, int bits, int ndim, const int64_t *shape,
                     const int64_t *strides) {
    dlx_view *view = malloc(sizeof *view);
    dlx_error err;
    const dlx_dtype dtype = dlx_dtype_of((uint8_t)code, (uint8_t)bits);
    check(dlx_view_init(view, data, dtype, ndim, shape, strides, &err), &err);
    return view;
}

void bench_free(dlx_view *view) { free(view); }

/* What dlx_copy has asked the allocator for, since this was last set to 0. */
size_t bench_allocated;

static void *allocate(void *context, size_t size, size_t alignment) {
    (void)context;
    void *memory = NULL;
    bench_allocated += size;
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

static void deallocate(void *context, void *memory, size_t size, size_t alignment) {
    (void)context, (void)size, (void)alignment;
    free(memory);
}

void bench_copy(const dlx_view *dst, const dlx_view *src, size_t threads, int times) {
    const dlx_env env = {{allocate, deallocate, NULL}, {run_tasks, NULL, threads}};
    dlx_error err;
    for (int i = 0; i < times; i++) check(dlx_copy(dst, src, &env, &err), &err);
}

/* The plan that dlx_copy makes on this CPU, in one line. The next call overwrites it. */
const char *bench_plan(const dlx_view *dst, const dlx_view *src, size_t threads) {
    static char text[256];
    const dlxi_resources resources = {dlxi_best_isa(), threads, true};
    dlxi_copy_plan plan;
    dlxi_plan_cpu_copy(&plan, dst, src, &resources);
    (void)dlxi_describe_plan(text, sizeof text, &plan);
    return text;
}

/* Conforms to the dtype and layout of `like`. With `compare`, says whether the bytes are equal. */
int bench_conform(const dlx_view *like, const dlx_view *src, int compare) {
    const dlx_owner borrowed = DLX_ZERO;
    dlx_needs needs = DLX_ZERO;
    needs.layout = DLX_LAYOUT_ROW_MAJOR;
    needs.dtype = like->dtype;
    dlx_tensor tensor;
    dlx_error err;
    check(dlx_wrap(&tensor, src, borrowed, &err), &err);
    check(dlx_conform(&tensor, &needs, NULL, &err), &err);
    const int equal =
        !compare || memcmp(dlx_data(&tensor.view), dlx_data(like), (size_t)dlx_nbytes(like)) == 0;
    dlx_release(&tensor);
    return equal;
}

void bench_malloc_and_free(int times) {
    for (int i = 0; i < times; i++) {
        void *memory = malloc(200);
        __asm__ __volatile__("" : : "r"(memory) : "memory");
        free(memory);
    }
}

static void count_release(void *count) { ++*(int *)count; }

/* Shares a tensor and releases the share. If `first`, each share makes a reference count, and the
 * time includes the last release, which frees it. Returns how often an owner was released. */
int bench_share(const dlx_view *view, int first, int times) {
    int released = 0;
    const dlx_owner owner = {count_release, &released};
    dlx_tensor tensor = {*view, owner, 0};
    dlx_error err;
    for (int i = 0; i < times; i++) {
        dlx_tensor share;
        __asm__ __volatile__("" : : "r"(&tensor) : "memory");
        check(dlx_share(&share, &tensor, NULL, &err), &err);
        __asm__ __volatile__("" : : "r"(&share) : "memory");
        dlx_release(&share);
        if (!first) continue;
        tensor.owner.release(tensor.owner.context);
        tensor.owner = owner;
    }
    dlx_release(&tensor);
    return released;
}

/* A producer's struct, which is DLPack's legacy one. */
struct DLManagedTensor {
    void *data;
    dlx_device device;
    int32_t ndim;
    dlx_dtype dtype;
    const int64_t *shape, *strides;
    uint64_t byte_offset;
    int *deleted;
    void (*deleter)(struct DLManagedTensor *);
};

static void count_deletion(struct DLManagedTensor *self) { ++*self->deleted; }

/* Imports, exports and deletes without a copy. Returns how often the producer's deleter ran. */
int bench_hand_over(const dlx_view *view, int times) {
    int deleted = 0;
    struct DLManagedTensor legacy = {view->data,  view->device, view->ndim,
                                     view->dtype, view->shape,  view->strides,
                                     0,           &deleted,     count_deletion};
    dlx_error err;
    for (int i = 0; i < times; i++) {
        dlx_tensor tensor;
        struct DLManagedTensorVersioned *versioned = NULL;
        __asm__ __volatile__("" : : "r"(&legacy) : "memory");
        check(dlx_from_legacy(&tensor, &legacy, &err), &err);
        check(dlx_to_versioned(&versioned, &tensor, NULL, NULL, &err), &err);
        dlx_delete_versioned(versioned);
    }
    return deleted;
}
