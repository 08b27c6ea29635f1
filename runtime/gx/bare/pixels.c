/* The TEV, and the tests and blending after it. */
#include "context.h"

void GX_SetNumTevStages(u8 count)
{
    pk_gx_set_bp(PK_BP_MODE, PK_BP_LAST_STAGE, count - 1);
}

void GX_SetTevOrder(u8 stage, u8 coordinate, u32 map, u8 channel)
{
    enum { NO_CHANNEL = 7 };
    uint32_t order = pk_gx_pack(PK_BP_ORDER_CHANNEL,
                                channel == GX_COLORNULL ? NO_CHANNEL : channel - GX_COLOR0A0);
    if (map < GX_MAX_TEXMAP)
        order |= pk_gx_pack(PK_BP_ORDER_MAP, map) | pk_gx_pack(PK_BP_ORDER_SAMPLES, 1);
    if (coordinate < GX_MAXCOORD)
        order |= pk_gx_pack(PK_BP_ORDER_COORDINATE, coordinate);
    pk_gx_set_bp(PK_BP_TEV_ORDER + stage / 2, pk_bp_order_of(stage), order);
}

void GX_SetTevColorIn(u8 stage, u8 a, u8 b, u8 c, u8 d)
{
    int address = PK_BP_TEV_COLOR + 2 * stage;
    pk_gx_set_bp(address, PK_BP_COLOR_A, a);
    pk_gx_set_bp(address, PK_BP_COLOR_B, b);
    pk_gx_set_bp(address, PK_BP_COLOR_C, c);
    pk_gx_set_bp(address, PK_BP_COLOR_D, d);
}

void GX_SetTevAlphaIn(u8 stage, u8 a, u8 b, u8 c, u8 d)
{
    int address = PK_BP_TEV_ALPHA + 2 * stage;
    pk_gx_set_bp(address, PK_BP_ALPHA_A, a);
    pk_gx_set_bp(address, PK_BP_ALPHA_B, b);
    pk_gx_set_bp(address, PK_BP_ALPHA_C, c);
    pk_gx_set_bp(address, PK_BP_ALPHA_D, d);
}

static void set_operation(int address, u8 operation, u8 bias, u8 scale, u8 clamps, u8 output)
{
    pk_gx_set_bp(address, PK_BP_TEV_SUBTRACTS, operation == GX_TEV_SUB);
    pk_gx_set_bp(address, PK_BP_TEV_BIAS, bias);
    pk_gx_set_bp(address, PK_BP_TEV_SCALE, scale);
    pk_gx_set_bp(address, PK_BP_TEV_CLAMPS, clamps);
    pk_gx_set_bp(address, PK_BP_TEV_OUTPUT, output);
}

void GX_SetTevColorOp(u8 stage, u8 operation, u8 bias, u8 scale, u8 clamps, u8 output)
{
    set_operation(PK_BP_TEV_COLOR + 2 * stage, operation, bias, scale, clamps, output);
}

void GX_SetTevAlphaOp(u8 stage, u8 operation, u8 bias, u8 scale, u8 clamps, u8 output)
{
    set_operation(PK_BP_TEV_ALPHA + 2 * stage, operation, bias, scale, clamps, output);
}

void GX_SetTevOp(u8 stage, u8 mode)
{
    if (mode == GX_MODULATE) {
        GX_SetTevColorIn(stage, GX_CC_ZERO, GX_CC_TEXC, GX_CC_RASC, GX_CC_ZERO);
        GX_SetTevAlphaIn(stage, GX_CA_ZERO, GX_CA_TEXA, GX_CA_RASA, GX_CA_ZERO);
    } else {
        bool replaces = mode == GX_REPLACE;
        GX_SetTevColorIn(stage, GX_CC_ZERO, GX_CC_ZERO, GX_CC_ZERO,
                         replaces ? GX_CC_TEXC : GX_CC_RASC);
        GX_SetTevAlphaIn(stage, GX_CA_ZERO, GX_CA_ZERO, GX_CA_ZERO,
                         replaces ? GX_CA_TEXA : GX_CA_RASA);
    }
    GX_SetTevColorOp(stage, GX_TEV_ADD, GX_TB_ZERO, GX_CS_SCALE_1, GX_TRUE, GX_TEVPREV);
    GX_SetTevAlphaOp(stage, GX_TEV_ADD, GX_TB_ZERO, GX_CS_SCALE_1, GX_TRUE, GX_TEVPREV);
}

