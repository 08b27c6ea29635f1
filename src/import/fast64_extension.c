/* FAST64_materials_n64 and the extensions within it. A choice is a name, and a mode that is missing
 * is off. */
#include "import/fast64_gltf.h"
#include "import/gltf_parts.h"
#include "runtime/n64/rdp.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static void read_formula(pk_gltf *gltf, const json_t *cycle, int formula, pk_formula *read)
{
    const char *key = formula == PK_COLOR_FORMULA ? "color" : "alpha";
    const json_t *names = pk_gltf_array(gltf, cycle, key);
    for (int term = 0; term < PK_TERM_COUNT; term++) {
        const char *name = json_string_value(json_array_get(names, term));
        int input = name ? pk_fast64_find_input(formula, term, name) : -1;
        if (!name || json_array_size(names) != PK_TERM_COUNT)
            pk_gltf_fail(gltf, "the combiner's \"%s\" must be four names", key);
        else if (input < 0)
            pk_gltf_fail(gltf, "the combiner's %s cannot have '%s' as its %c", key,
                         pk_printable_text(&gltf->scratch, name), 'A' + term);
        read->terms[term] = input < 0 ? PK_IN_ZERO : input;
    }
}

static void read_combiner(pk_gltf *gltf, const json_t *source, pk_fast64 *stated)
{
    const json_t *cycles = pk_gltf_array(gltf, pk_gltf_object(gltf, source, "combiner"), "cycles");
    size_t count = json_array_size(cycles);
    if (count != 1 && count != 2) {
        pk_gltf_fail(gltf, "the combiner must have one or two cycles");
        return;
    }
    stated->cycle_count = (int)count;
    for (size_t i = 0; i < count; i++)
        for (int formula = 0; formula < PK_FORMULA_COUNT; formula++)
            read_formula(gltf, json_array_get(cycles, i), formula, &stated->cycles[i][formula]);
}

/* Gives whether the material sets the colour. */
static bool read_register(pk_gltf *gltf, const json_t *source, const char *key, pk_color *color)
{
    const json_t *object = pk_gltf_object(gltf, source, key);
    pk_gltf_numbers(gltf, object, "color", color, 4);
    return pk_fast64_flag(gltf, object, "set", object != NULL);
}

static const char *read_format(pk_gltf *gltf, const json_t *format)
{
    if (!format)
        return NULL;
    const char *const *kinds = NAMES("RGBA", "CI", "IA", "I");
    const char *name =
        pk_format(&gltf->job->arena, "%s%u", kinds[pk_gltf_choice(gltf, format, "texture", kinds)],
                  pk_gltf_whole(gltf, format, "size", 16));
    bool is_grey = pk_gltf_choice(gltf, format, "palette", NAMES("RGBA16", "IA16"));
    return is_grey ? pk_format(&gltf->job->arena, "%s_IA16", name) : name;
}

static void read_tile(pk_gltf *gltf, const json_t *use, pk_fast64_tile *tile, pk_map *map)
{
    const json_t *texture =
        pk_gltf_item(gltf, PK_GLTF_TEXTURE, pk_gltf_link(gltf, use, "index", PK_GLTF_TEXTURE));
    const json_t *sampler = pk_gltf_item(gltf, PK_GLTF_SAMPLER,
                                         pk_gltf_link(gltf, texture, "sampler", PK_GLTF_SAMPLER));
    const json_t *own = pk_gltf_extension(gltf, sampler, "FAST64_sampler_n64");
    const json_t *fields = pk_gltf_array(gltf, own, "fields");
    uint32_t image = pk_gltf_link(gltf, texture, "source", PK_GLTF_IMAGE);
    map->image = image == PK_NONE ? PK_NONE : pk_gltf_read_image(gltf, image);
    tile->format = read_format(gltf, pk_gltf_object(gltf, own, "format"));
    map->wrap_u = fields ? pk_fast64_read_axis(gltf, json_array_get(fields, 0), false, tile->axes)
                         : pk_gltf_read_wrap(gltf, sampler, "wrapS");
    map->wrap_v = fields
                      ? pk_fast64_read_axis(gltf, json_array_get(fields, 1), false, tile->axes + 1)
                      : pk_gltf_read_wrap(gltf, sampler, "wrapT");
}

