#include "scene/fast64.h"

enum { ALPHA_OF = PK_IN_COMBINED_ALPHA - PK_IN_COMBINED, TEXELS_ACROSS_SPHERE = 1024 };

const char *const pk_input_names[PK_INPUT_COUNT] = {"COMBINED",
                                                    "TEXEL0",
                                                    "TEXEL1",
                                                    "PRIMITIVE",
                                                    "SHADE",
                                                    "ENVIRONMENT",
                                                    "1",
                                                    "COMBINED_ALPHA",
                                                    "TEXEL0_ALPHA",
                                                    "TEXEL1_ALPHA",
                                                    "PRIMITIVE_ALPHA",
                                                    "SHADE_ALPHA",
                                                    "ENV_ALPHA",
                                                    "LOD_FRACTION",
                                                    "PRIM_LOD_FRAC",
                                                    "NOISE",
                                                    "CENTER",
                                                    "SCALE",
                                                    "K4",
                                                    "K5",
                                                    "0"};

pk_fast64 pk_default_fast64(void)
{
    const pk_tile_setting plain = {.high = -1, .mask = -1};
    return (pk_fast64){.cycle_count = 1,
                       .cycles = {{{{PK_IN_ZERO, PK_IN_ZERO, PK_IN_ZERO, PK_IN_SHADE}},
                                   {{PK_IN_ZERO, PK_IN_ZERO, PK_IN_ZERO, PK_IN_ONE}}}},
                       .primitive = PK_WHITE,
                       .environment = PK_WHITE,
                       .render_mode_alpha = PK_ALPHA_UNSTATED,
                       .tiles = {{{plain, plain}}, {{plain, plain}}}};
}

static bool any_cycle_reads(const pk_fast64 *source, int formula, pk_input input)
{
    return pk_reads(source->cycles[0][formula], input) ||
           (source->cycle_count == 2 && pk_reads(source->cycles[1][formula], input));
}

bool pk_combiner_reads_color(const pk_fast64 *source, pk_input input)
{
    return any_cycle_reads(source, PK_COLOR_FORMULA, input);
}

bool pk_combiner_reads_alpha(const pk_fast64 *source, pk_input input)
{
    return any_cycle_reads(source, PK_ALPHA_FORMULA, input) ||
           (input < PK_IN_ONE && pk_combiner_reads_color(source, input + ALPHA_OF));
}

bool pk_combiner_reads(const pk_fast64 *source, pk_input input)
{
    return pk_combiner_reads_color(source, input) || pk_combiner_reads_alpha(source, input);
}

void pk_swap_texels(pk_formula cycle[PK_FORMULA_COUNT])
{
    for (int formula = 0; formula < PK_FORMULA_COUNT; formula++) {
        for (int i = 0; i < PK_TERM_COUNT; i++) {
            uint8_t *term = &cycle[formula].terms[i];
            if (*term == PK_IN_TEXEL0 || *term == PK_IN_TEXEL0_ALPHA)
                ++*term;
            else if (*term == PK_IN_TEXEL1 || *term == PK_IN_TEXEL1_ALPHA)
                --*term;
        }
    }
}

bool pk_check_combiner(pk_job *job, const pk_material *material)
{
    pk_fast64 first = *material->fast64;
    first.cycle_count = 1;
    if (pk_combiner_reads(&first, PK_IN_COMBINED))
        return pk_fail(job,
                       "material '%s': the combiner's first cycle reads COMBINED, which nothing "
                       "has computed yet",
                       material->name);
    for (pk_input input = PK_IN_NOISE; input <= PK_IN_K5; input++)
        if (pk_combiner_reads(material->fast64, input))
            return pk_fail(job,
                           "material '%s': the combiner reads %s, which cannot be compiled; change "
                           "it, or use --ignore-fast64",
                           material->name, pk_input_names[input]);
    for (int tile = 0; tile < pk_texture_count(material->fast64); tile++)
        if (pk_tile_map(material, tile).image == PK_NONE)
            return pk_fail(job,
                           "material '%s': the combiner reads TEXEL%d, which has no image; the "
                           "setting \"%stexture\" gives it one",
                           material->name, tile, tile ? "second_" : "");
    return true;
}

