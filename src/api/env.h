#pragma once
#include "config.h"

/* ---- Allocators and threads */

/* The source of all host memory that dlx uses. Set both functions, or neither for malloc and free.
 * Each result keeps a copy of this struct, and frees its memory through that copy. */
typedef struct dlx_allocator {
    /* Returns `size` bytes at a multiple of `alignment`, or NULL on failure. `size` is never 0, and
     * `alignment` is a power of two. */
    void *(*allocate)(void *context, size_t size, size_t alignment);
    /* Frees a block, given the size and alignment that it was allocated with. It may be called on
     * any thread. */
    void (*deallocate)(void *context, void *memory, size_t size, size_t alignment);
    /* The first argument of both functions. It must outlive every result. */
    void *context;
} dlx_allocator;

/* Your thread pool, which dlx uses for large copies. dlx starts no threads of its own. */
typedef struct dlx_executor {
    /* Calls `task(arg, 0)` to `task(arg, count - 1)`, in any order and on any threads, and returns
     * when all have finished. It cannot fail: if no thread is free, run the task yourself. */
    void (*run)(void *context, size_t count, void (*task)(void *arg, size_t index), void *arg);
    /* The first argument of `run`. */
    void *context;
    /* The largest `count` that dlx may ask for. If it is below 2, `run` is never called. */
    size_t threads;
} dlx_executor;

/* The memory and the threads that a call may use. It need not outlive the call. A zeroed struct, or
 * a NULL pointer to one, means malloc and the calling thread. It is invalid if the allocator has
 * only one of its two functions. */
typedef struct dlx_env {
    dlx_allocator allocator; /* For copies, exported structs and scratch memory. */
    dlx_executor executor;   /* For large copies. */
    /* Lets a copy load, and discard, bytes that lie between two elements of its source, in a cache
     * line that holds an element. That makes copies such as RGBA to RGB several times as fast. It
     * still reads nothing before the lowest element or after the highest, and writes no gap. Set it
     * whenever the source's whole buffer is yours, and no other thread is writing to the gaps. */
    bool read_gaps;
} dlx_env;
