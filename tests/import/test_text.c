/* Text to prisms. FreeType, which the product does not call, is the reference. */
#include "passes/outline_pen.h"
#include "support/fonts.h"
#include "support/outlines.h"
#include "support/support.h"

#include <freetype/freetype.h>
#include <freetype/ftmm.h>

enum { PIXELS_PER_EM = 96 };

/* Every pixel that FreeType fills wholly is inside, once, and every one that it leaves is not. */
static void compare_with_raster(FT_Face face, const pk_prism *prism)
{
    assert_int_equal(
        FT_Load_Char(face, prism->glyph.character, FT_LOAD_NO_HINTING | FT_LOAD_RENDER), 0);
    FT_GlyphSlot slot = face->glyph;
    double ink = 0;
    int wrong = 0;
    for (int y = 0; y < (int)slot->bitmap.rows; y++) {
        for (int x = 0; x < (int)slot->bitmap.width; x++) {
            int coverage = slot->bitmap.buffer[y * slot->bitmap.pitch + x];
            pk_vec2 centre = {(slot->bitmap_left + x + 0.5f) / PIXELS_PER_EM,
                              (slot->bitmap_top - y - 0.5f) / PIXELS_PER_EM};
            if ((coverage == 0 || coverage == 255) &&
                winding_at(&prism->outline, centre) != coverage / 255)
                wrong += distance_to_outline(&prism->outline, centre) > 0.5f / PIXELS_PER_EM;
            ink += coverage / 255.0;
        }
    }
    assert_int_equal(wrong, 0);
    assert_near(outline_area(&prism->outline) * PIXELS_PER_EM * PIXELS_PER_EM, ink, ink * 0.025);
    assert_near(prism->glyph.advance, slot->linearHoriAdvance / 65536.0 / PIXELS_PER_EM, 0.001);
}

static void compare_font(pk_job *job, const char *path, int weight)
{
    pk_options options = pk_default_options();
    options.text = PRINTABLE_ASCII;
    options.font_axes = weight ? pk_format(&job->arena, "wght=%d", weight) : NULL;
    pk_scene scene;
    assert_true(load_prisms(job, read_file(job, path), &options, &scene));
    assert_int_equal(scene.prisms.count, 94);

    FT_Library library;
    FT_Face face;
    assert_int_equal(FT_Init_FreeType(&library), 0);
    assert_int_equal(FT_New_Face(library, path, 0, &face), 0);
    if (weight)
        FT_Set_Var_Design_Coordinates(face, 1, &(FT_Fixed){weight << 16});
    FT_Set_Pixel_Sizes(face, 0, PIXELS_PER_EM);
    for (uint32_t i = 0; i < scene.prisms.count; i++) {
        compare_with_raster(face, &scene.prisms.items[i]);
        assert_no_crossings(&scene.prisms.items[i].outline);
    }
    FT_Done_FreeType(library);
}

static void glyphs_match_freetypes_raster(void **state)
{
    const char *const fonts[] = {TEST_FONTS};
    for (size_t i = 0; i < PK_COUNT(fonts); i++)
        compare_font(*state, fonts[i], 0);
    compare_font(*state, VARIABLE_FONT, 850);
}

static void letters_have_their_holes_and_corners(void **state)
{
    const char *const fonts[] = {NULL, SANS_FONT, BOLD_FONT, VARIABLE_FONT};
    static const int holes[] = {0, 1, 1, 2, 2};
    for (size_t i = 0; i < PK_COUNT(fonts); i++) {
        pk_scene scene;
        assert_true(load_text_prisms(*state, "HOAB8", fonts[i], &scene));
        for (int k = 0; k < 5; k++) {
            assert_int_equal(hole_count(&scene.prisms.items[k].outline), holes[k]);
            assert_int_equal(scene.prisms.items[k].outline.count, holes[k] + 1);
        }
        assert_int_equal(corner_count(&scene.prisms.items[0].outline), 12);
        assert_int_equal(corner_count(&scene.prisms.items[1].outline), fonts[i] ? 0 : 12);
    }
}

