/* How a console describes its texel formats, so that one pipeline serves them all. */
#pragma once

#include "base/effort.h"
#include "base/job.h"
#include "texture/color_code.h"

/* A level is stored as rows of tiles, padded to whole ones. An N64 tile is one 8-byte word. */
typedef struct pk_texel_format {
    const char *name; /* the console's own, in capitals */
    int number;       /* the console's own */
    int bits;         /* for a texel */
    int tile_width, tile_height;
    pk_color_code code;  /* of a direct format */
    int palette_entries; /* 0 for a direct format */

    /* Move one row of tiles to and from `tile_height` rows of `width` values, which are colour
     * codes or indices. `width` is a multiple of `tile_width`. */
    void (*pack)(const struct pk_texel_format *format, const uint32_t *values, int width,
                 uint8_t *bytes);
    void (*unpack)(const struct pk_texel_format *format, const uint8_t *bytes, int width,
                   uint32_t *values);

    /* A block-compressed format has these instead, for a whole level. It has one bit of alpha. */
    void (*compress)(pk_job *job, pk_pixels pixels, pk_effort effort, uint8_t *bytes);
    void (*expand)(const uint8_t *bytes, pk_pixels pixels);

    const char *alias; /* what artists' file names call its nearest kin, or NULL */
} pk_texel_format;

/* The usual `pack` and `unpack`: within a tile, big-endian texels in reading order. */
void pk_pack_tiles(const pk_texel_format *format, const uint32_t *values, int width,
                   uint8_t *bytes);
void pk_unpack_tiles(const pk_texel_format *format, const uint8_t *bytes, int width,
                     uint32_t *values);

size_t pk_level_bytes(const pk_texel_format *format, int width, int height);

/* Entries are 16 bits. */
typedef struct pk_palette_format {
    const char *name;
    int number; /* the console's own */
    pk_color_code code;
    const char *alias;
} pk_palette_format;

/* What a console takes. On each of them, a side that repeats or has mipmaps is a power of two. */
typedef struct pk_texture_rules {
    const pk_texel_format *formats;    /* ends with a NULL name */
    const pk_palette_format *palettes; /* the same; the best for opaque colours comes first */
    int longest_side, most_levels;
} pk_texture_rules;

/* By name, in any letter case; NULL if the console has no such format. */
const pk_texel_format *pk_find_texel_format(const pk_texture_rules *rules, const char *name);
const pk_palette_format *pk_find_palette_format(const pk_texture_rules *rules, const char *name);

/* The same by the console's number. */
const pk_texel_format *pk_texel_format_numbered(const pk_texture_rules *rules, int number);
const pk_palette_format *pk_palette_format_numbered(const pk_texture_rules *rules, int number);

/* The names, as "A, B, C". */
const char *pk_list_texel_formats(pk_arena *arena, const pk_texture_rules *rules);
const char *pk_list_palette_formats(pk_arena *arena, const pk_texture_rules *rules);
