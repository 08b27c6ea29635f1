#include "passes/ray_tree.h"

enum { BINS = 8 };

typedef struct box {
    pk_floats min, max; /* X, Y and Z in the first lanes */
} box;

typedef struct item {
    box bounds;
    uint32_t triangle;
} item;

typedef struct range {
    item *items;
    uint32_t count;
} range;

typedef struct builder {
    pk_arena *arena;
    const pk_mesh *mesh;
    const pk_sides *sides;
    pk_ray_tree *tree;
} builder;

static void set_lane(float to[3][PK_BRANCHES], int lane, pk_vec3 value)
{
    to[0][lane] = value.x;
    to[1][lane] = value.y;
    to[2][lane] = value.z;
}

static box empty_box(void)
{
    return (box){pk_splat_float(INFINITY), pk_splat_float(-INFINITY)};
}

static box join_boxes(box a, box b)
{
    return (box){pk_min_floats(a.min, b.min), pk_max_floats(a.max, b.max)};
}

static float half_surface(box bounds)
{
    pk_floats size = pk_max_floats(bounds.max - bounds.min, (pk_floats){0});
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}

/* Sorts items into bins by their centres, along each axis. */
typedef struct binning {
    pk_floats least, scale;
} binning;

static binning make_binning(range whole)
{
    box centres = empty_box();
    for (const item *at = whole.items; at < whole.items + whole.count; at++) {
        pk_floats centre = at->bounds.min + at->bounds.max;
        centres = join_boxes(centres, (box){centre, centre});
    }
    return (binning){centres.min,
                     BINS / pk_max_floats(centres.max - centres.min, pk_splat_float(1e-30f))};
}

static pk_ints bins_of(binning bins, const item *at)
{
    return pk_to_ints(
        pk_clamp_floats((at->bounds.min + at->bounds.max - bins.least) * bins.scale, 0, BINS - 1));
}

typedef struct bin {
    box bounds;
    uint32_t count;
} bin;

static bin join_bins(bin a, bin b)
{
    return (bin){join_boxes(a.bounds, b.bounds), a.count + b.count};
}

/* The axis times BINS, plus the first bin of the upper part. A part costs its count times its
 * surface, which is how likely a ray is to meet it (Wald, 2007). */
static int find_division(range whole, binning bins)
{
    bin filled[3][BINS];
    for (int i = 0; i < 3 * BINS; i++)
        filled[i / BINS][i % BINS] = (bin){.bounds = empty_box()};
    for (const item *at = whole.items; at < whole.items + whole.count; at++) {
        pk_ints numbers = bins_of(bins, at);
        for (int axis = 0; axis < 3; axis++)
            filled[axis][numbers[axis]] =
                join_bins(filled[axis][numbers[axis]], (bin){at->bounds, 1});
    }
    int best = 0;
    float least = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        float upper_costs[BINS];
        bin upper = {.bounds = empty_box()}, lower = filled[axis][0];
        for (int i = BINS - 1; i > 0; i--) {
            upper = join_bins(upper, filled[axis][i]);
            upper_costs[i] = (float)upper.count * half_surface(upper.bounds);
        }
        for (int i = 1; i < BINS; lower = join_bins(lower, filled[axis][i++])) {
            float cost = (float)lower.count * half_surface(lower.bounds) + upper_costs[i];
            best = cost < least ? axis * BINS + i : best;
            least = pk_minf(cost, least);
        }
    }
    return best;
}

/* Keeps one part of a range, and returns the other. */
static range divide(range *whole, int depth)
{
    item *items = whole->items;
    binning bins = make_binning(*whole);
    int division = find_division(*whole, bins);
    uint32_t below = 0;
    for (uint32_t i = 0; i < whole->count; i++) {
        item moved = items[i];
        items[i] = items[below];
        items[below] = moved;
        below += bins_of(bins, &moved)[division / BINS] < division % BINS;
    }
    if (below == 0 || below == whole->count || depth >= PK_UNEVEN_DEPTH)
        below = whole->count / 2;
    range rest = {items + below, whole->count - below};
    whole->count = below;
    return rest;
}

