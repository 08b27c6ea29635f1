/* What a game needs of a model beside its looks: markers, and triangles to collide with.
 * docs/levels.md says which nodes give them. */
#pragma once

#include "runtime/common/polykiln_markers.h"
#include "scene/scene.h"
#include "target/options.h"

typedef struct pk_level_marker {
    const char *name;
    pk_marker_kind kind;
    pk_mat4 world;
    const pk_tree *properties; /* or NULL */
} pk_level_marker;

/* In metres, in the space of the lowered mesh. */
typedef struct pk_level {
    PK_LIST(pk_level_marker) markers;
    pk_mesh solid; /* only positions, indices, and surfaces as `materials`; it may be empty */
    PK_LIST(const char *) surface_names; /* they may repeat, and be unused */
    pk_bounds solid_bounds;
} pk_level;

/* Gives a scene whose meshes have normals, and are not yet merged, its level, with `above` applied
 * above the roots. Then takes the meshes off the nodes that are not drawn, with a note. */
bool pk_take_level(pk_job *job, const pk_options *options, const pk_mat4 *above, pk_scene *scene);

void pk_move_level(pk_arena *arena, pk_scene *scene, pk_vec3 offset);
