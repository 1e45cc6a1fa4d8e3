/* Choosing the instruction set. */
#pragma once
#include "../base/compiler.h"
#include "avx2.h"
#include "kernels.h"
#include "neon.h"
#include "scalar.h"
#include "sse2.h"

/* Each one is better than those before it, and needs them. */
static const dlxi_kernels *const dlxi_sets[] = {
    &dlxi_scalar,
#ifdef DLXI_X86
    &dlxi_sse2,
#endif
#ifdef DLXI_HAS_AVX2
    &dlxi_avx2,
#endif
#ifdef DLXI_NEON
    &dlxi_neon,
#endif
};

#ifdef DLXI_X86
#if !DLXI_GNU
#include <intrin.h>
#endif

/* By hand, since __builtin_cpu_supports would need the compiler's own runtime library. */
static void dlxi_cpuid(int registers[4], int leaf) {
#if DLXI_GNU
    __asm__ __volatile__("cpuid"
                         : "=a"(registers[0]), "=b"(registers[1]), "=c"(registers[2]),
                           "=d"(registers[3])
                         : "a"(leaf), "c"(0));
#else
    __cpuidex(registers, leaf, 0);
#endif
}

static bool dlxi_system_saves_avx(void) {
#if DLXI_GNU
    unsigned saved = 0;
    __asm__ __volatile__("xgetbv" : "=a"(saved) : "c"(0) : "edx");
#else
    const unsigned saved = (unsigned)_xgetbv(0);
#endif
    return (saved & 6) == 6;
}

static int dlxi_detect_sets(void) {
    const int sse2 = 1 << 26;
    const int avx_and_xsave = 3 << 27;
    const int avx2 = 1 << 5;
    int registers[4];
    dlxi_cpuid(registers, 0);
    const int leaves = registers[0];
    dlxi_cpuid(registers, 1);
    if ((registers[3] & sse2) == 0) return 1;
    if (leaves < 7 || (registers[2] & avx_and_xsave) != avx_and_xsave || !dlxi_system_saves_avx())
        return 2;
    dlxi_cpuid(registers, 7);
    return (registers[1] & avx2) != 0 ? (int)DLXI_COUNT(dlxi_sets) : 2;
}

/* How many of dlxi_sets this CPU runs. Threads that race to find out store the same number. */
static int dlxi_usable_sets(void) {
    static volatile int cache;
#if DLXI_GNU
    int count = __atomic_load_n(&cache, __ATOMIC_RELAXED);
    if (count == 0) __atomic_store_n(&cache, count = dlxi_detect_sets(), __ATOMIC_RELAXED);
#else
    int count = cache;
    if (count == 0) cache = count = dlxi_detect_sets();
#endif
    return count;
}
#else
static int dlxi_usable_sets(void) { return (int)DLXI_COUNT(dlxi_sets); }
#endif

/* The tests define this, to force each set in turn. */
#ifndef DLXI_CHOOSE_SET
#define DLXI_CHOOSE_SET(best) (best)
#endif

DLXI_INLINE const dlxi_kernels *dlxi_best_kernels(void) {
    return dlxi_sets[DLXI_CHOOSE_SET(dlxi_usable_sets() - 1)];
}
