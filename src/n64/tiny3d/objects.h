/* From surfaces to Tiny3D's objects: one for each node and surface, since a game finds, culls and
 * draws each by itself. */
#pragma once

#include "n64/compile/order.h"
#include "n64/compile/texel_coordinates.h"
#include "n64/tiny3d/model.h"
#include "passes/quantise.h"

typedef struct pk_t3d_source {
    const pk_scene *scene;
    const pk_n64_surfaces *fitted;
    const pk_n64_draw *draws;
    const pk_n64_texel_coordinates *placed;
    const pk_quantised_mesh *quantised;
    /* For each vertex of the mesh, and for each bone. Both are NULL if there is no skeleton. */
    const uint32_t *bones;
    const pk_mat4 *to_bone; /* from the mesh's space in metres to the bone's in units */
    pk_effort effort;
} pk_t3d_source;

/* Adds the vertices, the objects and the box. An object's material is its place in `draws`. */
bool pk_t3d_make_objects(pk_job *job, const pk_t3d_source *source, pk_t3d_model *model);
