#include "animation/hulls.h"

static pk_bounds *bound_in_bone_space(pk_arena *arena, const pk_rig *rig, const pk_mesh *mesh)
{
    const float slot_share = 0.03f;
    float half = slot_share * rig->size_metres;
    pk_bounds *boxes = PK_NEW(arena, pk_bounds, rig->bones.count);
    for (uint32_t i = 0; i < rig->bones.count; i++)
        boxes[i] = i < rig->skinning_count ? PK_EMPTY_BOUNDS
                                           : (pk_bounds){{-half, -half, -half}, {half, half, half}};
    const pk_influence *influence = mesh->influences;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        for (uint32_t i = 0; i < mesh->influences_per_vertex; i++, influence++)
            if (influence->weight > 0)
                pk_enclose(&boxes[influence->joint],
                           pk_transform_point(&rig->bones.items[influence->joint].inverse_bind,
                                              mesh->positions[vertex]));
    return boxes;
}

static pk_vec3 absolute(pk_vec3 v)
{
    return (pk_vec3){fabsf(v.x), fabsf(v.y), fabsf(v.z)};
}

static pk_hull make_hull(const pk_bone *bone, pk_bounds box)
{
    if (box.min.x > box.max.x || !pk_invert(&bone->inverse_bind, &(pk_mat4){0}))
        return (pk_hull){.is_empty = true, .parent = bone->parent};
    pk_vec3 centre = pk_centre(box), half = pk_subtract(box.max, centre);
    return (pk_hull){.parent = bone->parent,
                     .centre = centre,
                     .half = half,
                     .reach_metres = pk_length(pk_add(absolute(centre), half))};
}

pk_hull *pk_make_hulls(pk_arena *arena, const pk_rig *rig, const pk_mesh *mesh)
{
    const pk_bounds *boxes = bound_in_bone_space(arena, rig, mesh);
    pk_hull *hulls = PK_NEW(arena, pk_hull, rig->bones.count);
    for (uint32_t i = 0; i < rig->bones.count; i++)
        hulls[i] = make_hull(&rig->bones.items[i], boxes[i]);
    for (uint32_t i = rig->bones.count; i-- > 0;) {
        const pk_bone *bone = &rig->bones.items[i];
        if (bone->parent != PK_NONE)
            hulls[bone->parent].reach_metres =
                pk_maxf(hulls[bone->parent].reach_metres,
                        pk_length(bone->rest.translation) + hulls[i].reach_metres);
    }
    return hulls;
}
