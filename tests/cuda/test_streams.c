/* Order between streams, and between GPUs. */
#include "buffers.h"

#include <pthread.h>

/* A late producer writes `middle`, and after a wait the consumer reads it. */
static void check_hand_over(cudaStream_t consumer, cudaStream_t producer, dlx_device gpu) {
    const dlx_view layout = row_major(float32, 20, 30);
    buffer first = buffer_new(gpu, layout), middle = buffer_new(gpu, layout),
           last = buffer_new(gpu, layout);
    const dlx_cuda_env producing = {.stream = producer}, consuming = {.stream = consumer};
    CUDA(cudaSetDevice(gpu.id));
    delay(producer != NULL ? producer : cudaStreamLegacy);
    CUDA(cudaSetDevice(0));
    OK(dlx_cuda_copy(&middle.view, &first.view, &producing, &err));
    OK(dlx_cuda_wait(consumer, producer, gpu.id, &err));
    OK(dlx_cuda_copy(&last.view, &middle.view, &consuming, &err));
    CHECK(current_gpu() == 0);
    CUDA(cudaSetDevice(gpu.id));
    CHECK(cudaStreamQuery(producer != NULL ? producer : cudaStreamLegacy) == cudaErrorNotReady);
    CUDA(cudaStreamSynchronize(consumer != NULL ? consumer : cudaStreamLegacy));
    CUDA(cudaSetDevice(0));
    expect_copy(&last, &first);
    CHECK(buffer_is_right(&last));
    buffer_free(&first);
    buffer_free(&middle);
    buffer_free(&last);
}

static void check_every_hand_over(dlx_device gpu) {
    cudaStream_t kinds[] = {NULL, cudaStreamLegacy, cudaStreamPerThread, new_stream(gpu.id),
                            new_stream(gpu.id)};
    for (int pair = 0; pair < 5 * 5; pair++) check_hand_over(kinds[pair / 5], kinds[pair % 5], gpu);
    CUDA(cudaStreamDestroy(kinds[3]));
    CUDA(cudaStreamDestroy(kinds[4]));
}

TEST(test_a_wait_orders_every_kind_of_stream_and_does_not_block_the_host) {
    check_every_hand_over(gpu0);
}

TEST(test_a_wait_works_on_a_gpu_that_is_not_current) {
    need_two_gpus();
    check_every_hand_over(gpu1);
}

TEST(test_a_wait_with_nothing_to_order_makes_no_cuda_call) {
    const long calls = COUNT(calls);
    OK(dlx_cuda_wait((cudaStream_t)-1, cudaStreamPerThread, 0, &err));
    OK(dlx_cuda_wait(NULL, cudaStreamLegacy, 0, &err));
    CHECK_COUNT(calls, calls);
}

TEST(test_work_on_the_current_gpu_never_switches_device) {
    need_kernels();
    check_copy(gpu0, row_major(float32, 5, 2), cpu, column_major(float32, 5, 2));
    OK(dlx_cuda_wait(cudaStreamPerThread, NULL, 0, &err));
    CHECK_COUNT(device_switches, 0);
}

/* The source is written late, and overwritten straight after the copy. */
static void check_peer_order(cudaStream_t consumer, cudaStream_t producer, dlx_view dst,
                             dlx_view src) {
    buffer news = buffer_new(gpu1, src), junk = buffer_new(gpu1, src),
           source = buffer_new(gpu1, src);
    buffer target = buffer_new(gpu0, dst);
    const dlx_cuda_env producing = {.stream = producer}, consuming = {.stream = consumer};
    OK(dlx_cuda_init(0, &err));
    OK(dlx_cuda_init(1, &err));
    if (producer != NULL) delay(producer);
    OK(dlx_cuda_copy(&source.view, &news.view, &producing, &err));
    if (producer != NULL) OK(dlx_cuda_wait(consumer, producer, 1, &err));
    const long waits = COUNT(host_waits);
    OK(dlx_cuda_copy(&target.view, &source.view, &consuming, &err));
    CHECK_COUNT(host_waits, waits);
    if (producer != NULL) OK(dlx_cuda_wait(producer, consumer, 0, &err));
    OK(dlx_cuda_copy(&source.view, &junk.view, &producing, &err));
    CUDA(cudaStreamSynchronize(consumer != NULL ? consumer : cudaStreamLegacy));
    expect_copy(&target, &news);
    CHECK(buffer_is_right(&target));
    CUDA(cudaSetDevice(1));
    CUDA(cudaDeviceSynchronize());
    CUDA(cudaSetDevice(0));
    buffer *const all[] = {&news, &junk, &source, &target};
    for (int at = 0; at < LENGTH(all); at++) buffer_free(all[at]);
}

