/* The GX preview against Dolphin's software renderer, on the same GX calls. */
#include "gx/format/model_format.h"
#include "runtime/gx/bare/show.h"
#include "support/dolphin.h"
#include "support/gx_scenes.h"
#include "support/gx_square.h"
#include "support/pictures.h"

#include <stdio.h>

enum { TOLERANCE = 2, SCENE_COUNT = 24 };

static const pk_rgba background = PK_BACKGROUND;

/* Our pictures, in the order of the frames of the log. */
typedef struct comparison {
    dolphin_frames ours;
    PK_LIST(const char *) names;
} comparison;

/* Of the pixels that either drew. */
static double percent_alike(pk_pixels ours, pk_pixels theirs)
{
    int drawn = 0, alike = 0;
    for (int i = 0; i < ours.width * ours.height; i++) {
        if (color_distance(ours.rgba[i], background) ||
            color_distance(theirs.rgba[i], background)) {
            drawn++;
            alike += color_distance(ours.rgba[i], theirs.rgba[i]) <= TOLERANCE;
        }
    }
    assert_true(drawn > 2000);
    return 100.0 * alike / drawn;
}

static pk_pixels add_picture(pk_job *job, comparison *pairs, const char *name)
{
    pk_pixels picture = blank_gx_picture(job);
    PK_PUSH(&job->arena, &pairs->ours, picture);
    PK_PUSH(&job->arena, &pairs->names, name);
    return picture;
}

static void end_frame(pk_dff *dff)
{
    pk_capture_dff_picture(dff, false);
    pk_end_dff_frame(dff);
    pk_gx_reset();
    GX_SetCopyClear((GXColor)PK_BACKGROUND, PK_GX_FAR_DEPTH);
}

static void assert_dolphin_agrees(pk_job *job, pk_dff *dff, const comparison *pairs)
{
    pk_bytes log;
    assert_true(pk_finish_dff(dff, &log));
    dolphin_run run = run_dolphin(job, write_scratch(job, "frames.dff", log),
                                  "-C Graphics.Settings.PNGCompressionLevel=1 "
                                  "-C Graphics.Settings.DumpMipTextures=False");
    dolphin_frames theirs = dolphin_pictures(job, &run);
    assert_int_equal(theirs.count, pairs->ours.count);
    double worst = 100;
    for (uint32_t i = 0; i < theirs.count; i++) {
        double percent = percent_alike(pairs->ours.items[i], theirs.items[i]);
        printf("figures: %s %.3f\n", pairs->names.items[i], percent);
        worst = fmin(worst, percent);
    }
    assert_true(worst >= 99.5);
}

static void every_corpus_model_looks_as_in_dolphin(void **state)
{
    pk_job *job = *state;
    const pk_view views[] = {PK_DEFAULT_VIEW, {.yaw_degrees = 200, .pitch_degrees = 35, .zoom = 3}};
    comparison pairs = {0};
    pk_bytes blocks[CORPUS_MODEL_COUNT];
    for (int i = 0; i < CORPUS_MODEL_COUNT; i++) {
        assert_command_succeeded(
            run_command(job, "polykiln build '%s' -t wii --static --effort fast -o model.bin",
                        shared_path(job, corpus_models[i].path)));
        blocks[i] = read_file(job, scratch_path(job, "model.bin")).bytes;
        pk_renderer renderer;
        assert_true(pk_gx_open_renderer(job, blocks[i], &renderer));
        for (size_t view = 0; view < PK_COUNT(views); view++) {
            const char *name =
                pk_format(&job->arena, "%s%s", corpus_models[i].name, view ? "_close" : "");
            renderer.draw(job, renderer.model, &views[view], add_picture(job, &pairs, name));
        }
    }
    assert_job_succeeded(job);

    pk_dff *dff = pk_begin_dff(job, true, background);
    for (int i = 0; i < CORPUS_MODEL_COUNT; i++) {
        pk_gx_model model;
        pk_gx_load_model_into_dff(job, dff, blocks[i], &model);
        for (size_t view = 0; view < PK_COUNT(views); view++) {
            pk_gx_show_model(&model, &views[view]);
            end_frame(dff);
        }
    }
    assert_dolphin_agrees(job, dff, &pairs);
}

