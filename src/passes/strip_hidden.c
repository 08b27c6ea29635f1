/* A face stays if any ray from it escapes. Most do so with their first, so the effort goes into
 * those that seem hidden, and most of it into those that touch a face that is seen. */
#include "passes/strip_hidden.h"

#include "base/parallel.h"
#include "passes/rays.h"
#include "passes/split_edges.h"

/* Fan n has PK_BUNDLE_RAYS << n directions. A face gets one that suits its area, and on the fringe
 * one that is so many steps denser. */
enum { SMALL_FACE_FAN = 1, LARGE_FACE_FAN = 6, FRINGE_STEPS = 3 };
enum { FAN_COUNT = LARGE_FACE_FAN + FRINGE_STEPS + 1, FACES_PER_TASK = 64 };

/* Of the square of the model's size: a ray for each pixel, if the model is 512 across. */
static const float rays_per_area = 512 * 512;

typedef struct search {
    const pk_scene *scene;
    const pk_ray_tree *tree;
    float size_metres;
    const pk_vec3 *fans[FAN_COUNT];
    bool *is_seen;
    const bool *is_fringe; /* NULL in the first round */
} search;

/* From the face, once that is shrunk to `share` towards a corner. */
static bool escapes(const pk_job *job, const search *state, uint32_t corner, float share,
                    float side, int fan)
{
    pk_face face = pk_face_at(&state->scene->meshes.items[0], corner);
    pk_vec3 normal = pk_scale(face.normal, side), edge = pk_normalize(face.edges[0]);
    pk_hemisphere above = {{edge, pk_cross(normal, edge), normal}};
    face.corner = pk_add(face.corner, pk_scale(normal, pk_ray_clearance(state->tree)));
    for (uint32_t first = 0; first < (uint32_t)PK_BUNDLE_RAYS << fan; first += PK_BUNDLE_RAYS) {
        pk_ray rays[PK_BUNDLE_RAYS];
        for (uint32_t i = 0; i < PK_BUNDLE_RAYS; i++)
            rays[i] = (pk_ray){.origin = pk_spread_point(first + i, &face, share),
                               .direction = pk_turn_to(&above, state->fans[fan][first + i]),
                               .length = INFINITY};
        if (pk_find_open_rays(job, state->tree, rays, PK_BUNDLE_RAYS))
            return true;
    }
    return false;
}

/* What shows of a face that is mostly buried is a corner, so each gets a fan of its own. Two sides
 * share the rays. */
static bool finds_way_out(const pk_job *job, const search *state, uint32_t triangle, int fan)
{
    const pk_scene *scene = state->scene;
    bool is_two_sided =
        scene->materials.items[scene->meshes.items[0].materials[triangle]].two_sided;
    for (uint32_t start = 0; start < 4; start++)
        for (int side = 1; side >= (is_two_sided ? -1 : 1); side -= 2)
            if (escapes(job, state, 3 * triangle + start % 3, start ? 0.1f : 1, (float)side,
                        fan - is_two_sided))
                return true;
    return false;
}

static int fan_by_area(const search *state, uint32_t triangle)
{
    float area = pk_triangle_area(&state->scene->meshes.items[0], triangle);
    float wanted = area / state->size_metres / state->size_metres * rays_per_area;
    int fan = SMALL_FACE_FAN;
    while (fan < LARGE_FACE_FAN && (float)(4 * PK_BUNDLE_RAYS << fan) < wanted)
        fan++;
    return fan;
}

static void search_faces(pk_job *job, void *context, uint32_t task)
{
    const search *state = context;
    uint32_t count = state->scene->meshes.items[0].triangle_count;
    for (uint32_t i = task * FACES_PER_TASK; i < (task + 1) * FACES_PER_TASK && i < count; i++)
        if (!state->is_seen[i] && (!state->is_fringe || state->is_fringe[i]))
            state->is_seen[i] = finds_way_out(
                job, state, i, fan_by_area(state, i) + (state->is_fringe ? FRINGE_STEPS : 0));
}

static const bool *find_fringe(pk_arena *arena, const pk_mesh *mesh, const bool *is_seen)
{
    uint32_t *places = PK_NEW(arena, uint32_t, mesh->vertex_count);
    pk_number_places(arena, mesh, places);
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
    search state = {.scene = scene,
                    .tree = pk_build_opaque_ray_tree(&scratch, scene),
                    .size_metres = pk_longest_side(pk_model_bounds(scene)),
                    .is_seen = PK_NEW(&scratch, bool, count)};
    for (int i = 0; i < FAN_COUNT; i++)
        state.fans[i] = pk_spread_directions(&scratch, PK_BUNDLE_RAYS << i);
    pk_parallel_for(job, task_count, search_faces, &state);
    state.is_fringe = find_fringe(&scratch, mesh, state.is_seen);
    pk_parallel_for(job, task_count, search_faces, &state);
    keep_faces(mesh, state.is_seen);
    pk_note(job, "--strip-hidden dropped %u of %u triangles", count - mesh->triangle_count, count);
    pk_release(&scratch);
}
