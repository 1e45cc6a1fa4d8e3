/* Scratch memory from pools, and managed memory that the CPU reads. */
#include "buffers.h"

/* Scans bools, and uploads a table whose layout changes. Both take scratch memory on the GPU. */
static void use_scratch(dlx_device gpu) {
    buffer bools = buffer_new(gpu, row_major(boolean, 5, 2));
    dlx_tensor tensor = {.view = bools.view};
    OK(dlx_cuda_conform(&tensor, &(dlx_needs){.clean_bools = true}, NULL, NULL, &err));
    dlx_release(&tensor);
    buffer_free(&bools);
    check_copy(gpu, row_major(float32, 30, 20), cpu, column_major(float32, 30, 20));
}

TEST(test_scratch_memory_is_mapped_once_for_each_gpu) {
    need_kernels();
    for (int round = 0; round < 6; round++) use_scratch(round % gpu_count() == 0 ? gpu0 : gpu1);
#ifdef STANDIN
    CHECK(standin_count_pools().mappings == 2 && standin_count_pools().made == 2);
#endif
}

/* A kernel on another stream is still queued when the CPU copies. */
TEST(test_the_cpu_reads_managed_memory_while_another_stream_is_busy) {
    need_kernels();
#ifdef STANDIN
    standin_set_attribute(cudaDevAttrConcurrentManagedAccess, 0);
#endif
    buffer dst = buffer_new(gpu0, row_major(float32, 5, 2)),
           src = buffer_new(gpu0, column_major(float32, 5, 2)), b = buffer_new(managed, src.view);
    const dlx_needs needs[] = {{.layout = DLX_LAYOUT_ROW_MAJOR}, {.host_as_cpu = true}};
    const dlx_cuda_env busy = {.stream = new_stream(0)}, env = {.stream = new_stream(0)};
    const dlx_view expected = mirrored(&b, b.view);
    for (int at = 0; at < LENGTH(needs); at++) {
        dlx_tensor tensor = {.view = b.view};
        OK(dlx_cuda_copy(&dst.view, &src.view, &busy, &err));
        OK(dlx_cuda_conform(&tensor, &needs[at], &env, NULL, &err));
        CHECK(tensor.view.device.type == DLX_DEVICE_CPU && has_values(&tensor.view, &expected));
        dlx_release(&tensor);
    }
    CUDA(cudaDeviceSynchronize());
    CUDA(cudaStreamDestroy(busy.stream));
    CUDA(cudaStreamDestroy(env.stream));
    buffer *const all[] = {&dst, &src, &b};
    for (int at = 0; at < LENGTH(all); at++) buffer_free(all[at]);
}

#ifdef STANDIN
TEST(test_host_memory_waits_for_no_other_stream_where_it_need_not) {
    const dlx_cuda_env busy = {.stream = new_stream(0)}, env = {.stream = new_stream(0)};
    for (int concurrent = 0; concurrent < 2; concurrent++) {
        standin_set_attribute(cudaDevAttrConcurrentManagedAccess, concurrent);
        buffer b = buffer_new(concurrent ? managed : pinned, row_major(float32, 5, 2));
        dlx_tensor tensor = {.view = b.view};
        delay(busy.stream);
        OK(dlx_cuda_conform(&tensor, &(dlx_needs){.host_as_cpu = true}, &env, NULL, &err));
        CHECK(cudaStreamQuery(busy.stream) == cudaErrorNotReady);
        buffer_free(&b);
    }
    CUDA(cudaStreamDestroy(busy.stream));
    CUDA(cudaStreamDestroy(env.stream));
}

/* The views overlap, so the copy goes through scratch memory. */
TEST(test_the_pool_gives_back_what_a_large_copy_took) {
    const size_t bytes = (size_t)66 << 20;
    dlx_view dst = row_major(uint8, 1, (int64_t)bytes);
    CUDA(cudaMalloc(&dst.data, bytes + 256));
    dst.device = gpu0;
    dlx_view src = dst;
    src.byte_offset = 256;
    OK(dlx_cuda_copy(&dst, &src, NULL, &err));
    CHECK(standin_count_pools().mapped >= bytes);
    CUDA(cudaStreamSynchronize(cudaStreamLegacy));
    CHECK(standin_count_pools().mapped <= 64 << 20);
    CUDA(cudaFree(dst.data));
}
#endif
