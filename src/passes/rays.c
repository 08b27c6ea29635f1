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

uint32_t pk_cast_ray(const pk_ray_tree *tree, const pk_ray *ray, pk_hit *hits, uint32_t most)
{
    pk_ray_lanes lanes =
        pk_make_ray_lanes(splat(ray->origin), splat(ray->direction), pk_splat_float(ray->length));
    uint32_t stack[PK_RAY_STACK], depth = 0, count = 0;
    stack[depth++] = tree->root;
    while (depth > 0 && count < most) {
        uint32_t next = stack[--depth];
        if (next & PK_LEAF_BIT) {
            const pk_ray_leaf *leaf = &tree->leaves.items[next - PK_LEAF_BIT];
            pk_vectors edges[2] = {load(leaf->edges[0]), load(leaf->edges[1])};
            pk_ints meets_backs = pk_load_ints(leaf->is_two_sided) | -(int32_t)ray->meets_backs;
            pk_floats distances;
            uint32_t met =
                pk_meet_faces(&lanes, load(leaf->corner), edges, meets_backs, &distances);
            for (; met && count < most; met &= met - 1)
                hits[count++] =
                    (pk_hit){leaf->triangles[__builtin_ctz(met)], distances[__builtin_ctz(met)]};
        } else {
            const pk_ray_node *node = &tree->nodes.items[next];
            uint32_t met = pk_meet_boxes(&lanes, load(node->min), load(node->max));
            for (met &= (1u << node->count) - 1; met; met &= met - 1)
                stack[depth++] = node->children[__builtin_ctz(met)];
        }
    }
    return count;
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
