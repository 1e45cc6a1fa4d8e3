/* PTX's integer arithmetic, a warp at a time. A register holds its value without sign extension. */
#include "machine.h"

#define LANES(value)                                                                               \
    for (int lane = 0; lane < WARP; lane++) result[lane] = (value)
#define A a[lane]
#define B b[lane]
#define C c[lane]

/* Cuts to the type's width, and extends by its sign. */
static void interpret_as(uint64_t *result, type as) {
    const uint64_t mask = UINT64_MAX >> (64 - as.bits);
    const uint64_t sign = as.is_signed ? mask / 2 + 1 : 0;
    LANES(((result[lane] & mask) ^ sign) - sign);
}

/* Each four bits of `order` choose a byte, or, with their top bit set, its sign. */
static uint64_t permute(uint64_t bytes, uint64_t order) {
    uint64_t result = 0;
    for (int at = 0; at < 4; at++, order >>= 4) {
        const uint64_t byte = bytes >> (order & 7) * 8 & 0xff;
        result |= (order & 8 ? (byte >> 7) * 0xff : byte) << 8 * at;
    }
    return result;
}

static void compare(uint64_t *result, const instruction *code, const uint64_t *a,
                    const uint64_t *b) {
    const uint64_t bias = (uint64_t)code->type.is_signed << 63;
    switch (code->modifier) {
    case EQ: LANES(A == B); break;
    case NE: LANES(A != B); break;
    case LT: LANES((A ^ bias) < (B ^ bias)); break;
    case LE: LANES((A ^ bias) <= (B ^ bias)); break;
    case GT: LANES((A ^ bias) > (B ^ bias)); break;
    case GE: LANES((A ^ bias) >= (B ^ bias)); break;
    default: fault("cannot interpret: %s", code->text);
    }
}

void compute(uint64_t *result, const instruction *code, uint64_t inputs[3][WARP]) {
    uint64_t *a = inputs[0], *b = inputs[1], *c = inputs[2];
    const opcode op = code->opcode;
    const uint64_t bits = (uint64_t)code->type.bits, bias = (uint64_t)code->type.is_signed << 63;
    const int down = code->modifier == HI ? code->type.bits : 0;
    if ((code->modifier == HI && bits == 64) || (op == BFE && bias != 0)) {
        fault("cannot interpret: %s", code->text);
        return;
    }
    interpret_as(a, op == CVT ? code->from : code->type);
    if (op != SHL && op != SHR && op != MOV && op != CVT) interpret_as(b, code->type);
    switch (op) {
    case ADD: LANES(A + B); break;
    case SUB: LANES(A - B); break;
    case MUL: LANES(A * B >> down); break;
    case MAD: LANES((A * B >> down) + C); break;
    case NEG: LANES(0 - A); break;
    case MIN: LANES((A ^ bias) < (B ^ bias) ? A : B); break;
    case MAX: LANES((A ^ bias) > (B ^ bias) ? A : B); break;
    case AND: LANES(A & B); break;
    case OR: LANES(A | B); break;
    case XOR: LANES(A ^ B); break;
    case NOT: LANES(~A); break;
    case SHL: LANES(B < bits ? A << B : 0); break;
    case SHR: LANES(A & bias ? ~(B < bits ? ~A >> B : 0) : B < bits ? A >> B : 0); break;
    case BFE: LANES(A >> B & ~(UINT64_MAX << C)); break;
    case PRMT: LANES(permute(A | B << 32, C)); break;
    case SELP: LANES(C ? A : B); break;
    case SETP: compare(result, code, a, b); return;
    default: LANES(A);
    }
    interpret_as(result, (type){code->type.bits * (code->modifier == WIDE ? 2 : 1), false});
}
