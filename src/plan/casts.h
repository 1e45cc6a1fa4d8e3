/* Which casts are allowed, and which of a consumer's dtypes a tensor gets. */
#pragma once
#include "../api/functions.h"
#include "../base/compiler.h"
#include "../base/describe.h"
#include "../base/dtype.h"
#include "../base/error.h"
#include "../base/number.h"

/* Checks that `view` may be cast to `dtype`, whose values are not the same. Ignores the lanes. */
DLXI_COLD dlx_status dlxi_check_cast(const dlx_view *view, dlx_dtype dtype, dlx_casts casts,
                                     dlx_error *err) {
    const dlxi_number from = dlxi_number_of(view->dtype);
    const dlxi_number to = dlxi_number_of(dtype);
    const bool known = from.kind != DLXI_NO_NUMBER && to.is_target &&
                       (to.kind == from.kind || (to.kind == DLXI_REAL && from.kind == DLXI_INTEGER));
    const bool exact = known && dlxi_holds(to, from);
    if (known && casts >= (exact ? DLX_CAST_EXACT : DLX_CAST_ROUND)) return DLX_OK;
    char name[DLXI_NAME_SIZE];
    (void)dlx_dtype_name(name, sizeof name, dtype);
    return DLXI_FAIL(DLX_ERROR_UNSUPPORTED, err, view,
                     "is needed as %s, %s, or keep its bits with dlx_bitcast", name,
                     !known  ? "but dlx has no such cast; convert it first"
                     : exact ? "which takes a cast; set casts to DLX_CAST_EXACT"
                             : "which does not hold all its values; set casts to DLX_CAST_ROUND");
}

/* Whether the needs have a list of dtypes that counts, and `dtype` is not on it. */
DLXI_INLINE bool dlxi_lacks_dtype(const dlx_needs *needs, dlx_dtype dtype) {
    if (needs->casts == DLX_CAST_NEVER || needs->dtype.bits != 0) return false;
    for (size_t i = 0; i < needs->dtype_count; i++)
        if (needs->dtypes[i].code == dtype.code && needs->dtypes[i].bits == dtype.bits) return false;
    return needs->dtype_count > 0;
}

/* Replaces the code and bits of *dtype with the best listed ones. Returns false if none will do. */
DLXI_COLD bool dlxi_choose_listed(dlx_dtype *dtype, const dlx_needs *needs) {
    const dlxi_number from = dlxi_number_of(*dtype);
    int32_t best = 0;
    for (size_t i = 0; i < needs->dtype_count; i++) {
        const dlxi_number to = dlxi_number_of(needs->dtypes[i]);
        if (!to.is_target || to.kind != from.kind) continue;
        const bool exact = dlxi_holds(to, from);
        /* The narrowest that is exact, or else the widest. Then the sign, and then the range. */
        const int32_t score = ((exact ? 256 - to.bits : to.bits) * 2 + (to.is_signed == from.is_signed)) * 1024 + to.bias;
        if (score <= best || !(exact || needs->casts == DLX_CAST_ROUND)) continue;
        best = score;
        dtype->code = needs->dtypes[i].code;
        dtype->bits = needs->dtypes[i].bits;
    }
    return best > 0;
}
