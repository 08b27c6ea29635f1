/* Choosing a format, a size and a number of loads. A candidate's error is what its format does to
 * the probes' colours plus what its size blurs along each axis, so none has to be encoded. */
#include "n64/compile/fit.h"

#include "n64/format/tmem.h"
#include "texture/palette.h"

enum { OCTAVES = 9, LONGEST_CANVAS_SIDE = 2048, LONGEST_WRAPPED_SIDE = 256, FORMAT_COUNT = 9 };

/* A wrong colour shows from any distance, and blur only from near. */
static const double color_weight = 2;
/* An object that turns grey is no longer the same object, however sharp it is. */
static const double greying_weight = 100;
/* Texels much longer than they are wide show as streaks. This is for each octave, squared. */
static const double streak_weight = 0.08;
/* So that of two formats that look alike, the smaller wins. */
static const double error_per_byte = 0.004 / PK_TMEM_BYTES;

/* When twice the loads are worth their time and bytes. */
typedef struct thrift {
    double good_enough, needed_ratio;
    /* In periods. A repeating texture's loads take turns all over the surface, and each border
     * between them costs vertices, so its faces must be small. */
    float widest_face;
} thrift;

static const thrift by_default = {16, 0.88, 0.2f}, when_asked = {2, 0.97, 1};

static bool is_grey(const pk_rgba *colors, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (colors[i].a > 0 && (colors[i].r != colors[i].g || colors[i].r != colors[i].b))
            return false;
    return true;
}

static const pk_palette_format *palette_format_for(const pk_n64_look *look, const pk_rgba *colors,
                                                   uint32_t count)
{
    if (look->palette)
        return &pk_n64_texture_rules.palettes[look->palette - 1];
    return pk_find_palette_format(&pk_n64_texture_rules,
                                  is_grey(colors, count) ? "IA16" : "RGBA16");
}

/* I4 and I8 give their intensity as the alpha, which only an opaque material ignores. */
static bool is_allowed(const pk_n64_look *look, int index)
{
    if (look->format)
        return index == look->format - 1;
    return look->alpha_mode == PK_ALPHA_OPAQUE ||
           pk_n64_image_format(&pk_n64_texture_rules.formats[index]) != PK_G_IM_FMT_I;
}

static int most_rows(const pk_texel_format *format, int width)
{
    uint32_t size = pk_n64_image_size(format);
    int rows = (int)(pk_tmem_limit_words(size, format->palette_entries > 0) /
                     pk_tile_line_words(size, width));
    return width > PK_N64_LONGEST_LOAD_SIDE ? 0 : pk_min(rows, PK_N64_LONGEST_LOAD_SIDE);
}

typedef struct format_cost {
    double error;
    size_t palette_bytes;
} format_cost;

/* A palette with too few entries is searched for only if `may_reduce`; else its error is infinite.
 */
static format_cost cost_of_format(pk_job *job, const pk_n64_look *look,
                                  const pk_texture_recipe *recipe, pk_pixels colors,
                                  bool may_reduce)
{
    pk_arena scratch = pk_scratch(&job->arena);
    uint32_t count = colors.width * colors.height, entries = recipe->format->palette_entries;
    pk_color_code code = entries ? recipe->palette_format->code : recipe->format->code;
    uint32_t *values = PK_NEW(&scratch, uint32_t, count);
    pk_rgba *shown = PK_NEW(&scratch, pk_rgba, count);
    pk_encode_colors_with(job->instruction_set, code, colors.rgba, count, values);
    pk_decode_colors_with(job->instruction_set, code, values, count, shown);

    uint32_t distinct = 0;
    for (uint32_t i = 0; entries && i < count; i++)
        values[i] = shown[i].a ? values[i] : 0;
    if (entries)
        distinct =
            pk_weld(&scratch, values, count, sizeof *values, PK_NEW(&scratch, uint32_t, count));
    if (distinct > entries && may_reduce) {
        pk_palette palette = pk_choose_palette(job, &(pk_palette_source){colors}, 1, code,
                                               (int)entries, PK_EFFORT_FAST);
        uint16_t *indices = PK_NEW(&scratch, uint16_t, count);
        pk_map_to_palette(job, &palette, colors, false, indices);
        for (uint32_t i = 0; i < count; i++)
            shown[i] = palette.colors[indices[i]];
        distinct = entries;
    }
    format_cost cost = {distinct > entries ? INFINITY
                                           : pk_n64_color_error(look, colors.rgba, shown, count),
                        (size_t)distinct * PK_PALETTE_ENTRY_BYTES};
    pk_release(&scratch);
    return cost;
}

