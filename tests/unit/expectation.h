/* What conforming a host tensor must give, worked out from the documented rules alone. */
#ifndef TEST_EXPECTATION_H
#define TEST_EXPECTATION_H

#include "model.h"

typedef struct expectation {
    dlx_view source;
    dlx_needs needs;
    dlx_status status;
    dlx_view result; /* its dtype and shape; if no copy is due, its strides too */
    uint32_t reasons;
    uint32_t moot; /* reasons that may or may not be given: those beside a change of packing */
    bool scans;    /* the source's own memory will do only if its bytes are 0 and 1 */
    bool refused;  /* for its dtype, lanes or rank, whatever its values are */
    values values; /* of the source */
} expectation;

/* The reasons for a copy that a view's strides give. */
uint32_t unmet_strides(const dlx_view *view, const dlx_needs *needs);

void expect_conform(expectation *out, const dlx_view *source, const dlx_needs *needs);

/* Works out the status again, after a change to the reasons or the values. */
void expect_status(expectation *expected);

/* Requires that a successful call's result, and the reasons it added, are the expected ones. */
void require_conformed(const expectation *expected, const dlx_view *result, uint32_t reasons);

#endif
