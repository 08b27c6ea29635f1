/* Fast64's materials, from small files of both forms to command words and pixels. */
#include "base/random.h"
#include "import/gltf_builder.h"
#include "support/n64_replay.h"
#include "support/pictures.h"

static const pk_rgba first_texel = {255, 132, 66, 255}, second_texel = {33, 198, 255, 255};

static void write_plain(pk_job *job, const char *name, int side, pk_rgba color)
{
    pk_pixels pixels = {side, side, PK_NEW(&job->arena, pk_rgba, side * side)};
    for (int i = 0; i < side * side; i++)
        pixels.rgba[i] = color;
    write_picture(job, name, pixels);
}

/* A square that faces the camera, whose vertices have the colour #BC89E1 and the grey 188. */
static void write_square(pk_job *job, const char *material, const char *layers, const char *rest)
{
    write_plain(job, "first.png", 16, first_texel);
    write_plain(job, "second.png", 8, second_texel);
    gltf_builder builder = begin_gltf(job);
    add_floats(&builder, "VEC3", 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0);
    add_floats(&builder, "VEC2", 0, 1, 1, 1, 1, 0, 0, 0);
    add_floats(&builder, "VEC3", .5f, .25f, .75f, .5f, .25f, .75f, .5f, .25f, .75f, .5f, .25f,
               .75f);
    add_floats(&builder, "VEC3", .5f, .5f, .5f, .5f, .5f, .5f, .5f, .5f, .5f, .5f, .5f, .5f);
    const char *members =
        pk_format(&job->arena,
                  MESH_OF("{'attributes':{'POSITION':1,'TEXCOORD_0':2%s},'mode':6,'"
                          "material':0}") ",'nodes':[{'mesh':0}],'scenes':[{'nodes':["
                                          "0]}],'materials':[{'name':'Paint',%s}]%s",
                  layers, material, rest);
    write_scratch(job, "square.glb", finish_gltf(&builder, members).bytes);
}

#define COLORED ",'COLOR_0':3"
#define EXTRAS(members) "'extras':{'is_f3d':1,'f3d_mat':{" members "}}"
#define EXTENSION(members) "'extensions':{'FAST64_materials_n64':{" members "}}"
#define GEOMETRY(modes) "'extensions':{'FAST64_materials_f3d':{'geometryMode':{" modes "}}}"
#define TEXTURES                                                                                   \
    ",'images':[{'uri':'first.png'},{'uri':'second.png'}],"                                        \
    "'textures':[{'source':0,'sampler':0},{'source':1,'sampler':1}],'samplers':["                  \
    "{'extensions':{'FAST64_sampler_n64':{'format':{'texture':'CI','size':4},'fields':[{},{}]}}}," \
    "{'extensions':{'FAST64_sampler_n64':{'format':{'texture':'CI','size':4},"                     \
    "'fields':[{'mirror':true,'shift':-1,'low':2,'mask':3},{'clamp':true}]}}}]"

/* Fast64's numbers for TEXEL0 * SHADE and for PRIMITIVE * SHADE, both with an alpha of 1. */
#define SHADED_TEXTURE "'combiner1':{'A':1,'B':8,'C':4,'D':7,'D_alpha':6}"
#define SHADED_PRIMITIVE "'combiner1':{'A':3,'B':8,'C':4,'D':7,'D_alpha':6}"

static command_result build(pk_job *job, const char *options)
{
    return run_command(job, "polykiln build square.glb %s", options);
}

static const n64_face *first_face(pk_job *job, const char *options)
{
    assert_command_succeeded(build(job, pk_format(&job->arena, "-t n64 -o a.bin %s", options)));
    return replay_n64_block(job, read_file(job, scratch_path(job, "a.bin")).bytes, 0)->faces.items;
}

static pk_pixels draw(pk_job *job, const char *options, const char *output)
{
    assert_command_succeeded(build(job, pk_format(&job->arena, "%s -o %s", options, output)));
    assert_command_succeeded(
        run_command(job, "polykiln render %s --yaw 0 --pitch 0 -o a.png", output));
    return read_picture(job, scratch_path(job, "a.png"));
}

