#include "passes/outline_sweep.h"

#include "base/float_key.h"

pk_sweep pk_begin_sweep(pk_arena *arena, const pk_plane_graph *graph)
{
    uint32_t *lefts = PK_NEW(arena, uint32_t, graph->edge_count);
    for (uint32_t i = 0; i < graph->edge_count; i++)
        lefts[i] = graph->edges[i].left;
    return (pk_sweep){.graph = graph,
                      .starting = pk_group_by(arena, lefts, graph->edge_count, graph->vertex_count),
                      .crossed = PK_NEW(arena, uint32_t, graph->edge_count),
                      .ending = lefts};
}

static bool passes_under(const pk_plane_graph *graph, uint32_t edge, uint32_t vertex)
{
    const pk_vec2 *at = graph->vertices;
    return pk_double_area(at[graph->edges[edge].left], at[graph->edges[edge].right], at[vertex]) >
           0;
}

static void sort_fan(const pk_plane_graph *graph, uint32_t *edges, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        uint32_t edge = edges[i], k = i;
        for (; k > 0 && passes_under(graph, edge, graph->edges[edges[k - 1]].right); k--)
            edges[k] = edges[k - 1];
        edges[k] = edge;
    }
}

pk_sweep_stop pk_sweep_past(pk_sweep *sweep, uint32_t vertex)
{
    const pk_plane_graph *graph = sweep->graph;
    uint32_t *crossed = sweep->crossed, first = 0;
    for (uint32_t limit = sweep->crossed_count; first < limit;) {
        uint32_t middle = (first + limit) / 2;
        if (passes_under(graph, crossed[middle], vertex))
            first = middle + 1;
        else
            limit = middle;
    }
    uint32_t end = first;
    for (; end < sweep->crossed_count && graph->edges[crossed[end]].right == vertex; end++)
        sweep->ending[end - first] = crossed[end];

    uint32_t *starting = sweep->starting.members + sweep->starting.first[vertex];
    uint32_t count = sweep->starting.first[vertex + 1] - sweep->starting.first[vertex];
    sort_fan(graph, starting, count);
    if (first + count != end)
        memmove(crossed + first + count, crossed + end,
                (sweep->crossed_count - end) * sizeof *crossed);
    for (uint32_t i = 0; i < count; i++)
        crossed[first + i] = starting[i];
    sweep->crossed_count += first + count - end;
    return (pk_sweep_stop){first ? crossed[first - 1] : PK_NONE, sweep->ending, starting,
                           end - first, count};
}

uint32_t *pk_sort_vertices(pk_arena *arena, const pk_vec2 *points, uint32_t count,
                           pk_plane_graph *graph)
{
    uint64_t *keys = PK_NEW(arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = pk_float_key(points[i].x, i);
    pk_sort_keys(arena, keys, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        float x = points[(uint32_t)keys[first]].x;
        for (; end < count && points[(uint32_t)keys[end]].x == x; end++)
            keys[end] = pk_float_key(points[(uint32_t)keys[end]].y, (uint32_t)keys[end]);
        if (end - first > 1)
            pk_sort_keys(arena, keys + first, end - first);
    }

    pk_vec2 *vertices = PK_NEW(arena, pk_vec2, count);
    uint32_t *vertex_of = PK_NEW(arena, uint32_t, count), distinct = 0;
    for (uint32_t i = 0; i < count; i++) {
        pk_vec2 point = points[(uint32_t)keys[i]];
        if (!distinct || !pk_coincide(point, vertices[distinct - 1]))
            vertices[distinct++] = point;
        vertex_of[(uint32_t)keys[i]] = distinct - 1;
    }
    graph->vertices = vertices;
    graph->vertex_count = distinct;
    return vertex_of;
}
