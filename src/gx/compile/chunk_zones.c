/* A zone grows by the matrix that it can finish the largest share of, since a matrix whose
 * triangles are all drawn is never loaded again. A few such plans are made, with noise, and the
 * cheapest kept.
 */
#include "gx/compile/chunk_zones.h"

#include "base/random.h"
#include "gx/compile/chunk_slots.h"

enum {
    /* From here on, the index bytes that a zone of its own saves outweigh one more list. */
    LEAST_RIGID_TRIANGLES = 64,
    /* A load takes about as long as this many vertices, and the edge of a zone cuts strips. */
    LOAD_COST = 8,
    ZONE_COST = 24,
    /* With more bundles than this, fewer plans are made in proportion. */
    MANY_BUNDLES = 2048,
};

/* Triangles that need the same matrices, and so stay together. */
typedef struct bundle {
    uint32_t matrices[3]; /* rising, and then PK_NONE */
    uint32_t is_apart;    /* they are whole rigid parts, and get a zone of their own */
} bundle;

typedef struct bundles {
    bundle *items;
    uint32_t count, matrix_count;
    uint32_t *of_triangle;
    pk_groups places_of; /* for each matrix, 3 * bundle + its place in that */
} bundles;

typedef struct matrix_state {
    uint32_t zone;    /* the latest that holds it, from 1 */
    uint32_t waiting; /* its bundles that are in no zone */
    float gain;       /* how many of them the open zone would take with it, or nearly */
} matrix_state;

typedef struct planner {
    const bundles *all;
    pk_random *random;
    float noise;
    matrix_state *matrices;
    uint32_t *zones; /* of each bundle, from 1 */
    uint32_t zone_count, open_zone, last_zone, held;
} planner;

/* Bundles */

static bundle bundle_of(const pk_gx_welded_mesh *mesh, uint32_t triangle)
{
    bundle found = {{PK_NONE, PK_NONE, PK_NONE}, false};
    for (int place = 0; place < 3; place++) {
        for (int corner = 0; corner < 3; corner++) {
            uint32_t matrix = mesh->vertices[mesh->indices[3 * triangle + corner]].matrix;
            if (matrix < found.matrices[place] && (!place || matrix > found.matrices[place - 1]))
                found.matrices[place] = matrix;
        }
    }
    return found;
}

static void set_rigid_parts_apart(pk_arena *arena, const pk_gx_welded_mesh *mesh, bundle *items)
{
    uint32_t count = mesh->triangle_count, *corners = PK_NEW(arena, uint32_t, 3 * (size_t)count);
    for (uint32_t i = 0; i < 3 * count; i++)
        corners[i] = mesh->places[mesh->indices[i]];
    const uint32_t *pieces = pk_find_pieces(arena, corners, count, mesh->vertex_count);
    bool *bends = PK_NEW(arena, bool, mesh->vertex_count);
    uint32_t *rigid_counts = PK_NEW(arena, uint32_t, mesh->matrix_count);
    for (uint32_t i = 0; i < count; i++)
        bends[pieces[corners[3 * i]]] |= items[i].matrices[1] != PK_NONE;
    for (uint32_t i = 0; i < count; i++)
        rigid_counts[items[i].matrices[0]] += !bends[pieces[corners[3 * i]]];
    for (uint32_t i = 0; i < count; i++)
        items[i].is_apart = !bends[pieces[corners[3 * i]]] &&
                            rigid_counts[items[i].matrices[0]] >= LEAST_RIGID_TRIANGLES;
}

static bundles find_bundles(pk_arena *arena, const pk_gx_welded_mesh *mesh)
{
    bundles all = {.items = PK_NEW(arena, bundle, mesh->triangle_count),
                   .matrix_count = mesh->matrix_count,
                   .of_triangle = PK_NEW(arena, uint32_t, mesh->triangle_count)};
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        all.items[i] = bundle_of(mesh, i);
    set_rigid_parts_apart(arena, mesh, all.items);
    all.count = pk_weld(arena, all.items, mesh->triangle_count, sizeof(bundle), all.of_triangle);

    uint32_t *keys = PK_NEW(arena, uint32_t, 3 * (size_t)all.count);
    for (uint32_t i = 0; i < 3 * all.count; i++) {
        uint32_t matrix = all.items[i / 3].matrices[i % 3];
        keys[i] = matrix == PK_NONE ? all.matrix_count : matrix;
    }
    all.places_of = pk_group_by(arena, keys, 3 * all.count, all.matrix_count + 1);
    return all;
}

