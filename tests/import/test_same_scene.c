/* One scene, exported in seven formats. tests/data/same_scene/README.md says what it truly holds.
 */
#include "support/support.h"

#include "driver/driver.h"
#include "import/model.h"
#include "passes/pose.h"

/* What each exporter wrote. */
enum {
    MATERIALS = 1,
    COLORS = 2,
    VERTEX_ALPHA = 4,
    UV_TURN = 8,
    RIG = 16,
    PROPERTIES = 32,    /* and the second clip */
    SAMPLERS = 64,      /* and two-sidedness and unlit materials */
    SOUND_MIRROR = 128, /* and flat normals */
    EVERYTHING = 255,
};

static const struct {
    const char *name;
    unsigned features;
} exports[] = {
    {"scene.glb", EVERYTHING},
    {"scene.gltf", EVERYTHING},
    {"scene_embedded.fbx", EVERYTHING & ~SAMPLERS},
    {"scene.dae", MATERIALS | COLORS | VERTEX_ALPHA | RIG | SOUND_MIRROR},
    {"scene.obj", MATERIALS | COLORS | SOUND_MIRROR},
    {"scene.ply", COLORS | VERTEX_ALPHA},
    {"scene.stl", SOUND_MIRROR},
};

typedef struct sample {
    pk_job *job;
    unsigned features;
    pk_scene imported, loaded;
    const pk_mesh *mesh; /* the whole of `loaded` */
} sample;

static pk_file read_export(pk_job *job, const char *name)
{
    return read_file(job,
                     source_path(job, pk_format(&job->arena, "tests/data/same_scene/%s", name)));
}

static sample load(pk_job *job, const char *name, unsigned features)
{
    sample loaded = {.job = job, .features = features};
    pk_options options = pk_default_options();
    pk_import_model(job, read_export(job, name), false, &loaded.imported);
    pk_load_scene(job, read_export(job, name), &options, &loaded.loaded);
    assert_job_succeeded(job);
    loaded.mesh = loaded.loaded.meshes.items;
    return loaded;
}

static void check_exports_with(void **state, unsigned needed, void (*check)(const sample *))
{
    for (size_t i = 0; i < PK_COUNT(exports); i++) {
        if ((exports[i].features & needed) != needed)
            continue;
        print_message("    %s\n", exports[i].name);
        sample loaded = load(*state, exports[i].name, exports[i].features);
        check(&loaded);
    }
}

#define assert_vector(actual, ...) \
    assert_near(pk_length(pk_subtract(actual, (pk_vec3){__VA_ARGS__})), 0, 1e-3)
#define assert_color(color, ...) \
    assert_vector(((pk_vec3){(color).r, (color).g, (color).b}), __VA_ARGS__)

static pk_vec3 corner_of(const pk_mesh *mesh, uint32_t triangle, int corner)
{
    return mesh->positions[mesh->indices[3 * triangle + corner]];
}

/* Twice the area, pointing out of the front. */
static pk_vec3 face_of(const pk_mesh *mesh, uint32_t triangle)
{
    pk_vec3 first = corner_of(mesh, triangle, 0);
    return pk_cross(pk_subtract(corner_of(mesh, triangle, 1), first),
                    pk_subtract(corner_of(mesh, triangle, 2), first));
}

/* A place in `indices`. */
static uint32_t corner_at(const pk_mesh *mesh, float x, float y, float z)
{
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++)
        if (pk_length(pk_subtract(mesh->positions[mesh->indices[i]], (pk_vec3){x, y, z})) < 1e-3f)
            return i;
    fail_msg("no corner at (%g, %g, %g)", x, y, z);
    return 0;
}

static uint32_t panel_vertex(const sample *at, float x, float y)
{
    return at->mesh->indices[corner_at(at->mesh, x, y, 2)];
}

static const pk_material *panel_material(const sample *at, float left, const char *name)
{
    const pk_material *material =
        &at->loaded.materials.items[at->mesh->materials[corner_at(at->mesh, left, 0, 2) / 3]];
    assert_string_equal(material->name, name);
    return material;
}

static const pk_material *material_named(const pk_scene *scene, const char *name)
{
    for (uint32_t i = 0; i < scene->materials.count; i++)
        if (strcmp(scene->materials.items[i].name, name) == 0)
            return &scene->materials.items[i];
    fail_msg("no material '%s'", name);
    return scene->materials.items;
}

static uint32_t node_named(const pk_scene *scene, const char *name)
{
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        if (strcmp(scene->nodes.items[i].name, name) == 0)
            return i;
    fail_msg("no node '%s'", name);
    return 0;
}

