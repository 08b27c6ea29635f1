/* The mesh compiler, against a z-buffer of the source triangles and against plain geometry. */
#include "driver/driver.h"
#include "superfx/compile/mesh.h"
#include "support/scenes.h"
#include "support/support.h"

#include <stdlib.h>

enum { SIDE = 128, VIEWS = 24, EYE_DISTANCE = 516 };

typedef struct compiled {
    pk_sfx_mesh mesh;
    pk_sfx_palette palette;
} compiled;

static compiled compile(pk_job *job, const pk_scene *scene, pk_options options)
{
    compiled result = {0};
    pk_compile_sfx_mesh(job, scene, &options, &result.mesh, &result.palette);
    assert_job_succeeded(job);
    return result;
}

static uint32_t add_paint(pk_job *job, pk_scene *scene, pk_color color)
{
    pk_material material = pk_default_material("paint");
    material.color = color;
    return add_material(job, scene, material);
}

static void add_face(pk_scene *scene, uint32_t material, pk_vec3 a, pk_vec3 b, pk_vec3 c)
{
    pk_vec3 corners[] = {a, b, c};
    uint32_t indices[3];
    for (int i = 0; i < 3; i++)
        indices[i] = add_vertex(scene, corners[i], (pk_vec3){0, 0, 1}, (pk_vec2){0}, PK_WHITE);
    add_triangle(scene, material, indices[0], indices[1], indices[2]);
}

/* Its ends are fans about their middles. */
static void add_drum(pk_scene *scene, uint32_t material, int sides, pk_transform transform)
{
    pk_mat4 matrix = pk_compose(&transform);
    for (int i = 0; i < sides; i++) {
        pk_vec3 rim[2][2], ends[2];
        for (int end = 0; end < 2; end++) {
            ends[end] = pk_transform_point(&matrix, (pk_vec3){0, 0, 2.0f * end - 1});
            for (int j = 0; j < 2; j++) {
                float angle = pk_radians(360.0f * ((i + j) % sides) / sides);
                rim[end][j] = pk_transform_point(
                    &matrix, (pk_vec3){cosf(angle), sinf(angle), 2.0f * end - 1});
            }
        }
        add_face(scene, material, ends[1], rim[1][0], rim[1][1]);
        add_face(scene, material, ends[0], rim[0][1], rim[0][0]);
        add_face(scene, material, rim[0][0], rim[0][1], rim[1][1]);
        add_face(scene, material, rim[0][0], rim[1][1], rim[1][0]);
    }
}

static pk_scene *drum_scene(pk_job *job, int sides)
{
    pk_scene *scene = empty_scene(job);
    add_drum(scene, add_paint(job, scene, PK_WHITE), sides, PK_IDENTITY_TRANSFORM);
    return scene;
}

static pk_vec3 random_point(pk_random *random, float low, float high)
{
    float x = pk_random_between(random, low, high), y = pk_random_between(random, low, high);
    return (pk_vec3){x, y, pk_random_between(random, low, high)};
}

/* Closed solids that pass through each other. */
static pk_scene *tangle(pk_job *job, uint64_t seed)
{
    pk_random random = {seed};
    pk_scene *scene = empty_scene(job);
    for (int i = 0; i < 3; i++) {
        pk_vec3 axis = pk_scale(pk_normalize(random_point(&random, -1, 1)), 0.8f);
        pk_transform transform = {random_point(&random, -1, 1), {axis.x, axis.y, axis.z, 0.6f}};
        transform.scale = random_point(&random, 0.4f, 1.5f);
        add_drum(scene, add_paint(job, scene, (pk_color){i == 0, i == 1, i == 2, 1}),
                 3 + (int)pk_random_below(&random, 3), transform);
    }
    return scene;
}

typedef struct picture {
    pk_vec3 right, up, eye;
    float depth[SIDE][SIDE]; /* 0 where nothing is */
} picture;

