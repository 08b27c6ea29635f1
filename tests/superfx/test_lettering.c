#include "base/random.h"
#include "driver/driver.h"
#include "letter_reference.h"
#include "superfx/block_forms.h"
#include "superfx/compile/lettering.h"
#include "superfx/target.h"
#include "support/fonts.h"
#include "support/sfx_models.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct compiled {
    pk_scene scene;
    pk_lettering lettering;
    double units_per_metre;
} compiled;

static bool compile(pk_job *job, pk_file source, pk_options options, pk_lettering_use use,
                    compiled *result)
{
    pk_tree *choices = pk_make_tree(&job->arena);
    assert_true(pk_load_scene_for(job, &pk_snes_target, source, &options, &result->scene));
    if (!pk_compile_lettering(job, &(pk_request){&result->scene, &options}, use, choices,
                              &result->lettering))
        return false;
    result->units_per_metre = choices->first->number;
    return true;
}

static compiled compile_text(pk_job *job, const char *font, const char *text)
{
    pk_options options = pk_default_options();
    options.text = text;
    compiled result;
    compile(job, read_file(job, font), options, PK_FOR_GAME, &result);
    assert_job_succeeded(job);
    return result;
}

static bool compile_drawing(pk_job *job, const char *elements, pk_lettering_use use,
                            compiled *result)
{
    const char *svg =
        pk_format(&job->arena, "<svg xmlns='http://www.w3.org/2000/svg'>%s</svg>", elements);
    return compile(job, read_file(job, write_scratch_text(job, "drawing.svg", svg)),
                   pk_default_options(), use, result);
}

static front_match match_glyph(const compiled *text, uint32_t index)
{
    pk_sfx_glyph glyph = text->lettering.text.glyphs.items[index];
    double scale = text->units_per_metre;
    return match_front(
        &text->lettering.models.items[index].letter, &text->scene.prisms.items[index].outline,
        (pk_vec2){(float)(glyph.origin_x / scale), (float)(-glyph.origin_y / scale)}, scale);
}

/* The game's limits, which the reader checks, and what its routine takes for granted. */
static void assert_drawable(pk_job *job, const pk_letter *given)
{
    pk_letter letter;
    assert_true(pk_read_letter(job, letter_bytes(job, given), &letter));
    for (int v = 0; v < letter.vertex_count; v++)
        assert_true(abs(letter.vertices[v].x) <= 64 && abs(letter.vertices[v].y) <= 64);
    for (int p = 0; p < letter.piece_count; p++) {
        pk_letter_piece piece = letter.pieces[p];
        for (int c = 0, n = piece.corner_count; c < n; c++) {
            pk_letter_vertex a = letter.vertices[piece.corners[c]];
            pk_letter_vertex b = letter.vertices[piece.corners[(c + 1) % n]];
            for (int other = 2; other < n; other++) {
                pk_letter_vertex d = letter.vertices[piece.corners[(c + other) % n]];
                int turn = (b.x - a.x) * (d.y - a.y) - (b.y - a.y) * (d.x - a.x);
                bool decides_a_cap = other == 2 && (c == 0 || c == n - 3);
                assert_true(turn >= decides_a_cap);
            }
            assert_true(piece.slots[c] == 0 || piece.slots[c] > 0x20);
        }
        for (int key = 0; key < 8; key++)
            assert_non_null(memchr(letter.orders[key], p, letter.piece_count));
    }
}

static void every_glyph_of_unlike_fonts_is_drawable(void **state)
{
    pk_job *job = *state;
    static const char *const fonts[] = {TEST_FONTS};
    pk_options options = pk_default_options();
    options.text = PRINTABLE_ASCII;
    options.effort = PK_EFFORT_FAST;
    for (size_t f = 0; f < PK_COUNT(fonts); f++) {
        compiled text;
        assert_true(compile(job, read_file(job, fonts[f]), options, PK_FOR_GAME, &text));
        assert_int_equal(text.lettering.models.count, 94);
        for (uint32_t g = 0; g < 94; g++)
            assert_drawable(job, &text.lettering.models.items[g].letter);
    }
}

typedef struct font_figures {
    double overlap;  /* as a mean */
    int wrong_holes; /* glyphs with another number of holes than the font's */
    order_error order;
} font_figures;

