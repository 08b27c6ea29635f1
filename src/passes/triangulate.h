/* Polygons to triangles.
 *
 * A polygon may be concave, repeat a corner, have corners along a straight edge, and reach a hole
 * through a pair of coinciding edges (a keyhole). Its triangles cover it exactly and keep its
 * winding. One that crosses itself still gives triangles, though they may overlap.
 *
 * `triangles` has room for 3 * (count - 2) corner numbers. The result is how many triangles were
 * written, which is fewer than count - 2 where corners enclose nothing. */
#pragma once

#include "base/arena.h"
#include "base/maths.h"

/* The corners may run either way round. */
uint32_t pk_triangulate_2d(const pk_arena *parent, const pk_vec2 *corners, uint32_t count,
                           uint32_t *triangles);

/* The corners need only be roughly in a plane. A quad is split from its first corner, as modelling
 * programs show it, unless that would fold it or leave one half empty. */
uint32_t pk_triangulate(const pk_arena *parent, const pk_vec3 *corners, uint32_t count,
                        uint32_t *triangles);
