/* dlx_join and dlx_split. */
#pragma once
#include "../../api/functions.h"
#include "../../base/compiler.h"
#include "../../base/env.h"
#include "../../base/error.h"
#include "../../base/storage.h"
#include "../../plan/copy_checks.h"
#include "../../view/slice.h"
#include "../../view/validate.h"
#include "../../view/view.h"
#include "../convert.h"
#include "../copy.h"
#include "../engine.h"
#include "parts.h"
#ifndef DLX_SMALL
#include "interleave.h"
#endif

/* For a table that has passed all checks, has elements, and does not overlap. */
DLXI_NOINLINE void dlxi_move_parts(const dlxi_table *table, const dlx_env *env) {
    int64_t position = 0;
    for (size_t i = 0; i < table->count; i++) {
        const dlx_view *part = table->parts[i];
        dlx_view slice;
        if (dlxi_width_of(table, part) == 0) continue;
        dlxi_slice_for(&slice, table, part, position);
        dlxi_convert_apart(table->joins ? &slice : part, table->joins ? part : &slice, env);
        position += dlxi_width_of(table, part);
    }
}

static void dlxi_move_table(const dlxi_table *table, const dlx_env *env) {
#ifndef DLX_SMALL
    if (dlxi_interleave(table, env)) return;
#endif
    dlxi_move_parts(table, env);
}

/* A dense temporary takes the place of the wide view. */
DLXI_COLD dlx_status dlxi_move_through_temporary(dlxi_table table, const dlx_env *env,
                                                 dlx_error *err) {
    const dlx_view *wide = table.wide;
    dlxi_temporary temporary;
    DLXI_TRY(dlxi_make_temporary(&temporary, wide, wide, env, err));
    table.wide = &temporary.view;
    if (!table.joins) dlxi_copy_apart(table.wide, wide, env);
    dlxi_move_table(&table, env);
    if (table.joins) dlxi_copy_apart(wide, table.wide, env);
    dlxi_let_go(temporary.owner);
    return DLX_OK;
}

DLXI_NOINLINE dlx_status dlxi_join_or_split(dlxi_table *table, dlx_casts casts, const dlx_env *env,
                                            dlx_error *err) {
    const dlx_view *wide = table->wide;
    const dlx_view *const *parts = table->parts;
    dlxi_span span;
    if (table->count > 0) DLXI_REQUIRE(parts, err);
    DLXI_TRY(dlxi_check_casts(casts, err));
    DLXI_TRY(dlxi_resolve_env(&env, err));
    DLXI_TRY(dlxi_validate(&span, wide, err));
    DLXI_TRY(
        dlxi_resolve_axis(&table->axis, wide, table->joins ? "join along" : "split along", err));
    if (dlxi_is_packed(wide))
        return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, wide,
                         "is packed, so its parts could share bytes; use a padded view");
    if (table->joins) DLXI_TRY(dlxi_check_destination(wide, span.count == 0, err));
    DLXI_TRY(dlxi_check_parts(table, &span, casts, err));
    if (span.count == 0) return DLX_OK;
    if (table->overlaps) return dlxi_move_through_temporary(*table, env, err);
    dlxi_move_table(table, env);
    return DLX_OK;
}

DLX_API dlx_status dlx_join(const dlx_view *dst, int32_t axis, const dlx_view *const *parts,
                            size_t count, dlx_casts casts, const dlx_env *env, dlx_error *err) {
    DLXI_REQUIRE(dst, err);
    dlxi_table table = {dst, parts, count, axis, true, false, false, false};
    return dlxi_join_or_split(&table, casts, env, err);
}

DLX_API dlx_status dlx_split(const dlx_view *const *parts, size_t count, const dlx_view *src,
                             int32_t axis, dlx_casts casts, const dlx_env *env, dlx_error *err) {
    DLXI_REQUIRE(src, err);
    dlxi_table table = {src, parts, count, axis, false, false, false, false};
    return dlxi_join_or_split(&table, casts, env, err);
}
