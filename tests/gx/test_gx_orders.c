/* Models with no z-buffer, against the same models with one. */
#include "base/random.h"
#include "gx/render/preview.h"
#include "runtime/gx/bare/context.h"
#include "runtime/gx/registers.h"
#include "support/gx_blocks.h"
#include "support/gx_scenes.h"
#include "support/pictures.h"
#include "support/support.h"

static pk_bytes build(pk_job *job, const char *input, const char *options)
{
    assert_command_succeeded(
        run_command(job, "polykiln build %s -t wii %s -o m.bin", input, options));
    return read_file(job, scratch_path(job, "m.bin")).bytes;
}

static const char *example(pk_job *job, const char *path)
{
    return pk_format(&job->arena, "'%s'", source_path(job, path));
}

/* Mirrors and stretches the model, and shows it with no perspective from inside its bounds. */
static void distort(pk_camera *camera, pk_bounds bounds)
{
    float reach = pk_length(pk_subtract(bounds.max, bounds.min));
    memset(camera->projection, 0, sizeof camera->projection);
    for (int row = 0; row < 3; row++) {
        camera->model_view[row][0] *= -1.5f;
        camera->model_view[row][3] = 0;
        camera->projection[row][row] = (row < 2 ? 1 : -0.25f) / reach;
    }
    camera->projection[3][3] = 1;
}

static void draw(pk_job *job, const pk_gx_preview *preview, const pk_view *view, bool distorts,
                 pk_pixels picture)
{
    const pk_block_header *header = &preview->block.header;
    pk_vec3 min = pk_scale(header->bounds.min, 1 / header->units_per_metre);
    pk_vec3 max = pk_scale(header->bounds.max, 1 / header->units_per_metre);
    pk_camera camera;
    pk_aim_camera(&camera, (float[]){min.x, min.y, min.z}, (float[]){max.x, max.y, max.z}, view);
    if (distorts)
        distort(&camera, (pk_bounds){min, max});
    assert_true(pk_gx_render(job, preview, &camera, PK_SHOW_PICTURE, picture));
}

static double wrong_percent(pk_job *job, const char *input, bool distorts)
{
    pk_renderer tested, ordered;
    assert_true(pk_gx_open_renderer(job, build(job, input, ""), &tested));
    assert_true(pk_gx_open_renderer(job, build(job, input, "--no-zbuffer"), &ordered));
    pk_pixels right = blank_gx_picture(job), ours = blank_gx_picture(job);
    pk_random random = {7};
    double drawn = 0, wrong = 0;
    for (int i = 0; i < 40; i++) {
        pk_view view = PK_DEFAULT_VIEW;
        view.yaw_degrees = pk_random_between(&random, 0, 360);
        view.pitch_degrees = pk_random_between(&random, -90, 90);
        draw(job, tested.model, &view, distorts, right);
        draw(job, ordered.model, &view, distorts, ours);
        drawn += count_foreground(right);
        /* Cutting a face moves its shading by a level or two. */
        wrong += count_changed(right, ours, 4);
    }
    print_message("%.3f%% of drawn pixels differ\n", 100 * wrong / drawn);
    return 100 * wrong / drawn;
}

static void a_logo_and_text_look_as_with_a_z_buffer(void **state)
{
    pk_job *job = *state;
    assert_near(wrong_percent(job, example(job, "examples/logo.glb"), false), 0, 0.25);
    assert_near(wrong_percent(job, "--text Kiln8", false), 0, 0.25);
}

/* The sheet's front looks away from the first view, and its back is lit as a front would be. */
static void the_back_of_a_sheet_is_lit_as_with_a_z_buffer(void **state)
{
    pk_job *job = *state;
    write_scratch_text(job, "sheet.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0.3\nf 1 3 2\n");
    write_scratch_text(job, "both.json", "{\"materials\": {\"*\": {\"two_sided\": true}}}");
    assert_near(wrong_percent(job, "sheet.obj --settings both.json", false), 0, 0.25);
}

static void a_mirrored_orthographic_view_finds_its_cell(void **state)
{
    assert_near(wrong_percent(*state, "--text Kiln8", true), 0, 0.25);
}

static void what_orders_cannot_serve_is_refused(void **state)
{
    pk_job *job = *state;
    write_scratch_text(job, "live.json", "{\"materials\": {\"*\": {\"recolor\": true}}}");
    static const char *const cases[][3] = {
        {"examples/character.glb", "", "needs a rigid model"},
        {"examples/logo.glb", "--parts", "cannot have --parts"},
        {"examples/logo.glb", "--lods 2", "--lods cannot be used"},
        {"examples/logo.glb", "--settings live.json", "cannot scroll or be recoloured"},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++)
        assert_contains(run_command(job, "polykiln build %s -t wii --no-zbuffer %s -o m.bin",
                                    example(job, cases[i][0]), cases[i][1])
                            .errors,
                        cases[i][2]);
}

