/* Each node is split where the surface area heuristic is least (MacDonald and Booth, 1990). */
#include "n64/tiny3d/tree.h"

#include "base/index.h"

enum {
    MOST_OBJECTS = 2047, /* an index has 12 bits and a sign */
    /* Tiny3D tests the box of each object in a leaf, and not the leaf's, so only a node that
     * stands for more than two saves a test. */
    LARGEST_LEAF = 2,
    /* Each side of a split has at least this share of the objects, as Tiny3D walks by recursion. */
    SMALLEST_SHARE = 8,
};

typedef struct builder {
    pk_arena *arena;
    pk_t3d_model *model;
    uint64_t *keys;
    double *costs;
} builder;

static double half_area(pk_t3d_box box)
{
    double x = box.max[0] - box.min[0], y = box.max[1] - box.min[1], z = box.max[2] - box.min[2];
    return x * y + y * z + z * x;
}

static void enclose_object(const builder *state, uint32_t object, pk_t3d_box *box)
{
    const pk_t3d_box *own = &state->model->objects.items[object].box;
    pk_t3d_enclose(box, own->min, own->max);
}

static void sort_along(builder *state, uint32_t *objects, int count, int axis)
{
    for (int i = 0; i < count; i++) {
        const pk_t3d_box *box = &state->model->objects.items[objects[i]].box;
        state->keys[i] =
            (uint64_t)(box->min[axis] + box->max[axis] - 2 * INT16_MIN) << 32 | objects[i];
    }
    pk_sort_keys(state->arena, state->keys, count);
    for (int i = 0; i < count; i++)
        objects[i] = (uint32_t)state->keys[i];
}

/* Orders the objects, and returns how many go to the first child. */
static int split(builder *state, uint32_t *objects, int count)
{
    int best_axis = 0, best_count = count / 2, fewest = pk_max(count / SMALLEST_SHARE, 1);
    double least = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        sort_along(state, objects, count, axis);
        pk_t3d_box before = PK_T3D_EMPTY_BOX, after = PK_T3D_EMPTY_BOX;
        for (int i = count; i-- > 0;) {
            enclose_object(state, objects[i], &after);
            state->costs[i] = half_area(after) * (count - i);
        }
        for (int i = 1; i <= count - fewest; i++) {
            enclose_object(state, objects[i - 1], &before);
            double cost = half_area(before) * i + state->costs[i];
            if (i >= fewest && cost < least) {
                least = cost;
                best_axis = axis;
                best_count = i;
            }
        }
    }
    sort_along(state, objects, count, best_axis);
    return best_count;
}

bool pk_t3d_make_tree(pk_job *job, pk_t3d_model *model)
{
    uint32_t count = model->objects.count;
    if (count > MOST_OBJECTS)
        return pk_fail(job,
                       "the model has %u objects, and Tiny3D's BVH holds %d; join some meshes, or "
                       "leave out --bvh",
                       count, MOST_OBJECTS);
    builder state = {&job->arena, model, PK_NEW(&job->arena, uint64_t, count),
                     PK_NEW(&job->arena, double, count)};
    pk_t3d_tree *tree = &model->tree;
    for (uint32_t i = 0; i < count; i++)
        PK_PUSH(&job->arena, &tree->objects, i);

    /* Breadth first, so that children lie no further from their parent than there are objects. */
    PK_PUSH(&job->arena, &tree->nodes, (pk_t3d_node){.object_count = (int)count});
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        pk_t3d_node node = tree->nodes.items[i];
        uint32_t *objects = &tree->objects.items[node.index];
        node.box = PK_T3D_EMPTY_BOX;
        for (int k = 0; k < node.object_count; k++)
            enclose_object(&state, objects[k], &node.box);
        if (node.object_count > LARGEST_LEAF) {
            int first_count = split(&state, objects, node.object_count),
                distance = (int)(tree->nodes.count - i);
            PK_PUSH(&job->arena, &tree->nodes,
                    (pk_t3d_node){.index = node.index, .object_count = first_count});
            PK_PUSH(&job->arena, &tree->nodes,
                    (pk_t3d_node){.index = node.index + first_count,
                                  .object_count = node.object_count - first_count});
            node = (pk_t3d_node){node.box, distance, 0};
        }
        tree->nodes.items[i] = node;
    }
    return true;
}
