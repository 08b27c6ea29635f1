/* Vectors, matrices and bounds. Space is right-handed with Y up, as in glTF. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PK_PI 3.14159265358979323846

typedef struct pk_vec2 {
    float x, y;
} pk_vec2;

typedef struct pk_vec3 {
    float x, y, z;
} pk_vec3;

/* A unit quaternion; w is the scalar part. */
typedef struct pk_quat {
    float x, y, z, w;
} pk_quat;

/* Column-major: m[12..14] is the translation, and a point is multiplied on the right. */
typedef struct pk_mat4 {
    float m[16];
} pk_mat4;

/* Scale, then rotation, then translation. */
typedef struct pk_transform {
    pk_vec3 translation;
    pk_quat rotation;
    pk_vec3 scale;
} pk_transform;

typedef struct pk_bounds {
    pk_vec3 min, max;
} pk_bounds;

#define PK_IDENTITY ((pk_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}})
#define PK_IDENTITY_TRANSFORM ((pk_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})
#define PK_EMPTY_BOUNDS \
    ((pk_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline int pk_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int pk_max(int a, int b)
{
    return a > b ? a : b;
}

/* Unlike floorf this needs no call. The result must fit. */
static inline int pk_round_down(float value)
{
    return (int)value - (value < (float)(int)value);
}

static inline int pk_clamp(int value, int low, int high)
{
    return pk_min(pk_max(value, low), high);
}

static inline bool pk_is_power_of_two(int value)
{
    return value > 0 && (value & (value - 1)) == 0;
}

/* Unlike fminf and fmaxf these are one instruction. With a NaN they give `b`. */
static inline float pk_minf(float a, float b)
{
    return a < b ? a : b;
}

static inline float pk_maxf(float a, float b)
{
    return a > b ? a : b;
}

static inline float pk_clampf(float value, float low, float high)
{
    return pk_minf(pk_maxf(value, low), high);
}

/* The nearest integer, which must fit an int. Ties go to the even one. */
static inline int pk_round(float value)
{
    return (int)lrintf(value);
}

static inline float pk_radians(float angle_degrees)
{
    return angle_degrees * (float)(PK_PI / 180);
}

static inline pk_vec3 pk_add(pk_vec3 a, pk_vec3 b)
{
    return (pk_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline pk_vec3 pk_subtract(pk_vec3 a, pk_vec3 b)
{
    return (pk_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline pk_vec3 pk_scale(pk_vec3 v, float factor)
{
    return (pk_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline float pk_dot(pk_vec3 a, pk_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline pk_vec3 pk_cross(pk_vec3 a, pk_vec3 b)
{
    return (pk_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float pk_length(pk_vec3 v)
{
    return sqrtf(pk_dot(v, v));
}

static inline bool pk_is_zero(pk_vec3 v)
{
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static inline bool pk_is_finite(pk_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

/* A unit vector, or zero for zero. Doubles keep the squares of tiny vectors from vanishing. */
static inline pk_vec3 pk_normalize(pk_vec3 v)
{
    double length = sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
    double inverse = length > 0 ? 1 / length : 0;
    return (pk_vec3){(float)(v.x * inverse), (float)(v.y * inverse), (float)(v.z * inverse)};
}

static inline pk_vec3 pk_transform_direction(const pk_mat4 *matrix, pk_vec3 v)
{
    const float *m = matrix->m;
    return (pk_vec3){m[0] * v.x + m[4] * v.y + m[8] * v.z, m[1] * v.x + m[5] * v.y + m[9] * v.z,
                     m[2] * v.x + m[6] * v.y + m[10] * v.z};
}

static inline pk_vec3 pk_transform_point(const pk_mat4 *matrix, pk_vec3 point)
{
    const float *m = matrix->m;
    return pk_add(pk_transform_direction(matrix, point), (pk_vec3){m[12], m[13], m[14]});
}

static inline void pk_enclose(pk_bounds *bounds, pk_vec3 point)
{
    pk_vec3 min = bounds->min, max = bounds->max;
    bounds->min =
        (pk_vec3){pk_minf(point.x, min.x), pk_minf(point.y, min.y), pk_minf(point.z, min.z)};
    bounds->max =
        (pk_vec3){pk_maxf(point.x, max.x), pk_maxf(point.y, max.y), pk_maxf(point.z, max.z)};
}

pk_bounds pk_bounds_of(const pk_vec3 *points, size_t count);
pk_vec3 pk_centre(pk_bounds bounds);
float pk_longest_side(pk_bounds bounds);

/* The matrix that applies `b` first, then `a`. */
pk_mat4 pk_multiply(const pk_mat4 *a, const pk_mat4 *b);
pk_mat4 pk_compose(const pk_transform *transform);

/* The rest take affine matrices. A negative determinant means a mirror image. */
float pk_determinant(const pk_mat4 *matrix);

/* Loses any shear; a mirror image gets a negative X scale. */
pk_transform pk_decompose(const pk_mat4 *matrix);

/* False if the matrix is singular. */
bool pk_invert(const pk_mat4 *matrix, pk_mat4 *inverse);

/* The inverse transpose times a positive factor, for normals that are normalised afterwards. It
 * exists even where the inverse does not. */
pk_mat4 pk_normal_matrix(const pk_mat4 *matrix);
