#include "base/random.h"
#include "gx/texture/cmpr.h"
#include "import/image.h"
#include "support/support.h"

#include <stdlib.h>

static const pk_effort efforts[] = {PK_EFFORT_FAST, PK_EFFORT_NORMAL, PK_EFFORT_BEST};

static pk_pixels new_image(pk_job *job, int width, int height)
{
    return (pk_pixels){width, height, PK_NEW(&job->arena, pk_rgba, (size_t)width * height)};
}

static size_t encoded_size(pk_pixels image)
{
    return pk_round_up(image.width, 8) * pk_round_up(image.height, 8) / 2;
}

static uint8_t *encode(pk_job *job, pk_pixels image, pk_effort effort)
{
    uint8_t *tiles = PK_NEW(&job->arena, uint8_t, encoded_size(image));
    pk_encode_cmpr(job, image, effort, tiles);
    return tiles;
}

static pk_pixels decode(pk_job *job, const uint8_t *tiles, int width, int height)
{
    pk_pixels decoded = new_image(job, width, height);
    pk_decode_cmpr(tiles, decoded);
    return decoded;
}

static pk_pixels round_trip(pk_job *job, pk_pixels image, pk_effort effort)
{
    return decode(job, encode(job, image, effort), image.width, image.height);
}

static int squared_distance(pk_rgba a, pk_rgba b)
{
    return (a.r - b.r) * (a.r - b.r) + (a.g - b.g) * (a.g - b.g) + (a.b - b.b) * (a.b - b.b);
}

static double mean_squared_error(pk_pixels source, pk_pixels decoded)
{
    double error = 0, samples = 0;
    for (int i = 0; i < source.width * source.height; i++) {
        if (source.rgba[i].a >= 128) {
            error += squared_distance(source.rgba[i], decoded.rgba[i]);
            samples += 3;
        }
    }
    return error / samples;
}

static double psnr_db(pk_pixels source, pk_pixels decoded)
{
    return 10 * log10(255 * 255 / mean_squared_error(source, decoded));
}

static pk_rgba random_color(pk_random *random)
{
    return pk_unpack_rgba((uint32_t)pk_random_bits(random) | 0xFF);
}

/* Every kind of block: flat, smooth, noisy and, if asked, cut out and wholly hidden. */
static pk_pixels mixed_image(pk_job *job, int width, int height, bool with_holes)
{
    pk_pixels image = new_image(job, width, height);
    pk_random random = {(uint64_t)width * 1000 + height};
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            pk_rgba noise = random_color(&random), faint = {x + noise.r % 3, y, noise.b % 4, 200};
            pk_rgba kinds[] = {noise, faint, {y / 8 * 9, 77, 255, 255}, {x * 5, y * 3, x + y, 128}};
            pk_rgba texel = kinds[(x / 11 + y / 9) % 4];
            if (with_holes && (x / 7 + y / 6) % 3 == 1)
                texel.a = noise.g % 128;
            image.rgba[y * width + x] = texel;
        }
    }
    return image;
}

static void assert_row(const pk_rgba *row, const uint32_t expected[4])
{
    for (int x = 0; x < 4; x++)
        assert_int_equal(pk_pack_rgba(row[x]), expected[x]);
}

static void blocks_decode_by_the_rules_of_gx(void **state)
{
    const uint8_t tile[32] = {
        0xF8, 0x00, 0x00, 0x1F, 0x1B, 0x00, 0x00, 0xE4, /* red, blue */
        0x00, 0x1F, 0xF8, 0x00, 0x1B, 0x00, 0x00, 0x00, /* blue, red */
        0x84, 0x10, 0x18, 0x63, 0x1B, 0x00, 0x00, 0x00, /* codes 16, 32, 16 and 3, 3, 3 */
        0x84, 0x10, 0x84, 0x10, 0x1B, 0x00, 0x00, 0x00, /* equal words */
    };
    const pk_rgba *texels = decode(*state, tile, 8, 8).rgba;
    assert_row(texels, (uint32_t[]){0xFF0000FF, 0x0000FFFF, 0x9F005FFF, 0x5F009FFF});
    assert_row(texels + 24, (uint32_t[]){0x5F009FFF, 0x9F005FFF, 0x0000FFFF, 0xFF0000FF});
    assert_row(texels + 4, (uint32_t[]){0x0000FFFF, 0xFF0000FF, 0x7F007FFF, 0x7F007F00});
    assert_row(texels + 32, (uint32_t[]){0x848284FF, 0x180C18FF, 0x5B555BFF, 0x403840FF});
    assert_row(texels + 36, (uint32_t[]){0x848284FF, 0x848284FF, 0x848284FF, 0x84828400});
}

