/* What the compiler makes of lights and textures, and what it refuses. */
#include "gx/compile/compile.h"
#include "gx/format/decode.h"
#include "gx/target.h"
#include "support/gx_square.h"
#include "support/pictures.h"
#include "support/scenes.h"

#include <stdlib.h>

static bool try_to_compile(pk_job *job, const pk_scene *scene, pk_gx_block *block)
{
    pk_options options = pk_default_options();
    pk_request request = {scene, &options, &pk_gamecube_target};
    pk_bytes bytes;
    return pk_gx_compile(job, &request, &bytes, pk_make_tree(&job->arena)) &&
           pk_gx_validate(job, bytes, block);
}

static pk_gx_block compile(pk_job *job, const pk_scene *scene)
{
    pk_gx_block block = {0};
    try_to_compile(job, scene, &block);
    assert_job_succeeded(job);
    return block;
}

static const char *repeat(pk_job *job, const char *key, const char *item, int count)
{
    pk_writer out = {.arena = &job->arena};
    pk_print(&out, "'%s': [", key);
    for (int i = 0; i < count; i++)
        pk_print(&out, "%s%s", item, i + 1 < count ? ", " : "]");
    return pk_written_text(&out);
}

static void settings_beyond_the_hardware_are_refused_by_name(void **state)
{
    pk_job *job = *state;
    const char *sun = "{'direction': [0, -1, 0]}";
    write_halves(job, "a.png", (pk_rgba){0}, (pk_rgba){0});
    gx_square_block(job, (gx_square){repeat(job, "tev", "{}", 16), repeat(job, "lights", sun, 8)});
    const struct {
        gx_square square;
        const char *message;
    } cases[] = {
        {{repeat(job, "tev", "{}", 17)}, "material 'Paint': \"tev\" has 17 stages"},
        {{NULL, repeat(job, "lights", sun, 9)}, "\"lights\" has 9 lights, and the hardware has 8"},
        {{"'tev': [{'constant': '#000001'}, {'constant': '#000002'}, {'constant': '#000003'},"
          "{'constant': '#000004'}, {'constant': '#000001'}, {'constant': '#000005'}]"},
         "stage 6 has a fifth constant"},
        {{"'tev': [{'color': {'a': 'textur'}}]"}, "did you mean 'texture'?"},
        {{"'tev': [{'color': {'a': 'texture'}}]"}, "stage 1 reads 'texture', which it does not"},
        {{"'tev': [{'texture': 'emission'}]"}, "samples a map that the material lacks"},
        {{"'tev': [{'color': {'scale': 3}}]"}, "a scale is 0.5, 1, 2 or 4"},
        {{"'tev': [{'color': {'to': 'r0'}}]"}, "does not write to 'previous'"},
        {{"'tev': {}"}, "takes a list of stages"},
        {{"'texture': 'a.png', 'texture_format': 'dxt1'"}, "cannot be 'dxt1'"},
        {{NULL, "'lights': [{'type': 'point'}]"}, "light 1 needs a \"position\""},
        {{NULL, "'lights': [{'colour': '#FFFFFF'}]"}, "did you mean 'color'?"},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        command_result result = build_gx_square(job, cases[i].square, "out.bin");
        assert_int_equal(result.status, 1);
        assert_contains(result.errors, cases[i].message);
    }
}

static pk_scene *lit_square(pk_job *job, int light_count, float candela)
{
    pk_scene *scene = empty_scene(job);
    add_square(scene, add_material(job, scene, pk_default_material("plain")), 0, (pk_vec2){0, 0},
               (pk_vec2){1, 1});
    for (int i = 0; i < light_count; i++) {
        pk_node node = pk_default_node("lamp");
        node.light = i;
        node.local.m[14] = 5;
        node.local.m[12] = i / 1024.0f;
        PK_PUSH(&job->arena, &scene->nodes, node);
        PK_PUSH(&job->arena, &scene->lights,
                (pk_light){"lamp", PK_LIGHT_POINT, PK_WHITE, candela * (i + 1)});
    }
    return scene;
}

