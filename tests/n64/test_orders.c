/* Models with no z-buffer, against the same models with one. */
#include "n64/format/decode.h"
#include "n64/render/recording.h"
#include "n64/render/renderer.h"
#include "passes/rays.h"
#include "support/n64_replay.h"
#include "support/scenes.h"
#include "support/support.h"

enum { PIXELS = PK_N64_WIDTH * PK_N64_HEIGHT };

static pk_n64_block compile_for(pk_job *job, const pk_scene *scene, pk_options options,
                                bool no_zbuffer, pk_tree *choices)
{
    options.no_zbuffer = no_zbuffer;
    return compile_n64_block(job, scene, options, choices);
}

static pk_n64_block compile(pk_job *job, const pk_scene *scene, bool no_zbuffer, pk_tree *choices)
{
    return compile_for(job, scene, pk_default_options(), no_zbuffer, choices);
}

static double reported(const pk_tree *choices, const char *key)
{
    return pk_find_child(pk_find_child(choices, "draw_orders"), key)->number;
}

/* Unlit, and each in a colour of its own. */
static pk_scene *boxes(pk_job *job, const pk_bounds *bounds, uint32_t count)
{
    pk_scene *scene = empty_scene(job);
    for (uint32_t i = 0; i < count; i++) {
        pk_material material = pk_default_material("box");
        material.lit = false;
        material.color = (pk_color){(float)(~i & 1), (float)(~i >> 1 & 1), (float)(~i >> 2 & 1), 1};
        add_box(scene, add_material(job, scene, material), bounds[i]);
    }
    return scene;
}

/* An edge's pixel goes to whichever face is drawn last, so a neighbour's colour will do. */
static bool is_near(const pk_rgba *picture, int pixel, pk_rgba color)
{
    for (int i = 0; i < 9; i++) {
        int other = pk_clamp(pixel + (i / 3 - 1) * PK_N64_WIDTH + i % 3 - 1, 0, PIXELS - 1);
        if (pk_pack_rgba(picture[other]) == pk_pack_rgba(color))
            return true;
    }
    return false;
}

static double wrong_percent(pk_job *job, const pk_n64_block blocks[2], pk_random *random)
{
    pk_rgba *right = PK_NEW(&job->arena, pk_rgba, PIXELS),
            *ours = PK_NEW(&job->arena, pk_rgba, PIXELS);
    double drawn = 0, wrong = 0;
    for (int i = 0; i < 24; i++) {
        pk_view view = PK_DEFAULT_VIEW;
        view.yaw_degrees = pk_random_between(random, 0, 360);
        view.pitch_degrees = pk_random_between(random, -90, 90);
        pk_camera camera = pk_n64_camera(blocks, &view);
        for (int side = 0; side < 2; side++)
            assert_true(pk_n64_draw(job, &blocks[side], &camera, &view,
                                    (pk_pixels){PK_N64_WIDTH, PK_N64_HEIGHT, side ? ours : right}));
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            drawn += pk_pack_rgba(right[pixel]) != pk_pack_rgba(right[0]);
            wrong += pk_pack_rgba(right[pixel]) != pk_pack_rgba(ours[pixel]) &&
                     !is_near(right, pixel, ours[pixel]);
        }
    }
    return 100 * wrong / drawn;
}

static void boxes_that_cross_look_as_with_a_z_buffer(void **state)
{
    pk_job *job = *state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        pk_random random = {seed};
        pk_bounds bounds[4];
        for (int i = 0; i < 4; i++) {
            pk_vec3 centre = pk_random_direction(&random, (pk_vec3){0});
            pk_vec3 half = {pk_random_between(&random, 0.3f, 1),
                            pk_random_between(&random, 0.3f, 1), 0.6f};
            bounds[i] = (pk_bounds){pk_subtract(centre, half), pk_add(centre, half)};
        }
        pk_scene *scene = boxes(job, bounds, 4);
        pk_options options = pk_default_options();
        options.microcode = (pk_microcode)seed;
        pk_tree *choices = pk_make_tree(&job->arena);
        pk_n64_block blocks[2] = {compile_for(job, scene, options, false, choices),
                                  compile_for(job, scene, options, true, choices)};
        assert_near(wrong_percent(job, blocks, &random), 0, 0.25);
        assert_near(reported(choices, "wrong_pixels_percent"), 0, 0.25);

        /* The report is a bound, as it counts wrong faces of the right colour too. */
        blocks[1].table.view_lists = NULL;
        double fixed = reported(choices, "wrong_pixels_close_by_percent");
        assert_true(wrong_percent(job, blocks, &random) < 0.25 + 1.5 * fixed);
    }
}

static void a_convex_model_is_right_in_any_order_and_touches_no_depth(void **state)
{
    pk_job *job = *state;
    pk_tree *choices = pk_make_tree(&job->arena);
    pk_bounds nested[] = {{{-2, -2, -2}, {2, 2, 2}}, {{-1, -1, -1}, {1, 1, 1}}};
    pk_scene *scene = boxes(job, nested, 2);
    scene->materials.items[0].two_sided = true;
    pk_n64_block block = compile(job, scene, true, choices);
    assert_near(reported(choices, "wrong_pixels_close_by_percent"), 0, 0.01);
    assert_near(reported(choices, "unseen_sides_dropped"), 12 + 12, 0);

    pk_rdp_counts counts = {0};
    pk_n64_recording recording = {.arena = &job->arena, .counts = &counts};
    pk_camera camera = pk_n64_camera(&block, &PK_DEFAULT_VIEW);
    assert_true(pk_n64_record(job, &block, &camera, &PK_DEFAULT_VIEW, &recording));
    pk_rdp_frame frame = pk_n64_rdp_frame(&block, &recording);
    assert_true(pk_rdp_draw(job, &frame));
    assert_true(counts.pixels[0][0][PK_RDP_NO_DEPTH] > PIXELS / 10);
    counts.pixels[0][0][PK_RDP_NO_DEPTH] = 0;
    assert_memory_equal(counts.pixels, (pk_rdp_counts){0}.pixels, sizeof counts.pixels);
    assert_int_equal(pk_n64_order_for_eye(block.bytes.data, (float[3]){0}), 0);
}