/* Casts a ray through each pixel near the triangle, which is anticlockwise from the front. */
static void cast(picture *view, const pk_vec3 corners[3], bool keeps_nearest)
{
    pk_vec3 forward = pk_normalize(pk_scale(view->eye, -1)), rays[3];
    pk_bounds box = PK_EMPTY_BOUNDS;
    for (int i = 0; i < 3; i++) {
        pk_vec3 ray = pk_subtract(corners[i], view->eye);
        rays[i] = (pk_vec3){pk_dot(ray, view->right), pk_dot(ray, view->up), -pk_dot(ray, forward)};
        pk_enclose(&box, pk_scale(rays[i], -256 / rays[i].z));
    }
    pk_vec3 normal = pk_cross(pk_subtract(rays[1], rays[0]), pk_subtract(rays[2], rays[0]));
    for (int y = (int)box.min.y - 1; y <= (int)box.max.y; y++) {
        for (int x = (int)box.min.x - 1; x <= (int)box.max.x; x++) {
            pk_vec3 ray = {(x + 0.5f) / 256, (y + 0.5f) / 256, -1};
            bool inside = true;
            for (int i = 0; i < 3; i++)
                inside &= pk_dot(pk_cross(rays[i], rays[(i + 1) % 3]), ray) < 0;
            float depth = pk_dot(normal, rays[0]) / pk_dot(normal, ray);
            float *pixel = &view->depth[SIDE / 2 + y][SIDE / 2 + x];
            if (inside && (!keeps_nearest || *pixel == 0 || depth < *pixel))
                *pixel = depth;
        }
    }
}

static pk_vec3 corner_of(const pk_sfx_mesh *mesh, const pk_sfx_face *face, int corner)
{
    pk_sfx_vertex vertex = mesh->vertices.items[face->corners[corner]];
    return (pk_vec3){vertex.x, vertex.y, vertex.z};
}

static void paint(picture *view, const pk_sfx_mesh *mesh, int index, bool keeps_nearest)
{
    if (index == PK_SFX_NO_NODE)
        return;
    const pk_sfx_node *node = &mesh->nodes.items[index];
    bool is_behind = pk_dot(node->normal, view->eye) < node->distance;
    paint(view, mesh, is_behind ? node->front : node->back, keeps_nearest);
    for (uint32_t i = 0; i < node->face_count; i++) {
        const pk_sfx_face *face = &mesh->faces.items[node->first_face + i];
        for (int j = 2; face->faces_back == is_behind && j < face->corner_count; j++)
            cast(view,
                 (pk_vec3[]){corner_of(mesh, face, 0), corner_of(mesh, face, j),
                             corner_of(mesh, face, j - 1)},
                 keeps_nearest);
    }
    paint(view, mesh, is_behind ? node->back : node->front, keeps_nearest);
}

static void draw_source(picture *view, const pk_scene *scene, float units_per_metre)
{
    const pk_mesh *mesh = &scene->meshes.items[0];
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        pk_vec3 corners[3];
        for (int j = 0; j < 3; j++) {
            pk_vec3 at = mesh->positions[mesh->indices[3 * i + j]];
            corners[j] = pk_scale((pk_vec3){at.x, -at.y, -at.z}, units_per_metre);
        }
        cast(view, corners, true);
        if (scene->materials.items[mesh->materials[i]].two_sided)
            cast(view, (pk_vec3[]){corners[0], corners[2], corners[1]}, true);
    }
}

/* Shares of the covered pixels, over random views. */
typedef struct errors {
    double misordered; /* over two units behind what a z-buffer of the same faces shows */
    double misshapen;  /* not within four units of the source's surface */
} errors;

