#include "support/support.h"

#include "base/random.h"
#include "import/image.h"
#include "import/image_exif.h"
#include "texture/png.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include <jpeglib.h>

#define BYTES(literal) ((pk_bytes){(const uint8_t *)(literal), sizeof(literal) - 1})

enum { GREY = 0, RGB = 2, PALETTE = 3, GREY_ALPHA = 4, RGBA = 6 };

typedef struct png_parts {
    uint32_t width, height;
    uint8_t depth, color_type, interlaced;
    pk_bytes rows, palette, transparency, gamma;
} png_parts;

static void put_chunk(pk_writer *out, const char *tag, pk_bytes body)
{
    pk_put32(out, (uint32_t)body.size);
    size_t start = out->size;
    pk_put_text(out, tag);
    pk_put_bytes(out, body.data, body.size);
    pk_put32(out, (uint32_t)crc32(0, out->data + start, (uInt)(out->size - start)));
}

static pk_bytes make_png(pk_job *job, png_parts parts)
{
    uint8_t header[13] = {[8] = parts.depth, [9] = parts.color_type, [12] = parts.interlaced};
    pk_write32(header, parts.width);
    pk_write32(header + 4, parts.height);
    uint8_t packed[256];
    uLongf packed_size = sizeof packed;
    assert_int_equal(compress(packed, &packed_size, parts.rows.data, parts.rows.size), Z_OK);

    pk_writer out = {.arena = &job->arena};
    pk_put_text(&out, "\x89PNG\r\n\x1A\n");
    put_chunk(&out, "IHDR", (pk_bytes){header, sizeof header});
    if (parts.gamma.size)
        put_chunk(&out, "gAMA", parts.gamma);
    if (parts.palette.size)
        put_chunk(&out, "PLTE", parts.palette);
    if (parts.transparency.size)
        put_chunk(&out, "tRNS", parts.transparency);
    put_chunk(&out, "IDAT", (pk_bytes){packed, packed_size});
    put_chunk(&out, "IEND", BYTES(""));
    return pk_written(&out);
}

static pk_pixels decode(pk_job *job, pk_bytes file)
{
    pk_pixels pixels = {0};
    pk_decode_image(job, "a", file, &pixels);
    assert_job_succeeded(job);
    return pixels;
}

static void assert_refused(pk_job *job, pk_bytes file, const char *cause)
{
    pk_pixels pixels = {0};
    assert_false(pk_decode_image(job, "a", file, &pixels));
    assert_failed_with(job, cause);
    assert_null(pixels.rgba);
}

static void every_kind_of_png_gives_its_stated_samples(void **state)
{
    pk_job *job = *state;
    const struct {
        uint32_t left, right;
        png_parts parts;
    } cases[] = {
        {0xFFFFFFFF, 0x000000FF, {2, 1, 1, GREY, .rows = BYTES("\0\x80")}},
        {0x555555FF, 0xAAAAAAFF, {2, 1, 2, GREY, .rows = BYTES("\0\x60")}},
        {0x80808000,
         0x404040FF,
         {2, 1, 8, GREY, .rows = BYTES("\0\x80\x40"), .transparency = BYTES("\0\x80")}},
        {0x808080FF, 0x404040FF, {2, 1, 16, GREY, .rows = BYTES("\0\x80\x80\x40\x40")}},
        {0x10101020, 0x30303040, {2, 1, 8, GREY_ALPHA, .rows = BYTES("\0\x10\x20\x30\x40")}},
        {0x01020300,
         0x040506FF,
         {2, 1, 8, RGB, .rows = BYTES("\0\1\2\3\4\5\6"), .transparency = BYTES("\0\1\0\2\0\3")}},
        {0x808080FF,
         0x040506FF,
         {2, 1, 8, RGB, .rows = BYTES("\0\x80\x80\x80\4\5\6"), .gamma = BYTES("\0\1\x86\xA0")}},
        {0x010203FF, 0x040506FF, {2, 1, 8, RGB, true, .rows = BYTES("\0\1\2\3\0\4\5\6")}},
        {0x040506FF,
         0x01020380,
         {2, 1, 4, PALETTE, .rows = BYTES("\0\x10"), .palette = BYTES("\1\2\3\4\5\6"),
          .transparency = BYTES("\x80")}},
        {0x01020304,
         0x05060780,
         {2, 1, 16, RGBA, .rows = BYTES("\0\1\1\2\2\3\3\4\4\5\5\6\6\7\7\x80\x80")}},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        pk_pixels pixels = decode(job, make_png(job, cases[i].parts));
        assert_int_equal(pk_pack_rgba(pixels.rgba[0]), cases[i].left);
        assert_int_equal(pk_pack_rgba(pixels.rgba[1]), cases[i].right);
    }
}

