#include "passes/lamps.h"

#include "base/float_key.h"
#include "passes/pose.h"

enum { MOST_SAMPLES = 128 };

/* Of a lamp that is alone, in sRGB; with the ambient light it makes white. */
static const float full_brightness = 0.72f;

/* The distance within which the nearest quarter of the model lies. */
static float find_reach(const pk_arena *arena, const pk_mesh *mesh, pk_vec3 position)
{
    uint64_t keys[MOST_SAMPLES];
    uint32_t count = mesh->vertex_count < MOST_SAMPLES ? mesh->vertex_count : MOST_SAMPLES;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t vertex = (uint32_t)((uint64_t)i * mesh->vertex_count / count);
        keys[i] = pk_float_key(pk_length(pk_subtract(mesh->positions[vertex], position)), vertex);
    }
    pk_sort_keys(arena, keys, count);
    float reach = 0;
    for (uint32_t i = count / 4; i < count && reach == 0; i++)
        reach = pk_length(pk_subtract(mesh->positions[(uint32_t)keys[i]], position));
    return reach;
}

static pk_color scale_color(pk_color color, float factor)
{
    return (pk_color){color.r * factor, color.g * factor, color.b * factor, 1};
}

static float strength_of(const pk_lamp *lamp)
{
    return pk_maxf(lamp->color.r, pk_maxf(lamp->color.g, lamp->color.b));
}

/* Its colour is the illuminance at its reach, in lux. */
static pk_lamp place_light(const pk_arena *arena, const pk_mesh *mesh, const pk_light *light,
                           const pk_mat4 *world)
{
    pk_lamp lamp = {.kind = light->kind,
                    .color = scale_color(light->color, light->intensity),
                    .position = pk_transform_point(world, (pk_vec3){0, 0, 0}),
                    .direction = pk_transform_direction(world, (pk_vec3){0, 0, -1}),
                    .cone_degrees = light->outer_cone_radians * (float)(180 / PK_PI)};
    if (light->kind != PK_LIGHT_DIRECTIONAL) {
        lamp.reach = find_reach(arena, mesh, lamp.position);
        if (light->range > 0) /* by there it has faded to a fifth */
            lamp.reach = pk_minf(lamp.reach, light->range / 3);
        lamp.color = scale_color(lamp.color, 1 / (lamp.reach * lamp.reach));
    }
    return lamp;
}

/* Consoles add lights up in sRGB. At most about half of several lamps face any one surface. */
static void expose(pk_lamps lamps)
{
    float strongest = strength_of(&lamps.items[0]), sum = 0;
    for (uint32_t i = 0; i < lamps.count; i++)
        sum += pk_linear_to_srgb(strength_of(&lamps.items[i]) / strongest);
    float exposure = pk_srgb_to_linear(full_brightness / pk_maxf(1, (1 + sum) / 3));
    for (uint32_t i = 0; i < lamps.count; i++)
        lamps.items[i].color = scale_color(lamps.items[i].color, exposure / strongest);
}

pk_lamps pk_expose_lights(pk_job *job, const pk_scene *scene, uint32_t most)
{
    pk_lamps all = {0}, kept = {0};
    if (!scene->lights.count)
        return kept;
    const pk_mat4 *worlds = pk_world_matrices(&job->arena, scene);
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        uint32_t light = scene->nodes.items[i].light;
        if (light == PK_NONE)
            continue;
        pk_lamp lamp = place_light(&job->arena, &scene->meshes.items[0],
                                   &scene->lights.items[light], &worlds[i]);
        if (isnormal(strength_of(&lamp)) && strength_of(&lamp) > 0 && pk_is_finite(lamp.position))
            PK_PUSH(&job->arena, &all, lamp);
    }
    uint64_t *keys = PK_NEW(&job->arena, uint64_t, all.count);
    for (uint32_t i = 0; i < all.count; i++)
        keys[i] = pk_float_key(1 / strength_of(&all.items[i]), i);
    pk_sort_keys(&job->arena, keys, all.count);
    for (uint32_t i = 0; i < all.count && i < most; i++)
        PK_PUSH(&job->arena, &kept, all.items[(uint32_t)keys[i]]);
    if (all.count > most)
        pk_note(job,
                "of the file's %u lights the strongest %u are kept, as the hardware has no more; "
                "\"lights\" in the settings replaces them",
                all.count, most);
    if (kept.count)
        expose(kept);
    return kept;
}