static void assert_shows(pk_pixels picture, int across_percent, const double expected[3],
                         int tolerance)
{
    int x = picture.width / 2 + picture.height * across_percent / 100;
    pk_rgba pixel = picture.rgba[(picture.height / 2 + 8) * picture.width + x];
    assert_near(pixel.r, expected[0], tolerance);
    assert_near(pixel.g, expected[1], tolerance);
    assert_near(pixel.b, expected[2], tolerance);
}

/* The N64 keeps five bits of a channel, and dithers. */
static void assert_all_show(pk_job *job, const char *options, int across_percent,
                            const double expected[3])
{
    const char *n64 = pk_format(&job->arena, "-t n64 %s", options);
    assert_shows(draw(job, n64, "a.bin"), across_percent, expected, 11);
    assert_shows(draw(job, n64, "a.t3dm"), across_percent, expected, 11);
    assert_shows(draw(job, pk_format(&job->arena, "-t wii %s", options), "a.bin"), across_percent,
                 expected, 5);
}

static void write_settings(pk_job *job, const char *members)
{
    char *text = pk_format(&job->arena, "{'materials':{'Paint':{%s}}}", members);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_scratch_text(job, "a.json", text);
}

static void extras_give_the_words_of_the_gbi(void **state)
{
    pk_job *job = *state;
    write_square(job,
                 EXTRAS(SHADED_TEXTURE ",'tex0':{'tex':{'name':'first.png.001'},'tex_format':8},"
                                       "'rdp_settings':{'g_lighting':true,'g_cull_back':0,'g_cull_"
                                       "front':1,'g_mdsft_text_filt':0},"
                                       "'draw_layer':{'sm64':4}"),
                 "", "");
    const n64_face *face = first_face(job, "");
    assert_int_equal(face->state->combiner, 0xFC127E24FFFFFDFE);
    assert_int_equal(face->state->other_mode_low, 0x00553078); /* G_RM_AA_ZB_TEX_EDGE and its 2 */
    assert_int_equal(face->state->other_mode_high & PK_G_TF_MASK, PK_G_TF_POINT);
    assert_int_equal(face->state->geometry_mode & (PK_G_CULL_FRONT | PK_G_CULL_BACK),
                     PK_G_CULL_FRONT);
    assert_int_equal(face->state->tiles[0].tile.size, PK_G_IM_SIZ_32B);
    assert_true(face->corners[0].is_lit);
    assert_int_not_equal(first_face(job, "--ignore-fast64")->state->other_mode_low, 0x00553078);
}

static void render_modes_are_those_of_the_gbi(void **state)
{
    pk_job *job = *state;
    static const struct {
        const char *settings;
        uint32_t mode;
    } cases[] = {
        {"'rendermode_preset_cycle_1':2", 0x00552D58},  /* AA_ZB_OPA_DECAL */
        {"'rendermode_preset_cycle_1':7", 0x005045D8},  /* AA_ZB_XLU_INTER */
        {"'rendermode_preset_cycle_1':18", 0x00504B50}, /* ZB_CLD_SURF */
        {"'g_mdsft_cycletype':1", 0x0C192078},          /* PASS, OPA_SURF2 */
        {"'g_mdsft_cycletype':1,'g_fog':1,'rendermode_preset_cycle_1':8", 0xC8112078},
        {"'rendermode_advanced_enabled':1,'z_cmp':1,'im_rd':1,'force_bl':1,'cvg_dst':2,'zmode':2,"
         "'blend_m1':1",
         0x00504A50}, /* ZB_XLU_SURF */
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        write_square(job,
                     pk_format(&job->arena,
                               EXTRAS(SHADED_PRIMITIVE ",'combiner2':{'C':16,'D':0},"
                                                       "'rdp_settings':{'set_rendermode':1,%s}"),
                               cases[i].settings),
                     "", "");
        assert_int_equal(first_face(job, "")->state->other_mode_low, cases[i].mode);
    }
}

