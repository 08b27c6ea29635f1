/* Draw states as Tiny3D's materials, and their textures as sprites. */
#pragma once

#include "n64/compile/order.h"
#include "n64/tiny3d/assets.h"

/* Adds a material for each draw that an object names, and renumbers the objects' materials. */
bool pk_t3d_make_materials(const pk_t3d_outlet *outlet, const pk_n64_surfaces *fitted,
                           const pk_n64_draw *draws, pk_t3d_model *model);