static void check_shape(const sample *at)
{
    const pk_mesh *mesh = at->mesh;
    assert_int_equal(mesh->triangle_count, 24);
    pk_bounds bounds = pk_bounds_of(mesh->positions, mesh->vertex_count);
    assert_vector(bounds.min, -3, 0, -2);
    assert_vector(bounds.max, 5.5f, 3, 2);
    corner_at(mesh, 5, 0, -1);
    corner_at(mesh, 5.5f, 2, -1);

    float volumes[2] = {0, 0};
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        pk_vec3 point = corner_of(mesh, i, 0), face = face_of(mesh, i);
        if (point.z > 1)
            assert_vector(face, 0, 0, 1);
        else if (point.x < 4)
            volumes[point.x > 0] += pk_dot(point, face) / 6;
        if (at->features & SOUND_MIRROR)
            assert_near(pk_dot(mesh->normals[mesh->indices[3 * i]], pk_normalize(face)), 1, 1e-3);
    }
    assert_near(volumes[0], at->features & SOUND_MIRROR ? 1 : -1, 1e-3);
    assert_near(volumes[1], 1, 1e-3);
}

static void size_axes_winding_and_rest_pose_agree(void **state)
{
    check_exports_with(state, 0, check_shape);
}

static void check_materials(const sample *at)
{
    assert_int_equal(at->imported.materials.count, 8);
    const pk_material *orange = material_named(&at->loaded, "Orange");
    assert_color(orange->color, 0.8f, 0.2f, 0.05f);
    assert_color(orange->specular, 0, 0, 0);
    assert_color(orange->emission, 0, 0, 0);
    assert_int_equal(orange->alpha_mode, PK_ALPHA_OPAQUE);
    assert_true(orange->lit && !orange->two_sided);
    assert_color(material_named(&at->loaded, "青_Blue")->color, 0.05f, 0.2f, 0.8f);

    const pk_material *glass = panel_material(at, 0, "Glass");
    assert_color(glass->color, 0.1f, 0.6f, 0.9f);
    assert_near(glass->color.a, 0.25, 1e-3);
    assert_int_equal(glass->alpha_mode, PK_ALPHA_BLEND);
    assert_int_equal(panel_material(at, 1.5f, "Leaf")->alpha_mode, PK_ALPHA_CUTOUT);
    assert_color(panel_material(at, 4.5f, "Unlit")->color, 1, 1, 0);
    if (at->features & SAMPLERS) {
        assert_true(panel_material(at, 1.5f, "Leaf")->two_sided);
        assert_near(panel_material(at, 1.5f, "Leaf")->alpha_cutoff, 0.3, 1e-6);
        assert_false(panel_material(at, 4.5f, "Unlit")->lit);
        pk_map map = panel_material(at, -3, "ExtClamp")->maps[PK_MAP_COLOR];
        assert_true(map.nearest && map.wrap_u == PK_WRAP_CLAMP && map.wrap_v == PK_WRAP_CLAMP);
    }
}

static void materials_agree(void **state)
{
    check_exports_with(state, MATERIALS, check_materials);
}

static void assert_uv(const sample *at, float x, float y, float u, float v_upwards)
{
    pk_vec2 uv = at->mesh->uvs[panel_vertex(at, x, y)];
    assert_near(uv.x, u, 1e-3);
    assert_near(uv.y, 1 - v_upwards, 1e-3);
}

static pk_pixels pixels_of(const sample *at, const pk_material *material)
{
    assert_color(material->color, 1, 1, 1);
    assert_int_not_equal(material->maps[PK_MAP_COLOR].image, PK_NONE);
    return at->loaded.images.items[material->maps[PK_MAP_COLOR].image].pixels;
}

static void check_textures(const sample *at)
{
    pk_pixels external = pixels_of(at, panel_material(at, -3, "ExtClamp"));
    assert_int_equal(external.width, 16);
    assert_int_equal(pk_pack_rgba(external.rgba[0]), 0xFF0000FF);
    assert_int_equal(pk_pack_rgba(external.rgba[16 * 8 - 1]), 0x808080FF);
    assert_uv(at, -3, 0, 0, 0);
    assert_uv(at, -2, 1, 1, 0.75f);

    pk_pixels leaf = pixels_of(at, panel_material(at, 1.5f, "Leaf"));
    assert_int_equal(leaf.rgba[7].a, 255);
    assert_int_equal(leaf.rgba[7 * 8].a, 0);

    assert_int_equal(pixels_of(at, panel_material(at, -1.5f, "PackedXform")).width, 8);
    if (at->features & UV_TURN) {
        assert_uv(at, -1.5f, 0, 0.25f, 0.125f);
        assert_uv(at, -0.5f, 1, 0.857f, 3.074f);
    } else if (!(at->features & RIG)) { /* OBJ, which holds a scale and an offset but no turn */
        assert_uv(at, -0.5f, 1, 2.25f, 2.375f);
    }
}

