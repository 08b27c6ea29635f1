#include "passes/simplify_collapse.h"

#include "passes/simplify_quadrics.h"
#include "passes/split_edges.h"

/* An edge in the queue. It is stale once either end has changed after `time`. */
typedef struct candidate {
    float cost;
    uint32_t ends[2];
    uint32_t time;
} candidate;

/* An edge, with a corner at each of its ends in the first two triangles that have it. */
typedef struct edge {
    uint32_t ends[2];
    uint32_t side_count, sides[2][2];
} edge;

typedef struct point_state {
    uint32_t first_corner; /* of a chain, which may still hold those of dead triangles */
    uint32_t changed;      /* the time of its last collapse */
    uint32_t edge;         /* its place in `edges`, if the one there ends at it */
    float cost;            /* its quadric where it stands */
} point_state;

struct pk_collapser {
    pk_arena *arena;
    pk_surface surface; /* its triangles keep their places, dead or not */
    pk_surface_costs costs;
    point_state *points;
    uint32_t *next_corners;
    bool *is_dead;
    uint32_t live_count, time;
    float squared_error;
    PK_LIST(candidate) queue; /* a binary heap */
    PK_LIST(edge) edges;      /* those around one point */
};

typedef struct plan {
    pk_quadric quadric;
    pk_vec3 place;
} plan;

