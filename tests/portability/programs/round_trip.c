/* A host that writes and reads the real DLPack structs around calls to dlx, which is where a wrong
 * mirror or an aliasing fault shows. It is C99 and C++11, for any dlpack.h. */
#include <dlpack/dlpack.h>

#include "dlx.h"

#include "check.h"

/* Large enough for the vector kernels, and odd enough for their edges. */
enum { ROWS = 67, COLUMNS = 45 };

static int32_t elements[1 + ROWS * COLUMNS];
static int64_t shape[2] = {ROWS, COLUMNS};
static int64_t strides[2] = {1, ROWS};

static void describe_column_major(DLTensor *tensor) {
    for (int32_t i = 0; i < ROWS * COLUMNS; i++) elements[1 + i] = i;
    tensor->data = elements;
    tensor->byte_offset = sizeof elements[0];
    tensor->device.device_type = kDLCPU;
    tensor->device.device_id = 0;
    tensor->dtype.code = kDLInt;
    tensor->dtype.bits = 32;
    tensor->dtype.lanes = 1;
    tensor->ndim = 2;
    tensor->shape = shape;
    tensor->strides = strides;
}

static void check_values(const DLTensor *tensor) {
    CHECK(tensor->device.device_type == kDLCPU && tensor->byte_offset == 0);
    CHECK(tensor->dtype.code == kDLInt && tensor->dtype.bits == 32 && tensor->dtype.lanes == 1);
    CHECK(tensor->ndim == 2 && tensor->shape[0] == ROWS && tensor->shape[1] == COLUMNS);
    const int32_t *data = (const int32_t *)tensor->data;
    for (int64_t row = 0; row < ROWS; row++)
        for (int64_t column = 0; column < COLUMNS; column++)
            CHECK(data[row * tensor->strides[0] + column * tensor->strides[1]] ==
                  row + column * ROWS);
}

static void count_legacy_deletion(DLManagedTensor *self) { ++*(int *)self->manager_ctx; }

static void a_legacy_struct_is_copied_to_row_major(void) {
    int deletions = 0;
    DLManagedTensor in;
    describe_column_major(&in.dl_tensor);
    in.manager_ctx = &deletions;
    in.deleter = count_legacy_deletion;

    dlx_tensor tensor;
    dlx_needs needs = DLX_ZERO;
    needs.layout = DLX_LAYOUT_ROW_MAJOR;
    DLManagedTensor *out = NULL;
    CHECK(dlx_from_legacy(&tensor, &in, NULL) == DLX_OK);
    CHECK(dlx_to_legacy(&out, &tensor, &needs, NULL, NULL) == DLX_OK);
    CHECK(tensor.copy_reasons == DLX_REASON_LAYOUT && deletions == 1);
    CHECK(out->dl_tensor.strides[0] == COLUMNS && out->dl_tensor.strides[1] == 1);
    check_values(&out->dl_tensor);
    out->deleter(out);
}

static void a_bare_dltensor_goes_both_ways(void) {
    DLTensor in;
    DLTensor out;
    dlx_view view;
    dlx_error err;
    describe_column_major(&in);
    CHECK(dlx_view_from_dltensor(&view, &in, &err) == DLX_OK);
    CHECK(dlx_view_to_dltensor(&out, &view, &err) == DLX_OK);
    check_values(&out);

    /* dlx has to see this store, which is made through DLPack's own type. */
    in.ndim = -7;
    CHECK(dlx_view_from_dltensor(&view, &in, &err) == DLX_ERROR_INVALID_TENSOR);
}

#ifdef DLPACK_MAJOR_VERSION
static void count_versioned_deletion(struct DLManagedTensorVersioned *self) {
    ++*(int *)self->manager_ctx;
}

static void a_versioned_struct_is_passed_on_with_its_flags(void) {
    int deletions = 0;
    struct DLManagedTensorVersioned in;
    in.version.major = DLPACK_MAJOR_VERSION;
    in.version.minor = DLPACK_MINOR_VERSION;
    in.flags = DLPACK_FLAG_BITMASK_READ_ONLY;
    describe_column_major(&in.dl_tensor);
    in.manager_ctx = &deletions;
    in.deleter = count_versioned_deletion;

    dlx_tensor tensor;
    struct DLManagedTensorVersioned *out = NULL;
    CHECK(dlx_from_versioned(&tensor, &in, NULL) == DLX_OK);
    CHECK(dlx_to_versioned(&out, &tensor, NULL, NULL, NULL) == DLX_OK);
    CHECK(out->version.major == 1 && out->flags == DLPACK_FLAG_BITMASK_READ_ONLY);
    CHECK(out->dl_tensor.data == &elements[1] && deletions == 0);
    check_values(&out->dl_tensor);
    out->deleter(out);
    CHECK(deletions == 1);
}
#endif

int main(void) {
    a_legacy_struct_is_copied_to_row_major();
    a_bare_dltensor_goes_both_ways();
#ifdef DLPACK_MAJOR_VERSION
    a_versioned_struct_is_passed_on_with_its_flags();
#endif
    return 0;
}
