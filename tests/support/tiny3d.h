/* What a Tiny3D model draws, as its reader sees it. */
#pragma once

#include "n64/tiny3d/assets.h"

typedef struct t3d_face {
    pk_vec3 points[3]; /* posed, in units */
    pk_t3d_vertex corners[3];
    const pk_t3d_object *object;
} t3d_face;

typedef PK_LIST(t3d_face) t3d_faces;

/* These fail the test if the job fails. `clip` may be NULL. */
pk_t3d_bundle *open_t3dm(pk_job *job, const char *path);
t3d_faces list_t3d_faces(pk_job *job, const pk_t3d_model *model, const pk_t3d_clip *clip,
                         float seconds);

/* The face with the same winding whose corners are nearest, turned so that they correspond.
 * `distance` gets the largest of the three. */
t3d_face nearest_t3d_face(t3d_faces faces, const pk_vec3 points[3], float *distance);