static void a_files_lights_are_exposed_and_the_strongest_kept(void **state)
{
    pk_job *job = *state;
    assert_true(compile(job, lit_square(job, 0, 0)).model->lights_follow_camera);
    assert_true(compile(job, lit_square(job, 1, 0)).model->lights_follow_camera);
    pk_gx_block candle = compile(job, lit_square(job, 1, 1));
    pk_gx_block blender = compile(job, lit_square(job, 1, 54351));
    assert_false(candle.model->lights_follow_camera);
    assert_in_range(candle.lights->color[0] + candle.model->ambient[0], 240, 300);
    assert_memory_equal(candle.lights, blender.lights, sizeof *candle.lights);
    assert_near(pk_read_float(candle.lights->reach), 5.1, 0.1);

    pk_gx_block many = compile(job, lit_square(job, 10, 1));
    assert_int_equal(many.light_count, 8);
    assert_near(pk_read_float(many.lights[0].position[0]), 9 / 1024.0, 0);
    assert_near(pk_read_float(many.lights[7].position[0]), 2 / 1024.0, 0);
    assert_contains(notes_of(job), "of the file's 10 lights the strongest 8 are kept");
}

static uint32_t add_textured_material(pk_job *job, pk_scene *scene, pk_pixels pixels)
{
    pk_material material = pk_default_material("textured");
    material.maps[PK_MAP_COLOR].image = add_image(job, scene, 1, 1, (pk_rgba){0});
    scene->images.items[material.maps[PK_MAP_COLOR].image].pixels = pixels;
    return add_material(job, scene, material);
}

/* Each texel of the image is a swatch. */
static void a_palette_keeps_every_colour_whatever_its_size(void **state)
{
    pk_job *job = *state;
    for (int side = 20; side <= 32; side += 12) {
        pk_scene *scene = empty_scene(job);
        pk_pixels source = noisy_picture(job, side, side, side);
        uint32_t material = add_textured_material(job, scene, source);
        for (int i = 0; i < side; i++) {
            pk_vec2 middle = {(i + 0.5f) / side, (i + 0.5f) / side};
            add_square(scene, material, i, middle, middle);
        }
        pk_texture texture = compile(job, scene).textures.items[0];
        assert_int_equal(texture.level_count, 1);
        assert_int_equal(texture.width, side);
        pk_pixels seen = pk_decode_texture(job, &job->arena, &texture, 0);
        for (int i = 0; i < side * side; i += side + 1)
            assert_true(abs(seen.rgba[i].r - source.rgba[i].r) <= 4 &&
                        abs(seen.rgba[i].g - source.rgba[i].g) <= 2);
    }
}

static void a_picture_is_fitted_and_has_every_mipmap(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    pk_pixels bricks = noisy_picture(job, 1500, 100, 1);
    add_square(scene, add_textured_material(job, scene, bricks), 0, (pk_vec2){0, 0},
               (pk_vec2){3, 3});
    pk_texture texture = compile(job, scene).textures.items[0];
    assert_int_equal(texture.width, 1024);
    assert_int_equal(texture.height, 64);
    assert_int_equal(texture.level_count, 11);
    assert_contains(notes_of(job), "is resized from 1500x100 to 1024x64");
}

static void a_block_beyond_the_consoles_memory_is_refused(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    pk_pixels pixels = noisy_picture(job, 1024, 1024, 1);
    for (int i = 0; i < 5; i++) {
        uint32_t material = add_textured_material(job, scene, pixels);
        scene->materials.items[material].texture_format = "rgba8";
        add_square(scene, material, i, (pk_vec2){0, 0}, (pk_vec2){1, 1});
    }
    assert_false(try_to_compile(job, scene, &(pk_gx_block){0}));
    assert_failed_with(job, "(26.7 MiB), and a GameCube has 22 MiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(settings_beyond_the_hardware_are_refused_by_name),
        TEST(a_files_lights_are_exposed_and_the_strongest_kept),
        TEST(a_palette_keeps_every_colour_whatever_its_size),
        TEST(a_picture_is_fitted_and_has_every_mipmap),
        TEST(a_block_beyond_the_consoles_memory_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
