/* `polykiln texture` as a makefile sees it. */
#include "support/pictures.h"

#include "base/random.h"
#include "driver/driver.h"
#include "texture/error.h"
#include "texture/png.h"

#include <zlib.h>

typedef pk_rgba painter(int x, int y);

static pk_rgba ramp(int x, int y)
{
    return (pk_rgba){x * 4, y * 4, 255 - x * 2, 255};
}

static pk_rgba four_colors(int x, int y)
{
    return (pk_rgba){x % 2 * 255, y % 2 * 255, 66, 255};
}

static pk_rgba hundred_colors(int x, int y)
{
    return (pk_rgba){x % 10 * 8, y % 10 * 8, 255, 255};
}

static pk_rgba coarse_grey(int x, int y)
{
    return (pk_rgba){(x + y) % 16 * 17, (x + y) % 16 * 17, (x + y) % 16 * 17, 255};
}

static pk_rgba fine_grey(int x, int y)
{
    return (pk_rgba){x + y, x + y, x + y, 255};
}

static pk_rgba smoke(int x, int y)
{
    return (pk_rgba){x, x, x, y * 4};
}

static pk_rgba flame(int x, int y)
{
    return (pk_rgba){255, x * 4, 0, y * 4};
}

static pk_rgba red_on_hidden_green(int x, int y)
{
    return x > y ? (pk_rgba){255, 0, 0, 255} : (pk_rgba){0, 255, 0, 0};
}

static pk_rgba between_steps(int x, int y)
{
    (void)x, (void)y;
    return (pk_rgba){4, 0, 255, 255};
}

static pk_pixels paint(pk_job *job, const char *name, int width, int height, painter *color_at)
{
    pk_pixels pixels = blank_picture(job, width, height);
    for (int i = 0; i < width * height; i++)
        pixels.rgba[i] = color_at(i % width, i / width);
    write_picture(job, name, pixels);
    return pixels;
}

/* Gives the notes. */
static const char *convert(pk_job *job, const char *arguments)
{
    command_result result = run_command(job, "polykiln texture %s", arguments);
    assert_command_succeeded(result);
    return result.errors;
}

static pk_pixels read_output(pk_job *job, const char *name)
{
    return read_picture(job, scratch_path(job, name));
}

static pk_textures read_textures(pk_job *job, const char *name)
{
    pk_file file = read_file(job, scratch_path(job, name));
    pk_textures textures;
    assert_true(pk_recognise(file)->read_textures(job, file.bytes, &textures));
    return textures;
}

static double psnr_db(pk_pixels a, pk_pixels b)
{
    assert_true(a.width == b.width && a.height == b.height);
    return pk_psnr_db(pk_mean_squared_error(a, b, PK_ERROR_PREMULTIPLIED));
}

static void assert_refused(pk_job *job, int status, const char *arguments, const char *message)
{
    command_result result = run_command(job, "polykiln texture %s", arguments);
    assert_contains(result.errors, message);
    assert_int_equal(result.status, status);
    assert_string_equal(run_command(job, "ls | grep ^out").output, "");
}

static void n64_rows_are_big_endian_and_padded_to_a_word(void **state)
{
    pk_job *job = *state;
    paint(job, "grey.png", 3, 2, coarse_grey);
    static const char *const cases[][2] = {
        {"i4", "\x01\x22\x22\x22\x22\x22\x22\x22\x12\x33"},
        {"i8", "\x00\x11\x22\x22\x22\x22\x22\x22\x11\x22"},
        {"ia4", "\x11\x33\x33\x33\x33\x33\x33\x33\x13\x33"},
        {"ia8", "\x0F\x1F\x2F\x2F\x2F\x2F\x2F\x2F\x1F\x2F"},
        {"ia16", "\x00\xFF\x11\xFF\x22\xFF\x22\xFF\x11\xFF"},
        {"rgba16", "\x00\x01\x10\x85\x21\x09\x21\x09\x10\x85"},
        {"rgba32", "\x00\x00\x00\xFF\x11\x11\x11\xFF\x22\x22"},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        convert(job, pk_format(&job->arena, "grey.png -t n64 -f %s -o a.bin", cases[i][0]));
        assert_memory_equal(read_textures(job, "a.bin").items[0].texels.data, cases[i][1], 10);
    }
}

