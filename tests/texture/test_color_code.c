/* Colour codes, against the consoles' bit layouts and a search of every code. */
#include "support/support.h"

#include "base/random.h"
#include "texture/color_code.h"
#include "texture/error.h"

static uint32_t encode(pk_color_code code, pk_rgba color)
{
    uint32_t value;
    pk_encode_colors(code, &color, 1, &value);
    return value;
}

static pk_rgba decode(pk_color_code code, uint32_t value)
{
    pk_rgba color;
    pk_decode_colors(code, &value, 1, &color);
    return color;
}

static int distance(pk_rgba a, pk_rgba b)
{
    return (a.r - b.r) * (a.r - b.r) + (a.g - b.g) * (a.g - b.g) + (a.b - b.b) * (a.b - b.b);
}

static void each_code_has_the_hardware_layout(void **state)
{
    (void)state;
    static const uint32_t cases[][3] = {
        {PK_CODE_I4, 0x3, 0x33333333},          {PK_CODE_I8, 0x9C, 0x9C9C9C9C},
        {PK_CODE_I3A1, 0x7, 0x6D6D6DFF},        {PK_CODE_I4A4, 0x2D, 0x222222DD},
        {PK_CODE_A4I4, 0x2D, 0xDDDDDD22},       {PK_CODE_I8A8, 0x12F0, 0x121212F0},
        {PK_CODE_A8I8, 0x12F0, 0xF0F0F012},     {PK_CODE_RGB565, 0xFC03, 0xFF8218FF},
        {PK_CODE_RGB5A3, 0xFE03, 0xFF8418FF},   {PK_CODE_RGB5A3, 0x3F81, 0xFF88116D},
        {PK_CODE_RGBA5551, 0xFC07, 0xFF8418FF}, {PK_CODE_RGBA8888, 0x01020304, 0x01020304},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        assert_int_equal(pk_pack_rgba(decode(cases[i][0], cases[i][1])), cases[i][2]);
        assert_int_equal(encode(cases[i][0], pk_unpack_rgba(cases[i][2])), cases[i][1]);
    }
}

/* Other encoders drop the low bits, which costs over 2 dB, and use one of RGB5A3's lattices. */
static void no_opaque_code_is_nearer_than_the_one_chosen(void **state)
{
    pk_job *job = *state;
    static const int codes[][2] = {{PK_CODE_I3A1, 4},    {PK_CODE_I4A4, 8},
                                   {PK_CODE_A8I8, 16},   {PK_CODE_RGB565, 16},
                                   {PK_CODE_RGB5A3, 16}, {PK_CODE_RGBA5551, 16}};
    pk_rgba *all = PK_NEW(&job->arena, pk_rgba, 1 << 16);
    pk_random random = {1};
    for (size_t k = 0; k < PK_COUNT(codes); k++) {
        pk_color_code code = codes[k][0];
        uint32_t count = 1u << codes[k][1];
        for (uint32_t value = 0; value < count; value++)
            all[value] = decode(code, value);
        for (int byte = 0; byte < 256; byte++) {
            pk_rgba color = {byte, 255 - byte, pk_random_below(&random, 256), 255};
            if (pk_depth_of(code).is_grey)
                color.g = color.r = color.b = byte;
            int least = INT32_MAX;
            for (uint32_t value = 0; value < count; value++)
                if (all[value].a == 255)
                    least = pk_min(least, distance(all[value], color));
            assert_int_equal(distance(all[encode(code, color)], color), least);
            assert_int_equal(all[encode(code, color)].a, 255);
        }
    }
}

static void one_bit_of_alpha_is_set_from_128(void **state)
{
    (void)state;
    for (int alpha = 0; alpha < 256; alpha++) {
        assert_int_equal(encode(PK_CODE_RGBA5551, (pk_rgba){0, 0, 0, alpha}), alpha >= 128);
        assert_int_equal(encode(PK_CODE_I3A1, (pk_rgba){0, 0, 0, alpha}), alpha >= 128);
        assert_int_equal(encode(PK_CODE_I8, (pk_rgba){255, 255, 255, alpha}), alpha);
    }
}

static void the_widest_vectors_give_the_same_codes(void **state)
{
    pk_job *job = *state;
    enum { COUNT = 1001 };
    pk_rgba colors[COUNT], decoded[COUNT];
    uint32_t values[COUNT];
    pk_random random = {2};
    for (int i = 0; i < COUNT; i++)
        colors[i] = pk_unpack_rgba((uint32_t)pk_random_bits(&random));
    for (pk_color_code code = 0; code <= PK_CODE_RGBA8888; code++) {
        pk_encode_colors_with(job->instruction_set, code, colors, COUNT, values);
        pk_decode_colors_with(job->instruction_set, code, values, COUNT, decoded);
        for (int i = 0; i < COUNT; i++) {
            assert_int_equal(values[i], encode(code, colors[i]));
            assert_int_equal(pk_pack_rgba(decoded[i]), pk_pack_rgba(decode(code, values[i])));
        }
    }
}

static void the_error_measure_ignores_hidden_colour_only_when_premultiplied(void **state)
{
    (void)state;
    pk_pixels a = {2, 1, (pk_rgba[]){{10, 0, 0, 255}, {30, 0, 0, 0}}};
    pk_pixels b = {2, 1, (pk_rgba[]){{16, 0, 0, 255}, {0, 0, 0, 0}}};
    assert_near(pk_mean_squared_error(a, b, PK_ERROR_COLOR), (36 + 900) / 6.0, 1e-9);
    assert_near(pk_mean_squared_error(a, b, PK_ERROR_PREMULTIPLIED), 36 / 8.0, 1e-9);
    assert_near(pk_psnr_db(1), 48.1308, 1e-4);
    assert_near(pk_psnr_db(0), PK_EXACT_DB, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_code_has_the_hardware_layout),
        TEST(no_opaque_code_is_nearer_than_the_one_chosen),
        TEST(one_bit_of_alpha_is_set_from_128),
        TEST(the_widest_vectors_give_the_same_codes),
        TEST(the_error_measure_ignores_hidden_colour_only_when_premultiplied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
