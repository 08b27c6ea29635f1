/* "f3d_mat" is Blender's dump of Fast64's properties. A choice is its place in Fast64's menu, and a
 * property that was never touched is missing. */
#include "import/fast64_gltf.h"
#include "import/gltf_parts.h"
#include "runtime/n64/rdp.h"

static uint32_t read_choice(pk_gltf *gltf, const json_t *object, const char *key, size_t count,
                            uint32_t fallback)
{
    uint32_t choice = pk_gltf_whole(gltf, object, key, fallback);
    if (choice < count)
        return choice;
    pk_gltf_fail(gltf, "Fast64's \"%s\" cannot be %u", key, choice);
    return fallback;
}

static void read_cycle(pk_gltf *gltf, const json_t *source, pk_formula cycle[PK_FORMULA_COUNT])
{
    static const char *const keys[PK_FORMULA_COUNT][PK_TERM_COUNT] = {
        {"A", "B", "C", "D"}, {"A_alpha", "B_alpha", "C_alpha", "D_alpha"}};
    static const pk_formula untouched[PK_FORMULA_COUNT] = {
        {{PK_IN_TEXEL0, PK_IN_ZERO, PK_IN_SHADE, PK_IN_ZERO}},
        {{PK_IN_ZERO, PK_IN_ZERO, PK_IN_ZERO, PK_IN_ENVIRONMENT}}};
    for (int formula = 0; formula < PK_FORMULA_COUNT; formula++) {
        cycle[formula] = untouched[formula];
        for (int term = 0; term < PK_TERM_COUNT; term++) {
            const char *key = keys[formula][term];
            pk_bytes menu = pk_fast64_menu(formula, term);
            if (json_object_get(source, key))
                cycle[formula].terms[term] =
                    menu.data[read_choice(gltf, source, key, menu.size, 0)];
        }
    }
}

/* Blender tells images of one name apart by adding ".001" and so on. */
static const char *without_counter(pk_arena *arena, const char *name)
{
    const char *ending = pk_path_ending(name);
    bool is_counter = strlen(ending) == 4 && strspn(ending + 1, "0123456789") == 3;
    return pk_printable(arena, name, strlen(name) - (is_counter ? strlen(ending) : 0));
}

/* The glTF exporter names an image after its file, without the ending. */
static uint32_t find_exported_image(pk_gltf *gltf, const char *name)
{
    const char *stem = pk_path_stem(&gltf->scratch, name);
    uint32_t count = gltf->tables[PK_GLTF_IMAGE].count;
    for (uint32_t i = 0; i < count && pk_gltf_spend(gltf, 1); i++) {
        const json_t *image = pk_gltf_item(gltf, PK_GLTF_IMAGE, i);
        const char *own = json_string_value(json_object_get(image, "name"));
        const char *uri = json_string_value(json_object_get(image, "uri"));
        if ((own && (strcmp(own, name) == 0 || strcmp(own, stem) == 0)) ||
            (uri && strncmp(uri, "data:", 5) != 0 && strcmp(pk_path_name(uri), name) == 0))
            return pk_gltf_read_image(gltf, i);
    }
    return PK_NONE;
}

/* An image that the exporter left out is a file beside the model. */
static uint32_t find_image(pk_gltf *gltf, const char *blender_name, uint32_t fallback)
{
    pk_arena *arena = &gltf->job->arena;
    const char *name = without_counter(arena, blender_name);
    uint32_t image = find_exported_image(gltf, name);
    if (image != PK_NONE || fallback != PK_NONE)
        return image != PK_NONE ? image : fallback;
    PK_PUSH(arena, &gltf->scene->images, (pk_image){pk_path_name(name), name});
    return gltf->scene->images.count - 1;
}

/* `map` comes with the image to use if the named one is not in the file. */
static void read_tile(pk_gltf *gltf, const json_t *source, pk_fast64_tile *tile, pk_map *map)
{
    static const char *const formats[] = {"I4",  "I8",  "IA4",    "IA8",   "IA16",
                                          "CI4", "CI8", "RGBA16", "RGBA32"};
    const char *name = pk_gltf_text(gltf, pk_gltf_object(gltf, source, "tex"), "name");
    map->image = name ? find_image(gltf, name, map->image) : map->image;
    if (json_object_get(source, "tex_format")) {
        tile->format = formats[read_choice(gltf, source, "tex_format", PK_COUNT(formats), 0)];
        if (tile->format[0] == 'C' && read_choice(gltf, source, "ci_format", 2, 0))
            tile->format = pk_format(&gltf->job->arena, "%s_IA16", tile->format);
    }
    bool is_automatic = pk_fast64_flag(gltf, source, "autoprop", true);
    map->wrap_u =
        pk_fast64_read_axis(gltf, pk_gltf_object(gltf, source, "S"), is_automatic, &tile->axes[0]);
    map->wrap_v =
        pk_fast64_read_axis(gltf, pk_gltf_object(gltf, source, "T"), is_automatic, &tile->axes[1]);
}

