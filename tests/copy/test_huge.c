/* More elements than 32 bits count. It takes 9 GB of memory, and is skipped on smaller machines. */
#define _DEFAULT_SOURCE
#include "trial.h"

#include <string.h>
#include <unistd.h>

enum { ROWS = 65539, COLUMNS = 65543, PERIOD = 251 };

TEST(test_a_transpose_and_a_reversal_above_2_to_the_32_elements_are_right) {
    if (SIZE_MAX <= UINT32_MAX ||
        sysconf(_SC_PHYS_PAGES) * (int64_t)sysconf(_SC_PAGESIZE) < INT64_C(12000000000))
        skip();
    const int64_t shape[] = {ROWS, COLUMNS};
    const dlx_dtype uint8 = dlx_dtype_of(DLX_DTYPE_UINT, 8);
    dlx_tensor first;
    dlx_tensor second;
    assert_int_equal(dlx_allocate(&first, uint8, 2, shape, NULL, NULL), DLX_OK);
    assert_int_equal(dlx_allocate(&second, uint8, 2, shape, NULL, NULL), DLX_OK);
    unsigned char *in = dlx_data(&first.view);
    const unsigned char *out = dlx_data(&second.view);

    /* Element (row, column) is (3 * column + row) % PERIOD. */
    static unsigned char ones[ROWS + PERIOD];
    static unsigned char threes[PERIOD][COLUMNS];
    for (int i = 0; i < ROWS + PERIOD; i++) ones[i] = (unsigned char)(i % PERIOD);
    for (int row = 0; row < PERIOD; row++)
        for (int i = 0; i < COLUMNS; i++) threes[row][i] = (unsigned char)((3 * i + row) % PERIOD);
    for (int64_t column = 0; column < COLUMNS; column++)
        memcpy(in + column * ROWS, ones + 3 * column % PERIOD, ROWS);
    dlx_view column_major = first.view;
    column_major.strides[0] = 1;
    column_major.strides[1] = ROWS;
    assert_int_equal(dlx_copy(&second.view, &column_major, NULL, NULL), DLX_OK);
    for (int64_t row = 0; row < ROWS; row++)
        assert_int_equal(memcmp(out + row * COLUMNS, threes[row % PERIOD], COLUMNS), 0);

    /* With both axes flipped, it is one loop of all the elements. */
    assert_int_equal(dlx_flip(&second.view, 0, NULL), DLX_OK);
    assert_int_equal(dlx_flip(&second.view, 1, NULL), DLX_OK);
    assert_int_equal(dlx_copy(&first.view, &second.view, NULL, NULL), DLX_OK);
    const int64_t count = (int64_t)ROWS * COLUMNS;
    for (int64_t i = 0; i < count; i += 1021) assert_int_equal(in[i], out[count - 1 - i]);
    assert_int_equal(in[count - 1], out[0]);
    dlx_release(&first);
    dlx_release(&second);
}

int run_huge_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_transpose_and_a_reversal_above_2_to_the_32_elements_are_right),
    };
    return cmocka_run_group_tests_name("huge", tests, NULL, NULL);
}
