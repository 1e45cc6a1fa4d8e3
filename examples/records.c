/* One field of packed, big-endian records, as a file or a network has them, becomes a tensor.
 *
 *     cc -O2 -I. examples/records.c -o records && ./records
 */
#define DLX_IMPLEMENTATION
#include "dlx.h"

#include <stdio.h>

/* Each record has 9 bytes: a tag, and then a big-endian float64. */
static dlx_status read_prices(dlx_tensor *out, unsigned char *records, int64_t count,
                              dlx_error *err) {
    const uint16_t one = 1;
    const int64_t record_size = 9;
    const dlx_owner borrowed = DLX_ZERO;
    const dlx_needs needs = {.layout = DLX_LAYOUT_ROW_MAJOR, .aligned_elements = true};
    const dlx_buffer prices = {
        .data = records + 1,
        .dtype = dlx_dtype_of(DLX_DTYPE_FLOAT, 64),
        .ndim = 1,
        .shape = &count,
        .byte_strides = &record_size,
        .swapped = *(const unsigned char *)&one == 1, /* this machine is little-endian */
    };
    return dlx_wrap_buffer(out, &prices, borrowed, &needs, NULL, err);
}

int main(void) {
    unsigned char records[3][9] = {{'a', 0x3f, 0xf8}, {'b', 0x40, 0x24}, {'c', 0xc0, 0x00}};
    dlx_tensor tensor;
    dlx_error err;
    if (read_prices(&tensor, (unsigned char *)records, 3, &err) != DLX_OK) {
        (void)fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    const double *prices = dlx_data(&tensor.view);
    printf("%g %g %g\n", prices[0], prices[1], prices[2]);
    const bool right = prices[0] == 1.5 && prices[1] == 10 && prices[2] == -2;
    dlx_release(&tensor);
    return right ? 0 : 1;
}