static void append(void *out, void *data, int size)
{
    pk_put_bytes(out, data, (size_t)size);
}

enum { RAMP_WIDTH = 48, RAMP_HEIGHT = 8 };
enum { AS_PNG, AS_BMP, AS_RUN_LENGTH_TGA, AS_PLAIN_TGA, AS_JPEG, WRITER_COUNT };

static pk_rgba ramp_at(int index)
{
    return (pk_rgba){(uint8_t)(index % RAMP_WIDTH * 5), (uint8_t)(index / RAMP_WIDTH * 20), 90,
                     255};
}

static pk_bytes write_ramp(pk_job *job, int writer)
{
    pk_rgba ramp[RAMP_WIDTH * RAMP_HEIGHT];
    for (int i = 0; i < RAMP_WIDTH * RAMP_HEIGHT; i++)
        ramp[i] = ramp_at(i);
    pk_writer out = {.arena = &job->arena};
    stbi_write_tga_with_rle = writer == AS_RUN_LENGTH_TGA;
    if (writer == AS_PNG)
        stbi_write_png_to_func(append, &out, RAMP_WIDTH, RAMP_HEIGHT, 4, ramp, 0);
    else if (writer == AS_BMP)
        stbi_write_bmp_to_func(append, &out, RAMP_WIDTH, RAMP_HEIGHT, 4, ramp);
    else if (writer == AS_JPEG)
        stbi_write_jpg_to_func(append, &out, RAMP_WIDTH, RAMP_HEIGHT, 4, ramp, 100);
    else
        stbi_write_tga_to_func(append, &out, RAMP_WIDTH, RAMP_HEIGHT, 4, ramp);
    return pk_written(&out);
}

static void each_format_gives_the_picture_the_right_way_up(void **state)
{
    pk_job *job = *state;
    for (int writer = 0; writer < WRITER_COUNT; writer++) {
        pk_pixels pixels = decode(job, write_ramp(job, writer));
        assert_int_equal(pixels.width, RAMP_WIDTH);
        assert_int_equal(pixels.height, RAMP_HEIGHT);
        for (int i = 0; i < RAMP_WIDTH * RAMP_HEIGHT; i++) {
            assert_near(pixels.rgba[i].r, ramp_at(i).r, writer == AS_JPEG ? 3 : 0);
            assert_near(pixels.rgba[i].g, ramp_at(i).g, writer == AS_JPEG ? 3 : 0);
            assert_int_equal(pixels.rgba[i].a, 255);
        }
    }
}

static void a_file_cut_anywhere_is_refused(void **state)
{
    pk_job *job = *state;
    for (int writer = 0; writer < WRITER_COUNT; writer++) {
        pk_bytes whole = write_ramp(job, writer);
        /* A PNG ends with the checksum of an empty chunk, which nothing needs. */
        size_t needed = writer == AS_PNG ? whole.size - 4 : whole.size;
        for (size_t size = 0; size < needed; size++)
            assert_refused(job, (pk_bytes){PK_COPY(&job->arena, whole.data, size), size}, "'a'");
    }
}

/* A progressive file of 16 x 16 pixels, all with these samples. */
static pk_bytes make_jpeg(pk_job *job, J_COLOR_SPACE space, pk_bytes samples)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *data = NULL, row[16 * 4];
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = jpeg.image_height = 16;
    jpeg.in_color_space = space;
    jpeg.input_components = (int)samples.size;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (size_t i = 0; i < sizeof row; i++)
        row[i] = samples.data[i % samples.size];
    while (jpeg.next_scanline < jpeg.image_height)
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){row}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    pk_bytes file = {PK_COPY(&job->arena, data, size), size};
    free(data);
    return file;
}

