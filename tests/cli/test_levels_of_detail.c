/* --lods, judged by what the previews draw. */
#include "driver/driver.h"
#include "n64/format/decode.h"
#include "n64/render/recording.h"
#include "support/support.h"

static pk_file build(pk_job *job, const char *model, const char *options)
{
    const char *path = shared_path(job, pk_format(&job->arena, "corpus/models/%s", model));
    assert_command_succeeded(
        run_command(job, "polykiln build '%s' --effort fast %s -o a.bin", path, options));
    return read_file(job, scratch_path(job, "a.bin"));
}

static uint32_t count_triangles(pk_job *job, const pk_n64_block *block, const pk_camera *camera)
{
    pk_n64_recording recording = {.arena = &job->arena};
    assert_true(pk_n64_record(job, block, camera, &PK_DEFAULT_VIEW, &recording));
    pk_n64_triangle_counts counts = recording.player.triangles;
    return counts.drawn + counts.culled + counts.off_screen;
}

/* The default game of --lods, as far off as makes the model as large as the view does. */
static pk_camera game_camera(const pk_n64_block *block, pk_view view)
{
    const float game_focal = 1 / tanf(pk_radians(30));
    pk_camera camera = pk_camera_for(block->header.bounds, &view);
    float longer_by = camera.projection[1][1] / game_focal;
    float distance = (camera.near + camera.far) / 2 / longer_by;
    camera.near = 0.25f * block->header.units_per_metre;
    camera.far = 100 * block->header.units_per_metre;
    view.zoom /= longer_by;
    pk_vec3 centre = pk_centre(block->header.bounds);
    pk_place_camera(&camera, (float[]){centre.x, centre.y, centre.z}, distance, &view);
    return camera;
}

static void the_n64_preview_shows_the_level_that_a_game_would_at_that_size(void **state)
{
    pk_job *job = *state;
    pk_n64_block block;
    assert_true(pk_n64_validate(job, build(job, "spot/spot.obj", "-t n64 --lods 5").bytes, &block));
    pk_view view = PK_DEFAULT_VIEW;
    uint32_t count = 5856, changes = 0;
    for (int step = 0; step < 12; step++) {
        view.zoom = 2 * powf(0.7f, (float)step);
        pk_camera preview = pk_n64_camera(&block, &view), game = game_camera(&block, view);
        uint32_t shown = count_triangles(job, &block, &preview);
        /* From nearer, clipping adds triangles. */
        if (view.zoom < 1)
            assert_int_equal(shown, count_triangles(job, &block, &game));
        changes += shown < count / 2;
        count = shown;
    }
    assert_in_range(changes, 3, 4);
}

static double vertex_ms(pk_job *job, pk_file file, float zoom)
{
    pk_renderer renderer;
    pk_frame_cost cost = {0};
    pk_view view = PK_DEFAULT_VIEW;
    view.zoom = zoom;
    assert_true(pk_recognise(file)->open_renderer(job, file.bytes, &renderer));
    assert_true(renderer.estimate(job, renderer.model, &view, &cost, NULL));
    return cost.stage_ms[0];
}

static void each_part_has_its_own_levels(void **state)
{
    pk_job *job = *state;
    const char *const targets[] = {"n64", "gamecube"}, *model = "knight/Knight.glb";
    for (size_t i = 0; i < PK_COUNT(targets); i++) {
        const char *options = pk_format(&job->arena, "-t %s --clips Idle --parts", targets[i]);
        pk_file whole = build(job, model, options);
        pk_file levels = build(job, model, pk_format(&job->arena, "%s --lods 3", options));
        assert_near(vertex_ms(job, levels, 4) / vertex_ms(job, whole, 4), 1, 0.1);
        assert_near(vertex_ms(job, levels, 0.05f) / vertex_ms(job, whole, 0.05f), 0.25, 0.1);
    }
}

static void levels_that_lie_beyond_the_far_plane_get_a_note(void **state)
{
    command_result result =
        run_command(*state, "polykiln build '%s' -t n64 --static --lods 2 -o a.bin",
                    shared_path(*state, "corpus/models/fox/Fox.glb"));
    assert_command_succeeded(result);
    assert_contains(result.errors, "beyond --lod-far");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_n64_preview_shows_the_level_that_a_game_would_at_that_size),
        TEST(each_part_has_its_own_levels),
        TEST(levels_that_lie_beyond_the_far_plane_get_a_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
