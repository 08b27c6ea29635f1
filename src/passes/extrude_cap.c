/* One sweep triangulates the outline, holes and all, by cutting off each convex corner that it
 * leaves behind (after Garey, Johnson, Preparata and Tarjan, 1978). Lawson's flips follow. */
#include "passes/extrude_cap.h"

#include "passes/outline_sweep.h"
#include "passes/split_edges.h"

enum { MAX_FLIPS_PER_CORNER = 50 };

typedef struct link {
    uint32_t point;
    const struct link *next;
} link;

/* The edge of what is triangulated so far, within the shape between two crossed edges: two chains
 * that lead from its newest point to the starts of the lower and the upper edge. */
typedef struct front {
    const link *down, *up;
} front;

static const link *push(pk_arena *arena, uint32_t point, const link *chain)
{
    link *head = PK_NEW(arena, link, 1);
    *head = (link){point, chain};
    return head;
}

/* Adds a triangle for each link of the chain that the point sees, and becomes its head. */
static const link *advance(pk_arena *arena, pk_cap *cap, const link *chain, uint32_t point,
                           bool is_up)
{
    for (; chain->next; chain = chain->next) {
        uint32_t upper = is_up ? chain->next->point : chain->point;
        uint32_t lower = is_up ? chain->point : chain->next->point;
        if (pk_double_area(cap->points[point], cap->points[upper], cap->points[lower]) <= 0)
            break;
        uint32_t *corners = cap->corners + 3 * cap->triangle_count++;
        corners[0] = point;
        corners[1] = upper;
        corners[2] = lower;
    }
    return push(arena, point, chain);
}

static front advance_front(pk_arena *arena, pk_cap *cap, front old, uint32_t point)
{
    const link *down = advance(arena, cap, old.down, point, false);
    return (front){down, advance(arena, cap, old.up, point, true)};
}

/* Edge i of the graph leaves point i. Where contours touch, one vertex is several points. */
typedef struct cap_sweep {
    pk_arena *arena;
    pk_cap *cap;
    const uint32_t *vertex_of;
    front *fronts; /* above each edge that has the shape there */
} cap_sweep;

static bool has_shape_above(const cap_sweep *work, uint32_t edge)
{
    return edge != PK_NONE && work->vertex_of[edge] < work->vertex_of[work->cap->next[edge]];
}

static uint32_t point_on(const cap_sweep *work, uint32_t edge, uint32_t vertex)
{
    return work->vertex_of[edge] == vertex ? edge : work->cap->next[edge];
}

static void pass_vertex(const cap_sweep *work, pk_sweep_stop stop, uint32_t vertex)
{
    front *fronts = work->fronts;
    const link *up = NULL;
    if (has_shape_above(work, stop.below)) {
        uint32_t point =
            point_on(work, stop.ending_count ? stop.ending[0] : stop.starting[0], vertex);
        front advanced = advance_front(work->arena, work->cap, fronts[stop.below], point);
        fronts[stop.below] = (front){advanced.down, push(work->arena, point, NULL)};
        up = advanced.up;
    }
    for (uint32_t i = 0; i < stop.ending_count; i++)
        if (has_shape_above(work, stop.ending[i]))
            up = advance_front(work->arena, work->cap, fronts[stop.ending[i]],
                               point_on(work, stop.ending[i], vertex))
                     .up;
    uint32_t top = stop.below;
    for (uint32_t i = 0; i < stop.starting_count; i++) {
        top = stop.starting[i];
        const link *alone = push(work->arena, point_on(work, top, vertex), NULL);
        fronts[top] = (front){alone, alone};
    }
    if (has_shape_above(work, top))
        fronts[top].up = up;
}

static void triangulate(pk_arena *arena, pk_cap *cap)
{
    uint32_t count = cap->point_count;
    pk_plane_edge *edges = PK_NEW(arena, pk_plane_edge, count);
    pk_plane_graph graph = {.edges = edges, .edge_count = count};
    cap_sweep work = {arena, cap, pk_sort_vertices(arena, cap->points, count, &graph),
                      PK_NEW(arena, front, count)};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from = work.vertex_of[i], to = work.vertex_of[cap->next[i]];
        edges[i] = from < to ? (pk_plane_edge){from, to} : (pk_plane_edge){to, from};
    }
    pk_sweep sweep = pk_begin_sweep(arena, &graph);
    for (uint32_t vertex = 0; vertex < graph.vertex_count; vertex++)
        pass_vertex(&work, pk_sweep_past(&sweep, vertex), vertex);
}

