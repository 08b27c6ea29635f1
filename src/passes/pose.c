#include "passes/pose.h"

#include "base/index.h"
#include "base/limits.h"

pk_mat4 *pk_world_matrices(pk_arena *arena, const pk_scene *scene)
{
    pk_mat4 *world = PK_NEW(arena, pk_mat4, scene->nodes.count);
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        const pk_node *node = &scene->nodes.items[i];
        world[i] =
            node->parent == PK_NONE ? node->local : pk_multiply(&world[node->parent], &node->local);
    }
    return world;
}

void pk_transform_roots(pk_scene *scene, const pk_mat4 *matrix)
{
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        pk_node *node = &scene->nodes.items[i];
        if (node->parent == PK_NONE) {
            node->local = pk_multiply(matrix, &node->local);
            node->transform = pk_decompose(&node->local);
        }
    }
}

/* What takes a vertex to model space. */
typedef struct placement {
    pk_mat4 points, normals;
    bool mirrors;
} placement;

static placement make_placement(const pk_mat4 *matrix)
{
    return (placement){*matrix, pk_normal_matrix(matrix), pk_determinant(matrix) < 0};
}

typedef struct instance {
    const pk_mesh *mesh;
    const pk_mat4 *joints;     /* NULL unless it is skinned */
    placement rigid;           /* the node's, or for a skin its root joint's */
    const pk_binding *binding; /* NULL unless it keeps its bones */
    uint32_t unweighted_count;
} instance;

static instance make_instance(pk_arena *scratch, const pk_scene *scene, const pk_mat4 *world,
                              uint32_t node_index)
{
    const pk_node *node = &scene->nodes.items[node_index];
    const pk_mesh *mesh = &scene->meshes.items[node->mesh];
    if (node->skin == PK_NONE || !mesh->influences)
        return (instance){.mesh = mesh, .rigid = make_placement(&world[node_index])};

    const pk_skin *skin = &scene->skins.items[node->skin];
    pk_mat4 *joints = PK_NEW(scratch, pk_mat4, skin->joint_count);
    for (uint32_t i = 0; i < skin->joint_count; i++)
        joints[i] = pk_multiply(&world[skin->joints[i]], &skin->inverse_bind[i]);
    return (instance){
        .mesh = mesh, .joints = joints, .rigid = make_placement(&joints[pk_root_joint(skin)])};
}

static placement blend_joints(instance *from, uint32_t vertex)
{
    uint32_t count = from->mesh->influences_per_vertex;
    const pk_influence *influences = from->mesh->influences + (size_t)vertex * count;
    pk_mat4 blend = {{0}};
    bool weighted = false;
    for (uint32_t i = 0; i < count; i++) {
        if (influences[i].weight == 0)
            continue;
        weighted = true;
        for (int k = 0; k < 16; k++)
            blend.m[k] += from->joints[influences[i].joint].m[k] * influences[i].weight;
    }
    from->unweighted_count += !weighted;
    return weighted ? make_placement(&blend) : from->rigid;
}

static void bind_vertex(pk_mesh *merged, uint32_t added, instance *from, uint32_t vertex)
{
    pk_influence *bound = merged->influences + (size_t)added * merged->influences_per_vertex;
    const uint32_t *bones = from->binding->joint_bones;
    size_t count = bones ? from->mesh->influences_per_vertex : 0;
    for (size_t i = 0; i < count; i++) {
        pk_influence influence = from->mesh->influences[vertex * count + i];
        if (influence.weight > 0)
            pk_add_influence(bound, merged->influences_per_vertex,
                             (pk_influence){bones[influence.joint], influence.weight});
    }
    if (bound->weight == 0) {
        *bound = (pk_influence){from->binding->bone, 1};
        from->unweighted_count += bones != NULL;
    }
}