bool pk_n64_choose_exact_format(pk_job *job, pk_n64_fit *fit)
{
    const pk_n64_look *look = &fit->patch.look;
    pk_texture_recipe recipe = fit->recipe;
    recipe.palette_format =
        palette_format_for(look, fit->canvas.rgba, recipe.width * recipe.height);
    size_t least_bytes = SIZE_MAX;
    for (int i = 0; i < FORMAT_COUNT; i++) {
        recipe.format = &pk_n64_texture_rules.formats[i];
        size_t bytes = pk_level_bytes(recipe.format, recipe.width, recipe.height);
        if (!is_allowed(look, i) || bytes > least_bytes ||
            recipe.height > most_rows(recipe.format, recipe.width))
            continue;
        format_cost cost = cost_of_format(job, look, &recipe, fit->canvas, false);
        bool is_forced = look->format && fit->layout == PK_N64_SWATCHES;
        if ((cost.error == 0 || is_forced) && bytes + cost.palette_bytes < least_bytes) {
            least_bytes = bytes + cost.palette_bytes;
            fit->recipe = recipe;
        }
    }
    return least_bytes != SIZE_MAX;
}

/* The wanted colours of the pixels that lie `shift` along an axis from the probes. */
static void read_pixels(const pk_n64_patch *patch, const pk_n64_image_point *points, int axis,
                        int shift, pk_rgba *colors)
{
    uint32_t pixels[PK_N64_MOST_PROBES], count = patch->probe_count;
    float across = axis == 0 ? shift : 0, down = axis == 1 ? shift : 0;
    for (uint32_t i = 0; i < count; i++)
        pixels[i] = pk_n64_pixel_under(
            patch, (pk_n64_image_point){{points[i].axes[0] + across, points[i].axes[1] + down}});
    const pk_rgba *image = patch->image.rgba;
    for (uint32_t i = 0; i < count; i++)
        colors[i] = image[pixels[i]];
    pk_n64_want_colors(&patch->look, colors, count);
}

/* The error of texels 2, 4, 8 and more pixels long. It is about half of how far a probe lies from
 * the mean of the two points half a texel away, which is nothing on a gradient. */
static void measure_blur(pk_arena *scratch, const pk_n64_patch *patch,
                         const pk_n64_image_point *points, pk_rgba *centres, int axis,
                         double *errors)
{
    uint32_t count = patch->probe_count;
    pk_rgba *means = PK_NEW(scratch, pk_rgba, count), *after = PK_NEW(scratch, pk_rgba, count);
    for (int octave = 0; octave < OCTAVES; octave++) {
        /* Larger texels never look better, even where a pattern happens to repeat. */
        errors[octave] = octave ? 1.1 * errors[octave - 1] : 0.01;
        if (8 << octave > patch->window[axis].length && octave > 0) {
            errors[octave] *= 1.5;
            continue;
        }
        read_pixels(patch, points, axis, -(1 << octave), means);
        read_pixels(patch, points, axis, 1 << octave, after);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t a = pk_pack_rgba(means[i]), b = pk_pack_rgba(after[i]);
            means[i] = pk_unpack_rgba((a & b) + ((a ^ b) >> 1 & 0x7F7F7F7F));
        }
        errors[octave] =
            fmax(errors[octave], pk_n64_color_error(&patch->look, centres, means, count) / 2);
    }
}

static double blur_at(const double *errors, int pixels, int texels)
{
    if (texels >= pixels)
        return 0;
    double length = (double)pixels / texels;
    if (length < 2)
        return errors[0] * length / 2;
    int octave = 0;
    while (octave + 2 < OCTAVES && length >= 4 << octave)
        octave++;
    return errors[octave] + (errors[octave + 1] - errors[octave]) * (length / (2 << octave) - 1);
}

typedef struct estimator {
    const pk_n64_patch *patch;
    double blur[2][OCTAVES];
    format_cost formats[FORMAT_COUNT];
} estimator;

typedef struct candidate {
    pk_texture_recipe recipe;
    pk_n64_pieces pieces;
    double error, cost;
} candidate;

static int longest_side(pk_n64_image_window window, pk_wrap wrap)
{
    if (wrap == PK_WRAP_CLAMP)
        return pk_min(window.length, LONGEST_CANVAS_SIDE);
    int side = 1;
    while (side < window.length && side < LONGEST_WRAPPED_SIDE)
        side *= 2;
    return side;
}

/* The tallest canvas of the recipe's width whose every piece fits; 0 if there is none. */
static int tallest_canvas(const pk_n64_patch *patch, const candidate *tried)
{
    enum { MARGIN_ROWS = 3 };
    const pk_texture_recipe *recipe = &tried->recipe;
    int height = longest_side(patch->window[1], recipe->wrap_v);
    for (uint32_t i = 0; i < tried->pieces.count; i++) {
        int rows =
            most_rows(recipe->format, pk_n64_piece_span(&tried->pieces, i, 0, recipe->width).count);
        float share = tried->pieces.count > 1 ? pk_n64_box_side(tried->pieces.boxes[i], 1) : 1;
        /* Only a piece that reaches round the canvas can be taller than it. */
        int surely = tried->pieces.count > 1 && tried->pieces.wraps[1] != PK_WRAP_CLAMP ? 0 : rows;
        if (surely < height && share * height > rows - MARGIN_ROWS)
            height = pk_max(surely, rows > MARGIN_ROWS ? (int)((rows - MARGIN_ROWS) / share) : 0);
    }
    return recipe->wrap_v == PK_WRAP_CLAMP || height == 0 ? height
                                                          : 1 << (31 - __builtin_clz(height));
}

