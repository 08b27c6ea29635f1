/* What TMEM fitting chooses, judged by the colours that the replayed faces sample. */
#include "n64/compile/compile.h"
#include "support/n64_sample.h"
#include "support/pictures.h"
#include "support/scenes.h"
#include "support/support.h"

static const pk_rgba white = {255, 255, 255, 255}, magenta = {255, 0, 255, 255};
static const pk_vec2 top_left = {0, 0}, bottom_right = {1, 1};
enum { UNITS = 1024 };

static pk_scene *scene_with_image(pk_job *job, int width, int height, pk_rgba fill)
{
    pk_scene *scene = empty_scene(job);
    pk_material material = pk_default_material("wall");
    material.maps[PK_MAP_COLOR].image = add_image(job, scene, width, height, fill);
    add_material(job, scene, material);
    return scene;
}

static pk_rgba *pixel(const pk_scene *scene, int x, int y)
{
    return &scene->images.items[0].pixels.rgba[y * scene->images.items[0].pixels.width + x];
}

/* Fills a square with the colours at random, or with any opaque ones if there are none. */
static void scatter(const pk_scene *scene, int first, int side, const uint32_t *colors, int count)
{
    pk_random random = {3};
    for (int i = 0; i < side * side; i++)
        *pixel(scene, first + i % side, first + i / side) =
            pk_unpack_rgba(count ? colors[pk_random_below(&random, count)]
                                 : (uint32_t)pk_random_bits(&random) | 255);
}

static n64_replay *draw(pk_job *job, const pk_scene *scene, int loads)
{
    pk_options options = pk_default_options();
    options.units_per_metre = UNITS;
    options.texture_loads = loads;
    return compile_and_replay_n64(job, scene, options);
}

static pk_tile tile_of(const n64_replay *replay)
{
    return replay->faces.items->state->tiles[0].tile;
}

static uint32_t load_count(const n64_replay *replay)
{
    return replay->opcode_counts[PK_G_LOADBLOCK] + replay->opcode_counts[PK_G_LOADTILE];
}

/* False if the point, in metres, is not on the face. */
static bool sample_at(const n64_face *face, double x, double y, pk_rgba *color)
{
    double weights[3], total = 0;
    for (int i = 0; i < 3; i++) {
        const int *a = face->corners[(i + 1) % 3].position,
                  *b = face->corners[(i + 2) % 3].position;
        total += weights[i] =
            (a[0] - x * UNITS) * (b[1] - y * UNITS) - (b[0] - x * UNITS) * (a[1] - y * UNITS);
    }
    if (weights[0] < 0 || weights[1] < 0 || weights[2] < 0)
        return false;
    *color =
        n64_sample(face, (double[]){weights[0] / total, weights[1] / total, weights[2] / total});
    return true;
}

/* Every face that has the point must agree on its colour. */
static pk_rgba color_at(const n64_replay *replay, double x, double y)
{
    pk_rgba first = {0}, color;
    int count = 0;
    for (uint32_t i = 0; i < replay->faces.count; i++) {
        if (!sample_at(&replay->faces.items[i], x, y, &color))
            continue;
        first = count++ ? first : color;
        assert_in_range(color_distance(first, color), 0, 3);
    }
    assert_true(count > 0);
    return first;
}

