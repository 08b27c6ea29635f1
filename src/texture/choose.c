#include "texture/choose.h"

#include "texture/error.h"

#include <string.h>

enum { MOST_COLORS = 256, COLOR_SLOTS = 1024, CHUNK = 512 };

/* Below this, the steps of a 3-bit alpha show as bands. */
static const double smooth_enough_db = 38;

/* The pixels, and what the recipe leaves of their alpha. */
typedef struct subject {
    pk_pixels pixels;
    size_t count;
    pk_transparency transparency;
} subject;

pk_transparency pk_transparency_of(pk_pixels pixels)
{
    uint8_t least = 255, partial = 0;
    for (int y = 0; y < pixels.height && partial < 2; y++) {
        const pk_rgba *row = pixels.rgba + (size_t)y * pixels.width;
        for (int x = 0; x < pixels.width; x++) {
            least &= row[x].a;
            partial |= (uint8_t)(row[x].a + 1);
        }
    }
    return partial >= 2 ? PK_TRANSLUCENT : least == 255 ? PK_OPAQUE : PK_CUT_OUT;
}

pk_transparency pk_transparency_kept(const pk_texture_recipe *recipe)
{
    if (recipe->ignores_alpha)
        return PK_OPAQUE;
    if (recipe->format->compress)
        return PK_CUT_OUT;
    pk_code_depth depth = pk_depth_of(recipe->format->palette_entries ? recipe->palette_format->code
                                                                      : recipe->format->code);
    if (depth.alpha == 0 && !depth.is_grey)
        return PK_OPAQUE;
    return depth.alpha == 1 || recipe->alpha_cutoff > 0 ? PK_CUT_OUT : PK_TRANSLUCENT;
}

/* A pixel as it is seen: all hidden ones are alike. */
static pk_rgba seen(const subject *image, size_t index)
{
    pk_rgba color = image->pixels.rgba[index];
    if (image->transparency != PK_OPAQUE && color.a == 0)
        return (pk_rgba){0};
    if (image->transparency != PK_TRANSLUCENT)
        color.a = 255;
    return color;
}

static bool is_grey(const subject *image)
{
    for (size_t i = 0; i < image->count; i++) {
        pk_rgba color = seen(image, i);
        if (color.r != color.g || color.g != color.b)
            return false;
    }
    return true;
}

/* Stops at one more than MOST_COLORS. */
static int count_colors(const subject *image)
{
    uint64_t slots[COLOR_SLOTS] = {0}; /* a colour plus one */
    int count = 0;
    for (size_t i = 0; i < image->count && count <= MOST_COLORS; i++) {
        if (i > 0 &&
            memcmp(&image->pixels.rgba[i], &image->pixels.rgba[i - 1], sizeof(pk_rgba)) == 0)
            continue;
        uint64_t key = (uint64_t)pk_pack_rgba(seen(image, i)) + 1;
        size_t slot = (key * 0x9E3779B97F4A7C15u >> 40) % COLOR_SLOTS;
        while (slots[slot] && slots[slot] != key)
            slot = (slot + 1) % COLOR_SLOTS;
        count += !slots[slot];
        slots[slot] = key;
    }
    return count;
}

/* Whether the code's mean squared error stays within a limit. */
static bool holds(const pk_job *job, const subject *image, pk_color_code code, double limit)
{
    pk_error_measure measure =
        image->transparency == PK_OPAQUE ? PK_ERROR_COLOR : PK_ERROR_PREMULTIPLIED;
    double allowance = limit * (double)image->count;
    for (size_t first = 0; first < image->count && allowance >= 0; first += CHUNK) {
        pk_rgba wanted[CHUNK], decoded[CHUNK];
        uint32_t values[CHUNK];
        int count = pk_min(CHUNK, (int)(image->count - first));
        for (int i = 0; i < count; i++)
            wanted[i] = seen(image, first + i);
        pk_encode_colors_with(job->instruction_set, code, wanted, count, values);
        pk_decode_colors_with(job->instruction_set, code, values, count, decoded);
        allowance -= count * pk_mean_squared_error((pk_pixels){count, 1, wanted},
                                                   (pk_pixels){count, 1, decoded}, measure);
    }
    return allowance >= 0;
}

static bool is_direct(const pk_texel_format *format)
{
    return !format->palette_entries && !format->compress;
}

static bool keeps_alpha(pk_color_code code, pk_transparency transparency)
{
    return pk_depth_of(code).alpha >= (int)transparency;
}

/* The smallest grey format that is exact; the one with 8 bits of each always is. Transparency
 * gets an alpha of its own, since filtering would darken the edges of an intensity. */
static const pk_texel_format *choose_grey(const pk_job *job, const pk_texture_rules *rules,
                                          const subject *image, bool is_filtered)
{
    for (int bits = 4;; bits *= 2) {
        for (const pk_texel_format *format = rules->formats; format->name; format++) {
            pk_code_depth depth = pk_depth_of(format->code);
            if (format->bits != bits || !is_direct(format) || !depth.is_grey ||
                (is_filtered && depth.red < 8) ||
                (image->transparency == PK_OPAQUE) != !depth.alpha)
                continue;
            bool is_full = depth.red == 8 && (depth.alpha == 8 || image->transparency == PK_OPAQUE);
            if (is_full || holds(job, image, format->code, 0))
                return format;
        }
    }
}

