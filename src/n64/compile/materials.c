#include "n64/compile/materials.h"

#include "n64/compile/fast64_material.h"
#include "scene/fast64.h"

typedef enum loss {
    LOST_LIGHTING,
    LOST_EMISSION_MAP,
    LOST_SPECULAR,
    LOST_ENVIRONMENT_MAP,
    LOST_ADDITION,
    LOST_FOG,
    LOST_FOG_RANGE,
    LOSS_COUNT,
} loss;

static const char *const loss_texts[LOSS_COUNT] = {
    [LOST_LIGHTING] = "drawn unlit, as a vertex has no room for both its colour and a normal",
    [LOST_EMISSION_MAP] = "the emission map is left out",
    [LOST_SPECULAR] = "specular highlights are left out",
    [LOST_ENVIRONMENT_MAP] = "the environment map is left out",
    [LOST_ADDITION] = "blended by brightness, as the N64's additive blending overflows",
    [LOST_FOG] = "drawn without fog, which would replace its vertex alpha",
    [LOST_FOG_RANGE] = "its fog has its own colour, but the game's range",
};

/* The materials that lose one thing, which share one note. */
typedef struct losers {
    const char *first;
    uint32_t count;
} losers;

typedef struct color_range {
    bool is_used;
    pk_color min, max;
} color_range;

static pk_color lowest(pk_color a, pk_color b)
{
    return (pk_color){pk_minf(a.r, b.r), pk_minf(a.g, b.g), pk_minf(a.b, b.b), pk_minf(a.a, b.a)};
}

static pk_color highest(pk_color a, pk_color b)
{
    return (pk_color){pk_maxf(a.r, b.r), pk_maxf(a.g, b.g), pk_maxf(a.b, b.b), pk_maxf(a.a, b.a)};
}

static float brightness(pk_color color)
{
    return pk_maxf(color.r, pk_maxf(color.g, color.b));
}

static pk_color add_light(pk_color color, pk_color light)
{
    return (pk_color){color.r + light.r, color.g + light.g, color.b + light.b, color.a};
}

static color_range *measure_vertex_colors(pk_arena *arena, const pk_scene *scene)
{
    const pk_mesh *mesh = &scene->meshes.items[0];
    color_range *ranges = PK_NEW(arena, color_range, scene->materials.count);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        color_range *range = &ranges[mesh->materials[triangle]];
        const uint32_t *corners = &mesh->indices[3 * triangle];
        if (!range->is_used) {
            pk_color first = mesh->colors ? mesh->colors[corners[0]] : PK_WHITE;
            *range = (color_range){true, first, first};
        }
        if (!mesh->colors)
            continue;
        pk_color a = mesh->colors[corners[0]], b = mesh->colors[corners[1]];
        pk_color c = mesh->colors[corners[2]];
        range->min = lowest(range->min, lowest(a, lowest(b, c)));
        range->max = highest(range->max, highest(a, highest(b, c)));
    }
    return ranges;
}

/* The combiner can add a constant, but has no second texture to add. So where emission is most of
 * what shows, it becomes the colour of an unlit material. False if it had to be left out. */
static bool fold_emission(pk_material *material, color_range *colors)
{
    if (brightness(material->emission) <= 0)
        return true;
    pk_map *color_map = &material->maps[PK_MAP_COLOR], map = material->maps[PK_MAP_EMISSION];
    bool is_black = brightness(material->color) <= 0;
    bool is_same_map = map.image == color_map->image, has_map = map.image != PK_NONE;
    bool needs_map_alpha = material->alpha_mode != PK_ALPHA_OPAQUE && color_map->image != PK_NONE;
    bool dominates = is_black || material->alpha_mode == PK_ALPHA_ADDITIVE ||
                     (has_map && brightness(material->emission) >= 0.5f);

    if (dominates && (is_same_map || (is_black && !needs_map_alpha))) {
        material->color = add_light(material->color, material->emission);
        material->lit = false;
        *color_map = map;
        if (is_black) {
            colors->min = (pk_color){1, 1, 1, colors->min.a};
            colors->max = (pk_color){1, 1, 1, colors->max.a};
        }
        material->emission = (pk_color){0};
        return true;
    }
    if (has_map)
        material->emission = (pk_color){0};
    return !has_map;
}

pk_rgba pk_n64_as_glow(pk_rgba color)
{
    int peak = pk_max(color.r, pk_max(color.g, color.b));
    if (peak == 0)
        return (pk_rgba){255, 255, 255, 0};
    return (pk_rgba){(color.r * 255 + peak / 2) / peak, (color.g * 255 + peak / 2) / peak,
                     (color.b * 255 + peak / 2) / peak, (color.a * peak + 127) / 255};
}

/* The RDP adds sRGB bytes, and wraps if they pass one and a half. Lowering the primitive colour
 * makes the sum right both in darkness and in full light. */
static void set_constant_colors(pk_n64_material *lowered, pk_color color, pk_color emission)
{
    pk_rgba dark = pk_color_to_rgba(highest(emission, (pk_color){0}));
    pk_rgba bright = pk_color_to_rgba(add_light(highest(color, (pk_color){0}), emission));
    lowered->emission = (pk_rgba){dark.r, dark.g, dark.b, 0};
    lowered->primitive = (pk_rgba){pk_max(bright.r - dark.r, 0), pk_max(bright.g - dark.g, 0),
                                   pk_max(bright.b - dark.b, 0), bright.a};
    if (lowered->alpha_mode == PK_ALPHA_ADDITIVE)
        lowered->primitive = pk_n64_as_glow(lowered->primitive);
    if (lowered->alpha_mode == PK_ALPHA_OPAQUE || lowered->has_vertex_alpha)
        lowered->primitive.a = 255;
}

