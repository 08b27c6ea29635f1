#include "gx/compile/attribute_formats.h"
#include "gx/compile/geometry.h"
#include "runtime/gx/bare/gccore.h"
#include "support/scenes.h"
#include "support/support.h"

static void assert_format(pk_gx_attribute_array array, int type, int stride_bytes,
                          int fraction_bits)
{
    assert_int_equal(array.type, type);
    assert_int_equal(array.stride_bytes, stride_bytes);
    assert_int_equal(array.fraction_bits, fraction_bits);
}

static void positions_take_bytes_only_if_all_fit(void **state)
{
    (void)state;
    const pk_point16 positions[] = {{-128, 127, 1}, {0, 128, -2}};
    pk_gx_entry entries[2];
    assert_format(pk_gx_pack_positions(positions, 1, entries), GX_S8, 3, 0);
    assert_int_equal(entries[0], 0x807F01);
    assert_format(pk_gx_pack_positions(positions, 2, entries), GX_S16, 6, 0);
    assert_int_equal(entries[1], 0x00000080FFFE);
}

static void normals_for_a_lookup_have_unit_length(void **state)
{
    (void)state;
    const pk_vec3 normal = {0, -1, 0};
    pk_gx_entry entry;
    assert_format(pk_gx_pack_normals(&normal, 1, PK_GX_NORMALS_FOR_LIGHTING, &entry), GX_S8, 3, 6);
    assert_int_equal(entry, 0x008100);
    assert_format(pk_gx_pack_normals(&normal, 1, PK_GX_NORMALS_FOR_LOOKUP, &entry), GX_S16, 6, 14);
    assert_int_equal(entry, 0x0000C0000000);
}

static void colors_take_the_smallest_format_within_one_level(void **state)
{
    (void)state;
    static const struct {
        pk_rgba color;
        int type, stride_bytes;
        pk_gx_entry entry;
    } cases[] = {
        {{255, 4, 9, 255}, GX_RGB565, 2, 0xF821},
        {{0x11, 0x22, 0x33, 0x44}, GX_RGBA4, 2, 0x1234},
        {{4, 2, 3, 255}, GX_RGB8, 3, 0x040203},
        {{4, 8, 12, 0}, GX_RGBA6, 3, 1 << 18 | 2 << 12 | 3 << 6},
        {{2, 2, 2, 2}, GX_RGBA8, 4, 0x02020202},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        pk_gx_entry entry;
        assert_format(pk_gx_pack_colors(&cases[i].color, 1, &entry), cases[i].type,
                      cases[i].stride_bytes, 0);
        assert_int_equal(entry, cases[i].entry);
    }
}

static void uvs_take_the_smallest_type_that_holds_them(void **state)
{
    (void)state;
    static const struct {
        double least, most;
        pk_wrap wrap;
        int type, stride_bytes, fraction_bits;
        pk_gx_entry of_most;
    } cases[] = {
        {0, 1, PK_WRAP_REPEAT, GX_U8, 2, 0, 0x0101},
        {-0.25, 0.5, PK_WRAP_REPEAT, GX_S8, 2, 2, 0x0202},
        {0.1, 10, PK_WRAP_REPEAT, GX_U16, 4, 11, 0x50005000}, /* 0.1 is 410 steps of 12 bits */
        {-0.3, 1, PK_WRAP_CLAMP, GX_S16, 4, 12, 0x10001000},
        {0.3, 40, PK_WRAP_REPEAT, GX_U16, 4, 10, 0xA000A000},
        {301.3, 302, PK_WRAP_REPEAT, GX_U16, 4, 12, 0x10001000},
        {301.3, 302, PK_WRAP_MIRROR, GX_U16, 4, 12, 0x20002000},
        {0.3, 256, PK_WRAP_REPEAT, GX_F32, 8, 0, 0x4380000043800000},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        pk_gx_vertex_needs needs = {.texture_width = 64,
                                    .texture_height = 32,
                                    .wrap_u = cases[i].wrap,
                                    .wrap_v = cases[i].wrap};
        const pk_gx_uv uvs[] = {{{cases[i].least, cases[i].least}},
                                {{cases[i].most, cases[i].most}}};
        pk_gx_entry entries[2];
        assert_format(pk_gx_pack_uvs(uvs, 2, &needs, entries), cases[i].type, cases[i].stride_bytes,
                      cases[i].fraction_bits);
        assert_int_equal(entries[1], cases[i].of_most);
    }
}

