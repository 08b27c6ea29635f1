/* Culling, the order of faces and levels of detail, judged by what the player draws. */
#include "n64/format/decode.h"
#include "n64/render/estimate.h"
#include "n64/render/recording.h"
#include "n64/render/renderer.h"
#include "support/n64_replay.h"
#include "support/pictures.h"
#include "support/scenes.h"
#include "support/support.h"

#include <stdlib.h>

static pk_n64_block compile(pk_job *job, const pk_scene *scene, const pk_options *options)
{
    return compile_n64_block(job, scene, *options, pk_make_tree(&job->arena));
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
    pk_pixels picture = blank_picture(job, PK_N64_WIDTH, PK_N64_HEIGHT);
    assert_true(pk_n64_draw(job, block, &camera, &PK_DEFAULT_VIEW, picture));
    return picture;
}

/* But for one in a thousand of the pixels that are drawn. */
static void assert_same_picture(pk_job *job, const pk_n64_block *block, const pk_n64_block *plain,
                                pk_camera camera)
{
    pk_pixels ours = draw(job, block, camera), expected = draw(job, plain, camera);
    int drawn = count_foreground(expected);
    assert_true(drawn > 1000);
    assert_in_range(count_changed(ours, expected, 16), 0, drawn / 1000);
}

static double stage_ms(pk_job *job, const pk_n64_block *block, pk_camera camera, int stage)
{
    pk_frame_cost cost;
    assert_true(pk_n64_estimate(job, block, &camera, &PK_DEFAULT_VIEW, &cost, NULL));
    return cost.stage_ms[stage];
}

static pk_n64_block compile_plainly(pk_job *job, const pk_scene *scene, pk_options options)
{
    options.is_plain = true;
    return compile(job, scene, &options);
}

/* A copy whose offset 0 leads to the list that a game would choose for look()'s camera. */
static pk_n64_block choose_list(pk_job *job, pk_n64_block block, float yaw, float distance_metres)
{
    float distance = distance_metres * block.header.units_per_metre;
    const float eye[3] = {distance * sinf(yaw), 0, distance * cosf(yaw)};
    uint8_t *bytes = PK_COPY(&job->arena, block.bytes.data, block.bytes.size);
    uint32_t list = pk_n64_opaque_list_for_view(bytes, eye, (float[]){-sinf(yaw), 0, -cosf(yaw)});
    pk_store_gfx(bytes, pk_sp_branch_list(pk_n64_dialect_of(&block.table),
                                          pk_segmented(block.table.segment, list)));
    block.bytes.data = bytes;
    return block;
}

static void every_microcode_skips_chunks_and_loses_no_triangle(void **state)
{
    pk_job *job = *state;
    const pk_scene *town = town_scene(job);
    for (int microcode = 0; microcode < PK_MICROCODE_COUNT; microcode++) {
        pk_options options = pk_default_options();
        options.microcode = microcode;
        options.share_flat = microcode == PK_F3DEX;
        pk_n64_block divided = compile(job, town, &options);
        pk_n64_block plain = compile_plainly(job, town, options);
        for (int turn = 0; turn < 6; turn++) {
            pk_camera camera = look(&plain, (float)turn, 0);
            pk_n64_triangle_counts all = play(job, &plain, camera),
                                   few = play(job, &divided, camera);
            assert_int_equal(few.drawn, all.drawn);
            assert_in_range(few.off_screen, 0, all.off_screen / 2);
            assert_same_picture(job, &divided, &plain, camera);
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
        assert_in_range(far.drawn + far.culled + far.off_screen, 4672 / 6, 4672 / 4);
    }
    assert_contains(
        run_command(job, "polykiln build '%s' -t n64 --lods 3 --microcode f3d -o m.bin", path)
            .errors,
        "F3D cannot branch on depth");
}

static void the_list_for_a_heading_writes_fewer_pixels_than_the_opposite_one(void **state)
{
    pk_job *job = *state;
    pk_options options = pk_default_options();
    pk_n64_block town = compile(job, town_scene(job), &options);
    for (int quarter = 0; quarter < 4; quarter++) {
        float yaw = pk_radians(90 * (float)quarter + 40);
        pk_camera camera = look(&town, yaw, 0);
        pk_n64_block chosen = choose_list(job, town, yaw, 0);
        pk_n64_block opposite = choose_list(job, town, yaw + (float)PK_PI, 0);
        assert_int_equal(play(job, &chosen, camera).drawn, play(job, &town, camera).drawn);
        assert_same_picture(job, &chosen, &town, camera);
        assert_true(stage_ms(job, &chosen, camera, PK_STAGE_RDP) <
                    0.95 * stage_ms(job, &opposite, camera, PK_STAGE_RDP));
    }
}

static void a_level_that_is_all_in_view_pays_little_for_its_chunks(void **state)
{
    pk_job *job = *state;
    pk_options options = pk_default_options();
    pk_n64_block town = compile(job, town_scene(job), &options);
    pk_n64_block plain = compile_plainly(job, town_scene(job), options);
    pk_n64_block chosen = choose_list(job, town, 0.5f, 70);
    pk_camera camera = look(&town, 0.5f, 70);
    double plain_ms = stage_ms(job, &plain, camera, PK_STAGE_RSP);
    assert_int_equal(play(job, &chosen, camera).drawn, play(job, &plain, camera).drawn);
    assert_true(stage_ms(job, &town, camera, PK_STAGE_RSP) < 1.06 * plain_ms);
    assert_true(stage_ms(job, &chosen, camera, PK_STAGE_RSP) < 1.02 * plain_ms);
    assert_int_equal(pk_n64_opaque_list_for_view(plain.bytes.data, (float[3]){0}, (float[3]){1}),
                     PK_N64_DRAW_OPAQUE);
}

static void the_corpus_levels_look_the_same_from_inside_for_less_work(void **state)
{
    pk_job *job = *state;
    const char *const cases[][2] = {{"dungeon/scene.glb", ""},
                                    {"dungeon/scene.glb", "--parts"},
                                    {"floatland/platformer.glb", ""}};
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        const char *path =
            shared_path(job, pk_format(&job->arena, "corpus/models/%s", cases[i][0]));
        pk_n64_block blocks[2];
        for (int is_plain = 0; is_plain < 2; is_plain++) {
            assert_command_succeeded(run_command(job, "polykiln build '%s' -t n64 -o m.bin %s %s",
                                                 path, cases[i][1], is_plain ? "--plain" : ""));
            assert_true(pk_n64_validate(job, read_file(job, scratch_path(job, "m.bin")).bytes,
                                        &blocks[is_plain]));
        }
        pk_camera camera = look(blocks, 1, 0);
        camera.model_view[1][3] = -1.6f * blocks->header.units_per_metre;
        assert_same_picture(job, &blocks[0], &blocks[1], camera);
        assert_true(stage_ms(job, &blocks[0], camera, PK_STAGE_RSP) <
                    0.9 * stage_ms(job, &blocks[1], camera, PK_STAGE_RSP));
    }
}

