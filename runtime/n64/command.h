/* A command taken apart. It is the same for every microcode, so the decoder, its visitors and the
 * player serve every dialect. */
#pragma once

#include "gbi.h"

typedef enum pk_n64_operation {
    PK_N64_UNKNOWN,
    PK_N64_LOAD_VERTICES,
    PK_N64_TRIANGLES,
    PK_N64_CALL,
    PK_N64_BRANCH,
    PK_N64_END,
    PK_N64_CULL,
    PK_N64_BRANCH_TARGET, /* for the next */
    PK_N64_DEPTH_BRANCH,
    PK_N64_TEXTURE,
    PK_N64_GEOMETRY_MODE,
    PK_N64_OTHER_MODE_HIGH,
    PK_N64_OTHER_MODE_LOW,
    PK_N64_RDP, /* one of rdp.h's, which is read from `word` */

    /* A game's, which no model holds. */
    PK_N64_RDP_FRAME, /* the images, the scissor, fills and the full sync */
    PK_N64_MATRIX,
    PK_N64_POP_MATRICES,
    PK_N64_VIEWPORT,
    PK_N64_LOOK_AT,
    PK_N64_LIGHT,
    PK_N64_LIGHT_COUNT,
    PK_N64_SEGMENT,
    PK_N64_FOG_FACTOR,
} pk_n64_operation;

typedef struct pk_n64_texture_state {
    uint16_t scale_s, scale_t;
    uint8_t last_level, tile;
    bool on;
} pk_n64_texture_state;

typedef struct pk_n64_texture_image {
    uint8_t format, size;
    uint16_t width;
    uint32_t address;
} pk_n64_texture_image;

typedef struct pk_n64_command {
    pk_gfx word;
    uint32_t offset; /* in the block */
    pk_n64_operation operation;
    union {
        uint32_t list_address;
        struct {
            uint32_t first_slot, last_slot;
        } cull;
        struct {
            uint32_t slot, depth;
        } depth_branch;
        struct {
            uint32_t address;
            int first_slot, count;
        } load;
        pk_n64_triangles triangles;
        struct {
            uint32_t clear, set;
        } mode;
        pk_n64_texture_state texture;
        struct {
            uint32_t address, flags;
        } matrix;
        struct {
            uint32_t address, index;
        } entry;        /* a viewport, look-at direction, light or segment */
        uint32_t count; /* of matrices or lights */
        struct {
            int16_t scale, offset;
        } fog;
    };
} pk_n64_command;

/* Fills in the rest from `command->word`. A word with bits that no macro sets is PK_N64_UNKNOWN,
 * so a command always prints as a macro that gives the same word. A snake runs on from word to
 * word, so the rest must still hold the command before this one, or zeros. */
void pk_n64_parse(const pk_n64_dialect *dialect, pk_n64_command *command);

pk_n64_texture_image pk_unpack_texture_image(pk_gfx command);