/* One plan */

/* Lists the matrices of a bundle that the open zone lacks, and returns how many. */
static uint32_t find_missing(const planner *state, uint32_t number, uint32_t missing[3])
{
    const uint32_t *matrices = state->all->items[number].matrices;
    uint32_t count = 0;
    for (int i = 0; i < 3 && matrices[i] != PK_NONE; i++)
        if (state->matrices[matrices[i]].zone != state->open_zone)
            missing[count++] = matrices[i];
    return count;
}

static void place_bundle(planner *state, uint32_t number)
{
    const bundle *placed = &state->all->items[number];
    state->zones[number] = placed->is_apart ? ++state->zone_count : state->open_zone;
    for (int i = 0; i < 3 && placed->matrices[i] != PK_NONE; i++)
        state->matrices[placed->matrices[i]].waiting--;
}

static void add_matrix(planner *state, uint32_t matrix)
{
    static const float gains[] = {[1] = 0.8f, [2] = 0.2f}; /* by how many a bundle still lacks */
    const pk_groups *places = &state->all->places_of;
    state->matrices[matrix].zone = state->open_zone;
    state->held++;
    for (uint32_t i = places->first[matrix]; i < places->first[matrix + 1]; i++) {
        uint32_t number = places->members[i] / 3, missing[3];
        if (state->zones[number])
            continue;
        uint32_t count = find_missing(state, number, missing);
        if (count == 0)
            place_bundle(state, number);
        for (uint32_t j = 0; j < count; j++)
            state->matrices[missing[j]].gain += gains[count];
    }
}

/* Of the matrices that the open zone lacks: one that it touches, or else one that is still loaded,
 * or else one that is soon finished. PK_NONE if no such matrix has a bundle waiting. */
static uint32_t choose_matrix(planner *state)
{
    const float loaded_bonus = 0.25f, stranger_gain = 0.01f;
    uint32_t best = PK_NONE;
    float best_score = 0;
    for (uint32_t i = 0; i < state->all->matrix_count; i++) {
        const matrix_state *matrix = &state->matrices[i];
        if (!matrix->waiting || matrix->zone == state->open_zone)
            continue;
        float score = (matrix->gain + stranger_gain) / (float)matrix->waiting;
        if (matrix->zone && matrix->zone == state->last_zone)
            score += matrix->gain > 0 ? loaded_bonus : stranger_gain;
        score *= 1 + state->noise * (float)pk_random_below(state->random, 256) / 256;
        if (score > best_score) {
            best_score = score;
            best = i;
        }
    }
    return best;
}

/* Begins with a whole bundle of the matrix, so that every zone places one. */
static void fill_zone(planner *state, uint32_t seed)
{
    const pk_groups *places = &state->all->places_of;
    const uint32_t *place = &places->members[places->first[seed]];
    while (state->zones[*place / 3])
        place++;
    uint32_t missing[3], count = find_missing(state, *place / 3, missing), next;
    for (uint32_t i = 0; i < count; i++)
        add_matrix(state, missing[i]);
    while (state->held < PK_GX_MATRIX_SLOTS && (next = choose_matrix(state)) != PK_NONE)
        add_matrix(state, next);
}

static void make_plan(planner *state)
{
    const uint32_t *first = state->all->places_of.first;
    for (uint32_t i = 0; i < state->all->matrix_count; i++)
        state->matrices[i].waiting = first[i + 1] - first[i];
    for (;;) {
        state->last_zone = state->open_zone;
        state->open_zone = ++state->zone_count;
        state->held = 0;
        for (uint32_t i = 0; i < state->all->matrix_count; i++)
            state->matrices[i].gain = 0;
        uint32_t seed = choose_matrix(state);
        if (seed == PK_NONE)
            return;
        fill_zone(state, seed);
    }
}

