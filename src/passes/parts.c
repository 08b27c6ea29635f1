#include "passes/parts.h"

#include "passes/pose.h"

enum {
    MOST_PARTS = 0xFFFF,
    /* A copy takes time and no room. This bounds the work that a block of any size can ask for, in
     * triangles, of which drawing a part at all costs a few. */
    MOST_COPIED_WORK = 1 << 16,
    WORK_OF_A_PART = 64,
};

static const float tolerance = 1e-4f;

typedef struct survey {
    const pk_mesh *mesh;
    pk_groups triangles; /* of each part */
    pk_mat4 *matrices;   /* of each part's node */
    const char **mesh_names;
} survey;

/* For each node, the one whose part takes its triangles. */
static uint32_t *find_owners(pk_arena *arena, const pk_scene *scene)
{
    uint32_t *owners = PK_NEW(arena, uint32_t, scene->nodes.count);
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        const pk_node *node = &scene->nodes.items[i];
        bool joins = !*node->name && node->parent != PK_NONE &&
                     *scene->nodes.items[owners[node->parent]].name;
        owners[i] = joins ? owners[node->parent] : i;
    }
    return owners;
}

static void list_parts(pk_arena *arena, const pk_scene *scene, pk_parts *parts, survey *found)
{
    uint32_t count = scene->nodes.count;
    const uint32_t *owners = find_owners(arena, scene);
    const pk_mat4 *world = pk_world_matrices(arena, scene);
    bool *is_part = PK_NEW(arena, bool, count);
    for (uint32_t i = 0; i < found->mesh->triangle_count; i++)
        is_part[owners[found->mesh->nodes[i]]] = true;

    parts->of_node = PK_NEW(arena, uint32_t, count);
    found->matrices = PK_NEW(arena, pk_mat4, count);
    found->mesh_names = PK_NEW(arena, const char *, count);
    for (uint32_t i = 0; i < count; i++) {
        const pk_node *node = &scene->nodes.items[i];
        uint32_t above = node->parent == PK_NONE ? PK_NONE : parts->of_node[node->parent];
        parts->of_node[i] = is_part[i] ? parts->list.count : above;
        if (!is_part[i])
            continue;
        found->matrices[parts->list.count] = world[i];
        found->mesh_names[parts->list.count] =
            node->mesh_name == node->name ? NULL : node->mesh_name;
        PK_PUSH(arena, &parts->list,
                (pk_part){.name = *node->name || !node->mesh_name ? node->name : node->mesh_name,
                          .parent = above,
                          .pivot = pk_transform_point(&world[i], (pk_vec3){0}),
                          .bounds = PK_EMPTY_BOUNDS,
                          .original = PK_NONE});
    }
}

static void group_triangles(pk_arena *arena, pk_parts *parts, survey *found)
{
    const pk_mesh *mesh = found->mesh;
    uint32_t *of_triangle = PK_NEW(arena, uint32_t, mesh->triangle_count);
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        uint32_t part = of_triangle[corner / 3] = parts->of_node[mesh->nodes[corner / 3]];
        pk_enclose(&parts->list.items[part].bounds, mesh->positions[mesh->indices[corner]]);
    }
    found->triangles = pk_group_by(arena, of_triangle, mesh->triangle_count, parts->list.count);
}

static uint32_t triangle_count_of(const survey *found, uint32_t part)
{
    return found->triangles.first[part + 1] - found->triangles.first[part];
}

/* The N64 lights a vertex rightly only under such a matrix. */
static bool keeps_angles(const pk_mat4 *matrix)
{
    float scale = cbrtf(pk_determinant(matrix));
    for (int i = 0; i < 9; i++) {
        const float *a = &matrix->m[4 * (i / 3)], *b = &matrix->m[4 * (i % 3)];
        float product = (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) / (scale * scale);
        if (!(fabsf(product - (float)(i / 3 == i % 3)) < tolerance))
            return false;
    }
    return scale > 1.0f / 16; /* below that, fixed point loses too much */
}

static bool is_copied_vertex(const pk_mesh *mesh, const pk_part *copy, uint32_t from, uint32_t to)
{
    pk_vec3 position = pk_transform_point(&copy->placement, mesh->positions[from]);
    pk_vec3 normal = pk_normalize(pk_transform_direction(&copy->placement, mesh->normals[from]));
    float reach = pk_longest_side(copy->bounds) + pk_length(position) / 16;
    return pk_length(pk_subtract(position, mesh->positions[to])) <= tolerance * reach &&
           pk_dot(normal, mesh->normals[to]) > 1 - tolerance &&
           (!mesh->uvs ||
            (mesh->uvs[from].x == mesh->uvs[to].x && mesh->uvs[from].y == mesh->uvs[to].y)) &&
           (!mesh->colors || pk_pack_rgba(pk_color_to_rgba(mesh->colors[from])) ==
                                 pk_pack_rgba(pk_color_to_rgba(mesh->colors[to])));
}