static void two_textures_share_tmem_in_every_microcode(void **state)
{
    pk_job *job = *state;
    write_square(
        job,
        EXTENSION("'combiner':{'cycles':[{'color':['TEXEL1','TEXEL0','ENV_ALPHA','TEXEL0'],'alpha':"
                  "['0','0','0','1']},"
                  "{'color':['COMBINED','0','PRIMITIVE','0'],'alpha':['0','0','0','COMBINED']}]},"
                  "'primitive':{'set':true,'color':[1,0.2159,1,1]},'environment':{'set':true,'"
                  "color':[0,0,0,0.25]},"
                  "'textures':{'0':{'index':0},'1':{'index':1}},"
                  "'otherModes':{'textureFilter':'BILERP','renderMode':{'presets':['PASS','AA_ZB_"
                  "OPA_SURF2']}}," GEOMETRY("'zBuffer':true,'cullBack':true")),
        "", TEXTURES);
    const char *const microcodes[] = {"f3d", "f3dex", "f3dex2", "f3dex3"};
    for (size_t i = 0; i < PK_COUNT(microcodes); i++) {
        const pk_n64_state *set =
            first_face(job, pk_format(&job->arena, "--microcode %s", microcodes[i]))->state;
        assert_int_equal(set->combiner, 0xFC267E031FFCFDF8);
        assert_int_equal(set->other_mode_low, 0x0C192078);
        assert_int_equal(set->prim_color, 0xFF80FFFF);
        assert_int_equal(set->env_color, 0x00000040);
        /* CI4, one word a row, at word 16, palette 1; t clamps; s mirrors, with mask 3, doubled. */
        assert_int_equal(pk_dp_set_tile(1, set->tiles[1].tile), 0xF54002100118013F);
        assert_int_equal(set->tiles[1].area.left, 4 * 2);
    }
    assert_all_show(
        job, "", 0,
        (double[]){0.75 * 255 + 0.25 * 33, (0.75 * 132 + 0.25 * 198) / 2, 0.75 * 66 + 0.25 * 255});
}

static void tiles_and_texgen_place_the_image_alike_everywhere(void **state)
{
    pk_job *job = *state;
    const double red[] = {255, 0, 0}, blue[] = {0, 0, 255};
    pk_rgba halves[16 * 16];
    for (int i = 0; i < 16 * 16; i++)
        halves[i] = i % 16 < 10 ? (pk_rgba){255, 0, 0, 255} : (pk_rgba){0, 0, 255, 255};
    write_picture(job, "halves.png", (pk_pixels){16, 16, halves});
#define TEXEL_ALONE "'combiner1':{'C':16,'D':1,'D_alpha':6},'tex0':{'tex':{'name':'halves.png'}"
    /* Doubled and mirrored, the image's right edge meets itself in the middle. */
    write_square(job, EXTRAS(TEXEL_ALONE ",'autoprop':0,'S':{'mirror':1,'shift':-1,'mask':4}}"), "",
                 "");
    assert_all_show(job, "", -3, blue);
    assert_all_show(job, "", 3, blue);
    assert_all_show(job, "", 18, red);

    /* A normal that faces the camera shows the middle of a sphere map. */
    write_square(job, EXTRAS(TEXEL_ALONE "},'rdp_settings':{'g_tex_gen':1}"), "", "");
    assert_all_show(job, "", 18, red);
    const pk_n64_state *set = first_face(job, "")->state;
    assert_true(set->geometry_mode & PK_G_TEXTURE_GEN);
    assert_int_equal(set->texture.scale_s, (16 - 1) << 6);
}

static void vertex_colours_and_the_alpha_layer_reach_the_shade(void **state)
{
    pk_job *job = *state;
    write_square(job,
                 EXTRAS("'combiner1':{'C':16,'D':4,'D_alpha':4},'draw_layer':{'oot':1},"
                        "'rdp_settings':{'g_lighting':0}"),
                 COLORED ",'COLOR_1':4", "");
    assert_int_equal(pk_pack_rgba(first_face(job, "")->corners[0].shade), 0xBC89E1BC);

    /* One colour on a lit material is a tint, which leaves the vertices their normals. */
    write_square(job, EXTRAS(SHADED_PRIMITIVE), COLORED, "");
    const n64_face *face = first_face(job, "");
    assert_true(face->corners[0].is_lit);
    assert_int_equal(face->state->prim_color, 0xBC89E1FF);
}