static font_figures measure_font(pk_job *job, const char *font, const char *characters,
                                 pk_lettering_use use)
{
    pk_options options = pk_default_options();
    options.text = characters;
    compiled text;
    compile(job, read_file(job, font), options, use, &text);
    assert_job_succeeded(job);
    font_figures found = {0};
    for (uint32_t g = 0, count = text.lettering.models.count; g < count; g++) {
        front_match match = match_glyph(&text, g);
        found.overlap += match.overlap / count;
        found.wrong_holes += match.holes != match.outline_holes;
        if (use != PK_FOR_GAME)
            continue;
        assert_drawable(job, &text.lettering.models.items[g].letter);
        order_error error = measure_order_error(&text.lettering.models.items[g].letter);
        found.order.covered += error.covered;
        found.order.wrong += error.wrong;
    }
    return found;
}

static void unlike_fonts_keep_their_look_and_are_painted_in_order(void **state)
{
    static const char *const fonts[] = {TEST_FONTS};
    order_error all = {0};
    for (size_t f = 0; f < PK_COUNT(fonts); f++) {
        font_figures found = measure_font(*state, fonts[f], "BSae4", PK_FOR_GAME);
        assert_int_equal(found.wrong_holes, 0);
        assert_true(found.overlap >= 0.8);
        all = (order_error){all.covered + found.order.covered, all.wrong + found.order.wrong};
    }
    assert_true((double)all.wrong <= 0.0025 * (double)all.covered);
}

static void thin_strokes_keep_their_holes_and_none_is_lost(void **state)
{
    compiled text = compile_text(*state, THIN_FONT, "eB8Dpa");
    for (uint32_t g = 0; g < text.lettering.models.count; g++) {
        front_match match = match_glyph(&text, g);
        assert_int_equal(match.holes, match.outline_holes);
        assert_true(match.overlap > 0.6);
    }
}

static void a_block_keeps_more_of_an_intricate_glyph_than_the_game_can(void **state)
{
    pk_job *job = *state;
    static const char *const fonts[] = {SANS_FONT, SERIF_FONT, THIN_FONT};
    pk_options options = pk_default_options();
    options.text = "@";
    for (size_t f = 0; f < PK_COUNT(fonts); f++) {
        compiled text;
        assert_true(compile(job, read_file(job, fonts[f]), options, PK_FOR_BLOCK, &text));
        front_match match = match_glyph(&text, 0);
        assert_int_equal(match.holes, match.outline_holes);
        assert_true(match.overlap > 0.72);
        assert_true(text.lettering.models.items[0].letter.piece_count > PK_LETTER_MAX_PIECES);
    }
}

static void a_text_that_would_pass_its_bank_falls_back_on_plainer_glyphs(void **state)
{
    pk_job *job = *state;
    pk_options options = pk_default_options();
    options.text = "@";
    options.effort = PK_EFFORT_FAST;
    compiled fine;
    assert_true(compile(job, read_file(job, SANS_FONT), options, PK_FOR_BLOCK, &fine));
    pk_sfx_text *placed = &fine.lettering.text;
    for (placed->placements.count = 5300; pk_sfx_text_fits(&job->arena, placed);)
        placed->placements.count++;
    pk_writer text = {.arena = &job->arena};
    for (uint32_t i = 1; i <= placed->placements.count; i++)
        pk_put_text(&text, i % 100 ? "@" : "@\n");
    options.text = pk_written_text(&text);
    assert_true(compile(job, read_file(job, SANS_FONT), options, PK_FOR_BLOCK, &fine));
    pk_artifact artifact = {.choices = pk_make_tree(&job->arena)};
    pk_request request = {.scene = &fine.scene, .options = &options, .output_path = "text.bin"};
    pk_build_sfx_block(job, &request, &artifact);
    assert_job_succeeded(job);
    assert_in_range(artifact.files.items[0].bytes.size, 6 * 5300, PK_SFX_BANK_BYTES);
}

static void the_reference_sees_a_wrong_order(void **state)
{
    pk_letter letter = compile_text(*state, SANS_FONT, "E").lettering.models.items[0].letter;
    assert_true(measure_order_error(&letter).wrong < 200);
    for (int key = 1; key < 8; key++)
        memcpy(letter.orders[key], letter.orders[0], sizeof *letter.orders);
    order_error error = measure_order_error(&letter);
    assert_true(error.wrong > error.covered / 50);
}

