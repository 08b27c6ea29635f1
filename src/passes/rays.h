/* Casting rays at a mesh, through a tree of boxes. */
#pragma once

#include "passes/ray_sources.h"

/* It never changes once built, so any number of threads may share it. */
typedef struct pk_ray_tree pk_ray_tree;

/* Which of a material's faces a ray can meet. */
typedef enum pk_sides { PK_NO_SIDE, PK_FRONT_SIDE, PK_BOTH_SIDES } pk_sides;

/* A ray runs towards an eye or a lamp, and meets the faces that would be drawn from there. */
typedef struct pk_ray {
    pk_vec3 origin, direction; /* of length 1 */
    float length;
    bool meets_backs; /* it meets one-sided faces from either side */
} pk_ray;

/* For each of a scene's materials, the sides that nothing shows through. */
const pk_sides *pk_opaque_sides(pk_arena *arena, const pk_scene *scene);

/* `sides` has an entry for each of the mesh's materials. */
const pk_ray_tree *pk_build_ray_tree(pk_arena *arena, const pk_mesh *mesh, const pk_sides *sides);

/* The tree of a lowered scene's faces that nothing shows through. */
const pk_ray_tree *pk_build_opaque_ray_tree(pk_arena *arena, const pk_scene *scene);

typedef struct pk_ray_hit {
    uint32_t triangle;
    float distance;
} pk_ray_hit;

/* Finds hits, only roughly from near to far, until it has `most`. Returns how many. */
uint32_t pk_cast_ray(const pk_ray_tree *tree, const pk_ray *ray, pk_ray_hit *hits, uint32_t most);

/* The triangle that a ray meets first, or PK_NONE. */
uint32_t pk_first_face_met(const pk_ray_tree *tree, const pk_ray *ray);

static inline bool pk_is_blocked(const pk_ray_tree *tree, const pk_ray *ray)
{
    return pk_cast_ray(tree, ray, &(pk_ray_hit){0}, 1) != 0;
}

enum { PK_BUNDLE_RAYS = 16 };

/* A bit for each of at most PK_BUNDLE_RAYS that nothing blocks. They must agree in `meets_backs`.
 * This is several times as fast as single rays if they start close together and run nearly one way.
 */
uint32_t pk_find_open_rays(const pk_job *job, const pk_ray_tree *tree, const pk_ray *rays,
                           uint32_t count);

/* How far above its face a ray starts, so that rounding cannot make the face block it. */
float pk_ray_clearance(const pk_ray_tree *tree);
