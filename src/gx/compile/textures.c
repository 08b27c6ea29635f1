#include "gx/compile/textures.h"

#include "base/parallel.h"
#include "gx/texture/formats.h"
#include "texture/choose.h"
#include "texture/swatches.h"

enum { CHOSEN_FORMAT = -1 };

/* All that a texture depends on. */
typedef struct order {
    uint32_t image;
    int32_t format; /* GX's number, or CHOSEN_FORMAT */
    float alpha_cutoff;
    uint8_t wrap_u, wrap_v, nearest, keeps_alpha;
} order;

typedef struct order_list {
    PK_LIST(order) orders;
    PK_LIST(uint32_t) uses; /* for each order, its material * PK_GX_MAP_COUNT + its map */
} order_list;

typedef struct batch {
    const pk_scene *scene;
    pk_effort effort;
    const order *orders;
    const uint32_t *uses;
    pk_groups uses_of, triangles_of; /* each texture's, and each material's */
    pk_texture *textures;
    const char **reasons;
} batch;

static bool is_for_models(const pk_texel_format *format)
{
    return format && format->number != GX_TF_CI14; /* libogc has no room for so large a palette */
}

/* A format is named for the colour map alone. */
static bool order_texture(pk_job *job, const pk_material *source, const pk_gx_material *material,
                          int map, order *wanted)
{
    const pk_map *sampling = &material->maps[map];
    *wanted = (order){sampling->image,
                      CHOSEN_FORMAT,
                      map == PK_GX_COLOR_MAP ? material->texel_cutoff : 0,
                      sampling->wrap_u,
                      sampling->wrap_v,
                      sampling->nearest,
                      material->maps_with_alpha >> map & 1};
    if (map != PK_GX_COLOR_MAP || !source->texture_format)
        return true;
    const pk_texel_format *format =
        pk_find_texel_format(&pk_gx_texture_rules, source->texture_format);
    if (!is_for_models(format))
        return pk_fail(job,
                       "material '%s': \"texture_format\" cannot be '%s' on this console; choose "
                       "from %s, but for C14X2",
                       source->name, source->texture_format,
                       pk_list_texel_formats(&job->arena, &pk_gx_texture_rules));
    wanted->format = format->number;
    return true;
}

static bool list_orders(pk_job *job, const pk_scene *scene, const pk_gx_material *materials,
                        order_list *list)
{
    for (uint32_t i = 0; i < scene->materials.count; i++) {
        for (int map = 0; map < PK_GX_MAP_COUNT; map++) {
            order wanted;
            if (!pk_gx_uses_map(&materials[i], map))
                continue;
            if (!order_texture(job, &scene->materials.items[i], &materials[i], map, &wanted))
                return false;
            PK_PUSH(&job->arena, &list->orders, wanted);
            PK_PUSH(&job->arena, &list->uses, i * PK_GX_MAP_COUNT + map);
        }
    }
    return true;
}

/* The triangles that look the texture up by their UVs. One that scrolls has no swatches. */
static pk_swatches find_swatches(pk_arena *arena, const batch *work, uint32_t index,
                                 const pk_texture_recipe *recipe)
{
    PK_LIST(uint32_t) triangles = {0};
    for (uint32_t i = work->uses_of.first[index]; i < work->uses_of.first[index + 1]; i++) {
        uint32_t use = work->uses[work->uses_of.members[i]], material = use / PK_GX_MAP_COUNT;
        if (use % PK_GX_MAP_COUNT == PK_GX_ENVIRONMENT_MAP)
            continue;
        if (work->scene->materials.items[material].scrolls)
            return (pk_swatches){0};
        const pk_groups *groups = &work->triangles_of;
        for (uint32_t k = groups->first[material]; k < groups->first[material + 1]; k++)
            PK_PUSH(arena, &triangles, groups->members[k]);
    }
    return pk_find_swatches(arena, &work->scene->meshes.items[0], triangles.items, triangles.count,
                            work->scene->images.items[work->orders[index].image].pixels, recipe);
}

