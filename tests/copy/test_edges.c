/* Every kernel at every edge size and misalignment. */
#define _DEFAULT_SOURCE
#include "trial.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const int kernel_sizes[] = {1, 2, 4, 8, 16};

static void sweep(trial copy) {
    if (!thinned_out()) run_trial(copy);
}

TEST(test_transposes_are_right_at_every_edge) {
    for (int i = 0; i < COUNT_OF(kernel_sizes); i++) {
        const int size = kernel_sizes[i];
        for (int rows = 1; rows <= 32 / size + 3; rows++)
            for (int columns = 1; columns <= 64 / size + 3; columns++)
                sweep(transpose_trial(size, rows, columns));
    }
}

TEST(test_long_transposes_are_right_at_every_edge) {
    static const int sizes[] = {1, 2, 3, 4, 8, 16, 24, 64};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        for (int edge = 0; edge < 34; edge++) {
            sweep(transpose_trial(sizes[i], 65 + edge, 17 + edge));
            sweep(transpose_trial(sizes[i], 66 + edge % 5, 1100 / sizes[i] + 17 + edge));
        }
    }
}

TEST(test_transposes_of_odd_sizes_are_right_at_every_edge) {
    for (int size = 3; size < 16; size++) {
        if (size == 4 || size == 8) continue;
        for (int64_t rows = 1; rows <= 48 / size + 3; rows++) {
            for (int64_t columns = 1; columns <= 72 / size + 3; columns++) {
                sweep((trial){size, 3, {5, rows, columns}, .from = {rows * columns, 1, rows}});
                sweep((trial){size, 2, {rows + 60, columns}, .from = {-1, rows + 60}});
            }
        }
    }
}

/* Each side is two loops, so its offsets are listed. The longer sides are cut into parts. */
TEST(test_matrices_of_short_axes_are_right_at_every_edge) {
    static const int sizes[] = {1, 2, 3, 4, 8, 16, 40};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        for (int64_t n = 2; n <= 19; n++) {
            for (int64_t m = 3; m < 140; m += 2 * m + n % 3) {
                sweep((trial){sizes[i], 4, {n, 5, m, 3}, .from = {1, n, 5 * n, 5 * n * m}});
                sweep((trial){sizes[i], 4, {3, m, 2, n}, .from = {1, -3, 3 * m, -6 * m}});
                sweep((trial){sizes[i], 3, {n, m, 7}, .from = {1, n, n * m}});
            }
        }
    }
}

/* Padded loads and stores reach into the next layer, but never beyond the last, or into a gap. */
TEST(test_layers_of_small_matrices_are_right_at_every_edge) {
    for (int size = 1; size <= 8; size *= 2) {
        for (int64_t rows = 2; rows <= 16 / size + 2; rows++) {
            for (int64_t columns = 2; columns <= 16 / size + 2; columns++) {
                const int64_t layer = rows * columns;
                const int64_t layers = rows == columns ? 17000 / layer / size : 2 + layer % 7;
                trial copy = {size, 3, {layers, columns, rows}, .from = {layer, 1, columns}};
                sweep(copy);
                copy.from[0] = layer % 2 == 0 ? -layer : layer + 1;
                sweep(copy);
                sweep((trial){
                    size, 3, {3, columns, rows}, {layer, 1, columns}, .to = {layer + 1, rows, 1}});
            }
        }
    }
}

TEST(test_splats_are_right_at_every_length) {
    for (int i = 0; i < COUNT_OF(kernel_sizes); i++) {
        for (int64_t length = 1; length <= 1200 / kernel_sizes[i]; length += 1 + length / 20) {
            sweep((trial){kernel_sizes[i], 2, {70, length}, .from = {1, 0}});
            sweep((trial){kernel_sizes[i], 2, {7, length}, {-3, 0}, .to = {length + 1, 1}});
            sweep((trial){kernel_sizes[i], 2, {3, 9 * length}, .from = {1, 0}, .to_offset = 1});
        }
    }
}