static void the_format_is_chosen_from_the_pixels_and_comes_back_close(void **state)
{
    pk_job *job = *state;
    static const struct {
        painter *image;
        const char *target, *choice;
        double least_db;
    } cases[] = {
        {ramp, "n64", "chose RGBA16, because it has over 256 colours", 40},
        {four_colors, "n64", "chose CI4, because it has 4 colours", PK_EXACT_DB},
        {hundred_colors, "n64", "chose CI8, because it has 100 colours", 44},
        {smoke, "n64", "chose IA16, because it is grey", PK_EXACT_DB},
        {flame, "n64", "chose RGBA32", PK_EXACT_DB},
        {ramp, "wii", "chose CMPR", 35},
        {red_on_hidden_green, "wii", "chose C4", PK_EXACT_DB},
        {flame, "gamecube", "chose RGBA8", PK_EXACT_DB},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        pk_pixels source = paint(job, "in.png", 37, 61, cases[i].image);
        const char *arguments = pk_format(&job->arena, "in.png -t %s -o a.bin", cases[i].target);
        assert_contains(convert(job, arguments), cases[i].choice);
        convert(job, "a.bin -o back.png");
        assert_true(psnr_db(source, read_output(job, "back.png")) >= cases[i].least_db);
    }
}

/* An intensity is the alpha too, so only the colours come back. */
static void an_opaque_grey_becomes_an_exact_intensity(void **state)
{
    pk_job *job = *state;
    static const struct {
        painter *image;
        const char *arguments, *choice;
    } cases[] = {
        {coarse_grey, "in.png -t n64 -o a.bin", "chose I4"},
        {fine_grey, "in.png -t wii -o a.bin", "chose I8"},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        pk_pixels source = paint(job, "in.png", 37, 61, cases[i].image);
        assert_contains(convert(job, cases[i].arguments), cases[i].choice);
        convert(job, "a.bin -o back.png");
        assert_int_equal(count_changed(source, read_output(job, "back.png"), 0), 0);
    }
}

static void a_name_decides_the_format_unless_the_option_does(void **state)
{
    pk_job *job = *state;
    paint(job, "wall.CI4.png", 8, 8, ramp);
    paint(job, "fog.ci8_ia16.png", 8, 8, smoke);
    assert_string_equal(convert(job, "wall.CI4.png fog.ci8_ia16.png -t n64 -o a.bin"), "");
    pk_textures textures = read_textures(job, "a.bin");
    assert_string_equal(textures.items[0].name, "wall");
    assert_string_equal(textures.items[0].format->name, "CI4");
    assert_string_equal(textures.items[1].palette_format->name, "IA16");
    assert_contains(run_command(job, "polykiln info a.bin --json").output, "\"fog\"");
    convert(job, "wall.CI4.png -t n64 -f Rgba32 -o a.bin");
    assert_string_equal(read_textures(job, "a.bin").items[0].format->name, "RGBA32");
}

static void a_size_changes_only_where_it_must_and_is_reported(void **state)
{
    pk_job *job = *state;
    paint(job, "odd.png", 37, 21, ramp);
    paint(job, "wide.png", 2048, 6, ramp);
    paint(job, "large.png", 64, 64, ramp);
    assert_string_equal(convert(job, "odd.png -t wii -f cmpr -o a.bin"), "");
    assert_int_equal(read_textures(job, "a.bin").items[0].width, 37);
    assert_contains(convert(job, "odd.png -t wii --mips -o a.bin"), "37x21 to 32x16: mipmaps");
    assert_int_equal(read_textures(job, "a.bin").items[0].level_count, 6);
    assert_contains(convert(job, "odd.png -t n64 --wrap-u mirror -o a.bin"), "37x21 to 32x21");
    assert_contains(convert(job, "wide.png -t wii -o a.bin"), "to 1024x3: a side is at most 1024");
    assert_contains(convert(job, "large.png -t n64 -f ci8 -o a.bin"), "4096 bytes of 2048");
    assert_int_equal(read_textures(job, "a.bin").items[0].height, 64);
    assert_string_equal(convert(job, "large.png -t n64 -f i8 -o a.bin"), "");
}

static void every_level_looks_right_through_the_one_palette(void **state)
{
    pk_job *job = *state;
    paint(job, "in.png", 64, 64, ramp);
    convert(job, "in.png in.png -t n64 -f ci8 --mips -o a.bin");
    convert(job, "a.bin -o a.png");
    convert(job, "in.png -t n64 -f rgba32 --mips -o exact.png");
    for (int level = 0; level < 7; level++) {
        pk_pixels got = read_output(job, pk_format(&job->arena, "a.img1.mip%d.png", level));
        pk_pixels exact = read_output(job, pk_format(&job->arena, "exact.mip%d.png", level));
        assert_int_equal(got.width, 64 >> level);
        assert_true(psnr_db(got, exact) > 28);
    }
}

static void hidden_texels_take_the_visible_colour_and_lost_alpha_is_noted(void **state)
{
    pk_job *job = *state;
    paint(job, "leaf.png", 8, 8, red_on_hidden_green);
    convert(job, "leaf.png -t n64 -f rgba16 -o a.png");
    assert_int_equal(pk_pack_rgba(read_output(job, "a.png").rgba[3 * 8 + 3]), 0xFF000000);
    assert_contains(convert(job, "leaf.png -t wii -f rgb565 -o a.bin"), "transparency is lost");
}

