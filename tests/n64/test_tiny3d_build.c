#include "driver/driver.h"
#include "n64/target.h"
#include "support/pictures.h"
#include "support/scenes.h"
#include "support/tiny3d.h"

static pk_t3d_bundle *build(pk_job *job, const pk_scene *scene, pk_options options,
                            const char *name)
{
    pk_request request = {scene, &options, &pk_n64_target, scratch_path(job, name)};
    pk_artifact artifact;
    if (pk_build(job, &request, &artifact))
        pk_write_files(job, artifact.files.items, artifact.files.count);
    assert_job_succeeded(job);
    return open_t3dm(job, request.output_path);
}

static pk_scene *textured_square(pk_job *job, const char *image_name, pk_rgba fill, pk_vec2 uv_min,
                                 pk_vec2 uv_max)
{
    pk_scene *scene = empty_scene(job);
    pk_material material = pk_default_material("wall");
    material.maps[PK_MAP_COLOR].image = add_image(job, scene, 32, 32, fill);
    pk_image *image = &scene->images.items[0];
    image->name = image_name;
    for (int i = 0; i < 32 * 32; i++)
        image->pixels.rgba[i].g = (uint8_t)(i * i % 251);
    add_square(scene, add_material(job, scene, material), 0, uv_min, uv_max);
    return scene;
}

static void every_triangle_is_drawn_with_its_winding_and_no_other(void **state)
{
    pk_job *job = *state;
    for (int seed = 0; seed < 18; seed++) {
        const pk_scene *scene = random_scene(job, seed);
        pk_options options = pk_default_options();
        options.effort = seed % 3;
        options.size_units = 8000;
        options.texture_loads = 1;
        const pk_t3d_model *model = &build(job, scene, options, "random.t3dm")->model;
        t3d_faces drawn = list_t3d_faces(job, model, NULL, 0), wanted = {0};

        const pk_mesh *mesh = &scene->meshes.items[0];
        float scale = 8000 / pk_longest_side(pk_bounds_of(mesh->positions, mesh->vertex_count)),
              distance;
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
            t3d_face face = {0};
            for (int i = 0; i < 3; i++)
                face.points[i] = pk_scale(mesh->positions[mesh->indices[3 * triangle + i]], scale);
            PK_PUSH(&job->arena, &wanted, face);
            nearest_t3d_face(drawn, face.points, &distance);
            assert_true(distance < 0.9f || pk_triangle_area(mesh, triangle) * scale * scale < 100);
        }
        assert_true(drawn.count <= wanted.count);
        for (uint32_t i = 0; i < drawn.count; i++) {
            nearest_t3d_face(wanted, drawn.items[i].points, &distance);
            assert_true(distance < 0.9f);
        }
    }
}

static void lit_vertex_colours_keep_their_normals_at_64_units_a_metre(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    add_square(scene, add_material(job, scene, pk_default_material("paint")), 0, (pk_vec2){0, 0},
               (pk_vec2){1, 1});
    scene->meshes.items[0].colors[0] = (pk_color){1, 0, 0, 1};
    const pk_t3d_model *model = &build(job, scene, pk_default_options(), "paint.t3dm")->model;
    assert_memory_equal(model->box.max, ((int16_t[]){64, 64, 0}), sizeof model->box.max);
    assert_int_equal(model->materials.items[0].flags, 1 + 4 + 16); /* depth, shade, cull back */
    int red_count = 0;
    for (uint32_t i = 0; i < model->vertices.count; i++) {
        assert_int_equal(model->vertices.items[i].normal, 15);
        red_count += model->vertices.items[i].color == 0xFF0000FF;
    }
    assert_int_equal(red_count, 1);
}