TEST(test_sources_with_short_gaps_are_right_for_every_step) {
    for (int size = 1; size <= 8; size++) {
        for (int64_t step = 2; step * size <= 40; step++) {
            for (int64_t length = 63; length < 200; length += 33) {
                sweep((trial){size, 1, {length}, .from = {step}});
                sweep((trial){size, 2, {3, length}, .from = {step * length + 1, -step}});
                sweep((trial){size, 2, {length, 3}, .from = {step + 2, -1}});
                sweep((trial){size, 2, {2, length}, .from = {1, step + 1}});
            }
        }
    }
}

TEST(test_lists_are_right_for_every_size_and_rest) {
    for (int size = 1; size <= 34; size++) {
        for (int64_t rows = 33; rows < 37; rows++) {
            sweep((trial){size, 2, {rows, 2}, {2, 1}, {5, 2}, .bools = rows == 33});
            sweep((trial){size, 2, {rows, 263 + rows}, {1, rows}, .to = {700, 2}});
        }
    }
}

TEST(test_elements_of_every_size_are_moved_whole) {
    for (int size = 1; size <= 130; size++) sweep(transpose_trial(size, 11, 7));
    for (int size = 2040; size <= 2200; size += 8) sweep(transpose_trial(size, 3, 2));
}

TEST(test_reversals_and_steps_are_right_at_every_length) {
    static const int strides[] = {-1, 2, -3, 0};
    for (int i = 0; i < COUNT_OF(kernel_sizes); i++)
        for (int length = 1; length <= 100; length++)
            for (int j = 0; j < COUNT_OF(strides); j++)
                sweep(
                    (trial){kernel_sizes[i], 1, {length}, {strides[j]}, .bools = length % 3 == 0});
}

TEST(test_short_axes_are_right_for_every_number_of_channels) {
    for (int i = 0; i < COUNT_OF(kernel_sizes); i++) {
        const int size = kernel_sizes[i];
        for (int64_t n = 2; n <= 18; n++) {
            for (int64_t pixels = 30; pixels < 700; pixels += 97) {
                sweep(transpose_trial(size, pixels, n));
                sweep(transpose_trial(size, n, pixels));
                sweep((trial){size, 2, {pixels, n}, .from = {n, -1}});
                sweep((trial){size, 2, {pixels, n}, .from = {-n, 1}});
                sweep((trial){size, 2, {pixels, n}, .from = {-1, pixels}});
                sweep((trial){size, 2, {pixels, n}, .from = {1, 0}});
                sweep((trial){size, 2, {pixels, n}, .from = {n, -1}, .to = {n + 1, 1}});
            }
        }
    }
}

/* A padded load or store must stop at a gap, and at the end of each image. */
TEST(test_padding_stays_within_pixels_that_follow_each_other) {
    for (int size = 1; size <= 4; size *= 2) {
        for (int64_t n = 2; n * size <= 25; n++) {
            for (int64_t pixels = 33; pixels < 300; pixels += 131) {
                const int64_t image = n * pixels;
                sweep((trial){size, 3, {2, n, pixels}, .from = {image + 1, 1, n}});
                sweep((trial){size, 2, {n, pixels}, .from = {1, n + 1}});
                sweep((trial){size, 2, {n, pixels}, .from = {1, -n}});
                sweep(
                    (trial){size, 3, {2, pixels, n}, {image, 1, pixels}, .to = {image + 1, n, 1}});
                sweep((trial){size, 2, {pixels, n}, {1, pixels}, .to = {n + 1, 1}});
            }
        }
    }
}

/* Patches of an image in planes: the pattern is made for one strip of the many. */
TEST(test_patterns_are_right_for_many_strips) {
    for (int size = 1; size <= 8; size *= 2)
        for (int64_t patches = 5; patches < 80; patches += 31)
            for (int64_t side = 15; side < 50; side += 17)
                sweep((trial){size,
                              4,
                              {patches, 3, side, 3},
                              .from = {side, patches * side, 1, 3 * patches * side}});
}

