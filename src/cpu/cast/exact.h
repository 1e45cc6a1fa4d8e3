/* Casting one value, with integer arithmetic alone. So no compiler flag and no rounding mode can
 * change the result. The vector kernels give the same bits, NaNs included. */
#pragma once
#include "../../base/arithmetic.h"
#include "../../base/compiler.h"
#include "../../base/number.h"

#include <string.h>

/* Reads an unsigned integer of 1, 2, 4 or 8 bytes. */
DLXI_INLINE uint64_t dlxi_load_word(const dlxi_byte *in, int64_t size) {
    uint16_t two = 0;
    uint32_t four = 0;
    uint64_t eight = 0;
    switch (size) {
    case 1: return *in;
    case 2: memcpy(&two, in, 2); return two;
    case 4: memcpy(&four, in, 4); return four;
    default: memcpy(&eight, in, 8); return eight;
    }
}

DLXI_INLINE void dlxi_store_word(dlxi_byte *out, int64_t size, uint64_t word) {
    const uint16_t two = (uint16_t)word;
    const uint32_t four = (uint32_t)word;
    switch (size) {
    case 1: *out = (dlxi_byte)word; break;
    case 2: memcpy(out, &two, 2); break;
    case 4: memcpy(out, &four, 4); break;
    default: memcpy(out, &word, 8); break;
    }
}

/* The bits of an integer as 64 bits: a bool becomes 0 or 1, and a sign is extended. */
DLXI_INLINE uint64_t dlxi_widen_integer(uint64_t word, dlxi_number number) {
    if (dlxi_is_bool_number(number)) return word != 0;
    const uint64_t sign = (uint64_t)number.is_signed << (number.bits - 1);
    return (word ^ sign) - sign;
}

/* For a word that is not 0. */
DLXI_INLINE int dlxi_leading_zeros(uint64_t word) {
#if DLXI_GNU
    return __builtin_clzll(word);
#else
    int zeros = 0;
    while (word << zeros >> 63 == 0) zeros++;
    return zeros;
#endif
}

/* The bits of the float nearest to digits * 2^exponent. A tie goes to the even one. */
DLXI_INLINE uint64_t dlxi_round_to(dlxi_number to, uint64_t digits, int64_t exponent) {
    if (digits == 0) return 0;
    const int fraction_bits = to.digits - 1;
    const int zeros = dlxi_leading_zeros(digits);
    const int64_t field = exponent + 63 - zeros + to.bias;
    /* With the highest digit at bit 63, so many bits are dropped. A subnormal result drops more. */
    const int64_t dropped = 63 - fraction_bits + dlxi_max(1 - field, 0);
    if (dropped > 64) return 0;
    const uint64_t kept = digits << zeros >> 1 >> (dropped - 1);
    const uint64_t rest = digits << zeros << (64 - dropped);
    const bool up = (rest | (kept & 1)) > UINT64_C(1) << 63;
    /* The hidden bit adds 1 to the exponent, and so may rounding up. */
    const uint64_t result = ((uint64_t)dlxi_max(field - 1, 0) << fraction_bits) + kept + up;
    const uint64_t infinity = (uint64_t)dlxi_top_exponent(to) << fraction_bits;
    return result < infinity ? result : infinity;
}

/* `word` has the bits of a value, and the result those of a float. */
DLXI_INLINE uint64_t dlxi_to_float(dlxi_number to, dlxi_number from, uint64_t word) {
    const uint64_t negative = from.is_signed ? word >> (from.bits - 1) : 0;
    const uint64_t sign = negative << (to.bits - 1);
    uint64_t digits = 0;
    int64_t exponent = 0;
    if (from.kind == DLXI_INTEGER) {
        digits = (dlxi_widen_integer(word, from) ^ (0 - negative)) + negative;
    } else {
        const int fraction_bits = from.digits - 1;
        const uint64_t hidden = UINT64_C(1) << fraction_bits;
        const uint64_t fraction = word & (hidden - 1);
        const int top = dlxi_top_exponent(from);
        const int field = (int)(word >> fraction_bits) & top;
        if (from.specials == DLXI_NAN_MINUS_0
                ? negative != 0 && field == 0 && fraction == 0
                : field == top &&
                      (from.specials == DLXI_AS_IEEE ||
                       (from.specials == DLXI_NAN_ALL_ONES && fraction == hidden - 1))) {
            /* As in hardware, a NaN keeps the top of its fraction, and becomes quiet. */
            const uint64_t quiet = fraction != 0 || from.specials != DLXI_AS_IEEE;
            const uint64_t payload = fraction << (63 - fraction_bits) | quiet << 62;
            return sign | (uint64_t)dlxi_top_exponent(to) << (to.digits - 1) |
                   payload >> (64 - to.digits);
        }
        /* float8_e8m0fnu, which has no sign, has no subnormals either. */
        const bool subnormal = field == 0 && from.is_signed;
        digits = subnormal ? fraction : fraction | hidden;
        exponent = field + subnormal - from.bias - fraction_bits;
    }
    return sign | dlxi_round_to(to, digits, exponent);
}

/* An integer must fit its target. */
DLXI_INLINE uint64_t dlxi_cast_word(dlxi_number to, dlxi_number from, uint64_t word) {
    return to.kind == DLXI_INTEGER ? dlxi_widen_integer(word, from) : dlxi_to_float(to, from, word);
}

/* Casts a run of values. A sub-byte one has a byte to itself. */
DLXI_NOINLINE void dlxi_cast_exactly(dlxi_byte *out, dlxi_number to, const dlxi_byte *in,
                                     dlxi_number from, int64_t count) {
    const int64_t from_size = (from.bits + 7) / 8;
    const int64_t to_size = to.bits / 8;
    for (int64_t i = 0; i < count; i++)
        dlxi_store_word(out + i * to_size, to_size,
                        dlxi_cast_word(to, from, dlxi_load_word(in + i * from_size, from_size)));
}
