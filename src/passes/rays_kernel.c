/* Each ray keeps its own way through the tree, so none depends on which others share its vector. */
#include "passes/ray_tree.h"

typedef struct visit {
    uint32_t place, rays;
} visit;

PK_INLINE pk_vectors splat_lane(const float from[3][PK_BRANCHES], uint32_t lane)
{
    return (pk_vectors){pk_splat_float(from[0][lane]), pk_splat_float(from[1][lane]),
                        pk_splat_float(from[2][lane])};
}

PK_INLINE uint32_t meet_leaf(const pk_ray_leaf *leaf, const pk_ray_lanes *rays, bool meets_backs)
{
    uint32_t met = 0;
    for (uint32_t i = 0; i < leaf->count; i++) {
        pk_vectors edges[2] = {splat_lane(leaf->edges[0], i), splat_lane(leaf->edges[1], i)};
        pk_floats distances;
        met |=
            pk_meet_faces(rays, splat_lane(leaf->corner, i), edges,
                          pk_splat_int(leaf->is_two_sided[i] | -(int32_t)meets_backs), &distances);
    }
    return met;
}

static uint32_t trace(const pk_ray_tree *tree, pk_ray_lanes rays, uint32_t open, bool meets_backs)
{
    visit stack[PK_RAY_STACK];
    stack[0] = (visit){tree->root, open};
    pk_vec3 origin = {rays.origin.x[0], rays.origin.y[0], rays.origin.z[0]};
    for (uint32_t depth = 1; depth > 0 && open;) {
        visit next = stack[--depth];
        next.rays &= open;
        if (!next.rays)
            continue;
        if (next.place & PK_LEAF_BIT) {
            open &= ~(next.rays &
                      meet_leaf(&tree->leaves.items[next.place - PK_LEAF_BIT], &rays, meets_backs));
            continue;
        }
        const pk_ray_node *node = &tree->nodes.items[next.place];
        uint32_t order = pk_farthest_first(node, origin);
        for (uint32_t turn = 0; turn < node->count; turn++, order >>= 2) {
            uint32_t i = order & 3;
            uint32_t met = next.rays &
                           pk_meet_boxes(&rays, splat_lane(node->min, i), splat_lane(node->max, i));
            stack[depth] = (visit){node->children[i], met};
            depth += met != 0;
        }
    }
    return open;
}

PK_INLINE pk_vectors load_rows(const float rows[3][PK_BUNDLE_RAYS], uint32_t first)
{
    return (pk_vectors){pk_load_floats(&rows[0][first]), pk_load_floats(&rows[1][first]),
                        pk_load_floats(&rows[2][first])};
}

uint32_t PK_KERNEL(pk_trace_bundle)(const pk_ray_tree *tree,
                                    const float rows[PK_RAY_ROWS][PK_BUNDLE_RAYS], uint32_t count,
                                    bool meets_backs)
{
    uint32_t all = (1u << count) - 1, open = 0;
    for (uint32_t first = 0; first < count; first += PK_LANES) {
        pk_ray_lanes rays = pk_make_ray_lanes(load_rows(rows, first), load_rows(rows + 3, first),
                                              pk_load_floats(&rows[6][first]));
        open |= trace(tree, rays, all >> first & ((1u << PK_LANES) - 1), meets_backs) << first;
    }
    return open;
}
