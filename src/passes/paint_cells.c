/* Which cells draw each cluster. */
#include "passes/paint_search.h"

/* One part in this many of the pixels drawn wrongly is as bad as twice the time, or as drawing this
 * many faces more if the model is smaller. */
enum { FEWEST_FACES = 150 };
static const float error_price = 250;

/* Leaving out a face that hardly shows saves most for what it spoils, so it goes ten times as
 * cheaply, up to a share of all that is seen. */
static const float glimpse_discount = 10, most_left_out = 0.0015f;

/* A cell that sees half as much of a cluster as the best one does draws it, so that no small detail
 * is lost; unless the best sees only this share of it, as through a crack. */
static const float glimpse_share = 0.5f, buried_share = 0.02f;

static float drawing_price(const pk_paint_search *search, const pk_sightings *sightings,
                           uint32_t cell, uint32_t cluster)
{
    const pk_paint_prices *prices = &search->request->prices;
    return (float)search->clusters[cluster].vertex_count * prices->vertex +
           (float)search->clusters[cluster].triangle_count * prices->culled_triangle +
           sightings->facing_counts[cell][cluster] *
               (prices->drawn_triangle - prices->culled_triangle);
}

float pk_draw_where_seen(pk_paint_search *search, const pk_sightings *sightings)
{
    double area = 0, price = 0;
    for (uint32_t cell = 0; cell < PK_VIEW_CELL_COUNT; cell++)
        for (uint32_t i = 0; i < search->painting->cluster_count; i++) {
            pk_cluster *cluster = &search->clusters[i];
            if (sightings->areas[cell][i] <= 0)
                continue;
            cluster->cells = pk_cells_of_either(cluster->cells, pk_one_cell(cell));
            area += sightings->areas[cell][i];
            price += drawing_price(search, sightings, cell, i);
        }
    const pk_paint_prices *prices = &search->request->prices;
    price = fmax(price,
                 PK_VIEW_CELL_COUNT * FEWEST_FACES * (prices->drawn_triangle + 2 * prices->vertex));
    search->area_price = area > 0 ? (float)(error_price * price / area) : 1;
    return (float)area;
}

/* Makes `by_cluster` the mean of both surveys. */
static void blend_sightings(const pk_paint_search *search, const pk_sightings *by_face,
                            const pk_sightings *by_cluster)
{
    static const float first_share = 0.25f; /* half of its eyes are in corners */
    const pk_painting *painting = search->painting;
    for (uint32_t cell = 0; cell < PK_VIEW_CELL_COUNT; cell++) {
        float *areas = by_cluster->areas[cell];
        for (uint32_t i = 0; i < painting->cluster_count; i++)
            areas[i] *= 1 - first_share;
        for (uint32_t face = 0; face < search->request->mesh.triangle_count; face++)
            if (painting->clusters[face] != PK_NONE)
                areas[painting->clusters[face]] += first_share * by_face->areas[cell][face];
    }
}

/* A cell leaves a cluster out if it glimpses too little of it to pay for the time. Returns the area
 * that is left out. */
static float leave_out_glimpses(pk_paint_search *search, const pk_sightings *sightings,
                                float area_price)
{
    float size = pk_longest_side(search->request->bounds);
    double left_out = 0;
    for (uint32_t i = 0; i < search->painting->cluster_count; i++) {
        pk_cluster *cluster = &search->clusters[i];
        float most = buried_share * cluster->area / (size * size);
        for (uint32_t cell = 0; cell < PK_VIEW_CELL_COUNT; cell++)
            most = pk_maxf(most, sightings->areas[cell][i]);
        cluster->cells = (pk_cells){0};
        for (uint32_t cell = 0; cell < PK_VIEW_CELL_COUNT; cell++)
            if (sightings->areas[cell][i] >
                pk_minf(glimpse_share * most,
                        drawing_price(search, sightings, cell, i) / area_price))
                cluster->cells = pk_cells_of_either(cluster->cells, pk_one_cell(cell));
            else
                left_out += sightings->areas[cell][i];
    }
    return (float)left_out;
}

void pk_leave_out_glimpses(pk_paint_search *search, const pk_sightings *by_face,
                           const pk_sightings *by_cluster, float seen_area)
{
    blend_sightings(search, by_face, by_cluster);
    float price = search->area_price / glimpse_discount;
    while (leave_out_glimpses(search, by_cluster, price) > most_left_out * seen_area)
        price *= 1.25f;
}
