/* Writing the commands that take the RSP and the RDP from one state to the next: none that would
 * change nothing, and a sync before each that could disturb what is still being drawn. */
#pragma once

#include "n64/compile/state.h"

/* Where a texture's parts are, as segmented addresses. */
typedef struct pk_n64_texture_place {
    uint32_t texels, palette;
} pk_n64_texture_place;

/* The command that last set each thing, or 0 while it is unknown. */
typedef struct pk_n64_known_state {
    uint32_t geometry_mode; /* its bits, of which a model always sets some */
    pk_gfx texture_switch;
    pk_gfx mode_high, alpha_compare, render_mode, combiner;
    pk_gfx primitive, environment, blend, fog_color;
    pk_gfx tiles[PK_TILE_COUNT], tile_sizes[2];
    uint32_t texels[2], palettes[2]; /* the addresses of what TMEM holds for each tile */
    bool is_idle;                    /* nothing was drawn or loaded since a pipe sync */
} pk_n64_known_state;

/* A list starts with `known` all zeros. */
typedef struct pk_n64_list_writer {
    pk_writer *out;
    const pk_n64_dialect *dialect;
    const pk_n64_texture *textures;
    const pk_n64_texture_place *places;
    uint32_t live_segment; /* 0 in a list that leaves live materials as they were built */
    pk_n64_known_state known;
} pk_n64_list_writer;

/* Sets all that `state` uses, for triangles that follow. */
void pk_n64_set_state(pk_n64_list_writer *list, const pk_n64_draw_state *state);

/* The same after a state that pk_n64_compare_states finds equal. */
void pk_n64_set_shading(pk_n64_list_writer *list, const pk_n64_draw_state *state);

/* Returns to the resting state's modes, and ends the list. */
void pk_n64_end_list(pk_n64_list_writer *list);
