/* Light adds up in sRGB, as on the consoles, so an open face keeps the colour that it had when lit.
 * A vertex stands for the faces around it, and takes the mean over their near halves: its own point
 * often lies in a crease or inside a wall. */
#include "passes/bake_light.h"

#include "base/parallel.h"
#include "passes/lamps.h"
#include "passes/rays.h"
#include "passes/split_edges.h"
#include "runtime/common/camera.h"

enum { SITES_PER_TASK = 256, SKY_RAYS = 32, POINTS = PK_BUNDLE_RAYS, MOST_LAMPS = 256 };

enum { ALL_POINTS = (1 << POINTS) - 1 };

static const float sampled_share = 0.5f;   /* of a face's edges, from the vertex */
static const float occlusion_reach = 0.2f; /* of the model's size */

/* Vertices that agree in this get one colour, so the light parts none that could be shared. */
typedef struct site {
    pk_vec3 position, normal;
} site;

typedef struct bakery {
    const pk_mesh *mesh;
    const pk_ray_tree *tree;
    pk_lamps lamps;
    pk_vec3 ambient, *lamp_colors; /* in sRGB */
    float occlusion_metres;
    const pk_vec3 *sky; /* the directions of its rays */
    const site *sites;
    uint32_t site_count;
    pk_groups corners; /* the lit ones of each site */
    pk_color *light;   /* for each site */
} bakery;

/* Where the previews have it in their first view. */
static pk_lamp default_sun(void)
{
    pk_camera camera;
    pk_aim_camera(&camera, (float[3]){0}, (float[3]){0}, &PK_DEFAULT_VIEW);
    static const float shining[3] = PK_SUN_DIRECTION;
    pk_lamp sun = {PK_LIGHT_DIRECTIONAL, pk_rgba_to_color((pk_rgba)PK_SUN_COLOR)};
    for (int i = 0; i < 3; i++) {
        const float *row = camera.model_view[i];
        sun.direction =
            pk_add(sun.direction, pk_scale((pk_vec3){row[0], row[1], row[2]}, shining[i]));
    }
    return sun;
}

static pk_vec3 in_srgb(pk_color color)
{
    return (pk_vec3){pk_linear_to_srgb(color.r), pk_linear_to_srgb(color.g),
                     pk_linear_to_srgb(color.b)};
}

static void choose_lights(pk_job *job, const pk_scene *scene, bakery *state)
{
    const pk_stated_lighting *stated = &scene->lighting;
    state->ambient = in_srgb(stated->has_ambient ? stated->ambient
                                                 : pk_rgba_to_color((pk_rgba)PK_AMBIENT_COLOR));
    state->lamps = stated->has_lamps ? stated->lamps : pk_expose_lights(job, scene, MOST_LAMPS);
    if (!stated->has_lamps && !state->lamps.count)
        PK_PUSH(&job->arena, &state->lamps, default_sun());
    state->lamp_colors = PK_NEW(&job->arena, pk_vec3, state->lamps.count);
    for (uint32_t i = 0; i < state->lamps.count; i++)
        state->lamp_colors[i] = in_srgb(state->lamps.items[i].color);
}

static pk_ray ray_to(const pk_lamp *lamp, pk_vec3 from)
{
    if (lamp->kind == PK_LIGHT_DIRECTIONAL)
        return (pk_ray){from, pk_normalize(pk_scale(lamp->direction, -1)), INFINITY};
    pk_vec3 offset = pk_subtract(lamp->position, from);
    return (pk_ray){from, pk_normalize(offset), pk_length(offset)};
}

/* The share of a lamp's colour that a site would get with nothing in the way. */
static float strength_at(const pk_lamp *lamp, site at)
{
    pk_ray ray = ray_to(lamp, at.position);
    float strength = pk_maxf(pk_dot(ray.direction, at.normal), 0);
    if (lamp->kind != PK_LIGHT_DIRECTIONAL && lamp->reach > 0)
        strength *= 2 / (1 + (ray.length / lamp->reach) * (ray.length / lamp->reach));
    if (lamp->kind == PK_LIGHT_SPOT) {
        float edge = cosf(pk_radians(pk_maxf(lamp->cone_degrees, 1)));
        float cosine = -pk_dot(ray.direction, pk_normalize(lamp->direction));
        strength *= pk_maxf(cosine - edge, 0) / (1 - edge);
    }
    return strength;
}

/* Points on the faces around a site, lifted clear of the mesh. */
typedef struct surroundings {
    pk_vec3 points[POINTS];
    pk_hemisphere sides[POINTS];
    uint32_t count;
} surroundings;