/* With AVX-512, a row goes backward if the destination is a little further into its page. */
TEST(test_patterns_are_right_at_every_distance_between_the_sides) {
    for (int offset = 0; offset <= 320; offset += 5) {
        sweep((trial){1, 2, {1500, 3}, .from = {3, -1}, .to_offset = offset});
        sweep((trial){2, 2, {900, 4}, .from = {4, -1}, .from_offset = offset});
    }
}

TEST(test_every_misalignment_of_either_side_is_right) {
    const trial kinds[] = {
        transpose_trial(4, 20, 64),          transpose_trial(4, 66, 272),
        transpose_trial(1, 66, 1088),        transpose_trial(8, 67, 131),
        transpose_trial(2, 9, 700),          {2, 1, {900}, .from = {-1}},
        {1, 2, {700, 3}, .from = {3, -1}},   {1, 1, {5000}, .from = {1}},
        {1, 1, {300}, {1}, .bools = true},   transpose_trial(4, 131, 112),
        transpose_trial(16, 29, 28),         transpose_trial(1, 3, 704),
        {6, 2, {5, 230}, .from = {230, -1}}, {4, 2, {9, 70}, .from = {1, 0}},
        transpose_trial(200, 9, 3),
    };
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        for (int offset = 0; offset < 64; offset++) {
            trial copy = kinds[i];
            copy.to_offset = offset;
            copy.from_offset = offset * 37 % 64;
            sweep(copy);
        }
    }
}

TEST(test_bools_are_normalised_at_every_length) {
    for (int length = 1; length <= 200; length++)
        sweep((trial){1, 1, {length}, {1}, .bools = true});
}

/* Tiles of bools go through the buffer, which is written out in one piece. That would overwrite
 * the gaps here, so the planner must choose another route. */
TEST(test_the_gaps_between_rows_of_bools_are_not_written) {
    for (int64_t width = 2; width <= 64; width++)
        sweep((trial){1, 2, {300, width}, {1, 300}, {width + 3, 1}, .bools = true});
}

/* With many strips, each has only a small part of the buffer. The short last tile of a row stays
 * there, and the first tile of the next row must still fit behind it. */
TEST(test_the_buffer_has_room_after_a_tile_of_any_length) {
    for (int64_t length = 200; length < 460; length += 3)
        for (int64_t strips = 40; strips <= 64; strips += 12)
            sweep((trial){
                1, 3, {strips, 3, length}, {1, strips * length + 1, strips}, .bools = true});
}

TEST(test_random_views_are_right) {
    for (int i = 0; i < 2500; i++) sweep(random_trial(i % 25 == 0 ? 150000 : 4000));
}

/* Rows of the source end or start at inaccessible pages, so reading into a gap would crash. */
TEST(test_no_gap_between_source_rows_is_read) {
    enum { ROWS = 70 };
    const int64_t page = sysconf(_SC_PAGESIZE);
    unsigned char *comb = map_guarded((size_t)(2 * page * ROWS));
    assert_non_null(comb);
    for (int64_t row = 0; row < ROWS; row++) {
        for (int64_t i = 0; i < page; i++) comb[2 * row * page + i] = (unsigned char)(row + 7 * i);
        assert_int_equal(mprotect(comb + (2 * row + 1) * page, (size_t)page, PROT_NONE), 0);
    }
    static unsigned char out[ROWS * 100];
    for (int way = 0; way < 16 * library_isa_count(); way++) {
        library_force_isa(way / 16);
        library_force_large((way & 1) != 0);
        for (int64_t width = 1; width <= 100; width += 1 + width / 20) {
            const int64_t step = (way & 2) != 0 ? -1 : 1;
            unsigned char *first = comb + ((way & 4) != 0 ? page - width : 0);
            const int64_t shape[] = {(way & 8) != 0 ? ROWS : 3, width};
            const int64_t from[] = {2 * page, step};
            const int64_t to[] = {1, shape[0]};
            const dlx_dtype uint8 = dlx_dtype_of(DLX_DTYPE_UINT, 8);
            dlx_view src;
            dlx_view dst;
            if (step < 0) first += width - 1;
            assert_int_equal(dlx_view_init(&src, first, uint8, 2, shape, from, NULL), DLX_OK);
            assert_int_equal(dlx_view_init(&dst, out, uint8, 2, shape, to, NULL), DLX_OK);
            assert_int_equal(dlx_copy(&dst, &src, NULL, NULL), DLX_OK);
            for (int64_t i = 0; i < shape[0] * width; i++)
                assert_int_equal(out[i], first[i % shape[0] * 2 * page + i / shape[0] * step]);
        }
    }
    library_force_isa(-1);
    library_force_large(false);
    unmap_guarded(comb, (size_t)(2 * page * ROWS));
}

