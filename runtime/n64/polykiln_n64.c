#include "polykiln_n64.h"

#include "../common/polykiln_bytes.h"

/* Each word holds the halves of two numbers. */
typedef struct fixed_matrix {
    _Alignas(8) uint8_t integers[8][4];
    uint8_t fractions[8][4];
} fixed_matrix;

static inline uint32_t fixed_point(float value)
{
    if (!(pk_absolute(value) <= INT16_MAX))
        value = value < 0 ? -INT16_MAX : INT16_MAX;
    return (uint32_t)(int32_t)(value * 0x1p16f + (value < 0 ? -0.5f : 0.5f));
}

static inline void store_pair(fixed_matrix *mtx, int pair, float first, float second)
{
    uint32_t high = fixed_point(first), low = fixed_point(second);
    pk_write32(mtx->integers[pair], (high & 0xFFFF0000) | low >> 16);
    pk_write32(mtx->fractions[pair], high << 16 | (low & 0xFFFF));
}

void pk_n64_store_matrix(void *mtx, float rows[4][4])
{
    for (int pair = 0; pair < 8; pair++)
        store_pair(mtx, pair, rows[pair % 2 * 2][pair / 2], rows[pair % 2 * 2 + 1][pair / 2]);
}

/* An Mtx is larger than a pk_matrix, so going backwards overwrites only what has been read. */
void pk_n64_store_bones(void *mtx_array, const pk_matrix *skinning, int count,
                        const pk_matrix *model_view)
{
    for (int bone = count - 1; bone >= 0; bone--) {
        fixed_matrix *mtx = (fixed_matrix *)mtx_array + bone;
        pk_matrix product;
        pk_multiply_matrices(&product, model_view, &skinning[bone]);
        for (int column = 0; column < 4; column++) {
            store_pair(mtx, 2 * column, product.rows[0][column], product.rows[1][column]);
            store_pair(mtx, 2 * column + 1, product.rows[2][column], column == 3 ? 1 : 0);
        }
    }
}

void pk_n64_pose_matrices(void *mtx_array, const pk_skeleton *skeleton, const pk_bone_pose *pose,
                          float model_view[4][4])
{
    pk_matrix transposed;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            transposed.rows[row][column] = model_view[column][row];
    pk_skinning_matrices(skeleton, pose, mtx_array);
    pk_n64_store_bones(mtx_array, mtx_array, pk_matrix_count(skeleton), &transposed);
}
