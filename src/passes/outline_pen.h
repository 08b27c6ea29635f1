/* Lines and Bézier curves to contours of points. */
#pragma once

#include "scene/scene.h"

/* A turn of more than 12 degrees is a corner. */
#define PK_CORNER_COSINE 0.978f

/* Start with `pk_pen pen = {.arena = arena, .tolerance = ...}`. */
typedef struct pk_pen {
    pk_arena *arena;
    float tolerance;    /* how far a chord may stray from its curve */
    pk_outline outline; /* the closed contours, which may cross */
    uint32_t point_count;

    pk_vec2 at;
    PK_LIST(pk_outline_point) open;
    pk_vec2 first_heading, heading;
} pk_pen;

/* Closes any open contour. */
void pk_move_to(pk_pen *pen, pk_vec2 to);

void pk_line_to(pk_pen *pen, pk_vec2 to);
void pk_quadratic_to(pk_pen *pen, pk_vec2 control, pk_vec2 to);
void pk_cubic_to(pk_pen *pen, pk_vec2 first, pk_vec2 second, pk_vec2 to);

/* Returns to the contour's start, and adds it to the outline unless it is a mere line. */
void pk_close_contour(pk_pen *pen);

/* Their Z is 0. */
pk_bounds pk_outline_bounds(const pk_outline *outline);
