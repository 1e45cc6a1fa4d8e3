/* What the parts of the stand-in share. One lock guards all of it. */
#ifndef STANDIN_STATE_H
#define STANDIN_STATE_H

#include "standin.h"

#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(hidden)

enum { DEVICES = 2, STREAMS = 64 };

/* ---- runtime.c */

extern standin_counts counts;
extern __thread int current_device;
extern __thread bool in_callback, has_context;

__attribute__((format(printf, 1, 2))) void fault(const char *format, ...);
void *zeroed(size_t size);
int attribute_of(enum cudaDeviceAttr attribute);

typedef struct entry {
    cudaError_t error; /* that this call is to fail with */
    bool has_effect;
} entry;
entry enter(bool gives_back);
void leave(const entry *entered);
int lock(void);
void unlock(const int *locked);

/* Each of these macros holds the lock until the function returns. A function that frees or restores
 * something does its work even when told to fail, and then returns entered.error. */
#define LOCK() __attribute__((cleanup(unlock), unused)) const int locked = lock()
#define ENTER_GIVING_BACK(gives_back)                                                              \
    __attribute__((cleanup(leave))) const entry entered = enter(gives_back);                       \
    if (!entered.has_effect) return entered.error
#define ENTER() ENTER_GIVING_BACK(false)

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
};

struct CUgraph_st {
    unsigned long long id;
    bool spoiled, relaxed;
    work *first;
};

extern struct CUstream_st streams[STREAMS];

struct CUstream_st *add_stream(bool blocking);
struct CUstream_st *find_stream(cudaStream_t handle);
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

#pragma GCC visibility pop
#endif