static void textures_are_untinted_and_the_right_way_up(void **state)
{
    check_exports_with(state, MATERIALS, check_textures);
}

static void check_colors(const sample *at)
{
    const pk_color *colors = at->mesh->colors;
    assert_non_null(colors);
    assert_int_equal(pk_pack_rgba(pk_color_to_rgba(colors[panel_vertex(at, 3, 0)])), 0x808080FF);
    assert_color(colors[panel_vertex(at, 4, 0)], 1, 0, 0);
    assert_color(colors[panel_vertex(at, 4, 1)], 0, 1, 0);
    assert_color(colors[panel_vertex(at, 3, 1)], 0, 0, 1);
    assert_near(colors[panel_vertex(at, 3, 1)].a, at->features & VERTEX_ALPHA ? 128 / 255.0 : 1,
                3e-3);
    assert_int_equal(pk_pack_rgba(pk_color_to_rgba(colors[panel_vertex(at, 0, 0)])), 0xFFFFFFFF);
}

static void vertex_colours_agree_and_the_rest_are_white(void **state)
{
    check_exports_with(state, COLORS, check_colors);
}

static void check_nodes(const sample *at)
{
    const pk_scene *scene = &at->imported;
    uint32_t wedge = node_named(scene, "Wedge"), tip = node_named(scene, "Épée_剣 tip");
    assert_int_equal(scene->nodes.items[tip].parent, wedge);
    assert_int_equal(scene->nodes.items[wedge].mesh,
                     scene->nodes.items[node_named(scene, "WedgeMirror")].mesh);
    const pk_mat4 *world = &pk_world_matrices(&at->job->arena, scene)[tip];
    assert_vector(pk_transform_point(world, (pk_vec3){0, 0, 0}), 2, 3, 0);
    assert_vector(pk_transform_direction(world, (pk_vec3){1, 0, 0}), 0, 0, -1);
    if (!(at->features & PROPERTIES))
        return;

    const pk_tree *properties = scene->nodes.items[wedge].properties;
    assert_string_equal(pk_find_child(properties, "collision")->text, "solid");
    assert_int_equal(pk_find_child(properties, "hp")->kind, PK_TREE_INTEGER);
    assert_near(pk_find_child(properties, "hp")->number, 7, 0);
    assert_near(pk_find_child(properties, "mass")->number, 1.5, 0);
    assert_near(pk_find_child(properties, "spawn")->last->number, 3, 0);
    assert_null(scene->nodes.items[tip].properties);
    properties = material_named(scene, "Orange")->properties;
    assert_string_equal(pk_find_child(properties, "n64_combiner")->text, "shade");
    assert_near(pk_find_child(properties, "priority")->number, 3, 0);
    assert_null(material_named(scene, "Glass")->properties);
}

static void nodes_keep_their_names_places_and_properties(void **state)
{
    check_exports_with(state, RIG, check_nodes);
}

static void check_skin(const sample *at)
{
    const pk_scene *scene = &at->imported;
    const pk_node *arm = &scene->nodes.items[node_named(scene, "Arm")];
    const pk_mesh *mesh = &scene->meshes.items[arm->mesh];
    const pk_skin *skin = &scene->skins.items[arm->skin];
    pk_mat4 bind = pk_multiply(&pk_world_matrices(&at->job->arena, scene)[skin->joints[0]],
                               &skin->inverse_bind[0]);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float upper = 0, total = 0;
        for (uint32_t i = 0; i < mesh->influences_per_vertex; i++) {
            pk_influence influence = mesh->influences[vertex * mesh->influences_per_vertex + i];
            total += influence.weight;
            if (skin->joints[influence.joint] == node_named(scene, "Upper"))
                upper += influence.weight;
        }
        int row = pk_round(pk_transform_point(&bind, mesh->positions[vertex]).y);
        assert_near(upper, row == 1 ? 0.25 : row / 2.0, 1e-3);
        assert_near(total, 1, 1e-5);
    }
}

/* Checks the angle between the first and last keys of the bone's rotation. */
static void assert_turn(const pk_scene *scene, const char *name, const char *bone, float seconds,
                        float degrees)
{
    /* COLLADA holds one clip, named after the rig. */
    const pk_clip *clip = scene->clips.items;
    while (scene->clips.count > 1 && strcmp(clip->name, name) != 0)
        assert_true(++clip < scene->clips.items + scene->clips.count);
    assert_near(clip->duration_seconds, seconds, 1e-3);
    const pk_track *track = clip->tracks.items;
    while (track->node != node_named(scene, bone) || track->channel != PK_ROTATION)
        assert_true(++track < clip->tracks.items + clip->tracks.count);
    float cosine = 0;
    for (int i = 0; i < 4; i++)
        cosine += track->values[i] * track->values[4 * (track->key_count - 1) + i];
    assert_near(2 * acosf(fabsf(cosine)), pk_radians(degrees), 1e-3);
    assert_near(track->times_seconds[track->key_count - 1], seconds, 1e-3);
}

