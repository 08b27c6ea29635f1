/* libdragon's sprites, against files that mksprite wrote. */
#include "support/pictures.h"

#include "base/random.h"
#include "n64/texture/sprite.h"

static const char *const theirs[] = {"fire.rgba16", "fire.i4",         "fire.ia8",       "fire.ci4",
                                     "fire.ci8",    "firemips.rgba16", "metalGrid00.ci4"};

static pk_bytes their_sprite(pk_job *job, const char *stem)
{
    const char *name = pk_format(&job->arena, "corpus/tiny3d/%s.sprite", stem);
    return read_file(job, shared_path(job, name)).bytes;
}

static void writing_what_mksprite_wrote_gives_its_bytes(void **state)
{
    pk_job *job = *state;
    for (size_t i = 0; i < PK_COUNT(theirs); i++) {
        pk_bytes file = their_sprite(job, theirs[i]), again;
        pk_texture texture;
        assert_true(pk_read_sprite(job, file, &texture));
        assert_true(pk_encode_sprite(job, &texture, PK_SPRITE_VERSION_4, &again));
        assert_int_equal(again.size, file.size);
        assert_memory_equal(again.data, file.data, file.size);
    }
}

static void mipmaps_from_an_image_have_mksprites_headers(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(run_command(job, "polykiln texture '%s' -f rgba16 --mips -o f.sprite",
                                         shared_path(job, "corpus/tiny3d/fire.png")));
    pk_bytes ours = read_file(job, scratch_path(job, "f.sprite")).bytes;
    pk_bytes expected = their_sprite(job, "firemips.rgba16");
    assert_int_equal(ours.size, expected.size);
    assert_memory_equal(ours.data, expected.data, 8);
    assert_memory_equal(ours.data + 8 + 32 * 32 * 2, expected.data + 8 + 32 * 32 * 2, 128);
}

static void mksprites_texels_come_back_as_its_source(void **state)
{
    pk_job *job = *state;
    write_scratch(job, "f.sprite", their_sprite(job, "fire.rgba16"));
    assert_command_succeeded(run_command(job, "polykiln render f.sprite -o f.png"));
    pk_pixels drawn = read_picture(job, scratch_path(job, "f.png"));
    pk_pixels source = read_picture(job, shared_path(job, "corpus/tiny3d/fire.png"));
    assert_true(drawn.width == 32 && drawn.height == 32);
    /* mksprite keeps the top five bits, and makes any alpha above 0 opaque. */
    for (int i = 0; i < 32 * 32; i++) {
        assert_int_equal(drawn.rgba[i].g >> 3, source.rgba[i].g >> 3);
        assert_int_equal(drawn.rgba[i].a, source.rgba[i].a ? 255 : 0);
    }
}

static void rows_are_padded_to_bytes_and_version_6_counts_the_colours(void **state)
{
    pk_job *job = *state;
    pk_rgba red = {255, 0, 0, 255}, blue = {0, 0, 255, 255};
    pk_pixels image = {3, 2, (pk_rgba[]){red, red, red, blue, blue, blue}};
    write_picture(job, "a.ci4.png", image);
    assert_command_succeeded(run_command(job, "polykiln texture a.ci4.png --sprite-version 6 -o "
                                              "a.sprite && polykiln texture a.sprite -o b.png"));
    pk_bytes file = read_file(job, scratch_path(job, "a.sprite")).bytes;
    assert_int_equal(file.size, 8 + 8 + 128 + 32);
    assert_memory_equal(file.data, "\0\3\0\2\0\x88\1\1", 8);
    assert_memory_equal(file.data + 16, "\0\x80\0\6\0\0\0\x90", 8);
    assert_int_equal(file.data[16 + 66], 2);
    assert_memory_equal(read_picture(job, scratch_path(job, "b.png")).rgba, image.rgba,
                        6 * sizeof red);
}

static void cut_corrupt_and_compressed_sprites_are_refused(void **state)
{
    pk_job *job = *state;
    pk_texture texture;
    assert_false(pk_read_sprite(job, (pk_bytes){(const uint8_t *)"DCA3\0\1\0\0", 8}, &texture));
    assert_failed_with(job, "compressed libdragon asset");

    pk_bytes file = their_sprite(job, "firemips.rgba16");
    for (size_t size = 0; size < file.size; size += 7) {
        assert_false(
            pk_read_sprite(job, (pk_bytes){PK_COPY(&job->arena, file.data, size), size}, &texture));
        assert_failed_with(job, "at offset");
    }
    pk_random random = {8};
    for (int trial = 0; trial < 500; trial++) {
        uint8_t *bytes = PK_COPY(&job->arena, file.data, file.size);
        uint32_t at = pk_random_below(&random, 8 + 64);
        bytes[at < 8 ? at : at + 32 * 32 * 2] = (uint8_t)pk_random_bits(&random);
        if (pk_read_sprite(job, (pk_bytes){bytes, file.size}, &texture))
            assert_int_equal(texture.texels.size, pk_level_offset(&texture, texture.level_count));
        job->error = NULL;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(writing_what_mksprite_wrote_gives_its_bytes),
        TEST(mipmaps_from_an_image_have_mksprites_headers),
        TEST(mksprites_texels_come_back_as_its_source),
        TEST(rows_are_padded_to_bytes_and_version_6_counts_the_colours),
        TEST(cut_corrupt_and_compressed_sprites_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