static pk_pixels shared_image(pk_job *job, const char *relative)
{
    pk_pixels image;
    assert_true(
        pk_decode_image(job, relative, read_file(job, shared_path(job, relative)).bytes, &image));
    return image;
}

static void another_tools_partial_tiles_decode_as_expected(void **state)
{
    pk_job *job = *state;
    const uint8_t *tpl =
        read_file(job, shared_path(job, "corpus/tpl/wi_cmpr_cutout_37x21.tpl")).bytes.data;
    const uint8_t *header = tpl + pk_read32(tpl + pk_read32(tpl + 8));
    pk_pixels decoded = decode(job, tpl + pk_read32(header + 8), 37, 21);
    pk_pixels expected = shared_image(job, "corpus/tpl/wi_cmpr_cutout_37x21.png");
    assert_memory_equal(decoded.rgba, expected.rgba, sizeof(pk_rgba) * 37 * 21);
}

/* By trying every pair of codes. */
static int least_flat_error(int value, int bits, int eighths)
{
    int least = 255;
    for (int i = 0; i < 1 << 2 * bits; i++) {
        int a = i >> bits, b = i % (1 << bits);
        a = a << (8 - bits) | a >> (2 * bits - 8);
        b = b << (8 - bits) | b >> (2 * bits - 8);
        least = pk_min(least, abs((a * (8 - eighths) + b * eighths) / 8 - value));
    }
    return least * least;
}

static void flat_blocks_are_as_near_as_the_format_allows(void **state)
{
    pk_job *job = *state;
    pk_random random = {3};
    for (int i = 0; i < 512; i++) {
        pk_rgba color = i < 256 ? (pk_rgba){i, i, i, 255} : random_color(&random);
        int least = INT32_MAX;
        for (int eighths = 3; eighths <= 4; eighths++)
            least = pk_min(least, least_flat_error(color.r, 5, eighths) +
                                      least_flat_error(color.g, 6, eighths) +
                                      least_flat_error(color.b, 5, eighths));
        pk_pixels image = new_image(job, 1 + i % 4, 4);
        for (int texel = 0; texel < image.width * image.height; texel++)
            image.rgba[texel] = color;
        pk_rgba decoded = round_trip(job, image, efforts[i % 3]).rgba[3];
        assert_int_equal(squared_distance(decoded, color), least);
        assert_true(abs(decoded.r - color.r) <= 1 && abs(decoded.g - color.g) <= 1 &&
                    abs(decoded.b - color.b) <= 1);
    }
}

static void exactly_the_texels_below_half_alpha_are_cut_out(void **state)
{
    pk_job *job = *state;
    pk_random random = {4};
    for (int i = 0; i < 120; i++) {
        int width = 1 + (int)pk_random_below(&random, 60),
            height = 1 + (int)pk_random_below(&random, 60);
        pk_pixels image = mixed_image(job, width, height, i % 2);
        pk_pixels decoded = round_trip(job, image, efforts[i % 3]);
        for (int texel = 0; texel < width * height; texel++)
            assert_int_equal(decoded.rgba[texel].a, image.rgba[texel].a < 128 ? 0 : 255);
    }
}

static void hidden_texels_take_the_colour_beside_them(void **state)
{
    pk_job *job = *state;
    pk_rgba leaf = {60, 170, 45, 255}, unseen = {255, 0, 255, 0};
    /* The leaf ends inside a block, and then at a block's edge. */
    for (int edge = 2; edge <= 4; edge += 2) {
        pk_pixels image = new_image(job, 16, 8);
        for (int i = 0; i < 16 * 8; i++)
            image.rgba[i] = i % 16 < edge ? leaf : unseen;
        for (size_t i = 0; i < PK_COUNT(efforts); i++) {
            pk_pixels decoded = round_trip(job, image, efforts[i]);
            for (int y = 0; y < 8; y++) {
                assert_in_range(squared_distance(decoded.rgba[y * 16 + edge], leaf), 0, 36);
                assert_int_equal(pk_pack_rgba(decoded.rgba[y * 16 + 15]), pk_pack_rgba(unseen));
            }
        }
    }
}

static void texels_beyond_the_image_count_for_nothing(void **state)
{
    /* Only the mode with four colours holds these. */
    pk_rgba row[] = {{255, 0, 0, 255}, {159, 0, 95, 255}, {95, 0, 159, 255}, {0, 0, 255, 255}};
    for (size_t i = 0; i < PK_COUNT(efforts); i++) {
        assert_memory_equal(round_trip(*state, (pk_pixels){4, 1, row}, efforts[i]).rgba, row,
                            sizeof row);
        assert_memory_equal(round_trip(*state, (pk_pixels){2, 2, row}, efforts[i]).rgba, row,
                            sizeof row);
    }
}