static void pixel_art_stays_exact_in_the_smallest_format(void **state)
{
    static const struct {
        int side, format, size, count;
        uint32_t colors[3];
    } cases[] = {
        {64, PK_G_IM_FMT_CI, PK_G_IM_SIZ_4B, 3, {0xFF0000FF, 0x0084FFFF, 0x212121FF}},
        {64, PK_G_IM_FMT_I, PK_G_IM_SIZ_4B, 3, {0x111111FF, 0x777777FF, 0xEEEEEEFF}},
        {80, PK_G_IM_FMT_IA, PK_G_IM_SIZ_4B, 3, {0x242424FF, 0xFFFFFFFF, 0xFFFFFF00}},
        {32, PK_G_IM_FMT_RGBA, PK_G_IM_SIZ_32B, 0, {0}},
    };
    pk_job *job = *state;
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        int side = cases[i].side;
        pk_scene *scene = scene_with_image(job, side, side, white);
        scatter(scene, 0, side, cases[i].colors, cases[i].count);
        if (cases[i].format == PK_G_IM_FMT_IA)
            scene->materials.items[0].alpha_mode = PK_ALPHA_CUTOUT;
        add_square(scene, 0, 0, top_left, bottom_right);
        const n64_replay *replay = draw(job, scene, 0);
        assert_int_equal(tile_of(replay).format, cases[i].format);
        assert_int_equal(tile_of(replay).size, cases[i].size);
        for (int at = 0; at < side * side; at++) {
            pk_rgba wanted = *pixel(scene, at % side, at / side);
            pk_rgba texel = n64_texel(replay->faces.items, at % side, at / side);
            assert_true(wanted.a ? color_distance(texel, wanted) == 0 : texel.a == 0);
        }
    }
    assert_string_equal(notes_of(job), "");
}

static void an_atlas_is_cropped_to_the_part_in_use(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = scene_with_image(job, 512, 512, magenta);
    scatter(scene, 100, 27, NULL, 0);
    add_square(scene, 0, 0, (pk_vec2){3 + 100 / 512.0f, 100 / 512.0f},
               (pk_vec2){3 + 127 / 512.0f, 127 / 512.0f});
    const n64_replay *replay = draw(job, scene, 0);
    assert_int_equal(n64_texture_width(replay->faces.items), 27);
    for (int i = 0; i < 27; i++)
        assert_int_equal(color_distance(color_at(replay, (i + 0.5) / 27, 1 - (i + 0.5) / 27),
                                        *pixel(scene, 100 + i, 100 + i)),
                         0);
}

static void what_no_face_shows_never_bleeds_in(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = scene_with_image(job, 1024, 1024, magenta);
    const uint32_t greens[] = {0x004000FF, 0x00FF00FF};
    for (int i = 0; i < 2; i++) {
        scatter(scene, 9 + 600 * i, 302, greens, 2);
        float low = (10 + 600 * i) / 1024.0f, high = low + 300 / 1024.0f;
        add_square(scene, 0, 2 * i, (pk_vec2){low, low}, (pk_vec2){high, high});
    }
    const n64_replay *replay = draw(job, scene, 1);
    for (int i = 0; i <= 16; i++)
        assert_int_equal(color_at(replay, 1, i / 16.0).r + color_at(replay, 2, i / 16.0).r, 0);
}

static void swatches_keep_their_colours_and_their_light(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = scene_with_image(job, 1024, 1024, magenta);
    for (int i = 0; i < 1024 * 1024; i++)
        *pixel(scene, i % 1024, i / 1024) = (pk_rgba){i % 1024 / 16 * 67, i / 4096, 99, 255};
    for (int i = 0; i < 20; i++)
        add_square(scene, 0, 1.5f * i, (pk_vec2){(48 * i + 2) / 1024.0f, 0.125f},
                   (pk_vec2){(48 * i + 14) / 1024.0f, 0.875f});
    const n64_replay *replay = draw(job, scene, 0);
    assert_true(load_count(replay) == 1 && replay->faces.items->corners[0].is_lit);
    for (int i = 0; i < 20; i++)
        for (int step = 0; step <= 4; step++)
            assert_in_range(color_distance(color_at(replay, 1.5 * i + step / 4.0, 1 - step / 4.0),
                                           *pixel(scene, 48 * i + 8, 128 + 192 * step)),
                            0, 2);
}

