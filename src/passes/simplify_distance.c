/* Only the greatest distance is wanted, so the search from a point ends at the first triangle that
 * is nearer than the greatest so far. */
#include "passes/simplify_distance.h"

/* Node n has the children 2n and 2n + 1. Those from `leaf_count` on are the triangles, along a
 * Morton curve. */
typedef struct box_tree {
    const pk_surface *surface;
    uint32_t leaf_count;
    uint64_t *order; /* a triangle in the low half of each */
    pk_bounds *boxes;
} box_tree;

static pk_vec3 corner_at(const pk_surface *surface, uint32_t triangle, uint32_t corner)
{
    return surface->points[surface->corners[3 * triangle + corner].point];
}

static pk_vec3 centre_of(const pk_surface *surface, uint32_t triangle)
{
    pk_vec3 sum = pk_add(corner_at(surface, triangle, 0), corner_at(surface, triangle, 1));
    return pk_scale(pk_add(sum, corner_at(surface, triangle, 2)), 1 / 3.0f);
}

static uint64_t morton_code(pk_vec3 point)
{
    enum { BITS = 10 };
    pk_vec3 cell = pk_scale(pk_add(point, (pk_vec3){0.5f, 0.5f, 0.5f}), (1 << BITS) - 1);
    uint32_t x = pk_round(cell.x), y = pk_round(cell.y), z = pk_round(cell.z), code = 0;
    for (int bit = BITS; bit-- > 0;)
        code = code << 3 | (x >> bit & 1) << 2 | (y >> bit & 1) << 1 | (z >> bit & 1);
    return code;
}

static box_tree build_tree(pk_arena *arena, const pk_surface *surface)
{
    uint32_t count = surface->triangle_count;
    box_tree tree = {.surface = surface,
                     .leaf_count = count,
                     .order = PK_NEW(arena, uint64_t, count),
                     .boxes = PK_NEW(arena, pk_bounds, 2 * (size_t)count)};
    for (uint32_t i = 0; i < count; i++)
        tree.order[i] = morton_code(centre_of(surface, i)) << 32 | i;
    pk_sort_keys(arena, tree.order, count);
    for (uint32_t node = 2 * count - 1; node > 0; node--) {
        pk_bounds *box = &tree.boxes[node];
        *box = PK_EMPTY_BOUNDS;
        for (uint32_t k = 0; k < 3 && node >= count; k++)
            pk_enclose(box, corner_at(surface, (uint32_t)tree.order[node - count], k));
        for (uint32_t child = 2 * node; child < 2 * node + 2 && node < count; child++) {
            pk_enclose(box, tree.boxes[child].min);
            pk_enclose(box, tree.boxes[child].max);
        }
    }
    return tree;
}

static float distance_to_triangle(const pk_surface *surface, uint32_t triangle, pk_vec3 point)
{
    pk_vec3 normal = pk_surface_normal(surface, triangle);
    float to_rim = INFINITY;
    bool is_over = true;
    for (uint32_t k = 0; k < 3; k++) {
        pk_vec3 start = corner_at(surface, triangle, k), arm = pk_subtract(point, start);
        pk_vec3 along = pk_subtract(corner_at(surface, triangle, (k + 1) % 3), start);
        float share = pk_clampf(pk_dot(arm, along) / (pk_dot(along, along) + 1e-30f), 0, 1);
        to_rim = pk_minf(pk_length(pk_subtract(arm, pk_scale(along, share))), to_rim);
        is_over &= pk_dot(pk_cross(along, arm), normal) > 0;
    }
    pk_vec3 arm = pk_subtract(point, corner_at(surface, triangle, 0));
    return is_over ? fabsf(pk_dot(arm, pk_normalize(normal))) : to_rim;
}

static float distance_to_box(const box_tree *tree, uint32_t node, pk_vec3 point)
{
    return pk_length(pk_subtract(point, pk_clamp_to_bounds(point, tree->boxes[node])));
}

/* The distance to the tree's surface, or `enough` if that is more. */
static float distance_to_tree(const box_tree *tree, pk_vec3 point, float enough)
{
    uint32_t stack[64] = {1}, depth = 1;
    float least = INFINITY;
    while (depth > 0 && least > enough) {
        uint32_t node = stack[--depth];
        if (distance_to_box(tree, node, point) >= least)
            continue;
        if (node >= tree->leaf_count) {
            uint32_t triangle = (uint32_t)tree->order[node - tree->leaf_count];
            least = pk_minf(distance_to_triangle(tree->surface, triangle, point), least);
            continue;
        }
        uint32_t nearer = 2 * node + (distance_to_box(tree, 2 * node + 1, point) <
                                      distance_to_box(tree, 2 * node, point));
        stack[depth++] = nearer ^ 1;
        stack[depth++] = nearer;
    }
    return pk_maxf(least, enough);
}

static float greatest_distance(const pk_arena *parent, const pk_surface *from, const pk_surface *to,
                               const bool *is_seen, float greatest)
{
    pk_arena scratch = pk_scratch(parent);
    box_tree tree = build_tree(&scratch, to);
    bool *is_measured = PK_NEW(&scratch, bool, from->point_count);
    for (uint32_t i = 0; i < from->triangle_count; i++) {
        if (!is_seen[from->sources[i]])
            continue;
        greatest = distance_to_tree(&tree, centre_of(from, i), greatest);
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t point = from->corners[3 * i + k].point;
            if (!is_measured[point])
                greatest = distance_to_tree(&tree, from->points[point], greatest);
            is_measured[point] = true;
        }
    }
    pk_release(&scratch);
    return greatest;
}

float pk_surface_distance(const pk_arena *parent, const pk_surface *a, const pk_surface *b,
                          const bool *is_seen)
{
    return greatest_distance(parent, b, a, is_seen, greatest_distance(parent, a, b, is_seen, 0));
}
