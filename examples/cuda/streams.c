/* A producer and a consumer on different streams. The array API's hand-over keeps them in order,
 * and the host never waits between them.
 *
 *     cc -I. -I$CUDA_HOME/include examples/cuda/streams.c -L$CUDA_HOME/lib64 -lcudart
 */
#define DLX_IMPLEMENTATION
#include "dlx_cuda.h"

#include <stdio.h>

enum { COUNT = 1 << 22, SKIPPED = 77 };

static dlx_error err;

static bool failed(cudaError_t error) {
    if (error != cudaSuccess)
        snprintf(err.message, sizeof err.message, "%s", cudaGetErrorName(error));
    return error != cudaSuccess;
}

static void free_on_gpu(void *memory) { (void)cudaFree(memory); }

/* Starts to fill a new tensor with sevens, and returns before that is done. */
static bool produce(dlx_tensor *tensor, cudaStream_t stream) {
    const int64_t count = COUNT;
    const dlx_dtype uint8 = dlx_dtype_of(DLX_DTYPE_UINT, 8);
    dlx_owner owner = {free_on_gpu, NULL};
    dlx_view view;
    if (failed(cudaMalloc(&owner.context, COUNT))) return false;
    if (dlx_view_init(&view, owner.context, uint8, 1, &count, NULL, &err) == DLX_OK) {
        view.device.type = DLX_DEVICE_CUDA;
        if (dlx_wrap(tensor, &view, owner, &err) == DLX_OK)
            return !failed(cudaMemsetAsync(view.data, 7, COUNT, stream));
    }
    free_on_gpu(owner.context);
    return false;
}

/* The producer's __dlpack__(stream=number): the consumer's stream waits for the producer's. */
static dlx_status export_tensor(struct DLManagedTensorVersioned **out, dlx_tensor *tensor,
                                cudaStream_t producer, int64_t number) {
    cudaStream_t consumer = NULL;
    dlx_status status = dlx_cuda_parse_stream(&consumer, number, &err);
    if (status == DLX_OK) status = dlx_cuda_wait(consumer, producer, tensor->view.device.id, &err);
    return status != DLX_OK ? status : dlx_to_versioned(out, tensor, NULL, NULL, &err);
}

/* Takes the tensor, and reads it on its own stream. */
static bool consume(struct DLManagedTensorVersioned *managed, cudaStream_t stream) {
    const dlx_needs needs = {.device = {DLX_DEVICE_CPU, 0}};
    const dlx_cuda_env env = {.stream = stream};
    dlx_tensor tensor;
    if (dlx_from_versioned(&tensor, managed, &err)) {
        dlx_delete_versioned(managed);
        return false;
    }
    int sevens = 0;
    if (dlx_cuda_conform(&tensor, &needs, &env, NULL, &err) == DLX_OK) {
        const uint8_t *bytes = dlx_data(&tensor.view);
        for (int at = 0; at < COUNT; at++) sevens += bytes[at] == 7;
        printf("the consumer saw %d of the producer's %d bytes\n", sevens, COUNT);
    }
    dlx_release(&tensor);
    return sevens == COUNT;
}

int main(void) {
    int gpus = 0;
    if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
        puts("skipped: there is no GPU");
        return SKIPPED;
    }
    cudaStream_t producer = NULL, consumer = NULL;
    dlx_tensor tensor = DLX_ZERO;
    struct DLManagedTensorVersioned *managed = NULL;
    const bool ok = !failed(cudaStreamCreateWithFlags(&producer, cudaStreamNonBlocking)) &&
                    !failed(cudaStreamCreateWithFlags(&consumer, cudaStreamNonBlocking)) &&
                    produce(&tensor, producer) &&
                    export_tensor(&managed, &tensor, producer, (intptr_t)consumer) == DLX_OK &&
                    consume(managed, consumer);
    if (!ok) fprintf(stderr, "failed: %s\n", err.message);
    dlx_release(&tensor);
    if (producer != NULL) (void)cudaStreamDestroy(producer);
    if (consumer != NULL) (void)cudaStreamDestroy(consumer);
    return ok ? 0 : 1;
}
