/* The examples as mupen64plus draws them, against their source triangles as projected here. */
#include "emulator/mupen64plus.h"

#include "import/image.h"
#include "import/model.h"
#include "n64/format/layout.h"
#include "support/n64_pose.h"

enum { PIXEL_COUNT = SHOT_WIDTH * SHOT_HEIGHT };

typedef struct example {
    pk_scene scene;
    pk_bytes block;
    shot_camera camera;
} example;

/* What should be at a pixel. With an `inverse_depth` of 0 it is the background. */
typedef struct expected_pixel {
    float inverse_depth;
    pk_rgba color;
} expected_pixel;

static example compile_example(pk_job *job, const char *name, const char *options,
                               float yaw_degrees)
{
    example model = {0};
    pk_file file = read_file(job, source_path(job, name));
    pk_import_model(job, file, false, &model.scene);
    pk_load_images(job, file.path, false, &model.scene);
    assert_job_succeeded(job);
    assert_command_succeeded(
        run_command(job, "polykiln build '%s' -t n64 -o model.bin %s", file.path, options));
    model.block = read_file(job, scratch_path(job, "model.bin")).bytes;
    model.camera = frame_block(job, model.block, yaw_degrees, 20);
    return model;
}

/* The consoles multiply texel, colour and light as sRGB values. */
static pk_rgba shade(const example *model, const pk_mesh *mesh, uint32_t triangle,
                     const float weights[3])
{
    const pk_material *material = &model->scene.materials.items[mesh->materials[triangle]];
    uint32_t image = material->maps[PK_MAP_COLOR].image;
    float light = 0, u = 0, v = 0;
    for (int corner = 0; corner < 3; corner++) {
        uint32_t vertex = mesh->indices[3 * triangle + corner];
        light += weights[corner] * light_on(&model->camera, mesh->normals[vertex]);
        if (image != PK_NONE) {
            u += weights[corner] * mesh->uvs[vertex].x;
            v += weights[corner] * mesh->uvs[vertex].y;
        }
    }
    pk_rgba color = pk_color_to_rgba(material->color);
    if (image != PK_NONE) {
        const pk_pixels *texture = &model->scene.images.items[image].pixels;
        int x = pk_clamp((int)(u * texture->width), 0, texture->width - 1);
        int y = pk_clamp((int)(v * texture->height), 0, texture->height - 1);
        color = texture->rgba[y * texture->width + x]; /* no example tints its textures */
    }
    light = material->lit ? light : 1;
    return (pk_rgba){color.r * light, color.g * light, color.b * light, color.a};
}

static float twice_area(pk_vec3 a, pk_vec3 b, pk_vec3 c)
{
    return pk_cross(pk_subtract(b, a), pk_subtract(c, a)).z;
}

static void draw_triangle(const example *model, const pk_mesh *mesh, uint32_t triangle,
                          expected_pixel *pixels)
{
    pk_vec3 at[3];
    for (int corner = 0; corner < 3; corner++)
        at[corner] = project(&model->camera, mesh->positions[mesh->indices[3 * triangle + corner]]);
    pk_bounds box = pk_bounds_of(at, 3);
    float area = twice_area(at[0], at[1], at[2]);
    for (int y = pk_max((int)box.min.y, 0); y < pk_minf(box.max.y, SHOT_HEIGHT); y++)
        for (int x = pk_max((int)box.min.x, 0); x < pk_minf(box.max.x, SHOT_WIDTH); x++) {
            pk_vec3 centre = {x + 0.5f, y + 0.5f, 0};
            float weights[3], inverse_depth = 0;
            bool inside = true;
            for (int corner = 0; corner < 3; corner++) {
                weights[corner] =
                    twice_area(centre, at[(corner + 1) % 3], at[(corner + 2) % 3]) / area;
                inverse_depth += weights[corner] * at[corner].z;
                inside &= weights[corner] >= 0;
            }
            expected_pixel *pixel = &pixels[y * SHOT_WIDTH + x];
            if (inside && inverse_depth > pixel->inverse_depth)
                *pixel = (expected_pixel){inverse_depth, shade(model, mesh, triangle, weights)};
        }
}

