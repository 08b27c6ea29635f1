/* The GX preview by itself. tests/emulator/test_dolphin_preview.c holds it against Dolphin. */
#include "base/random.h"
#include "gx/render/commands.h"
#include "runtime/gx/bare/context.h"
#include "support/gx_scenes.h"
#include "support/gx_square.h"
#include "support/pictures.h"

static void threads_and_instruction_sets_change_no_pixel(void **state)
{
    pk_job *job = *state;
    pk_instruction_set best = job->instruction_set;
    pk_pixels expected = blank_gx_picture(job), actual = blank_gx_picture(job);
    for (int seed = 0; seed < 4; seed++) {
        for (pk_instruction_set set = PK_BASELINE; set <= best; set++) {
            pk_gx_preview preview = make_texture_memory(job);
            job->instruction_set = set;
            job->thread_count = 1 + 2 * (int)set;
            assert_true(pk_gx_render_scene(job, &preview, draw_random_scene,
                                           &(random_scene){&preview.memory, seed}, PK_SHOW_PICTURE,
                                           set == PK_BASELINE ? expected : actual));
            if (set != PK_BASELINE)
                assert_same_pixels(actual, expected, "a random scene");
        }
    }
}

static int count_drawn(pk_pixels picture, int rows)
{
    int count = 0;
    for (int i = 0; i < picture.width * rows; i++)
        count += pk_pack_rgba(picture.rgba[i]) != pk_pack_rgba((pk_rgba)PK_BACKGROUND);
    return count;
}

static void free_matrices_place_a_square_to_the_pixel_in_every_view(void **state)
{
    pk_job *job = *state;
    pk_renderer renderer;
    pk_bytes block = gx_square_block(job, (gx_square){"'lit': false, 'color': '#80C040'"});
    assert_true(pk_gx_open_renderer(job, block, &renderer));
    /* 100 x 50 pixels, from (200, 330) to (300, 380). */
    pk_camera camera = {{{100, 0, 0, 200}, {0, 50, 0, 100}, {0, 0, 1, 0}},
                        {{2 / 640.0f, 0, 0, -1}, {0, 2 / 480.0f, 0, -1}, {0, 0, -1}, {0, 0, 0, 1}}};
    pk_pixels picture = blank_gx_picture(job);
    assert_true(pk_gx_render(job, renderer.model, &camera, PK_SHOW_PICTURE, picture));
    assert_int_equal(count_drawn(picture, 480), 100 * 50);
    assert_int_equal(pk_pack_rgba(picture.rgba[330 * 640 + 200]), 0x80C040FF);
    assert_int_equal(pk_pack_rgba(picture.rgba[379 * 640 + 299]), 0x80C040FF);
    for (pk_show show = PK_SHOW_WIREFRAME; show <= PK_SHOW_BATCHES; show++) {
        assert_true(pk_gx_render(job, renderer.model, &camera, show, picture));
        assert_in_range(count_drawn(picture, 400), 100 * 50, 101 * 51);
    }
}

static void the_estimate_follows_the_counts_and_the_rates(void **state)
{
    pk_job *job = *state;
    const double clock_khz = 162000;
    const pk_view view = {.zoom = 1};
    pk_renderer renderer;
    assert_true(pk_gx_open_renderer(job, gx_square_block(job, (gx_square){0}), &renderer));
    pk_pixels picture = blank_gx_picture(job);
    assert_true(renderer.draw(job, renderer.model, &view, picture));
    pk_frame_cost frame, material = {0};
    assert_true(renderer.estimate(job, renderer.model, &view, &frame, &material));
    assert_near(frame.stage_ms[0] * clock_khz, 4 * 4, 1e-6);
    /* One stage; quads on the edges and the diagonal are partly empty. */
    double quads = count_drawn(picture, 480) / 4.0;
    assert_in_range(material.stage_ms[1] * clock_khz, quads, quads + 3 * sqrt(quads) + 4);
    assert_near((frame.stage_ms[1] - material.stage_ms[1]) * clock_khz, 640 * 480 / 4.0, 1e-3);

    command_result report = run_command(job, "polykiln info --json square.bin");
    assert_contains(report.output, "\"bottleneck\": \"pixels\"");
    assert_contains(report.output, "\"wii\"");
}

typedef struct odd_state {
    int address, field;
    uint32_t value;
    const char *message;
} odd_state;

