#include "animation/hulls_kernel.h"

#include "base/vector.h"

#define UNROLLED _Pragma("GCC unroll 4")

typedef struct matrix {
    pk_floats rows[3][4];
} matrix;

PK_INLINE pk_floats magnitude(pk_floats value)
{
    return (pk_floats)((pk_ints)value & INT32_MAX);
}

PK_INLINE matrix load_place(const pk_bone_places *places, int first)
{
    matrix place;
    UNROLLED
    for (int row = 0; row < 3; row++) {
        UNROLLED
        for (int column = 0; column < 4; column++)
            place.rows[row][column] = pk_load_floats(places->rows[row][column] + first);
    }
    return place;
}

/* A rotation has any length but 0. */
PK_INLINE matrix compose(const pk_bone_poses *poses, int first)
{
    pk_floats q[4];
    UNROLLED
    for (int i = 0; i < 4; i++)
        q[i] = pk_load_floats(poses->rotation[i] + first);
    pk_floats factor = 2 / (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    matrix local;
    UNROLLED
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        pk_floats scale = pk_load_floats(poses->scale[i] + first);
        local.rows[i][i] = (1 - (q[j] * q[j] + q[k] * q[k]) * factor) * scale;
        local.rows[j][i] = (q[i] * q[j] + q[3] * q[k]) * factor * scale;
        local.rows[k][i] = (q[i] * q[k] - q[3] * q[j]) * factor * scale;
        local.rows[i][3] = pk_load_floats(poses->translation[i] + first);
    }
    return local;
}

PK_INLINE matrix multiply(matrix a, matrix b)
{
    matrix product;
    UNROLLED
    for (int row = 0; row < 3; row++) {
        UNROLLED
        for (int column = 0; column < 4; column++)
            product.rows[row][column] = a.rows[row][0] * b.rows[0][column] +
                                        a.rows[row][1] * b.rows[1][column] +
                                        a.rows[row][2] * b.rows[2][column];
        product.rows[row][3] += a.rows[row][3];
    }
    return product;
}

void PK_KERNEL(pk_place_bones)(const pk_hull *hulls, uint32_t count, const pk_bone_poses *poses,
                               pk_bone_places *places)
{
    for (uint32_t bone = 0; bone < count; bone++) {
        for (int first = 0; first < PK_TIMES_TOGETHER; first += PK_LANES) {
            matrix place = compose(&poses[bone], first);
            if (hulls[bone].parent != PK_NONE)
                place = multiply(load_place(&places[hulls[bone].parent], first), place);
            UNROLLED
            for (int row = 0; row < 3; row++) {
                UNROLLED
                for (int column = 0; column < 4; column++)
                    pk_store_floats(places[bone].rows[row][column] + first,
                                    place.rows[row][column]);
            }
        }
    }
}

/* Along one axis of the model: the hull's centre, and its three half sides. */
typedef struct extent {
    pk_floats centre, x, y, z;
} extent;

PK_INLINE extent extent_of(const pk_hull *hull, const pk_floats row[4])
{
    return (extent){row[0] * hull->centre.x + row[1] * hull->centre.y + row[2] * hull->centre.z +
                        row[3],
                    row[0] * hull->half.x, row[1] * hull->half.y, row[2] * hull->half.z};
}

/* The greatest squared length of a corner. Each of four edges along z has its farther end. */
PK_INLINE pk_floats farthest_corner(const extent axes[3])
{
    pk_floats most = {0};
    UNROLLED
    for (int edge = 0; edge < 4; edge++) {
        pk_floats squared = {0}, along = {0};
        UNROLLED
        for (int i = 0; i < 3; i++) {
            pk_floats middle = axes[i].centre + (edge & 1 ? axes[i].x : -axes[i].x) +
                               (edge & 2 ? axes[i].y : -axes[i].y);
            squared += middle * middle;
            along += middle * axes[i].z;
        }
        most = pk_max_floats(most, squared + 2 * magnitude(along));
    }
    return most + axes[0].z * axes[0].z + axes[1].z * axes[1].z + axes[2].z * axes[2].z;
}

float PK_KERNEL(pk_hull_distance)(const pk_hull *hulls, uint32_t count, const pk_bone_places *a,
                                  const pk_bone_places *b)
{
    pk_floats most = {0}, endless = pk_splat_float(INFINITY);
    for (uint32_t bone = 0; bone < count; bone++) {
        for (int first = 0; !hulls[bone].is_empty && first < PK_TIMES_TOGETHER; first += PK_LANES) {
            matrix from = load_place(&a[bone], first), to = load_place(&b[bone], first);
            extent gaps[3];
            UNROLLED
            for (int row = 0; row < 3; row++) {
                UNROLLED
                for (int column = 0; column < 4; column++)
                    to.rows[row][column] -= from.rows[row][column];
                gaps[row] = extent_of(&hulls[bone], to.rows[row]);
            }
            pk_floats squared = farthest_corner(gaps);
            most = pk_max_floats(most, pk_select_floats(squared < endless, squared, endless));
        }
    }
    float result = 0;
    for (int lane = 0; lane < PK_LANES; lane++)
        result = pk_maxf(result, most[lane]);
    return sqrtf(result);
}

void PK_KERNEL(pk_enclose_hulls)(const pk_hull *hulls, uint32_t count, const pk_bone_places *places,
                                 pk_bounds *bounds)
{
    pk_floats endless = pk_splat_float(INFINITY);
    pk_floats low[3] = {endless, endless, endless}, high[3] = {-endless, -endless, -endless};
    for (uint32_t bone = 0; bone < count; bone++) {
        for (int first = 0; !hulls[bone].is_empty && first < PK_TIMES_TOGETHER; first += PK_LANES) {
            matrix place = load_place(&places[bone], first);
            UNROLLED
            for (int i = 0; i < 3; i++) {
                extent axis = extent_of(&hulls[bone], place.rows[i]);
                pk_floats half = magnitude(axis.x) + magnitude(axis.y) + magnitude(axis.z);
                low[i] = pk_min_floats(axis.centre - half, low[i]);
                high[i] = pk_max_floats(axis.centre + half, high[i]);
            }
        }
    }
    for (int lane = 0; lane < PK_LANES && low[0][lane] <= high[0][lane]; lane++) {
        pk_enclose(bounds, (pk_vec3){low[0][lane], low[1][lane], low[2][lane]});
        pk_enclose(bounds, (pk_vec3){high[0][lane], high[1][lane], high[2][lane]});
    }
}