static void the_built_in_font_is_whole_small_and_true_to_its_metrics(void **state)
{
    pk_scene scene;
    assert_true(load_text_prisms(*state, PRINTABLE_ASCII, NULL, &scene));
    assert_int_equal(scene.prisms.count, 94);
    float top = 0, bottom = 0, width = 0;
    for (uint32_t i = 0; i < 94; i++) {
        const pk_prism *prism = &scene.prisms.items[i];
        pk_bounds ink = pk_outline_bounds(&prism->outline);
        assert_int_equal(prism->glyph.character, '!' + i);
        assert_in_range(corner_count(&prism->outline), 4, 32);
        assert_true(ink.min.x > 0 && ink.max.x < prism->glyph.advance);
        top = pk_maxf(top, ink.max.y);
        bottom = pk_minf(bottom, ink.min.y);
        width = pk_maxf(width, ink.max.x - ink.min.x);
    }
    assert_near(scene.font.ascii_top, top, 1e-4);
    assert_near(scene.font.ascii_bottom, bottom, 1e-4);
    assert_near(scene.font.ascii_width, width, 1e-4);
}

static pk_vec3 place_of(const pk_scene *scene, uint32_t node)
{
    return scene->nodes.items[node].transform.translation;
}

static void pairs_are_kerned_and_a_repeated_letter_is_one_prism(void **state)
{
    pk_scene scene;
    assert_true(load_text_prisms(*state, "AVA", VARIABLE_FONT, &scene));
    assert_int_equal(scene.prisms.count, 2);
    assert_int_equal(scene.nodes.items[2].prism, 0);
    /* The font's GPOS table has -192 for the pair, of 2816 units to the em. */
    assert_near(place_of(&scene, 1).x - place_of(&scene, 0).x,
                scene.prisms.items[0].glyph.advance - 192 / 2816.0, 1e-4);
}

static void lines_are_stacked_and_centred(void **state)
{
    const char *const spellings[] = {"H\nHHH", "H\\nHHH", "H\r\nHHH\n"};
    for (size_t i = 0; i < PK_COUNT(spellings); i++) {
        pk_scene scene;
        assert_true(load_text_prisms(*state, spellings[i], NULL, &scene));
        assert_int_equal(scene.nodes.count, 4);
        assert_near(place_of(&scene, 0).x, -scene.prisms.items[0].glyph.advance / 2, 1e-4);
        assert_near(place_of(&scene, 2).x, place_of(&scene, 0).x, 1e-6);
        assert_near(place_of(&scene, 0).y - place_of(&scene, 2).y, scene.font.line_height, 1e-6);
        assert_near(place_of(&scene, 0).y + scene.font.cap_height, -place_of(&scene, 2).y, 1e-4);
    }
}

static void other_scripts_are_shaped(void **state)
{
    pk_scene scene;
    assert_true(load_text_prisms(*state, "e\u0301Ж\\\\n", SANS_FONT, &scene));
    assert_int_equal(scene.nodes.count, 4);
    assert_string_equal(scene.prisms.items[1].name, "Ж");
    assert_string_equal(scene.prisms.items[2].name, "\\");
    assert_true(load_text_prisms(*state, "\u05D0\u05D1", SANS_FONT, &scene));
    assert_int_equal(scene.prisms.items[scene.nodes.items[0].prism].glyph.character, 0x5D1);
}

/* A collection's header, then the fonts, whose tables' offsets count from the start of the file. */
static pk_file collect(pk_job *job, const char *const paths[2])
{
    pk_writer out = {.arena = &job->arena};
    pk_put_bytes(&out, "ttcf\0\1\0\0\0\0\0\2", 12);
    pk_put_zeros(&out, 8);
    for (int i = 0; i < 2; i++) {
        pk_bytes font = read_file(job, paths[i]).bytes;
        pk_pad_to(&out, 4);
        uint32_t start = (uint32_t)out.size;
        pk_put_bytes(&out, font.data, font.size);
        pk_write32(out.data + 12 + 4 * i, start);
        for (uint32_t table = 0; table < pk_read16(font.data + 4); table++) {
            uint8_t *offset = out.data + start + 12 + 16 * table + 8;
            pk_write32(offset, pk_read32(offset) + start);
        }
    }
    return (pk_file){"both.ttc", pk_written(&out)};
}

static void a_face_is_chosen_from_a_collection(void **state)
{
    pk_job *job = *state;
    pk_file both = collect(job, (const char *[]){SANS_FONT, SERIF_FONT});
    pk_options options = pk_default_options();
    options.text = "I";
    pk_scene scene;
    for (; options.font_face < 2; options.font_face++) {
        assert_true(load_prisms(job, both, &options, &scene));
        assert_int_equal(corner_count(&scene.prisms.items[0].outline), options.font_face ? 12 : 4);
    }
    assert_false(load_prisms(job, both, &options, &scene));
    assert_failed_with(job, "the file's last is --face 1");
}

