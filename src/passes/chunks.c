#include "passes/chunks.h"

#include "passes/chunk_tree.h"
#include "passes/face_order.h"

enum { FEWEST_LEVEL_TRIANGLES = 512 };

static const float shortest_level_metres = 10;

bool pk_wants_chunks(const pk_scene *scene, const pk_options *options)
{
    if (options->is_plain || options->chunking == PK_CHUNKS_NEVER || scene->rig.bones.count)
        return false;
    if (options->chunking == PK_CHUNKS_ALWAYS)
        return true;
    const pk_mesh *mesh = &scene->meshes.items[0];
    if (mesh->triangle_count < FEWEST_LEVEL_TRIANGLES)
        return false;
    pk_faces faces = {mesh->positions, mesh->indices,
                      pk_bounds_of(mesh->positions, mesh->vertex_count)};
    pk_vec3 size = pk_subtract(faces.bounds.max, faces.bounds.min);
    float width = fmaxf(size.x, size.z);
    if (width < shortest_level_metres || width < size.y || fminf(size.x, size.z) < width / 16)
        return false;

    /* Ground is level, or else has no underside. A prop in centimetres has neither kind. */
    double level_area = 0, open_area = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        pk_vec3 first = pk_face_corner(&faces, i, 0);
        pk_vec3 normal = pk_cross(pk_subtract(pk_face_corner(&faces, i, 1), first),
                                  pk_subtract(pk_face_corner(&faces, i, 2), first));
        open_area += normal.y / 2;
        if (normal.y > 100 * (fabsf(normal.x) + fabsf(normal.z)))
            level_area += normal.y / 2;
    }
    return fmax(level_area, open_area) > (double)size.x * size.z / 10;
}

/* What decides which child of a node is drawn first, and where the node then starts. */
typedef struct node_order {
    pk_moments moments;
    int lower_leads; /* in how many more contacts between the children than the upper does */
    uint32_t firsts[PK_CHUNK_ORDERS];
} node_order;

typedef struct chooser {
    pk_arena *arena;
    const pk_chunk_rules *rules;
    pk_chunk_tree tree;
    node_order *orders;
    float contact_length;
    pk_chunks *chunks;
} chooser;

static void weigh_nodes(const chooser *state, const pk_faces *faces, const uint32_t *triangles,
                        uint32_t count)
{
    node_order *orders = state->orders;
    for (uint32_t i = 0; i < count; i++)
        pk_add_face_moments(&orders[state->tree.leaves[i]].moments, faces, triangles[i]);
    for (uint32_t node = state->tree.nodes.count; node-- > 0;)
        if (state->tree.nodes.items[node].leaf_count > 1)
            orders[node].moments = pk_sum_moments(
                &orders[node + 1].moments, &orders[pk_upper_child(&state->tree, node)].moments);
}

/* Each is counted at the node that parts its faces. */
static void count_contacts(const chooser *state, const pk_contacts *contacts)
{
    for (uint32_t i = 0; i < contacts->pairs.count; i++) {
        uint32_t earlier = state->tree.leaves[contacts->pairs.items[i].earlier];
        uint32_t later = state->tree.leaves[contacts->pairs.items[i].later], node = 0;
        while (earlier != later) {
            uint32_t upper = pk_upper_child(&state->tree, node);
            if ((earlier < upper) != (later < upper)) {
                state->orders[node].lower_leads += earlier < upper ? 1 : -1;
                break;
            }
            node = earlier < upper ? node + 1 : upper;
        }
    }
}

/* The child that is likelier to hide the other goes first, unless that would reverse contacts along
 * a greater length than the side of the area that it may hide. */
