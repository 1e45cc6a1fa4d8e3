/* Generated from src/ by tools/join.py: edit the sources, not this file. */
/* dlx_cuda.h: dlx.h for tensors on NVIDIA GPUs. C99 or C++11 and -lcudart; nvcc is not needed.
 * MIT licence: see the end of this file.
 *
 * In one source file:   #define DLX_IMPLEMENTATION
 *                       #include "dlx_cuda.h"      (which includes dlx.h, and implements it too)
 *
 * Order your stream after the producer's, then conform. A column-major table becomes row-major on
 * the GPU, by one kernel on your stream; a row-major one passes without any CUDA call.
 *
 *     dlx_needs needs = DLX_ZERO;
 *     dlx_cuda_env env = DLX_ZERO;
 *     dlx_owner source;
 *     needs.layout = DLX_LAYOUT_ROW_MAJOR;
 *     env.stream = my_stream;
 *     if (dlx_cuda_wait(my_stream, producer_stream, tensor.view.device.id, &err) ||
 *         dlx_cuda_conform(&tensor, &needs, &env, &source, &err))
 *         return fail(err.message);                    // `tensor` is unchanged, and still yours
 *     // ... queue work on my_stream that uses dlx_data(&tensor.view) ...
 *     if (source.release) source.release(source.context);   // waits for the copy, frees the source
 *
 * The rules of dlx.h hold, and these
 *   1. Work is ordered on env->stream, and NULL is the legacy default stream whatever the compiler
 *      flags. It is a stream of the destination's GPU, or else of the source's, or else (for pinned
 *      and managed memory) of the current device. No stream is kept after the call.
 *   2. A CUDA failure is DLX_ERROR_DEVICE, with CUDA's name for it. Nothing leaks, the source is
 *      untouched, and the current device is as it was. cudaGetLastError is never called.
 *   3. Under graph capture, what would allocate, wait or load the kernels is DLX_ERROR_UNSUPPORTED,
 *      and the capture stays valid. Call dlx_cuda_init first.
 *   4. The kernels are embedded as PTX, which the driver compiles on first use. They need CUDA 12;
 *      with CUDA 11 there are waits and plain copies, and the rest is DLX_ERROR_UNSUPPORTED.
 *   5. An owner made here calls CUDA when it is released, so never release it in a stream callback.
 */
#include "dlx.h"

#ifndef DLX_CUDA_INTERFACE_INCLUDED
#define DLX_CUDA_INTERFACE_INCLUDED

/* ---- src/cuda/api.h -------------------------------------------------------------------------- */

#include <cuda_runtime_api.h>

/* Memory for results on a GPU, and for pinned and managed ones. Set both functions or neither.
 * allocate gives memory that is ready in `stream`'s order, or NULL; it is never asked for 0.
 * deallocate runs on any thread, once dlx's own copy is done. It gets no stream, since that may be
 * gone. Both run with the result's GPU current. `context` must outlive every result. */
typedef struct dlx_cuda_allocator {
    void *(*allocate)(void *context, size_t size, size_t alignment, dlx_device device,
                      cudaStream_t stream);
    void (*deallocate)(void *context, void *memory, size_t size, dlx_device device);
    void *context;
} dlx_cuda_allocator;

/* Zeroed, or a NULL pointer to it: the legacy default stream, cudaMalloc and malloc. It need not
 * outlive a call. Scratch memory on a GPU always comes from cudaMallocAsync. */
typedef struct dlx_cuda_env {
    cudaStream_t stream;
    dlx_cuda_allocator allocator;
    dlx_env host; /* bookkeeping, staging, and results on the CPU */
} dlx_cuda_env;

#ifdef __cplusplus
extern "C" {
#endif

/* Loads the kernels for that GPU now, not on first use: needed before a graph capture, and useful
 * before timing. It may be called again, and from any thread. */
DLX_API dlx_status dlx_cuda_init(int32_t device_id, dlx_error *err);

/* Checks the array API's `stream=` number, and casts it: 1 is the legacy default stream (pass 1 for
 * None), 2 the per-thread one, -1 "do not synchronise", and a large number a stream's address. The
 * ambiguous 0, and what cannot be an address, are DLX_ERROR_ARGUMENT. It makes no CUDA call. */
DLX_API dlx_status dlx_cuda_parse_stream(cudaStream_t *out, int64_t number, dlx_error *err);

/* Later work on `consumer` waits for earlier work on `producer`; the host does not block.
 * `producer` is a stream of GPU `device_id`, and so is a default stream given as `consumer`.
 * A consumer of -1 does nothing. A capturing producer draws the consumer into its capture; a wait
 * that would spoil a capture is DLX_ERROR_UNSUPPORTED. */
DLX_API dlx_status dlx_cuda_wait(cudaStream_t consumer, cudaStream_t producer, int32_t device_id,
                                 dlx_error *err);

/* dlx_copy among CPU, pinned, managed and GPU memory, with its checks and its failures. Keep both
 * views' memory alive until env->stream has passed the copy. A destination labelled cpu is complete
 * on return. Only DLX_ERROR_DEVICE may leave the destination's elements unspecified. On a GPU,
 * packed sub-byte elements move only as whole bytes, and are otherwise DLX_ERROR_UNSUPPORTED. */
DLX_API dlx_status dlx_cuda_copy(const dlx_view *dst, const dlx_view *src, const dlx_cuda_env *env,
                                 dlx_error *err);

/* dlx_conform, where the tensor or needs->device may be a GPU, pinned or managed. The result is
 * ready in env->stream's order. Releasing it waits for its copy.
 *
 * With `source` NULL, the call waits for its copy and then releases the source. Otherwise it
 * returns at once, and *source is an owner whose release waits for the copy and then releases the
 * source; it is zeroed if no copy is under way. Bool scans and results labelled cpu always wait.
 *
 * Export the result with no needs but trust_no_writes; for a legacy struct, conform with `writable`
 * and `packed` first. Fails as dlx_conform and dlx_cuda_copy do, with *source unwritten. */
DLX_API dlx_status dlx_cuda_conform(dlx_tensor *tensor, const dlx_needs *needs,
                                    const dlx_cuda_env *env, dlx_owner *source, dlx_error *err);

#ifdef __cplusplus
}
#endif

#endif /* DLX_CUDA_INTERFACE_INCLUDED */

#if defined(DLX_IMPLEMENTATION) && !defined(DLXI_CUDA_IMPLEMENTATION_INCLUDED)
#define DLXI_CUDA_IMPLEMENTATION_INCLUDED

/* ---- src/cuda/call.h ------------------------------------------------------------------------- */

/* The state of one public call: its first failure, and what it must restore. The private functions
 * that take a call return whether they succeeded. */

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define DLXI_CUDA_PRINTF __attribute__((format(printf, 3, 4)))
#else
#define DLXI_CUDA_PRINTF
#endif

/* The array API's numbers, which are also CUDA's own for its two default streams. */
#define DLXI_CUDA_STREAM(number) ((cudaStream_t)(intptr_t)(number))
enum { DLXI_CUDA_NO_STREAM = -1, DLXI_CUDA_LEGACY = 1, DLXI_CUDA_PER_THREAD = 2 };

enum { DLXI_CUDA_CURRENT = -1 }; /* in place of a GPU's number */

typedef struct dlxi_cuda_call {
    dlx_status status;
    dlx_error *err;
    const dlx_view *subject; /* opens each message, unless NULL */
    dlx_cuda_env env;        /* its stream is never 0 */
    bool entered, relaxed, capturing;
    int home, device; /* the caller's current device, and ours */
    enum cudaStreamCaptureMode mode;
} dlxi_cuda_call;

/* What stream 0 means depends on compiler flags, so it never reaches CUDA. */
static cudaStream_t dlxi_cuda_explicit(cudaStream_t stream) {
    return stream != NULL ? stream : DLXI_CUDA_STREAM(DLXI_CUDA_LEGACY);
}

static dlxi_cuda_call dlxi_cuda_new_call(const dlx_cuda_env *env, dlx_error *err) {
    dlxi_cuda_call call;
    memset(&call, 0, sizeof call);
    call.err = err;
    if (env != NULL) call.env = *env;
    call.env.stream = dlxi_cuda_explicit(call.env.stream);
    return call;
}

/* Shortened at high ranks, to leave room for the cause. */
enum { DLXI_CUDA_NAME_SIZE = 80 };
static void dlxi_cuda_describe(char *name, const dlx_view *view) {
    if (dlx_describe(name, DLXI_CUDA_NAME_SIZE, view) >= DLXI_CUDA_NAME_SIZE)
        memcpy(name + DLXI_CUDA_NAME_SIZE - sizeof "...", "...", sizeof "...");
}

/* Only the first failure is kept: the later ones, in cleaning up, follow from it. */
DLXI_CUDA_PRINTF
static void dlxi_cuda_report(dlxi_cuda_call *call, dlx_status status, const char *format, ...) {
    if (call->status != DLX_OK) return;
    call->status = status;
    if (call->err == NULL) return;
    char *message = call->err->message;
    size_t length = 0;
    if (call->subject != NULL) {
        dlxi_cuda_describe(message, call->subject);
        length = strlen(message);
        message[length++] = ':';
        message[length++] = ' ';
    }
    va_list list;
    va_start(list, format);
    (void)vsnprintf(message + length, sizeof call->err->message - length, format, list);
    va_end(list);
}

/* A macro, so that compilers and analysers see the result. */
#define DLXI_CUDA_FAIL(...) (dlxi_cuda_report(__VA_ARGS__), false)

/* For a function of dlx.h that was given call->err. */
static bool dlxi_cuda_passed(dlxi_cuda_call *call, dlx_status status) {
    if (call->status == DLX_OK) call->status = status;
    return status == DLX_OK;
}

static bool dlxi_cuda_check(dlxi_cuda_call *call, cudaError_t error, const char *function) {
    if (error == cudaSuccess) return true;
    const char *cause = cudaGetErrorString(error);
    if (error == cudaErrorInsufficientDriver || error == cudaErrorStubLibrary)
        cause = "there is no CUDA driver, or it is older than the runtime";
    if (error == cudaErrorNoDevice) cause = "there is no GPU";
    return DLXI_CUDA_FAIL(call, DLX_ERROR_DEVICE, "%s failed with %s: %s", function,
                          cudaGetErrorName(error), cause);
}

#define DLXI_CUDA_DO(call, function, ...) dlxi_cuda_check(call, function(__VA_ARGS__), #function)

/* Switching creates a context, so it is done only where the device differs. */
static bool dlxi_cuda_switch(dlxi_cuda_call *call, int device) {
    if (device == call->device) return true;
    call->device = device; /* even if it fails, so that the way back is taken */
    return DLXI_CUDA_DO(call, cudaSetDevice, device);
}

/* dlxi_cuda_leave must follow, even after a failure. In the relaxed mode, an allocation or a wait
 * does not spoil the capture of some other stream, which a deleter cannot know about. */
static bool dlxi_cuda_enter(dlxi_cuda_call *call, int device) {
    call->entered = DLXI_CUDA_DO(call, cudaGetDevice, &call->home);
    if (!call->entered) return false;
    call->device = call->home;
    if (device != DLXI_CUDA_CURRENT && !dlxi_cuda_switch(call, device)) return false;
    call->mode = cudaStreamCaptureModeRelaxed;
    call->relaxed = DLXI_CUDA_DO(call, cudaThreadExchangeStreamCaptureMode, &call->mode);
    return call->relaxed;
}

/* Returns whether the whole call has succeeded so far. */
static bool dlxi_cuda_leave(dlxi_cuda_call *call) {
    if (call->relaxed) (void)DLXI_CUDA_DO(call, cudaThreadExchangeStreamCaptureMode, &call->mode);
    if (call->entered) (void)dlxi_cuda_switch(call, call->home);
    call->entered = call->relaxed = false;
    return call->status == DLX_OK;
}

/* The same, for work on env.stream. */
static bool dlxi_cuda_enter_stream(dlxi_cuda_call *call, int device) {
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    const bool ok = dlxi_cuda_enter(call, device) &&
                    DLXI_CUDA_DO(call, cudaStreamIsCapturing, call->env.stream, &capture);
    call->capturing = ok && capture != cudaStreamCaptureStatusNone;
    return ok;
}

static bool dlxi_cuda_outside_capture(dlxi_cuda_call *call, const char *work) {
    return !call->capturing ||
           DLXI_CUDA_FAIL(call, DLX_ERROR_UNSUPPORTED,
                          "%s, which a graph cannot capture; do that before the capture", work);
}

/* Memory may be freed after this, so if the stream cannot be waited for, the device is. */
static bool dlxi_cuda_finish(dlxi_cuda_call *call) {
    if (DLXI_CUDA_DO(call, cudaStreamSynchronize, call->env.stream)) return true;
    (void)cudaDeviceSynchronize();
    return false;
}

static bool dlxi_cuda_check_device(dlxi_cuda_call *call, int32_t device_id) {
    return device_id >= 0 ||
           DLXI_CUDA_FAIL(call, DLX_ERROR_ARGUMENT, "no GPU has the id %ld", (long)device_id);
}

static bool dlxi_cuda_check_env(dlxi_cuda_call *call) {
    const dlx_cuda_env *env = &call->env;
    if (env->stream == DLXI_CUDA_STREAM(DLXI_CUDA_NO_STREAM))
        return DLXI_CUDA_FAIL(call, DLX_ERROR_ARGUMENT,
                              "env->stream is -1, which names no stream; pass one of your own");
    if ((env->allocator.allocate == NULL) != (env->allocator.deallocate == NULL) ||
        (env->host.allocator.allocate == NULL) != (env->host.allocator.deallocate == NULL))
        return DLXI_CUDA_FAIL(call, DLX_ERROR_ARGUMENT,
                              "an allocator in env has only one of allocate and deallocate; set "
                              "both or neither");
    return true;
}

/* Host memory from the caller's allocator, aligned to 256 bytes; NULL on failure. */
static void *dlxi_cuda_host_memory(dlxi_cuda_call *call, dlx_owner *owner, uint64_t bytes) {
    const int64_t extent = (int64_t)bytes;
    dlx_tensor tensor;
    if (dlx_allocate(&tensor, dlx_dtype_of(DLX_DTYPE_UINT, 8), 1, &extent, &call->env.host, NULL)) {
        dlxi_cuda_report(call, DLX_ERROR_NO_MEMORY,
                         "%llu bytes of host memory could not be allocated; free some, or work in "
                         "parts",
                         (unsigned long long)bytes);
        return NULL;
    }
    *owner = tensor.owner;
    return tensor.view.data;
}

static void dlxi_cuda_let_go(dlx_owner owner) {
    if (owner.release != NULL) owner.release(owner.context);
}

/* ---- src/cuda/streams.h ---------------------------------------------------------------------- */

/* Handing work from one stream to another. */

DLX_API dlx_status dlx_cuda_parse_stream(cudaStream_t *out, int64_t number, dlx_error *err) {
    dlxi_cuda_call call = dlxi_cuda_new_call(NULL, err);
    /* CUDA would follow any other number as a pointer, and the first page holds none. */
    const bool address = number >= 4096 && (int64_t)(intptr_t)number == number;
    if (out == NULL)
        dlxi_cuda_report(&call, DLX_ERROR_ARGUMENT, "`out` must not be NULL");
    else if (address || number == DLXI_CUDA_NO_STREAM || number == DLXI_CUDA_LEGACY ||
             number == DLXI_CUDA_PER_THREAD)
        *out = DLXI_CUDA_STREAM(number);
    else
        dlxi_cuda_report(&call, DLX_ERROR_ARGUMENT,
                         "stream=%lld is %s; use 1 for the legacy default stream, 2 for the "
                         "per-thread one, -1 for none, or a stream's address",
                         (long long)number, number == 0 ? "ambiguous" : "not a CUDA stream");
    return call.status;
}

/* On the current device. If *event is not NULL afterwards, the caller destroys it. */
static bool dlxi_cuda_record(dlxi_cuda_call *call, cudaEvent_t *event, cudaStream_t stream) {
    cudaEvent_t made = NULL;
    if (!DLXI_CUDA_DO(call, cudaEventCreateWithFlags, &made, cudaEventDisableTiming)) return false;
    *event = made;
    return DLXI_CUDA_DO(call, cudaEventRecord, made, stream);
}

/* `producer` is on the current device. Afterwards the consumer's is current. */
static bool dlxi_cuda_hand_over(dlxi_cuda_call *call, cudaStream_t consumer, int consumer_device,
                                cudaStream_t producer) {
    cudaEvent_t event = NULL;
    const bool ok = dlxi_cuda_record(call, &event, producer) &&
                    dlxi_cuda_switch(call, consumer_device) &&
                    DLXI_CUDA_DO(call, cudaStreamWaitEvent, consumer, event, 0);
    /* CUDA keeps the event until the wait is over. */
    return (event == NULL || DLXI_CUDA_DO(call, cudaEventDestroy, event)) && ok;
}

typedef struct dlxi_cuda_capture {
    enum cudaStreamCaptureStatus status;
    unsigned long long id;
} dlxi_cuda_capture;

static bool dlxi_cuda_get_capture(dlxi_cuda_call *call, dlxi_cuda_capture *out,
                                  cudaStream_t stream) {
#if CUDART_VERSION >= 13000
    return DLXI_CUDA_DO(call, cudaStreamGetCaptureInfo, stream, &out->status, &out->id, NULL, NULL,
                        NULL, NULL);
#elif CUDART_VERSION >= 12000
    return DLXI_CUDA_DO(call, cudaStreamGetCaptureInfo, stream, &out->status, &out->id, NULL, NULL,
                        NULL);
#else
    return DLXI_CUDA_DO(call, cudaStreamGetCaptureInfo, stream, &out->status, &out->id);
#endif
}

/* A graph can depend only on its own work, and the legacy stream can never join one. */
static bool dlxi_cuda_may_wait(dlxi_cuda_call *call, cudaStream_t consumer, cudaStream_t producer) {
    dlxi_cuda_capture waiting = {cudaStreamCaptureStatusNone, 0};
    dlxi_cuda_capture awaited = waiting;
    if (!dlxi_cuda_get_capture(call, &waiting, consumer) ||
        !dlxi_cuda_get_capture(call, &awaited, producer))
        return false;
    const bool captured = awaited.status != cudaStreamCaptureStatusNone;
    if (waiting.status != cudaStreamCaptureStatusNone
            ? captured && awaited.id == waiting.id
            : !captured || consumer != DLXI_CUDA_STREAM(DLXI_CUDA_LEGACY))
        return true;
    return DLXI_CUDA_FAIL(call, DLX_ERROR_UNSUPPORTED,
                          "the wait would cross the edge of a graph capture and spoil it; wait "
                          "before the capture begins, or after it ends");
}

DLX_API dlx_status dlx_cuda_wait(cudaStream_t consumer, cudaStream_t producer, int32_t device_id,
                                 dlx_error *err) {
    dlxi_cuda_call call = dlxi_cuda_new_call(NULL, err);
    consumer = dlxi_cuda_explicit(consumer);
    producer = dlxi_cuda_explicit(producer);
    if (consumer == DLXI_CUDA_STREAM(DLXI_CUDA_NO_STREAM)) return DLX_OK;
    if (producer == DLXI_CUDA_STREAM(DLXI_CUDA_NO_STREAM))
        dlxi_cuda_report(&call, DLX_ERROR_ARGUMENT,
                         "the producer is -1, which names no stream; pass the one that wrote last");
    else if (dlxi_cuda_check_device(&call, device_id) && consumer != producer &&
             dlxi_cuda_enter(&call, device_id) && dlxi_cuda_may_wait(&call, consumer, producer))
        (void)dlxi_cuda_hand_over(&call, consumer, device_id, producer);
    (void)dlxi_cuda_leave(&call);
    return call.status;
}

/* ---- src/cuda/arguments.h -------------------------------------------------------------------- */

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

/* ---- src/cuda/nest.h ------------------------------------------------------------------------- */

/* A copy as a nest of loops over bytes, with nothing left of dtypes or of the order of the axes. */

typedef struct dlxi_cuda_axis {
    int64_t extent, dst, src;
} dlxi_cuda_axis;

/* Each step moves `size` contiguous bytes. No axis has extent 1, so there are at most 62. */
typedef struct dlxi_cuda_nest {
    uint64_t dst, src;
    int64_t size;
    uint32_t mode;
    int count;
    dlxi_cuda_axis axes[DLX_MAX_NDIM];
} dlxi_cuda_nest;

