/* Copies from the embedded frame buffer to the display or to a texture. */
#include "context.h"

enum { CLAMP_BOTH_EDGES = 3, DISPLAY_PIXEL_BYTES = 2 };

void GX_SetCopyClear(GXColor color, u32 depth)
{
    pk_gx_set_bp(PK_BP_CLEAR_ALPHA_RED, PK_GX_WHOLE, color.a << 8 | color.r);
    pk_gx_set_bp(PK_BP_CLEAR_GREEN_BLUE, PK_GX_WHOLE, color.g << 8 | color.b);
    pk_gx_set_bp(PK_BP_CLEAR_DEPTH, PK_GX_WHOLE, depth);
}

/* A clear passes through the depth test and the blender like any pixel, so they are set aside. The
 * copy is the last command sent, which is how a frame of a FIFO log must end. */
static void copy(void *destination, uint32_t stride, uint32_t command, bool clears, bool of_depth)
{
    pk_gx_set_bp(PK_BP_COPY_ADDRESS, PK_GX_WHOLE, pk_gx_line_address(destination));
    pk_gx_set_bp(PK_BP_COPY_STRIDE, PK_GX_WHOLE, stride);
    pk_gx_send_changes();
    if (clears) {
        uint32_t depth = pk_gx_get_bp(PK_BP_DEPTH_MODE, PK_GX_WHOLE);
        uint32_t blend = pk_gx_get_bp(PK_BP_BLEND_MODE, PK_GX_WHOLE);
        pk_gx_override_bp(PK_BP_DEPTH_MODE, depth | pk_gx_pack(PK_BP_DEPTH_TESTS, 1) |
                                                pk_gx_pack(PK_BP_DEPTH_FUNCTION, GX_ALWAYS));
        pk_gx_override_bp(PK_BP_BLEND_MODE,
                          blend & ~(pk_gx_pack(PK_BP_BLENDS, 1) | pk_gx_pack(PK_BP_USES_LOGIC, 1)));
    }
    if (clears || of_depth)
        pk_gx_override_bp(PK_BP_PIXEL_CONTROL,
                          pk_gx_pack(PK_BP_PIXEL_FORMAT, of_depth ? GX_PF_Z24 : GX_PF_RGB8_Z24));
    pk_gx_write_bp(PK_BP_COPY, command | pk_gx_pack(PK_BP_COPY_CLAMPS, CLAMP_BOTH_EDGES) |
                                   pk_gx_pack(PK_BP_COPY_CLEARS, clears));
}

void GX_CopyDisp(void *destination, u8 clears)
{
    copy(destination, PK_GX_EFB_WIDTH * DISPLAY_PIXEL_BYTES / PK_GX_ALIGNMENT,
         pk_gx_pack(PK_BP_COPY_TO_DISPLAY, 1), clears, false);
}

void GX_SetTexCopyDst(u16 width, u16 height, u32 format, u8 halves)
{
    (void)height;
    pk_gx_context *context = pk_gx_current();
    uint32_t lines_per_tile = format == GX_TF_RGBA8 || format == GX_TF_Z24X8 ? 2 : 1;
    context->copy_format = format;
    context->copy_stride = (width + 3u) / 4 * lines_per_tile;
    context->copy_halves = halves;
}

void GX_CopyTex(void *destination, u8 clears)
{
    const pk_gx_context *context = pk_gx_current();
    copy(destination, context->copy_stride,
         pk_gx_pack(PK_BP_COPY_FORMAT, context->copy_format) |
             pk_gx_pack(PK_BP_COPY_HALVES, context->copy_halves) |
             pk_gx_pack(PK_BP_COPY_CONVERTS, 1),
         clears, context->copy_format == GX_TF_Z24X8);
}

/* Any write to this register waits for the pixels before it, a copy's too. */
void GX_PixModeSync(void)
{
    pk_gx_write_bp(PK_BP_PIXEL_CONTROL, pk_gx_get_bp(PK_BP_PIXEL_CONTROL, PK_GX_WHOLE));
}