/* Returns whether the vertex was mirrored. */
static bool append_vertex(pk_mesh *merged, instance *from, uint32_t vertex)
{
    const pk_mesh *mesh = from->mesh;
    const placement *place = &from->rigid;
    placement blended;
    if (from->joints) {
        blended = blend_joints(from, vertex);
        place = &blended;
    }
    uint32_t added = merged->vertex_count++;
    merged->positions[added] = pk_transform_point(&place->points, mesh->positions[vertex]);
    pk_vec3 normal = pk_normalize(pk_transform_direction(&place->normals, mesh->normals[vertex]));
    merged->normals[added] = pk_dot(normal, normal) > 0.5f ? normal : (pk_vec3){0, 1, 0};
    if (mesh->uvs)
        merged->uvs[added] = mesh->uvs[vertex];
    if (merged->colors)
        merged->colors[added] = mesh->colors ? mesh->colors[vertex] : PK_WHITE;
    if (from->binding)
        bind_vertex(merged, added, from, vertex);
    return place->mirrors;
}

static void append_instance(pk_arena *scratch, pk_mesh *merged, instance *from, uint32_t node)
{
    const pk_mesh *mesh = from->mesh;
    uint32_t *numbers = PK_NEW(scratch, uint32_t, mesh->vertex_count); /* the new index plus one */
    bool *mirrored = PK_NEW(scratch, bool, mesh->vertex_count);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->indices + 3 * triangle;
        for (int k = 0; k < 3; k++) {
            if (!numbers[corners[k]]) {
                mirrored[corners[k]] = append_vertex(merged, from, corners[k]);
                numbers[corners[k]] = merged->vertex_count;
            }
        }
        uint32_t added = merged->triangle_count++;
        bool flip = mirrored[corners[0]];
        merged->indices[3 * added] = numbers[corners[0]] - 1;
        merged->indices[3 * added + 1] = numbers[corners[flip ? 2 : 1]] - 1;
        merged->indices[3 * added + 2] = numbers[corners[flip ? 1 : 2]] - 1;
        merged->materials[added] = mesh->materials[triangle];
        merged->nodes[added] = node;
    }
}

static bool is_faceted(const pk_mesh *mesh)
{
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        pk_vec3 first = mesh->normals[mesh->indices[corner - corner % 3]];
        if (!pk_is_zero(pk_subtract(mesh->normals[mesh->indices[corner]], first)))
            return false;
    }
    return true;
}

/* Joints turn each corner's normal differently, whereas a modelling program shades a flat face
 * flat in any pose. So the faces of the instance that was appended last get their mean normals,
 * but for those so bent that they must be smooth sheets, which only happened to lie flat. */
static void restore_facets(pk_arena *scratch, pk_mesh *merged, uint32_t first_vertex,
                           uint32_t triangle_count)
{
    const float least_cosine = 0.87f; /* 30 degrees from the mean */
    uint32_t vertex_count = merged->vertex_count - first_vertex;
    const uint32_t *appended = merged->indices + 3 * (merged->triangle_count - triangle_count);
    uint32_t *indices = PK_NEW(scratch, uint32_t, 3 * triangle_count);
    for (uint32_t corner = 0; corner < 3 * triangle_count; corner++)
        indices[corner] = appended[corner] - first_vertex;
    const uint32_t *faces = pk_find_pieces(scratch, indices, triangle_count, vertex_count);

    pk_vec3 *normals = merged->normals + first_vertex,
            *sums = PK_NEW(scratch, pk_vec3, vertex_count);
    bool *bent = PK_NEW(scratch, bool, vertex_count);
    for (uint32_t i = 0; i < vertex_count; i++)
        sums[faces[i]] = pk_add(sums[faces[i]], normals[i]);
    for (uint32_t i = 0; i < vertex_count; i++)
        bent[faces[i]] |= pk_dot(pk_normalize(sums[faces[i]]), normals[i]) < least_cosine;
    for (uint32_t i = 0; i < vertex_count; i++)
        if (!bent[faces[i]])
            normals[i] = pk_normalize(sums[faces[i]]);
}

