/* What a surface covers from all round, beside what the original covers. Each pixel counts the
 * faces over it, so a change can be priced, and made, without drawing anything else. */
#pragma once

#include "passes/simplify_quadrics.h"

typedef struct pk_silhouettes pk_silhouettes;

/* They work in `arena`, which must not move. */
pk_silhouettes *pk_trace_silhouettes(pk_arena *arena, const pk_surface *original);

/* Starts afresh from a surface that stands for the original. */
void pk_cover_silhouettes(pk_silhouettes *state, const pk_surface *surface);

typedef struct pk_silhouette_face {
    uint32_t points[3]; /* within one change, a number stands for one place */
    pk_vec3 places[3];
    bool is_two_sided;
} pk_silhouette_face;

static inline pk_silhouette_face pk_silhouette_face_of(const pk_surface *surface, uint32_t triangle)
{
    const pk_surface_corner *at = &surface->corners[3 * triangle];
    return (pk_silhouette_face){
        {at[0].point, at[1].point, at[2].point},
        {surface->points[at[0].point], surface->points[at[1].point], surface->points[at[2].point]},
        pk_surface_material(surface, triangle)->two_sided};
}

/* A change is made of faces that come, with a `count` of 1, or go, with -1. */
void pk_begin_change(pk_silhouettes *state);
void pk_change_face(pk_silhouettes *state, const pk_silhouette_face *face, int count);

/* What the change adds to the share of pixels in which the two differ, as a mean over the views in
 * which the worst count most. */
float pk_price_change(pk_silhouettes *state);

/* Makes the change that was priced last. */
void pk_make_change(pk_silhouettes *state);

/* Moves a surface's points until its outlines meet the original's. */
void pk_fit_to_silhouettes(pk_silhouettes *state, pk_surface *surface);

/* The farthest that what one of the two covers lies from what the other does, as a share of the
 * diagonal, and as a mean over the views. In each it is at most `limit`. */
float pk_outline_distance(pk_silhouettes *state, const pk_surface *surface, float limit);
