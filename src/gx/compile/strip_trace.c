#include "gx/compile/strip_trace.h"

#include "gx/compile/strip_paths.h"

typedef struct tracer {
    pk_arena *arena;
    pk_gx_figures *out;
} tracer;

static void begin_figure(tracer *to, pk_gx_figure_kind kind, uint32_t first, uint32_t second)
{
    PK_PUSH(to->arena, &to->out->figures, (pk_gx_figure){kind, to->out->vertices.count, 2, 0});
    PK_PUSH(to->arena, &to->out->vertices, first);
    PK_PUSH(to->arena, &to->out->vertices, second);
}

/* A full figure goes on in a new one. Its length is even, so a strip keeps its winding. */
static void send(tracer *to, uint32_t vertex)
{
    pk_gx_figures *out = to->out;
    pk_gx_figure last = out->figures.items[out->figures.count - 1];
    if (last.vertex_count == PK_GX_LONGEST_FIGURE) {
        const uint32_t *sent = &out->vertices.items[last.first_vertex];
        begin_figure(to, last.kind, sent[last.kind == PK_GX_FIGURE_FAN ? 0 : last.vertex_count - 2],
                     sent[last.vertex_count - 1]);
    }
    PK_PUSH(to->arena, &out->vertices, vertex);
    out->figures.items[out->figures.count - 1].vertex_count++;
}

static uint32_t apex_of(const pk_gx_patch *patch, uint32_t side)
{
    return patch->starts[pk_gx_previous_side(side)];
}

/* A lone triangle and a quad are short fans. */
static void trace_fan(tracer *to, const pk_gx_patch *patch, pk_gx_path path, pk_gx_figure_kind kind)
{
    uint32_t entry = pk_gx_next_side(path.first_side);
    begin_figure(to, kind, patch->starts[entry], patch->starts[pk_gx_next_side(entry)]);
    for (uint32_t i = 0; i < path.triangle_count; i++) {
        send(to, apex_of(patch, entry));
        entry = patch->twins[pk_gx_previous_side(entry)];
    }
}

/* A strip turns about the later of its last two vertices. To turn about the other, it sends that
 * one again. */
static void trace_strip(tracer *to, const pk_gx_patch *patch, pk_gx_path path)
{
    uint32_t exit = path.first_side;
    bool shows_back = patch->is_two_sided && patch->links[pk_gx_next_side(patch->twins[exit])];
    uint32_t earlier = patch->starts[shows_back ? pk_gx_next_side(exit) : exit];
    uint32_t later = patch->starts[shows_back ? exit : pk_gx_next_side(exit)];
    begin_figure(to, PK_GX_FIGURE_STRIP, apex_of(patch, exit), earlier);
    send(to, later);
    while (exit != PK_NONE) {
        uint32_t entry = patch->twins[exit];
        exit = pk_gx_exit_side(patch, entry);
        uint32_t pivot =
            exit == PK_NONE ? later : patch->starts[exit == pk_gx_next_side(entry) ? exit : entry];
        if (pivot != later)
            send(to, pivot);
        later = apex_of(patch, entry);
        send(to, later);
    }
}

void pk_gx_trace_paths(pk_arena *arena, const pk_gx_patch *patch, pk_gx_figures *out)
{
    tracer to = {arena, out};
    for (uint32_t triangle = 0; triangle < patch->triangle_count; triangle++) {
        int link_count = pk_gx_count_links(patch, triangle);
        if (link_count == 2 || (link_count == 0 && patch->is_bridge[triangle]))
            continue;
        pk_gx_path path = pk_gx_walk_path(patch, triangle);
        if (path.name != triangle)
            continue;
        if (path.triangle_count <= 2)
            trace_fan(&to, patch, path,
                      path.triangle_count == 1 ? PK_GX_FIGURE_TRIANGLE : PK_GX_FIGURE_QUAD);
        else if (path.is_fan)
            trace_fan(&to, patch, path, PK_GX_FIGURE_FAN);
        else
            trace_strip(&to, patch, path);
    }
}
