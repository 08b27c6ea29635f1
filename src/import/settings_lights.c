#include "import/settings_lights.h"

#include "base/fields.h"

#define LAMP(member) .offset = offsetof(pk_lamp, member)

static const pk_field lamp_fields[] = {
    {"type", PK_FIELD_CHOICE, LAMP(kind), "directional|point|spot"},
    {"color", PK_FIELD_COLOR, LAMP(color)},
    {"position", PK_FIELD_VECTOR, LAMP(position)},
    {"direction", PK_FIELD_VECTOR, LAMP(direction)},
    {"reach", PK_FIELD_REAL, LAMP(reach), .low = 1e-6, .high = 1e9},
    {"cone", PK_FIELD_REAL, LAMP(cone_degrees), .low = 1, .high = 90},
    {0},
};

static bool read_lamp(pk_job *job, const pk_tree *object, pk_lamps *lamps)
{
    const char *label = pk_format(&job->arena, "\"lights\", light %u", lamps->count + 1);
    if (object->kind != PK_TREE_MAP)
        return pk_fail(job, "%s takes an object", label);
    bool has_position = pk_find_child(object, "position");
    bool has_direction = pk_find_child(object, "direction");
    pk_lamp lamp = {.kind = !has_position   ? PK_LIGHT_DIRECTIONAL
                            : has_direction ? PK_LIGHT_SPOT
                                            : PK_LIGHT_POINT,
                    .color = PK_WHITE,
                    .cone_degrees = 45};
    if (!pk_set_fields_from_tree(job, label, lamp_fields, object, &lamp))
        return false;
    if (lamp.kind != PK_LIGHT_POINT && pk_is_zero(lamp.direction))
        return pk_fail(job, "%s needs a \"direction\" that is not zero", label);
    if (lamp.kind != PK_LIGHT_DIRECTIONAL && !has_position)
        return pk_fail(job, "%s needs a \"position\"", label);
    PK_PUSH(&job->arena, lamps, lamp);
    return true;
}

bool pk_read_light_settings(pk_job *job, const pk_tree *settings, pk_stated_lighting *lighting)
{
    static const pk_field ambient_field = {"ambient", PK_FIELD_COLOR,
                                           offsetof(pk_stated_lighting, ambient)};
    const pk_tree *ambient = pk_find_child(settings, "ambient");
    const pk_tree *lights = pk_find_child(settings, "lights");
    *lighting = (pk_stated_lighting){.has_lamps = lights, .has_ambient = ambient};
    if (ambient && !pk_set_field_from_tree(job, "\"ambient\"", &ambient_field, ambient, lighting))
        return false;
    if (lights && lights->kind != PK_TREE_LIST)
        return pk_fail(job, "\"lights\" takes a list, with an object for each light");
    for (const pk_tree *light = lights ? lights->first : NULL; light; light = light->next)
        if (!read_lamp(job, light, &lighting->lamps))
            return false;
    return true;
}
