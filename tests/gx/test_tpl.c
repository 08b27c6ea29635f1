#include "base/random.h"
#include "gx/texture/tpl.h"
#include "support/gx_textures.h"
#include "support/pictures.h"

#include <stdlib.h>

/* Offsets in a TPL of one image as we write it, and in its headers. */
enum { COUNT = 4, TABLE = 8, ENTRY = 12, IMAGE = 20, PALETTE = 56 };
enum { SIZE = 0, FORMAT = 4, TEXELS = 8, WRAP_S = 12, MIN_FILTER = 20, LODS = 32, ENTRIES = 8 };

static pk_textures read_tpl(pk_job *job, pk_bytes bytes)
{
    pk_textures textures;
    pk_read_tpl(job, bytes, &textures);
    assert_job_succeeded(job);
    return textures;
}

static pk_bytes tpl_of(pk_job *job, pk_texture texture)
{
    return pk_encode_tpl(&job->arena, (pk_textures){&texture, 1, 1});
}

static pk_texture noise(pk_job *job, int side, const char *format, const char *palette, int levels)
{
    return encode_gx_texture(job, noisy_picture(job, side, side, 1), format, palette, levels);
}

static pk_bytes with_word(pk_job *job, pk_bytes bytes, size_t offset, uint32_t word)
{
    uint8_t *copy = PK_COPY(&job->arena, bytes.data, bytes.size);
    pk_write32(copy + offset, word);
    return (pk_bytes){copy, bytes.size};
}

static void other_tools_files_decode_exactly(void **state)
{
    pk_job *job = *state;
    static const char *const names[] = {
        "gx_c4_rgb565",    "gx_cmpr_mips", "gx_multi",     "gx_rgb565_36x20",      "gx_rgba8",
        "wi_c14x2_rgb565", "wi_c4_ia8",    "wi_c8_rgb5a3", "wi_cmpr_cutout_37x21",
    };
    int compared = 0;
    for (size_t i = 0; i < PK_COUNT(names); i++) {
        const char *stem =
            pk_format(&job->arena, "%s/%s", shared_path(job, "corpus/tpl"), names[i]);
        pk_textures textures =
            read_tpl(job, read_file(job, pk_format(&job->arena, "%s.tpl", stem)).bytes);
        for (uint32_t image = 0; image < textures.count; image++) {
            const pk_texture *texture = &textures.items[image];
            for (int level = 0; level < texture->level_count; level++, compared++) {
                const char *path =
                    textures.count > 1         ? pk_format(&job->arena, "%s.img%u.png", stem, image)
                    : texture->level_count > 1 ? pk_format(&job->arena, "%s.mip%d.png", stem, level)
                                               : pk_format(&job->arena, "%s.png", stem);
                assert_same_pixels(pk_decode_texture(job, &job->arena, texture, level),
                                   read_picture(job, path), path);
            }
        }
    }
    assert_int_equal(compared, 16);
}

/* gxtexconv corrupts files that mix palette and direct formats, and all with IA8 or C14X2. */
static void every_format_shares_one_file_aligned_to_32(void **state)
{
    pk_job *job = *state;
    pk_textures written = every_gx_texture(job);
    pk_bytes file = pk_encode_tpl(&job->arena, written);
    pk_textures read = read_tpl(job, file);
    assert_int_equal(file.size % 32, 0);
    assert_int_equal(read.count, (8 + 3 * 3) * 5);
    assert_string_equal(notes_of(job), "");
    for (uint32_t i = 0; i < read.count; i++) {
        const pk_texture *ours = &written.items[i], *back = &read.items[i];
        assert_ptr_equal(back->format, ours->format);
        assert_ptr_equal(back->palette_format, ours->palette_format);
        assert_int_equal(back->level_count, ours->level_count);
        assert_int_equal((back->texels.data - file.data) % 32, 0);
        if (back->palette_format)
            assert_int_equal((back->palette.data - file.data) % 32, 0);
        for (int level = 0; level < ours->level_count; level++)
            assert_same_pixels(pk_decode_texture(job, &job->arena, back, level),
                               pk_decode_texture(job, &job->arena, ours, level), ours->name);
    }
}

