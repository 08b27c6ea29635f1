#include "superfx/compile/islands.h"

#include "base/plane.h"
#include "passes/outline_pen.h"

enum { MAX_CONTOURS = 256 };

double pk_contour_area(pk_contour contour)
{
    double area = 0;
    for (uint32_t p = 2; p < contour.count; p++)
        area +=
            pk_double_area(contour.points[0].at, contour.points[p - 1].at, contour.points[p].at);
    return area / 2;
}

static bool encloses(pk_contour contour, pk_vec2 point)
{
    bool is_inside = false;
    for (uint32_t p = 0; p < contour.count; p++) {
        pk_vec2 a = contour.points[p].at, b = contour.points[(p + 1) % contour.count].at;
        if ((a.y <= point.y) != (b.y <= point.y))
            is_inside ^= (pk_double_area(a, b, point) > 0) == (a.y < b.y);
    }
    return is_inside;
}

/* The contour itself, or for a hole the smallest outer contour around it. */
static uint32_t island_of(const pk_outline *outline, const double *areas, uint32_t index)
{
    if (areas[index] > 0)
        return index;
    /* Contours may touch at their points, but not along an edge. */
    const pk_outline_point *points = outline->items[index].points;
    pk_vec2 probe = pk_scale2(pk_add2(points[0].at, points[1].at), 0.5f);
    uint32_t island = index;
    for (uint32_t c = 0; c < outline->count; c++)
        if (areas[c] > 0 && (island == index || areas[c] < areas[island]) &&
            encloses(outline->items[c], probe))
            island = c;
    return island;
}

bool pk_halve_outline(pk_arena *arena, const pk_outline *outline, pk_outline halves[2])
{
    if (outline->count > MAX_CONTOURS)
        return false;
    pk_bounds bounds = pk_outline_bounds(outline);
    bool is_wide = bounds.max.x - bounds.min.x >= bounds.max.y - bounds.min.y;
    double areas[MAX_CONTOURS];
    float places[MAX_CONTOURS];
    uint32_t island_count = 0;
    for (uint32_t c = 0; c < outline->count; c++) {
        pk_vec3 centre = pk_centre(pk_outline_bounds(&(pk_outline){&outline->items[c], 1}));
        places[c] = is_wide ? centre.x : centre.y;
        areas[c] = pk_contour_area(outline->items[c]);
        island_count += areas[c] > 0;
    }
    halves[0] = halves[1] = (pk_outline){0};
    for (uint32_t c = 0; c < outline->count; c++) {
        uint32_t island = island_of(outline, areas, c), rank = 0;
        for (uint32_t other = 0; other < outline->count; other++)
            rank += areas[other] > 0 && (places[other] < places[island] ||
                                         (places[other] == places[island] && other < island));
        pk_outline *half = &halves[rank >= island_count / 2];
        PK_PUSH(arena, half, outline->items[c]);
    }
    return island_count > 1;
}
