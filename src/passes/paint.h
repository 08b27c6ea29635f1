/* Drawing with no z-buffer. A mesh is divided into clusters whose faces need no order among
 * themselves, and each cell of view directions gets an order of the clusters that it can see. The
 * search weighs wrong pixels, the time of a frame and memory against each other. */
#pragma once

#include "passes/rays.h"
#include "runtime/common/polykiln_view_cell.h"
#include "scene/scene.h"
#include "target/live.h"
#include "target/options.h"

/* More than a console draws in a frame. */
enum { PK_MOST_PAINTED_TRIANGLES = 8192 };

/* In any one unit of a frame's time. */
typedef struct pk_paint_prices {
    float vertex, drawn_triangle, culled_triangle;
    float cluster;         /* calling one */
    float material_change; /* with its memory */
    /* What memory is worth: that of a vertex, of a cluster's place in an order, and of an order's
     * own. */
    float stored_vertex, place, order;
} pk_paint_prices;

typedef struct pk_paint_request {
    pk_mesh mesh;     /* of one-sided faces, with vertices as the console loads them */
    pk_bounds bounds; /* as a game will know them */
    uint32_t material_count;
    const bool *is_see_through; /* for each material */
    pk_paint_prices prices;
} pk_paint_request;

typedef struct pk_draw_order {
    uint32_t *clusters, count;
} pk_draw_order;

typedef struct pk_painting {
    /* For each triangle, or PK_NONE if no eye sees it. A cluster has one material, and they are
     * numbered in the order of their first triangles. */
    uint32_t *clusters;
    uint32_t cluster_count, unseen_count;
    /* Every cluster. Orders keep to this sequence in long runs, so it is the one to store. */
    uint32_t *sequence;
    /* The first order has every cluster, and does best from all sides. No two are equal. */
    pk_draw_order *orders;
    uint32_t order_count;
    uint8_t order_of_cell[PK_VIEW_CELL_COUNT];
    /* The shares of drawn pixels that show another face than a z-buffer would, from eyes that the
     * search did not use: with each cell's order, and with the first. */
    float wrong_share, fixed_wrong_share;
} pk_painting;

/* Cuts the faces of the scene's `mesh` that cross. `sides` has one for each of the mesh's
 * materials, as pk_opaque_sides gives them. Fails for a model that orders cannot serve. */
bool pk_prepare_painting(pk_job *job, const pk_scene *scene, const pk_options *options,
                         const pk_live_list *live, const pk_sides *sides, pk_mesh *mesh);

/* Cells lie around the centre of the bounds. Their orders hold for an eye that is at least
 * PK_NEAREST_EYE times as far from there as the bounds' corners. NULL on failure. */
const pk_painting *pk_plan_painting(pk_job *job, const pk_paint_request *request);

/* Adds the counts and the errors to `choices`, and notes a large error. */
void pk_report_painting(pk_job *job, const pk_painting *painting, pk_tree *choices);
