#include "superfx/compile/bsp.h"

#include "base/random.h"
#include "superfx/compile/bsp_cycles.h"

enum { CANDIDATE_PLANES = 48, LONGEST_CHAIN = 48, MAX_NODE_POLYGONS = 64 };

typedef struct builder {
    pk_arena *arena;
    const pk_bsp_rules *rules;
    pk_random random;
    float balance; /* how much an even division is worth beside few cuts, from 0 to 1 */
    pk_bsp *tree;
} builder;

/* Polygons that are painted together: a cycle, or else neighbours in one plane. */
typedef struct step {
    pk_facets polygons;
    bool is_cycle;
} step;

typedef PK_LIST(step) step_list;

static int order(builder *build, pk_facets polygons, int depth);

static bool may_hide(const pk_overlaps *overlaps, uint32_t least_pixels, const pk_facet *near,
                     const pk_facet *far)
{
    if (overlaps && overlaps->pixels[near->source * overlaps->count + far->source] < least_pixels)
        return false;
    return near->source != far->source && (pk_side_of(far->plane, near) & PK_IN_FRONT) &&
           (pk_side_of(near->plane, far) & PK_BEHIND);
}

static bool *find_hiding(pk_arena *arena, const pk_overlaps *overlaps, uint32_t least_pixels,
                         pk_facets polygons)
{
    uint32_t count = polygons.count;
    bool *hides = PK_NEW(arena, bool, (size_t)count *count);
    for (uint32_t a = 0; a < count; a++)
        for (uint32_t b = 0; b < count; b++)
            hides[a * count + b] =
                may_hide(overlaps, least_pixels, &polygons.items[a], &polygons.items[b]);
    return hides;
}

static int add_node(builder *build, pk_plane plane, pk_facets polygons, int depth)
{
    pk_bsp *tree = build->tree;
    pk_sfx_node node = {plane.normal,   plane.distance, tree->polygons.count,
                        polygons.count, PK_SFX_NO_NODE, PK_SFX_NO_NODE};
    for (uint32_t i = 0; i < polygons.count; i++)
        PK_PUSH(build->arena, &tree->polygons, polygons.items[i]);
    PK_PUSH(build->arena, &tree->nodes, node);
    tree->depth = pk_max(tree->depth, depth);
    return (int)tree->nodes.count - 1;
}

static int adopt(builder *build, int node, int back, int front)
{
    build->tree->nodes.items[node].back = back;
    build->tree->nodes.items[node].front = front;
    return node;
}

/* Gives each polygon its side. One that lies across the plane joins a side whole if all that it
 * hides or is hidden by is there. */
static void take_sides(pk_facets polygons, const bool *hides, pk_plane plane, uint8_t *sides)
{
    uint32_t count = polygons.count;
    for (uint32_t i = 0; i < count; i++)
        sides[i] = pk_side_of(plane, &polygons.items[i]);
    for (uint32_t i = 0; i < count; i++) {
        if (sides[i] != PK_ACROSS)
            continue;
        int needed = 0;
        for (uint32_t j = 0; j < count && needed != PK_ACROSS; j++)
            if (hides[i * count + j] || hides[j * count + i])
                needed |= sides[j] == PK_IN_PLANE ? PK_ACROSS : sides[j];
        sides[i] = needed ? needed : PK_IN_FRONT;
    }
}

/* The polygons' own planes, and now and then one along the axes through a corner. */
static pk_plane propose_plane(builder *build, pk_facets polygons, uint32_t attempt)
{
    static const pk_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    pk_random *random = &build->random;
    const pk_facet *polygon = &polygons.items[pk_random_below(random, polygons.count)];
    if (attempt % 4 < 3)
        return polygon->plane;
    pk_vec3 axis = axes[pk_random_below(random, PK_COUNT(axes))];
    return (pk_plane){axis,
                      pk_dot(axis, polygon->corners[pk_random_below(random, polygon->count)])};
}

static pk_plane choose_plane(builder *build, pk_facets polygons, const bool *hides, uint8_t *sides)
{
    pk_plane best = polygons.items[0].plane;
    float least_cost = INFINITY;
    for (uint32_t i = 0; i < CANDIDATE_PLANES && i < 4 * polygons.count; i++) {
        pk_plane plane = propose_plane(build, polygons, i);
        take_sides(polygons, hides, plane, sides);
        int counts[PK_ACROSS + 1] = {0};
        for (uint32_t j = 0; j < polygons.count; j++)
            counts[sides[j]]++;
        int parted = counts[PK_IN_PLANE] + pk_min(counts[PK_IN_FRONT], counts[PK_BEHIND]);
        float cost = (counts[PK_ACROSS] + 0.25f) / (1 + build->balance * parted);
        if (parted > 0 && cost < least_cost) {
            least_cost = cost;
            best = plane;
        }
    }
    take_sides(polygons, hides, best, sides);
    return best;
}