static void pair(pk_cap *cap, uint32_t corner, uint32_t twin)
{
    cap->twins[corner] = twin;
    if (twin != PK_NONE)
        cap->twins[twin] = corner;
}

static void find_twins(pk_arena *arena, pk_cap *cap)
{
    uint32_t count = 3 * cap->triangle_count;
    const uint32_t *edge_of = pk_number_edges(arena, cap->corners, cap->triangle_count, NULL);
    uint32_t *first = PK_NEW(arena, uint32_t, count);
    cap->twins = PK_NEW(arena, uint32_t, count);
    for (uint32_t i = 0, seen = 0; i < count; i++) {
        bool is_new = edge_of[i] == seen;
        pair(cap, i, is_new ? PK_NONE : first[edge_of[i]]);
        if (is_new)
            first[seen++] = i;
    }
}

static double dot_at(pk_vec2 apex, pk_vec2 a, pk_vec2 b)
{
    return ((double)a.x - apex.x) * ((double)b.x - apex.x) +
           ((double)a.y - apex.y) * ((double)b.y - apex.y);
}

/* Whether the angles that face the edge from `a` to `b` add up to more than half a turn. The
 * margin keeps four points on a circle from being flipped for ever. */
static bool should_flip(pk_vec2 a, pk_vec2 b, pk_vec2 left, pk_vec2 right)
{
    double first = pk_double_area(a, b, left) * dot_at(right, a, b);
    double second = pk_double_area(b, a, right) * dot_at(left, a, b);
    return first + second < -1e-9 * (fabs(first) + fabs(second));
}

void pk_flip_thin_triangles(pk_arena *arena, pk_cap *cap)
{
    uint32_t *corners = cap->corners, count = 3 * cap->triangle_count;
    PK_LIST(uint32_t) doubtful = {0};
    uint64_t allowance = (uint64_t)MAX_FLIPS_PER_CORNER * count;
    for (uint32_t unseen = 0; allowance && (doubtful.count || unseen < count);) {
        uint32_t own = doubtful.count ? doubtful.items[--doubtful.count] : unseen++;
        uint32_t twin = cap->twins[own];
        if (twin == PK_NONE)
            continue;
        uint32_t own_last = pk_next_corner(pk_next_corner(own)),
                 twin_last = pk_next_corner(pk_next_corner(twin));
        if (!should_flip(cap->points[corners[own]], cap->points[corners[twin]],
                         cap->points[corners[own_last]], cap->points[corners[twin_last]]))
            continue;
        corners[own] = corners[twin_last];
        corners[twin] = corners[own_last];
        uint32_t beyond_own = cap->twins[own_last], beyond_twin = cap->twins[twin_last];
        pair(cap, own, beyond_twin);
        pair(cap, twin, beyond_own);
        pair(cap, own_last, twin_last);
        const uint32_t rim[] = {own, pk_next_corner(own), twin, pk_next_corner(twin)};
        for (size_t i = 0; i < PK_COUNT(rim); i++)
            PK_PUSH(arena, &doubtful, rim[i]);
        allowance--;
    }
}

pk_cap pk_make_cap(pk_arena *arena, const pk_outline *outline)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < outline->count; i++)
        count += outline->items[i].count;
    pk_cap cap = {.points = PK_NEW(arena, pk_vec2, count),
                  .next = PK_NEW(arena, uint32_t, count),
                  .previous = PK_NEW(arena, uint32_t, count),
                  .corners = PK_NEW(arena, uint32_t, 3 * (count + 2 * outline->count))};
    for (uint32_t i = 0; i < outline->count; i++) {
        const pk_contour *contour = &outline->items[i];
        for (uint32_t k = 0, first = cap.point_count; k < contour->count; k++) {
            uint32_t point = cap.point_count++;
            cap.points[point] = contour->points[k].at;
            cap.next[point] = first + (k + 1) % contour->count;
            cap.previous[cap.next[point]] = point;
        }
    }
    triangulate(arena, &cap);
    find_twins(arena, &cap);
    pk_flip_thin_triangles(arena, &cap);
    return cap;
}