static errors compare(pk_job *job, const pk_scene *scene, const pk_sfx_mesh *mesh)
{
    pk_random random = {1};
    picture *views = PK_NEW(&job->arena, picture, 3);
    double covered = 0, misordered = 0, misshapen = 0;
    for (int i = 0; i < VIEWS; i++) {
        pk_vec3 back = pk_normalize(random_point(&random, -1, 1));
        pk_vec3 right = pk_normalize(pk_cross((pk_vec3){0, 1, 0}, back));
        for (int j = 0; j < 3; j++)
            views[j] = (picture){right, pk_cross(back, right), pk_scale(back, EYE_DISTANCE)};
        paint(&views[0], mesh, 0, false);
        paint(&views[1], mesh, 0, true);
        draw_source(&views[2], scene, mesh->units_per_metre);
        for (int y = 0; y < SIDE; y++) {
            for (int x = 0; x < SIDE; x++) {
                covered += views[2].depth[y][x] > 0;
                misordered += views[0].depth[y][x] - views[1].depth[y][x] > 2;
                misshapen += fabsf(views[1].depth[y][x] - views[2].depth[y][x]) > 4;
            }
        }
    }
    return (errors){misordered / covered, misshapen / covered};
}

static void a_convex_solid_keeps_its_own_faces_and_corners(void **state)
{
    pk_job *job = *state;
    for (int sides = 3; sides <= 16; sides++) {
        pk_sfx_mesh mesh = compile(job, drum_scene(job, sides), pk_default_options()).mesh;
        assert_int_equal(mesh.vertices.count, 2 * sides);
        assert_int_equal(mesh.faces.count, sides + 2);
        assert_int_equal(mesh.nodes.count, sides + 2);
    }
    pk_scene *many = drum_scene(job, 100);
    pk_sfx_mesh mesh = compile(job, many, pk_default_options()).mesh;
    assert_int_equal(mesh.vertices.count, 200);
    assert_near(compare(job, many, &mesh).misshapen, 0, 0.03);
}

/* On a closed surface, as many faces run along each edge one way as the other. */
static void assert_closed(pk_job *job, const pk_sfx_mesh *mesh)
{
    int(*balance)[256] = pk_allocate(&job->arena, 256, sizeof *balance);
    for (uint32_t i = 0; i < mesh->faces.count; i++) {
        const pk_sfx_face *face = &mesh->faces.items[i];
        for (int j = 0; j < face->corner_count; j++)
            balance[face->corners[j]][face->corners[(j + 1) % face->corner_count]]++;
    }
    for (int a = 0; a < 256; a++)
        for (int b = 0; b < a; b++)
            assert_int_equal(balance[a][b], balance[b][a]);
}

static void tangled_solids_are_painted_as_a_z_buffer_shows_them_with_no_cracks(void **state)
{
    pk_job *job = *state;
    for (uint64_t seed = 0; seed < 30; seed++) {
        pk_scene *scene = tangle(job, seed);
        pk_sfx_mesh mesh = compile(job, scene, pk_default_options()).mesh;
        errors found = compare(job, scene, &mesh);
        assert_near(found.misordered, 0, 0.002);
        assert_near(found.misshapen, 0, 0.04);
        assert_closed(job, &mesh);
    }
}

/* False if the model is refused as too large. */
static bool check_model(pk_job *job, const char *path, double most_misordered)
{
    pk_options options = pk_default_options();
    options.origin = PK_ORIGIN_CENTRE;
    pk_scene scene;
    assert_true(pk_load_scene(job, read_file(job, path), &options, &scene));
    compiled result;
    if (!pk_compile_sfx_mesh(job, &scene, &options, &result.mesh, &result.palette)) {
        assert_true(scene.meshes.items[0].triangle_count > 500);
        assert_failed_with(job, "the Super FX takes 735 vertices");
        return false;
    }
    errors found = compare(job, &scene, &result.mesh);
    print_message("%s: %u vertices, %u faces, %u nodes, %.2f%% of pixels out of order\n",
                  strrchr(path, '/') + 1, result.mesh.vertices.count, result.mesh.faces.count,
                  result.mesh.nodes.count, 100 * found.misordered);
    assert_near(found.misordered, 0, most_misordered);
    assert_near(found.misshapen, 0, 0.08);
    return true;
}

static void the_logo_is_in_order(void **state)
{
    assert_true(check_model(*state, source_path(*state, "examples/logo.glb"), 0.0025));
}

