/* Geometry on a letter's integer grid, where Y points down. */
#pragma once

#include "base/maths.h"
#include "superfx/format/letter.h"

typedef struct pk_grid_point {
    int x, y;
} pk_grid_point;

enum { PK_POLYGON_MAX_POINTS = 256 };

/* Loops that neither cross nor touch. Outer ones run clockwise on screen and holes anticlockwise,
 * so that pk_turn is positive at a convex corner of either. */
typedef struct pk_polygon {
    int count;
    pk_grid_point points[PK_POLYGON_MAX_POINTS];
    uint8_t next[PK_POLYGON_MAX_POINTS], previous[PK_POLYGON_MAX_POINTS];
} pk_polygon;

static inline pk_grid_point pk_piece_corner(const pk_letter *letter, const pk_letter_piece *piece,
                                            int corner)
{
    pk_letter_vertex vertex = letter->vertices[piece->corners[corner % piece->corner_count]];
    return (pk_grid_point){vertex.x, vertex.y};
}

static inline bool pk_is_within_reach(pk_grid_point point)
{
    return pk_max(point.x, point.y) <= PK_LETTER_REACH &&
           pk_min(point.x, point.y) >= -PK_LETTER_REACH;
}

/* Twice the triangle's area; positive if it runs clockwise on screen. */
static inline int pk_turn(pk_grid_point a, pk_grid_point b, pk_grid_point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* The dot product of the ways from `origin` to `a` and to `b`. */
static inline int pk_alignment(pk_grid_point origin, pk_grid_point a, pk_grid_point b)
{
    return (a.x - origin.x) * (b.x - origin.x) + (a.y - origin.y) * (b.y - origin.y);
}

static inline float pk_grid_distance(pk_grid_point a, pk_grid_point b)
{
    return sqrtf((float)pk_alignment(a, b, b));
}

/* The square of the distance from `point` to the segment from `a` to `b`. */
static inline float pk_squared_gap(pk_grid_point point, pk_grid_point a, pk_grid_point b)
{
    int along = pk_alignment(a, point, b), squared_length = pk_alignment(a, b, b);
    if (along <= 0)
        return (float)pk_alignment(point, a, a);
    if (along >= squared_length)
        return (float)pk_alignment(point, b, b);
    float turn = (float)pk_turn(a, b, point);
    return turn * turn / (float)squared_length;
}

/* Whether the segments cross at a point that is an end of neither. */
static inline bool pk_segments_cross(pk_grid_point a, pk_grid_point b, pk_grid_point c,
                                     pk_grid_point d)
{
    return (int64_t)pk_turn(a, b, c) * pk_turn(a, b, d) < 0 &&
           (int64_t)pk_turn(c, d, a) * pk_turn(c, d, b) < 0;
}

/* A quick test that the segments' boxes lie more than `margin` apart. */
static inline bool pk_segments_are_apart(pk_grid_point a, pk_grid_point b, pk_grid_point c,
                                         pk_grid_point d, int margin)
{
    int across = pk_max(pk_min(c.x, d.x) - pk_max(a.x, b.x), pk_min(a.x, b.x) - pk_max(c.x, d.x));
    int down = pk_max(pk_min(c.y, d.y) - pk_max(a.y, b.y), pk_min(a.y, b.y) - pk_max(c.y, d.y));
    return pk_max(across, down) > margin;
}