static void a_t_is_two_boxes_with_a_hidden_seam_and_walls_shaded_by_direction(void **state)
{
    pk_letter letter = compile_text(*state, SANS_FONT, "T").lettering.models.items[0].letter;
    assert_int_equal(letter.piece_count, 2);
    assert_int_equal(pk_count_letter_corners(&letter), 8);
    int seams = 0;
    for (int wall = 0; wall < 8; wall++) {
        pk_letter_piece piece = letter.pieces[wall / 4];
        bool is_level = letter.vertices[piece.corners[wall % 4]].y ==
                        letter.vertices[piece.corners[(wall + 1) % 4]].y;
        if (piece.slots[wall % 4] == 0)
            seams++;
        else
            assert_int_equal(piece.slots[wall % 4], is_level ? 0x21 : 0x22);
    }
    assert_int_equal(seams, 1);
}

static void a_glyph_is_the_same_alone_as_in_a_text_and_on_any_machine(void **state)
{
    pk_job *job = *state;
    compiled text = compile_text(job, SERIF_FONT, "x&Wg.");
    job->thread_count = 1;
    job->instruction_set = PK_BASELINE;
    for (uint32_t g = 0; g < 5; g++) {
        compiled alone = compile_text(job, SERIF_FONT, text.lettering.models.items[g].name);
        assert_memory_equal(&alone.lettering.models.items[0].letter,
                            &text.lettering.models.items[g].letter, sizeof(pk_letter));
    }
}

static void letters_stand_on_one_baseline_and_are_set_by_their_advances(void **state)
{
    pk_lettering lettering = compile_text(*state, SANS_FONT, "HlH H").lettering;
    const pk_sfx_glyph *glyphs = lettering.text.glyphs.items;
    for (int g = 0; g < 2; g++) {
        int bottom = -64;
        for (int v = 0; v < lettering.models.items[g].letter.vertex_count; v++)
            bottom = pk_max(bottom, lettering.models.items[g].letter.vertices[v].y);
        assert_in_range(bottom + glyphs[g].origin_y + 1, 0, 2);
    }
    const pk_sfx_placement *places = lettering.text.placements.items;
    assert_int_equal(glyphs[2].code_point, ' ');
    assert_near(places[2].x - places[0].x, glyphs[0].advance + glyphs[1].advance, 1);
    assert_near(places[3].x - places[2].x, glyphs[0].advance + glyphs[2].advance, 1);
    assert_int_equal(places[1].y, places[3].y);
}

static void thickness_applies_to_a_block_and_not_to_the_game(void **state)
{
    pk_job *job = *state;
    pk_options options = pk_default_options();
    options.text = "L";
    options.units_per_metre = 100;
    options.thickness_metres = 0.5f;
    compiled text;
    assert_true(compile(job, (pk_file){0}, options, PK_FOR_BLOCK, &text));
    assert_int_equal(text.lettering.text.half_depth, 25);
    assert_string_equal(notes_of(job), "");
    assert_true(compile(job, (pk_file){0}, options, PK_FOR_GAME, &text));
    assert_int_equal(text.lettering.text.half_depth, 16);
    assert_contains(notes_of(job), "--thickness is left out");
}

static void a_drawing_of_many_parts_is_refused_as_a_letter_and_split_for_a_block(void **state)
{
    pk_job *job = *state;
    pk_writer path = {.arena = &job->arena};
    for (int i = 0; i < 16; i++)
        pk_print(&path, "M%d %dh20v20h-20z", i % 4 * 30, i / 4 * 30);
    const char *grid = pk_format(&job->arena, "<path id='grid' d='%s'/>", pk_written_text(&path));
    compiled drawing;
    assert_false(compile_drawing(job, grid, PK_FOR_GAME, &drawing));
    assert_failed_with(job, "grid' is too intricate");
    assert_true(compile_drawing(job, grid, PK_FOR_BLOCK, &drawing));
    int pieces = 0;
    for (uint32_t m = 0; m < drawing.lettering.models.count; m++)
        pieces += drawing.lettering.models.items[m].letter.piece_count;
    assert_int_equal(pieces, 16);
}

static void a_drawing_keeps_three_fill_colours(void **state)
{
    pk_job *job = *state;
    compiled drawing;
    assert_true(compile_drawing(
        job,
        "<rect width='9' height='9' fill='#f00'/><rect x='10' width='9' height='9' fill='#0f0'/>"
        "<rect x='20' width='9' height='9' fill='#00f'/><rect x='30' width='5' height='9' "
        "fill='#00e'/>",
        PK_FOR_BLOCK, &drawing));
    static const uint16_t brightest[] = {0x001F, 0x03E0, 0x7C00, 0x7C00};
    assert_int_equal(drawing.lettering.text.glyphs.count, 4);
    for (int g = 0; g < 4; g++) {
        int ramp = drawing.lettering.text.glyphs.items[g].cap_ramp;
        assert_int_equal(drawing.lettering.palette.colors[ramp + 3], brightest[g]);
    }
    assert_contains(notes_of(job), "1 more is drawn as the nearest");
}

