/* The tree is built as a ray tracer's is, by binned splits that lower an expected cost (Wald, "On
 * fast Construction of SAH-based Bounding Volume Hierarchies", 2007). The chance that counts here
 * is that of a box being in the view of a camera somewhere inside the level. */
#include "passes/chunk_tree.h"

enum {
    BINS = 16,
    LARGEST_WHOLE_ISLAND = 96, /* in triangles; these are never cut */
    CLUMPS_ACROSS = 16, /* faces that touch stay together up to this share of the level's span */
    DEEPEST_SPLIT = 40,
};

typedef struct heap {
    pk_bounds bounds;
    uint32_t count;
} heap;

/* Triangles that stay together. */
typedef struct item {
    heap whole;
    float keys[PK_SPLIT_KEYS];
    uint32_t root; /* of their set */
} item;

typedef struct divider {
    pk_arena *arena;
    const pk_chunk_rules *rules;
    float level_span;
    item *spare;
    pk_chunk_tree tree;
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
    return (int)pk_minf((face->keys[by->key] - by->lowest) * by->bins_per_unit, BINS - 1);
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
        add_heap(&bins[bin_of(&tried, &items[i])], items[i].whole);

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

/* Returns how many leaves it made, and notes them at the items' roots. */
static uint32_t grow(divider *state, item *items, uint32_t count, int depth)
{
    heap whole = {PK_EMPTY_BOUNDS, 0};
    for (uint32_t i = 0; i < count; i++)
        add_heap(&whole, items[i].whole);
    uint32_t index = state->tree.nodes.count, fewest = state->rules->fewest_triangles;
    pk_chunk_node node = {.bounds = whole.bounds,
                          .triangle_count = whole.count,
                          .leaf_count = 1,
                          .chance = chance_in_view(state, whole.bounds)};
    PK_PUSH(state->arena, &state->tree.nodes, node);

    /* One split may gain little and yet open the way to others, so a large node takes any. */
    float unsplit = node.chance * ((float)whole.count - state->rules->test_price);
    split best = {.cost = whole.count >= 16 * fewest ? INFINITY : unsplit};
    for (int key = 0; key < PK_SPLIT_KEYS && whole.count >= 2 * fewest && depth < DEEPEST_SPLIT;
         key++)
        try_key(state, items, count, key, &best);
    if (!best.first_upper_bin) {
        for (uint32_t i = 0; i < count; i++)
            state->tree.leaves[items[i].root] = index;
        return 1;
    }
    uint32_t lower_count = partition(state, items, count, &best);
    node.key = best.key;
    node.leaf_count = grow(state, items, lower_count, depth + 1);
    node.leaf_count += grow(state, items + lower_count, count - lower_count, depth + 1);
    state->tree.nodes.items[index] = node;
    return node.leaf_count;
}

/* Disjoint sets of the listed triangles, each with its whole at its root. */
typedef struct clumps {
    uint32_t *sets;
    heap *wholes;
} clumps;

static void join_within(clumps *all, uint32_t first, uint32_t second, float longest_span)
{
    first = pk_find_set(all->sets, first);
    second = pk_find_set(all->sets, second);
    if (first == second)
        return;
    heap both = all->wholes[first];
    add_heap(&both, all->wholes[second]);
    if (span_of(both.bounds) > longest_span)
        return;
    pk_join_sets(all->sets, first, second);
    all->wholes[first < second ? first : second] = both;
}

static clumps join_small_islands(pk_arena *arena, const pk_faces *faces, const uint32_t *triangles,
                                 uint32_t count)
{
    clumps all = {pk_make_sets(arena, count), PK_NEW(arena, heap, count)};
    for (uint32_t i = 0; i < count; i++) {
        all.wholes[i] = (heap){PK_EMPTY_BOUNDS, 1};
        for (int corner = 0; corner < 3; corner++)
            pk_enclose(&all.wholes[i].bounds, pk_face_corner(faces, triangles[i], corner));
    }
    uint32_t *numbers = PK_NEW(arena, uint32_t, count);
    uint32_t island_count = pk_number_islands(arena, faces, triangles, count, numbers);
    pk_groups islands = pk_group_by(arena, numbers, count, island_count);
    for (const uint32_t *first = islands.first; first < islands.first + island_count; first++)
        for (uint32_t i = first[0] + 1; i < first[1] && first[1] - first[0] <= LARGEST_WHOLE_ISLAND;
             i++)
            join_within(&all, islands.members[first[0]], islands.members[i], INFINITY);
    return all;
}

pk_chunk_tree pk_grow_chunk_tree(pk_arena *arena, const pk_faces *faces,
                                 const pk_chunk_rules *rules, const uint32_t *triangles,
                                 uint32_t count, const pk_contacts *contacts)
{
    pk_arena scratch = pk_scratch(arena);
    divider state = {.arena = arena,
                     .rules = rules,
                     .level_span = span_of(faces->bounds),
                     .tree.leaves = PK_NEW(arena, uint32_t, count)};
    clumps all = join_small_islands(&scratch, faces, triangles, count);
    for (uint32_t i = 0; i < contacts->pairs.count; i++)
        join_within(&all, contacts->pairs.items[i].earlier, contacts->pairs.items[i].later,
                    state.level_span / CLUMPS_ACROSS);

    PK_LIST(item) items = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (all.sets[i] != i)
            continue;
        pk_bounds bounds = all.wholes[i].bounds;
        pk_vec3 centre = pk_centre(bounds);
        PK_PUSH(&scratch, &items,
                (item){all.wholes[i], {centre.x, centre.y, centre.z, span_of(bounds)}, i});
    }
    state.spare = PK_NEW(&scratch, item, items.count);
    grow(&state, items.items, items.count, 0);
    for (uint32_t i = 0; i < count; i++)
        state.tree.leaves[i] = state.tree.leaves[pk_find_set(all.sets, i)];
    pk_release(&scratch);
    return state.tree;
}
