/* The order in which the runtime sends opaque faces, read back from its commands. */
#include "gx/render/geometry.h"
#include "runtime/gx/bare/context.h"
#include "runtime/gx/bare/show.h"
#include "support/gx_blocks.h"
#include "support/scenes.h"
#include "support/support.h"

typedef struct recorder {
    pk_writer fifo;
    const uint8_t *memory;
} recorder;

static void write_command(void *owner, uint32_t value, int size_bytes)
{
    pk_put_low_bytes(&((recorder *)owner)->fifo, value, size_bytes);
}

static uint32_t physical_address(void *owner, const void *memory)
{
    return (uint32_t)((const uint8_t *)memory - ((recorder *)owner)->memory);
}

static pk_gx_screen_geometry send(pk_job *job, const pk_scene *scene, bool is_plain,
                                  float yaw_degrees)
{
    pk_options options = pk_default_options();
    options.is_plain = is_plain;
    const pk_gx_memory *memory = &compile_gx_preview(job, scene, options)->memory;

    recorder sent = {{.arena = &job->arena}, memory->bytes.data};
    pk_gx_context gx;
    pk_gx_model model;
    pk_gx_open(&gx, (pk_gx_sink){write_command, physical_address, &sent});
    pk_gx_open_model(&model, memory->bytes.data, (uint32_t)memory->bytes.size);
    pk_gx_show_model(&model, &(pk_view){yaw_degrees, 20, 1, .clip = PK_NO_CLIP});
    pk_gx_close();
    pk_gx_screen_geometry geometry = {0};
    assert_true(
        pk_gx_make_geometry(job, pk_written(&sent.fifo), memory, PK_GX_TO_COUNT, &geometry));
    return geometry;
}

/* Whether the first half of the faces that are drawn is the nearer, on average. */
static bool starts_near(pk_job *job, const pk_scene *scene, bool is_plain, float yaw_degrees)
{
    pk_gx_screen_geometry geometry = send(job, scene, is_plain, yaw_degrees);
    PK_LIST(double) depths = {0};
    for (uint32_t part = 0; part < geometry.parts.count; part++) {
        pk_gx_triangles triangles = geometry.parts.items[part].bands[0];
        for (uint32_t i = 0; i < 3 * triangles.count; i++)
            PK_PUSH(&job->arena, &depths, triangles.items[i / 3].corners[i % 3][PK_GX_Z]);
    }
    assert_true(depths.count > 0);
    double lead = 0;
    for (uint32_t i = 0; i < depths.count / 2; i++)
        lead += depths.items[depths.count - 1 - i] - depths.items[i];
    return lead > 0;
}

static void chunks_go_from_near_to_far_from_either_end(void **state)
{
    pk_job *job = *state;
    pk_scene *row = empty_scene(job);
    add_material(job, row, pk_default_material("paint"));
    for (int i = 0; i < 120; i++)
        add_box(row, 0, (pk_bounds){{0, 0, (float)i}, {4, 4, (float)i + 0.5f}});
    assert_true(starts_near(job, row, false, 10) && starts_near(job, row, false, 190));
    assert_true(starts_near(job, row, true, 10) != starts_near(job, row, true, 190));
}

static void an_outer_shell_goes_before_the_one_inside_it(void **state)
{
    pk_job *job = *state;
    pk_scene *shells = empty_scene(job);
    add_material(job, shells, pk_default_material("paint"));
    add_box(shells, 0, (pk_bounds){{-1, -1, -1}, {1, 1, 1}});
    add_box(shells, 0, (pk_bounds){{-3, -3, -3}, {3, 3, 3}});
    assert_true(starts_near(job, shells, false, 30));
    assert_false(starts_near(job, shells, true, 30));
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(chunks_go_from_near_to_far_from_either_end),
                                       TEST(an_outer_shell_goes_before_the_one_inside_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