static void a_jpeg_may_be_progressive_grey_or_in_inks(void **state)
{
    pk_job *job = *state;
    pk_bytes grey = make_jpeg(job, JCS_GRAYSCALE, BYTES("\x40"));
    pk_bytes inks = make_jpeg(job, JCS_CMYK, BYTES("\xFF\x66\0\x80"));
    assert_int_equal(pk_pack_rgba(decode(job, grey).rgba[255]), 0x404040FF);
    assert_int_equal(pk_pack_rgba(decode(job, inks).rgba[255]), 0x803300FF);
    assert_refused(job, (pk_bytes){inks.data, inks.size - 20}, "cut short");
}

static void a_jpeg_whose_scan_stops_early_is_refused(void **state)
{
    pk_job *job = *state;
    pk_bytes whole = write_ramp(job, AS_JPEG);
    pk_writer out = {.arena = &job->arena};
    pk_put_bytes(&out, whole.data, whole.size - 60);
    pk_put16(&out, 0xFF00 | JPEG_EOI);
    assert_refused(job, pk_written(&out), "damaged");
}

static void a_gif_keeps_its_transparent_colour(void **state)
{
    pk_job *job = *state;
    /* Red and blue, of which blue is transparent; the codes are clear, 0, 1 and end. */
    pk_bytes gif = BYTES("GIF89a\2\0\1\0\x80\0\0\xFF\0\0\0\0\xFF!\xF9\4\1\0\0\1\0"
                         ",\0\0\0\0\2\0\1\0\0\2\2\x44\x0A\0;");
    pk_pixels pixels = decode(job, gif);
    assert_int_equal(pk_pack_rgba(pixels.rgba[0]), 0xFF0000FF);
    assert_int_equal(pixels.rgba[1].a, 0);
    assert_refused(job, (pk_bytes){gif.data, gif.size - 3}, "cut short");
}

static void a_tga_whose_alpha_is_all_zero_is_opaque(void **state)
{
    pk_pixels pixels = decode(*state, BYTES("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x20\0\3\2\1\0"));
    assert_int_equal(pk_pack_rgba(pixels.rgba[0]), 0x010203FF);
}

static void a_small_file_cannot_claim_a_vast_size(void **state)
{
    pk_job *job = *state;
    pk_pixels size;
    assert_refused(job, make_png(job, (png_parts){20000, 1, 8, GREY, .rows = BYTES("\0")}),
                   "is 20000 x 1");
    assert_refused(job, make_png(job, (png_parts){9000, 9000, 8, GREY, .rows = BYTES("\0")}),
                   "is 9000 x 9000");
    const pk_bytes claims[] = {
        make_png(job, (png_parts){8000, 8000, 8, GREY, .rows = BYTES("\0")}),
        BYTES("\0\0\x0A\0\0\0\0\0\0\0\0\0\0\x20\0\x20\x18\0\xFF\1\2\3"),
        BYTES("GIF89a\0\x20\0\x20\0\0\0;"),
    };
    for (size_t i = 0; i < PK_COUNT(claims); i++) {
        assert_false(pk_measure_image(job, "a", claims[i], &size));
        assert_failed_with(job, "cut short");
    }
}

