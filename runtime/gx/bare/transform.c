/* Matrices, the viewport, culling and generated texture coordinates. */
#include "context.h"

void GX_LoadProjectionMtx(Mtx44 matrix, u8 type)
{
    /* Of the first two rows' last two columns, each kind of projection has only one. */
    int shift = type == GX_ORTHOGRAPHIC ? 3 : 2;
    const float terms[] = {matrix[0][0],     matrix[0][shift], matrix[1][1],
                           matrix[1][shift], matrix[2][2],     matrix[2][3]};
    pk_gx_begin_xf(PK_XF_PROJECTION, 7);
    for (int i = 0; i < 6; i++)
        pk_gx_write_float(terms[i]);
    pk_gx_write(type, 4);
}

void GX_LoadPosMtxImm(Mtx matrix, u32 row)
{
    pk_gx_write_xf_rows(PK_XF_MATRIX_ROWS + 4 * (int)row, matrix, 4);
}

void GX_LoadNrmMtxImm(Mtx matrix, u32 row)
{
    pk_gx_write_xf_rows(PK_XF_NORMAL_ROWS + 3 * (int)row, matrix, 3);
}

void GX_LoadTexMtxImm(Mtx matrix, u32 row, u8 type)
{
    int address = row < GX_DTTMTX0 ? PK_XF_MATRIX_ROWS + 4 * (int)row
                                   : PK_XF_POST_ROWS + 4 * (int)(row - GX_DTTMTX0);
    int count = type == GX_MTX2x4 ? 8 : 12;
    pk_gx_begin_xf(address, count);
    for (int i = 0; i < count; i++)
        pk_gx_write_float(matrix[i / 4][i % 4]);
}

/* Matrix 0 is the position's and the rest are the texture coordinates'. Two units keep the list. */
static void choose_matrix(int matrix, uint32_t row)
{
    enum { PER_REGISTER = 5 };
    bool is_first = matrix < PER_REGISTER;
    int field = pk_gx_shifted(PK_CP_MATRIX_ROW, matrix % PER_REGISTER * 6);
    pk_gx_set_cp(is_first ? PK_CP_MATRICES : PK_CP_MORE_MATRICES, field, row);
    pk_gx_set_xf(is_first ? PK_XF_MATRICES : PK_XF_MORE_MATRICES, field, row);
}

void GX_SetCurrentMtx(u32 row)
{
    choose_matrix(0, row);
}

void GX_SetViewport(f32 x, f32 y, f32 width, f32 height, f32 near, f32 far)
{
    float near_depth = near * PK_GX_FAR_DEPTH, far_depth = far * PK_GX_FAR_DEPTH;
    pk_gx_begin_xf(PK_XF_VIEWPORT, 6);
    pk_gx_write_float(width / 2);
    pk_gx_write_float(-height / 2);
    pk_gx_write_float(far_depth - near_depth);
    pk_gx_write_float(x + width / 2 + PK_GX_SCREEN_ORIGIN);
    pk_gx_write_float(y + height / 2 + PK_GX_SCREEN_ORIGIN);
    pk_gx_write_float(far_depth);
}

void GX_SetScissor(u32 x, u32 y, u32 width, u32 height)
{
    pk_gx_set_bp(PK_BP_SCISSOR_FIRST, PK_BP_SCISSOR_X, PK_GX_SCREEN_ORIGIN + x);
    pk_gx_set_bp(PK_BP_SCISSOR_FIRST, PK_BP_SCISSOR_Y, PK_GX_SCREEN_ORIGIN + y);
    pk_gx_set_bp(PK_BP_SCISSOR_LAST, PK_BP_SCISSOR_X, PK_GX_SCREEN_ORIGIN + x + width - 1);
    pk_gx_set_bp(PK_BP_SCISSOR_LAST, PK_BP_SCISSOR_Y, PK_GX_SCREEN_ORIGIN + y + height - 1);
}

void GX_SetCullMode(u8 mode)
{
    pk_gx_set_bp(PK_BP_MODE, PK_BP_CULL_FRONT, mode == GX_CULL_FRONT || mode == GX_CULL_ALL);
    pk_gx_set_bp(PK_BP_MODE, PK_BP_CULL_BACK, mode == GX_CULL_BACK || mode == GX_CULL_ALL);
}

void GX_SetNumChans(u8 count)
{
    pk_gx_set_bp(PK_BP_MODE, PK_BP_CHANNEL_COUNT, count);
    pk_gx_set_xf(PK_XF_CHANNEL_COUNT, PK_GX_WHOLE, count);
}

void GX_SetNumTexGens(u32 count)
{
    pk_gx_set_bp(PK_BP_MODE, PK_BP_TEXGEN_COUNT, count);
    pk_gx_set_xf(PK_XF_TEXGEN_COUNT, PK_GX_WHOLE, count);
}

void GX_SetTexCoordGen(u16 coordinate, u32 type, u32 source, u32 matrix_row)
{
    GX_SetTexCoordGen2(coordinate, type, source, matrix_row, GX_FALSE, GX_DTTIDENTITY);
}

void GX_SetTexCoordGen2(u16 coordinate, u32 type, u32 source, u32 matrix_row, u32 normalises,
                        u32 post_matrix_row)
{
    uint32_t from = source == GX_TG_POS   ? PK_XF_FROM_POSITION
                    : source == GX_TG_NRM ? PK_XF_FROM_NORMAL
                                          : PK_XF_FROM_UV0 + source - GX_TG_TEX0;
    pk_gx_set_xf(PK_XF_TEXGEN + coordinate, PK_GX_WHOLE,
                 pk_gx_pack(PK_XF_TEXGEN_PROJECTS, type == GX_TG_MTX3x4) |
                     pk_gx_pack(PK_XF_TEXGEN_READS_XYZ, source < GX_TG_TEX0) |
                     pk_gx_pack(PK_XF_TEXGEN_SOURCE, from));
    pk_gx_set_xf(PK_XF_POST_TEXGEN + coordinate, PK_XF_POST_ROW, post_matrix_row - GX_DTTMTX0);
    pk_gx_set_xf(PK_XF_POST_TEXGEN + coordinate, PK_XF_POST_NORMALISES, normalises);
    choose_matrix(1 + coordinate, matrix_row);
}
