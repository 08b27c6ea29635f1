/* Small pictures of a surface from all round, which tell what can be seen of it. */
#pragma once

#include "passes/simplify_surface.h"

enum { PK_SURVEY_VIEWS = 24, PK_SURVEY_SIDE = 80 };
enum { PK_SURVEY_PIXELS = PK_SURVEY_SIDE * PK_SURVEY_SIDE };

/* A parallel projection, to X and Y in pixels and Z towards the viewer. */
typedef struct pk_projection {
    pk_vec3 axes[3], offset;
} pk_projection;

/* One of `count` views from all round, stretched until the surface fills a square picture. */
pk_projection pk_aim_projection(const pk_surface *surface, int index, int count, int side_pixels);

static inline pk_vec3 pk_project(const pk_projection *view, pk_vec3 point)
{
    return pk_add((pk_vec3){pk_dot(view->axes[0], point), pk_dot(view->axes[1], point),
                            pk_dot(view->axes[2], point)},
                  view->offset);
}

typedef struct pk_survey_pixel {
    uint32_t triangle; /* PK_NONE for the background */
    float depth;
    float shares[2]; /* of its second and third corners */
} pk_survey_pixel;

typedef struct pk_survey {
    pk_projection views[PK_SURVEY_VIEWS];
    pk_survey_pixel *pictures[PK_SURVEY_VIEWS];
    /* For each triangle, the share of it that shows in the views that it faces, and more than 1
     * where it makes the outline. */
    float *exposures;
} pk_survey;

/* Only opaque triangles are drawn; the others count as exposed where those leave them so. */
pk_survey pk_survey_surface(pk_arena *arena, const pk_surface *surface);

/* Draws a surface in one view. `projected` receives each point. */
void pk_draw_surface(const pk_surface *surface, const pk_projection *view, pk_vec3 *projected,
                     pk_survey_pixel *picture);
