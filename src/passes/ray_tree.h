/* The inside of a pk_ray_tree, and the tests that walk it. A lane is one of four boxes or faces for
 * a single ray, and one of the rays for a bundle. */
#pragma once

#include "base/vector.h"
#include "passes/rays.h"

/* Below PK_UNEVEN_DEPTH ranges are halved by count, which bounds the depth and so a walk's stack.
 */
enum { PK_BRANCHES = 4, PK_UNEVEN_DEPTH = 20, PK_RAY_STACK = PK_BRANCHES * (PK_UNEVEN_DEPTH + 32) };
#define PK_LEAF_BIT 0x80000000u

typedef struct pk_ray_node {
    float min[3][PK_BRANCHES], max[3][PK_BRANCHES];
    uint32_t children[PK_BRANCHES]; /* nodes, or with PK_LEAF_BIT leaves */
    uint32_t count;
} pk_ray_node;

/* Unused lanes are zero, and so meet nothing. */
typedef struct pk_ray_leaf {
    float corner[3][PK_BRANCHES], edges[2][3][PK_BRANCHES];
    int32_t is_two_sided[PK_BRANCHES]; /* a mask */
    uint32_t triangles[PK_BRANCHES];
    uint32_t count;
} pk_ray_leaf;

struct pk_ray_tree {
    PK_LIST(pk_ray_node) nodes;
    PK_LIST(pk_ray_leaf) leaves;
    uint32_t root;
    float clearance;
};

typedef float pk_branch_floats __attribute__((vector_size(PK_BRANCHES * sizeof(float))));
typedef int32_t pk_branch_ints __attribute__((vector_size(PK_BRANCHES * sizeof(float))));

/* Along one axis, between a point and each of a node's boxes. */
PK_INLINE pk_branch_floats pk_square_gaps(const float *min, const float *max, float point)
{
    pk_branch_floats below, above;
    memcpy(&below, min, sizeof below);
    memcpy(&above, max, sizeof above);
    below -= point;
    above = point - above;
    pk_branch_floats gaps = (pk_branch_floats)(((pk_branch_ints)below & (below > 0)) |
                                               ((pk_branch_ints)above & (above > 0)));
    return gaps * gaps;
}

/* A node's children in two bits each, in the order to stack them. What blocks a ray is mostly near
 * its origin, so a walk that looks there first does not grow with the rest of the scene. */
PK_INLINE uint32_t pk_farthest_first(const pk_ray_node *node, pk_vec3 origin)
{
    const pk_branch_ints lanes = {0, 1, 2, 3};
    pk_branch_floats squares = pk_square_gaps(node->min[0], node->max[0], origin.x) +
                               pk_square_gaps(node->min[1], node->max[1], origin.y) +
                               pk_square_gaps(node->min[2], node->max[2], origin.z);
    pk_branch_ints keys = ((pk_branch_ints)squares & ~3) | lanes;
    /* No two keys are equal, and an unused lane's is least. A turn counts the greater keys. */
    keys |= (lanes >= (int32_t)node->count) & INT32_MIN;
    pk_branch_ints turns = -(__builtin_shufflevector(keys, keys, 1, 2, 3, 0) > keys) -
                           (__builtin_shufflevector(keys, keys, 2, 3, 0, 1) > keys) -
                           (__builtin_shufflevector(keys, keys, 3, 0, 1, 2) > keys);
    return 1u << 2 * turns[1] | 2u << 2 * turns[2] | 3u << 2 * turns[3];
}

typedef struct pk_vectors {
    pk_floats x, y, z;
} pk_vectors;

typedef struct pk_ray_lanes {
    pk_vectors origin, direction, inverse;
    pk_floats length;
} pk_ray_lanes;

PK_INLINE pk_vectors pk_subtract_lanes(pk_vectors a, pk_vectors b)
{
    return (pk_vectors){a.x - b.x, a.y - b.y, a.z - b.z};
}

PK_INLINE pk_vectors pk_cross_lanes(pk_vectors a, pk_vectors b)
{
    return (pk_vectors){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

PK_INLINE pk_floats pk_dot_lanes(pk_vectors a, pk_vectors b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* One over each, or a huge number for zero. */
PK_INLINE pk_floats pk_invert_lanes(pk_floats values)
{
    static const float tiny = 1e-20f;
    return 1 / pk_select_floats((values > tiny) | (values < -tiny), values, pk_splat_float(tiny));
}

PK_INLINE pk_ray_lanes pk_make_ray_lanes(pk_vectors origin, pk_vectors way, pk_floats length)
{
    pk_vectors inverse = {pk_invert_lanes(way.x), pk_invert_lanes(way.y), pk_invert_lanes(way.z)};
    return (pk_ray_lanes){origin, way, inverse, length};
}

PK_INLINE void pk_clip_to_slab(pk_floats a, pk_floats b, pk_floats *near, pk_floats *far)
{
    *near = pk_max_floats(*near, pk_min_floats(a, b));
    *far = pk_min_floats(*far, pk_max_floats(a, b));
}

PK_INLINE uint32_t pk_meet_boxes(const pk_ray_lanes *ray, pk_vectors min, pk_vectors max)
{
    pk_vectors low = pk_subtract_lanes(min, ray->origin),
               high = pk_subtract_lanes(max, ray->origin);
    pk_floats near = {0}, far = ray->length;
    pk_clip_to_slab(low.x * ray->inverse.x, high.x * ray->inverse.x, &near, &far);
    pk_clip_to_slab(low.y * ray->inverse.y, high.y * ray->inverse.y, &near, &far);
    pk_clip_to_slab(low.z * ray->inverse.z, high.z * ray->inverse.z, &near, &far);
    return pk_mask_bits(near <= far * 1.00001f);
}

/* Moeller and Trumbore's test (1997). Faces overlap a little, so that no ray slips between two. A
 * face that is edge-on gives no finite number, and is not met. */
PK_INLINE uint32_t pk_meet_faces(const pk_ray_lanes *ray, pk_vectors corner,
                                 const pk_vectors edges[2], pk_ints meets_backs,
                                 pk_floats *distances)
{
    static const float overlap = 1e-4f;
    pk_vectors from = pk_subtract_lanes(ray->origin, corner);
    pk_vectors across = pk_cross_lanes(ray->direction, edges[1]),
               along = pk_cross_lanes(from, edges[0]);
    pk_floats determinant = pk_dot_lanes(edges[0], across), inverse = 1 / determinant;
    pk_floats u = pk_dot_lanes(from, across) * inverse,
              v = pk_dot_lanes(ray->direction, along) * inverse;
    *distances = pk_dot_lanes(edges[1], along) * inverse;
    return pk_mask_bits(((determinant < 0) | meets_backs) & (u >= -overlap) & (v >= -overlap) &
                        (u + v <= 1 + overlap) & (*distances > 0) & (*distances < ray->length));
}

/* Takes rays as rows of origin, direction and length, and returns a bit for each that is open. */
enum { PK_RAY_ROWS = 7 };
PK_DECLARE_KERNEL(uint32_t, pk_trace_bundle,
                  (const pk_ray_tree *tree, const float rows[PK_RAY_ROWS][PK_BUNDLE_RAYS],
                   uint32_t count, bool meets_backs));
