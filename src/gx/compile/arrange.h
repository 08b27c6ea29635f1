/* Zones for a still model, whose chunks the runtime can then skip, and the order of faces. */
#pragma once

#include "gx/compile/attribute.h"
#include "gx/compile/strip.h"

/* Both group the triangles as pk_gx_find_zones does. `bounds` are the whole model's, in units. */

/* Each zone lies in one part of a level. */
uint32_t pk_gx_zones_by_place(pk_arena *arena, const pk_gx_welded_mesh *mesh, pk_bounds bounds,
                              pk_groups *zones);

/* Layers of translucent faces, from the inside out. */
uint32_t pk_gx_zones_by_layer(pk_arena *arena, const pk_gx_welded_mesh *mesh, pk_bounds bounds,
                              pk_groups *zones);

/* Gives opaque figures their turns, outermost first. That changes no vertex and no primitive. Those
 * that overlap in a plane go last, in the order that they have. */
void pk_gx_order_figures(const pk_arena *parent, const pk_gx_welded_mesh *mesh, pk_bounds bounds,
                         bool is_two_sided, pk_gx_figures *figures);