static const pk_gx_vertex_needs everything = {.normals = PK_GX_NORMALS_FOR_LIGHTING,
                                              .color = true,
                                              .color_factor = {1, 0, 1, 0},
                                              .texture_width = 1024,
                                              .texture_height = 1024};

static pk_scene *square(pk_job *job, pk_vec2 uv_min, pk_vec2 uv_max)
{
    pk_scene *scene = empty_scene(job);
    add_square(scene, add_material(job, scene, pk_default_material("floor")), 0, uv_min, uv_max);
    return scene;
}

static pk_gx_shape build(pk_job *job, const pk_scene *scene, pk_gx_vertex_needs needs)
{
    pk_options options = pk_default_options();
    pk_gx_geometry geometry;
    pk_gx_build_geometry(job, scene, &options, &needs, 5, &geometry);
    assert_job_succeeded(job);
    return geometry.shapes[0];
}

static void a_constant_is_not_sent_unless_it_is_the_normal(void **state)
{
    pk_gx_vertex_needs needs = everything;
    needs.takes_constant_uv = true;
    pk_scene *scene = square(*state, (pk_vec2){0.25f, 0.5f}, (pk_vec2){0.25f, 0.5f});
    pk_gx_shape shape = build(*state, scene, needs);
    assert_int_equal(shape.arrays[PK_GX_NORMAL].entries.size, 3);
    assert_int_equal(shape.arrays[PK_GX_COLOR].stride_bytes, 0);
    assert_int_equal(pk_pack_rgba(shape.constant_color), 0xFF00FFFF);
    assert_int_equal(shape.arrays[PK_GX_UV].stride_bytes, 0);
    assert_true(shape.constant_uv.x == 0.25f && shape.constant_uv.y == 0.5f);

    assert_int_equal(build(*state, scene, everything).arrays[PK_GX_UV].entries.size, 2);
}

static void a_repeated_face_is_drawn_once(void **state)
{
    pk_scene *scene = square(*state, (pk_vec2){0, 0}, (pk_vec2){1, 1});
    add_square(scene, 0, 0, (pk_vec2){0, 0}, (pk_vec2){0.5f, 0.5f});
    pk_gx_shape shape = build(*state, scene, (pk_gx_vertex_needs){0});
    const uint8_t one_quad[32] = {GX_QUADS | 5, 0, 4, 0, 1, 2, 3};
    assert_int_equal(shape.chunk_count, 1);
    assert_int_equal(shape.chunks[0].list.size, sizeof one_quad);
    assert_memory_equal(shape.chunks[0].list.data, one_quad, sizeof one_quad);
}

static void normals_that_rounding_would_part_are_joined(void **state)
{
    pk_scene *scene = square(*state, (pk_vec2){0, 0}, (pk_vec2){0, 0});
    add_square(scene, 0, 0, (pk_vec2){0, 0}, (pk_vec2){0, 0});
    pk_vec3 *normals = scene->meshes.items[0].normals;
    for (int i = 0; i < 8; i++)
        normals[i].x = (i < 4 ? 0.49f : 0.51f) / 127;
    assert_int_equal(build(*state, scene, everything).arrays[PK_GX_NORMAL].entries.size, 3);
    for (int i = 4; i < 8; i++)
        normals[i].x = 1.1f / 127;
    assert_int_equal(build(*state, scene, everything).arrays[PK_GX_NORMAL].entries.size, 6);
}

static void a_face_of_more_texels_than_can_be_addressed_is_split(void **state)
{
    pk_scene *scene = square(*state, (pk_vec2){1000.1f, 0.1f}, (pk_vec2){1300, 1});
    pk_gx_attribute_array uvs = build(*state, scene, everything).arrays[PK_GX_UV];
    assert_contains(notes_of(*state), "are split");
    assert_int_equal(uvs.type, GX_F32);
    for (pk_reader in = {.bytes = uvs.entries}; in.offset < uvs.entries.size;)
        assert_true(fabsf(pk_get_float(&in)) * 1024 < 65536);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(positions_take_bytes_only_if_all_fit),
        TEST(normals_for_a_lookup_have_unit_length),
        TEST(colors_take_the_smallest_format_within_one_level),
        TEST(uvs_take_the_smallest_type_that_holds_them),
        TEST(a_constant_is_not_sent_unless_it_is_the_normal),
        TEST(a_repeated_face_is_drawn_once),
        TEST(normals_that_rounding_would_part_are_joined),
        TEST(a_face_of_more_texels_than_can_be_addressed_is_split),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
