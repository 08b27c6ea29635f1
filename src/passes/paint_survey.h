/* What the eyes of one cell see of a mesh, and what they see in front of what. */
#pragma once

#include "passes/paint.h"
#include "passes/rays.h"

/* `front` shows over `back` on this much of the screen, and so must be drawn after it. */
typedef struct pk_overlap {
    uint32_t front, back;
    float area;
} pk_overlap;

typedef PK_LIST(pk_overlap) pk_overlaps;

/* Areas are means over the eyes, in squares of the mesh's radius. */
typedef struct pk_survey {
    float *seen_areas;   /* for each triangle */
    double covered_area; /* their sum, without what is seen through other faces */
    pk_overlaps overlaps;
} pk_survey;

/* One survey for each cell, for the search or, with other eyes, to check its result. */
pk_survey *pk_survey_cells(pk_job *job, const pk_paint_request *request, const pk_ray_tree *tree,
                           bool is_check);

/* Renames both sides by `clusters`, sums the pairs that are then equal, and drops those that lie in
 * one cluster or in none. */
void pk_merge_overlaps(const pk_arena *parent, pk_overlaps *overlaps, const uint32_t *clusters);

/* Sets the painting's clusters, and renames the surveys' overlaps by them. */
void pk_cluster_faces(pk_job *job, const pk_paint_request *request, pk_survey *surveys,
                      pk_painting *painting);

/* Orders the clusters that are wanted so that the least area is drawn wrongly, and within that so
 * that the material changes seldom. */
pk_draw_order pk_order_clusters(pk_arena *arena, pk_overlaps overlaps, const bool *is_wanted,
                                const uint32_t *materials, uint32_t cluster_count);
