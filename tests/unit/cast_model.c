/* A value is decoded to an exact number. To round it, the model finds the two values of the target
 * that enclose it, and compares it with the number halfway between them. */
#include "cast_model.h"
#include <string.h>

/* How a float spells what is not a finite number. */
typedef enum specials { NO_SPECIALS, AS_IEEE, NAN_IS_ALL_ONES, NAN_IS_MINUS_ZERO } specials;

typedef struct format {
    uint8_t code, bits;
    number_kind kind;
    int sign_bits, exponent_bits, fraction_bits, bias;
    specials specials;
} format;

#define INTEGER_FORMAT(code, bits, sign_bits)                                                      \
    { DLX_DTYPE_##code, bits, KIND_INTEGER, sign_bits, 0, 0, 0, NO_SPECIALS }

static const format formats[CAST_SOURCES] = {
    INTEGER_FORMAT(INT, 8, 1),
    INTEGER_FORMAT(INT, 16, 1),
    INTEGER_FORMAT(INT, 32, 1),
    INTEGER_FORMAT(INT, 64, 1),
    INTEGER_FORMAT(UINT, 8, 0),
    INTEGER_FORMAT(UINT, 16, 0),
    INTEGER_FORMAT(UINT, 32, 0),
    INTEGER_FORMAT(UINT, 64, 0),
    {DLX_DTYPE_FLOAT, 16, KIND_FLOAT, 1, 5, 10, 15, AS_IEEE},
    {DLX_DTYPE_BFLOAT, 16, KIND_FLOAT, 1, 8, 7, 127, AS_IEEE},
    {DLX_DTYPE_FLOAT, 32, KIND_FLOAT, 1, 8, 23, 127, AS_IEEE},
    {DLX_DTYPE_FLOAT, 64, KIND_FLOAT, 1, 11, 52, 1023, AS_IEEE},
    {DLX_DTYPE_COMPLEX, 64, KIND_COMPLEX, 1, 8, 23, 127, AS_IEEE},
    {DLX_DTYPE_COMPLEX, 128, KIND_COMPLEX, 1, 11, 52, 1023, AS_IEEE},
    INTEGER_FORMAT(BOOL, 8, 0),
    INTEGER_FORMAT(INT, 4, 1),
    INTEGER_FORMAT(UINT, 4, 0),
    {DLX_DTYPE_FLOAT8_E3M4, 8, KIND_FLOAT, 1, 3, 4, 3, AS_IEEE},
    {DLX_DTYPE_FLOAT8_E4M3, 8, KIND_FLOAT, 1, 4, 3, 7, AS_IEEE},
    {DLX_DTYPE_FLOAT8_E4M3B11FNUZ, 8, KIND_FLOAT, 1, 4, 3, 11, NAN_IS_MINUS_ZERO},
    {DLX_DTYPE_FLOAT8_E4M3FN, 8, KIND_FLOAT, 1, 4, 3, 7, NAN_IS_ALL_ONES},
    {DLX_DTYPE_FLOAT8_E4M3FNUZ, 8, KIND_FLOAT, 1, 4, 3, 8, NAN_IS_MINUS_ZERO},
    {DLX_DTYPE_FLOAT8_E5M2, 8, KIND_FLOAT, 1, 5, 2, 15, AS_IEEE},
    {DLX_DTYPE_FLOAT8_E5M2FNUZ, 8, KIND_FLOAT, 1, 5, 2, 16, NAN_IS_MINUS_ZERO},
    {DLX_DTYPE_FLOAT8_E8M0FNU, 8, KIND_FLOAT, 0, 8, 0, 127, NAN_IS_ALL_ONES},
    {DLX_DTYPE_FLOAT6_E2M3FN, 6, KIND_FLOAT, 1, 2, 3, 1, NO_SPECIALS},
    {DLX_DTYPE_FLOAT6_E3M2FN, 6, KIND_FLOAT, 1, 3, 2, 3, NO_SPECIALS},
    {DLX_DTYPE_FLOAT4_E2M1FN, 4, KIND_FLOAT, 1, 2, 1, 1, NO_SPECIALS}};

/* If it is finite, its magnitude is significand * 2^exponent. */
typedef struct number {
    enum { IS_FINITE, IS_INFINITE, IS_NAN } sort;
    bool negative;
    uint64_t significand;
    int exponent;
} number;

dlx_dtype number_dtype(int index) {
    return (dlx_dtype){formats[index].code, formats[index].bits, 1};
}

/* NULL if the dtype is no source. The last answers are kept, since the sweeps ask for each value.
 */
static const format *format_of(dlx_dtype dtype) {
    static const format *last[256];
    if (last[dtype.code] != NULL && last[dtype.code]->bits == dtype.bits) return last[dtype.code];
    for (const format *each = formats; each < formats + CAST_SOURCES; each++)
        if (each->code == dtype.code && each->bits == dtype.bits) return last[dtype.code] = each;
    return NULL;
}

static const format *known_format(dlx_dtype dtype) {
    const format *found = format_of(dtype);
    require(found != NULL);
    return found;
}

static bool is_target(dlx_dtype dtype) {
    return format_of(dtype) != NULL && format_of(dtype) - formats < CAST_TARGETS;
}

number_kind model_kind(dlx_dtype dtype) {
    return format_of(dtype) != NULL ? format_of(dtype)->kind : KIND_NONE;
}

bool model_is_complex(dlx_dtype dtype) {
    return dtype.code == DLX_DTYPE_COMPLEX || dtype.code == DLX_DTYPE_BCOMPLEX;
}

int model_scalar_bits(dlx_dtype dtype) {
    return model_is_complex(dtype) ? dtype.bits / 2 : dtype.bits;
}

static uint64_t ones(int count) { return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX; }

/* Where a scalar of `size` bytes lies within a uint64_t that has the same value. */
static size_t low_bytes_at(size_t size) {
    const uint16_t probe = 1;
    return *(const unsigned char *)&probe == 1 ? 0 : 8 - size;
}

uint64_t model_get(const unsigned char *bytes, size_t index, int bits) {
    const size_t size = (size_t)bits / 8;
    uint64_t scalar = 0;
    if (size > 0) memcpy((unsigned char *)&scalar + low_bytes_at(size), bytes + index * size, size);
    for (size_t i = 0, at = index * (size_t)bits; size == 0 && i < (size_t)bits; i++, at++)
        scalar |= (uint64_t)(bytes[at / 8] >> at % 8 & 1) << i;
    return scalar;
}

void model_put(unsigned char *bytes, size_t index, int bits, uint64_t scalar) {
    const size_t size = (size_t)bits / 8;
    if (size > 0) memcpy(bytes + index * size, (unsigned char *)&scalar + low_bytes_at(size), size);
    for (size_t i = 0, at = index * (size_t)bits; size == 0 && i < (size_t)bits; i++, at++)
        bytes[at / 8] =
            (unsigned char)((bytes[at / 8] & ~(1U << at % 8)) | (scalar >> i & 1) << at % 8);
}

/* ---- Exact numbers */

/* The exponent of the highest digit, for a number that is not 0. */
static int top_digit(number value) {
    int digit = 0;
    for (int step = 32; step > 0; step /= 2)
        if (value.significand >> (digit + step) != 0) digit += step;
    return value.exponent + digit;
}

/* Compares the magnitudes of two finite numbers, as strcmp does. */
static int compare(number a, number b) {
    if (a.significand != 0 && b.significand != 0) {
        const int difference = top_digit(a) - top_digit(b);
        if (difference != 0) return difference;
        if (a.exponent > b.exponent) a.significand <<= a.exponent - b.exponent;
        if (b.exponent > a.exponent) b.significand <<= b.exponent - a.exponent;
    }
    return (a.significand > b.significand) - (a.significand < b.significand);
}

/* The value of a float's bits below its sign, as if no pattern were special. */
static number magnitude_of(const format *type, uint64_t pattern) {
    const int field = (int)(pattern >> type->fraction_bits);
    number value = {IS_FINITE, false, pattern & ones(type->fraction_bits), 1};
    /* A format without a fraction has no subnormals. */
    if (field != 0 || type->fraction_bits == 0) {
        value.significand += UINT64_C(1) << type->fraction_bits;
        value.exponent = field;
    }
    value.exponent -= type->bias + type->fraction_bits;
    return value;
}

static uint64_t infinity_of(const format *type) {
    return ones(type->exponent_bits) << type->fraction_bits;
}

static number decode(const format *type, uint64_t scalar) {
    if (type->kind == KIND_INTEGER) {
        number value = {IS_FINITE, type->sign_bits && scalar >> (type->bits - 1), scalar, 0};
        if (value.negative) value.significand = ones(type->bits) - scalar + 1;
        if (type->code == DLX_DTYPE_BOOL) value.significand = scalar != 0;
        return value;
    }
    const uint64_t all = ones(type->exponent_bits + type->fraction_bits);
    const uint64_t pattern = scalar & all;
    number value = magnitude_of(type, pattern);
    value.negative = scalar > all;
    if (type->specials == AS_IEEE && pattern >= infinity_of(type))
        value.sort = pattern == infinity_of(type) ? IS_INFINITE : IS_NAN;
    if (type->specials == NAN_IS_ALL_ONES && pattern == all) value.sort = IS_NAN;
    if (type->specials == NAN_IS_MINUS_ZERO && scalar == all + 1) value.sort = IS_NAN;
    return value;
}

/* The highest pattern whose value is not above a magnitude. Infinity counts as the power of two
 * that its bits spell. The result is checked, so only magnitude_of and compare have to be right. */
static uint64_t pattern_below(const format *type, number value) {
    if (value.significand == 0) return 0;
    const int field = top_digit(value) + type->bias;
    if (field >= (int)ones(type->exponent_bits)) return infinity_of(type);
    const uint64_t first = field > 0 ? (uint64_t)field << type->fraction_bits : 0;
    const number start = magnitude_of(type, first);
    const int shift = start.exponent - value.exponent;
    const uint64_t steps = shift <= 0   ? value.significand << -shift
                           : shift < 64 ? value.significand >> shift
                                        : 0;
    const uint64_t below = first + (steps - start.significand);
    require(compare(magnitude_of(type, below), value) <= 0);
    require(compare(magnitude_of(type, below + 1), value) > 0);
    return below;
}

static uint64_t encode_float(const format *type, number value) {
    const uint64_t sign = (uint64_t)value.negative << (type->exponent_bits + type->fraction_bits);
    if (value.sort == IS_NAN) return infinity_of(type) + 1;
    const uint64_t below = value.sort == IS_FINITE ? pattern_below(type, value) : infinity_of(type);
    if (below == infinity_of(type)) return sign | below;
    number halfway = magnitude_of(type, below);
    halfway.significand = 2 * halfway.significand + 1;
    halfway.exponent--;
    const int side = compare(value, halfway);
    return sign | (side < 0 || (side == 0 && below % 2 == 0) ? below : below + 1);
}

/* Gives the number the exponent 0. False unless it is whole, and below 2^64 in magnitude. */
static bool make_whole(number *value) {
    if (value->sort != IS_FINITE) return false;
    if (value->significand == 0) {
        *value = (number){IS_FINITE, false, 0, 0};
        return true;
    }
    if (value->exponent == 0) return true;
    if (top_digit(*value) < 0 || top_digit(*value) > 63) return false;
    const number exact = *value;
    if (exact.exponent > 0) value->significand <<= exact.exponent;
    if (exact.exponent < 0) value->significand >>= -exact.exponent;
    value->exponent = 0;
    return compare(*value, exact) == 0;
}

bool model_cast(uint64_t *out, dlx_dtype to, uint64_t scalar, dlx_dtype from) {
    const format *type = known_format(to);
    number value = decode(known_format(from), scalar);
    if (type->kind != KIND_INTEGER) {
        *out = encode_float(type, value);
        return true;
    }
    if (!make_whole(&value)) return false;
    const uint64_t highest = ones(type->bits - type->sign_bits);
    *out = (value.negative ? 0 - value.significand : value.significand) & ones(type->bits);
    if (value.negative) return type->sign_bits && value.significand - 1 <= highest;
    return value.significand <= highest;
}

bool model_keeps(dlx_dtype to, uint64_t scalar, dlx_dtype from) {
    uint64_t result;
    if (!model_cast(&result, to, scalar, from)) return false;
    const number before = decode(known_format(from), scalar);
    const number after = decode(known_format(to), result);
    return before.sort == after.sort && (before.sort != IS_FINITE || compare(before, after) == 0);
}

int model_digits(dlx_dtype dtype) { return known_format(dtype)->fraction_bits + 1; }

uint64_t model_unify_nan(uint64_t scalar, dlx_dtype dtype) {
    const format *type = known_format(dtype);
    return decode(type, scalar).sort == IS_NAN ? infinity_of(type) + 1 : scalar;
}

/* ---- The rules */

/* The extreme values of every format have all bits equal, or all but one. */
static bool holds_every_value(dlx_dtype to, dlx_dtype from) {
    static enum { UNKNOWN, HOLDS, LOSES } known[CAST_TARGETS][CAST_SOURCES];
    const size_t row = (size_t)(known_format(to) - formats);
    const size_t column = (size_t)(known_format(from) - formats);
    const int bits = model_scalar_bits(from);
    if (known[row][column] != UNKNOWN) return known[row][column] == HOLDS;
    known[row][column] = HOLDS;
    for (int bit = 0; bit <= bits; bit++) {
        const uint64_t single = bit < bits ? UINT64_C(1) << bit : 0;
        if (!model_keeps(to, single, from) || !model_keeps(to, ones(bits) - single, from))
            known[row][column] = LOSES;
    }
    return known[row][column] == HOLDS;
}

static bool is_bool(dlx_dtype dtype) { return dtype.code == DLX_DTYPE_BOOL && dtype.bits == 8; }

static bool is_byte(dlx_dtype dtype) { return dtype.code <= DLX_DTYPE_UINT && dtype.bits == 8; }

static bool is_copy(dlx_dtype to, dlx_dtype from) {
    return (from.code == to.code && from.bits == to.bits) || (is_bool(from) && is_byte(to)) ||
           (is_byte(from) && is_bool(to));
}

int model_casts_needed(dlx_dtype to, dlx_dtype from) {
    if (is_copy(to, from)) return DLX_CAST_NEVER;
    if (!is_target(to) || model_kind(from) == KIND_NONE) return NO_SUCH_CAST;
    if ((model_kind(to) == KIND_COMPLEX) != (model_kind(from) == KIND_COMPLEX)) return NO_SUCH_CAST;
    if (model_kind(to) == KIND_INTEGER && model_kind(from) == KIND_FLOAT) return DLX_CAST_CHECKED;
    return holds_every_value(to, from) ? DLX_CAST_EXACT : DLX_CAST_ROUND;
}

bool model_scans(dlx_dtype to, dlx_dtype from, dlx_casts casts) {
    const int needed = model_casts_needed(to, from);
    if (needed < DLX_CAST_ROUND || needed > (int)casts) return false;
    return model_kind(to) == KIND_INTEGER ||
           (casts == DLX_CAST_CHECKED && model_kind(from) == KIND_INTEGER);
}

/* Whether `later` in a list is a better target than `earlier`. */
static bool is_better(dlx_dtype later, dlx_dtype earlier, dlx_dtype from) {
    const format *a = known_format(later);
    const format *b = known_format(earlier);
    const bool exact = holds_every_value(later, from);
    if (exact != holds_every_value(earlier, from)) return exact;
    if (a->bits != b->bits) return exact ? a->bits < b->bits : a->bits > b->bits;
    if (a->sign_bits != b->sign_bits) return a->sign_bits == known_format(from)->sign_bits;
    return a->exponent_bits > b->exponent_bits;
}

bool model_choose_listed(dlx_dtype *dtype, const dlx_needs *needs) {
    const dlx_dtype *best = NULL;
    if (needs->casts == DLX_CAST_NEVER || needs->dtype_count == 0) return true;
    for (const dlx_dtype *each = needs->dtypes; each < needs->dtypes + needs->dtype_count; each++) {
        if (each->code == dtype->code && each->bits == dtype->bits) return true;
        if (!is_target(*each) || model_kind(*each) != model_kind(*dtype)) continue;
        if (best == NULL || is_better(*each, *best, *dtype)) best = each;
    }
    if (best == NULL || (needs->casts == DLX_CAST_EXACT && !holds_every_value(*best, *dtype)))
        return false;
    *dtype = (dlx_dtype){best->code, best->bits, dtype->lanes};
    return true;
}

/* ---- Whole views */

bool model_accepts_all(dlx_dtype to, const values *in, dlx_dtype from, dlx_casts casts) {
    if (!model_scans(to, from, casts)) return true;
    const int bits = model_scalar_bits(from);
    for (size_t i = 0; i * (size_t)bits < in->bits; i++)
        if (!model_keeps(to, model_get(in->bytes, i, bits), from)) return false;
    return true;
}

bool model_convert(values *out, dlx_dtype to, const values *in, dlx_dtype from) {
    if (is_copy(to, from)) {
        out->bits = in->bits;
        memcpy(out->bytes, in->bytes, (in->bits + 7) / 8);
        if (is_bool(to) || is_bool(from)) model_clean_bools(out);
        return true;
    }
    const size_t count = in->bits / (size_t)model_scalar_bits(from);
    out->bits = count * (size_t)model_scalar_bits(to);
    require(out->bits <= 8 * sizeof out->bytes);
    for (size_t i = 0; i < count; i++) {
        uint64_t result;
        if (!model_cast(&result, to, model_get(in->bytes, i, model_scalar_bits(from)), from))
            return false;
        model_put(out->bytes, i, model_scalar_bits(to), result);
    }
    return true;
}

bool cpu_rounds_twice(dlx_dtype to, dlx_dtype from) {
    if (to.code != DLX_DTYPE_FLOAT || to.bits != 32) return false;
    if (from.code > DLX_DTYPE_UINT || from.bits != 64) return false;
    const volatile int64_t just_above_a_tie = INT64_C(0x1000001000000001);
    return (float)just_above_a_tie == 0x1p60F;
}

bool same_converted(const values *found, const values *expected, dlx_dtype to, dlx_dtype from) {
    if (same_values(found, expected)) return true;
    if (is_copy(to, from) || found->bits != expected->bits) return false;
    const int bits = model_scalar_bits(to);
    const uint64_t slack = cpu_rounds_twice(to, from) ? 1 : 0;
    for (size_t i = 0; i < found->bits / (size_t)bits; i++) {
        const uint64_t left = model_unify_nan(model_get(found->bytes, i, bits), to);
        const uint64_t right = model_get(expected->bytes, i, bits);
        if ((left > right ? left - right : right - left) > slack) return false;
    }
    return true;
}
