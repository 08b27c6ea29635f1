/* The .z64 as it is built, with its frame buffers read out of cen64. */
#include "support/cen64.h"

#include "n64/render/vi.h"
#include "runtime/n64/show.h"
#include "support/n64_pose.h"
#include "support/n64_program.h"
#include "support/pictures.h"

#include <stdlib.h>

enum { ENTRY_OFFSET = 8, SPY_ROM_OFFSET = 0xF0C00, PIXEL_COUNT = PK_N64_WIDTH * PK_N64_HEIGHT };
#define SPY_ADDRESS 0x800F0000u

typedef struct shown_frame {
    uint32_t address;
    pk_pixels picture;
} shown_frame;

static pk_bytes with_spy(pk_job *job, pk_bytes rom)
{
    write_scratch_text(job, "spy.ld",
                       pk_format(&job->arena,
                                 "SECTIONS { .spy 0x%X : { *(.text.start) *(.text*) *(.rodata*) "
                                 "*(.data*) *(.bss*) } /DISCARD/ : { *(.MIPS.* .reginfo .got) } }",
                                 SPY_ADDRESS));
    assert_command_succeeded(run_command(
        job, N64_COMPILER " -c '%s' && ld.lld -T spy.ld --oformat binary -o spy.bin n64_spy.o",
        source_path(job, "tests/emulator/console/n64_spy.c")));
    pk_bytes spy = read_file(job, scratch_path(job, "spy.bin")).bytes;
    uint8_t *copy = PK_COPY(&job->arena, rom.data, rom.size);
    memcpy(copy + SPY_ROM_OFFSET, spy.data, spy.size);
    pk_store32(copy + ENTRY_OFFSET, SPY_ADDRESS);
    return (pk_bytes){copy, rom.size};
}

static shown_frame take_frame(pk_job *job, pk_reader *printed)
{
    shown_frame frame = {pk_get32(printed),
                         {PK_N64_WIDTH, PK_N64_HEIGHT, PK_NEW(&job->arena, pk_rgba, PIXEL_COUNT)}};
    const uint8_t *image = pk_take(printed, PK_N64_IMAGE_BYTES);
    assert_non_null(image);
    pk_rdram memory = pk_make_rdram(&job->arena, PK_N64_IMAGE_BYTES);
    memcpy(memory.bytes, image, PK_N64_IMAGE_BYTES);
    pk_vi_scan_out(&memory, 0, PK_N64_WIDTH, PK_N64_HEIGHT, false, frame.picture.rgba);
    return frame;
}

static int count_differences(pk_pixels a, pk_pixels b)
{
    int count = 0;
    for (int i = 0; i < PIXEL_COUNT; i++)
        count += pk_pack_rgba(a.rgba[i]) != pk_pack_rgba(b.rgba[i]);
    return count;
}

/* The first frame is the preview's, and the second, in the other buffer, has turned. Returns that.
 */
static pk_pixels check_demo(pk_job *job, const char *model, const char *options)
{
    assert_command_succeeded(run_command(job,
                                         "polykiln build '%s' %s -o demo.z64 && "
                                         "polykiln render '%s' %s -t n64 -o preview.png",
                                         model, options, model, options));
    pk_bytes rom = read_file(job, scratch_path(job, "demo.z64")).bytes;
    pk_reader printed = {parse_printed_words(job, run_in_cen64(job, with_spy(job, rom)))};
    shown_frame first = take_frame(job, &printed), second = take_frame(job, &printed);
    assert_same_pixels(first.picture, read_picture(job, scratch_path(job, "preview.png")), model);
    assert_int_not_equal(first.address, second.address);
    assert_in_range(count_differences(first.picture, second.picture), 100, PIXEL_COUNT);
    return second.picture;
}

static void the_rom_shows_the_preview_and_turns(void **state)
{
    check_demo(*state, source_path(*state, "examples/vehicle.glb"), "--microcode f3d");
}

static void clipped_and_flat_triangles_are_the_same_on_the_console(void **state)
{
    check_demo(*state, source_path(*state, "examples/logo.glb"),
               "--microcode f3dex3 --share-flat --fog --segment 6 --zoom 7 --yaw 200 --pitch -35");
}

/* The fewest pixels by which a frame differs from a preview of any of the first few fields. */
static int least_difference(pk_job *job, pk_pixels frame, bool clip_advances)
{
    int least = PIXEL_COUNT;
    for (int field = 1; field <= 8; field++) {
        double seconds = field / 59.83;
        assert_command_succeeded(run_command(
            job, "polykiln render model.bin --clip walk --time %g --yaw %g -o later.png",
            clip_advances ? seconds : 0, 30 + 45 * seconds));
        least = pk_min(least,
                       count_differences(frame, read_picture(job, scratch_path(job, "later.png"))));
    }
    return least;
}

static void the_rom_plays_a_clip(void **state)
{
    pk_job *job = *state;
    const char *model = source_path(job, "examples/character.glb");
    pk_pixels second = check_demo(job, model, "--clip walk");
    assert_command_succeeded(run_command(job, "polykiln build '%s' -t n64 -o model.bin", model));
    assert_in_range(least_difference(job, second, true), 0,
                    least_difference(job, second, false) / 3);
}

/* All of them take too long for every run, so that is left to POLYKILN_WHOLE_CORPUS=1. */
static void corpus_models_are_the_same_on_the_console(void **state)
{
    for (int i = 0; i < CORPUS_MODEL_COUNT; i++) {
        const char *name = corpus_models[i].name;
        if (getenv("POLYKILN_WHOLE_CORPUS") || strstr("dungeon fox", name))
            check_demo(*state, shared_path(*state, corpus_models[i].path),
                       strstr(ANIMATED_CORPUS_MODELS, name) ? "--zoom 3 --clip 0" : "--zoom 3");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_rom_shows_the_preview_and_turns),
        TEST(clipped_and_flat_triangles_are_the_same_on_the_console),
        TEST(the_rom_plays_a_clip),
        TEST(corpus_models_are_the_same_on_the_console),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
