/* The state that a context starts in. */
#include "context.h"

/* What no call changes. Dolphin draws the same without most of it, but a console keeps whatever
 * the last program left. */
static void set_fixed_registers(void)
{
    enum { ALL_ERRORS = 0x3F, ALL_FIXES = 0xF, BOTH_FIELDS = 3, UNIT_SCALE = 0x100 };
    enum { CENTRED_SAMPLES = 0x666666 };
    pk_gx_set_xf(PK_XF_ERROR_MASK, PK_GX_WHOLE, ALL_ERRORS);
    pk_gx_set_xf(PK_XF_CLIP_DISABLE, PK_GX_WHOLE, 0);
    pk_gx_set_xf(PK_XF_POST_ENABLE, PK_GX_WHOLE, 1);
    pk_gx_set_bp(PK_BP_REVISION, PK_GX_WHOLE, ALL_FIXES);
    pk_gx_set_bp(PK_BP_FIELD_MASK, PK_GX_WHOLE, BOTH_FIELDS);
    pk_gx_set_bp(PK_BP_COPY_Y_SCALE, PK_GX_WHOLE, UNIT_SCALE);
    pk_gx_set_bp(PK_BP_SCISSOR_OFFSET, PK_BP_X, PK_GX_SCREEN_ORIGIN / 2);
    pk_gx_set_bp(PK_BP_SCISSOR_OFFSET, PK_BP_Y, PK_GX_SCREEN_ORIGIN / 2);
    pk_gx_set_bp(PK_BP_COPY_CORNER, PK_GX_WHOLE, 0);
    pk_gx_set_bp(PK_BP_COPY_SIZE, PK_BP_X, PK_GX_EFB_WIDTH - 1);
    pk_gx_set_bp(PK_BP_COPY_SIZE, PK_BP_Y, PK_GX_EFB_HEIGHT - 1);
    for (int i = 0; i < 4; i++)
        pk_gx_set_bp(PK_BP_SAMPLE_PATTERN + i, PK_GX_WHOLE, CENTRED_SAMPLES);

    /* The middle three weights belong to the row itself, so this filter changes nothing. */
    static const uint8_t weights[7] = {0, 0, 21, 22, 21, 0, 0};
    for (int i = 0; i < 7; i++)
        pk_gx_set_bp(PK_BP_COPY_FILTER + i / 4, pk_gx_shifted(PK_BP_FILTER_WEIGHT, i % 4 * 6),
                     weights[i]);

    static const uint8_t unused[] = {PK_BP_INDIRECT_MASK, PK_BP_CONSTANT_ALPHA, PK_BP_FOG_RANGE,
                                     PK_BP_FOG_MODE, PK_BP_DEPTH_TEXTURE};
    for (unsigned i = 0; i < sizeof unused; i++)
        pk_gx_set_bp(unused[i], PK_GX_WHOLE, 0);
    for (int stage = 0; stage < GX_MAX_TEVSTAGE; stage++)
        pk_gx_set_bp(PK_BP_TEV_INDIRECT + stage, PK_GX_WHOLE, 0);

    pk_gx_set_bp(PK_BP_TEV_SELECT, PK_BP_SWAP_FIRST, GX_CH_RED);
    pk_gx_set_bp(PK_BP_TEV_SELECT, PK_BP_SWAP_SECOND, GX_CH_GREEN);
    pk_gx_set_bp(PK_BP_TEV_SELECT + 1, PK_BP_SWAP_FIRST, GX_CH_BLUE);
    pk_gx_set_bp(PK_BP_TEV_SELECT + 1, PK_BP_SWAP_SECOND, GX_CH_ALPHA);
}

static void reset_geometry(void)
{
    Mtx identity = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    GX_LoadPosMtxImm(identity, GX_PNMTX0);
    GX_LoadPosMtxImm(identity, GX_IDENTITY);
    pk_gx_write_xf_rows(PK_XF_POST_ROWS + 4 * (GX_DTTIDENTITY - GX_DTTMTX0), identity, 4);
    GX_SetCurrentMtx(GX_PNMTX0);
    GX_SetViewport(0, 0, PK_GX_EFB_WIDTH, PK_GX_EFB_HEIGHT, 0, 1);
    GX_SetScissor(0, 0, PK_GX_EFB_WIDTH, PK_GX_EFB_HEIGHT);
    GX_SetCullMode(GX_CULL_BACK);
    GX_ClearVtxDesc();
    GX_InvVtxCache();
    for (int i = 0; i < GX_MAXCOORD; i++)
        GX_SetTexCoordGen(i, GX_TG_MTX2x4, GX_TG_TEX0 + i, GX_IDENTITY);
}

static void reset_pixels(void)
{
    GX_InvalidateTexAll();
    pk_gx_show_texture();
    GX_SetAlphaCompare(GX_ALWAYS, 0, GX_AOP_AND, GX_ALWAYS, 0);
    GX_SetZMode(GX_TRUE, GX_LEQUAL, GX_TRUE);
    GX_SetZCompLoc(GX_TRUE);
    GX_SetBlendMode(GX_BM_NONE, GX_BL_SRCALPHA, GX_BL_INVSRCALPHA, GX_LO_CLEAR);
    GX_SetColorUpdate(GX_TRUE);
    GX_SetCopyClear((GXColor){0, 0, 0, 255}, PK_GX_FAR_DEPTH);
}

void pk_gx_show_texture(void)
{
    GX_SetNumChans(0);
    GX_SetNumTexGens(1);
    GX_SetTexCoordGen(GX_TEXCOORD0, GX_TG_MTX2x4, GX_TG_TEX0, GX_IDENTITY);
    GX_SetNumTevStages(1);
    GX_SetTevOrder(GX_TEVSTAGE0, GX_TEXCOORD0, GX_TEXMAP0, GX_COLORNULL);
    GX_SetTevOp(GX_TEVSTAGE0, GX_REPLACE);
}

void pk_gx_reset(void)
{
    set_fixed_registers();
    reset_geometry();
    reset_pixels();
}
