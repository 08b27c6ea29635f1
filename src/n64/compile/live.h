/* Live materials on the N64: the model calls a short list of the game's for each. */
#pragma once

#include "n64/compile/surfaces.h"
#include "runtime/n64/dialect.h"
#include "target/live.h"

/* The scene's list, with what the game's helper must know of the fitted surfaces. */
pk_live_list pk_n64_list_live_materials(pk_arena *arena, const pk_scene *scene,
                                        const pk_n64_surfaces *fitted, pk_microcode microcode);

/* The primitive colour with which a material is drawn unless the game changes it. */
uint32_t pk_n64_first_primitive(const pk_n64_material *material);
