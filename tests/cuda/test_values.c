/* dlx_cuda_copy writes what dlx_copy does. */
#include "buffers.h"

static void check_random_copy(dlx_device to, dlx_device from, int64_t most_bytes) {
    dlx_view dst, src;
    random_pair(&dst, &src, 1 + random_below(most_bytes));
    check_copy(to, dst, from, src);
}

/* Two by two of the matrix, with those axes in the other order in the source. */
static void check_batch(dlx_view src) {
    dlx_view dst = row_major(src.dtype, src.shape[0], src.shape[1]);
    const int64_t gap = dlx_numel(&src) / 8 * 16;
    dst.ndim = src.ndim = 4;
    for (int axis = 2; axis < 4; axis++) {
        dst.shape[axis] = src.shape[axis] = 2;
        dst.strides[axis] = gap << (axis - 2);
        src.strides[axis] = gap << (3 - axis);
    }
    check_copy(gpu0, dst, gpu0, src);
}

/* Three loops, none of which can be fused, with a gap after each element of the source. */
static void check_spaced(dlx_dtype dtype, int64_t planes, int64_t rows, int64_t columns) {
    const dlx_view dst = {.device = cpu,
                          .dtype = dtype,
                          .ndim = 3,
                          .shape = {planes, rows, columns},
                          .strides = {rows * columns, columns, 1}};
    dlx_view src = dst;
    src.strides[2] = 2;
    src.strides[1] = 2 * columns + 1;
    src.strides[0] = -(rows * src.strides[1] + 3);
    check_copy(gpu0, dst, gpu0, src);
}

/* Scans `count` bools with gaps between them, of which the one at `bad` has a 2; -1: none has. */
static void check_scan(dlx_dtype dtype, int64_t count, int64_t bad) {
    const dlx_needs needs = {.clean_bools = true};
    buffer b = buffer_new(gpu0, matrix(dtype, 1, count, 0, 2));
    uint8_t *first = b.mirror + b.view.byte_offset;
    memset(b.mirror, 2, b.size);
    for (int64_t at = 0; at < count; at++) memset(first + 2 * at * dtype.lanes, 1, dtype.lanes);
    if (bad >= 0) first[2 * bad * dtype.lanes + random_below(dtype.lanes)] = 2;
    buffer_upload(&b);
    dlx_tensor tensor = buffer_tensor(&b);
    OK(dlx_cuda_conform(&tensor, &needs, NULL, NULL, &err));
    CHECK(tensor.copy_reasons == (bad >= 0 ? DLX_REASON_BOOL_VALUES : 0));
    dlx_release(&tensor);
    buffer_free(&b);
}

/* A thread of a strided kernel makes its stores in batches of 8, 4 and 1. With these counts, some
 * threads have 3 or 4 stores to make, and some 12 or 13 where the elements are narrow. */
static void check_store_counts(dlx_dtype dtype) {
    const int64_t threads = 256;
    for (int64_t count = 3 * threads + 101; count < 13 * threads; count += 9 * threads) {
        check_copy(gpu0, row_major(dtype, 1, count), gpu0, matrix(dtype, 1, count, 0, 2));
        check_copy(gpu0, row_major(dtype, 4, count - 1), gpu0,
                   matrix(dtype, 4, count - 1, 2 * count, 2));
        check_copy(gpu0, row_major(dtype, 1, count * 2), gpu0, matrix(dtype, 1, count * 2, 0, 2));
        if (dtype.code == DLX_DTYPE_BOOL) check_scan(dtype, count, count - 1);
    }
    check_spaced(dtype, 3, 5, 8);
    check_spaced(dtype, 3, 5, 7);
}

/* Each family of kernels, over more than one block, with an edge on every side. */
static void check_usual_layouts(dlx_dtype dtype) {
    const int64_t wide = INT64_C(40000) / (dtype.bits / 8) / dtype.lanes / 32 * 32;
    const int64_t side = dtype.bits * dtype.lanes <= 16 ? 256 : 128;
    const dlx_view sources[] = {
        column_major(dtype, side - 16, side),     column_major(dtype, side - 17, side - 15),
        column_major(dtype, wide / 2, 3),         column_major(dtype, 16, wide / 16),
        matrix(dtype, 2, wide / 2, wide / 2, -1), matrix(dtype, wide / 2, 3, 3, -1),
        matrix(dtype, 2, wide / 8, wide, 2),      matrix(dtype, 3, 1001, 0, 3)};
    for (int at = 0; at < LENGTH(sources); at++)
        check_copy(gpu0, row_major(dtype, sources[at].shape[0], sources[at].shape[1]), gpu0,
                   sources[at]);
    check_copy(gpu0, matrix(dtype, 3, 3001, 3003, 1), gpu0, column_major(dtype, 3, 3001));
    check_copy(gpu0, matrix(dtype, 5, 1001, 2003, 2), gpu0, row_major(dtype, 5, 1001));
    check_copy(gpu0, row_major(dtype, 4, 800), gpu0, matrix(dtype, 4, 800, 800, -1));
    check_store_counts(dtype);
    check_batch(column_major(dtype, side / 2, side / 2));
    check_batch(column_major(dtype, 63, 65));
    check_batch(matrix(dtype, 16, 128, 1, 32));
}

