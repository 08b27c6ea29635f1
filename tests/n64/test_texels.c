/* Textures reach TMEM whole, and faces sample them where the model says, however far its UVs go. */
#include "n64/compile/compile.h"
#include "support/n64_sample.h"
#include "support/scenes.h"
#include "support/support.h"

static const pk_rgba white = {255, 255, 255, 255};

static pk_scene *textured_scene(pk_job *job, int width, int height, pk_wrap wrap)
{
    pk_scene *scene = empty_scene(job);
    pk_material material = pk_default_material("floor");
    material.maps[PK_MAP_COLOR] =
        (pk_map){add_image(job, scene, width, height, white), wrap, wrap, false};
    add_material(job, scene, material);
    return scene;
}

static n64_replay *draw(pk_job *job, const pk_scene *scene)
{
    pk_options options = pk_default_options();
    options.units_per_metre = 8192;
    return compile_and_replay_n64(job, scene, options);
}

static const n64_face *leftmost_face(const n64_replay *replay)
{
    const n64_face *leftmost = replay->faces.items;
    for (uint32_t i = 1; i < replay->faces.count; i++)
        if (replay->faces.items[i].corners[0].position[0] < leftmost->corners[0].position[0])
            leftmost = &replay->faces.items[i];
    return leftmost;
}

static void a_texel_centre_is_whole_when_filtered_and_a_half_when_not(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = textured_scene(job, 8, 4, PK_WRAP_REPEAT);
    pk_vec2 centre = {5.5f / 8, 1.5f / 4};
    add_square(scene, 0, 0, centre, centre);
    add_square(scene, 0, 2, (pk_vec2){0, 0}, (pk_vec2){2, 2});
    const n64_face *face = leftmost_face(draw(job, scene));
    assert_int_equal(face->state->other_mode_high & PK_G_TF_MASK, PK_G_TF_BILERP);
    assert_true(face->corners[0].s == 5 && face->corners[0].t == 1);

    scene->materials.items[0].maps[PK_MAP_COLOR].nearest = true;
    face = leftmost_face(draw(job, scene));
    assert_int_equal(face->state->other_mode_high & PK_G_TF_MASK, PK_G_TF_POINT);
    assert_true(face->corners[0].s == 5.5 && face->corners[0].t == 1.5);
}

static void each_axis_wraps_as_the_material_says(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = textured_scene(job, 16, 8, PK_WRAP_REPEAT);
    add_square(scene, 0, 0, (pk_vec2){0, 0}, (pk_vec2){2, 2});
    scene->materials.items[0].maps[PK_MAP_COLOR].wrap_v = PK_WRAP_MIRROR;
    pk_tile tile = draw(job, scene)->faces.items->state->tiles[0].tile;
    assert_true(tile.s.mode == PK_G_TX_WRAP && tile.s.mask == 4);
    assert_true(tile.t.mode == PK_G_TX_MIRROR && tile.t.mask == 3);
    scene->materials.items[0].maps[PK_MAP_COLOR].wrap_u = PK_WRAP_CLAMP;
    assert_int_equal(draw(job, scene)->faces.items->state->tiles[0].tile.s.mode, PK_G_TX_CLAMP);
}

static void a_large_odd_image_is_averaged_in_linear_light_to_fit(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = textured_scene(job, 300, 512, PK_WRAP_REPEAT);
    for (int i = 0; i < 300 * 512; i++)
        scene->images.items[0].pixels.rgba[i].r = i / 300 % 2 ? 255 : 0;
    add_square(scene, 0, 0, (pk_vec2){0, 0}, (pk_vec2){3, 3});
    const n64_face *face = draw(job, scene)->faces.items;
    /* Half of full light is 188 in sRGB. */
    assert_near(n64_texel(face, 7, 9).r, 188, 2);
    assert_contains(notes_of(job), "'image0' is resized from 300x512 to ");
}

static void a_translucent_texture_keeps_its_soft_alpha(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = textured_scene(job, 64, 64, PK_WRAP_REPEAT);
    scene->materials.items[0].alpha_mode = PK_ALPHA_BLEND;
    for (int i = 0; i < 64 * 64; i++)
        scene->images.items[0].pixels.rgba[i] = (pk_rgba){0x12, 0x34, 0x56, 0x78};
    add_square(scene, 0, 0, (pk_vec2){0, 0}, (pk_vec2){1, 1});
    assert_int_equal(pk_pack_rgba(n64_texel(draw(job, scene)->faces.items, 31, 31)), 0x12345678);
}

