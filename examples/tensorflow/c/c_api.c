/* With TensorFlow's C API: a DLPack struct becomes a TF_Tensor, an eager op runs on it, and the
 * result leaves as a versioned struct. TF is the folder of the tensorflow-cpu wheel:
 *
 *     cc -I../../.. -I$TF/include c_api.c $TF/libtensorflow_{cc,framework}.so.2 -Wl,-rpath,$TF
 */
#define DLX_IMPLEMENTATION
#include "dlx.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tensorflow/c/eager/c_api.h>

static const struct {
    TF_DataType tensorflow;
    const char *name;
} dtypes[] = {{TF_BOOL, "bool"},      {TF_INT8, "int8"},           {TF_INT16, "int16"},
              {TF_INT32, "int32"},    {TF_INT64, "int64"},         {TF_UINT8, "uint8"},
              {TF_UINT16, "uint16"},  {TF_UINT32, "uint32"},       {TF_UINT64, "uint64"},
              {TF_HALF, "float16"},   {TF_BFLOAT16, "bfloat16"},   {TF_FLOAT, "float32"},
              {TF_DOUBLE, "float64"}, {TF_COMPLEX64, "complex64"}, {TF_COMPLEX128, "complex128"}};
#define DTYPE_COUNT (sizeof dtypes / sizeof dtypes[0])

static void *refuse(TF_Status *status, const char *message) {
    TF_SetStatus(status, TF_INVALID_ARGUMENT, message);
    return NULL;
}

/* In. */

static void release_import(void *data, size_t size, void *tensor) {
    (void)data, (void)size;
    dlx_release(tensor);
    free(tensor);
}

static TF_Tensor *wrap_for_tensorflow(dlx_tensor *tensor, TF_Status *status) {
    dlx_error err;
    dlx_needs needs = dlx_needs_tensorflow();
    needs.device = (dlx_device){DLX_DEVICE_CPU, 0}; /* a TF_Tensor is always in host memory */
    if (dlx_conform(tensor, &needs, NULL, &err)) return refuse(status, err.message);

    const dlx_view *view = &tensor->view;
    char name[32];
    dlx_dtype_name(name, sizeof name, view->dtype);
    size_t i = 0;
    while (i < DTYPE_COUNT && strcmp(name, dtypes[i].name) != 0) i++;
    if (i == DTYPE_COUNT) return refuse(status, "TensorFlow has no such dtype");

    dlx_tensor *kept = malloc(sizeof *kept);
    if (kept == NULL) return refuse(status, "out of memory");
    *kept = *tensor;
    tensor->owner = (dlx_owner)DLX_ZERO;
    TF_Tensor *result = TF_NewTensor(dtypes[i].tensorflow, view->shape, view->ndim, dlx_data(view),
                                     (size_t)dlx_nbytes(view), release_import, kept);
    return result != NULL ? result : refuse(status, "TF_NewTensor failed");
}

/* Takes `managed`, whether it succeeds or fails. */
static TF_Tensor *from_dlpack(struct DLManagedTensorVersioned *managed, TF_Status *status) {
    dlx_tensor tensor;
    dlx_error err;
    if (dlx_from_versioned(&tensor, managed, &err)) {
        dlx_delete_versioned(managed);
        return refuse(status, err.message);
    }
    TF_Tensor *result = wrap_for_tensorflow(&tensor, status);
    dlx_release(&tensor);
    return result;
}

/* Out. */

static void delete_tf_tensor(void *tensor) { TF_DeleteTensor(tensor); }

static dlx_status describe(dlx_view *view, const TF_Tensor *tensor, dlx_error *err) {
    size_t i = 0;
    while (i < DTYPE_COUNT && dtypes[i].tensorflow != TF_TensorType(tensor)) i++;
    dlx_dtype dtype;
    const dlx_status status = dlx_parse_dtype(&dtype, i < DTYPE_COUNT ? dtypes[i].name : "", err);
    if (status != DLX_OK) return status;
    int64_t shape[DLX_MAX_NDIM];
    const int ndim = TF_NumDims(tensor);
    for (int axis = 0; axis < ndim && axis < DLX_MAX_NDIM; axis++)
        shape[axis] = TF_Dim(tensor, axis);
    return dlx_view_init(view, TF_TensorData(tensor), dtype, ndim, shape, NULL, err);
}

