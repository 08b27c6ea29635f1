#include "n64/texture/sprite.h"

#include "n64/format/tmem.h"
#include "n64/texture/formats.h"

enum {
    ALIGNMENT = 8,
    SLICE_SIDE = 16,
    SMALLEST_LEVEL_SIDE = 4,

    FLAG_FORMAT = 0x1F,
    FLAG_TEXELS_ELSEWHERE = 0x40,
    FLAG_EXTENDED = 0x80,

    /* The longer header. */
    EXTENSION_BYTES = 128, /* with the padding that follows version 4 */
    SMALLER_LEVELS = 7,
    LEVEL_OFFSET_BITS = 24,
    FLAG_FITS_TMEM = 0x20,
    ENDLESS_REPEATS = 2048,
};

static const struct {
    uint16_t number, size_bytes;
    bool counts_colors;
} versions[] = {[PK_SPRITE_VERSION_4] = {4, 124, false}, [PK_SPRITE_VERSION_6] = {6, 128, true}};

/* A sprite's rows are padded to bytes, and a pk_texture's to TMEM's words. */
static size_t packed_row_bytes(const pk_texel_format *format, int width)
{
    return pk_round_up((size_t)width * format->bits, 8) / 8;
}

static size_t packed_level_bytes(const pk_texture *texture, int level)
{
    size_t row_bytes = packed_row_bytes(texture->format, pk_level_side(texture->width, level));
    return pk_round_up(row_bytes * pk_level_side(texture->height, level), ALIGNMENT);
}

static void put_level(pk_writer *out, const pk_texture *texture, int level)
{
    int width = pk_level_side(texture->width, level);
    const uint8_t *row = texture->texels.data + pk_level_offset(texture, level);
    for (int y = 0; y < pk_level_side(texture->height, level); y++) {
        pk_put_bytes(out, row, packed_row_bytes(texture->format, width));
        row += pk_level_bytes(texture->format, width, 1);
    }
    pk_pad_to(out, ALIGNMENT);
}

/* 0 if not even the largest level fits. */
static int levels_that_fit(const pk_texture *texture)
{
    pk_texture part = *texture;
    while (part.level_count > 1 && pk_level_side(pk_min(part.width, part.height),
                                                 part.level_count - 1) < SMALLEST_LEVEL_SIDE)
        part.level_count--;
    while (part.level_count > 0 && pk_n64_tmem_bytes(&part) > pk_n64_tmem_limit_bytes(&part))
        part.level_count--;
    return part.level_count;
}

/* What mksprite stores for an axis when it is given nothing; the loader then ignores it. */
static void put_unused_sampling(pk_writer *out, float repeats, int scale_power)
{
    for (int axis = 0; axis < 2; axis++) {
        pk_put_float(out, 0);
        pk_put_float(out, repeats);
        pk_put16(out, (uint16_t)scale_power);
        pk_put16(out, 0);
    }
}

static void put_extension(pk_writer *out, const pk_texture *texture, int fitting_levels,
                          int version)
{
    int level_count = pk_max(fitting_levels, 1);
    size_t end = out->size + EXTENSION_BYTES, offsets[PK_MAX_LEVELS + 1] = {[1] = end};
    for (int level = 1; level < level_count; level++)
        offsets[level + 1] = offsets[level] + packed_level_bytes(texture, level);

    pk_put16(out, versions[version].size_bytes);
    pk_put16(out, versions[version].number);
    pk_put32(out, texture->palette_format ? (uint32_t)offsets[level_count] : 0);
    for (int level = 1; level <= SMALLER_LEVELS; level++) {
        bool is_kept = level < level_count;
        uint32_t format = (uint32_t)texture->format->number << LEVEL_OFFSET_BITS;
        pk_put16(out, is_kept ? pk_level_side(texture->width, level) : 0);
        pk_put16(out, is_kept ? pk_level_side(texture->height, level) : 0);
        pk_put32(out, is_kept ? format | (uint32_t)offsets[level] : 0);
    }
    pk_put16(out, (level_count - 1) | (fitting_levels ? FLAG_FITS_TMEM : 0));
    /* 256 colours are stored as 0. */
    pk_put8(out,
            versions[version].counts_colors ? texture->palette.size / PK_PALETTE_ENTRY_BYTES : 0);
    pk_put8(out, 0);
    put_unused_sampling(out, 1, 0);
    put_unused_sampling(out, ENDLESS_REPEATS, -1); /* of a detail texture */
    pk_put_zeros(out, end - out->size);
}

