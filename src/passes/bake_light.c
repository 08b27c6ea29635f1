/* Light adds up in sRGB, as on the consoles, so an open face keeps the colour that it had when lit.
 * A vertex stands for the faces around it, and takes the mean over their near halves: its own point
 * often lies in a crease or inside a wall. */
#include "passes/bake_light.h"

#include "base/parallel.h"
#include "passes/lamps.h"
#include "passes/rays.h"
#include "passes/split_edges.h"
#include "runtime/common/camera.h"

enum { SITES_PER_TASK = 256, SKY_RAYS = 96, SHADOW_RAYS = 24, MOST_LAMPS = 256 };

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
    pk_color ambient;
    float occlusion_metres;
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

static void choose_lights(pk_job *job, const pk_scene *scene, bakery *state)
{
    const pk_stated_lighting *stated = &scene->lighting;
    state->ambient =
        stated->has_ambient ? stated->ambient : pk_rgba_to_color((pk_rgba)PK_AMBIENT_COLOR);
    state->lamps = stated->has_lamps ? stated->lamps : pk_expose_lights(job, scene, MOST_LAMPS);
    if (!stated->has_lamps && !state->lamps.count)
        PK_PUSH(&job->arena, &state->lamps, default_sun());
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

/* The share of rays from around a site that reach a lamp, or without one the open air. */
static float openness(const bakery *state, uint32_t index, const pk_lamp *lamp)
{
    const uint32_t *first = &state->corners.first[index];
    uint32_t count = lamp ? SHADOW_RAYS : SKY_RAYS, corner_count = first[1] - first[0], open = 0;
    pk_random random = {0}; /* the same for all, so that like places come out alike */
    pk_face face = {0};
    for (uint32_t i = 0, previous = PK_NONE; i < count; i++) {
        uint32_t member = first[0] + (uint32_t)((uint64_t)i * corner_count / count);
        if (member != previous)
            face = pk_face_at(state->mesh, state->corners.members[member]);
        previous = member;
        pk_vec3 point = pk_add(pk_random_point(&random, &face, sampled_share),
                               pk_scale(face.normal, pk_ray_clearance(state->tree)));
        pk_ray ray = lamp ? ray_to(lamp, point)
                          : (pk_ray){point, pk_random_direction(&random, face.normal),
                                     state->occlusion_metres, .meets_backs = true};
        open += !pk_is_blocked(state->tree, &ray);
    }
    return (float)open / (float)count;
}

static pk_vec3 in_srgb(pk_color color, float factor)
{
    pk_vec3 encoded = {pk_linear_to_srgb(color.r), pk_linear_to_srgb(color.g),
                       pk_linear_to_srgb(color.b)};
    return pk_scale(encoded, factor);
}

static pk_color light_site(const bakery *state, uint32_t index)
{
    /* Walls give back some of the light that they keep out. */
    static const float bounced = 0.3f, faintest = 0.002f;
    pk_vec3 sum = in_srgb(state->ambient, bounced + (1 - bounced) * openness(state, index, NULL));
    for (uint32_t i = 0; i < state->lamps.count; i++) {
        const pk_lamp *lamp = &state->lamps.items[i];
        float strength = strength_at(lamp, state->sites[index]);
        if (strength > faintest)
            sum = pk_add(sum, in_srgb(lamp->color, strength * openness(state, index, lamp)));
    }
    return (pk_color){pk_srgb_to_linear(pk_minf(sum.x, 1)), pk_srgb_to_linear(pk_minf(sum.y, 1)),
                      pk_srgb_to_linear(pk_minf(sum.z, 1)), 1};
}

static void light_sites(pk_job *job, void *context, uint32_t task)
{
    (void)job;
    const bakery *state = context;
    uint32_t end = (task + 1) * SITES_PER_TASK;
    for (uint32_t i = task * SITES_PER_TASK; i < end && i < state->site_count; i++)
        if (state->corners.first[i + 1] > state->corners.first[i])
            state->light[i] = light_site(state, i);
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
