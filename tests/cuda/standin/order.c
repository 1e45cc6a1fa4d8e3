/* The queue of work, and what is ordered before what. */
#include "state.h"

struct CUstream_st streams[STREAMS];

static work *queue, **queue_end = &queue;
static const work *running;
static vector_clock host_clock; /* what the host has waited for */

/* The range of addresses that one piece of work has read, or written, in one allocation. */
typedef struct access {
    struct access *earlier;
    const void *owner;
    uintptr_t start, end;
    bool writes;
    int slot;
    uint32_t tick;
} access;
static access *history;

/* A slot is reused only once its work is done, so that the new stream inherits no ordering. */
struct CUstream_st *add_stream(bool blocking) {
    for (int slot = 0; slot < STREAMS; slot++) {
        struct CUstream_st *stream = &streams[slot];
        if (stream->alive || !has_passed(&stream->clock)) continue;
        *stream = (struct CUstream_st){true,          blocking, false, current_device(),
                                       stream->clock, NULL,     NULL};
        return stream;
    }
    abort();
}

struct CUstream_st *find_stream(cudaStream_t handle) {
    static struct CUstream_st *legacy[DEVICES];
    static __thread struct CUstream_st *per_thread[DEVICES];
    if (handle == cudaStreamPerThread) {
        if (per_thread[current_device()] == NULL) per_thread[current_device()] = add_stream(true);
        return per_thread[current_device()];
    }
    if (handle == NULL) {
        fault("stream 0 is used, whose meaning depends on compiler flags");
    } else if (handle != cudaStreamLegacy) {
        if ((uintptr_t)handle - (uintptr_t)streams < sizeof streams && handle->alive) return handle;
        fault("a stream is used that does not exist");
    }
    if (legacy[current_device()] == NULL) legacy[current_device()] = add_stream(true);
    legacy[current_device()]->legacy = true;
    return legacy[current_device()];
}

bool is_current(const struct CUstream_st *stream) {
    return stream->device == current_device() &&
           (stream->context == NULL || stream->context == standin_context());
}

void merge(vector_clock *into, const vector_clock *from) {
    for (int slot = 0; slot < STREAMS; slot++)
        if (into->ticks[slot] < from->ticks[slot]) into->ticks[slot] = from->ticks[slot];
}

bool has_passed(const vector_clock *clock) {
    for (int slot = 0; slot < STREAMS; slot++)
        if (host_clock.ticks[slot] < clock->ticks[slot]) return false;
    return true;
}

/* If what->run is NULL, the work does nothing but take its place in the order of the stream. */
cudaError_t enqueue(struct CUstream_st *stream, const work *what) {
    if (stream->legacy && blocking_capture(stream->device) != NULL)
        return spoil(blocking_capture(stream->device), cudaErrorStreamCaptureImplicit);
    if (stream->capture != NULL && stream->capture->spoiled)
        return cudaErrorStreamCaptureInvalidated;
    work *added = zeroed(sizeof *added);
    *added = *what;
    added->next = NULL;
    added->device = stream->device;
    if (stream->capture != NULL) {
        work **end = &stream->capture->first;
        while (*end != NULL) end = &(*end)->next;
        *end = added;
        return cudaSuccess;
    }
    merge(&stream->clock, &host_clock);
    for (const struct CUstream_st *other = streams; other < streams + STREAMS; other++)
        if (other->device == stream->device && other->blocking && stream->blocking &&
            (other->legacy || stream->legacy))
            merge(&stream->clock, &other->clock);
    added->slot = (int)(stream - streams);
    stream->clock.ticks[added->slot]++;
    added->clock = stream->clock;
    *queue_end = added;
    queue_end = &added->next;
    if (added->kernel != NULL) guard_managed_memory(true);
    return cudaSuccess;
}

void note_access(const void *owner, uintptr_t start, size_t bytes, bool writes) {
    const uint32_t tick = running->clock.ticks[running->slot];
    access *mine = history;
    while (mine != NULL && mine->slot == running->slot && mine->tick == tick) {
        if (owner != NULL && mine->owner == owner && mine->writes == writes) {
            if (start < mine->start) mine->start = start;
            if (start + bytes > mine->end) mine->end = start + bytes;
            return;
        }
        mine = mine->earlier;
    }
    mine = zeroed(sizeof *mine);
    *mine = (access){history, owner, start, start + bytes, writes, running->slot, tick};
    history = mine;
}

static void check_accesses(const work *done, const access *before) {
    for (const access *mine = history; mine != before; mine = mine->earlier)
        for (const access *other = before; other != NULL; other = other->earlier)
            if ((mine->writes || other->writes) && mine->start < other->end &&
                other->start < mine->end && done->clock.ticks[other->slot] < other->tick)
                fault("a %s on stream %d is not ordered with a %s on stream %d",
                      mine->writes ? "write" : "read", mine->slot, other->writes ? "write" : "read",
                      other->slot);
}

/* Runs what the clock covers, and nothing else. */
void host_wait(const vector_clock *clock) {
    bool kernel_is_left = false;
    merge(&host_clock, clock);
    guard_managed_memory(false);
    for (queue_end = &queue; *queue_end != NULL;) {
        work *next = *queue_end;
        if (next->clock.ticks[next->slot] > host_clock.ticks[next->slot]) {
            queue_end = &next->next;
            kernel_is_left |= next->kernel != NULL;
            continue;
        }
        const access *before = history;
        running = next;
        if (next->run != NULL) next->run(next);
        check_accesses(next, before);
        *queue_end = next->next;
        free(next);
    }
    guard_managed_memory(kernel_is_left);
    trim_pools();
    if (queue != NULL) return;
    while (history != NULL) {
        access *last = history;
        history = last->earlier;
        free(last);
    }
    forget_freed_memory();
}

void standin_drain(void) {
    LOCK();
    for (int slot = 0; slot < STREAMS; slot++) host_wait(&streams[slot].clock);
}