static void draw_in_odd_state(const pk_gx_model *model, const void *context)
{
    (void)model;
    const odd_state *odd = context;
    GX_SetTevOrder(GX_TEVSTAGE0, GX_TEXCOORDNULL, GX_TEXMAP_NULL, GX_COLORNULL);
    pk_gx_set_bp(odd->address, odd->field, odd->value);
    GX_Begin(GX_TRIANGLES, GX_VTXFMT0, 0);
}

static void a_state_that_is_not_drawn_is_named(void **state)
{
    pk_job *job = *state;
    static const odd_state states[] = {
        {PK_BP_FOG_MODE, PK_BP_FOG_FUNCTION, 2, "fog (BP register 0xF1 is 0x400000)"},
        {PK_BP_TEV_COLOR, PK_BP_TEV_BIAS, 3, "a stage that compares (BP register 0xC0"},
        {PK_BP_TEV_ORDER, PK_BP_ORDER_SAMPLES, 1, "a texture that the model does not hold"},
        {PK_BP_MODE, PK_BP_TEXGEN_COUNT, 2, "other counts than the XF's"},
        {PK_BP_DEPTH_MODE, PK_BP_DEPTH_FUNCTION, GX_GREATER, "this depth function"},
        {PK_BP_DEPTH_MODE, PK_BP_DEPTH_TESTS, 1, "no position (CP register 0x50"},
    };
    pk_pixels picture = blank_gx_picture(job);
    for (size_t i = 0; i < PK_COUNT(states); i++) {
        assert_false(pk_gx_render_scene(job, &(pk_gx_preview){0}, draw_in_odd_state, &states[i],
                                        PK_SHOW_PICTURE, picture));
        assert_failed_with(job, states[i].message);
    }
}

static void a_command_that_is_not_drawn_is_named(void **state)
{
    pk_job *job = *state;
    static const struct {
        uint8_t bytes[9];
        const char *message;
    } cases[] = {
        {{0, 0xA8}, "command 0xA8, at offset 0x1"},
        {{[8] = PK_GX_LOAD_BP}, "command 0x61 at offset 0x8 is cut off"},
        {{PK_GX_CALL_LIST, 0, 0, 0, 32, 0, 0, 0, 32}, "32 bytes at offset 0x20 leaves the block"},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        assert_false(pk_gx_read_commands(job, (pk_bytes){cases[i].bytes, sizeof cases[i].bytes},
                                         &(pk_gx_memory){0}, &(pk_gx_draw_calls){0}));
        assert_failed_with(job, cases[i].message);
    }
}

static void a_damaged_block_is_drawn_or_refused_with_an_offset(void **state)
{
    pk_job *job = *state;
    write_halves(job, "a.ci4.png", (pk_rgba){255, 0, 0, 255}, (pk_rgba){0});
    pk_bytes block = gx_square_block(
        job, (gx_square){"'texture': 'a.ci4.png', 'specular': '#405060', 'shininess': 8"});
    pk_pixels picture = blank_gx_picture(job);
    pk_random random = {6};
    int drawn = 0;
    for (int trial = 0; trial < 400; trial++) {
        uint8_t *copy = PK_COPY(&job->arena, block.data, block.size);
        for (int i = 0; i <= trial % 3; i++) {
            uint32_t place = pk_random_below(&random, (uint32_t)block.size);
            copy[place] = (uint8_t)pk_random_bits(&random);
        }
        pk_renderer renderer;
        if (!pk_gx_open_renderer(job, (pk_bytes){copy, block.size}, &renderer)) {
            job->error = NULL;
            continue;
        }
        pk_view view = {.yaw_degrees = 50, .zoom = 0.3f, .show = trial % 8 < 4 ? trial % 8 : 0};
        renderer.draw(job, renderer.model, &view, picture);
        assert_job_succeeded(job);
        drawn++;
    }
    assert_in_range(drawn, 50, 350);

    write_scratch(job, "cut.bin", (pk_bytes){block.data, block.size / 2});
    command_result cut = run_command(job, "polykiln render cut.bin -o cut.png");
    assert_int_equal(cut.status, 1);
    assert_contains(cut.errors, "offset");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(threads_and_instruction_sets_change_no_pixel),
        TEST(free_matrices_place_a_square_to_the_pixel_in_every_view),
        TEST(the_estimate_follows_the_counts_and_the_rates),
        TEST(a_state_that_is_not_drawn_is_named),
        TEST(a_command_that_is_not_drawn_is_named),
        TEST(a_damaged_block_is_drawn_or_refused_with_an_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
