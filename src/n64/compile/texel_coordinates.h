/* From UVs to the s and t of a vertex, which reach about a thousand texels either side of zero. */
#pragma once

#include "n64/compile/surfaces.h"
#include "passes/uv_range.h"
#include "runtime/n64/gbi.h"

/* A stored coordinate is uv * scale + offset. */
typedef struct pk_n64_texel_map {
    double scale[2], offset[2];
} pk_n64_texel_map;

typedef struct pk_n64_texel_coordinates {
    const pk_uv_range *ranges;    /* for each surface */
    const pk_n64_texel_map *maps; /* for each surface */
    const pk_uv_shift *shifts;    /* for each triangle, or NULL if none moves */
} pk_n64_texel_coordinates;

/* Splits the faces of `fitted->mesh` that span too many texels, and moves the rest into range. */
bool pk_n64_place_texels(pk_job *job, pk_n64_surfaces *fitted, pk_n64_texel_coordinates *placed);

/* The s (axis 0) or t (axis 1) to store for a U or V of a textured triangle. */
static inline int16_t pk_n64_texel_coordinate(const pk_n64_texel_coordinates *placed,
                                              uint32_t surface, uint32_t triangle, int axis,
                                              float uv)
{
    const pk_n64_texel_map *map = &placed->maps[surface];
    double shift = placed->shifts ? placed->shifts[triangle].axes[axis] : 0;
    double shifted = pk_shifted_uv(&placed->ranges[surface].axes[axis], uv, shift);
    long value = lrint(shifted * map->scale[axis] + map->offset[axis]);
    /* The RSP's largest scale is just short of 1, and it rounds down, so it takes one off every
     * positive value. */
    return (int16_t)(value + (value > 0));
}