/* The examples' meshes are in world space already. */
static const expected_pixel *draw_source(pk_job *job, const example *model, pk_alpha_mode mode)
{
    expected_pixel *pixels = PK_NEW(&job->arena, expected_pixel, PIXEL_COUNT);
    for (uint32_t i = 0; i < model->scene.meshes.count; i++) {
        const pk_mesh *mesh = &model->scene.meshes.items[i];
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
            if (model->scene.materials.items[mesh->materials[triangle]].alpha_mode == mode)
                draw_triangle(model, mesh, triangle, pixels);
    }
    return pixels;
}

static pk_pixels draw(pk_job *job, const example *model, pk_n64_entry entry)
{
    return draw_in_mupen64plus(job, model->block, entry, &model->camera);
}

static bool is_background(pk_rgba color)
{
    return color_distance(color, SHOT_BACKGROUND) <= 3;
}

static void assert_silhouette(pk_pixels picture, const expected_pixel *expected)
{
    int covered = 0, wrong = 0;
    for (int i = 0; i < PIXEL_COUNT; i++) {
        covered += expected[i].inverse_depth > 0;
        wrong += (expected[i].inverse_depth > 0) == is_background(picture.rgba[i]);
    }
    assert_in_range(covered, 3000, PIXEL_COUNT);
    assert_in_range(wrong, 0, covered / 100);
}

static void assert_colors(pk_pixels picture, const expected_pixel *expected, int tolerance,
                          int percent_right)
{
    int covered = 0, right = 0;
    for (int i = 0; i < PIXEL_COUNT; i++)
        if (expected[i].inverse_depth > 0) {
            covered++;
            right += color_distance(picture.rgba[i], expected[i].color) <= tolerance;
        }
    assert_in_range(right, covered * percent_right / 100, covered);
}

static void the_logo_has_its_outline_and_colours(void **state)
{
    pk_job *job = *state;
    example logo = compile_example(job, "examples/logo.glb", "", 25);
    pk_pixels picture = draw(job, &logo, PK_N64_DRAW_ALL);
    const expected_pixel *expected = draw_source(job, &logo, PK_ALPHA_OPAQUE);
    assert_silhouette(picture, expected);
    assert_colors(picture, expected, 4, 98);
}

/* The plug-in ignores flat shading, so the colours say nothing. */
static void sharing_flat_vertices_keeps_the_outline(void **state)
{
    pk_job *job = *state;
    size_t plain_bytes = compile_example(job, "examples/logo.glb", "", 0).block.size;
    example logo = compile_example(job, "examples/logo.glb", "--share-flat", 130);
    assert_in_range(logo.block.size, 1, plain_bytes * 3 / 4);
    assert_silhouette(draw(job, &logo, PK_N64_DRAW_ALL), draw_source(job, &logo, PK_ALPHA_OPAQUE));
}

static void assert_draws_the_opaque_vehicle(pk_job *job, const char *options)
{
    example vehicle = compile_example(job, "examples/vehicle.glb", options, 70);
    pk_pixels picture = draw(job, &vehicle, PK_N64_DRAW_OPAQUE);
    const expected_pixel *expected = draw_source(job, &vehicle, PK_ALPHA_OPAQUE);
    assert_silhouette(picture, expected);
    /* The edges of the pattern differ: the texture is shrunk, and the plug-in filters it half a
     * texel away from where the RDP does. */
    assert_colors(picture, expected, 16, 80);
}

static void the_opaque_entry_draws_the_vehicle_without_its_flame(void **state)
{
    assert_draws_the_opaque_vehicle(*state, "");
}

