/* Casts with NEON. */
#pragma once
#include "../../base/compiler.h"
#include "../kernels/target.h"
#include "steps.h"

#include <string.h>

/* The kernels load bytes, and take them for wider values. That is right only on a little-endian
 * machine. */
#if defined(DLXI_NEON) && DLXI_GNU && !defined(__ARM_BIG_ENDIAN)
#define DLXI_HAS_NEON_CASTS
#include <arm_neon.h>

DLXI_INLINE uint16x8_t dlxi_neon_load_halves(const dlxi_byte *in) {
    return vreinterpretq_u16_u8(vld1q_u8(in));
}

DLXI_INLINE uint32x4_t dlxi_neon_load_words(const dlxi_byte *in) {
    return vreinterpretq_u32_u8(vld1q_u8(in));
}

/* Which float32 are NaN. It compares integers, since -ffast-math would drop a test of floats. */
DLXI_INLINE uint32x4_t dlxi_neon_nans(uint32x4_t v) {
    return vcgtq_u32(vandq_u32(v, vdupq_n_u32(0x7fffffff)), vdupq_n_u32(0x7f800000));
}

DLXI_INLINE uint32x4_t dlxi_neon_quieten(uint32x4_t v) {
    return vorrq_u32(v, vandq_u32(dlxi_neon_nans(v), vdupq_n_u32(0x400000)));
}

/* Four values of 16 bits or fewer, in the low half of the result, as int16 or uint16. */
DLXI_INLINE uint16x4_t dlxi_neon_load_short(const dlxi_byte *in, dlxi_step step) {
    if (step > DLXI_FROM_INT8) return vreinterpret_u16_u8(vld1_u8(in));
    uint32_t four = 0;
    memcpy(&four, in, 4);
    const uint8x8_t bytes = vreinterpret_u8_u32(vdup_n_u32(four));
    if (step == DLXI_FROM_INT8)
        return vreinterpret_u16_s16(vget_low_s16(vmovl_s8(vreinterpret_s8_u8(bytes))));
    return vget_low_u16(vmovl_u8(step == DLXI_FROM_BOOL ? vmin_u8(bytes, vdup_n_u8(1)) : bytes));
}

/* Four values, as int32 or float32. */
DLXI_INLINE uint32x4_t dlxi_neon_decode(const dlxi_byte *in, int64_t i, dlxi_step step) {
    switch (step) {
    case DLXI_FROM_BOOL:
    case DLXI_FROM_UINT8: return vmovl_u16(dlxi_neon_load_short(in + i, step));
    case DLXI_FROM_UINT16: return vmovl_u16(dlxi_neon_load_short(in + 2 * i, step));
    case DLXI_FROM_INT8:
    case DLXI_FROM_INT16:
        return vreinterpretq_u32_s32(vmovl_s16(vreinterpret_s16_u16(
            dlxi_neon_load_short(in + (step == DLXI_FROM_INT8 ? i : 2 * i), step))));
    case DLXI_FROM_FLOAT16:
        return vreinterpretq_u32_f32(vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(in + 2 * i))));
    case DLXI_FROM_BFLOAT16:
        return dlxi_neon_quieten(vshll_n_u16(dlxi_neon_load_short(in + 2 * i, step), 16));
    case DLXI_FROM_FLOAT64:
        return vreinterpretq_u32_f32(
            vcvt_high_f32_f64(vcvt_f32_f64(vreinterpretq_f64_u8(vld1q_u8(in + 8 * i))),
                              vreinterpretq_f64_u8(vld1q_u8(in + 8 * i + 16))));
    case DLXI_INT64_TO_INT32:
        return vuzp1q_u32(dlxi_neon_load_words(in + 8 * i), dlxi_neon_load_words(in + 8 * i + 16));
    default: return dlxi_neon_load_words(in + 4 * i);
    }
}

/* Adding just under half of the last place rounds to nearest. One more, if it is odd, to even. */
DLXI_INLINE uint16x4_t dlxi_neon_to_bfloat16(uint32x4_t v) {
    const uint32x4_t half =
        vaddq_u32(vandq_u32(vshrq_n_u32(v, 16), vdupq_n_u32(1)), vdupq_n_u32(0x7fff));
    return vaddhn_u32(dlxi_neon_quieten(v), vbicq_u32(half, dlxi_neon_nans(v)));
}