static void each_corpus_model_is_in_order_or_too_large(void **state)
{
    int fitted = 0;
    for (int i = 0; i < CORPUS_MODEL_COUNT; i++)
        fitted += check_model(*state, shared_path(*state, corpus_models[i].path), 0.005);
    assert_in_range(fitted, 5, CORPUS_MODEL_COUNT);
}

static uint16_t brightest(const compiled *result, uint32_t face)
{
    return result->palette
        .colors[result->mesh.faces.items[face].color + result->mesh.ramp_length - 1];
}

static void a_face_takes_its_material_vertex_colours_and_texture(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    pk_material material = pk_default_material("all");
    material.color = (pk_color){1, 1, 0, 1};
    material.maps[PK_MAP_COLOR].image = add_image(job, scene, 2, 2, (pk_rgba){255, 0, 255, 255});
    material.two_sided = true;
    add_square(scene, add_material(job, scene, material), 0, (pk_vec2){0, 0}, (pk_vec2){1, 1});
    for (int i = 0; i < 4; i++)
        scene->meshes.items[0].colors[i].r = pk_srgb_to_linear(20 / 31.0f);
    compiled result = compile(job, scene, pk_default_options());
    assert_int_equal(result.mesh.faces.count, 2);
    assert_int_equal(result.mesh.vertices.count, 4);
    assert_int_equal(brightest(&result, 0), 20);
    assert_in_range(result.palette.colors[result.mesh.faces.items[0].color], 1, 12);
    assert_near(compare(job, scene, &result.mesh).misshapen, 0, 0.05);

    scene->materials.items[scene->materials.count - 1].lit = false;
    assert_int_equal(compile(job, scene, pk_default_options()).mesh.ramp_length, 1);
    scene->materials.items[scene->materials.count - 1].alpha_mode = PK_ALPHA_BLEND;
    scene->materials.items[scene->materials.count - 1].color.a = 0;
    pk_options options = pk_default_options();
    assert_false(pk_compile_sfx_mesh(job, scene, &options, &result.mesh, &result.palette));
    assert_failed_with(job, "no face is both opaque");
}

static void what_passes_a_limit_is_refused_with_its_counts(void **state)
{
    pk_job *job = *state;
    pk_options options = pk_default_options();
    compiled result;
    pk_compile_sfx_mesh(job, drum_scene(job, 400), &options, &result.mesh, &result.palette);
    assert_contains(job->error, "faces, made from 1600 triangles");
    assert_failed_with(job, "takes 735 vertices");

    options.units_per_metre = 100;
    pk_compile_sfx_mesh(job, drum_scene(job, 4), &options, &result.mesh, &result.palette);
    assert_failed_with(job, "the most that fits is --size 168"); /* 119 * 2 / sqrt(2) */
}

static void a_model_that_is_too_large_is_told_a_budget_that_builds(void **state)
{
    pk_job *job = *state;
    const char *build = pk_format(&job->arena, "polykiln build '%s' -t snes --effort fast -o m.bin",
                                  shared_path(job, "corpus/models/spot/spot.obj"));
    command_result refusal = run_command(job, "%s", build);
    assert_int_equal(refusal.status, 1);
    assert_contains(refusal.errors, "it fits with --triangles ");
    const char *advice = strstr(refusal.errors, "--triangles ");
    assert_in_range(strtol(strchr(advice, ' '), NULL, 10), 300, 1000);
    assert_command_succeeded(
        run_command(job, "%s %.*s", build, (int)strcspn(advice, "\n"), advice));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_convex_solid_keeps_its_own_faces_and_corners),
        TEST(tangled_solids_are_painted_as_a_z_buffer_shows_them_with_no_cracks),
        TEST(the_logo_is_in_order),
        TEST(each_corpus_model_is_in_order_or_too_large),
        TEST(a_face_takes_its_material_vertex_colours_and_texture),
        TEST(a_model_that_is_too_large_is_told_a_budget_that_builds),
        TEST(what_passes_a_limit_is_refused_with_its_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
