/* Posing, normals, the origin and quantising, on shapes whose answers follow from geometry. */
#include "support/scenes.h"
#include "support/support.h"

#include "driver/driver.h"
#include "passes/quantise.h"

/* The corner of a unit cube: three right-angled faces and a slanted one, with volume 1/6. */
static pk_scene tetrahedron(pk_job *job)
{
    static const pk_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    static const uint32_t faces[] = {1, 2, 3, 0, 2, 1, 0, 1, 3, 0, 3, 2};
    pk_arena *arena = &job->arena;
    pk_scene scene = {0};
    PK_PUSH(arena, &scene.meshes,
            (pk_mesh){.name = "Wedge",
                      .vertex_count = 4,
                      .triangle_count = 4,
                      .positions = PK_COPY(arena, corners, 4),
                      .indices = PK_COPY(arena, faces, 12),
                      .materials = PK_NEW(arena, uint32_t, 4)});
    PK_PUSH(arena, &scene.materials, pk_default_material("Plain"));
    PK_PUSH(arena, &scene.nodes, pk_default_node("Node"));
    scene.nodes.items[0].mesh = 0;
    return scene;
}

static const pk_mesh *lower(pk_job *job, pk_scene *scene, pk_options options)
{
    pk_lower_meshes(job, &options, scene);
    assert_job_succeeded(job);
    return &scene->meshes.items[0];
}

static float volume_of(const pk_mesh *mesh)
{
    float volume = 0;
    for (const uint32_t *at = mesh->indices; at < mesh->indices + 3 * mesh->triangle_count; at += 3)
        volume += pk_dot(mesh->positions[at[0]],
                         pk_cross(mesh->positions[at[1]], mesh->positions[at[2]])) /
                  6;
    return volume;
}

static void assert_vector(pk_vec3 actual, double x, double y, double z)
{
    assert_near(actual.x, x, 1e-5);
    assert_near(actual.y, y, 1e-5);
    assert_near(actual.z, z, 1e-5);
}

static void a_mirrored_and_stretched_node_keeps_faces_and_normals_outward(void **state)
{
    pk_job *job = *state;
    pk_scene scene = tetrahedron(job);
    scene.nodes.items[0].local.m[0] = -2;
    const pk_mesh *mesh = lower(job, &scene, pk_default_options());
    assert_near(volume_of(mesh), 2.0 / 6, 1e-6);
    /* The slanted face is the plane -x/2 + y + z = 1. */
    assert_vector(mesh->normals[mesh->indices[0]], -1.0 / 3, 2.0 / 3, 2.0 / 3);
}

static void the_crease_angle_decides_which_edges_are_smooth(void **state)
{
    pk_job *job = *state;
    /* The right-angled faces meet at 90 degrees, and the slanted one meets them at 125. */
    static const struct {
        float degrees;
        uint32_t vertex_count;
    } cases[] = {{0, 12}, {89, 12}, {91, 7}, {180, 4}};
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        pk_scene scene = tetrahedron(job);
        pk_options options = pk_default_options();
        options.crease_degrees = cases[i].degrees;
        const pk_mesh *mesh = lower(job, &scene, options);
        assert_int_equal(mesh->vertex_count, cases[i].vertex_count);
        if (cases[i].degrees > 90)
            assert_vector(mesh->normals[mesh->indices[3]], -sqrt(1. / 3), -sqrt(1. / 3),
                          -sqrt(1. / 3));
    }
}

static void z_up_turns_upright_and_base_stands_on_the_origin(void **state)
{
    pk_job *job = *state;
    pk_scene scene = tetrahedron(job);
    scene.meshes.items[0].positions[3].z = 5;
    pk_options options = pk_default_options();
    options.up = PK_UP_Z;
    options.origin = PK_ORIGIN_BASE;
    const pk_mesh *mesh = lower(job, &scene, options);
    pk_bounds bounds = pk_bounds_of(mesh->positions, mesh->vertex_count);
    assert_vector(bounds.min, -0.5, 0, -0.5);
    assert_vector(bounds.max, 0.5, 5, 0.5);
    assert_near(volume_of(mesh), 5.0 / 6, 1e-6);
}

static void a_skin_follows_its_joints_and_strays_follow_the_root(void **state)
{
    pk_job *job = *state;
    pk_scene scene = tetrahedron(job);
    scene.nodes.items[0].local.m[12] = 100; /* a skinned mesh's own transform counts for nothing */
    scene.nodes.items[0].skin = 0;
    for (uint32_t i = 1; i <= 2; i++) {
        PK_PUSH(&job->arena, &scene.nodes, pk_default_node("Bone"));
        scene.nodes.items[i].parent = i == 2 ? 1 : PK_NONE;
        scene.nodes.items[i].local.m[13] = 10;
    }
    pk_skin skin = {2, (uint32_t[]){2, 1}, (pk_mat4[]){PK_IDENTITY, PK_IDENTITY}};
    PK_PUSH(&job->arena, &scene.skins, skin);
    scene.meshes.items[0].influences = (pk_influence[8]){[2] = {0, 0.25f}, [3] = {1, 0.75f}};
    scene.meshes.items[0].influences_per_vertex = 2;

    const pk_mesh *mesh = lower(job, &scene, pk_default_options());
    assert_vector(mesh->positions[mesh->indices[0]], 1, 12.5, 0);
    assert_vector(mesh->positions[mesh->indices[1]], 0, 11, 0);
    assert_contains(notes_of(job), "mesh 'Wedge'");
}