static void positions_and_uvs_never_wrap(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = textured_square(job, "wall.png", (pk_rgba){200, 0, 0, 255},
                                      (pk_vec2){5000, 0}, (pk_vec2){5100, 1});
    t3d_faces faces =
        list_t3d_faces(job, &build(job, scene, pk_default_options(), "wide.t3dm")->model, NULL, 0);
    assert_true(faces.count > 2);
    for (uint32_t i = 0; i < faces.count; i++) {
        const t3d_face *face = &faces.items[i];
        for (int k = 1; k < 3; k++) /* 100 repeats of 32 texels, in 32nds, over 64 units */
            assert_near(face->corners[k].s - face->corners[0].s,
                        1600 * (face->points[k].x - face->points[0].x), 1600);
    }

    scene->meshes.items[0].positions[0].x = -1000;
    pk_options options = pk_default_options();
    assert_false(pk_build(job, &(pk_request){scene, &options, &pk_n64_target, "far.t3dm"},
                          &(pk_artifact){0}));
    assert_failed_with(job, "the most that fits is --scale 32.76");
}

static const char *sprite_path(const pk_t3d_bundle *bundle)
{
    return bundle->model.materials.items[0].textures[0].path;
}

static void sprites_lie_beside_their_model_under_its_name(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(run_command(job, "mkdir -p filesystem/props"));
    pk_vec2 low = {0, 0}, high = {1, 1};
    pk_options options = pk_default_options();
    const pk_scene *red =
        textured_square(job, "..\\../a b:c.ci8.png", (pk_rgba){255, 0, 0, 255}, low, high);
    const pk_scene *blue =
        textured_square(job, "a b:c.ci8.png", (pk_rgba){0, 0, 255, 255}, low, high);
    const pk_t3d_bundle *first = build(job, red, options, "filesystem/props/red.t3dm");
    const pk_t3d_bundle *second = build(job, blue, options, "filesystem/props/blue.t3dm");
    assert_string_equal(sprite_path(first), "rom:/props/red.a_b_c-0.sprite");
    assert_string_equal(sprite_path(second), "rom:/props/blue.a_b_c-0.sprite");
    assert_int_not_equal(first->model.materials.items[0].textures[0].hash,
                         second->model.materials.items[0].textures[0].hash);

    assert_string_equal(sprite_path(build(job, red, options, "red.t3dm")),
                        "rom:/red.a_b_c-0.sprite");
    options.rom_folder = "/levels/one";
    assert_string_equal(sprite_path(build(job, red, options, "red.t3dm")),
                        "rom:/levels/one/red.a_b_c-0.sprite");
}

static void a_grey_texture_gets_no_palette_that_a_sprite_cannot_hold(void **state)
{
    pk_job *job = *state;
    pk_scene *scene =
        textured_square(job, "grey.ci4.png", (pk_rgba){0}, (pk_vec2){0, 0}, (pk_vec2){1, 1});
    pk_rgba *pixels = scene->images.items[0].pixels.rgba;
    for (int i = 0; i < 32 * 32; i++)
        pixels[i] = (pk_rgba){pixels[i].g, pixels[i].g, pixels[i].g, 255};
    assert_string_equal(
        build(job, scene, pk_default_options(), "grey.t3dm")->sprites.items[0].palette_format->name,
        "RGBA16");
}

/* Returns how many objects lie under the node. */
static int check_node(const pk_t3d_model *model, const pk_t3d_node *node,
                      pk_t3d_box outer) /* NOLINT(misc-no-recursion) */
{
    pk_t3d_box joined = outer;
    pk_t3d_enclose(&joined, node->box.min, node->box.max);
    for (int i = 0; i < node->object_count; i++) {
        pk_t3d_box box = model->objects.items[model->tree.objects.items[node->index + i]].box,
                   own = node->box;
        pk_t3d_enclose(&own, box.min, box.max);
        assert_memory_equal(&own, &node->box, sizeof own);
    }
    assert_memory_equal(&joined, &outer, sizeof outer);
    return node->object_count ? node->object_count
                              : check_node(model, node + node->index, node->box) +
                                    check_node(model, node + node->index + 1, node->box);
}

