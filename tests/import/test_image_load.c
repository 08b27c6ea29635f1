#include "support/support.h"

#include "import/image.h"
#include "texture/png.h"

enum { SIDE = 256 };

/* A PNG of one colour, with a square of another in its top left corner. */
static pk_bytes make_png(pk_job *job, uint32_t ground, uint32_t square, int square_side)
{
    pk_pixels pixels = {SIDE, SIDE, PK_NEW(&job->arena, pk_rgba, SIDE * SIDE)};
    for (int i = 0; i < SIDE * SIDE; i++)
        pixels.rgba[i] = pk_unpack_rgba(pk_max(i % SIDE, i / SIDE) < square_side ? square : ground);
    return pk_encode_png(job, pixels);
}

static uint32_t add_image(pk_job *job, pk_scene *scene, const char *reference, pk_bytes encoded)
{
    pk_image image = {.name = "a.png", .reference = reference, .encoded = encoded};
    PK_PUSH(&job->arena, &scene->images, image);
    return scene->images.count - 1;
}

static uint32_t add_file(pk_job *job, pk_scene *scene, const char *reference)
{
    return add_image(job, scene, reference, (pk_bytes){0});
}

/* Adds a material of unstated alpha mode, and a triangle that uses it. */
static pk_material *add_material(pk_job *job, pk_scene *scene, uint32_t color_image)
{
    pk_mesh mesh = {.triangle_count = 1,
                    .materials = PK_COPY(&job->arena, &scene->materials.count, 1)};
    pk_material material = pk_default_material("material");
    material.alpha_mode = PK_ALPHA_UNSTATED;
    material.maps[PK_MAP_COLOR].image = color_image;
    PK_PUSH(&job->arena, &scene->meshes, mesh);
    PK_PUSH(&job->arena, &scene->materials, material);
    return &scene->materials.items[scene->materials.count - 1];
}

static bool load(pk_job *job, pk_scene *scene, bool placeholders)
{
    return pk_load_images(job, scratch_path(job, "model.obj"), placeholders, scene);
}

static const pk_pixels *color_map_of(const pk_scene *scene, uint32_t material)
{
    return &scene->images.items[scene->materials.items[material].maps[PK_MAP_COLOR].image].pixels;
}

static void a_file_is_read_once_and_only_if_it_is_in_use(void **state)
{
    pk_job *job = *state;
    pk_scene scene = {0};
    write_scratch(job, "wall.png", make_png(job, 0x102030FF, 0, 0));
    add_material(job, &scene, add_file(job, &scene, "wall.png"));
    add_material(job, &scene, add_file(job, &scene, "C:\\art\\WALL.PNG"));
    add_material(job, &scene, add_file(job, &scene, "missing.png"));
    scene.meshes.count--;
    assert_true(load(job, &scene, false));
    assert_int_equal(job->files_read.count, 1);
    assert_ptr_equal(color_map_of(&scene, 0), color_map_of(&scene, 1));
    assert_int_equal(pk_pack_rgba(color_map_of(&scene, 0)->rgba[0]), 0x102030FF);
}

static void a_missing_map_of_any_role_is_an_error(void **state)
{
    pk_job *job = *state;
    for (int role = 0; role < PK_MAP_ROLE_COUNT; role++) {
        pk_scene scene = {0};
        add_material(job, &scene, PK_NONE)->maps[role].image = add_file(job, &scene, "gone.png");
        assert_false(load(job, &scene, false));
        assert_contains(job->error, "--placeholders");
        assert_failed_with(job, "cannot find the texture 'gone.png'");
    }
}

static void placeholders_replace_only_what_is_missing_or_unreadable(void **state)
{
    pk_job *job = *state;
    for (job->thread_count = 1; job->thread_count <= 4; job->thread_count += 3) {
        pk_scene scene = {0};
        pk_bytes whole = make_png(job, 0x102030FF, 0, 0), cut = {whole.data, whole.size / 2};
        add_material(job, &scene, add_file(job, &scene, "gone.png"));
        add_material(job, &scene, add_file(job, &scene, "gone.png"));
        add_material(job, &scene, add_image(job, &scene, NULL, cut));
        add_material(job, &scene, add_image(job, &scene, NULL, whole));
        job->notes.count = 0;
        assert_true(load(job, &scene, true));
        assert_int_equal(job->notes.count, 2);
        assert_contains(job->notes.items[0], "gone.png");
        assert_contains(job->notes.items[1], "cut short");
        for (uint32_t i = 0; i < 4; i++)
            assert_int_equal(pk_pack_rgba(color_map_of(&scene, i)->rgba[0]),
                             i < 3 ? 0xFF00FFFF : 0x102030FF);
    }
}