/* A box within a box, of which the inner comes first in the file. */
static pk_scene *make_shells(pk_job *job, float inner_height)
{
    pk_scene *scene = empty_scene(job);
    add_material(job, scene, pk_default_material("paint"));
    add_box(scene, 0, (pk_bounds){{-1.5f, -1.5f, -1.5f}, {1.5f, inner_height, 1.5f}});
    add_box(scene, 0, (pk_bounds){{-3, -3, -3}, {3, 3, 3}});
    return scene;
}

static void what_is_hidden_is_drawn_last_for_no_more_vertices(void **state)
{
    pk_job *job = *state;
    pk_options options = pk_default_options();
    pk_n64_block sorted = compile(job, make_shells(job, 1.5f), &options);
    pk_n64_block plain = compile_plainly(job, make_shells(job, 1.5f), options);
    pk_camera camera = look(&plain, 0.6f, 9);
    assert_int_equal(sorted.vertices.size_bytes, plain.vertices.size_bytes);
    assert_same_picture(job, &sorted, &plain, camera);
    assert_true(stage_ms(job, &sorted, camera, PK_STAGE_RDP) <
                stage_ms(job, &plain, camera, PK_STAGE_RDP) - 0.1);
}

static void note_crossing(void *context, const pk_n64_state *state, const pk_n64_triangle *triangle)
{
    (void)state;
    bool *has_lid = context;
    pk_n64_vertex a = triangle->corners[0]->vertex, b = triangle->corners[1]->vertex,
                  c = triangle->corners[2]->vertex;
    bool is_level = a.y == b.y && a.y == c.y, is_outer = abs(a.x) == abs(a.y) && a.y > 0;
    *has_lid |= is_level && is_outer;
    bool is_chimney = !is_level && pk_max(a.y, pk_max(b.y, c.y)) > 2 * abs(a.x);
    assert_false(is_chimney && *has_lid);
}

static void faces_that_cross_keep_their_order(void **state)
{
    pk_job *job = *state;
    pk_options options = pk_default_options();
    pk_n64_block block = compile(job, make_shells(job, 4), &options);
    bool has_lid = false;
    pk_n64_decode(job, &block, PK_N64_DRAW_ALL, &(pk_n64_visitor){&has_lid, NULL, note_crossing});
    assert_true(has_lid);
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
    const struct CMUnitTest tests[] = {
        TEST(every_microcode_skips_chunks_and_loses_no_triangle),
        TEST(coarser_levels_are_drawn_from_farther_away),
        TEST(the_list_for_a_heading_writes_fewer_pixels_than_the_opposite_one),
        TEST(a_level_that_is_all_in_view_pays_little_for_its_chunks),
        TEST(the_corpus_levels_look_the_same_from_inside_for_less_work),
        TEST(what_is_hidden_is_drawn_last_for_no_more_vertices),
        TEST(faces_that_cross_keep_their_order),
        TEST(translucent_shells_are_drawn_from_the_inside_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
