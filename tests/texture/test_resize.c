#include "base/random.h"
#include "support/support.h"
#include "texture/resize.h"

static const pk_rgba black = {0, 0, 0, 255}, white = {255, 255, 255, 255};
static const pk_resize_rules repeating = {PK_WRAP_REPEAT, PK_WRAP_REPEAT};
static const pk_resize_rules clamped = {PK_WRAP_CLAMP, PK_WRAP_CLAMP};

static pk_pixels filled(pk_job *job, int width, int height, pk_rgba color)
{
    pk_pixels pixels = {width, height, PK_NEW(&job->arena, pk_rgba, (size_t)width * height)};
    for (int i = 0; i < width * height; i++)
        pixels.rgba[i] = color;
    return pixels;
}

static pk_pixels noise(pk_job *job, int width, int height)
{
    pk_pixels pixels = filled(job, width, height, black);
    pk_random random = {1};
    for (int i = 0; i < width * height; i++)
        pixels.rgba[i] = pk_unpack_rgba((uint32_t)pk_random_bits(&random));
    return pixels;
}

static void a_flat_colour_stays_at_any_size(void **state)
{
    pk_job *job = *state;
    pk_random random = {2};
    for (int round = 0; round < 200; round++) {
        int sides[4];
        for (int i = 0; i < 4; i++)
            sides[i] = 1 + (int)pk_random_below(&random, round % 2 ? 6 : 150);
        uint32_t color = (uint32_t)pk_random_bits(&random);
        pk_resize_rules rules = {round % 3, round / 3 % 3, 0, round % 5 == 0};
        pk_pixels source = filled(job, sides[0], sides[1], pk_unpack_rgba(color));
        pk_pixels result = pk_resize(job, &job->arena, source, sides[2], sides[3], &rules);
        for (int i = 0; i < sides[2] * sides[3]; i++)
            assert_int_equal(pk_pack_rgba(result.rgba[i]), color);
    }
}

static void black_and_white_average_to_half_the_light(void **state)
{
    pk_job *job = *state;
    pk_pixels stripes = filled(job, 8, 8, black);
    for (int i = 0; i < 64; i += 2)
        stripes.rgba[i] = white;
    assert_near(pk_resize(job, &job->arena, stripes, 4, 4, &repeating).rgba[5].g, 187.5, 0.5);
    /* An axis that keeps its size is not blurred. */
    assert_memory_equal(pk_resize(job, &job->arena, stripes, 8, 3, &repeating).rgba, stripes.rgba,
                        24 * sizeof(pk_rgba));
}

static void only_a_repeating_edge_sees_the_other_side(void **state)
{
    pk_job *job = *state;
    pk_pixels source = filled(job, 16, 1, black);
    source.rgba[15] = white;
    const pk_resize_rules mirrored = {PK_WRAP_MIRROR, PK_WRAP_MIRROR};
    assert_int_equal(pk_resize(job, &job->arena, source, 8, 1, &clamped).rgba[0].r, 0);
    assert_int_equal(pk_resize(job, &job->arena, source, 8, 1, &mirrored).rgba[0].r, 0);
    assert_true(pk_resize(job, &job->arena, source, 8, 1, &repeating).rgba[0].r > 60);
}

static void hidden_colour_never_shows_and_is_replaced(void **state)
{
    pk_job *job = *state;
    pk_pixels source = filled(job, 32, 32, (pk_rgba){255, 0, 0, 0});
    for (int i = 0; i < 64; i++)
        source.rgba[(12 + i / 8) * 32 + 12 + i % 8] = (pk_rgba){0, 255, 0, 255};
    pk_pixels half = pk_resize(job, &job->arena, source, 16, 16, &clamped);
    for (int i = 0; i < 256; i++)
        assert_true(half.rgba[i].g >= 250 && half.rgba[i].r < 50);
    pk_bleed_colors(source, &clamped);
    int visible = 0;
    for (int i = 0; i < 1024; i++) {
        assert_int_equal(pk_pack_rgba(source.rgba[i]) >> 8, 0x00FF00);
        visible += source.rgba[i].a > 0;
    }
    assert_int_equal(visible, 64);
}

static void a_sparse_cut_out_keeps_its_coverage_down_the_chain(void **state)
{
    pk_job *job = *state;
    pk_pixels levels[4] = {noise(job, 128, 128)};
    for (int i = 0; i < 128 * 128; i++)
        levels[0].rgba[i].a = levels[0].rgba[i].a < 64 ? 255 : 0;
    pk_make_mipmaps(job, &job->arena, levels, 4, &(pk_resize_rules){.alpha_cutoff = 0.5f});
    for (int level = 1; level < 4; level++) {
        int side = 128 >> level, drawn = 0;
        assert_int_equal(levels[level].width, side);
        for (int i = 0; i < side * side; i++)
            drawn += levels[level].rgba[i].a >= 128;
        assert_near((double)drawn / (side * side), 0.25, 0.03);
    }
}

static void enlarged_pixel_art_repeats_its_texels(void **state)
{
    pk_job *job = *state;
    pk_pixels source = noise(job, 3, 2);
    pk_pixels large =
        pk_resize(job, &job->arena, source, 9, 8, &(pk_resize_rules){.nearest = true});
    for (int i = 0; i < 72; i++)
        assert_int_equal(pk_pack_rgba(large.rgba[i]),
                         pk_pack_rgba(source.rgba[i / 36 * 3 + i % 9 / 3]));
}

static void threads_and_instruction_sets_give_the_same_bytes(void **state)
{
    pk_job *job = *state;
    pk_pixels source = noise(job, 901, 703);
    job->thread_count = 5;
    pk_pixels expected = pk_resize(job, &job->arena, source, 333, 211, &repeating);
    job->thread_count = 1;
    for (int set = (int)job->instruction_set; set >= PK_BASELINE; set--) {
        job->instruction_set = set;
        assert_memory_equal(pk_resize(job, &job->arena, source, 333, 211, &repeating).rgba,
                            expected.rgba, sizeof(pk_rgba) * 333 * 211);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_flat_colour_stays_at_any_size),
        TEST(black_and_white_average_to_half_the_light),
        TEST(only_a_repeating_edge_sees_the_other_side),
        TEST(hidden_colour_never_shows_and_is_replaced),
        TEST(a_sparse_cut_out_keeps_its_coverage_down_the_chain),
        TEST(enlarged_pixel_art_repeats_its_texels),
        TEST(threads_and_instruction_sets_give_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