static int64_t dlxi_cuda_abs(int64_t value) { return value < 0 ? -value : value; }
static int64_t dlxi_cuda_min(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t dlxi_cuda_parts(int64_t whole, int64_t part) { return (whole + part - 1) / part; }
static void *dlxi_cuda_pointer(uint64_t address) { return (void *)(uintptr_t)address; }

/* Whether `outer` is `extent` times `inner`, which may be too large to multiply. */
static bool dlxi_cuda_continues(int64_t outer, int64_t inner, int64_t extent) {
    return outer % extent == 0 && outer / extent == inner;
}

/* Moves the start of the nest to another index of an axis. */
static void dlxi_cuda_advance(dlxi_cuda_nest *nest, const dlxi_cuda_axis *axis, int64_t index) {
    nest->dst += (uint64_t)index * (uint64_t)axis->dst;
    nest->src += (uint64_t)index * (uint64_t)axis->src;
}

static void dlxi_cuda_flip(dlxi_cuda_nest *nest, dlxi_cuda_axis *axis) {
    dlxi_cuda_advance(nest, axis, axis->extent - 1);
    axis->dst = -axis->dst;
    axis->src = -axis->src;
}

/* Puts the axes in the destination's order, forwards and the fastest first, and fuses what it can.
 */
static void dlxi_cuda_tidy(dlxi_cuda_nest *nest) {
    dlxi_cuda_axis *axes = nest->axes;
    int count = 0;
    for (int next = 0; next < nest->count; next++) {
        dlxi_cuda_axis axis = axes[next];
        if (axis.extent == 1) continue;
        if (axis.dst < 0) dlxi_cuda_flip(nest, &axis);
        int at = count++;
        for (; at > 0 && axes[at - 1].dst > axis.dst; at--) axes[at] = axes[at - 1];
        axes[at] = axis;
    }
    nest->count = 0;
    for (int next = 0; next < count; next++) {
        const dlxi_cuda_axis axis = axes[next];
        dlxi_cuda_axis *last = nest->count > 0 ? &axes[nest->count - 1] : NULL;
        if (last == NULL && axis.dst == nest->size && axis.src == nest->size)
            nest->size *= axis.extent;
        else if (last != NULL && dlxi_cuda_continues(axis.dst, last->dst, last->extent) &&
                 dlxi_cuda_continues(axis.src, last->src, last->extent))
            last->extent *= axis.extent;
        else
            axes[nest->count++] = axis;
    }
}

/* For valid views that have elements and equal shapes. It counts from 0 in the unit of `size`. */
static void dlxi_cuda_nest_of(dlxi_cuda_nest *nest, const dlx_view *dst, const dlx_view *src,
                              int64_t size) {
    nest->dst = nest->src = 0;
    nest->size = size;
    nest->mode = DLXI_CUDA_MOVE;
    nest->count = 0;
    for (int32_t index = 0; index < dst->ndim; index++) {
        if (dst->shape[index] == 1) continue; /* its strides may be anything */
        const dlxi_cuda_axis axis = {dst->shape[index], dst->strides[index] * size,
                                     src->strides[index] * size};
        nest->axes[nest->count++] = axis;
    }
    dlxi_cuda_tidy(nest);
}

/* The starts and the strides from axis `first` on, joined so that one test checks an alignment. */
static uint64_t dlxi_cuda_dst_bits(const dlxi_cuda_nest *nest, int first) {
    uint64_t bits = nest->dst;
    for (int at = first; at < nest->count; at++) bits |= (uint64_t)nest->axes[at].dst;
    return bits;
}

static uint64_t dlxi_cuda_src_bits(const dlxi_cuda_nest *nest, int first) {
    uint64_t bits = nest->src;
    for (int at = first; at < nest->count; at++) bits |= (uint64_t)nest->axes[at].src;
    return bits;
}

static uint64_t dlxi_cuda_all_bits(const dlxi_cuda_nest *nest) {
    return dlxi_cuda_dst_bits(nest, 0) | dlxi_cuda_src_bits(nest, 0) | (uint64_t)nest->size;
}

/* Cuts each step into the widest accesses that are aligned everywhere: a misaligned one would kill
 * the context. */
static void dlxi_cuda_cut(dlxi_cuda_nest *nest) {
    const uint64_t bits = dlxi_cuda_all_bits(nest) | DLXI_CUDA_VECTOR;
    const int64_t size = (int64_t)(bits & (0 - bits));
    if (size == nest->size) return;
    const dlxi_cuda_axis inner = {nest->size / size, size, size};
    for (int at = nest->count++; at > 0; at--) nest->axes[at] = nest->axes[at - 1];
    nest->axes[0] = inner;
    nest->size = size;
}

/* The memory of one side, as a copy onto itself: it has no axis left if it has no gaps. */
static void dlxi_cuda_footprint(dlxi_cuda_nest *out, const dlxi_cuda_nest *nest, bool of_dst) {
    *out = *nest;
    out->dst = out->src = of_dst ? nest->dst : nest->src;
    for (int at = 0; at < out->count; at++) {
        dlxi_cuda_axis *axis = &out->axes[at];
        axis->dst = axis->src = of_dst ? axis->dst : axis->src;
        if (axis->dst == 0) axis->extent = 1;
    }
    dlxi_cuda_tidy(out);
}

typedef struct dlxi_cuda_span {
    uint64_t start, bytes;
    bool dense;
} dlxi_cuda_span;

static dlxi_cuda_span dlxi_cuda_span_of(const dlxi_cuda_nest *nest, bool of_dst) {
    dlxi_cuda_nest side;
    dlxi_cuda_footprint(&side, nest, of_dst);
    dlxi_cuda_span span = {side.dst, (uint64_t)side.size, side.count == 0};
    for (int at = 0; at < side.count; at++)
        span.bytes += (uint64_t)(side.axes[at].extent - 1) * (uint64_t)side.axes[at].dst;
    return span;
}

/* ---- src/cuda/launch.h ----------------------------------------------------------------------- */

/* A launch of a kernel, and the choice of the one that takes any nest. Choosing calls no CUDA.
 * From here on a nest is cut: its size is 1, 2, 4, 8 or 16, and it has under 2^31 steps. */

#include <string.h>

/* In each family, a kernel for each size from 1 up. */
enum {
    DLXI_CUDA_STRIDED = 0,
    DLXI_CUDA_GATHER = 5,
    DLXI_CUDA_TRANSPOSE = 7,
    DLXI_CUDA_BOX = 12,
    DLXI_CUDA_KERNELS
};

static const char *const dlxi_cuda_kernel_names[DLXI_CUDA_KERNELS] = {
    "dlxi_strided_1_1", "dlxi_strided_2_2",   "dlxi_strided_4_4",
    "dlxi_strided_8_8", "dlxi_strided_16_16", "dlxi_strided_1_4",
    "dlxi_strided_2_4", "dlxi_transpose_1",   "dlxi_transpose_2",
    "dlxi_transpose_4", "dlxi_transpose_8",   "dlxi_transpose_16",
    "dlxi_box"};

typedef struct dlxi_cuda_launch {
    int kernel;
    uint32_t blocks;
    dlxi_cuda_arguments arguments;
} dlxi_cuda_launch;

/* Rounded up. */
static int dlxi_cuda_log2(int64_t value) {
    int bits = 0;
    while ((INT64_C(1) << bits) < value) bits++;
    return bits;
}

/* Granlund and Montgomery's division by multiplication; a GPU has no instruction to divide. */
static dlxi_cuda_divisor dlxi_cuda_divisor_of(int64_t value) {
    const int shift = dlxi_cuda_log2(value);
    const int64_t magic = (((INT64_C(1) << shift) - value) << 32) / value + 1;
    const dlxi_cuda_divisor divisor = {(uint32_t)value, (uint32_t)magic, (uint32_t)shift, 0};
    return divisor;
}

/* Makes the axes from `first` on the launch's loops, and returns how many steps they take. */
static int64_t dlxi_cuda_add_loops(dlxi_cuda_launch *launch, const dlxi_cuda_nest *nest,
                                   int first) {
    dlxi_cuda_arguments *arguments = &launch->arguments;
    int64_t steps = 1;
    arguments->dst = nest->dst;
    arguments->src = nest->src;
    arguments->mode = nest->mode;
    arguments->loop_count = 0;
    for (int at = first; at < nest->count; at++) {
        const dlxi_cuda_axis *axis = &nest->axes[at];
        const dlxi_cuda_loop loop = {axis->dst, axis->src, dlxi_cuda_divisor_of(axis->extent)};
        if (axis->extent > 1) arguments->loops[arguments->loop_count++] = loop;
        steps *= axis->extent;
    }
    return steps;
}

/* Moves an axis to an earlier place, and keeps the order of the others. */
static void dlxi_cuda_bring(dlxi_cuda_nest *nest, int to, int from) {
    const dlxi_cuda_axis axis = nest->axes[from];
    for (; from > to; from--) nest->axes[from] = nest->axes[from - 1];
    nest->axes[to] = axis;
}

/* Whether the fastest axis can be written in aligned stores of that many bytes. */
static bool dlxi_cuda_can_store(const dlxi_cuda_nest *nest, int64_t store) {
    return nest->count > 0 && nest->size < store && nest->axes[0].dst == nest->size &&
           nest->axes[0].extent * nest->size % store == 0 &&
           dlxi_cuda_dst_bits(nest, 1) % (uint64_t)store == 0;
}

/* Whether the fastest axis runs backwards in the source, in aligned vectors. */
static bool dlxi_cuda_can_reverse(const dlxi_cuda_nest *nest) {
    if (!dlxi_cuda_can_store(nest, DLXI_CUDA_VECTOR) || nest->axes[0].src != -nest->size)
        return false;
    dlxi_cuda_nest ends = *nest;
    ends.src += (uint64_t)nest->size;
    return dlxi_cuda_src_bits(&ends, 1) % DLXI_CUDA_VECTOR == 0;
}

static void dlxi_cuda_choose_strided(dlxi_cuda_launch *launch, const dlxi_cuda_nest *given) {
    dlxi_cuda_nest nest = *given;
    dlxi_cuda_strided *strided = &launch->arguments.strided;
    int64_t per_store = 1;
    launch->kernel = DLXI_CUDA_STRIDED + dlxi_cuda_log2(nest.size);
    if (dlxi_cuda_can_reverse(&nest)) {
        launch->kernel = DLXI_CUDA_STRIDED + dlxi_cuda_log2(DLXI_CUDA_VECTOR);
        strided->reverse = (uint32_t)nest.size;
        per_store = DLXI_CUDA_VECTOR / nest.size;
        nest.src -= (uint64_t)(DLXI_CUDA_VECTOR - nest.size);
    } else if (nest.mode != DLXI_CUDA_SCAN && dlxi_cuda_can_store(&nest, 4)) {
        launch->kernel = DLXI_CUDA_GATHER + dlxi_cuda_log2(nest.size);
        strided->step = nest.axes[0].src;
        per_store = 4 / nest.size;
    }
    if (per_store > 1) {
        dlxi_cuda_axis *fastest = &nest.axes[0];
        fastest->extent /= per_store;
        fastest->dst *= per_store;
        fastest->src = fastest->extent > 1 ? fastest->src * per_store : 0;
    }
    const int64_t stores = dlxi_cuda_add_loops(launch, &nest, 0);
    strided->count = (uint32_t)stores;
    launch->blocks =
        (uint32_t)dlxi_cuda_parts(stores, (int64_t)DLXI_CUDA_THREADS * DLXI_CUDA_ITEMS);
}

/* ---- src/cuda/transpose.h -------------------------------------------------------------------- */

/* Choosing the transpose kernel: seeing a nest as a batch of matrices. */

/* One direction of the matrix: the axes that together are contiguous on one side. */
typedef struct dlxi_cuda_side {
    int64_t length, tile;
    int end; /* of its axes in the nest */
} dlxi_cuda_side;

/* Adds the unclaimed axis that continues a side, if there is one and the tiles would gain by it.
 * The rows' axes come first in the nest, then the columns'. */
static bool dlxi_cuda_grow(dlxi_cuda_nest *nest, dlxi_cuda_side *side, dlxi_cuda_side *columns) {
    const bool in_source = side == columns;
    if (side->length % side->tile == 0 || side->length >= 16 * side->tile) return false;
    for (int at = columns->end; at < nest->count; at++) {
        dlxi_cuda_axis *axis = &nest->axes[at];
        if ((in_source ? dlxi_cuda_abs(axis->src) : axis->dst) != side->length * nest->size)
            continue;
        if (in_source && axis->src < 0) dlxi_cuda_flip(nest, axis);
        side->length *= axis->extent;
        dlxi_cuda_bring(nest, side->end++, at);
        if (!in_source) columns->end++;
        return true;
    }
    return false;
}

/* Whether every row of the source and every column of the destination is whole aligned vectors. */
static bool dlxi_cuda_in_vectors(const dlxi_cuda_nest *nest, const dlxi_cuda_side *rows,
                                 const dlxi_cuda_side *columns) {
    uint64_t bits = dlxi_cuda_dst_bits(nest, rows->end) | dlxi_cuda_src_bits(nest, columns->end) |
                    (uint64_t)((rows->length | columns->length) * nest->size);
    for (int at = 0; at < rows->end; at++) bits |= (uint64_t)nest->axes[at].src;
    return bits % DLXI_CUDA_VECTOR == 0;
}

/* Fails where the tiles would be less than `percent` full. */
static bool dlxi_cuda_choose_transpose(dlxi_cuda_launch *launch, const dlxi_cuda_nest *given,
                                       int64_t percent) {
    dlxi_cuda_nest nest = *given;
    const uint32_t size = (uint32_t)nest.size;
    dlxi_cuda_side rows = {1, DLXI_CUDA_TILE_ROWS(size), 0};
    dlxi_cuda_side columns = {1, DLXI_CUDA_TILE_COLUMNS(size), 0};
    if (!dlxi_cuda_grow(&nest, &rows, &columns) || !dlxi_cuda_grow(&nest, &columns, &columns))
        return false;
    /* By turns, so that neither side takes all of many short axes. */
    for (bool grew = true; grew;) {
        grew = dlxi_cuda_grow(&nest, &rows, &columns);
        grew = dlxi_cuda_grow(&nest, &columns, &columns) || grew;
    }
    const int64_t down = dlxi_cuda_parts(rows.length, rows.tile);
    const int64_t across = dlxi_cuda_parts(columns.length, columns.tile);
    const int64_t elements = rows.length * columns.length;
    if (elements * 100 < down * rows.tile * across * columns.tile * percent ||
        !dlxi_cuda_in_vectors(&nest, &rows, &columns))
        return false;
    const dlxi_cuda_transpose transpose = {
        (uint32_t)rows.length, (uint32_t)columns.length,   (uint32_t)rows.end,
        (uint32_t)columns.end, dlxi_cuda_divisor_of(down), dlxi_cuda_divisor_of(across)};
    launch->arguments.transpose = transpose;
    launch->kernel = DLXI_CUDA_TRANSPOSE + dlxi_cuda_log2(nest.size);
    launch->blocks = (uint32_t)(dlxi_cuda_add_loops(launch, &nest, 0) / elements * down * across);
    return true;
}

/* ---- src/cuda/box.h -------------------------------------------------------------------------- */

/* Choosing the box kernel: three axes, how much of each a block takes, and where its threads stand.
 * arguments.h explains the words. */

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

/* ---- src/cuda/module.h ----------------------------------------------------------------------- */

/* Loading the kernels, once for the process, and starting one. Only this part differs much between
 * releases of CUDA. */

#if CUDART_VERSION >= 12000

/* ---- src/cuda/ptx.h -------------------------------------------------------------------------- */

/* Generated from src/cuda/kernels.cu by tools/ptx.py: read and edit that file. */

/* clang-format off */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma) */
static const char *const dlxi_cuda_ptx[] = {
    ".version 4.0\n.target sm_50\n.address_size 64\n"
    ".visible .entry dlxi_box(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<164>;.reg .b16 %rs<3>;.reg .b32 %r<1233>;.reg .b64 %rd<178>;"
    ".shared .align 128 .b8 _ZZ8dlxi_boxE3box[36864];mov.b64 %rd56,given;mov.u64 %rd1,%rd56;"
    "ld.param.u64 %rd170,[given];ld.param.u64 %rd169,[given+8];mov.u32 %r391,%ctaid.x;"
    "ld.param.v2.u32 {%r392,%r393},[given+168];mul.hi.u32 %r394,%r391,%r393;"
    "add.s32 %r395,%r394,%r391;ld.param.u32 %r396,[given+176];shr.u32 %r397,%r395,%r396;"
    "mul.lo.s32 %r398,%r397,%r392;sub.s32 %r399,%r391,%r398;ld.param.u32 %r1,[given+156];"
    "mul.lo.s32 %r2,%r399,%r1;ld.param.v2.u32 {%r400,%r401},[given+216];"
    "mul.hi.u32 %r402,%r397,%r401;add.s32 %r403,%r402,%r397;ld.param.u32 %r404,[given+224];"
    "shr.u32 %r1118,%r403,%r404;mul.lo.s32 %r405,%r1118,%r400;sub.s32 %r406,%r397,%r405;"
    "ld.param.u32 %r4,[given+204];mul.lo.s32 %r5,%r406,%r4;ld.param.u32 %r1117,[given+20];"
    "setp.eq.s32 %p10,%r1117,0;@%p10 bra LBB0_3;add.s64 %rd166,%rd1,352;LBB0_2:\n"
    ".pragma \"nounroll\";ld.param.u64 %rd57,[%rd166+-24];ld.param.u64 %rd58,[%rd166+-16];"
    "ld.param.v2.u32 {%r407,%r408},[%rd166+-8];ld.param.u32 %r409,[%rd166];"
    "mul.hi.u32 %r410,%r1118,%r408;add.s32 %r411,%r410,%r1118;shr.u32 %r9,%r411,%r409;"
    "mul.lo.s32 %r412,%r9,%r407;sub.s32 %r413,%r1118,%r412;cvt.u64.u32 %rd59,%r413;"
    "mul.lo.s64 %rd60,%rd57,%rd59;add.s64 %rd170,%rd60,%rd170;mul.lo.s64 %rd61,%rd58,%rd59;"
    "add.s64 %rd169,%rd61,%rd169;add.s32 %r1117,%r1117,-1;add.s64 %rd166,%rd166,32;"
    "setp.ne.s32 %p11,%r1117,0;mov.u32 %r1118,%r9;@%p11 bra LBB0_2;LBB0_3:\n"
    "ld.param.u32 %r11,[%rd1+232];ld.param.v2.u32 {%r418,%r419},[%rd1+104];"
    "min.u32 %r420,%r419,%r418;ld.param.v2.u32 {%r421,%r422},[%rd1+112];"
    "sub.s32 %r423,%r418,%r420;min.u32 %r424,%r423,16;mul.lo.s32 %r425,%r424,%r422;"
    "add.s32 %r426,%r420,-1;mul.lo.s32 %r427,%r426,%r422;setp.lt.s32 %p12,%r421,0;"
    "setp.eq.s32 %p13,%r422,0;selp.b32 %r428,%r420,1,%p13;add.s32 %r429,%r427,%r11;"
    "shr.s32 %r430,%r421,31;and.b32 %r431,%r430,%r427;and.b32 %r432,%r430,%r425;"
    "selp.b32 %r433,0,%r425,%p12;ld.param.u32 %r434,[%rd1+152];sub.s32 %r435,%r434,%r2;"
    "min.u32 %r12,%r1,%r435;min.u32 %r436,%r2,16;ld.param.v2.u32 {%r437,%r438},[%rd1+160];"
    "mul.lo.s32 %r439,%r438,%r436;add.s32 %r440,%r2,%r12;sub.s32 %r441,%r434,%r440;"
    "min.u32 %r442,%r441,16;mul.lo.s32 %r443,%r442,%r438;add.s32 %r444,%r12,-1;"
    "mul.lo.s32 %r445,%r444,%r438;setp.lt.s32 %p14,%r437,0;cvt.u64.u32 %rd62,%r2;"
    "ld.param.u64 %rd66,[%rd1+144];mul.lo.s64 %rd67,%rd66,%rd62;add.s64 %rd68,%rd67,%rd169;"
    "setp.eq.s32 %p15,%r438,0;selp.b32 %r446,%r12,1,%p15;mul.lo.s32 %r447,%r446,%r428;"
    "add.s32 %r448,%r429,%r445;shr.s32 %r449,%r437,31;and.b32 %r450,%r449,%r445;"
    "add.s32 %r451,%r450,%r431;selp.b32 %r452,%r443,%r439,%p14;add.s32 %r453,%r452,%r432;"
    "selp.b32 %r454,%r439,%r443,%p14;add.s32 %r455,%r454,%r433;ld.param.u32 %r456,[%rd1+200];"
    "sub.s32 %r457,%r456,%r5;min.u32 %r13,%r4,%r457;min.u32 %r458,%r5,16;"
    "ld.param.v2.u32 {%r459,%r460},[%rd1+208];mul.lo.s32 %r461,%r460,%r458;"
    "add.s32 %r462,%r5,%r13;sub.s32 %r463,%r456,%r462;min.u32 %r464,%r463,16;"
    "mul.lo.s32 %r465,%r464,%r460;add.s32 %r466,%r13,-1;mul.lo.s32 %r467,%r466,%r460;"
    "setp.lt.s32 %p16,%r459,0;cvt.u64.u32 %rd69,%r5;ld.param.u64 %rd72,[%rd1+192];"
    "mul.lo.s64 %rd73,%rd72,%rd69;add.s64 %rd74,%rd68,%rd73;setp.eq.s32 %p17,%r460,0;"
    "selp.b32 %r468,%r13,1,%p17;mul.lo.s32 %r14,%r447,%r468;add.s32 %r15,%r448,%r467;"
    "shr.s32 %r469,%r459,31;and.b32 %r470,%r469,%r467;add.s32 %r16,%r451,%r470;"
    "selp.b32 %r471,%r465,%r461,%p16;add.s32 %r17,%r453,%r471;selp.b32 %r472,%r461,%r465,%p16;"
    "add.s32 %r18,%r455,%r472;ld.param.v2.u32 {%r19,%r20},[%rd1+248];mov.u32 %r21,%tid.x;"
    "ld.param.v2.u32 {%r22,%r23},[%rd1+296];ld.param.u32 %r24,[%rd1+304];cvt.u32.u64 %r473,%rd74;"
    "sub.s32 %r25,%r473,%r16;and.b32 %r26,%r25,15;neg.s32 %r27,%r17;add.s32 %r28,%r18,%r15;"
    "cvt.u64.u32 %rd75,%r16;sub.s64 %rd14,%rd74,%rd75;mul.hi.u32 %r474,%r21,%r23;"
    "add.s32 %r475,%r474,%r21;shr.u32 %r29,%r475,%r24;mul.lo.s32 %r476,%r29,%r22;"
    "sub.s32 %r477,%r21,%r476;mad.lo.s32 %r478,%r19,%r29,%r26;shl.b32 %r479,%r477,4;",
    "and.b32 %r480,%r478,15;sub.s32 %r30,%r479,%r480;setp.lt.u32 %p18,%r29,%r14;"
    "setp.lt.s32 %p19,%r30,%r15;and.pred %p20,%p18,%p19;setp.ge.s32 %p21,%r30,%r27;"
    "add.s32 %r481,%r30,16;setp.le.s32 %p22,%r481,%r28;and.pred %p23,%p21,%p22;"
    "and.pred %p1,%p20,%p23;mov.u32 %r1151,0;mov.u32 %r1123,%r1151;mov.u32 %r1124,%r1151;"
    "mov.u32 %r1125,%r1151;mov.u32 %r1126,%r1151;@%p1 bra LBB0_4;bra.uni LBB0_5;LBB0_4:\n"
    "cvt.u64.u32 %rd76,%r29;ld.param.u64 %rd77,[%rd1+240];mul.lo.s64 %rd78,%rd77,%rd76;"
    "cvt.s64.s32 %rd79,%r30;add.s64 %rd80,%rd14,%rd79;add.s64 %rd81,%rd80,%rd78;"
    "ld.global.v4.u32 {%r1123,%r1124,%r1125,%r1126},[%rd81];LBB0_5:\nor.b32 %r486,%r21,256;"
    "mul.hi.u32 %r487,%r486,%r23;add.s32 %r488,%r487,%r486;shr.u32 %r142,%r488,%r24;"
    "mul.lo.s32 %r489,%r142,%r22;sub.s32 %r490,%r486,%r489;mad.lo.s32 %r491,%r19,%r142,%r26;"
    "shl.b32 %r492,%r490,4;and.b32 %r493,%r491,15;sub.s32 %r143,%r492,%r493;"
    "setp.lt.u32 %p24,%r142,%r14;setp.lt.s32 %p25,%r143,%r15;and.pred %p26,%p24,%p25;"
    "setp.ge.s32 %p27,%r143,%r27;add.s32 %r494,%r143,16;setp.le.s32 %p28,%r494,%r28;"
    "and.pred %p29,%p27,%p28;and.pred %p2,%p26,%p29;mov.u32 %r1127,%r1151;mov.u32 %r1128,%r1151;"
    "mov.u32 %r1129,%r1151;mov.u32 %r1130,%r1151;@!%p2 bra LBB0_31;bra.uni LBB0_30;LBB0_30:\n"
    "cvt.u64.u32 %rd82,%r142;ld.param.u64 %rd83,[%rd1+240];mul.lo.s64 %rd84,%rd83,%rd82;"
    "cvt.s64.s32 %rd85,%r143;add.s64 %rd86,%rd14,%rd85;add.s64 %rd87,%rd86,%rd84;"
    "ld.global.v4.u32 {%r1127,%r1128,%r1129,%r1130},[%rd87];LBB0_31:\nor.b32 %r499,%r21,512;"
    "mul.hi.u32 %r500,%r499,%r23;add.s32 %r501,%r500,%r499;shr.u32 %r153,%r501,%r24;"
    "mul.lo.s32 %r502,%r153,%r22;sub.s32 %r503,%r499,%r502;mad.lo.s32 %r504,%r19,%r153,%r26;"
    "shl.b32 %r505,%r503,4;and.b32 %r506,%r504,15;sub.s32 %r154,%r505,%r506;"
    "setp.lt.u32 %p30,%r153,%r14;setp.lt.s32 %p31,%r154,%r15;and.pred %p32,%p30,%p31;"
    "setp.ge.s32 %p33,%r154,%r27;add.s32 %r507,%r154,16;setp.le.s32 %p34,%r507,%r28;"
    "and.pred %p35,%p33,%p34;and.pred %p3,%p32,%p35;mov.u32 %r1131,%r1151;mov.u32 %r1132,%r1151;"
    "mov.u32 %r1133,%r1151;mov.u32 %r1134,%r1151;@!%p3 bra LBB0_33;bra.uni LBB0_32;LBB0_32:\n"
    "cvt.u64.u32 %rd88,%r153;ld.param.u64 %rd89,[%rd1+240];mul.lo.s64 %rd90,%rd89,%rd88;"
    "cvt.s64.s32 %rd91,%r154;add.s64 %rd92,%rd14,%rd91;add.s64 %rd93,%rd92,%rd90;"
    "ld.global.v4.u32 {%r1131,%r1132,%r1133,%r1134},[%rd93];LBB0_33:\nor.b32 %r512,%r21,768;"
    "mul.hi.u32 %r513,%r512,%r23;add.s32 %r514,%r513,%r512;shr.u32 %r164,%r514,%r24;"
    "mul.lo.s32 %r515,%r164,%r22;sub.s32 %r516,%r512,%r515;mad.lo.s32 %r517,%r19,%r164,%r26;"
    "shl.b32 %r518,%r516,4;and.b32 %r519,%r517,15;sub.s32 %r165,%r518,%r519;"
    "setp.lt.u32 %p36,%r164,%r14;setp.lt.s32 %p37,%r165,%r15;and.pred %p38,%p36,%p37;"
    "setp.ge.s32 %p39,%r165,%r27;add.s32 %r520,%r165,16;setp.le.s32 %p40,%r520,%r28;"
    "and.pred %p41,%p39,%p40;and.pred %p4,%p38,%p41;mov.u32 %r1135,%r1151;mov.u32 %r1136,%r1151;"
    "mov.u32 %r1137,%r1151;mov.u32 %r1138,%r1151;@!%p4 bra LBB0_35;bra.uni LBB0_34;LBB0_34:\n"
    "cvt.u64.u32 %rd94,%r164;ld.param.u64 %rd95,[%rd1+240];mul.lo.s64 %rd96,%rd95,%rd94;"
    "cvt.s64.s32 %rd97,%r165;add.s64 %rd98,%rd14,%rd97;add.s64 %rd99,%rd98,%rd96;"
    "ld.global.v4.u32 {%r1135,%r1136,%r1137,%r1138},[%rd99];LBB0_35:\nor.b32 %r525,%r21,1024;"
    "mul.hi.u32 %r526,%r525,%r23;add.s32 %r527,%r526,%r525;shr.u32 %r175,%r527,%r24;"
    "mul.lo.s32 %r528,%r175,%r22;sub.s32 %r529,%r525,%r528;mad.lo.s32 %r530,%r19,%r175,%r26;"
    "shl.b32 %r531,%r529,4;and.b32 %r532,%r530,15;sub.s32 %r176,%r531,%r532;"
    "setp.lt.u32 %p42,%r175,%r14;setp.lt.s32 %p43,%r176,%r15;and.pred %p44,%p42,%p43;"
    "setp.ge.s32 %p45,%r176,%r27;add.s32 %r533,%r176,16;setp.le.s32 %p46,%r533,%r28;"
    "and.pred %p47,%p45,%p46;and.pred %p5,%p44,%p47;mov.u32 %r1139,%r1151;mov.u32 %r1140,%r1151;"
    "mov.u32 %r1141,%r1151;mov.u32 %r1142,%r1151;@!%p5 bra LBB0_37;bra.uni LBB0_36;LBB0_36:\n"
    "cvt.u64.u32 %rd100,%r175;ld.param.u64 %rd101,[%rd1+240];mul.lo.s64 %rd102,%rd101,%rd100;"
    "cvt.s64.s32 %rd103,%r176;add.s64 %rd104,%rd14,%rd103;add.s64 %rd105,%rd104,%rd102;"
    "ld.global.v4.u32 {%r1139,%r1140,%r1141,%r1142},[%rd105];LBB0_37:\nor.b32 %r538,%r21,1280;",
    "mul.hi.u32 %r539,%r538,%r23;add.s32 %r540,%r539,%r538;shr.u32 %r186,%r540,%r24;"
    "mul.lo.s32 %r541,%r186,%r22;sub.s32 %r542,%r538,%r541;mad.lo.s32 %r543,%r19,%r186,%r26;"
    "shl.b32 %r544,%r542,4;and.b32 %r545,%r543,15;sub.s32 %r187,%r544,%r545;"
    "setp.lt.u32 %p48,%r186,%r14;setp.lt.s32 %p49,%r187,%r15;and.pred %p50,%p48,%p49;"
    "setp.ge.s32 %p51,%r187,%r27;add.s32 %r546,%r187,16;setp.le.s32 %p52,%r546,%r28;"
    "and.pred %p53,%p51,%p52;and.pred %p6,%p50,%p53;mov.u32 %r1143,%r1151;mov.u32 %r1144,%r1151;"
    "mov.u32 %r1145,%r1151;mov.u32 %r1146,%r1151;@!%p6 bra LBB0_39;bra.uni LBB0_38;LBB0_38:\n"
    "cvt.u64.u32 %rd106,%r186;ld.param.u64 %rd107,[%rd1+240];mul.lo.s64 %rd108,%rd107,%rd106;"
    "cvt.s64.s32 %rd109,%r187;add.s64 %rd110,%rd14,%rd109;add.s64 %rd111,%rd110,%rd108;"
    "ld.global.v4.u32 {%r1143,%r1144,%r1145,%r1146},[%rd111];LBB0_39:\nor.b32 %r551,%r21,1536;"
    "mul.hi.u32 %r552,%r551,%r23;add.s32 %r553,%r552,%r551;shr.u32 %r197,%r553,%r24;"
    "mul.lo.s32 %r554,%r197,%r22;sub.s32 %r555,%r551,%r554;mad.lo.s32 %r556,%r19,%r197,%r26;"
    "shl.b32 %r557,%r555,4;and.b32 %r558,%r556,15;sub.s32 %r198,%r557,%r558;"
    "setp.lt.u32 %p54,%r197,%r14;setp.lt.s32 %p55,%r198,%r15;and.pred %p56,%p54,%p55;"
    "setp.ge.s32 %p57,%r198,%r27;add.s32 %r559,%r198,16;setp.le.s32 %p58,%r559,%r28;"
    "and.pred %p59,%p57,%p58;and.pred %p7,%p56,%p59;mov.u32 %r1147,%r1151;mov.u32 %r1148,%r1151;"
    "mov.u32 %r1149,%r1151;mov.u32 %r1150,%r1151;@!%p7 bra LBB0_41;bra.uni LBB0_40;LBB0_40:\n"
    "cvt.u64.u32 %rd112,%r197;ld.param.u64 %rd113,[%rd1+240];mul.lo.s64 %rd114,%rd113,%rd112;"
    "cvt.s64.s32 %rd115,%r198;add.s64 %rd116,%rd14,%rd115;add.s64 %rd117,%rd116,%rd114;"
    "ld.global.v4.u32 {%r1147,%r1148,%r1149,%r1150},[%rd117];LBB0_41:\nor.b32 %r564,%r21,1792;"
    "mul.hi.u32 %r565,%r564,%r23;add.s32 %r566,%r565,%r564;shr.u32 %r208,%r566,%r24;"
    "mul.lo.s32 %r567,%r208,%r22;sub.s32 %r568,%r564,%r567;mad.lo.s32 %r569,%r19,%r208,%r26;"
    "shl.b32 %r570,%r568,4;and.b32 %r571,%r569,15;sub.s32 %r209,%r570,%r571;"
    "setp.lt.u32 %p60,%r208,%r14;setp.lt.s32 %p61,%r209,%r15;and.pred %p62,%p60,%p61;"
    "setp.ge.s32 %p63,%r209,%r27;add.s32 %r572,%r209,16;setp.le.s32 %p64,%r572,%r28;"
    "and.pred %p65,%p63,%p64;and.pred %p8,%p62,%p65;mov.u32 %r1152,%r1151;mov.u32 %r1153,%r1151;"
    "mov.u32 %r1154,%r1151;@!%p8 bra LBB0_43;bra.uni LBB0_42;LBB0_42:\ncvt.u64.u32 %rd118,%r208;"
    "ld.param.u64 %rd119,[%rd1+240];mul.lo.s64 %rd120,%rd119,%rd118;cvt.s64.s32 %rd121,%r209;"
    "add.s64 %rd122,%rd14,%rd121;add.s64 %rd123,%rd122,%rd120;"
    "ld.global.v4.u32 {%r1151,%r1152,%r1153,%r1154},[%rd123];LBB0_43:\n"
    "ld.param.u64 %rd63,[%rd1+136];or.b32 %r573,%r25,%r15;or.b32 %r574,%r573,%r19;"
    "and.b32 %r575,%r574,15;setp.eq.s32 %p66,%r575,0;mov.u32 %r1116,_ZZ8dlxi_boxE3box;"
    "@%p66 bra LBB0_24;setp.gt.s32 %p67,%r17,15;setp.gt.s32 %p68,%r18,15;and.pred %p69,%p67,%p68;"
    "@%p69 bra LBB0_24;min.u32 %r219,%r11,4;mul.lo.s32 %r1119,%r219,%r21;shl.b32 %r33,%r14,5;"
    "setp.ge.u32 %p70,%r1119,%r33;@%p70 bra LBB0_24;shl.b32 %r34,%r219,8;and.b32 %r576,%r1119,31;"
    "setp.lt.u32 %p71,%r576,16;max.u32 %r577,%r15,32;add.s32 %r578,%r577,-32;"
    "selp.b32 %r579,0,%r578,%p71;add.s32 %r35,%r579,%r576;add.s32 %r36,%r26,%r35;"
    "ld.param.u64 %rd15,[%rd1+240];cvt.s64.s32 %rd124,%r35;add.s64 %rd16,%rd14,%rd124;"
    "ld.param.u32 %r37,[%rd1+16];setp.ge.u32 %p72,%r35,%r15;setp.ne.s32 %p76,%r219,1;"
    "setp.ne.s32 %p77,%r219,2;setp.lt.u32 %p78,%r11,4;bra.uni LBB0_9;LBB0_22:\n"
    "st.shared.u32 [%r65],%r66;LBB0_23:\nadd.s32 %r1119,%r1119,%r34;setp.lt.u32 %p83,%r1119,%r33;"
    "@%p83 bra LBB0_9;bra.uni LBB0_24;LBB0_9:\n.pragma \"nounroll\";@%p72 bra LBB0_23;"
    "shr.u32 %r39,%r1119,5;mad.lo.s32 %r40,%r39,%r19,%r36;and.b32 %r580,%r40,15;"
    "sub.s32 %r581,%r35,%r580;setp.ge.s32 %p73,%r581,%r27;add.s32 %r582,%r581,16;"
    "setp.le.s32 %p74,%r582,%r28;and.pred %p75,%p73,%p74;@%p75 bra LBB0_23;"
    "cvt.u64.u32 %rd125,%r39;mul.lo.s64 %rd126,%rd15,%rd125;add.s64 %rd17,%rd16,%rd126;"
    "mov.u32 %r1121,0;@%p76 bra LBB0_13;ld.global.u8 %r1121,[%rd17];LBB0_13:\n@%p77 bra LBB0_15;"
    "ld.global.u16 %r1121,[%rd17];LBB0_15:\n@%p78 bra LBB0_17;ld.global.u32 %r1121,[%rd17];"
    "LBB0_17:\nsetp.eq.s32 %p79,%r37,1;and.b32 %r587,%r1121,2139062143;",
    "add.s32 %r588,%r587,2139062143;or.b32 %r589,%r588,%r1121;shr.u32 %r590,%r589,7;"
    "and.b32 %r591,%r590,16843009;selp.b32 %r66,%r591,%r1121,%p79;shr.u32 %r592,%r40,5;"
    "and.b32 %r593,%r592,%r20;xor.b32 %r594,%r593,%r40;add.s32 %r65,%r1116,%r594;"
    "setp.eq.s32 %p80,%r219,4;@%p80 bra LBB0_22;setp.eq.s32 %p81,%r219,2;@%p81 bra LBB0_21;"
    "@%p76 bra LBB0_23;st.shared.u8 [%r65],%r66;bra.uni LBB0_23;LBB0_21:\n"
    "st.shared.u16 [%r65],%r66;bra.uni LBB0_23;LBB0_24:\nmul.lo.s64 %rd64,%rd63,%rd62;"
    "ld.param.u64 %rd70,[%rd1+184];ld.param.u32 %r596,[%rd1+16];setp.ne.s32 %p84,%r596,1;"
    "@%p84 bra LBB0_26;and.b32 %r597,%r1123,2139062143;and.b32 %r598,%r1124,2139062143;"
    "and.b32 %r599,%r1125,2139062143;and.b32 %r600,%r1126,2139062143;"
    "add.s32 %r601,%r600,2139062143;add.s32 %r602,%r599,2139062143;"
    "add.s32 %r603,%r598,2139062143;add.s32 %r604,%r597,2139062143;or.b32 %r605,%r604,%r1123;"
    "or.b32 %r606,%r603,%r1124;or.b32 %r607,%r602,%r1125;or.b32 %r608,%r601,%r1126;"
    "shr.u32 %r609,%r608,7;shr.u32 %r610,%r607,7;shr.u32 %r611,%r606,7;shr.u32 %r612,%r605,7;"
    "and.b32 %r1123,%r612,16843009;and.b32 %r1124,%r611,16843009;and.b32 %r1125,%r610,16843009;"
    "and.b32 %r1126,%r609,16843009;and.b32 %r613,%r1127,2139062143;"
    "and.b32 %r614,%r1128,2139062143;and.b32 %r615,%r1129,2139062143;"
    "and.b32 %r616,%r1130,2139062143;add.s32 %r617,%r616,2139062143;"
    "add.s32 %r618,%r615,2139062143;add.s32 %r619,%r614,2139062143;"
    "add.s32 %r620,%r613,2139062143;or.b32 %r621,%r620,%r1127;or.b32 %r622,%r619,%r1128;"
    "or.b32 %r623,%r618,%r1129;or.b32 %r624,%r617,%r1130;shr.u32 %r625,%r624,7;"
    "shr.u32 %r626,%r623,7;shr.u32 %r627,%r622,7;shr.u32 %r628,%r621,7;"
    "and.b32 %r1127,%r628,16843009;and.b32 %r1128,%r627,16843009;and.b32 %r1129,%r626,16843009;"
    "and.b32 %r1130,%r625,16843009;and.b32 %r629,%r1131,2139062143;"
    "and.b32 %r630,%r1132,2139062143;and.b32 %r631,%r1133,2139062143;"
    "and.b32 %r632,%r1134,2139062143;add.s32 %r633,%r632,2139062143;"
    "add.s32 %r634,%r631,2139062143;add.s32 %r635,%r630,2139062143;"
    "add.s32 %r636,%r629,2139062143;or.b32 %r637,%r636,%r1131;or.b32 %r638,%r635,%r1132;"
    "or.b32 %r639,%r634,%r1133;or.b32 %r640,%r633,%r1134;shr.u32 %r641,%r640,7;"
    "shr.u32 %r642,%r639,7;shr.u32 %r643,%r638,7;shr.u32 %r644,%r637,7;"
    "and.b32 %r1131,%r644,16843009;and.b32 %r1132,%r643,16843009;and.b32 %r1133,%r642,16843009;"
    "and.b32 %r1134,%r641,16843009;and.b32 %r645,%r1135,2139062143;"
    "and.b32 %r646,%r1136,2139062143;and.b32 %r647,%r1137,2139062143;"
    "and.b32 %r648,%r1138,2139062143;add.s32 %r649,%r648,2139062143;"
    "add.s32 %r650,%r647,2139062143;add.s32 %r651,%r646,2139062143;"
    "add.s32 %r652,%r645,2139062143;or.b32 %r653,%r652,%r1135;or.b32 %r654,%r651,%r1136;"
    "or.b32 %r655,%r650,%r1137;or.b32 %r656,%r649,%r1138;shr.u32 %r657,%r656,7;"
    "shr.u32 %r658,%r655,7;shr.u32 %r659,%r654,7;shr.u32 %r660,%r653,7;"
    "and.b32 %r1135,%r660,16843009;and.b32 %r1136,%r659,16843009;and.b32 %r1137,%r658,16843009;"
    "and.b32 %r1138,%r657,16843009;and.b32 %r661,%r1139,2139062143;"
    "and.b32 %r662,%r1140,2139062143;and.b32 %r663,%r1141,2139062143;"
    "and.b32 %r664,%r1142,2139062143;add.s32 %r665,%r664,2139062143;"
    "add.s32 %r666,%r663,2139062143;add.s32 %r667,%r662,2139062143;"
    "add.s32 %r668,%r661,2139062143;or.b32 %r669,%r668,%r1139;or.b32 %r670,%r667,%r1140;"
    "or.b32 %r671,%r666,%r1141;or.b32 %r672,%r665,%r1142;shr.u32 %r673,%r672,7;"
    "shr.u32 %r674,%r671,7;shr.u32 %r675,%r670,7;shr.u32 %r676,%r669,7;"
    "and.b32 %r1139,%r676,16843009;and.b32 %r1140,%r675,16843009;and.b32 %r1141,%r674,16843009;"
    "and.b32 %r1142,%r673,16843009;and.b32 %r677,%r1143,2139062143;"
    "and.b32 %r678,%r1144,2139062143;and.b32 %r679,%r1145,2139062143;"
    "and.b32 %r680,%r1146,2139062143;add.s32 %r681,%r680,2139062143;"
    "add.s32 %r682,%r679,2139062143;add.s32 %r683,%r678,2139062143;"
    "add.s32 %r684,%r677,2139062143;or.b32 %r685,%r684,%r1143;or.b32 %r686,%r683,%r1144;"
    "or.b32 %r687,%r682,%r1145;or.b32 %r688,%r681,%r1146;shr.u32 %r689,%r688,7;"
    "shr.u32 %r690,%r687,7;shr.u32 %r691,%r686,7;shr.u32 %r692,%r685,7;"
    "and.b32 %r1143,%r692,16843009;and.b32 %r1144,%r691,16843009;and.b32 %r1145,%r690,16843009;"
    "and.b32 %r1146,%r689,16843009;and.b32 %r693,%r1147,2139062143;",
    "and.b32 %r694,%r1148,2139062143;and.b32 %r695,%r1149,2139062143;"
    "and.b32 %r696,%r1150,2139062143;add.s32 %r697,%r696,2139062143;"
    "add.s32 %r698,%r695,2139062143;add.s32 %r699,%r694,2139062143;"
    "add.s32 %r700,%r693,2139062143;or.b32 %r701,%r700,%r1147;or.b32 %r702,%r699,%r1148;"
    "or.b32 %r703,%r698,%r1149;or.b32 %r704,%r697,%r1150;shr.u32 %r705,%r704,7;"
    "shr.u32 %r706,%r703,7;shr.u32 %r707,%r702,7;shr.u32 %r708,%r701,7;"
    "and.b32 %r1147,%r708,16843009;and.b32 %r1148,%r707,16843009;and.b32 %r1149,%r706,16843009;"
    "and.b32 %r1150,%r705,16843009;and.b32 %r709,%r1151,2139062143;"
    "and.b32 %r710,%r1152,2139062143;and.b32 %r711,%r1153,2139062143;"
    "and.b32 %r712,%r1154,2139062143;add.s32 %r713,%r712,2139062143;"
    "add.s32 %r714,%r711,2139062143;add.s32 %r715,%r710,2139062143;"
    "add.s32 %r716,%r709,2139062143;or.b32 %r717,%r716,%r1151;or.b32 %r718,%r715,%r1152;"
    "or.b32 %r719,%r714,%r1153;or.b32 %r720,%r713,%r1154;shr.u32 %r721,%r720,7;"
    "shr.u32 %r722,%r719,7;shr.u32 %r723,%r718,7;shr.u32 %r724,%r717,7;"
    "and.b32 %r1151,%r724,16843009;and.b32 %r1152,%r723,16843009;and.b32 %r1153,%r722,16843009;"
    "and.b32 %r1154,%r721,16843009;LBB0_26:\nadd.s64 %rd65,%rd64,%rd170;"
    "mul.lo.s64 %rd71,%rd70,%rd69;add.s32 %r31,%r30,%r478;add.s32 %r144,%r143,%r491;"
    "add.s32 %r155,%r154,%r504;add.s32 %r166,%r165,%r517;add.s32 %r177,%r176,%r530;"
    "add.s32 %r188,%r187,%r543;add.s32 %r199,%r198,%r556;add.s32 %r210,%r209,%r569;"
    "setp.eq.s32 %p85,%r20,0;@%p85 bra LBB0_44;@%p1 bra LBB0_28;bra.uni LBB0_29;LBB0_28:\n"
    "shr.u32 %r725,%r31,5;and.b32 %r726,%r725,%r20;xor.b32 %r132,%r726,%r31;"
    "add.s32 %r728,%r1116,%r132;st.shared.u32 [%r728],%r1123;xor.b32 %r729,%r132,4;"
    "add.s32 %r730,%r1116,%r729;st.shared.u32 [%r730],%r1124;xor.b32 %r731,%r132,8;"
    "add.s32 %r732,%r1116,%r731;st.shared.u32 [%r732],%r1125;xor.b32 %r733,%r132,12;"
    "add.s32 %r734,%r1116,%r733;st.shared.u32 [%r734],%r1126;LBB0_29:\n@!%p2 bra LBB0_61;"
    "bra.uni LBB0_60;LBB0_60:\nshr.u32 %r735,%r144,5;and.b32 %r736,%r735,%r20;"
    "xor.b32 %r227,%r736,%r144;add.s32 %r738,%r1116,%r227;st.shared.u32 [%r738],%r1127;"
    "xor.b32 %r739,%r227,4;add.s32 %r740,%r1116,%r739;st.shared.u32 [%r740],%r1128;"
    "xor.b32 %r741,%r227,8;add.s32 %r742,%r1116,%r741;st.shared.u32 [%r742],%r1129;"
    "xor.b32 %r743,%r227,12;add.s32 %r744,%r1116,%r743;st.shared.u32 [%r744],%r1130;LBB0_61:\n"
    "@!%p3 bra LBB0_63;bra.uni LBB0_62;LBB0_62:\nshr.u32 %r745,%r155,5;and.b32 %r746,%r745,%r20;"
    "xor.b32 %r228,%r746,%r155;add.s32 %r748,%r1116,%r228;st.shared.u32 [%r748],%r1131;"
    "xor.b32 %r749,%r228,4;add.s32 %r750,%r1116,%r749;st.shared.u32 [%r750],%r1132;"
    "xor.b32 %r751,%r228,8;add.s32 %r752,%r1116,%r751;st.shared.u32 [%r752],%r1133;"
    "xor.b32 %r753,%r228,12;add.s32 %r754,%r1116,%r753;st.shared.u32 [%r754],%r1134;LBB0_63:\n"
    "@!%p4 bra LBB0_65;bra.uni LBB0_64;LBB0_64:\nshr.u32 %r755,%r166,5;and.b32 %r756,%r755,%r20;"
    "xor.b32 %r229,%r756,%r166;add.s32 %r758,%r1116,%r229;st.shared.u32 [%r758],%r1135;"
    "xor.b32 %r759,%r229,4;add.s32 %r760,%r1116,%r759;st.shared.u32 [%r760],%r1136;"
    "xor.b32 %r761,%r229,8;add.s32 %r762,%r1116,%r761;st.shared.u32 [%r762],%r1137;"
    "xor.b32 %r763,%r229,12;add.s32 %r764,%r1116,%r763;st.shared.u32 [%r764],%r1138;LBB0_65:\n"
    "@!%p5 bra LBB0_67;bra.uni LBB0_66;LBB0_66:\nshr.u32 %r765,%r177,5;and.b32 %r766,%r765,%r20;"
    "xor.b32 %r230,%r766,%r177;add.s32 %r768,%r1116,%r230;st.shared.u32 [%r768],%r1139;"
    "xor.b32 %r769,%r230,4;add.s32 %r770,%r1116,%r769;st.shared.u32 [%r770],%r1140;"
    "xor.b32 %r771,%r230,8;add.s32 %r772,%r1116,%r771;st.shared.u32 [%r772],%r1141;"
    "xor.b32 %r773,%r230,12;add.s32 %r774,%r1116,%r773;st.shared.u32 [%r774],%r1142;LBB0_67:\n"
    "@!%p6 bra LBB0_69;bra.uni LBB0_68;LBB0_68:\nshr.u32 %r775,%r188,5;and.b32 %r776,%r775,%r20;"
    "xor.b32 %r231,%r776,%r188;add.s32 %r778,%r1116,%r231;st.shared.u32 [%r778],%r1143;"
    "xor.b32 %r779,%r231,4;add.s32 %r780,%r1116,%r779;st.shared.u32 [%r780],%r1144;"
    "xor.b32 %r781,%r231,8;add.s32 %r782,%r1116,%r781;st.shared.u32 [%r782],%r1145;"
    "xor.b32 %r783,%r231,12;add.s32 %r784,%r1116,%r783;st.shared.u32 [%r784],%r1146;LBB0_69:\n",
    "@!%p7 bra LBB0_71;bra.uni LBB0_70;LBB0_70:\nshr.u32 %r785,%r199,5;and.b32 %r786,%r785,%r20;"
    "xor.b32 %r232,%r786,%r199;add.s32 %r788,%r1116,%r232;st.shared.u32 [%r788],%r1147;"
    "xor.b32 %r789,%r232,4;add.s32 %r790,%r1116,%r789;st.shared.u32 [%r790],%r1148;"
    "xor.b32 %r791,%r232,8;add.s32 %r792,%r1116,%r791;st.shared.u32 [%r792],%r1149;"
    "xor.b32 %r793,%r232,12;add.s32 %r794,%r1116,%r793;st.shared.u32 [%r794],%r1150;LBB0_71:\n"
    "@!%p8 bra LBB0_73;bra.uni LBB0_72;LBB0_72:\nshr.u32 %r795,%r210,5;and.b32 %r796,%r795,%r20;"
    "xor.b32 %r233,%r796,%r210;add.s32 %r798,%r1116,%r233;st.shared.u32 [%r798],%r1151;"
    "xor.b32 %r799,%r233,4;add.s32 %r800,%r1116,%r799;st.shared.u32 [%r800],%r1152;"
    "xor.b32 %r801,%r233,8;add.s32 %r802,%r1116,%r801;st.shared.u32 [%r802],%r1153;"
    "xor.b32 %r803,%r233,12;add.s32 %r804,%r1116,%r803;st.shared.u32 [%r804],%r1154;"
    "bra.uni LBB0_73;LBB0_44:\n@%p1 bra LBB0_45;bra.uni LBB0_46;LBB0_45:\n"
    "add.s32 %r133,%r1116,%r31;st.shared.v4.u32 [%r133],{%r1123,%r1124,%r1125,%r1126};LBB0_46:\n"
    "@!%p2 bra LBB0_48;bra.uni LBB0_47;LBB0_47:\nadd.s32 %r220,%r1116,%r144;"
    "st.shared.v4.u32 [%r220],{%r1127,%r1128,%r1129,%r1130};LBB0_48:\n@!%p3 bra LBB0_50;"
    "bra.uni LBB0_49;LBB0_49:\nadd.s32 %r221,%r1116,%r155;"
    "st.shared.v4.u32 [%r221],{%r1131,%r1132,%r1133,%r1134};LBB0_50:\n@!%p4 bra LBB0_52;"
    "bra.uni LBB0_51;LBB0_51:\nadd.s32 %r222,%r1116,%r166;"
    "st.shared.v4.u32 [%r222],{%r1135,%r1136,%r1137,%r1138};LBB0_52:\n@!%p5 bra LBB0_54;"
    "bra.uni LBB0_53;LBB0_53:\nadd.s32 %r223,%r1116,%r177;"
    "st.shared.v4.u32 [%r223],{%r1139,%r1140,%r1141,%r1142};LBB0_54:\n@!%p6 bra LBB0_56;"
    "bra.uni LBB0_55;LBB0_55:\nadd.s32 %r224,%r1116,%r188;"
    "st.shared.v4.u32 [%r224],{%r1143,%r1144,%r1145,%r1146};LBB0_56:\n@!%p7 bra LBB0_58;"
    "bra.uni LBB0_57;LBB0_57:\nadd.s32 %r225,%r1116,%r199;"
    "st.shared.v4.u32 [%r225],{%r1147,%r1148,%r1149,%r1150};LBB0_58:\n@!%p8 bra LBB0_73;"
    "bra.uni LBB0_59;LBB0_59:\nadd.s32 %r226,%r1116,%r210;"
    "st.shared.v4.u32 [%r226],{%r1151,%r1152,%r1153,%r1154};LBB0_73:\nadd.s64 %rd13,%rd65,%rd71;"
    "bar.sync 0;ld.param.v2.u32 {%r234,%r235},[%rd1+232];ld.param.u32 %r236,[%rd1+252];"
    "setp.ne.s32 %p86,%r235,%r234;setp.eq.s32 %p87,%r234,1;and.pred %p9,%p87,%p86;"
    "setp.eq.s32 %p88,%r236,0;and.pred %p89,%p9,%p88;@!%p89 bra LBB0_82;bra.uni LBB0_74;"
    "LBB0_74:\nld.param.u32 %r1053,[%rd1+104];mul.lo.s32 %r1054,%r1053,%r12;"
    "ld.param.v2.u32 {%r1190,%r1191},[%rd1+272];ld.param.v2.u32 {%r1055,%r1056},[%rd1+256];"
    "mul.hi.u32 %r1057,%r21,%r1056;add.s32 %r1058,%r1057,%r21;ld.param.u32 %r1059,[%rd1+264];"
    "shr.u32 %r1189,%r1058,%r1059;mul.lo.s32 %r1060,%r1189,%r1055;sub.s32 %r1061,%r21,%r1060;"
    "shl.b32 %r241,%r1061,2;setp.lt.u32 %p155,%r1189,%r1190;setp.lt.u32 %p156,%r241,%r1054;"
    "and.pred %p157,%p155,%p156;@!%p157 bra LBB0_133;bra.uni LBB0_75;LBB0_75:\n"
    "setp.ge.u32 %p158,%r1189,%r13;@%p158 bra LBB0_133;setp.eq.s32 %p154,%r1191,0;"
    "selp.b32 %r239,%r1054,%r13,%p154;ld.param.v2.u32 {%r1062,%r1063},[%rd1+312];"
    "ld.param.u32 %r1064,[%rd1+320];ld.param.u32 %r1065,[%rd1+160];"
    "ld.param.u32 %r1066,[%rd1+112];mul.hi.u32 %r1067,%r241,%r1063;add.s32 %r1068,%r1067,%r241;"
    "shr.u32 %r1069,%r1068,%r1064;mul.lo.s32 %r1070,%r1069,%r1062;sub.s32 %r1071,%r241,%r1070;"
    "mul.lo.s32 %r1072,%r1069,%r1065;mad.lo.s32 %r242,%r1071,%r1066,%r1072;or.b32 %r1073,%r241,1;"
    "mul.hi.u32 %r1074,%r1073,%r1063;add.s32 %r1075,%r1074,%r1073;shr.u32 %r1076,%r1075,%r1064;"
    "mul.lo.s32 %r1077,%r1076,%r1062;sub.s32 %r1078,%r1073,%r1077;"
    "mul.lo.s32 %r1079,%r1076,%r1065;mad.lo.s32 %r243,%r1078,%r1066,%r1079;or.b32 %r1080,%r241,2;"
    "mul.hi.u32 %r1081,%r1080,%r1063;add.s32 %r1082,%r1081,%r1080;shr.u32 %r1083,%r1082,%r1064;"
    "mul.lo.s32 %r1084,%r1083,%r1062;sub.s32 %r1085,%r1080,%r1084;"
    "mul.lo.s32 %r1086,%r1083,%r1065;mad.lo.s32 %r244,%r1085,%r1066,%r1086;or.b32 %r1087,%r241,3;"
    "mul.hi.u32 %r1088,%r1087,%r1063;add.s32 %r1089,%r1088,%r1087;shr.u32 %r1090,%r1089,%r1064;"
    "mul.lo.s32 %r1091,%r1090,%r1062;sub.s32 %r1092,%r1087,%r1091;"
    "mul.lo.s32 %r1093,%r1090,%r1065;mad.lo.s32 %r245,%r1092,%r1066,%r1093;"
    "cvt.u64.u32 %rd161,%r241;add.s32 %r246,%r26,%r16;ld.param.u64 %rd18,[%rd1+184];",
    "ld.param.u64 %rd162,[%rd1+88];mul.lo.s64 %rd19,%rd162,%rd161;ld.param.u64 %rd20,[%rd1+288];"
    "bra.uni LBB0_77;LBB0_81:\nsetp.eq.s32 %p162,%r1191,0;selp.b32 %r1115,%r1190,%r13,%p162;"
    "add.s32 %r1189,%r1115,%r1189;setp.lt.u32 %p163,%r1189,%r13;@%p163 bra LBB0_77;"
    "bra.uni LBB0_133;LBB0_77:\n.pragma \"nounroll\";setp.eq.s32 %p159,%r1191,0;"
    "selp.b32 %r1192,%r241,%r1189,%p159;setp.ge.u32 %p160,%r1192,%r239;@%p160 bra LBB0_81;"
    "ld.param.u32 %r1094,[%rd1+208];mad.lo.s32 %r1193,%r1094,%r1189,%r246;"
    "cvt.u64.u32 %rd163,%r1189;mul.lo.s64 %rd164,%rd18,%rd163;add.s64 %rd165,%rd164,%rd13;"
    "add.s64 %rd171,%rd165,%rd19;LBB0_79:\n.pragma \"nounroll\";add.s32 %r1095,%r242,%r1193;"
    "add.s32 %r1097,%r1116,%r1095;ld.shared.u8 %r1098,[%r1097];add.s32 %r1099,%r243,%r1193;"
    "add.s32 %r1100,%r1116,%r1099;ld.shared.u8 %r1101,[%r1100];add.s32 %r1102,%r244,%r1193;"
    "add.s32 %r1103,%r1116,%r1102;ld.shared.u8 %r1104,[%r1103];add.s32 %r1105,%r245,%r1193;"
    "add.s32 %r1106,%r1116,%r1105;ld.shared.u8 %r1107,[%r1106];mov.u32 %r1108,64;"
    "prmt.b32 %r1109,%r1098,%r1101,%r1108;prmt.b32 %r1110,%r1104,%r1107,%r1108;"
    "mov.u32 %r1111,21520;prmt.b32 %r1112,%r1109,%r1110,%r1111;st.global.u32 [%rd171],%r1112;"
    "ld.param.v2.u32 {%r1113,%r1114},[%rd1+280];add.s32 %r1193,%r1114,%r1193;"
    "add.s32 %r1192,%r1113,%r1192;setp.lt.u32 %p161,%r1192,%r239;add.s64 %rd171,%rd171,%rd20;"
    "@%p161 bra LBB0_79;ld.param.v2.u32 {%r1190,%r1191},[%rd1+272];bra.uni LBB0_81;LBB0_82:\n"
    "@!%p9 bra LBB0_91;bra.uni LBB0_83;LBB0_83:\nld.param.u32 %r978,[%rd1+104];"
    "mul.lo.s32 %r979,%r978,%r12;ld.param.v2.u32 {%r1197,%r1198},[%rd1+272];"
    "ld.param.v2.u32 {%r980,%r981},[%rd1+256];mul.hi.u32 %r982,%r21,%r981;"
    "add.s32 %r983,%r982,%r21;ld.param.u32 %r984,[%rd1+264];shr.u32 %r1196,%r983,%r984;"
    "mul.lo.s32 %r985,%r1196,%r980;sub.s32 %r986,%r21,%r985;shl.b32 %r265,%r986,2;"
    "setp.lt.u32 %p145,%r1196,%r1197;setp.lt.u32 %p146,%r265,%r979;and.pred %p147,%p145,%p146;"
    "@!%p147 bra LBB0_133;bra.uni LBB0_84;LBB0_84:\nsetp.ge.u32 %p148,%r1196,%r13;"
    "@%p148 bra LBB0_133;setp.eq.s32 %p144,%r1198,0;selp.b32 %r263,%r979,%r13,%p144;"
    "ld.param.v2.u32 {%r987,%r988},[%rd1+312];ld.param.u32 %r989,[%rd1+320];"
    "ld.param.u32 %r990,[%rd1+160];ld.param.u32 %r991,[%rd1+112];mul.hi.u32 %r992,%r265,%r988;"
    "add.s32 %r993,%r992,%r265;shr.u32 %r994,%r993,%r989;mul.lo.s32 %r995,%r994,%r987;"
    "sub.s32 %r996,%r265,%r995;mul.lo.s32 %r997,%r994,%r990;mad.lo.s32 %r266,%r996,%r991,%r997;"
    "or.b32 %r998,%r265,1;mul.hi.u32 %r999,%r998,%r988;add.s32 %r1000,%r999,%r998;"
    "shr.u32 %r1001,%r1000,%r989;mul.lo.s32 %r1002,%r1001,%r987;sub.s32 %r1003,%r998,%r1002;"
    "mul.lo.s32 %r1004,%r1001,%r990;mad.lo.s32 %r267,%r1003,%r991,%r1004;or.b32 %r1005,%r265,2;"
    "mul.hi.u32 %r1006,%r1005,%r988;add.s32 %r1007,%r1006,%r1005;shr.u32 %r1008,%r1007,%r989;"
    "mul.lo.s32 %r1009,%r1008,%r987;sub.s32 %r1010,%r1005,%r1009;mul.lo.s32 %r1011,%r1008,%r990;"
    "mad.lo.s32 %r268,%r1010,%r991,%r1011;or.b32 %r1012,%r265,3;mul.hi.u32 %r1013,%r1012,%r988;"
    "add.s32 %r1014,%r1013,%r1012;shr.u32 %r1015,%r1014,%r989;mul.lo.s32 %r1016,%r1015,%r987;"
    "sub.s32 %r1017,%r1012,%r1016;mul.lo.s32 %r1018,%r1015,%r990;"
    "mad.lo.s32 %r269,%r1017,%r991,%r1018;cvt.u64.u32 %rd156,%r265;add.s32 %r270,%r26,%r16;"
    "ld.param.u64 %rd24,[%rd1+184];ld.param.u64 %rd157,[%rd1+88];mul.lo.s64 %rd25,%rd157,%rd156;"
    "ld.param.u64 %rd26,[%rd1+288];bra.uni LBB0_86;LBB0_90:\nsetp.eq.s32 %p152,%r1198,0;"
    "selp.b32 %r1052,%r1197,%r13,%p152;add.s32 %r1196,%r1052,%r1196;"
    "setp.lt.u32 %p153,%r1196,%r13;@%p153 bra LBB0_86;bra.uni LBB0_133;LBB0_86:\n"
    ".pragma \"nounroll\";setp.eq.s32 %p149,%r1198,0;selp.b32 %r1199,%r265,%r1196,%p149;"
    "setp.ge.u32 %p150,%r1199,%r263;@%p150 bra LBB0_90;ld.param.u32 %r1019,[%rd1+208];"
    "mad.lo.s32 %r1200,%r1019,%r1196,%r270;cvt.u64.u32 %rd158,%r1196;"
    "mul.lo.s64 %rd159,%rd24,%rd158;add.s64 %rd160,%rd159,%rd13;add.s64 %rd172,%rd160,%rd25;"
    "LBB0_88:\n.pragma \"nounroll\";add.s32 %r1020,%r266,%r1200;shr.u32 %r1021,%r1020,5;"
    "and.b32 %r1022,%r1021,%r236;xor.b32 %r1023,%r1022,%r1020;add.s32 %r1025,%r1116,%r1023;"
    "ld.shared.u8 %r1026,[%r1025];add.s32 %r1027,%r267,%r1200;shr.u32 %r1028,%r1027,5;",
    "and.b32 %r1029,%r1028,%r236;xor.b32 %r1030,%r1029,%r1027;add.s32 %r1031,%r1116,%r1030;"
    "ld.shared.u8 %r1032,[%r1031];add.s32 %r1033,%r268,%r1200;shr.u32 %r1034,%r1033,5;"
    "and.b32 %r1035,%r1034,%r236;xor.b32 %r1036,%r1035,%r1033;add.s32 %r1037,%r1116,%r1036;"
    "ld.shared.u8 %r1038,[%r1037];add.s32 %r1039,%r269,%r1200;shr.u32 %r1040,%r1039,5;"
    "and.b32 %r1041,%r1040,%r236;xor.b32 %r1042,%r1041,%r1039;add.s32 %r1043,%r1116,%r1042;"
    "ld.shared.u8 %r1044,[%r1043];mov.u32 %r1045,64;prmt.b32 %r1046,%r1026,%r1032,%r1045;"
    "prmt.b32 %r1047,%r1038,%r1044,%r1045;mov.u32 %r1048,21520;"
    "prmt.b32 %r1049,%r1046,%r1047,%r1048;st.global.u32 [%rd172],%r1049;"
    "ld.param.v2.u32 {%r1050,%r1051},[%rd1+280];add.s32 %r1200,%r1051,%r1200;"
    "add.s32 %r1199,%r1050,%r1199;setp.lt.u32 %p151,%r1199,%r263;add.s64 %rd172,%rd172,%rd26;"
    "@%p151 bra LBB0_88;ld.param.v2.u32 {%r1197,%r1198},[%rd1+272];bra.uni LBB0_90;LBB0_91:\n"
    "setp.eq.s32 %p90,%r235,%r234;@%p90 bra LBB0_100;ld.param.u32 %r932,[%rd1+104];"
    "mul.lo.s32 %r933,%r932,%r12;ld.param.v2.u32 {%r1204,%r1205},[%rd1+272];"
    "ld.param.v2.u32 {%r934,%r935},[%rd1+256];mul.hi.u32 %r936,%r21,%r935;"
    "add.s32 %r937,%r936,%r21;ld.param.u32 %r938,[%rd1+264];shr.u32 %r1203,%r937,%r938;"
    "mul.lo.s32 %r939,%r1203,%r934;sub.s32 %r940,%r21,%r939;shl.b32 %r289,%r940,1;"
    "setp.lt.u32 %p135,%r1203,%r1204;setp.lt.u32 %p136,%r289,%r933;and.pred %p137,%p135,%p136;"
    "@!%p137 bra LBB0_133;bra.uni LBB0_93;LBB0_93:\nsetp.ge.u32 %p138,%r1203,%r13;"
    "@%p138 bra LBB0_133;setp.eq.s32 %p134,%r1205,0;selp.b32 %r287,%r933,%r13,%p134;"
    "ld.param.v2.u32 {%r941,%r942},[%rd1+312];ld.param.u32 %r943,[%rd1+320];"
    "ld.param.u32 %r944,[%rd1+160];ld.param.u32 %r945,[%rd1+112];mul.hi.u32 %r946,%r289,%r942;"
    "add.s32 %r947,%r946,%r289;shr.u32 %r948,%r947,%r943;mul.lo.s32 %r949,%r948,%r941;"
    "sub.s32 %r950,%r289,%r949;mul.lo.s32 %r951,%r948,%r944;mad.lo.s32 %r290,%r950,%r945,%r951;"
    "or.b32 %r952,%r289,1;mul.hi.u32 %r953,%r952,%r942;add.s32 %r954,%r953,%r952;"
    "shr.u32 %r955,%r954,%r943;mul.lo.s32 %r956,%r955,%r941;sub.s32 %r957,%r952,%r956;"
    "mul.lo.s32 %r958,%r955,%r944;mad.lo.s32 %r291,%r957,%r945,%r958;cvt.u64.u32 %rd151,%r289;"
    "add.s32 %r292,%r26,%r16;ld.param.u64 %rd30,[%rd1+184];ld.param.u64 %rd152,[%rd1+88];"
    "mul.lo.s64 %rd31,%rd152,%rd151;ld.param.u64 %rd32,[%rd1+288];bra.uni LBB0_95;LBB0_99:\n"
    "setp.eq.s32 %p142,%r1205,0;selp.b32 %r977,%r1204,%r13,%p142;add.s32 %r1203,%r977,%r1203;"
    "setp.lt.u32 %p143,%r1203,%r13;@%p143 bra LBB0_95;bra.uni LBB0_133;LBB0_95:\n"
    ".pragma \"nounroll\";setp.eq.s32 %p139,%r1205,0;selp.b32 %r1206,%r289,%r1203,%p139;"
    "setp.ge.u32 %p140,%r1206,%r287;@%p140 bra LBB0_99;ld.param.u32 %r959,[%rd1+208];"
    "mad.lo.s32 %r1207,%r959,%r1203,%r292;cvt.u64.u32 %rd153,%r1203;"
    "mul.lo.s64 %rd154,%rd30,%rd153;add.s64 %rd155,%rd154,%rd13;add.s64 %rd173,%rd155,%rd31;"
    "LBB0_97:\n.pragma \"nounroll\";add.s32 %r960,%r290,%r1207;shr.u32 %r961,%r960,5;"
    "and.b32 %r962,%r961,%r236;xor.b32 %r963,%r962,%r960;add.s32 %r965,%r1116,%r963;"
    "ld.shared.u16 %r966,[%r965];add.s32 %r967,%r291,%r1207;shr.u32 %r968,%r967,5;"
    "and.b32 %r969,%r968,%r236;xor.b32 %r970,%r969,%r967;add.s32 %r971,%r1116,%r970;"
    "ld.shared.u16 %r972,[%r971];mov.u32 %r973,21520;prmt.b32 %r974,%r966,%r972,%r973;"
    "st.global.u32 [%rd173],%r974;ld.param.v2.u32 {%r975,%r976},[%rd1+280];"
    "add.s32 %r1207,%r976,%r1207;add.s32 %r1206,%r975,%r1206;setp.lt.u32 %p141,%r1206,%r287;"
    "add.s64 %rd173,%rd173,%rd32;@%p141 bra LBB0_97;ld.param.v2.u32 {%r1204,%r1205},[%rd1+272];"
    "bra.uni LBB0_99;LBB0_100:\nsetp.ne.s32 %p91,%r234,1;@%p91 bra LBB0_109;"
    "ld.param.u32 %r903,[%rd1+104];mul.lo.s32 %r904,%r903,%r12;"
    "ld.param.v2.u32 {%r1211,%r1212},[%rd1+272];ld.param.v2.u32 {%r905,%r906},[%rd1+256];"
    "mul.hi.u32 %r907,%r21,%r906;add.s32 %r908,%r907,%r21;ld.param.u32 %r909,[%rd1+264];"
    "shr.u32 %r1210,%r908,%r909;mul.lo.s32 %r910,%r1210,%r905;sub.s32 %r311,%r21,%r910;"
    "setp.lt.u32 %p125,%r1210,%r1211;setp.lt.u32 %p126,%r311,%r904;and.pred %p127,%p125,%p126;"
    "@!%p127 bra LBB0_133;bra.uni LBB0_102;LBB0_102:\nsetp.ge.u32 %p128,%r1210,%r13;"
    "@%p128 bra LBB0_133;setp.eq.s32 %p124,%r1212,0;selp.b32 %r309,%r904,%r13,%p124;",
    "ld.param.v2.u32 {%r911,%r912},[%rd1+312];ld.param.u32 %r913,[%rd1+320];"
    "ld.param.u32 %r914,[%rd1+160];ld.param.u32 %r915,[%rd1+112];mul.hi.u32 %r916,%r311,%r912;"
    "add.s32 %r917,%r916,%r311;shr.u32 %r918,%r917,%r913;mul.lo.s32 %r919,%r918,%r911;"
    "sub.s32 %r920,%r311,%r919;mul.lo.s32 %r921,%r918,%r914;mad.lo.s32 %r312,%r920,%r915,%r921;"
    "cvt.u64.u32 %rd36,%r311;add.s32 %r313,%r26,%r16;bra.uni LBB0_104;LBB0_108:\n"
    "setp.eq.s32 %p132,%r1212,0;selp.b32 %r931,%r1211,%r13,%p132;add.s32 %r1210,%r931,%r1210;"
    "setp.lt.u32 %p133,%r1210,%r13;@%p133 bra LBB0_104;bra.uni LBB0_133;LBB0_104:\n"
    ".pragma \"nounroll\";setp.eq.s32 %p129,%r1212,0;selp.b32 %r1213,%r311,%r1210,%p129;"
    "setp.ge.u32 %p130,%r1213,%r309;@%p130 bra LBB0_108;ld.param.u32 %r922,[%rd1+208];"
    "mad.lo.s32 %r1214,%r922,%r1210,%r313;ld.param.u64 %rd144,[%rd1+184];"
    "cvt.u64.u32 %rd145,%r1210;mul.lo.s64 %rd146,%rd144,%rd145;add.s64 %rd147,%rd146,%rd13;"
    "ld.param.u64 %rd148,[%rd1+88];mul.lo.s64 %rd149,%rd148,%rd36;add.s64 %rd174,%rd147,%rd149;"
    "LBB0_106:\n.pragma \"nounroll\";add.s32 %r923,%r312,%r1214;shr.u32 %r924,%r923,5;"
    "and.b32 %r925,%r924,%r236;xor.b32 %r926,%r925,%r923;add.s32 %r928,%r1116,%r926;"
    "ld.shared.u8 %rs2,[%r928];st.global.u8 [%rd174],%rs2;ld.param.u64 %rd150,[%rd1+288];"
    "add.s64 %rd174,%rd150,%rd174;ld.param.v2.u32 {%r929,%r930},[%rd1+280];"
    "add.s32 %r1214,%r930,%r1214;add.s32 %r1213,%r929,%r1213;setp.lt.u32 %p131,%r1213,%r309;"
    "@%p131 bra LBB0_106;ld.param.v2.u32 {%r1211,%r1212},[%rd1+272];bra.uni LBB0_108;LBB0_109:\n"
    "setp.eq.s32 %p92,%r234,4;@%p92 bra LBB0_117;setp.ne.s32 %p93,%r234,2;@%p93 bra LBB0_125;"
    "ld.param.u32 %r843,[%rd1+104];mul.lo.s32 %r844,%r843,%r12;"
    "ld.param.v2.u32 {%r328,%r329},[%rd1+272];ld.param.v2.u32 {%r845,%r846},[%rd1+256];"
    "mul.hi.u32 %r847,%r21,%r846;add.s32 %r848,%r847,%r21;ld.param.u32 %r849,[%rd1+264];"
    "shr.u32 %r1216,%r848,%r849;mul.lo.s32 %r850,%r1216,%r845;sub.s32 %r332,%r21,%r850;"
    "setp.lt.u32 %p105,%r1216,%r328;setp.lt.u32 %p106,%r332,%r844;and.pred %p107,%p105,%p106;"
    "@!%p107 bra LBB0_133;bra.uni LBB0_112;LBB0_112:\nsetp.ge.u32 %p108,%r1216,%r13;"
    "@%p108 bra LBB0_133;setp.eq.s32 %p104,%r329,0;selp.b32 %r330,%r844,%r13,%p104;"
    "ld.param.v2.u32 {%r851,%r852},[%rd1+312];ld.param.u32 %r853,[%rd1+320];"
    "ld.param.u32 %r854,[%rd1+160];ld.param.u32 %r855,[%rd1+112];mul.hi.u32 %r856,%r332,%r852;"
    "add.s32 %r857,%r856,%r332;shr.u32 %r858,%r857,%r853;mul.lo.s32 %r859,%r858,%r851;"
    "sub.s32 %r860,%r332,%r859;mul.lo.s32 %r333,%r858,%r854;mul.lo.s32 %r334,%r860,%r855;"
    "cvt.u64.u32 %rd132,%r332;selp.b32 %r335,%r328,%r13,%p104;ld.param.u32 %r861,[%rd1+208];"
    "ld.param.u64 %rd40,[%rd1+184];ld.param.u64 %rd133,[%rd1+88];mul.lo.s64 %rd134,%rd133,%rd132;"
    "ld.param.u64 %rd41,[%rd1+288];ld.param.v2.u32 {%r336,%r337},[%rd1+280];"
    "mad.lo.s32 %r862,%r861,%r1216,%r16;add.s32 %r863,%r862,%r333;add.s32 %r864,%r863,%r334;"
    "add.s32 %r1215,%r864,%r26;mul.lo.s32 %r339,%r335,%r861;add.s64 %rd42,%rd13,%rd134;"
    "bra.uni LBB0_114;LBB0_115:\nadd.s32 %r1216,%r1216,%r335;add.s32 %r1215,%r1215,%r339;"
    "setp.lt.u32 %p113,%r1216,%r13;@%p113 bra LBB0_114;bra.uni LBB0_133;LBB0_114:\n"
    ".pragma \"nounroll\";cvt.u64.u32 %rd135,%r1216;mul.lo.s64 %rd136,%rd40,%rd135;"
    "add.s64 %rd175,%rd42,%rd136;selp.b32 %r1218,%r332,%r1216,%p104;"
    "setp.ge.u32 %p111,%r1218,%r330;mov.u32 %r1217,%r1215;@%p111 bra LBB0_115;LBB0_116:\n"
    ".pragma \"nounroll\";shr.u32 %r865,%r1217,5;and.b32 %r866,%r865,%r236;"
    "xor.b32 %r867,%r866,%r1217;add.s32 %r869,%r1116,%r867;ld.shared.u16 %rs1,[%r869];"
    "st.global.u16 [%rd175],%rs1;add.s32 %r1218,%r1218,%r336;add.s32 %r1217,%r1217,%r337;"
    "add.s64 %rd175,%rd175,%rd41;setp.lt.u32 %p112,%r1218,%r330;@%p112 bra LBB0_116;"
    "bra.uni LBB0_115;LBB0_117:\nld.param.u32 %r813,[%rd1+104];mul.lo.s32 %r814,%r813,%r12;"
    "ld.param.v2.u32 {%r1222,%r1223},[%rd1+272];ld.param.v2.u32 {%r815,%r816},[%rd1+256];"
    "mul.hi.u32 %r817,%r21,%r816;add.s32 %r818,%r817,%r21;ld.param.u32 %r819,[%rd1+264];"
    "shr.u32 %r1221,%r818,%r819;mul.lo.s32 %r820,%r1221,%r815;sub.s32 %r353,%r21,%r820;"
    "setp.lt.u32 %p95,%r1221,%r1222;setp.lt.u32 %p96,%r353,%r814;and.pred %p97,%p95,%p96;",
    "@!%p97 bra LBB0_133;bra.uni LBB0_118;LBB0_118:\nsetp.ge.u32 %p98,%r1221,%r13;"
    "@%p98 bra LBB0_133;setp.eq.s32 %p94,%r1223,0;selp.b32 %r351,%r814,%r13,%p94;"
    "ld.param.v2.u32 {%r821,%r822},[%rd1+312];ld.param.u32 %r823,[%rd1+320];"
    "ld.param.u32 %r824,[%rd1+160];ld.param.u32 %r825,[%rd1+112];mul.hi.u32 %r826,%r353,%r822;"
    "add.s32 %r827,%r826,%r353;shr.u32 %r828,%r827,%r823;mul.lo.s32 %r829,%r828,%r821;"
    "sub.s32 %r830,%r353,%r829;mul.lo.s32 %r831,%r828,%r824;mad.lo.s32 %r354,%r830,%r825,%r831;"
    "cvt.u64.u32 %rd127,%r353;add.s32 %r355,%r26,%r16;ld.param.u64 %rd46,[%rd1+184];"
    "ld.param.u64 %rd128,[%rd1+88];mul.lo.s64 %rd47,%rd128,%rd127;ld.param.u64 %rd48,[%rd1+288];"
    "bra.uni LBB0_120;LBB0_124:\nsetp.eq.s32 %p102,%r1223,0;selp.b32 %r842,%r1222,%r13,%p102;"
    "add.s32 %r1221,%r842,%r1221;setp.lt.u32 %p103,%r1221,%r13;@%p103 bra LBB0_120;"
    "bra.uni LBB0_133;LBB0_120:\n.pragma \"nounroll\";setp.eq.s32 %p99,%r1223,0;"
    "selp.b32 %r1224,%r353,%r1221,%p99;setp.ge.u32 %p100,%r1224,%r351;@%p100 bra LBB0_124;"
    "ld.param.u32 %r832,[%rd1+208];mad.lo.s32 %r1225,%r832,%r1221,%r355;"
    "cvt.u64.u32 %rd129,%r1221;mul.lo.s64 %rd130,%rd46,%rd129;add.s64 %rd131,%rd130,%rd13;"
    "add.s64 %rd176,%rd131,%rd47;LBB0_122:\n.pragma \"nounroll\";add.s32 %r833,%r354,%r1225;"
    "shr.u32 %r834,%r833,5;and.b32 %r835,%r834,%r236;xor.b32 %r836,%r835,%r833;"
    "add.s32 %r838,%r1116,%r836;ld.shared.u32 %r839,[%r838];st.global.u32 [%rd176],%r839;"
    "ld.param.v2.u32 {%r840,%r841},[%rd1+280];add.s32 %r1225,%r841,%r1225;"
    "add.s32 %r1224,%r840,%r1224;setp.lt.u32 %p101,%r1224,%r351;add.s64 %rd176,%rd176,%rd48;"
    "@%p101 bra LBB0_122;ld.param.v2.u32 {%r1222,%r1223},[%rd1+272];bra.uni LBB0_124;LBB0_125:\n"
    "ld.param.u32 %r870,[%rd1+104];mul.lo.s32 %r871,%r870,%r12;"
    "ld.param.v2.u32 {%r1229,%r1230},[%rd1+272];ld.param.v2.u32 {%r872,%r873},[%rd1+256];"
    "mul.hi.u32 %r874,%r21,%r873;add.s32 %r875,%r874,%r21;ld.param.u32 %r876,[%rd1+264];"
    "shr.u32 %r1228,%r875,%r876;mul.lo.s32 %r877,%r1228,%r872;sub.s32 %r374,%r21,%r877;"
    "setp.lt.u32 %p115,%r1228,%r1229;setp.lt.u32 %p116,%r374,%r871;and.pred %p117,%p115,%p116;"
    "@!%p117 bra LBB0_133;bra.uni LBB0_126;LBB0_126:\nsetp.ge.u32 %p118,%r1228,%r13;"
    "@%p118 bra LBB0_133;setp.eq.s32 %p114,%r1230,0;selp.b32 %r372,%r871,%r13,%p114;"
    "ld.param.v2.u32 {%r878,%r879},[%rd1+312];ld.param.u32 %r880,[%rd1+320];"
    "ld.param.u32 %r881,[%rd1+160];ld.param.u32 %r882,[%rd1+112];mul.hi.u32 %r883,%r374,%r879;"
    "add.s32 %r884,%r883,%r374;shr.u32 %r885,%r884,%r880;mul.lo.s32 %r886,%r885,%r878;"
    "sub.s32 %r887,%r374,%r886;mul.lo.s32 %r888,%r885,%r881;mad.lo.s32 %r375,%r887,%r882,%r888;"
    "cvt.u64.u32 %rd52,%r374;add.s32 %r376,%r26,%r16;bra.uni LBB0_128;LBB0_132:\n"
    "setp.eq.s32 %p122,%r1230,0;selp.b32 %r902,%r1229,%r13,%p122;add.s32 %r1228,%r902,%r1228;"
    "setp.lt.u32 %p123,%r1228,%r13;@%p123 bra LBB0_128;bra.uni LBB0_133;LBB0_128:\n"
    ".pragma \"nounroll\";setp.eq.s32 %p119,%r1230,0;selp.b32 %r1231,%r374,%r1228,%p119;"
    "setp.ge.u32 %p120,%r1231,%r372;@%p120 bra LBB0_132;ld.param.u32 %r889,[%rd1+208];"
    "mad.lo.s32 %r1232,%r889,%r1228,%r376;ld.param.u64 %rd137,[%rd1+184];"
    "cvt.u64.u32 %rd138,%r1228;mul.lo.s64 %rd139,%rd137,%rd138;add.s64 %rd140,%rd139,%rd13;"
    "ld.param.u64 %rd141,[%rd1+88];mul.lo.s64 %rd142,%rd141,%rd52;add.s64 %rd177,%rd140,%rd142;"
    "LBB0_130:\n.pragma \"nounroll\";add.s32 %r890,%r375,%r1232;shr.u32 %r891,%r890,5;"
    "and.b32 %r892,%r891,%r236;xor.b32 %r893,%r892,%r890;add.s32 %r895,%r1116,%r893;"
    "ld.shared.u32 %r896,[%r895];xor.b32 %r897,%r893,4;add.s32 %r898,%r1116,%r897;"
    "ld.shared.u32 %r899,[%r898];st.global.v2.u32 [%rd177],{%r896,%r899};"
    "ld.param.u64 %rd143,[%rd1+288];add.s64 %rd177,%rd143,%rd177;"
    "ld.param.v2.u32 {%r900,%r901},[%rd1+280];add.s32 %r1232,%r901,%r1232;"
    "add.s32 %r1231,%r900,%r1231;setp.lt.u32 %p121,%r1231,%r372;@%p121 bra LBB0_130;"
    "ld.param.v2.u32 {%r1229,%r1230},[%rd1+272];bra.uni LBB0_132;LBB0_133:\nret;}\n"
    ".visible .entry dlxi_strided_1_1(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<23>;.reg .b32 %r<136>;.reg .b64 %rd<63>;mov.b64 %rd31,given;"
    "mov.u64 %rd1,%rd31;mov.u32 %r75,%ctaid.x;shl.b32 %r76,%r75,10;mov.u32 %r77,%tid.x;",
    "or.b32 %r1,%r76,%r77;ld.param.u64 %rd55,[given];ld.param.u64 %rd56,[given+8];"
    "ld.param.u32 %r2,[given+24];or.b32 %r4,%r1,256;or.b32 %r5,%r1,512;or.b32 %r6,%r1,768;"
    "ld.param.u32 %r125,[given+20];setp.eq.s32 %p1,%r125,0;mov.u64 %rd57,%rd55;"
    "mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;mov.u64 %rd61,%rd56;"
    "mov.u64 %rd62,%rd55;@%p1 bra LBB1_3;add.s32 %r3,%r2,-1;min.u32 %r128,%r6,%r3;"
    "min.u32 %r126,%r5,%r3;min.u32 %r127,%r4,%r3;min.u32 %r129,%r1,%r3;add.s64 %rd46,%rd1,352;"
    "mov.u64 %rd57,%rd55;mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;"
    "mov.u64 %rd61,%rd56;mov.u64 %rd62,%rd55;LBB1_2:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd32,[%rd46+-24];ld.param.u64 %rd33,[%rd46+-16];"
    "ld.param.v2.u32 {%r78,%r79},[%rd46+-8];ld.param.u32 %r80,[%rd46];mul.hi.u32 %r81,%r129,%r79;"
    "add.s32 %r82,%r81,%r129;shr.u32 %r17,%r82,%r80;mul.lo.s32 %r83,%r17,%r78;"
    "sub.s32 %r84,%r129,%r83;cvt.u64.u32 %rd34,%r84;mul.lo.s64 %rd35,%rd32,%rd34;"
    "add.s64 %rd62,%rd35,%rd62;mul.lo.s64 %rd36,%rd33,%rd34;add.s64 %rd61,%rd36,%rd61;"
    "mul.hi.u32 %r85,%r127,%r79;add.s32 %r86,%r85,%r127;shr.u32 %r18,%r86,%r80;"
    "mul.lo.s32 %r87,%r18,%r78;sub.s32 %r88,%r127,%r87;cvt.u64.u32 %rd37,%r88;"
    "mul.lo.s64 %rd38,%rd32,%rd37;add.s64 %rd60,%rd38,%rd60;mul.lo.s64 %rd39,%rd33,%rd37;"
    "add.s64 %rd59,%rd39,%rd59;mul.hi.u32 %r89,%r126,%r79;add.s32 %r90,%r89,%r126;"
    "shr.u32 %r19,%r90,%r80;mul.lo.s32 %r91,%r19,%r78;sub.s32 %r92,%r126,%r91;"
    "cvt.u64.u32 %rd40,%r92;mul.lo.s64 %rd41,%rd32,%rd40;add.s64 %rd57,%rd41,%rd57;"
    "mul.lo.s64 %rd42,%rd33,%rd40;add.s64 %rd56,%rd42,%rd56;mul.hi.u32 %r93,%r128,%r79;"
    "add.s32 %r94,%r93,%r128;shr.u32 %r20,%r94,%r80;mul.lo.s32 %r95,%r20,%r78;"
    "sub.s32 %r96,%r128,%r95;cvt.u64.u32 %rd43,%r96;mul.lo.s64 %rd44,%rd32,%rd43;"
    "add.s64 %rd55,%rd44,%rd55;mul.lo.s64 %rd45,%rd33,%rd43;add.s64 %rd58,%rd45,%rd58;"
    "add.s32 %r125,%r125,-1;add.s64 %rd46,%rd46,32;setp.ne.s32 %p2,%r125,0;mov.u32 %r126,%r19;"
    "mov.u32 %r127,%r18;mov.u32 %r128,%r20;mov.u32 %r129,%r17;@%p2 bra LBB1_2;LBB1_3:\n"
    "ld.global.u8 %r135,[%rd61];mov.u32 %r132,0;ld.global.u8 %r134,[%rd59];"
    "ld.global.u8 %r133,[%rd56];ld.global.u8 %r130,[%rd58];ld.param.u32 %r42,[%rd1+16];"
    "setp.ne.s32 %p3,%r42,1;@%p3 bra LBB1_5;and.b32 %r97,%r135,127;add.s32 %r98,%r97,127;"
    "or.b32 %r99,%r98,%r135;shr.u32 %r135,%r99,7;mov.u32 %r132,0;and.b32 %r100,%r134,127;"
    "add.s32 %r101,%r100,127;or.b32 %r102,%r101,%r134;shr.u32 %r134,%r102,7;"
    "and.b32 %r103,%r133,127;add.s32 %r104,%r103,127;or.b32 %r105,%r104,%r133;"
    "shr.u32 %r133,%r105,7;and.b32 %r106,%r130,127;add.s32 %r107,%r106,127;"
    "or.b32 %r108,%r107,%r130;shr.u32 %r130,%r108,7;LBB1_5:\nsetp.ge.u32 %p4,%r1,%r2;"
    "setp.ne.s32 %p22,%r42,2;@%p4 bra LBB1_8;or.b32 %r109,%r135,%r132;or.b32 %r110,%r109,%r132;"
    "or.b32 %r111,%r110,%r132;and.b32 %r112,%r111,-16843010;setp.ne.s32 %p5,%r112,0;"
    "or.pred %p7,%p22,%p5;@!%p7 bra LBB1_8;bra.uni LBB1_7;LBB1_7:\nst.global.u8 [%rd62],%r135;"
    "LBB1_8:\nsetp.ge.u32 %p8,%r4,%r2;@%p8 bra LBB1_11;or.b32 %r113,%r134,%r132;"
    "or.b32 %r114,%r113,%r132;or.b32 %r115,%r114,%r132;and.b32 %r116,%r115,-16843010;"
    "setp.ne.s32 %p9,%r116,0;or.pred %p11,%p22,%p9;@!%p11 bra LBB1_11;bra.uni LBB1_10;LBB1_10:\n"
    "st.global.u8 [%rd60],%r134;LBB1_11:\nsetp.ge.u32 %p12,%r5,%r2;@%p12 bra LBB1_14;"
    "or.b32 %r117,%r133,%r132;or.b32 %r118,%r117,%r132;or.b32 %r119,%r118,%r132;"
    "and.b32 %r120,%r119,-16843010;setp.ne.s32 %p13,%r120,0;or.pred %p15,%p22,%p13;"
    "@!%p15 bra LBB1_14;bra.uni LBB1_13;LBB1_13:\nst.global.u8 [%rd57],%r133;LBB1_14:\n"
    "setp.ge.u32 %p16,%r6,%r2;@%p16 bra LBB1_17;or.b32 %r121,%r130,%r132;"
    "or.b32 %r122,%r121,%r132;or.b32 %r123,%r122,%r132;and.b32 %r124,%r123,-16843010;"
    "setp.ne.s32 %p17,%r124,0;or.pred %p19,%p22,%p17;@!%p19 bra LBB1_17;bra.uni LBB1_16;"
    "LBB1_16:\nst.global.u8 [%rd55],%r130;LBB1_17:\nret;}\n"
    ".visible .entry dlxi_strided_2_2(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<23>;.reg .b32 %r<140>;.reg .b64 %rd<63>;mov.b64 %rd31,given;"
    "mov.u64 %rd1,%rd31;mov.u32 %r75,%ctaid.x;shl.b32 %r76,%r75,10;mov.u32 %r77,%tid.x;",
    "or.b32 %r1,%r76,%r77;ld.param.u64 %rd55,[given];ld.param.u64 %rd56,[given+8];"
    "ld.param.u32 %r2,[given+24];or.b32 %r4,%r1,256;or.b32 %r5,%r1,512;or.b32 %r6,%r1,768;"
    "ld.param.u32 %r129,[given+20];setp.eq.s32 %p1,%r129,0;mov.u64 %rd57,%rd55;"
    "mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;mov.u64 %rd61,%rd56;"
    "mov.u64 %rd62,%rd55;@%p1 bra LBB2_3;add.s32 %r3,%r2,-1;min.u32 %r132,%r6,%r3;"
    "min.u32 %r130,%r5,%r3;min.u32 %r131,%r4,%r3;min.u32 %r133,%r1,%r3;add.s64 %rd46,%rd1,352;"
    "mov.u64 %rd57,%rd55;mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;"
    "mov.u64 %rd61,%rd56;mov.u64 %rd62,%rd55;LBB2_2:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd32,[%rd46+-24];ld.param.u64 %rd33,[%rd46+-16];"
    "ld.param.v2.u32 {%r78,%r79},[%rd46+-8];ld.param.u32 %r80,[%rd46];mul.hi.u32 %r81,%r133,%r79;"
    "add.s32 %r82,%r81,%r133;shr.u32 %r17,%r82,%r80;mul.lo.s32 %r83,%r17,%r78;"
    "sub.s32 %r84,%r133,%r83;cvt.u64.u32 %rd34,%r84;mul.lo.s64 %rd35,%rd32,%rd34;"
    "add.s64 %rd62,%rd35,%rd62;mul.lo.s64 %rd36,%rd33,%rd34;add.s64 %rd61,%rd36,%rd61;"
    "mul.hi.u32 %r85,%r131,%r79;add.s32 %r86,%r85,%r131;shr.u32 %r18,%r86,%r80;"
    "mul.lo.s32 %r87,%r18,%r78;sub.s32 %r88,%r131,%r87;cvt.u64.u32 %rd37,%r88;"
    "mul.lo.s64 %rd38,%rd32,%rd37;add.s64 %rd60,%rd38,%rd60;mul.lo.s64 %rd39,%rd33,%rd37;"
    "add.s64 %rd59,%rd39,%rd59;mul.hi.u32 %r89,%r130,%r79;add.s32 %r90,%r89,%r130;"
    "shr.u32 %r19,%r90,%r80;mul.lo.s32 %r91,%r19,%r78;sub.s32 %r92,%r130,%r91;"
    "cvt.u64.u32 %rd40,%r92;mul.lo.s64 %rd41,%rd32,%rd40;add.s64 %rd57,%rd41,%rd57;"
    "mul.lo.s64 %rd42,%rd33,%rd40;add.s64 %rd56,%rd42,%rd56;mul.hi.u32 %r93,%r132,%r79;"
    "add.s32 %r94,%r93,%r132;shr.u32 %r20,%r94,%r80;mul.lo.s32 %r95,%r20,%r78;"
    "sub.s32 %r96,%r132,%r95;cvt.u64.u32 %rd43,%r96;mul.lo.s64 %rd44,%rd32,%rd43;"
    "add.s64 %rd55,%rd44,%rd55;mul.lo.s64 %rd45,%rd33,%rd43;add.s64 %rd58,%rd45,%rd58;"
    "add.s32 %r129,%r129,-1;add.s64 %rd46,%rd46,32;setp.ne.s32 %p2,%r129,0;mov.u32 %r130,%r19;"
    "mov.u32 %r131,%r18;mov.u32 %r132,%r20;mov.u32 %r133,%r17;@%p2 bra LBB2_2;LBB2_3:\n"
    "ld.global.u16 %r139,[%rd61];mov.u32 %r136,0;ld.global.u16 %r138,[%rd59];"
    "ld.global.u16 %r137,[%rd56];ld.global.u16 %r134,[%rd58];ld.param.u32 %r42,[%rd1+16];"
    "setp.ne.s32 %p3,%r42,1;@%p3 bra LBB2_5;and.b32 %r97,%r139,32639;add.s32 %r98,%r97,32639;"
    "or.b32 %r99,%r98,%r139;shr.u32 %r100,%r99,7;and.b32 %r139,%r100,257;mov.u32 %r136,0;"
    "and.b32 %r101,%r138,32639;add.s32 %r102,%r101,32639;or.b32 %r103,%r102,%r138;"
    "shr.u32 %r104,%r103,7;and.b32 %r138,%r104,257;and.b32 %r105,%r137,32639;"
    "add.s32 %r106,%r105,32639;or.b32 %r107,%r106,%r137;shr.u32 %r108,%r107,7;"
    "and.b32 %r137,%r108,257;and.b32 %r109,%r134,32639;add.s32 %r110,%r109,32639;"
    "or.b32 %r111,%r110,%r134;shr.u32 %r112,%r111,7;and.b32 %r134,%r112,257;LBB2_5:\n"
    "setp.ge.u32 %p4,%r1,%r2;setp.ne.s32 %p22,%r42,2;@%p4 bra LBB2_8;or.b32 %r113,%r139,%r136;"
    "or.b32 %r114,%r113,%r136;or.b32 %r115,%r114,%r136;and.b32 %r116,%r115,-16843010;"
    "setp.ne.s32 %p5,%r116,0;or.pred %p7,%p22,%p5;@!%p7 bra LBB2_8;bra.uni LBB2_7;LBB2_7:\n"
    "st.global.u16 [%rd62],%r139;LBB2_8:\nsetp.ge.u32 %p8,%r4,%r2;@%p8 bra LBB2_11;"
    "or.b32 %r117,%r138,%r136;or.b32 %r118,%r117,%r136;or.b32 %r119,%r118,%r136;"
    "and.b32 %r120,%r119,-16843010;setp.ne.s32 %p9,%r120,0;or.pred %p11,%p22,%p9;"
    "@!%p11 bra LBB2_11;bra.uni LBB2_10;LBB2_10:\nst.global.u16 [%rd60],%r138;LBB2_11:\n"
    "setp.ge.u32 %p12,%r5,%r2;@%p12 bra LBB2_14;or.b32 %r121,%r137,%r136;"
    "or.b32 %r122,%r121,%r136;or.b32 %r123,%r122,%r136;and.b32 %r124,%r123,-16843010;"
    "setp.ne.s32 %p13,%r124,0;or.pred %p15,%p22,%p13;@!%p15 bra LBB2_14;bra.uni LBB2_13;"
    "LBB2_13:\nst.global.u16 [%rd57],%r137;LBB2_14:\nsetp.ge.u32 %p16,%r6,%r2;@%p16 bra LBB2_17;"
    "or.b32 %r125,%r134,%r136;or.b32 %r126,%r125,%r136;or.b32 %r127,%r126,%r136;"
    "and.b32 %r128,%r127,-16843010;setp.ne.s32 %p17,%r128,0;or.pred %p19,%p22,%p17;"
    "@!%p19 bra LBB2_17;bra.uni LBB2_16;LBB2_16:\nst.global.u16 [%rd55],%r134;LBB2_17:\nret;}\n"
    ".visible .entry dlxi_strided_4_4(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<23>;.reg .b32 %r<141>;.reg .b64 %rd<63>;mov.b64 %rd31,given;",
    "mov.u64 %rd1,%rd31;mov.u32 %r75,%ctaid.x;shl.b32 %r76,%r75,10;mov.u32 %r77,%tid.x;"
    "or.b32 %r1,%r76,%r77;ld.param.u64 %rd55,[given];ld.param.u64 %rd56,[given+8];"
    "ld.param.u32 %r2,[given+24];or.b32 %r4,%r1,256;or.b32 %r5,%r1,512;or.b32 %r6,%r1,768;"
    "ld.param.u32 %r129,[given+20];setp.eq.s32 %p1,%r129,0;mov.u64 %rd57,%rd55;"
    "mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;mov.u64 %rd61,%rd56;"
    "mov.u64 %rd62,%rd55;@%p1 bra LBB3_3;add.s32 %r3,%r2,-1;min.u32 %r132,%r6,%r3;"
    "min.u32 %r130,%r5,%r3;min.u32 %r131,%r4,%r3;min.u32 %r133,%r1,%r3;add.s64 %rd46,%rd1,352;"
    "mov.u64 %rd57,%rd55;mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;"
    "mov.u64 %rd61,%rd56;mov.u64 %rd62,%rd55;LBB3_2:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd32,[%rd46+-24];ld.param.u64 %rd33,[%rd46+-16];"
    "ld.param.v2.u32 {%r78,%r79},[%rd46+-8];ld.param.u32 %r80,[%rd46];mul.hi.u32 %r81,%r133,%r79;"
    "add.s32 %r82,%r81,%r133;shr.u32 %r17,%r82,%r80;mul.lo.s32 %r83,%r17,%r78;"
    "sub.s32 %r84,%r133,%r83;cvt.u64.u32 %rd34,%r84;mul.lo.s64 %rd35,%rd32,%rd34;"
    "add.s64 %rd62,%rd35,%rd62;mul.lo.s64 %rd36,%rd33,%rd34;add.s64 %rd61,%rd36,%rd61;"
    "mul.hi.u32 %r85,%r131,%r79;add.s32 %r86,%r85,%r131;shr.u32 %r18,%r86,%r80;"
    "mul.lo.s32 %r87,%r18,%r78;sub.s32 %r88,%r131,%r87;cvt.u64.u32 %rd37,%r88;"
    "mul.lo.s64 %rd38,%rd32,%rd37;add.s64 %rd60,%rd38,%rd60;mul.lo.s64 %rd39,%rd33,%rd37;"
    "add.s64 %rd59,%rd39,%rd59;mul.hi.u32 %r89,%r130,%r79;add.s32 %r90,%r89,%r130;"
    "shr.u32 %r19,%r90,%r80;mul.lo.s32 %r91,%r19,%r78;sub.s32 %r92,%r130,%r91;"
    "cvt.u64.u32 %rd40,%r92;mul.lo.s64 %rd41,%rd32,%rd40;add.s64 %rd57,%rd41,%rd57;"
    "mul.lo.s64 %rd42,%rd33,%rd40;add.s64 %rd56,%rd42,%rd56;mul.hi.u32 %r93,%r132,%r79;"
    "add.s32 %r94,%r93,%r132;shr.u32 %r20,%r94,%r80;mul.lo.s32 %r95,%r20,%r78;"
    "sub.s32 %r96,%r132,%r95;cvt.u64.u32 %rd43,%r96;mul.lo.s64 %rd44,%rd32,%rd43;"
    "add.s64 %rd55,%rd44,%rd55;mul.lo.s64 %rd45,%rd33,%rd43;add.s64 %rd58,%rd45,%rd58;"
    "add.s32 %r129,%r129,-1;add.s64 %rd46,%rd46,32;setp.ne.s32 %p2,%r129,0;mov.u32 %r130,%r19;"
    "mov.u32 %r131,%r18;mov.u32 %r132,%r20;mov.u32 %r133,%r17;@%p2 bra LBB3_2;LBB3_3:\n"
    "ld.global.u32 %r140,[%rd61];mov.u32 %r137,0;ld.global.u32 %r139,[%rd59];"
    "ld.global.u32 %r138,[%rd56];ld.global.u32 %r134,[%rd58];ld.param.u32 %r38,[%rd1+16];"
    "setp.ne.s32 %p3,%r38,1;@%p3 bra LBB3_5;and.b32 %r97,%r140,2139062143;"
    "add.s32 %r98,%r97,2139062143;or.b32 %r99,%r98,%r140;shr.u32 %r100,%r99,7;"
    "and.b32 %r140,%r100,16843009;mov.u32 %r137,0;and.b32 %r101,%r139,2139062143;"
    "add.s32 %r102,%r101,2139062143;or.b32 %r103,%r102,%r139;shr.u32 %r104,%r103,7;"
    "and.b32 %r139,%r104,16843009;and.b32 %r105,%r138,2139062143;add.s32 %r106,%r105,2139062143;"
    "or.b32 %r107,%r106,%r138;shr.u32 %r108,%r107,7;and.b32 %r138,%r108,16843009;"
    "and.b32 %r109,%r134,2139062143;add.s32 %r110,%r109,2139062143;or.b32 %r111,%r110,%r134;"
    "shr.u32 %r112,%r111,7;and.b32 %r134,%r112,16843009;LBB3_5:\nsetp.ge.u32 %p4,%r1,%r2;"
    "setp.ne.s32 %p22,%r38,2;@%p4 bra LBB3_8;or.b32 %r113,%r140,%r137;or.b32 %r114,%r113,%r137;"
    "or.b32 %r115,%r114,%r137;and.b32 %r116,%r115,-16843010;setp.ne.s32 %p5,%r116,0;"
    "or.pred %p7,%p22,%p5;@!%p7 bra LBB3_8;bra.uni LBB3_7;LBB3_7:\nst.global.u32 [%rd62],%r140;"
    "LBB3_8:\nsetp.ge.u32 %p8,%r4,%r2;@%p8 bra LBB3_11;or.b32 %r117,%r139,%r137;"
    "or.b32 %r118,%r117,%r137;or.b32 %r119,%r118,%r137;and.b32 %r120,%r119,-16843010;"
    "setp.ne.s32 %p9,%r120,0;or.pred %p11,%p22,%p9;@!%p11 bra LBB3_11;bra.uni LBB3_10;LBB3_10:\n"
    "st.global.u32 [%rd60],%r139;LBB3_11:\nsetp.ge.u32 %p12,%r5,%r2;@%p12 bra LBB3_14;"
    "or.b32 %r121,%r138,%r137;or.b32 %r122,%r121,%r137;or.b32 %r123,%r122,%r137;"
    "and.b32 %r124,%r123,-16843010;setp.ne.s32 %p13,%r124,0;or.pred %p15,%p22,%p13;"
    "@!%p15 bra LBB3_14;bra.uni LBB3_13;LBB3_13:\nst.global.u32 [%rd57],%r138;LBB3_14:\n"
    "setp.ge.u32 %p16,%r6,%r2;@%p16 bra LBB3_17;or.b32 %r125,%r134,%r137;"
    "or.b32 %r126,%r125,%r137;or.b32 %r127,%r126,%r137;and.b32 %r128,%r127,-16843010;"
    "setp.ne.s32 %p17,%r128,0;or.pred %p19,%p22,%p17;@!%p19 bra LBB3_17;bra.uni LBB3_16;"
    "LBB3_16:\nst.global.u32 [%rd55],%r134;LBB3_17:\nret;}\n",
    ".visible .entry dlxi_strided_8_8(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<23>;.reg .b32 %r<165>;.reg .b64 %rd<63>;mov.b64 %rd31,given;"
    "mov.u64 %rd1,%rd31;mov.u32 %r79,%ctaid.x;shl.b32 %r80,%r79,10;mov.u32 %r81,%tid.x;"
    "or.b32 %r1,%r80,%r81;ld.param.u64 %rd55,[given];ld.param.u64 %rd56,[given+8];"
    "ld.param.u32 %r2,[given+24];or.b32 %r4,%r1,256;or.b32 %r5,%r1,512;or.b32 %r6,%r1,768;"
    "ld.param.u32 %r149,[given+20];setp.eq.s32 %p1,%r149,0;mov.u64 %rd57,%rd55;"
    "mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;mov.u64 %rd61,%rd56;"
    "mov.u64 %rd62,%rd55;@%p1 bra LBB4_3;add.s32 %r3,%r2,-1;min.u32 %r152,%r6,%r3;"
    "min.u32 %r150,%r5,%r3;min.u32 %r151,%r4,%r3;min.u32 %r153,%r1,%r3;add.s64 %rd46,%rd1,352;"
    "mov.u64 %rd57,%rd55;mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;"
    "mov.u64 %rd61,%rd56;mov.u64 %rd62,%rd55;LBB4_2:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd32,[%rd46+-24];ld.param.u64 %rd33,[%rd46+-16];"
    "ld.param.v2.u32 {%r82,%r83},[%rd46+-8];ld.param.u32 %r84,[%rd46];mul.hi.u32 %r85,%r153,%r83;"
    "add.s32 %r86,%r85,%r153;shr.u32 %r17,%r86,%r84;mul.lo.s32 %r87,%r17,%r82;"
    "sub.s32 %r88,%r153,%r87;cvt.u64.u32 %rd34,%r88;mul.lo.s64 %rd35,%rd32,%rd34;"
    "add.s64 %rd62,%rd35,%rd62;mul.lo.s64 %rd36,%rd33,%rd34;add.s64 %rd61,%rd36,%rd61;"
    "mul.hi.u32 %r89,%r151,%r83;add.s32 %r90,%r89,%r151;shr.u32 %r18,%r90,%r84;"
    "mul.lo.s32 %r91,%r18,%r82;sub.s32 %r92,%r151,%r91;cvt.u64.u32 %rd37,%r92;"
    "mul.lo.s64 %rd38,%rd32,%rd37;add.s64 %rd60,%rd38,%rd60;mul.lo.s64 %rd39,%rd33,%rd37;"
    "add.s64 %rd59,%rd39,%rd59;mul.hi.u32 %r93,%r150,%r83;add.s32 %r94,%r93,%r150;"
    "shr.u32 %r19,%r94,%r84;mul.lo.s32 %r95,%r19,%r82;sub.s32 %r96,%r150,%r95;"
    "cvt.u64.u32 %rd40,%r96;mul.lo.s64 %rd41,%rd32,%rd40;add.s64 %rd57,%rd41,%rd57;"
    "mul.lo.s64 %rd42,%rd33,%rd40;add.s64 %rd56,%rd42,%rd56;mul.hi.u32 %r97,%r152,%r83;"
    "add.s32 %r98,%r97,%r152;shr.u32 %r20,%r98,%r84;mul.lo.s32 %r99,%r20,%r82;"
    "sub.s32 %r100,%r152,%r99;cvt.u64.u32 %rd43,%r100;mul.lo.s64 %rd44,%rd32,%rd43;"
    "add.s64 %rd55,%rd44,%rd55;mul.lo.s64 %rd45,%rd33,%rd43;add.s64 %rd58,%rd45,%rd58;"
    "add.s32 %r149,%r149,-1;add.s64 %rd46,%rd46,32;setp.ne.s32 %p2,%r149,0;mov.u32 %r150,%r19;"
    "mov.u32 %r151,%r18;mov.u32 %r152,%r20;mov.u32 %r153,%r17;@%p2 bra LBB4_2;LBB4_3:\n"
    "ld.global.v2.u32 {%r162,%r163},[%rd61];mov.u32 %r164,0;"
    "ld.global.v2.u32 {%r160,%r161},[%rd59];ld.global.v2.u32 {%r158,%r159},[%rd56];"
    "ld.global.v2.u32 {%r154,%r155},[%rd58];ld.param.u32 %r38,[%rd1+16];setp.ne.s32 %p3,%r38,1;"
    "@%p3 bra LBB4_5;and.b32 %r101,%r162,2139062143;and.b32 %r102,%r163,2139062143;"
    "add.s32 %r103,%r102,2139062143;add.s32 %r104,%r101,2139062143;or.b32 %r105,%r104,%r162;"
    "or.b32 %r106,%r103,%r163;shr.u32 %r107,%r106,7;shr.u32 %r108,%r105,7;"
    "and.b32 %r162,%r108,16843009;and.b32 %r163,%r107,16843009;mov.u32 %r164,0;"
    "and.b32 %r109,%r160,2139062143;and.b32 %r110,%r161,2139062143;"
    "add.s32 %r111,%r110,2139062143;add.s32 %r112,%r109,2139062143;or.b32 %r113,%r112,%r160;"
    "or.b32 %r114,%r111,%r161;shr.u32 %r115,%r114,7;shr.u32 %r116,%r113,7;"
    "and.b32 %r160,%r116,16843009;and.b32 %r161,%r115,16843009;and.b32 %r117,%r158,2139062143;"
    "and.b32 %r118,%r159,2139062143;add.s32 %r119,%r118,2139062143;"
    "add.s32 %r120,%r117,2139062143;or.b32 %r121,%r120,%r158;or.b32 %r122,%r119,%r159;"
    "shr.u32 %r123,%r122,7;shr.u32 %r124,%r121,7;and.b32 %r158,%r124,16843009;"
    "and.b32 %r159,%r123,16843009;and.b32 %r125,%r154,2139062143;and.b32 %r126,%r155,2139062143;"
    "add.s32 %r127,%r126,2139062143;add.s32 %r128,%r125,2139062143;or.b32 %r129,%r128,%r154;"
    "or.b32 %r130,%r127,%r155;shr.u32 %r131,%r130,7;shr.u32 %r132,%r129,7;"
    "and.b32 %r154,%r132,16843009;and.b32 %r155,%r131,16843009;LBB4_5:\nsetp.ge.u32 %p4,%r1,%r2;"
    "setp.ne.s32 %p22,%r38,2;@%p4 bra LBB4_8;or.b32 %r133,%r162,%r163;or.b32 %r134,%r133,%r164;"
    "or.b32 %r135,%r134,%r164;and.b32 %r136,%r135,-16843010;setp.ne.s32 %p5,%r136,0;"
    "or.pred %p7,%p22,%p5;@!%p7 bra LBB4_8;bra.uni LBB4_7;LBB4_7:\n"
    "st.global.v2.u32 [%rd62],{%r162,%r163};LBB4_8:\nsetp.ge.u32 %p8,%r4,%r2;@%p8 bra LBB4_11;"
    "or.b32 %r137,%r160,%r161;or.b32 %r138,%r137,%r164;or.b32 %r139,%r138,%r164;",
    "and.b32 %r140,%r139,-16843010;setp.ne.s32 %p9,%r140,0;or.pred %p11,%p22,%p9;"
    "@!%p11 bra LBB4_11;bra.uni LBB4_10;LBB4_10:\nst.global.v2.u32 [%rd60],{%r160,%r161};"
    "LBB4_11:\nsetp.ge.u32 %p12,%r5,%r2;@%p12 bra LBB4_14;or.b32 %r141,%r158,%r159;"
    "or.b32 %r142,%r141,%r164;or.b32 %r143,%r142,%r164;and.b32 %r144,%r143,-16843010;"
    "setp.ne.s32 %p13,%r144,0;or.pred %p15,%p22,%p13;@!%p15 bra LBB4_14;bra.uni LBB4_13;"
    "LBB4_13:\nst.global.v2.u32 [%rd57],{%r158,%r159};LBB4_14:\nsetp.ge.u32 %p16,%r6,%r2;"
    "@%p16 bra LBB4_17;or.b32 %r145,%r154,%r155;or.b32 %r146,%r145,%r164;"
    "or.b32 %r147,%r146,%r164;and.b32 %r148,%r147,-16843010;setp.ne.s32 %p17,%r148,0;"
    "or.pred %p19,%p22,%p17;@!%p19 bra LBB4_17;bra.uni LBB4_16;LBB4_16:\n"
    "st.global.v2.u32 [%rd55],{%r154,%r155};LBB4_17:\nret;}\n"
    ".visible .entry dlxi_strided_16_16(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n"
    "{\n.reg .pred %p<30>;.reg .b32 %r<313>;.reg .b64 %rd<63>;mov.b64 %rd31,given;"
    "mov.u64 %rd1,%rd31;mov.u32 %r153,%ctaid.x;shl.b32 %r154,%r153,10;mov.u32 %r155,%tid.x;"
    "or.b32 %r1,%r154,%r155;ld.param.u64 %rd55,[given];ld.param.u64 %rd56,[given+8];"
    "ld.param.u32 %r2,[given+24];or.b32 %r4,%r1,256;or.b32 %r5,%r1,512;or.b32 %r6,%r1,768;"
    "ld.param.u32 %r260,[given+20];setp.eq.s32 %p1,%r260,0;mov.u64 %rd57,%rd55;"
    "mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;mov.u64 %rd61,%rd56;"
    "mov.u64 %rd62,%rd55;@%p1 bra LBB5_3;add.s32 %r3,%r2,-1;min.u32 %r263,%r6,%r3;"
    "min.u32 %r261,%r5,%r3;min.u32 %r262,%r4,%r3;min.u32 %r264,%r1,%r3;add.s64 %rd46,%rd1,352;"
    "mov.u64 %rd57,%rd55;mov.u64 %rd58,%rd56;mov.u64 %rd59,%rd56;mov.u64 %rd60,%rd55;"
    "mov.u64 %rd61,%rd56;mov.u64 %rd62,%rd55;LBB5_2:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd32,[%rd46+-24];ld.param.u64 %rd33,[%rd46+-16];"
    "ld.param.v2.u32 {%r156,%r157},[%rd46+-8];ld.param.u32 %r158,[%rd46];"
    "mul.hi.u32 %r159,%r264,%r157;add.s32 %r160,%r159,%r264;shr.u32 %r17,%r160,%r158;"
    "mul.lo.s32 %r161,%r17,%r156;sub.s32 %r162,%r264,%r161;cvt.u64.u32 %rd34,%r162;"
    "mul.lo.s64 %rd35,%rd32,%rd34;add.s64 %rd62,%rd35,%rd62;mul.lo.s64 %rd36,%rd33,%rd34;"
    "add.s64 %rd61,%rd36,%rd61;mul.hi.u32 %r163,%r262,%r157;add.s32 %r164,%r163,%r262;"
    "shr.u32 %r18,%r164,%r158;mul.lo.s32 %r165,%r18,%r156;sub.s32 %r166,%r262,%r165;"
    "cvt.u64.u32 %rd37,%r166;mul.lo.s64 %rd38,%rd32,%rd37;add.s64 %rd60,%rd38,%rd60;"
    "mul.lo.s64 %rd39,%rd33,%rd37;add.s64 %rd59,%rd39,%rd59;mul.hi.u32 %r167,%r261,%r157;"
    "add.s32 %r168,%r167,%r261;shr.u32 %r19,%r168,%r158;mul.lo.s32 %r169,%r19,%r156;"
    "sub.s32 %r170,%r261,%r169;cvt.u64.u32 %rd40,%r170;mul.lo.s64 %rd41,%rd32,%rd40;"
    "add.s64 %rd57,%rd41,%rd57;mul.lo.s64 %rd42,%rd33,%rd40;add.s64 %rd56,%rd42,%rd56;"
    "mul.hi.u32 %r171,%r263,%r157;add.s32 %r172,%r171,%r263;shr.u32 %r20,%r172,%r158;"
    "mul.lo.s32 %r173,%r20,%r156;sub.s32 %r174,%r263,%r173;cvt.u64.u32 %rd43,%r174;"
    "mul.lo.s64 %rd44,%rd32,%rd43;add.s64 %rd55,%rd44,%rd55;mul.lo.s64 %rd45,%rd33,%rd43;"
    "add.s64 %rd58,%rd45,%rd58;add.s32 %r260,%r260,-1;add.s64 %rd46,%rd46,32;"
    "setp.ne.s32 %p2,%r260,0;mov.u32 %r261,%r19;mov.u32 %r262,%r18;mov.u32 %r263,%r20;"
    "mov.u32 %r264,%r17;@%p2 bra LBB5_2;LBB5_3:\n"
    "ld.global.v4.u32 {%r293,%r294,%r295,%r296},[%rd61];"
    "ld.global.v4.u32 {%r289,%r290,%r291,%r292},[%rd59];"
    "ld.global.v4.u32 {%r285,%r286,%r287,%r288},[%rd56];"
    "ld.global.v4.u32 {%r281,%r282,%r283,%r284},[%rd58];ld.param.u32 %r38,[%rd1+28];"
    "setp.eq.s32 %p3,%r38,0;@%p3 bra LBB5_17;setp.ne.s32 %p6,%r38,8;@%p6 bra LBB5_6;"
    "mov.u32 %r267,%r293;mov.u32 %r268,%r294;bra.uni LBB5_7;LBB5_6:\nmov.u32 %r45,%r295;"
    "mov.u32 %r295,%r296;mov.u32 %r296,%r45;mov.u32 %r267,%r294;mov.u32 %r268,%r293;LBB5_7:\n"
    "setp.eq.s32 %p5,%r38,2;setp.eq.s32 %p7,%r38,8;@%p7 bra LBB5_9;bra.uni LBB5_8;LBB5_9:\n"
    "mov.u32 %r61,%r292;mov.u32 %r292,%r291;mov.u32 %r291,%r61;mov.u32 %r271,%r289;"
    "mov.u32 %r272,%r290;bra.uni LBB5_10;LBB5_8:\nmov.u32 %r271,%r290;mov.u32 %r272,%r289;"
    "LBB5_10:\nsetp.eq.s32 %p4,%r38,1;selp.b32 %r175,4146,12816,%p5;@%p7 bra LBB5_12;"
    "bra.uni LBB5_11;LBB5_12:\nmov.u32 %r77,%r288;mov.u32 %r288,%r287;mov.u32 %r287,%r77;"
    "mov.u32 %r275,%r285;mov.u32 %r276,%r286;bra.uni LBB5_13;LBB5_11:\nmov.u32 %r275,%r286;",
    "mov.u32 %r276,%r285;LBB5_13:\nselp.b32 %r39,291,%r175,%p4;mov.u32 %r176,0;@%p7 bra LBB5_15;"
    "bra.uni LBB5_14;LBB5_15:\nmov.u32 %r93,%r284;mov.u32 %r284,%r283;mov.u32 %r283,%r93;"
    "mov.u32 %r279,%r281;mov.u32 %r280,%r282;bra.uni LBB5_16;LBB5_14:\nmov.u32 %r279,%r282;"
    "mov.u32 %r280,%r281;LBB5_16:\nprmt.b32 %r293,%r295,%r176,%r39;"
    "prmt.b32 %r294,%r296,%r176,%r39;prmt.b32 %r295,%r267,%r176,%r39;"
    "prmt.b32 %r296,%r268,%r176,%r39;prmt.b32 %r289,%r292,%r176,%r39;"
    "prmt.b32 %r290,%r291,%r176,%r39;prmt.b32 %r291,%r271,%r176,%r39;"
    "prmt.b32 %r292,%r272,%r176,%r39;prmt.b32 %r285,%r288,%r176,%r39;"
    "prmt.b32 %r286,%r287,%r176,%r39;prmt.b32 %r287,%r275,%r176,%r39;"
    "prmt.b32 %r288,%r276,%r176,%r39;prmt.b32 %r281,%r284,%r176,%r39;"
    "prmt.b32 %r282,%r283,%r176,%r39;prmt.b32 %r283,%r279,%r176,%r39;"
    "prmt.b32 %r284,%r280,%r176,%r39;LBB5_17:\nld.param.u32 %r120,[%rd1+16];"
    "setp.ne.s32 %p10,%r120,1;@%p10 bra LBB5_19;and.b32 %r180,%r293,2139062143;"
    "and.b32 %r181,%r294,2139062143;and.b32 %r182,%r295,2139062143;"
    "and.b32 %r183,%r296,2139062143;add.s32 %r184,%r183,2139062143;"
    "add.s32 %r185,%r182,2139062143;add.s32 %r186,%r181,2139062143;"
    "add.s32 %r187,%r180,2139062143;or.b32 %r188,%r187,%r293;or.b32 %r189,%r186,%r294;"
    "or.b32 %r190,%r185,%r295;or.b32 %r191,%r184,%r296;shr.u32 %r192,%r191,7;"
    "shr.u32 %r193,%r190,7;shr.u32 %r194,%r189,7;shr.u32 %r195,%r188,7;"
    "and.b32 %r293,%r195,16843009;and.b32 %r294,%r194,16843009;and.b32 %r295,%r193,16843009;"
    "and.b32 %r296,%r192,16843009;and.b32 %r196,%r289,2139062143;and.b32 %r197,%r290,2139062143;"
    "and.b32 %r198,%r291,2139062143;and.b32 %r199,%r292,2139062143;"
    "add.s32 %r200,%r199,2139062143;add.s32 %r201,%r198,2139062143;"
    "add.s32 %r202,%r197,2139062143;add.s32 %r203,%r196,2139062143;or.b32 %r204,%r203,%r289;"
    "or.b32 %r205,%r202,%r290;or.b32 %r206,%r201,%r291;or.b32 %r207,%r200,%r292;"
    "shr.u32 %r208,%r207,7;shr.u32 %r209,%r206,7;shr.u32 %r210,%r205,7;shr.u32 %r211,%r204,7;"
    "and.b32 %r289,%r211,16843009;and.b32 %r290,%r210,16843009;and.b32 %r291,%r209,16843009;"
    "and.b32 %r292,%r208,16843009;and.b32 %r212,%r285,2139062143;and.b32 %r213,%r286,2139062143;"
    "and.b32 %r214,%r287,2139062143;and.b32 %r215,%r288,2139062143;"
    "add.s32 %r216,%r215,2139062143;add.s32 %r217,%r214,2139062143;"
    "add.s32 %r218,%r213,2139062143;add.s32 %r219,%r212,2139062143;or.b32 %r220,%r219,%r285;"
    "or.b32 %r221,%r218,%r286;or.b32 %r222,%r217,%r287;or.b32 %r223,%r216,%r288;"
    "shr.u32 %r224,%r223,7;shr.u32 %r225,%r222,7;shr.u32 %r226,%r221,7;shr.u32 %r227,%r220,7;"
    "and.b32 %r285,%r227,16843009;and.b32 %r286,%r226,16843009;and.b32 %r287,%r225,16843009;"
    "and.b32 %r288,%r224,16843009;and.b32 %r228,%r281,2139062143;and.b32 %r229,%r282,2139062143;"
    "and.b32 %r230,%r283,2139062143;and.b32 %r231,%r284,2139062143;"
    "add.s32 %r232,%r231,2139062143;add.s32 %r233,%r230,2139062143;"
    "add.s32 %r234,%r229,2139062143;add.s32 %r235,%r228,2139062143;or.b32 %r236,%r235,%r281;"
    "or.b32 %r237,%r234,%r282;or.b32 %r238,%r233,%r283;or.b32 %r239,%r232,%r284;"
    "shr.u32 %r240,%r239,7;shr.u32 %r241,%r238,7;shr.u32 %r242,%r237,7;shr.u32 %r243,%r236,7;"
    "and.b32 %r281,%r243,16843009;and.b32 %r282,%r242,16843009;and.b32 %r283,%r241,16843009;"
    "and.b32 %r284,%r240,16843009;LBB5_19:\nsetp.ge.u32 %p11,%r1,%r2;setp.ne.s32 %p29,%r120,2;"
    "@%p11 bra LBB5_22;or.b32 %r244,%r293,%r294;or.b32 %r245,%r244,%r295;"
    "or.b32 %r246,%r245,%r296;and.b32 %r247,%r246,-16843010;setp.ne.s32 %p12,%r247,0;"
    "or.pred %p14,%p29,%p12;@!%p14 bra LBB5_22;bra.uni LBB5_21;LBB5_21:\n"
    "st.global.v4.u32 [%rd62],{%r293,%r294,%r295,%r296};LBB5_22:\nsetp.ge.u32 %p15,%r4,%r2;"
    "@%p15 bra LBB5_25;or.b32 %r248,%r289,%r290;or.b32 %r249,%r248,%r291;"
    "or.b32 %r250,%r249,%r292;and.b32 %r251,%r250,-16843010;setp.ne.s32 %p16,%r251,0;"
    "or.pred %p18,%p29,%p16;@!%p18 bra LBB5_25;bra.uni LBB5_24;LBB5_24:\n"
    "st.global.v4.u32 [%rd60],{%r289,%r290,%r291,%r292};LBB5_25:\nsetp.ge.u32 %p19,%r5,%r2;"
    "@%p19 bra LBB5_28;or.b32 %r252,%r285,%r286;or.b32 %r253,%r252,%r287;"
    "or.b32 %r254,%r253,%r288;and.b32 %r255,%r254,-16843010;setp.ne.s32 %p20,%r255,0;"
    "or.pred %p22,%p29,%p20;@!%p22 bra LBB5_28;bra.uni LBB5_27;LBB5_27:\n",
    "st.global.v4.u32 [%rd57],{%r285,%r286,%r287,%r288};LBB5_28:\nsetp.ge.u32 %p23,%r6,%r2;"
    "@%p23 bra LBB5_31;or.b32 %r256,%r281,%r282;or.b32 %r257,%r256,%r283;"
    "or.b32 %r258,%r257,%r284;and.b32 %r259,%r258,-16843010;setp.ne.s32 %p24,%r259,0;"
    "or.pred %p26,%p29,%p24;@!%p26 bra LBB5_31;bra.uni LBB5_30;LBB5_30:\n"
    "st.global.v4.u32 [%rd55],{%r281,%r282,%r283,%r284};LBB5_31:\nret;}\n"
    ".visible .entry dlxi_strided_1_4(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<23>;.reg .b32 %r<170>;.reg .b64 %rd<76>;mov.b64 %rd31,given;"
    "mov.u64 %rd1,%rd31;mov.u32 %r79,%ctaid.x;shl.b32 %r80,%r79,10;mov.u32 %r81,%tid.x;"
    "or.b32 %r1,%r80,%r81;ld.param.u64 %rd68,[given];ld.param.u64 %rd69,[given+8];"
    "ld.param.u32 %r2,[given+24];or.b32 %r4,%r1,256;or.b32 %r5,%r1,512;or.b32 %r6,%r1,768;"
    "ld.param.u32 %r159,[given+20];setp.eq.s32 %p1,%r159,0;mov.u64 %rd70,%rd68;"
    "mov.u64 %rd71,%rd69;mov.u64 %rd72,%rd69;mov.u64 %rd73,%rd68;mov.u64 %rd74,%rd69;"
    "mov.u64 %rd75,%rd68;@%p1 bra LBB6_3;add.s32 %r3,%r2,-1;min.u32 %r162,%r6,%r3;"
    "min.u32 %r160,%r5,%r3;min.u32 %r161,%r4,%r3;min.u32 %r163,%r1,%r3;add.s64 %rd59,%rd1,352;"
    "mov.u64 %rd70,%rd68;mov.u64 %rd71,%rd69;mov.u64 %rd72,%rd69;mov.u64 %rd73,%rd68;"
    "mov.u64 %rd74,%rd69;mov.u64 %rd75,%rd68;LBB6_2:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd32,[%rd59+-24];ld.param.u64 %rd33,[%rd59+-16];"
    "ld.param.v2.u32 {%r82,%r83},[%rd59+-8];ld.param.u32 %r84,[%rd59];mul.hi.u32 %r85,%r163,%r83;"
    "add.s32 %r86,%r85,%r163;shr.u32 %r17,%r86,%r84;mul.lo.s32 %r87,%r17,%r82;"
    "sub.s32 %r88,%r163,%r87;cvt.u64.u32 %rd34,%r88;mul.lo.s64 %rd35,%rd32,%rd34;"
    "add.s64 %rd75,%rd35,%rd75;mul.lo.s64 %rd36,%rd33,%rd34;add.s64 %rd74,%rd36,%rd74;"
    "mul.hi.u32 %r89,%r161,%r83;add.s32 %r90,%r89,%r161;shr.u32 %r18,%r90,%r84;"
    "mul.lo.s32 %r91,%r18,%r82;sub.s32 %r92,%r161,%r91;cvt.u64.u32 %rd37,%r92;"
    "mul.lo.s64 %rd38,%rd32,%rd37;add.s64 %rd73,%rd38,%rd73;mul.lo.s64 %rd39,%rd33,%rd37;"
    "add.s64 %rd72,%rd39,%rd72;mul.hi.u32 %r93,%r160,%r83;add.s32 %r94,%r93,%r160;"
    "shr.u32 %r19,%r94,%r84;mul.lo.s32 %r95,%r19,%r82;sub.s32 %r96,%r160,%r95;"
    "cvt.u64.u32 %rd40,%r96;mul.lo.s64 %rd41,%rd32,%rd40;add.s64 %rd70,%rd41,%rd70;"
    "mul.lo.s64 %rd42,%rd33,%rd40;add.s64 %rd69,%rd42,%rd69;mul.hi.u32 %r97,%r162,%r83;"
    "add.s32 %r98,%r97,%r162;shr.u32 %r20,%r98,%r84;mul.lo.s32 %r99,%r20,%r82;"
    "sub.s32 %r100,%r162,%r99;cvt.u64.u32 %rd43,%r100;mul.lo.s64 %rd44,%rd32,%rd43;"
    "add.s64 %rd68,%rd44,%rd68;mul.lo.s64 %rd45,%rd33,%rd43;add.s64 %rd71,%rd45,%rd71;"
    "add.s32 %r159,%r159,-1;add.s64 %rd59,%rd59,32;setp.ne.s32 %p2,%r159,0;mov.u32 %r160,%r19;"
    "mov.u32 %r161,%r18;mov.u32 %r162,%r20;mov.u32 %r163,%r17;@%p2 bra LBB6_2;LBB6_3:\n"
    "ld.param.u64 %rd46,[%rd1+32];ld.global.u8 %r101,[%rd74];add.s64 %rd47,%rd46,%rd74;"
    "ld.global.u8 %r102,[%rd47];add.s64 %rd48,%rd47,%rd46;ld.global.u8 %r103,[%rd48];"
    "add.s64 %rd49,%rd48,%rd46;ld.global.u8 %r104,[%rd49];mov.u32 %r105,64;"
    "prmt.b32 %r106,%r101,%r102,%r105;prmt.b32 %r107,%r103,%r104,%r105;mov.u32 %r108,21520;"
    "prmt.b32 %r169,%r106,%r107,%r108;ld.global.u8 %r109,[%rd72];add.s64 %rd50,%rd46,%rd72;"
    "ld.global.u8 %r110,[%rd50];add.s64 %rd51,%rd50,%rd46;ld.global.u8 %r111,[%rd51];"
    "add.s64 %rd52,%rd51,%rd46;ld.global.u8 %r112,[%rd52];prmt.b32 %r113,%r109,%r110,%r105;"
    "prmt.b32 %r114,%r111,%r112,%r105;prmt.b32 %r168,%r113,%r114,%r108;"
    "ld.global.u8 %r115,[%rd69];add.s64 %rd53,%rd46,%rd69;ld.global.u8 %r116,[%rd53];"
    "add.s64 %rd54,%rd53,%rd46;ld.global.u8 %r117,[%rd54];add.s64 %rd55,%rd54,%rd46;"
    "ld.global.u8 %r118,[%rd55];mov.u32 %r166,0;prmt.b32 %r119,%r115,%r116,%r105;"
    "prmt.b32 %r120,%r117,%r118,%r105;prmt.b32 %r167,%r119,%r120,%r108;"
    "ld.global.u8 %r121,[%rd71];add.s64 %rd56,%rd46,%rd71;ld.global.u8 %r122,[%rd56];"
    "add.s64 %rd57,%rd56,%rd46;ld.global.u8 %r123,[%rd57];add.s64 %rd58,%rd57,%rd46;"
    "ld.global.u8 %r124,[%rd58];prmt.b32 %r125,%r121,%r122,%r105;"
    "prmt.b32 %r126,%r123,%r124,%r105;prmt.b32 %r164,%r125,%r126,%r108;"
    "ld.param.u32 %r42,[%rd1+16];setp.ne.s32 %p3,%r42,1;@%p3 bra LBB6_5;"
    "and.b32 %r127,%r169,2139062143;add.s32 %r128,%r127,2139062143;or.b32 %r129,%r128,%r169;",
    "shr.u32 %r130,%r129,7;and.b32 %r169,%r130,16843009;mov.u32 %r166,0;"
    "and.b32 %r131,%r168,2139062143;add.s32 %r132,%r131,2139062143;or.b32 %r133,%r132,%r168;"
    "shr.u32 %r134,%r133,7;and.b32 %r168,%r134,16843009;and.b32 %r135,%r167,2139062143;"
    "add.s32 %r136,%r135,2139062143;or.b32 %r137,%r136,%r167;shr.u32 %r138,%r137,7;"
    "and.b32 %r167,%r138,16843009;and.b32 %r139,%r164,2139062143;add.s32 %r140,%r139,2139062143;"
    "or.b32 %r141,%r140,%r164;shr.u32 %r142,%r141,7;and.b32 %r164,%r142,16843009;LBB6_5:\n"
    "setp.ge.u32 %p4,%r1,%r2;setp.ne.s32 %p22,%r42,2;@%p4 bra LBB6_8;or.b32 %r143,%r169,%r166;"
    "or.b32 %r144,%r143,%r166;or.b32 %r145,%r144,%r166;and.b32 %r146,%r145,-16843010;"
    "setp.ne.s32 %p5,%r146,0;or.pred %p7,%p22,%p5;@!%p7 bra LBB6_8;bra.uni LBB6_7;LBB6_7:\n"
    "st.global.u32 [%rd75],%r169;LBB6_8:\nsetp.ge.u32 %p8,%r4,%r2;@%p8 bra LBB6_11;"
    "or.b32 %r147,%r168,%r166;or.b32 %r148,%r147,%r166;or.b32 %r149,%r148,%r166;"
    "and.b32 %r150,%r149,-16843010;setp.ne.s32 %p9,%r150,0;or.pred %p11,%p22,%p9;"
    "@!%p11 bra LBB6_11;bra.uni LBB6_10;LBB6_10:\nst.global.u32 [%rd73],%r168;LBB6_11:\n"
    "setp.ge.u32 %p12,%r5,%r2;@%p12 bra LBB6_14;or.b32 %r151,%r167,%r166;"
    "or.b32 %r152,%r151,%r166;or.b32 %r153,%r152,%r166;and.b32 %r154,%r153,-16843010;"
    "setp.ne.s32 %p13,%r154,0;or.pred %p15,%p22,%p13;@!%p15 bra LBB6_14;bra.uni LBB6_13;"
    "LBB6_13:\nst.global.u32 [%rd70],%r167;LBB6_14:\nsetp.ge.u32 %p16,%r6,%r2;@%p16 bra LBB6_17;"
    "or.b32 %r155,%r164,%r166;or.b32 %r156,%r155,%r166;or.b32 %r157,%r156,%r166;"
    "and.b32 %r158,%r157,-16843010;setp.ne.s32 %p17,%r158,0;or.pred %p19,%p22,%p17;"
    "@!%p19 bra LBB6_17;bra.uni LBB6_16;LBB6_16:\nst.global.u32 [%rd68],%r164;LBB6_17:\nret;}\n"
    ".visible .entry dlxi_strided_2_4(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<23>;.reg .b32 %r<153>;.reg .b64 %rd<68>;mov.b64 %rd31,given;"
    "mov.u64 %rd1,%rd31;mov.u32 %r79,%ctaid.x;shl.b32 %r80,%r79,10;mov.u32 %r81,%tid.x;"
    "or.b32 %r1,%r80,%r81;ld.param.u64 %rd60,[given];ld.param.u64 %rd61,[given+8];"
    "ld.param.u32 %r2,[given+24];or.b32 %r4,%r1,256;or.b32 %r5,%r1,512;or.b32 %r6,%r1,768;"
    "ld.param.u32 %r142,[given+20];setp.eq.s32 %p1,%r142,0;mov.u64 %rd62,%rd60;"
    "mov.u64 %rd63,%rd61;mov.u64 %rd64,%rd61;mov.u64 %rd65,%rd60;mov.u64 %rd66,%rd61;"
    "mov.u64 %rd67,%rd60;@%p1 bra LBB7_3;add.s32 %r3,%r2,-1;min.u32 %r145,%r6,%r3;"
    "min.u32 %r143,%r5,%r3;min.u32 %r144,%r4,%r3;min.u32 %r146,%r1,%r3;add.s64 %rd51,%rd1,352;"
    "mov.u64 %rd62,%rd60;mov.u64 %rd63,%rd61;mov.u64 %rd64,%rd61;mov.u64 %rd65,%rd60;"
    "mov.u64 %rd66,%rd61;mov.u64 %rd67,%rd60;LBB7_2:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd32,[%rd51+-24];ld.param.u64 %rd33,[%rd51+-16];"
    "ld.param.v2.u32 {%r82,%r83},[%rd51+-8];ld.param.u32 %r84,[%rd51];mul.hi.u32 %r85,%r146,%r83;"
    "add.s32 %r86,%r85,%r146;shr.u32 %r17,%r86,%r84;mul.lo.s32 %r87,%r17,%r82;"
    "sub.s32 %r88,%r146,%r87;cvt.u64.u32 %rd34,%r88;mul.lo.s64 %rd35,%rd32,%rd34;"
    "add.s64 %rd67,%rd35,%rd67;mul.lo.s64 %rd36,%rd33,%rd34;add.s64 %rd66,%rd36,%rd66;"
    "mul.hi.u32 %r89,%r144,%r83;add.s32 %r90,%r89,%r144;shr.u32 %r18,%r90,%r84;"
    "mul.lo.s32 %r91,%r18,%r82;sub.s32 %r92,%r144,%r91;cvt.u64.u32 %rd37,%r92;"
    "mul.lo.s64 %rd38,%rd32,%rd37;add.s64 %rd65,%rd38,%rd65;mul.lo.s64 %rd39,%rd33,%rd37;"
    "add.s64 %rd64,%rd39,%rd64;mul.hi.u32 %r93,%r143,%r83;add.s32 %r94,%r93,%r143;"
    "shr.u32 %r19,%r94,%r84;mul.lo.s32 %r95,%r19,%r82;sub.s32 %r96,%r143,%r95;"
    "cvt.u64.u32 %rd40,%r96;mul.lo.s64 %rd41,%rd32,%rd40;add.s64 %rd62,%rd41,%rd62;"
    "mul.lo.s64 %rd42,%rd33,%rd40;add.s64 %rd61,%rd42,%rd61;mul.hi.u32 %r97,%r145,%r83;"
    "add.s32 %r98,%r97,%r145;shr.u32 %r20,%r98,%r84;mul.lo.s32 %r99,%r20,%r82;"
    "sub.s32 %r100,%r145,%r99;cvt.u64.u32 %rd43,%r100;mul.lo.s64 %rd44,%rd32,%rd43;"
    "add.s64 %rd60,%rd44,%rd60;mul.lo.s64 %rd45,%rd33,%rd43;add.s64 %rd63,%rd45,%rd63;"
    "add.s32 %r142,%r142,-1;add.s64 %rd51,%rd51,32;setp.ne.s32 %p2,%r142,0;mov.u32 %r143,%r19;"
    "mov.u32 %r144,%r18;mov.u32 %r145,%r20;mov.u32 %r146,%r17;@%p2 bra LBB7_2;LBB7_3:\n"
    "ld.param.u64 %rd46,[%rd1+32];ld.global.u16 %r101,[%rd66];add.s64 %rd47,%rd46,%rd66;"
    "ld.global.u16 %r102,[%rd47];mov.u32 %r103,21520;prmt.b32 %r152,%r101,%r102,%r103;",
    "ld.global.u16 %r104,[%rd64];add.s64 %rd48,%rd46,%rd64;ld.global.u16 %r105,[%rd48];"
    "prmt.b32 %r151,%r104,%r105,%r103;ld.global.u16 %r106,[%rd61];add.s64 %rd49,%rd46,%rd61;"
    "ld.global.u16 %r107,[%rd49];mov.u32 %r149,0;prmt.b32 %r150,%r106,%r107,%r103;"
    "ld.global.u16 %r108,[%rd63];add.s64 %rd50,%rd46,%rd63;ld.global.u16 %r109,[%rd50];"
    "prmt.b32 %r147,%r108,%r109,%r103;ld.param.u32 %r42,[%rd1+16];setp.ne.s32 %p3,%r42,1;"
    "@%p3 bra LBB7_5;and.b32 %r110,%r152,2139062143;add.s32 %r111,%r110,2139062143;"
    "or.b32 %r112,%r111,%r152;shr.u32 %r113,%r112,7;and.b32 %r152,%r113,16843009;mov.u32 %r149,0;"
    "and.b32 %r114,%r151,2139062143;add.s32 %r115,%r114,2139062143;or.b32 %r116,%r115,%r151;"
    "shr.u32 %r117,%r116,7;and.b32 %r151,%r117,16843009;and.b32 %r118,%r150,2139062143;"
    "add.s32 %r119,%r118,2139062143;or.b32 %r120,%r119,%r150;shr.u32 %r121,%r120,7;"
    "and.b32 %r150,%r121,16843009;and.b32 %r122,%r147,2139062143;add.s32 %r123,%r122,2139062143;"
    "or.b32 %r124,%r123,%r147;shr.u32 %r125,%r124,7;and.b32 %r147,%r125,16843009;LBB7_5:\n"
    "setp.ge.u32 %p4,%r1,%r2;setp.ne.s32 %p22,%r42,2;@%p4 bra LBB7_8;or.b32 %r126,%r152,%r149;"
    "or.b32 %r127,%r126,%r149;or.b32 %r128,%r127,%r149;and.b32 %r129,%r128,-16843010;"
    "setp.ne.s32 %p5,%r129,0;or.pred %p7,%p22,%p5;@!%p7 bra LBB7_8;bra.uni LBB7_7;LBB7_7:\n"
    "st.global.u32 [%rd67],%r152;LBB7_8:\nsetp.ge.u32 %p8,%r4,%r2;@%p8 bra LBB7_11;"
    "or.b32 %r130,%r151,%r149;or.b32 %r131,%r130,%r149;or.b32 %r132,%r131,%r149;"
    "and.b32 %r133,%r132,-16843010;setp.ne.s32 %p9,%r133,0;or.pred %p11,%p22,%p9;"
    "@!%p11 bra LBB7_11;bra.uni LBB7_10;LBB7_10:\nst.global.u32 [%rd65],%r151;LBB7_11:\n"
    "setp.ge.u32 %p12,%r5,%r2;@%p12 bra LBB7_14;or.b32 %r134,%r150,%r149;"
    "or.b32 %r135,%r134,%r149;or.b32 %r136,%r135,%r149;and.b32 %r137,%r136,-16843010;"
    "setp.ne.s32 %p13,%r137,0;or.pred %p15,%p22,%p13;@!%p15 bra LBB7_14;bra.uni LBB7_13;"
    "LBB7_13:\nst.global.u32 [%rd62],%r150;LBB7_14:\nsetp.ge.u32 %p16,%r6,%r2;@%p16 bra LBB7_17;"
    "or.b32 %r138,%r147,%r149;or.b32 %r139,%r138,%r149;or.b32 %r140,%r139,%r149;"
    "and.b32 %r141,%r140,-16843010;setp.ne.s32 %p17,%r141,0;or.pred %p19,%p22,%p17;"
    "@!%p19 bra LBB7_17;bra.uni LBB7_16;LBB7_16:\nst.global.u32 [%rd60],%r147;LBB7_17:\nret;}\n"
    ".visible .entry dlxi_transpose_1(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<13>;.reg .b32 %r<346>;.reg .b64 %rd<100>;"
    ".shared .align 128 .b8 _ZZ16dlxi_transpose_1E4tile[16384];mov.b64 %rd47,given;"
    "mov.u64 %rd1,%rd47;ld.param.u64 %rd81,[given];ld.param.u64 %rd80,[given+8];"
    "mov.u32 %r114,%ctaid.x;ld.param.u32 %r115,[given+60];mul.hi.u32 %r116,%r114,%r115;"
    "add.s32 %r117,%r116,%r114;ld.param.u32 %r118,[given+64];shr.u32 %r119,%r117,%r118;"
    "ld.param.u32 %r120,[given+56];mul.lo.s32 %r121,%r119,%r120;sub.s32 %r122,%r114,%r121;"
    "ld.param.v2.u32 {%r123,%r124},[given+72];mul.hi.u32 %r125,%r119,%r124;"
    "add.s32 %r126,%r125,%r119;ld.param.u32 %r127,[given+80];shr.u32 %r319,%r126,%r127;"
    "mul.lo.s32 %r128,%r319,%r123;sub.s32 %r129,%r119,%r128;shl.b32 %r3,%r129,7;"
    "ld.param.u32 %r130,[given+52];ld.param.u32 %r4,[given+20];setp.ge.u32 %p1,%r130,%r4;"
    "@%p1 bra LBB8_3;cvt.u64.u32 %rd4,%r130;cvt.u32.u64 %r131,%rd4;sub.s32 %r318,%r4,%r131;"
    "shl.b64 %rd48,%rd4,5;add.s64 %rd49,%rd48,%rd1;add.s64 %rd77,%rd49,352;LBB8_2:\n"
    ".pragma \"nounroll\";ld.param.u64 %rd50,[%rd77+-24];ld.param.u64 %rd51,[%rd77+-16];"
    "ld.param.v2.u32 {%r132,%r133},[%rd77+-8];ld.param.u32 %r134,[%rd77];"
    "mul.hi.u32 %r135,%r319,%r133;add.s32 %r136,%r135,%r319;shr.u32 %r8,%r136,%r134;"
    "mul.lo.s32 %r137,%r8,%r132;sub.s32 %r138,%r319,%r137;cvt.u64.u32 %rd52,%r138;"
    "mul.lo.s64 %rd53,%rd50,%rd52;add.s64 %rd81,%rd53,%rd81;mul.lo.s64 %rd54,%rd51,%rd52;"
    "add.s64 %rd80,%rd54,%rd80;add.s32 %r318,%r318,-1;add.s64 %rd77,%rd77,32;"
    "setp.ne.s32 %p2,%r318,0;mov.u32 %r319,%r8;@%p2 bra LBB8_2;LBB8_3:\nshl.b32 %r2,%r122,7;"
    "mov.u32 %r139,%tid.x;shr.u32 %r10,%r139,3;shl.b32 %r140,%r139,4;and.b32 %r11,%r140,112;"
    "or.b32 %r141,%r3,%r11;ld.param.v2.u32 {%r142,%r143},[%rd1+40];add.s32 %r144,%r143,-16;"
    "min.u32 %r145,%r141,%r144;cvt.u64.u32 %rd55,%r145;add.s64 %rd87,%rd80,%rd55;",
    "ld.param.u32 %r320,[%rd1+48];setp.eq.s32 %p3,%r320,0;mov.u64 %rd88,%rd87;"
    "mov.u64 %rd89,%rd87;mov.u64 %rd90,%rd87;@%p3 bra LBB8_6;or.b32 %r12,%r2,%r10;"
    "add.s32 %r13,%r142,-1;or.b32 %r14,%r12,32;or.b32 %r15,%r12,64;or.b32 %r16,%r12,96;"
    "min.u32 %r323,%r16,%r13;min.u32 %r321,%r15,%r13;min.u32 %r322,%r14,%r13;"
    "min.u32 %r324,%r12,%r13;add.s64 %rd82,%rd1,352;mov.u64 %rd88,%rd87;mov.u64 %rd89,%rd87;"
    "mov.u64 %rd90,%rd87;LBB8_5:\n.pragma \"nounroll\";ld.param.u64 %rd56,[%rd82+-16];"
    "ld.param.v2.u32 {%r146,%r147},[%rd82+-8];ld.param.u32 %r148,[%rd82];"
    "mul.hi.u32 %r149,%r324,%r147;add.s32 %r150,%r149,%r324;shr.u32 %r27,%r150,%r148;"
    "mul.lo.s32 %r151,%r27,%r146;sub.s32 %r152,%r324,%r151;cvt.u64.u32 %rd57,%r152;"
    "mul.lo.s64 %rd58,%rd56,%rd57;add.s64 %rd90,%rd58,%rd90;mul.hi.u32 %r153,%r322,%r147;"
    "add.s32 %r154,%r153,%r322;shr.u32 %r28,%r154,%r148;mul.lo.s32 %r155,%r28,%r146;"
    "sub.s32 %r156,%r322,%r155;cvt.u64.u32 %rd59,%r156;mul.lo.s64 %rd60,%rd56,%rd59;"
    "add.s64 %rd89,%rd60,%rd89;mul.hi.u32 %r157,%r321,%r147;add.s32 %r158,%r157,%r321;"
    "shr.u32 %r29,%r158,%r148;mul.lo.s32 %r159,%r29,%r146;sub.s32 %r160,%r321,%r159;"
    "cvt.u64.u32 %rd61,%r160;mul.lo.s64 %rd62,%rd56,%rd61;add.s64 %rd87,%rd62,%rd87;"
    "mul.hi.u32 %r161,%r323,%r147;add.s32 %r162,%r161,%r323;shr.u32 %r30,%r162,%r148;"
    "mul.lo.s32 %r163,%r30,%r146;sub.s32 %r164,%r323,%r163;cvt.u64.u32 %rd63,%r164;"
    "mul.lo.s64 %rd64,%rd56,%rd63;add.s64 %rd88,%rd64,%rd88;add.s32 %r320,%r320,-1;"
    "add.s64 %rd82,%rd82,32;setp.ne.s32 %p4,%r320,0;mov.u32 %r321,%r29;mov.u32 %r322,%r28;"
    "mov.u32 %r323,%r30;mov.u32 %r324,%r27;@%p4 bra LBB8_5;LBB8_6:\n"
    "ld.global.v4.u32 {%r337,%r338,%r339,%r340},[%rd90];"
    "ld.global.v4.u32 {%r333,%r334,%r335,%r336},[%rd89];"
    "ld.global.v4.u32 {%r329,%r330,%r331,%r332},[%rd87];"
    "ld.global.v4.u32 {%r325,%r326,%r327,%r328},[%rd88];ld.param.u32 %r165,[%rd1+16];"
    "setp.ne.s32 %p5,%r165,1;@%p5 bra LBB8_8;and.b32 %r166,%r337,2139062143;"
    "and.b32 %r167,%r338,2139062143;and.b32 %r168,%r339,2139062143;"
    "and.b32 %r169,%r340,2139062143;add.s32 %r170,%r169,2139062143;"
    "add.s32 %r171,%r168,2139062143;add.s32 %r172,%r167,2139062143;"
    "add.s32 %r173,%r166,2139062143;or.b32 %r174,%r173,%r337;or.b32 %r175,%r172,%r338;"
    "or.b32 %r176,%r171,%r339;or.b32 %r177,%r170,%r340;shr.u32 %r178,%r177,7;"
    "shr.u32 %r179,%r176,7;shr.u32 %r180,%r175,7;shr.u32 %r181,%r174,7;"
    "and.b32 %r337,%r181,16843009;and.b32 %r338,%r180,16843009;and.b32 %r339,%r179,16843009;"
    "and.b32 %r340,%r178,16843009;and.b32 %r182,%r333,2139062143;and.b32 %r183,%r334,2139062143;"
    "and.b32 %r184,%r335,2139062143;and.b32 %r185,%r336,2139062143;"
    "add.s32 %r186,%r185,2139062143;add.s32 %r187,%r184,2139062143;"
    "add.s32 %r188,%r183,2139062143;add.s32 %r189,%r182,2139062143;or.b32 %r190,%r189,%r333;"
    "or.b32 %r191,%r188,%r334;or.b32 %r192,%r187,%r335;or.b32 %r193,%r186,%r336;"
    "shr.u32 %r194,%r193,7;shr.u32 %r195,%r192,7;shr.u32 %r196,%r191,7;shr.u32 %r197,%r190,7;"
    "and.b32 %r333,%r197,16843009;and.b32 %r334,%r196,16843009;and.b32 %r335,%r195,16843009;"
    "and.b32 %r336,%r194,16843009;and.b32 %r198,%r329,2139062143;and.b32 %r199,%r330,2139062143;"
    "and.b32 %r200,%r331,2139062143;and.b32 %r201,%r332,2139062143;"
    "add.s32 %r202,%r201,2139062143;add.s32 %r203,%r200,2139062143;"
    "add.s32 %r204,%r199,2139062143;add.s32 %r205,%r198,2139062143;or.b32 %r206,%r205,%r329;"
    "or.b32 %r207,%r204,%r330;or.b32 %r208,%r203,%r331;or.b32 %r209,%r202,%r332;"
    "shr.u32 %r210,%r209,7;shr.u32 %r211,%r208,7;shr.u32 %r212,%r207,7;shr.u32 %r213,%r206,7;"
    "and.b32 %r329,%r213,16843009;and.b32 %r330,%r212,16843009;and.b32 %r331,%r211,16843009;"
    "and.b32 %r332,%r210,16843009;and.b32 %r214,%r325,2139062143;and.b32 %r215,%r326,2139062143;"
    "and.b32 %r216,%r327,2139062143;and.b32 %r217,%r328,2139062143;"
    "add.s32 %r218,%r217,2139062143;add.s32 %r219,%r216,2139062143;"
    "add.s32 %r220,%r215,2139062143;add.s32 %r221,%r214,2139062143;or.b32 %r222,%r221,%r325;"
    "or.b32 %r223,%r220,%r326;or.b32 %r224,%r219,%r327;or.b32 %r225,%r218,%r328;"
    "shr.u32 %r226,%r225,7;shr.u32 %r227,%r224,7;shr.u32 %r228,%r223,7;shr.u32 %r229,%r222,7;",
    "and.b32 %r325,%r229,16843009;and.b32 %r326,%r228,16843009;and.b32 %r327,%r227,16843009;"
    "and.b32 %r328,%r226,16843009;LBB8_8:\nshl.b32 %r230,%r10,7;and.b32 %r231,%r10,16;"
    "xor.b32 %r232,%r231,%r11;or.b32 %r233,%r232,%r230;mov.u32 %r234,_ZZ16dlxi_transpose_1E4tile;"
    "add.s32 %r235,%r234,%r233;st.shared.v4.u32 [%r235],{%r337,%r338,%r339,%r340};"
    "or.b32 %r236,%r10,32;shl.b32 %r237,%r236,7;and.b32 %r238,%r236,48;xor.b32 %r239,%r238,%r11;"
    "or.b32 %r240,%r239,%r237;add.s32 %r241,%r234,%r240;"
    "st.shared.v4.u32 [%r241],{%r333,%r334,%r335,%r336};or.b32 %r242,%r10,64;"
    "shl.b32 %r243,%r242,7;and.b32 %r244,%r242,80;xor.b32 %r245,%r244,%r11;"
    "or.b32 %r246,%r245,%r243;add.s32 %r247,%r234,%r246;"
    "st.shared.v4.u32 [%r247],{%r329,%r330,%r331,%r332};or.b32 %r248,%r10,96;"
    "shl.b32 %r249,%r248,7;and.b32 %r250,%r248,112;xor.b32 %r251,%r250,%r11;"
    "or.b32 %r252,%r251,%r249;add.s32 %r253,%r234,%r252;"
    "st.shared.v4.u32 [%r253],{%r325,%r326,%r327,%r328};bar.sync 0;or.b32 %r80,%r2,%r11;"
    "ld.param.u32 %r254,[%rd1+40];setp.ge.u32 %p6,%r80,%r254;@%p6 bra LBB8_20;"
    "shl.b32 %r255,%r11,7;cvt.u64.u32 %rd65,%r80;add.s64 %rd96,%rd81,%rd65;"
    "ld.param.u32 %r81,[%rd1+44];shl.b32 %r256,%r10,2;xor.b32 %r257,%r256,%r11;"
    "or.b32 %r258,%r257,%r255;add.s32 %r260,%r234,%r258;ld.shared.u32 %r261,[%r260];"
    "ld.shared.u32 %r262,[%r260+128];ld.shared.u32 %r263,[%r260+256];"
    "ld.shared.u32 %r264,[%r260+384];ld.shared.u32 %r265,[%r260+512];"
    "ld.shared.u32 %r266,[%r260+640];ld.shared.u32 %r267,[%r260+768];"
    "ld.shared.u32 %r268,[%r260+896];ld.shared.u32 %r269,[%r260+1024];"
    "ld.shared.u32 %r270,[%r260+1152];ld.shared.u32 %r271,[%r260+1280];"
    "ld.shared.u32 %r272,[%r260+1408];ld.shared.u32 %r273,[%r260+1536];"
    "ld.shared.u32 %r274,[%r260+1664];ld.shared.u32 %r275,[%r260+1792];"
    "ld.shared.u32 %r276,[%r260+1920];mov.u32 %r277,20800;or.b32 %r98,%r256,%r3;"
    "or.b32 %r99,%r98,1;or.b32 %r100,%r98,2;or.b32 %r101,%r98,3;ld.param.u32 %r297,[%rd1+48];"
    "ld.param.u32 %r102,[%rd1+52];setp.ge.u32 %p7,%r297,%r102;mov.u64 %rd97,%rd96;"
    "mov.u64 %rd98,%rd96;mov.u64 %rd99,%rd96;@%p7 bra LBB8_12;cvt.u64.u32 %rd31,%r297;"
    "cvt.u32.u64 %r298,%rd31;sub.s32 %r341,%r102,%r298;shl.b64 %rd66,%rd31,5;"
    "add.s64 %rd67,%rd66,%rd1;add.s64 %rd91,%rd67,352;mov.u32 %r342,%r101;mov.u64 %rd97,%rd96;"
    "mov.u32 %r343,%r100;mov.u64 %rd98,%rd96;mov.u32 %r344,%r99;mov.u64 %rd99,%rd96;"
    "mov.u32 %r345,%r98;LBB8_11:\n.pragma \"nounroll\";ld.param.u64 %rd68,[%rd91+-24];"
    "ld.param.v2.u32 {%r299,%r300},[%rd91+-8];ld.param.u32 %r301,[%rd91];"
    "mul.hi.u32 %r302,%r345,%r300;add.s32 %r303,%r302,%r345;shr.u32 %r109,%r303,%r301;"
    "mul.lo.s32 %r304,%r109,%r299;sub.s32 %r305,%r345,%r304;cvt.u64.u32 %rd69,%r305;"
    "mul.lo.s64 %rd70,%rd68,%rd69;add.s64 %rd99,%rd70,%rd99;mul.hi.u32 %r306,%r344,%r300;"
    "add.s32 %r307,%r306,%r344;shr.u32 %r110,%r307,%r301;mul.lo.s32 %r308,%r110,%r299;"
    "sub.s32 %r309,%r344,%r308;cvt.u64.u32 %rd71,%r309;mul.lo.s64 %rd72,%rd68,%rd71;"
    "add.s64 %rd98,%rd72,%rd98;mul.hi.u32 %r310,%r343,%r300;add.s32 %r311,%r310,%r343;"
    "shr.u32 %r111,%r311,%r301;mul.lo.s32 %r312,%r111,%r299;sub.s32 %r313,%r343,%r312;"
    "cvt.u64.u32 %rd73,%r313;mul.lo.s64 %rd74,%rd68,%rd73;add.s64 %rd97,%rd74,%rd97;"
    "mul.hi.u32 %r314,%r342,%r300;add.s32 %r315,%r314,%r342;shr.u32 %r112,%r315,%r301;"
    "mul.lo.s32 %r316,%r112,%r299;sub.s32 %r317,%r342,%r316;cvt.u64.u32 %rd75,%r317;"
    "mul.lo.s64 %rd76,%rd68,%rd75;add.s64 %rd96,%rd76,%rd96;add.s32 %r341,%r341,-1;"
    "add.s64 %rd91,%rd91,32;setp.ne.s32 %p8,%r341,0;mov.u32 %r342,%r112;mov.u32 %r343,%r111;"
    "mov.u32 %r344,%r110;mov.u32 %r345,%r109;@%p8 bra LBB8_11;LBB8_12:\n"
    "prmt.b32 %r278,%r261,%r262,%r277;prmt.b32 %r279,%r263,%r264,%r277;mov.u32 %r280,21520;"
    "prmt.b32 %r285,%r265,%r266,%r277;prmt.b32 %r286,%r267,%r268,%r277;"
    "prmt.b32 %r289,%r269,%r270,%r277;prmt.b32 %r290,%r271,%r272,%r277;"
    "prmt.b32 %r293,%r273,%r274,%r277;prmt.b32 %r294,%r275,%r276,%r277;setp.ge.u32 %p9,%r98,%r81;"
    "@%p9 bra LBB8_14;prmt.b32 %r82,%r278,%r279,%r280;prmt.b32 %r83,%r285,%r286,%r280;"
    "prmt.b32 %r84,%r289,%r290,%r280;prmt.b32 %r85,%r293,%r294,%r280;"
    "st.global.v4.u32 [%rd99],{%r82,%r83,%r84,%r85};LBB8_14:\nmov.u32 %r282,29538;",
    "mov.u32 %r281,30258;setp.ge.u32 %p10,%r99,%r81;@%p10 bra LBB8_16;"
    "prmt.b32 %r86,%r278,%r279,%r281;prmt.b32 %r87,%r285,%r286,%r281;"
    "prmt.b32 %r88,%r289,%r290,%r281;prmt.b32 %r89,%r293,%r294,%r281;"
    "st.global.v4.u32 [%rd98],{%r86,%r87,%r88,%r89};LBB8_16:\nprmt.b32 %r283,%r261,%r262,%r282;"
    "prmt.b32 %r284,%r263,%r264,%r282;prmt.b32 %r287,%r265,%r266,%r282;"
    "prmt.b32 %r288,%r267,%r268,%r282;prmt.b32 %r291,%r269,%r270,%r282;"
    "prmt.b32 %r292,%r271,%r272,%r282;prmt.b32 %r295,%r273,%r274,%r282;"
    "prmt.b32 %r296,%r275,%r276,%r282;setp.ge.u32 %p11,%r100,%r81;@%p11 bra LBB8_18;"
    "prmt.b32 %r90,%r283,%r284,%r280;prmt.b32 %r91,%r287,%r288,%r280;"
    "prmt.b32 %r92,%r291,%r292,%r280;prmt.b32 %r93,%r295,%r296,%r280;"
    "st.global.v4.u32 [%rd97],{%r90,%r91,%r92,%r93};LBB8_18:\nsetp.ge.u32 %p12,%r101,%r81;"
    "@%p12 bra LBB8_20;prmt.b32 %r94,%r283,%r284,%r281;prmt.b32 %r95,%r287,%r288,%r281;"
    "prmt.b32 %r96,%r291,%r292,%r281;prmt.b32 %r97,%r295,%r296,%r281;"
    "st.global.v4.u32 [%rd96],{%r94,%r95,%r96,%r97};LBB8_20:\nret;}\n"
    ".visible .entry dlxi_transpose_2(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<13>;.reg .b32 %r<347>;.reg .b64 %rd<100>;"
    ".shared .align 128 .b8 _ZZ16dlxi_transpose_2E4tile[16384];mov.b64 %rd47,given;"
    "mov.u64 %rd1,%rd47;ld.param.u64 %rd81,[given];ld.param.u64 %rd80,[given+8];"
    "mov.u32 %r117,%ctaid.x;ld.param.u32 %r118,[given+60];mul.hi.u32 %r119,%r117,%r118;"
    "add.s32 %r120,%r119,%r117;ld.param.u32 %r121,[given+64];shr.u32 %r122,%r120,%r121;"
    "ld.param.u32 %r123,[given+56];mul.lo.s32 %r124,%r122,%r123;sub.s32 %r125,%r117,%r124;"
    "ld.param.v2.u32 {%r126,%r127},[given+72];mul.hi.u32 %r128,%r122,%r127;"
    "add.s32 %r129,%r128,%r122;ld.param.u32 %r130,[given+80];shr.u32 %r320,%r129,%r130;"
    "mul.lo.s32 %r131,%r320,%r126;sub.s32 %r132,%r122,%r131;shl.b32 %r3,%r132,6;"
    "ld.param.u32 %r133,[given+52];ld.param.u32 %r4,[given+20];setp.ge.u32 %p1,%r133,%r4;"
    "@%p1 bra LBB9_3;cvt.u64.u32 %rd4,%r133;cvt.u32.u64 %r134,%rd4;sub.s32 %r319,%r4,%r134;"
    "shl.b64 %rd48,%rd4,5;add.s64 %rd49,%rd48,%rd1;add.s64 %rd77,%rd49,352;LBB9_2:\n"
    ".pragma \"nounroll\";ld.param.u64 %rd50,[%rd77+-24];ld.param.u64 %rd51,[%rd77+-16];"
    "ld.param.v2.u32 {%r135,%r136},[%rd77+-8];ld.param.u32 %r137,[%rd77];"
    "mul.hi.u32 %r138,%r320,%r136;add.s32 %r139,%r138,%r320;shr.u32 %r8,%r139,%r137;"
    "mul.lo.s32 %r140,%r8,%r135;sub.s32 %r141,%r320,%r140;cvt.u64.u32 %rd52,%r141;"
    "mul.lo.s64 %rd53,%rd50,%rd52;add.s64 %rd81,%rd53,%rd81;mul.lo.s64 %rd54,%rd51,%rd52;"
    "add.s64 %rd80,%rd54,%rd80;add.s32 %r319,%r319,-1;add.s64 %rd77,%rd77,32;"
    "setp.ne.s32 %p2,%r319,0;mov.u32 %r320,%r8;@%p2 bra LBB9_2;LBB9_3:\nshl.b32 %r2,%r125,7;"
    "mov.u32 %r10,%tid.x;shr.u32 %r11,%r10,3;shl.b32 %r142,%r10,4;and.b32 %r12,%r142,112;"
    "shr.u32 %r143,%r12,1;or.b32 %r144,%r3,%r143;ld.param.v2.u32 {%r145,%r146},[%rd1+40];"
    "add.s32 %r147,%r146,-8;min.u32 %r148,%r144,%r147;mul.wide.u32 %rd55,%r148,2;"
    "add.s64 %rd87,%rd55,%rd80;ld.param.u32 %r321,[%rd1+48];setp.eq.s32 %p3,%r321,0;"
    "mov.u64 %rd88,%rd87;mov.u64 %rd89,%rd87;mov.u64 %rd90,%rd87;@%p3 bra LBB9_6;"
    "or.b32 %r13,%r2,%r11;add.s32 %r14,%r145,-1;or.b32 %r15,%r13,32;or.b32 %r16,%r13,64;"
    "or.b32 %r17,%r13,96;min.u32 %r324,%r17,%r14;min.u32 %r322,%r16,%r14;min.u32 %r323,%r15,%r14;"
    "min.u32 %r325,%r13,%r14;add.s64 %rd82,%rd1,352;mov.u64 %rd88,%rd87;mov.u64 %rd89,%rd87;"
    "mov.u64 %rd90,%rd87;LBB9_5:\n.pragma \"nounroll\";ld.param.u64 %rd56,[%rd82+-16];"
    "ld.param.v2.u32 {%r149,%r150},[%rd82+-8];ld.param.u32 %r151,[%rd82];"
    "mul.hi.u32 %r152,%r325,%r150;add.s32 %r153,%r152,%r325;shr.u32 %r28,%r153,%r151;"
    "mul.lo.s32 %r154,%r28,%r149;sub.s32 %r155,%r325,%r154;cvt.u64.u32 %rd57,%r155;"
    "mul.lo.s64 %rd58,%rd56,%rd57;add.s64 %rd90,%rd58,%rd90;mul.hi.u32 %r156,%r323,%r150;"
    "add.s32 %r157,%r156,%r323;shr.u32 %r29,%r157,%r151;mul.lo.s32 %r158,%r29,%r149;"
    "sub.s32 %r159,%r323,%r158;cvt.u64.u32 %rd59,%r159;mul.lo.s64 %rd60,%rd56,%rd59;"
    "add.s64 %rd89,%rd60,%rd89;mul.hi.u32 %r160,%r322,%r150;add.s32 %r161,%r160,%r322;"
    "shr.u32 %r30,%r161,%r151;mul.lo.s32 %r162,%r30,%r149;sub.s32 %r163,%r322,%r162;",
    "cvt.u64.u32 %rd61,%r163;mul.lo.s64 %rd62,%rd56,%rd61;add.s64 %rd87,%rd62,%rd87;"
    "mul.hi.u32 %r164,%r324,%r150;add.s32 %r165,%r164,%r324;shr.u32 %r31,%r165,%r151;"
    "mul.lo.s32 %r166,%r31,%r149;sub.s32 %r167,%r324,%r166;cvt.u64.u32 %rd63,%r167;"
    "mul.lo.s64 %rd64,%rd56,%rd63;add.s64 %rd88,%rd64,%rd88;add.s32 %r321,%r321,-1;"
    "add.s64 %rd82,%rd82,32;setp.ne.s32 %p4,%r321,0;mov.u32 %r322,%r30;mov.u32 %r323,%r29;"
    "mov.u32 %r324,%r31;mov.u32 %r325,%r28;@%p4 bra LBB9_5;LBB9_6:\n"
    "ld.global.v4.u32 {%r338,%r339,%r340,%r341},[%rd90];"
    "ld.global.v4.u32 {%r334,%r335,%r336,%r337},[%rd89];"
    "ld.global.v4.u32 {%r330,%r331,%r332,%r333},[%rd87];"
    "ld.global.v4.u32 {%r326,%r327,%r328,%r329},[%rd88];ld.param.u32 %r168,[%rd1+16];"
    "setp.ne.s32 %p5,%r168,1;@%p5 bra LBB9_8;and.b32 %r169,%r338,2139062143;"
    "and.b32 %r170,%r339,2139062143;and.b32 %r171,%r340,2139062143;"
    "and.b32 %r172,%r341,2139062143;add.s32 %r173,%r172,2139062143;"
    "add.s32 %r174,%r171,2139062143;add.s32 %r175,%r170,2139062143;"
    "add.s32 %r176,%r169,2139062143;or.b32 %r177,%r176,%r338;or.b32 %r178,%r175,%r339;"
    "or.b32 %r179,%r174,%r340;or.b32 %r180,%r173,%r341;shr.u32 %r181,%r180,7;"
    "shr.u32 %r182,%r179,7;shr.u32 %r183,%r178,7;shr.u32 %r184,%r177,7;"
    "and.b32 %r338,%r184,16843009;and.b32 %r339,%r183,16843009;and.b32 %r340,%r182,16843009;"
    "and.b32 %r341,%r181,16843009;and.b32 %r185,%r334,2139062143;and.b32 %r186,%r335,2139062143;"
    "and.b32 %r187,%r336,2139062143;and.b32 %r188,%r337,2139062143;"
    "add.s32 %r189,%r188,2139062143;add.s32 %r190,%r187,2139062143;"
    "add.s32 %r191,%r186,2139062143;add.s32 %r192,%r185,2139062143;or.b32 %r193,%r192,%r334;"
    "or.b32 %r194,%r191,%r335;or.b32 %r195,%r190,%r336;or.b32 %r196,%r189,%r337;"
    "shr.u32 %r197,%r196,7;shr.u32 %r198,%r195,7;shr.u32 %r199,%r194,7;shr.u32 %r200,%r193,7;"
    "and.b32 %r334,%r200,16843009;and.b32 %r335,%r199,16843009;and.b32 %r336,%r198,16843009;"
    "and.b32 %r337,%r197,16843009;and.b32 %r201,%r330,2139062143;and.b32 %r202,%r331,2139062143;"
    "and.b32 %r203,%r332,2139062143;and.b32 %r204,%r333,2139062143;"
    "add.s32 %r205,%r204,2139062143;add.s32 %r206,%r203,2139062143;"
    "add.s32 %r207,%r202,2139062143;add.s32 %r208,%r201,2139062143;or.b32 %r209,%r208,%r330;"
    "or.b32 %r210,%r207,%r331;or.b32 %r211,%r206,%r332;or.b32 %r212,%r205,%r333;"
    "shr.u32 %r213,%r212,7;shr.u32 %r214,%r211,7;shr.u32 %r215,%r210,7;shr.u32 %r216,%r209,7;"
    "and.b32 %r330,%r216,16843009;and.b32 %r331,%r215,16843009;and.b32 %r332,%r214,16843009;"
    "and.b32 %r333,%r213,16843009;and.b32 %r217,%r326,2139062143;and.b32 %r218,%r327,2139062143;"
    "and.b32 %r219,%r328,2139062143;and.b32 %r220,%r329,2139062143;"
    "add.s32 %r221,%r220,2139062143;add.s32 %r222,%r219,2139062143;"
    "add.s32 %r223,%r218,2139062143;add.s32 %r224,%r217,2139062143;or.b32 %r225,%r224,%r326;"
    "or.b32 %r226,%r223,%r327;or.b32 %r227,%r222,%r328;or.b32 %r228,%r221,%r329;"
    "shr.u32 %r229,%r228,7;shr.u32 %r230,%r227,7;shr.u32 %r231,%r226,7;shr.u32 %r232,%r225,7;"
    "and.b32 %r326,%r232,16843009;and.b32 %r327,%r231,16843009;and.b32 %r328,%r230,16843009;"
    "and.b32 %r329,%r229,16843009;LBB9_8:\nshl.b32 %r233,%r11,7;shr.u32 %r234,%r10,2;"
    "and.b32 %r235,%r234,48;xor.b32 %r236,%r235,%r12;or.b32 %r237,%r236,%r233;"
    "mov.u32 %r238,_ZZ16dlxi_transpose_2E4tile;add.s32 %r239,%r238,%r237;"
    "st.shared.v4.u32 [%r239],{%r338,%r339,%r340,%r341};or.b32 %r240,%r11,32;"
    "shl.b32 %r241,%r240,7;shl.b32 %r242,%r240,1;and.b32 %r243,%r242,112;"
    "xor.b32 %r244,%r243,%r12;or.b32 %r245,%r244,%r241;add.s32 %r246,%r238,%r245;"
    "st.shared.v4.u32 [%r246],{%r334,%r335,%r336,%r337};shl.b32 %r247,%r11,1;"
    "and.b32 %r248,%r247,48;xor.b32 %r249,%r248,%r12;or.b32 %r250,%r233,%r249;"
    "or.b32 %r251,%r250,8192;add.s32 %r252,%r238,%r251;"
    "st.shared.v4.u32 [%r252],{%r330,%r331,%r332,%r333};or.b32 %r253,%r11,96;"
    "shl.b32 %r254,%r253,7;shl.b32 %r255,%r253,1;and.b32 %r256,%r255,112;"
    "xor.b32 %r257,%r256,%r12;or.b32 %r258,%r257,%r254;add.s32 %r259,%r238,%r258;"
    "st.shared.v4.u32 [%r259],{%r326,%r327,%r328,%r329};bar.sync 0;and.b32 %r260,%r234,8;"
    "and.b32 %r261,%r10,7;or.b32 %r82,%r260,%r261;shl.b32 %r262,%r82,3;or.b32 %r83,%r2,%r262;",
    "ld.param.u32 %r263,[%rd1+40];setp.ge.u32 %p6,%r83,%r263;@%p6 bra LBB9_20;"
    "shr.u32 %r81,%r10,5;shl.b32 %r264,%r81,1;and.b32 %r265,%r264,12;and.b32 %r266,%r11,3;"
    "or.b32 %r267,%r265,%r266;shl.b32 %r268,%r82,10;mul.wide.u32 %rd65,%r83,2;"
    "add.s64 %rd96,%rd81,%rd65;ld.param.u32 %r84,[%rd1+44];shl.b32 %r269,%r267,2;"
    "xor.b32 %r270,%r269,%r12;or.b32 %r271,%r270,%r268;add.s32 %r273,%r238,%r271;"
    "shl.b32 %r284,%r267,1;or.b32 %r93,%r284,%r3;or.b32 %r94,%r93,1;or.b32 %r285,%r269,64;"
    "xor.b32 %r286,%r285,%r12;or.b32 %r287,%r286,%r268;add.s32 %r288,%r238,%r287;"
    "shr.u32 %r297,%r285,1;or.b32 %r103,%r297,%r3;or.b32 %r104,%r103,1;"
    "ld.param.u32 %r298,[%rd1+48];ld.param.u32 %r105,[%rd1+52];setp.ge.u32 %p7,%r298,%r105;"
    "mov.u64 %rd97,%rd96;mov.u64 %rd98,%rd96;mov.u64 %rd99,%rd96;@%p7 bra LBB9_12;"
    "cvt.u64.u32 %rd31,%r298;cvt.u32.u64 %r299,%rd31;sub.s32 %r342,%r105,%r299;"
    "shl.b64 %rd66,%rd31,5;add.s64 %rd67,%rd66,%rd1;add.s64 %rd91,%rd67,352;mov.u64 %rd99,%rd96;"
    "mov.u32 %r343,%r104;mov.u64 %rd98,%rd96;mov.u32 %r344,%r103;mov.u64 %rd97,%rd96;"
    "mov.u32 %r345,%r94;mov.u32 %r346,%r93;LBB9_11:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd68,[%rd91+-24];ld.param.v2.u32 {%r300,%r301},[%rd91+-8];"
    "ld.param.u32 %r302,[%rd91];mul.hi.u32 %r303,%r346,%r301;add.s32 %r304,%r303,%r346;"
    "shr.u32 %r112,%r304,%r302;mul.lo.s32 %r305,%r112,%r300;sub.s32 %r306,%r346,%r305;"
    "cvt.u64.u32 %rd69,%r306;mul.lo.s64 %rd70,%rd68,%rd69;add.s64 %rd96,%rd70,%rd96;"
    "mul.hi.u32 %r307,%r345,%r301;add.s32 %r308,%r307,%r345;shr.u32 %r113,%r308,%r302;"
    "mul.lo.s32 %r309,%r113,%r300;sub.s32 %r310,%r345,%r309;cvt.u64.u32 %rd71,%r310;"
    "mul.lo.s64 %rd72,%rd68,%rd71;add.s64 %rd97,%rd72,%rd97;mul.hi.u32 %r311,%r344,%r301;"
    "add.s32 %r312,%r311,%r344;shr.u32 %r114,%r312,%r302;mul.lo.s32 %r313,%r114,%r300;"
    "sub.s32 %r314,%r344,%r313;cvt.u64.u32 %rd73,%r314;mul.lo.s64 %rd74,%rd68,%rd73;"
    "add.s64 %rd98,%rd74,%rd98;mul.hi.u32 %r315,%r343,%r301;add.s32 %r316,%r315,%r343;"
    "shr.u32 %r115,%r316,%r302;mul.lo.s32 %r317,%r115,%r300;sub.s32 %r318,%r343,%r317;"
    "cvt.u64.u32 %rd75,%r318;mul.lo.s64 %rd76,%rd68,%rd75;add.s64 %rd99,%rd76,%rd99;"
    "add.s32 %r342,%r342,-1;add.s64 %rd91,%rd91,32;setp.ne.s32 %p8,%r342,0;mov.u32 %r343,%r115;"
    "mov.u32 %r344,%r114;mov.u32 %r345,%r113;mov.u32 %r346,%r112;@%p8 bra LBB9_11;LBB9_12:\n"
    "ld.shared.u32 %r274,[%r273];ld.shared.u32 %r275,[%r273+128];ld.shared.u32 %r276,[%r273+256];"
    "ld.shared.u32 %r277,[%r273+384];ld.shared.u32 %r278,[%r273+512];"
    "ld.shared.u32 %r279,[%r273+640];ld.shared.u32 %r280,[%r273+768];"
    "ld.shared.u32 %r281,[%r273+896];mov.u32 %r282,21520;ld.shared.u32 %r289,[%r288];"
    "ld.shared.u32 %r290,[%r288+128];ld.shared.u32 %r291,[%r288+256];"
    "ld.shared.u32 %r292,[%r288+384];ld.shared.u32 %r293,[%r288+512];"
    "ld.shared.u32 %r294,[%r288+640];ld.shared.u32 %r295,[%r288+768];"
    "ld.shared.u32 %r296,[%r288+896];setp.ge.u32 %p9,%r93,%r84;@%p9 bra LBB9_14;"
    "prmt.b32 %r85,%r274,%r275,%r282;prmt.b32 %r86,%r276,%r277,%r282;"
    "prmt.b32 %r87,%r278,%r279,%r282;prmt.b32 %r88,%r280,%r281,%r282;"
    "st.global.v4.u32 [%rd96],{%r85,%r86,%r87,%r88};LBB9_14:\nmov.u32 %r283,30258;"
    "setp.ge.u32 %p10,%r94,%r84;@%p10 bra LBB9_16;prmt.b32 %r89,%r274,%r275,%r283;"
    "prmt.b32 %r90,%r276,%r277,%r283;prmt.b32 %r91,%r278,%r279,%r283;"
    "prmt.b32 %r92,%r280,%r281,%r283;st.global.v4.u32 [%rd97],{%r89,%r90,%r91,%r92};LBB9_16:\n"
    "setp.ge.u32 %p11,%r103,%r84;@%p11 bra LBB9_18;prmt.b32 %r95,%r289,%r290,%r282;"
    "prmt.b32 %r96,%r291,%r292,%r282;prmt.b32 %r97,%r293,%r294,%r282;"
    "prmt.b32 %r98,%r295,%r296,%r282;st.global.v4.u32 [%rd98],{%r95,%r96,%r97,%r98};LBB9_18:\n"
    "setp.ge.u32 %p12,%r104,%r84;@%p12 bra LBB9_20;prmt.b32 %r99,%r289,%r290,%r283;"
    "prmt.b32 %r100,%r291,%r292,%r283;prmt.b32 %r101,%r293,%r294,%r283;"
    "prmt.b32 %r102,%r295,%r296,%r283;st.global.v4.u32 [%rd99],{%r99,%r100,%r101,%r102};"
    "LBB9_20:\nret;}\n"
    ".visible .entry dlxi_transpose_4(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<13>;.reg .b32 %r<340>;.reg .b64 %rd<100>;"
    ".shared .align 128 .b8 _ZZ16dlxi_transpose_4E4tile[16384];mov.b64 %rd47,given;"
    "mov.u64 %rd1,%rd47;ld.param.u64 %rd81,[given];ld.param.u64 %rd80,[given+8];",
    "mov.u32 %r118,%ctaid.x;ld.param.u32 %r119,[given+60];mul.hi.u32 %r120,%r118,%r119;"
    "add.s32 %r121,%r120,%r118;ld.param.u32 %r122,[given+64];shr.u32 %r123,%r121,%r122;"
    "ld.param.u32 %r124,[given+56];mul.lo.s32 %r125,%r123,%r124;sub.s32 %r126,%r118,%r125;"
    "ld.param.v2.u32 {%r127,%r128},[given+72];mul.hi.u32 %r129,%r123,%r128;"
    "add.s32 %r130,%r129,%r123;ld.param.u32 %r131,[given+80];shr.u32 %r313,%r130,%r131;"
    "mul.lo.s32 %r132,%r313,%r127;sub.s32 %r133,%r123,%r132;shl.b32 %r3,%r133,6;"
    "ld.param.u32 %r134,[given+52];ld.param.u32 %r4,[given+20];setp.ge.u32 %p1,%r134,%r4;"
    "@%p1 bra LBB10_3;cvt.u64.u32 %rd4,%r134;cvt.u32.u64 %r135,%rd4;sub.s32 %r312,%r4,%r135;"
    "shl.b64 %rd48,%rd4,5;add.s64 %rd49,%rd48,%rd1;add.s64 %rd77,%rd49,352;LBB10_2:\n"
    ".pragma \"nounroll\";ld.param.u64 %rd50,[%rd77+-24];ld.param.u64 %rd51,[%rd77+-16];"
    "ld.param.v2.u32 {%r136,%r137},[%rd77+-8];ld.param.u32 %r138,[%rd77];"
    "mul.hi.u32 %r139,%r313,%r137;add.s32 %r140,%r139,%r313;shr.u32 %r8,%r140,%r138;"
    "mul.lo.s32 %r141,%r8,%r136;sub.s32 %r142,%r313,%r141;cvt.u64.u32 %rd52,%r142;"
    "mul.lo.s64 %rd53,%rd50,%rd52;add.s64 %rd81,%rd53,%rd81;mul.lo.s64 %rd54,%rd51,%rd52;"
    "add.s64 %rd80,%rd54,%rd80;add.s32 %r312,%r312,-1;add.s64 %rd77,%rd77,32;"
    "setp.ne.s32 %p2,%r312,0;mov.u32 %r313,%r8;@%p2 bra LBB10_2;LBB10_3:\nshl.b32 %r2,%r126,6;"
    "mov.u32 %r10,%tid.x;shr.u32 %r11,%r10,4;shl.b32 %r12,%r10,4;shl.b32 %r143,%r10,2;"
    "and.b32 %r144,%r143,60;or.b32 %r145,%r3,%r144;ld.param.v2.u32 {%r146,%r147},[%rd1+40];"
    "add.s32 %r148,%r147,-4;min.u32 %r149,%r145,%r148;mul.wide.u32 %rd55,%r149,4;"
    "add.s64 %rd87,%rd55,%rd80;ld.param.u32 %r314,[%rd1+48];setp.eq.s32 %p3,%r314,0;"
    "mov.u64 %rd88,%rd87;mov.u64 %rd89,%rd87;mov.u64 %rd90,%rd87;@%p3 bra LBB10_6;"
    "or.b32 %r14,%r2,%r11;add.s32 %r15,%r146,-1;or.b32 %r16,%r14,16;or.b32 %r17,%r14,32;"
    "or.b32 %r18,%r14,48;min.u32 %r317,%r18,%r15;min.u32 %r315,%r17,%r15;min.u32 %r316,%r16,%r15;"
    "min.u32 %r318,%r14,%r15;add.s64 %rd82,%rd1,352;mov.u64 %rd88,%rd87;mov.u64 %rd89,%rd87;"
    "mov.u64 %rd90,%rd87;LBB10_5:\n.pragma \"nounroll\";ld.param.u64 %rd56,[%rd82+-16];"
    "ld.param.v2.u32 {%r150,%r151},[%rd82+-8];ld.param.u32 %r152,[%rd82];"
    "mul.hi.u32 %r153,%r318,%r151;add.s32 %r154,%r153,%r318;shr.u32 %r29,%r154,%r152;"
    "mul.lo.s32 %r155,%r29,%r150;sub.s32 %r156,%r318,%r155;cvt.u64.u32 %rd57,%r156;"
    "mul.lo.s64 %rd58,%rd56,%rd57;add.s64 %rd90,%rd58,%rd90;mul.hi.u32 %r157,%r316,%r151;"
    "add.s32 %r158,%r157,%r316;shr.u32 %r30,%r158,%r152;mul.lo.s32 %r159,%r30,%r150;"
    "sub.s32 %r160,%r316,%r159;cvt.u64.u32 %rd59,%r160;mul.lo.s64 %rd60,%rd56,%rd59;"
    "add.s64 %rd89,%rd60,%rd89;mul.hi.u32 %r161,%r315,%r151;add.s32 %r162,%r161,%r315;"
    "shr.u32 %r31,%r162,%r152;mul.lo.s32 %r163,%r31,%r150;sub.s32 %r164,%r315,%r163;"
    "cvt.u64.u32 %rd61,%r164;mul.lo.s64 %rd62,%rd56,%rd61;add.s64 %rd87,%rd62,%rd87;"
    "mul.hi.u32 %r165,%r317,%r151;add.s32 %r166,%r165,%r317;shr.u32 %r32,%r166,%r152;"
    "mul.lo.s32 %r167,%r32,%r150;sub.s32 %r168,%r317,%r167;cvt.u64.u32 %rd63,%r168;"
    "mul.lo.s64 %rd64,%rd56,%rd63;add.s64 %rd88,%rd64,%rd88;add.s32 %r314,%r314,-1;"
    "add.s64 %rd82,%rd82,32;setp.ne.s32 %p4,%r314,0;mov.u32 %r315,%r31;mov.u32 %r316,%r30;"
    "mov.u32 %r317,%r32;mov.u32 %r318,%r29;@%p4 bra LBB10_5;LBB10_6:\nand.b32 %r13,%r12,240;"
    "ld.global.v4.u32 {%r331,%r332,%r333,%r334},[%rd90];"
    "ld.global.v4.u32 {%r327,%r328,%r329,%r330},[%rd89];"
    "ld.global.v4.u32 {%r323,%r324,%r325,%r326},[%rd87];"
    "ld.global.v4.u32 {%r319,%r320,%r321,%r322},[%rd88];ld.param.u32 %r169,[%rd1+16];"
    "setp.ne.s32 %p5,%r169,1;@%p5 bra LBB10_8;and.b32 %r170,%r331,2139062143;"
    "and.b32 %r171,%r332,2139062143;and.b32 %r172,%r333,2139062143;"
    "and.b32 %r173,%r334,2139062143;add.s32 %r174,%r173,2139062143;"
    "add.s32 %r175,%r172,2139062143;add.s32 %r176,%r171,2139062143;"
    "add.s32 %r177,%r170,2139062143;or.b32 %r178,%r177,%r331;or.b32 %r179,%r176,%r332;"
    "or.b32 %r180,%r175,%r333;or.b32 %r181,%r174,%r334;shr.u32 %r182,%r181,7;"
    "shr.u32 %r183,%r180,7;shr.u32 %r184,%r179,7;shr.u32 %r185,%r178,7;"
    "and.b32 %r331,%r185,16843009;and.b32 %r332,%r184,16843009;and.b32 %r333,%r183,16843009;",
    "and.b32 %r334,%r182,16843009;and.b32 %r186,%r327,2139062143;and.b32 %r187,%r328,2139062143;"
    "and.b32 %r188,%r329,2139062143;and.b32 %r189,%r330,2139062143;"
    "add.s32 %r190,%r189,2139062143;add.s32 %r191,%r188,2139062143;"
    "add.s32 %r192,%r187,2139062143;add.s32 %r193,%r186,2139062143;or.b32 %r194,%r193,%r327;"
    "or.b32 %r195,%r192,%r328;or.b32 %r196,%r191,%r329;or.b32 %r197,%r190,%r330;"
    "shr.u32 %r198,%r197,7;shr.u32 %r199,%r196,7;shr.u32 %r200,%r195,7;shr.u32 %r201,%r194,7;"
    "and.b32 %r327,%r201,16843009;and.b32 %r328,%r200,16843009;and.b32 %r329,%r199,16843009;"
    "and.b32 %r330,%r198,16843009;and.b32 %r202,%r323,2139062143;and.b32 %r203,%r324,2139062143;"
    "and.b32 %r204,%r325,2139062143;and.b32 %r205,%r326,2139062143;"
    "add.s32 %r206,%r205,2139062143;add.s32 %r207,%r204,2139062143;"
    "add.s32 %r208,%r203,2139062143;add.s32 %r209,%r202,2139062143;or.b32 %r210,%r209,%r323;"
    "or.b32 %r211,%r208,%r324;or.b32 %r212,%r207,%r325;or.b32 %r213,%r206,%r326;"
    "shr.u32 %r214,%r213,7;shr.u32 %r215,%r212,7;shr.u32 %r216,%r211,7;shr.u32 %r217,%r210,7;"
    "and.b32 %r323,%r217,16843009;and.b32 %r324,%r216,16843009;and.b32 %r325,%r215,16843009;"
    "and.b32 %r326,%r214,16843009;and.b32 %r218,%r319,2139062143;and.b32 %r219,%r320,2139062143;"
    "and.b32 %r220,%r321,2139062143;and.b32 %r221,%r322,2139062143;"
    "add.s32 %r222,%r221,2139062143;add.s32 %r223,%r220,2139062143;"
    "add.s32 %r224,%r219,2139062143;add.s32 %r225,%r218,2139062143;or.b32 %r226,%r225,%r319;"
    "or.b32 %r227,%r224,%r320;or.b32 %r228,%r223,%r321;or.b32 %r229,%r222,%r322;"
    "shr.u32 %r230,%r229,7;shr.u32 %r231,%r228,7;shr.u32 %r232,%r227,7;shr.u32 %r233,%r226,7;"
    "and.b32 %r319,%r233,16843009;and.b32 %r320,%r232,16843009;and.b32 %r321,%r231,16843009;"
    "and.b32 %r322,%r230,16843009;LBB10_8:\nshl.b32 %r234,%r11,8;shr.u32 %r235,%r10,2;"
    "and.b32 %r236,%r235,48;xor.b32 %r237,%r236,%r13;or.b32 %r238,%r237,%r234;"
    "mov.u32 %r239,_ZZ16dlxi_transpose_4E4tile;add.s32 %r240,%r239,%r238;"
    "st.shared.v4.u32 [%r240],{%r331,%r332,%r333,%r334};or.b32 %r241,%r11,16;"
    "shl.b32 %r242,%r241,8;shl.b32 %r243,%r241,2;and.b32 %r244,%r243,112;"
    "xor.b32 %r245,%r244,%r13;or.b32 %r246,%r245,%r242;add.s32 %r247,%r239,%r246;"
    "st.shared.v4.u32 [%r247],{%r327,%r328,%r329,%r330};shl.b32 %r248,%r11,2;"
    "and.b32 %r249,%r248,48;xor.b32 %r250,%r249,%r13;or.b32 %r251,%r234,%r250;"
    "or.b32 %r252,%r251,8192;add.s32 %r253,%r239,%r252;"
    "st.shared.v4.u32 [%r253],{%r323,%r324,%r325,%r326};or.b32 %r254,%r11,48;"
    "shl.b32 %r255,%r254,8;shl.b32 %r256,%r254,2;and.b32 %r257,%r256,112;"
    "xor.b32 %r258,%r257,%r13;or.b32 %r259,%r258,%r255;add.s32 %r260,%r239,%r259;"
    "st.shared.v4.u32 [%r260],{%r319,%r320,%r321,%r322};bar.sync 0;and.b32 %r261,%r235,8;"
    "and.b32 %r262,%r10,7;or.b32 %r83,%r261,%r262;shl.b32 %r263,%r83,2;or.b32 %r84,%r2,%r263;"
    "ld.param.u32 %r264,[%rd1+40];setp.ge.u32 %p6,%r84,%r264;@%p6 bra LBB10_20;"
    "shr.u32 %r82,%r10,5;shl.b32 %r265,%r82,1;and.b32 %r266,%r265,12;bfe.u32 %r267,%r10,3,2;"
    "or.b32 %r268,%r266,%r267;shl.b32 %r269,%r83,10;and.b32 %r270,%r12,112;"
    "mul.wide.u32 %rd65,%r84,4;add.s64 %rd96,%rd81,%rd65;ld.param.u32 %r85,[%rd1+44];"
    "shl.b32 %r271,%r268,2;or.b32 %r90,%r268,%r3;or.b32 %r276,%r271,64;xor.b32 %r277,%r276,%r270;"
    "or.b32 %r278,%r277,%r269;add.s32 %r279,%r239,%r278;shr.u32 %r280,%r276,2;"
    "or.b32 %r95,%r280,%r3;or.b32 %r281,%r271,128;xor.b32 %r282,%r281,%r270;"
    "or.b32 %r283,%r282,%r269;add.s32 %r284,%r239,%r283;shr.u32 %r285,%r281,2;"
    "or.b32 %r100,%r285,%r3;or.b32 %r286,%r271,192;xor.b32 %r287,%r286,%r270;"
    "or.b32 %r288,%r287,%r269;add.s32 %r289,%r239,%r288;shr.u32 %r290,%r286,2;"
    "or.b32 %r105,%r290,%r3;ld.param.u32 %r291,[%rd1+48];ld.param.u32 %r106,[%rd1+52];"
    "setp.ge.u32 %p7,%r291,%r106;mov.u64 %rd97,%rd96;mov.u64 %rd98,%rd96;mov.u64 %rd99,%rd96;"
    "@%p7 bra LBB10_12;cvt.u64.u32 %rd31,%r291;cvt.u32.u64 %r292,%rd31;sub.s32 %r335,%r106,%r292;"
    "shl.b64 %rd66,%rd31,5;add.s64 %rd67,%rd66,%rd1;add.s64 %rd91,%rd67,352;mov.u64 %rd99,%rd96;"
    "mov.u32 %r336,%r105;mov.u64 %rd98,%rd96;mov.u32 %r337,%r100;mov.u64 %rd97,%rd96;"
    "mov.u32 %r338,%r95;mov.u32 %r339,%r90;LBB10_11:\n.pragma \"nounroll\";",
    "ld.param.u64 %rd68,[%rd91+-24];ld.param.v2.u32 {%r293,%r294},[%rd91+-8];"
    "ld.param.u32 %r295,[%rd91];mul.hi.u32 %r296,%r339,%r294;add.s32 %r297,%r296,%r339;"
    "shr.u32 %r113,%r297,%r295;mul.lo.s32 %r298,%r113,%r293;sub.s32 %r299,%r339,%r298;"
    "cvt.u64.u32 %rd69,%r299;mul.lo.s64 %rd70,%rd68,%rd69;add.s64 %rd96,%rd70,%rd96;"
    "mul.hi.u32 %r300,%r338,%r294;add.s32 %r301,%r300,%r338;shr.u32 %r114,%r301,%r295;"
    "mul.lo.s32 %r302,%r114,%r293;sub.s32 %r303,%r338,%r302;cvt.u64.u32 %rd71,%r303;"
    "mul.lo.s64 %rd72,%rd68,%rd71;add.s64 %rd97,%rd72,%rd97;mul.hi.u32 %r304,%r337,%r294;"
    "add.s32 %r305,%r304,%r337;shr.u32 %r115,%r305,%r295;mul.lo.s32 %r306,%r115,%r293;"
    "sub.s32 %r307,%r337,%r306;cvt.u64.u32 %rd73,%r307;mul.lo.s64 %rd74,%rd68,%rd73;"
    "add.s64 %rd98,%rd74,%rd98;mul.hi.u32 %r308,%r336,%r294;add.s32 %r309,%r308,%r336;"
    "shr.u32 %r116,%r309,%r295;mul.lo.s32 %r310,%r116,%r293;sub.s32 %r311,%r336,%r310;"
    "cvt.u64.u32 %rd75,%r311;mul.lo.s64 %rd76,%rd68,%rd75;add.s64 %rd99,%rd76,%rd99;"
    "add.s32 %r335,%r335,-1;add.s64 %rd91,%rd91,32;setp.ne.s32 %p8,%r335,0;mov.u32 %r336,%r116;"
    "mov.u32 %r337,%r115;mov.u32 %r338,%r114;mov.u32 %r339,%r113;@%p8 bra LBB10_11;LBB10_12:\n"
    "ld.shared.u32 %r91,[%r279];ld.shared.u32 %r92,[%r279+256];ld.shared.u32 %r93,[%r279+512];"
    "ld.shared.u32 %r94,[%r279+768];ld.shared.u32 %r96,[%r284];ld.shared.u32 %r97,[%r284+256];"
    "ld.shared.u32 %r98,[%r284+512];ld.shared.u32 %r99,[%r284+768];ld.shared.u32 %r101,[%r289];"
    "ld.shared.u32 %r102,[%r289+256];ld.shared.u32 %r103,[%r289+512];"
    "ld.shared.u32 %r104,[%r289+768];setp.ge.u32 %p9,%r90,%r85;@%p9 bra LBB10_14;"
    "xor.b32 %r272,%r271,%r270;or.b32 %r273,%r272,%r269;add.s32 %r275,%r239,%r273;"
    "ld.shared.u32 %r86,[%r275];ld.shared.u32 %r87,[%r275+256];ld.shared.u32 %r88,[%r275+512];"
    "ld.shared.u32 %r89,[%r275+768];st.global.v4.u32 [%rd96],{%r86,%r87,%r88,%r89};LBB10_14:\n"
    "setp.ge.u32 %p10,%r95,%r85;@%p10 bra LBB10_16;"
    "st.global.v4.u32 [%rd97],{%r91,%r92,%r93,%r94};LBB10_16:\nsetp.ge.u32 %p11,%r100,%r85;"
    "@%p11 bra LBB10_18;st.global.v4.u32 [%rd98],{%r96,%r97,%r98,%r99};LBB10_18:\n"
    "setp.ge.u32 %p12,%r105,%r85;@%p12 bra LBB10_20;"
    "st.global.v4.u32 [%rd99],{%r101,%r102,%r103,%r104};LBB10_20:\nret;}\n"
    ".visible .entry dlxi_transpose_8(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n{\n"
    ".reg .pred %p<13>;.reg .b32 %r<329>;.reg .b64 %rd<100>;"
    ".shared .align 128 .b8 _ZZ16dlxi_transpose_8E4tile[16384];mov.b64 %rd47,given;"
    "mov.u64 %rd1,%rd47;ld.param.u64 %rd81,[given];ld.param.u64 %rd80,[given+8];"
    "mov.u32 %r118,%ctaid.x;ld.param.u32 %r119,[given+60];mul.hi.u32 %r120,%r118,%r119;"
    "add.s32 %r121,%r120,%r118;ld.param.u32 %r122,[given+64];shr.u32 %r123,%r121,%r122;"
    "ld.param.u32 %r124,[given+56];mul.lo.s32 %r125,%r123,%r124;sub.s32 %r126,%r118,%r125;"
    "ld.param.v2.u32 {%r127,%r128},[given+72];mul.hi.u32 %r129,%r123,%r128;"
    "add.s32 %r130,%r129,%r123;ld.param.u32 %r131,[given+80];shr.u32 %r302,%r130,%r131;"
    "mul.lo.s32 %r132,%r302,%r127;sub.s32 %r133,%r123,%r132;shl.b32 %r3,%r133,5;"
    "ld.param.u32 %r134,[given+52];ld.param.u32 %r4,[given+20];setp.ge.u32 %p1,%r134,%r4;"
    "@%p1 bra LBB11_3;cvt.u64.u32 %rd4,%r134;cvt.u32.u64 %r135,%rd4;sub.s32 %r301,%r4,%r135;"
    "shl.b64 %rd48,%rd4,5;add.s64 %rd49,%rd48,%rd1;add.s64 %rd77,%rd49,352;LBB11_2:\n"
    ".pragma \"nounroll\";ld.param.u64 %rd50,[%rd77+-24];ld.param.u64 %rd51,[%rd77+-16];"
    "ld.param.v2.u32 {%r136,%r137},[%rd77+-8];ld.param.u32 %r138,[%rd77];"
    "mul.hi.u32 %r139,%r302,%r137;add.s32 %r140,%r139,%r302;shr.u32 %r8,%r140,%r138;"
    "mul.lo.s32 %r141,%r8,%r136;sub.s32 %r142,%r302,%r141;cvt.u64.u32 %rd52,%r142;"
    "mul.lo.s64 %rd53,%rd50,%rd52;add.s64 %rd81,%rd53,%rd81;mul.lo.s64 %rd54,%rd51,%rd52;"
    "add.s64 %rd80,%rd54,%rd80;add.s32 %r301,%r301,-1;add.s64 %rd77,%rd77,32;"
    "setp.ne.s32 %p2,%r301,0;mov.u32 %r302,%r8;@%p2 bra LBB11_2;LBB11_3:\nshl.b32 %r2,%r126,6;"
    "mov.u32 %r10,%tid.x;shr.u32 %r11,%r10,4;shl.b32 %r12,%r10,4;shl.b32 %r143,%r10,1;"
    "and.b32 %r144,%r143,30;or.b32 %r145,%r3,%r144;ld.param.v2.u32 {%r146,%r147},[%rd1+40];"
    "add.s32 %r148,%r147,-2;min.u32 %r149,%r145,%r148;mul.wide.u32 %rd55,%r149,8;",
    "add.s64 %rd87,%rd55,%rd80;ld.param.u32 %r303,[%rd1+48];setp.eq.s32 %p3,%r303,0;"
    "mov.u64 %rd88,%rd87;mov.u64 %rd89,%rd87;mov.u64 %rd90,%rd87;@%p3 bra LBB11_6;"
    "or.b32 %r14,%r2,%r11;add.s32 %r15,%r146,-1;or.b32 %r16,%r14,16;or.b32 %r17,%r14,32;"
    "or.b32 %r18,%r14,48;min.u32 %r306,%r18,%r15;min.u32 %r304,%r17,%r15;min.u32 %r305,%r16,%r15;"
    "min.u32 %r307,%r14,%r15;add.s64 %rd82,%rd1,352;mov.u64 %rd88,%rd87;mov.u64 %rd89,%rd87;"
    "mov.u64 %rd90,%rd87;LBB11_5:\n.pragma \"nounroll\";ld.param.u64 %rd56,[%rd82+-16];"
    "ld.param.v2.u32 {%r150,%r151},[%rd82+-8];ld.param.u32 %r152,[%rd82];"
    "mul.hi.u32 %r153,%r307,%r151;add.s32 %r154,%r153,%r307;shr.u32 %r29,%r154,%r152;"
    "mul.lo.s32 %r155,%r29,%r150;sub.s32 %r156,%r307,%r155;cvt.u64.u32 %rd57,%r156;"
    "mul.lo.s64 %rd58,%rd56,%rd57;add.s64 %rd90,%rd58,%rd90;mul.hi.u32 %r157,%r305,%r151;"
    "add.s32 %r158,%r157,%r305;shr.u32 %r30,%r158,%r152;mul.lo.s32 %r159,%r30,%r150;"
    "sub.s32 %r160,%r305,%r159;cvt.u64.u32 %rd59,%r160;mul.lo.s64 %rd60,%rd56,%rd59;"
    "add.s64 %rd89,%rd60,%rd89;mul.hi.u32 %r161,%r304,%r151;add.s32 %r162,%r161,%r304;"
    "shr.u32 %r31,%r162,%r152;mul.lo.s32 %r163,%r31,%r150;sub.s32 %r164,%r304,%r163;"
    "cvt.u64.u32 %rd61,%r164;mul.lo.s64 %rd62,%rd56,%rd61;add.s64 %rd87,%rd62,%rd87;"
    "mul.hi.u32 %r165,%r306,%r151;add.s32 %r166,%r165,%r306;shr.u32 %r32,%r166,%r152;"
    "mul.lo.s32 %r167,%r32,%r150;sub.s32 %r168,%r306,%r167;cvt.u64.u32 %rd63,%r168;"
    "mul.lo.s64 %rd64,%rd56,%rd63;add.s64 %rd88,%rd64,%rd88;add.s32 %r303,%r303,-1;"
    "add.s64 %rd82,%rd82,32;setp.ne.s32 %p4,%r303,0;mov.u32 %r304,%r31;mov.u32 %r305,%r30;"
    "mov.u32 %r306,%r32;mov.u32 %r307,%r29;@%p4 bra LBB11_5;LBB11_6:\nand.b32 %r13,%r12,240;"
    "ld.global.v4.u32 {%r320,%r321,%r322,%r323},[%rd90];"
    "ld.global.v4.u32 {%r316,%r317,%r318,%r319},[%rd89];"
    "ld.global.v4.u32 {%r312,%r313,%r314,%r315},[%rd87];"
    "ld.global.v4.u32 {%r308,%r309,%r310,%r311},[%rd88];ld.param.u32 %r169,[%rd1+16];"
    "setp.ne.s32 %p5,%r169,1;@%p5 bra LBB11_8;and.b32 %r170,%r320,2139062143;"
    "and.b32 %r171,%r321,2139062143;and.b32 %r172,%r322,2139062143;"
    "and.b32 %r173,%r323,2139062143;add.s32 %r174,%r173,2139062143;"
    "add.s32 %r175,%r172,2139062143;add.s32 %r176,%r171,2139062143;"
    "add.s32 %r177,%r170,2139062143;or.b32 %r178,%r177,%r320;or.b32 %r179,%r176,%r321;"
    "or.b32 %r180,%r175,%r322;or.b32 %r181,%r174,%r323;shr.u32 %r182,%r181,7;"
    "shr.u32 %r183,%r180,7;shr.u32 %r184,%r179,7;shr.u32 %r185,%r178,7;"
    "and.b32 %r320,%r185,16843009;and.b32 %r321,%r184,16843009;and.b32 %r322,%r183,16843009;"
    "and.b32 %r323,%r182,16843009;and.b32 %r186,%r316,2139062143;and.b32 %r187,%r317,2139062143;"
    "and.b32 %r188,%r318,2139062143;and.b32 %r189,%r319,2139062143;"
    "add.s32 %r190,%r189,2139062143;add.s32 %r191,%r188,2139062143;"
    "add.s32 %r192,%r187,2139062143;add.s32 %r193,%r186,2139062143;or.b32 %r194,%r193,%r316;"
    "or.b32 %r195,%r192,%r317;or.b32 %r196,%r191,%r318;or.b32 %r197,%r190,%r319;"
    "shr.u32 %r198,%r197,7;shr.u32 %r199,%r196,7;shr.u32 %r200,%r195,7;shr.u32 %r201,%r194,7;"
    "and.b32 %r316,%r201,16843009;and.b32 %r317,%r200,16843009;and.b32 %r318,%r199,16843009;"
    "and.b32 %r319,%r198,16843009;and.b32 %r202,%r312,2139062143;and.b32 %r203,%r313,2139062143;"
    "and.b32 %r204,%r314,2139062143;and.b32 %r205,%r315,2139062143;"
    "add.s32 %r206,%r205,2139062143;add.s32 %r207,%r204,2139062143;"
    "add.s32 %r208,%r203,2139062143;add.s32 %r209,%r202,2139062143;or.b32 %r210,%r209,%r312;"
    "or.b32 %r211,%r208,%r313;or.b32 %r212,%r207,%r314;or.b32 %r213,%r206,%r315;"
    "shr.u32 %r214,%r213,7;shr.u32 %r215,%r212,7;shr.u32 %r216,%r211,7;shr.u32 %r217,%r210,7;"
    "and.b32 %r312,%r217,16843009;and.b32 %r313,%r216,16843009;and.b32 %r314,%r215,16843009;"
    "and.b32 %r315,%r214,16843009;and.b32 %r218,%r308,2139062143;and.b32 %r219,%r309,2139062143;"
    "and.b32 %r220,%r310,2139062143;and.b32 %r221,%r311,2139062143;"
    "add.s32 %r222,%r221,2139062143;add.s32 %r223,%r220,2139062143;"
    "add.s32 %r224,%r219,2139062143;add.s32 %r225,%r218,2139062143;or.b32 %r226,%r225,%r308;"
    "or.b32 %r227,%r224,%r309;or.b32 %r228,%r223,%r310;or.b32 %r229,%r222,%r311;"
    "shr.u32 %r230,%r229,7;shr.u32 %r231,%r228,7;shr.u32 %r232,%r227,7;shr.u32 %r233,%r226,7;",
    "and.b32 %r308,%r233,16843009;and.b32 %r309,%r232,16843009;and.b32 %r310,%r231,16843009;"
    "and.b32 %r311,%r230,16843009;LBB11_8:\nshl.b32 %r234,%r11,8;shr.u32 %r235,%r10,1;"
    "and.b32 %r236,%r235,112;xor.b32 %r237,%r236,%r13;or.b32 %r238,%r237,%r234;"
    "mov.u32 %r239,_ZZ16dlxi_transpose_8E4tile;add.s32 %r240,%r239,%r238;"
    "st.shared.v4.u32 [%r240],{%r320,%r321,%r322,%r323};shl.b32 %r241,%r11,3;"
    "and.b32 %r242,%r241,112;xor.b32 %r243,%r242,%r13;or.b32 %r244,%r234,%r243;"
    "or.b32 %r245,%r244,4096;add.s32 %r246,%r239,%r245;"
    "st.shared.v4.u32 [%r246],{%r316,%r317,%r318,%r319};or.b32 %r247,%r244,8192;"
    "add.s32 %r248,%r239,%r247;st.shared.v4.u32 [%r248],{%r312,%r313,%r314,%r315};"
    "or.b32 %r249,%r244,12288;add.s32 %r250,%r239,%r249;"
    "st.shared.v4.u32 [%r250],{%r308,%r309,%r310,%r311};bar.sync 0;shr.u32 %r82,%r10,2;"
    "and.b32 %r251,%r82,24;and.b32 %r252,%r10,7;or.b32 %r83,%r251,%r252;shl.b32 %r253,%r83,1;"
    "or.b32 %r84,%r2,%r253;ld.param.u32 %r254,[%rd1+40];setp.ge.u32 %p6,%r84,%r254;"
    "@%p6 bra LBB11_20;shl.b32 %r255,%r83,9;and.b32 %r256,%r12,112;mul.wide.u32 %rd65,%r84,8;"
    "add.s64 %rd96,%rd81,%rd65;ld.param.u32 %r85,[%rd1+44];and.b32 %r257,%r82,32;"
    "and.b32 %r258,%r10,24;or.b32 %r259,%r258,%r257;shr.u32 %r264,%r259,3;or.b32 %r90,%r264,%r3;"
    "or.b32 %r265,%r259,64;xor.b32 %r266,%r265,%r256;or.b32 %r267,%r266,%r255;"
    "add.s32 %r268,%r239,%r267;shr.u32 %r269,%r265,3;or.b32 %r95,%r269,%r3;"
    "or.b32 %r270,%r259,128;xor.b32 %r271,%r270,%r256;or.b32 %r272,%r271,%r255;"
    "add.s32 %r273,%r239,%r272;shr.u32 %r274,%r270,3;or.b32 %r100,%r274,%r3;"
    "or.b32 %r275,%r259,192;xor.b32 %r276,%r275,%r256;or.b32 %r277,%r276,%r255;"
    "add.s32 %r278,%r239,%r277;shr.u32 %r279,%r275,3;or.b32 %r105,%r279,%r3;"
    "ld.param.u32 %r280,[%rd1+48];ld.param.u32 %r106,[%rd1+52];setp.ge.u32 %p7,%r280,%r106;"
    "mov.u64 %rd97,%rd96;mov.u64 %rd98,%rd96;mov.u64 %rd99,%rd96;@%p7 bra LBB11_12;"
    "cvt.u64.u32 %rd31,%r280;cvt.u32.u64 %r281,%rd31;sub.s32 %r324,%r106,%r281;"
    "shl.b64 %rd66,%rd31,5;add.s64 %rd67,%rd66,%rd1;add.s64 %rd91,%rd67,352;mov.u64 %rd99,%rd96;"
    "mov.u32 %r325,%r105;mov.u64 %rd98,%rd96;mov.u32 %r326,%r100;mov.u64 %rd97,%rd96;"
    "mov.u32 %r327,%r95;mov.u32 %r328,%r90;LBB11_11:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd68,[%rd91+-24];ld.param.v2.u32 {%r282,%r283},[%rd91+-8];"
    "ld.param.u32 %r284,[%rd91];mul.hi.u32 %r285,%r328,%r283;add.s32 %r286,%r285,%r328;"
    "shr.u32 %r113,%r286,%r284;mul.lo.s32 %r287,%r113,%r282;sub.s32 %r288,%r328,%r287;"
    "cvt.u64.u32 %rd69,%r288;mul.lo.s64 %rd70,%rd68,%rd69;add.s64 %rd96,%rd70,%rd96;"
    "mul.hi.u32 %r289,%r327,%r283;add.s32 %r290,%r289,%r327;shr.u32 %r114,%r290,%r284;"
    "mul.lo.s32 %r291,%r114,%r282;sub.s32 %r292,%r327,%r291;cvt.u64.u32 %rd71,%r292;"
    "mul.lo.s64 %rd72,%rd68,%rd71;add.s64 %rd97,%rd72,%rd97;mul.hi.u32 %r293,%r326,%r283;"
    "add.s32 %r294,%r293,%r326;shr.u32 %r115,%r294,%r284;mul.lo.s32 %r295,%r115,%r282;"
    "sub.s32 %r296,%r326,%r295;cvt.u64.u32 %rd73,%r296;mul.lo.s64 %rd74,%rd68,%rd73;"
    "add.s64 %rd98,%rd74,%rd98;mul.hi.u32 %r297,%r325,%r283;add.s32 %r298,%r297,%r325;"
    "shr.u32 %r116,%r298,%r284;mul.lo.s32 %r299,%r116,%r282;sub.s32 %r300,%r325,%r299;"
    "cvt.u64.u32 %rd75,%r300;mul.lo.s64 %rd76,%rd68,%rd75;add.s64 %rd99,%rd76,%rd99;"
    "add.s32 %r324,%r324,-1;add.s64 %rd91,%rd91,32;setp.ne.s32 %p8,%r324,0;mov.u32 %r325,%r116;"
    "mov.u32 %r326,%r115;mov.u32 %r327,%r114;mov.u32 %r328,%r113;@%p8 bra LBB11_11;LBB11_12:\n"
    "ld.shared.v2.u32 {%r91,%r92},[%r268];ld.shared.v2.u32 {%r93,%r94},[%r268+256];"
    "ld.shared.v2.u32 {%r96,%r97},[%r273];ld.shared.v2.u32 {%r98,%r99},[%r273+256];"
    "ld.shared.v2.u32 {%r101,%r102},[%r278];ld.shared.v2.u32 {%r103,%r104},[%r278+256];"
    "setp.ge.u32 %p9,%r90,%r85;@%p9 bra LBB11_14;xor.b32 %r260,%r259,%r256;"
    "or.b32 %r261,%r260,%r255;add.s32 %r263,%r239,%r261;ld.shared.v2.u32 {%r86,%r87},[%r263];"
    "ld.shared.v2.u32 {%r88,%r89},[%r263+256];st.global.v4.u32 [%rd96],{%r86,%r87,%r88,%r89};"
    "LBB11_14:\nsetp.ge.u32 %p10,%r95,%r85;@%p10 bra LBB11_16;"
    "st.global.v4.u32 [%rd97],{%r91,%r92,%r93,%r94};LBB11_16:\nsetp.ge.u32 %p11,%r100,%r85;"
    "@%p11 bra LBB11_18;st.global.v4.u32 [%rd98],{%r96,%r97,%r98,%r99};LBB11_18:\n",
    "setp.ge.u32 %p12,%r105,%r85;@%p12 bra LBB11_20;"
    "st.global.v4.u32 [%rd99],{%r101,%r102,%r103,%r104};LBB11_20:\nret;}\n"
    ".visible .entry dlxi_transpose_16(\n.param .align 8 .b8 given[1288]\n)\n.maxntid 256,1,1\n"
    "{\n.reg .pred %p<13>;.reg .b32 %r<322>;.reg .b64 %rd<100>;"
    ".shared .align 128 .b8 _ZZ17dlxi_transpose_16E4tile[16384];mov.b64 %rd47,given;"
    "mov.u64 %rd1,%rd47;ld.param.u64 %rd81,[given];ld.param.u64 %rd80,[given+8];"
    "mov.u32 %r117,%ctaid.x;ld.param.u32 %r118,[given+60];mul.hi.u32 %r119,%r117,%r118;"
    "add.s32 %r120,%r119,%r117;ld.param.u32 %r121,[given+64];shr.u32 %r122,%r120,%r121;"
    "ld.param.u32 %r123,[given+56];mul.lo.s32 %r124,%r122,%r123;sub.s32 %r125,%r117,%r124;"
    "ld.param.v2.u32 {%r126,%r127},[given+72];mul.hi.u32 %r128,%r122,%r127;"
    "add.s32 %r129,%r128,%r122;ld.param.u32 %r130,[given+80];shr.u32 %r295,%r129,%r130;"
    "mul.lo.s32 %r131,%r295,%r126;sub.s32 %r132,%r122,%r131;shl.b32 %r3,%r132,5;"
    "ld.param.u32 %r133,[given+52];ld.param.u32 %r4,[given+20];setp.ge.u32 %p1,%r133,%r4;"
    "@%p1 bra LBB12_3;cvt.u64.u32 %rd4,%r133;cvt.u32.u64 %r134,%rd4;sub.s32 %r294,%r4,%r134;"
    "shl.b64 %rd48,%rd4,5;add.s64 %rd49,%rd48,%rd1;add.s64 %rd77,%rd49,352;LBB12_2:\n"
    ".pragma \"nounroll\";ld.param.u64 %rd50,[%rd77+-24];ld.param.u64 %rd51,[%rd77+-16];"
    "ld.param.v2.u32 {%r135,%r136},[%rd77+-8];ld.param.u32 %r137,[%rd77];"
    "mul.hi.u32 %r138,%r295,%r136;add.s32 %r139,%r138,%r295;shr.u32 %r8,%r139,%r137;"
    "mul.lo.s32 %r140,%r8,%r135;sub.s32 %r141,%r295,%r140;cvt.u64.u32 %rd52,%r141;"
    "mul.lo.s64 %rd53,%rd50,%rd52;add.s64 %rd81,%rd53,%rd81;mul.lo.s64 %rd54,%rd51,%rd52;"
    "add.s64 %rd80,%rd54,%rd80;add.s32 %r294,%r294,-1;add.s64 %rd77,%rd77,32;"
    "setp.ne.s32 %p2,%r294,0;mov.u32 %r295,%r8;@%p2 bra LBB12_2;LBB12_3:\nshl.b32 %r2,%r125,5;"
    "mov.u32 %r10,%tid.x;shr.u32 %r11,%r10,5;shl.b32 %r12,%r10,4;bfe.u32 %r142,%r12,4,5;"
    "or.b32 %r143,%r3,%r142;ld.param.v2.u32 {%r144,%r145},[%rd1+40];add.s32 %r146,%r145,-1;"
    "min.u32 %r147,%r143,%r146;mul.wide.u32 %rd55,%r147,16;add.s64 %rd87,%rd55,%rd80;"
    "ld.param.u32 %r296,[%rd1+48];setp.eq.s32 %p3,%r296,0;mov.u64 %rd88,%rd87;"
    "mov.u64 %rd89,%rd87;mov.u64 %rd90,%rd87;@%p3 bra LBB12_6;or.b32 %r14,%r2,%r11;"
    "add.s32 %r15,%r144,-1;or.b32 %r16,%r14,8;or.b32 %r17,%r14,16;or.b32 %r18,%r14,24;"
    "min.u32 %r299,%r18,%r15;min.u32 %r297,%r17,%r15;min.u32 %r298,%r16,%r15;"
    "min.u32 %r300,%r14,%r15;add.s64 %rd82,%rd1,352;mov.u64 %rd88,%rd87;mov.u64 %rd89,%rd87;"
    "mov.u64 %rd90,%rd87;LBB12_5:\n.pragma \"nounroll\";ld.param.u64 %rd56,[%rd82+-16];"
    "ld.param.v2.u32 {%r148,%r149},[%rd82+-8];ld.param.u32 %r150,[%rd82];"
    "mul.hi.u32 %r151,%r300,%r149;add.s32 %r152,%r151,%r300;shr.u32 %r29,%r152,%r150;"
    "mul.lo.s32 %r153,%r29,%r148;sub.s32 %r154,%r300,%r153;cvt.u64.u32 %rd57,%r154;"
    "mul.lo.s64 %rd58,%rd56,%rd57;add.s64 %rd90,%rd58,%rd90;mul.hi.u32 %r155,%r298,%r149;"
    "add.s32 %r156,%r155,%r298;shr.u32 %r30,%r156,%r150;mul.lo.s32 %r157,%r30,%r148;"
    "sub.s32 %r158,%r298,%r157;cvt.u64.u32 %rd59,%r158;mul.lo.s64 %rd60,%rd56,%rd59;"
    "add.s64 %rd89,%rd60,%rd89;mul.hi.u32 %r159,%r297,%r149;add.s32 %r160,%r159,%r297;"
    "shr.u32 %r31,%r160,%r150;mul.lo.s32 %r161,%r31,%r148;sub.s32 %r162,%r297,%r161;"
    "cvt.u64.u32 %rd61,%r162;mul.lo.s64 %rd62,%rd56,%rd61;add.s64 %rd87,%rd62,%rd87;"
    "mul.hi.u32 %r163,%r299,%r149;add.s32 %r164,%r163,%r299;shr.u32 %r32,%r164,%r150;"
    "mul.lo.s32 %r165,%r32,%r148;sub.s32 %r166,%r299,%r165;cvt.u64.u32 %rd63,%r166;"
    "mul.lo.s64 %rd64,%rd56,%rd63;add.s64 %rd88,%rd64,%rd88;add.s32 %r296,%r296,-1;"
    "add.s64 %rd82,%rd82,32;setp.ne.s32 %p4,%r296,0;mov.u32 %r297,%r31;mov.u32 %r298,%r30;"
    "mov.u32 %r299,%r32;mov.u32 %r300,%r29;@%p4 bra LBB12_5;LBB12_6:\nand.b32 %r13,%r12,496;"
    "ld.global.v4.u32 {%r313,%r314,%r315,%r316},[%rd90];"
    "ld.global.v4.u32 {%r309,%r310,%r311,%r312},[%rd89];"
    "ld.global.v4.u32 {%r305,%r306,%r307,%r308},[%rd87];"
    "ld.global.v4.u32 {%r301,%r302,%r303,%r304},[%rd88];ld.param.u32 %r167,[%rd1+16];"
    "setp.ne.s32 %p5,%r167,1;@%p5 bra LBB12_8;and.b32 %r168,%r313,2139062143;"
    "and.b32 %r169,%r314,2139062143;and.b32 %r170,%r315,2139062143;"
    "and.b32 %r171,%r316,2139062143;add.s32 %r172,%r171,2139062143;",
    "add.s32 %r173,%r170,2139062143;add.s32 %r174,%r169,2139062143;"
    "add.s32 %r175,%r168,2139062143;or.b32 %r176,%r175,%r313;or.b32 %r177,%r174,%r314;"
    "or.b32 %r178,%r173,%r315;or.b32 %r179,%r172,%r316;shr.u32 %r180,%r179,7;"
    "shr.u32 %r181,%r178,7;shr.u32 %r182,%r177,7;shr.u32 %r183,%r176,7;"
    "and.b32 %r313,%r183,16843009;and.b32 %r314,%r182,16843009;and.b32 %r315,%r181,16843009;"
    "and.b32 %r316,%r180,16843009;and.b32 %r184,%r309,2139062143;and.b32 %r185,%r310,2139062143;"
    "and.b32 %r186,%r311,2139062143;and.b32 %r187,%r312,2139062143;"
    "add.s32 %r188,%r187,2139062143;add.s32 %r189,%r186,2139062143;"
    "add.s32 %r190,%r185,2139062143;add.s32 %r191,%r184,2139062143;or.b32 %r192,%r191,%r309;"
    "or.b32 %r193,%r190,%r310;or.b32 %r194,%r189,%r311;or.b32 %r195,%r188,%r312;"
    "shr.u32 %r196,%r195,7;shr.u32 %r197,%r194,7;shr.u32 %r198,%r193,7;shr.u32 %r199,%r192,7;"
    "and.b32 %r309,%r199,16843009;and.b32 %r310,%r198,16843009;and.b32 %r311,%r197,16843009;"
    "and.b32 %r312,%r196,16843009;and.b32 %r200,%r305,2139062143;and.b32 %r201,%r306,2139062143;"
    "and.b32 %r202,%r307,2139062143;and.b32 %r203,%r308,2139062143;"
    "add.s32 %r204,%r203,2139062143;add.s32 %r205,%r202,2139062143;"
    "add.s32 %r206,%r201,2139062143;add.s32 %r207,%r200,2139062143;or.b32 %r208,%r207,%r305;"
    "or.b32 %r209,%r206,%r306;or.b32 %r210,%r205,%r307;or.b32 %r211,%r204,%r308;"
    "shr.u32 %r212,%r211,7;shr.u32 %r213,%r210,7;shr.u32 %r214,%r209,7;shr.u32 %r215,%r208,7;"
    "and.b32 %r305,%r215,16843009;and.b32 %r306,%r214,16843009;and.b32 %r307,%r213,16843009;"
    "and.b32 %r308,%r212,16843009;and.b32 %r216,%r301,2139062143;and.b32 %r217,%r302,2139062143;"
    "and.b32 %r218,%r303,2139062143;and.b32 %r219,%r304,2139062143;"
    "add.s32 %r220,%r219,2139062143;add.s32 %r221,%r218,2139062143;"
    "add.s32 %r222,%r217,2139062143;add.s32 %r223,%r216,2139062143;or.b32 %r224,%r223,%r301;"
    "or.b32 %r225,%r222,%r302;or.b32 %r226,%r221,%r303;or.b32 %r227,%r220,%r304;"
    "shr.u32 %r228,%r227,7;shr.u32 %r229,%r226,7;shr.u32 %r230,%r225,7;shr.u32 %r231,%r224,7;"
    "and.b32 %r301,%r231,16843009;and.b32 %r302,%r230,16843009;and.b32 %r303,%r229,16843009;"
    "and.b32 %r304,%r228,16843009;LBB12_8:\nshl.b32 %r232,%r11,9;shl.b32 %r233,%r11,4;"
    "xor.b32 %r234,%r233,%r13;or.b32 %r235,%r234,%r232;"
    "mov.u32 %r236,_ZZ17dlxi_transpose_16E4tile;add.s32 %r237,%r236,%r235;"
    "st.shared.v4.u32 [%r237],{%r313,%r314,%r315,%r316};or.b32 %r238,%r235,4096;"
    "add.s32 %r239,%r236,%r238;st.shared.v4.u32 [%r239],{%r309,%r310,%r311,%r312};"
    "or.b32 %r240,%r235,8192;add.s32 %r241,%r236,%r240;"
    "st.shared.v4.u32 [%r241],{%r305,%r306,%r307,%r308};or.b32 %r242,%r235,12288;"
    "add.s32 %r243,%r236,%r242;st.shared.v4.u32 [%r243],{%r301,%r302,%r303,%r304};bar.sync 0;"
    "shl.b32 %r244,%r11,3;and.b32 %r245,%r244,24;and.b32 %r246,%r10,7;or.b32 %r82,%r245,%r246;"
    "or.b32 %r83,%r2,%r82;ld.param.u32 %r247,[%rd1+40];setp.ge.u32 %p6,%r83,%r247;"
    "@%p6 bra LBB12_20;bfe.u32 %r248,%r10,3,2;and.b32 %r249,%r11,4;or.b32 %r250,%r248,%r249;"
    "shl.b32 %r251,%r82,9;and.b32 %r252,%r12,112;mul.wide.u32 %rd65,%r83,16;"
    "add.s64 %rd96,%rd81,%rd65;ld.param.u32 %r84,[%rd1+44];shl.b32 %r253,%r250,4;"
    "or.b32 %r89,%r250,%r3;or.b32 %r258,%r253,128;xor.b32 %r259,%r258,%r252;"
    "or.b32 %r260,%r259,%r251;add.s32 %r261,%r236,%r260;shr.u32 %r262,%r258,4;"
    "or.b32 %r94,%r262,%r3;or.b32 %r263,%r253,256;xor.b32 %r264,%r263,%r252;"
    "or.b32 %r265,%r264,%r251;add.s32 %r266,%r236,%r265;shr.u32 %r267,%r263,4;"
    "or.b32 %r99,%r267,%r3;or.b32 %r268,%r253,384;xor.b32 %r269,%r268,%r252;"
    "or.b32 %r270,%r269,%r251;add.s32 %r271,%r236,%r270;shr.u32 %r272,%r268,4;"
    "or.b32 %r104,%r272,%r3;ld.param.u32 %r273,[%rd1+48];ld.param.u32 %r105,[%rd1+52];"
    "setp.ge.u32 %p7,%r273,%r105;mov.u64 %rd97,%rd96;mov.u64 %rd98,%rd96;mov.u64 %rd99,%rd96;"
    "@%p7 bra LBB12_12;cvt.u64.u32 %rd31,%r273;cvt.u32.u64 %r274,%rd31;sub.s32 %r317,%r105,%r274;"
    "shl.b64 %rd66,%rd31,5;add.s64 %rd67,%rd66,%rd1;add.s64 %rd91,%rd67,352;mov.u64 %rd99,%rd96;"
    "mov.u32 %r318,%r104;mov.u64 %rd98,%rd96;mov.u32 %r319,%r99;mov.u64 %rd97,%rd96;"
    "mov.u32 %r320,%r94;mov.u32 %r321,%r89;LBB12_11:\n.pragma \"nounroll\";"
    "ld.param.u64 %rd68,[%rd91+-24];ld.param.v2.u32 {%r275,%r276},[%rd91+-8];",
    "ld.param.u32 %r277,[%rd91];mul.hi.u32 %r278,%r321,%r276;add.s32 %r279,%r278,%r321;"
    "shr.u32 %r112,%r279,%r277;mul.lo.s32 %r280,%r112,%r275;sub.s32 %r281,%r321,%r280;"
    "cvt.u64.u32 %rd69,%r281;mul.lo.s64 %rd70,%rd68,%rd69;add.s64 %rd96,%rd70,%rd96;"
    "mul.hi.u32 %r282,%r320,%r276;add.s32 %r283,%r282,%r320;shr.u32 %r113,%r283,%r277;"
    "mul.lo.s32 %r284,%r113,%r275;sub.s32 %r285,%r320,%r284;cvt.u64.u32 %rd71,%r285;"
    "mul.lo.s64 %rd72,%rd68,%rd71;add.s64 %rd97,%rd72,%rd97;mul.hi.u32 %r286,%r319,%r276;"
    "add.s32 %r287,%r286,%r319;shr.u32 %r114,%r287,%r277;mul.lo.s32 %r288,%r114,%r275;"
    "sub.s32 %r289,%r319,%r288;cvt.u64.u32 %rd73,%r289;mul.lo.s64 %rd74,%rd68,%rd73;"
    "add.s64 %rd98,%rd74,%rd98;mul.hi.u32 %r290,%r318,%r276;add.s32 %r291,%r290,%r318;"
    "shr.u32 %r115,%r291,%r277;mul.lo.s32 %r292,%r115,%r275;sub.s32 %r293,%r318,%r292;"
    "cvt.u64.u32 %rd75,%r293;mul.lo.s64 %rd76,%rd68,%rd75;add.s64 %rd99,%rd76,%rd99;"
    "add.s32 %r317,%r317,-1;add.s64 %rd91,%rd91,32;setp.ne.s32 %p8,%r317,0;mov.u32 %r318,%r115;"
    "mov.u32 %r319,%r114;mov.u32 %r320,%r113;mov.u32 %r321,%r112;@%p8 bra LBB12_11;LBB12_12:\n"
    "ld.shared.v4.u32 {%r90,%r91,%r92,%r93},[%r261];"
    "ld.shared.v4.u32 {%r95,%r96,%r97,%r98},[%r266];"
    "ld.shared.v4.u32 {%r100,%r101,%r102,%r103},[%r271];setp.ge.u32 %p9,%r89,%r84;"
    "@%p9 bra LBB12_14;xor.b32 %r254,%r253,%r252;or.b32 %r255,%r254,%r251;"
    "add.s32 %r257,%r236,%r255;ld.shared.v4.u32 {%r85,%r86,%r87,%r88},[%r257];"
    "st.global.v4.u32 [%rd96],{%r85,%r86,%r87,%r88};LBB12_14:\nsetp.ge.u32 %p10,%r94,%r84;"
    "@%p10 bra LBB12_16;st.global.v4.u32 [%rd97],{%r90,%r91,%r92,%r93};LBB12_16:\n"
    "setp.ge.u32 %p11,%r99,%r84;@%p11 bra LBB12_18;"
    "st.global.v4.u32 [%rd98],{%r95,%r96,%r97,%r98};LBB12_18:\nsetp.ge.u32 %p12,%r104,%r84;"
    "@%p12 bra LBB12_20;st.global.v4.u32 [%rd99],{%r100,%r101,%r102,%r103};LBB12_20:\nret;}\n"};