bool pk_encode_sprite(pk_job *job, const pk_texture *texture, int version, pk_bytes *file)
{
    if (texture->palette_format && texture->palette_format->code != PK_CODE_RGBA5551)
        return pk_fail(job, "'%s': a .sprite's palette is always RGBA16, not %s", texture->name,
                       texture->palette_format->name);
    int fitting_levels = levels_that_fit(texture);
    if (texture->level_count > 1 && fitting_levels <= 1)
        pk_note(job,
                "'%s' has no mipmaps, because libdragon needs all levels in TMEM at once; "
                "use a smaller size or format",
                texture->name);

    pk_writer out = {.arena = &job->arena};
    pk_put16(&out, texture->width);
    pk_put16(&out, texture->height);
    pk_put8(&out, 0);
    pk_put8(&out, texture->format->number | FLAG_EXTENDED);
    pk_put8(&out, pk_max(texture->width / SLICE_SIDE, 1));
    pk_put8(&out, pk_max(texture->height / SLICE_SIDE, 1));
    put_level(&out, texture, 0);
    put_extension(&out, texture, fitting_levels, version);
    for (int level = 1; level < fitting_levels; level++)
        put_level(&out, texture, level);
    /* The loader may upload every entry that the format can index. */
    size_t palette_bytes = (size_t)texture->format->palette_entries * PK_PALETTE_ENTRY_BYTES;
    pk_put_bytes(&out, texture->palette.data, texture->palette.size);
    pk_put_zeros(&out, palette_bytes - texture->palette.size);
    *file = pk_written(&out);
    return true;
}

bool pk_check_asset_is_plain(pk_job *job, pk_bytes file)
{
    return !pk_starts_with(file, "DCA") ||
           pk_fail(job, "this is a compressed libdragon asset; give the file as it was before "
                        "mkasset, or build it with compression level 0");
}

/* Appends the next level, which lies at `offset` in the file, with its rows padded. */
static bool read_level(pk_job *job, pk_bytes file, size_t offset, pk_texture *texture,
                       pk_writer *texels)
{
    int level = texture->level_count++;
    int width = pk_level_side(texture->width, level),
        height = pk_level_side(texture->height, level);
    size_t row_bytes = packed_row_bytes(texture->format, width);
    if (!pk_contains(file, offset, row_bytes * height))
        return pk_fail(job, "at offset 0x%zX: the sprite is cut off inside level %d", offset,
                       level);
    for (int y = 0; y < height; y++) {
        pk_put_bytes(texels, file.data + offset + y * row_bytes, row_bytes);
        pk_pad_to(texels, PK_TMEM_WORD_BYTES);
    }
    return true;
}

static bool read_palette(pk_job *job, pk_bytes file, uint32_t offset, pk_texture *texture)
{
    if (offset == 0 || !pk_contains(file, offset, PK_PALETTE_ENTRY_BYTES))
        return pk_fail(job, "at offset 0x%X: the sprite has no palette, or is cut off", offset);
    size_t entries = (file.size - offset) / PK_PALETTE_ENTRY_BYTES;
    entries = pk_min((int)entries, texture->format->palette_entries);
    texture->palette_format = &pk_n64_texture_rules.palettes[0];
    texture->palette = (pk_bytes){file.data + offset, entries * PK_PALETTE_ENTRY_BYTES};
    return true;
}