/* Takes `source`, whether it succeeds or fails. */
static struct DLManagedTensorVersioned *to_dlpack(TF_Tensor *source, TF_Status *status) {
    struct DLManagedTensorVersioned *managed = NULL;
    dlx_tensor tensor = {.owner = {delete_tf_tensor, source}};
    dlx_error err;
    dlx_status result = describe(&tensor.view, source, &err);
    tensor.view.flags = DLX_FLAG_READ_ONLY; /* TensorFlow's tensors are immutable */
    if (result == DLX_OK) result = dlx_to_versioned(&managed, &tensor, NULL, NULL, &err);
    dlx_release(&tensor);
    return result == DLX_OK ? managed : refuse(status, err.message);
}

/* The op. */

static bool is_ok(const TF_Status *status) { return TF_GetCode(status) == TF_OK; }

/* Takes `x`, whether it succeeds or fails. */
static TF_Tensor *square(TF_Tensor *x, TFE_Context *context, TF_Status *status) {
    TFE_TensorHandle *input = TFE_NewTensorHandle(x, status), *output = NULL;
    TFE_Op *op = is_ok(status) ? TFE_NewOp(context, "Square", status) : NULL;
    int outputs = 1;
    if (is_ok(status)) TFE_OpAddInput(op, input, status);
    if (is_ok(status)) TFE_Execute(op, &output, &outputs, status);
    TF_Tensor *result = is_ok(status) ? TFE_TensorHandleResolve(output, status) : NULL;
    TFE_DeleteTensorHandle(output);
    TFE_DeleteOp(op);
    TFE_DeleteTensorHandle(input);
    TF_DeleteTensor(x);
    return result;
}

/* Some other framework, on either side. */

static void count_release(void *releases) { ++*(int *)releases; }

static struct DLManagedTensorVersioned *column_major_table(int *releases, TF_Status *status) {
    static double columns[] = {0, 2, 4, 6, 8, 1, 3, 5, 7, 9};
    const int64_t shape[] = {5, 2}, strides[] = {1, 5};
    struct DLManagedTensorVersioned *managed = NULL;
    dlx_tensor tensor = {.owner = {count_release, releases}};
    dlx_error err;
    if (dlx_view_init(&tensor.view, columns, dlx_dtype_of(DLX_DTYPE_FLOAT, 64), 2, shape, strides,
                      &err) ||
        dlx_to_versioned(&managed, &tensor, NULL, NULL, &err))
        return refuse(status, err.message);
    return managed;
}

static bool holds_the_squares(struct DLManagedTensorVersioned *managed) {
    dlx_tensor tensor;
    if (dlx_from_versioned(&tensor, managed, NULL)) {
        dlx_delete_versioned(managed);
        return false;
    }
    char text[128];
    dlx_describe(text, sizeof text, &tensor.view);
    printf("with dlx: %s:", text);
    const int64_t shape[] = {5, 2};
    bool right = tensor.view.flags == DLX_FLAG_READ_ONLY &&
                 !dlx_check(&tensor.view, NULL, dlx_dtype_of(DLX_DTYPE_FLOAT, 64), 2, shape, NULL);
    const double *values = dlx_data(&tensor.view);
    for (int i = 0; right && i < 10; i++) {
        printf(" %g", values[i]);
        right = values[i] == i * i;
    }
    printf("\n");
    dlx_release(&tensor);
    return right;
}

int main(void) {
    TF_Status *status = TF_NewStatus();
    TFE_ContextOptions *options = TFE_NewContextOptions();
    TFE_Context *context = TFE_NewContext(options, status);
    TFE_DeleteContextOptions(options);

    int releases = 0;
    struct DLManagedTensorVersioned *in =
        is_ok(status) ? column_major_table(&releases, status) : NULL;
    TF_Tensor *x = in != NULL ? from_dlpack(in, status) : NULL;
    TF_Tensor *y = x != NULL ? square(x, context, status) : NULL;
    struct DLManagedTensorVersioned *out = y != NULL ? to_dlpack(y, status) : NULL;
    const bool right = out != NULL && holds_the_squares(out) && releases == 1;

    if (!right)
        fprintf(stderr, "failed: %s\n", is_ok(status) ? "wrong result" : TF_Message(status));
    TFE_DeleteContext(context);
    TF_DeleteStatus(status);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
