#include "passes/levels.h"

#include "base/limits.h"
#include "passes/simplify.h"

enum { FEWEST_TRIANGLES = 8 };

/* Of the level before: a little under half, so that a frame's fixed costs leave it half the time.
 */
static const float triangle_share = 0.44f, most_work_share = 0.47f;

/* The N64 draws a triangle in about the time that it loads three vertices. */
static float work_of(const pk_mesh *mesh)
{
    return (float)mesh->vertex_count + 3 * (float)mesh->triangle_count;
}

static uint32_t next_budget(const pk_mesh *before)
{
    return (uint32_t)(triangle_share * (float)before->triangle_count);
}

/* A coarser mesh shares fewer of its vertices, and may have to make up for that. */
static pk_mesh make_level(pk_arena *arena, pk_simplifier *simplifier, const pk_mesh *before,
                          float *error_metres)
{
    uint32_t budget = next_budget(before);
    pk_mesh level = pk_simplify(arena, simplifier, budget, error_metres);
    float share = work_of(&level) / work_of(before);
    if (share <= most_work_share)
        return level;
    return pk_simplify(arena, simplifier, (uint32_t)((float)budget * triangle_share / share),
                       error_metres);
}

static void append(pk_arena *arena, void *array, size_t count, const void *added,
                   size_t added_count, size_t item_bytes)
{
    uint8_t *old;
    memcpy(&old, array, sizeof old);
    if (!old)
        return;
    uint8_t *joined = pk_allocate(arena, count + added_count, item_bytes);
    memcpy(joined, old, count * item_bytes);
    if (added)
        memcpy(joined + count * item_bytes, added, added_count * item_bytes);
    memcpy(array, &joined, sizeof joined);
}

static void append_level(pk_arena *arena, pk_mesh *all, const pk_mesh *level, uint32_t subset)
{
    size_t vertices = all->vertex_count, triangles = all->triangle_count;
#define APPEND(member, count, added_count, width)                          \
    append(arena, (void *)&all->member, count, level->member, added_count, \
           (width) * sizeof *all->member)
    APPEND(positions, vertices, level->vertex_count, 1);
    APPEND(normals, vertices, level->vertex_count, 1);
    APPEND(uvs, vertices, level->vertex_count, 1);
    APPEND(colors, vertices, level->vertex_count, 1);
    APPEND(influences, vertices, level->vertex_count, all->influences_per_vertex);
    APPEND(indices, triangles, level->triangle_count, 3);
    APPEND(materials, triangles, level->triangle_count, 1);
    APPEND(nodes, triangles, level->triangle_count, 1);
    APPEND(subsets, triangles, level->triangle_count, 1);
#undef APPEND
    all->vertex_count += level->vertex_count;
    all->triangle_count += level->triangle_count;
    for (size_t i = triangles; i < all->triangle_count; i++) {
        all->subsets[i] = subset;
        for (int corner = 0; corner < 3; corner++)
            all->indices[3 * i + corner] += vertices;
    }
}

static const pk_scene *copy_with_levels(pk_arena *arena, const pk_scene *scene,
                                        const pk_options *options)
{
    pk_scene *result = PK_COPY(arena, scene, 1);
    pk_mesh *all = result->meshes.items = PK_COPY(arena, scene->meshes.items, 1), level = *all;
    result->full_mesh = pk_full_mesh(scene);
    all->subsets = PK_NEW(arena, uint32_t, all->triangle_count);
    memset(&result->subsets, 0, sizeof result->subsets);
    pk_subset subset = {0};
    PK_PUSH(arena, &result->subsets, subset);

    pk_arena scratch = pk_scratch(arena);
    pk_simplifier *simplifier = pk_open_simplifier(&scratch, scene, options);
    while ((int)++subset.level < options->level_count && next_budget(&level) >= FEWEST_TRIANGLES) {
        float error_metres;
        level = make_level(&scratch, simplifier, &level, &error_metres);
        subset.error_metres = fmaxf(subset.error_metres, error_metres);
        append_level(arena, all, &level, subset.level);
        PK_PUSH(arena, &result->subsets, subset);
    }
    pk_release(&scratch);
    return result;
}

const pk_scene *pk_add_levels(pk_job *job, const pk_scene *scene, const pk_options *options)
{
    if (options->level_count <= 1)
        return scene;
    if (options->no_zbuffer) {
        pk_fail(job, "--lods cannot be used with --no-zbuffer; build each level with --triangles");
        return NULL;
    }
    if (next_budget(scene->meshes.items) >= FEWEST_TRIANGLES)
        scene = copy_with_levels(&job->arena, scene, options);
    if ((int)pk_level_count(scene) < options->level_count)
        pk_note(job, "the model has too few triangles for %d levels of detail, and gets %u",
                options->level_count, pk_level_count(scene));
    return scene;
}

float pk_level_error_metres(const pk_scene *scene, uint32_t level)
{
    float error_metres = 0;
    for (uint32_t i = 0; i < scene->subsets.count; i++)
        if (scene->subsets.items[i].level == level)
            error_metres = fmaxf(error_metres, scene->subsets.items[i].error_metres);
    return error_metres;
}

void pk_describe_levels(const pk_scene *scene, const float *from_metres, pk_tree *choices)
{
    if (pk_level_count(scene) == 1)
        return;
    const pk_mesh *mesh = &scene->meshes.items[0];
    uint32_t counts[PK_MAX_DETAIL_LEVELS] = {0};
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        counts[scene->subsets.items[mesh->subsets[i]].level]++;
    pk_tree *list = pk_add_list(choices, "levels_of_detail");
    for (uint32_t level = 0; level < pk_level_count(scene); level++) {
        pk_tree *row = pk_add_map(list, NULL);
        pk_add_integer(row, "level", level);
        pk_add_integer(row, "triangles", counts[level]);
        pk_add_real(row, "error_metres", pk_level_error_metres(scene, level));
        if (from_metres)
            pk_add_real(row, "from_metres", round(100.0 * from_metres[level]) / 100);
    }
}