/* NOLINTEND(bugprone-suspicious-missing-comma) */
/* clang-format on */

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#endif

/* Sets *slot if it is NULL, and returns what it held. With NULL as the value, it only reads. */
static void *dlxi_cuda_claim(void **slot, void *value) {
#if defined(_MSC_VER) && !defined(__clang__)
    return _InterlockedCompareExchangePointer(slot, value, NULL);
#else
    void *held = NULL;
    (void)__atomic_compare_exchange_n(slot, &held, value, false, __ATOMIC_ACQ_REL,
                                      __ATOMIC_ACQUIRE);
    return held;
#endif
}

enum { DLXI_CUDA_DEVICES = 256 };

#if CUDART_VERSION >= 12080
/* A library belongs to no context, so one serves every GPU and outlives cudaDeviceReset. */
typedef struct dlxi_cuda_module {
    cudaLibrary_t library;
    cudaKernel_t kernels[DLXI_CUDA_KERNELS];
    void *ready[DLXI_CUDA_DEVICES]; /* not NULL once that GPU has the kernels */
} dlxi_cuda_module;

static bool dlxi_cuda_open(dlxi_cuda_call *call, dlxi_cuda_module *module, const char *text) {
    return DLXI_CUDA_DO(call, cudaLibraryLoadData, &module->library, text, NULL, NULL, 0, NULL,
                        NULL, 0);
}

