/* --parts, against the same model built whole. */
#include "gx/render/preview.h"
#include "runtime/common/polykiln_parts.h"
#include "runtime/gx/bare/show.h"
#include "support/n64_replay.h"
#include "support/pictures.h"

static const char *const targets[] = {"n64", "n64 --microcode f3d", "gamecube"};

/* A ball of 128 triangles, as glTF's plain arrays of positions. */
static void write_ball(pk_job *job)
{
    enum { STEPS = 8 };
    static const int corners[6][2] = {{0, 0}, {1, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 1}};
    float *numbers = PK_NEW(&job->arena, float, STEPS *STEPS * 18), *next = numbers;
    for (int i = 0; i < STEPS * STEPS * 6; i++) {
        int column = i / 6 % STEPS + corners[i % 6][0], row = i / 6 / STEPS + corners[i % 6][1];
        float around = 6.2832f * (float)column / STEPS, down = 0.3f + 0.32f * (float)row;
        *next++ = sinf(down) * cosf(around);
        *next++ = cosf(down);
        *next++ = sinf(down) * sinf(around);
    }
    write_scratch(job, "ball.data",
                  (pk_bytes){(uint8_t *)numbers, (next - numbers) * sizeof(float)});
}

/* A glass ball, first in the file and in front, and then balls that the outer two enclose. */
static void write_balls(pk_job *job, const char *extra_nodes, const char *extra_roots)
{
    write_ball(job);
    write_scratch_text(
        job, "balls.gltf",
        pk_format(
            &job->arena,
            "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"ball.data\","
            "\"byteLength\":4608}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":4608}],"
            "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":384,"
            "\"type\":\"VEC3\",\"min\":[-1,-1,-1],\"max\":[1,1,1]}],\"materials\":["
            "{\"name\":\"stone\"},{\"name\":\"glass\",\"alphaMode\":\"BLEND\","
            "\"pbrMetallicRoughness\":{\"baseColorFactor\":[1,0,0,0.5]}}],\"meshes\":["
            "{\"name\":\"ball\",\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]},"
            "{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":1}]}],\"nodes\":["
            "{\"name\":\"glass\",\"mesh\":1,\"translation\":[0.5,0.5,1.5]},"
            "{\"name\":\"ball\",\"mesh\":0,\"translation\":[-3,-2,-1]},"
            "{\"name\":\"ball\",\"mesh\":0,\"translation\":[3,2,0],\"scale\":[-1,1,1]},"
            "{\"name\":\"planet\",\"mesh\":0,\"rotation\":[0,0,0.6,0.8],\"children\":[4]},"
            "{\"name\":\"moon\",\"mesh\":0,\"translation\":[0,2,0],\"scale\":[0.5,0.5,0.5]},"
            "{\"name\":\"egg\",\"mesh\":0,\"translation\":[2,-1,0],\"scale\":[0.5,1,0.5]}%s],"
            "\"scenes\":[{\"nodes\":[0,1,2,3,5%s]}]}",
            extra_nodes, extra_roots));
}

static pk_pixels render(pk_job *job, const char *model, const char *target, const char *options)
{
    assert_command_succeeded(run_command(job, "polykiln render %s -t %s --effort fast %s -o a.png",
                                         model, target, options));
    return read_picture(job, scratch_path(job, "a.png"));
}

/* In millionths of the picture. One step of the N64's five bits is no difference. */
static int measure_difference(pk_pixels a, pk_pixels b)
{
    return (int)(INT64_C(1000000) * count_changed(a, b, 9) / ((int64_t)a.width * a.height));
}

/* A copy's vertices are rounded before they are placed, so a few pixels on edges differ. */
enum { ROUNDING = 600, VISIBLE = 5000 };

static void parts_draw_the_same_picture_and_hide_as_if_excluded(void **state)
{
    pk_job *job = *state;
    write_balls(job, "", "");
    for (size_t i = 0; i < PK_COUNT(targets); i++) {
        pk_pixels parts = render(job, "balls.gltf", targets[i], "--parts");
        pk_pixels hidden = render(job, "balls.gltf", targets[i], "--parts --hide planet");
        pk_pixels whole = render(job, "balls.gltf", targets[i], "");
        pk_pixels excluded = render(job, "balls.gltf", targets[i], "--exclude planet");
        assert_in_range(measure_difference(parts, whole), 0, ROUNDING);
        assert_in_range(measure_difference(hidden, excluded), 0, ROUNDING);
        assert_true(measure_difference(hidden, parts) > VISIBLE);
    }
}

static pk_bytes build(pk_job *job, const char *target)
{
    assert_command_succeeded(
        run_command(job, "polykiln build balls.gltf -t %s --parts --scale 100 -o a.bin", target));
    return read_file(job, scratch_path(job, "a.bin")).bytes;
}

static void an_instance_adds_only_a_matrix_and_a_record(void **state)
{
    pk_job *job = *state;
    for (size_t i = 0; i < PK_COUNT(targets); i++) {
        write_balls(job, "", "");
        size_t before = build(job, targets[i]).size;
        write_balls(job, ",{\"name\":\"more\",\"mesh\":0,\"translation\":[0,-2,0]}", ",6");
        assert_in_range(build(job, targets[i]).size - before, 1, 192);
    }
}