static bool read_extension(pk_job *job, pk_reader *in, pk_texture *texture, pk_writer *texels)
{
    size_t start = in->offset;
    if (!pk_contains(in->bytes, start, versions[PK_SPRITE_VERSION_4].size_bytes))
        return pk_fail(job, "at offset 0x%zX: the sprite is cut off inside its header", start);
    pk_get16(in);
    unsigned version = pk_get16(in);
    if (version < versions[PK_SPRITE_VERSION_4].number ||
        version > versions[PK_SPRITE_VERSION_6].number)
        return pk_fail(job,
                       "at offset 0x%zX: this is a sprite of version %u, and polykiln reads 4 to 6",
                       start, version);
    uint32_t palette_offset = pk_get32(in);
    for (int level = 1; level <= SMALLER_LEVELS; level++) {
        int width = pk_get16(in), height = pk_get16(in);
        uint32_t place = pk_get32(in);
        if (width == 0)
            continue;
        if (level != texture->level_count || width != pk_level_side(texture->width, level) ||
            height != pk_level_side(texture->height, level) ||
            (int)(place >> LEVEL_OFFSET_BITS) != texture->format->number)
            pk_note(job, "the sprite's level %d is no plain mipmap, and is left out", level);
        else if (!read_level(job, in->bytes, place & ((1 << LEVEL_OFFSET_BITS) - 1), texture,
                             texels))
            return false;
    }
    return !texture->format->palette_entries ||
           read_palette(job, in->bytes, palette_offset, texture);
}

bool pk_read_sprite(pk_job *job, pk_bytes file, pk_texture *texture)
{
    if (!pk_check_asset_is_plain(job, file))
        return false;
    pk_reader in = {.bytes = file};
    *texture = (pk_texture){.wrap_u = PK_WRAP_CLAMP, .wrap_v = PK_WRAP_CLAMP};
    texture->width = pk_get16(&in);
    texture->height = pk_get16(&in);
    unsigned texel_bytes = pk_get8(&in), flags = pk_get8(&in);
    pk_get16(&in);
    texture->format =
        flags ? pk_texel_format_numbered(&pk_n64_texture_rules, (int)flags & FLAG_FORMAT)
              : pk_find_texel_format(&pk_n64_texture_rules, texel_bytes == 2 ? "RGBA16" : "RGBA32");
    if (in.overrun || !texture->width || !texture->height || !texture->format ||
        flags & FLAG_TEXELS_ELSEWHERE)
        return pk_fail(
            job, "at offset 0x0: this is not a sprite in one of the RDP's nine texel formats");
    if (pk_max(texture->width, texture->height) > pk_n64_texture_rules.longest_side)
        return pk_fail(job, "the sprite is %dx%d, and the limit is %d on a side", texture->width,
                       texture->height, pk_n64_texture_rules.longest_side);

    pk_writer texels = {.arena = &job->arena};
    if (!read_level(job, file, in.offset, texture, &texels))
        return false;
    in.offset += packed_level_bytes(texture, 0);
    bool is_read = flags & FLAG_EXTENDED
                       ? read_extension(job, &in, texture, &texels)
                       : !texture->format->palette_entries || read_palette(job, file, 0, texture);
    texture->texels = pk_written(&texels);
    return is_read;
}

/* A sprite has no magic number. */
static bool probe(pk_file file)
{
    return pk_has_ending(file.path, ".sprite");
}

static bool read_textures(pk_job *job, pk_bytes bytes, pk_textures *textures)
{
    pk_texture texture;
    *textures = (pk_textures){0};
    if (!pk_read_sprite(job, bytes, &texture))
        return false;
    PK_PUSH(&job->arena, textures, texture);
    return true;
}

static bool describe(pk_job *job, pk_bytes bytes, pk_tree *report)
{
    pk_textures textures;
    if (!read_textures(job, bytes, &textures))
        return false;
    pk_add_text(report, "format", "libdragon sprite");
    pk_add_integer(report, "bytes", (int64_t)bytes.size);
    pk_add_integer(report, "tmem_bytes", pk_n64_tmem_bytes(textures.items));
    pk_describe_textures(textures, report);
    return true;
}

const pk_file_format pk_sprite_format = {
    .probe = probe, .describe = describe, .read_textures = read_textures};
