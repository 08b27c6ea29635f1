/* The layers' edges are snapped into one graph, a sweep finds the colour on both sides of each
 * edge, and the edges between unlike colours are linked into contours. */
#include "passes/outline.h"

#include "base/limits.h"
#include "passes/outline_pen.h"
#include "passes/outline_snap.h"

enum { MAX_COVERS = 8 * PK_MAX_OUTLINE_POINTS, MAX_MASK_STEPS = 100000000 };

/* What the masks hold at a point. The first in the list with a mask's number counts. */
typedef struct shade {
    const struct shade *older;
    uint32_t mask;
    pk_rgba paint;
} shade;

/* The layers that wind around a point, from the top down. Lists share their tails. */
typedef struct cover {
    const struct cover *under;
    uint32_t layer;
    int winding;
    pk_rgba paint;  /* of this layer and all under it */
    uint32_t shown; /* the uppermost of them that is filled */
    const struct shade *shades;
} cover;

static const cover bare = {.shown = PK_NONE};

/* An edge with a region on its left. */
typedef struct border {
    uint32_t from, to, layer;
    pk_rgba paint;
    uint32_t next;
} border;

typedef struct vertex_facts {
    bool is_smooth;       /* a plain point of one curve */
    uint32_t border_ways; /* how many of its edges part two colours */
} vertex_facts;

typedef struct overlay {
    pk_arena *scratch;
    const pk_layer *layers;
    PK_LIST(pk_segment) segments;
    PK_LIST(uint32_t) segment_layers;
    PK_LIST(bool) segment_corners;
    pk_snapped snapped;
    vertex_facts *facts;
    PK_LIST(const cover *) lifted;
    uint32_t cover_count, mask_steps;
    PK_LIST(border) borders;
} overlay;

static pk_vec2 to_grid(pk_vec2 point, float grid)
{
    return (pk_vec2){(float)pk_round(pk_clampf(point.x / grid, -PK_SNAP_RANGE, PK_SNAP_RANGE)),
                     (float)pk_round(pk_clampf(point.y / grid, -PK_SNAP_RANGE, PK_SNAP_RANGE))};
}

static void add_segments(overlay *work, uint32_t layer, const pk_contour *contour, float grid)
{
    pk_vec2 from = to_grid(contour->points[0].at, grid);
    bool is_corner = false;
    for (uint32_t i = 0; i < contour->count; i++) {
        pk_vec2 to = to_grid(contour->points[i + 1 < contour->count ? i + 1 : 0].at, grid);
        is_corner |= contour->points[i].is_corner;
        if (pk_coincide(from, to))
            continue;
        PK_PUSH(work->scratch, &work->segments, (pk_segment){from, to});
        PK_PUSH(work->scratch, &work->segment_layers, layer);
        PK_PUSH(work->scratch, &work->segment_corners, is_corner);
        from = to;
        is_corner = false;
    }
}

/* Porter and Duff's "over", on sRGB bytes as SVG has it. */
static pk_rgba paint_over(pk_rgba top, pk_rgba under)
{
    int own = top.a * 255, through = under.a * (255 - top.a), total = own + through;
    if (!own)
        return under;
    return (pk_rgba){(uint8_t)((top.r * own + under.r * through + total / 2) / total),
                     (uint8_t)((top.g * own + under.g * through + total / 2) / total),
                     (uint8_t)((top.b * own + under.b * through + total / 2) / total),
                     (uint8_t)((total + 127) / 255)};
}

static bool is_spent(const overlay *work)
{
    return work->cover_count > MAX_COVERS || work->mask_steps > MAX_MASK_STEPS;
}

static pk_rgba mask_paint(overlay *work, const shade *list, uint32_t mask)
{
    for (; list && list->mask != mask; list = list->older)
        work->mask_steps++;
    return list ? list->paint : (pk_rgba){0};
}

/* Brightness has the weights that CSS Masking gives, out of 256. */
static pk_rgba through_mask(pk_rgba paint, pk_rgba mask)
{
    const uint32_t whole = 256 * 255 * 255;
    uint32_t share = (54u * mask.r + 183u * mask.g + 19u * mask.b) * mask.a;
    paint.a = (uint8_t)(((uint64_t)paint.a * share + whole / 2) / whole);
    return paint;
}

