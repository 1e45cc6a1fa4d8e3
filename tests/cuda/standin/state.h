/* What the parts of the stand-in share. One lock guards all of it. */
#ifndef STANDIN_STATE_H
#define STANDIN_STATE_H

#include "standin.h"

#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(hidden)

enum { DEVICES = 2, STREAMS = 64 };

#define UNUSED __attribute__((unused))

/* ---- runtime.c */

extern standin_counts counts;
extern __thread bool in_callback;

__attribute__((format(printf, 1, 2))) void fault(const char *format, ...);
void *zeroed(size_t size);
int attribute_of(enum cudaDeviceAttr attribute);
/* Keeps the error for cudaGetLastError, and returns it. */
cudaError_t remember(cudaError_t error);

typedef struct entry {
    cudaError_t error; /* that this call is to fail with */
    bool has_effect;
} entry;
/* Kinds of call. One that frees or restores something does its work even when told to fail, and
 * then returns entered.error. Any call that needs a context makes one current, as CUDA does. */
enum { GIVES_BACK = 1, NO_CONTEXT = 2 };
entry enter(int kind);
void leave(const entry *entered);
int lock(void);
void unlock(const int *locked);

/* Each of these macros holds the lock until the function returns. The driver's error codes have the
 * same numbers as the runtime's. */
#define LOCK() __attribute__((cleanup(unlock), unused)) const int locked = lock()
#define ENTER_RETURNING(type, kind)                                                                \
    __attribute__((cleanup(leave))) const entry entered = enter(kind);                             \
    if (!entered.has_effect) return (type)entered.error
#define ENTER_AS(kind) ENTER_RETURNING(cudaError_t, kind)
#define ENTER() ENTER_AS(0)
#define ENTER_DRIVER(kind) ENTER_RETURNING(CUresult, NO_CONTEXT | (kind))

/* ---- contexts.c */

int current_device(void);
/* If this thread has no context, makes its GPU's primary one current, and creates it if need be. */
cudaError_t need_context(void);

/* ---- order.c */

typedef struct vector_clock {
    uint32_t ticks[STREAMS];
} vector_clock;

typedef struct work {
    struct work *next;
    void (*run)(const struct work *);
    int device, slot;
    vector_clock clock;
    void *dst;
    const void *src;
    size_t width, height, dst_pitch, src_pitch;
    int value;
    cudaHostFn_t callback;
    const struct kernel *kernel;
    uint64_t arguments[512];
} work;

struct CUstream_st {
    bool alive, blocking, legacy;
    int device;
    vector_clock clock;
    struct CUgraph_st *capture;
    const void *context; /* NULL for a default stream, which serves any context of its GPU */
};

struct CUgraph_st {
    unsigned long long id;
    bool spoiled, relaxed;
    work *first;
};

extern struct CUstream_st streams[STREAMS];

struct CUstream_st *add_stream(bool blocking);
struct CUstream_st *find_stream(cudaStream_t handle);
bool is_current(const struct CUstream_st *stream);
void merge(vector_clock *into, const vector_clock *from);
cudaError_t enqueue(struct CUstream_st *stream, const work *what);
void host_wait(const vector_clock *clock);
bool has_passed(const vector_clock *clock);
void note_access(const void *owner, uintptr_t start, size_t bytes, bool writes);

/* ---- capture.c */

cudaError_t spoil(struct CUgraph_st *capture, cudaError_t error);
/* For a call that a capture elsewhere forbids, unless this thread's mode is relaxed. */
cudaError_t check_unsafe_call(void);
struct CUgraph_st *blocking_capture(int device);

/* ---- memory.c */

/* Whether a kernel on `device` may make this access; if not, that is a fault. */
bool kernel_may_touch(int device, uintptr_t address, size_t bytes, bool writes);
void forget_freed_memory(void);
cudaError_t allocate_in_order(void **memory, size_t size, cudaMemPool_t pool, int device,
                              cudaStream_t handle);
/* Says whether a kernel is queued. Without concurrent managed access, the CPU then cannot touch any
 * managed memory. */
void guard_managed_memory(bool kernel_is_queued);

/* ---- pools.c */

void return_to_pool(cudaMemPool_t pool, size_t size);
void trim_pools(void);

#pragma GCC visibility pop
#endif
