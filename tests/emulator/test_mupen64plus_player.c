/* Our player against mupen64plus's reading of the same lists, through the same matrices. */
#include "emulator/mupen64plus.h"

#include "n64/compile/compile.h"
#include "n64/format/decode.h"
#include "n64/render/renderer.h"
#include "support/scenes.h"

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

static pk_bytes compile_town(pk_job *job, bool is_plain)
{
    pk_options options = pk_default_options();
    options.is_plain = is_plain;
    pk_bytes block = {0};
    assert_true(pk_n64_compile(job, town_scene(job), &options, &block, pk_make_tree(&job->arena)));
    return block;
}

static void note_box(void *context, const pk_n64_state *state, const pk_n64_command *command)
{
    for (uint32_t slot = 0; command->operation == PK_N64_CULL && slot <= command->cull.last_slot; slot++)
        ((bool *)context)[state->slots[slot].index] = true;
}

/* A copy in which the corners of every box have one X. */
static pk_bytes move_boxes(pk_job *job, const pk_n64_block *block, int16_t x)
{
    uint32_t count = block->vertices.size_bytes / PK_VERTEX_BYTES;
    bool *is_corner = PK_NEW(&job->arena, bool, count);
    pk_n64_decode(job, block, PK_N64_DRAW_ALL, &(pk_n64_visitor){is_corner, note_box});
    uint8_t *bytes = PK_COPY(&job->arena, block->bytes.data, block->bytes.size);
    for (uint32_t i = 0; i < count; i++)
        if (is_corner[i])
            pk_store16(bytes + block->vertices.offset + i * PK_VERTEX_BYTES, (uint16_t)x);
    return (pk_bytes){bytes, block->bytes.size};
}

static int count_differences(pk_pixels a, const pk_pixels *b)
{
    int count = 0;
    for (int i = 0; i < PIXEL_COUNT; i++)
        count += color_distance(a.rgba[i], b ? b->rgba[i] : SHOT_BACKGROUND) > 3;
    return count;
}

/* The camera sees one side of the town. With the boxes moved to the other, it must see nothing. */
static void chunks_are_skipped_just_when_their_boxes_are_out_of_view(void **state)
{
    pk_job *job = *state;
    pk_n64_block town;
    assert_true(pk_n64_validate(job, compile_town(job, false), &town));
    shot_camera camera = frame_block(job, town.bytes, 0, 20);
    camera.view.m[12] += 1400;
    pk_pixels plain = draw_in_mupen64plus(job, compile_town(job, true), PK_N64_DRAW_ALL, &camera);
    int drawn = count_differences(plain, NULL);
    assert_true(drawn > 3000);

    const uint32_t entries[] = {PK_N64_DRAW_ALL, town.table.heading_lists[PK_HEADING_LOWER_Z]};
    for (size_t i = 0; i < PK_COUNT(entries); i++)
        assert_in_range(count_differences(draw_in_mupen64plus(job, town.bytes, entries[i], &camera), &plain), 0, drawn / 1000);
    pk_bytes moved = move_boxes(job, &town, (int16_t)town.header.bounds.max.x);
    assert_int_equal(count_differences(draw_in_mupen64plus(job, moved, PK_N64_DRAW_ALL, &camera), NULL), 0);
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
                                       TEST(chunks_are_skipped_just_when_their_boxes_are_out_of_view),
TEST(a_model_with_depth_branches_is_drawn_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