static int divide(builder *build, pk_facets polygons, int depth)
{
    pk_arena *arena = build->arena, scratch = pk_scratch(arena);
    uint8_t *sides = PK_NEW(&scratch, uint8_t, polygons.count);
    const pk_bsp_rules *rules = build->rules;
    bool *hides = find_hiding(&scratch, rules->overlaps, rules->least_pixels, polygons);
    pk_plane plane = choose_plane(build, polygons, hides, sides);
    pk_facets parts[PK_ACROSS] = {0};
    for (uint32_t i = 0; i < polygons.count; i++) {
        const pk_facet *polygon = &polygons.items[i];
        if (sides[i] != PK_ACROSS) {
            PK_PUSH(arena, &parts[sides[i]], *polygon);
            continue;
        }
        build->tree->cut_count++;
        for (pk_side side = PK_IN_FRONT; side <= PK_BEHIND; side++)
            PK_PUSH(arena, &parts[side], pk_cut_facet(arena, polygon, plane, side));
    }
    pk_release(&scratch);
    int node = add_node(build, plane, parts[PK_IN_PLANE], depth);
    int back = order(build, parts[PK_BEHIND], depth + 1);
    return adopt(build, node, back, order(build, parts[PK_IN_FRONT], depth + 1));
}

/* Beside the cycle that is nearest the middle, or else at the middle. There are two steps at least.
 */
static uint32_t find_division(const step *steps, uint32_t count)
{
    uint32_t middle = count / 2;
    for (uint32_t away = 0; away < middle; away++) {
        if (steps[middle + away].is_cycle)
            return middle + away;
        if (steps[middle - away - 1].is_cycle)
            return middle - away;
    }
    return middle;
}

/* A node whose faces all look one way paints them before its front subtree wherever the eye is, so
 * a chain of such nodes is a fixed order. A node with no normal joins two orders likewise. */
static int paint_in_turn(builder *build, const step *steps, uint32_t count, int depth)
{
    static const pk_plane behind_every_eye = {.distance = -PK_SFX_MAX_MESH_RADIUS};
    if (count == 0)
        return PK_SFX_NO_NODE;
    if (count == 1 && steps->is_cycle)
        return divide(build, steps->polygons, depth);
    bool is_chain = count <= LONGEST_CHAIN && depth + count < PK_SFX_MAX_TREE_DEPTH;
    for (uint32_t i = 0; i < count; i++)
        is_chain &= !steps[i].is_cycle; /* which needs the depth for a tree of its own */
    if (is_chain || count == 1) {
        int node = add_node(build, steps->polygons.items[0].plane, steps->polygons, depth);
        return adopt(build, node, PK_SFX_NO_NODE,
                     paint_in_turn(build, steps + 1, count - 1, depth + 1));
    }
    uint32_t first = find_division(steps, count);
    int node = add_node(build, behind_every_eye, (pk_facets){0}, depth);
    int back = paint_in_turn(build, steps, first, depth + 1);
    return adopt(build, node, back, paint_in_turn(build, steps + first, count - first, depth + 1));
}

static void add_polygon(pk_arena *arena, step_list *steps, const pk_facet *polygon)
{
    const step *last = steps->count ? &steps->items[steps->count - 1] : NULL;
    if (!last || last->is_cycle || last->polygons.count == MAX_NODE_POLYGONS ||
        !pk_are_coplanar(&last->polygons.items[0], polygon))
        PK_PUSH(arena, steps, (step){0});
    PK_PUSH(arena, &steps->items[steps->count - 1].polygons, *polygon);
}

/* A small overlap is given up only inside a cycle, and the smallest go first. */
static void add_steps(builder *build, pk_facets polygons, uint32_t least_pixels, step_list *steps)
{
    const pk_bsp_rules *rules = build->rules;
    pk_arena scratch = pk_scratch(build->arena);
    pk_groups groups;
    bool *hides = find_hiding(&scratch, rules->overlaps, least_pixels, polygons);
    uint32_t group_count = pk_group_cycles(&scratch, hides, polygons.count, &groups);
    for (uint32_t group = 0; group < group_count; group++) {
        pk_facets members = {0};
        for (uint32_t i = groups.first[group]; i < groups.first[group + 1]; i++)
            PK_PUSH(build->arena, &members, polygons.items[groups.members[i]]);
        if (members.count == 1)
            add_polygon(build->arena, steps, members.items);
        else if (least_pixels < rules->least_pixels)
            add_steps(build, members, pk_next_threshold(least_pixels), steps);
        else
            PK_PUSH(build->arena, steps, (step){members, .is_cycle = true});
    }
    pk_release(&scratch);
}

static int order(builder *build, pk_facets polygons, int depth)
{
    step_list steps = {0};
    if (build->tree->cut_count <= build->rules->max_cuts)
        add_steps(build, polygons, 1, &steps);
    return paint_in_turn(build, steps.items, steps.count, depth);
}

bool pk_build_bsp(pk_arena *arena, pk_facets polygons, const pk_bsp_rules *rules, pk_bsp *tree)
{
    *tree = (pk_bsp){0};
    builder build = {arena, rules, {rules->seed}, .tree = tree};
    build.balance = pk_random_between(&build.random, 0, 1);
    order(&build, polygons, 1);
    return tree->cut_count <= rules->max_cuts;
}
