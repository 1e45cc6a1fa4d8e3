/* Every DLPack dtype through every path, and sub-byte elements against known bytes. */
#include "unit.h"

static const struct {
    dlx_dtype dtype;
    const char *name;
} dtypes[] = {{{kDLInt, 2, 1}, "int2"},
              {{kDLInt, 4, 1}, "int4"},
              {{kDLInt, 8, 1}, "int8"},
              {{kDLInt, 8, 4}, "int8x4"},
              {{kDLInt, 16, 1}, "int16"},
              {{kDLInt, 64, 1}, "int64"},
              {{kDLUInt, 1, 1}, "uint1"},
              {{kDLUInt, 32, 1}, "uint32"},
              {{kDLFloat, 16, 1}, "float16"},
              {{kDLFloat, 32, 3}, "float32x3"},
              {{kDLFloat, 64, 1}, "float64"},
              {{kDLOpaqueHandle, 64, 1}, "handle64"},
              {{kDLBfloat, 16, 1}, "bfloat16"},
              {{kDLComplex, 32, 1}, "complex32"},
              {{kDLComplex, 64, 1}, "complex64"},
              {{kDLComplex, 128, 1}, "complex128"},
              {{kDLBool, 8, 1}, "bool"},
              {{DLX_DTYPE_FLOAT8_E3M4, 8, 1}, "float8_e3m4"},
              {{DLX_DTYPE_FLOAT8_E4M3, 8, 1}, "float8_e4m3"},
              {{DLX_DTYPE_FLOAT8_E4M3B11FNUZ, 8, 1}, "float8_e4m3b11fnuz"},
              {{DLX_DTYPE_FLOAT8_E4M3FN, 8, 1}, "float8_e4m3fn"},
              {{DLX_DTYPE_FLOAT8_E4M3FNUZ, 8, 1}, "float8_e4m3fnuz"},
              {{DLX_DTYPE_FLOAT8_E5M2, 8, 1}, "float8_e5m2"},
              {{DLX_DTYPE_FLOAT8_E5M2FNUZ, 8, 1}, "float8_e5m2fnuz"},
              {{DLX_DTYPE_FLOAT8_E8M0FNU, 8, 1}, "float8_e8m0fnu"},
              {{DLX_DTYPE_FLOAT6_E2M3FN, 6, 1}, "float6_e2m3fn"},
              {{DLX_DTYPE_FLOAT6_E3M2FN, 6, 1}, "float6_e3m2fn"},
              {{DLX_DTYPE_FLOAT4_E2M1FN, 4, 1}, "float4_e2m1fn"},
              {{DLX_DTYPE_FLOAT4_E2M1FN, 4, 2}, "float4_e2m1fnx2"},
              {{DLX_DTYPE_BCOMPLEX, 32, 1}, "bcomplex32"},
              {{200, 16, 1}, "code200_16"}};

TEST(test_every_dtype_has_a_name_that_reads_back) {
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        char name[32];
        dlx_dtype read;
        assert_int_equal(dlx_dtype_name(name, sizeof name, dtypes[i].dtype),
                         strlen(dtypes[i].name));
        assert_string_equal(name, dtypes[i].name);
        assert_ok(dlx_parse_dtype(&read, name, &failure));
        assert_true(same_dtype(read, dtypes[i].dtype));
    }
    assert_true(same_dtype(dlx_dtype_of(DLX_DTYPE_BFLOAT, 16), DTYPE(BFLOAT, 16, 1)));
}

TEST(test_every_dtype_is_shared_transposed_reversed_and_broadcast) {
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        unsigned char *middle = arena() + ARENA_BYTES / 2;
        const dlx_dtype dtype = dtypes[i].dtype;
        const axes strides[] = {AXES(1, 9), AXES(-11, -1), AXES(0, 1), AXES(23, 2)};
        assert_conforms(make_view(middle, dtype, AXES(9, 11), NO_AXES), ROW_MAJOR, 0);
        for (size_t j = 0; j < COUNT_OF(strides); j++)
            assert_conforms(make_view(middle, dtype, AXES(9, 11), strides[j]), ROW_MAJOR,
                            DLX_REASON_LAYOUT);
    }
}