static void dlxi_cuda_close(const dlxi_cuda_module *module) {
    (void)cudaLibraryUnload(module->library);
}

static bool dlxi_cuda_find(dlxi_cuda_call *call, dlxi_cuda_module *module, int kernel) {
    return DLXI_CUDA_DO(call, cudaLibraryGetKernel, &module->kernels[kernel], module->library,
                        dlxi_cuda_kernel_names[kernel]);
}

/* CUDA loads a kernel onto a GPU lazily; asking about it is the way to make that happen now. */
static bool dlxi_cuda_bring_in(dlxi_cuda_call *call, const dlxi_cuda_module *module, int kernel) {
    struct cudaFuncAttributes attributes;
    return DLXI_CUDA_DO(call, cudaFuncGetAttributes, &attributes, module->kernels[kernel]);
}

static bool dlxi_cuda_start(dlxi_cuda_call *call, const dlxi_cuda_module *module,
                            dlxi_cuda_launch *launch) {
    const dim3 grid = {launch->blocks, 1, 1}, block = {DLXI_CUDA_THREADS, 1, 1};
    const void *kernel = module->kernels[launch->kernel];
    void *arguments[1] = {&launch->arguments};
    return DLXI_CUDA_DO(call, cudaLaunchKernel, kernel, grid, block, arguments, 0,
                        call->env.stream);
}

