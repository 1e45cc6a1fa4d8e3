/* bool becomes int8 and comes back for free, unless a byte is neither 0 nor 1.
 *
 *     cc -O2 -I. examples/bools.c -o bools && ./bools
 */
#define DLX_IMPLEMENTATION
#include "dlx.h"

#include <stdio.h>
#include <string.h>

static const dlx_needs as_int8 = {.bools = DLX_BOOLS_AS_INT8};
static const dlx_needs as_bool = {.dtype = {DLX_DTYPE_BOOL, 8, 1}};

static bool convert(dlx_tensor *tensor, const dlx_needs *needs, uint32_t expected_reasons) {
    dlx_error err;
    if (dlx_conform(tensor, needs, NULL, &err)) {
        (void)fprintf(stderr, "%s\n", err.message);
        return false;
    }
    char dtype[32];
    const int8_t *bytes = dlx_data(&tensor->view);
    dlx_dtype_name(dtype, sizeof dtype, tensor->view.dtype);
    printf("%-4s %d %d %d %d, %s\n", dtype, bytes[0], bytes[1], bytes[2], bytes[3],
           tensor->copy_reasons & DLX_REASON_BOOL_VALUES ? "copied to clean its bytes" : "shared");
    return tensor->copy_reasons == expected_reasons;
}

int main(void) {
    int8_t mask[] = {1, 0, 0, 1};
    const int64_t length = 4;
    dlx_tensor tensor = DLX_ZERO; /* without an owner: borrowed memory */
    dlx_error err;
    if (dlx_view_init(&tensor.view, mask, as_bool.dtype, 1, &length, NULL, &err)) {
        (void)fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    bool right = convert(&tensor, &as_int8, 0) && convert(&tensor, &as_bool, 0) &&
                 convert(&tensor, &as_int8, 0) && dlx_data(&tensor.view) == mask;

    mask[1] = 7; /* true to int8 code, but some frameworks compute wrong values from such a bool */
    right = right && convert(&tensor, &as_bool, DLX_REASON_BOOL_VALUES) &&
            memcmp(dlx_data(&tensor.view), "\1\1\0\1", sizeof mask) == 0;
    dlx_release(&tensor);
    return right ? 0 : 1;
}