TEST(test_usual_layouts_match_the_cpu_and_run_every_instruction) {
    need_kernels();
    for (uint16_t lanes = 1; lanes <= 16; lanes *= 2) {
        check_usual_layouts((dlx_dtype){DLX_DTYPE_UINT, 8, lanes});
        check_usual_layouts((dlx_dtype){DLX_DTYPE_BOOL, 8, lanes});
    }
#ifdef STANDIN
    if (standin_unexecuted() != NULL) fail(__FILE__, __LINE__, "never ran", standin_unexecuted());
#endif
}

static dlx_dtype random_unit(int sizes) {
    const uint8_t code = random_below(3) == 0 ? DLX_DTYPE_BOOL : DLX_DTYPE_UINT;
    return (dlx_dtype){code, 8, (uint16_t)(1 << random_below(sizes))};
}

/* The threads jump along the long loop. Where it is not the outermost, odd counts make its slabs
 * start in the middle of a warp. */
TEST(test_a_source_with_gaps_is_copied_whichever_loop_is_long) {
    need_kernels();
    for (int round = 0; round < rounds(150); round++) {
        int64_t counts[3] = {1 + random_below(5), 1 + random_below(5), 1 + random_below(8)};
        counts[round % 3] = 1 + random_below(round % 2 ? 3000 : 600);
        check_spaced(random_unit(5), counts[0], counts[1], counts[2]);
    }
}

TEST(test_a_scan_finds_a_bad_byte_in_any_of_a_threads_loads) {
    need_kernels();
    for (int round = 0; round < rounds(100); round++) {
        const dlx_dtype dtype = {DLX_DTYPE_BOOL, 8, (uint16_t)(1 << round % 5)};
        const int64_t count = 1 + random_below(10000);
        check_scan(dtype, count, round % 4 == 0 ? -1 : random_below(count));
    }
}

/* The box kernel stores the aligned words of a line whole, and its edges element by element. */
TEST(test_narrow_elements_reach_rows_of_any_alignment) {
    need_kernels();
    for (int round = 0; round < rounds(200); round++) {
        const dlx_dtype dtype = random_unit(2);
        const int64_t columns = 60 + random_below(round % 4 == 0 ? 2500 : 300);
        const int64_t rows = 1 + random_below(70000 / columns);
        const dlx_view sources[] = {column_major(dtype, rows, columns),
                                    matrix(dtype, rows, columns, columns + 3, 1),
                                    matrix(dtype, rows, columns, columns, -1)};
        dlx_view dst = matrix(dtype, rows, columns, columns + random_below(4), 1);
        dst.byte_offset = (uint64_t)random_below(4) * dtype.lanes;
        check_copy(gpu0, dst, gpu0, sources[round % 3]);
    }
}

/* With 128 rows, a box is 192 bytes wide. So the last box has lines of 1 to 7 bytes, some of which
 * hold no aligned word. */
TEST(test_a_last_box_narrower_than_a_word_is_copied) {
    need_kernels();
    for (int64_t columns = 385; columns < 392; columns++)
        check_copy(gpu0, matrix(uint8, 128, columns, 401, 1), gpu0,
                   matrix(uint8, 128, columns, 1, 131));
}

TEST(test_interleaved_channels_reach_a_destination_of_any_alignment) {
    need_kernels();
    for (int round = 0; round < rounds(60); round++) {
        const dlx_dtype dtype = random_unit(2);
        const int64_t channels = 2 + random_below(12), rows = 1 + random_below(60000 / channels);
        dlx_view dst = row_major(dtype, rows, channels);
        dst.byte_offset = (uint64_t)random_below(4) * dtype.lanes;
        check_copy(gpu0, dst, gpu0,
                   round % 2 ? column_major(dtype, rows, channels)
                             : matrix(dtype, rows, channels, -channels, 1));
    }
}

TEST(test_random_views_on_one_gpu_match_the_cpu) {
    need_kernels();
    for (int round = 0; round < rounds(700); round++)
        check_random_copy(gpu0, gpu0, round % 4 == 0 ? 150000 : 20000);
}