#else
/* Before 12.8 only the driver has libraries. The runtime finds its functions, so there is no need
 * for cuda.h or -lcuda. */
typedef struct dlxi_cuda_module {
    void *library;
    void *kernels[DLXI_CUDA_KERNELS];
    void *ready[DLXI_CUDA_DEVICES];
    int(CUDARTAPI *error_name)(int error, const char **name);
    int(CUDARTAPI *load)(void **library, const void *code, void *jit_options, void **jit_values,
                         unsigned jit_count, void *options, void **values, unsigned count);
    int(CUDARTAPI *unload)(void *library);
    int(CUDARTAPI *get_kernel)(void **kernel, void *library, const char *name);
    int(CUDARTAPI *get_function)(void **function, void *kernel);
    int(CUDARTAPI *launch)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                           unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                           cudaStream_t stream, void **arguments, void **extra);
} dlxi_cuda_module;

static bool dlxi_cuda_driver_did(dlxi_cuda_call *call, const dlxi_cuda_module *module, int error,
                                 const char *function) {
    const char *name = NULL;
    if (error == 0) return true;
    if (module->error_name(error, &name) != 0) name = "an unknown error";
    return DLXI_CUDA_FAIL(call, DLX_ERROR_DEVICE, "%s failed with %s", function, name);
}

