/* What it costs to move a point: quadrics (Garland and Heckbert, 1997) with attributes (Hoppe,
 * 1999). A cost is an area times a squared distance. A wedge's attributes are free to take their
 * best values wherever its point goes, so it needs only their mean slopes, and costs something only
 * when it merges with a wedge that disagrees. */
#pragma once

#include "passes/simplify_surface.h"

/* slope . point + offset */
typedef struct pk_affine {
    pk_vec3 slope;
    float offset;
} pk_affine;

/* A weighted sum of the squares of such functions. */
typedef struct pk_quadric {
    double xx, xy, xz, yy, yz, zz, x, y, z, constant;
} pk_quadric;

typedef struct pk_channel_fit {
    pk_affine value;
    float weight;
    float low, high; /* the values on the faces that it stands for, which it never leaves */
} pk_channel_fit;

typedef struct pk_surface_costs {
    pk_quadric *quadrics; /* for each point */
    float *extents;       /* for each point, the weight of its planes */
    pk_channel_fit *fits; /* for each channel of each paint */
    pk_vec3 *shades;      /* each as long as the area that it stands for */
} pk_surface_costs;

/* All zero. */
pk_surface_costs pk_make_costs(pk_arena *arena, const pk_surface *surface);

/* `exposures` has a share for each triangle, as in pk_survey. */
pk_surface_costs pk_measure_costs(pk_arena *arena, const pk_surface *surface,
                                  const float *exposures);

static inline float pk_affine_at(pk_affine function, pk_vec3 point)
{
    return pk_dot(function.slope, point) + function.offset;
}

static inline void pk_add_square(pk_quadric *sum, pk_affine function, double weight)
{
    double x = function.slope.x, y = function.slope.y, z = function.slope.z, d = function.offset;
    sum->xx += weight * x * x;
    sum->xy += weight * x * y;
    sum->xz += weight * x * z;
    sum->yy += weight * y * y;
    sum->yz += weight * y * z;
    sum->zz += weight * z * z;
    sum->x += weight * x * d;
    sum->y += weight * y * d;
    sum->z += weight * z * d;
    sum->constant += weight * d * d;
}

static inline pk_quadric pk_add_quadrics(const pk_quadric *a, const pk_quadric *b)
{
    return (pk_quadric){
        a->xx + b->xx, a->xy + b->xy, a->xz + b->xz, a->yy + b->yy, a->yz + b->yz,
        a->zz + b->zz, a->x + b->x,   a->y + b->y,   a->z + b->z,   a->constant + b->constant};
}

static inline double pk_quadric_at(const pk_quadric *q, pk_vec3 point)
{
    double x = point.x, y = point.y, z = point.z;
    return x * (q->xx * x + 2 * (q->xy * y + q->xz * z + q->x)) +
           y * (q->yy * y + 2 * (q->yz * z + q->y)) + z * (q->zz * z + 2 * q->z) + q->constant;
}

/* Where the quadric is least. Along a direction in which it hardly changes, that is at `near`. */
pk_vec3 pk_quadric_minimum(const pk_quadric *q, pk_vec3 near);

/* Adds to a quadric what it costs for two fits to give one value. */
void pk_add_disagreement(pk_quadric *sum, const pk_channel_fit *a, const pk_channel_fit *b);
void pk_merge_fits(pk_channel_fit *into, const pk_channel_fit *other);