static void spread_points(const bakery *state, uint32_t index, float share, surroundings *around)
{
    const uint32_t *first = &state->corners.first[index];
    uint64_t corner_count = first[1] - first[0];
    uint32_t face_count = corner_count < POINTS ? (uint32_t)corner_count : POINTS;
    for (uint32_t i = 0; i < face_count; i++) {
        pk_face face = pk_face_at(state->mesh,
                                  state->corners.members[first[0] + i * corner_count / face_count]);
        face.corner = pk_add(face.corner, pk_scale(face.normal, pk_ray_clearance(state->tree)));
        pk_hemisphere side = pk_make_hemisphere(face.normal);
        for (uint32_t number = i; number < POINTS; number += face_count) {
            around->points[number] = pk_spread_point(number, &face, share);
            around->sides[number] = side;
        }
    }
}

static bool meets_a_back_first(const bakery *state, pk_ray ray)
{
    ray.meets_backs = true;
    uint32_t met = pk_first_face_met(state->tree, &ray);
    return met != PK_NONE && pk_dot(pk_face_at(state->mesh, 3 * met).normal, ray.direction) > 0;
}

/* A bit for each point that is inside a solid, where there are only backs all round. Under a sheet,
 * the low rays find none. Bundles clear most points, and a few single rays judge the rest. */
static uint32_t find_buried_points(const pk_job *job, const bakery *state,
                                   const surroundings *around)
{
    static const pk_vec3 ways[] = {{0, 0, 1}, {0.96f, 0, 0.28f}, {-0.96f, 0, 0.28f}};
    uint32_t covered = ALL_POINTS;
    pk_ray rays[PK_COUNT(ways)][POINTS];
    for (size_t way = 0; way < PK_COUNT(ways) && covered; way++) {
        for (uint32_t i = 0; i < POINTS; i++)
            rays[way][i] = (pk_ray){.origin = around->points[i],
                                    .direction = pk_turn_to(&around->sides[i], ways[way]),
                                    .length = INFINITY};
        covered &= ~pk_find_open_rays(job, state->tree, rays[way], POINTS);
    }
    for (uint32_t way = 0, left = covered; way < PK_COUNT(ways) && covered; way++) {
        if (!meets_a_back_first(state, rays[way][__builtin_ctz(left)]))
            return 0;
        left = left & (left - 1) ? left & (left - 1) : covered;
    }
    return covered;
}

/* The darkness inside a wall must not spread over the floor that it stands on. */
static void find_surroundings(const pk_job *job, const bakery *state, uint32_t index,
                              surroundings *around)
{
    spread_points(state, index, sampled_share, around);
    uint32_t buried = find_buried_points(job, state, around);
    if (buried == ALL_POINTS) {
        spread_points(state, index, 1, around);
        buried = find_buried_points(job, state, around);
    }
    around->count = 0;
    for (uint32_t i = 0; i < POINTS; i++)
        if (buried == ALL_POINTS || !(buried >> i & 1)) {
            around->points[around->count] = around->points[i];
            around->sides[around->count++] = around->sides[i];
        }
}

/* Every site has the same rays, so that like places come out alike. */
static float share_of_sky(const pk_job *job, const bakery *state, const surroundings *around)
{
    pk_ray rays[SKY_RAYS];
    for (uint32_t i = 0; i < SKY_RAYS; i++)
        rays[i] =
            (pk_ray){.origin = around->points[i % around->count],
                     .direction = pk_turn_to(&around->sides[i % around->count], state->sky[i]),
                     .length = state->occlusion_metres,
                     .meets_backs = true};
    int open = 0;
    for (uint32_t first = 0; first < SKY_RAYS; first += PK_BUNDLE_RAYS)
        open +=
            __builtin_popcount(pk_find_open_rays(job, state->tree, &rays[first], PK_BUNDLE_RAYS));
    return (float)open / SKY_RAYS;
}

/* A dim lamp gets fewer rays. */
static float share_of_lamp(const pk_job *job, const bakery *state, const surroundings *around,
                           const pk_lamp *lamp, float brightness)
{
    uint32_t count =
        pk_min(pk_max(pk_round(4 * POINTS * pk_minf(brightness, 1)), 2), (int)around->count);
    pk_ray rays[POINTS];
    for (uint32_t i = 0; i < count; i++)
        rays[i] = ray_to(lamp, around->points[i]);
    return (float)__builtin_popcount(pk_find_open_rays(job, state->tree, rays, count)) /
           (float)count;
}

static pk_color light_site(const pk_job *job, const bakery *state, uint32_t index)
{
    /* Walls give back some of the light that they keep out. */
    static const float bounced = 0.3f, faintest = 0.002f;
    surroundings around;
    find_surroundings(job, state, index, &around);
    pk_vec3 sum =
        pk_scale(state->ambient, bounced + (1 - bounced) * share_of_sky(job, state, &around));
    for (uint32_t i = 0; i < state->lamps.count; i++) {
        const pk_lamp *lamp = &state->lamps.items[i];
        pk_vec3 light = pk_scale(state->lamp_colors[i], strength_at(lamp, state->sites[index]));
        float brightness = pk_maxf(light.x, pk_maxf(light.y, light.z));
        if (brightness > faintest)
            sum =
                pk_add(sum, pk_scale(light, share_of_lamp(job, state, &around, lamp, brightness)));
    }
    return (pk_color){pk_srgb_to_linear(pk_minf(sum.x, 1)), pk_srgb_to_linear(pk_minf(sum.y, 1)),
                      pk_srgb_to_linear(pk_minf(sum.z, 1)), 1};
}