static bool scans_clean(unsigned char *bytes, int64_t length) {
    const dlx_needs needs = {.clean_bools = true, .copy = DLX_COPY_NEVER};
    dlx_tensor tensor = DLX_ZERO;
    assert_int_equal(
        dlx_view_init(&tensor.view, bytes, dlx_dtype_of(DLX_DTYPE_BOOL, 8), 1, &length, NULL, NULL),
        DLX_OK);
    return dlx_conform(&tensor, &needs, NULL, NULL) == DLX_OK;
}

TEST(test_a_scan_finds_a_bad_byte_anywhere_and_reads_no_further) {
    enum { SIZE = 65536 };
    unsigned char *memory = map_guarded(SIZE);
    assert_non_null(memory);
    memset(memory, 1, SIZE);
    for (int isa = 0; isa < library_isa_count(); isa++) {
        library_force_isa(isa);
        for (int64_t length = 1; length < SIZE; length += length < 100 ? 1 : 20001) {
            unsigned char *bytes = memory + SIZE - length;
            assert_true(scans_clean(memory, length) && scans_clean(bytes, length));
            for (int64_t at = length - 1; at >= 0; at -= 1 + length / 100) {
                bytes[at] = (unsigned char)(2 << at % 7);
                assert_false(scans_clean(bytes, length));
                bytes[at] = 1;
            }
        }
    }
    library_force_isa(-1);
    unmap_guarded(memory, SIZE);
}

int run_edge_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_transposes_are_right_at_every_edge),
        cmocka_unit_test(test_long_transposes_are_right_at_every_edge),
        cmocka_unit_test(test_transposes_of_odd_sizes_are_right_at_every_edge),
        cmocka_unit_test(test_matrices_of_short_axes_are_right_at_every_edge),
        cmocka_unit_test(test_layers_of_small_matrices_are_right_at_every_edge),
        cmocka_unit_test(test_splats_are_right_at_every_length),
        cmocka_unit_test(test_sources_with_short_gaps_are_right_for_every_step),
        cmocka_unit_test(test_lists_are_right_for_every_size_and_rest),
        cmocka_unit_test(test_elements_of_every_size_are_moved_whole),
        cmocka_unit_test(test_reversals_and_steps_are_right_at_every_length),
        cmocka_unit_test(test_short_axes_are_right_for_every_number_of_channels),
        cmocka_unit_test(test_padding_stays_within_pixels_that_follow_each_other),
        cmocka_unit_test(test_patterns_are_right_for_many_strips),
        cmocka_unit_test(test_patterns_are_right_at_every_distance_between_the_sides),
        cmocka_unit_test(test_every_misalignment_of_either_side_is_right),
        cmocka_unit_test(test_bools_are_normalised_at_every_length),
        cmocka_unit_test(test_the_gaps_between_rows_of_bools_are_not_written),
        cmocka_unit_test(test_the_buffer_has_room_after_a_tile_of_any_length),
        cmocka_unit_test(test_random_views_are_right),
        cmocka_unit_test(test_no_gap_between_source_rows_is_read),
        cmocka_unit_test(test_a_scan_finds_a_bad_byte_anywhere_and_reads_no_further),
    };
    return cmocka_run_group_tests_name("edges", tests, NULL, NULL);
}
