/* An exact model of casts. It calls nothing in dlx, and computes with integers alone. */
#ifndef TEST_CAST_MODEL_H
#define TEST_CAST_MODEL_H

#include "model.h"

/* The sources of casts, with one lane. The targets come first. */
enum { CAST_TARGETS = 14, CAST_SOURCES = 28 };
dlx_dtype number_dtype(int index);

typedef enum number_kind { KIND_NONE, KIND_INTEGER, KIND_FLOAT, KIND_COMPLEX } number_kind;
number_kind model_kind(dlx_dtype dtype);

/* Also for a dtype that has no cast. */
bool model_is_complex(dlx_dtype dtype);

/* A "scalar" is one lane, or one half of a complex lane. This is the bits of one. */
int model_scalar_bits(dlx_dtype dtype);

/* Read and write scalar number `index`, in memory that holds them with no padding. */
uint64_t model_get(const unsigned char *bytes, size_t index, int bits);
void model_put(unsigned char *bytes, size_t index, int bits, uint64_t scalar);

/* The first dlx_casts that allows a cast: DLX_CAST_NEVER if dlx_copy takes the two dtypes, and
 * NO_SUCH_CAST if none does. The lanes and the values do not count. */
enum { NO_SUCH_CAST = DLX_CAST_CHECKED + 1 };
int model_casts_needed(dlx_dtype to, dlx_dtype from);

/* Gives a dtype the code and bits that `needs->dtypes` chooses for it. False if there are none. */
bool model_choose_listed(dlx_dtype *dtype, const dlx_needs *needs);

/* Casts one scalar. False if `to` is an integer that cannot hold it. All NaNs become one. */
bool model_cast(uint64_t *out, dlx_dtype to, uint64_t scalar, dlx_dtype from);

/* Whether a cast keeps this scalar's value. */
bool model_keeps(dlx_dtype to, uint64_t scalar, dlx_dtype from);

/* Whether `casts` allows the cast only for values that it keeps, and some would not be kept. */
bool model_scans(dlx_dtype to, dlx_dtype from, dlx_casts casts);

/* False if there is such a scan, and it finds such a value. */
bool model_accepts_all(dlx_dtype to, const values *in, dlx_dtype from, dlx_casts casts);

/* The binary digits of a float's significand, with the hidden one. */
int model_digits(dlx_dtype dtype);

/* Turns any NaN into the one that model_cast gives. */
uint64_t model_unify_nan(uint64_t scalar, dlx_dtype dtype);

/* What dlx_convert makes of the values. False if one does not fit. `out` must not be `in`. */
bool model_convert(values *out, dlx_dtype to, const values *in, dlx_dtype from);

/* Valgrind's CPU rounds 64-bit integers to float32 twice, through float64, and so can be one step
 * off. This is true only for those casts on such a CPU. */
bool cpu_rounds_twice(dlx_dtype to, dlx_dtype from);

/* Whether `found` is what model_convert gave as `expected`. A cast may give any NaN for a NaN. */
bool same_converted(const values *found, const values *expected, dlx_dtype to, dlx_dtype from);

#endif