/* NULL if the format is still to be chosen. */
static const char *take_named_format(pk_job *job, const order *wanted, const pk_image *image,
                                     pk_texture_recipe *recipe)
{
    if (wanted->format != CHOSEN_FORMAT) {
        recipe->format = pk_texel_format_numbered(&pk_gx_texture_rules, wanted->format);
        return "the settings name it";
    }
    if (pk_take_format_from_name(&job->arena, &pk_gx_texture_rules, image->name, recipe) &&
        is_for_models(recipe->format))
        return "the file's name gives it";
    return NULL;
}

static void settle_palette(const pk_image *image, pk_texture_recipe *recipe)
{
    if (recipe->format->palette_entries && !recipe->palette_format)
        recipe->palette_format =
            recipe->ignores_alpha ? pk_gx_texture_rules.palettes
                                  : pk_choose_palette_format(&pk_gx_texture_rules, image->pixels);
}

/* I4 and I8 show their grey level as the alpha, which an opaque image must not have read. */
static bool has_false_alpha(const pk_image *image, const pk_texture_recipe *recipe)
{
    return !recipe->ignores_alpha && recipe->format->number <= GX_TF_I8 &&
           pk_transparency_of(image->pixels) == PK_OPAQUE;
}

/* Resizing blurs swatches into each other, and a side that is clamped needs none. */
static const char *fit_size(pk_job *job, pk_arena *scratch, const pk_image *image,
                            const pk_swatches *swatches, pk_texture_recipe *recipe)
{
    const char *reason = pk_fit_texture_size(&job->arena, &pk_gx_texture_rules, recipe);
    pk_pixels pixels = image->pixels;
    if (!reason || pk_max(pixels.width, pixels.height) > PK_GX_LONGEST_SIDE ||
        !swatches->stay_inside ||
        pk_resizing_keeps_swatches(job, scratch, swatches, pixels, recipe->width, recipe->height))
        return reason;
    recipe->width = pixels.width;
    recipe->height = pixels.height;
    recipe->wrap_u = recipe->wrap_v = PK_WRAP_CLAMP;
    recipe->level_count = 1;
    return NULL;
}

/* Encodes with as many levels as keep the swatches true, and at least one. */
static pk_texture encode_true_levels(pk_job *job, pk_pixels pixels, const pk_swatches *swatches,
                                     pk_texture_recipe recipe, bool *is_true)
{
    pk_texture texture = pk_encode_texture(job, pixels, &recipe);
    int true_levels = pk_count_true_levels(job, swatches, &texture);
    if (texture.palette_format && pk_max(true_levels, 1) < recipe.level_count) {
        recipe.level_count = pk_max(true_levels, 1); /* the levels share the palette's entries */
        return encode_true_levels(job, pixels, swatches, recipe, is_true);
    }
    *is_true = true_levels > 0;
    texture.level_count = pk_max(true_levels, 1);
    texture.texels.size = pk_level_offset(&texture, texture.level_count);
    return texture;
}

