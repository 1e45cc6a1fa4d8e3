/* Describing a view as text. This is used for error messages, so the view may be malformed. */
#pragma once
#include "../api/types.h"
#include "compiler.h"
#include "device.h"
#include "dtype.h"
#include "text.h"

/* Room for any dtype's or device's name. */
#define DLXI_NAME_SIZE 32

/* Appends the numbers with commas between them. If there are more than `most`, it leaves out some
 * before the last: "1,2,...,9". */
DLXI_COLD void dlxi_append_numbers(dlxi_text *text, const int64_t *numbers, int32_t count,
                                   int32_t most) {
    for (int32_t i = 0; i < count; i++) {
        if (count > most && i == most - 1) {
            dlxi_append(text, "...,");
            i = count - 1;
        }
        dlxi_append(text, "%lld%s", (long long)numbers[i], i + 1 < count ? "," : "");
    }
}

/* `unit` goes before the word "strides": "" or "byte ". */
DLXI_COLD void dlxi_append_view(dlxi_text *text, const dlx_view *view, const char *unit,
                                int32_t most) {
    dlxi_append_dtype(text, view->dtype);
    if (view->ndim < 0 || view->ndim > DLX_MAX_NDIM) {
        dlxi_append(text, "[?]");
    } else {
        dlxi_append(text, "[");
        dlxi_append_numbers(text, view->shape, view->ndim, most);
        dlxi_append(text, "] %sstrides (", unit);
        dlxi_append_numbers(text, view->strides, view->ndim, most);
        dlxi_append(text, ")");
    }
    dlxi_append(text, " on ");
    dlxi_append_device(text, view->device);
}

/* Describes a view in at most 90 characters if it can, by leaving out axes. The rest of a dlx_error
 * is then free for the cause and the advice. */
static void dlxi_append_short_view(dlxi_text *text, const dlx_view *view, const char *unit) {
    int32_t most = 12;
    for (; most > 1; most--) {
        dlxi_text trial = dlxi_text_in(NULL, 0);
        dlxi_append_view(&trial, view, unit, most);
        if (trial.length <= 90) break;
    }
    dlxi_append_view(text, view, unit, most);
}