static void an_opacity_map_becomes_the_alpha_of_a_copy(void **state)
{
    pk_job *job = *state;
    pk_scene scene = {0};
    uint32_t color = add_image(job, &scene, NULL, make_png(job, 0x102030FF, 0, 0));
    uint32_t grey = add_image(job, &scene, NULL, make_png(job, 0xFFFFFFFF, 0x404040FF, 100));
    uint32_t clear = add_image(job, &scene, NULL, make_png(job, 0x000000FF, 0xFFFFFF00, 100));
    add_material(job, &scene, color);
    add_material(job, &scene, color)->maps[PK_MAP_OPACITY].image = grey;
    add_material(job, &scene, color)->maps[PK_MAP_OPACITY].image = clear;
    add_material(job, &scene, PK_NONE)->maps[PK_MAP_OPACITY].image = grey;
    add_material(job, &scene, clear)->maps[PK_MAP_OPACITY].image = clear;
    add_material(job, &scene, color)->maps[PK_MAP_OPACITY].image = grey;
    assert_true(load(job, &scene, false));

    const uint32_t corners[] = {0x102030FF, 0x10203040, 0x10203000, 0xFFFFFF40, 0xFFFFFF00};
    for (uint32_t i = 0; i < PK_COUNT(corners); i++) {
        assert_int_equal(pk_pack_rgba(color_map_of(&scene, i)->rgba[0]), corners[i]);
        assert_int_equal(color_map_of(&scene, i)->rgba[SIDE - 1].a, 255);
        assert_int_equal(scene.materials.items[i].maps[PK_MAP_OPACITY].image, PK_NONE);
    }
    assert_ptr_equal(color_map_of(&scene, 1), color_map_of(&scene, 5));
}

static void unstated_alpha_modes_follow_the_alphas(void **state)
{
    pk_job *job = *state;
    const struct {
        uint32_t ground, square;
        int square_side;
        float opacity;
        pk_alpha_mode expected;
    } cases[] = {
        {0x102030FF, 0, 0, 1, PK_ALPHA_OPAQUE},
        {0x102030FE, 0, 0, 1, PK_ALPHA_OPAQUE},
        {0x102030FF, 0, 0, 0.25f, PK_ALPHA_BLEND},
        {0x102030FF, 0x10203000, 100, 1, PK_ALPHA_CUTOUT},
        {0x102030FF, 0x10203040, 2, 1, PK_ALPHA_CUTOUT},
        {0x102030FF, 0x10203080, 40, 1, PK_ALPHA_BLEND},
        {0x10203000, 0x10203080, 2, 1, PK_ALPHA_BLEND},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        pk_scene scene = {0};
        pk_bytes png = make_png(job, cases[i].ground, cases[i].square, cases[i].square_side);
        uint32_t image = add_image(job, &scene, NULL, png);
        add_material(job, &scene, image)->color.a = cases[i].opacity;
        add_material(job, &scene, image)->alpha_mode = PK_ALPHA_ADDITIVE;
        assert_true(load(job, &scene, false));
        assert_int_equal(scene.materials.items[0].alpha_mode, cases[i].expected);
        assert_int_equal(scene.materials.items[1].alpha_mode, PK_ALPHA_ADDITIVE);
    }
}

static void vertex_alpha_blends_only_a_material_that_does_not_say(void **state)
{
    pk_job *job = *state;
    pk_scene scene = {0};
    pk_color colors[] = {PK_WHITE, {1, 1, 1, 0.5f}};
    uint32_t indices[][3] = {{0, 0, 1}, {0, 0, 0}, {0, 0, 1}};
    for (int i = 0; i < 3; i++) {
        add_material(job, &scene, PK_NONE);
        scene.meshes.items[i].colors = colors;
        scene.meshes.items[i].indices = indices[i];
    }
    scene.materials.items[2].alpha_mode = PK_ALPHA_OPAQUE;
    assert_true(load(job, &scene, false));
    assert_int_equal(scene.materials.items[0].alpha_mode, PK_ALPHA_BLEND);
    assert_int_equal(scene.materials.items[1].alpha_mode, PK_ALPHA_OPAQUE);
    assert_int_equal(scene.materials.items[2].alpha_mode, PK_ALPHA_OPAQUE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_file_is_read_once_and_only_if_it_is_in_use),
        TEST(a_missing_map_of_any_role_is_an_error),
        TEST(placeholders_replace_only_what_is_missing_or_unreadable),
        TEST(an_opacity_map_becomes_the_alpha_of_a_copy),
        TEST(unstated_alpha_modes_follow_the_alphas),
        TEST(vertex_alpha_blends_only_a_material_that_does_not_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