static uint32_t read_blender_term(pk_gltf *gltf, const json_t *cycle, const char *key, int index,
                                  const char *const names[4])
{
    const char *name = json_string_value(json_array_get(pk_gltf_array(gltf, cycle, key), index));
    int choice = name ? pk_find_name(name, names, 4) : -1;
    if (choice < 0)
        pk_gltf_fail(gltf, "the blender's \"%s\" must be two of its inputs", key);
    return (uint32_t)pk_max(choice, 0);
}

static uint32_t read_own_mode(pk_gltf *gltf, const json_t *source, int cycle)
{
    static const struct {
        const char *key;
        uint32_t bit;
    } bits[] = {{"aa", PK_AA_EN},
                {"zTest", PK_Z_CMP},
                {"zWrite", PK_Z_UPD},
                {"readFB", PK_IM_RD},
                {"colorOnCvg", PK_CLR_ON_CVG},
                {"mulCvgXAlpha", PK_CVG_X_ALPHA},
                {"alphaOnCvg", PK_ALPHA_CVG_SEL},
                {"forceBlend", PK_FORCE_BL}};
    const json_t *flags = pk_gltf_object(gltf, source, "flags");
    uint32_t mode =
        pk_gltf_choice(gltf, flags, "cvgDst", NAMES("CLAMP", "WRAP", "FULL", "SAVE")) *
            PK_CVG_DST_WRAP |
        pk_gltf_choice(gltf, flags, "zMode", NAMES("OPA", "INTER", "XLU", "DEC")) * PK_ZMODE_INTER;
    for (size_t i = 0; i < PK_COUNT(bits); i++)
        mode |= pk_gltf_flag(gltf, flags, bits[i].key) ? bits[i].bit : 0;

    const json_t *terms = json_array_get(pk_gltf_array(gltf, source, "blender"), cycle);
    const char *const *colors = NAMES("IN", "MEM", "BL", "FOG");
    uint32_t p = read_blender_term(gltf, terms, "color", 0, colors);
    uint32_t m = read_blender_term(gltf, terms, "color", 1, colors);
    uint32_t a = read_blender_term(gltf, terms, "alpha", 0, NAMES("A_IN", "A_FOG", "A_SHADE", "0"));
    uint32_t b = read_blender_term(gltf, terms, "alpha", 1, NAMES("1MA", "A_MEM", "1", "0"));
    return mode | PK_BLENDER_CYCLE2(p, a, m, b) << (cycle ? 0 : 2);
}

static uint32_t read_cycle_mode(pk_gltf *gltf, const json_t *source, int cycle)
{
    const json_t *presets = pk_gltf_array(gltf, source, "presets");
    if (!presets)
        return read_own_mode(gltf, source, cycle);
    const char *name = json_string_value(json_array_get(presets, cycle));
    uint32_t mode = 0;
    if (!name || !pk_fast64_find_render_mode(name, cycle, &mode))
        pk_gltf_fail(gltf, "the render mode's preset for cycle %d is not one of Fast64's",
                     cycle + 1);
    return mode;
}

static uint32_t read_render_mode(pk_gltf *gltf, const json_t *source, int cycle_count)
{
    if (!source)
        return 0;
    uint32_t first = read_cycle_mode(gltf, source, 0);
    return cycle_count == 2
               ? first | read_cycle_mode(gltf, source, 1)
               : pk_fast64_one_cycle_mode(first, PK_G_RM_AA_ZB_OPA_SURF & ~PK_BLENDER_FIRST_CYCLE);
}