/* gxtexconv gives C4 256 entries, on which wimgt crashes. */
static void the_headers_are_what_libogc_reads(void **state)
{
    pk_job *job = *state;
    pk_texture texture = encode_gx_texture(job, noisy_picture(job, 16, 8, 1), "C4", "RGB5A3", 2);
    texture.wrap_u = PK_WRAP_REPEAT;
    texture.wrap_v = PK_WRAP_MIRROR;
    static const uint32_t expected[] = {
        0x0020AF30,
        1,
        12,
        20,
        56, /* the file's header and the table */
        8 << 16 | 16,
        8,
        96, /* height and width, GX_TF_CI4, the texels */
        1,
        2,
        3,
        1,
        0,
        1 << 8, /* wraps, GX_LIN_MIP_NEAR, GX_LINEAR, last level 1 */
        16 << 16,
        2,
        96 + 64 + 32, /* the entries, GX_TL_RGB5A3, the palette */
    };
    pk_bytes file = tpl_of(job, texture);
    for (size_t i = 0; i < PK_COUNT(expected); i++)
        assert_int_equal(pk_read32(file.data + 4 * i), expected[i]);
    assert_int_equal(file.size, 96 + 64 + 32 + 32);
}

/* gxtexconv leaves out 2 x 2 and 1 x 1. */
static void every_cmpr_level_that_is_listed_is_there(void **state)
{
    pk_job *job = *state;
    pk_bytes file = tpl_of(job, noise(job, 16, "CMPR", NULL, PK_MAX_LEVELS));
    assert_int_equal(pk_read32(file.data + IMAGE + LODS), 4 << 8);
    assert_int_equal(pk_read32(file.data + IMAGE + MIN_FILTER), 5);
    assert_int_equal(file.size, 64 + 128 + 4 * 32);

    file.size -= 2 * 32;
    assert_int_equal(read_tpl(job, file).items[0].level_count, 3);
    assert_contains(notes_of(job), "lists 5 levels and holds 3");
    file.size -= 32;
    assert_false(pk_read_tpl(job, file, &(pk_textures){0}));
    assert_failed_with(job, "cut off");
}

static void what_a_console_would_stumble_over_is_noted(void **state)
{
    pk_job *job = *state;
    pk_bytes file = tpl_of(job, noise(job, 128, "I8", NULL, 1));
    read_tpl(job, with_word(job, file, IMAGE + TEXELS, 56));
    assert_contains(notes_of(job), "not aligned to 32");
    read_tpl(job, with_word(job, file, IMAGE + SIZE, 4 << 16 | 2048));
    assert_contains(notes_of(job), "2048 x 4, and GX cannot draw");
}

static void the_top_bits_of_a_c14x2_index_are_ignored(void **state)
{
    pk_job *job = *state;
    pk_texture texture = noise(job, 4, "C14X2", "RGB565", 1), marked = texture;
    marked.texels = with_word(job, texture.texels, 0, pk_read32(texture.texels.data) | 0xC0004000);
    assert_same_pixels(pk_decode_texture(job, &job->arena, &marked, 0),
                       pk_decode_texture(job, &job->arena, &texture, 0), "C14X2");
}

