/* The one decoder of N64 lists. It walks a list as the RSP would, keeps the state of the RSP and
 * the RDP, and refuses what a console would draw wrongly or hang on although emulators forgive it.
 * docs/bin-format.md lists the rules. */
#pragma once

#include "n64/format/layout.h"
#include "n64/format/tmem.h"
#include "runtime/n64/command.h"

/* A vertex in a slot, with the state that the RSP applied when it was loaded. */
typedef struct pk_n64_slot {
    pk_n64_vertex vertex;
    uint32_t index;            /* in the vertex section */
    uint32_t geometry_mode;    /* PK_G_LIGHTING says whether it holds a normal or a colour */
    uint16_t scale_s, scale_t; /* fractions of 65536 */
    uint32_t bone;             /* whose matrix was loaded, in a posed list */
} pk_n64_slot;

typedef struct pk_n64_tile_state {
    pk_tile tile;
    pk_texel_area area;
    bool is_set, has_area;
} pk_n64_tile_state;

/* Whatever the list has not set is zero. */
typedef struct pk_n64_state {
    pk_n64_slot slots[PK_N64_MOST_SLOTS];
    uint32_t geometry_mode;
    pk_n64_texture_state texture;
    uint32_t bone;

    uint32_t other_mode_high, other_mode_low;
    pk_gfx combiner;                                        /* for pk_unpack_combine */
    uint32_t prim_color, env_color, blend_color, fog_color; /* 0xRRGGBBAA */
    pk_n64_texture_image image;
    pk_n64_tile_state tiles[PK_TILE_COUNT];
    uint8_t tmem[PK_TMEM_BYTES]; /* as on the console: odd rows have their 4-byte halves swapped */
    uint32_t tmem_bytes_in_use;  /* what the triangle in hand can read, its palette included */

    uint32_t material; /* the table's, for the command in hand; PK_NONE before the first run */
} pk_n64_state;

typedef struct pk_n64_triangle {
    const pk_n64_slot *corners[3];
    /* The slot whose colour or normal shades each corner: its own, or with smooth shading off the
     * first corner's. Alpha goes with it only in a dialect that flattens alpha. */
    const pk_n64_slot *shades[3], *alphas[3];
} pk_n64_triangle;

/* Either function may be NULL. Each sees only what has passed the checks, in the order in which the
 * RSP works, and `state` has the command applied. A command comes before its triangles. */
typedef struct pk_n64_visitor {
    void *context;
    void (*command)(void *context, const pk_n64_state *state, const pk_n64_command *command);
    void (*triangle)(void *context, const pk_n64_state *state, const pk_n64_triangle *triangle);
} pk_n64_visitor;

/* Walks from an entry point, in time bounded by the size of the block. `visitor` may be NULL. An
 * error gives the offset and the cause. */
bool pk_n64_decode(pk_job *job, const pk_n64_block *block, pk_n64_entry entry,
                   const pk_n64_visitor *visitor);

/* That walk culls nothing and takes the finest level of detail. This one takes each in turn. */
bool pk_n64_decode_levels(pk_job *job, const pk_n64_block *block, pk_n64_entry entry,
                          const pk_n64_visitor *visitor);

/* The same from each view cell's or heading's list, if the block has any. */
bool pk_n64_decode_orders(pk_job *job, const pk_n64_block *block, const pk_n64_visitor *visitor);

/* The same from each list of each part. */
bool pk_n64_decode_parts(pk_job *job, const pk_n64_block *block, const pk_n64_visitor *visitor);

/* Reads a block, and checks that it draws rightly from each of its entry points. */
bool pk_n64_validate(pk_job *job, pk_bytes bytes, pk_n64_block *block);

/* The texel at column `s` and row `t` of a tile's own lines, as its 4 to 32 raw bits. */
uint32_t pk_n64_read_texel(const pk_n64_state *state, const pk_tile *tile, uint32_t s, uint32_t t);