static void enqueue(pk_collapser *state, candidate added)
{
    PK_PUSH(state->arena, &state->queue, added);
    candidate *heap = state->queue.items;
    uint32_t at = state->queue.count - 1;
    for (; at > 0 && heap[(at - 1) / 2].cost > added.cost; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = added;
}

static candidate dequeue(pk_collapser *state)
{
    candidate *heap = state->queue.items;
    uint32_t count = --state->queue.count, at = 0;
    candidate first = heap[0], last = heap[count];
    for (uint32_t child = 1; child < count; child = 2 * at + 1) {
        child += heap[child + 1].cost < heap[child].cost;
        if (heap[child].cost >= last.cost)
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return first;
}

static bool is_stale(const pk_collapser *state, candidate queued)
{
    return state->points[queued.ends[0]].changed > queued.time ||
           state->points[queued.ends[1]].changed > queued.time;
}

/* Most of the queue goes stale, and is quicker to sweep out than to take from the top. */
static void sweep_queue(pk_collapser *state)
{
    uint32_t count = state->queue.count;
    state->queue.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!is_stale(state, state->queue.items[i]))
            enqueue(state, state->queue.items[i]);
}

static void add_side(pk_collapser *state, uint32_t corner, uint32_t other_corner)
{
    uint32_t other = state->surface.corners[other_corner].point;
    uint32_t *index = &state->points[other].edge;
    if (*index >= state->edges.count || state->edges.items[*index].ends[1] != other) {
        *index = state->edges.count;
        PK_PUSH(state->arena, &state->edges, (edge){{state->surface.corners[corner].point, other}});
    }
    edge *found = &state->edges.items[*index];
    if (found->side_count < 2) {
        found->sides[found->side_count][0] = corner;
        found->sides[found->side_count++][1] = other_corner;
    }
}

/* Lists the edges around a point, and takes dead triangles out of its chain. */
static void gather_edges(pk_collapser *state, uint32_t point)
{
    state->edges.count = 0;
    for (uint32_t *link = &state->points[point].first_corner; *link != PK_NONE;) {
        uint32_t corner = *link;
        if (state->is_dead[corner / 3]) {
            *link = state->next_corners[corner];
            continue;
        }
        add_side(state, corner, pk_next_corner(corner));
        add_side(state, corner, pk_next_corner(pk_next_corner(corner)));
        link = &state->next_corners[corner];
    }
}

static pk_surface_corner corner_of(const pk_collapser *state, const edge *along, uint32_t side,
                                   int end)
{
    return state->surface.corners[along->sides[side][end]];
}

/* The wedges at the two ends of a side become one. The second side has a pair of its own only
 * along a seam; where a seam ends, its two banks must stay apart. */
static uint32_t count_paint_pairs(const pk_collapser *state, const edge *along)
{
    return 1 + (along->side_count == 2 &&
                corner_of(state, along, 0, 0).paint != corner_of(state, along, 1, 0).paint &&
                corner_of(state, along, 0, 1).paint != corner_of(state, along, 1, 1).paint);
}

static pk_channel_fit *fits_of(const pk_collapser *state, uint32_t paint)
{
    return &state->costs.fits[(size_t)paint * state->surface.channel_count];
}

static plan plan_collapse(const pk_collapser *state, const edge *along)
{
    const pk_surface *surface = &state->surface;
    const pk_quadric *quadrics = state->costs.quadrics;
    plan made = {pk_add_quadrics(&quadrics[along->ends[0]], &quadrics[along->ends[1]])};
    for (uint32_t side = 0; surface->channel_count && side < count_paint_pairs(state, along);
         side++) {
        const pk_channel_fit *a = fits_of(state, corner_of(state, along, side, 0).paint);
        const pk_channel_fit *b = fits_of(state, corner_of(state, along, side, 1).paint);
        for (uint32_t i = 0; i < surface->channel_count; i++)
            pk_add_disagreement(&made.quadric, &a[i], &b[i]);
    }
    pk_vec3 middle =
        pk_scale(pk_add(surface->points[along->ends[0]], surface->points[along->ends[1]]), 0.5f);
    made.place = pk_clamp_to_bounds(pk_quadric_minimum(&made.quadric, middle), surface->bounds);
    return made;
}

/* What a collapse adds to the error. Where that is nothing, as on a plane, short edges go first. */
static float added_cost(const pk_collapser *state, const edge *along, const plan *planned)
{
    uint32_t a = along->ends[0], b = along->ends[1];
    pk_vec3 span = pk_subtract(state->surface.points[a], state->surface.points[b]);
    float total = (float)pk_quadric_at(&planned->quadric, planned->place);
    return pk_maxf(total - (state->points[a].cost + state->points[b].cost), 0) +
           1e-7f * pk_dot(span, span) * pk_dot(span, span);
}

static void queue_edges(pk_collapser *state, uint32_t point, uint32_t lowest_other)
{
    gather_edges(state, point);
    for (uint32_t i = 0; i < state->edges.count; i++) {
        const edge *along = &state->edges.items[i];
        if (along->ends[1] < lowest_other)
            continue;
        plan planned = plan_collapse(state, along);
        enqueue(
            state,
            (candidate){added_cost(state, along, &planned), {along->ends[1], point}, state->time});
    }
}

/* The area of the faces that a collapse to `place` would turn over, or nearly. */
static float overturned_area(const pk_collapser *state, const edge *along, pk_vec3 place)
{
    static const float least_cosine = 0.1f;
    const pk_surface *surface = &state->surface;
    float area = 0;
    for (int end = 0; end < 2; end++) {
        pk_vec3 old = surface->points[along->ends[end]];
        for (uint32_t corner = state->points[along->ends[end]].first_corner; corner != PK_NONE;
             corner = state->next_corners[corner]) {
            uint32_t b = surface->corners[pk_next_corner(corner)].point;
            uint32_t c = surface->corners[pk_next_corner(pk_next_corner(corner))].point;
            if (state->is_dead[corner / 3] || b == along->ends[!end] || c == along->ends[!end])
                continue;
            pk_vec3 base = pk_subtract(surface->points[c], surface->points[b]);
            pk_vec3 before = pk_cross(base, pk_subtract(old, surface->points[b]));
            pk_vec3 after = pk_cross(base, pk_subtract(place, surface->points[b]));
            float length = pk_length(after);
            if (pk_dot(before, after) < least_cosine * pk_length(before) * length)
                area += length / 2;
        }
    }
    return area;
}

/* Moves the plan to an end of the edge if that costs less once overturned faces are counted.
 * Returns the whole cost. */
static float avoid_overturning(const pk_collapser *state, const edge *along, plan *planned)
{
    /* Turning a face over is as bad as moving it by 3% of the diagonal. */
    static const float squared_penalty = 1e-3f;
    pk_vec3 places[] = {planned->place, state->surface.points[along->ends[0]],
                        state->surface.points[along->ends[1]]};
    float least = INFINITY;
    plan tried = *planned;
    for (size_t i = 0; i < PK_COUNT(places); i++) {
        tried.place = places[i];
        float cost = added_cost(state, along, &tried);
        if (cost >= least)
            continue;
        cost += squared_penalty * overturned_area(state, along, tried.place);
        if (cost < least) {
            least = cost;
            planned->place = tried.place;
        }
    }
    return least;
}

/* The wedges of an edge's second end that become those of its first. */
typedef struct renaming {
    pk_surface_corner from[2], to[2];
} renaming;

static renaming merge_wedges(pk_collapser *state, const edge *along)
{
    renaming names;
    memset(&names, 0xFF, sizeof names);
    for (uint32_t side = 0; side < along->side_count; side++) {
        pk_surface_corner to = corner_of(state, along, side, 0);
        pk_surface_corner from = corner_of(state, along, side, 1);
        if (side < count_paint_pairs(state, along)) {
            for (uint32_t i = 0; i < state->surface.channel_count; i++)
                pk_merge_fits(&fits_of(state, to.paint)[i], &fits_of(state, from.paint)[i]);
            names.from[side].paint = from.paint;
            names.to[side].paint = to.paint;
        }
        if (to.shade != PK_NONE && to.shade != names.to[0].shade &&
            from.shade != names.from[0].shade) {
            pk_vec3 *shades = state->costs.shades;
            shades[to.shade] = pk_add(shades[to.shade], shades[from.shade]);
            names.from[side].shade = from.shade;
            names.to[side].shade = to.shade;
        }
    }
    return names;
}

static void kill_triangle(pk_collapser *state, uint32_t triangle)
{
    state->is_dead[triangle] = true;
    state->live_count--;
}

static void move_corners(pk_collapser *state, uint32_t kept, uint32_t gone, const renaming *names)
{
    for (uint32_t corner = state->points[gone].first_corner, next; corner != PK_NONE;
         corner = next) {
        next = state->next_corners[corner];
        if (state->is_dead[corner / 3])
            continue;
        pk_surface_corner *moved = &state->surface.corners[corner];
        moved->point = kept;
        for (int side = 0; side < 2; side++) {
            if (moved->paint == names->from[side].paint)
                moved->paint = names->to[side].paint;
            if (moved->shade == names->from[side].shade)
                moved->shade = names->to[side].shade;
        }
        if (!pk_has_three_points(moved - corner % 3))
            kill_triangle(state, corner / 3);
        state->next_corners[corner] = state->points[kept].first_corner;
        state->points[kept].first_corner = corner;
    }
    state->points[gone].first_corner = PK_NONE;
}

static void collapse(pk_collapser *state, const edge *along, const plan *planned)
{
    pk_surface *surface = &state->surface;
    uint32_t kept = along->ends[0], gone = along->ends[1];
    renaming names = merge_wedges(state, along);
    move_corners(state, kept, gone, &names);
    if (pk_length(pk_subtract(surface->points[gone], planned->place)) <
        pk_length(pk_subtract(surface->points[kept], planned->place)))
        surface->point_sources[kept] = surface->point_sources[gone];
    surface->points[kept] = planned->place;
    state->costs.quadrics[kept] = planned->quadric;
    state->costs.extents[kept] += state->costs.extents[gone];
    state->points[kept].cost = (float)pk_quadric_at(&planned->quadric, planned->place);
    state->points[kept].changed = state->points[gone].changed = ++state->time;
    state->squared_error = pk_maxf(state->points[kept].cost / (state->costs.extents[kept] + 1e-20f),
                                   state->squared_error);
    queue_edges(state, kept, 0);
}

static uint32_t count_triangles_along(const pk_collapser *state, const edge *along)
{
    const pk_surface_corner *corners = state->surface.corners;
    uint32_t count = 0;
    for (uint32_t corner = state->points[along->ends[0]].first_corner; corner != PK_NONE;
         corner = state->next_corners[corner])
        count += corners[pk_next_corner(corner)].point == along->ends[1] ||
                 corners[pk_next_corner(pk_next_corner(corner))].point == along->ends[1];
    return count;
}

static void try_cheapest(pk_collapser *state)
{
    candidate next = dequeue(state);
    if (is_stale(state, next))
        return;
    gather_edges(state, next.ends[0]);
    uint32_t index = state->points[next.ends[1]].edge;
    if (index >= state->edges.count || state->edges.items[index].ends[1] != next.ends[1])
        return;
    edge along = state->edges.items[index];
    if (count_triangles_along(state, &along) == state->live_count)
        return;
    plan planned = plan_collapse(state, &along);
    float cost = avoid_overturning(state, &along, &planned);
    if (cost > 1.01f * next.cost && state->queue.count && cost > state->queue.items[0].cost) {
        next.cost = cost;
        enqueue(state, next);
    } else {
        collapse(state, &along, &planned);
    }
}

pk_collapser *pk_begin_collapsing(pk_arena *arena, const pk_surface *surface,
                                  const float *exposures)
{
    uint32_t corner_count = 3 * surface->triangle_count;
    pk_collapser *state = PK_NEW(arena, pk_collapser, 1);
    *state = (pk_collapser){.arena = arena,
                            .surface = *surface,
                            .costs = pk_measure_costs(arena, surface, exposures),
                            .points = PK_NEW(arena, point_state, surface->point_count),
                            .next_corners = PK_NEW(arena, uint32_t, corner_count),
                            .is_dead = PK_NEW(arena, bool, surface->triangle_count),
                            .live_count = surface->triangle_count};
    state->surface.points = PK_COPY(arena, surface->points, surface->point_count);
    state->surface.point_sources = PK_COPY(arena, surface->point_sources, surface->point_count);
    state->surface.corners = PK_COPY(arena, surface->corners, corner_count);
    for (uint32_t i = 0; i < surface->point_count; i++)
        state->points[i].first_corner = PK_NONE;
    for (uint32_t i = 0; i < corner_count; i++) {
        point_state *point = &state->points[surface->corners[i].point];
        state->next_corners[i] = point->first_corner;
        point->first_corner = i;
    }
    for (uint32_t i = 0; i < surface->point_count; i++)
        queue_edges(state, i, i);
    return state;
}

static uint32_t renumber(uint32_t *numbers, uint32_t old, uint32_t *count)
{
    if (!numbers[old])
        numbers[old] = ++*count;
    return numbers[old] - 1;
}

/* The first `count` live triangles, with only the points and wedges that they use. */
static pk_surface copy_live(pk_arena *arena, const pk_collapser *state, uint32_t count)
{
    const pk_surface *from = &state->surface;
    pk_surface to = *from;
    to.point_count = to.paint_count = to.shade_count = to.triangle_count = 0;
    to.points = PK_NEW(arena, pk_vec3, 3 * count);
    to.point_sources = PK_NEW(arena, uint32_t, 3 * count);
    to.paints = PK_NEW(arena, float, 3 * (size_t)count * to.channel_count);
    to.shades = PK_NEW(arena, pk_vec3, 3 * count);
    to.corners = PK_NEW(arena, pk_surface_corner, 3 * count);
    to.sources = PK_NEW(arena, uint32_t, count);
    uint32_t *points = PK_NEW(arena, uint32_t, from->point_count);
    uint32_t *paints = PK_NEW(arena, uint32_t, from->paint_count);
    uint32_t *shades = PK_NEW(arena, uint32_t, from->shade_count);
    for (uint32_t i = 0; to.triangle_count < count; i++) {
        if (state->is_dead[i])
            continue;
        for (uint32_t k = 0; k < 3; k++) {
            pk_surface_corner old = from->corners[3 * i + k];
            pk_surface_corner made = {renumber(points, old.point, &to.point_count),
                                      renumber(paints, old.paint, &to.paint_count), PK_NONE};
            to.points[made.point] = from->points[old.point];
            to.point_sources[made.point] = from->point_sources[old.point];
            const pk_channel_fit *fit = fits_of(state, old.paint);
            for (uint32_t channel = 0; channel < to.channel_count; channel++, fit++)
                pk_paint_values(&to, made.paint)[channel] =
                    pk_clampf(pk_affine_at(fit->value, to.points[made.point]), fit->low, fit->high);
            if (old.shade != PK_NONE) {
                made.shade = renumber(shades, old.shade, &to.shade_count);
                to.shades[made.shade] = pk_normalize(state->costs.shades[old.shade]);
            }
            to.corners[3 * to.triangle_count + k] = made;
        }
        to.sources[to.triangle_count++] = from->sources[i];
    }
    return to;
}

pk_surface pk_collapse_to(pk_arena *arena, pk_collapser *state, uint32_t budget, float *error)
{
    while (state->live_count > budget && state->queue.count) {
        /* A triangle has at most three edges. */
        if (state->queue.count > 4 * (size_t)state->live_count + 64)
            sweep_queue(state);
        try_cheapest(state);
    }
    /* A quadric gives a mean over its faces, and the worst of them is about twice that. */
    *error = 2 * sqrtf(state->squared_error);
    return copy_live(arena, state, state->live_count < budget ? state->live_count : budget);
}
