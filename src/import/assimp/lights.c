#include "import/assimp/convert.h"

/* Assimp multiplies the intensity into the colour; the brightest channel is taken back out. */
static pk_light read_light(const pk_conversion *conversion, const struct aiLight *source)
{
    struct aiColor3D color = source->mColorDiffuse;
    float intensity = pk_maxf(color.r, pk_maxf(color.g, color.b));
    float divisor = intensity > 0 ? intensity : 1;
    pk_light light = {
        .name = source->mName.data,
        .kind = source->mType == aiLightSource_DIRECTIONAL ? PK_LIGHT_DIRECTIONAL
                : source->mType == aiLightSource_SPOT      ? PK_LIGHT_SPOT
                                                           : PK_LIGHT_POINT,
        .color = pk_color_from(
            (struct aiColor4D){color.r / divisor, color.g / divisor, color.b / divisor, 1},
            conversion->traits & PK_LINEAR_MATERIALS),
        .intensity = pk_maxf(intensity, 0),
    };
    if (light.kind == PK_LIGHT_SPOT) {
        /* Assimp's angles span the whole cone, and ours run from its axis. */
        light.outer_cone_radians = pk_clampf(source->mAngleOuterCone / 2, 0, (float)PK_PI / 2);
        light.inner_cone_radians =
            pk_clampf(source->mAngleInnerCone / 2, 0, light.outer_cone_radians);
    }
    return light;
}

/* The shortest turn that points -Z along `direction`. */
static pk_quat aim(pk_vec3 direction)
{
    direction = pk_normalize(direction);
    pk_vec3 half = pk_normalize((pk_vec3){direction.x, direction.y, direction.z - 1});
    return pk_is_zero(half) ? (pk_quat){0, 1, 0, 0} : (pk_quat){half.y, -half.x, 0, -half.z};
}

void pk_convert_lights(pk_conversion *conversion)
{
    pk_scene *scene = conversion->scene;
    for (uint32_t i = 0; i < conversion->source->mNumLights; i++) {
        const struct aiLight *source = conversion->source->mLights[i];
        uint32_t owner = pk_node_named(conversion, &source->mName);
        if (owner == PK_NONE || source->mType == aiLightSource_AMBIENT ||
            source->mType == aiLightSource_UNDEFINED)
            continue;
        pk_light light = read_light(conversion, source);

        /* Assimp's lights have a place and a direction within their node, which takes a child. */
        pk_node holder = pk_default_node(light.name);
        holder.parent = owner;
        holder.transform.translation = pk_vector_from(source->mPosition);
        if (light.kind != PK_LIGHT_POINT)
            holder.transform.rotation = aim(pk_vector_from(source->mDirection));
        holder.local = pk_compose(&holder.transform);
        if (!pk_is_zero(holder.transform.translation) || holder.transform.rotation.w != 1) {
            owner = scene->nodes.count;
            PK_PUSH(conversion->arena, &scene->nodes, holder);
        }
        scene->nodes.items[owner].light = scene->lights.count;
        PK_PUSH(conversion->arena, &scene->lights, light);
    }
}