static uint32_t read_preset(pk_gltf *gltf, const json_t *settings, int cycle)
{
#define FIRST_EIGHT                                                                          \
    "ZB_OPA_SURF", "AA_ZB_OPA_SURF", "AA_ZB_OPA_DECAL", "AA_ZB_OPA_INTER", "AA_ZB_TEX_EDGE", \
        "AA_ZB_XLU_SURF", "AA_ZB_XLU_DECAL", "AA_ZB_XLU_INTER"
#define MIDDLE_SIX "ADD", "NOOP", "ZB_OPA_SURF", "ZB_OPA_DECAL", "ZB_XLU_SURF", "ZB_XLU_DECAL"
    static const char *const first[] = {FIRST_EIGHT,   "FOG_SHADE_A",   "FOG_PRIM_A",
                                        "PASS",        MIDDLE_SIX,      "OPA_SURF",
                                        "ZB_CLD_SURF", "AA_ZB_TEX_TERR"};
    static const char *const second[] = {FIRST_EIGHT,   MIDDLE_SIX,       "ZB_CLD_SURF",
                                         "ZB_OVL_SURF", "AA_ZB_TEX_TERR", "OPA_SURF"};
    const char *name =
        cycle
            ? second[read_choice(gltf, settings, "rendermode_preset_cycle_2", PK_COUNT(second), 1)]
            : first[read_choice(gltf, settings, "rendermode_preset_cycle_1", PK_COUNT(first), 1)];
    uint32_t mode = 0;
    pk_fast64_find_render_mode(name, cycle, &mode);
    return mode;
}

static uint32_t read_own_mode(pk_gltf *gltf, const json_t *settings, int cycle)
{
    static const struct {
        const char *key;
        uint32_t bit;
    } flags[] = {{"aa_en", PK_AA_EN},
                 {"z_cmp", PK_Z_CMP},
                 {"z_upd", PK_Z_UPD},
                 {"im_rd", PK_IM_RD},
                 {"clr_on_cvg", PK_CLR_ON_CVG},
                 {"cvg_x_alpha", PK_CVG_X_ALPHA},
                 {"alpha_cvg_sel", PK_ALPHA_CVG_SEL},
                 {"force_bl", PK_FORCE_BL}};
    uint32_t mode = read_choice(gltf, settings, "cvg_dst", 4, 0) * PK_CVG_DST_WRAP |
                    read_choice(gltf, settings, "zmode", 4, 0) * PK_ZMODE_INTER;
    for (size_t i = 0; i < PK_COUNT(flags); i++)
        mode |= pk_fast64_flag(gltf, settings, flags[i].key, false) ? flags[i].bit : 0;
    uint32_t terms[4];
    for (int i = 0; i < 4; i++)
        terms[i] = read_choice(gltf, settings,
                               pk_format(&gltf->scratch, "blend_%c%d", "pamb"[i], cycle + 1), 4, 0);
    return mode | PK_BLENDER_CYCLE2(terms[0], terms[1], terms[2], terms[3]) << (cycle ? 0 : 2);
}

/* Each game has its own layers, and the file does not say which game it is for. */
static uint32_t read_layer(pk_gltf *gltf, const json_t *layers)
{
    enum { OPAQUE = 1, CUTOUT = 4, TRANSLUCENT = 5 };
    static const uint8_t from_zelda[] = {OPAQUE, TRANSLUCENT, CUTOUT};
    uint32_t layer = read_choice(gltf, layers, "sm64", PK_FAST64_LAYERS, OPAQUE);
    return layer != OPAQUE ? layer
                           : from_zelda[read_choice(gltf, layers, "oot", PK_COUNT(from_zelda), 0)];
}

static uint32_t read_render_mode(pk_gltf *gltf, const json_t *source, const json_t *settings,
                                 const pk_fast64 *stated)
{
    if (!pk_fast64_flag(gltf, settings, "set_rendermode", false))
        return pk_fast64_layer_mode(read_layer(gltf, pk_gltf_object(gltf, source, "draw_layer")),
                                    stated->fog && stated->cycle_count == 2);
    bool is_own = pk_fast64_flag(gltf, settings, "rendermode_advanced_enabled", false);
    uint32_t modes[2];
    for (int cycle = 0; cycle < 2; cycle++)
        modes[cycle] = (is_own ? read_own_mode : read_preset)(gltf, settings, cycle);
    return stated->cycle_count == 2 ? modes[0] | modes[1]
                                    : pk_fast64_one_cycle_mode(modes[0], modes[1]);
}