/* `field` is a function pointer, which C does not let a void * be cast to. */
static bool dlxi_cuda_entry(dlxi_cuda_call *call, void *field, const char *name) {
    void *address = NULL;
    if (!DLXI_CUDA_DO(call, cudaGetDriverEntryPoint, name, &address, cudaEnableLegacyStream, NULL))
        return false;
    memcpy(field, &address, sizeof address);
    return address != NULL ||
           DLXI_CUDA_FAIL(call, DLX_ERROR_DEVICE, "the CUDA driver has no %s; update it", name);
}

static bool dlxi_cuda_open(dlxi_cuda_call *call, dlxi_cuda_module *module, const char *text) {
    return dlxi_cuda_entry(call, &module->error_name, "cuGetErrorName") &&
           dlxi_cuda_entry(call, &module->load, "cuLibraryLoadData") &&
           dlxi_cuda_entry(call, &module->unload, "cuLibraryUnload") &&
           dlxi_cuda_entry(call, &module->get_kernel, "cuLibraryGetKernel") &&
           dlxi_cuda_entry(call, &module->get_function, "cuKernelGetFunction") &&
           dlxi_cuda_entry(call, &module->launch, "cuLaunchKernel") &&
           dlxi_cuda_driver_did(call, module,
                                module->load(&module->library, text, NULL, NULL, 0, NULL, NULL, 0),
                                "cuLibraryLoadData");
}

