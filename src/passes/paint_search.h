/* What the stages of pk_plan_painting share:
 *
 *     paint_survey    looks at the mesh from each cell
 *     paint_cells     decides which cells draw what
 *     paint_cluster   joins faces into clusters
 *     paint_zones     joins cells into zones, each of which has one order
 *     paint_order     orders the clusters for a zone
 *     paint_chains    finds the final orders, with much in common
 *
 * Areas are in squares of the model's longer side on the screen, and are means over a cell's eyes.
 * Those and prices are summed over cells. */
#pragma once

#include "passes/paint.h"

typedef struct pk_cells {
    uint64_t words[2];
} pk_cells;

#define PK_ALL_CELLS ((pk_cells){{UINT64_MAX, UINT64_MAX >> (128 - PK_VIEW_CELL_COUNT)}})

static inline pk_cells pk_one_cell(uint32_t cell)
{
    pk_cells cells = {0};
    cells.words[cell / 64] = (uint64_t)1 << cell % 64;
    return cells;
}

static inline bool pk_has_cell(pk_cells cells, uint32_t cell)
{
    return cells.words[cell / 64] >> cell % 64 & 1;
}

static inline pk_cells pk_cells_of_either(pk_cells a, pk_cells b)
{
    return (pk_cells){{a.words[0] | b.words[0], a.words[1] | b.words[1]}};
}

static inline pk_cells pk_cells_of_both(pk_cells a, pk_cells b)
{
    return (pk_cells){{a.words[0] & b.words[0], a.words[1] & b.words[1]}};
}

/* The baseline has no instruction for this, and the compiler's stand-in is a call for each word. */
static inline int pk_count_cells(pk_cells cells)
{
    uint64_t nibbles = 0;
    for (size_t i = 0; i < PK_COUNT(cells.words); i++) {
        uint64_t pairs = cells.words[i] - (cells.words[i] >> 1 & UINT64_MAX / 3);
        nibbles += (pairs & UINT64_MAX / 5) + (pairs >> 2 & UINT64_MAX / 5);
    }
    uint64_t bytes = (nibbles & UINT64_MAX / 17) + (nibbles >> 4 & UINT64_MAX / 17);
    return (int)(bytes * (UINT64_MAX / 255) >> 56);
}

typedef struct pk_cluster {
    pk_cells cells; /* that draw it: whole zones */
    uint32_t material, triangle_count, vertex_count;
    float area;     /* in the mesh's units, as is the length of `normal` if it is flat */
    pk_vec3 normal; /* the sum of its faces' */
} pk_cluster;

/* `front` shows over `back` on this much of the screen, and so must be drawn after it. */
typedef struct pk_overlap {
    uint16_t front, back;
    float area;
} pk_overlap;

typedef PK_LIST(pk_overlap) pk_overlaps;

typedef struct pk_paint_search {
    const pk_paint_request *request;
    pk_painting *painting; /* its clusters are kept up to date */
    pk_cluster *clusters;
    /* A zone goes by its lowest cell. At any other cell these two are empty. */
    pk_cells zones[PK_VIEW_CELL_COUNT];
    pk_overlaps overlaps[PK_VIEW_CELL_COUNT];
    float area_price; /* of what is drawn wrongly */
} pk_paint_search;

/* Of sending a cluster from a cell that has no use for it. Most of it then faces away. */
static inline float pk_idle_price(const pk_paint_prices *prices, const pk_cluster *cluster)
{
    return (float)cluster->vertex_count * prices->vertex +
           (float)cluster->triangle_count *
               (0.75f * prices->culled_triangle + 0.25f * prices->drawn_triangle);
}

/* ---- paint_survey.c ---- */

/* For each cell and cluster, the area that is seen, and how many triangles face the eye. */
typedef struct pk_sightings {
    float *areas[PK_VIEW_CELL_COUNT], *facing_counts[PK_VIEW_CELL_COUNT];
} pk_sightings;

/* From the cells' corners too, where a cell sees most of what it sees at all. */
pk_sightings pk_survey_sightings(pk_job *job, const pk_paint_search *search);

/* From eyes spread over each cell. It sets the search's overlaps too. */
pk_sightings pk_survey_overlaps(pk_job *job, pk_paint_search *search);

/* Draws the finished orders from other eyes again, and sets the shares of wrong pixels. */
void pk_check_painting(pk_job *job, const pk_paint_search *search);

/* ---- paint_cells.c ---- */

/* Has each cell draw all that it sees, and sets the price of an area. Returns the area seen. */
float pk_draw_where_seen(pk_paint_search *search, const pk_sightings *sightings);

/* Decides afresh from both surveys, and changes the second. The first's clusters were faces. */
void pk_leave_out_glimpses(pk_paint_search *search, const pk_sightings *by_face,
                           const pk_sightings *by_cluster, float seen_area);

/* ---- paint_cluster.c ---- */

enum { PK_MOST_JOINING_ROUNDS = 40 };

/* Gives each face a cluster that no cell draws yet. */
void pk_start_clusters(pk_arena *arena, pk_paint_search *search);

/* Drops the clusters that no cell draws. */
void pk_drop_unseen(const pk_arena *parent, pk_paint_search *search);

/* Joins small neighbours that lie nearly in one plane, which needs no overlaps, until few enough
 * are left to survey those. */
void pk_join_patches(const pk_arena *parent, pk_paint_search *search);

/* Joins pairs of clusters where that saves more than it spoils, if a cell pays `idle_share` of the
 * price of a part that it has no use for. False if another round would join hardly any. */
bool pk_join_clusters_once(const pk_arena *parent, pk_paint_search *search, float idle_share);

/* ---- paint_zones.c ---- */

/* Joins pairs of zones where that saves more than it spoils. False if none is left to try.
 * `apart` starts as zeros, and remembers for each zone those that it does not suit. */
bool pk_join_zones(pk_job *job, pk_paint_search *search, pk_cells apart[PK_VIEW_CELL_COUNT]);

/* Makes one zone of all cells. */
void pk_join_all_zones(pk_arena *arena, pk_paint_search *search);

/* The overlaps of the zones that start at these cells. */
pk_overlaps pk_gather_overlaps(pk_arena *arena, const pk_paint_search *search, pk_cells cells);

/* ---- paint_order.c ---- */

/* Sums the overlaps that have the same two sides, after renaming those unless `names` is NULL.
 * Those that then lie in one cluster, or in none, are dropped. */
void pk_merge_overlaps(const pk_arena *parent, pk_overlaps *overlaps, const uint32_t *names);

/* Orders the clusters that any of `cells` draws, so that the least area is drawn wrongly, and
 * within that so that the material changes seldom. */
pk_draw_order pk_order_clusters(pk_arena *arena, const pk_paint_search *search, pk_cells cells,
                                pk_overlaps overlaps, float *wrong_area);

/* Moves those clusters of an order for `cells` that mend enough to pay for parting a run. */
void pk_mend_order(const pk_arena *parent, const pk_paint_search *search, pk_cells cells,
                   pk_overlaps overlaps, pk_draw_order order);

/* ---- paint_chains.c ---- */

/* Sets the painting's sequence, its orders, and which cell has which. */
void pk_find_orders(pk_job *job, const pk_paint_search *search);
