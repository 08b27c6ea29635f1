#include "passes/simplify_collapse.h"

#include "passes/split_edges.h"

/* What it costs if all the silhouettes are wholly wrong. */
static const float silhouette_worth = 0.3f;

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
    float cost;            /* where it stands */
} point_state;

typedef struct collapser {
    pk_arena *arena;
    pk_surface surface; /* its triangles keep their places, dead or not */
    pk_surface_costs costs;
    point_state *points;
    pk_silhouettes *silhouettes; /* or NULL */
    uint32_t *next_corners;
    bool *is_dead;
    uint32_t live_count, time;
    uint32_t *live_counts;    /* of each part, which keeps its last triangle */
    PK_LIST(candidate) queue; /* a binary heap */
    PK_LIST(edge) edges;      /* those around one point */
} collapser;

typedef struct plan {
    pk_quadric quadric;
    pk_vec3 place;
} plan;

static void enqueue(collapser *state, candidate added)
{
    PK_PUSH(state->arena, &state->queue, added);
    candidate *heap = state->queue.items;
    uint32_t at = state->queue.count - 1;
    for (; at > 0 && heap[(at - 1) / 2].cost > added.cost; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = added;
}

static candidate dequeue(collapser *state)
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

static bool is_stale(const collapser *state, candidate queued)
{
    return state->points[queued.ends[0]].changed > queued.time ||
           state->points[queued.ends[1]].changed > queued.time;
}

/* Most of the queue goes stale, and is quicker to sweep out than to take from the top. */
static void sweep_queue(collapser *state)
{
    uint32_t count = state->queue.count;
    state->queue.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!is_stale(state, state->queue.items[i]))
            enqueue(state, state->queue.items[i]);
}

static void add_side(collapser *state, uint32_t corner, uint32_t other_corner)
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
static void gather_edges(collapser *state, uint32_t point)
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

static pk_surface_corner corner_of(const collapser *state, const edge *along, uint32_t side,
                                   int end)
{
    return state->surface.corners[along->sides[side][end]];
}

/* The wedges at the two ends of a side become one. The second side has a pair of its own only
 * along a seam; where a seam ends, its two banks must stay apart. */
static uint32_t count_paint_pairs(const collapser *state, const edge *along)
{
    return 1 + (along->side_count == 2 &&
                corner_of(state, along, 0, 0).paint != corner_of(state, along, 1, 0).paint &&
                corner_of(state, along, 0, 1).paint != corner_of(state, along, 1, 1).paint);
}

static pk_channel_fit *fits_of(const collapser *state, uint32_t paint)
{
    return &state->costs.fits[(size_t)paint * state->surface.channel_count];
}

static plan plan_collapse(const collapser *state, const edge *along)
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

/* The wrong pixels grow with the distance, not with its square as a quadric does, which would give
 * up small things whole to spare large ones a little. So a cost is an area times a distance. */
static float seen_cost(const pk_quadric *quadric, pk_vec3 place, float extent)
{
    static const float blur = 0.002f; /* the distance below which it does grow as the square */
    float squares = pk_maxf((float)pk_quadric_at(quadric, place), 0);
    return squares / (sqrtf(squares / (extent + 1e-20f) + blur * blur) + blur);
}

/* What a collapse adds to the error. Where that is nothing, as on a plane, short edges go first. */
static float added_cost(const collapser *state, const edge *along, const plan *planned)
{
    uint32_t a = along->ends[0], b = along->ends[1];
    pk_vec3 span = pk_subtract(state->surface.points[a], state->surface.points[b]);
    float total = seen_cost(&planned->quadric, planned->place,
                            state->costs.extents[a] + state->costs.extents[b]);
    return pk_maxf(total - (state->points[a].cost + state->points[b].cost), 0) +
           1e-5f * pk_dot(span, span) * pk_dot(span, span);
}