static void the_translucent_entry_draws_only_the_flame(void **state)
{
    pk_job *job = *state;
    example vehicle = compile_example(job, "examples/vehicle.glb", "", 70);
    pk_pixels picture = draw(job, &vehicle, PK_N64_DRAW_TRANSLUCENT);
    const expected_pixel *expected = draw_source(job, &vehicle, PK_ALPHA_BLEND);
    int dense = 0, glowing = 0, stray = 0;
    for (int i = 0; i < PIXEL_COUNT; i++) {
        bool is_dense = expected[i].color.a > 200;
        dense += is_dense;
        glowing += is_dense && picture.rgba[i].r > 190 && picture.rgba[i].r > picture.rgba[i].b;
        stray += expected[i].inverse_depth == 0 && !is_background(picture.rgba[i]);
    }
    assert_in_range(dense, 200, PIXEL_COUNT);
    assert_in_range(glowing, dense * 95 / 100, dense);
    assert_in_range(stray, 0, 10);
}

/* Pixels of background where the source covers all nine around. */
static int count_cracks(pk_pixels picture, const expected_pixel *expected)
{
    int count = 0;
    for (int i = SHOT_WIDTH + 1; i < PIXEL_COUNT - SHOT_WIDTH - 1; i++) {
        bool is_inside = true;
        for (int near = 0; near < 9; near++)
            is_inside &= expected[i + (near / 3 - 1) * SHOT_WIDTH + near % 3 - 1].inverse_depth > 0;
        count += is_inside && is_background(picture.rgba[i]);
    }
    return count;
}

static void assert_draws_the_pose(pk_job *job, pk_microcode microcode)
{
    enum { WALK = 1 };
    pk_options options = pk_default_options();
    options.microcode = microcode;
    n64_actor actor = compile_n64_actor(job, source_path(job, "examples/character.glb"), options);
    float seconds = actor.scene.rig.clips.items[WALK].duration_seconds / 4;
    example model = {actor.scene, actor.block.bytes, frame_block(job, actor.block.bytes, 50, 20)};
    assert_in_range(actor.block.table.bone_count, 2, SHOT_MOST_BONES);
    pose_n64_block(job, &actor, WALK, seconds, &model.camera.view, model.camera.bones);
    if (microcode == PK_F3DEX2)
        assert_silhouette(draw(job, &model, PK_N64_DRAW_ALL),
                          draw_source(job, &model, PK_ALPHA_OPAQUE));

    pk_mesh posed = pose_n64_source(job, &actor, WALK, seconds);
    model.scene.meshes.items = &posed;
    pk_pixels picture = draw(job, &model, PK_N64_DRAW_POSED);
    const expected_pixel *expected = draw_source(job, &model, PK_ALPHA_OPAQUE);
    assert_silhouette(picture, expected);
    assert_colors(picture, expected, 8, 95);
    assert_int_equal(count_cracks(picture, expected), 0);
}

static void a_posed_list_draws_the_pose_with_no_cracks(void **state)
{
    assert_draws_the_pose(*state, PK_F3DEX2);
}

static void f3d_draws_textures_and_poses(void **state)
{
    assert_draws_the_opaque_vehicle(*state, "--microcode f3d");
    assert_draws_the_pose(*state, PK_F3D);
}

static void f3dex_draws_textures_and_poses(void **state)
{
    assert_draws_the_opaque_vehicle(*state, "--microcode f3dex");
    assert_draws_the_pose(*state, PK_F3DEX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_logo_has_its_outline_and_colours),
        TEST(sharing_flat_vertices_keeps_the_outline),
        TEST(the_opaque_entry_draws_the_vehicle_without_its_flame),
        TEST(the_translucent_entry_draws_only_the_flame),
        TEST(a_posed_list_draws_the_pose_with_no_cracks),
        TEST(f3d_draws_textures_and_poses),
        TEST(f3dex_draws_textures_and_poses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
