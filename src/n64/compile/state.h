/* What the RSP and the RDP must be set to for a surface, and the order that changes it least. */
#pragma once

#include "n64/compile/surfaces.h"
#include "runtime/n64/gbi.h"
#include "target/options.h"

/* The modes that a model sets. The rest, such as dithering, are the game's. */
enum {
    PK_N64_OWNED_GEOMETRY_MODES = PK_G_ZBUFFER | PK_G_SHADE | PK_G_CULL_FRONT | PK_G_CULL_BACK |
                                  PK_G_LIGHTING | PK_G_TEXTURE_GEN | PK_G_TEXTURE_GEN_LINEAR |
                                  PK_G_SHADING_SMOOTH | PK_G_FOG | PK_G_PACKED_NORMALS,
    /* Those that the RSP applies to a vertex as it loads it. */
    PK_N64_VERTEX_MODES =
        PK_G_LIGHTING | PK_G_FOG | PK_G_TEXTURE_GEN | PK_G_TEXTURE_GEN_LINEAR | PK_G_PACKED_NORMALS,
    PK_N64_OWNED_HIGH_MODES = PK_G_CK_MASK | PK_G_TC_MASK | PK_G_TF_MASK | PK_G_TT_MASK |
                              PK_G_TL_MASK | PK_G_TD_MASK | PK_G_TP_MASK | PK_G_CYC_MASK,
};

/* Each colour is 0xRRGGBBAA, and matters only if the state uses it. */
typedef struct pk_n64_draw_state {
    bool is_translucent;
    uint32_t part; /* whose lists share nothing with another's */
    uint32_t geometry_mode, mode_high, mode_low;
    pk_gfx combiner;
    pk_gfx one_cycle_combiner; /* its equal, if the second of two cycles only passes on; else 0 */
    bool uses_primitive, uses_environment, uses_blend, uses_fog_color;
    uint32_t primitive, environment, blend, fog_color;
    uint8_t lod_fraction; /* goes with the primitive colour */
    uint32_t texture;     /* or PK_NONE */
    pk_n64_tiling tiling;
    uint32_t live_number; /* 0 unless the game can change the material */
} pk_n64_draw_state;

pk_n64_draw_state pk_n64_state_of(const pk_n64_surfaces *fitted, uint32_t surface);

/* A render mode for two cycles, whose first passes the colour on or fogs it. */
uint32_t pk_n64_with_first_blender_cycle(uint32_t render_mode, bool has_fog);

/* Takes the colour read, or all smoothing, from an opaque state that has it. */
void pk_n64_lessen_antialiasing(pk_n64_draw_state *state, pk_antialias antialias);

/* The state in one cycle, if that draws the same pixels, and otherwise as it is. This is the last
 * step, since the stages before may take the colour read away. */
pk_n64_draw_state pk_n64_in_fewest_cycles(pk_n64_draw_state state);

/* Backgrounds and decals cover each other in the order that the artist gave them. */
static inline bool pk_n64_may_reorder(const pk_n64_draw_state *state)
{
    return state->mode_low & PK_Z_CMP && (state->mode_low & PK_ZMODE_MASK) != PK_ZMODE_DEC;
}

/* The modes that every list leaves behind: those of a lit, opaque, one-sided, plain material. */
pk_n64_draw_state pk_n64_resting_state(void);

/* Orders states so that those which share the costliest things to change lie together, and the
 * translucent ones come last. At 0 they differ at most in the primitive colour and in smooth
 * shading. */
int pk_n64_compare_states(const pk_n64_draw_state *a, const pk_n64_draw_state *b);
