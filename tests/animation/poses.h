/* A model's vertices in a clip, from its source and from its compiled bytes. Both come in the
 * lowered mesh's order. The benchmark uses these too, so they only fail the job. */
#pragma once

#include "animation/sections.h"

bool load_rigged(pk_job *job, pk_file source, const pk_options *options, pk_scene *scene);

/* A block of just the animation, with one matrix for each skinning bone. */
pk_bytes make_animation_block(pk_job *job, const pk_rig *rig, float units_per_metre);

/* Skins the rigged mesh with all its weights, and matrices in metres. */
pk_vec3 *skin_mesh(pk_arena *arena, const pk_mesh *mesh, const pk_matrix *matrices);

/* Plays a block of 1 unit a metre with the runtime. */
pk_vec3 *pose_packed(pk_arena *arena, const pk_scene *rigged, const pk_animation *animation,
                     int clip, float seconds);

/* Moves an imported scene's nodes and bakes it as `--static` does, so the rig takes no part. */
pk_vec3 *pose_imported(pk_job *job, const pk_scene *imported, const pk_clip *clip, float seconds,
                       const pk_options *options);

float worst_distance(const pk_vec3 *a, const pk_vec3 *b, uint32_t count);

/* The farthest that a point of a table from tests/data/poses is from any vertex in its pose, as a
 * share of the model's size. Only `clip` is compared, unless it is NULL, and as the model's first.
 */
float distance_from_table(pk_job *job, const pk_scene *rigged, pk_bytes table, const char *clip);