static int side_of(const pk_scene *scene, const pk_material *material, int tile, int axis)
{
    pk_pixels pixels = scene->images.items[pk_tile_map(material, tile).image].pixels;
    return axis ? pixels.height : pixels.width;
}

static int power_of_two_from(float least)
{
    int power = 1;
    while ((float)power < least)
        power *= 2;
    return power;
}

static pk_tile_reach find_reach(pk_tile_setting setting, pk_map map, int axis, int side)
{
    pk_wrap wrap = axis ? map.wrap_v : map.wrap_u;
    pk_tile_reach reach = {.shift = setting.shift,
                           .period = power_of_two_from((float)side),
                           .low = setting.low,
                           .high = setting.high,
                           .clamps = wrap == PK_WRAP_CLAMP || setting.mask == 0,
                           .mirrors = wrap == PK_WRAP_MIRROR || setting.reflects};
    if (setting.mask > 0)
        reach.period = pk_min(reach.period, 1 << setting.mask);
    if (setting.high < setting.low || !reach.clamps)
        reach.high = reach.low + (float)(reach.clamps && reach.mirrors ? 2 * side : side) - 1;
    if (reach.clamps && (setting.mask == 0 || reach.high - reach.low < (float)reach.period)) {
        reach.high = pk_minf(reach.high, reach.low + (float)side - 1);
        reach.period = 0;
        reach.mirrors = false;
    }
    return reach;
}

pk_tile_reach pk_reach_of(const pk_scene *scene, const pk_material *material, int tile, int axis)
{
    return find_reach(material->fast64->tiles[tile].axes[axis], pk_tile_map(material, tile), axis,
                      side_of(scene, material, tile, axis));
}

float pk_texels_per_uv(const pk_scene *scene, const pk_material *material, int axis)
{
    const pk_fast64 *source = material->fast64;
    int basis = pk_texture_count(source) == 2 ? source->uv_basis : 0;
    float side = (float)side_of(scene, material, basis, axis), scale = source->scale[axis];
    if (source->texgen)
        return scale > 0 ? scale * TEXELS_ACROSS_SPHERE : side - 1;
    return scale > 0 ? scale * side : side;
}

float pk_common_span(const pk_scene *scene, const pk_material *material, int axis)
{
    float span = 0;
    bool repeats = false;
    for (int tile = 0; tile < pk_texture_count(material->fast64); tile++) {
        pk_tile_reach reach = pk_reach_of(scene, material, tile, axis);
        float texels = reach.clamps ? reach.high + 1 : (float)(reach.period << reach.mirrors);
        span = pk_maxf(span, ldexpf(texels, reach.shift));
        repeats |= !reach.clamps;
    }
    return repeats ? (float)power_of_two_from(span) : span;
}

bool pk_samples_plainly(const pk_scene *scene, const pk_material *material)
{
    const pk_fast64 *source = material->fast64;
    if (!source || pk_texture_count(source) == 0)
        return true;
    if (pk_texture_count(source) == 2 || source->texgen)
        return false;
    for (int axis = 0; axis < 2; axis++) {
        int side = side_of(scene, material, 0, axis);
        pk_tile_reach reach = pk_reach_of(scene, material, 0, axis);
        pk_tile_reach plain =
            find_reach(pk_default_fast64().tiles[0].axes[0], pk_tile_map(material, 0), axis, side);
        if (reach.shift || reach.low != 0 || reach.high != plain.high ||
            reach.period != plain.period || reach.clamps != plain.clamps ||
            pk_texels_per_uv(scene, material, axis) != (float)side)
            return false;
    }
    return true;
}
