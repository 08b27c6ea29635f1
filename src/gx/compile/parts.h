/* Parts on GX: each has shapes of its own, which a copy draws through its matrix. */
#pragma once

#include "animation/parts.h"
#include "gx/compile/materials.h"

/* Replaces a scene, its lowered materials and their needs by ones with a material for each
 * portion. They still share their textures. */
void pk_gx_divide_materials(pk_arena *arena, pk_parts *parts, pk_scene *scene,
                            pk_gx_material **materials, pk_gx_vertex_needs **needs);

/* Notes that the next shape, `index`, belongs to a part. A part's shapes of one pass are adjacent.
 */
void pk_gx_add_part_shape(pk_part_record *record, pk_pass pass, uint32_t index);

/* Gives the copies their originals' shapes, and appends the sections of the matrices and the parts.
 * The first is there even if it is empty. */
void pk_gx_put_parts(pk_writer *out, pk_block_header *header, const pk_parts *parts,
                     const pk_part_list *list);
