/* The tree is built as a ray tracer's is, by binned splits that lower an expected cost (Wald, "On
 * fast Construction of SAH-based Bounding Volume Hierarchies", 2007). The chance that counts here
 * is that of a box being in the view of a camera somewhere inside the level. */
#include "passes/chunks.h"

enum {
    BINS = 16,
    KEYS = 4, /* to split by: three coordinates, and size, which sets long faces apart */
    LARGEST_WHOLE_ISLAND = 12, /* in triangles; these are never cut */
    DEEPEST_SPLIT = 40,
    FEWEST_LEVEL_TRIANGLES = 512,
};

static const float shortest_level_metres = 10;

bool pk_wants_chunks(const pk_scene *scene, const pk_options *options)
{
    if (options->is_plain || options->chunking == PK_CHUNKS_NEVER || options->has_parts ||
        scene->rig.bones.count)
        return false;
    if (options->chunking == PK_CHUNKS_ALWAYS)
        return true;
    const pk_mesh *mesh = &scene->meshes.items[0];
    if (mesh->triangle_count < FEWEST_LEVEL_TRIANGLES)
        return false;
    pk_faces faces = {mesh->positions, mesh->indices,
                      pk_bounds_of(mesh->positions, mesh->vertex_count)};
    pk_vec3 size = pk_subtract(faces.bounds.max, faces.bounds.min);
    float width = fmaxf(size.x, size.z);
    if (width < shortest_level_metres || width < size.y || fminf(size.x, size.z) < width / 16)
        return false;

    /* Ground is level, or else has no underside. A prop in centimetres has neither kind. */
    double level_area = 0, open_area = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        pk_vec3 first = pk_face_corner(&faces, i, 0);
        pk_vec3 normal = pk_cross(pk_subtract(pk_face_corner(&faces, i, 1), first),
                                  pk_subtract(pk_face_corner(&faces, i, 2), first));
        open_area += normal.y / 2;
        if (normal.y > 100 * (fabsf(normal.x) + fabsf(normal.z)))
            level_area += normal.y / 2;
    }
    return fmax(level_area, open_area) > (double)size.x * size.z / 10;
}

typedef struct item {
    pk_bounds bounds;
    float keys[KEYS];
    uint32_t triangle;
} item;

typedef struct heap {
    pk_bounds bounds;
    uint32_t count;
} heap;

/* In preorder, so a node's first child follows it. */
typedef struct node {
    heap whole;
    uint32_t first, leaf_count;
} node;

typedef struct divider {
    pk_arena *scratch;
    const pk_chunk_rules *rules;
    float level_span;
    item *items, *spare;
    PK_LIST(node) nodes;
} divider;

typedef struct split {
    int key, first_upper_bin;
    float lowest, bins_per_unit, cost;
} split;

static float span_of(pk_bounds bounds)
{
    return pk_length(pk_subtract(bounds.max, bounds.min));
}

/* A point is in a usual view about one time in six, and a box the more often the larger it is. */
static float chance_in_view(const divider *state, pk_bounds bounds)
{
    const float of_a_point = 0.16f;
    return of_a_point + (1 - of_a_point) * span_of(bounds) / state->level_span;
}

static void add_heap(heap *sum, heap added)
{
    if (added.count == 0)
        return;
    pk_enclose(&sum->bounds, added.bounds.min);
    pk_enclose(&sum->bounds, added.bounds.max);
    sum->count += added.count;
}

static int bin_of(const split *by, const item *face)
{
    return (int)fminf((face->keys[by->key] - by->lowest) * by->bins_per_unit, BINS - 1);
}

static float expected_triangles(const divider *state, heap part)
{
    return part.count < state->rules->fewest_triangles
               ? INFINITY
               : chance_in_view(state, part.bounds) * (float)part.count;
}

static void try_key(const divider *state, const item *items, uint32_t count, int key, split *best)
{
    float lowest = INFINITY, highest = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        lowest = items[i].keys[key] < lowest ? items[i].keys[key] : lowest;
        highest = items[i].keys[key] > highest ? items[i].keys[key] : highest;
    }
    split tried = {.key = key, .lowest = lowest, .bins_per_unit = BINS / (highest - lowest)};
    if (!isfinite(tried.bins_per_unit))
        return;
    heap bins[BINS], below = {PK_EMPTY_BOUNDS, 0}, above = below;
    for (int bin = 0; bin < BINS; bin++)
        bins[bin] = below;
    for (uint32_t i = 0; i < count; i++)
        add_heap(&bins[bin_of(&tried, &items[i])], (heap){items[i].bounds, 1});

    float upper_costs[BINS];
    for (int bin = BINS - 1; bin > 0; bin--) {
        add_heap(&above, bins[bin]);
        upper_costs[bin] = expected_triangles(state, above);
    }
    for (int bin = 1; bin < BINS; bin++) {
        add_heap(&below, bins[bin - 1]);
        tried.first_upper_bin = bin;
        tried.cost = expected_triangles(state, below) + upper_costs[bin];
        if (tried.cost < best->cost)
            *best = tried;
    }
}

