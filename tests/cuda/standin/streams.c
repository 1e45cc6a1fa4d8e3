/* Streams and events. */
#include "state.h"

struct CUevent_st {
    int device;
    const void *context;
    vector_clock clock;
    struct CUgraph_st *capture; /* that it was last recorded in */
};

static const work nothing;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned int flags) {
    ENTER();
    *pStream = add_stream((flags & cudaStreamNonBlocking) == 0);
    (*pStream)->context = standin_context();
    return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *pStream) {
    return cudaStreamCreateWithFlags(pStream, 0);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    ENTER_AS(GIVES_BACK);
    find_stream(stream)->alive = false;
    return entered.error;
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    ENTER();
    return has_passed(&find_stream(stream)->clock) ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    ENTER();
    struct CUstream_st *found = find_stream(stream);
    if (found->capture != NULL) return spoil(found->capture, cudaErrorStreamCaptureUnsupported);
    cudaError_t error = check_unsafe_call();
    if (error == cudaSuccess) error = enqueue(found, &nothing);
    if (error == cudaSuccess) host_wait(&found->clock);
    counts.host_waits++;
    return error;
}

cudaError_t cudaDeviceSynchronize(void) {
    ENTER();
    counts.host_waits++;
    for (struct CUstream_st *stream = streams; stream < streams + STREAMS; stream++) {
        if (stream->device != current_device()) continue;
        if (stream->capture != NULL)
            return spoil(stream->capture, cudaErrorStreamCaptureUnsupported);
        host_wait(&stream->clock);
    }
    return cudaSuccess;
}

static void run_callback(const work *what) {
    in_callback = true;
    what->callback(what->dst);
    in_callback = false;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void *userData) {
    ENTER();
    return enqueue(find_stream(stream),
                   &(work){.run = run_callback, .callback = fn, .dst = userData});
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags) {
    ENTER();
    (void)flags;
    *event = zeroed(sizeof **event);
    (*event)->device = current_device();
    (*event)->context = standin_context();
    counts.events++;
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    ENTER_AS(GIVES_BACK);
    free(event);
    counts.events--;
    return entered.error;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    ENTER();
    struct CUstream_st *found = find_stream(stream);
    if (found->device != event->device ||
        (found->context != NULL && found->context != event->context))
        return cudaErrorInvalidResourceHandle;
    const cudaError_t error = enqueue(found, &nothing);
    event->clock = found->clock;
    event->capture = found->capture;
    return error;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags) {
    ENTER();
    struct CUstream_st *found = find_stream(stream);
    (void)flags;
    if (found->capture != NULL && found->capture != event->capture)
        return spoil(found->capture, event->capture ? cudaErrorStreamCaptureMerge
                                                    : cudaErrorStreamCaptureIsolation);
    if (found->legacy && event->capture != NULL)
        return spoil(event->capture, cudaErrorStreamCaptureImplicit);
    found->capture = event->capture;
    if (event->capture == NULL) merge(&found->clock, &event->clock);
    return enqueue(found, &nothing);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    ENTER();
    if (event->capture != NULL) return spoil(event->capture, cudaErrorStreamCaptureUnsupported);
    const cudaError_t error = check_unsafe_call();
    if (error == cudaSuccess) host_wait(&event->clock);
    counts.host_waits++;
    return error;
}

/* The stand-in keeps no time: everything takes a millisecond. */
cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end) {
    ENTER();
    *ms = 1;
    return has_passed(&start->clock) && has_passed(&end->clock) ? cudaSuccess : cudaErrorNotReady;
}
