#include "passes/simplify.h"
#include "support/scenes.h"
#include "support/support.h"

#include <stdlib.h>

enum { GRID = 16 };

typedef struct simplified {
    pk_mesh mesh;
    float error_metres;
} simplified;

static simplified simplify(pk_job *job, const pk_scene *scene, uint32_t budget)
{
    pk_options options = pk_default_options();
    simplified result;
    result.mesh = pk_simplify(&job->arena, pk_open_simplifier(&job->arena, scene, &options), budget,
                              &result.error_metres);
    return result;
}

/* A unit square of GRID by GRID quads, whose UVs are its X and Y. */
static void add_grid(pk_scene *scene, uint32_t left_material, uint32_t right_material, float z)
{
    uint32_t first = scene->meshes.items[0].vertex_count;
    for (int y = 0; y <= GRID; y++) {
        for (int x = 0; x <= GRID; x++) {
            pk_vec2 at = {(float)x / GRID, (float)y / GRID};
            add_vertex(scene, (pk_vec3){at.x, at.y, z}, (pk_vec3){0, 0, 1}, at, PK_WHITE);
        }
    }
    for (uint32_t i = 0; i < GRID * GRID; i++) {
        uint32_t low = first + i + i / GRID, high = low + GRID + 1;
        uint32_t material = i % GRID < GRID / 4 ? left_material : right_material;
        add_triangle(scene, material, low, low + 1, high + 1);
        add_triangle(scene, material, low, high + 1, high);
    }
}

static float area_of(const pk_mesh *mesh, uint32_t material)
{
    float area = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        area += mesh->materials[i] == material ? pk_triangle_area(mesh, i) : 0;
    return area;
}

static void a_flat_grid_keeps_its_outline_its_uvs_and_its_material_border(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    pk_material red = pk_default_material("red");
    red.color = (pk_color){1, 0, 0, 1};
    uint32_t left = add_material(job, scene, red);
    uint32_t right = add_material(job, scene, pk_default_material("white"));
    add_grid(scene, left, right, 0);
    simplified simple = simplify(job, scene, 4);
    assert_int_equal(simple.mesh.triangle_count, 4);
    assert_near(area_of(&simple.mesh, left), 0.25, 0.005);
    assert_near(area_of(&simple.mesh, right), 0.75, 0.005);
    assert_near(simple.error_metres, 0, 0.005);
    for (uint32_t i = 0; i < simple.mesh.vertex_count; i++) {
        assert_near(simple.mesh.uvs[i].x, simple.mesh.positions[i].x, 0.002);
        assert_near(simple.mesh.uvs[i].y, simple.mesh.positions[i].y, 0.002);
    }
}

static void a_spot_painted_on_a_flat_grid_survives(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    uint32_t material = add_material(job, scene, pk_default_material("white"));
    add_grid(scene, material, material, 0);
    scene->meshes.items[0].colors[GRID / 2 * (GRID + 2)] = (pk_color){0, 0, 0, 1};
    pk_mesh mesh = simplify(job, scene, 30).mesh;
    uint32_t darkest = 0;
    for (uint32_t i = 0; i < mesh.vertex_count; i++)
        darkest = mesh.colors[i].r < mesh.colors[darkest].r ? i : darkest;
    assert_near(mesh.colors[darkest].r, 0, 0.02);
    assert_near(mesh.positions[darkest].x, 0.5, 0.01);
    assert_near(mesh.positions[darkest].y, 0.5, 0.01);
}

/* The grid's UVs run round a black mark, over plain white. Two triangles would cut across it. */
static void a_mark_that_no_face_shows_stays_unseen(void **state)
{
    enum { SIDE = 32 };
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    pk_material marked = pk_default_material("marked");
    marked.maps[PK_MAP_COLOR].image =
        add_image(job, scene, SIDE, SIDE, (pk_rgba){255, 255, 255, 255});
    for (int i = 0; i < SIDE * SIDE; i++)
        if (abs(2 * (i % SIDE) + 1 - SIDE) < SIDE / 2 && abs(2 * (i / SIDE) + 1 - SIDE) < SIDE / 2)
            scene->images.items[marked.maps[PK_MAP_COLOR].image].pixels.rgba[i] =
                (pk_rgba){0, 0, 0, 255};
    uint32_t material = add_material(job, scene, marked);
    add_grid(scene, material, material, 0);
    pk_mesh *grid = scene->meshes.items;
    for (pk_vec2 *uv = grid->uvs; uv < grid->uvs + grid->vertex_count; uv++) {
        float angle = 6 * uv->x, radius = 0.42f + 0.05f * uv->y;
        *uv = (pk_vec2){0.5f + radius * cosf(angle), 0.5f + radius * sinf(angle)};
    }
    pk_mesh mesh = simplify(job, scene, 2).mesh;
    assert_in_range(mesh.triangle_count, 1, 2);
    for (uint32_t i = 0; i < mesh.triangle_count; i++) {
        pk_vec2 centre = {-0.5f, -0.5f};
        for (const uint32_t *at = &mesh.indices[3 * i]; at < &mesh.indices[3 * i + 3]; at++)
            centre = (pk_vec2){centre.x + mesh.uvs[*at].x / 3, centre.y + mesh.uvs[*at].y / 3};
        assert_true(fmaxf(fabsf(centre.x), fabsf(centre.y)) > 0.25f);
    }
}