static pk_fast64_modes read_modes(pk_gltf *gltf, const json_t *source, const json_t *settings)
{
    static const char *const effects[] = {"g_ambocclusion", "g_lighttoalpha", "g_lighting_specular",
                                          "g_fresnel_color", "g_fresnel_alpha"};
    uint32_t compare = read_choice(gltf, settings, "g_mdsft_alpha_compare", 3, 0);
    pk_fast64_modes modes = {
        .lighting = pk_fast64_flag(gltf, settings, "g_lighting", true),
        .depth = pk_fast64_flag(gltf, settings, "g_zbuffer", true),
        .cull_front = pk_fast64_flag(gltf, settings, "g_cull_front", false),
        .cull_back = pk_fast64_flag(gltf, settings, "g_cull_back", true),
        .texgen = pk_fast64_flag(gltf, settings, "g_tex_gen", false),
        .texgen_linear = pk_fast64_flag(gltf, settings, "g_tex_gen_linear", false),
        .nearest = read_choice(gltf, settings, "g_mdsft_text_filt", 3, 2) == 0,
        .compares_alpha = compare == 1,
        .dithers_alpha = compare == 2,
        .sets_blend = pk_fast64_flag(gltf, source, "set_blend", false),
        .has_mipmaps = pk_fast64_flag(gltf, settings, "g_mdsft_textlod", false),
        .has_own_lights = pk_fast64_flag(gltf, source, "set_lights", false),
        .has_effects = pk_fast64_flag(gltf, source, "use_cel_shading", false),
        .blend = {0, 0, 0, 1},
    };
    pk_gltf_numbers(gltf, source, "blend_color", &modes.blend, 4);
    for (size_t i = 0; i < PK_COUNT(effects); i++)
        modes.has_effects |= pk_fast64_flag(gltf, settings, effects[i], false);
    return modes;
}

static void read_colors(pk_gltf *gltf, const json_t *source, pk_fast64 *stated)
{
    pk_gltf_numbers(gltf, source, "prim_color", &stated->primitive, 4);
    pk_gltf_numbers(gltf, source, "env_color", &stated->environment, 4);
    pk_gltf_numbers(gltf, source, "fog_color", &stated->fog_color, 4);
    stated->lod_fraction = pk_gltf_number(gltf, source, "prim_lod_frac", 0);
    stated->sets_primitive = pk_fast64_flag(gltf, source, "set_prim", true);
    stated->sets_environment = pk_fast64_flag(gltf, source, "set_env", false);
    stated->sets_fog = pk_fast64_flag(gltf, source, "set_fog", false) &&
                       !pk_fast64_flag(gltf, source, "use_global_fog", false);
}

void pk_gltf_read_f3d_mat(pk_gltf *gltf, const json_t *source, pk_material *material)
{
    const json_t *settings = pk_gltf_object(gltf, source, "rdp_settings");
    pk_fast64 stated = pk_default_fast64();
    stated.is_lit_by_tiny3d = true;
    stated.cycle_count = 1 + (int)read_choice(gltf, settings, "g_mdsft_cycletype", 2, 0);
    for (int i = 0; i < stated.cycle_count; i++)
        read_cycle(gltf, pk_gltf_object(gltf, source, i ? "combiner2" : "combiner1"),
                   stated.cycles[i]);
    read_colors(gltf, source, &stated);
    read_tile(gltf, pk_gltf_object(gltf, source, "tex0"), &stated.tiles[0],
              &material->maps[PK_MAP_COLOR]);
    read_tile(gltf, pk_gltf_object(gltf, source, "tex1"), &stated.tiles[1],
              &material->maps[PK_MAP_SECOND]);
    stated.uv_basis = (int)read_choice(gltf, source, "uv_basis", 2, 0);
    if (!pk_fast64_flag(gltf, source, "scale_autoprop", true))
        pk_fast64_read_scale(gltf, source, "tex_scale", &stated);
    stated.fog = pk_fast64_flag(gltf, settings, "g_fog", false);
    stated.render_mode = read_render_mode(gltf, source, settings, &stated);
    pk_fast64_finish(gltf, stated, read_modes(gltf, source, settings), material);
}