static void light_sites(pk_job *job, void *context, uint32_t task)
{
    const bakery *state = context;
    uint32_t end = (task + 1) * SITES_PER_TASK;
    for (uint32_t i = task * SITES_PER_TASK; i < end && i < state->site_count; i++)
        if (state->corners.first[i + 1] > state->corners.first[i])
            state->light[i] = light_site(job, state, i);
}

static bool is_lit(const pk_scene *scene, uint32_t corner)
{
    return scene->materials.items[scene->meshes.items[0].materials[corner / 3]].lit;
}

/* Gives unlit faces their own copies of the vertices that they share with lit ones. Returns which
 * vertices are lit. */
static const bool *part_unlit_vertices(pk_arena *arena, pk_arena *scratch, pk_scene *scene)
{
    pk_mesh *mesh = &scene->meshes.items[0];
    uint32_t corner_count = 3 * mesh->triangle_count, shared_count = 0;
    bool *lit = PK_NEW(scratch, bool, 2 * (size_t)mesh->vertex_count);
    for (uint32_t corner = 0; corner < corner_count; corner++)
        lit[mesh->indices[corner]] |= is_lit(scene, corner);
    for (uint32_t corner = 0; corner < corner_count; corner++)
        shared_count += lit[mesh->indices[corner]] && !is_lit(scene, corner);
    if (!shared_count)
        return lit;
    uint32_t *copies = PK_NEW(scratch, uint32_t, mesh->vertex_count);
    *mesh = pk_copy_with_room(arena, mesh, shared_count);
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        uint32_t vertex = mesh->indices[corner];
        if (!lit[vertex] || is_lit(scene, corner))
            continue;
        if (!copies[vertex])
            copies[vertex] = pk_add_vertex_between(mesh, vertex, vertex, 0.5f);
        mesh->indices[corner] = copies[vertex];
    }
    return lit;
}

/* Returns each vertex's site. */
static const uint32_t *find_sites(pk_arena *arena, const pk_scene *scene, bakery *state)
{
    const pk_mesh *mesh = state->mesh;
    site *sites = PK_NEW(arena, site, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        sites[i] = (site){mesh->positions[i], mesh->normals[i]};
    uint32_t *numbers = PK_NEW(arena, uint32_t, mesh->vertex_count);
    state->site_count = pk_weld(arena, sites, mesh->vertex_count, sizeof *sites, numbers);
    state->sites = sites;
    uint32_t corner_count = 3 * mesh->triangle_count, *keys = PK_NEW(arena, uint32_t, corner_count);
    for (uint32_t corner = 0; corner < corner_count; corner++)
        keys[corner] = is_lit(scene, corner) ? numbers[mesh->indices[corner]] : state->site_count;
    state->corners = pk_group_by(arena, keys, corner_count, state->site_count + 1);
    return numbers;
}

void pk_bake_light(pk_job *job, pk_scene *scene)
{
    pk_arena scratch = pk_scratch(&job->arena);
    const bool *lit = part_unlit_vertices(&job->arena, &scratch, scene);
    pk_mesh *mesh = &scene->meshes.items[0];
    bakery state = {.mesh = mesh,
                    .tree = pk_build_opaque_ray_tree(&scratch, scene),
                    .occlusion_metres = occlusion_reach * pk_longest_side(pk_model_bounds(scene))};
    choose_lights(job, scene, &state);
    state.sky = pk_spread_directions(&scratch, SKY_RAYS);
    const uint32_t *sites = find_sites(&scratch, scene, &state);
    state.light = PK_NEW(&scratch, pk_color, state.site_count);
    pk_parallel_for(job, state.site_count / SITES_PER_TASK + 1, light_sites, &state);

    pk_color *colors = PK_NEW(&job->arena, pk_color, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        colors[i] = pk_modulate(mesh->colors ? mesh->colors[i] : PK_WHITE,
                                lit[i] ? state.light[sites[i]] : PK_WHITE);
    mesh->colors = colors;
    if (!memchr(lit, true, mesh->vertex_count))
        pk_note(job, "--bake-light changes nothing, as every material is unlit already");
    else if (scene->rig.bones.count)
        pk_note(job, "the light is baked in the bind pose, and its shadows move with the model");
    for (uint32_t i = 0; i < scene->materials.count; i++)
        scene->materials.items[i].lit = false;
    pk_release(&scratch);
}
