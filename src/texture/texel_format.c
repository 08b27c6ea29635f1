#include "texture/texel_format.h"

#include "base/bytes.h"

static inline void pack_run(const uint32_t *restrict values, int count, int bits,
                            uint8_t *restrict bytes)
{
    for (int i = 0; i < count * bits / 8; i += pk_max(bits / 8, 1)) {
        const uint32_t *value = values + i * 8 / bits;
        if (bits == 4)
            bytes[i] = (uint8_t)(value[0] << 4 | value[1]);
        else if (bits == 8)
            bytes[i] = (uint8_t)*value;
        else if (bits == 16)
            pk_write16(bytes + i, *value);
        else
            pk_write32(bytes + i, *value);
    }
}

static inline void unpack_run(const uint8_t *restrict bytes, int count, int bits,
                              uint32_t *restrict values)
{
    for (int i = 0; i < count; i++) {
        const uint8_t *at = bytes + i * bits / 8;
        values[i] = bits == 4    ? (*at >> (i % 2 ? 0 : 4)) & 15u
                    : bits == 8  ? *at
                    : bits == 16 ? pk_read16(at)
                                 : pk_read32(at);
    }
}

/* Tiles one texel high follow each other as one run. */
static int run_length(const pk_texel_format *format, int width)
{
    return format->tile_height == 1 ? width : format->tile_width;
}

/* Each depth gets a loop of its own, in which it is a constant, and so do the short rows of tiles
 * that are four texels wide. */
#define FOR_SHAPE(move, from, run, bits, to)  \
    ((bits) == 4    ? move(from, run, 4, to)  \
     : (bits) == 8  ? move(from, run, 8, to)  \
     : (bits) == 32 ? move(from, run, 32, to) \
     : (run) == 4   ? move(from, 4, 16, to)   \
                    : move(from, run, 16, to))

void pk_pack_tiles(const pk_texel_format *format, const uint32_t *values, int width, uint8_t *bytes)
{
    int run = run_length(format, width), bits = format->bits, rows = format->tile_height;
    for (int x = 0; x < width; x += run)
        for (int y = 0; y < rows; y++, bytes += run * bits / 8)
            FOR_SHAPE(pack_run, values + y * width + x, run, bits, bytes);
}

void pk_unpack_tiles(const pk_texel_format *format, const uint8_t *bytes, int width,
                     uint32_t *values)
{
    int run = run_length(format, width), bits = format->bits, rows = format->tile_height;
    for (int x = 0; x < width; x += run)
        for (int y = 0; y < rows; y++, bytes += run * bits / 8)
            FOR_SHAPE(unpack_run, bytes, run, bits, values + y * width + x);
}

size_t pk_level_bytes(const pk_texel_format *format, int width, int height)
{
    return pk_round_up(width, format->tile_width) * pk_round_up(height, format->tile_height) *
           format->bits / 8;
}

static bool is_called(const char *own_name, const char *alias, const char *name)
{
    return pk_equal_ignoring_case(own_name, name) || (alias && pk_equal_ignoring_case(alias, name));
}

const pk_texel_format *pk_find_texel_format(const pk_texture_rules *rules, const char *name)
{
    for (const pk_texel_format *format = rules->formats; format->name; format++)
        if (is_called(format->name, format->alias, name))
            return format;
    return NULL;
}

const pk_palette_format *pk_find_palette_format(const pk_texture_rules *rules, const char *name)
{
    for (const pk_palette_format *format = rules->palettes; format->name; format++)
        if (is_called(format->name, format->alias, name))
            return format;
    return NULL;
}

const pk_texel_format *pk_texel_format_numbered(const pk_texture_rules *rules, int number)
{
    for (const pk_texel_format *format = rules->formats; format->name; format++)
        if (format->number == number)
            return format;
    return NULL;
}

const pk_palette_format *pk_palette_format_numbered(const pk_texture_rules *rules, int number)
{
    for (const pk_palette_format *format = rules->palettes; format->name; format++)
        if (format->number == number)
            return format;
    return NULL;
}

const char *pk_list_texel_formats(pk_arena *arena, const pk_texture_rules *rules)
{
    pk_writer out = {.arena = arena};
    for (const pk_texel_format *format = rules->formats; format->name; format++)
        pk_print(&out, "%s%s", out.size ? ", " : "", format->name);
    return pk_written_text(&out);
}

const char *pk_list_palette_formats(pk_arena *arena, const pk_texture_rules *rules)
{
    pk_writer out = {.arena = arena};
    for (const pk_palette_format *format = rules->palettes; format->name; format++)
        pk_print(&out, "%s%s", out.size ? ", " : "", format->name);
    return pk_written_text(&out);
}