/* Without the microcode's extension, the plain material says how it is lit and culled. */
static pk_fast64_modes read_modes(pk_gltf *gltf, const json_t *source, const json_t *other,
                                  const pk_material *material, bool *fog)
{
    const json_t *microcode = pk_gltf_extension(gltf, source, "FAST64_materials_f3d");
    const json_t *geometry = pk_gltf_object(gltf, microcode, "geometryMode");
    const json_t *newest = pk_gltf_extension(gltf, microcode, "FAST64_materials_f3dex3");
    const json_t *effects = pk_gltf_object(gltf, newest, "geometryMode");
    int compare = pk_gltf_choice(gltf, other, "alphaCompare", NAMES("NONE", "THRESHOLD", "DITHER"));
    pk_fast64_modes modes = {
        .lighting = geometry ? pk_gltf_flag(gltf, geometry, "lighting") : material->lit,
        .depth = !geometry || pk_gltf_flag(gltf, geometry, "zBuffer"),
        .cull_front = pk_gltf_flag(gltf, geometry, "cullFront"),
        .cull_back = geometry ? pk_gltf_flag(gltf, geometry, "cullBack") : !material->two_sided,
        .texgen = pk_gltf_flag(gltf, geometry, "texGen"),
        .texgen_linear = pk_gltf_flag(gltf, geometry, "texGenLinear"),
        .nearest =
            !pk_gltf_choice(gltf, other, "textureFilter", NAMES("POINT", "AVERAGE", "BILERP")),
        .compares_alpha = compare == 1,
        .dithers_alpha = compare == 2,
        .has_mipmaps = pk_gltf_choice(gltf, other, "textureLoD", NAMES("TILE", "LOD")),
        .has_own_lights = pk_gltf_flag(gltf, pk_gltf_object(gltf, microcode, "lights"), "set"),
        .has_effects = json_object_size(effects) > pk_gltf_flag(gltf, effects, "packedNormals") ||
                       json_object_get(newest, "celShading"),
    };
    modes.sets_blend = read_register(gltf, source, "blend", &modes.blend);
    *fog = pk_gltf_flag(gltf, geometry, "fog");
    return modes;
}

void pk_gltf_read_fast64_extension(pk_gltf *gltf, const json_t *source, pk_material *material)
{
    pk_fast64 stated = pk_default_fast64();
    read_combiner(gltf, source, &stated);
    stated.sets_primitive = read_register(gltf, source, "primitive", &stated.primitive);
    stated.sets_environment = read_register(gltf, source, "environment", &stated.environment);
    stated.sets_fog = read_register(gltf, source, "fog", &stated.fog_color);
    stated.lod_fraction =
        pk_gltf_number(gltf, pk_gltf_object(gltf, source, "primitive"), "loDFraction", 0);

    const json_t *textures = pk_gltf_object(gltf, source, "textures");
    read_tile(gltf, pk_gltf_object(gltf, textures, "0"), &stated.tiles[0],
              &material->maps[PK_MAP_COLOR]);
    read_tile(gltf, pk_gltf_object(gltf, textures, "1"), &stated.tiles[1],
              &material->maps[PK_MAP_SECOND]);
    stated.uv_basis = pk_gltf_whole(gltf, source, "uvBasis", 0) != 0;
    pk_fast64_read_scale(gltf, source, "textureScale", &stated);

    const json_t *other = pk_gltf_object(gltf, source, "otherModes");
    stated.render_mode =
        read_render_mode(gltf, pk_gltf_object(gltf, other, "renderMode"), stated.cycle_count);
    pk_fast64_modes modes = read_modes(gltf, source, other, material, &stated.fog);
    pk_fast64_finish(gltf, stated, modes, material);

    /* Fast64 has Blender export every material as blended, whatever its alpha. */
    const pk_fast64 *kept = material->fast64;
    if (kept && !kept->render_mode && material->color.a == 1 &&
        !pk_combiner_reads_alpha(kept, PK_IN_TEXEL0) &&
        !pk_combiner_reads_alpha(kept, PK_IN_TEXEL1) && !pk_combiner_reads_alpha(kept, PK_IN_SHADE))
        material->alpha_mode = PK_ALPHA_OPAQUE;
}
