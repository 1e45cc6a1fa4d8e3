/* An interpreter for the part of PTX that clang emits for dlx's kernels. The rest is a fault. */
#ifndef STANDIN_MACHINE_H
#define STANDIN_MACHINE_H

#include "state.h"

#pragma GCC visibility push(hidden)

enum { WARP = 32 };

/* In the order of the names in parse.c. */
typedef enum opcode {
    ADD,
    SUB,
    MUL,
    MAD,
    NEG,
    MIN,
    MAX,
    AND,
    OR,
    XOR,
    NOT,
    SHL,
    SHR,
    BFE,
    PRMT,
    MOV,
    CVT,
    SELP,
    SETP,
    LD,
    ST,
    BRA,
    BAR,
    RET,
    OPCODES
} opcode;

typedef enum modifier {
    PLAIN,
    LO,
    HI,
    WIDE,
    EQ,
    NE,
    LT,
    LE,
    GT,
    GE,
    PARAM,
    GLOBAL,
    SHARED,
    UNI,
    SYNC,
    MODIFIERS
} modifier;

typedef struct type {
    int bits; /* 1 for a predicate */
    bool is_signed;
} type;

/* Registers are numbered from 0. The first three are set before a thread starts. */
enum { ZERO_REGISTER, THREAD_REGISTER, BLOCK_REGISTER, FIRST_REGISTER };

/* A register plus a constant; a number alone is added to the zero register. */
typedef struct operand {
    int reg;
    uint64_t constant;
} operand;

typedef struct instruction {
    opcode opcode;
    modifier modifier;
    type type, from; /* `from` is cvt's second type */
    int vector;      /* the registers that a load or a store moves */
    int guard;       /* a predicate, or 0 */
    bool negated, executed;
    operand operands[5];
    const char *text;
} instruction;

typedef struct kernel {
    struct kernel *next;
    const char *name;
    size_t parameter_bytes, shared_bytes;
    int threads, registers, count;
    instruction *code;
    bool on_device[DEVICES];
} kernel;

/* Cuts up `text`, which must outlive the list that it returns. */
kernel *parse_ptx(char *text);

void run_kernel(const kernel *program, int device, uint32_t blocks, const void *parameters);

/* Sets result[lane] for every lane, from an instruction's inputs: all but loads, stores and jumps.
 */
void compute(uint64_t *result, const instruction *code, uint64_t inputs[3][WARP]);

#pragma GCC visibility pop

/* Hands each launch to `observer` instead of running it, so its addresses need no memory behind
 * them. NULL turns that off. */
typedef void launch_observer(const char *name, uint32_t blocks, const void *parameters,
                             size_t bytes);
void standin_intercept(launch_observer *observer);

#endif
