/* Pictures, views and frame times of N64 models. */
#include "support/pictures.h"

#include "base/random.h"
#include "n64/render/estimate.h"
#include "n64/render/recording.h"
#include "n64/render/renderer.h"
#include "n64/sample_block.h"

enum { PIXEL_COUNT = PK_N64_WIDTH * PK_N64_HEIGHT, MIDDLE = PIXEL_COUNT / 2 + PK_N64_WIDTH / 2 };

static pk_renderer compile(pk_job *job, const char *path, const char *options)
{
    assert_command_succeeded(
        run_command(job, "polykiln build '%s' -t n64 --static -o model.bin %s", path, options));
    pk_renderer renderer;
    pk_n64_open_renderer(job, read_file(job, scratch_path(job, "model.bin")).bytes, &renderer);
    assert_job_succeeded(job);
    return renderer;
}

static pk_pixels draw(pk_job *job, const pk_renderer *renderer, pk_view view)
{
    pk_pixels picture = {PK_N64_WIDTH, PK_N64_HEIGHT, PK_NEW(&job->arena, pk_rgba, PIXEL_COUNT)};
    renderer->draw(job, renderer->model, &view, picture);
    return picture;
}

/* Anti-aliasing blends the triangles in a pixel in the order of drawing, which sharing changes. So
 * each triangle is hashed as the RDP gets it, and the hashes are added up. */
static uint64_t hash_triangles(pk_job *job, const pk_renderer *renderer, float zoom)
{
    pk_view view = PK_DEFAULT_VIEW;
    view.zoom = zoom;
    pk_camera camera = pk_n64_camera(renderer->model, &view);
    pk_n64_recording recording = {.arena = &job->arena};
    assert_true(pk_n64_record(job, renderer->model, &camera, &view, &recording));
    uint64_t sum = 0;
    for (uint32_t i = 0; i < recording.runs.count; i++) {
        const pk_gfx *word = recording.runs.items[i].words;
        for (const pk_gfx *end = word + recording.runs.items[i].word_count; word < end;) {
            uint32_t parts = pk_gfx_opcode(*word) - PK_G_TRI_FILL;
            int length = 4 + (parts & PK_TRI_SHADE) * 2 + (parts & PK_TRI_TEXTURE) * 4 +
                         (parts & PK_TRI_DEPTH) * 2;
            pk_random hash = {0};
            for (int k = 0; parts < 8 && k < length; k++)
                hash.state = pk_random_bits(&hash) ^ word[k];
            sum += hash.state;
            word += parts < 8 ? length : 1;
        }
    }
    assert_int_not_equal(sum, 0);
    return sum;
}

static void check_sharing(pk_job *job, const char *path)
{
    pk_renderer plain = compile(job, path, ""), shared = compile(job, path, "--share-flat");
    if (hash_triangles(job, &plain, 1) != hash_triangles(job, &shared, 1) ||
        hash_triangles(job, &plain, 8) != hash_triangles(job, &shared, 8))
        fail_msg("%s has other triangles with --share-flat", path);
}

static void sharing_flat_vertices_gives_the_rdp_the_same_triangles(void **state)
{
    check_sharing(*state, source_path(*state, "examples/logo.glb"));
    for (int i = 0; i < CORPUS_MODEL_COUNT; i++)
        check_sharing(*state, shared_path(*state, corpus_models[i].path));
}

/* Two squares that face the viewer, the far one first. */
static pk_renderer compile_squares(pk_job *job, const char *options)
{
    return compile(job,
                   write_scratch_text(job, "squares.obj",
                                      "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n"
                                      "v -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\nf 5 6 7 8\n"),
                   options);
}

static void the_picture_is_the_same_at_any_scale(void **state)
{
    pk_job *job = *state;
    pk_renderer small = compile_squares(job, "--scale 1");
    pk_renderer large = compile_squares(job, "--scale 32000");
    pk_view view = PK_DEFAULT_VIEW;
    pk_pixels first = draw(job, &small, view), second = draw(job, &large, view);
    int drawn = 0, different = 0;
    for (int i = 0; i < PIXEL_COUNT; i++) {
        drawn += first.rgba[i].r != first.rgba[0].r;
        different += first.rgba[i].r != second.rgba[i].r;
    }
    assert_in_range(drawn, PIXEL_COUNT / 8, PIXEL_COUNT / 2);
    assert_in_range(different, 0, drawn / 100);
}

