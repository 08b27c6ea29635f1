/* The `texture` command for GX, on the inputs that other converters get wrong. */
#include "gx/texture/tpl.h"
#include "support/pictures.h"
#include "texture/error.h"

/* Smooth colours. With `has_hole`, the left third is transparent. */
static pk_pixels write_ramp(pk_job *job, const char *name, int width, int height, bool has_hole)
{
    pk_pixels ramp = {width, height, PK_NEW(&job->arena, pk_rgba, (size_t)width * height)};
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            ramp.rgba[y * width + x] = (pk_rgba){x * 255 / width, y * 255 / height, 90,
                                                 has_hole && x < width / 3 ? 0 : 255};
    write_picture(job, name, ramp);
    return ramp;
}

/* Converts in.png, with no -t. */
static pk_texture convert(pk_job *job, const char *options, const char **messages)
{
    command_result result = run_command(job, "polykiln texture in.png %s -o out.tpl", options);
    assert_command_succeeded(result);
    if (messages)
        *messages = result.errors;
    pk_textures textures;
    assert_true(pk_read_tpl(job, read_file(job, scratch_path(job, "out.tpl")).bytes, &textures));
    assert_string_equal(notes_of(job), "");
    return textures.items[0];
}

static void cmpr_and_palettes_keep_a_cut_out_and_an_odd_size(void **state)
{
    pk_job *job = *state;
    static const char *const formats[] = {"-f cmpr", "-f c4", "-f c8 --palette rgb5a3",
                                          "-f c8 --palette ia8", "-f c14x2"};
    pk_pixels source = write_ramp(job, "in.png", 37, 21, true);
    for (size_t i = 0; i < PK_COUNT(formats); i++) {
        pk_texture texture = convert(job, formats[i], NULL);
        assert_int_equal(texture.width, 37);
        assert_int_equal(texture.height, 21);
        assert_int_equal(texture.wrap_u, PK_WRAP_CLAMP);
        pk_pixels shown = pk_decode_texture(job, &job->arena, &texture, 0);
        for (int k = 0; k < 37 * 21; k++)
            assert_int_equal(shown.rgba[k].a, source.rgba[k].a);
    }
}

static void a_partial_tile_is_the_same_in_every_run(void **state)
{
    pk_job *job = *state;
    write_ramp(job, "in.png", 36, 20, false);
    assert_command_succeeded(run_command(
        job, "for f in cmpr i4; do "
             "MALLOC_PERTURB_=1 polykiln texture in.png -t wii -f $f -o a.tpl && "
             "MALLOC_PERTURB_=200 polykiln texture in.png -t gamecube -f $f -o b.tpl && "
             "cmp a.tpl b.tpl || exit 1; done"));
}

static void lower_levels_look_right_through_the_one_palette(void **state)
{
    pk_job *job = *state;
    write_ramp(job, "in.png", 64, 64, false);
    pk_texture exact = convert(job, "-f rgba8 --mips", NULL);
    pk_texture indexed = convert(job, "-f c8 --mips", NULL);
    assert_int_equal(indexed.level_count, 7);
    for (int level = 0; level < indexed.level_count; level++)
        assert_near(pk_mean_squared_error(pk_decode_texture(job, &job->arena, &exact, level),
                                          pk_decode_texture(job, &job->arena, &indexed, level),
                                          PK_ERROR_COLOR),
                    0, 65); /* 30 dB */
}

static void a_size_that_gx_cannot_take_is_fitted_and_reported(void **state)
{
    pk_job *job = *state;
    const char *messages;
    write_ramp(job, "in.png", 96, 96, false);
    pk_texture texture = convert(job, "-f cmpr --mips", &messages);
    assert_int_equal(texture.width, 128);
    assert_int_equal(texture.level_count, 8);
    assert_contains(messages, "powers of two");
    assert_int_equal(convert(job, "-f cmpr --wrap repeat", &messages).height, 128);
    assert_contains(messages, "repeats");

    write_ramp(job, "in.png", 2048, 16, false);
    texture = convert(job, "-f i8", &messages);
    assert_int_equal(texture.width, 1024);
    assert_int_equal(texture.height, 8);
    assert_contains(messages, "at most 1024");
}

static void the_header_numbers_the_images_under_any_name(void **state)
{
    pk_job *job = *state;
    static const char *const names[] = {"wall.png", "WALL.jpg.png", "int.png", "2 *\n#error.png"};
    for (size_t i = 0; i < PK_COUNT(names); i++)
        write_ramp(job, names[i], 8, 8, false);
    write_scratch_text(job, "game.c",
                       "#include \"wall.h\"\n"
                       "_Static_assert(wall == 0 && the_int == 2 && the_2_error == 3, \"\");\n");
    assert_command_succeeded(
        run_command(job, "polykiln texture wall.png WALL.jpg.png int.png 2*.png -o wall.tpl && "
                         "cc -Wall -Werror -fsyntax-only game.c"));
    command_result info = run_command(job, "polykiln info wall.tpl");
    assert_command_succeeded(info);
    assert_contains(info.output, "TPL");
}

static void source_and_block_hold_the_tpls_texels_aligned_to_32(void **state)
{
    pk_job *job = *state;
    write_ramp(job, "in.png", 16, 8, false);
    pk_texture texture = convert(job, "-f c4 --mips", NULL);
    write_scratch(job, "texels", texture.texels);
    write_scratch_text(job, "game.c",
                       "#include <gccore.h>\n#include <stdio.h>\n#include \"art.h\"\n"
                       "_Static_assert(ART_FORMAT == 8 && ART_PALETTE_FORMAT == 1 &&\n"
                       "    ART_WRAP_S == 1 && ART_MIN_FILTER == 3, \"\");\n"
                       "int main(void) {\n"
                       "    fwrite(art_texels, 1, sizeof art_texels, stdout);\n"
                       "    return ((size_t)art_texels | (size_t)art_palette) % 32; }\n");
    assert_command_succeeded(run_command(
        job,
        "for to in art.c art.bin; do polykiln texture in.png -t wii -f c4 --mips -o $to; done && "
        "cc -Wall -Werror -I '%s' game.c art.c -o game && ./game > out && cmp out texels && "
        "polykiln texture art.bin -o bin.png && polykiln texture out.tpl -o tpl.png && "
        "for png in bin*.png; do cmp $png tpl${png#bin} || exit 1; done",
        source_path(job, "runtime/gx/bare")));
}

static void a_cut_tpl_writes_no_picture(void **state)
{
    pk_job *job = *state;
    write_ramp(job, "in.png", 16, 16, false);
    convert(job, "-f rgba8", NULL);
    command_result result =
        run_command(job, "head -c 500 out.tpl > cut.tpl && polykiln texture cut.tpl -o cut.png");
    assert_int_equal(result.status, 1);
    assert_contains(result.errors, "cut.tpl: at offset 0x14: image 0 needs 1024 bytes");
    assert_false(pk_is_regular_file(scratch_path(job, "cut.png")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(cmpr_and_palettes_keep_a_cut_out_and_an_odd_size),
        TEST(a_partial_tile_is_the_same_in_every_run),
        TEST(lower_levels_look_right_through_the_one_palette),
        TEST(a_size_that_gx_cannot_take_is_fitted_and_reported),
        TEST(the_header_numbers_the_images_under_any_name),
        TEST(source_and_block_hold_the_tpls_texels_aligned_to_32),
        TEST(a_cut_tpl_writes_no_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
