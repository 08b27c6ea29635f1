#include "superfx/compile/mesh_polygon.h"

#include "base/index.h"

#include <string.h>

static float facet_area(const pk_facet *polygon)
{
    const pk_vec3 *corners = polygon->corners;
    float twice = 0;
    for (uint32_t i = 2; i < polygon->count; i++)
        twice += pk_length(
            pk_cross(pk_subtract(corners[i - 1], corners[0]), pk_subtract(corners[i], corners[0])));
    return twice / 2;
}

bool pk_are_coplanar(const pk_facet *a, const pk_facet *b)
{
    return pk_dot(a->plane.normal, b->plane.normal) > 0.999f &&
           pk_side_of(a->plane, b) == PK_IN_PLANE;
}

pk_facet pk_cut_facet(pk_arena *arena, const pk_facet *polygon, pk_plane plane, pk_side side)
{
    pk_facet part = *polygon;
    part.corners = PK_NEW(arena, pk_vec3, 2 * polygon->count);
    part.count = 0;
    float sign = side == PK_IN_FRONT ? 1 : -1;
    for (uint32_t i = 0; i < polygon->count; i++) {
        pk_vec3 from = polygon->corners[i], to = polygon->corners[(i + 1) % polygon->count];
        float start = sign * pk_height_above(plane, from), end = sign * pk_height_above(plane, to);
        if (start >= -PK_FACET_TOLERANCE)
            part.corners[part.count++] = from;
        if (pk_minf(start, end) < -PK_FACET_TOLERANCE && pk_maxf(start, end) > PK_FACET_TOLERANCE)
            part.corners[part.count++] =
                pk_add(from, pk_scale(pk_subtract(to, from), start / (start - end)));
    }
    return part;
}

/* The corner that follows `from` on the hull of the points: of those in line, the farthest. */
static pk_vec3 next_on_hull(const pk_facet *points, pk_vec3 from)
{
    pk_vec3 next = from;
    float reach = 0;
    for (uint32_t i = 0; i < points->count; i++) {
        pk_vec3 edge = pk_subtract(next, from), step = pk_subtract(points->corners[i], from);
        float length = pk_length(step), turn = pk_dot(pk_cross(edge, step), points->plane.normal);
        bool in_line = fabsf(turn) <= PK_FACET_TOLERANCE / 4 * pk_maxf(length, reach);
        if (in_line ? length > reach : turn < 0) {
            next = points->corners[i];
            reach = length;
        }
    }
    return next;
}

/* By gift wrapping, from the point farthest from another, which must be a corner. */
static pk_facet hull_of(pk_arena *arena, const pk_facet *points)
{
    pk_vec3 first = points->corners[0], start = first;
    for (uint32_t i = 0; i < points->count; i++)
        if (pk_length(pk_subtract(points->corners[i], first)) >
            pk_length(pk_subtract(start, first)))
            start = points->corners[i];
    pk_facet hull = *points;
    hull.corners = PK_NEW(arena, pk_vec3, points->count);
    hull.count = 0;
    pk_vec3 at = start;
    do {
        hull.corners[hull.count++] = at;
        at = next_on_hull(points, at);
    } while (hull.count < points->count && !pk_is_zero(pk_subtract(at, start)));
    return hull;
}

/* Succeeds if the parts fill their hull. */
static bool join(pk_arena *arena, const pk_facet *parts, uint32_t count, pk_facet *whole)
{
    pk_facet points = parts[0];
    double area = 0;
    points.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!pk_are_coplanar(&parts[0], &parts[i]))
            return false;
        points.count += parts[i].count;
        area += facet_area(&parts[i]);
    }
    points.corners = PK_NEW(arena, pk_vec3, points.count);
    for (uint32_t i = 0, used = 0; i < count; used += parts[i++].count)
        memcpy(points.corners + used, parts[i].corners, parts[i].count * sizeof(pk_vec3));
    pk_facet hull = hull_of(arena, &points);
    if (hull.count < 3 || fabs(facet_area(&hull) - area) > 1e-4 * area)
        return false;
    *whole = hull;
    return true;
}

static bool share_a_corner(const pk_facet *a, const pk_facet *b)
{
    for (uint32_t i = 0; i < a->count; i++)
        for (uint32_t j = 0; j < b->count; j++)
            if (pk_is_zero(pk_subtract(a->corners[i], b->corners[j])))
                return true;
    return false;
}

/* Returns how many parts are left. Trying all at once catches fans, of which no two may join. */
static uint32_t merge_region(pk_arena *arena, pk_facet *parts, uint32_t count)
{
    if (count == 1 || join(arena, parts, count, &parts[0]))
        return 1;
    for (uint32_t before = 0; count != before;) {
        before = count;
        for (uint32_t i = 0; i < count; i++)
            for (uint32_t j = i + 1; j < count; j++)
                if (share_a_corner(&parts[i], &parts[j]) &&
                    join(arena, (pk_facet[]){parts[i], parts[j]}, 2, &parts[i]))
                    parts[j--] = parts[--count];
    }
    return count;
}

/* Names, for each triangle, one of those that it could be joined with, directly or not. */
static uint32_t *find_regions(pk_arena *arena, pk_facets triangles)
{
    uint32_t *regions = pk_make_sets(arena, triangles.count);
    for (uint32_t i = 0; i < triangles.count; i++) {
        const pk_facet *own = &triangles.items[i];
        for (uint32_t j = 0; j < i; j++) {
            const pk_facet *other = &triangles.items[j];
            if (own->color == other->color && pk_are_coplanar(own, other) &&
                share_a_corner(own, other))
                pk_join_sets(regions, i, j);
        }
    }
    for (uint32_t i = 0; i < triangles.count; i++)
        regions[i] = pk_find_set(regions, i);
    return regions;
}

pk_facets pk_merge_facets(pk_arena *arena, pk_facets triangles)
{
    uint32_t count = triangles.count;
    pk_groups regions = pk_group_by(arena, find_regions(arena, triangles), count, count);
    pk_facets merged = {PK_NEW(arena, pk_facet, count), 0, count};
    for (uint32_t region = 0; region < count; region++) {
        uint32_t first = regions.first[region], size = regions.first[region + 1] - first;
        for (uint32_t i = 0; i < size; i++)
            merged.items[merged.count + i] = triangles.items[regions.members[first + i]];
        if (size)
            merged.count += merge_region(arena, merged.items + merged.count, size);
    }
    for (uint32_t i = 0; i < merged.count; i++)
        merged.items[i].source = i;
    return merged;
}