static void try_sizes(const estimator *from, candidate tried, format_cost format, candidate *best)
{
    const pk_n64_image_window *window = from->patch->window;
    pk_texture_recipe *recipe = &tried.recipe;
    for (int width = longest_side(window[0], recipe->wrap_u); width > 0;
         width = recipe->wrap_u == PK_WRAP_CLAMP ? width - 1 - width / 129 : width / 2) {
        recipe->width = width;
        recipe->height = tallest_canvas(from->patch, &tried);
        if (recipe->height == 0)
            continue;
        double blur = blur_at(from->blur[0], window[0].length, width) +
                      blur_at(from->blur[1], window[1].length, recipe->height);
        size_t bytes = pk_level_bytes(recipe->format, width, recipe->height) / tried.pieces.count;
        tried.error = blur + format.error;
        double streak = log2((double)pk_min(width, window[0].length) * window[1].length /
                             pk_min(recipe->height, window[1].length) / window[0].length);
        tried.cost = blur * (1 + streak_weight * streak * streak) + color_weight * format.error +
                     error_per_byte * (double)(bytes + format.palette_bytes);
        if (tried.cost < best->cost)
            *best = tried;
        if (recipe->height == longest_side(window[1], recipe->wrap_v))
            break;
    }
}

static candidate best_for_pieces(const estimator *from, pk_texture_recipe recipe,
                                 pk_n64_pieces pieces)
{
    if (pieces.count > 1)
        recipe.wrap_u = recipe.wrap_v = PK_WRAP_CLAMP;
    candidate best = {.cost = INFINITY};
    for (int i = 0; i < FORMAT_COUNT; i++) {
        recipe.format = &pk_n64_texture_rules.formats[i];
        if (color_weight * from->formats[i].error < best.cost)
            try_sizes(from, (candidate){recipe, pieces}, from->formats[i], &best);
    }
    return best;
}

static void measure_formats(pk_job *job, estimator *from, pk_texture_recipe recipe,
                            pk_pixels colors)
{
    const pk_n64_look *look = &from->patch->look;
    recipe.format = pk_find_texel_format(&pk_n64_texture_rules, "IA16");
    double greying = greying_weight * cost_of_format(job, look, &recipe, colors, false).error;
    for (int i = 0; i < FORMAT_COUNT; i++) {
        const pk_texel_format *format = recipe.format = &pk_n64_texture_rules.formats[i];
        /* CI8 holds no more texels than RGBA16, so it is only worth having where it is as good. */
        bool may_reduce = look->format || format->bits == 4;
        from->formats[i] = is_allowed(look, i)
                               ? cost_of_format(job, look, &recipe, colors, may_reduce)
                               : (format_cost){INFINITY};
        if (!look->format && !format->palette_entries && pk_depth_of(format->code).is_grey)
            from->formats[i].error += greying;
    }
}

/* Also gives the recipe its palette format. */
static estimator make_estimator(pk_job *job, const pk_n64_patch *patch, pk_texture_recipe *recipe)
{
    pk_arena scratch = pk_scratch(&job->arena);
    uint32_t count = patch->probe_count;
    pk_n64_image_point *points = PK_NEW(&scratch, pk_n64_image_point, count);
    pk_rgba *colors = PK_NEW(&scratch, pk_rgba, count);
    for (uint32_t i = 0; i < count; i++)
        points[i] = pk_n64_probe_point(patch->corners, patch->probes[i]);
    read_pixels(patch, points, 0, 0, colors);
    estimator made = {patch};
    for (int axis = 0; axis < 2; axis++)
        measure_blur(&scratch, patch, points, colors, axis, made.blur[axis]);
    recipe->palette_format = palette_format_for(&patch->look, colors, count);
    measure_formats(job, &made, *recipe, (pk_pixels){(int)count, 1, colors});
    pk_release(&scratch);
    return made;
}

void pk_n64_estimate_fit(pk_job *job, pk_n64_fit *fit, int most_loads)
{
    const pk_n64_patch *patch = &fit->patch;
    pk_texture_recipe recipe = fit->recipe;
    estimator from = make_estimator(job, patch, &recipe);
    thrift rule = patch->look.loads_wanted ? when_asked : by_default;
    candidate best = best_for_pieces(&from, recipe, fit->pieces);
    double to_beat = best.cost;
    if (most_loads > 1 && pk_n64_widest_repeating_face(patch) > rule.widest_face)
        most_loads = 1;
    pk_n64_patch folded = most_loads > 1 ? pk_n64_fold_patch(&job->arena, patch) : *patch;
    for (int loads = 1; loads < most_loads && best.error > rule.good_enough;) {
        loads = pk_min(2 * loads, most_loads);
        candidate tried =
            best_for_pieces(&from, recipe, pk_n64_divide_patch(&job->arena, &folded, loads));
        to_beat *= rule.needed_ratio;
        if (tried.cost < to_beat) {
            best = tried;
            to_beat = tried.cost;
        }
    }
    if (best.pieces.count > 1)
        fit->patch = folded;
    fit->recipe = best.recipe;
    fit->pieces = best.pieces;
    fit->error = best.error;
}