TEST(test_random_views_between_any_two_places_match_the_cpu) {
    need_kernels();
    for (int round = 0; round < rounds(700); round++) {
        const dlx_device to = random_device();
        check_random_copy(to, random_device(), 5000);
    }
}

TEST(test_a_copy_too_large_for_one_launch_is_split) {
    need_kernels();
    for (int round = 0; round < rounds(100); round++) {
        most_steps = 300 + random_below(round % 2 ? 300 : 10000);
        check_random_copy(gpu0, gpu0, 20000);
    }
    const long before = COUNT(launches);
    most_steps = 1000;
    check_copy(gpu0, row_major(float32, 50, 100), gpu0, column_major(float32, 50, 100));
    CHECK_COUNT(launches, before + 5);
}

TEST(test_the_odd_end_of_a_long_axis_is_copied_too) {
    need_kernels();
    check_copy(gpu0, row_major(boolean, 1, 70001), gpu0, row_major(uint8, 1, 70001));
    check_copy(gpu0, row_major(uint8, 70001, 3), gpu0, column_major(uint8, 70001, 3));
    CHECK_COUNT(launches, 4);
}

TEST(test_overlapping_views_give_the_result_of_a_temporary) {
    need_kernels();
    for (int round = 0; round < rounds(200); round++) {
        dlx_view dst, src;
        random_pair(&dst, &src, 3000);
        buffer sizes[2] = {buffer_new(cpu, dst), buffer_new(cpu, src)};
        const size_t size = sizes[0].size > sizes[1].size ? sizes[0].size : sizes[1].size;
        buffer both = buffer_new(round % 2 ? gpu0 : managed, row_major(uint8, 1, (int64_t)size));
        dst = sizes[0].view;
        src = sizes[1].view;
        dst.data = src.data = both.memory;
        dst.device = src.device = both.view.device;
        /* Managed memory may also come labelled as the CPU's. */
        if (round % 4 == 0) (round % 8 ? &dst : &src)->device = cpu;
        OK(dlx_cuda_copy(&dst, &src, NULL, &err));
        CUDA(cudaStreamSynchronize(cudaStreamLegacy));
        dst = mirrored(&both, dst);
        src = mirrored(&both, src);
        OK(dlx_copy(&dst, &src, NULL, &err));
        CHECK(buffer_is_right(&both));
        buffer_free(&both);
        buffer_free(&sizes[0]);
        buffer_free(&sizes[1]);
    }
}

TEST(test_three_odd_axes_are_reversed) {
    need_kernels();
    const dlx_view dst = {.device = cpu,
                          .dtype = float32,
                          .ndim = 3,
                          .shape = {101, 30, 21},
                          .strides = {630, 21, 1}};
    dlx_view src = dst;
    src.strides[0] = 1, src.strides[1] = 101, src.strides[2] = 3030;
    check_copy(gpu0, dst, gpu0, src);
}

TEST(test_the_highest_rank_and_many_short_axes_are_copied) {
    need_kernels();
    dlx_view dst = {.device = cpu, .dtype = float32, .ndim = DLX_MAX_NDIM}, src = dst;
    for (int axis = 0; axis < DLX_MAX_NDIM; axis++) {
        dst.shape[axis] = src.shape[axis] = axis % 5 == 0 ? 2 : 1;
        dst.strides[axis] = axis % 5 == 0 ? 1 << (12 - axis / 5) : INT64_MAX;
        src.strides[axis] = axis % 5 == 0 ? 1 << (axis / 5) : INT64_MIN;
    }
    check_copy(gpu0, dst, gpu0, src);
    check_copy(cpu, dst, gpu0, src);
}

TEST(test_offsets_beyond_32_bits_reach_their_elements) {
    need_kernels();
    const int64_t rows = 64, pitch = INT64_C(20) << 20; /* 5 GiB in all */
    void *memory = NULL;
    if (cudaMalloc(&memory, (size_t)(rows * pitch * 4)) != cudaSuccess) skip("needs 5 GiB");
    const int64_t widths[] = {64, 63, 2};
    for (int at = 0; at < LENGTH(widths); at++) {
        buffer in = buffer_new(gpu0, column_major(float32, rows, widths[at]));
        buffer out = buffer_new(gpu0, column_major(float32, rows, widths[at]));
        dlx_view far = matrix(float32, rows, widths[at], pitch, 1);
        uint32_t last = 0;
        far.data = memory;
        far.device = gpu0;
        OK(dlx_cuda_copy(&far, &in.view, NULL, &err));
        OK(dlx_cuda_copy(&out.view, &far, NULL, &err));
        /* Offsets that wrapped both ways would still make the round trip. */
        CUDA(cudaMemcpy(&last, (float *)memory + (rows - 1) * pitch, 4, cudaMemcpyDefault));
        CHECK(memcmp(&last, in.mirror + in.view.byte_offset + (rows - 1) * 4, 4) == 0);
        expect_copy(&out, &in);
        CHECK(buffer_is_right(&out));
        buffer_free(&in);
        buffer_free(&out);
    }
    CUDA(cudaFree(memory));
}

