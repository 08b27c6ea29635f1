/* Points and vectors in the plane. */
#pragma once

#include "base/maths.h"

typedef struct pk_segment {
    pk_vec2 from, to;
} pk_segment;

typedef struct pk_box2 {
    pk_vec2 min, max;
} pk_box2;

static inline pk_vec2 pk_add2(pk_vec2 a, pk_vec2 b)
{
    return (pk_vec2){a.x + b.x, a.y + b.y};
}

static inline pk_vec2 pk_subtract2(pk_vec2 a, pk_vec2 b)
{
    return (pk_vec2){a.x - b.x, a.y - b.y};
}

static inline pk_vec2 pk_scale2(pk_vec2 v, float factor)
{
    return (pk_vec2){v.x * factor, v.y * factor};
}

static inline float pk_dot2(pk_vec2 a, pk_vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

static inline float pk_distance2(pk_vec2 a, pk_vec2 b)
{
    pk_vec2 step = pk_subtract2(b, a);
    return sqrtf(pk_dot2(step, step));
}

static inline float pk_distance_to_segment(pk_segment segment, pk_vec2 point)
{
    pk_vec2 span = pk_subtract2(segment.to, segment.from);
    float along =
        pk_dot2(pk_subtract2(point, segment.from), span) / pk_maxf(pk_dot2(span, span), 1e-20f);
    return pk_distance2(point, pk_add2(segment.from, pk_scale2(span, pk_clampf(along, 0, 1))));
}

static inline bool pk_coincide(pk_vec2 a, pk_vec2 b)
{
    return a.x == b.x && a.y == b.y;
}

static inline pk_box2 pk_join_boxes(pk_box2 a, pk_box2 b)
{
    return (pk_box2){{pk_minf(a.min.x, b.min.x), pk_minf(a.min.y, b.min.y)},
                     {pk_maxf(a.max.x, b.max.x), pk_maxf(a.max.y, b.max.y)}};
}

/* From left to right, and upwards where that ties. */
static inline bool pk_precedes(pk_vec2 a, pk_vec2 b)
{
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

/* Twice the area of a triangle, positive if it runs anticlockwise. It is exact for points on a
 * grid whose step is a power of two, and doubles keep tiny products from vanishing. */
static inline double pk_double_area(pk_vec2 a, pk_vec2 b, pk_vec2 c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

/* The cosine of the angle between two vectors, neither of them zero. */
static inline float pk_cosine2(pk_vec2 a, pk_vec2 b)
{
    double squares =
        ((double)a.x * a.x + (double)a.y * a.y) * ((double)b.x * b.x + (double)b.y * b.y);
    return (float)(((double)a.x * b.x + (double)a.y * b.y) / sqrt(squares));
}

/* The cosine of the turn that a path makes at `b`. */
static inline float pk_turn_cosine(pk_vec2 a, pk_vec2 b, pk_vec2 c)
{
    return pk_cosine2(pk_subtract2(b, a), pk_subtract2(c, b));
}
