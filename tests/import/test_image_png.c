/* The short cut for plain PNG files and our PNG writer, each against libspng. */
#include "support/support.h"

#include "base/random.h"
#include "import/image_png.h"
#include "texture/png.h"

#include <spng.h>
#include <stdlib.h>

static pk_bytes encode_with_spng(pk_job *job, pk_pixels source, int channels, int filter_choice)
{
    pk_writer samples = {.arena = &job->arena};
    for (int i = 0; i < source.width * source.height; i++)
        pk_put_bytes(&samples, &source.rgba[i], channels);
    struct spng_ihdr header = {source.width, source.height, 8,
                               channels == 3 ? SPNG_COLOR_TYPE_TRUECOLOR
                                             : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_option(png, SPNG_FILTER_CHOICE, filter_choice);
    spng_set_ihdr(png, &header);
    int error =
        spng_encode_image(png, samples.data, samples.size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    assert_int_equal(error, 0);
    size_t size;
    uint8_t *data = spng_get_png_buffer(png, &size, &error);
    pk_bytes file = {PK_COPY(&job->arena, data, size), size};
    free(data);
    spng_ctx_free(png);
    return file;
}

static pk_pixels make_noise(pk_job *job, pk_random *random, bool is_opaque)
{
    int width = 1 + (int)pk_random_below(random, 300),
        height = 1 + (int)pk_random_below(random, 40);
    pk_pixels pixels = {width, height, PK_NEW(&job->arena, pk_rgba, width * height)};
    for (int i = 0; i < width * height; i++)
        pixels.rgba[i] = pk_unpack_rgba((uint32_t)pk_random_bits(random) | (is_opaque ? 255 : 0));
    return pixels;
}

static void every_filter_is_undone_and_a_cut_file_is_declined(void **state)
{
    pk_job *job = *state;
    pk_random random = {1};
    int set_count = 1 + (int)job->instruction_set;
    for (int round = 0; round < 144; round++) {
        job->instruction_set = round / 12 % set_count;
        int channels = 3 + round % 2, filter = round / 2 % 6;
        pk_pixels source = make_noise(job, &random, channels == 3), got = source;
        pk_bytes file = encode_with_spng(job, source, channels,
                                         filter < 5 ? SPNG_FILTER_CHOICE_NONE << filter
                                                    : SPNG_FILTER_CHOICE_ALL);
        got.rgba = NULL;
        assert_true(pk_decode_plain_png(job, file, &got));
        assert_memory_equal(got.rgba, source.rgba, sizeof(pk_rgba) * got.width * got.height);
        file.size = pk_random_below(&random, file.size);
        assert_false(pk_decode_plain_png(job, file, &got));
    }
}

static void libspng_reads_what_we_write(void **state)
{
    pk_job *job = *state;
    pk_pixels source = make_noise(job, &(pk_random){2}, false);
    pk_bytes file = pk_encode_png(job, source);
    size_t size = sizeof(pk_rgba) * source.width * source.height;
    uint8_t *got = PK_NEW(&job->arena, uint8_t, size);
    spng_ctx *png = spng_ctx_new(0);
    spng_set_png_buffer(png, file.data, file.size);
    assert_int_equal(spng_decode_image(png, got, size, SPNG_FMT_RGBA8, 0), 0);
    assert_int_equal(spng_decode_chunks(png), 0);
    spng_ctx_free(png);
    assert_memory_equal(got, source.rgba, size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_filter_is_undone_and_a_cut_file_is_declined),
        TEST(libspng_reads_what_we_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
