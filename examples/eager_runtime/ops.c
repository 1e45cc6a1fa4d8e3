/* A few ops. Their kernels are plain loops, which count on row-major, aligned elements. */
#include "runtime.h"

static const rt_import_options in_order = DLX_ZERO;

/* Checks an op's argument, and carries out any transpose that is pending on it. */
static dlx_status fetch(rt_tensor *out, const rt_tensor *x, const char *name, dlx_dtype dtype,
                        int32_t ndim, const int64_t *shape, dlx_error *err) {
    const dlx_status status = dlx_check(&x->view, name, dtype, ndim, shape, err);
    if (status != DLX_OK) return status;
    if (x->view.device.type != DLX_DEVICE_CPU)
        return rt_fail(DLX_ERROR_DEVICE, err,
                       "%s is not on the CPU, where the ops run; import it with device=\"cpu\"",
                       name);
    dlx_tensor shared = rt_share(x);
    return rt_import(out, &shared, in_order, err);
}

/* The first operand decides between the two dtypes that there are kernels for. */
static dlx_dtype float_like(const rt_tensor *a) {
    return dlx_dtype_of(DLX_DTYPE_FLOAT, a->view.dtype.bits == 64 ? 64 : 32);
}

static double load(const dlx_view *view, const void *data, int64_t index) {
    return view->dtype.bits == 64 ? ((const double *)data)[index] : ((const float *)data)[index];
}

static void store(const dlx_view *view, void *data, int64_t index, double value) {
    if (view->dtype.bits == 64)
        ((double *)data)[index] = value;
    else
        ((float *)data)[index] = (float)value;
}

dlx_status rt_transpose(rt_tensor *out, const rt_tensor *x, dlx_error *err) {
    dlx_view view = x->view;
    const dlx_status status = dlx_permute(&view, NULL, err);
    if (status == DLX_OK) *out = (rt_tensor){view, rt_share(x).owner.context, 0};
    return status;
}

dlx_status rt_count_true(int64_t *out, const rt_tensor *mask, dlx_error *err) {
    rt_tensor x = DLX_ZERO;
    const dlx_status status =
        fetch(&x, mask, "mask", dlx_dtype_of(DLX_DTYPE_BOOL, 8), -1, NULL, err);
    if (status != DLX_OK) return status;
    /* Adding the bytes up is right because the import made each of them 0 or 1. */
    const uint8_t *bytes = dlx_data(&x.view);
    int64_t count = 0;
    for (int64_t i = 0, n = dlx_numel(&x.view); i < n; i++) count += bytes[i];
    rt_release(&x);
    *out = count;
    return DLX_OK;
}

static void add_kernel(const dlx_view *sum, const dlx_view *a, const dlx_view *b) {
    void *to = dlx_data(sum);
    const void *left = dlx_data(a), *right = dlx_data(b);
    for (int64_t i = 0, n = dlx_numel(sum); i < n; i++)
        store(sum, to, i, load(a, left, i) + load(b, right, i));
}

dlx_status rt_add(rt_tensor *out, const rt_tensor *a, const rt_tensor *b, dlx_error *err) {
    const dlx_dtype dtype = float_like(a);
    rt_tensor x = DLX_ZERO, y = DLX_ZERO;
    dlx_tensor sum;
    dlx_status status = fetch(&x, a, "a", dtype, -1, NULL, err);
    if (status == DLX_OK) status = fetch(&y, b, "b", dtype, x.view.ndim, x.view.shape, err);
    if (status == DLX_OK)
        status = dlx_allocate(&sum, dtype, x.view.ndim, x.view.shape, &rt_env, err);
    if (status == DLX_OK) {
        add_kernel(&sum.view, &x.view, &y.view);
        status = rt_import(out, &sum, in_order, err);
    }
    rt_release(&x);
    rt_release(&y);
    return status;
}

static void matmul_kernel(const dlx_view *product, const dlx_view *a, const dlx_view *b) {
    void *to = dlx_data(product);
    const void *left = dlx_data(a), *right = dlx_data(b);
    const int64_t rows = a->shape[0], inner = a->shape[1], columns = b->shape[1];
    for (int64_t row = 0; row < rows; row++)
        for (int64_t column = 0; column < columns; column++) {
            double sum = 0;
            for (int64_t k = 0; k < inner; k++)
                sum += load(a, left, row * inner + k) * load(b, right, k * columns + column);
            store(product, to, row * columns + column, sum);
        }
}

dlx_status rt_matmul(rt_tensor *out, const rt_tensor *a, const rt_tensor *b, dlx_error *err) {
    const dlx_dtype dtype = float_like(a);
    const int64_t b_shape[] = {dlx_size(&a->view, 1), -1};
    const int64_t shape[] = {dlx_size(&a->view, 0), dlx_size(&b->view, 1)};
    rt_tensor x = DLX_ZERO, y = DLX_ZERO;
    dlx_tensor product;
    dlx_status status = fetch(&x, a, "a", dtype, 2, NULL, err);
    if (status == DLX_OK) status = fetch(&y, b, "b", dtype, 2, b_shape, err);
    if (status == DLX_OK) status = dlx_allocate(&product, dtype, 2, shape, &rt_env, err);
    if (status == DLX_OK) {
        matmul_kernel(&product.view, &x.view, &y.view);
        status = rt_import(out, &product, in_order, err);
    }
    rt_release(&x);
    rt_release(&y);
    return status;
}

dlx_status rt_matmul_into(const dlx_view *out, const rt_tensor *a, const rt_tensor *b,
                          dlx_error *err) {
    const int64_t shape[] = {dlx_size(&a->view, 0), dlx_size(&b->view, 1)};
    rt_tensor product = DLX_ZERO;
    dlx_status status = dlx_check(out, "out", float_like(a), 2, shape, err);
    if (status == DLX_OK) status = rt_matmul(&product, a, b, err);
    /* dlx_copy deals with the strides and the alignment of `out`, and refuses a read-only one. */
    if (status == DLX_OK) status = dlx_copy(out, &product.view, &rt_env, err);
    rt_release(&product);
    return status;
}