static void random_states_look_as_in_dolphin(void **state)
{
    pk_job *job = *state;
    pk_gx_preview preview = make_texture_memory(job);
    comparison pairs = {0};
    for (int seed = 0; seed < SCENE_COUNT; seed++)
        pk_gx_render_scene(job, &preview, draw_random_scene, &(random_scene){&preview.memory, seed},
                           PK_SHOW_PICTURE,
                           add_picture(job, &pairs, pk_format(&job->arena, "seed_%d", seed)));
    assert_job_succeeded(job);

    pk_dff *dff = pk_begin_dff(job, false, background);
    pk_load_into_dff(dff, preview.memory.bytes);
    for (int seed = 0; seed < SCENE_COUNT; seed++) {
        draw_random_scene(NULL, &(random_scene){&preview.memory, seed});
        end_frame(dff);
    }
    assert_dolphin_agrees(job, dff, &pairs);
}

/* Under an environment map, each vertex names a texture matrix as well as its position's. */
static void a_pose_under_an_environment_map_looks_as_in_dolphin(void **state)
{
    pk_job *job = *state;
    write_halves(job, "sky.png", (pk_rgba){200, 0, 0, 255}, (pk_rgba){0, 200, 0, 255});
    write_scratch_text(
        job, "shiny.json",
        "{\"materials\": {\"*\": {\"environment_map\": \"sky.png\", \"texture\": \"sky.png\"}}}");
    assert_command_succeeded(
        run_command(job, "polykiln build '%s' -t wii --settings shiny.json -o model.bin",
                    source_path(job, "examples/character.glb")));
    pk_bytes block = read_file(job, scratch_path(job, "model.bin")).bytes;
    const pk_view view = {.yaw_degrees = 60, .zoom = 1.5f, .clip = 1, .time_seconds = 0.2f};
    comparison pairs = {0};
    pk_renderer renderer;
    assert_true(pk_gx_open_renderer(job, block, &renderer));
    assert_true(renderer.draw(job, renderer.model, &view, add_picture(job, &pairs, "posed")));

    const pk_gx_preview *preview = renderer.model;
    pk_dff *dff = pk_begin_dff(job, true, background);
    pk_gx_model model;
    pk_gx_load_model_into_dff(job, dff, block, &model);
    pk_gx_set_pose(&model, pk_pose_for_view(&job->arena, &preview->block.animation, &view));
    pk_gx_show_model(&model, &view);
    end_frame(dff);
    assert_dolphin_agrees(job, dff, &pairs);
}

/* Most of the cake's slices are copies of one. */
static void parts_and_live_materials_look_as_in_dolphin(void **state)
{
    pk_job *job = *state;
    write_halves(job, "icing.png", (pk_rgba){200, 0, 0, 255}, (pk_rgba){0, 200, 0, 255});
    write_scratch_text(job, "live.json",
                       "{\"materials\": {\"*\": {\"texture\": \"icing.png\", \"wrap\": "
                       "\"repeat\", \"scroll\": true, \"recolor\": true}}}");
    assert_command_succeeded(
        run_command(job, "polykiln build '%s' -t wii --parts --settings live.json -o model.bin",
                    shared_path(job, "corpus/models/cake/cakeBirthday.glb")));
    pk_bytes block = read_file(job, scratch_path(job, "model.bin")).bytes;
    int count = pk_live_material_count(block.data);
    pk_live_material *live = PK_NEW(&job->arena, pk_live_material, count);
    for (int i = 0; i < count; i++)
        live[i] = (pk_live_material){{0.3f, 0.6f}, {255, (uint8_t)(255 - 40 * i), 128, 255}};
    bool *hidden = PK_NEW(&job->arena, bool, pk_part_count(block.data));
    hidden[2] = true;
    pk_view view = PK_DEFAULT_VIEW;
    view.live_materials = live;
    view.hidden_parts = hidden;
    comparison pairs = {0};
    pk_renderer renderer;
    assert_true(pk_gx_open_renderer(job, block, &renderer));
    assert_true(renderer.draw(job, renderer.model, &view, add_picture(job, &pairs, "parts")));

    pk_dff *dff = pk_begin_dff(job, true, background);
    pk_gx_model model;
    pk_gx_load_model_into_dff(job, dff, block, &model);
    pk_gx_set_live_materials(&model, live);
    pk_gx_set_hidden_parts(&model, hidden);
    pk_gx_show_model(&model, &view);
    end_frame(dff);
    assert_dolphin_agrees(job, dff, &pairs);
}

