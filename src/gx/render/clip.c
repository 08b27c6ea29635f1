#include "gx/render/clip.h"

static float distance_inside(const float corner[4], int plane)
{
    float coordinate = corner[plane / 2], w = corner[3];
    return plane % 2 ? w + coordinate : plane / 2 == PK_GX_Z ? -coordinate : w - coordinate;
}

/* It starts from the outer end, so two triangles that share the edge agree on the point. */
static void add_crossing(pk_gx_polygon *polygon, const float *outer, const float *inner, int plane,
                         int varying_count)
{
    float outside = distance_inside(outer, plane);
    float share = outside / (outside - distance_inside(inner, plane));
    float *crossing = polygon->corners[polygon->count++];
    for (int i = 0; i < varying_count; i++)
        crossing[i] = outer[i] + (inner[i] - outer[i]) * share;
}

void pk_gx_clip(pk_gx_polygon *polygon, int varying_count, int planes)
{
    for (int plane = 0; plane < PK_GX_CLIP_PLANES; plane++) {
        if (!(planes >> plane & 1))
            continue;
        pk_gx_polygon kept;
        kept.count = 0;
        for (int i = 0; i < polygon->count && kept.count + 2 <= PK_GX_MOST_CORNERS; i++) {
            const float *from = polygon->corners[i];
            const float *to = polygon->corners[(i + 1) % polygon->count];
            bool starts_inside = distance_inside(from, plane) >= 0;
            if (starts_inside)
                memcpy(kept.corners[kept.count++], from, varying_count * sizeof *from);
            if (starts_inside != (distance_inside(to, plane) >= 0))
                add_crossing(&kept, starts_inside ? to : from, starts_inside ? from : to, plane,
                             varying_count);
        }
        polygon->count = kept.count;
        memcpy(polygon->corners, kept.corners, kept.count * sizeof *kept.corners);
    }
}