/* In 1,024 facets, some of which have no area. With a negative radius they face inwards. */
static void add_ball(pk_scene *scene, uint32_t material, float radius)
{
    uint32_t first = scene->meshes.items[0].vertex_count;
    static const int steps[2][3][2] = {{{0, 0}, {0, 1}, {1, 1}}, {{0, 0}, {1, 1}, {1, 0}}};
    for (int i = 0; i < 4 * GRID * GRID; i++) {
        int column = i / 2 % (2 * GRID), row = i / (4 * GRID);
        pk_vec3 at[3];
        for (int k = 0; k < 3; k++) {
            double around = PK_PI * ((column + steps[i % 2][k][0]) % (2 * GRID)) / GRID;
            double down = PK_PI * (row + steps[i % 2][k][1]) / GRID;
            at[k] = (pk_vec3){(float)(sin(down) * sin(around)), (float)cos(down),
                              (float)(sin(down) * cos(around))};
        }
        pk_vec3 normal = pk_normalize(pk_add(pk_add(at[0], at[1]), at[2]));
        for (int k = 0; k < 3; k++)
            add_vertex(scene, pk_scale(at[k], radius), normal, (pk_vec2){0}, PK_WHITE);
        add_triangle(scene, material, first + 3 * i, first + 3 * i + 1, first + 3 * i + 2);
    }
}

/* A ball of radius 1 in material 0, and unless `inner_radius` is 0 another in material 1. */
static pk_scene *make_balls(pk_job *job, float inner_radius)
{
    pk_scene *scene = empty_scene(job);
    add_ball(scene, add_material(job, scene, pk_default_material("outer")), 1);
    if (inner_radius != 0)
        add_ball(scene, add_material(job, scene, pk_default_material("inner")), inner_radius);
    return scene;
}

static uint32_t count_of(const pk_mesh *mesh, uint32_t material)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        count += mesh->materials[i] == material;
    return count;
}

static void the_inside_of_a_closed_room_gets_its_share(void **state)
{
    pk_mesh mesh = simplify(*state, make_balls(*state, -0.95f), 300).mesh;
    assert_in_range(count_of(&mesh, 1), 90, 210);
}

static void buried_faces_go_before_any_other(void **state)
{
    pk_scene *scene = make_balls(*state, 0.9f);
    simplified simple = simplify(*state, scene, 1100);
    assert_int_equal(simple.mesh.triangle_count, 1100);
    assert_near(area_of(&simple.mesh, 0), area_of(scene->meshes.items, 0), 1e-4);
    assert_true(simple.error_metres == 0);
    simple = simplify(*state, scene, 300);
    assert_int_equal(count_of(&simple.mesh, 0), 300);
}

static void every_part_keeps_a_triangle(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = make_balls(job, 0.01f);
    pk_mesh *whole = scene->meshes.items;
    PK_PUSH(&job->arena, &scene->nodes, pk_default_node("inner"));
    memcpy(whole->nodes, whole->materials, whole->triangle_count * sizeof *whole->nodes);
    pk_options options = pk_default_options();
    options.has_parts = true;
    pk_mesh mesh =
        pk_simplify(&job->arena, pk_open_simplifier(&job->arena, scene, &options), 40, NULL);
    assert_in_range(count_of(&mesh, 1), 1, 4);
}

static void thin_things_that_stand_out_survive(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = make_balls(job, 0);
    uint32_t wax = add_material(job, scene, pk_default_material("wax"));
    for (int i = -1; i <= 1; i++) {
        float x = 0.3f * (float)i;
        add_box(scene, wax, (pk_bounds){{x - 0.02f, 0.9f, -0.02f}, {x + 0.02f, 1.6f, 0.02f}});
    }
    pk_mesh mesh = simplify(job, scene, 150).mesh;
    assert_true(area_of(&mesh, wax) > 0.6f * area_of(scene->meshes.items, wax));
}

static void a_count_does_not_depend_on_those_asked_for_before(void **state)
{
    pk_job *job = *state;
    const pk_scene *scene = make_balls(job, 0);
    pk_options options = pk_default_options();
    pk_simplifier *simplifier = pk_open_simplifier(&job->arena, scene, &options);
    pk_simplify(&job->arena, simplifier, 700, NULL);
    pk_simplify(&job->arena, simplifier, 20, NULL);
    pk_mesh late = pk_simplify(&job->arena, simplifier, 200, NULL);
    pk_mesh fresh = simplify(job, scene, 200).mesh;
    assert_int_equal(late.vertex_count, fresh.vertex_count);
    assert_memory_equal(late.positions, fresh.positions, fresh.vertex_count * sizeof(pk_vec3));
}