/* Two values of 8 bytes, from values of 4. */
DLXI_INLINE uint8x16_t dlxi_neon_widen(uint32x2_t v, dlxi_step step) {
    if (step == DLXI_TO_FLOAT64) return vreinterpretq_u8_f64(vcvt_f64_f32(vreinterpret_f32_u32(v)));
    const int64x2_t wide = vmovl_s32(vreinterpret_s32_u32(v));
    return step == DLXI_INT32_TO_INT64 ? vreinterpretq_u8_s64(wide)
                                       : vreinterpretq_u8_f64(vcvtq_f64_s64(wide));
}

DLXI_INLINE void dlxi_neon_run(dlxi_byte *out, const dlxi_byte *in, int64_t count, bool to_float,
                               dlxi_step step) {
    for (int64_t i = 0; i < count; i += 4) {
        uint32x4_t v = dlxi_neon_decode(in, i, step);
        if (step <= DLXI_FROM_INT32 && to_float)
            v = vreinterpretq_u32_f32(vcvtq_f32_s32(vreinterpretq_s32_u32(v)));
        if (step == DLXI_TO_FLOAT16) {
            vst1_u8(out + 2 * i, vreinterpret_u8_f16(vcvt_f16_f32(vreinterpretq_f32_u32(v))));
        } else if (step == DLXI_TO_BFLOAT16) {
            vst1_u8(out + 2 * i, vreinterpret_u8_u16(dlxi_neon_to_bfloat16(v)));
        } else if (step >= DLXI_TO_FLOAT64 && step <= DLXI_INT32_TO_FLOAT64) {
            vst1q_u8(out + 8 * i, dlxi_neon_widen(vget_low_u32(v), step));
            vst1q_u8(out + 8 * i + 16, dlxi_neon_widen(vget_high_u32(v), step));
        } else {
            vst1q_u8(out + 4 * i, vreinterpretq_u8_u32(v));
        }
    }
}

DLXI_NOINLINE void dlxi_neon_step(dlxi_byte *out, const dlxi_byte *in, int64_t count,
                                  dlxi_step step, bool to_float) {
#define DLXI_NEON_CASE(name)                                                                       \
    case name: dlxi_neon_run(out, in, count, to_float, name); return
    switch (step) {
        DLXI_NEON_CASE(DLXI_FROM_BOOL);
        DLXI_NEON_CASE(DLXI_FROM_UINT8);
        DLXI_NEON_CASE(DLXI_FROM_INT8);
        DLXI_NEON_CASE(DLXI_FROM_UINT16);
        DLXI_NEON_CASE(DLXI_FROM_INT16);
        DLXI_NEON_CASE(DLXI_FROM_INT32);
        DLXI_NEON_CASE(DLXI_FROM_FLOAT16);
        DLXI_NEON_CASE(DLXI_FROM_BFLOAT16);
        DLXI_NEON_CASE(DLXI_FROM_FLOAT64);
        DLXI_NEON_CASE(DLXI_TO_FLOAT16);
        DLXI_NEON_CASE(DLXI_TO_BFLOAT16);
        DLXI_NEON_CASE(DLXI_TO_FLOAT64);
        DLXI_NEON_CASE(DLXI_INT32_TO_INT64);
        DLXI_NEON_CASE(DLXI_INT32_TO_FLOAT64);
        DLXI_NEON_CASE(DLXI_INT64_TO_INT32);
    default: dlxi_from_int64(out, in, count, step == DLXI_INT64_TO_FLOAT64);
    }
#undef DLXI_NEON_CASE
}

/* A mode is the register FPCR. */
static uint64_t dlxi_neon_set_mode(uint64_t mode) {
    uint64_t before = 0;
    __asm__ __volatile__("mrs %0, fpcr" : "=r"(before));
    if (before != mode) __asm__ __volatile__("msr fpcr, %0" : : "r"(mode) : "memory");
    return before;
}

static const dlxi_cast_isa dlxi_neon_casts = {dlxi_neon_step, dlxi_neon_set_mode, NULL, NULL, NULL};
#endif
