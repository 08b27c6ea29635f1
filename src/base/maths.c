#include "base/maths.h"

pk_bounds pk_bounds_of(const pk_vec3 *points, size_t count)
{
    pk_bounds bounds = PK_EMPTY_BOUNDS;
    for (size_t i = 0; i < count; i++)
        pk_enclose(&bounds, points[i]);
    return bounds;
}

pk_vec3 pk_centre(pk_bounds bounds)
{
    return pk_add(pk_scale(bounds.min, 0.5f), pk_scale(bounds.max, 0.5f));
}

float pk_longest_side(pk_bounds bounds)
{
    pk_vec3 sides = pk_subtract(bounds.max, bounds.min);
    return pk_maxf(sides.x, pk_maxf(sides.y, sides.z));
}

static pk_vec3 column(const pk_mat4 *matrix, int index)
{
    const float *m = matrix->m + 4 * index;
    return (pk_vec3){m[0], m[1], m[2]};
}

static pk_mat4 from_columns(pk_vec3 x, pk_vec3 y, pk_vec3 z, pk_vec3 origin)
{
    return (pk_mat4){
        {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, origin.x, origin.y, origin.z, 1}};
}

pk_mat4 pk_multiply(const pk_mat4 *a, const pk_mat4 *b)
{
    pk_mat4 product = {{0}};
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 4; k++)
            for (int row = 0; row < 4; row++)
                product.m[4 * i + row] += a->m[4 * k + row] * b->m[4 * i + k];
    return product;
}

pk_mat4 pk_compose(const pk_transform *transform)
{
    pk_quat q = transform->rotation;
    float xx = 2 * q.x * q.x, yy = 2 * q.y * q.y, zz = 2 * q.z * q.z;
    float xy = 2 * q.x * q.y, xz = 2 * q.x * q.z, yz = 2 * q.y * q.z;
    float wx = 2 * q.w * q.x, wy = 2 * q.w * q.y, wz = 2 * q.w * q.z;
    return from_columns(pk_scale((pk_vec3){1 - yy - zz, xy + wz, xz - wy}, transform->scale.x),
                        pk_scale((pk_vec3){xy - wz, 1 - xx - zz, yz + wx}, transform->scale.y),
                        pk_scale((pk_vec3){xz + wy, yz - wx, 1 - xx - yy}, transform->scale.z),
                        transform->translation);
}

float pk_determinant(const pk_mat4 *matrix)
{
    return pk_dot(column(matrix, 0), pk_cross(column(matrix, 1), column(matrix, 2)));
}

/* Each candidate is the quaternion times four of one of its own components. The one with the
 * largest such component is the best conditioned (Shepperd, 1978). */
static pk_quat rotation_of(pk_vec3 x, pk_vec3 y, pk_vec3 z)
{
    const float candidates[4][4] = {
        {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
        {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
    };
    int best = 3;
    for (int i = 0; i < 3; i++)
        if (candidates[i][i] > candidates[best][best])
            best = i;
    const float *q = candidates[best];
    float length = sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    return (pk_quat){q[0] / length, q[1] / length, q[2] / length, q[3] / length};
}

pk_transform pk_decompose(const pk_mat4 *matrix)
{
    float mirror = pk_determinant(matrix) < 0 ? -1 : 1;
    pk_vec3 x = column(matrix, 0), y = column(matrix, 1), z = column(matrix, 2);
    return (pk_transform){
        .translation = column(matrix, 3),
        .rotation =
            rotation_of(pk_scale(pk_normalize(x), mirror), pk_normalize(y), pk_normalize(z)),
        .scale = {mirror * pk_length(x), pk_length(y), pk_length(z)},
    };
}

static pk_mat4 scaled_cofactors(const pk_mat4 *matrix, float factor)
{
    pk_vec3 x = column(matrix, 0), y = column(matrix, 1), z = column(matrix, 2);
    return from_columns(pk_scale(pk_cross(y, z), factor), pk_scale(pk_cross(z, x), factor),
                        pk_scale(pk_cross(x, y), factor), (pk_vec3){0, 0, 0});
}

bool pk_invert(const pk_mat4 *matrix, pk_mat4 *inverse)
{
    float determinant = pk_determinant(matrix);
    if (!isnormal(determinant))
        return false;
    pk_mat4 transposed = scaled_cofactors(matrix, 1 / determinant);
    pk_vec3 origin = column(matrix, 3);
    *inverse = PK_IDENTITY;
    for (int row = 0; row < 3; row++) {
        for (int i = 0; i < 3; i++)
            inverse->m[4 * i + row] = transposed.m[4 * row + i];
        inverse->m[12 + row] = -pk_dot(column(&transposed, row), origin);
    }
    return true;
}

pk_mat4 pk_normal_matrix(const pk_mat4 *matrix)
{
    return scaled_cofactors(matrix, pk_determinant(matrix) < 0 ? -1 : 1);
}