/* One corner of three turns about X. Its normal turns with it only if the face is sharply bent. */
static void a_flat_face_stays_flat_where_a_joint_bends_it(void **state)
{
    pk_job *job = *state;
    for (int degrees = 10; degrees <= 90; degrees += 80) {
        pk_scene scene = tetrahedron(job);
        pk_mesh *face = &scene.meshes.items[0];
        face->triangle_count = 1;
        face->normals = (pk_vec3[]){{0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 0}};
        face->influences = (pk_influence[]){{0, 1}, {1, 1}, {0, 1}, {0, 1}};
        face->influences_per_vertex = 1;
        scene.nodes.items[0].skin = 0;
        float sine = sinf(pk_radians((float)degrees)), cosine = cosf(pk_radians((float)degrees));
        pk_mat4 turn = {{1, 0, 0, 0, 0, cosine, sine, 0, 0, -sine, cosine, 0, 0, 0, 0, 1}};
        pk_skin skin = {2, (uint32_t[]){0, 0}, (pk_mat4[]){PK_IDENTITY, turn}};
        PK_PUSH(&job->arena, &scene.skins, skin);

        const pk_mesh *mesh = lower(job, &scene, pk_default_options());
        double mean = atan2f(sine, 2 + cosine);
        for (int corner = 0; corner < 3; corner++) {
            double angle = degrees == 10 ? mean : corner == 0 ? PK_PI / 2 : 0;
            assert_vector(mesh->normals[mesh->indices[corner]], 0, cos(angle), sin(angle));
        }
    }
}

static void a_fixed_scale_that_overflows_names_the_largest_that_fits(void **state)
{
    pk_job *job = *state;
    pk_scene scene = tetrahedron(job);
    scene.nodes.items[0].local.m[12] = 9;
    pk_options options = pk_default_options();
    lower(job, &scene, options);
    pk_quantised_mesh quantised;
    options.units_per_metre = 3277;
    assert_false(pk_quantise_positions(job, &scene, &options, &quantised));
    assert_failed_with(job, "--scale 3276,");
    options.units_per_metre = 3276;
    assert_true(pk_quantise_positions(job, &scene, &options, &quantised));
    assert_vector(quantised.bounds.max, 32760, 3276, 3276);
}

static void a_long_row_of_small_faces_gets_the_finest_scale_that_fits(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    uint32_t material = add_material(job, scene, pk_default_material("white"));
    for (int i = 0; i < 100; i++)
        add_square(scene, material, 160.0f * (float)i, (pk_vec2){0}, (pk_vec2){1, 1});
    pk_options options = pk_default_options();
    pk_quantised_mesh quantised;
    assert_true(pk_quantise_positions(job, scene, &options, &quantised));
    assert_int_equal(quantised.triangle_count, 200);
}

static void the_chosen_scale_grows_to_keep_small_faces(void **state)
{
    pk_job *job = *state;
    pk_scene scene = tetrahedron(job);
    PK_PUSH(&job->arena, &scene.nodes, pk_default_node("Speck"));
    pk_node *speck = &scene.nodes.items[1];
    speck->mesh = 0;
    speck->local.m[0] = speck->local.m[5] = speck->local.m[10] = 1.2e-4f;
    scene.nodes.items[0].local.m[0] = scene.nodes.items[0].local.m[5] =
        scene.nodes.items[0].local.m[10] = 0.999f;
    pk_options options = pk_default_options();
    lower(job, &scene, options);
    pk_quantised_mesh quantised;
    assert_true(pk_quantise_positions(job, &scene, &options, &quantised));
    assert_int_equal(quantised.triangle_count, 8);

    options.units_per_metre = 100;
    assert_true(pk_quantise_positions(job, &scene, &options, &quantised));
    assert_int_equal(quantised.triangle_count, 4);
    assert_contains(notes_of(job), "mesh 'Wedge': left out 4 triangles with no area");
}

static void a_model_too_far_from_its_origin_is_refused_not_ruined(void **state)
{
    pk_job *job = *state;
    pk_scene scene = tetrahedron(job);
    scene.nodes.items[0].local.m[12] = 5000;
    pk_options options = pk_default_options();
    lower(job, &scene, options);
    pk_quantised_mesh quantised;
    assert_false(pk_quantise_positions(job, &scene, &options, &quantised));
    assert_failed_with(job, "--origin centre");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_mirrored_and_stretched_node_keeps_faces_and_normals_outward),
        TEST(the_crease_angle_decides_which_edges_are_smooth),
        TEST(z_up_turns_upright_and_base_stands_on_the_origin),
        TEST(a_skin_follows_its_joints_and_strays_follow_the_root),
        TEST(a_flat_face_stays_flat_where_a_joint_bends_it),
        TEST(a_fixed_scale_that_overflows_names_the_largest_that_fits),
        TEST(a_long_row_of_small_faces_gets_the_finest_scale_that_fits),
        TEST(the_chosen_scale_grows_to_keep_small_faces),
        TEST(a_model_too_far_from_its_origin_is_refused_not_ruined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