TEST(test_a_copy_between_gpus_is_ordered_on_both_sides) {
    need_kernels();
    need_two_gpus();
    cudaStream_t consumer = new_stream(0), producer = new_stream(1);
    const dlx_view layouts[] = {row_major(float32, 9, 7), matrix(float32, 9, 7, 2, 20)};
    for (int pair = 0; pair < 4; pair++) {
        check_peer_order(consumer, producer, layouts[pair / 2], layouts[pair % 2]);
        check_peer_order(NULL, NULL, layouts[pair / 2], layouts[pair % 2]);
    }
    CUDA(cudaStreamDestroy(consumer));
    CUDA(cudaStreamDestroy(producer));
}

TEST(test_the_host_gathers_pinned_memory_only_once_the_stream_has_written_it) {
    need_kernels();
    const dlx_view gapped = matrix(float32, 9, 7, 2, 20);
    const dlx_device targets[] = {gpu0, pinned, cpu};
    for (int at = 0; at < LENGTH(targets); at++) {
        buffer news = buffer_new(gpu0, gapped), middle = buffer_new(pinned, gapped);
        buffer target = buffer_new(targets[at], row_major(float32, 9, 7));
        const dlx_cuda_env env = {.stream = new_stream(0)};
        delay(env.stream);
        CUDA(cudaMemcpyAsync(middle.memory, news.memory, news.size, cudaMemcpyDefault, env.stream));
        OK(dlx_cuda_copy(&target.view, &middle.view, &env, &err));
        CUDA(cudaStreamSynchronize(env.stream));
        expect_copy(&target, &news);
        CHECK(buffer_is_right(&target));
        CUDA(cudaStreamDestroy(env.stream));
        buffer_free(&news);
        buffer_free(&middle);
        buffer_free(&target);
    }
}

typedef struct job {
    dlx_tensor tensor;
    dlx_owner source;
    dlx_status status;
} job;

static void *conform_job(void *argument) {
    job *mine = argument;
    const dlx_needs needs = {.layout = DLX_LAYOUT_ROW_MAJOR};
    const dlx_cuda_env env = {.stream = cudaStreamPerThread};
    mine->status = dlx_cuda_conform(&mine->tensor, &needs, &env, &mine->source, NULL);
    return NULL;
}

TEST(test_threads_may_load_the_kernels_together_and_leave_the_release_to_another) {
    need_kernels();
    enum { THREADS = 8 };
    pthread_t threads[THREADS];
    static buffer buffers[THREADS];
    static job jobs[THREADS];
    for (int at = 0; at < THREADS; at++) {
        buffers[at] = buffer_new(gpu0, column_major(float32, 30, 20));
        jobs[at].tensor = buffer_tensor(&buffers[at]);
    }
    for (int at = 0; at < THREADS; at++)
        CHECK(pthread_create(&threads[at], NULL, conform_job, &jobs[at]) == 0);
    for (int at = 0; at < THREADS; at++) CHECK(pthread_join(threads[at], NULL) == 0);
    for (int at = 0; at < THREADS; at++) {
        const dlx_view expected = mirrored(&buffers[at], buffers[at].view);
        CHECK(jobs[at].status == DLX_OK);
        jobs[at].source.release(jobs[at].source.context);
        CHECK(has_values(&jobs[at].tensor.view, &expected));
        dlx_release(&jobs[at].tensor);
        buffer_free(&buffers[at]);
    }
    CHECK_COUNT(libraries, 1);
}
