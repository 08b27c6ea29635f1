/* All that differs between the microcodes, as one table. gbi.c builds words from it and command.c
 * takes them apart; other code asks it what a microcode can do, and never which one it is.
 * Freestanding C. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The numbers are part of the block's format. */
typedef enum pk_microcode {
    PK_F3DEX2,
    PK_F3D,
    PK_F3DEX,
    PK_F3DEX3,
    PK_MICROCODE_COUNT
} pk_microcode;

/* The most that any of them has. Lights are counted without the ambient one. */
enum { PK_N64_MOST_SLOTS = 56, PK_N64_MOST_NESTING = 18, PK_N64_MOST_LIGHTS = 9 };

/* The RSP's own commands, with the commonest first. */
typedef enum pk_sp_kind {
    PK_SP_TRI2,
    PK_SP_TRI1,
    PK_SP_VTX,
    PK_SP_TRISNAKE,
    PK_SP_MTX,
    PK_SP_POPMTX,
    PK_SP_DL,
    PK_SP_ENDDL,
    PK_SP_CULLDL,
    PK_SP_RDPHALF_1,
    PK_SP_BRANCH_Z,
    PK_SP_TEXTURE,
    PK_SP_GEOMETRYMODE,
    PK_SP_SETGEOMETRYMODE,
    PK_SP_CLEARGEOMETRYMODE,
    PK_SP_SETOTHERMODE_H,
    PK_SP_SETOTHERMODE_L,
    PK_SP_MOVEWORD,
    PK_SP_MOVEMEM,
    PK_SP_KIND_COUNT,
} pk_sp_kind;

/* Where the fields lie in the words. F3DEX changed only the vertex load; F3DEX2 moved nearly all.
 */
typedef enum pk_sp_layout { PK_LAYOUT_F3D, PK_LAYOUT_F3DEX, PK_LAYOUT_F3DEX2 } pk_sp_layout;

/* The RSP's cycles for each piece of work. A pair is of vertices, and a lit one has one light. */
typedef struct pk_rsp_cycles {
    uint8_t dispatch, small_command, load, turn_light;
    uint8_t unlit_pair, lit_pair, packed_pair;
    uint8_t drawn, culled, off_screen;
    uint8_t snake, snake_triangle; /* more than for a triangle alone in its command */
} pk_rsp_cycles;

typedef struct pk_n64_dialect {
    const char *name, *title;
    const char *wrong_gbi, *right_gbi; /* a condition for the preprocessor, and the cure */

    uint8_t slots, nesting, lights;
    uint32_t geometry_modes; /* the PK_G_ bits that mean anything */
    bool flattens_alpha;     /* with smooth shading off, and so fog too */
    const pk_rsp_cycles *cycles;

    pk_sp_layout layout;
    uint8_t opcodes[PK_SP_KIND_COUNT]; /* 0 for a command that it lacks */
    uint8_t slot_step;                 /* a triangle holds its slots times this */
    uint8_t inverted_matrix_flags, matrix_table;
    uint8_t first_light, light_stride; /* in the table that holds the lights */
    bool joins_look_at;                /* one command loads both directions, of four bytes each */
    int8_t viewport_y_factor, viewport_z_factor; /* by which it multiplies a viewport's */
} pk_n64_dialect;

extern const pk_n64_dialect pk_n64_dialects[PK_MICROCODE_COUNT];

static inline bool pk_n64_has(const pk_n64_dialect *dialect, pk_sp_kind kind)
{
    return dialect->opcodes[kind] != 0;
}