static void fill_at_random(pk_n64_texture *texture, pk_random *random)
{
    static const uint8_t formats[][2] = {
        {PK_G_IM_FMT_RGBA, PK_G_IM_SIZ_16B}, {PK_G_IM_FMT_RGBA, PK_G_IM_SIZ_32B},
        {PK_G_IM_FMT_CI, PK_G_IM_SIZ_4B},    {PK_G_IM_FMT_CI, PK_G_IM_SIZ_8B},
        {PK_G_IM_FMT_IA, PK_G_IM_SIZ_4B},    {PK_G_IM_FMT_IA, PK_G_IM_SIZ_8B},
        {PK_G_IM_FMT_IA, PK_G_IM_SIZ_16B},   {PK_G_IM_FMT_I, PK_G_IM_SIZ_4B},
        {PK_G_IM_FMT_I, PK_G_IM_SIZ_8B}};
    const uint8_t *format = formats[pk_random_below(random, PK_COUNT(formats))];
    *texture = (pk_n64_texture){.format = format[0], .size = format[1], .height = 64};
    texture->width = 1 + pk_random_below(random, 480 >> texture->size);
    while (!pk_fits_tmem(texture->format, texture->size, texture->width, texture->height))
        texture->height--;
    for (uint32_t i = 0; i < pk_n64_row_bytes(texture) * texture->height; i++)
        texture->texels[i] = (uint8_t)pk_random_bits(random);
    if (texture->format != PK_G_IM_FMT_CI)
        return;
    texture->palette_type = pk_random_below(random, 2) ? PK_G_TT_RGBA16 : PK_G_TT_IA16;
    texture->color_count = 1 << pk_texel_bits(texture->size);
    for (int i = 0; i < 2 * texture->color_count; i++)
        texture->palette[i] = (uint8_t)(i * 7 + texture->size);
}

static void assert_in_tmem(const pk_n64_texture *texture, const pk_n64_state *rdp)
{
    const pk_tile *tile = &rdp->tiles[rdp->texture.tile].tile;
    assert_true(tile->format == texture->format && tile->size == texture->size);
    assert_int_equal(rdp->other_mode_high & PK_G_TT_MASK, texture->palette_type);
    for (int i = 0; i < texture->color_count; i++)
        assert_memory_equal(rdp->tmem + PK_TMEM_BYTES / 2 + 8 * i, texture->palette + 2 * i, 2);

    uint32_t bits = pk_texel_bits(texture->size);
    for (uint32_t t = 0; t < texture->height; t++) {
        const uint8_t *row = texture->texels + t * pk_n64_row_bytes(texture);
        for (uint32_t s = 0; s < texture->width; s++) {
            uint32_t expected = 0;
            for (uint32_t bit = s * bits; bit < (s + 1) * bits; bit++)
                expected = expected << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
            assert_int_equal(pk_n64_read_texel(rdp, tile, s, t), expected);
        }
    }
}

static void every_format_and_width_reaches_tmem_unscrambled(void **state)
{
    enum { COUNT = 300 };
    pk_job *job = *state;
    pk_random random = {1};
    pk_scene *scene = textured_scene(job, 1, 1, PK_WRAP_CLAMP);
    pk_n64_surfaces fitted = {0};
    pk_n64_surface surface = {.material = pk_n64_lower_materials(job, scene, false, false)[0],
                              .uv_size = {1, 1}};
    for (uint32_t i = 0; i < COUNT; i++) {
        PK_PUSH(&job->arena, &fitted.textures, (pk_n64_texture){0});
        fill_at_random(&fitted.textures.items[i], &random);
        surface.texture = i;
        PK_PUSH(&job->arena, &fitted.surfaces, surface);
        add_square(scene, i, i, (pk_vec2){0, 0}, (pk_vec2){1, 1});
    }
    fitted.mesh = scene->meshes.items[0];

    pk_options options = pk_default_options();
    options.units_per_metre = 1;
    pk_bytes block = {0};
    pk_n64_compile_surfaces(job, scene, &fitted, &options, &block, pk_make_tree(&job->arena));
    assert_job_succeeded(job);
    const n64_replay *replay = replay_n64_block(job, block, PK_N64_DRAW_ALL);
    assert_int_equal(replay->faces.count, 2 * COUNT);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_in_tmem(&fitted.textures.items[i], replay->faces.items[2 * i].state);
    assert_true(replay->opcode_counts[PK_G_LOADTILE] > 0);
    assert_true(replay->opcode_counts[PK_G_LOADBLOCK] > 0);
}

static void a_long_road_is_cut_only_where_the_range_runs_out(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = textured_scene(job, 32, 32, PK_WRAP_REPEAT);
    for (int i = 0; i < 100; i++)
        add_square(scene, 0, i, (pk_vec2){7000 + i, -900}, (pk_vec2){7001 + i, -899});
    /* 3200 texels need two ranges of 2000, and so one seam of two vertices. */
    const n64_replay *replay = compile_and_replay_n64(job, scene, pk_default_options());
    assert_int_equal(replay->faces.count, 200);
    assert_int_equal(n64_distinct_vertices(job, replay), 202 + 2);
}

