/* Vertex formats and primitives. */
#include "context.h"

void GX_ClearVtxDesc(void)
{
    pk_gx_set_cp(PK_CP_ATTRIBUTES, PK_GX_WHOLE, 0);
    pk_gx_set_cp(PK_CP_UV_ATTRIBUTES, PK_GX_WHOLE, 0);
}

void GX_SetVtxDesc(u8 attribute, u8 source)
{
    pk_cp_place place =
        attribute < GX_VA_POS
            ? (pk_cp_place){PK_CP_ATTRIBUTES, pk_gx_shifted(PK_CP_SENDS_MATRIX, attribute)}
            : pk_cp_source_of(attribute - GX_VA_POS);
    pk_gx_set_cp(place.address, place.field, source);
}

void GX_SetVtxAttrFmt(u8 format, u32 attribute, u32 components, u32 type, u32 fraction_bits)
{
    pk_cp_place place = pk_cp_layout_of((int)attribute - GX_VA_POS, format);
    pk_gx_set_cp(place.address, place.field,
                 pk_gx_pack(PK_CP_LAYOUT_COMPONENTS, components) |
                     pk_gx_pack(PK_CP_LAYOUT_TYPE, type) |
                     pk_gx_pack(PK_CP_LAYOUT_FRACTION_BITS, fraction_bits));
    pk_gx_set_cp(PK_CP_FORMAT_A + format, PK_CP_BYTES_HAVE_FRACTIONS, 1);
    pk_gx_set_cp(PK_CP_FORMAT_B + format, PK_CP_VERTEX_CACHE_ENHANCE, 1);
}

void GX_SetArray(u32 attribute, void *entries, u8 stride_bytes)
{
    int array = (int)attribute - GX_VA_POS;
    pk_gx_set_cp(PK_CP_ARRAY_ADDRESS + array, PK_GX_WHOLE, pk_gx_physical_address(entries));
    pk_gx_set_cp(PK_CP_ARRAY_STRIDE + array, PK_GX_WHOLE, stride_bytes);
}

void GX_InvVtxCache(void)
{
    pk_gx_write(PK_GX_DROP_VERTEX_CACHE, 1);
}

static uint32_t count_present(int first_attribute, int last_attribute)
{
    uint32_t count = 0;
    for (int attribute = first_attribute; attribute <= last_attribute; attribute++) {
        pk_cp_place place = pk_cp_source_of(attribute - GX_VA_POS);
        count += pk_gx_get_cp(place.address, place.field) != GX_NONE;
    }
    return count;
}

static void scale_coordinate(int address, uint32_t last_texel, uint32_t wrap)
{
    pk_gx_set_bp(address, PK_GX_WHOLE,
                 pk_gx_pack(PK_BP_LAST_TEXEL, last_texel) |
                     pk_gx_pack(PK_BP_RANGE_BIAS, wrap == GX_REPEAT));
}

/* The rasteriser scales a coordinate to texels, so it must know the map that will be sampled. */
static void scale_coordinates_to_maps(void)
{
    int last_stage = (int)pk_gx_get_bp(PK_BP_MODE, PK_BP_LAST_STAGE);
    for (int stage = 0; stage <= last_stage; stage++) {
        uint32_t order = pk_gx_get_bp(PK_BP_TEV_ORDER + stage / 2, pk_bp_order_of(stage));
        if (!pk_gx_unpack(PK_BP_ORDER_SAMPLES, order))
            continue;
        int map = (int)pk_gx_unpack(PK_BP_ORDER_MAP, order);
        int pair = 2 * (int)pk_gx_unpack(PK_BP_ORDER_COORDINATE, order);
        int image = pk_bp_for_map(PK_BP_TEXTURE_IMAGE, map);
        int mode = pk_bp_for_map(PK_BP_TEXTURE_MODE, map);
        scale_coordinate(PK_BP_S_SCALE + pair, pk_gx_get_bp(image, PK_BP_X),
                         pk_gx_get_bp(mode, PK_BP_WRAP_S));
        scale_coordinate(PK_BP_T_SCALE + pair, pk_gx_get_bp(image, PK_BP_Y),
                         pk_gx_get_bp(mode, PK_BP_WRAP_T));
    }
}

/* Works out the registers that follow from others, and sends all that changed. */
static void prepare_to_draw(void)
{
    pk_gx_set_xf(PK_XF_INPUTS, PK_XF_INPUT_COLORS, count_present(GX_VA_CLR0, GX_VA_CLR1));
    pk_gx_set_xf(PK_XF_INPUTS, PK_XF_INPUT_NORMALS, count_present(GX_VA_NRM, GX_VA_NRM));
    pk_gx_set_xf(PK_XF_INPUTS, PK_XF_INPUT_UVS, count_present(GX_VA_TEX0, GX_VA_TEX3));
    scale_coordinates_to_maps();
    pk_gx_send_changes();
    /* Vertices that name their matrices overwrite the current ones. */
    if (pk_gx_get_cp(PK_CP_ATTRIBUTES, PK_CP_SENDS_MATRIX)) {
        pk_gx_forget_cp(PK_CP_MATRICES);
        pk_gx_forget_xf(PK_XF_MATRICES);
    }
}

void GX_Begin(u8 primitive, u8 format, u16 vertex_count)
{
    prepare_to_draw();
    pk_gx_write(primitive | format, 1);
    pk_gx_write(vertex_count, 2);
}

void GX_CallDispList(void *list, u32 size_bytes)
{
    prepare_to_draw();
    pk_gx_write(PK_GX_CALL_LIST, 1);
    pk_gx_write(pk_gx_physical_address(list), 4);
    pk_gx_write(size_bytes, 4);
}

void GX_Position3f32(f32 x, f32 y, f32 z)
{
    pk_gx_write_float(x);
    pk_gx_write_float(y);
    pk_gx_write_float(z);
}

void GX_TexCoord2f32(f32 s, f32 t)
{
    pk_gx_write_float(s);
    pk_gx_write_float(t);
}