/* Numbers the zones that have a bundle from 0, and returns how many they are. */
static uint32_t close_up_zones(pk_arena *arena, const planner *state)
{
    uint32_t *ranks = PK_NEW(arena, uint32_t, state->zone_count + 1);
    for (uint32_t i = 0; i < state->all->count; i++)
        ranks[state->zones[i]] = 1;
    for (uint32_t zone = 1; zone <= state->zone_count; zone++)
        ranks[zone] += ranks[zone - 1];
    for (uint32_t i = 0; i < state->all->count; i++)
        state->zones[i] = ranks[state->zones[i]] - 1;
    return ranks[state->zone_count];
}

static uint32_t price_plan(pk_arena *arena, const bundles *all, const uint32_t *zones,
                           uint32_t zone_count)
{
    pk_groups by_zone = pk_group_by(arena, zones, all->count, zone_count);
    pk_groups uses = {by_zone.first, PK_NEW(arena, uint32_t, 3 * (size_t)all->count)};
    for (uint32_t i = 0; i < 3 * all->count; i++) {
        const uint32_t *matrices = all->items[by_zone.members[i / 3]].matrices;
        uses.members[i] = matrices[i % 3] == PK_NONE ? matrices[0] : matrices[i % 3];
    }
    for (uint32_t zone = 0; zone <= zone_count; zone++)
        uses.first[zone] *= 3;
    uint32_t loads = pk_gx_plan_slots(arena, uses, zone_count, all->matrix_count,
                                      PK_NEW(arena, pk_gx_slot_plan, zone_count));
    return loads * LOAD_COST + zone_count * ZONE_COST;
}

/* Gives each bundle its zone, and returns the number of zones. */
static uint32_t search_plans(const pk_arena *parent, const bundles *all, pk_effort effort,
                             uint32_t *zones)
{
    static const uint32_t attempts[] = {
        [PK_EFFORT_FAST] = 1, [PK_EFFORT_NORMAL] = 24, [PK_EFFORT_BEST] = 400};
    pk_random random = {0};
    uint32_t best_cost = UINT32_MAX, best_count = 0;
    for (uint32_t i = 0; i < attempts[effort] && i * all->count < attempts[effort] * MANY_BUNDLES;
         i++) {
        pk_arena scratch = pk_scratch(parent);
        planner state = {.all = all,
                         .random = &random,
                         .noise = (float)(i % 4) / 3,
                         .matrices = PK_NEW(&scratch, matrix_state, all->matrix_count),
                         .zones = PK_NEW(&scratch, uint32_t, all->count)};
        make_plan(&state);
        uint32_t count = close_up_zones(&scratch, &state);
        uint32_t cost = price_plan(&scratch, all, state.zones, count);
        if (cost < best_cost) {
            best_cost = cost;
            best_count = count;
            memcpy(zones, state.zones, all->count * sizeof *zones);
        }
        pk_release(&scratch);
    }
    return best_count;
}

uint32_t pk_gx_find_zones(pk_arena *arena, const pk_gx_welded_mesh *mesh, pk_effort effort,
                          pk_groups *zones)
{
    pk_arena scratch = pk_scratch(arena);
    uint32_t count = 1, *keys = PK_NEW(&scratch, uint32_t, mesh->triangle_count);
    if (mesh->matrix_count) {
        bundles all = find_bundles(&scratch, mesh);
        uint32_t *of_bundle = PK_NEW(&scratch, uint32_t, all.count);
        count = search_plans(&scratch, &all, effort, of_bundle);
        for (uint32_t i = 0; i < mesh->triangle_count; i++)
            keys[i] = of_bundle[all.of_triangle[i]];
    }
    *zones = pk_group_by(arena, keys, mesh->triangle_count, count);
    pk_release(&scratch);
    return count;
}