static void check_clips(const sample *at)
{
    assert_turn(&at->imported, "Bend", "Upper", 1, 90);
    if (at->features & PROPERTIES)
        assert_turn(&at->imported, "Twist", "Lower", 0.5f, 45);
    for (uint32_t i = 0; i < at->imported.clips.count; i++) {
        const pk_clip *clip = &at->imported.clips.items[i];
        for (uint32_t track = 0; track < clip->tracks.count; track++)
            assert_int_equal(at->imported.nodes.items[clip->tracks.items[track].node].mesh,
                             PK_NONE);
    }
}

static void weights_agree(void **state)
{
    check_exports_with(state, RIG, check_skin);
}

static void clips_agree_and_leave_still_objects_alone(void **state)
{
    check_exports_with(state, RIG, check_clips);
}

static void an_fbx_names_the_texture_that_it_lacks(void **state)
{
    pk_job *job = *state;
    pk_file file = read_export(job, "scene.fbx");
    file.path = write_scratch(job, "scene.fbx", file.bytes);
    write_scratch(job, "côté ext.png", read_export(job, "côté ext.png").bytes);
    write_scratch(job, "cutout.png", read_export(job, "cutout.png").bytes);
    pk_options options = pk_default_options();
    pk_scene scene;
    assert_false(pk_load_scene(job, file, &options, &scene));
    assert_failed_with(job, "packed.png");
}

static void a_z_up_fbx_lies_flat(void **state)
{
    const pk_mesh *mesh = load(*state, "edge_cases/z_up.fbx", 0).mesh;
    pk_bounds bounds = pk_bounds_of(mesh->positions, mesh->vertex_count);
    assert_vector(bounds.min, 0, 0, -2);
    assert_vector(bounds.max, 1, 0, 0);
    assert_vector(face_of(mesh, 0), 0, 2, 0);
}

static void colours_do_not_bleed_across_a_seam(void **state)
{
    const pk_mesh *mesh = load(*state, "edge_cases/color_seam.fbx", 0).mesh;
    assert_int_equal(mesh->triangle_count, 2);
    for (int i = 0; i < 6; i++)
        assert_color(mesh->colors[mesh->indices[i]], i < 3, 0, i >= 3);
}

/* A triangle that ran the wrong way would be the sign of an overlap. */
static void concave_polygons_keep_their_area(void **state)
{
    pk_scene scene = load(*state, "edge_cases/ngons.obj", 0).imported;
    assert_int_equal(scene.meshes.count, 400);
    for (const pk_mesh *mesh = scene.meshes.items; mesh < scene.meshes.items + 400; mesh++) {
        assert_int_equal(mesh->triangle_count, mesh->vertex_count - 2);
        for (uint32_t i = 0; i < mesh->triangle_count; i++)
            assert_true(face_of(mesh, i).z * face_of(mesh, 0).z > 0);
    }
}

/* OBJ is left out: cut at the end of a line, it is a smaller model. */
static void a_cut_file_of_any_format_is_refused(void **state)
{
    enum { CUTS = 12 };
    static const char *const names[] = {"scene.glb", "scene.fbx", "scene.dae", "scene.ply",
                                        "scene.stl"};
    pk_job *job = *state;
    for (size_t i = 0; i < PK_COUNT(names); i++) {
        pk_bytes whole = read_export(job, names[i]).bytes;
        for (size_t cut = 1; cut < CUTS; cut++) {
            pk_bytes part = {whole.data, whole.size * cut / CUTS};
            pk_scene scene = {0};
            assert_false(pk_import_model(job, read_file(job, write_scratch(job, names[i], part)),
                                         false, &scene));
            assert_failed_with(job, "cut");
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(size_axes_winding_and_rest_pose_agree),
        TEST(materials_agree),
        TEST(textures_are_untinted_and_the_right_way_up),
        TEST(vertex_colours_agree_and_the_rest_are_white),
        TEST(nodes_keep_their_names_places_and_properties),
        TEST(weights_agree),
        TEST(clips_agree_and_leave_still_objects_alone),
        TEST(an_fbx_names_the_texture_that_it_lacks),
        TEST(a_z_up_fbx_lies_flat),
        TEST(colours_do_not_bleed_across_a_seam),
        TEST(concave_polygons_keep_their_area),
        TEST(a_cut_file_of_any_format_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
