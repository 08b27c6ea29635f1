#include "passes/ray_tree.h"

_Static_assert((int)PK_LANES == PK_BRANCHES, "a single ray tests a node in one step");

float pk_ray_clearance(const pk_ray_tree *tree)
{
    return tree->clearance;
}

PK_INLINE pk_vectors splat(pk_vec3 v)
{
    return (pk_vectors){pk_splat_float(v.x), pk_splat_float(v.y), pk_splat_float(v.z)};
}

PK_INLINE pk_vectors load(const float from[3][PK_BRANCHES])
{
    return (pk_vectors){pk_load_floats(from[0]), pk_load_floats(from[1]), pk_load_floats(from[2])};
}

/* Stores the children whose boxes the ray meets, the nearest last, and returns how many. */
PK_INLINE uint32_t stack_children(const pk_ray_node *node, const pk_ray *ray,
                                  const pk_ray_lanes *lanes, uint32_t *stack)
{
    uint32_t met = pk_meet_boxes(lanes, load(node->min), load(node->max)), count = 0;
    met &= (1u << node->count) - 1;
    if (!(met & (met - 1))) {
        *stack = node->children[__builtin_ctz(met | 1u << (PK_BRANCHES - 1))];
        return met != 0;
    }
    uint32_t order = pk_farthest_first(node, ray->origin);
    for (int turn = 0; turn < PK_BRANCHES; turn++, order >>= 2) {
        stack[count] = node->children[order & 3];
        count += met >> (order & 3) & 1;
    }
    return count;
}

/* Finds up to `most` hits. With `shortens`, each hit ends the ray and replaces
 * the one before, so the nearest is left. */
PK_INLINE uint32_t walk(const pk_ray_tree *tree, const pk_ray *ray, bool shortens, pk_ray_hit *hits,
                        uint32_t most)
{
    pk_ray_lanes lanes =
        pk_make_ray_lanes(splat(ray->origin), splat(ray->direction), pk_splat_float(ray->length));
    uint32_t stack[PK_RAY_STACK], depth = 0, count = 0;
    stack[depth++] = tree->root;
    while (depth > 0 && count < most) {
        uint32_t next = stack[--depth];
        if (!(next & PK_LEAF_BIT)) {
            depth += stack_children(&tree->nodes.items[next], ray, &lanes, &stack[depth]);
            continue;
        }
        const pk_ray_leaf *leaf = &tree->leaves.items[next - PK_LEAF_BIT];
        pk_vectors edges[2] = {load(leaf->edges[0]), load(leaf->edges[1])};
        pk_ints meets_backs = pk_load_ints(leaf->is_two_sided) | -(int32_t)ray->meets_backs;
        pk_floats distances;
        uint32_t met = pk_meet_faces(&lanes, load(leaf->corner), edges, meets_backs, &distances);
        for (; met && count < most; met &= met - 1) {
            pk_ray_hit hit = {leaf->triangles[__builtin_ctz(met)], distances[__builtin_ctz(met)]};
            if (!shortens) {
                hits[count++] = hit;
            } else if (hit.distance < lanes.length[0]) {
                *hits = hit;
                lanes.length = pk_splat_float(hit.distance);
            }
        }
    }
    return count;
}

uint32_t pk_cast_ray(const pk_ray_tree *tree, const pk_ray *ray, pk_ray_hit *hits, uint32_t most)
{
    return walk(tree, ray, false, hits, most);
}

uint32_t pk_first_face_met(const pk_ray_tree *tree, const pk_ray *ray)
{
    pk_ray_hit nearest = {.triangle = PK_NONE};
    walk(tree, ray, true, &nearest, 1);
    return nearest.triangle;
}

uint32_t pk_find_open_rays(const pk_job *job, const pk_ray_tree *tree, const pk_ray *rays,
                           uint32_t count)
{
    float rows[PK_RAY_ROWS][PK_BUNDLE_RAYS];
    for (uint32_t i = 0; i < PK_BUNDLE_RAYS; i++) {
        const pk_ray *ray = &rays[i < count ? i : 0];
        rows[0][i] = ray->origin.x;
        rows[1][i] = ray->origin.y;
        rows[2][i] = ray->origin.z;
        rows[3][i] = ray->direction.x;
        rows[4][i] = ray->direction.y;
        rows[5][i] = ray->direction.z;
        rows[6][i] = ray->length;
    }
    return PK_DISPATCH(job->instruction_set, pk_trace_bundle)(tree, rows, count, rays->meets_backs);
}
