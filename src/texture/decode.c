/* Texels to pixels. */
#include "texture/texture.h"

/* Every entry that an index can reach. */
static const pk_rgba *decode_palette(pk_arena *arena, const pk_texture *texture)
{
    int entries = texture->format->palette_entries;
    size_t count = pk_min(entries, (int)(texture->palette.size / PK_PALETTE_ENTRY_BYTES));
    uint32_t *values = PK_NEW(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        values[i] = pk_read16(texture->palette.data + i * PK_PALETTE_ENTRY_BYTES);
    pk_rgba *colors = PK_NEW(arena, pk_rgba, entries);
    pk_decode_colors(texture->palette_format->code, values, count, colors);
    return colors;
}

static void decode_tiles(pk_job *job, const pk_texture *texture, const uint8_t *bytes,
                         pk_pixels pixels)
{
    const pk_texel_format *format = texture->format;
    pk_arena scratch = pk_scratch(&job->arena);
    const pk_rgba *palette = format->palette_entries ? decode_palette(&scratch, texture) : NULL;
    int stride = (int)pk_round_up(pixels.width, format->tile_width);
    uint32_t *strip = PK_NEW(&scratch, uint32_t, stride * format->tile_height);
    for (int y = 0; y < pixels.height; y++) {
        if (y % format->tile_height == 0)
            format->unpack(format, bytes + pk_level_bytes(format, stride, y), stride, strip);
        const uint32_t *values = strip + y % format->tile_height * stride;
        pk_rgba *row = pixels.rgba + (size_t)y * pixels.width;
        if (palette) {
            for (int x = 0; x < pixels.width; x++)
                row[x] = palette[values[x] & (format->palette_entries - 1)];
        } else {
            pk_decode_colors_with(job->instruction_set, format->code, values, pixels.width, row);
        }
    }
    pk_release(&scratch);
}

pk_pixels pk_decode_texture(pk_job *job, pk_arena *arena, const pk_texture *texture, int level)
{
    int width = pk_level_side(texture->width, level);
    int height = pk_level_side(texture->height, level);
    pk_pixels pixels = {width, height, PK_NEW(arena, pk_rgba, (size_t)width * height)};
    const uint8_t *bytes = texture->texels.data + pk_level_offset(texture, level);
    if (texture->format->expand)
        texture->format->expand(bytes, pixels);
    else
        decode_tiles(job, texture, bytes, pixels);
    return pixels;
}
