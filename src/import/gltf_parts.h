/* The readers of a glTF file's parts, in the order in which they run. Each adds to gltf->scene. */
#pragma once

#include "import/gltf_document.h"

/* The UVs that a material samples: (u, v) of the set becomes u * u_axis + v * v_axis + offset. */
typedef struct pk_gltf_mapping {
    bool is_sampled;
    uint32_t set;
    pk_vec2 u_axis, v_axis, offset;
} pk_gltf_mapping;

#define PK_GLTF_UNSAMPLED ((pk_gltf_mapping){.u_axis = {1, 0}, .v_axis = {0, 1}})

/* Every material, under the file's own index, with its images and its entry in gltf->mappings. */
bool pk_gltf_read_materials(pk_gltf *gltf);

/* The scene's index for one of the file's images, which is read when it is first asked for. */
uint32_t pk_gltf_read_image(pk_gltf *gltf, uint32_t index);

pk_wrap pk_gltf_read_wrap(pk_gltf *gltf, const json_t *sampler, const char *key);

/* The nodes of the default scene, with their lights and skins. Until the meshes are read, a node's
 * `mesh` is an index into the file's. */
bool pk_gltf_read_nodes(pk_gltf *gltf);

/* The meshes that the scene's nodes use. */
bool pk_gltf_read_meshes(pk_gltf *gltf);

/* How often one of the file's nodes shows its mesh; nothing is decoded for this. */
uint32_t pk_gltf_count_instances(pk_gltf *gltf, const json_t *node);

/* For a node of the file that is in the scene, once the meshes are read. */
void pk_gltf_add_instances(pk_gltf *gltf, uint32_t index);

/* The clips that move a node of the scene. */
bool pk_gltf_read_clips(pk_gltf *gltf);

/* A unit quaternion from one that was rounded. Zero becomes no rotation. */
pk_quat pk_gltf_unit_rotation(pk_quat rounded);