static const cover *lay(overlay *work, const cover *under, uint32_t index, int winding)
{
    if (!winding || is_spent(work))
        return under;
    cover *laid = PK_NEW(work->scratch, cover, 1);
    work->cover_count++;
    *laid = (cover){under, index, winding, under->paint, under->shown, under->shades};
    const pk_layer *layer = &work->layers[index];
    if (layer->is_even_odd && winding % 2 == 0)
        return laid;
    pk_rgba paint = layer->paint;
    if (layer->masked_by)
        paint = through_mask(paint, mask_paint(work, under->shades, layer->masked_by));
    if (layer->in_mask) {
        shade added = {under->shades, layer->in_mask,
                       paint_over(paint, mask_paint(work, under->shades, layer->in_mask))};
        laid->shades = PK_COPY(work->scratch, &added, 1);
    } else if (paint.a) {
        laid->paint = paint_over(paint, under->paint);
        laid->shown = index;
    }
    return laid;
}

/* Lays the lifted covers that lie under a layer back on the list. */
static const cover *put_back(overlay *work, const cover *list, uint32_t end_layer)
{
    while (work->lifted.count && work->lifted.items[work->lifted.count - 1]->layer < end_layer) {
        const cover *lifted = work->lifted.items[--work->lifted.count];
        list = lay(work, list, lifted->layer, lifted->winding);
    }
    return list;
}

/* An edge's fragments come by rising layer, so the list is taken apart only once. */
static const cover *cross_upwards(overlay *work, const cover *list, uint32_t edge)
{
    pk_groups uses = work->snapped.fragments_by_edge;
    for (uint32_t i = uses.first[edge]; i < uses.first[edge + 1] && !is_spent(work); i++) {
        pk_fragment fragment = work->snapped.fragments[uses.members[i]];
        uint32_t layer = work->segment_layers.items[fragment.segment];
        for (; list != &bare && list->layer > layer; list = list->under)
            PK_PUSH(work->scratch, &work->lifted, list);
        list = put_back(work, list, layer + 1);
        int turns = fragment.runs_right ? 1 : -1;
        list = list != &bare && list->layer == layer
                   ? lay(work, list->under, layer, list->winding + turns)
                   : lay(work, list, layer, turns);
    }
    return put_back(work, list, PK_NONE);
}

static bool is_same_paint(pk_rgba a, pk_rgba b)
{
    return pk_pack_rgba(a) == pk_pack_rgba(b);
}

static void add_borders(overlay *work, pk_plane_edge edge, const cover *below, const cover *above)
{
    if (is_same_paint(below->paint, above->paint))
        return;
    work->facts[edge.left].border_ways++;
    work->facts[edge.right].border_ways++;
    if (above->paint.a)
        PK_PUSH(work->scratch, &work->borders,
                (border){edge.left, edge.right, above->shown, above->paint, PK_NONE});
    if (below->paint.a)
        PK_PUSH(work->scratch, &work->borders,
                (border){edge.right, edge.left, below->shown, below->paint, PK_NONE});
}

static bool find_borders(overlay *work)
{
    const pk_plane_graph *graph = &work->snapped.graph;
    work->facts = PK_NEW(work->scratch, vertex_facts, graph->vertex_count);
    for (uint32_t i = 0; i < work->segments.count; i++)
        work->facts[work->snapped.starts[i]].is_smooth = true;
    for (uint32_t i = 0; i < work->segments.count; i++)
        work->facts[work->snapped.starts[i]].is_smooth &= !work->segment_corners.items[i];

    const cover **above = PK_NEW(work->scratch, const cover *, graph->edge_count);
    pk_sweep sweep = pk_begin_sweep(work->scratch, graph);
    for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
        pk_sweep_stop stop = pk_sweep_past(&sweep, vertex);
        work->facts[vertex].is_smooth &= stop.ending_count + stop.starting_count == 2;
        const cover *below = stop.below == PK_NONE ? &bare : above[stop.below];
        for (uint32_t i = 0; i < stop.starting_count; i++) {
            uint32_t edge = stop.starting[i];
            bool is_continued = stop.ending_count && i + 1 == stop.starting_count;
            above[edge] = is_continued ? above[stop.ending[stop.ending_count - 1]]
                                       : cross_upwards(work, below, edge);
            add_borders(work, graph->edges[edge], below, above[edge]);
            below = above[edge];
        }
    }
    return !is_spent(work);
}