static void dlxi_cuda_close(const dlxi_cuda_module *module) {
    (void)module->unload(module->library);
}

static bool dlxi_cuda_find(dlxi_cuda_call *call, dlxi_cuda_module *module, int kernel) {
    const int error = module->get_kernel(&module->kernels[kernel], module->library,
                                         dlxi_cuda_kernel_names[kernel]);
    return dlxi_cuda_driver_did(call, module, error, "cuLibraryGetKernel");
}

/* The kernel in the current context, which cudaStreamIsCapturing has bound to this thread by now.
 */
static bool dlxi_cuda_function(dlxi_cuda_call *call, void **function,
                               const dlxi_cuda_module *module, int kernel) {
    const int error = module->get_function(function, module->kernels[kernel]);
    return dlxi_cuda_driver_did(call, module, error, "cuKernelGetFunction");
}

static bool dlxi_cuda_bring_in(dlxi_cuda_call *call, const dlxi_cuda_module *module, int kernel) {
    void *function = NULL;
    return dlxi_cuda_function(call, &function, module, kernel);
}

static bool dlxi_cuda_start(dlxi_cuda_call *call, const dlxi_cuda_module *module,
                            dlxi_cuda_launch *launch) {
    void *function = NULL, *arguments[1] = {&launch->arguments};
    if (!dlxi_cuda_function(call, &function, module, launch->kernel)) return false;
    const int error = module->launch(function, launch->blocks, 1, 1, DLXI_CUDA_THREADS, 1, 1, 0,
                                     call->env.stream, arguments, NULL);
    return dlxi_cuda_driver_did(call, module, error, "cuLaunchKernel");
}
#endif

/* The one piece of global state. It is never unloaded: a graph may hold its kernels. */
static void *dlxi_cuda_loaded;

/* In one string, from malloc. */
static char *dlxi_cuda_join_ptx(void) {
    const size_t count = sizeof dlxi_cuda_ptx / sizeof dlxi_cuda_ptx[0];
    size_t length = 0;
    for (size_t part = 0; part < count; part++) length += strlen(dlxi_cuda_ptx[part]);
    char *text = (char *)malloc(length + 1);
    length = 0;
    for (size_t part = 0; text != NULL && part < count; part++) {
        memcpy(text + length, dlxi_cuda_ptx[part], strlen(dlxi_cuda_ptx[part]) + 1);
        length += strlen(dlxi_cuda_ptx[part]);
    }
    return text;
}

/* Threads that get here together each load a library, and all but the first unload theirs. */
static dlxi_cuda_module *dlxi_cuda_load(dlxi_cuda_call *call) {
    dlxi_cuda_module *module = (dlxi_cuda_module *)calloc(1, sizeof *module);
    char *text = dlxi_cuda_join_ptx();
    if (module == NULL || text == NULL)
        dlxi_cuda_report(call, DLX_ERROR_NO_MEMORY, "there is no host memory to load the kernels");
    const bool open = module != NULL && text != NULL && dlxi_cuda_open(call, module, text);
    free(text); /* CUDA has made its own copy */
    bool ok = open;
    for (int kernel = 0; ok && kernel < DLXI_CUDA_KERNELS; kernel++)
        ok = dlxi_cuda_find(call, module, kernel);
    void *first = ok ? dlxi_cuda_claim(&dlxi_cuda_loaded, module) : NULL;
    if (ok && first == NULL) return module;
    if (open) dlxi_cuda_close(module);
    free(module);
    return (dlxi_cuda_module *)first;
}

/* The kernels, ready on the current device; NULL on failure. */
static const dlxi_cuda_module *dlxi_cuda_kernels(dlxi_cuda_call *call) {
    dlxi_cuda_module *module = (dlxi_cuda_module *)dlxi_cuda_claim(&dlxi_cuda_loaded, NULL);
    const int slot = call->device % DLXI_CUDA_DEVICES;
    if (module != NULL && dlxi_cuda_claim(&module->ready[slot], NULL) != NULL) return module;
    if (!dlxi_cuda_outside_capture(call, "dlx_cuda_init has yet to load the kernels")) return NULL;
    if (module == NULL) module = dlxi_cuda_load(call);
    if (module == NULL) return NULL;
    for (int kernel = 0; kernel < DLXI_CUDA_KERNELS; kernel++)
        if (!dlxi_cuda_bring_in(call, module, kernel)) return NULL;
    (void)dlxi_cuda_claim(&module->ready[slot], module);
    return module;
}