TEST(test_every_dtype_survives_both_kinds_of_struct) {
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        const dlx_view view = make_view(arena(), dtypes[i].dtype, AXES(3, 5), AXES(1, 3));
        producer source;
        DLManagedTensor *legacy;
        DLManagedTensorVersioned *versioned;
        produce(&source, &view);
        assert_ok(dlx_versioned_to_legacy(&legacy, &source.versioned, NULL, NULL, &failure));
        assert_ok(dlx_legacy_to_versioned(&versioned, legacy, NULL, NULL, &failure));
        const dlx_view result = view_of_versioned(versioned);
        assert_true(same_view(&result, &view));
        dlx_delete_versioned(versioned);
    }
}

TEST(test_packed_bytes_round_up_once_and_padded_ones_for_each_element) {
    dlx_view view = make_view(NULL, DTYPE(FLOAT6_E2M3FN, 6, 1), AXES(7), NO_AXES);
    assert_int_equal(dlx_nbytes(&view), 6);
    view.flags = DLX_FLAG_SUBBYTE_PADDED;
    assert_int_equal(dlx_nbytes(&view), 7);
    view.dtype = DTYPE(INT, 4, 3);
    assert_int_equal(dlx_nbytes(&view), 14);
}

static void assert_converts(dlx_view view, const dlx_needs *needs, const char *bytes, size_t size) {
    dlx_tensor tensor = {.view = view};
    assert_ok(dlx_conform(&tensor, needs, NULL, &failure));
    assert_int_equal(tensor.copy_reasons, DLX_REASON_PACKING);
    assert_int_equal(tensor.view.flags & DLX_FLAG_SUBBYTE_PADDED,
                     needs->padded ? DLX_FLAG_SUBBYTE_PADDED : 0);
    assert_int_equal(dlx_nbytes(&tensor.view), size);
    assert_memory_equal(tensor.view.data, bytes, size);
    dlx_release(&tensor);
}

TEST(test_packing_fills_bytes_from_the_low_bits_up_and_drops_the_padding) {
    unsigned char padded[] = {0xF1, 0x02, 0xE3, 0x7F};
    dlx_view view = with_flags(make_view(padded, INT4, AXES(4), NO_AXES), DLX_FLAG_SUBBYTE_PADDED);
    assert_converts(view, NEEDS(.packed = true), "\x21\xF3", 2);
    view.dtype = DTYPE(FLOAT6_E3M2FN, 6, 1);
    assert_converts(view, NEEDS(.packed = true), "\xB1\x30\xFE", 3);
}

TEST(test_unpacking_writes_zeros_above_each_value) {
    unsigned char packed[] = {0xB1, 0x30, 0xFE};
    assert_converts(make_view(packed, INT4, AXES(5), NO_AXES), NEEDS(.padded = true),
                    "\x01\x0B\x00\x03\x0E", 5);
    assert_converts(make_view(packed, DTYPE(FLOAT6_E3M2FN, 6, 1), AXES(4), NO_AXES),
                    NEEDS(.padded = true), "\x31\x02\x23\x3F", 4);
}

TEST(test_a_copy_between_padded_views_takes_the_padding_along) {
    unsigned char from[] = {0xf9, 0xfe};
    unsigned char to[] = {0x55, 0x55};
    const dlx_view src =
        with_flags(make_view(from, INT4, AXES(2), NO_AXES), DLX_FLAG_SUBBYTE_PADDED);
    const dlx_view dst = with_flags(make_view(to, INT4, AXES(2), NO_AXES), DLX_FLAG_SUBBYTE_PADDED);
    assert_ok(dlx_copy(&dst, &src, NULL, &failure));
    assert_memory_equal(to, from, sizeof to);
}

