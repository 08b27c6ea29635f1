#include "passes/levels.h"

#include "base/limits.h"
#include "passes/simplify.h"

enum { FEWEST_TRIANGLES = 8 };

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

const pk_scene *pk_add_levels(pk_job *job, const pk_scene *scene, const pk_options *options)
{
    int level_count = options->level_count;
    if (level_count > 1 && (options->has_parts || options->no_zbuffer)) {
        pk_fail(job, "--lods cannot be used with %s; build each level with --triangles",
                options->has_parts ? "--parts" : "--no-zbuffer");
        return NULL;
    }
    uint32_t budgets[PK_MAX_DETAIL_LEVELS], count = 0;
    for (uint32_t budget = scene->meshes.items[0].triangle_count / 2;
         (int)count + 1 < level_count && budget >= FEWEST_TRIANGLES; budget /= 2)
        budgets[count++] = budget;
    if ((int)count + 1 < level_count)
        pk_note(job, "the model has too few triangles for %d levels of detail, and gets %u",
                level_count, count + 1);
    if (count == 0)
        return scene;
    pk_simplified levels[PK_MAX_DETAIL_LEVELS];
    pk_simplify_levels(&job->arena, scene, budgets, count, levels);

    pk_scene *result = PK_COPY(&job->arena, scene, 1);
    pk_mesh *mesh = result->meshes.items = PK_COPY(&job->arena, scene->meshes.items, 1);
    mesh->subsets = PK_NEW(&job->arena, uint32_t, mesh->triangle_count);
    memset(&result->subsets, 0, sizeof result->subsets);
    PK_PUSH(&job->arena, &result->subsets, (pk_subset){0});
    for (uint32_t i = 0; i < count; i++) {
        append_level(&job->arena, mesh, &levels[i].mesh, result->subsets.count);
        PK_PUSH(&job->arena, &result->subsets,
                (pk_subset){.level = i + 1, .error_metres = levels[i].error_metres});
    }
    return result;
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
