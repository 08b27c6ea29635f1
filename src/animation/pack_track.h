/* One track of a clip: which keys it keeps, and their bits. */
#pragma once

#include "passes/tracks.h"

typedef struct pk_bit_writer {
    pk_writer bytes;
    uint64_t pending;
    uint32_t pending_count;
} pk_bit_writer;

void pk_flush_bits(pk_bit_writer *out);

typedef struct pk_track_goal {
    uint32_t bone;
    pk_channel channel;
    pk_value rest;
    float tolerance; /* as pk_values_are_near takes it */
    uint32_t frame_ticks;
} pk_track_goal;

/* Writes few keys, in few bits, that stay within the tolerance at every key of the curve. Returns
 * false, and writes nothing, if the rest value does so by itself. */
bool pk_pack_track(pk_arena *scratch, pk_bit_writer *out, const pk_track_goal *goal,
                   const pk_curve *curve);

uint32_t pk_common_divisor(uint32_t a, uint32_t b);
