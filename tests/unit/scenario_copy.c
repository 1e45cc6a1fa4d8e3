#include "fixtures.h"
#include "library.h"
#include "scenarios.h"
#include <stdlib.h>
#include <string.h>

void choose_copy_path(choices *from) {
    library_force_isa(choose(from, (size_t)library_isa_count()));
    library_force_large(one_in(from, 2));
    library_shuffle_kernels((uint32_t)choose(from, 16));
    library_force_cached(one_in(from, 2));
    library_force_eager_stores(one_in(from, 2));
}

/* Tasks may run in any order, and backwards is the one that an author least expects. */
static void run_backwards(void *context, size_t count, void (*task)(void *, size_t), void *arg) {
    require(count <= ((const dlx_executor *)context)->threads);
    while (count > 0) task(arg, --count);
}

void choose_env(dlx_env *env, ledger *book, choices *from) {
    *env = ledger_open(book);
    env->results = forbidden_allocator();
    env->read_gaps = one_in(from, 2);
    if (one_in(from, 8)) book->failing_request = 1 + choose(from, 2);
    if (one_in(from, 3))
        env->executor = (dlx_executor){run_backwards, &env->executor, (size_t)choose(from, 6)};
}

static dlx_view choose_destination(const dlx_view *source, choices *from) {
    dlx_view destination = *source;
    if (model_value_bits(source) % 8 != 0)
        destination.flags = one_in(from, 3) ? DLX_FLAG_SUBBYTE_PADDED : 0;
    if (source->dtype.bits == 8 && one_in(from, 2)) {
        if (source->dtype.code == DLX_DTYPE_BOOL)
            destination.dtype.code = one_in(from, 2) ? DLX_DTYPE_INT : DLX_DTYPE_UINT;
        if (source->dtype.code <= DLX_DTYPE_UINT) destination.dtype.code = DLX_DTYPE_BOOL;
    }
    const bool same_strides = model_has_layout(source, DLX_LAYOUT_DENSE) && one_in(from, 4);
    if (!same_strides) choose_strides(&destination, false, from);
    return destination;
}

/* Long packed rows, whose pitches put them at any bit of a byte. */
static void choose_packed_rows(dlx_view *source, dlx_view *destination, choices *from) {
    const dlx_dtype dtype = {DLX_DTYPE_UINT, (uint8_t)(1 + choose(from, 7)), 1};
    *source = (dlx_view){.device = {DLX_DEVICE_CPU, 0}, .dtype = dtype, .ndim = 2};
    source->shape[0] = 1 + choose(from, 8);
    source->shape[1] = 1 + choose(from, 100);
    source->strides[1] = one_in(from, 4) ? -1 : 1;
    *destination = *source;
    source->strides[0] = source->shape[1] + choose(from, 9);
    destination->strides[0] = source->shape[1] + choose(from, 9);
    if (one_in(from, 4)) source->strides[0] = -source->strides[0];
    if (one_in(from, 4)) destination->strides[0] = -destination->strides[0];
}

/* A few images of up to 18 channels, from planes to pixels or back. */
static void choose_images(dlx_view *source, dlx_view *destination, choices *from) {
    const dlx_dtype dtype = {DLX_DTYPE_UINT, 8, (uint16_t)(1 + choose(from, 8))};
    const int64_t channels = 2 + choose(from, 17);
    const int64_t pixels = 2 + choose(from, 200 / dtype.lanes);
    const dlx_view planes = {.device = {DLX_DEVICE_CPU, 0},
                             .dtype = dtype,
                             .ndim = 3,
                             .shape = {1 + choose(from, 3), channels, pixels},
                             .strides = {channels * pixels, pixels, 1}};
    *source = *destination = planes;
    dlx_view *interleaved = one_in(from, 2) ? source : destination;
    interleaved->strides[1] = 1;
    interleaved->strides[2] = channels;
}

/* Padding is unspecified unless dlx has unpacked the values, so there its zeros are supplied. */
static void forgive_padding(const dlx_view *destination, const dlx_view *source) {
    static values written;
    if (!(source->flags & destination->flags & DLX_FLAG_SUBBYTE_PADDED)) return;
    model_read(&written, destination);
    model_write(destination, &written);
}

static dlx_status check_copy(const dlx_view *destination, unsigned char *block, size_t size,
                             const dlx_view *source, const dlx_env *env) {
    static values moved;
    model_read(&moved, source);
    if (source->dtype.code == DLX_DTYPE_BOOL || destination->dtype.code == DLX_DTYPE_BOOL)
        model_clean_bools(&moved);
    unsigned char *expected = malloc(size + 1);
    require(expected != NULL);
    memcpy(expected, block, size);
    dlx_view twin = *destination;
    twin.data = expected + ((unsigned char *)destination->data - block);

    const dlx_status status = dlx_copy(destination, source, env, NULL);
    if (status == DLX_OK) {
        model_write(&twin, &moved);
        forgive_padding(destination, source);
    }
    require(memcmp(expected, block, size) == 0);
    free(expected);
    return status;
}

void scenario_copy(choices *from) {
    choose_copy_path(from);
    dlx_view source = choose_dtype_and_shape(from);
    choose_strides(&source, true, from);
    dlx_view destination = choose_destination(&source, from);
    if (one_in(from, 8)) choose_packed_rows(&source, &destination, from);
    if (one_in(from, 8)) choose_images(&source, &destination, from);
    size_t source_size;
    size_t size;
    unsigned char *source_block = choose_memory(&source, &source_size, from);
    unsigned char *block = choose_memory(&destination, &size, from);
    const bool overlapping = one_in(from, 4) && move_into(&source, block, size, from);

    ledger book;
    dlx_env env;
    choose_env(&env, &book, from);
    const dlx_status status = check_copy(&destination, block, size, &source, &env);
    /* Only overlap may turn a lack of memory into a failure. */
    require(status == DLX_OK ||
            (status == DLX_ERROR_NO_MEMORY && overlapping && book.failing_request != 0));
    require(book.live == 0);
    free(block);
    free(source_block);
}
