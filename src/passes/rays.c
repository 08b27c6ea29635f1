#include "passes/rays.h"

#include "base/vector.h"

/* Below UNEVEN_DEPTH ranges are halved by count, which bounds the depth and so the stack. */
enum { WIDTH = PK_LANES, UNEVEN_DEPTH = 20, STACK_SIZE = WIDTH * (UNEVEN_DEPTH + 32) };
#define LEAF_BIT 0x80000000u

typedef struct vectors {
    pk_floats x, y, z;
} vectors;

typedef struct node {
    vectors min, max;
    uint32_t children[WIDTH]; /* nodes, or with LEAF_BIT leaves */
    uint32_t used_lanes;
} node;

/* Unused lanes are zero, and so meet nothing. */
typedef struct leaf {
    vectors corner, edges[2];
    pk_ints is_two_sided;
    uint32_t triangles[WIDTH];
} leaf;

struct pk_ray_tree {
    PK_LIST(node) nodes;
    PK_LIST(leaf) leaves;
    uint32_t root;
    float clearance;
};

typedef struct item {
    float centre[3];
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

static void set_lane(vectors *to, int lane, pk_vec3 value)
{
    to->x[lane] = value.x;
    to->y[lane] = value.y;
    to->z[lane] = value.z;
}

/* Divides a range at the middle of its longest side. It keeps one part and returns the other. */
static range divide(range *whole, int depth)
{
    item *items = whole->items;
    pk_bounds bounds = PK_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < whole->count; i++)
        pk_enclose(&bounds, (pk_vec3){items[i].centre[0], items[i].centre[1], items[i].centre[2]});
    pk_vec3 size = pk_subtract(bounds.max, bounds.min), centre = pk_centre(bounds);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    float middle = (float[]){centre.x, centre.y, centre.z}[axis];

    uint32_t below = 0;
    for (uint32_t i = 0; i < whole->count; i++) {
        item moved = items[i];
        items[i] = items[below];
        items[below] = moved;
        below += moved.centre[axis] < middle;
    }
    if (below == 0 || below == whole->count || depth >= UNEVEN_DEPTH)
        below = whole->count / 2;
    range rest = {items + below, whole->count - below};
    whole->count = below;
    return rest;
}

