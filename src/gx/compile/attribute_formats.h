/* The smallest of the GX's formats for each attribute of one material's vertices. */
#pragma once

#include "gx/compile/geometry.h"
#include "passes/quantise.h"

/* An entry of an array: its `stride_bytes` bytes as one big-endian number. */
typedef uint64_t pk_gx_entry;

typedef struct pk_gx_uv {
    double axes[2];
} pk_gx_uv;

/* Each of these packs `count` values into `entries`, and returns their format. */

pk_gx_attribute_array pk_gx_pack_positions(const pk_point16 *positions, uint32_t count,
                                           pk_gx_entry *entries);

pk_gx_attribute_array pk_gx_pack_normals(const pk_vec3 *normals, uint32_t count,
                                         pk_gx_normal_use use, pk_gx_entry *entries);

/* No channel is off by more than one level of 255. */
pk_gx_attribute_array pk_gx_pack_colors(const pk_rgba *colors, uint32_t count,
                                        pk_gx_entry *entries);

/* No coordinate is off by more than 1/16 texel, apart from a move of all by whole periods. */
pk_gx_attribute_array pk_gx_pack_uvs(const pk_gx_uv *uvs, uint32_t count,
                                     const pk_gx_vertex_needs *needs, pk_gx_entry *entries);
