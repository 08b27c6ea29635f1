/* The .z64 as it is built, with its frame buffers read out of cen64. */
#include "support/cen64.h"

#include "runtime/n64/show.h"
#include "support/n64_pose.h"
#include "support/pictures.h"

#include <stdlib.h>

enum { PIXEL_COUNT = PK_N64_WIDTH * PK_N64_HEIGHT };

/* The first frame is the preview's, and the second, in the other buffer, has turned. Returns that.
 */
static pk_pixels check_demo(pk_job *job, const char *model, const char *options)
{
    assert_command_succeeded(run_command(job,
                                         "polykiln build '%s' %s -o demo.z64 && "
                                         "polykiln render '%s' %s -t n64 -o preview.png",
                                         model, options, model, options));
    shown_frame frames[2];
    watch_in_cen64(job, scratch_path(job, "demo.z64"), frames);
    shown_frame first = frames[0], second = frames[1];
    assert_same_pixels(first.picture, read_picture(job, scratch_path(job, "preview.png")), model);
    assert_int_not_equal(first.address, second.address);
    assert_in_range(count_changed(first.picture, second.picture, 0), 100, PIXEL_COUNT);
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

static void the_rom_picks_the_draw_order_that_the_preview_does(void **state)
{
    check_demo(*state, source_path(*state, "examples/logo.glb"), "--no-zbuffer --yaw 130");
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
                       count_changed(frame, read_picture(job, scratch_path(job, "later.png")), 0));
    }
    return least;
}

static void the_rom_plays_a_clip(void **state)
{
    pk_job *job = *state;
    const char *model = source_path(job, "examples/character.glb");
    pk_pixels second = check_demo(job, model, "--clip walk");
    assert_command_succeeded(run_command(job, "polykiln build '%s' -t n64 -o model.bin", model));
    int from_still = least_difference(job, second, false);
    assert_true(from_still > 0);
    assert_in_range(least_difference(job, second, true), 0, from_still / 3);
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
        TEST(the_rom_picks_the_draw_order_that_the_preview_does),
        TEST(the_rom_plays_a_clip),
        TEST(corpus_models_are_the_same_on_the_console),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