static void dithering_keeps_the_mean_and_exact_colours(void **state)
{
    pk_job *job = *state;
    paint(job, "flat.png", 16, 16, between_steps);
    convert(job, "flat.png -t n64 -f rgba16 --dither -o a.png");
    pk_pixels got = read_output(job, "a.png");
    double red = 0;
    for (int i = 0; i < 256; i++) {
        red += got.rgba[i].r / 256.0;
        assert_true(got.rgba[i].g == 0 && got.rgba[i].b == 255);
    }
    assert_near(red, 4, 1.1);
}

static void a_gamma_chunk_does_not_change_the_samples(void **state)
{
    pk_job *job = *state;
    enum { HEADER_END = 33 };
    static const uint8_t linear_gamma[] = {'g', 'A', 'M', 'A', 0x00, 0x01, 0x86, 0xA0};
    pk_pixels source = paint(job, "in.png", 8, 8, ramp);
    pk_bytes plain = pk_encode_png(job, source);
    pk_writer out = {.arena = &job->arena};
    pk_put_bytes(&out, plain.data, HEADER_END);
    pk_put32(&out, 4);
    pk_put_bytes(&out, linear_gamma, sizeof linear_gamma);
    pk_put32(&out, crc32(0, linear_gamma, sizeof linear_gamma));
    pk_put_bytes(&out, plain.data + HEADER_END, plain.size - HEADER_END);
    write_scratch(job, "in.png", pk_written(&out));
    convert(job, "in.png -t n64 -f rgba32 -o a.bin");
    assert_memory_equal(read_textures(job, "a.bin").items[0].texels.data, source.rgba, 8 * 8 * 4);
}

static void source_holds_the_blocks_bytes_under_any_name(void **state)
{
    pk_job *job = *state;
    paint(job, "a.png", 9, 5, ramp);
    paint(job, "9 \"b\".png", 4, 4, four_colors);
    write_scratch_text(job, "dump.c",
                       "#include <stdio.h>\n#include \"art.h\"\nint main(void) {\n"
                       "fwrite(art_a_texels, 1, sizeof art_a_texels, stdout);\n"
                       "return ART_A_WIDTH != 9 || (size_t)art_a_palette % 8; }\n");
    convert(job, "a.png 9*.png -t n64 -f ci4 -o art.c");
    convert(job, "a.png -t n64 -f ci4 -o art.bin");
    assert_command_succeeded(run_command(job, "cc -Wall -Werror art.c dump.c && ./a.out >dump"));
    pk_bytes dumped = read_file(job, scratch_path(job, "dump")).bytes;
    assert_int_equal(dumped.size, 5 * 8);
    assert_memory_equal(dumped.data, read_textures(job, "art.bin").items[0].texels.data, 5 * 8);
}

static void threads_and_vectors_do_not_change_the_bytes(void **state)
{
    pk_job *job = *state;
    paint(job, "a.png", 1024, 600, ramp);
    convert(job, "a.png -t wii -f rgb5a3 --dither -o wide.bin");
    assert_command_succeeded(run_command(
        job, "POLYKILN_THREADS=1 POLYKILN_SIMD=baseline polykiln texture a.png -t wii -f rgb5a3 "
             "--dither -o narrow.bin && cmp wide.bin narrow.bin"));
}

static void a_script_as_people_save_it_gives_a_tpl_and_its_ids(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(run_command(job, "mkdir art"));
    paint(job, "art/My Wall.png", 64, 64, ramp);
    paint(job, "fire.png", 16, 8, flame);
    write_scratch_text(job, "set.scf",
                       "\xEF\xBB\xBF# <filepath=\"gone.png\" />\r\n<!-- a\r\n<b/> -->\r\n"
                       "<filepath=\"art\\my wall.PNG\" id=\"wall\" colfmt=14\r\n"
                       "\tmipmap=yes minlod=1 maxlod=3/>\r\n\r\n"
                       "<FilePath = fire.png id=Fire width=32 height=4 />\r\n"
                       "<filepath=\"fire.png\" id=\"ember\" colfmt=9 palfmt=2 />");
    convert(job, "set.scf -o set.tpl --depfile set.d");
    pk_texture *got = read_textures(job, "set.tpl").items;
    assert_string_equal(got[0].format->name, "CMPR");
    assert_true(got[0].width == 32 && got[0].level_count == 3);
    assert_string_equal(got[1].format->name, "RGBA8");
    assert_true(got[1].width == 32 && got[1].height == 4);
    assert_string_equal(got[2].palette_format->name, "RGB5A3");
    write_scratch_text(job, "ids.c", "#include \"set.h\"\nids: wall Fire ember\n");
    assert_contains(run_command(job, "cc -E ids.c").output, "ids: 0 1 2");
    assert_contains(run_command(job, "cat set.d").output, "art/My\\ Wall.png");
}