static void a_convex_model_has_one_list_and_hardly_grows(void **state)
{
    pk_job *job = *state;
    pk_tree *choices = pk_make_tree(&job->arena);
    pk_scene *scene = boxes(job, &(pk_bounds){{0, 0, 0}, {1, 2, 3}}, 1);
    pk_n64_block plain = compile(job, scene, false, choices),
                 painted = compile(job, scene, true, choices);
    assert_near(reported(choices, "orders"), 1, 0);
    assert_true(painted.bytes.size <= plain.bytes.size + 4 * PK_GFX_BYTES);
    assert_int_equal(pk_n64_order_for_eye(painted.bytes.data, (float[3]){1e6f}), 0);
}

/* The panes have one colour, so the z-buffer's fixed order of them is right too. */
static void glass_is_drawn_after_what_shows_through_it(void **state)
{
    pk_job *job = *state;
    pk_bounds row[] = {
        {{-1, -1, -1}, {1, 1, 1}}, {{-2, -2, 2}, {2, 2, 2.2f}}, {{-2, -2, -2.2f}, {2, 2, -2}}};
    pk_scene *scene = boxes(job, row, 3);
    for (int i = 1; i < 3; i++) {
        scene->materials.items[i].alpha_mode = PK_ALPHA_BLEND;
        scene->materials.items[i].color = (pk_color){0, 0, 1, 0.5f};
    }
    pk_tree *choices = pk_make_tree(&job->arena);
    pk_n64_block blocks[2] = {compile(job, scene, false, choices),
                              compile(job, scene, true, choices)};
    assert_near(wrong_percent(job, blocks, &(pk_random){5}), 0, 0.25);
}

/* Letters have flat and smooth faces, so a cluster's two groups use each other's vertices. */
static void text_looks_alike_in_every_microcode_with_flat_faces_shared(void **state)
{
    pk_job *job = *state;
    static const char *const microcodes[] = {"f3d", "f3dex2", "f3dex3"};
    for (size_t i = 0; i < PK_COUNT(microcodes); i++) {
        pk_n64_block blocks[2];
        for (int side = 0; side < 2; side++) {
            assert_command_succeeded(run_command(
                job, "polykiln build --text Bog -t n64 --antialias none --microcode %s %s -o m.bin",
                microcodes[i], side ? "--no-zbuffer --share-flat" : ""));
            assert_true(pk_n64_validate(job, read_file(job, scratch_path(job, "m.bin")).bytes,
                                        &blocks[side]));
        }
        assert_near(wrong_percent(job, blocks, &(pk_random){i}), 0, 0.25);
    }
}

static void a_cell_holds_its_own_directions(void **state)
{
    (void)state;
    for (int cell = 0; cell < PK_VIEW_CELL_COUNT; cell++) {
        float offset[3];
        pk_view_cell_direction(cell, 0.1f, 0.9f, offset);
        assert_int_equal(pk_view_cell(offset), cell);
    }
    assert_int_equal(pk_view_cell((float[]){-0.9f, 0.1f, -1}), 16 * 5 + 4 * 0 + 2);
}

static void a_damaged_order_is_refused(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = boxes(job, (pk_bounds[]){{{0, 0, 0}, {1, 1, 1}}, {{2, 0, 0}, {3, 1, 1}}}, 2);
    pk_n64_block block = compile(job, scene, true, pk_make_tree(&job->arena));
    uint8_t *bytes = PK_COPY(&job->arena, block.bytes.data, block.bytes.size);
    pk_write32(bytes + pk_find_section(&block.header, PK_N64_ORDERS)->offset + 40, 4);
    assert_false(pk_n64_validate(job, (pk_bytes){bytes, block.bytes.size}, &block));
    assert_failed_with(job, "a draw order does not start at a command");
}

static void orders_are_the_same_on_any_processor_and_refuse_bones(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(
        run_command(job,
                    "n=0; for set in baseline avx2 avx512; do n=$((n + 1)); POLYKILN_THREADS=$n "
                    "POLYKILN_SIMD=$set "
                    "polykiln build '%s' -t n64 --no-zbuffer --share-flat -o $n.bin || exit; done; "
                    "cmp 1.bin 2.bin && cmp 1.bin 3.bin",
                    source_path(job, "examples/logo.glb")));
    assert_contains(run_command(job, "polykiln build '%s' -t n64 --no-zbuffer -o a.bin",
                                source_path(job, "examples/character.glb"))
                        .errors,
                    "add --static");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(boxes_that_cross_look_as_with_a_z_buffer),
        TEST(a_convex_model_is_right_in_any_order_and_touches_no_depth),
        TEST(a_convex_model_has_one_list_and_hardly_grows),
        TEST(glass_is_drawn_after_what_shows_through_it),
        TEST(text_looks_alike_in_every_microcode_with_flat_faces_shared),
        TEST(a_cell_holds_its_own_directions),
        TEST(a_damaged_order_is_refused),
        TEST(orders_are_the_same_on_any_processor_and_refuse_bones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