static bool allocate_merged(pk_job *job, const pk_scene *scene, bool keeps_bones, pk_mesh *merged)
{
    uint32_t per_vertex = 1;
    uint64_t vertex_count = 0, triangle_count = 0;
    bool has_uvs = false, has_colors = false;
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        if (scene->nodes.items[i].mesh == PK_NONE)
            continue;
        const pk_mesh *mesh = &scene->meshes.items[scene->nodes.items[i].mesh];
        vertex_count += mesh->vertex_count;
        triangle_count += mesh->triangle_count;
        per_vertex = pk_max(per_vertex, mesh->influences_per_vertex);
        has_uvs |= mesh->uvs != NULL;
        has_colors |= mesh->colors != NULL;
    }
    if (triangle_count == 0)
        return pk_fail(job, "there are no triangles to draw; export a mesh that has faces");
    if (triangle_count > PK_MAX_TRIANGLES || vertex_count > PK_MAX_VERTICES)
        return pk_fail(job,
                       "with every instance the model has %llu triangles and %llu vertices, and "
                       "the limits are %d and %d; export a smaller part",
                       (unsigned long long)triangle_count, (unsigned long long)vertex_count,
                       PK_MAX_TRIANGLES, PK_MAX_VERTICES);
    pk_arena *arena = &job->arena;
    *merged = (pk_mesh){
        .name = "model",
        .positions = PK_NEW(arena, pk_vec3, vertex_count),
        .normals = PK_NEW(arena, pk_vec3, vertex_count),
        .uvs = has_uvs ? PK_NEW(arena, pk_vec2, vertex_count) : NULL,
        .colors = has_colors ? PK_NEW(arena, pk_color, vertex_count) : NULL,
        .influences = keeps_bones ? PK_NEW(arena, pk_influence, vertex_count * per_vertex) : NULL,
        .influences_per_vertex = keeps_bones ? per_vertex : 0,
        .indices = PK_NEW(arena, uint32_t, 3 * triangle_count),
        .materials = PK_NEW(arena, uint32_t, triangle_count),
        .nodes = PK_NEW(arena, uint32_t, triangle_count),
    };
    return true;
}

static void bake_node(pk_job *job, pk_scene *scene, const pk_mat4 *world,
                      const pk_binding *bindings, uint32_t index, pk_mesh *merged)
{
    pk_arena scratch = pk_scratch(&job->arena);
    instance from = bindings
                        ? (instance){.mesh = &scene->meshes.items[scene->nodes.items[index].mesh],
                                     .rigid = make_placement(&bindings[index].place),
                                     .binding = &bindings[index]}
                        : make_instance(&scratch, scene, world, index);
    uint32_t first_vertex = merged->vertex_count;
    append_instance(&scratch, merged, &from, index);
    if (from.joints && is_faceted(from.mesh))
        restore_facets(&scratch, merged, first_vertex, from.mesh->triangle_count);
    pk_release(&scratch);

    pk_node *node = &scene->nodes.items[index];
    node->mesh_name = *from.mesh->name ? from.mesh->name : node->name;
    node->mesh = node->skin = PK_NONE;
    if (from.unweighted_count)
        pk_note(job, "mesh '%s': %u vertices have no weights, and follow the root bone",
                node->mesh_name, from.unweighted_count);
    bool finite = true;
    for (uint32_t i = first_vertex; i < merged->vertex_count; i++)
        finite &= pk_is_finite(merged->positions[i]);
    if (!finite)
        pk_fail(job,
                "mesh '%s': its transform makes positions too large to hold; check the scale of "
                "its nodes",
                node->mesh_name);
}

bool pk_merge_bound_meshes(pk_job *job, const pk_binding *bindings, pk_scene *scene)
{
    pk_mesh merged = {0};
    if (!allocate_merged(job, scene, bindings != NULL, &merged))
        return false;
    pk_arena scratch = pk_scratch(&job->arena);
    const pk_mat4 *world = pk_world_matrices(&scratch, scene);
    for (uint32_t i = 0; i < scene->nodes.count && !job->error; i++)
        if (scene->nodes.items[i].mesh != PK_NONE)
            bake_node(job, scene, world, bindings, i, &merged);
    pk_release(&scratch);

    scene->meshes.items[0] = merged;
    scene->meshes.count = 1;
    scene->skins.count = scene->clips.count = 0;
    return !job->error;
}

bool pk_bake_rest_pose(pk_job *job, pk_scene *scene)
{
    return pk_merge_bound_meshes(job, NULL, scene);
}
