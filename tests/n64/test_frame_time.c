/* Culling, the order of faces and levels of detail, judged by what the player draws. */
#include "n64/compile/compile.h"
#include "n64/format/decode.h"
#include "n64/render/recording.h"
#include "n64/render/renderer.h"
#include "support/scenes.h"
#include "support/support.h"

#include <stdlib.h>

enum { PIXELS = PK_N64_WIDTH * PK_N64_HEIGHT, BOXES_A_SIDE = 10 };

/* Boxes of three colours that stand apart on 40 by 40 metres, so no order changes a pixel. */
static pk_scene *make_town(pk_job *job)
{
    pk_scene *scene = empty_scene(job);
    for (int i = 0; i < 3; i++) {
        pk_material paint = pk_default_material("paint");
        paint.color.r = (float)i / 2;
        add_material(job, scene, paint);
    }
    for (int row = 0; row < BOXES_A_SIDE; row++)
        for (int column = 0; column < BOXES_A_SIDE; column++) {
            pk_vec3 corner = {4 * (float)column - 19, -2, 4 * (float)row - 19};
            add_box(scene, (row + column) % 3,
                    (pk_bounds){corner, pk_add(corner, (pk_vec3){2, 1, 2})});
        }
    return scene;
}

static pk_n64_block compile(pk_job *job, const pk_scene *scene, const pk_options *options)
{
    pk_bytes bytes = {0};
    pk_n64_block block = {0};
    if (pk_n64_compile(job, scene, options, &bytes, pk_make_tree(&job->arena)))
        pk_n64_validate(job, bytes, &block);
    assert_job_succeeded(job);
    return block;
}

/* The default game's camera of --lods, at `distance_metres` from the origin. */
static pk_camera look(const pk_n64_block *block, float yaw, float distance_metres)
{
    float unit = block->header.units_per_metre, near = unit / 4, far = 100 * unit;
    return (pk_camera){
        {{cosf(yaw), 0, -sinf(yaw)}, {0, 1}, {sinf(yaw), 0, cosf(yaw), -distance_metres * unit}},
        {{1.299f},
         {0, 1.732f},
         {0, 0, (near + far) / (near - far), 2 * near * far / (near - far)},
         {0, 0, -1}},
        near,
        far};
}

static pk_n64_triangle_counts play(pk_job *job, const pk_n64_block *block, pk_camera camera)
{
    pk_n64_recording recording = {.arena = &job->arena};
    assert_true(pk_n64_record(job, block, &camera, &PK_DEFAULT_VIEW, &recording));
    return recording.player.triangles;
}

static pk_pixels draw(pk_job *job, const pk_n64_block *block, pk_camera camera)
{
    pk_pixels picture = {PK_N64_WIDTH, PK_N64_HEIGHT, PK_NEW(&job->arena, pk_rgba, PIXELS)};
    assert_true(pk_n64_draw(job, block, &camera, &PK_DEFAULT_VIEW, picture));
    return picture;
}

static void every_microcode_skips_chunks_and_loses_no_triangle(void **state)
{
    pk_job *job = *state;
    const pk_scene *town = make_town(job);
    for (int microcode = 0; microcode < PK_MICROCODE_COUNT; microcode++) {
        pk_options options = pk_default_options();
        options.microcode = microcode;
        options.antialias = PK_ANTIALIAS_NONE;
        options.share_flat = microcode == PK_F3DEX;
        pk_n64_block divided = compile(job, town, &options);
        options.is_plain = true;
        pk_n64_block plain = compile(job, town, &options);
        for (int turn = 0; turn < 6; turn++) {
            pk_camera camera = look(&plain, (float)turn, 0);
            pk_n64_triangle_counts all = play(job, &plain, camera),
                                   few = play(job, &divided, camera);
            assert_int_equal(few.drawn, all.drawn);
            assert_in_range(few.off_screen, 0, all.off_screen / 2);
            pk_pixels ours = draw(job, &divided, camera), expected = draw(job, &plain, camera);
            int changed = 0;
            for (int i = 0; i < PIXELS; i++)
                changed += abs(ours.rgba[i].r - expected.rgba[i].r) > 16;
            assert_in_range(changed, 0, PIXELS / 1000);
        }
    }
}

static void coarser_levels_are_drawn_from_farther_away(void **state)
{
    pk_job *job = *state;
    const char *path = shared_path(job, "corpus/models/cesium_man/CesiumMan.glb");
    const char *const microcodes[] = {"f3dex", "f3dex2", "f3dex3"};
    for (size_t i = 0; i < PK_COUNT(microcodes); i++) {
        assert_command_succeeded(run_command(
            job, "polykiln build '%s' -t n64 --lods 3 --effort fast --microcode %s -o m.bin", path,
            microcodes[i]));
        pk_n64_block block;
        assert_true(pk_n64_validate(job, read_file(job, scratch_path(job, "m.bin")).bytes, &block));
        pk_n64_triangle_counts close = play(job, &block, look(&block, 0, 1.5f));
        pk_n64_triangle_counts far = play(job, &block, look(&block, 0, 60));
        assert_true(close.drawn + close.culled + close.off_screen >= 4672);
        assert_in_range(far.drawn + far.culled + far.off_screen, 4672 / 5, 4672 / 3);
    }
    assert_contains(
        run_command(job, "polykiln build '%s' -t n64 --lods 3 --microcode f3d -o m.bin", path)
            .errors,
        "F3D cannot branch on depth");
}

static void note_depth(void *context, const pk_n64_state *state, const pk_n64_triangle *triangle)
{
    (void)state;
    int *last_reach = context, reach = abs(triangle->corners[0]->vertex.x);
    assert_true(reach >= *last_reach);
    *last_reach = reach;
}

static void translucent_shells_are_drawn_from_the_inside_out(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    pk_material glass = pk_default_material("glass");
    glass.alpha_mode = PK_ALPHA_BLEND;
    glass.color.a = 0.5f;
    add_material(job, scene, glass);
    const float sizes[] = {3, 1, 2};
    for (size_t i = 0; i < PK_COUNT(sizes); i++)
        add_box(scene, 0,
                (pk_bounds){{-sizes[i], -sizes[i], -sizes[i]}, {sizes[i], sizes[i], sizes[i]}});
    pk_options options = pk_default_options();
    pk_n64_block block = compile(job, scene, &options);
    int reach = 0;
    pk_n64_decode(job, &block, PK_N64_DRAW_ALL, &(pk_n64_visitor){&reach, NULL, note_depth});
    assert_int_equal(reach, 3 * (int)block.header.units_per_metre);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(every_microcode_skips_chunks_and_loses_no_triangle),
                                       TEST(coarser_levels_are_drawn_from_farther_away),
                                       TEST(translucent_shells_are_drawn_from_the_inside_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
