#include "base/random.h"
#include "import/image.h"
#include "support/support.h"
#include "texture/dither.h"
#include "texture/error.h"
#include "texture/palette.h"

#include <string.h>

static const pk_color_code palette_codes[] = {PK_CODE_RGB565, PK_CODE_RGB5A3, PK_CODE_RGBA5551,
                                              PK_CODE_I8A8,   PK_CODE_A8I8,   PK_CODE_RGBA8888};

static int count_of(pk_pixels pixels)
{
    return pixels.width * pixels.height;
}

static pk_pixels flat(pk_job *job, int width, int height, pk_rgba color)
{
    pk_pixels pixels = {width, height, PK_NEW(&job->arena, pk_rgba, width * height)};
    for (int i = 0; i < count_of(pixels); i++)
        pixels.rgba[i] = color;
    return pixels;
}

/* With `has_alpha`, a third is hidden, a third translucent and a third opaque. */
static pk_pixels noise(pk_job *job, int width, int height, bool has_alpha, uint64_t seed)
{
    pk_random random = {seed};
    pk_pixels pixels = flat(job, width, height, (pk_rgba){0});
    for (int i = 0; i < count_of(pixels); i++) {
        pixels.rgba[i] = pk_unpack_rgba((uint32_t)pk_random_bits(&random));
        int alpha = (int)pk_random_below(&random, 768) - 256;
        pixels.rgba[i].a = has_alpha ? (uint8_t)pk_clamp(alpha, 0, 255) : 255;
    }
    return pixels;
}

static pk_palette choose(pk_job *job, pk_pixels pixels, pk_color_code code, int max_entries)
{
    return pk_choose_palette(job, &(pk_palette_source){pixels}, 1, code, max_entries,
                             PK_EFFORT_NORMAL);
}

static pk_pixels shown(pk_job *job, const pk_palette *palette, pk_pixels pixels, bool dither)
{
    uint16_t *indices = PK_NEW(&job->arena, uint16_t, count_of(pixels));
    memset(indices, 0xFF, count_of(pixels) * sizeof *indices);
    pk_map_to_palette(job, palette, pixels, dither, indices);
    pk_pixels result = flat(job, pixels.width, pixels.height, (pk_rgba){0});
    for (int i = 0; i < count_of(pixels); i++) {
        assert_true(indices[i] < palette->count);
        result.rgba[i] = palette->colors[indices[i]];
    }
    return result;
}

static double distance(pk_rgba a, pk_rgba b)
{
    return hypot(hypot(a.r * a.a - b.r * b.a, a.g * a.a - b.g * b.a) / 255,
                 hypot((a.b * a.a - b.b * b.a) / 255.0, a.a - b.a));
}

static void few_enough_colours_are_kept_exactly(void **state)
{
    pk_job *job = *state;
    static const int sizes[] = {2, 16, 256, 16384};
    for (size_t c = 0; c < PK_COUNT(palette_codes); c++)
        for (size_t s = 0; s < PK_COUNT(sizes); s++) {
            pk_color_code code = palette_codes[c];
            pk_pixels pixels = noise(job, sizes[s], 1, code != PK_CODE_RGB565, s);
            uint32_t *values = PK_NEW(&job->arena, uint32_t, sizes[s]);
            pk_encode_colors(code, pixels.rgba, sizes[s], values);
            pk_decode_colors(code, values, sizes[s], pixels.rgba);
            pk_palette palette = choose(job, pixels, code, sizes[s]);
            for (int dither = 0; dither < 2; dither++) {
                pk_pixels result = shown(job, &palette, pixels, dither);
                for (int i = 0; i < sizes[s]; i++)
                    assert_near(distance(pixels.rgba[i], result.rgba[i]), 0, 0.11);
            }
        }
}

static void a_palette_is_full_and_distinct_and_pixels_get_their_nearest_entry(void **state)
{
    pk_job *job = *state;
    static const int sizes[] = {2, 3, 5, 16, 17, 100, 256, 1000};
    for (size_t s = 0; s < PK_COUNT(sizes); s++) {
        pk_pixels pixels = noise(job, 67, 45, true, s);
        pk_palette palette = choose(job, pixels, PK_CODE_RGB5A3, sizes[s]);
        assert_int_equal(palette.count, sizes[s]);
        for (uint32_t a = 0; a < palette.count; a++)
            for (uint32_t b = 0; b < a; b++)
                assert_true(distance(palette.colors[a], palette.colors[b]) > 0);
        pk_pixels result = shown(job, &palette, pixels, false);
        for (int i = 0; i < count_of(pixels); i += 7) {
            double least = INFINITY;
            for (uint32_t entry = 0; entry < palette.count; entry++)
                least = fmin(least, distance(pixels.rgba[i], palette.colors[entry]));
            assert_near(distance(pixels.rgba[i], result.rgba[i]), least, 0.22);
        }
    }
}

