/* Asks a model's collision, on any console. It allocates nothing and calls no library.
 *
 *     const pk_collision *level = pk_find_collision(block);
 *     pk_hit hit;
 *     pk_slide_sphere(level, centre, step, radius, &hit);
 *     if (pk_find_floor(level, centre, &hit))
 *         shadow_height = hit.point[1];
 *
 * A block is a `.bin` built with --collision, a `.level` file, or the array of a `.c`. It lies at a
 * multiple of 4 bytes, is never written, and is trusted: `polykiln info` checks one. Points are in
 * the model's space and units, with Y up. No query slips between triangles that share an edge. */
#ifndef POLYKILN_COLLISION_H
#define POLYKILN_COLLISION_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pk_collision pk_collision; /* points into a block */

/* A query that meets nothing sets only `tested`. */
typedef struct pk_hit {
    float point[3];  /* on the triangle */
    float normal[3]; /* of length 1, towards the side that the query came from */
    float fraction;  /* of the way to `to` at the first touch; 0 for a floor */
    int surface, triangle;
    int tested; /* how many triangles the query read */
} pk_hit;

/* NULL if the model has none. */
const pk_collision *pk_find_collision(const void *block);

/* A surface is a node's `surface` property, or else a material's name. */
int pk_surface_count(const pk_collision *collision);
const char *pk_surface_name(const pk_collision *collision, int surface);
int pk_find_surface(const pk_collision *collision, const char *name); /* -1 if there is none */

/* The highest triangle that faces up, however steeply, at or straight below `from`. */
bool pk_find_floor(const pk_collision *collision, const float from[3], pk_hit *hit);

/* The first triangle on the way from one point to another. Both sides of a triangle stop it. */
bool pk_follow_ray(const pk_collision *collision, const float from[3], const float to[3],
                   pk_hit *hit);

/* The same for a sphere, whose centre moves. A triangle that it touches from the start stops it
 * only if it moves further in. */
bool pk_cast_sphere(const pk_collision *collision, const float from[3], const float to[3],
                    float radius, pk_hit *hit);

/* Moves `centre` by `step`, sliding along whatever is in the way, and stays a little clear of it.
 * Returns whether it touched anything; `hit` is then the touch whose normal points highest. */
bool pk_slide_sphere(const pk_collision *collision, float centre[3], const float step[3],
                     float radius, pk_hit *hit);

#ifdef __cplusplus
}
#endif

#endif