static uint32_t partition(const divider *state, item *items, uint32_t count, const split *by)
{
    uint32_t lower_count = 0, upper_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (bin_of(by, &items[i]) < by->first_upper_bin)
            items[lower_count++] = items[i];
        else
            state->spare[upper_count++] = items[i];
    }
    memcpy(&items[lower_count], state->spare, upper_count * sizeof *items);
    return lower_count;
}

/* Returns how many leaves it made. */
static uint32_t grow(divider *state, uint32_t first, uint32_t count, int depth)
{
    item *items = &state->items[first];
    heap whole = {PK_EMPTY_BOUNDS, 0};
    for (uint32_t i = 0; i < count; i++)
        add_heap(&whole, (heap){items[i].bounds, 1});
    uint32_t index = state->nodes.count;
    PK_PUSH(state->scratch, &state->nodes, (node){whole, first, 1});
    if (count < 2 * state->rules->fewest_triangles || depth == DEEPEST_SPLIT)
        return 1;

    /* One split may gain little and yet open the way to others, so a large node takes any. */
    float unsplit = chance_in_view(state, whole.bounds) * ((float)count - state->rules->test_price);
    split best = {.cost = count >= 8 * state->rules->fewest_triangles ? INFINITY : unsplit};
    for (int key = 0; key < KEYS; key++)
        try_key(state, items, count, key, &best);
    if (!best.first_upper_bin)
        return 1;
    uint32_t lower_count = partition(state, items, count, &best);
    uint32_t leaf_count = grow(state, first, lower_count, depth + 1);
    leaf_count += grow(state, first + lower_count, count - lower_count, depth + 1);
    return state->nodes.items[index].leaf_count = leaf_count;
}

/* What lies around a node: the innermost box that is tested. */
typedef struct surroundings {
    uint32_t chunk;
    float chance;
    int depth;
} surroundings;

/* Every leaf is tested, and an inner node if that saves more of their tests than it costs. */
static void choose_tests(pk_arena *arena, const divider *state, const node *at, surroundings around,
                         pk_chunks *chunks)
{
    float chance = chance_in_view(state, at->whole.bounds);
    bool is_leaf = at->leaf_count == 1;
    bool pays = (around.chance - chance) * (float)at->leaf_count > 2 * around.chance &&
                chance < 0.7f * around.chance;
    if (is_leaf || (pays && around.depth + 1 < state->rules->most_depth)) {
        PK_PUSH(arena, chunks,
                (pk_chunk){around.chunk, at->first, at->whole.count, at->whole.bounds, is_leaf});
        around = (surroundings){chunks->count - 1, chance, around.depth + 1};
    }
    if (is_leaf)
        return;
    choose_tests(arena, state, at + 1, around, chunks);
    choose_tests(arena, state, at + 2 * at[1].leaf_count, around, chunks);
}

/* The faces of a small island share their keys, and so stay together. */
static item *make_items(pk_arena *arena, const pk_faces *faces, const uint32_t *triangles,
                        uint32_t count)
{
    item *items = PK_NEW(arena, item, count);
    uint32_t *islands = PK_NEW(arena, uint32_t, count);
    heap *wholes = PK_NEW(arena, heap, pk_number_islands(arena, faces, triangles, count, islands));
    for (uint32_t i = 0; i < count; i++) {
        items[i] = (item){.bounds = PK_EMPTY_BOUNDS, .triangle = triangles[i]};
        for (int corner = 0; corner < 3; corner++)
            pk_enclose(&items[i].bounds, pk_face_corner(faces, triangles[i], corner));
        if (wholes[islands[i]].count == 0)
            wholes[islands[i]].bounds = PK_EMPTY_BOUNDS;
        add_heap(&wholes[islands[i]], (heap){items[i].bounds, 1});
    }
    for (uint32_t i = 0; i < count; i++) {
        heap island = wholes[islands[i]];
        pk_bounds bounds = island.count <= LARGEST_WHOLE_ISLAND ? island.bounds : items[i].bounds;
        pk_vec3 centre = pk_centre(bounds);
        memcpy(items[i].keys, (float[KEYS]){centre.x, centre.y, centre.z, span_of(bounds)},
               sizeof items[i].keys);
    }
    return items;
}

void pk_divide_into_chunks(pk_arena *arena, const pk_faces *faces, const pk_chunk_rules *rules,
                           uint32_t *triangles, uint32_t count, pk_chunks *chunks)
{
    if (count < rules->fewest_triangles)
        return;
    pk_arena scratch = pk_scratch(arena);
    divider state = {.scratch = &scratch,
                     .rules = rules,
                     .level_span = span_of(faces->bounds),
                     .items = make_items(&scratch, faces, triangles, count),
                     .spare = PK_NEW(&scratch, item, count)};
    uint32_t leaf_count = grow(&state, 0, count, 0);
    float saved = (1 - chance_in_view(&state, state.nodes.items[0].whole.bounds)) * (float)count;
    if (leaf_count > 1 || saved > rules->test_price)
        choose_tests(arena, &state, state.nodes.items, (surroundings){PK_NONE, 1, 0}, chunks);
    for (uint32_t i = 0; i < count; i++)
        triangles[i] = state.items[i].triangle;
    pk_release(&scratch);
}