static void compare_built_model(pk_job *job, const char *name)
{
    pk_bytes block = read_file(job, scratch_path(job, "model.bin")).bytes;
    pk_renderer renderer;
    comparison pairs = {0};
    assert_true(pk_gx_open_renderer(job, block, &renderer));
    assert_true(
        renderer.draw(job, renderer.model, &PK_DEFAULT_VIEW, add_picture(job, &pairs, name)));

    pk_dff *dff = pk_begin_dff(job, true, background);
    pk_gx_model model;
    pk_gx_load_model_into_dff(job, dff, block, &model);
    pk_gx_show_model(&model, &PK_DEFAULT_VIEW);
    end_frame(dff);
    assert_dolphin_agrees(job, dff, &pairs);
}

static void a_coarse_level_of_a_skinned_model_looks_as_in_dolphin(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(
        run_command(job, "polykiln build '%s' -t wii --lods 3 --lod-error 50 -o model.bin",
                    shared_path(job, "corpus/models/cesium_man/CesiumMan.glb")));
    compare_built_model(job, "coarse");
}

static void a_model_with_no_z_buffer_looks_as_in_dolphin(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(run_command(job,
                                         "polykiln build '%s' -t wii --no-zbuffer -o model.bin",
                                         source_path(job, "examples/vehicle.glb")));
    compare_built_model(job, "ordered");
}

/* Dolphin draws the calls that the runtime leaves, and the preview draws the whole level. */
static void a_culled_level_looks_whole_in_dolphin(void **state)
{
    pk_job *job = *state;
    const pk_view view = {.yaw_degrees = 120, .pitch_degrees = 25, .zoom = 8, .clip = PK_NO_CLIP};
    pk_bytes blocks[2];
    pk_renderer renderers[2];
    pk_frame_cost costs[2];
    for (int is_plain = 0; is_plain < 2; is_plain++) {
        assert_command_succeeded(run_command(
            job, "polykiln build '%s' -t wii --effort fast %s -o model.bin",
            shared_path(job, "corpus/models/floatland/platformer.glb"), is_plain ? "--plain" : ""));
        blocks[is_plain] = read_file(job, scratch_path(job, "model.bin")).bytes;
        pk_renderer *renderer = &renderers[is_plain];
        assert_true(pk_gx_open_renderer(job, blocks[is_plain], renderer));
        assert_true(renderer->estimate(job, renderer->model, &view, &costs[is_plain], NULL));
    }
    assert_true(costs[0].stage_ms[0] < 0.75 * costs[1].stage_ms[0]);
    comparison pairs = {0};
    assert_true(
        renderers[1].draw(job, renderers[1].model, &view, add_picture(job, &pairs, "culled")));

    pk_dff *dff = pk_begin_dff(job, true, background);
    pk_gx_model model;
    pk_gx_load_model_into_dff(job, dff, blocks[0], &model);
    pk_gx_show_model(&model, &view);
    end_frame(dff);
    assert_dolphin_agrees(job, dff, &pairs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_coarse_level_of_a_skinned_model_looks_as_in_dolphin),
        TEST(a_model_with_no_z_buffer_looks_as_in_dolphin),
        TEST(a_culled_level_looks_whole_in_dolphin),
        TEST(every_corpus_model_looks_as_in_dolphin),
        TEST(a_pose_under_an_environment_map_looks_as_in_dolphin),
        TEST(random_states_look_as_in_dolphin),
        TEST(parts_and_live_materials_look_as_in_dolphin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
