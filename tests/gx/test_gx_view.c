/* The runtime with a projection, against the same block drawn without one. */
#include "gx/render/preview.h"
#include "support/gx_scenes.h"
#include "support/pictures.h"
#include "support/support.h"

static pk_renderer open_model(pk_job *job, const char *path, const char *options)
{
    assert_command_succeeded(run_command(job,
                                         "polykiln build '%s' -t wii --effort fast %s -o m.bin",
                                         shared_path(job, path), options));
    pk_renderer renderer;
    assert_true(
        pk_gx_open_renderer(job, read_file(job, scratch_path(job, "m.bin")).bytes, &renderer));
    return renderer;
}

static double vertex_ms(pk_job *job, const pk_renderer *renderer, float zoom)
{
    pk_view view = PK_DEFAULT_VIEW;
    view.zoom = zoom;
    pk_frame_cost cost;
    assert_true(renderer->estimate(job, renderer->model, &view, &cost, NULL));
    return cost.stage_ms[0];
}

static void show_everything(const pk_gx_model *model, const void *view)
{
    pk_camera camera;
    pk_aim_camera(&camera, model->bounds_min, model->bounds_max, view);
    for (int column = 2; column < 4; column++)
        camera.projection[2][column] =
            (camera.projection[2][column] - camera.projection[3][column]) / 2;
    GX_LoadProjectionMtx(camera.projection, GX_PERSPECTIVE);
    pk_gx_lighting lighting;
    pk_gx_use_model_lights(&lighting, model, camera.model_view);
    pk_gx_draw(model, camera.model_view, &lighting);
}

static void skipping_chunks_saves_vertices_and_changes_no_pixel(void **state)
{
    pk_job *job = *state;
    pk_renderer level = open_model(job, "corpus/models/floatland/platformer.glb", "");
    pk_pixels culled = blank_gx_picture(job), whole = blank_gx_picture(job);
    for (int turn = 0; turn < 6; turn++) {
        pk_view view = {61 * (float)turn, 12 * (float)turn, 3 + (float)turn, .clip = PK_NO_CLIP};
        assert_true(level.draw(job, level.model, &view, culled));
        assert_true(
            pk_gx_render_scene(job, level.model, show_everything, &view, PK_SHOW_PICTURE, whole));
        assert_same_pixels(culled, whole, "floatland");
    }
    assert_true(vertex_ms(job, &level, 12) < vertex_ms(job, &level, 1) / 2);
}

static void a_small_character_is_drawn_from_a_coarser_level(void **state)
{
    pk_job *job = *state;
    const char *path = "corpus/models/cesium_man/CesiumMan.glb";
    pk_renderer plain = open_model(job, path, ""), levels = open_model(job, path, "--lods 4");
    double all_ms = vertex_ms(job, &plain, 1);
    assert_near(vertex_ms(job, &levels, 20), all_ms, all_ms / 20);
    assert_true(vertex_ms(job, &levels, 0.1f) < all_ms / 3);
    assert_true(vertex_ms(job, &levels, 0.1f) > all_ms / 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(skipping_chunks_saves_vertices_and_changes_no_pixel),
                                       TEST(a_small_character_is_drawn_from_a_coarser_level)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