static uint32_t add_leaf(builder *state, range part, pk_bounds *bounds)
{
    const pk_mesh *mesh = state->mesh;
    leaf added = {0};
    for (int lane = 0; lane < (int)part.count; lane++) {
        uint32_t triangle = added.triangles[lane] = part.items[lane].triangle;
        const uint32_t *corners = &mesh->indices[3 * triangle];
        pk_vec3 first = mesh->positions[corners[0]];
        set_lane(&added.corner, lane, first);
        for (int i = 0; i < 2; i++)
            set_lane(&added.edges[i], lane, pk_subtract(mesh->positions[corners[i + 1]], first));
        for (int i = 0; i < 3; i++)
            pk_enclose(bounds, mesh->positions[corners[i]]);
        added.is_two_sided[lane] = -(state->sides[mesh->materials[triangle]] == PK_BOTH_SIDES);
    }
    PK_PUSH(state->arena, &state->tree->leaves, added);
    return (state->tree->leaves.count - 1) | LEAF_BIT;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static uint32_t add_subtree(builder *state, range whole, int depth, pk_bounds *bounds)
{
    if (whole.count <= WIDTH)
        return add_leaf(state, whole, bounds);
    range parts[WIDTH] = {whole};
    int count = 1;
    for (; count < WIDTH; count++) {
        range *largest = parts;
        for (int i = 1; i < count; i++)
            largest = parts[i].count > largest->count ? &parts[i] : largest;
        if (largest->count <= WIDTH)
            break;
        parts[count] = divide(largest, depth);
    }
    node added = {.used_lanes = (1u << count) - 1};
    for (int lane = 0; lane < count; lane++) {
        pk_bounds inner = PK_EMPTY_BOUNDS;
        added.children[lane] = add_subtree(state, parts[lane], depth + 1, &inner);
        set_lane(&added.min, lane, inner.min);
        set_lane(&added.max, lane, inner.max);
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
        pk_bounds box = PK_EMPTY_BOUNDS;
        for (int i = 0; i < 3; i++)
            pk_enclose(&box, mesh->positions[mesh->indices[3 * triangle + i]]);
        pk_vec3 centre = pk_centre(box);
        if (sides[mesh->materials[triangle]] != PK_NO_SIDE)
            all.items[all.count++] = (item){{centre.x, centre.y, centre.z}, triangle};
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

float pk_ray_clearance(const pk_ray_tree *tree)
{
    return tree->clearance;
}

PK_INLINE vectors splat(pk_vec3 v)
{
    return (vectors){pk_splat_float(v.x), pk_splat_float(v.y), pk_splat_float(v.z)};
}

PK_INLINE vectors subtract(vectors a, vectors b)
{
    return (vectors){a.x - b.x, a.y - b.y, a.z - b.z};
}

PK_INLINE vectors cross(vectors a, vectors b)
{
    return (vectors){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

PK_INLINE pk_floats dot(vectors a, vectors b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

PK_INLINE void clip_to_slab(pk_floats a, pk_floats b, pk_floats *near, pk_floats *far)
{
    *near = pk_max_floats(*near, pk_min_floats(a, b));
    *far = pk_min_floats(*far, pk_max_floats(a, b));
}

PK_INLINE uint32_t meet_boxes(const node *boxes, vectors origin, vectors inverse, float length)
{
    vectors low = subtract(boxes->min, origin), high = subtract(boxes->max, origin);
    pk_floats near = {0}, far = pk_splat_float(length);
    clip_to_slab(low.x * inverse.x, high.x * inverse.x, &near, &far);
    clip_to_slab(low.y * inverse.y, high.y * inverse.y, &near, &far);
    clip_to_slab(low.z * inverse.z, high.z * inverse.z, &near, &far);
    return pk_mask_bits(near <= far * 1.00001f) & boxes->used_lanes;
}

/* Moeller and Trumbore's test (1997). Faces overlap a little, so that no ray slips between two. */
PK_INLINE uint32_t meet_faces(const leaf *faces, const pk_ray *ray, pk_floats *distances)
{
    static const float overlap = 1e-4f;
    vectors direction = splat(ray->direction), from = subtract(splat(ray->origin), faces->corner);
    vectors across = cross(direction, faces->edges[1]), along = cross(from, faces->edges[0]);
    pk_floats determinant = dot(faces->edges[0], across);
    pk_ints is_flat = determinant == 0;
    pk_floats inverse = 1 / pk_select_floats(is_flat, pk_splat_float(1), determinant);
    pk_floats u = dot(from, across) * inverse, v = dot(direction, along) * inverse;
    *distances = dot(faces->edges[1], along) * inverse;
    pk_ints is_drawn = (determinant < 0) | faces->is_two_sided | -(int32_t)ray->meets_backs;
    return pk_mask_bits(is_drawn & ~is_flat & (u >= -overlap) & (v >= -overlap) &
                        (u + v <= 1 + overlap) & (*distances > 0) & (*distances < ray->length));
}

static float invert(float value)
{
    return 1 / (fabsf(value) > 1e-20f ? value : 1e-20f);
}

uint32_t pk_cast_ray(const pk_ray_tree *tree, const pk_ray *ray, pk_hit *hits, uint32_t most)
{
    pk_vec3 way = ray->direction;
    vectors origin = splat(ray->origin);
    vectors inverse = splat((pk_vec3){invert(way.x), invert(way.y), invert(way.z)});
    uint32_t stack[STACK_SIZE], depth = 0, count = 0;
    stack[depth++] = tree->root;
    while (depth > 0 && count < most) {
        uint32_t next = stack[--depth];
        if (next & LEAF_BIT) {
            const leaf *faces = &tree->leaves.items[next - LEAF_BIT];
            pk_floats distances;
            for (uint32_t met = meet_faces(faces, ray, &distances); met && count < most;
                 met &= met - 1)
                hits[count++] =
                    (pk_hit){faces->triangles[__builtin_ctz(met)], distances[__builtin_ctz(met)]};
        } else {
            const node *boxes = &tree->nodes.items[next];
            for (uint32_t met = meet_boxes(boxes, origin, inverse, ray->length); met;
                 met &= met - 1)
                stack[depth++] = boxes->children[__builtin_ctz(met)];
        }
    }
    return count;
}

pk_face pk_face_at(const pk_mesh *mesh, uint32_t corner)
{
    const uint32_t *corners = &mesh->indices[corner - corner % 3];
    pk_face face = {.corner = mesh->positions[corners[corner % 3]]};
    for (uint32_t i = 0; i < 2; i++)
        face.edges[i] = pk_subtract(mesh->positions[corners[(corner + 1 + i) % 3]], face.corner);
    face.normal = pk_normalize(pk_cross(face.edges[0], face.edges[1]));
    return face;
}

pk_vec3 pk_random_point(pk_random *random, const pk_face *face, float share)
{
    float u = pk_random_between(random, 0, share), v = pk_random_between(random, 0, share);
    if (u + v > share) {
        u = share - u;
        v = share - v;
    }
    return pk_add(face->corner, pk_add(pk_scale(face->edges[0], u), pk_scale(face->edges[1], v)));
}

/* A point of the sphere (Marsaglia, 1972) that touches the surface lies in such a direction. */
pk_vec3 pk_random_direction(pk_random *random, pk_vec3 normal)
{
    for (;;) {
        float u = pk_random_between(random, -1, 1), v = pk_random_between(random, -1, 1);
        float square = u * u + v * v;
        if (square >= 1)
            continue;
        float factor = 2 * sqrtf(1 - square);
        return pk_normalize(pk_add(normal, (pk_vec3){u * factor, v * factor, 1 - 2 * square}));
    }
}