#ifndef STANDIN
TEST(test_more_elements_than_31_bits_count_are_copied) {
    need_kernels();
    size_t available = 0, total = 0;
    CUDA(cudaMemGetInfo(&available, &total));
    if (available < (size_t)16 << 30) skip("needs a large machine");
    check_copy(gpu0, row_major(uint8, 46400, 46416), gpu0, column_major(uint8, 46400, 46416));
}
#endif

TEST(test_plain_copies_need_no_kernel_between_any_two_places) {
    const dlx_device places[] = {cpu, pinned, managed, gpu0, gpu1};
    const int count = gpu_count() > 1 ? 5 : 4;
    for (int pair = 0; pair < count * count; pair++) {
        const dlx_view backwards = matrix(float32, 7, 9, -1, -7);
        check_copy(places[pair / count], backwards, places[pair % count], backwards);
    }
    CHECK_COUNT(launches, 0);
    CHECK_COUNT(libraries, 0);
}

TEST(test_long_rows_cross_to_the_host_and_back_without_a_kernel) {
    check_copy(gpu0, matrix(float32, 5, 200, 256, 1), cpu, matrix(float32, 5, 200, 203, 1));
    check_copy(pinned, matrix(float32, 5, 200, 201, 1), gpu0, row_major(float32, 5, 200));
    CHECK_COUNT(pitched_copies, 2);
    CHECK_COUNT(launches, 0);
}

TEST(test_sub_byte_elements_move_where_they_make_whole_bytes) {
    need_kernels();
    const dlx_dtype float4 = {DLX_DTYPE_FLOAT4_E2M1FN, 4, 1};
    dlx_view padded[2] = {row_major(float4, 5, 7), column_major(float4, 5, 7)};
    padded[0].flags = padded[1].flags = DLX_FLAG_SUBBYTE_PADDED;
    check_copy(gpu0, padded[0], gpu0, padded[1]);
    check_copy(gpu0, row_major(float4, 5, 6), cpu, row_major(float4, 5, 6));
    check_copy(gpu0, matrix(float4, 5, 6, -6, 1), gpu0, matrix(float4, 5, 6, 10, 1));
}

TEST(test_cuda_11_says_that_it_has_no_kernels) {
    if (CUDART_VERSION >= 12000) skip("is about CUDA 11");
    buffer dst = buffer_new(gpu0, row_major(float32, 5, 2));
    buffer src = buffer_new(pinned, column_major(float32, 5, 2));
    FAILS(DLX_ERROR_UNSUPPORTED, "need CUDA 12.0", dlx_cuda_init(0, &err));
    FAILS(DLX_ERROR_UNSUPPORTED, "need CUDA 12.0", dlx_cuda_copy(&dst.view, &src.view, NULL, &err));
    CHECK(buffer_is_right(&dst));
    buffer_free(&dst);
    buffer_free(&src);
}

#ifdef STANDIN
TEST(test_a_pitch_beyond_the_limit_goes_through_a_dense_buffer) {
    standin_set_attribute(cudaDevAttrMaxPitch, 1000);
    check_copy(gpu0, row_major(float32, 5, 200), cpu, matrix(float32, 5, 200, 251, 1));
    check_copy(cpu, matrix(float32, 5, 200, 251, 1), gpu0, row_major(float32, 5, 200));
    CHECK_COUNT(pitched_copies, 0);
}

TEST(test_a_gpu_without_memory_pools_gets_the_same_results) {
    need_kernels();
    standin_set_attribute(cudaDevAttrMemoryPoolsSupported, 0);
    for (int round = 0; round < rounds(100); round++) {
        const dlx_device to = random_device();
        check_random_copy(to, random_device(), 1000);
    }
}

TEST(test_dense_views_are_rearranged_on_the_gpu_and_never_by_the_host) {
    need_kernels();
    const dlx_device routes[][2] = {{gpu0, cpu}, {cpu, gpu0}, {gpu0, gpu0}, {gpu1, gpu0}};
    for (int at = 0; at < LENGTH(routes); at++) {
        check_copy(routes[at][0], row_major(float32, 5, 7), routes[at][1],
                   column_major(float32, 5, 7));
        CHECK_COUNT(launches, at + 1);
    }
    CHECK_COUNT(peer_copies, 1);
}
#endif