static void a_faceted_ball_stays_round_and_faceted_and_knows_its_error(void **state)
{
    pk_job *job = *state;
    simplified simple = simplify(job, make_balls(job, 0), 80);
    const pk_mesh *mesh = &simple.mesh;
    assert_int_equal(mesh->triangle_count, 80);
    assert_near(area_of(mesh, mesh->materials[0]), 4 * PK_PI, 0.6);
    float worst = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = &mesh->indices[3 * i];
        pk_vec3 a = mesh->positions[corners[0]], b = mesh->positions[corners[1]];
        pk_vec3 face =
            pk_normalize(pk_cross(pk_subtract(b, a), pk_subtract(mesh->positions[corners[2]], a)));
        worst = fmaxf(worst, fmaxf(fabsf(pk_dot(face, a) - 1), fabsf(pk_length(a) - 1)));
        for (int k = 0; k < 3; k++)
            assert_near(pk_dot(mesh->normals[corners[k]], face), 1, 1e-4);
    }
    assert_true(worst < 0.1f);
    assert_true(simple.error_metres > worst / 2 && simple.error_metres < 3 * worst);
}

static void fewer_leaves_cover_as_much(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = empty_scene(job);
    pk_material leaf = pk_default_material("leaf");
    leaf.alpha_mode = PK_ALPHA_CUTOUT;
    leaf.maps[PK_MAP_COLOR].image = add_image(job, scene, 4, 4, (pk_rgba){0, 200, 0, 255});
    uint32_t material = add_material(job, scene, leaf);
    for (int i = 0; i < 40; i++) {
        uint32_t first =
            add_square(scene, material, 2.0f * (float)i, (pk_vec2){0}, (pk_vec2){1, 1});
        for (uint32_t k = 0; k < 4; k++)
            scene->meshes.items[0].positions[first + k].y += (float)i;
    }
    pk_mesh mesh = simplify(job, scene, 40).mesh;
    assert_near(area_of(&mesh, material), 40, 3);
}

static void assert_is_lowered_within(const pk_mesh *mesh, pk_bounds bounds)
{
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++)
        assert_true(mesh->indices[i] < mesh->vertex_count);
    pk_bounds grown = bounds;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        assert_true(pk_is_finite(mesh->positions[i]));
        assert_true(!mesh->uvs || isfinite(mesh->uvs[i].x + mesh->uvs[i].y));
        assert_near(pk_length(mesh->normals[i]), 1, 1e-3);
        pk_enclose(&grown, mesh->positions[i]);
    }
    assert_true(pk_is_zero(pk_subtract(grown.min, bounds.min)));
    assert_true(pk_is_zero(pk_subtract(grown.max, bounds.max)));
}

static void any_scene_reaches_any_budget(void **state)
{
    pk_job *job = *state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        const pk_scene *scene = random_scene(job, seed);
        const pk_mesh *mesh = &scene->meshes.items[0];
        uint32_t count = mesh->triangle_count;
        uint32_t budgets[] = {count, count / 2 + 1, count / 8 + 1, 1};
        pk_options options = pk_default_options();
        options.effort = (pk_effort)(seed % 3);
        pk_simplifier *simplifier = pk_open_simplifier(&job->arena, scene, &options);
        for (size_t i = 0; i < PK_COUNT(budgets); i++) {
            float error_metres;
            pk_mesh simple = pk_simplify(&job->arena, simplifier, budgets[i], &error_metres);
            assert_int_equal(simple.positions == mesh->positions, budgets[i] >= count);
            assert_in_range(simple.triangle_count, pk_max((int)budgets[i] - 5, 1), budgets[i]);
            assert_true(error_metres >= 0 && isfinite(error_metres));
            assert_is_lowered_within(&simple, pk_model_bounds(scene));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_flat_grid_keeps_its_outline_its_uvs_and_its_material_border),
        TEST(a_spot_painted_on_a_flat_grid_survives),
        TEST(a_mark_that_no_face_shows_stays_unseen),
        TEST(a_faceted_ball_stays_round_and_faceted_and_knows_its_error),
        TEST(the_inside_of_a_closed_room_gets_its_share),
        TEST(buried_faces_go_before_any_other),
        TEST(every_part_keeps_a_triangle),
        TEST(thin_things_that_stand_out_survive),
        TEST(a_count_does_not_depend_on_those_asked_for_before),
        TEST(fewer_leaves_cover_as_much),
        TEST(any_scene_reaches_any_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
