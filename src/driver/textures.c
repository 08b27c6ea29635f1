#include "driver/textures.h"

#include "base/limits.h"
#include "base/name_table.h"
#include "base/parallel.h"
#include "import/image.h"
#include "import/image_exif.h"
#include "texture/choose.h"

typedef struct batch {
    const pk_texture_rules *rules;
    const pk_texture_order *orders;
    pk_texture *textures;
} batch;

/* The pixels go to `arena`, so that a long list holds only the images that are being encoded. */
static bool load_pixels(pk_job *job, pk_arena *arena, const char *path, pk_pixels *pixels)
{
    pk_arena file_memory = pk_scratch(arena);
    pk_job decoder = {.arena = pk_scratch(arena), .instruction_set = job->instruction_set};
    pk_bytes file;
    if (pk_read_file(job, &file_memory, path, &file) &&
        !pk_decode_image(&decoder, path, file, pixels))
        pk_fail(job, "%s", decoder.error);
    if (!job->error)
        *pixels = pk_turn_upright(&decoder.arena, file, *pixels);
    pk_release(&file_memory);
    pk_adopt(arena, &decoder.arena);
    return !job->error;
}

static void settle_size(pk_job *job, const pk_texture_rules *rules, const pk_texture_order *order,
                        pk_pixels pixels, pk_texture_recipe *recipe)
{
    int width = pk_level_side(recipe->width ? recipe->width : pixels.width, order->halvings);
    int height = pk_level_side(recipe->height ? recipe->height : pixels.height, order->halvings);
    pk_wrap usual =
        pk_is_power_of_two(width) && pk_is_power_of_two(height) ? PK_WRAP_REPEAT : PK_WRAP_CLAMP;
    recipe->wrap_u = recipe->wrap_u == PK_WRAP_BY_SIZE ? usual : recipe->wrap_u;
    recipe->wrap_v = recipe->wrap_v == PK_WRAP_BY_SIZE ? usual : recipe->wrap_v;
    recipe->width = width;
    recipe->height = height;
    const char *reason = pk_fit_texture_size(&job->arena, rules, recipe);
    if (reason)
        pk_note(job, "resized from %dx%d to %dx%d: %s", width, height, recipe->width,
                recipe->height, reason);
}

static void note_lost_alpha(pk_job *job, const pk_texture_recipe *recipe, pk_pixels pixels)
{
    pk_transparency kept = pk_transparency_kept(recipe);
    if (kept == PK_TRANSLUCENT || pk_transparency_of(pixels) <= kept)
        return;
    const char *name =
        recipe->format->palette_entries ? recipe->palette_format->name : recipe->format->name;
    if (kept == PK_OPAQUE)
        pk_note(job, "%s has no alpha, so the image's transparency is lost", name);
    else
        pk_note(job, "%s has one bit of alpha, so soft transparency is cut at 128", name);
}

static void settle_format(pk_job *job, const pk_texture_rules *rules, const char *path,
                          pk_pixels pixels, pk_texture_recipe *recipe)
{
    pk_texture_recipe named = {0};
    if (!recipe->format && pk_take_format_from_name(&job->arena, rules, path, &named)) {
        recipe->format = named.format;
        if (!recipe->palette_format)
            recipe->palette_format = named.palette_format;
    }
    if (!recipe->format) {
        const char *reason = pk_choose_format(job, rules, pixels, true, recipe);
        pk_note(job, "chose %s, because %s; -f names another format", recipe->format->name, reason);
    }
    if (recipe->format->palette_entries && !recipe->palette_format)
        recipe->palette_format = pk_choose_palette_format(rules, pixels);
    note_lost_alpha(job, recipe, pixels);
}

/* "art/wall.ci4.png" is "wall". */
static const char *name_after_file(pk_arena *arena, const pk_texture_rules *rules, const char *path)
{
    const char *stem = pk_path_stem(arena, path);
    if (pk_take_format_from_name(arena, rules, pk_path_ending(stem), &(pk_texture_recipe){0}))
        stem = pk_path_stem(arena, stem);
    return pk_printable_text(arena, stem);
}

static void make_texture(pk_job *job, void *context, uint32_t index)
{
    const batch *work = context;
    const pk_texture_order *order = &work->orders[index];
    pk_arena scratch = pk_scratch(&job->arena);
    pk_pixels pixels = {0};
    if (load_pixels(job, &scratch, order->path, &pixels)) {
        job->subject = order->path;
        pk_texture_recipe recipe = order->recipe;
        settle_size(job, work->rules, order, pixels, &recipe);
        settle_format(job, work->rules, order->path, pixels, &recipe);
        work->textures[index] = pk_encode_texture(job, pixels, &recipe);
        work->textures[index].name =
            order->name ? order->name : name_after_file(&job->arena, work->rules, order->path);
    }
    pk_release(&scratch);
}

/* Without its pixels. It is 0 by 0 if the file is bad, which loading it will report. */
static pk_pixels measure_file(const pk_arena *parent, const char *path)
{
    pk_job reading = {.arena = pk_scratch(parent)};
    pk_bytes file;
    pk_pixels size;
    bool is_known = pk_read_file(&reading, &reading.arena, path, &file) &&
                    pk_measure_image(&reading, path, file, &size);
    pk_release(&reading.arena);
    return is_known ? size : (pk_pixels){0};
}

/* A line of a script can enlarge an image, or have it decoded once more. */
static bool check_amount(pk_job *job, const pk_texture_rules *rules, pk_texture_orders orders)
{
    pk_name_table uses = {.arena = &job->arena};
    uint64_t texels = 0, repeated_pixels = 0;
    for (const pk_texture_order *order = orders.items; order < orders.items + orders.count;
         order++) {
        pk_pixels size = measure_file(&job->arena, order->path);
        int width = order->recipe.width ? order->recipe.width : size.width;
        int height = order->recipe.height ? order->recipe.height : size.height;
        texels +=
            (uint64_t)pk_min(width, rules->longest_side) * pk_min(height, rules->longest_side);
        if ((*pk_name_value(&uses, pk_file_identity(&job->arena, order->path)))++)
            repeated_pixels += (uint64_t)size.width * size.height;
        if (texels > PK_MAX_IMAGE_PIXELS || repeated_pixels > PK_MAX_MODEL_PIXELS)
            return pk_fail(job, "'%s' takes one output past the limit of %d %s; make several files",
                           order->path,
                           texels > PK_MAX_IMAGE_PIXELS ? PK_MAX_IMAGE_PIXELS : PK_MAX_MODEL_PIXELS,
                           texels > PK_MAX_IMAGE_PIXELS ? "texels" : "pixels in repeated images");
    }
    return true;
}

bool pk_make_textures(pk_job *job, const pk_texture_rules *rules, pk_texture_orders orders,
                      pk_textures *textures)
{
    *textures =
        (pk_textures){PK_NEW(&job->arena, pk_texture, orders.count), orders.count, orders.count};
    batch work = {rules, orders.items, textures->items};
    job->subject = NULL;
    return (orders.count == 1 || check_amount(job, rules, orders)) &&
           pk_parallel_for(job, orders.count, make_texture, &work);
}