static bool lower_goes_first(const chooser *state, uint32_t node, int order)
{
    const pk_chunk_node *at = &state->tree.nodes.items[node];
    const pk_moments *lower = &state->orders[node + 1].moments;
    const pk_moments *upper = &state->orders[pk_upper_child(&state->tree, node)].moments;
    bool is_across = at->key == PK_SPLIT_BY_X || at->key == PK_SPLIT_BY_Z;
    bool by_heading = order != PK_ANY_HEADING && is_across;
    bool wanted =
        by_heading ? !(order & (at->key == PK_SPLIT_BY_X ? PK_HEADING_LOWER_X : PK_HEADING_LOWER_Z))
                   : pk_distance_in_front(lower, upper) >= pk_distance_in_front(upper, lower);
    float reversed =
        (float)state->orders[node].lower_leads * (wanted ? -1 : 1) * state->contact_length;
    float allowed = sqrtf((float)fmin(lower->area, upper->area));
    return reversed <= allowed ? wanted : !wanted;
}

static void place_nodes(const chooser *state)
{
    const pk_chunk_node *nodes = state->tree.nodes.items;
    for (uint32_t node = 0; node < state->tree.nodes.count; node++) {
        for (int order = 0; nodes[node].leaf_count > 1 && order < PK_CHUNK_ORDERS; order++) {
            uint32_t children[2] = {node + 1, pk_upper_child(&state->tree, node)};
            bool lower_leads = lower_goes_first(state, node, order);
            uint32_t leader = children[!lower_leads], first = state->orders[node].firsts[order];
            state->orders[leader].firsts[order] = first;
            state->orders[children[lower_leads]].firsts[order] =
                first + nodes[leader].triangle_count;
        }
    }
}

/* What lies around a node: the innermost box that is tested. */
typedef struct surroundings {
    uint32_t chunk;
    float chance;
    int depth;
} surroundings;

/* Every leaf is tested, and an inner node if that saves more of their tests than it costs. */
static void choose_tests(const chooser *state, uint32_t node, surroundings around)
{
    const pk_chunk_node *at = &state->tree.nodes.items[node];
    bool is_leaf = at->leaf_count == 1;
    bool pays = (around.chance - at->chance) * (float)at->leaf_count > 2 * around.chance &&
                at->chance < 0.7f * around.chance;
    if (is_leaf || (pays && around.depth + 1 < state->rules->most_depth)) {
        pk_chunk chunk = {.parent = around.chunk,
                          .count = at->triangle_count,
                          .bounds = at->bounds,
                          .is_leaf = is_leaf};
        memcpy(chunk.firsts, state->orders[node].firsts, sizeof chunk.firsts);
        PK_PUSH(state->arena, state->chunks, chunk);
        around = (surroundings){state->chunks->count - 1, at->chance, around.depth + 1};
    }
    if (is_leaf)
        return;
    uint32_t children[2] = {node + 1, pk_upper_child(&state->tree, node)};
    bool lower_leads = lower_goes_first(state, node, PK_ANY_HEADING);
    choose_tests(state, children[!lower_leads], around);
    choose_tests(state, children[lower_leads], around);
}

void pk_divide_into_chunks(pk_arena *arena, const pk_faces *faces, const pk_chunk_rules *rules,
                           const pk_contacts *contacts, uint32_t *triangles, uint32_t count,
                           pk_chunks *chunks)
{
    if (count < rules->fewest_triangles)
        return;
    pk_arena scratch = pk_scratch(arena);
    chooser state = {.arena = arena,
                     .rules = rules,
                     .tree = pk_grow_chunk_tree(&scratch, faces, rules, triangles, count, contacts),
                     .contact_length = contacts->length,
                     .chunks = chunks};
    const pk_chunk_node *root = state.tree.nodes.items;
    if (root->leaf_count > 1 || (1 - root->chance) * (float)count > rules->test_price) {
        state.orders = PK_NEW(&scratch, node_order, state.tree.nodes.count);
        weigh_nodes(&state, faces, triangles, count);
        count_contacts(&state, contacts);
        place_nodes(&state);
        choose_tests(&state, 0, (surroundings){PK_NONE, 1, 0});
        const uint32_t *before = PK_COPY(&scratch, triangles, count);
        for (uint32_t i = 0; i < count; i++)
            triangles[state.orders[state.tree.leaves[i]].firsts[PK_ANY_HEADING]++] = before[i];
    }
    pk_release(&scratch);
}
