#include "gx/compile/lights.h"

#include "passes/lamps.h"
#include "runtime/common/camera.h"

static pk_gx_light_record lower_lamp(const pk_lamp *lamp)
{
    static const uint8_t kinds[] = {[PK_LIGHT_DIRECTIONAL] = PK_GX_DIRECTIONAL,
                                    [PK_LIGHT_POINT] = PK_GX_POINT,
                                    [PK_LIGHT_SPOT] = PK_GX_SPOT};
    pk_rgba color = pk_color_to_rgba(lamp->color);
    pk_gx_light_record record = {.kind = kinds[lamp->kind], .color = {color.r, color.g, color.b}};
    pk_store_vector(record.position, lamp->position);
    pk_store_vector(record.direction, pk_normalize(lamp->direction));
    pk_store_float(record.reach, lamp->reach);
    pk_store_float(record.cone_cosine, pk_cosine(pk_maxf(lamp->cone_degrees, 1)));
    return record;
}

bool pk_gx_lower_lights(pk_job *job, const pk_scene *scene, pk_gx_lights *lights)
{
    const pk_stated_lighting *stated = &scene->lighting;
    if (stated->lamps.count > PK_GX_MAX_LIGHTS)
        return pk_fail(job, "the setting \"lights\" has %u lights, and the hardware has %d",
                       stated->lamps.count, PK_GX_MAX_LIGHTS);
    pk_lamps lamps =
        stated->has_lamps ? stated->lamps : pk_expose_lights(job, scene, PK_GX_MAX_LIGHTS);
    pk_lamp sun = {.kind = PK_LIGHT_DIRECTIONAL,
                   .color = pk_rgba_to_color((pk_rgba)PK_SUN_COLOR),
                   .direction = PK_SUN_DIRECTION};
    *lights = (pk_gx_lights){
        .ambient =
            stated->has_ambient ? pk_color_to_rgba(stated->ambient) : (pk_rgba)PK_AMBIENT_COLOR,
        .follow_camera = !stated->has_lamps && !lamps.count,
    };
    if (lights->follow_camera)
        lights->records[lights->count++] = lower_lamp(&sun);
    for (uint32_t i = 0; i < lamps.count; i++)
        lights->records[lights->count++] = lower_lamp(&lamps.items[i]);
    return true;
}
