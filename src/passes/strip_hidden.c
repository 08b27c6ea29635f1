/* A face stays if any ray from it escapes. Most do so with their first, so the effort goes into
 * those that seem hidden, and most of it into those that touch a face that is seen. */
#include "passes/strip_hidden.h"

#include "base/parallel.h"
#include "passes/rays.h"

enum { FACES_PER_TASK = 256, FEWEST_RAYS = 128, MOST_RAYS = 4096, FRINGE_FACTOR = 16 };

/* Of the square of the model's size: a ray for each pixel, if the model is 512 across. */
static const float rays_per_area = 512 * 512;

typedef struct search {
    const pk_scene *scene;
    const pk_ray_tree *tree;
    float size_metres;
    bool *is_seen;
    const bool *is_fringe; /* NULL in the first round */
} search;

/* What shows of a face that is mostly buried is a corner, so every other ray starts near one. */
static bool finds_way_out(const search *state, uint32_t triangle, int effort)
{
    const pk_mesh *mesh = &state->scene->meshes.items[0];
    bool is_two_sided = state->scene->materials.items[mesh->materials[triangle]].two_sided;
    float share = pk_triangle_area(mesh, triangle) / state->size_metres / state->size_metres;
    int count = effort * (int)pk_clampf(share * rays_per_area, FEWEST_RAYS, MOST_RAYS);
    pk_face faces[3];
    for (int i = 0; i < 3; i++)
        faces[i] = pk_face_at(mesh, 3 * triangle + i);
    pk_random random = {(uint64_t)effort << 32 | triangle};
    for (int i = 0; i < count; i++) {
        const pk_face *face = &faces[i % 3];
        pk_vec3 normal = pk_scale(face->normal, is_two_sided && i & 2 ? -1 : 1);
        pk_vec3 point = pk_random_point(&random, face, i & 1 ? 0.1f : 1);
        pk_ray ray = {pk_add(point, pk_scale(normal, pk_ray_clearance(state->tree))),
                      pk_random_direction(&random, normal), INFINITY};
        if (!pk_is_blocked(state->tree, &ray))
            return true;
    }
    return false;
}

static void search_faces(pk_job *job, void *context, uint32_t task)
{
    (void)job;
    const search *state = context;
    uint32_t count = state->scene->meshes.items[0].triangle_count;
    for (uint32_t i = task * FACES_PER_TASK; i < (task + 1) * FACES_PER_TASK && i < count; i++)
        if (!state->is_seen[i] && (!state->is_fringe || state->is_fringe[i]))
            state->is_seen[i] = finds_way_out(state, i, state->is_fringe ? FRINGE_FACTOR : 1);
}

static const bool *find_fringe(pk_arena *arena, const pk_mesh *mesh, const bool *is_seen)
{
    uint32_t *places = PK_NEW(arena, uint32_t, mesh->vertex_count);
    pk_number_distinct(arena, mesh->positions, mesh->vertex_count, sizeof(pk_vec3), places);
    bool *is_touched = PK_NEW(arena, bool, mesh->vertex_count);
    bool *is_fringe = PK_NEW(arena, bool, mesh->triangle_count);
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++)
        is_touched[places[mesh->indices[corner]]] |= is_seen[corner / 3];
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++)
        is_fringe[corner / 3] |= is_touched[places[mesh->indices[corner]]];
    return is_fringe;
}

static void keep_faces(pk_mesh *mesh, const bool *is_kept)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        if (!is_kept[i])
            continue;
        memmove(&mesh->indices[3 * count], &mesh->indices[3 * i], 3 * sizeof *mesh->indices);
        if (mesh->nodes)
            mesh->nodes[count] = mesh->nodes[i];
        mesh->materials[count++] = mesh->materials[i];
    }
    mesh->triangle_count = count;
}

void pk_strip_hidden(pk_job *job, pk_scene *scene)
{
    if (scene->rig.bones.count) {
        pk_note(job, "--strip-hidden leaves an animated model whole, as a pose may show any face; "
                     "with --static it judges the rest pose");
        return;
    }
    pk_arena scratch = pk_scratch(&job->arena);
    pk_mesh *mesh = &scene->meshes.items[0];
    uint32_t count = mesh->triangle_count, task_count = count / FACES_PER_TASK + 1;
    search state = {scene, pk_build_opaque_ray_tree(&scratch, scene),
                    pk_longest_side(pk_model_bounds(scene)), PK_NEW(&scratch, bool, count)};
    pk_parallel_for(job, task_count, search_faces, &state);
    state.is_fringe = find_fringe(&scratch, mesh, state.is_seen);
    pk_parallel_for(job, task_count, search_faces, &state);
    keep_faces(mesh, state.is_seen);
    pk_note(job, "--strip-hidden dropped %u of %u triangles", count - mesh->triangle_count, count);
    pk_release(&scratch);
}
