/* Packing pieces that fit the slots whole. A subset sum over the next few pieces finds a bin that
 * is full and has an even number of triangles, and the earliest such, so file order mostly holds.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Triangles that are connected through their vertices. */
typedef struct pk_piece {
    uint32_t vertex_count, triangle_count;
    uint32_t first_member; /* where its triangles are listed */
    uint32_t group;        /* of its first triangle */
} pk_piece;

typedef struct pk_bin {
    uint32_t piece_count, vertex_count;
} pk_bin;

/* Whether a bin deserves a load of its own. */
static inline bool pk_is_well_filled(uint32_t vertex_count, int slots)
{
    return 8 * vertex_count >= 7u * slots;
}

/* Chooses a bin, which includes the first of `pieces`, and moves it to the front. The others keep
 * their order. No piece may have more than `slots` vertices. */
pk_bin pk_fill_bin(pk_piece *pieces, uint32_t count, int slots);
