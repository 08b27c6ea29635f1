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
    pk_mat4 bind;
    if (box.min.x > box.max.x || !pk_invert(&bone->inverse_bind, &bind))
        return (pk_hull){.is_empty = true};
    pk_vec3 centre = pk_centre(box), half = pk_subtract(box.max, centre);
    return (pk_hull){
        .centre = pk_transform_point(&bind, centre),
        .half_sides = {pk_transform_direction(&bind, (pk_vec3){half.x, 0, 0}),
                       pk_transform_direction(&bind, (pk_vec3){0, half.y, 0}),
                       pk_transform_direction(&bind, (pk_vec3){0, 0, half.z})},
        .reach_metres = pk_length(pk_add(absolute(centre), half)),
    };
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

static pk_vec3 turn(const pk_matrix *matrix, pk_vec3 v)
{
    const float(*m)[4] = matrix->rows;
    return (pk_vec3){m[0][0] * v.x + m[0][1] * v.y + m[0][2] * v.z,
                     m[1][0] * v.x + m[1][1] * v.y + m[1][2] * v.z,
                     m[2][0] * v.x + m[2][1] * v.y + m[2][2] * v.z};
}

/* The greatest squared length of a corner of the transformed hull. */
static float farthest_corner(const pk_hull *hull, const pk_matrix *matrix)
{
    pk_vec3 centre = pk_apply_matrix(matrix, hull->centre), x = turn(matrix, hull->half_sides[0]);
    pk_vec3 y = turn(matrix, hull->half_sides[1]), z = turn(matrix, hull->half_sides[2]);
    pk_vec3 left = pk_subtract(centre, x), right = pk_add(centre, x);
    pk_vec3 edges[4] = {pk_add(left, y), pk_subtract(left, y), pk_add(right, y),
                        pk_subtract(right, y)};
    float most = 0;
    for (int i = 0; i < 4; i++)
        most = pk_maxf(most, pk_dot(edges[i], edges[i]) + 2 * fabsf(pk_dot(edges[i], z)));
    return most + pk_dot(z, z);
}

float pk_hull_distance(const pk_hull *hulls, uint32_t count, const pk_matrix *a, const pk_matrix *b)
{
    float most = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (hulls[i].is_empty)
            continue;
        pk_matrix difference;
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                difference.rows[row][column] = a[i].rows[row][column] - b[i].rows[row][column];
        float squared = farthest_corner(&hulls[i], &difference);
        if (!isfinite(squared))
            return INFINITY;
        most = pk_maxf(most, squared);
    }
    return sqrtf(most);
}

void pk_enclose_hulls(pk_bounds *bounds, const pk_hull *hulls, uint32_t count,
                      const pk_matrix *matrices)
{
    for (uint32_t i = 0; i < count; i++) {
        if (hulls[i].is_empty)
            continue;
        pk_vec3 centre = pk_apply_matrix(&matrices[i], hulls[i].centre), half = {0};
        for (int axis = 0; axis < 3; axis++)
            half = pk_add(half, absolute(turn(&matrices[i], hulls[i].half_sides[axis])));
        pk_enclose(bounds, pk_add(centre, half));
        pk_enclose(bounds, pk_subtract(centre, half));
    }
}