/* Whether a colour code can show the image's transparency well. */
static bool serves(const pk_job *job, const subject *image, pk_color_code code)
{
    pk_code_depth depth = pk_depth_of(code);
    return !depth.is_grey && keeps_alpha(code, image->transparency) &&
           (image->transparency != PK_TRANSLUCENT || depth.alpha == 8 ||
            holds(job, image, code, 255 * 255 / pow(10, smooth_enough_db / 10)));
}

static const pk_texel_format *choose_direct(const pk_job *job, const pk_texture_rules *rules,
                                            const subject *image)
{
    const pk_texel_format *best = NULL;
    for (const pk_texel_format *format = rules->formats; format->name; format++) {
        int green = pk_depth_of(format->code).green;
        bool is_better = !best || format->bits < best->bits ||
                         (format->bits == best->bits && green > pk_depth_of(best->code).green);
        if (is_better && is_direct(format) && serves(job, image, format->code))
            best = format;
    }
    return best;
}

static const pk_palette_format *palette_for(const pk_texture_rules *rules,
                                            pk_transparency transparency)
{
    for (const pk_palette_format *format = rules->palettes; format->name; format++)
        if (!pk_depth_of(format->code).is_grey &&
            (transparency == PK_OPAQUE || pk_depth_of(format->code).alpha))
            return format;
    return rules->palettes;
}

const pk_palette_format *pk_choose_palette_format(const pk_texture_rules *rules, pk_pixels pixels)
{
    return palette_for(rules, pk_transparency_of(pixels));
}

/* The smallest format with an entry for each colour, if that saves bytes over `direct`. */
static const pk_texel_format *choose_indexed(const pk_texture_rules *rules, int colors,
                                             const pk_texel_format *direct,
                                             const pk_texture_recipe *recipe)
{
    const pk_texel_format *best = NULL;
    size_t least_bytes = pk_level_bytes(direct, recipe->width, recipe->height);
    for (const pk_texel_format *format = rules->formats; format->name; format++) {
        size_t bytes = pk_level_bytes(format, recipe->width, recipe->height) +
                       (size_t)colors * PK_PALETTE_ENTRY_BYTES;
        if (format->palette_entries >= colors && bytes < least_bytes) {
            best = format;
            least_bytes = bytes;
        }
    }
    return best;
}

static const char *choose_colored(pk_job *job, const pk_texture_rules *rules, const subject *image,
                                  bool allows_palette, pk_texture_recipe *recipe)
{
    static const char *const kinds[] = {"no transparency", "a cut-out", "soft transparency"};
    const char *kind = kinds[image->transparency];
    recipe->format = choose_direct(job, rules, image);
    int colors = count_colors(image);
    if (colors <= MOST_COLORS) {
        const pk_texel_format *indexed = choose_indexed(rules, colors, recipe->format, recipe);
        const pk_palette_format *palette = recipe->palette_format
                                               ? recipe->palette_format
                                               : palette_for(rules, image->transparency);
        if (allows_palette && indexed && serves(job, image, palette->code)) {
            recipe->format = indexed;
            recipe->palette_format = palette;
        }
        return pk_format(&job->arena, "it has %d colour%s and %s", colors, colors > 1 ? "s" : "",
                         kind);
    }
    for (const pk_texel_format *format = rules->formats; format->name; format++)
        if (format->compress && image->transparency != PK_TRANSLUCENT)
            recipe->format = format;
    return pk_format(&job->arena, "it has over %d colours and %s", MOST_COLORS, kind);
}

const char *pk_choose_format(pk_job *job, const pk_texture_rules *rules, pk_pixels pixels,
                             bool allows_palette, pk_texture_recipe *recipe)
{
    subject image = {pixels, (size_t)pixels.width * pixels.height,
                     recipe->ignores_alpha ? PK_OPAQUE : pk_transparency_of(pixels)};
    if (image.transparency == PK_TRANSLUCENT && recipe->alpha_cutoff > 0)
        image.transparency = PK_CUT_OUT;
    if (!is_grey(&image))
        return choose_colored(job, rules, &image, allows_palette, recipe);

    bool is_filtered = recipe->width != pixels.width || recipe->height != pixels.height;
    recipe->format = choose_grey(job, rules, &image, is_filtered);
    return image.transparency == PK_OPAQUE
               ? "it is grey and opaque (the console gives the grey level as the alpha too)"
               : "it is grey, with transparency";
}

bool pk_take_format_from_name(pk_arena *arena, const pk_texture_rules *rules, const char *name,
                              pk_texture_recipe *recipe)
{
    for (const char *dot = strchr(pk_path_name(name), '.'); dot; dot = strchr(dot + 1, '.')) {
        char *part = pk_format(arena, "%.*s", (int)strcspn(dot + 1, "."), dot + 1);
        char *join = strchr(part, '_');
        if (join)
            *join = '\0';
        const pk_texel_format *format = pk_find_texel_format(rules, part);
        const pk_palette_format *palette = join ? pk_find_palette_format(rules, join + 1) : NULL;
        if (format && (!join || palette)) {
            recipe->format = format;
            recipe->palette_format = palette ? palette : recipe->palette_format;
            return true;
        }
    }
    return false;
}