/* Random bytes decode to a picture whose least possible error is known: none. */
static void a_picture_that_the_format_holds_comes_back(void **state)
{
    pk_job *job = *state;
    pk_random random = {5};
    uint8_t tiles[128 * 128 / 2];
    for (size_t i = 0; i < sizeof tiles; i++)
        tiles[i] = (uint8_t)pk_random_bits(&random);
    pk_pixels image = decode(job, tiles, 128, 128);
    const double most_error[] = {1.5, 0.1, 0.01};
    for (size_t i = 0; i < PK_COUNT(efforts); i++)
        assert_near(mean_squared_error(image, round_trip(job, image, efforts[i])), 0,
                    most_error[i]);
}

/* Plain RGB565, at four times the size, would have a mean squared error of 4.3. */
static void a_gentle_ramp_is_finer_than_its_endpoints(void **state)
{
    pk_job *job = *state;
    pk_pixels image = new_image(job, 252, 16);
    for (int i = 0; i < 252 * 16; i++) {
        int grey = i % 252 + i / 252 / 4;
        image.rgba[i] = (pk_rgba){grey, grey, grey, 255};
    }
    const double most_error[] = {1.1, 0.9, 0.8};
    for (size_t i = 0; i < PK_COUNT(efforts); i++)
        assert_near(mean_squared_error(image, round_trip(job, image, efforts[i])), 0,
                    most_error[i]);
}

/* The optimum is from a branch-and-bound search over all endpoints. */
static void a_photograph_comes_near_the_optimum(void **state)
{
    pk_job *job = *state;
    pk_pixels image = shared_image(job, "corpus/textures/photo_rigging.png");
    const double optimum_db = 40.641, shortfall_db[] = {0.4, 0.08, 0.01};
    for (size_t i = 0; i < PK_COUNT(efforts); i++)
        assert_near(psnr_db(image, round_trip(job, image, efforts[i])), optimum_db,
                    shortfall_db[i]);
}

/* The tiles run A A B B, and the last is cut short, so it only begins as the one before it does. */
static void a_tile_that_repeats_is_coded_as_it_is_alone(void **state)
{
    enum { WIDTH = 30, TILE_BYTES = 32 };
    pk_job *job = *state;
    pk_pixels image = new_image(job, WIDTH, 8);
    for (int i = 0; i < WIDTH * 8; i++)
        image.rgba[i] = (pk_rgba){i % WIDTH % 8 * 30, i / WIDTH * 30, i % WIDTH / 16 * 200, 255};
    const uint8_t *tiles = encode(job, image, PK_EFFORT_NORMAL);
    pk_pixels decoded = decode(job, tiles, WIDTH, 8);
    for (int left = 0; left < WIDTH; left += 8, tiles += TILE_BYTES) {
        pk_pixels alone = new_image(job, pk_min(8, WIDTH - left), 8);
        size_t row_bytes = alone.width * sizeof(pk_rgba);
        for (int y = 0; y < 8; y++)
            memcpy(alone.rgba + y * alone.width, image.rgba + y * WIDTH + left, row_bytes);
        assert_memory_equal(tiles, encode(job, alone, PK_EFFORT_NORMAL), TILE_BYTES);
        alone = decode(job, tiles, alone.width, 8);
        for (int y = 0; y < 8; y++)
            assert_memory_equal(alone.rgba + y * alone.width, decoded.rgba + y * WIDTH + left,
                                row_bytes);
    }
}

static void instruction_sets_and_threads_agree(void **state)
{
    pk_job *job = *state;
    const int heights[] = {1029, 261, 69}; /* several tasks at each effort */
    for (size_t i = 0; i < PK_COUNT(efforts); i++) {
        pk_pixels image = mixed_image(job, 515, heights[i], true);
        job->instruction_set = PK_BASELINE;
        job->thread_count = 1;
        const uint8_t *expected = encode(job, image, efforts[i]);
        for (int set = PK_BASELINE; set <= (int)pk_best_instruction_set(NULL); set++) {
            job->instruction_set = (pk_instruction_set)set;
            job->thread_count = 4 - set;
            assert_memory_equal(encode(job, image, efforts[i]), expected, encoded_size(image));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(blocks_decode_by_the_rules_of_gx),
        TEST(another_tools_partial_tiles_decode_as_expected),
        TEST(flat_blocks_are_as_near_as_the_format_allows),
        TEST(exactly_the_texels_below_half_alpha_are_cut_out),
        TEST(hidden_texels_take_the_colour_beside_them),
        TEST(texels_beyond_the_image_count_for_nothing),
        TEST(a_picture_that_the_format_holds_comes_back),
        TEST(a_gentle_ramp_is_finer_than_its_endpoints),
        TEST(a_photograph_comes_near_the_optimum),
        TEST(a_tile_that_repeats_is_coded_as_it_is_alone),
        TEST(instruction_sets_and_threads_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
