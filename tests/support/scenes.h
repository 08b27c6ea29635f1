/* Lowered scenes (see pk_request) for a compiler's tests: built face by face, or at random. */
#pragma once

#include "base/random.h"
#include "scene/scene.h"

/* No triangles yet, and room for some thousands. */
pk_scene *empty_scene(pk_job *job);

/* Each returns the index of what it adds. */
uint32_t add_material(pk_job *job, pk_scene *scene, pk_material material);
uint32_t add_image(pk_job *job, pk_scene *scene, int width, int height, pk_rgba fill);
uint32_t add_vertex(pk_scene *scene, pk_vec3 position, pk_vec3 normal, pk_vec2 uv, pk_color color);
void add_triangle(pk_scene *scene, uint32_t material, uint32_t a, uint32_t b, uint32_t c);

/* A white square from (x, 0, 0) to (x + 1, 1, 0) that faces +Z, with `uv_min` at its top left and
 * `uv_max` at its bottom right. Returns the first of its four vertices. */
uint32_t add_square(pk_scene *scene, uint32_t material, float x, pk_vec2 uv_min, pk_vec2 uv_max);

/* Twelve white triangles that face outwards. The last two face +Z. */
void add_box(pk_scene *scene, uint32_t material, pk_bounds box);

/* A hundred boxes of three colours that stand apart on 40 by 40 metres around the origin. */
pk_scene *town_scene(pk_job *job);

/* A few bumpy patches, smooth or faceted, with holes and repeated faces, in materials that differ
 * in colour, texture, sampling, alpha, lighting and sides. Its UVs may be far from zero and repeat
 * many times, but no one face spans more than four repeats. */
pk_scene *random_scene(pk_job *job, uint64_t seed);