static void the_views_show_layers_and_edges(void **state)
{
    pk_job *job = *state;
    pk_renderer squares = compile_squares(job, "");
    pk_view view = {.zoom = 1, .show = PK_SHOW_OVERDRAW, .clip = PK_NO_CLIP};
    /* The key starts 6 pixels from the bottom left corner, with a square of 6 for each count. */
    pk_pixels overdraw = draw(job, &squares, view);
    pk_rgba twice = overdraw.rgba[(PK_N64_HEIGHT - 9) * PK_N64_WIDTH + 15];
    assert_int_equal(pk_pack_rgba(overdraw.rgba[MIDDLE + 20]), pk_pack_rgba(twice));

    /* A row crosses the near square's sides and its diagonal, and nothing that is hidden. */
    view.show = PK_SHOW_WIREFRAME;
    const pk_rgba *row = draw(job, &squares, view).rgba + 100 * PK_N64_WIDTH;
    int lines = 0;
    for (int x = 1; x < PK_N64_WIDTH; x++)
        lines += row[x].b > 200 && row[x - 1].b <= 200;
    assert_int_equal(lines, 3);
}

static void a_full_screen_costs_what_the_published_rates_say(void **state)
{
    pk_job *job = *state;
    pk_renderer square = compile(
        job,
        write_scratch_text(job, "a.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n"),
        "");
    pk_frame_cost frame, material = {0};
    pk_view view = {.zoom = 2.2f, .clip = PK_NO_CLIP};
    assert_true(square.estimate(job, square.model, &view, &frame, &material));
    double clears_ms = 2.0 * PIXEL_COUNT / 4 / 62500;
    assert_near(material.stage_ms[PK_STAGE_RDP], 4.95, 0.05);
    assert_near(frame.stage_ms[PK_STAGE_RDP] - material.stage_ms[PK_STAGE_RDP], clears_ms, 0.001);
}

static void the_rsp_pays_for_each_triangles_fate(void **state)
{
    pk_job *job = *state;
    pk_renderer squares = compile_squares(job, "");
    const pk_n64_block *block = squares.model;
    pk_frame_cost front, back;
    pk_view view = {.zoom = 1, .clip = PK_NO_CLIP};
    squares.estimate(job, block, &view, &front, NULL);
    view.yaw_degrees = 180;
    squares.estimate(job, block, &view, &back, NULL);
    assert_near((front.stage_ms[PK_STAGE_RSP] - back.stage_ms[PK_STAGE_RSP]) * 62500,
                4 * (172 - 38), 0.01);

    command_result info = run_command(job, "polykiln info model.bin --json");
    assert_contains(info.output, "\"bottleneck\": \"rdp\"");
    assert_contains(info.output, "estimates");
    assert_contains(info.output, "costliest_materials");
}

static void assert_refused(pk_job *job, pk_bytes block, const char *cause)
{
    write_scratch(job, "bad.bin", block);
    command_result result = run_command(job, "polykiln render bad.bin -o bad.png");
    assert_int_equal(result.status, 1);
    assert_contains(result.errors, "at offset 0x");
    assert_contains(result.errors, cause);
    assert_int_not_equal(run_command(job, "test -e bad.png").status, 0);
}

static void bad_blocks_are_refused_with_an_offset_and_a_cause(void **state)
{
    pk_job *job = *state;
    assert_refused(job, make_sample_block(job, WORDS(BRANCH(0)), NULL, "glass"), "loops");
    assert_refused(job, make_sample_block(job, WORDS(0xDA38000301000000, END_LIST), NULL, "glass"),
                   "DA380003");
    pk_bytes good = make_varied_block(job, "glass");
    assert_refused(job, (pk_bytes){good.data, good.size / 2}, "cut");
    uint8_t *changed = PK_COPY(&job->arena, good.data, good.size);
    pk_write32(changed + 0x18, 0xFF000000);
    assert_refused(job, (pk_bytes){changed, good.size}, "bounds");
    changed[0xD]++;
    assert_refused(job, (pk_bytes){changed, good.size}, "version");
}

static void a_corrupt_block_is_refused_or_drawn(void **state)
{
    pk_job *job = *state;
    pk_renderer renderer = compile(job, source_path(job, "examples/vehicle.glb"), "");
    const pk_n64_block *good = renderer.model;
    pk_random random = {11};
    int drawn = 0;
    for (int round = 0; round < 200; round++) {
        pk_job trial = pk_make_job();
        uint8_t *bytes = PK_COPY(&trial.arena, good->bytes.data, good->bytes.size);
        const pk_section *section = round % 2 ? &good->commands : &good->vertices;
        bytes[section->offset + pk_random_below(&random, section->size_bytes)] ^=
            1 << pk_random_below(&random, 8);
        if (pk_n64_open_renderer(&trial, (pk_bytes){bytes, good->bytes.size}, &renderer))
            draw(&trial, &renderer, PK_DEFAULT_VIEW);
        drawn += !trial.error;
        pk_release(&trial.arena);
    }
    assert_in_range(drawn, 100, 199);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(sharing_flat_vertices_gives_the_rdp_the_same_triangles),
        TEST(the_picture_is_the_same_at_any_scale),
        TEST(the_views_show_layers_and_edges),
        TEST(a_full_screen_costs_what_the_published_rates_say),
        TEST(the_rsp_pays_for_each_triangles_fate),
        TEST(bad_blocks_are_refused_with_an_offset_and_a_cause),
        TEST(a_corrupt_block_is_refused_or_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