static void other_formats_are_named(void **state)
{
    pk_job *job = *state;
    assert_refused(job, BYTES("RIFF\0\0\0\0WEBPVP8 "), "WebP");
    assert_refused(job, BYTES("\xABKTX 20\xBB\r\n"), "KTX");
    assert_refused(job, BYTES("DDS |\0\0\0"), "DDS");
    assert_refused(job, BYTES("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull");
    assert_refused(job, BYTES("<html><body>Not found</body></html>"), "is not a PNG");
}

static void an_encoded_png_decodes_to_the_same_pixels(void **state)
{
    pk_job *job = *state;
    pk_random random = {1};
    for (int round = 0; round < 20; round++) {
        pk_pixels pixels = {1 + (int)pk_random_below(&random, 150), 1 + round * 5, NULL};
        size_t count = (size_t)pixels.width * pixels.height;
        pixels.rgba = PK_NEW(&job->arena, pk_rgba, count);
        for (size_t i = 0; i < count; i++)
            pixels.rgba[i] = pk_unpack_rgba((uint32_t)pk_random_bits(&random));
        pk_pixels decoded = decode(job, pk_encode_png(job, pixels));
        assert_int_equal(decoded.width, pixels.width);
        assert_memory_equal(decoded.rgba, pixels.rgba, count * sizeof(pk_rgba));
    }
}

/* 4 by 2 pixels, in a palette whose reds are 0, 1, 2 and 3. */
static pk_bytes make_run_length_bmp(pk_job *job, uint32_t pixel_bits, pk_bytes runs)
{
    const uint32_t words[] = {
        0, 0, 70, 40,      4,       2,      1 | pixel_bits << 16, pixel_bits == 8 ? 1 : 2, 0, 0, 0,
        4, 0, 0,  1 << 16, 2 << 16, 3 << 16};
    pk_writer out = {.arena = &job->arena};
    pk_put_text(&out, "BM");
    for (size_t i = 0; i < PK_COUNT(words); i++)
        pk_put32_le(&out, words[i]);
    pk_put_bytes(&out, runs.data, runs.size);
    return pk_written(&out);
}

static const char *list_reds(pk_job *job, pk_pixels pixels)
{
    pk_writer out = {.arena = &job->arena};
    for (int i = 0; i < pixels.width * pixels.height; i++)
        pk_print(&out, i && i % pixels.width == 0 ? " %d" : "%d", pixels.rgba[i].r);
    return pk_written_text(&out);
}

static void a_run_length_bmp_has_runs_literals_and_jumps(void **state)
{
    pk_job *job = *state;
    pk_bytes bytes = make_run_length_bmp(job, 8, BYTES("\0\3\1\2\3\0\1\1\0\0\0\2\1\0\3\2\0\1"));
    pk_bytes nibbles = make_run_length_bmp(job, 4, BYTES("\4\x12\0\0\0\3\x32\x10\0\1"));
    assert_string_equal(list_reds(job, decode(job, bytes)), "0222 1231");
    assert_string_equal(list_reds(job, decode(job, nibbles)), "3210 1212");
    while (bytes.size-- > 0)
        assert_refused(job, bytes, "'a'");
}

static void a_photo_is_turned_as_its_exif_tag_says(void **state)
{
    pk_job *job = *state;
    static const char *const shown[] = {"123 456",  "321 654",  "654 321",  "456 123",
                                        "14 25 36", "41 52 63", "63 52 41", "36 25 14"};
    pk_pixels stored = {3, 2, (pk_rgba[]){{1}, {2}, {3}, {4}, {5}, {6}}};
    char big[] = "\xFF\xD8\xFF\xE1\0\x1E"
                 "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0?\0\0";
    char little[] = "\xFF\xD8\xFF\xE1\0\x1E"
                    "Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0?\0\0\0";
    for (size_t i = 0; i < PK_COUNT(shown); i++) {
        big[sizeof big - 4] = little[sizeof little - 5] = (char)(i + 1);
        assert_string_equal(list_reds(job, pk_turn_upright(&job->arena, BYTES(big), stored)),
                            shown[i]);
        assert_string_equal(list_reds(job, pk_turn_upright(&job->arena, BYTES(little), stored)),
                            shown[i]);
    }
    assert_ptr_equal(pk_turn_upright(&job->arena, write_ramp(job, AS_JPEG), stored).rgba,
                     stored.rgba);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_kind_of_png_gives_its_stated_samples),
        TEST(each_format_gives_the_picture_the_right_way_up),
        TEST(a_file_cut_anywhere_is_refused),
        TEST(a_jpeg_may_be_progressive_grey_or_in_inks),
        TEST(a_jpeg_whose_scan_stops_early_is_refused),
        TEST(a_gif_keeps_its_transparent_colour),
        TEST(a_tga_whose_alpha_is_all_zero_is_opaque),
        TEST(a_small_file_cannot_claim_a_vast_size),
        TEST(other_formats_are_named),
        TEST(an_encoded_png_decodes_to_the_same_pixels),
        TEST(a_run_length_bmp_has_runs_literals_and_jumps),
        TEST(a_photo_is_turned_as_its_exif_tag_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