static void a_bad_script_names_the_line_and_the_cause(void **state)
{
    pk_job *job = *state;
    paint(job, "a.png", 8, 8, ramp);
    static const char *const cases[][2] = {
        {"# nothing\n", "lists no image"},
        {"\n<id=\"a\" />", "s.scf:2: the entry names no image"},
        {"<filepath=\"a.png\" colfmt=7 />", "14 (CMPR)"},
        {"<filepath=\"a.png\" colfmt=cmpr />", "whole number"},
        {"<filepath=\"a.png />", "quote"},
        {"<filepath=\"a.png\" colfmt=6", "'/>'"},
        {"<filepath=\"b.png\" />", "b.png"},
        {"<filepath=\"a.png\" mipmap=yes minlod=3 maxlod=1 />", "maxlod"},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        write_scratch_text(job, "s.scf", cases[i][0]);
        assert_refused(job, 1, "s.scf -o out.tpl", cases[i][1]);
    }
    assert_refused(job, 2, "s.scf -t n64 -o out.bin", "GX's formats");
}

static void bad_requests_and_inputs_write_nothing(void **state)
{
    pk_job *job = *state;
    paint(job, "a.png", 32, 32, ramp);
    convert(job, "a.png -t n64 -o a.bin");
    assert_command_succeeded(
        run_command(job, "head -c 90 a.png >cut.png; head -c 200 a.bin >cut.bin"));
    assert_refused(job, 2, "a.png -t n64 -f cmpr -o out.bin", "choose from: RGBA16, RGBA32, CI4");
    assert_refused(job, 2, "a.png -t n64 --palette rgb565 -o out.bin", "RGBA16, IA16");
    assert_refused(job, 2, "a.png -t n64 -f i4 --palette ia16 -o out.bin", "has no palette");
    assert_refused(job, 2, "a.png -t n64 -o out.tpl", "n64 takes .bin .c");
    assert_refused(job, 2, "a.png -o out.bin", "say which console");
    assert_refused(job, 2, "a.png -t n64 -o a.png", "destroy an input");
    assert_refused(job, 2, "a.bin -t n64 -o out.c", "encoded already");
    assert_refused(job, 1, "a.png cut.png -t n64 -o out.bin", "'cut.png': it is cut short");
    assert_refused(job, 1, "cut.bin -o out.png", "cut off");
}

static void a_damaged_block_is_refused_or_read_within_its_bytes(void **state)
{
    pk_job *job = *state;
    paint(job, "a.png", 16, 16, ramp);
    convert(job, "a.png -t n64 -f ci8 --mips -o a.bin");
    pk_file file = read_file(job, scratch_path(job, "a.bin"));
    const pk_file_format *format = pk_recognise(file);
    pk_random random = {3};
    int refusals = 0;
    for (int round = 0; round < 1000; round++) {
        uint8_t *data = PK_COPY(&job->arena, file.bytes.data, file.bytes.size);
        data[pk_random_below(&random, 112)] = (uint8_t)pk_random_bits(&random);
        pk_textures textures;
        job->error = NULL;
        if (!format->read_textures(job, (pk_bytes){data, file.bytes.size}, &textures))
            refusals++;
        else
            pk_decode_texture(job, &job->arena, textures.items, textures.items->level_count - 1);
    }
    assert_in_range(refusals, 100, 900);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(n64_rows_are_big_endian_and_padded_to_a_word),
        TEST(the_format_is_chosen_from_the_pixels_and_comes_back_close),
        TEST(an_opaque_grey_becomes_an_exact_intensity),
        TEST(a_name_decides_the_format_unless_the_option_does),
        TEST(a_size_changes_only_where_it_must_and_is_reported),
        TEST(every_level_looks_right_through_the_one_palette),
        TEST(hidden_texels_take_the_visible_colour_and_lost_alpha_is_noted),
        TEST(dithering_keeps_the_mean_and_exact_colours),
        TEST(a_gamma_chunk_does_not_change_the_samples),
        TEST(source_holds_the_blocks_bytes_under_any_name),
        TEST(threads_and_vectors_do_not_change_the_bytes),
        TEST(a_script_as_people_save_it_gives_a_tpl_and_its_ids),
        TEST(a_bad_script_names_the_line_and_the_cause),
        TEST(bad_requests_and_inputs_write_nothing),
        TEST(a_damaged_block_is_refused_or_read_within_its_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