static void one_bit_of_alpha_is_never_wrong(void **state)
{
    pk_job *job = *state;
    for (int seed = 0; seed < 40; seed++) {
        pk_pixels pixels = noise(job, 1 + seed, 41 - seed, seed % 2, (uint64_t)seed);
        uint8_t *weights = PK_NEW(&job->arena, uint8_t, count_of(pixels));
        memset(weights, seed % 3 ? 255 : 0, (size_t)count_of(pixels));
        pixels.rgba[0].a = 127;
        pixels.rgba[1] = (pk_rgba){0, 0, 0, 128};
        weights[0] = weights[1] = 0;
        pk_palette palette = pk_choose_palette(job, &(pk_palette_source){pixels, weights}, 1,
                                               PK_CODE_RGBA5551, 2 + seed / 2, seed % 3);
        pk_pixels result = shown(job, &palette, pixels, seed % 4 < 2);
        for (int i = 0; i < count_of(pixels); i++)
            assert_int_equal(result.rgba[i].a, pixels.rgba[i].a >= 128 ? 255 : 0);
    }
}

static void hidden_texels_take_the_colour_of_the_rim(void **state)
{
    pk_job *job = *state;
    pk_rgba row[] = {{0, 0, 0, 0}, {0, 255, 0, 255}, {255, 0, 0, 255}, {0, 255, 0, 255}, {9, 9, 9}};
    for (pk_color_code code = PK_CODE_RGB5A3; code <= PK_CODE_RGBA5551; code++) {
        pk_palette palette = choose(job, (pk_pixels){5, 1, row}, code, 16);
        assert_int_equal(palette.count, 3);
        assert_int_equal(pk_pack_rgba(palette.colors[0]), 0x00FF0000);
    }
    assert_int_equal(choose(job, (pk_pixels){1, 1, row}, PK_CODE_RGBA5551, 16).count, 1);
}

static void opaque_colours_use_both_lattices_of_rgb5a3(void **state)
{
    pk_job *job = *state;
    pk_rgba row[] = {{0x88, 0x88, 0x88, 255}, {0x08, 0x08, 0x08, 255}};
    pk_palette palette = choose(job, (pk_pixels){2, 1, row}, PK_CODE_RGB5A3, 16);
    assert_int_equal(palette.values[0], 0x8421);
    assert_int_equal(palette.values[1], 0x7888);
}

static void sources_share_entries_by_their_weights(void **state)
{
    pk_job *job = *state;
    uint8_t none[64 * 64] = {0};
    pk_rgba row[] = {{255, 0, 0, 255}, {247, 0, 0, 255}, {0, 0, 255, 255}};
    pk_palette_source sources[] = {
        {noise(job, 64, 64, false, 1), none}, {{2, 1, row}}, {{1, 1, row + 2}}};
    pk_palette palette = pk_choose_palette(job, sources, 3, PK_CODE_RGB565, 256, PK_EFFORT_NORMAL);
    assert_memory_equal(shown(job, &palette, (pk_pixels){3, 1, row}, false).rgba, row, sizeof row);
}

/* 16 equal cells of 256 levels each have a variance of (16 * 16 - 1) / 12, and whole-numbered
 * entries miss their middles by a half. */
static void a_ramp_is_cut_evenly(void **state)
{
    pk_job *job = *state;
    pk_pixels pixels = flat(job, 256, 64, (pk_rgba){0});
    for (int i = 0; i < count_of(pixels); i++)
        pixels.rgba[i] = (pk_rgba){(uint8_t)i, (uint8_t)i, (uint8_t)i, 255};
    pk_palette palette = choose(job, pixels, PK_CODE_I8A8, 16);
    assert_near(pk_mean_squared_error(pixels, shown(job, &palette, pixels, false), PK_ERROR_COLOR),
                255.0 / 12 + 0.25, 0.5);
}