/* Passes may have changed an instance since it was placed, so each triangle is compared. */
static bool try_as_copy(const survey *found, uint32_t original, uint32_t index, pk_part *part)
{
    const pk_mesh *mesh = found->mesh;
    pk_mat4 inverse;
    if (!pk_invert(&found->matrices[original], &inverse))
        return false;
    part->placement = pk_multiply(&found->matrices[index], &inverse);
    if (!keeps_angles(&part->placement))
        return false;
    const uint32_t *from = &found->triangles.members[found->triangles.first[original]];
    const uint32_t *to = &found->triangles.members[found->triangles.first[index]];
    for (uint32_t i = 0; i < 3 * triangle_count_of(found, index); i++)
        if (mesh->materials[from[i / 3]] != mesh->materials[to[i / 3]] ||
            !is_copied_vertex(mesh, part, mesh->indices[3 * from[i / 3] + i % 3],
                              mesh->indices[3 * to[i / 3] + i % 3]))
            return false;
    part->original = original;
    return true;
}

/* Numbers the parts so that instances of one mesh agree, unless only one is mirrored. */
static uint32_t *number_kinds(pk_arena *arena, const survey *found, uint32_t count)
{
    struct kind {
        uint64_t mesh_name, triangle_count, material, is_mirrored;
    } *kinds = PK_NEW(arena, struct kind, count);
    for (uint32_t i = 0; i < count; i++)
        kinds[i] = (struct kind){
            (uintptr_t)found->mesh_names[i], triangle_count_of(found, i),
            found->mesh->materials[found->triangles.members[found->triangles.first[i]]],
            pk_determinant(&found->matrices[i]) < 0};
    uint32_t *numbers = PK_NEW(arena, uint32_t, count);
    pk_number_distinct(arena, kinds, count, sizeof *kinds, numbers);
    return numbers;
}

/* The largest of a kind is its original, since rounding harms that one least. */
static void find_copies(pk_arena *arena, const survey *found, pk_parts *parts)
{
    uint32_t count = parts->list.count, work = 0;
    const uint32_t *kinds = number_kinds(arena, found, count);
    uint32_t *originals = PK_NEW(arena, uint32_t, count);
    float *volumes = PK_NEW(arena, float, count);
    for (uint32_t i = 0; i < count; i++) {
        float volume = fabsf(pk_determinant(&found->matrices[i]));
        if (volume > volumes[kinds[i]] * (1 + tolerance)) {
            volumes[kinds[i]] = volume;
            originals[kinds[i]] = i;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t own_work = triangle_count_of(found, i) + WORK_OF_A_PART;
        if (volumes[kinds[i]] > 0 && originals[kinds[i]] != i &&
            work + own_work <= MOST_COPIED_WORK &&
            try_as_copy(found, originals[kinds[i]], i, &parts->list.items[i]))
            work += own_work;
    }
}

bool pk_find_parts(pk_job *job, const pk_scene *scene, pk_parts *parts)
{
    *parts = (pk_parts){0};
    survey found = {.mesh = &scene->meshes.items[0]};
    list_parts(&job->arena, scene, parts, &found);
    if (parts->list.count > MOST_PARTS)
        return pk_fail(job, "the model has %u parts, and the limit is %d; join some of its objects",
                       parts->list.count, MOST_PARTS);
    group_triangles(&job->arena, parts, &found);
    if (!scene->rig.bones.count)
        find_copies(&job->arena, &found, parts);
    return true;
}

void pk_divide_into_portions(pk_arena *arena, pk_parts *parts, pk_mesh *mesh)
{
    pk_portion *portions = parts->portions = PK_NEW(arena, pk_portion, mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        portions[i] = (pk_portion){parts->of_node[mesh->nodes[i]], mesh->materials[i]};
    mesh->materials = PK_NEW(arena, uint32_t, mesh->triangle_count);
    parts->portion_count =
        pk_weld(arena, portions, mesh->triangle_count, sizeof *portions, mesh->materials);
}

void pk_scale_parts(pk_parts *parts, float units_per_metre, float farthest_units)
{
    for (uint32_t i = 0; i < parts->list.count; i++) {
        pk_part *part = &parts->list.items[i];
        part->pivot = pk_scale(part->pivot, units_per_metre);
        part->bounds = (pk_bounds){pk_scale(part->bounds.min, units_per_metre),
                                   pk_scale(part->bounds.max, units_per_metre)};
        for (float *move = &part->placement.m[12]; move < &part->placement.m[15]; move++) {
            *move *= units_per_metre;
            if (!(fabsf(*move) <= farthest_units))
                part->original = PK_NONE;
        }
    }
}
