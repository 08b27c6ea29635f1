#include "n64/compile/fast64_tiles.h"

#include "n64/compile/fit_store.h"
#include "runtime/n64/gbi.h"
#include "scene/fast64.h"
#include "texture/choose.h"

enum { BANK_COLORS = 16, MOST_SHIFT = 10, SHIFT_MASK = 15, LAST_QUARTER = 4095 };

static const pk_texture_rules *const rules = &pk_n64_texture_rules;

typedef struct picture {
    const pk_image *image;
    pk_texture_recipe recipe;
    pk_tile_reach reaches[2];
    int sides[2], halvings[2];
    uint32_t texture;
} picture;

/* The one or two images of a material. Two tiles of one image share its texels. */
typedef struct pair {
    picture pictures[2];
    int tile_count, stored_count;
    bool has_banks; /* two CI4 images, each with sixteen colours of its own */
} pair;

static bool fits_alone(const pk_texel_format *format, pk_pixels pixels)
{
    return pk_fits_tmem(pk_n64_image_format(format), pk_n64_image_size(format), pixels.width,
                        pixels.height);
}

void pk_n64_take_named_format(pk_job *job, const pk_image *image, const pk_material *material,
                              int tile, pk_texture_recipe *recipe)
{
    const char *stated = material->fast64 ? material->fast64->tiles[tile].format : NULL;
    const char *unknown = NULL;
    if (material->texture_format) {
        recipe->format = pk_find_texel_format(rules, material->texture_format);
        unknown = recipe->format ? NULL : material->texture_format;
    } else if (!pk_take_format_from_name(&job->arena, rules, image->name, recipe) && stated) {
        if (!pk_take_format_from_name(&job->arena, rules, pk_format(&job->arena, "_.%s._", stated),
                                      recipe))
            unknown = stated;
        /* Fast64 says RGBA16 until it is told otherwise, so that counts only where it fits. */
        else if (strcmp(stated, "RGBA16") == 0 && !fits_alone(recipe->format, image->pixels))
            recipe->format = NULL;
    }
    if (unknown)
        pk_fail(job, "material '%s': the N64 has no texture format '%s'; it has %s", material->name,
                unknown, pk_list_texel_formats(&job->arena, rules));
}

pk_alpha_mode pk_n64_alpha_of_tile(const pk_material *material, int tile,
                                   const pk_texel_format *format)
{
    const pk_fast64 *own = material->fast64;
    bool is_intensity = format && pk_n64_image_format(format) == PK_G_IM_FMT_I;
    pk_input texel = PK_IN_TEXEL0 + tile;
    if (is_intensity || !pk_combiner_reads_alpha(own, texel))
        return PK_ALPHA_OPAQUE;
    bool only_cuts =
        material->alpha_mode == PK_ALPHA_CUTOUT &&
        !pk_combiner_reads_color(own, PK_IN_TEXEL0_ALPHA + tile) &&
        pk_is_just(own->cycles[0][PK_ALPHA_FORMULA], texel) &&
        (own->cycle_count == 1 || pk_is_just(own->cycles[1][PK_ALPHA_FORMULA], PK_IN_COMBINED));
    return only_cuts ? PK_ALPHA_CUTOUT : PK_ALPHA_BLEND;
}

static picture describe(pk_job *job, const pk_scene *scene, const pk_material *material, int tile)
{
    pk_map map = pk_tile_map(material, tile);
    picture own = {.image = &scene->images.items[map.image],
                   .recipe = {.level_count = 1,
                              .wrap_u = map.wrap_u,
                              .wrap_v = map.wrap_v,
                              .nearest = map.nearest,
                              .effort = PK_EFFORT_NORMAL}};
    pk_n64_take_named_format(job, own.image, material, tile, &own.recipe);
    own.recipe.ignores_alpha =
        pk_n64_alpha_of_tile(material, tile, own.recipe.format) == PK_ALPHA_OPAQUE;
    for (int axis = 0; axis < 2; axis++) {
        own.reaches[axis] = pk_reach_of(scene, material, tile, axis);
        /* A mask reads a whole period, so an image that falls short of one is stretched. */
        own.sides[axis] = pk_max(axis ? own.image->pixels.height : own.image->pixels.width,
                                 own.reaches[axis].period);
    }
    return own;
}

static bool has_palette(const picture *own)
{
    return own->recipe.format->palette_entries > 0;
}