static void photographs_beat_the_best_peer(void **state)
{
    pk_job *job = *state;
    static const struct {
        const char *path;
        int entries;
        double libimagequant_db;
    } cases[] = {{"corpus/textures/photo_rigging.png", 16, 36.979},
                 {"corpus/textures/photo_hull.png", 256, 41.239}};
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        pk_pixels pixels;
        pk_file file = read_file(job, shared_path(job, cases[i].path));
        assert_true(pk_decode_image(job, file.path, file.bytes, &pixels));
        pk_palette palette = choose(job, pixels, PK_CODE_RGB565, cases[i].entries);
        pk_pixels result = shown(job, &palette, pixels, false);
        assert_true(pk_psnr_db(pk_mean_squared_error(pixels, result, PK_ERROR_COLOR)) >
                    cases[i].libimagequant_db + 0.3);
    }
}

static void vectors_and_threads_do_not_change_the_result(void **state)
{
    pk_job *job = *state;
    pk_instruction_set widest = job->instruction_set;
    pk_pixels images[] = {noise(job, 1100, 1000, true, 1), noise(job, 61, 47, false, 2)};
    for (int i = 0; i < 2; i++) {
        pk_pixels expected = {0};
        for (pk_instruction_set set = PK_BASELINE; set <= widest; set++) {
            job->instruction_set = set;
            job->thread_count = 1 + (int)set;
            pk_palette palette = choose(job, images[i], PK_CODE_RGB5A3, i ? 256 : 24);
            pk_pixels result = shown(job, &palette, images[i], false);
            if (set == PK_BASELINE)
                expected = result;
            assert_memory_equal(result.rgba, expected.rgba, count_of(result) * sizeof(pk_rgba));
        }
    }
}

/* The image is higher than one band of the ditherer, so a seam would show in some rows. */
static void dithering_keeps_the_mean_of_every_few_rows(void **state)
{
    pk_job *job = *state;
    enum { WIDTH = 200, HEIGHT = 300, ROWS = 10 };
    pk_rgba ends[] = {{0, 0, 0, 255}, {255, 255, 255, 255}};
    pk_palette palette = choose(job, (pk_pixels){2, 1, ends}, PK_CODE_RGB565, 16);
    pk_pixels pixels = flat(job, WIDTH, HEIGHT, (pk_rgba){92, 92, 92, 255});
    pk_pixels indexed = shown(job, &palette, pixels, true);
    uint16_t *direct = PK_NEW(&job->arena, uint16_t, WIDTH * HEIGHT);
    pk_dither_colors(job, PK_CODE_I4, pixels, direct);
    for (int top = ROWS; top < HEIGHT; top += ROWS) {
        double indexed_sum = 0, direct_sum = 0;
        for (int i = top * WIDTH; i < (top + ROWS) * WIDTH; i++) {
            indexed_sum += indexed.rgba[i].g;
            direct_sum += direct[i] * 17;
        }
        assert_near(indexed_sum / (ROWS * WIDTH), 92, 3);
        assert_near(direct_sum / (ROWS * WIDTH), 92, 0.5);
    }
}

static void dithering_leaves_outlines_where_they_are(void **state)
{
    pk_job *job = *state;
    pk_pixels pixels = noise(job, 40, 40, true, 3);
    uint16_t values[40 * 40];
    pk_dither_colors(job, PK_CODE_A4I4, pixels, values);
    for (int i = 0; i < count_of(pixels); i++)
        if (pixels.rgba[i].a == 0 || pixels.rgba[i].a == 255)
            assert_int_equal((values[i] >> 4) * 17, pixels.rgba[i].a);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(few_enough_colours_are_kept_exactly),
        TEST(a_palette_is_full_and_distinct_and_pixels_get_their_nearest_entry),
        TEST(one_bit_of_alpha_is_never_wrong),
        TEST(hidden_texels_take_the_colour_of_the_rim),
        TEST(opaque_colours_use_both_lattices_of_rgb5a3),
        TEST(sources_share_entries_by_their_weights),
        TEST(a_ramp_is_cut_evenly),
        TEST(photographs_beat_the_best_peer),
        TEST(vectors_and_threads_do_not_change_the_result),
        TEST(dithering_keeps_the_mean_of_every_few_rows),
        TEST(dithering_leaves_outlines_where_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