typedef struct fifo {
    uint32_t previous, depth_mode;
    uint32_t calls, calls_with_depth;
} fifo;

static void watch_command(void *owner, uint32_t value, int size_bytes)
{
    fifo *seen = owner;
    if (seen->previous == PK_GX_LOAD_BP && value >> 24 == PK_BP_DEPTH_MODE)
        seen->depth_mode = value;
    seen->previous = size_bytes == 1 ? value : PK_GX_NOP;
    if (seen->previous == PK_GX_CALL_LIST) {
        seen->calls++;
        seen->calls_with_depth += pk_gx_unpack(PK_BP_DEPTH_TESTS, seen->depth_mode) |
                                  pk_gx_unpack(PK_BP_DEPTH_WRITES, seen->depth_mode);
    }
}

static uint32_t no_address(void *owner, const void *memory)
{
    (void)owner;
    (void)memory;
    return 0;
}

/* With no projection given. */
static fifo draw_at(pk_job *job, pk_bytes block, float metres, uint32_t *chunk_count)
{
    pk_renderer renderer;
    assert_true(pk_gx_open_renderer(job, block, &renderer));
    const pk_gx_preview *preview = renderer.model;
    *chunk_count = preview->block.chunk_count;
    fifo seen = {0};
    pk_gx_context gx;
    pk_gx_model model;
    Mtx model_view = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, -metres}};
    pk_gx_open(&gx, (pk_gx_sink){watch_command, no_address, &seen});
    pk_gx_open_model(&model, preview->memory.bytes.data, (uint32_t)block.size);
    pk_gx_draw(&model, model_view, &(pk_gx_lighting){0});
    GX_Flush();
    pk_gx_close();
    return seen;
}

static void lists_are_called_with_the_depth_test_off(void **state)
{
    pk_job *job = *state;
    uint32_t chunk_count;
    fifo tested = draw_at(job, build(job, "--text Bo", ""), 100, &chunk_count);
    assert_int_equal(tested.calls_with_depth, chunk_count);

    pk_bytes block = build(job, "--text Bo", "--no-zbuffer");
    fifo far = draw_at(job, block, 100, &chunk_count);
    assert_in_range(far.calls, 1, chunk_count);
    assert_int_equal(far.calls_with_depth, 0);
    assert_true(pk_gx_unpack(PK_BP_DEPTH_TESTS, far.depth_mode));
    assert_int_equal(draw_at(job, block, 0, &chunk_count).calls, chunk_count);
}

static void a_corrupt_order_is_refused(void **state)
{
    pk_job *job = *state;
    pk_bytes bytes = build(job, "--text Bo", "--no-zbuffer");
    pk_gx_block block;
    assert_true(pk_gx_validate(job, bytes, &block));
    const uint8_t *first = pk_gx_ordered_chunk(block.orders, 0);
    const struct {
        const uint8_t *at;
        int value;
        const char *cause;
    } faults[] = {
        {&first[0], 200, "names no chunk"},
        {&first[1], first[3], "a chunk twice"},
        {pk_gx_order_start(block.orders, 0), 1, "runs backwards"},
        {pk_gx_order_start(block.orders, 1), 1, "leaves section ORDR"},
        {block.orders->order_count, 0xFF, "ORDR is cut off"},
        {&block.orders->order_of_cell[95], 200, "names no draw order"},
        {block.orders->wrong_share, 0x7F, "share of wrong pixels"},
    };
    for (size_t i = 0; i < PK_COUNT(faults); i++)
        assert_gx_damage_refused(job, bytes, faults[i].at, faults[i].value, faults[i].cause);
}

static void the_listing_gives_each_order_its_cells_and_lists(void **state)
{
    pk_job *job = *state;
    build(job, "--text _", "--no-zbuffer");
    const char *listing = run_command(job, "polykiln info m.bin --disassemble").output;
    assert_contains(listing, "  list 0 of ");
    assert_contains(listing, "draw order 0, for all sides:\n  cells 0 1 2 ");
    assert_contains(listing, " 94 95\n  lists 0\n");
    build(job, "--text II", "--no-zbuffer");
    assert_contains(run_command(job, "polykiln info m.bin --disassemble").output,
                    "draw order 1:\n  cells ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(a_logo_and_text_look_as_with_a_z_buffer),
                                       TEST(the_back_of_a_sheet_is_lit_as_with_a_z_buffer),
                                       TEST(a_mirrored_orthographic_view_finds_its_cell),
                                       TEST(what_orders_cannot_serve_is_refused),
                                       TEST(lists_are_called_with_the_depth_test_off),
                                       TEST(a_corrupt_order_is_refused),
                                       TEST(the_listing_gives_each_order_its_cells_and_lists)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
