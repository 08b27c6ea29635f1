/* Textures, materials and their TEV stages. */
#include "gx/format/decode.h"
#include "gx/format/tev.h"
#include "gx/texture/formats.h"

/* NULL if GX can sample the texture as its record says. */
static const char *find_sampling_fault(const pk_gx_texture_record *record,
                                       const pk_texture *texture)
{
    int longest = pk_max(texture->width, texture->height);
    if (!texture->width || !texture->height || longest > PK_GX_LONGEST_SIDE)
        return "has a side that is not from 1 to 1024";
    if (!texture->level_count || texture->level_count > PK_MAX_LEVELS ||
        !(longest >> (texture->level_count - 1)))
        return "has more mipmaps than its size allows";
    if (record->wrap_s > GX_MIRROR || record->wrap_t > GX_MIRROR)
        return "has an unknown wrap mode";
    bool has_mipmaps = texture->level_count > 1;
    if (((has_mipmaps || record->wrap_s != GX_CLAMP) && !pk_is_power_of_two(texture->width)) ||
        ((has_mipmaps || record->wrap_t != GX_CLAMP) && !pk_is_power_of_two(texture->height)))
        return "repeats or has mipmaps, with a side that is no power of two";
    int last_filter = !has_mipmaps              ? GX_LINEAR
                      : texture->palette_format ? GX_LIN_MIP_NEAR
                                                : GX_LIN_MIP_LIN;
    if (record->min_filter > last_filter || record->mag_filter > GX_LINEAR)
        return "has a filter that its format and levels do not allow";
    return NULL;
}

static const char *take_texel_bytes(const pk_gx_block *block, const pk_stored32 offset,
                                    size_t size_bytes, pk_bytes *bytes)
{
    if (pk_read32(offset) % PK_GX_BLOCK_ALIGNMENT)
        return "is not aligned to 32 bytes";
    if (!pk_gx_is_in_section(block, PK_GX_TEXELS, pk_read32(offset), size_bytes))
        return "leaves section TEXL";
    *bytes = (pk_bytes){block->bytes.data + pk_read32(offset), size_bytes};
    return NULL;
}

static const char *read_texture(const pk_gx_block *block, const pk_gx_texture_record *record,
                                pk_texture *texture)
{
    int entries = (int)pk_read16(record->palette_entries);
    *texture = (pk_texture){
        .format = pk_texel_format_numbered(&pk_gx_texture_rules, record->format),
        .palette_format =
            entries ? pk_palette_format_numbered(&pk_gx_texture_rules, record->palette_format)
                    : NULL,
        .width = (int)pk_read16(record->width),
        .height = (int)pk_read16(record->height),
        .level_count = record->level_count,
        .wrap_u = pk_wrap_from_gx(record->wrap_s),
        .wrap_v = pk_wrap_from_gx(record->wrap_t),
        .nearest = record->mag_filter == GX_NEAR,
    };
    if (!texture->format || record->format == GX_TF_CI14)
        return "has a format that a model cannot use";
    if (entries > texture->format->palette_entries || entries % 16 ||
        (texture->format->palette_entries && !texture->palette_format))
        return "has a palette that does not fit its format";
    const char *fault = find_sampling_fault(record, texture);
    if (!fault && entries)
        fault = take_texel_bytes(block, record->palette, entries * PK_PALETTE_ENTRY_BYTES,
                                 &texture->palette);
    return fault
               ? fault
               : take_texel_bytes(block, record->texels,
                                  pk_level_offset(texture, texture->level_count), &texture->texels);
}

bool pk_gx_read_textures(pk_job *job, pk_gx_block *block)
{
    block->textures.items = PK_NEW(&job->arena, pk_texture, block->textures.count);
    block->textures.capacity = block->textures.count;
    for (uint32_t i = 0; i < block->textures.count; i++) {
        const pk_gx_texture_record *record = &block->texture_records[i];
        const char *fault = read_texture(block, record, &block->textures.items[i]);
        if (fault)
            return pk_gx_refuse(job, block, record, "texture %u %s", i, fault);
    }
    return true;
}

static const char *find_material_fault(const pk_gx_block *block,
                                       const pk_gx_material_record *material)
{
    float shininess = pk_read_float(material->shininess);
    if (material->flags & ~PK_GX_ALL_MATERIAL_FLAGS || material->alpha > PK_GX_ADDITIVE ||
        !isfinite(shininess) || shininess < 1)
        return "has a flag, an alpha mode or a shininess that is invalid";
    if (material->stage_count < 1 || material->stage_count > PK_GX_MAX_STAGES)
        return "does not have from 1 to 16 stages";
    if ((uint64_t)pk_read32(material->first_stage) + material->stage_count > block->stage_count)
        return "has stages outside section STAG";
    for (int map = 0; map < PK_GX_MAP_COUNT; map++) {
        uint32_t texture = pk_read16(material->textures[map]);
        if (texture != PK_GX_NO_TEXTURE && texture >= block->textures.count)
            return "names no texture of the block";
    }
    return NULL;
}

bool pk_gx_check_materials(pk_job *job, const pk_gx_block *block)
{
    for (uint32_t i = 0; i < block->material_count; i++) {
        const pk_gx_material_record *material = &block->materials[i];
        const char *fault = find_material_fault(block, material);
        if (material->live_number > block->live.count)
            fault = "is none of the live materials";
        if (fault)
            return pk_gx_refuse(job, block, material, "material '%s' %s", block->material_names[i],
                                fault);
        const pk_gx_stage_record *stages = &block->stages[pk_read32(material->first_stage)];
        fault = pk_gx_find_stage_fault(&job->arena, material, stages);
        if (fault)
            return pk_gx_refuse(job, block, stages, "material '%s': %s", block->material_names[i],
                                fault);
    }
    return true;
}
