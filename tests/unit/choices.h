/* The decisions of a scenario, drawn from a seed in the unit tests and from a fuzzer's bytes. */
#ifndef TEST_CHOICES_H
#define TEST_CHOICES_H

#include "model.h"

typedef struct choices {
    const uint8_t *bytes; /* NULL: draw from `seed`. Once used up, every choice is 0 */
    size_t size;
    uint64_t seed;
} choices;

/* A number below `count`, which is at most 256. */
int choose(choices *from, size_t count);
bool one_in(choices *from, size_t count);
uint64_t choose_bits(choices *from, int bytes);
#define CHOOSE_FROM(from, array) ((array)[choose((from), COUNT_OF(array))])

void choose_order(int32_t *order, int32_t ndim, choices *from);

dlx_dtype choose_dtype(choices *from);

/* A CPU view with a dtype and a shape, but without strides or memory. */
dlx_view choose_dtype_and_shape(choices *from);

/* Permuted, reversed and gapped strides; if `aliased`, elements may also share memory. */
void choose_strides(dlx_view *view, bool aliased, choices *from);

/* Noise, or bytes that are nearly or entirely 0 and 1. */
void choose_contents(unsigned char *bytes, size_t size, choices *from);

/* Points the view into a block from malloc, of `*size` bytes, that ends with its last element. */
unsigned char *choose_memory(dlx_view *view, size_t *size, choices *from);

/* Valid needs, most of which `view` can meet. */
dlx_needs choose_needs(const dlx_view *view, choices *from);

#endif
