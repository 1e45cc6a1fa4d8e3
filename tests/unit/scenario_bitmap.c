#include "cast_model.h"
#include "conversions.h"
#include "scenarios.h"
#include <stdlib.h>

static dlx_view choose_bytes(bool may_repeat, choices *from) {
    static const uint8_t codes[] = {DLX_DTYPE_BOOL, DLX_DTYPE_INT, DLX_DTYPE_UINT};
    dlx_view view = {.device = {DLX_DEVICE_CPU, 0}, .ndim = 1};
    view.dtype = (dlx_dtype){CHOOSE_FROM(from, codes), 8, 1};
    view.shape[0] = choose(from, 80);
    if (one_in(from, 2)) view.shape[0] += 5 * (int64_t)choose(from, 256);
    view.strides[0] = one_in(from, 2) ? choose(from, 9) - 4 : 1;
    if (view.strides[0] == 0 && !may_repeat) view.strides[0] = 67;
    return view;
}

void scenario_bitmap(choices *from) {
    choose_copy_path(from);
    const bool packs = one_in(from, 2);
    dlx_view view = choose_bytes(packs, from);
    const size_t count = (size_t)view.shape[0];
    const size_t first_bit = (size_t)choose(from, 200);
    watched bytes;
    watched bits = {.size = (first_bit + count + 7) / 8};
    bytes.bytes = choose_memory(&view, &bytes.size, from);
    bits.bytes = malloc(bits.size > 0 ? bits.size : 1);
    require(bits.bytes != NULL);
    choose_contents(bits.bytes, bits.size, from);
    /* Noise has few zeros, and so would pack as hardly anything but ones. */
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.bytes[i] % 3 == 2) bytes.bytes[i] = 0;
    start_watching(&bytes);
    start_watching(&bits);

    unsigned char *due = bytes.due + (model_first(&view) - bytes.bytes);
    for (size_t i = 0; i < count; i++) {
        unsigned char *byte = due + (int64_t)i * view.strides[0];
        if (packs)
            model_put(bits.due, first_bit + i, 1, *byte != 0);
        else
            *byte = (unsigned char)model_get(bits.due, first_bit + i, 1);
    }
    require((packs ? dlx_pack_bools(bits.bytes, (int64_t)first_bit, &view, NULL)
                   : dlx_unpack_bools(&view, bits.bytes, (int64_t)first_bit, NULL)) == DLX_OK);
    finish_watching(&bytes);
    finish_watching(&bits);
}
