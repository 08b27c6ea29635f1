/* From a tree of nodes to one mesh in model space. */
#pragma once

#include "scene/scene.h"

/* The rest pose of every node, in model space. */
pk_mat4 *pk_world_matrices(pk_arena *arena, const pk_scene *scene);

/* Applies `matrix` above the roots. */
void pk_transform_roots(pk_scene *scene, const pk_mat4 *matrix);

/* Replaces the meshes by one that holds every instance in its rest pose, with only the vertices in
 * use and with faces that still point outward where a node mirrors. Skins and clips go. Every mesh
 * that a node shows must have normals; they come out as unit vectors. A wholly faceted mesh stays
 * so where joints bend it. */
bool pk_bake_rest_pose(pk_job *job, pk_scene *scene);

/* How a node's mesh joins a rig. */
typedef struct pk_binding {
    pk_mat4 place;               /* from the mesh's space to the model's */
    uint32_t bone;               /* for vertices with no weights */
    const uint32_t *joint_bones; /* for each joint of its skin; NULL if it is rigid */
} pk_binding;

/* The same merge with a binding for each node, in place of its pose. The mesh gets influences. */
bool pk_merge_bound_meshes(pk_job *job, const pk_binding *bindings, pk_scene *scene);