static bool has_edge(const n64_replay *replay, const int *from, const int *to)
{
    for (uint32_t i = 0; i < 3 * replay->faces.count; i++) {
        const n64_corner *corners = replay->faces.items[i / 3].corners;
        if (!memcmp(corners[i % 3].position, from, 3 * sizeof *from) &&
            !memcmp(corners[(i + 1) % 3].position, to, 3 * sizeof *to))
            return true;
    }
    return false;
}

/* The faces cover two squares side by side, and each edge inside them has its exact opposite. */
static void assert_no_cracks(const n64_replay *replay)
{
    double area = 0;
    for (uint32_t i = 0; i < 3 * replay->faces.count; i++) {
        const n64_corner *corners = replay->faces.items[i / 3].corners;
        const int *a = corners[i % 3].position, *b = corners[(i + 1) % 3].position;
        bool is_border = (a[0] == b[0] && a[0] % 16384 == 0) || (a[1] == b[1] && a[1] % 8192 == 0);
        assert_true(is_border || has_edge(replay, b, a));
        area += ((double)a[0] * b[1] - (double)a[1] * b[0]) / 2;
    }
    assert_near(area, 2.0 * 8192 * 8192, 0);
}

/* Where in the image a UV lands. */
static double wrapped(double uv, pk_wrap wrap)
{
    if (wrap == PK_WRAP_CLAMP)
        return fmin(fmax(uv, 0), 1);
    return fabs(remainder(uv, wrap == PK_WRAP_MIRROR ? 2 : 1));
}

/* U runs from -70 to 190 across the first square. */
static void assert_samples_rightly(const n64_face *face, pk_wrap wrap, pk_random *random)
{
    for (int sample = 0; sample < 20; sample++) {
        double x = 0, u = 0, total = 0;
        for (int i = 0; i < 3; i++) {
            double weight = pk_random_between(random, 0.01f, 1);
            x += weight * face->corners[i].position[0] / 8192;
            u += weight * n64_corner_uv(face, i).x;
            total += weight;
        }
        assert_near(wrapped(u / total, wrap), wrapped(-70 + 260 * x / total, wrap), 0.002);
    }
}

static void a_face_too_wide_is_split_with_its_neighbours(void **state)
{
    pk_job *job = *state;
    pk_random random = {2};
    for (pk_wrap wrap = PK_WRAP_REPEAT; wrap <= PK_WRAP_MIRROR; wrap++) {
        pk_scene *scene = textured_scene(job, 32, 32, wrap);
        add_square(scene, 0, 0, (pk_vec2){-70, -101}, (pk_vec2){190, 50});
        add_square(scene, add_material(job, scene, pk_default_material("kerb")), 1, (pk_vec2){0, 0},
                   (pk_vec2){0, 0});
        const n64_replay *replay = draw(job, scene);
        assert_in_range(replay->faces.count, 5, 200);
        assert_no_cracks(replay);
        for (uint32_t i = 0; i < replay->faces.count; i++)
            if (replay->faces.items[i].state->texture.on)
                assert_samples_rightly(&replay->faces.items[i], wrap, &random);
    }
    assert_contains(notes_of(job), "are split");
}

static void a_face_far_past_a_clamped_edge_stays_whole(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = textured_scene(job, 32, 32, PK_WRAP_CLAMP);
    add_square(scene, 0, 0, (pk_vec2){3, -1e20f}, (pk_vec2){1e6f, -500});
    const n64_replay *replay = draw(job, scene);
    assert_int_equal(replay->faces.count, 2);
    for (int i = 0; i < 3; i++)
        assert_true(replay->faces.items->corners[i].s > 32 &&
                    replay->faces.items->corners[i].t < 0);
}

static void a_face_that_repeats_without_end_is_refused(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = textured_scene(job, 32, 32, PK_WRAP_REPEAT);
    add_square(scene, 0, 0, (pk_vec2){0, 0}, (pk_vec2){1e9f, 1e9f});
    pk_options options = pk_default_options();
    pk_bytes block;
    assert_false(pk_n64_compile(job, scene, &options, &block, pk_make_tree(&job->arena)));
    assert_failed_with(job, "material 'floor'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_texel_centre_is_whole_when_filtered_and_a_half_when_not),
        TEST(each_axis_wraps_as_the_material_says),
        TEST(a_large_odd_image_is_averaged_in_linear_light_to_fit),
        TEST(a_translucent_texture_keeps_its_soft_alpha),
        TEST(every_format_and_width_reaches_tmem_unscrambled),
        TEST(a_long_road_is_cut_only_where_the_range_runs_out),
        TEST(a_face_too_wide_is_split_with_its_neighbours),
        TEST(a_face_far_past_a_clamped_edge_stays_whole),
        TEST(a_face_that_repeats_without_end_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
