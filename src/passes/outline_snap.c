/* Snap rounding (Hobby, "Practical segment intersection with finite precision output", 1999). A
 * pixel is hot if it holds an end or a crossing, and a segment is bent through the centre of each
 * hot pixel that it meets. That makes no new crossing, and all the arithmetic is exact. */
#include "passes/outline_snap.h"

#include "base/limits.h"

enum { MAX_STEPS = 200000000, MAX_HITS = 4 * PK_MAX_OUTLINE_POINTS };

typedef struct snapper {
    pk_arena *arena;
    const pk_segment *segments;
    uint32_t count;
    /* A binary heap whose leaf `count + i` is segment i. Neighbours in a loop lie near each other,
     * so the boxes are tight with no sorting. */
    pk_box2 *boxes;
    PK_LIST(pk_vec2) hot;
    PK_LIST(uint32_t) hit_segments, hit_vertices;
    uint32_t steps;
} snapper;

static bool overlap(pk_box2 a, pk_box2 b)
{
    return (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) &
           (b.min.y <= a.max.y);
}

static bool is_spent(const snapper *work)
{
    return work->steps > MAX_STEPS || work->hot.count > 2 * PK_MAX_OUTLINE_POINTS ||
           work->hit_segments.count > MAX_HITS;
}

/* from + (to - from) * part / whole, with halves rounded up. `whole` is positive. */
static float round_between(float from, float to, int64_t part, int64_t whole)
{
    int64_t scaled = 2 * (int64_t)(to - from) * part + whole;
    int64_t offset = scaled / (2 * whole) - (scaled % (2 * whole) < 0);
    return from + (float)offset;
}

static void heat_crossing(snapper *work, pk_segment a, pk_segment b)
{
    double before = pk_double_area(b.from, b.to, a.from),
           after = pk_double_area(b.from, b.to, a.to);
    if (before * after >= 0 ||
        pk_double_area(a.from, a.to, b.from) * pk_double_area(a.from, a.to, b.to) >= 0)
        return;
    int64_t part = (int64_t)fabs(before), whole = (int64_t)fabs(before - after);
    PK_PUSH(work->arena, &work->hot,
            (pk_vec2){round_between(a.from.x, a.to.x, part, whole),
                      round_between(a.from.y, a.to.y, part, whole)});
}

/* Looks at every pair of segments with one under each node. */
static void find_crossings(snapper *work, uint32_t a, uint32_t b)
{
    work->steps++;
    if (!overlap(work->boxes[a], work->boxes[b]) || is_spent(work))
        return;
    uint32_t larger = a < b ? a : b, smaller = a < b ? b : a;
    if (larger >= work->count) {
        heat_crossing(work, work->segments[a - work->count], work->segments[b - work->count]);
    } else {
        find_crossings(work, 2 * larger, smaller);
        find_crossings(work, 2 * larger + 1, smaller);
    }
}

/* For a pixel inside the segment's box. Of its four corners a pixel owns the bottom left one. */
static bool meets_pixel(pk_segment segment, pk_vec2 centre)
{
    double dx = segment.to.x - segment.from.x, dy = segment.to.y - segment.from.y;
    double offset = 2 * pk_double_area(segment.from, segment.to, centre);
    return fabs(offset) < fabs(dx) + fabs(dy) || offset == dx - dy;
}

static void find_hits(snapper *work, uint32_t vertex, pk_vec2 centre)
{
    uint32_t stack[64], depth = 0;
    for (stack[depth++] = 1; depth; work->steps++) {
        uint32_t node = stack[--depth];
        if (node < work->count) {
            for (uint32_t child = 2 * node; child < 2 * node + 2; child++) {
                stack[depth] = child;
                depth += overlap(work->boxes[child], (pk_box2){centre, centre});
            }
        } else if (meets_pixel(work->segments[node - work->count], centre)) {
            PK_PUSH(work->arena, &work->hit_segments, node - work->count);
            PK_PUSH(work->arena, &work->hit_vertices, vertex);
        }
    }
}

/* Hits come in the vertices' order, which climbs each column; a falling segment descends it. */
static void reverse_columns(const pk_vec2 *vertices, uint32_t *route, uint32_t count)
{
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && vertices[route[end]].x == vertices[route[first]].x)
            end++;
        for (uint32_t low = first, high = end - 1; low < high; low++, high--) {
            uint32_t vertex = route[low];
            route[low] = route[high];
            route[high] = vertex;
        }
    }
}

static void make_edges(const snapper *work, pk_snapped *snapped)
{
    uint32_t hit_count = work->hit_segments.count, count = 0;
    pk_groups hits = pk_group_by(work->arena, work->hit_segments.items, hit_count, work->count);
    for (uint32_t i = 0; i < hit_count; i++)
        hits.members[i] = work->hit_vertices.items[hits.members[i]];

    pk_plane_edge *edges = PK_NEW(work->arena, pk_plane_edge, hit_count);
    snapped->fragments = PK_NEW(work->arena, pk_fragment, hit_count);
    for (uint32_t i = 0; i < work->count; i++) {
        pk_segment segment = work->segments[i];
        uint32_t *route = hits.members + hits.first[i], length = hits.first[i + 1] - hits.first[i];
        if ((segment.to.x - segment.from.x) * (segment.to.y - segment.from.y) < 0)
            reverse_columns(snapped->graph.vertices, route, length);
        bool runs_right = pk_precedes(segment.from, segment.to);
        for (uint32_t k = 1; k < length; k++) {
            bool ascends = route[k - 1] < route[k];
            edges[count] = (pk_plane_edge){route[k - ascends], route[k - !ascends]};
            snapped->fragments[count++] = (pk_fragment){i, ascends == runs_right};
        }
    }
    uint32_t *edge_of = PK_NEW(work->arena, uint32_t, count);
    snapped->graph.edges = edges;
    snapped->graph.edge_count = pk_weld(work->arena, edges, count, sizeof *edges, edge_of);
    snapped->fragments_by_edge =
        pk_group_by(work->arena, edge_of, count, snapped->graph.edge_count);
}

bool pk_snap_segments(pk_arena *arena, const pk_segment *segments, uint32_t count,
                      pk_snapped *snapped)
{
    snapper work = {arena, segments, count, .boxes = PK_NEW(arena, pk_box2, 2 * (size_t)count)};
    for (uint32_t i = 0; i < count; i++) {
        pk_vec2 from = segments[i].from, to = segments[i].to;
        work.boxes[count + i] = pk_join_boxes((pk_box2){from, from}, (pk_box2){to, to});
        PK_PUSH(arena, &work.hot, from);
    }
    for (uint32_t node = count; node-- > 1;) {
        work.boxes[node] = pk_join_boxes(work.boxes[2 * node], work.boxes[2 * node + 1]);
        find_crossings(&work, 2 * node, 2 * node + 1);
    }
    if (is_spent(&work))
        return false;
    snapped->starts = pk_sort_vertices(arena, work.hot.items, work.hot.count, &snapped->graph);
    for (uint32_t i = 0; i < snapped->graph.vertex_count; i++) {
        find_hits(&work, i, snapped->graph.vertices[i]);
        if (is_spent(&work))
            return false;
    }
    make_edges(&work, snapped);
    return true;
}