/* The RDP looks up both textures in its palette, or neither. */
static void settle_formats(pk_job *job, const pk_n64_material *material, pair *both)
{
    picture *first = &both->pictures[0], *last = &both->pictures[both->stored_count - 1];
    for (picture *own = first; own <= last; own++) {
        own->recipe.width = pk_min(own->sides[0], 64);
        own->recipe.height = pk_min(own->sides[1], 64);
        if (!own->recipe.format)
            pk_choose_format(job, rules, own->image->pixels, first == last, &own->recipe);
        if (has_palette(own) && (!own->recipe.palette_format || material->needs_rgba_palette))
            own->recipe.palette_format = &rules->palettes[0];
    }
    if (has_palette(first) != has_palette(last)) {
        pk_texture_recipe *indexed = has_palette(first) ? &first->recipe : &last->recipe;
        indexed->format = pk_find_texel_format(rules, indexed->palette_format->name);
        indexed->palette_format = NULL;
    }
    if (first == last || !has_palette(first))
        return;
    last->recipe.palette_format = first->recipe.palette_format;
    /* Tiny3D loads every palette into the first bank. */
    both->has_banks = !material->needs_rgba_palette &&
                      first->recipe.format->palette_entries == BANK_COLORS &&
                      last->recipe.format->palette_entries == BANK_COLORS;
    if (first->recipe.format != last->recipe.format)
        first->recipe.format = last->recipe.format = pk_find_texel_format(rules, "CI8");
}

static uint32_t words_of(const picture *own)
{
    return pk_tile_line_words(pk_n64_image_size(own->recipe.format), own->sides[0]) * own->sides[1];
}

static void halve_until_they_fit(pair *both)
{
    picture *first = &both->pictures[0], *last = &both->pictures[both->stored_count - 1];
    uint32_t limit = PK_TMEM_WORDS;
    for (const picture *own = first; own <= last; own++)
        limit = pk_min((int)limit, (int)pk_tmem_limit_words(pk_n64_image_size(own->recipe.format),
                                                            has_palette(own)));
    while (words_of(first) + (first != last ? words_of(last) : 0) > limit) {
        picture *larger = words_of(last) > words_of(first) ? last : first;
        int axis = larger->sides[1] >= larger->sides[0];
        larger->sides[axis] = (larger->sides[axis] + 1) / 2;
        larger->halvings[axis]++;
    }
    for (picture *own = first; own <= last; own++) {
        own->recipe.width = own->sides[0];
        own->recipe.height = own->sides[1];
    }
}

static void add_load(pk_job *job, const pk_texture *canvas, int first_row, picture *own,
                     pk_n64_surfaces *fitted)
{
    own->texture = fitted->textures.count;
    PK_PUSH(&job->arena, &fitted->textures, (pk_n64_texture){0});
    pk_n64_cut_load(&job->arena, canvas,
                    (pk_n64_canvas_span[]){{0, own->sides[0], PK_WRAP_CLAMP},
                                           {first_row, own->sides[1], PK_WRAP_CLAMP}},
                    &fitted->textures.items[own->texture]);
}

/* Encodes two images one above the other, so that they get one palette. */
static void store_together(pk_job *job, pair *both, pk_n64_surfaces *fitted)
{
    picture *first = &both->pictures[0], *second = &both->pictures[1];
    pk_pixels stack = {pk_max(first->sides[0], second->sides[0]),
                       first->sides[1] + second->sides[1]};
    pk_rgba *next = stack.rgba = PK_NEW(&job->arena, pk_rgba, (size_t)stack.width * stack.height);
    for (const picture *own = first; own <= second; own++) {
        pk_pixels sized =
            pk_resize(job, &job->arena, own->image->pixels, own->sides[0], own->sides[1],
                      &(pk_resize_rules){own->recipe.wrap_u, own->recipe.wrap_v});
        for (int y = 0; y < sized.height; y++) {
            for (int x = 0; x < stack.width; x++, next++) {
                *next = sized.rgba[y * sized.width + x % sized.width];
                next->a = own->recipe.ignores_alpha ? 255 : next->a;
            }
        }
    }
    pk_texture_recipe recipe = first->recipe;
    recipe.width = stack.width;
    recipe.height = stack.height;
    recipe.ignores_alpha = false;
    pk_texture canvas = pk_encode_texture(job, stack, &recipe);
    add_load(job, &canvas, 0, first, fitted);
    add_load(job, &canvas, first->sides[1], second, fitted);
}

static void store(pk_job *job, pair *both, pk_n64_surfaces *fitted)
{
    if (both->stored_count == 2 && has_palette(both->pictures) && !both->has_banks) {
        store_together(job, both, fitted);
        return;
    }
    for (picture *own = both->pictures; own < both->pictures + both->stored_count; own++) {
        pk_texture canvas = pk_encode_texture(job, own->image->pixels, &own->recipe);
        add_load(job, &canvas, 0, own, fitted);
    }
}

static void report_picture(pk_job *job, const char *material, const picture *own, pk_tree *report)
{
    pk_tree *row = pk_add_map(report, NULL);
    pk_add_text(row, "image", own->image->name);
    pk_add_text(row, "material", material);
    pk_add_text(row, "layout", "whole");
    pk_add_text(row, "format", own->recipe.format->name);
    pk_add_integer(row, "width", own->sides[0]);
    pk_add_integer(row, "height", own->sides[1]);
    pk_add_integer(row, "loads", 1);
    pk_pixels source = own->image->pixels;
    if (own->sides[0] != source.width || own->sides[1] != source.height)
        pk_note(job, "texture '%s' is resized from %dx%d to %dx%d, to fit TMEM for material '%s'",
                own->image->name, source.width, source.height, own->sides[0], own->sides[1],
                material);
}

