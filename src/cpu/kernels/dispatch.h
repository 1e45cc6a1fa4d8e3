/* Choosing the best table of kernels that this CPU can run. */
#pragma once
#include "../../base/compiler.h"
#include "avx2.h"
#include "isa.h"
#include "neon.h"
#include "scalar.h"
#include "sse2.h"
#include "target.h"

/* The tables of this build, the best one last. */
static const dlxi_isa *const dlxi_isas[] = {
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

/* Whether the operating system keeps the upper halves of the vectors when it switches threads. */
static bool dlxi_system_saves_avx(void) {
#if DLXI_GNU
    unsigned saved = 0;
    __asm__ __volatile__("xgetbv" : "=a"(saved) : "c"(0) : "edx");
#else
    const unsigned saved = (unsigned)_xgetbv(0);
#endif
    return (saved & 6) == 6;
}

static unsigned dlxi_detect_features(void) {
    const int sse2 = 1 << 26;
    const int avx_and_xsave = 3 << 27;
    const int avx2 = 1 << 5;
    int registers[4];
    dlxi_cpuid(registers, 0);
    const int leaves = registers[0];
    dlxi_cpuid(registers, 1);
    unsigned features = (registers[3] & sse2) != 0 ? DLXI_CPU_SSE2 : 0;
    if (leaves < 7 || (registers[2] & avx_and_xsave) != avx_and_xsave || !dlxi_system_saves_avx())
        return features;
    dlxi_cpuid(registers, 7);
    if ((registers[1] & avx2) != 0) features |= DLXI_CPU_AVX2;
    return features;
}

/* Asking the CPU is slow, so the answer is kept. Threads that race store the same number. */
DLXI_INLINE unsigned dlxi_cpu_features(void) {
    static volatile unsigned cache;
    const unsigned known = 1U << 31;
#if DLXI_GNU
    unsigned features = __atomic_load_n(&cache, __ATOMIC_RELAXED);
    if (features == 0)
        __atomic_store_n(&cache, features = dlxi_detect_features() | known, __ATOMIC_RELAXED);
#else
    unsigned features = cache;
    if (features == 0) cache = features = dlxi_detect_features() | known;
#endif
    return features & ~known;
}
#elif defined(DLXI_NEON)
DLXI_INLINE unsigned dlxi_cpu_features(void) { return DLXI_CPU_NEON; } /* every AArch64 has it */
#else
DLXI_INLINE unsigned dlxi_cpu_features(void) { return 0; }
#endif

/* The tests define this, to hide features and so run each table in turn. */
#ifndef DLXI_ALLOWED_FEATURES
#define DLXI_ALLOWED_FEATURES (~0U)
#endif

DLXI_INLINE const dlxi_isa *dlxi_best_isa(void) {
    const unsigned features = dlxi_cpu_features() & DLXI_ALLOWED_FEATURES;
    size_t best = DLXI_COUNT(dlxi_isas) - 1;
    while (best > 0 && (dlxi_isas[best]->needs & ~features) != 0) best--;
    return dlxi_isas[best];
}