static void random_combiners_give_their_formula(void **state)
{
    pk_job *job = *state;
    enum { COMBINED, SIMPLE = 7, INPUTS = 9, CASES = 10 };
    static const char *const names[INPUTS] = {"COMBINED",    "0",         "TEXEL0",
                                              "TEXEL1",      "PRIMITIVE", "SHADE",
                                              "ENVIRONMENT", "ENV_ALPHA", "PRIMITIVE_ALPHA"};
    double values[INPUTS][3] = {{0},
                                {0},
                                {255, 132, 66},
                                {33, 198, 255},
                                {64, 160, 96},
                                {188, 137, 225},
                                {200, 40, 120},
                                {80, 80, 80},
                                {176, 176, 176}};
    write_square(job, "'doubleSided':true", COLORED, "");
    pk_random random = {64};
    for (int done = 0; done < CASES;) {
        pk_writer cycles = {.arena = &job->arena};
        bool is_in_range = true;
        for (int cycle = 0; cycle <= done % 2; cycle++) {
            uint32_t first = cycle ? COMBINED : 1, terms[4];
            for (int i = 0; i < 4; i++)
                terms[i] = first + pk_random_below(&random, (i == 2 ? INPUTS : SIMPLE) - first);
            terms[0] = cycle ? COMBINED : terms[0];
            for (int i = 0; i < 3; i++) {
                values[COMBINED][i] =
                    (values[terms[0]][i] - values[terms[1]][i]) * values[terms[2]][i] / 255 +
                    values[terms[3]][i];
                is_in_range &= values[COMBINED][i] >= 0 && values[COMBINED][i] < 250;
            }
            pk_print(&cycles, "%s{'color':['%s','%s','%s','%s'],'alpha':[0,0,0,1]}",
                     cycle ? "," : "", names[terms[0]], names[terms[1]], names[terms[2]],
                     names[terms[3]]);
        }
        if (!is_in_range)
            continue;
        write_settings(
            job,
            pk_format(&job->arena,
                      "'lit':false,'texture':'first.png','second_texture':'second.png','fast64':{"
                      "'primitive':'#40A060B0','environment':'#C8287850','combiner':[%.*s]}",
                      (int)cycles.size, (const char *)pk_written(&cycles).data));
        assert_all_show(job, "--settings a.json", 0, values[COMBINED]);
        done++;
    }
}

static void assert_refused(pk_job *job, const char *options, const char *part)
{
    command_result result = build(job, options);
    assert_int_not_equal(result.status, 0);
    assert_contains(result.errors, "Paint");
    assert_contains(result.errors, part);
}

static void bad_values_name_the_material(void **state)
{
    pk_job *job = *state;
    static const char *const cases[][2] = {
        {EXTRAS("'combiner1':{'A':9}"), "\"A\" cannot be 9"},
        {EXTRAS("'combiner1':{'A':7}"), "NOISE"},
        {EXTRAS("'combiner1':{'A':0}"), "COMBINED"},
        {EXTRAS(SHADED_TEXTURE), "TEXEL0, which has no image"},
        {EXTRAS(SHADED_TEXTURE ",'tex0':{'autoprop':0,'S':{'shift':40}}"), "\"shift\""},
        {EXTENSION("'combiner':{'cycles':[]}"), "one or two cycles"},
        {EXTENSION("'combiner':{'cycles':[{'color':['0','1','0','0']}]}"), "'1' as its B"},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        write_square(job, cases[i][0], "", "");
        assert_refused(job, "-t n64 -o a.bin", cases[i][1]);
        assert_refused(job, "-t wii -o a.bin", cases[i][1]);
        assert_command_succeeded(build(job, "-t n64 -o a.bin --ignore-fast64"));
    }
    write_square(job, EXTRAS("'combiner1':{'A':3,'C':14},'prim_lod_frac':0.5"), "", "");
    assert_refused(job, "-t n64 -o a.t3dm", "PRIM_LOD_FRAC");
    assert_shows(draw(job, "-t n64", "a.bin"), 0, (double[]){128, 128, 128}, 11);
    write_settings(job, "'fast64':{'render_mode':'SHINY'}");
    assert_refused(job, "-t n64 -o a.bin --settings a.json", "'SHINY'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(extras_give_the_words_of_the_gbi),
        TEST(render_modes_are_those_of_the_gbi),
        TEST(two_textures_share_tmem_in_every_microcode),
        TEST(tiles_and_texgen_place_the_image_alike_everywhere),
        TEST(vertex_colours_and_the_alpha_layer_reach_the_shade),
        TEST(random_combiners_give_their_formula),
        TEST(bad_values_name_the_material),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
