/* A reference count that any thread may change. C99 has no atomics, so each compiler's own are
 * used. */
#pragma once
#include "../api/config.h"
#include "compiler.h"

/* dlxi_count_down returns whether the caller was the last holder. If so, this thread also sees all
 * that the others did before they counted down. */
#if DLXI_GNU
typedef size_t dlxi_counter;
DLXI_INLINE void dlxi_count_up(dlxi_counter *count) {
    (void)__atomic_add_fetch(count, 1, __ATOMIC_RELAXED);
}
DLXI_INLINE bool dlxi_count_down(dlxi_counter *count) {
    /* The last holder has nobody to race with, and a load is much faster than a locked subtraction.
     */
    return __atomic_load_n(count, __ATOMIC_ACQUIRE) == 1 ||
           __atomic_sub_fetch(count, 1, __ATOMIC_ACQ_REL) == 0;
}
#elif defined(_MSC_VER)
#include <intrin.h>
typedef volatile long dlxi_counter;
DLXI_INLINE void dlxi_count_up(dlxi_counter *count) { (void)_InterlockedIncrement(count); }
DLXI_INLINE bool dlxi_count_down(dlxi_counter *count) { return _InterlockedDecrement(count) == 0; }
#else
typedef size_t dlxi_counter; /* for one thread only, as dlx_share says */
DLXI_INLINE void dlxi_count_up(dlxi_counter *count) { ++*count; }
DLXI_INLINE bool dlxi_count_down(dlxi_counter *count) { return --*count == 0; }
#endif
