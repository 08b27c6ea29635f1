/* Pixels to texels. */
#include "base/parallel.h"
#include "texture/choose.h"
#include "texture/dither.h"
#include "texture/palette.h"
#include "texture/resize.h"

/* A direct format takes under a nanosecond a texel, so smaller bands do not repay a thread. */
enum { BAND_TEXELS = 1 << 18 };

/* One level on its way into tiles. */
typedef struct level_work {
    const pk_texture_recipe *recipe;
    pk_pixels pixels;
    const uint16_t *values; /* indices or dithered codes; NULL to round each pixel */
    int band_rows;
    uint8_t *bytes;
} level_work;

static pk_pixels copy_pixels(pk_arena *arena, pk_pixels pixels)
{
    pixels.rgba = PK_COPY(arena, pixels.rgba, (size_t)pixels.width * pixels.height);
    return pixels;
}

/* With a threshold of 0 all becomes opaque. */
static void cut_alpha(pk_pixels pixels, int threshold)
{
    for (size_t i = 0; i < (size_t)pixels.width * pixels.height; i++)
        pixels.rgba[i].a = pixels.rgba[i].a >= threshold ? 255 : 0;
}

/* Level 0 is `source` itself where nothing about it changes. */
static void make_levels(pk_job *job, pk_arena *arena, pk_pixels source,
                        const pk_texture_recipe *recipe, pk_pixels *levels)
{
    pk_transparency given = pk_transparency_of(source), kept = pk_transparency_kept(recipe);
    kept = given < kept ? given : kept;
    pk_resize_rules rules = {recipe->wrap_u, recipe->wrap_v, .nearest = recipe->nearest};
    if (kept == PK_CUT_OUT)
        rules.alpha_cutoff = recipe->alpha_cutoff > 0 ? recipe->alpha_cutoff : 0.5f;

    levels[0] = source;
    if (kept == PK_OPAQUE && given != PK_OPAQUE) {
        levels[0] = copy_pixels(arena, source);
        cut_alpha(levels[0], 0);
    }
    bool is_resized = recipe->width != source.width || recipe->height != source.height;
    if (is_resized)
        levels[0] = pk_resize(job, arena, levels[0], recipe->width, recipe->height, &rules);
    else if (kept != PK_OPAQUE)
        levels[0] = copy_pixels(arena, source);
    if (recipe->level_count > 1)
        pk_make_mipmaps(job, arena, levels, recipe->level_count, &rules);

    for (int i = 0; i < recipe->level_count && kept != PK_OPAQUE; i++) {
        if (kept == PK_CUT_OUT)
            cut_alpha(levels[i], pk_max(pk_round(rules.alpha_cutoff * 255), 1));
        if (kept == PK_CUT_OUT || (i == 0 && !is_resized)) /* a resize has bled the others */
            pk_bleed_colors(levels[i], &rules);
    }
}

static void find_row_values(const pk_job *job, const level_work *work, int y, uint32_t *values)
{
    int width = work->pixels.width;
    size_t first = (size_t)y * width;
    if (work->values) {
        for (int x = 0; x < width; x++)
            values[x] = work->values[first + x];
        return;
    }
    pk_encode_colors_with(job->instruction_set, work->recipe->format->code,
                          work->pixels.rgba + first, width, values);
}

/* The padding of a partial tile repeats the edge. */
static void pack_band(pk_job *job, void *context, uint32_t band)
{
    const level_work *work = context;
    const pk_texel_format *format = work->recipe->format;
    int width = work->pixels.width, height = work->pixels.height;
    int stride = (int)pk_round_up(width, format->tile_width);
    pk_arena scratch = pk_scratch(&job->arena);
    uint32_t *strip = PK_NEW(&scratch, uint32_t, stride * format->tile_height);
    int first = (int)band * work->band_rows, end = pk_min(first + work->band_rows, height);
    for (int top = first; top < end; top += format->tile_height) {
        for (int y = 0; y < format->tile_height; y++) {
            uint32_t *values = strip + y * stride;
            find_row_values(job, work, pk_min(top + y, height - 1), values);
            for (int x = width; x < stride; x++)
                values[x] = values[width - 1];
        }
        format->pack(format, strip, stride, work->bytes + pk_level_bytes(format, width, top));
    }
    pk_release(&scratch);
}

static void encode_level(pk_job *job, const pk_texture_recipe *recipe, const pk_palette *palette,
                         pk_pixels pixels, uint8_t *bytes)
{
    const pk_texel_format *format = recipe->format;
    if (format->compress) {
        format->compress(job, pixels, recipe->effort, bytes);
        return;
    }
    pk_arena scratch = pk_scratch(&job->arena);
    uint16_t *values = NULL;
    size_t count = (size_t)pixels.width * pixels.height;
    if (format->palette_entries) {
        values = PK_NEW(&scratch, uint16_t, count);
        pk_map_to_palette(job, palette, pixels, recipe->dither, values);
    } else if (recipe->dither && format->code != PK_CODE_RGBA8888) {
        values = PK_NEW(&scratch, uint16_t, count);
        pk_dither_colors(job, format->code, pixels, values);
    }
    int band_rows = (int)pk_round_up(BAND_TEXELS / pixels.width, format->tile_height);
    level_work work = {recipe, pixels, values, band_rows, bytes};
    pk_parallel_for(job, (pixels.height + band_rows - 1) / band_rows, pack_band, &work);
    pk_release(&scratch);
}

static pk_palette share_palette(pk_job *job, const pk_texture_recipe *recipe,
                                const pk_pixels *levels, pk_texture *texture)
{
    pk_palette_source sources[PK_MAX_LEVELS];
    for (int i = 0; i < recipe->level_count; i++)
        sources[i] = (pk_palette_source){.pixels = levels[i]};
    pk_palette palette =
        pk_choose_palette(job, sources, recipe->level_count, recipe->palette_format->code,
                          recipe->format->palette_entries, recipe->effort);
    pk_writer out = {.arena = &job->arena};
    for (uint32_t i = 0; i < palette.count; i++)
        pk_put16(&out, palette.values[i]);
    texture->palette_format = recipe->palette_format;
    texture->palette = pk_written(&out);
    return palette;
}

pk_texture pk_encode_texture(pk_job *job, pk_pixels source, const pk_texture_recipe *recipe)
{
    pk_texture texture = {.format = recipe->format,
                          .width = recipe->width,
                          .height = recipe->height,
                          .level_count = recipe->level_count,
                          .wrap_u = recipe->wrap_u,
                          .wrap_v = recipe->wrap_v,
                          .nearest = recipe->nearest};
    pk_arena scratch = pk_scratch(&job->arena);
    pk_pixels levels[PK_MAX_LEVELS];
    make_levels(job, &scratch, source, recipe, levels);
    pk_palette palette = {0};
    if (recipe->format->palette_entries)
        palette = share_palette(job, recipe, levels, &texture);

    size_t size_bytes = pk_level_offset(&texture, texture.level_count);
    uint8_t *texels = PK_NEW(&job->arena, uint8_t, size_bytes);
    for (int i = 0; i < texture.level_count; i++)
        encode_level(job, recipe, &palette, levels[i], texels + pk_level_offset(&texture, i));
    texture.texels = (pk_bytes){texels, size_bytes};
    pk_release(&scratch);
    return texture;
}