TEST(test_the_spare_bits_of_a_packed_copy_are_zero) {
    unsigned char padded[] = {1, 2, 3};
    ledger book;
    const dlx_env env = ledger_open(&book);
    dlx_tensor tensor = {.view = make_view(padded, INT4, AXES(3), NO_AXES)};
    tensor.view.flags = DLX_FLAG_SUBBYTE_PADDED;
    assert_ok(dlx_conform(&tensor, NEEDS(.packed = true), &env, &failure));
    assert_memory_equal(tensor.view.data, "\x21\x03", 2);
    dlx_release(&tensor);
}

TEST(test_packing_is_kept_unless_the_other_is_asked_for) {
    const dlx_view packed = make_view(arena(), INT4, AXES(3, 5), AXES(1, 3));
    const dlx_view padded = with_flags(packed, DLX_FLAG_SUBBYTE_PADDED);
    assert_conforms(packed, NEEDS(.packed = true), 0);
    assert_conforms(padded, NEEDS(.padded = true), 0);
    assert_int_equal(assert_conforms(packed, ROW_MAJOR, DLX_REASON_LAYOUT).flags,
                     DLX_FLAG_IS_COPIED);
    assert_int_equal(assert_conforms(padded, ROW_MAJOR, DLX_REASON_LAYOUT).flags,
                     DLX_FLAG_IS_COPIED | DLX_FLAG_SUBBYTE_PADDED);
    assert_refused(padded, NEEDS(.packed = true, .copy = DLX_COPY_NEVER), DLX_ERROR_COPY_NEEDED,
                   "int4[3,5]|pack");
}

TEST(test_whole_bytes_count_as_both_packed_and_padded) {
    const dlx_view view = column_major_table();
    assert_conforms(view, NEEDS(.padded = true), 0);
    assert_conforms(with_flags(view, DLX_FLAG_SUBBYTE_PADDED), NEEDS(.packed = true), 0);
    assert_conforms(make_view(arena(), DTYPE(INT, 4, 2), AXES(3), NO_AXES), NEEDS(.padded = true),
                    0);
}

TEST(test_a_copy_keeps_the_other_bits_of_a_shared_byte) {
    unsigned char source[] = {0x21, 0x43};
    unsigned char target[] = {0xAB, 0xCD, 0xEF};
    const dlx_view from = make_view(source, INT4, AXES(3), NO_AXES);
    const dlx_view to = make_view(target + 2, INT4, AXES(3), AXES(-2));
    assert_ok(dlx_copy(&to, &from, NULL, &failure));
    assert_memory_equal(target, "\xA3\xC2\xE1", 3);
}

int run_dtypes_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_dtype_has_a_name_that_reads_back),
        cmocka_unit_test(test_every_dtype_is_shared_transposed_reversed_and_broadcast),
        cmocka_unit_test(test_every_dtype_survives_both_kinds_of_struct),
        cmocka_unit_test(test_packed_bytes_round_up_once_and_padded_ones_for_each_element),
        cmocka_unit_test(test_packing_fills_bytes_from_the_low_bits_up_and_drops_the_padding),
        cmocka_unit_test(test_unpacking_writes_zeros_above_each_value),
        cmocka_unit_test(test_a_copy_between_padded_views_takes_the_padding_along),
        cmocka_unit_test(test_the_spare_bits_of_a_packed_copy_are_zero),
        cmocka_unit_test(test_packing_is_kept_unless_the_other_is_asked_for),
        cmocka_unit_test(test_whole_bytes_count_as_both_packed_and_padded),
        cmocka_unit_test(test_a_copy_keeps_the_other_bits_of_a_shared_byte),
    };
    return cmocka_run_group_tests_name("dtypes", tests, NULL, NULL);
}