/* Whether a path from `from` through `at` turns further left by going to `a` than to `b`. */
static bool turns_further_left(pk_vec2 from, pk_vec2 at, pk_vec2 a, pk_vec2 b)
{
    bool a_is_left = pk_double_area(from, at, a) > 0, b_is_left = pk_double_area(from, at, b) > 0;
    return a_is_left != b_is_left ? a_is_left : pk_double_area(at, b, a) > 0;
}

/* Always turning left follows one face of the graph, so contours that touch do not cross. */
static void link_borders(overlay *work)
{
    const pk_vec2 *at = work->snapped.graph.vertices;
    border *borders = work->borders.items;
    uint32_t count = work->borders.count, *froms = PK_NEW(work->scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        froms[i] = borders[i].from;
    pk_groups leaving = pk_group_by(work->scratch, froms, count, work->snapped.graph.vertex_count);
    for (uint32_t i = 0; i < count; i++) {
        border *own = &borders[i];
        for (uint32_t k = leaving.first[own->to]; k < leaving.first[own->to + 1]; k++) {
            const border *other = &borders[leaving.members[k]];
            if (is_same_paint(other->paint, own->paint) &&
                (own->next == PK_NONE ||
                 turns_further_left(at[own->from], at[own->to], at[other->to],
                                    at[borders[own->next].to])))
                own->next = leaving.members[k];
        }
    }
}

/* Follows a loop of borders into a region, and unlinks them. */
static void trace_contour(pk_arena *arena, overlay *work, uint32_t first, float grid,
                          pk_region *region)
{
    const pk_vec2 *at = work->snapped.graph.vertices;
    border *borders = work->borders.items;
    uint32_t length = 1;
    for (uint32_t i = borders[first].next; i != first; i = borders[i].next)
        length++;
    pk_contour contour = {PK_NEW(arena, pk_outline_point, length), 0};
    for (border *own = &borders[first]; own->next != PK_NONE;) {
        border *next = &borders[own->next];
        pk_vec2 before = at[own->from], point = at[own->to], after = at[next->to];
        vertex_facts facts = work->facts[own->to];
        bool is_junction = facts.border_ways > 2;
        bool is_sharp = !facts.is_smooth && pk_turn_cosine(before, point, after) < PK_CORNER_COSINE;
        if (is_junction || pk_double_area(before, point, after) != 0)
            contour.points[contour.count++] =
                (pk_outline_point){pk_scale2(point, grid), is_junction || is_sharp};
        if (own->layer < region->layer)
            region->layer = own->layer;
        own->next = PK_NONE;
        own = next;
    }
    PK_PUSH(arena, &region->outline, contour);
}

static void trace_regions(pk_arena *arena, overlay *work, float grid, pk_regions *regions)
{
    uint32_t count = work->borders.count;
    pk_rgba *paints = PK_NEW(work->scratch, pk_rgba, count);
    uint32_t *region_of = PK_NEW(work->scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        paints[i] = work->borders.items[i].paint;
    pk_number_distinct(work->scratch, paints, count, sizeof *paints, region_of);
    for (uint32_t i = 0; i < count; i++) {
        if (region_of[i] == regions->count)
            PK_PUSH(arena, regions, (pk_region){.paint = paints[i], .layer = PK_NONE});
        if (work->borders.items[i].next != PK_NONE)
            trace_contour(arena, work, i, grid, &regions->items[region_of[i]]);
    }
}

bool pk_overlay(pk_job *job, const pk_layer *layers, uint32_t count, float grid,
                pk_regions *regions)
{
    *regions = (pk_regions){0};
    pk_arena scratch = pk_scratch(&job->arena);
    overlay work = {.scratch = &scratch, .layers = layers};
    for (uint32_t layer = 0; layer < count; layer++)
        for (uint32_t i = 0; i < layers[layer].outline.count; i++)
            add_segments(&work, layer, &layers[layer].outline.items[i], grid);
    bool finished =
        pk_snap_segments(&scratch, work.segments.items, work.segments.count, &work.snapped) &&
        find_borders(&work);
    if (finished) {
        link_borders(&work);
        trace_regions(&job->arena, &work, grid, regions);
    }
    pk_release(&scratch);
    return finished || pk_fail(job, "the outlines overlap too often to be merged; simplify them");
}

bool pk_merge_contours(pk_job *job, pk_outline *outline, float grid)
{
    pk_regions regions;
    if (!pk_overlay(job, &(pk_layer){.outline = *outline, .paint.a = 255}, 1, grid, &regions))
        return false;
    *outline = regions.count ? regions.items[0].outline : (pk_outline){0};
    return true;
}