#else
typedef void dlxi_cuda_module;

static const dlxi_cuda_module *dlxi_cuda_kernels(dlxi_cuda_call *call) {
    dlxi_cuda_report(call, DLX_ERROR_UNSUPPORTED,
                     "the kernels need CUDA 12.0, and this was built with %d.%d; rebuild, or keep "
                     "to plain copies",
                     CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    return NULL;
}

static bool dlxi_cuda_start(dlxi_cuda_call *call, const dlxi_cuda_module *module,
                            dlxi_cuda_launch *launch) {
    (void)module, (void)launch, (void)dlxi_cuda_kernel_names;
    return dlxi_cuda_kernels(call) != NULL;
}
#endif

DLX_API dlx_status dlx_cuda_init(int32_t device_id, dlx_error *err) {
    dlxi_cuda_call call = dlxi_cuda_new_call(NULL, err);
    if (dlxi_cuda_check_device(&call, device_id) && dlxi_cuda_enter_stream(&call, device_id))
        (void)dlxi_cuda_kernels(&call);
    (void)dlxi_cuda_leave(&call);
    return call.status;
}

/* ---- src/cuda/relayout.h --------------------------------------------------------------------- */

/* Running a nest on the current device. */

/* The kernels number their steps in 31 bits. Tests lower the limit. */
#ifndef DLXI_CUDA_MOST_STEPS
#define DLXI_CUDA_MOST_STEPS INT32_MAX
#endif

/* The fastest kernel that the nest suits. */
static void dlxi_cuda_choose(dlxi_cuda_launch *launch, const dlxi_cuda_nest *nest) {
    memset(launch, 0, sizeof *launch);
    const bool tiled =
        nest->mode != DLXI_CUDA_SCAN && !dlxi_cuda_can_reverse(nest) &&
        (dlxi_cuda_choose_transpose(launch, nest, 80) || dlxi_cuda_choose_box(launch, nest, true) ||
         dlxi_cuda_choose_box(launch, nest, false) || dlxi_cuda_choose_transpose(launch, nest, 10));
    if (!tiled) dlxi_cuda_choose_strided(launch, nest);
}

/* A scan has no destination: whatever it stores goes to `verdict`. */
static bool dlxi_cuda_run_part(dlxi_cuda_call *call, const dlxi_cuda_module *module,
                               dlxi_cuda_nest *part, uint64_t verdict) {
    dlxi_cuda_launch launch;
    dlxi_cuda_tidy(part);
    dlxi_cuda_cut(part);
    dlxi_cuda_choose(&launch, part);
    if (part->mode == DLXI_CUDA_SCAN) {
        launch.arguments.dst = verdict;
        for (uint32_t at = 0; at < launch.arguments.loop_count; at++)
            launch.arguments.loops[at].dst = 0;
    }
    return dlxi_cuda_start(call, module, &launch);
}

/* How much of an axis goes into one launch. A part ends on a round index, to keep the alignment of
 * the next. Narrow elements leave a long axis's odd end to a small launch, since it would deny the
 * whole its wide accesses. */
static int64_t dlxi_cuda_part_length(int64_t left, int64_t room, int64_t size) {
    const int64_t length = dlxi_cuda_min(left, room), round = DLXI_CUDA_THREADS;
    const bool odd_end = size < 4 && length % DLXI_CUDA_VECTOR != 0 && length > round * round;
    return odd_end || (length < left && length > round) ? length - length % round : length;
}

/* One launch, unless the nest is too large for one or has an odd end. */
static bool dlxi_cuda_run(dlxi_cuda_call *call, const dlxi_cuda_nest *given, uint64_t verdict) {
    const dlxi_cuda_module *module = dlxi_cuda_kernels(call);
    if (module == NULL) return false;
    dlxi_cuda_nest nest = *given;
    dlxi_cuda_cut(&nest);
    if (nest.count == 0) return dlxi_cuda_run_part(call, module, &nest, verdict);
    int split = 0;
    int64_t room = DLXI_CUDA_MOST_STEPS, repeats = 1;
    for (; split < nest.count - 1 && nest.axes[split].extent <= room; split++)
        room /= nest.axes[split].extent;
    for (int at = split + 1; at < nest.count; at++) repeats *= nest.axes[at].extent;
    const dlxi_cuda_axis *axis = &nest.axes[split];
    for (int64_t repeat = 0; repeat < repeats; repeat++) {
        for (int64_t first = 0, length = 0; first < axis->extent; first += length) {
            dlxi_cuda_nest part = nest;
            length = dlxi_cuda_part_length(axis->extent - first, room, nest.size);
            part.count = split + 1;
            part.axes[split].extent = length;
            dlxi_cuda_advance(&part, axis, first);
            int64_t rest = repeat;
            for (int at = split + 1; at < nest.count; rest /= nest.axes[at++].extent)
                dlxi_cuda_advance(&part, &nest.axes[at], rest % nest.axes[at].extent);
            if (!dlxi_cuda_run_part(call, module, &part, verdict)) return false;
        }
    }
    return true;
}

static bool dlxi_cuda_is_plain(const dlxi_cuda_nest *nest) {
    return nest->count == 0 && nest->mode == DLXI_CUDA_MOVE;
}

static bool dlxi_cuda_memcpy(dlxi_cuda_call *call, uint64_t dst, uint64_t src, uint64_t bytes) {
    return DLXI_CUDA_DO(call, cudaMemcpyAsync, dlxi_cuda_pointer(dst), dlxi_cuda_pointer(src),
                        (size_t)bytes, cudaMemcpyDefault, call->env.stream);
}

/* Both sides are within the current device's reach, and share no byte. */
static bool dlxi_cuda_relayout(dlxi_cuda_call *call, const dlxi_cuda_nest *nest) {
    if (!dlxi_cuda_is_plain(nest)) return dlxi_cuda_run(call, nest, 0);
    return dlxi_cuda_memcpy(call, nest->dst, nest->src, (uint64_t)nest->size);
}

/* ---- src/cuda/scratch.h ---------------------------------------------------------------------- */

/* Memory that lives for one call, on the host or on the current device. */

enum { DLXI_CUDA_HOST = -2 }; /* in place of a GPU's number */

typedef struct dlxi_cuda_scratch {
    void *memory;
    dlx_owner host;
    bool pooled;
} dlxi_cuda_scratch;

/* *scratch starts zeroed. Some virtual GPUs have no pools, and a failed attempt to use one would
 * stay behind as the program's last error. */
static bool dlxi_cuda_get_scratch(dlxi_cuda_call *call, dlxi_cuda_scratch *scratch, int place,
                                  uint64_t bytes) {
    void *memory = NULL;
    int pools = 0;
    if (place == DLXI_CUDA_HOST) {
        scratch->memory = dlxi_cuda_host_memory(call, &scratch->host, bytes);
        return scratch->memory != NULL;
    }
    if (!DLXI_CUDA_DO(call, cudaDeviceGetAttribute, &pools, cudaDevAttrMemoryPoolsSupported, place))
        return false;
    scratch->pooled = pools != 0;
    if (!(scratch->pooled
              ? DLXI_CUDA_DO(call, cudaMallocAsync, &memory, (size_t)bytes, call->env.stream)
              : DLXI_CUDA_DO(call, cudaMalloc, &memory, (size_t)bytes)))
        return false;
    scratch->memory = memory;
    return true;
}

/* Frees it once the stream is done with it. Only a pool can do that without the host waiting. */
static void dlxi_cuda_drop_scratch(dlxi_cuda_call *call, dlxi_cuda_scratch *scratch) {
    if (scratch->memory == NULL) return;
    if (!scratch->pooled) (void)dlxi_cuda_finish(call);
    if (scratch->pooled)
        (void)DLXI_CUDA_DO(call, cudaFreeAsync, scratch->memory, call->env.stream);
    else if (scratch->host.release == NULL)
        (void)DLXI_CUDA_DO(call, cudaFree, scratch->memory);
    dlxi_cuda_let_go(scratch->host);
    scratch->memory = NULL;
}

/* ---- src/cuda/transfer.h --------------------------------------------------------------------- */

/* Copies between places (the host, and each GPU), and between views that overlap. They have up to
 * three stages: pack into a dense buffer, send that as plain bytes, and unpack. */

typedef struct dlxi_cuda_route {
    int from, to;  /* a GPU's number, or DLXI_CUDA_HOST */
    bool pageable; /* the host's side is labelled cpu */
    bool packs, unpacks;
    uint64_t bytes;  /* that are sent */
    uint64_t source; /* where they start, if there is no packing */
    uint64_t target; /* where they go, if there is no unpacking */
    /* The buffer's side of each counts from 0 until there is a buffer. */
    dlxi_cuda_nest pack, unpack;
} dlxi_cuda_route;

/* One side of a nest, for dlx_copy. */
static void dlxi_cuda_host_view(dlx_view *view, const dlxi_cuda_nest *nest, bool of_dst) {
    const uint8_t code = nest->mode == DLXI_CUDA_NORMALIZE ? DLX_DTYPE_BOOL : DLX_DTYPE_UINT;
    int64_t shape[DLX_MAX_NDIM], strides[DLX_MAX_NDIM];
    for (int at = 0; at < nest->count; at++) {
        const dlxi_cuda_axis *axis = &nest->axes[nest->count - 1 - at];
        shape[at] = axis->extent;
        strides[at] = of_dst ? axis->dst : axis->src;
    }
    shape[nest->count] = nest->size;
    strides[nest->count] = 1;
    (void)dlx_view_init(view, dlxi_cuda_pointer(of_dst ? nest->dst : nest->src),
                        dlx_dtype_of(code, 8), nest->count + 1, shape, strides, NULL);
}

/* Packs or unpacks, in the stream's order. */
static bool dlxi_cuda_stage(dlxi_cuda_call *call, const dlxi_cuda_nest *nest, int place) {
    if (place != DLXI_CUDA_HOST) return dlxi_cuda_relayout(call, nest);
    dlx_view dst, src;
    dlxi_cuda_host_view(&dst, nest, true);
    dlxi_cuda_host_view(&src, nest, false);
    return dlxi_cuda_finish(call) &&
           dlxi_cuda_passed(call, dlx_copy(&dst, &src, &call->env.host, call->err));
}

/* The bytes travel in the source's layout if it has no gaps and that spares a stage, or leaves the
 * work to a GPU, which is far faster at it than the host. Otherwise they go in the destination's.
 */
static void dlxi_cuda_plan_route(dlxi_cuda_route *route, const dlxi_cuda_nest *nest,
                                 dlxi_cuda_span dst, dlxi_cuda_span src, bool overlap) {
    const bool as_source = src.dense && !overlap && (route->from == DLXI_CUDA_HOST || !dst.dense);
    route->pack = route->unpack = *nest;
    route->pack.dst = route->unpack.src = as_source ? nest->src - src.start : 0;
    int64_t dense = nest->size;
    for (int at = 0; at < nest->count; at++) {
        route->pack.axes[at].dst = route->unpack.axes[at].src =
            as_source ? nest->axes[at].src : dense;
        dense *= nest->axes[at].extent;
    }
    dlxi_cuda_tidy(&route->pack);
    dlxi_cuda_tidy(&route->unpack);
    route->bytes = as_source ? src.bytes : (uint64_t)dense;
    route->source = src.start;
    route->target = dst.start;
    route->packs = overlap || (!as_source && route->pack.count > 0);
    route->unpacks = route->from == route->to || route->unpack.count > 0;
    if (nest->mode == DLXI_CUDA_NORMALIZE && !route->packs && !route->unpacks)
        *(route->to != DLXI_CUDA_HOST ? &route->unpacks : &route->packs) = true;
    if (route->packs) route->unpack.mode = DLXI_CUDA_MOVE;
}

/* Packs, if the route does. The caller drops *packed. */
static bool dlxi_cuda_pack(dlxi_cuda_call *call, dlxi_cuda_route *route,
                           dlxi_cuda_scratch *packed) {
    if (!route->packs) return true;
    if (!dlxi_cuda_get_scratch(call, packed, route->from, route->bytes)) return false;
    route->source = (uintptr_t)packed->memory;
    route->pack.dst += route->source;
    return dlxi_cuda_stage(call, &route->pack, route->from);
}

/* The caller's stream is the destination's, so the source's GPU works on a default stream of its
 * own, between an event each way. That also orders the copy after what was queued there. */
static bool dlxi_cuda_send_to_peer(dlxi_cuda_call *call, dlxi_cuda_route *route) {
    cudaStream_t mine = call->env.stream;
    cudaStream_t theirs =
        mine == DLXI_CUDA_STREAM(DLXI_CUDA_LEGACY) ? mine : DLXI_CUDA_STREAM(DLXI_CUDA_PER_THREAD);
    dlxi_cuda_scratch packed = DLX_ZERO;
    if (dlxi_cuda_hand_over(call, theirs, route->from, mine)) {
        call->env.stream = theirs;
        if (dlxi_cuda_pack(call, route, &packed))
            (void)DLXI_CUDA_DO(call, cudaMemcpyPeerAsync, dlxi_cuda_pointer(route->target),
                               route->to, dlxi_cuda_pointer(route->source), route->from,
                               (size_t)route->bytes, theirs);
        dlxi_cuda_drop_scratch(call, &packed);
        if (call->status != DLX_OK || !dlxi_cuda_hand_over(call, mine, route->to, theirs)) {
            (void)dlxi_cuda_switch(call, route->from);
            (void)dlxi_cuda_finish(call);
        }
        call->env.stream = mine;
    }
    return dlxi_cuda_switch(call, route->to) && call->status == DLX_OK;
}

static void dlxi_cuda_travel(dlxi_cuda_call *call, dlxi_cuda_route *route) {
    dlxi_cuda_scratch packed = DLX_ZERO, received = DLX_ZERO;
    bool ok = true;
    if (route->from == route->to) {
        ok = dlxi_cuda_pack(call, route, &packed);
        route->target = route->source;
    } else {
        if (route->unpacks) {
            ok = dlxi_cuda_get_scratch(call, &received, route->to, route->bytes);
            route->target = (uintptr_t)received.memory;
        }
        if (route->from != DLXI_CUDA_HOST && route->to != DLXI_CUDA_HOST)
            ok = ok && dlxi_cuda_send_to_peer(call, route);
        else
            ok = ok && dlxi_cuda_pack(call, route, &packed) &&
                 dlxi_cuda_memcpy(call, route->target, route->source, route->bytes);
    }
    route->unpack.src += route->target;
    if (ok && route->unpacks) (void)dlxi_cuda_stage(call, &route->unpack, route->to);
    dlxi_cuda_drop_scratch(call, &packed);
    dlxi_cuda_drop_scratch(call, &received);
}

/* Whether the copy engine can take the nest between the host and a GPU as it is. It is slow on
 * short rows. */
static bool dlxi_cuda_is_pitched(dlxi_cuda_call *call, const dlxi_cuda_nest *nest) {
    const dlxi_cuda_axis *rows = &nest->axes[0];
    int most = 0;
    return nest->count == 1 && nest->mode == DLXI_CUDA_MOVE && nest->size >= 512 &&
           rows->dst >= nest->size && rows->src >= nest->size &&
           DLXI_CUDA_DO(call, cudaDeviceGetAttribute, &most, cudaDevAttrMaxPitch, call->device) &&
           rows->dst <= most && rows->src <= most;
}

/* The route has its places. A failure is left in the call. */
static void dlxi_cuda_transfer(dlxi_cuda_call *call, dlxi_cuda_route *route,
                               const dlxi_cuda_nest *nest) {
    const dlxi_cuda_span dst = dlxi_cuda_span_of(nest, true), src = dlxi_cuda_span_of(nest, false);
    /* All memory shares one address space, and the same bytes may come under two labels. */
    const bool overlap = dst.start - src.start < src.bytes || src.start - dst.start < dst.bytes;
    const bool with_host = route->from == DLXI_CUDA_HOST || route->to == DLXI_CUDA_HOST;
    if (route->pageable && !dlxi_cuda_outside_capture(call, "the copy needs pageable memory"))
        return;
    if (!overlap && (route->from == route->to || (with_host && dlxi_cuda_is_plain(nest)))) {
        (void)dlxi_cuda_relayout(call, nest);
    } else if (!overlap && with_host && dlxi_cuda_is_pitched(call, nest)) {
        const dlxi_cuda_axis *rows = &nest->axes[0];
        (void)DLXI_CUDA_DO(call, cudaMemcpy2DAsync, dlxi_cuda_pointer(nest->dst), (size_t)rows->dst,
                           dlxi_cuda_pointer(nest->src), (size_t)rows->src, (size_t)nest->size,
                           (size_t)rows->extent, cudaMemcpyDefault, call->env.stream);
    } else if (call->status == DLX_OK &&
               dlxi_cuda_outside_capture(call, "the copy needs scratch memory or a second GPU")) {
        dlxi_cuda_plan_route(route, nest, dst, src, overlap);
        dlxi_cuda_travel(call, route);
    }
}

/* ---- src/cuda/copy.h ------------------------------------------------------------------------- */

/* dlx_cuda_copy: its checks, and the way from two views to a nest and a route. */

static bool dlxi_cuda_is_bool(dlx_dtype dtype) {
    return dtype.code == DLX_DTYPE_BOOL && dtype.bits == 8;
}

/* Whether a GPU works on this memory where it lies. */
static bool dlxi_cuda_on_gpu(dlx_device device) {
    return device.type == DLX_DEVICE_CUDA || device.type == DLX_DEVICE_CUDA_MANAGED;
}

/* Whether work on a stream may be using this memory, for all that its label tells. */
static bool dlxi_cuda_is_cudas(dlx_device device) {
    return dlxi_cuda_on_gpu(device) || device.type == DLX_DEVICE_CUDA_HOST;
}

/* The GPU that env->stream belongs to. Pinned and managed memory have id 0 wherever they are. */
static int dlxi_cuda_worker(dlx_device dst, dlx_device src) {
    if (dst.type == DLX_DEVICE_CUDA) return dst.id;
    return src.type == DLX_DEVICE_CUDA ? src.id : DLXI_CUDA_CURRENT;
}

static int dlxi_cuda_place(const dlxi_cuda_call *call, dlx_device device) {
    if (device.type == DLX_DEVICE_CUDA) return device.id;
    return device.type == DLX_DEVICE_CUDA_MANAGED ? call->device : DLXI_CUDA_HOST;
}

static bool dlxi_cuda_check_reach(dlxi_cuda_call *call, dlx_device device) {
    if (device.type == DLX_DEVICE_CUDA) return dlxi_cuda_check_device(call, device.id);
    if (device.type == DLX_DEVICE_CPU || dlxi_cuda_is_cudas(device)) return true;
    char name[DLXI_CUDA_NAME_SIZE];
    (void)dlx_device_name(name, sizeof name, device);
    return DLXI_CUDA_FAIL(call, DLX_ERROR_DEVICE,
                          "%s is out of CUDA's reach; use that device's own library", name);
}

/* Touches only the entries of shape and strides that are in use, as dlx.h does. */
static void dlxi_cuda_assign(dlx_view *to, const dlx_view *from) {
    memcpy(to, from, offsetof(dlx_view, shape));
    memcpy(to->shape, from->shape, (size_t)from->ndim * sizeof(int64_t));
    memcpy(to->strides, from->strides, (size_t)from->ndim * sizeof(int64_t));
}

/* Wrapping is dlx.h's way to validate a view, data included, and to say what is wrong with it. */
static bool dlxi_cuda_check_view(dlxi_cuda_call *call, const dlx_view *view, const char *name) {
    if (view == NULL)
        return DLXI_CUDA_FAIL(call, DLX_ERROR_ARGUMENT, "`%s` must not be NULL", name);
    const dlx_owner nobody = DLX_ZERO;
    dlx_tensor tensor;
    return dlxi_cuda_passed(call, dlx_wrap(&tensor, view, nobody, call->err));
}

/* dlx_copy makes every check of its own before it finds that the CPU cannot reach a GPU, so they
 * are not written twice. The views are valid. */
static bool dlxi_cuda_check_copy(dlxi_cuda_call *call, const dlx_view *dst, const dlx_view *src) {
    dlx_view remote;
    dlx_error why;
    dlxi_cuda_assign(&remote, src);
    remote.device.type = DLX_DEVICE_CUDA;
    const dlx_status status = dlx_copy(dst, &remote, NULL, NULL);
    if (status == DLX_OK || status == DLX_ERROR_DEVICE) return true;
    (void)dlx_copy(dst, src, NULL, &why); /* fails alike, and names the real devices */
    return DLXI_CUDA_FAIL(call, status, "%s", why.message);
}

/* Packed elements are counted in bits, and pass if they then come to whole bytes throughout. */
static bool dlxi_cuda_bytes_of(dlxi_cuda_call *call, dlxi_cuda_nest *nest, const dlx_view *dst,
                               const dlx_view *src) {
    const int64_t bits = (int64_t)dst->dtype.bits * dst->dtype.lanes;
    const bool packed = bits % 8 != 0 && (dst->flags & src->flags & DLX_FLAG_SUBBYTE_PADDED) == 0;
    dlxi_cuda_nest_of(nest, dst, src, packed ? bits : dlxi_cuda_parts(bits, 8));
    if (packed) {
        if (((dst->flags | src->flags) & DLX_FLAG_SUBBYTE_PADDED) != 0 ||
            dlxi_cuda_all_bits(nest) % 8 != 0)
            return DLXI_CUDA_FAIL(call, DLX_ERROR_UNSUPPORTED,
                                  "the copy would split or join bytes, which is not done on a GPU; "
                                  "rearrange sub-byte elements on the CPU");
        nest->dst = (uint64_t)((int64_t)nest->dst / 8);
        nest->src = (uint64_t)((int64_t)nest->src / 8);
        nest->size /= 8;
        for (int at = 0; at < nest->count; at++) {
            nest->axes[at].dst /= 8;
            nest->axes[at].src /= 8;
        }
    }
    nest->dst += (uintptr_t)dlx_data(dst);
    nest->src += (uintptr_t)dlx_data(src);
    if (dlxi_cuda_is_bool(dst->dtype) || dlxi_cuda_is_bool(src->dtype))
        nest->mode = DLXI_CUDA_NORMALIZE;
    return true;
}

/* Within an entered call, between checked views that have elements. */
static bool dlxi_cuda_move(dlxi_cuda_call *call, const dlx_view *dst, const dlx_view *src) {
    if (!dlxi_cuda_on_gpu(dst->device) && !dlxi_cuda_on_gpu(src->device))
        return dlxi_cuda_outside_capture(call, "the copy is the CPU's work") &&
               dlxi_cuda_finish(call) &&
               dlxi_cuda_passed(call, dlx_copy(dst, src, &call->env.host, call->err));
    dlxi_cuda_nest nest;
    dlxi_cuda_route route;
    if (!dlxi_cuda_bytes_of(call, &nest, dst, src)) return false;
    route.from = dlxi_cuda_place(call, src->device);
    route.to = dlxi_cuda_place(call, dst->device);
    route.pageable = dst->device.type == DLX_DEVICE_CPU || src->device.type == DLX_DEVICE_CPU;
    dlxi_cuda_transfer(call, &route, &nest);
    /* After a failure the caller may free either side, so nothing may be left running. */
    if (!call->capturing && (dst->device.type == DLX_DEVICE_CPU || call->status != DLX_OK))
        (void)dlxi_cuda_finish(call);
    return call->status == DLX_OK;
}

DLX_API dlx_status dlx_cuda_copy(const dlx_view *dst, const dlx_view *src, const dlx_cuda_env *env,
                                 dlx_error *err) {
    dlxi_cuda_call call = dlxi_cuda_new_call(env, err);
    if (!dlxi_cuda_check_env(&call) || !dlxi_cuda_check_view(&call, dst, "dst") ||
        !dlxi_cuda_check_view(&call, src, "src"))
        return call.status;
    if (!dlxi_cuda_is_cudas(dst->device) && !dlxi_cuda_is_cudas(src->device))
        return dlx_copy(dst, src, &call.env.host, err);
    if (!dlxi_cuda_check_copy(&call, dst, src) || dlx_numel(dst) == 0) return call.status;
    call.subject = src;
    const int worker = dlxi_cuda_worker(dst->device, src->device);
    const bool queued = dlxi_cuda_check_reach(&call, dst->device) &&
                        dlxi_cuda_check_reach(&call, src->device) &&
                        dlxi_cuda_enter_stream(&call, worker) && dlxi_cuda_move(&call, dst, src);
    /* Leaving can fail too, and then the copy must not outlast the call either. */
    if (!dlxi_cuda_leave(&call) && queued && !call.capturing) {
        if (dlxi_cuda_enter(&call, worker)) (void)dlxi_cuda_finish(&call);
        (void)dlxi_cuda_leave(&call);
    }
    return call.status;
}

/* ---- src/cuda/owners.h ----------------------------------------------------------------------- */

/* The two owners that conforming makes: of the result, and of a source that is still being read.
 * Both are a hold: something to let go of once an event has passed. */

typedef struct dlxi_cuda_hold {
    dlx_owner record; /* of this struct's own memory */
    int gpu;
    cudaEvent_t event; /* NULL if the copy is known to be done */
    dlx_owner source;
    void *memory; /* a result's, or NULL */
    size_t size;
    dlx_device device;
    dlx_cuda_allocator allocator;
} dlxi_cuda_hold;

static void dlxi_cuda_free_result(const dlxi_cuda_hold *hold) {
    if (hold->allocator.deallocate != NULL)
        hold->allocator.deallocate(hold->allocator.context, hold->memory, hold->size, hold->device);
    else if (hold->device.type == DLX_DEVICE_CUDA_HOST)
        (void)cudaFreeHost(hold->memory);
    else
        (void)cudaFree(hold->memory);
}

/* A release cannot fail, so it carries on whatever CUDA says: at exit, that is
 * cudaErrorCudartUnloading, and the driver takes the memory back itself. */
static void dlxi_cuda_release(void *context) {
    const dlxi_cuda_hold hold = *(const dlxi_cuda_hold *)context;
    dlxi_cuda_call call = dlxi_cuda_new_call(NULL, NULL);
    (void)dlxi_cuda_enter(&call, hold.gpu);
    if (hold.event != NULL) {
        if (cudaEventSynchronize(hold.event) != cudaSuccess) (void)cudaDeviceSynchronize();
        (void)cudaEventDestroy(hold.event);
    }
    if (hold.memory != NULL) dlxi_cuda_free_result(&hold);
    (void)dlxi_cuda_leave(&call);
    dlxi_cuda_let_go(hold.record);
    dlxi_cuda_let_go(hold.source);
}

/* An empty hold on the current device; NULL on failure. */
static dlxi_cuda_hold *dlxi_cuda_new_hold(dlxi_cuda_call *call) {
    dlx_owner record;
    dlxi_cuda_hold *hold = (dlxi_cuda_hold *)dlxi_cuda_host_memory(call, &record, sizeof *hold);
    if (hold == NULL) return NULL;
    memset(hold, 0, sizeof *hold);
    hold->record = record;
    hold->gpu = call->device;
    return hold;
}

static dlx_owner dlxi_cuda_owner_of(dlxi_cuda_hold *hold) {
    const dlx_owner owner = {hold != NULL ? dlxi_cuda_release : NULL, hold};
    return owner;
}

/* Both CUDA and dlx_allocate align to 256 bytes; more is cut out of a larger block. */
static size_t dlxi_cuda_slack(const dlx_plan *plan) { return plan->copy_alignment - 256; }

static void *dlxi_cuda_align(void *memory, const dlx_plan *plan) {
    return dlxi_cuda_pointer((uintptr_t)memory + (0 - (uintptr_t)memory) % plan->copy_alignment);
}

/* Results do not come from a pool, since nobody knows the stream on which they will be freed. */
static bool dlxi_cuda_allocate(dlxi_cuda_call *call, dlxi_cuda_hold *hold, const dlx_plan *plan) {
    const dlx_cuda_allocator *allocator = &call->env.allocator;
    void *memory = NULL;
    bool ok = true;
    hold->device = plan->copy.device;
    hold->allocator = *allocator;
    hold->size =
        (size_t)plan->copy_bytes + (allocator->allocate != NULL ? 0 : dlxi_cuda_slack(plan));
    if (allocator->allocate != NULL)
        memory = allocator->allocate(allocator->context, hold->size, plan->copy_alignment,
                                     hold->device, call->env.stream);
    else if (hold->device.type == DLX_DEVICE_CUDA_HOST)
        ok = DLXI_CUDA_DO(call, cudaHostAlloc, &memory, hold->size, cudaHostAllocPortable);
    else if (hold->device.type == DLX_DEVICE_CUDA_MANAGED)
        ok = DLXI_CUDA_DO(call, cudaMallocManaged, &memory, hold->size, cudaMemAttachGlobal);
    else
        ok = DLXI_CUDA_DO(call, cudaMalloc, &memory, hold->size);
    if (!ok) return false;
    hold->memory = memory;
    if (memory == NULL)
        return DLXI_CUDA_FAIL(
            call, DLX_ERROR_NO_MEMORY,
            "env->allocator could not give %llu bytes; free some memory, or work in parts",
            (unsigned long long)hold->size);
    return allocator->allocate == NULL || dlxi_cuda_align(memory, plan) == memory ||
           DLXI_CUDA_FAIL(
               call, DLX_ERROR_ARGUMENT,
               "env->allocator gave memory that is not aligned to the %llu bytes asked for",
               (unsigned long long)plan->copy_alignment);
}

/* ---- src/cuda/conform.h ---------------------------------------------------------------------- */

/* dlx_cuda_conform: carrying out what dlx_plan_conform decides. */

/* Sets *clean if every byte of `view` is 0 or 1. It waits for the answer. */
static bool dlxi_cuda_scan(dlxi_cuda_call *call, bool *clean, const dlx_view *view) {
    dlxi_cuda_nest all, nest;
    dlxi_cuda_scratch scratch = DLX_ZERO;
    uint64_t found[DLXI_CUDA_VECTOR / 8] = {0, 0};
    if (!dlxi_cuda_outside_capture(call, "without trust_bools, the host must wait for a scan") ||
        !dlxi_cuda_bytes_of(call, &all, view, view) || dlxi_cuda_kernels(call) == NULL ||
        !dlxi_cuda_get_scratch(call, &scratch, call->device, sizeof found))
        return false;
    const uint64_t verdict = (uintptr_t)scratch.memory;
    dlxi_cuda_footprint(&nest, &all, false);
    nest.mode = DLXI_CUDA_SCAN;
    bool ok =
        DLXI_CUDA_DO(call, cudaMemsetAsync, scratch.memory, 0, sizeof found, call->env.stream);
    /* A misaligned start gets a launch of its own, and the rest is read in vectors. */
    const int64_t head = (int64_t)((0 - nest.src) % DLXI_CUDA_VECTOR);
    if (nest.count == 0 && head != 0 && nest.size > head) {
        all = nest;
        all.size = head;
        ok = ok && dlxi_cuda_run(call, &all, verdict);
        nest.dst = nest.src += (uint64_t)head;
        nest.size -= head;
    }
    if (ok && dlxi_cuda_run(call, &nest, verdict))
        (void)dlxi_cuda_memcpy(call, (uintptr_t)found, verdict, sizeof found);
    dlxi_cuda_drop_scratch(call, &scratch);
    (void)dlxi_cuda_finish(call);
    *clean = (found[0] | found[1]) == 0;
    return call->status == DLX_OK;
}

/* Turns a plan to scan into one to copy, if the scan finds a byte above 1. */
static bool dlxi_cuda_settle_scan(dlxi_cuda_call *call, dlx_plan *plan, const dlx_view *view,
                                  const dlx_needs *needs) {
    bool clean = false;
    if (!dlxi_cuda_scan(call, &clean, view)) return false;
    if (clean) return true;
    plan->copy_reasons = DLX_REASON_BOOL_VALUES;
    return needs->copy != DLX_COPY_NEVER ||
           DLXI_CUDA_FAIL(call, DLX_ERROR_COPY_NEEDED,
                          "it has bytes other than 0 and 1 but clean bools are needed, and copy is "
                          "DLX_COPY_NEVER; allow a copy (%llu bytes)",
                          (unsigned long long)plan->copy_bytes);
}

/* What a copy leaves behind. Until the call has succeeded, releasing both undoes it. */
typedef struct dlxi_cuda_result {
    dlx_owner owner;
    dlxi_cuda_hold *source; /* NULL if the copy is done */
} dlxi_cuda_result;

/* Points the plan's views at new memory. */
static bool dlxi_cuda_make_room(dlxi_cuda_call *call, dlxi_cuda_result *result, dlx_plan *plan) {
    void *memory = NULL;
    if (plan->copy_bytes > (uint64_t)PTRDIFF_MAX - plan->copy_alignment)
        return DLXI_CUDA_FAIL(call, DLX_ERROR_NO_MEMORY, "a copy is too large for any memory");
    if (plan->copy.device.type == DLX_DEVICE_CPU) {
        memory =
            dlxi_cuda_host_memory(call, &result->owner, plan->copy_bytes + dlxi_cuda_slack(plan));
    } else {
        dlxi_cuda_hold *hold = dlxi_cuda_new_hold(call);
        result->owner = dlxi_cuda_owner_of(hold);
        if (hold != NULL && dlxi_cuda_allocate(call, hold, plan)) memory = hold->memory;
    }
    plan->copy.data = plan->copy_to.data = dlxi_cuda_align(memory, plan);
    return memory != NULL;
}

static void dlxi_cuda_make_copy(dlxi_cuda_call *call, dlxi_cuda_result *result, dlx_plan *plan,
                                bool may_return_early) {
    const bool early = may_return_early && plan->copy.device.type != DLX_DEVICE_CPU;
    if (!dlxi_cuda_outside_capture(call, "conforming needs new memory for a copy")) return;
    if (early) result->source = dlxi_cuda_new_hold(call);
    if (call->status != DLX_OK || !dlxi_cuda_make_room(call, result, plan) ||
        !dlxi_cuda_move(call, &plan->copy_to, &plan->copy_from))
        return;
    /* An event each, so that the two owners share nothing and may go on different threads. */
    dlxi_cuda_hold *hold = (dlxi_cuda_hold *)result->owner.context;
    if (!early || !dlxi_cuda_record(call, &hold->event, call->env.stream) ||
        !dlxi_cuda_record(call, &result->source->event, call->env.stream))
        (void)dlxi_cuda_finish(call);
}

/* The scan and the copy, as far as the plan has them. */
static bool dlxi_cuda_work(dlxi_cuda_call *call, dlxi_cuda_result *result, dlx_plan *plan,
                           const dlx_view *view, const dlx_needs *needs, bool may_return_early) {
    const dlx_device target = plan->copy.device;
    if (!dlxi_cuda_check_reach(call, view->device) || !dlxi_cuda_check_reach(call, target))
        return false;
    if (plan->copy_bytes == 0) return true; /* an empty copy needs no memory */
    if (dlxi_cuda_enter_stream(call, dlxi_cuda_worker(target, view->device)) &&
        (!plan->scan_bools || dlxi_cuda_settle_scan(call, plan, view, needs)) &&
        plan->copy_reasons != 0)
        dlxi_cuda_make_copy(call, result, plan, may_return_early);
    if (dlxi_cuda_leave(call)) return true;
    dlxi_cuda_let_go(dlxi_cuda_owner_of(result->source));
    dlxi_cuda_let_go(result->owner);
    return false;
}

/* Whether dlx_conform can do it all: the CPU can read the tensor, and will have the result. */
static bool dlxi_cuda_is_host_work(const dlx_plan *plan, const dlx_view *view) {
    const bool may_copy = plan->copy_reasons != 0 || plan->scan_bools;
    const dlx_device result = may_copy ? plan->copy.device : plan->shared.device;
    return view->device.type != DLX_DEVICE_CUDA && result.type == DLX_DEVICE_CPU;
}

/* The CPU is about to read pinned or managed memory, which the stream may still be writing. */
static bool dlxi_cuda_wait_for_writes(dlxi_cuda_call *call) {
    if (dlxi_cuda_enter_stream(call, DLXI_CUDA_CURRENT) &&
        dlxi_cuda_outside_capture(call, "the host must wait for the elements"))
        (void)dlxi_cuda_finish(call);
    return dlxi_cuda_leave(call);
}

DLX_API dlx_status dlx_cuda_conform(dlx_tensor *tensor, const dlx_needs *needs,
                                    const dlx_cuda_env *env, dlx_owner *source, dlx_error *err) {
    dlxi_cuda_call call = dlxi_cuda_new_call(env, err);
    dlxi_cuda_result result = DLX_ZERO;
    dlx_owner old = DLX_ZERO;
    dlx_plan plan;
    if (!dlxi_cuda_check_env(&call) ||
        !dlxi_cuda_check_view(&call, tensor != NULL ? &tensor->view : NULL, "tensor") ||
        !dlxi_cuda_passed(&call, dlx_plan_conform(&plan, &tensor->view, needs, err)))
        return call.status;
    dlx_view *view = &tensor->view;
    call.subject = view;
    if (dlxi_cuda_is_host_work(&plan, view)) {
        if ((dlxi_cuda_is_cudas(view->device) && dlx_numel(view) > 0 &&
             !dlxi_cuda_wait_for_writes(&call)) ||
            !dlxi_cuda_passed(&call, dlx_conform(tensor, needs, &call.env.host, err)))
            return call.status;
    } else {
        if ((plan.copy_reasons != 0 || plan.scan_bools) &&
            !dlxi_cuda_work(&call, &result, &plan, view, needs, source != NULL))
            return call.status;
        dlxi_cuda_assign(view, plan.copy_reasons != 0 ? &plan.copy : &plan.shared);
        if (plan.copy_reasons != 0) {
            *(result.source != NULL ? &result.source->source : &old) = tensor->owner;
            tensor->owner = result.owner;
            tensor->copy_reasons |= plan.copy_reasons;
        }
    }
    if (source != NULL) *source = dlxi_cuda_owner_of(result.source);
    dlxi_cuda_let_go(old);
    return DLX_OK;
}

#endif /* DLX_IMPLEMENTATION */

/*
 * MIT License
 *
 * Copyright (c) 2026 The dlx authors
 *
 * Permission is hereby granted, free of charge, to any person obtaining a copy
 * of this software and associated documentation files (the "Software"), to deal
 * in the Software without restriction, including without limitation the rights
 * to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
 * copies of the Software, and to permit persons to whom the Software is
 * furnished to do so, subject to the following conditions:
 *
 * The above copyright notice and this permission notice shall be included in all
 * copies or substantial portions of the Software.
 *
 * THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
 * IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
 * FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
 * AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
 * LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
 * OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
 * SOFTWARE.
 */