static double error_on_square(const pk_scene *scene, const n64_replay *replay, pk_wrap wrap,
                              int periods)
{
    double sum = 0;
    for (int y = 0; y <= 32; y++)
        for (int x = 0; x <= 32; x++)
            sum +=
                color_distance(color_at(replay, x / 32.0, 1 - y / 32.0),
                               sample_image(scene->images.items[0].pixels, (pk_map){0, wrap, wrap},
                                            periods * x / 32.0, periods * y / 32.0));
    return sum / (33 * 33);
}

static void more_loads_are_sharper_and_meet_without_a_seam(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = scene_with_image(job, 512, 512, white);
    for (int y = 0; y < 512; y++)
        for (int x = 0; x < 512; x++)
            *pixel(scene, x, y) = (pk_rgba){128 + 60 * sin(x / 3.1) + 60 * sin(y / 3.3), 0, 0, 255};
    add_square(scene, 0, 0, top_left, bottom_right);
    const n64_replay *one = draw(job, scene, 0), *many = draw(job, scene, 16);
    assert_true(load_count(one) == 1 && one->faces.count == 2);
    assert_in_range(load_count(many), 8, 16);
    assert_int_equal(many->opcode_counts[PK_G_LOADTLUT], 1);
    assert_true(error_on_square(scene, many, PK_WRAP_CLAMP, 1) <
                error_on_square(scene, one, PK_WRAP_CLAMP, 1) / 3);

    scene->materials.items[0].texture_loads = 1;
    assert_int_equal(load_count(draw(job, scene, 16)), 1);
}

static void a_repeating_texture_is_divided_too_and_has_no_seam_between_periods(void **state)
{
    pk_job *job = *state;
    static const pk_wrap wraps[] = {PK_WRAP_REPEAT, PK_WRAP_MIRROR};
    for (size_t i = 0; i < PK_COUNT(wraps); i++) {
        pk_scene *scene = scene_with_image(job, 512, 512, white);
        double step = 2 * PK_PI * 25 / 512;
        for (int y = 0; y < 512; y++)
            for (int x = 0; x < 512; x++)
                *pixel(scene, x, y) =
                    (pk_rgba){128 + 60 * sin(x * step) + 60 * sin(y * step), 0, 0, 255};
        pk_map *map = &scene->materials.items[0].maps[PK_MAP_COLOR];
        map->wrap_u = map->wrap_v = wraps[i];
        add_square(scene, 0, 0, (pk_vec2){-2, -2}, (pk_vec2){1, 1});
        const n64_replay *one = draw(job, scene, 0), *many = draw(job, scene, 16);
        assert_true(load_count(one) == 1 && one->faces.count == 2);
        assert_in_range(load_count(many), 8, 16);
        assert_true(error_on_square(scene, many, wraps[i], 3) <
                    error_on_square(scene, one, wraps[i], 3) / 2);
    }
}

static void a_name_or_a_setting_decides_the_format(void **state)
{
    static const char *const names[] = {"rgba16", "rgba32", "ci4", "ci8", "i4",
                                        "i8",     "ia4",    "ia8", "ia16"};
    static const int bits[] = {16, 32, 4, 8, 4, 8, 4, 8, 16};
    pk_job *job = *state;
    pk_scene *scene = scene_with_image(job, 100, 100, (pk_rgba){0x6B, 0x6B, 0x6B, 255});
    add_square(scene, 0, 0, top_left, bottom_right);
    for (size_t i = 0; i < PK_COUNT(names); i++) {
        scene->images.items[0].name = pk_format(&job->arena, "wall.%s.png", names[i]);
        const n64_replay *replay = draw(job, scene, 0);
        assert_int_equal(pk_texel_bits(tile_of(replay).size), bits[i]);
        assert_near(color_at(replay, 0.3, 0.6).g, 0x6B, 5);
    }
    scene->materials.items[0].texture_format = "CI8";
    assert_int_equal(tile_of(draw(job, scene, 0)).format, PK_G_IM_FMT_CI);

    scene->materials.items[0].texture_format = "CMPR";
    pk_options options = pk_default_options();
    pk_n64_compile(job, scene, &options, &(pk_bytes){0}, pk_make_tree(&job->arena));
    assert_failed_with(job, "material 'wall': the N64 has no texture format 'CMPR'; it has RGBA16");
}