static void a_hairline_is_widened_and_not_lost(void **state)
{
    compiled drawing;
    assert_true(
        compile_drawing(*state, "<path d='M0 0h80v.6h-50v127.4h-30z'/>", PK_FOR_GAME, &drawing));
    const pk_letter *letter = &drawing.lettering.models.items[0].letter;
    int right = 0;
    for (int v = 0; v < letter->vertex_count; v++)
        right = pk_max(right, letter->vertices[v].x);
    assert_in_range(right, 38, 42);
}

static void a_tangle_becomes_a_sound_letter_or_a_clear_error(void **state)
{
    pk_job *job = *state;
    pk_random random = {7};
    int fitted = 0;
    for (int trial = 0; trial < 40; trial++) {
        pk_writer svg = {.arena = &job->arena};
        pk_put_text(&svg, "<polygon fill-rule='evenodd' points='");
        for (int p = 0; p < 3 + trial % 7; p++)
            pk_print(&svg, "%u,%u ", pk_random_below(&random, 100), pk_random_below(&random, 100));
        pk_put_text(&svg, "'/>");
        compiled drawing;
        if (compile_drawing(job, pk_written_text(&svg), PK_FOR_GAME, &drawing)) {
            assert_drawable(job, &drawing.lettering.models.items[0].letter);
            fitted++;
        } else {
            assert_failed_with(job, "polygon");
        }
    }
    assert_true(fitted >= 35);
}

static void an_origin_that_letters_cannot_take_gets_a_note(void **state)
{
    pk_job *job = *state;
    pk_options options = pk_default_options();
    options.text = "A";
    options.origin = PK_ORIGIN_BASE;
    compiled text;
    assert_true(compile(job, (pk_file){0}, options, PK_FOR_BLOCK, &text));
    assert_contains(notes_of(job), "--origin and --up are left out");
}

static int print_figures(char **fonts)
{
    void *job;
    begin_test(&job);
    for (; *fonts; fonts++) {
        font_figures game = measure_font(job, *fonts, PRINTABLE_ASCII, PK_FOR_GAME);
        font_figures block = measure_font(job, *fonts, PRINTABLE_ASCII, PK_FOR_BLOCK);
        printf("%.1f %d %.1f %d %.3f\n", 100 * block.overlap, block.wrong_holes, 100 * game.overlap,
               game.wrong_holes, 100.0 * (double)game.order.wrong / (double)game.order.covered);
    }
    return end_test(&job);
}

/* Given --figures and fonts, it prints a line for each, as bench/letters.py reads them. */
int main(int argument_count, char **arguments)
{
    if (argument_count > 1 && strcmp(arguments[1], "--figures") == 0)
        return print_figures(arguments + 2);
    const struct CMUnitTest tests[] = {
        TEST(an_origin_that_letters_cannot_take_gets_a_note),
        TEST(every_glyph_of_unlike_fonts_is_drawable),
        TEST(unlike_fonts_keep_their_look_and_are_painted_in_order),
        TEST(thin_strokes_keep_their_holes_and_none_is_lost),
        TEST(a_block_keeps_more_of_an_intricate_glyph_than_the_game_can),
        TEST(a_text_that_would_pass_its_bank_falls_back_on_plainer_glyphs),
        TEST(the_reference_sees_a_wrong_order),
        TEST(a_t_is_two_boxes_with_a_hidden_seam_and_walls_shaded_by_direction),
        TEST(a_glyph_is_the_same_alone_as_in_a_text_and_on_any_machine),
        TEST(letters_stand_on_one_baseline_and_are_set_by_their_advances),
        TEST(thickness_applies_to_a_block_and_not_to_the_game),
        TEST(a_drawing_of_many_parts_is_refused_as_a_letter_and_split_for_a_block),
        TEST(a_drawing_keeps_three_fill_colours),
        TEST(a_hairline_is_widened_and_not_lost),
        TEST(a_tangle_becomes_a_sound_letter_or_a_clear_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
