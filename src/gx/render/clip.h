/* Cutting a triangle to the view (Sutherland and Hodgman, 1974). */
#pragma once

#include "gx/render/transform.h"

/* Each plane adds one corner to a convex polygon; the rest is room for rounding. */
enum { PK_GX_MOST_CORNERS = 16 };

/* Varyings whose first four are x, y, z and w in clip space. */
typedef struct pk_gx_polygon {
    int count;
    float corners[PK_GX_MOST_CORNERS][PK_GX_MOST_VARYINGS];
} pk_gx_polygon;

/* `planes` has a bit for each one to cut with. */
void pk_gx_clip(pk_gx_polygon *polygon, int varying_count, int planes);
