/* Writing error messages, and returning early on failure. */
#pragma once
#include "../api/types.h"
#include "compiler.h"
#include "describe.h"
#include "text.h"

#include <string.h>

/* The message opens with `view`, unless that is NULL. */
DLXI_PRINTF(3, 4)
DLXI_COLD void dlxi_report(dlx_error *err, const dlx_view *view, const char *format, ...) {
    if (err == NULL) return;
    /* Not in place: a caller's text may itself be an earlier message in *err. */
    char message[sizeof err->message];
    dlxi_text text = dlxi_text_in(message, sizeof message);
    if (view != NULL) {
        dlxi_append_short_view(&text, view);
        dlxi_append(&text, " ");
    }
    va_list list;
    va_start(list, format);
    dlxi_append_list(&text, format, list);
    va_end(list);
    memcpy(err->message, message, strlen(message) + 1);
}

/* A macro, so that compilers and analysers see which status comes back. */
#define DLXI_FAIL(status, err, view, ...) (dlxi_report(err, view, __VA_ARGS__), status)

#define DLXI_TRY(call)                                                                             \
    do {                                                                                           \
        const dlx_status dlxi_tried = (call);                                                      \
        if (dlxi_tried != DLX_OK) return dlxi_tried;                                               \
    } while (0)

#define DLXI_REQUIRE(pointer, err)                                                                 \
    do {                                                                                           \
        if ((pointer) == NULL)                                                                     \
            return DLXI_FAIL(DLX_ERROR_ARGUMENT, err, NULL, "`%s` must not be NULL", #pointer);    \
    } while (0)
