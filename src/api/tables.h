#pragma once
#include "types.h"

/* ---- Tables */

/* Lays `parts` side by side along `axis` of `dst`, as when separate columns become one row-major
 * matrix. A negative `axis` counts from the end.
 *
 * A part that has the rank of `dst` takes as many positions as its own extent on that axis. A part
 * without that axis takes one. The two kinds may be mixed, and together they must fill the axis
 * exactly. Each part is converted as by dlx_convert, so it has its own strides, and its own dtype
 * as far as `casts` allows.
 *
 * All parts and their values are checked before a byte is written. If a part overlaps `dst`, the
 * result is as if all parts had been read first. `parts` may be NULL if `count` is 0. A message
 * about a part starts with its index. Fails as dlx_convert does, and with:
 *
 *   - DLX_ERROR_ARGUMENT if `axis` is out of range, or the parts do not fill `dst`;
 *   - DLX_ERROR_UNSUPPORTED if `dst` has packed sub-byte elements. */
DLX_API dlx_status dlx_join(const dlx_view *dst, int32_t axis, const dlx_view *const *parts,
                            size_t count, dlx_casts casts, const dlx_env *env, dlx_error *err);

/* The inverse of dlx_join: copies each piece of `src` along `axis` to its part. It has the same
 * rules, and fails in the same ways, with `src` as the wide view.
 *
 * The parts are not compared with each other. Where they overlap, each byte gets one of the values
 * meant for it, and with an executor several threads may write it. */
DLX_API dlx_status dlx_split(const dlx_view *const *parts, size_t count, const dlx_view *src,
                             int32_t axis, dlx_casts casts, const dlx_env *env, dlx_error *err);

/* Turns bit-packed bools, as Arrow stores them, into bytes of 0 and 1. Element i of `dst` gets bit
 * `first_bit + i` of `bits`, where the lowest bit of each byte comes first. `dst` has any stride.
 * `bits` may be NULL if `dst` is empty. Fails with:
 *
 *   - DLX_ERROR_ARGUMENT if `dst` does not have rank 1, repeats an element or overlaps the bits, or
 *     `first_bit` is negative;
 *   - DLX_ERROR_UNSUPPORTED if `dst` is not bool, int8 or uint8;
 *   - DLX_ERROR_READ_ONLY if `dst` has DLX_FLAG_READ_ONLY;
 *   - DLX_ERROR_DEVICE if `dst` has elements, and is not in host memory. */
DLX_API dlx_status dlx_unpack_bools(const dlx_view *dst, const void *bits, int64_t first_bit,
                                    dlx_error *err);

/* The inverse of dlx_unpack_bools. Every byte of `src` that is not 0 becomes a 1. Bits outside the
 * range keep their values, but those in its first and last byte are read and written back. It fails
 * in the same ways, except that `src` may be read-only or repeat an element. */
DLX_API dlx_status dlx_pack_bools(void *bits, int64_t first_bit, const dlx_view *src,
                                  dlx_error *err);