static uint16_t quarters(float texels)
{
    return (uint16_t)pk_clamp((int)(4 * texels), 0, LAST_QUARTER);
}

/* The coordinates themselves are halved `common` times, and the tile does the rest. */
static pk_tile_axis place_axis(pk_tile_reach reach, int halvings, int common, uint16_t *low,
                               uint16_t *high)
{
    int period = reach.period >> halvings;
    *low = quarters(ldexpf(reach.low, -halvings));
    *high = quarters(pk_maxf(ldexpf(reach.high + 1, -halvings) - 1, *low / 4.0f));
    if (period < 2)
        return (pk_tile_axis){PK_G_TX_CLAMP, 0,
                              pk_min(reach.shift + halvings - common, MOST_SHIFT) & SHIFT_MASK};
    return (pk_tile_axis){(reach.clamps ? PK_G_TX_CLAMP : 0) | (reach.mirrors ? PK_G_TX_MIRROR : 0),
                          __builtin_ctz(period),
                          pk_min(reach.shift + halvings - common, MOST_SHIFT) & SHIFT_MASK};
}

static pk_n64_tiling make_tiling(const pair *both, const int common[2])
{
    pk_n64_tiling tiling = {.count = both->tile_count};
    for (int i = 0; i < both->tile_count; i++) {
        const picture *stored = &both->pictures[i % both->stored_count];
        const pk_tile_reach *reaches = both->pictures[i].reaches;
        pk_texel_area *area = &tiling.areas[i];
        uint32_t size = pk_n64_image_size(stored->recipe.format);
        tiling.tiles[i] = (pk_tile){
            .format = pk_n64_image_format(stored->recipe.format),
            .size = size,
            .palette = i && both->has_banks,
            .line_words = pk_tile_line_words(size, stored->sides[0]),
            .tmem_words = stored == both->pictures ? 0 : words_of(both->pictures),
            .s = place_axis(reaches[0], stored->halvings[0], common[0], &area->left, &area->right),
            .t = place_axis(reaches[1], stored->halvings[1], common[1], &area->top, &area->bottom)};
        tiling.second_texture = stored->texture;
        tiling.images[i] = stored->image;
    }
    return tiling;
}

/* UVs may move by whole spans, as if the tiles were one texture of that size. */
static void place_tiles(const pk_scene *scene, const pk_material *material, const pair *both,
                        pk_n64_surface *surface)
{
    const picture *first = both->pictures, *last = &both->pictures[both->stored_count - 1];
    const int common[2] = {pk_min(first->halvings[0], last->halvings[0]),
                           pk_min(first->halvings[1], last->halvings[1])};
    surface->texture = first->texture;
    surface->tiling = make_tiling(both, common);
    for (int axis = 0; axis < 2; axis++) {
        float span = pk_common_span(scene, material, axis);
        float per_uv = pk_texels_per_uv(scene, material, axis);
        bool clamps = first->reaches[axis].clamps ||
                      both->pictures[both->tile_count - 1].reaches[axis].clamps;
        surface->tiling.span_texels[axis] = ldexpf(span, -common[axis]);
        *(axis ? &surface->uv_size.y : &surface->uv_size.x) = span / per_uv;
        *(axis ? &surface->material.map.wrap_v : &surface->material.map.wrap_u) =
            clamps ? PK_WRAP_CLAMP : PK_WRAP_REPEAT;
        /* A generated coordinate runs over 1024 texels before the scale. */
        if (material->fast64->texgen)
            surface->tiling.sphere_scale[axis] =
                pk_clamp(pk_round(ldexpf(per_uv, 6 - common[axis])), 1, PK_TEXTURE_SCALE_ONE);
    }
}

void pk_n64_store_tiles(pk_job *job, const pk_scene *scene, pk_n64_surfaces *fitted,
                        uint32_t surface, pk_tree *report)
{
    pk_n64_surface *own = &fitted->surfaces.items[surface];
    const pk_material *material = &scene->materials.items[own->material.source];
    pair both = {.tile_count = pk_texture_count(material->fast64), .stored_count = 1};
    picture *first = &both.pictures[0], *second = &both.pictures[1];
    for (int tile = 0; tile < both.tile_count; tile++)
        both.pictures[tile] = describe(job, scene, material, tile);
    if (job->error)
        return;
    if (second->image == first->image && second->recipe.format == first->recipe.format &&
        memcmp(first->sides, second->sides, sizeof first->sides) == 0)
        first->recipe.ignores_alpha &= second->recipe.ignores_alpha;
    else
        both.stored_count = both.tile_count;

    settle_formats(job, &own->material, &both);
    halve_until_they_fit(&both);
    store(job, &both, fitted);
    for (int i = 0; i < both.stored_count; i++)
        report_picture(job, material->name, &both.pictures[i], report);
    place_tiles(scene, material, &both, own);
}