/* Constants share their addresses with the TEV's registers, so they have no shadow. */
static void write_constant(int address, uint32_t first, uint32_t second)
{
    pk_gx_write_bp(address, pk_gx_pack(PK_BP_TEV_FIRST_VALUE, first) |
                                pk_gx_pack(PK_BP_TEV_SECOND_VALUE, second) |
                                pk_gx_pack(PK_BP_TEV_IS_CONSTANT, 1));
}

void GX_SetTevKColor(u8 constant, GXColor color)
{
    write_constant(PK_BP_TEV_RED_ALPHA + 2 * constant, color.r, color.a);
    write_constant(PK_BP_TEV_BLUE_GREEN + 2 * constant, color.b, color.g);
}

static void select_constant(int stage, int field, uint32_t selection)
{
    pk_gx_set_bp(PK_BP_TEV_SELECT + stage / 2, pk_gx_shifted(field, stage % 2 * 10), selection);
}

void GX_SetTevKColorSel(u8 stage, u8 selection)
{
    select_constant(stage, PK_BP_COLOR_CONSTANT, selection);
}

void GX_SetTevKAlphaSel(u8 stage, u8 selection)
{
    select_constant(stage, PK_BP_ALPHA_CONSTANT, selection);
}

void GX_SetAlphaCompare(u8 function0, u8 reference0, u8 logic, u8 function1, u8 reference1)
{
    pk_gx_set_bp(PK_BP_ALPHA_TEST, PK_BP_ALPHA_FUNCTION0, function0);
    pk_gx_set_bp(PK_BP_ALPHA_TEST, PK_BP_ALPHA_REFERENCE0, reference0);
    pk_gx_set_bp(PK_BP_ALPHA_TEST, PK_BP_ALPHA_LOGIC, logic);
    pk_gx_set_bp(PK_BP_ALPHA_TEST, PK_BP_ALPHA_FUNCTION1, function1);
    pk_gx_set_bp(PK_BP_ALPHA_TEST, PK_BP_ALPHA_REFERENCE1, reference1);
}

void GX_SetZMode(u8 tests, u8 function, u8 writes)
{
    pk_gx_set_bp(PK_BP_DEPTH_MODE, PK_BP_DEPTH_TESTS, tests);
    pk_gx_set_bp(PK_BP_DEPTH_MODE, PK_BP_DEPTH_FUNCTION, function);
    pk_gx_set_bp(PK_BP_DEPTH_MODE, PK_BP_DEPTH_WRITES, writes);
}

void GX_SetZCompLoc(u8 before_texturing)
{
    pk_gx_set_bp(PK_BP_PIXEL_CONTROL, PK_BP_EARLY_DEPTH, before_texturing);
}

void GX_SetBlendMode(u8 type, u8 source_factor, u8 destination_factor, u8 logic)
{
    pk_gx_set_bp(PK_BP_BLEND_MODE, PK_BP_BLENDS, type == GX_BM_BLEND || type == GX_BM_SUBTRACT);
    pk_gx_set_bp(PK_BP_BLEND_MODE, PK_BP_BLEND_SUBTRACTS, type == GX_BM_SUBTRACT);
    pk_gx_set_bp(PK_BP_BLEND_MODE, PK_BP_USES_LOGIC, type == GX_BM_LOGIC);
    pk_gx_set_bp(PK_BP_BLEND_MODE, PK_BP_SOURCE_FACTOR, source_factor);
    pk_gx_set_bp(PK_BP_BLEND_MODE, PK_BP_DESTINATION_FACTOR, destination_factor);
    pk_gx_set_bp(PK_BP_BLEND_MODE, PK_BP_LOGIC_OPERATION, logic);
}

void GX_SetColorUpdate(u8 writes)
{
    pk_gx_set_bp(PK_BP_BLEND_MODE, PK_BP_WRITES_COLOR, writes);
}
