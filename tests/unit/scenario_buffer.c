#include "cast_model.h"
#include "expectation.h"
#include "fixtures.h"
#include "scenarios.h"
#include <stdlib.h>
#include <string.h>

/* Gives the view strides in bytes: usually whole elements, and otherwise those of a record. */
static void choose_byte_strides(dlx_view *bytes, int64_t size, bool row_major, choices *from) {
    if (row_major) {
        for (int64_t axis = bytes->ndim - 1; axis >= 0; axis--) {
            bytes->strides[axis] = size;
            size *= bytes->shape[axis] > 0 ? bytes->shape[axis] : 1;
        }
        return;
    }
    const int64_t record = one_in(from, 2) ? size : size + choose(from, 4);
    choose_strides(bytes, true, from);
    for (int32_t axis = 0; axis < bytes->ndim; axis++)
        bytes->strides[axis] = bytes->strides[axis] * record + (one_in(from, 16) ? 1 : 0);
}

/* The bits of each value that is swapped by itself, doubled: half a complex number may be odd. */
static int doubled_value_bits(dlx_dtype dtype) {
    return model_is_complex(dtype) ? dtype.bits : 2 * dtype.bits;
}

static void swap_values(values *all, size_t size) {
    for (size_t start = 0; start < all->bits / 8; start += size) {
        for (size_t i = 0; i < size / 2; i++) {
            const unsigned char byte = all->bytes[start + i];
            all->bytes[start + i] = all->bytes[start + size - 1 - i];
            all->bytes[start + size - 1 - i] = byte;
        }
    }
}

/* Makes `view` the buffer's own view if it has one. Otherwise it describes the same values in
 * `gathered`. Returns the reason for a copy that the strides give. */
static uint32_t find_view(dlx_view *view, const dlx_view *bytes, values *gathered) {
    const int64_t size = bytes->shape[view->ndim];
    bool whole = true;
    view->data = model_first(bytes);
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        view->strides[axis] = bytes->strides[axis] / size;
        whole = whole && (view->shape[axis] == 1 || bytes->strides[axis] % size == 0);
    }
    if (whole || model_numel(view) == 0) return 0;
    model_read(gathered, bytes);
    view->data = gathered->bytes;
    for (int64_t axis = view->ndim - 1, stride = 1; axis >= 0; stride *= view->shape[axis--])
        view->strides[axis] = stride;
    return DLX_REASON_LAYOUT;
}

static void expect_wrap(expectation *out, dlx_view view, const dlx_view *bytes, bool swapped,
                        const dlx_needs *needs) {
    static values gathered;
    const int doubled = doubled_value_bits(view.dtype);
    const bool swaps = swapped && doubled > 16;
    out->status = DLX_ERROR_UNSUPPORTED;
    if (model_step_bits(&view) % 8 != 0 || (swaps && doubled % 16 != 0)) return;
    uint32_t repairs = find_view(&view, bytes, &gathered);
    view.flags &= ~DLX_FLAG_IS_COPIED;
    expect_conform(out, &view, needs);
    if (swaps && model_numel(&view) > 0) repairs |= DLX_REASON_BYTE_ORDER;
    if (out->refused || repairs == 0) return;
    if (swaps) swap_values(&out->values, (size_t)doubled / 16);
    out->reasons = (out->reasons & ~DLX_REASON_BOOL_VALUES) | repairs;
    expect_status(out);
}

/* Gives a buffer values that fit the needed dtype, once they are in this machine's byte order. */
static void choose_buffer_numbers(const dlx_view *bytes, const dlx_buffer *buffer,
                                  const dlx_needs *needs, choices *from) {
    static values all;
    if (!model_scans(needs->dtype, buffer->dtype, needs->casts) || buffer->dtype.bits < 8) return;
    model_read(&all, bytes);
    choose_fitting_values(&all, buffer->dtype, needs->dtype, needs->casts, from);
    if (buffer->swapped) swap_values(&all, buffer->dtype.bits / 8U);
    model_write(bytes, &all);
}

void scenario_buffer(choices *from) {
    static expectation expected;
    choose_copy_path(from);
    const bool casts = one_in(from, 2);
    dlx_view view = choose_shape(casts ? choose_source_dtype(from) : choose_dtype(from), from);
    if (!casts && one_in(from, 8))
        view.dtype = (dlx_dtype){DLX_DTYPE_COMPLEX, (uint8_t)(16 + choose(from, 50)), 1};
    if (model_value_bits(&view) % 8 != 0 && !one_in(from, 8)) view.flags = DLX_FLAG_SUBBYTE_PADDED;
    if (one_in(from, 4)) view.flags |= one_in(from, 2) ? DLX_FLAG_READ_ONLY : DLX_FLAG_IS_COPIED;

    /* The buffer as a view of bytes, with each element on a last axis. */
    dlx_view bytes = view;
    const int64_t size = (model_value_bits(&view) + 7) / 8;
    const bool row_major = one_in(from, 8);
    choose_byte_strides(&bytes, size, row_major, from);
    bytes.dtype = (dlx_dtype){DLX_DTYPE_UINT, 8, 1};
    bytes.shape[bytes.ndim] = size;
    bytes.strides[bytes.ndim++] = 1;
    size_t allocated;
    producer source = {.memory = choose_memory(&bytes, &allocated, from)};
    const dlx_buffer buffer = {.data = model_first(&bytes),
                               .dtype = view.dtype,
                               .ndim = view.ndim,
                               .shape = view.shape,
                               .byte_strides = row_major ? NULL : bytes.strides,
                               .flags = view.flags,
                               .swapped = one_in(from, 3)};
    dlx_needs needs = choose_needs(&view, from);
    if (casts) {
        choose_needed_casts(&needs, view.dtype, from);
        choose_buffer_numbers(&bytes, &buffer, &needs, from);
    }
    expect_wrap(&expected, view, &bytes, buffer.swapped, &needs);

    ledger book;
    ledger pool;
    dlx_env env = ledger_open(&book);
    const dlx_allocator pooled = ledger_open(&pool).allocator;
    if (one_in(from, 2)) env.results = pooled;
    const bool starved = one_in(from, 6);
    if (starved) (one_in(from, 3) ? &pool : &book)->failing_request = 1 + choose(from, 2);
    dlx_tensor tensor;
    dlx_error error;
    scribble(&tensor, sizeof tensor);
    scribble(&error, sizeof error);
    const dlx_status status =
        dlx_wrap_buffer(&tensor, &buffer, producer_owner(&source), &needs, &env, &error);
    require(status == expected.status || (status == DLX_ERROR_NO_MEMORY && starved));
    if (status == DLX_OK) {
        /* Gathered values are at another address than the buffer, so alignment is moot. */
        if (expected.source.data != buffer.data) expected.moot |= DLX_REASON_ALIGNMENT;
        require_conformed(&expected, &tensor.view, tensor.copy_reasons);
        require(source.deleted == (tensor.copy_reasons != 0));
        const bool has_elements = tensor.copy_reasons != 0 && model_numel(&tensor.view) > 0;
        require(pool.requests == (env.results.allocate != NULL && has_elements));
        if (pool.requests > 0 && needs.pitch_alignment == 0)
            require(ledger_size_of(&pool, tensor.view.data) == (size_t)dlx_nbytes(&tensor.view));
        dlx_release(&tensor);
    } else {
        require(has_message(&error) && is_scribbled(&tensor, sizeof tensor));
        free(source.memory);
    }
    require(source.deleted == (status == DLX_OK) && book.live == 0 && pool.live == 0);
}