static void a_tint_is_baked_unless_that_would_part_two_materials(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = scene_with_image(job, 8, 8, (pk_rgba){200, 100, 50, 255});
    scene->materials.items[0].color = pk_rgba_to_color((pk_rgba){51, 255, 0, 255});
    add_square(scene, 0, 0, top_left, bottom_right);
    const n64_face *face = draw(job, scene, 0)->faces.items;
    assert_int_equal(face->state->other_mode_high & PK_G_CYC_MASK, PK_G_CYC_1CYCLE);
    assert_int_equal(pk_pack_rgba(n64_combine(face->state, n64_texel(face, 0, 0), white)),
                     0x286400FF);

    pk_material plain = scene->materials.items[0];
    plain.color = PK_WHITE;
    add_square(scene, add_material(job, scene, plain), 1, top_left, bottom_right);
    assert_int_equal(load_count(draw(job, scene, 0)), 1);
}

static void materials_take_their_own_loads_where_sharing_would_blur(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = scene_with_image(job, 256, 256, magenta);
    scatter(scene, 0, 256, NULL, 0);
    add_material(job, scene, scene->materials.items[0]);
    add_square(scene, 0, 0, top_left, (pk_vec2){0.125f, 0.125f});
    add_square(scene, 1, 2, (pk_vec2){0.875f, 0.875f}, bottom_right);
    const n64_replay *replay = draw(job, scene, 1);
    assert_int_equal(load_count(replay), 2);
    assert_int_equal(
        color_distance(color_at(replay, 2 + 1 / 64.0, 1 / 64.0), *pixel(scene, 224, 255)), 0);
}

static void fog_is_blended_first_and_spares_vertex_alpha(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = scene_with_image(job, 8, 8, magenta);
    pk_material glass = pk_default_material("glass");
    glass.alpha_mode = PK_ALPHA_BLEND;
    add_square(scene, 0, 0, top_left, bottom_right);
    uint32_t corner = add_square(scene, add_material(job, scene, glass), 1, top_left, bottom_right);
    scene->meshes.items[0].colors[corner].a = 0;
    pk_options options = pk_default_options();
    options.fog = true;
    const n64_replay *replay = compile_and_replay_n64(job, scene, options);
    const pk_n64_state *wall = replay->faces.items[0].state;
    /* G_RM_FOG_SHADE_A | G_RM_AA_ZB_OPA_SURF2 */
    assert_int_equal(wall->other_mode_low, 0xC8112078);
    assert_int_equal(wall->other_mode_high & PK_G_CYC_MASK, PK_G_CYC_2CYCLE);
    assert_int_equal(color_distance(n64_combine(wall, magenta, white), magenta), 0);
    assert_true(wall->geometry_mode & PK_G_FOG);
    assert_false(replay->faces.items[2].state->geometry_mode & PK_G_FOG);
    assert_int_equal(replay->opcode_counts[PK_G_SETFOGCOLOR], 0);
    assert_contains(notes_of(job), "material 'glass': drawn without fog");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(pixel_art_stays_exact_in_the_smallest_format),
        TEST(an_atlas_is_cropped_to_the_part_in_use),
        TEST(what_no_face_shows_never_bleeds_in),
        TEST(swatches_keep_their_colours_and_their_light),
        TEST(more_loads_are_sharper_and_meet_without_a_seam),
        TEST(a_repeating_texture_is_divided_too_and_has_no_seam_between_periods),
        TEST(a_name_or_a_setting_decides_the_format),
        TEST(a_tint_is_baked_unless_that_would_part_two_materials),
        TEST(materials_take_their_own_loads_where_sharing_would_blur),
        TEST(fog_is_blended_first_and_spares_vertex_alpha),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
