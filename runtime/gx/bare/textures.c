/* Textures and palettes. TMEM has two banks of 512 KB. Each map caches in 32 KB at the start of
 * both, and the palettes lie at the end of the second, where libogc has them. */
#include "context.h"

enum { BANK_BYTES = 512 << 10, CACHE_BYTES = 32 << 10, CACHE_SIDE = 3 };
enum { FIRST_TLUT = 256 << 10, TLUT_BYTES = 8 << 10, BIG_TLUT_BYTES = 32 << 10, TLUT_UNIT = 512 };
enum { TLUT_LINE_ENTRIES = 16 };

static bool has_palette(uint32_t format)
{
    return format >= GX_TF_CI4 && format <= GX_TF_CI14;
}

static uint32_t filter_bits(int min_filter, int mag_filter)
{
    return pk_gx_pack(PK_BP_MAGNIFIES_LINEARLY, mag_filter == GX_LINEAR) |
           pk_gx_pack(PK_BP_MINIFIES_LINEARLY, min_filter % 2) |
           pk_gx_pack(PK_BP_MIP_FILTER, min_filter / 2);
}

void GX_InitTexObj(GXTexObj *texture, void *texels, u16 width, u16 height, u8 format, u8 wrap_s,
                   u8 wrap_t, u8 has_mipmaps)
{
    int mip_filter = has_palette(format) ? GX_LIN_MIP_NEAR : GX_LIN_MIP_LIN;
    *texture = (GXTexObj){
        .mode = pk_gx_pack(PK_BP_WRAP_S, wrap_s) | pk_gx_pack(PK_BP_WRAP_T, wrap_t) |
                filter_bits(has_mipmaps ? mip_filter : GX_LINEAR, GX_LINEAR),
        .image = pk_gx_pack(PK_BP_X, width - 1) | pk_gx_pack(PK_BP_Y, height - 1) |
                 pk_gx_pack(PK_BP_TEXTURE_FORMAT, format),
        .address = pk_gx_line_address(texels),
    };
}

void GX_InitTexObjCI(GXTexObj *texture, void *texels, u16 width, u16 height, u8 format, u8 wrap_s,
                     u8 wrap_t, u8 has_mipmaps, u32 tlut)
{
    GX_InitTexObj(texture, texels, width, height, format, wrap_s, wrap_t, has_mipmaps);
    texture->tlut = tlut;
}

void GX_InitTexObjLOD(GXTexObj *texture, u8 min_filter, u8 mag_filter, f32 min_lod, f32 max_lod,
                      f32 lod_bias, u8 clamps_bias, u8 edge_lod, u8 anisotropy)
{
    uint32_t wraps = pk_gx_pack(PK_BP_WRAP_S, UINT32_MAX) | pk_gx_pack(PK_BP_WRAP_T, UINT32_MAX);
    texture->mode = (texture->mode & wraps) | filter_bits(min_filter, mag_filter) |
                    pk_gx_pack(PK_BP_DIAGONAL_LOD, !edge_lod) |
                    pk_gx_pack(PK_BP_LOD_BIAS, (uint32_t)(int)(lod_bias * 32)) |
                    pk_gx_pack(PK_BP_ANISOTROPY, anisotropy) |
                    pk_gx_pack(PK_BP_CLAMPS_BIAS, clamps_bias);
    texture->lod = pk_gx_pack(PK_BP_MIN_LOD, (uint32_t)(int)(min_lod * 16)) |
                   pk_gx_pack(PK_BP_MAX_LOD, (uint32_t)(int)(max_lod * 16));
}

static uint32_t cache_at(uint32_t offset)
{
    return pk_gx_pack(PK_BP_CACHE_OFFSET, offset / PK_GX_ALIGNMENT) |
           pk_gx_pack(PK_BP_CACHE_WIDTH, CACHE_SIDE) | pk_gx_pack(PK_BP_CACHE_HEIGHT, CACHE_SIDE);
}

static uint32_t tlut_at(uint32_t tlut)
{
    uint32_t small = tlut < GX_BIGTLUT0 ? tlut : GX_BIGTLUT0;
    uint32_t offset = FIRST_TLUT + small * TLUT_BYTES + (tlut - small) * BIG_TLUT_BYTES;
    return pk_gx_pack(PK_BP_TLUT_OFFSET, offset / TLUT_UNIT);
}

static void set_for_map(int first, int map, uint32_t value)
{
    pk_gx_set_bp(pk_bp_for_map(first, map), PK_GX_WHOLE, value);
}

void GX_LoadTexObj(GXTexObj *texture, u8 map)
{
    set_for_map(PK_BP_TEXTURE_MODE, map, texture->mode);
    set_for_map(PK_BP_TEXTURE_LOD, map, texture->lod);
    set_for_map(PK_BP_TEXTURE_IMAGE, map, texture->image);
    set_for_map(PK_BP_TEXTURE_EVEN_CACHE, map, cache_at(map * CACHE_BYTES));
    set_for_map(PK_BP_TEXTURE_ODD_CACHE, map, cache_at(BANK_BYTES + map * CACHE_BYTES));
    set_for_map(PK_BP_TEXTURE_ADDRESS, map, texture->address);
    if (has_palette(pk_gx_unpack(PK_BP_TEXTURE_FORMAT, texture->image)))
        set_for_map(
            PK_BP_TEXTURE_TLUT, map,
            tlut_at(texture->tlut) |
                pk_gx_pack(PK_BP_TLUT_FORMAT, pk_gx_current()->tlut_formats[texture->tlut]));
}

void GX_InitTlutObj(GXTlutObj *palette, void *entries, u8 format, u16 entry_count)
{
    *palette = (GXTlutObj){pk_gx_line_address(entries), format, entry_count};
}

/* Any write to this register waits for the texture unit. */
static void wait_for_textures(void)
{
    pk_gx_write_bp(PK_BP_INDIRECT_MASK, pk_gx_get_bp(PK_BP_INDIRECT_MASK, PK_GX_WHOLE));
}

void GX_LoadTlut(GXTlutObj *palette, u32 tlut)
{
    uint32_t lines = (palette->entry_count + TLUT_LINE_ENTRIES - 1) / TLUT_LINE_ENTRIES;
    pk_gx_current()->tlut_formats[tlut] = (uint8_t)palette->format;
    wait_for_textures();
    pk_gx_write_bp(PK_BP_TLUT_ADDRESS, palette->address);
    pk_gx_write_bp(PK_BP_TLUT_LOAD, tlut_at(tlut) | pk_gx_pack(PK_BP_TLUT_LINES, lines));
    wait_for_textures();
}

void GX_InvalidateTexAll(void)
{
    enum { WHOLE_FIRST_BANK = 0x1000, WHOLE_SECOND_BANK = 0x1100 };
    wait_for_textures();
    pk_gx_write_bp(PK_BP_DROP_TEXTURE_CACHE, WHOLE_FIRST_BANK);
    pk_gx_write_bp(PK_BP_DROP_TEXTURE_CACHE, WHOLE_SECOND_BANK);
    wait_for_textures();
}
