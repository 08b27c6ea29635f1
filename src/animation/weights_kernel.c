#include "animation/weights_kernel.h"

#include "base/vector.h"

typedef struct points {
    pk_floats axes[3];
} points;

/* Adds where a bone takes a position, in the poses from `first`, times a weight. */
PK_INLINE points add_posed(points sum, const pk_posed_bones *poses, uint32_t first, uint32_t bone,
                           pk_vec3 position, float weight)
{
    size_t stride = poses->count;
    for (int axis = 0; axis < 3; axis++) {
        const float *row = poses->elements + (12 * bone + 4 * axis) * stride + first;
        sum.axes[axis] +=
            weight *
            (pk_load_floats(row) * position.x + pk_load_floats(row + stride) * position.y +
             pk_load_floats(row + 2 * stride) * position.z + pk_load_floats(row + 3 * stride));
    }
    return sum;
}

PK_INLINE points negated_exact(const pk_posed_bones *poses, uint32_t first, pk_skinned_point point)
{
    points sum = {0};
    for (uint32_t i = 0; i < point.influence_count; i++)
        if (point.influences[i].weight > 0)
            sum = add_posed(sum, poses, first, point.influences[i].joint, point.position,
                            -point.influences[i].weight);
    return sum;
}

PK_INLINE pk_floats dot(points a, points b)
{
    return a.axes[0] * b.axes[0] + a.axes[1] * b.axes[1] + a.axes[2] * b.axes[2];
}

/* Sums are kept for a whole group of poses, so that they round alike at any width. */
void PK_KERNEL(pk_compare_bones)(const pk_posed_bones *poses, pk_skinned_point point,
                                 pk_place *place)
{
    float sums[PK_BLEND_BONES][PK_BLEND_BONES][PK_POSE_GROUP] = {0};
    for (uint32_t first = 0; first < poses->count; first += PK_LANES) {
        points exact = negated_exact(poses, first, point), errors[PK_BLEND_BONES];
        for (uint32_t i = 0; i < place->bone_count; i++) {
            errors[i] = add_posed(exact, poses, first, place->bones[i], point.position, 1);
            for (uint32_t k = 0; k <= i; k++) {
                float *sum = sums[i][k] + first % PK_POSE_GROUP;
                pk_store_floats(sum, pk_load_floats(sum) + dot(errors[i], errors[k]));
            }
        }
    }
    for (uint32_t i = 0; i < place->bone_count; i++) {
        for (uint32_t k = 0; k <= i; k++) {
            float total = 0;
            for (int lane = 0; lane < PK_POSE_GROUP; lane++)
                total += sums[i][k][lane];
            place->gram[i][k] = place->gram[k][i] = total / (float)poses->count;
        }
    }
}

float PK_KERNEL(pk_worst_blend_error)(const pk_posed_bones *poses, pk_skinned_point point,
                                      const pk_blend *blend)
{
    pk_floats most = {0};
    for (uint32_t first = 0; first < poses->count; first += PK_LANES) {
        points error = negated_exact(poses, first, point);
        for (int i = 0; i < PK_BLEND_BONES && blend->weights[i]; i++)
            error = add_posed(error, poses, first, blend->bones[i], point.position,
                              (float)blend->weights[i] / PK_BLEND_TOTAL);
        most = pk_max_floats(most, dot(error, error));
    }
    float worst = 0;
    for (int lane = 0; lane < PK_LANES; lane++)
        worst = pk_maxf(worst, most[lane]);
    return sqrtf(worst);
}
