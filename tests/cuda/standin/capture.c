/* Graphs: a capture keeps its work in one list, and a launch queues that list. */
#include "state.h"

static __thread enum cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

cudaError_t spoil(struct CUgraph_st *capture, cudaError_t error) {
    capture->spoiled = true;
    return remember(error);
}

cudaError_t check_unsafe_call(void) {
    for (struct CUstream_st *stream = streams; stream < streams + STREAMS; stream++)
        if (stream->capture != NULL && !stream->capture->relaxed &&
            thread_mode != cudaStreamCaptureModeRelaxed)
            return spoil(stream->capture, cudaErrorStreamCaptureUnsupported);
    return cudaSuccess;
}

struct CUgraph_st *blocking_capture(int device) {
    for (struct CUstream_st *stream = streams; stream < streams + STREAMS; stream++)
        if (stream->capture != NULL && stream->blocking && stream->device == device)
            return stream->capture;
    return NULL;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode) {
    ENTER_AS(*mode != cudaStreamCaptureModeRelaxed ? GIVES_BACK : 0);
    const enum cudaStreamCaptureMode before = thread_mode;
    thread_mode = *mode;
    *mode = before;
    return entered.error;
}

static cudaError_t describe_capture(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                    unsigned long long *id) {
    ENTER();
    const struct CUstream_st *found = find_stream(stream);
    if (found->legacy && blocking_capture(found->device) != NULL)
        return remember(cudaErrorStreamCaptureImplicit);
    *status = cudaStreamCaptureStatusNone;
    if (found->capture == NULL) return cudaSuccess;
    *status = found->capture->spoiled ? cudaStreamCaptureStatusInvalidated
                                      : cudaStreamCaptureStatusActive;
    if (id != NULL) *id = found->capture->id;
    return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream,
                                  enum cudaStreamCaptureStatus *pCaptureStatus) {
    return describe_capture(stream, pCaptureStatus, NULL);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                     enum cudaStreamCaptureStatus *captureStatus_out,
                                     unsigned long long *id_out
#if CUDART_VERSION >= 12000
                                     ,
                                     UNUSED cudaGraph_t *graph_out,
                                     UNUSED const cudaGraphNode_t **dependencies_out,
#if CUDART_VERSION >= 13000
                                     UNUSED const cudaGraphEdgeData **edgeData_out,
#endif
                                     UNUSED size_t *numDependencies_out
#endif
) {
    return describe_capture(stream, captureStatus_out, id_out);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
    ENTER();
    static unsigned long long last_id;
    struct CUstream_st *found = find_stream(stream);
    if (found->legacy || found->capture != NULL) return cudaErrorStreamCaptureUnsupported;
    found->capture = zeroed(sizeof *found->capture);
    found->capture->id = ++last_id;
    found->capture->relaxed = mode == cudaStreamCaptureModeRelaxed;
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    while (graph->first != NULL) {
        work *first = graph->first;
        graph->first = first->next;
        free(first);
    }
    free(graph);
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *pGraph) {
    ENTER();
    struct CUgraph_st *graph = find_stream(stream)->capture;
    if (graph == NULL) return cudaErrorInvalidValue;
    for (int slot = 0; slot < STREAMS; slot++)
        if (streams[slot].capture == graph) streams[slot].capture = NULL;
    *pGraph = graph->spoiled ? NULL : graph;
    if (!graph->spoiled) return cudaSuccess;
    cudaGraphDestroy(graph);
    return cudaErrorStreamCaptureInvalidated;
}

/* An executable graph is the graph itself, which must therefore outlive it. */
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                          UNUSED unsigned long long flags) {
    *pGraphExec = (cudaGraphExec_t)graph;
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(UNUSED cudaGraphExec_t graphExec) { return cudaSuccess; }

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
    ENTER();
    cudaError_t error = cudaSuccess;
    for (const work *next = ((cudaGraph_t)graphExec)->first; next && !error; next = next->next)
        error = enqueue(find_stream(stream), next);
    return error;
}
