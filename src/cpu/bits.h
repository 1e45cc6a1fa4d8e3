/* Moving packed elements, which share bytes. They fill a byte from its low bits up. */
#pragma once
#include "../base/arithmetic.h"
#include "../base/compiler.h"
#include "../plan/nest.h"
#include "cursor.h"

/* Rounds down, also below zero. */
DLXI_INLINE int64_t dlxi_byte_of(int64_t bit) { return (bit - (bit & 7)) / 8; }

/* Reads up to 8 bits, and no byte that holds none of them. */
DLXI_INLINE unsigned dlxi_read_bits(const dlxi_byte *base, int64_t at, unsigned count) {
    const dlxi_byte *byte = base + dlxi_byte_of(at);
    const unsigned shift = (unsigned)(at & 7);
    unsigned value = (unsigned)byte[0] >> shift;
    if (shift + count > 8) value |= (unsigned)byte[1] << (8 - shift);
    return value & ((1U << count) - 1);
}

/* Moves `size` bits, and writes zeros after them up to `room` bits. */
DLXI_INLINE void dlxi_move_bit_run(dlxi_byte *dst, int64_t to, const dlxi_byte *src, int64_t from,
                                   int64_t size, int64_t room) {
    for (int64_t done = 0; done < room;) {
        const unsigned shift = (unsigned)((to + done) & 7);
        const unsigned count = (unsigned)dlxi_min(8 - (int64_t)shift, room - done);
        const unsigned value =
            dlxi_read_bits(src, from + done, (unsigned)dlxi_min(count, size - done));
        dlxi_byte *byte = dst + dlxi_byte_of(to + done);
        const unsigned kept = *byte & ~(((1U << count) - 1) << shift);
        *byte = (dlxi_byte)(kept | value << shift);
        done += count;
    }
}

/* `room` is nest->size, or more where the destination is padded. */
static void dlxi_move_bits(dlxi_byte *dst, const dlxi_byte *src, const dlxi_nest *nest,
                           int64_t room) {
    dlxi_cursor at;
    dlxi_rewind(&at, nest->depth);
    do {
        dlxi_move_bit_run(dst, (int64_t)nest->dst + at.dst, src, (int64_t)nest->src + at.src,
                          nest->size, room);
    } while (dlxi_advance(&at, nest->loops, nest->depth));
}
