/* A shape as a picture on the letter's grid, and what it costs to depart from it. */
#pragma once

#include "scene/scene.h"
#include "superfx/format/grid.h"

enum {
    PK_INK_SIDE = 2 * PK_LETTER_REACH,
    PK_SPECK_CELLS = 6, /* a smaller hole or part is left out */
};

/* Outlines, and where their `origin` goes: to the middle of the grid. */
typedef struct pk_figure {
    pk_outline outline; /* its contours may overlap; what any of them fills is ink */
    pk_vec2 origin;
    float units_per_metre;
} pk_figure;

/* Cell [0][0] is the top left one. */
typedef struct pk_ink {
    float coverage[PK_INK_SIDE][PK_INK_SIDE];     /* from 0 to 1 */
    float surroundings[PK_INK_SIDE][PK_INK_SIDE]; /* the coverage, blurred over about a pixel */
    /* The cost of filling each row from the left up to a grid line. Filling ink is a gain. */
    float row_costs[PK_INK_SIDE][PK_INK_SIDE + 2];
    /* A factor in all those costs: above 1 for a small shape, or it would be a blob. */
    float emphasis;
    int hole_count;
    float least_cost; /* of filling just the cells that gain */
} pk_ink;

/* `ink` must be all zeros. Hairlines are widened, or they would not show on the screen. */
void pk_draw_ink(const pk_figure *figure, pk_ink *ink);

/* Sets the costs. Leaving ink out costs `boldness` times as much as adding some. */
void pk_weigh_ink(pk_ink *ink, float boldness);

/* By Green's theorem, the cost of filling a polygon is the sum of this over its edges. */
float pk_edge_cost(const pk_ink *ink, pk_grid_point from, pk_grid_point to);

typedef struct pk_likeness {
    float overlap;       /* the area that the caps share with the ink, over what either covers */
    float missing_share; /* of the ink, which lies a pixel or more from every cap */
    int wrong_holes;     /* how many more or fewer the caps have */
} pk_likeness;

pk_likeness pk_compare_with_ink(const pk_ink *ink, const pk_letter *letter);
