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
static double overlap_of_blocks(pk_job *job, pk_bytes block, pk_bytes played)
{
    shot_camera camera = frame_block(job, block, -30, 20);
    pk_pixels theirs = draw_in_mupen64plus(job, block, PK_N64_DRAW_ALL, &camera);
    pk_pixels ours = draw_in_player(job, played, &camera, PK_SHOW_PICTURE);
    pk_pixels centres = draw_in_player(job, played, &camera, PK_SHOW_BATCHES);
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

static pk_bytes build(pk_job *job, const char *path, const char *options)
{
    assert_command_succeeded(
        run_command(job, "polykiln build '%s' -t n64 --static -o model.bin %s", path, options));
    return read_file(job, scratch_path(job, "model.bin")).bytes;
}

static double overlap(pk_job *job, const char *path, const char *options)
{
    pk_bytes block = build(job, path, options);
    return overlap_of_blocks(job, block, block);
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

/* A copy of the block in which no vertex is near enough for the first `count` depth branches. */
static pk_bytes pass_branches(pk_job *job, pk_bytes bytes, int count)
{
    pk_n64_block block;
    assert_true(pk_n64_validate(job, bytes, &block));
    uint8_t *copy = PK_COPY(&job->arena, bytes.data, bytes.size);
    for (uint8_t *at = copy + block.commands.offset; count > 0; at += PK_GFX_BYTES) {
        pk_n64_command command = {.word = pk_load_gfx(at)};
        pk_n64_parse(pk_n64_dialect_of(&block.table), &command);
        if (command.operation == PK_N64_DEPTH_BRANCH) {
            pk_write32(at + sizeof(uint32_t), 0);
            count--;
        }
    }
    return (pk_bytes){copy, bytes.size};
}

/* The plug-in compares a depth of at most 1 with the whole of the 16.16 word, so it takes every
 * branch but one whose word is 0. That shows the way to each level, but not at what depth. */
static void the_branches_lead_to_the_coarser_levels(void **state)
{
    pk_job *job = *state;
    const char *path = shared_path(job, "corpus/models/fox/Fox.glb");
    pk_bytes block = build(job, path, "--lods 5");
    for (int level = 3; level <= 4; level++) {
        pk_bytes passing = pass_branches(job, block, level);
        assert_true(overlap_of_blocks(job, passing, passing) >= 0.97);
    }
    assert_true(overlap_of_blocks(job, pass_branches(job, block, 4), pass_branches(job, block, 3)) <
                0.9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(silhouettes_overlap_on_every_corpus_model),
                                       TEST(copies_of_a_part_land_where_the_player_puts_them),
                                       TEST(a_model_with_depth_branches_is_drawn_whole),
                                       TEST(the_branches_lead_to_the_coarser_levels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