static uint32_t add_leaf(builder *state, range part, pk_bounds *bounds)
{
    const pk_mesh *mesh = state->mesh;
    pk_ray_leaf added = {.count = part.count};
    for (int lane = 0; lane < (int)part.count; lane++) {
        uint32_t triangle = added.triangles[lane] = part.items[lane].triangle;
        const uint32_t *corners = &mesh->indices[3 * triangle];
        pk_vec3 first = mesh->positions[corners[0]];
        set_lane(added.corner, lane, first);
        for (int i = 0; i < 2; i++)
            set_lane(added.edges[i], lane, pk_subtract(mesh->positions[corners[i + 1]], first));
        for (int i = 0; i < 3; i++)
            pk_enclose(bounds, mesh->positions[corners[i]]);
        added.is_two_sided[lane] = -(state->sides[mesh->materials[triangle]] == PK_BOTH_SIDES);
    }
    PK_PUSH(state->arena, &state->tree->leaves, added);
    return (state->tree->leaves.count - 1) | PK_LEAF_BIT;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static uint32_t add_subtree(builder *state, range whole, int depth, pk_bounds *bounds)
{
    if (whole.count <= PK_BRANCHES)
        return add_leaf(state, whole, bounds);
    range parts[PK_BRANCHES] = {whole};
    int count = 1;
    for (; count < PK_BRANCHES; count++) {
        range *largest = parts;
        for (int i = 1; i < count; i++)
            largest = parts[i].count > largest->count ? &parts[i] : largest;
        if (largest->count <= PK_BRANCHES)
            break;
        parts[count] = divide(largest, depth);
    }
    pk_ray_node added = {.count = (uint32_t)count};
    for (int lane = 0; lane < count; lane++) {
        pk_bounds inner = PK_EMPTY_BOUNDS;
        added.children[lane] = add_subtree(state, parts[lane], depth + 1, &inner);
        set_lane(added.min, lane, inner.min);
        set_lane(added.max, lane, inner.max);
        pk_enclose(bounds, inner.min);
        pk_enclose(bounds, inner.max);
    }
    PK_PUSH(state->arena, &state->tree->nodes, added);
    return state->tree->nodes.count - 1;
}

const pk_ray_tree *pk_build_ray_tree(pk_arena *arena, const pk_mesh *mesh, const pk_sides *sides)
{
    pk_arena scratch = pk_scratch(arena);
    range all = {PK_NEW(&scratch, item, mesh->triangle_count), 0};
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        box around = empty_box();
        for (int i = 0; i < 3; i++) {
            pk_vec3 at = mesh->positions[mesh->indices[3 * triangle + i]];
            around = join_boxes(around, (box){{at.x, at.y, at.z}, {at.x, at.y, at.z}});
        }
        if (sides[mesh->materials[triangle]] != PK_NO_SIDE)
            all.items[all.count++] = (item){around, triangle};
    }
    builder state = {arena, mesh, sides, PK_NEW(arena, pk_ray_tree, 1)};
    state.tree->root = add_subtree(&state, all, 0, &PK_EMPTY_BOUNDS);
    pk_release(&scratch);

    pk_bounds bounds = pk_bounds_of(mesh->positions, mesh->vertex_count);
    state.tree->clearance = 5e-5f * pk_longest_side(bounds) + 1e-6f * pk_length(pk_centre(bounds));
    return state.tree;
}

const pk_sides *pk_opaque_sides(pk_arena *arena, const pk_scene *scene)
{
    pk_sides *sides = PK_NEW(arena, pk_sides, scene->materials.count);
    for (uint32_t i = 0; i < scene->materials.count; i++)
        if (scene->materials.items[i].alpha_mode == PK_ALPHA_OPAQUE)
            sides[i] = scene->materials.items[i].two_sided ? PK_BOTH_SIDES : PK_FRONT_SIDE;
    return sides;
}

const pk_ray_tree *pk_build_opaque_ray_tree(pk_arena *arena, const pk_scene *scene)
{
    return pk_build_ray_tree(arena, &scene->meshes.items[0], pk_opaque_sides(arena, scene));
}
