/* Drawing with no z-buffer. A mesh is divided into clusters whose faces need no order among
 * themselves, and each cell of view directions gets an order of the clusters that it can see. */
#pragma once

#include "runtime/common/polykiln_view_cell.h"
#include "scene/scene.h"
#include "target/live.h"
#include "target/options.h"

/* More than a console draws in a frame; the search grows with the square. */
enum { PK_MOST_PAINTED_TRIANGLES = 8192 };

typedef struct pk_paint_request {
    pk_mesh mesh;     /* of one-sided faces, with vertices as the console loads them */
    pk_bounds bounds; /* as a game will know them */
    uint32_t material_count;
    const bool *is_see_through; /* for each material */
    /* In any one unit: calling a cluster, loading a vertex, and culling a triangle. */
    float cluster_price, vertex_price, triangle_price;
} pk_paint_request;

typedef struct pk_draw_order {
    uint32_t *clusters, count;
} pk_draw_order;

typedef struct pk_painting {
    /* For each triangle, or PK_NONE if no eye sees it. A cluster has one material, and they are
     * numbered in the order of their first triangles. */
    uint32_t *clusters;
    uint32_t cluster_count;
    pk_draw_order orders[PK_ORDER_COUNT];
    /* The shares of drawn pixels that show another face than a z-buffer would, from eyes that the
     * search did not use: with each cell's order, and with that for any view. */
    float wrong_share, fixed_wrong_share;
} pk_painting;

/* Cuts the faces of the scene's `mesh` that cross. Fails for a model that orders cannot serve. */
bool pk_prepare_painting(pk_job *job, const pk_scene *scene, const pk_options *options,
                         const pk_live_list *live, pk_mesh *mesh);

/* Cells lie around the centre of the bounds. Their orders hold for an eye that is at least
 * PK_NEAREST_EYE times as far from there as the bounds' corners. */
pk_painting pk_plan_painting(pk_job *job, const pk_paint_request *request);

/* Adds the counts and the errors to `choices`, and notes a large error. */
void pk_report_painting(pk_job *job, const pk_painting *painting, uint32_t unseen_count,
                        pk_tree *choices);
