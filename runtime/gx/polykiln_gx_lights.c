/* Lights: from the game or the block to view space, and from there to the hardware. */
#include "polykiln_gx_private.h"

/* Returns the length that the vector had. Zero stays zero. */
static float normalise(float vector[3])
{
    float length = pk_square_root(pk_gx_dot(vector, vector));
    for (int axis = 0; axis < 3 && length > 0; axis++)
        vector[axis] /= length;
    return length;
}

void pk_gx_use_lights(pk_gx_lighting *lighting, GXColor ambient, const pk_gx_light *lights,
                      int count, Mtx view)
{
    lighting->ambient = ambient;
    lighting->count = count < 0 ? 0 : count < PK_GX_MAX_LIGHTS ? count : PK_GX_MAX_LIGHTS;
    for (int i = 0; i < lighting->count; i++) {
        pk_gx_light light = lights[i];
        for (int axis = 0; axis < 3; axis++) {
            light.position[axis] = pk_gx_dot(view[axis], lights[i].position) + view[axis][3];
            light.direction[axis] = pk_gx_dot(view[axis], lights[i].direction);
        }
        normalise(light.direction);
        light.reach *= pk_square_root(pk_gx_square_scale(view));
        lighting->lights[i] = light;
    }
}

void pk_gx_use_model_lights(pk_gx_lighting *lighting, const pk_gx_model *model, Mtx model_view)
{
    Mtx identity = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    if (!model->block) {
        pk_gx_use_lights(lighting, (GXColor){0, 0, 0, 0}, NULL, 0, identity);
        return;
    }
    const pk_gx_model_record *whole = pk_gx_table(model, PK_GX_MODEL);
    const pk_gx_light_record *records = pk_gx_table(model, PK_GX_LIGHTS);
    int count = (int)(pk_gx_table_bytes(model, PK_GX_LIGHTS) / sizeof *records);
    for (int i = 0; i < count && i < PK_GX_MAX_LIGHTS; i++) {
        const pk_gx_light_record *record = &records[i];
        pk_gx_light *light = &lighting->lights[i];
        light->kind = (pk_gx_light_kind)record->kind;
        light->color = (GXColor){record->color[0], record->color[1], record->color[2], 255};
        light->reach = pk_read_float(record->reach);
        light->cone_cosine = pk_read_float(record->cone_cosine);
        for (int axis = 0; axis < 3; axis++) {
            light->position[axis] = pk_read_float(record->position[axis]);
            light->direction[axis] = pk_read_float(record->direction[axis]);
        }
    }
    pk_gx_use_lights(lighting, pk_gx_read_color(whole->ambient), lighting->lights, count,
                     whole->lights_follow_camera ? identity : model_view);
}

/* GX knows only lights that have a place, so a sun is one that is very far away. */
static void place_far_away(GXLightObj *object, const float direction[3])
{
    const float distance = 1e12f;
    GX_InitLightPos(object, -direction[0] * distance, -direction[1] * distance,
                    -direction[2] * distance);
}

/* GX scales a light by a quadratic in the cosine off its axis, over a quadratic in the distance. */
typedef struct falloff {
    float angle[2], distance[3];
} falloff;

static falloff falloff_of(const pk_gx_light *light)
{
    falloff terms = {{1, 0}, {1, 0, 0}};
    if (light->kind == PK_GX_SPOT) {
        terms.angle[1] = 1 / (1 - light->cone_cosine);
        terms.angle[0] = -light->cone_cosine * terms.angle[1];
    }
    if (light->kind != PK_GX_DIRECTIONAL && light->reach > 0) {
        terms.distance[0] = 0.5f;
        terms.distance[2] = 0.5f / (light->reach * light->reach);
    }
    return terms;
}

static void load_diffuse_light(const pk_gx_light *light, int number)
{
    GXLightObj object;
    falloff terms = falloff_of(light);
    GX_InitLightColor(&object, light->color);
    GX_InitLightAttn(&object, terms.angle[0], terms.angle[1], 0, terms.distance[0],
                     terms.distance[1], terms.distance[2]);
    GX_InitLightDir(&object, light->direction[0], light->direction[1], light->direction[2]);
    if (light->kind == PK_GX_DIRECTIONAL)
        place_far_away(&object, light->direction);
    else
        GX_InitLightPos(&object, light->position[0], light->position[1], light->position[2]);
    GX_LoadLightObj(&object, GX_LIGHT0 << number);
}

/* A highlight comes from a direction alone, so a lamp is taken as it shines on `centre`. With x
 * the cosine from the normal to the half vector, GX gives x^2 / (n/2 + (1 - n/2) x^2), which falls
 * off as x^n does. */
static void load_highlight(const pk_gx_light *light, int number, const float centre[3],
                           float shininess)
{
    float way[3], strength = 1;
    for (int axis = 0; axis < 3; axis++)
        way[axis] = light->kind == PK_GX_DIRECTIONAL ? light->direction[axis]
                                                     : centre[axis] - light->position[axis];
    float distance = normalise(way);
    if (light->kind != PK_GX_DIRECTIONAL) {
        falloff terms = falloff_of(light);
        strength =
            pk_greater(terms.angle[0] + terms.angle[1] * pk_gx_dot(way, light->direction), 0) /
            (terms.distance[0] + terms.distance[2] * distance * distance);
    }
    float from_half[3] = {way[0], way[1], way[2] - 1};
    normalise(from_half);

    GXLightObj object;
    GX_InitLightColor(&object, light->color);
    GX_InitLightAttn(&object, 0, 0, strength, shininess / 2, 0, 1 - shininess / 2);
    GX_InitLightDir(&object, from_half[0], from_half[1], from_half[2]);
    place_far_away(&object, way);
    GX_LoadLightObj(&object, GX_LIGHT0 << number);
}

void pk_gx_load_lights(const pk_gx_lighting *lighting)
{
    for (int i = 0; i < lighting->count; i++)
        load_diffuse_light(&lighting->lights[i], i);
}

u8 pk_gx_load_highlights(const pk_gx_lighting *lighting, const float centre[3], float shininess)
{
    int count = lighting->count;
    u8 lights = GX_LIGHTNULL;
    for (int i = 0; i < count && count + i < PK_GX_MAX_LIGHTS; i++) {
        load_highlight(&lighting->lights[i], count + i, centre, shininess);
        lights |= GX_LIGHT0 << (count + i);
    }
    return lights;
}
