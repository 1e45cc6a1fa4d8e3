/* A slow, plain model of what a view means, bit by bit. It calls nothing in dlx. */
#ifndef TEST_MODEL_H
#define TEST_MODEL_H

#include "dlx.h"

#ifdef __GNUC__
#define ATTRIBUTE(name) __attribute__((name))
#else
#define ATTRIBUTE(name)
#endif

/* Checks that the unit tests and the fuzz targets share. Each program defines the failure. */
#define require(condition)                                                                         \
    ((condition) ? (void)0 : requirement_failed(__FILE__, __LINE__, #condition))
ATTRIBUTE(noreturn) void requirement_failed(const char *file, int line, const char *text);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The values of a view, packed in row-major order. Regrouping lanes leaves them as they are. */
enum { VALUES_CAPACITY = 1 << 16 };
typedef struct values {
    size_t bits;
    unsigned char bytes[VALUES_CAPACITY];
} values;

bool same_dtype(dlx_dtype a, dlx_dtype b);
bool same_shape(const dlx_view *a, const dlx_view *b);
bool same_view(const dlx_view *a, const dlx_view *b);
bool same_values(const values *a, const values *b);

int64_t model_value_bits(const dlx_view *view);
/* What a stride of 1 steps over: the value and any padding. */
int64_t model_step_bits(const dlx_view *view);
int64_t model_numel(const dlx_view *view);
unsigned char *model_first(const dlx_view *view);

/* Bits from the first element to the one with this row-major index. */
int64_t model_position(const dlx_view *view, int64_t index);

/* The bytes from `*low` up to `*high`, counted from the first element, hold all the elements. */
void model_span(const dlx_view *view, int64_t *low, int64_t *high);

/* `result` has as many lanes in all as `source`, which is not empty. Looks for strides with which
 * it finds every value where the source has it, and tries them on each. */
bool model_find_strides(dlx_view *result, const dlx_view *source);

bool model_has_layout(const dlx_view *view, dlx_layout layout);
/* For a view that is not empty. */
bool model_is_pitched(const dlx_view *view, bool columns, int32_t dense_axes);
void model_read(values *out, const dlx_view *view);
/* Writes zeros into any padding, and leaves every other bit alone. */
void model_write(const dlx_view *view, const values *in);
/* Turns each non-zero byte into 1, and says whether that changed any. */
bool model_clean_bools(values *bools);

#endif