static void each_kind_of_damage_is_named(void **state)
{
    pk_job *job = *state;
    static const struct {
        size_t offset;
        uint32_t word;
        const char *message;
    } cases[] = {
        {0, 0x59617A30, "does not start as a TPL"},
        {COUNT, 0, "lists 0 images"},
        {COUNT, 0x20000001, "lists 536870913 images"},
        {COUNT, 1000, "table of 1000 images leaves"},
        {TABLE, 0xFFFFFFFC, "leaves the file"},
        {ENTRY, 0xFFFFFFF0, "0xC: the header of image 0 lies outside"},
        {ENTRY + 4, 0, "needs a palette"},
        {ENTRY + 4, 0xFFFFFFF8, "palette header that lies outside"},
        {IMAGE + SIZE, 0xFFFFFFFF, "0x14: image 0 is 65535 x 65535"},
        {IMAGE + SIZE, 8, "is 8 x 0"},
        {IMAGE + SIZE, 1024 << 16 | 1024, "needs 1048576 bytes"},
        {IMAGE + FORMAT, 7, "format 7"},
        {IMAGE + TEXELS, 0xFFFFFFE0, "leaves the file"},
        {IMAGE + WRAP_S, 3, "wrap mode"},
        {PALETTE, 0, "empty palette"},
        {PALETTE + FORMAT, 3, "palette format"},
        {PALETTE + ENTRIES, 0xFFFFFFE0, "palette that leaves"},
    };
    pk_bytes file = tpl_of(job, noise(job, 8, "C8", "RGB565", 1));
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        pk_bytes damaged = with_word(job, file, cases[i].offset, cases[i].word);
        assert_false(pk_read_tpl(job, damaged, &(pk_textures){0}));
        assert_failed_with(job, cases[i].message);
    }
    while (file.size--) {
        assert_false(pk_read_tpl(job, file, &(pk_textures){0}));
        job->error = NULL;
    }
}

static void one_image_listed_over_and_over_is_refused(void **state)
{
    pk_job *job = *state;
    pk_bytes one = tpl_of(job, noise(job, 512, "I4", NULL, 1));
    pk_writer out = {.arena = &job->arena};
    pk_put_bytes(&out, one.data, one.size);
    pk_write32(out.data + COUNT, 5000);
    pk_write32(out.data + TABLE, one.size);
    for (int i = 0; i < 5000; i++)
        pk_put_bytes(&out, one.data + ENTRY, 8);
    assert_false(pk_read_tpl(job, pk_written(&out), &(pk_textures){0}));
    assert_failed_with(job, "pixels in all");
}

/* Each copy has an allocation of its own, so that the sanitizer sees a read past its end. */
static void a_corrupted_file_is_decoded_or_refused(void **state)
{
    pk_job *job = *state;
    pk_texture textures[] = {noise(job, 16, "CMPR", NULL, 5), noise(job, 9, "C4", "IA8", 1),
                             noise(job, 5, "C14X2", "RGB5A3", 1), noise(job, 8, "RGBA8", NULL, 4)};
    pk_bytes file = pk_encode_tpl(&job->arena, (pk_textures){textures, PK_COUNT(textures)});
    uint32_t header_bytes = pk_read32(file.data + pk_read32(file.data + ENTRY) + TEXELS);
    pk_random random = {1};
    int refused = 0;
    enum { ROUNDS = 4000 };
    for (int round = 0; round < ROUNDS; round++) {
        size_t size = round % 8 ? file.size : 1 + pk_random_below(&random, file.size);
        uint8_t *copy = malloc(size);
        memcpy(copy, file.data, size);
        for (int i = 0; i <= round % 3; i++)
            copy[pk_random_below(&random, i < 2 ? header_bytes : size) % size] ^=
                round % 2 ? pk_random_bits(&random) : 1u << pk_random_below(&random, 8);
        pk_job trial = pk_make_job();
        pk_textures read;
        bool is_read = pk_read_tpl(&trial, (pk_bytes){copy, size}, &read);
        assert_true(is_read == !trial.error);
        refused += !is_read;
        for (uint32_t i = 0; is_read && i < read.count; i++)
            for (int level = 0; level < read.items[i].level_count; level++)
                pk_decode_texture(&trial, &trial.arena, &read.items[i], level);
        pk_release(&trial.arena);
        free(copy);
    }
    assert_in_range(refused, ROUNDS / 4, ROUNDS * 9 / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(other_tools_files_decode_exactly),
        TEST(every_format_shares_one_file_aligned_to_32),
        TEST(the_headers_are_what_libogc_reads),
        TEST(every_cmpr_level_that_is_listed_is_there),
        TEST(what_a_console_would_stumble_over_is_noted),
        TEST(the_top_bits_of_a_c14x2_index_are_ignored),
        TEST(each_kind_of_damage_is_named),
        TEST(one_image_listed_over_and_over_is_refused),
        TEST(a_corrupted_file_is_decoded_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
