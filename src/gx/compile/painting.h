/* A GX model with no z-buffer: each cluster is a zone, and an order is a list of chunks. */
#pragma once

#include "gx/compile/attribute.h"
#include "gx/compile/materials.h"

/* Gives the scene a mesh in which no faces cross and each side that is drawn is a face, and makes
 * the materials one-sided. Fails for a model that orders cannot serve. */
bool pk_gx_prepare_painting(pk_job *job, const pk_options *options, const pk_live_list *live,
                            pk_scene *scene, pk_gx_material *materials);

/* Gives the geometry a painting of the triangles of `meshes`, which has one for each material. */
bool pk_gx_paint(pk_job *job, const pk_gx_vertex_source *source, const pk_gx_welded_mesh *meshes,
                 pk_gx_geometry *geometry);

/* As pk_gx_find_zones, given each triangle's cluster. Those with none follow the last zone. */
uint32_t pk_gx_zones_by_cluster(pk_arena *arena, const pk_gx_welded_mesh *mesh,
                                const uint32_t *clusters, pk_groups *zones);

/* Appends the section of the orders. `clusters` has that of each of the block's chunks. */
void pk_gx_put_orders(pk_writer *out, pk_block_header *header, const pk_painting *painting,
                      const uint32_t *clusters, uint32_t chunk_count);
