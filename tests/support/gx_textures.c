#include "support/gx_textures.h"

#include "gx/texture/formats.h"
#include "support/pictures.h"

pk_texture encode_gx_texture(pk_job *job, pk_pixels pixels, const char *format, const char *palette,
                             int level_count)
{
    const pk_texture_rules *rules = &pk_gx_texture_rules;
    pk_texture_recipe recipe = {
        .format = pk_find_texel_format(rules, format),
        .palette_format = palette ? pk_find_palette_format(rules, palette) : NULL,
        .width = pixels.width,
        .height = pixels.height,
        .level_count = level_count,
        .wrap_u = PK_WRAP_CLAMP,
        .wrap_v = PK_WRAP_CLAMP,
    };
    assert_null(pk_fit_texture_size(&job->arena, rules, &recipe));
    pk_texture texture = pk_encode_texture(job, pixels, &recipe);
    assert_job_succeeded(job);
    texture.name = pk_format(&job->arena, "%s %s %dx%d", format, palette ? palette : "direct",
                             pixels.width, pixels.height);
    return texture;
}

/* `variant` tells the palette formats of one texel format apart by size. */
static void add_sizes(pk_job *job, pk_textures *textures, const char *format, const char *palette,
                      int variant)
{
    const struct {
        int width, height, level_count;
    } shapes[] = {
        {1 + variant, 1, 1},
        {37 + variant, 21, 1},
        {PK_GX_LONGEST_SIDE, 3 + variant, 1},
        {64, 8 << variant, PK_MAX_LEVELS},
        {4, 16 << variant, PK_MAX_LEVELS},
    };
    for (size_t i = 0; i < PK_COUNT(shapes); i++) {
        pk_pixels noise = noisy_picture(job, shapes[i].width, shapes[i].height, textures->count);
        PK_PUSH(&job->arena, textures,
                encode_gx_texture(job, noise, format, palette, shapes[i].level_count));
    }
}

pk_textures every_gx_texture(pk_job *job)
{
    pk_textures textures = {0};
    const pk_palette_format *palettes = pk_gx_texture_rules.palettes;
    for (const pk_texel_format *format = pk_gx_texture_rules.formats; format->name; format++) {
        if (!format->palette_entries)
            add_sizes(job, &textures, format->name, NULL, 0);
        for (int i = 0; format->palette_entries && palettes[i].name; i++)
            add_sizes(job, &textures, format->name, palettes[i].name, i);
    }
    return textures;
}
