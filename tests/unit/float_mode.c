#include "float_mode.h"

#if defined(__x86_64__) || defined(__i386__)
/* MXCSR: down, up, to zero, subnormals as zero (FTZ and DAZ), and a trap for each exception. */
static const uint64_t modes[] = {0x3F80, 0x5F80, 0x7F80, 0x9FC0, 0x0000};

static uint64_t get_mode(void) {
    uint32_t control = 0;
    __asm__ volatile("stmxcsr %0" : "=m"(control));
    return control & ~0x3FU; /* without the flags of past exceptions */
}

/* The x87 unit, which 32-bit code uses, gets the same direction. */
static void set_mode(uint64_t mode) {
    const uint32_t control = (uint32_t)mode;
    uint16_t x87 = 0;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    x87 = (uint16_t)((x87 & ~0xC00U) | (control >> 3 & 0xC00));
    __asm__ volatile("ldmxcsr %0\n\tfldcw %1" : : "m"(control), "m"(x87));
}
#elif defined(__aarch64__)
/* FPCR: up, down, to zero, subnormals as zero, one NaN for all, and float16 without infinities. */
static const uint64_t modes[] = {1 << 22, 2 << 22, 3 << 22, 1 << 24 | 1 << 19, 1 << 25, 1 << 26};

static uint64_t get_mode(void) {
    uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static void set_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#elif defined(__s390x__)
/* FPC: to zero, up and down. */
static const uint64_t modes[] = {1, 2, 3};

static uint64_t get_mode(void) {
    uint32_t control = 0;
    __asm__ volatile("efpc %0" : "=d"(control));
    return control & 7;
}

static void set_mode(uint64_t mode) { __asm__ volatile("sfpc %0" : : "d"((uint32_t)mode)); }
#else
#define NO_KNOWN_MODES
static const uint64_t modes[] = {0};
static uint64_t get_mode(void) { return 0; }
static void set_mode(uint64_t mode) { (void)mode; }
#endif

static uint64_t usual_mode;

int unusual_float_modes(void) {
#ifdef NO_KNOWN_MODES
    return 0;
#else
    return (int)(sizeof modes / sizeof modes[0]);
#endif
}

uint64_t enter_float_mode(int index) {
    usual_mode = get_mode();
    set_mode(modes[index]);
    return get_mode();
}

uint64_t leave_float_mode(void) {
    const uint64_t mode = get_mode();
    set_mode(usual_mode);
    return mode;
}