static void the_runtime_finds_names_parents_pivots_and_bounds(void **state)
{
    pk_job *job = *state;
    write_balls(job, "", "");
    for (size_t i = 0; i < PK_COUNT(targets); i++) {
        const void *block = build(job, targets[i]).data;
        int moon = pk_find_part(block, "moon");
        float pivot[3], min[3], max[3];
        assert_int_equal(pk_part_count(block), 6);
        assert_int_equal(pk_find_part(block, "sun"), -1);
        assert_string_equal(pk_part_name(block, pk_part_parent(block, moon)), "planet");
        /* The planet's turn has a cosine of 0.28 and a sine of 0.96. */
        pk_part_pivot(block, moon, pivot);
        assert_near(pivot[0], -192, 0.01);
        assert_near(pivot[1], 56, 0.01);
        pk_part_bounds(block, pk_find_part(block, "egg"), min, max);
        assert_near(min[0], 150, 0.1);
        assert_near(max[1], 100 * (cos(0.3) - 1), 0.1);
    }
}

static void each_n64_part_has_a_list_for_each_pass(void **state)
{
    pk_job *job = *state;
    write_balls(job, "", "");
    pk_bytes block = build(job, "n64");
    assert_int_equal(pk_part_count(block.data), 6);
    for (int part = 0; part < 6; part++) {
        bool is_glass = part == pk_find_part(block.data, "glass");
        for (pk_pass pass = PK_OPAQUE_PASS; pass <= PK_BOTH_PASSES; pass++) {
            const n64_replay *drawn =
                replay_n64_block(job, block, pk_n64_part_offset(block.data, part, pass));
            bool is_left_out = pass == (is_glass ? PK_OPAQUE_PASS : PK_TRANSLUCENT_PASS);
            assert_int_equal(drawn->faces.count, is_left_out ? 0 : 128);
            if (!is_left_out)
                assert_string_equal(drawn->faces.items->material, is_glass ? "glass" : "stone");
        }
    }
}

/* Hides every part, and then calls for one. */
static void show_one_part(const pk_gx_model *model, const void *part)
{
    static const bool all_hidden[6] = {true, true, true, true, true, true};
    pk_gx_model hidden = *model;
    pk_gx_set_hidden_parts(&hidden, all_hidden);
    pk_camera camera;
    pk_aim_camera(&camera, model->bounds_min, model->bounds_max, &PK_DEFAULT_VIEW);
    pk_gx_load_projection(&camera);
    pk_gx_lighting lighting;
    pk_gx_use_model_lights(&lighting, model, camera.model_view);
    pk_gx_draw_part(&hidden, *(const int *)part, PK_BOTH_PASSES, camera.model_view, &lighting);
}

static void a_gx_part_is_drawn_alone_in_its_place_even_if_hidden(void **state)
{
    pk_job *job = *state;
    write_balls(job, "", "");
    pk_bytes block = build(job, "gamecube");
    pk_renderer renderer;
    assert_true(pk_gx_open_renderer(job, block, &renderer));
    pk_pixels expected = render(job, "a.bin", "gamecube", "--hide glass --hide ball --hide planet");
    assert_true(count_foreground(expected) > 1000);
    pk_pixels drawn = blank_picture(job, expected.width, expected.height);
    int egg = pk_find_part(block.data, "egg");
    assert_true(
        pk_gx_render_scene(job, renderer.model, show_one_part, &egg, PK_SHOW_PICTURE, drawn));
    assert_same_pixels(drawn, expected, "the egg");
    assert_true(
        pk_gx_render_scene(job, renderer.model, show_one_part, &(int){6}, PK_SHOW_PICTURE, drawn));
    assert_int_equal(count_foreground(drawn), 0);
}

static void repeated_names_get_constants_of_their_own(void **state)
{
    pk_job *job = *state;
    write_balls(job, "", "");
    assert_command_succeeded(run_command(
        job, "for t in wii n64; do polykiln build balls.gltf -t $t --parts -o b.c && "
             "grep -q 'B_PART_COUNT = 6' b.h && test $(grep -o 'B_PART_BALL[^ ]*' b.h | sort -u | "
             "wc -l) = 2 || exit 1; done; grep -q 'b_part_dls.6.' b.h"));
}

static void a_custom_property_makes_every_copy_live(void **state)
{
    pk_job *job = *state;
    write_balls(job, "", "");
    assert_command_succeeded(
        run_command(job, "sed 's/\"stone\"/&,\"extras\":{\"recolor\":1}/' balls.gltf > live.gltf"));
    write_scratch_text(job, "green.json", "{\"materials\":{\"stone\":{\"color\":\"#20C040\"}}}");
    for (size_t i = 0; i < PK_COUNT(targets); i++) {
        pk_pixels live = render(job, "live.gltf", targets[i], "--parts --color 'stone=#20C040'");
        pk_pixels built = render(job, "balls.gltf", targets[i], "--parts --settings green.json");
        assert_in_range(measure_difference(live, built), 0, ROUNDING);
    }
}

static void a_posed_knight_hides_his_shields(void **state)
{
    pk_job *job = *state;
    const char *knight = pk_format(&job->arena, "%s --clips Idle --time 0.3",
                                   shared_path(job, "corpus/models/knight/Knight.glb"));
    for (size_t i = 0; i < PK_COUNT(targets); i += 2) {
        pk_pixels parts = render(job, knight, targets[i], "--parts");
        pk_pixels hidden = render(job, knight, targets[i], "--parts --hide '*Shield'");
        assert_in_range(measure_difference(parts, render(job, knight, targets[i], "")), 0,
                        ROUNDING);
        assert_true(measure_difference(hidden, parts) > VISIBLE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(parts_draw_the_same_picture_and_hide_as_if_excluded),
        TEST(an_instance_adds_only_a_matrix_and_a_record),
        TEST(the_runtime_finds_names_parents_pivots_and_bounds),
        TEST(each_n64_part_has_a_list_for_each_pass),
        TEST(a_gx_part_is_drawn_alone_in_its_place_even_if_hidden),
        TEST(repeated_names_get_constants_of_their_own),
        TEST(a_custom_property_makes_every_copy_live),
        TEST(a_posed_knight_hides_his_shields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
