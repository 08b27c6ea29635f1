/* Our player against mupen64plus's reading of the same lists, through the same matrices. */
#include "emulator/mupen64plus.h"

#include "n64/format/decode.h"
#include "n64/render/renderer.h"

enum { PIXEL_COUNT = SHOT_WIDTH * SHOT_HEIGHT };

static pk_pixels draw_in_player(pk_job *job, pk_bytes bytes, const shot_camera *shot, pk_show show)
{
    pk_camera camera;
    pk_mat4 projection = shot_projection();
    for (int i = 0; i < 16; i++) {
        camera.projection[i % 4][i / 4] = projection.m[i];
        if (i % 4 < 3)
            camera.model_view[i % 4][i / 4] = shot->view.m[i];
    }
    pk_pixels picture = {SHOT_WIDTH, SHOT_HEIGHT, PK_NEW(&job->arena, pk_rgba, PIXEL_COUNT)};
    pk_view view = PK_DEFAULT_VIEW;
    view.show = show;
    pk_n64_block block;
    if (pk_n64_validate(job, bytes, &block))
        pk_n64_draw(job, &block, &camera, &view, picture);
    assert_job_succeeded(job);
    return picture;
}

static bool is_drawn(pk_pixels picture, int pixel)
{
    return color_distance(picture.rgba[pixel], picture.rgba[0]) > 0;
}

/* The RDP draws every pixel that a triangle touches, and the plug-in those whose centre it holds,
 * as the picture of the batches does. */
static double overlap(pk_job *job, const char *path, const char *options)
{
    assert_command_succeeded(
        run_command(job, "polykiln build '%s' -t n64 --static -o model.bin %s", path, options));
    pk_bytes block = read_file(job, scratch_path(job, "model.bin")).bytes;
    shot_camera camera = frame_block(job, block, -30, 20);
    pk_pixels theirs = draw_in_mupen64plus(job, block, PK_N64_DRAW_ALL, &camera);
    pk_pixels ours = draw_in_player(job, block, &camera, PK_SHOW_PICTURE);
    pk_pixels centres = draw_in_player(job, block, &camera, PK_SHOW_BATCHES);
    int both = 0, either = 0;
    for (int i = 0; i < PIXEL_COUNT; i++) {
        bool in_ours = is_drawn(ours, i) && is_drawn(centres, i);
        bool in_theirs = color_distance(theirs.rgba[i], SHOT_BACKGROUND) > 3;
        both += in_ours && in_theirs;
        either += in_ours || in_theirs;
    }
    assert_in_range(either, 1000, PIXEL_COUNT / 2);
    return (double)both / either;
}

/* The plug-in blurs small cut-outs where the RDP cuts them, so the tree's leaves are whole. */
static void silhouettes_overlap_on_every_corpus_model(void **state)
{
    write_scratch_text(*state, "whole.json", "{\"materials\": {\"*\": {\"alpha\": \"opaque\"}}}");
    double least = 1;
    for (int i = 0; i < CORPUS_MODEL_COUNT; i++) {
        const char *options = strcmp(corpus_models[i].name, "tree") ? "" : "--settings whole.json";
        double share = overlap(*state, shared_path(*state, corpus_models[i].path), options);
        print_message("%s: %.1f%%\n", corpus_models[i].name, 100 * share);
        least = fmin(least, share);
    }
    assert_true(least >= 0.97);
}

static void copies_of_a_part_land_where_the_player_puts_them(void **state)
{
    const char *dungeon = shared_path(*state, "corpus/models/dungeon/scene.glb");
    assert_true(overlap(*state, dungeon, "--parts") >= 0.97);
}

static void a_model_with_depth_branches_is_drawn_whole(void **state)
{
    const char *path = shared_path(*state, "corpus/models/spot/spot.obj");
    assert_true(overlap(*state, path, "--lods 3 --chunks always") >= 0.97);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(silhouettes_overlap_on_every_corpus_model),
                                       TEST(copies_of_a_part_land_where_the_player_puts_them),
                                       TEST(a_model_with_depth_branches_is_drawn_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
