/* The state that Tiny3D and libdragon make of a material, after t3d_frame_start and without fog. */
#pragma once

#include "n64/tiny3d/assets.h"
#include "runtime/n64/player.h"

/* Where the RDP finds a sprite's largest level, and a palette with every entry. */
typedef struct pk_t3d_sprite_place {
    uint32_t texels, palette;
} pk_t3d_sprite_place;

/* What the game is to supply is drawn as lit vertex colours. */
void pk_t3d_apply_material(pk_n64_player *player, const pk_t3d_bundle *bundle,
                           const pk_t3d_sprite_place *places, uint32_t index);
