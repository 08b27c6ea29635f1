/* The GX holds ten matrices at once. A zone is a set of triangles that needs no more, so strips and
 * chunks can form freely inside one, and none leaves it. */
#pragma once

#include "base/effort.h"
#include "gx/compile/attribute.h"

/* Groups the triangles into zones, in an order that needs few matrix loads, and returns how many
 * there are. None is empty. Large rigid parts get a zone each, since a chunk on one matrix sends no
 * matrix index. A mesh with no matrices is one zone. */
uint32_t pk_gx_find_zones(pk_arena *arena, const pk_gx_welded_mesh *mesh, pk_effort effort,
                          pk_groups *zones);
