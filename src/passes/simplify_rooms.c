/* A ray that starts within a solid leaves by more backs of faces than it enters by fronts. One that
 * starts in the air of a room meets a front first, and has some way to go. */
#include "passes/simplify_rooms.h"

#include "passes/rays.h"

enum { RAYS_PER_FACE = 9, MOST_HITS = 32 };

/* Faces with more exposure than this are not explored; nor is any, if the others have less than
 * `least_shaded_share` of the area. */
static const float well_exposed = 0.25f, least_shaded_share = 0.005f;
/* An eye fits into a gap of this many metres, or of this share of the diagonal. */
static const float room_metres = 2, room_share = 0.08f;
/* Faces that are nearer than this share of the diagonal touch. */
static const float touching_share = 0.002f;

typedef enum setting { OUTDOORS, INDOORS, BURIED, SETTING_COUNT } setting;

typedef struct explorer {
    const pk_surface *surface;
    pk_mesh mesh;
    const pk_ray_tree *tree;
} explorer;

static setting follow_ray(const explorer *state, const pk_ray *ray)
{
    pk_ray_hit hits[MOST_HITS], nearest = {.distance = INFINITY};
    uint32_t count = pk_cast_ray(state->tree, ray, hits, MOST_HITS);
    int depth_in_solids = 0;
    bool is_blocked = false, meets_back_first = false;
    for (uint32_t i = 0; i < count; i++) {
        bool is_back =
            pk_dot(pk_surface_normal(state->surface, hits[i].triangle), ray->direction) > 0;
        depth_in_solids += is_back ? 1 : -1;
        is_blocked |= is_back || pk_surface_material(state->surface, hits[i].triangle)->two_sided;
        if (hits[i].distance < nearest.distance) {
            nearest = hits[i];
            meets_back_first = is_back;
        }
    }
    if (count == 0)
        return OUTDOORS;
    bool holds_a_person = nearest.distance * state->surface->diagonal_metres > room_metres;
    /* A two-sided wall may face either way. */
    if (holds_a_person && pk_surface_material(state->surface, nearest.triangle)->two_sided)
        return INDOORS;
    if (is_blocked && (depth_in_solids > 0 || nearest.distance < touching_share))
        return BURIED;
    return !meets_back_first && (holds_a_person || nearest.distance > room_share) ? INDOORS
                                                                                  : OUTDOORS;
}

/* Returns whether the face is buried. What shows of one that mostly is, is a corner, so most rays
 * start near one. */
static bool explore_face(const explorer *state, uint32_t triangle, float *exposure)
{
    bool is_two_sided = pk_surface_material(state->surface, triangle)->two_sided;
    pk_random random = {triangle};
    int counts[SETTING_COUNT] = {0};
    for (int i = 0; i < RAYS_PER_FACE; i++) {
        pk_face face = pk_face_at(&state->mesh, 3 * triangle + i % 3);
        pk_vec3 normal = pk_scale(face.normal, is_two_sided && i % 2 ? -1 : 1);
        pk_vec3 point = pk_random_point(&random, &face, i < 3 ? 1 : 0.15f);
        pk_ray ray = {.origin = pk_add(point, pk_scale(normal, pk_ray_clearance(state->tree))),
                      .direction = pk_random_direction(&random, normal),
                      .length = INFINITY,
                      .meets_backs = true};
        counts[follow_ray(state, &ray)]++;
    }
    *exposure = pk_maxf(*exposure, (float)counts[INDOORS] / RAYS_PER_FACE);
    return counts[BURIED] == RAYS_PER_FACE && *exposure == 0;
}

static explorer begin_exploring(pk_arena *arena, const pk_surface *surface)
{
    uint32_t count = surface->triangle_count;
    explorer state = {.surface = surface,
                      .mesh = {.vertex_count = surface->point_count,
                               .triangle_count = count,
                               .positions = surface->points,
                               .indices = PK_NEW(arena, uint32_t, 3 * (size_t)count),
                               .materials = PK_NEW(arena, uint32_t, count)}};
    for (uint32_t i = 0; i < 3 * count; i++)
        state.mesh.indices[i] = surface->corners[i].point;
    for (uint32_t i = 0; i < count; i++)
        state.mesh.materials[i] = surface->scene->meshes.items[0].materials[surface->sources[i]];
    pk_scene scene = *surface->scene;
    scene.meshes.items = &state.mesh;
    state.tree = pk_build_opaque_ray_tree(arena, &scene);
    return state;
}

bool *pk_explore_rooms(pk_arena *arena, const pk_surface *surface, float *exposures)
{
    bool *is_buried = PK_NEW(arena, bool, surface->triangle_count);
    double area = 0, shaded_area = 0;
    for (uint32_t i = 0; i < surface->triangle_count; i++) {
        float own = pk_length(pk_surface_normal(surface, i));
        area += own;
        shaded_area += exposures[i] < well_exposed ? own : 0;
    }
    if (shaded_area <= least_shaded_share * area)
        return is_buried;
    pk_arena scratch = pk_scratch(arena);
    explorer state = begin_exploring(&scratch, surface);
    for (uint32_t i = 0; i < surface->triangle_count; i++)
        if (exposures[i] < well_exposed)
            is_buried[i] = explore_face(&state, i, &exposures[i]);
    pk_release(&scratch);
    return is_buried;
}