static pk_n64_material lower_material(pk_material material, color_range colors, bool lights_colors,
                                      bool lost[LOSS_COUNT])
{
    lost[LOST_SPECULAR] = material.lit && brightness(material.specular) > 0;
    lost[LOST_EMISSION_MAP] = !fold_emission(&material, &colors);
    lost[LOST_ENVIRONMENT_MAP] = material.maps[PK_MAP_ENVIRONMENT].image != PK_NONE;
    lost[LOST_ADDITION] = material.alpha_mode == PK_ALPHA_ADDITIVE;

    pk_color tint = pk_modulate(material.color, colors.max);
    pk_rgba min = pk_color_to_rgba(pk_modulate(material.color, colors.min));
    pk_rgba max = pk_color_to_rgba(tint);
    bool colors_vary = min.r != max.r || min.g != max.g || min.b != max.b;
    bool alpha_varies = min.a != max.a || (colors_vary && material.alpha_mode == PK_ALPHA_ADDITIVE);
    lost[LOST_LIGHTING] = material.lit && colors_vary && !lights_colors;

    pk_n64_material lowered = {
        .name = material.name,
        .map = material.maps[PK_MAP_COLOR],
        .alpha_mode = material.alpha_mode,
        .two_sided = material.two_sided,
        .shade = colors_vary    ? PK_N64_SHADE_COLORS
                 : material.lit ? PK_N64_SHADE_LIT
                                : PK_N64_SHADE_NONE,
        .lights_colors = material.lit && colors_vary && lights_colors,
        .has_vertex_alpha = alpha_varies && material.alpha_mode != PK_ALPHA_OPAQUE,
        .vertex_factor = material.color,
    };
    if (material.alpha_mode == PK_ALPHA_CUTOUT)
        lowered.cutoff = (uint8_t)ceilf(pk_clampf(material.alpha_cutoff, 0, 1) * 255);
    set_constant_colors(&lowered, colors_vary ? (pk_color){1, 1, 1, tint.a} : tint,
                        material.emission);
    return lowered;
}

/* Which of the two colours the model's own materials overwrite. */
static void find_colors_set(const pk_scene *scene, const color_range *colors,
                            pk_n64_surroundings *around)
{
    for (uint32_t i = 0; i < scene->materials.count; i++) {
        const pk_material *material = &scene->materials.items[i];
        const pk_fast64 *own = material->fast64;
        if (!colors[i].is_used)
            continue;
        around->sets_primitive |=
            !own || (own->sets_primitive && pk_combiner_reads(own, PK_IN_PRIMITIVE));
        around->sets_environment |=
            own ? own->sets_environment && pk_combiner_reads(own, PK_IN_ENVIRONMENT)
                : brightness(material->emission) > 0;
    }
}

static pk_n64_material lower_fast64(pk_job *job, const pk_material *material, color_range colors,
                                    pk_n64_surroundings around, bool lost[LOSS_COUNT])
{
    around.least = colors.min;
    around.most = colors.max;
    pk_check_combiner(job, material);
    pk_n64_material lowered = pk_n64_lower_fast64(&job->arena, material, &around);
    lost[LOST_LIGHTING] =
        material->lit && lowered.shade == PK_N64_SHADE_COLORS && !lowered.lights_colors;
    lost[LOST_FOG_RANGE] = lowered.has_fog && material->fast64->sets_fog;
    return lowered;
}

static void make_live(const pk_material *material, pk_n64_material *lowered)
{
    lowered->live_number = material->live_number;
    lowered->scrolls = material->scrolls;
    lowered->recolors = material->recolors;
    lowered->live_color = material->live_color;
}

static void note_losses(pk_job *job, const losers *all)
{
    for (int i = 0; i < LOSS_COUNT; i++) {
        if (all[i].count == 1)
            pk_note(job, "material '%s': %s", all[i].first, loss_texts[i]);
        else if (all[i].count > 1)
            pk_note(job, "material '%s' and %u more: %s", all[i].first, all[i].count - 1,
                    loss_texts[i]);
    }
}

pk_n64_material *pk_n64_lower_materials(pk_job *job, const pk_scene *scene, bool fog,
                                        bool lights_colors)
{
    const color_range *colors = measure_vertex_colors(&job->arena, scene);
    pk_n64_material *lowered = PK_NEW(&job->arena, pk_n64_material, scene->materials.count);
    losers all[LOSS_COUNT] = {0};
    pk_n64_surroundings around = {.fog = fog, .lights_colors = lights_colors};
    find_colors_set(scene, colors, &around);
    for (uint32_t i = 0; i < scene->materials.count; i++) {
        const pk_material *material = &scene->materials.items[i];
        bool lost[LOSS_COUNT] = {0};
        if (material->fast64 && colors[i].is_used) {
            lowered[i] = lower_fast64(job, material, colors[i], around, lost);
        } else {
            lowered[i] = lower_material(*material, colors[i], lights_colors, lost);
            lowered[i].has_fog = fog && !lowered[i].has_vertex_alpha;
        }
        lowered[i].source = i;
        if (material->live_number)
            make_live(material, &lowered[i]);
        lost[LOST_FOG] = fog && !lowered[i].has_fog;
        for (int kind = 0; colors[i].is_used && kind < LOSS_COUNT; kind++)
            if (lost[kind] && all[kind].count++ == 0)
                all[kind].first = material->name;
    }
    note_losses(job, all);
    return lowered;
}