static void bad_input_is_named_and_leaves_no_output(void **state)
{
    static const struct {
        const char *arguments, *message;
        int status;
    } cases[] = {
        {"--text A漢 --font " SANS_FONT, "no glyph for '漢' (U+6F22)", 1},
        {"--text Café", "'é' (U+00E9); the built-in font", 1},
        {"--text 'Caf\xE9'", "not UTF-8: byte 4 is 0xE9", 1},
        {"--text ' \\n ' --font " SANS_FONT, "only spaces", 1},
        {"--text ''", "empty", 1},
        {"--text 'A \u05D0' --font " SANS_FONT, "right-to-left", 1},
        {"--text A --font cut.ttf", "cut.ttf: the font is cut off", 1},
        {"--text A --font bitmap.ttf", "no outlines", 1},
        {"--text A --font words.ttf", "not a TrueType or OpenType font", 1},
        {"--text A --font none.ttf", "none.ttf", 1},
        {"--text A --axes wght=950 --font " VARIABLE_FONT, "wght=100..900", 1},
        {"--text A --axes wght=700 --font " SANS_FONT, "not a variable font", 1},
        {"--text GAME OVER", "'OVER' is given too", 2},
        {"--font " SANS_FONT, "--font needs --text", 2},
    };
    pk_job *job = *state;
    pk_bytes font = read_file(job, SANS_FONT).bytes;
    write_scratch(job, "cut.ttf", (pk_bytes){font.data, font.size / 2});
    write_scratch_text(job, "words.ttf", "not a font at all");
    uint8_t *copy = PK_COPY(&job->arena, font.data, font.size), *entry = copy + 12;
    while (memcmp(entry, "glyf", 4) != 0)
        entry += 16;
    entry[3] = 'x';
    write_scratch(job, "bitmap.ttf", (pk_bytes){copy, font.size});
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        command_result result =
            run_command(job, "polykiln build -t n64 -o out.bin %s", cases[i].arguments);
        assert_contains(result.errors, cases[i].message);
        assert_int_equal(result.status, cases[i].status);
        assert_false(pk_is_regular_file(scratch_path(job, "out.bin")));
    }
}

static void text_builds_alike_on_any_thread_count_and_lists_its_font(void **state)
{
    pk_job *job = *state;
    const char *build = "polykiln build --text 'The quick brown fox JUMPS OVER 12 lazy dogs' -t "
                        "n64 --bevel 0.02 --font " SCRIPT_FONT;
    assert_command_succeeded(run_command(job,
                                         "POLYKILN_THREADS=1 %s -o a.bin && %s -o b.bin --depfile "
                                         "b.d && cmp a.bin b.bin && grep DancingScript b.d",
                                         build, build));
    command_result box = run_command(job, "polykiln info --text - -t n64 --json");
    assert_contains(box.output, "\"triangles\": 12");
}

static float distance_of_last_two(pk_job *job, const char *text)
{
    pk_scene scene;
    assert_true(load_text_prisms(job, text, SANS_FONT, &scene));
    const pk_node *last = &scene.nodes.items[scene.nodes.count - 1];
    return pk_length(pk_subtract(last->transform.translation, last[-1].transform.translation));
}

/* This font kerns A and V only in Latin text. */
static void each_script_of_a_line_is_shaped_by_its_own_rules(void **state)
{
    assert_near(distance_of_last_two(*state, "Ω AV"), distance_of_last_two(*state, "AV"), 1e-5);
}

static void a_tab_is_a_space_and_a_line_separator_a_break(void **state)
{
    assert_near(distance_of_last_two(*state, "A\tB"), distance_of_last_two(*state, "A B"), 0);
    assert_near(distance_of_last_two(*state, "A\u2028B"), distance_of_last_two(*state, "A\nB"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(glyphs_match_freetypes_raster),
        TEST(letters_have_their_holes_and_corners),
        TEST(the_built_in_font_is_whole_small_and_true_to_its_metrics),
        TEST(pairs_are_kerned_and_a_repeated_letter_is_one_prism),
        TEST(lines_are_stacked_and_centred),
        TEST(other_scripts_are_shaped),
        TEST(a_face_is_chosen_from_a_collection),
        TEST(bad_input_is_named_and_leaves_no_output),
        TEST(text_builds_alike_on_any_thread_count_and_lists_its_font),
        TEST(each_script_of_a_line_is_shaped_by_its_own_rules),
        TEST(a_tab_is_a_space_and_a_line_separator_a_break),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