static void each_node_is_an_object_in_the_bvh(void **state)
{
    enum { COUNT = 300 };
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    uint32_t material = add_material(job, scene, pk_default_material("plain"));
    for (int i = 0; i < COUNT; i++) {
        add_square(scene, material, (float)(i * 37 % COUNT), (pk_vec2){0, 0}, (pk_vec2){1, 1});
        scene->meshes.items[0].nodes[2 * i] = scene->meshes.items[0].nodes[2 * i + 1] =
            scene->nodes.count;
        PK_PUSH(&job->arena, &scene->nodes, pk_default_node(pk_format(&job->arena, "tile %d", i)));
    }
    pk_options options = pk_default_options();
    options.has_bvh = true;
    const pk_t3d_model *model = &build(job, scene, options, "tiles.t3dm")->model;
    assert_int_equal(check_node(model, model->tree.nodes.items, model->box), COUNT);
    assert_string_equal(model->objects.items[2].name, "tile 2");
    assert_int_equal(model->objects.items[2].box.min[0], 2 * 37 * 64);
}

static void materials_and_transforms_can_be_ignored(void **state)
{
    pk_job *job = *state;
    write_scratch_text(
        job, "moved.gltf",
        "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],"
        "\"nodes\":[{\"name\":\"sign\",\"mesh\":0,\"translation\":[5,0,0]}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0,\"TEXCOORD_0\":1},"
        "\"material\":0}]}],"
        "\"materials\":[{\"name\":\"mine\",\"pbrMetallicRoughness\":{\"baseColorTexture\":{"
        "\"index\":0}}}],"
        "\"textures\":[{\"source\":0}],\"images\":[{\"uri\":\"missing.png\"}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},"
        "{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC2\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36,\"byteStride\":12}],"
        "\"buffers\":[{\"byteLength\":36,\"uri\":\"corners.bin\"}]}");
    static const float corners[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    write_scratch(job, "corners.bin", (pk_bytes){(const uint8_t *)corners, sizeof corners});
    assert_command_succeeded(run_command(
        job, "polykiln build moved.gltf -o moved.t3dm --ignore-materials --ignore-transforms"));
    const pk_t3d_model *model = &open_t3dm(job, scratch_path(job, "moved.t3dm"))->model;
    assert_string_equal(model->materials.items[0].name, "mine");
    assert_int_equal(model->materials.items[0].combiner, 0);
    assert_int_equal(model->box.max[0], 64);
    for (uint32_t i = 0; i < model->vertices.count; i++) /* 32 texels, in 32nds, over 64 units */
        assert_int_equal(model->vertices.items[i].s, 16 * model->vertices.items[i].position[0]);
}

static void the_picture_is_that_of_the_display_list(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(
        run_command(job,
                    "for form in t3dm bin; do polykiln build '%s' -t n64 --size 4000 -o car.$form "
                    "&& polykiln render car.$form -o $form.png || exit; done",
                    source_path(job, "examples/vehicle.glb")));
    pk_pixels ours = read_picture(job, scratch_path(job, "t3dm.png")),
              list = read_picture(job, scratch_path(job, "bin.png"));
    int different = 0;
    for (int i = 0; i < ours.width * ours.height; i++)
        different +=
            pk_length((pk_vec3){ours.rgba[i].r - list.rgba[i].r, ours.rgba[i].g - list.rgba[i].g,
                                ours.rgba[i].b - list.rgba[i].b}) > 24;
    /* Of some 7,000, all but the flame's, whose faces write depth in Tiny3D and so hide each other.
     */
    assert_in_range(different, 0, 150);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_triangle_is_drawn_with_its_winding_and_no_other),
        TEST(lit_vertex_colours_keep_their_normals_at_64_units_a_metre),
        TEST(positions_and_uvs_never_wrap),
        TEST(sprites_lie_beside_their_model_under_its_name),
        TEST(a_grey_texture_gets_no_palette_that_a_sprite_cannot_hold),
        TEST(each_node_is_an_object_in_the_bvh),
        TEST(materials_and_transforms_can_be_ignored),
        TEST(the_picture_is_that_of_the_display_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