static void queue_edges(collapser *state, uint32_t point, uint32_t lowest_other)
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
static float overturned_area(const collapser *state, const edge *along, pk_vec3 place)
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
static float avoid_overturning(const collapser *state, const edge *along, plan *planned)
{
    /* Turning a face over is as bad as moving it by this share of the diagonal. */
    static const float penalty = 0.1f;
    pk_vec3 places[] = {planned->place, state->surface.points[along->ends[0]],
                        state->surface.points[along->ends[1]]};
    float least = INFINITY;
    plan tried = *planned;
    for (size_t i = 0; i < PK_COUNT(places); i++) {
        tried.place = places[i];
        float cost = added_cost(state, along, &tried);
        if (cost >= least)
            continue;
        cost += penalty * overturned_area(state, along, tried.place);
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

static renaming merge_wedges(collapser *state, const edge *along)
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

static void kill_triangle(collapser *state, uint32_t triangle)
{
    state->live_counts[pk_surface_part(&state->surface, triangle)]--;
    state->is_dead[triangle] = true;
    state->live_count--;
}

static void move_corners(collapser *state, uint32_t kept, uint32_t gone, const renaming *names)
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

static void collapse(collapser *state, const edge *along, const plan *planned)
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
    state->points[kept].cost =
        seen_cost(&planned->quadric, planned->place, state->costs.extents[kept]);
    state->points[kept].changed = state->points[gone].changed = ++state->time;
    queue_edges(state, kept, 0);
}

static uint32_t count_triangles_along(const collapser *state, const edge *along)
{
    const pk_surface_corner *corners = state->surface.corners;
    uint32_t count = 0;
    for (uint32_t corner = state->points[along->ends[0]].first_corner; corner != PK_NONE;
         corner = state->next_corners[corner])
        count += corners[pk_next_corner(corner)].point == along->ends[1] ||
                 corners[pk_next_corner(pk_next_corner(corner))].point == along->ends[1];
    return count;
}

/* Begins the change that a collapse to `place` makes to the silhouettes. */
static void change_faces(const collapser *state, const edge *along, pk_vec3 place)
{
    pk_begin_change(state->silhouettes);
    for (int end = 0; end < 2; end++) {
        uint32_t other = along->ends[!end];
        for (uint32_t corner = state->points[along->ends[end]].first_corner; corner != PK_NONE;
             corner = state->next_corners[corner]) {
            if (state->is_dead[corner / 3])
                continue;
            pk_silhouette_face face = pk_silhouette_face_of(&state->surface, corner / 3);
            bool dies =
                face.points[0] == other || face.points[1] == other || face.points[2] == other;
            if (!dies || end == 0)
                pk_change_face(state->silhouettes, &face, -1);
            face.points[corner % 3] = PK_NONE;
            face.places[corner % 3] = place;
            if (!dies)
                pk_change_face(state->silhouettes, &face, 1);
        }
    }
}

static bool must_wait(const collapser *state, candidate next, float cost)
{
    return cost > 1.01f * next.cost && state->queue.count && cost > state->queue.items[0].cost;
}

/* The queue knows only what the quadrics say. The rest is priced when an edge comes to the top. */
static void try_cheapest(collapser *state)
{
    candidate next = dequeue(state);
    if (is_stale(state, next))
        return;
    gather_edges(state, next.ends[0]);
    uint32_t index = state->points[next.ends[1]].edge;
    if (index >= state->edges.count || state->edges.items[index].ends[1] != next.ends[1])
        return;
    edge along = state->edges.items[index];
    uint32_t part = pk_surface_part(&state->surface, along.sides[0][0] / 3);
    if (count_triangles_along(state, &along) >= state->live_counts[part])
        return;
    plan planned = plan_collapse(state, &along);
    float cost = avoid_overturning(state, &along, &planned);
    if (state->silhouettes && !must_wait(state, next, cost)) {
        change_faces(state, &along, planned.place);
        cost += silhouette_worth * pk_price_change(state->silhouettes);
    }
    if (must_wait(state, next, cost)) {
        next.cost = cost;
        enqueue(state, next);
        return;
    }
    if (state->silhouettes)
        pk_make_change(state->silhouettes);
    collapse(state, &along, &planned);
}

static void queue_all_edges(collapser *state)
{
    const pk_surface *surface = &state->surface;
    for (uint32_t i = 0; i < surface->point_count; i++)
        state->points[i] =
            (point_state){.first_corner = PK_NONE,
                          .cost = seen_cost(&state->costs.quadrics[i], surface->points[i],
                                            state->costs.extents[i])};
    for (uint32_t i = 0; i < 3 * surface->triangle_count; i++) {
        point_state *point = &state->points[surface->corners[i].point];
        state->next_corners[i] = point->first_corner;
        point->first_corner = i;
    }
    for (uint32_t i = 0; i < surface->point_count; i++)
        queue_edges(state, i, i);
}

pk_stage pk_collapse(pk_arena *arena, const pk_stage *from, pk_silhouettes *silhouettes,
                     uint32_t budget)
{
    pk_arena scratch = pk_scratch(arena);
    pk_stage copy = pk_copy_stage(&scratch, from);
    uint32_t count = from->surface.triangle_count;
    collapser state = {.arena = &scratch,
                       .surface = copy.surface,
                       .costs = copy.costs,
                       .points = PK_NEW(&scratch, point_state, from->surface.point_count),
                       .silhouettes = silhouettes,
                       .next_corners = PK_NEW(&scratch, uint32_t, 3 * (size_t)count),
                       .is_dead = PK_NEW(&scratch, bool, count),
                       .live_count = count,
                       .live_counts =
                           PK_NEW(&scratch, uint32_t, from->surface.scene->nodes.count + 1)};
    for (uint32_t i = 0; i < count; i++)
        state.live_counts[pk_surface_part(&from->surface, i)]++;
    if (silhouettes)
        pk_cover_silhouettes(silhouettes, &from->surface);
    queue_all_edges(&state);
    while (state.live_count > budget && state.queue.count) {
        /* A triangle has at most three edges. */
        if (state.queue.count > 4 * (size_t)state.live_count + 64)
            sweep_queue(&state);
        try_cheapest(&state);
    }
    pk_stage result = pk_compact_stage(arena, &copy, state.is_dead,
                                       state.live_count < budget ? state.live_count : budget);
    pk_release(&scratch);
    return result;
}
