/* Zones for a still model, whose chunks the runtime can then skip, or draws in a useful order. */
#pragma once

#include "gx/compile/attribute.h"

/* Both group the triangles as pk_gx_find_zones does. `bounds` are the whole model's, in units. */

/* Each zone lies in one part of a level. */
uint32_t pk_gx_zones_by_place(pk_arena *arena, const pk_gx_welded_mesh *mesh, pk_bounds bounds,
                              pk_groups *zones);

/* Layers of translucent faces, from the inside out. */
uint32_t pk_gx_zones_by_layer(pk_arena *arena, const pk_gx_welded_mesh *mesh, pk_bounds bounds,
                              pk_groups *zones);