static void make_texture(pk_job *job, void *context, uint32_t index)
{
    const batch *work = context;
    const order *wanted = &work->orders[index];
    const pk_image *image = &work->scene->images.items[wanted->image];
    pk_texture_recipe recipe = {.width = image->pixels.width,
                                .height = image->pixels.height,
                                .level_count = PK_MAX_LEVELS,
                                .wrap_u = wanted->wrap_u,
                                .wrap_v = wanted->wrap_v,
                                .nearest = wanted->nearest,
                                .ignores_alpha = !wanted->keeps_alpha,
                                .alpha_cutoff = wanted->alpha_cutoff,
                                .effort = work->effort};
    pk_arena scratch = pk_scratch(&job->arena);
    pk_swatches swatches = find_swatches(&scratch, work, index, &recipe);
    const char *resized = fit_size(job, &scratch, image, &swatches, &recipe);
    if (resized)
        pk_note(job, "texture '%s' is resized from %dx%d to %dx%d: %s", image->name,
                image->pixels.width, image->pixels.height, recipe.width, recipe.height, resized);

    const char *named = take_named_format(job, wanted, image, &recipe);
    const char *reason =
        named ? named : pk_choose_format(job, &pk_gx_texture_rules, image->pixels, true, &recipe);
    if (!named && has_false_alpha(image, &recipe))
        recipe.format = pk_texel_format_numbered(&pk_gx_texture_rules, GX_TF_IA8);
    settle_palette(image, &recipe);
    if (!recipe.ignores_alpha && pk_transparency_kept(&recipe) == PK_OPAQUE)
        pk_note(job, "texture '%s' loses its transparency: %s has no alpha", image->name,
                recipe.format->name);

    bool is_true;
    pk_texture texture = encode_true_levels(job, image->pixels, &swatches, recipe, &is_true);
    if (!is_true && !named && recipe.format->compress) {
        recipe.format = pk_texel_format_numbered(
            &pk_gx_texture_rules, recipe.ignores_alpha ? GX_TF_RGB565 : GX_TF_RGB5A3);
        reason = "CMPR would mix the colours of neighbouring swatches";
        texture = encode_true_levels(job, image->pixels, &swatches, recipe, &is_true);
    }
    if (texture.level_count < recipe.level_count)
        reason = pk_format(&job->arena, "%s; further levels would mix its swatches", reason);
    work->textures[index] = texture;
    work->reasons[index] = reason;
    pk_release(&scratch);
}

static void report_textures(const batch *work, uint32_t count, pk_tree *choices)
{
    pk_tree *list = pk_add_list(choices, "textures");
    for (uint32_t i = 0; i < count; i++) {
        const pk_texture *texture = &work->textures[i];
        pk_tree *row = pk_add_map(list, NULL);
        const pk_image *image = &work->scene->images.items[work->orders[i].image];
        pk_texture_change change = {image->pixels, *texture, !work->orders[i].keeps_alpha};
        row->texture_change = PK_COPY(choices->arena, &change, 1);
        pk_add_text(row, "image", image->name);
        pk_add_text(row, "format", texture->format->name);
        pk_add_integer(row, "width", texture->width);
        pk_add_integer(row, "height", texture->height);
        pk_add_integer(row, "levels", texture->level_count);
        pk_add_text(row, "reason", work->reasons[i]);
    }
}

bool pk_gx_make_textures(pk_job *job, const pk_scene *scene, pk_effort effort,
                         pk_gx_material *materials, pk_textures *textures, pk_tree *choices)
{
    order_list list = {0};
    if (!list_orders(job, scene, materials, &list))
        return false;
    uint32_t use_count = list.uses.count;
    if (use_count == 0)
        return true;
    uint32_t *numbers = PK_NEW(&job->arena, uint32_t, use_count);
    uint32_t count = pk_weld(&job->arena, list.orders.items, use_count, sizeof(order), numbers);
    for (uint32_t i = 0; i < use_count; i++) {
        uint32_t use = list.uses.items[i];
        pk_write16(materials[use / PK_GX_MAP_COUNT].record.textures[use % PK_GX_MAP_COUNT],
                   numbers[i]);
    }

    const pk_mesh *mesh = &scene->meshes.items[0];
    *textures = (pk_textures){PK_NEW(&job->arena, pk_texture, count), count, count};
    batch work = {
        scene,
        effort,
        list.orders.items,
        list.uses.items,
        pk_group_by(&job->arena, numbers, use_count, count),
        pk_group_by(&job->arena, mesh->materials, mesh->triangle_count, scene->materials.count),
        textures->items,
        PK_NEW(&job->arena, const char *, count)};
    if (!pk_parallel_for(job, count, make_texture, &work))
        return false;
    report_textures(&work, count, choices);
    return true;
}
