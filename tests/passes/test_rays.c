/* The ray tree, and the passes that bake light and strip hidden faces with it. */
#include "passes/bake_light.h"
#include "passes/rays.h"
#include "passes/strip_hidden.h"
#include "support/scenes.h"
#include "support/support.h"

static pk_scene *plain_scene(pk_job *job)
{
    pk_scene *scene = empty_scene(job);
    add_material(job, scene, pk_default_material("first"));
    add_material(job, scene, pk_default_material("second"));
    return scene;
}

static double triple(pk_vec3 a, pk_vec3 b, pk_vec3 c)
{
    return pk_dot(pk_cross(a, b), c);
}

/* By the signs of three volumes, which is not how the tree does it. 0 if it is too close to say. */
static int crosses(const pk_mesh *mesh, uint32_t triangle, const pk_ray *ray)
{
    pk_vec3 to[3];
    for (int i = 0; i < 3; i++)
        to[i] = pk_subtract(mesh->positions[mesh->indices[3 * triangle + i]], ray->origin);
    double side = triple(to[0], to[1], to[2]) < 0 ? -1 : 1, least = INFINITY;
    for (int i = 0; i < 3; i++)
        least = fmin(least, side * triple(to[i], to[(i + 1) % 3], ray->direction));
    return least > 1e-3 ? 1 : least < -1e-3 ? -1 : 0;
}

static pk_vec3 random_place(pk_random *random)
{
    return pk_scale(pk_random_direction(random, (pk_vec3){0}), pk_random_between(random, 0, 2));
}

static void the_tree_finds_what_testing_every_face_does(void **state)
{
    enum { COUNT = 300 };
    pk_job *job = *state;
    pk_scene *scene = plain_scene(job);
    pk_random random = {7};
    for (uint32_t i = 0; i < 3 * COUNT; i++)
        add_vertex(scene, random_place(&random), (pk_vec3){0, 1, 0}, (pk_vec2){0}, PK_WHITE);
    for (uint32_t i = 0; i < COUNT; i++)
        add_triangle(scene, 0, 3 * i, 3 * i + 1, 3 * i + 2);
    const pk_ray_tree *tree = pk_build_opaque_ray_tree(&job->arena, scene);
    uint32_t total = 0;
    for (int trial = 0; trial < 200; trial++) {
        pk_ray ray = {random_place(&random), {0}, INFINITY, true};
        ray.direction = pk_normalize(random_place(&random));
        pk_ray_hit hits[COUNT];
        bool is_hit[COUNT] = {0};
        for (uint32_t i = pk_cast_ray(tree, &ray, hits, COUNT); i-- > 0; total++)
            is_hit[hits[i].triangle] = true;
        for (uint32_t i = 0; i < COUNT; i++)
            assert_int_not_equal(crosses(scene->meshes.items, i, &ray), is_hit[i] ? -1 : 1);
    }
    assert_true(total > 1000);
}

static void the_first_face_is_found_among_any_number(void **state)
{
    enum { SHEETS = 100 };
    pk_job *job = *state;
    pk_scene *scene = plain_scene(job);
    for (int i = 0; i < SHEETS; i++)
        add_box(scene, 0, (pk_bounds){{0, 0, (float)i}, {1, 1, (float)i + 0.25f}});
    const pk_ray_tree *tree = pk_build_opaque_ray_tree(&job->arena, scene);
    for (int i = 0; i < 2 * SHEETS; i++) {
        int gap = i / 2, way = i % 2 ? 1 : -1;
        pk_ray ray = {{0.3f, 0.6f, (float)gap + 0.5f}, {0, 0, (float)way}, INFINITY, true};
        uint32_t met = pk_first_face_met(tree, &ray);
        if (gap + way == SHEETS)
            assert_int_equal(met, PK_NONE);
        else
            assert_near(pk_face_at(scene->meshes.items, 3 * met).corner.z,
                        gap + (way > 0 ? 1 : 0.25), 0);
    }
}

static void bundles_agree_with_single_rays_on_every_instruction_set(void **state)
{
    enum { COUNT = PK_BUNDLE_RAYS - 3 };
    pk_job *job = *state;
    pk_scene *scene = plain_scene(job);
    pk_random random = {3};
    for (int i = 0; i < 30; i++) {
        pk_vec3 corner = random_place(&random);
        add_box(scene, 0, (pk_bounds){corner, pk_add(corner, (pk_vec3){0.5f, 0.5f, 0.5f})});
    }
    const pk_ray_tree *tree = pk_build_opaque_ray_tree(&job->arena, scene);
    int total = 0;
    for (int trial = 0; trial < 60; trial++) {
        pk_ray rays[COUNT];
        uint32_t open = 0;
        for (int i = 0; i < COUNT; i++) {
            rays[i] =
                (pk_ray){.origin = random_place(&random), .length = 2, .meets_backs = trial % 2};
            rays[i].direction = pk_normalize(random_place(&random));
            open |= (uint32_t)!pk_is_blocked(tree, &rays[i]) << i;
        }
        total += __builtin_popcount(open);
        pk_job limited = {.instruction_set =
                              (pk_instruction_set)(trial % ((int)job->instruction_set + 1))};
        assert_int_equal(pk_find_open_rays(&limited, tree, rays, COUNT), open);
    }
    assert_in_range(total, 60, 60 * (COUNT - 1));
}

/* The mean of a cosine-weighted hemisphere is two thirds of its normal. */
static void spread_directions_cover_a_hemisphere_evenly(void **state)
{
    enum { COUNT = 256 };
    pk_job *job = *state;
    const pk_vec3 *directions = pk_spread_directions(&job->arena, COUNT);
    pk_vec3 normal = {0.6f, 0, -0.8f}, sum = {0};
    pk_hemisphere side = pk_make_hemisphere(normal);
    for (int i = 0; i < COUNT; i++) {
        assert_near(pk_length(pk_turn_to(&side, directions[i])), 1, 1e-4);
        sum = pk_add(sum, pk_turn_to(&side, directions[i]));
    }
    assert_near(pk_length(pk_subtract(pk_scale(sum, 1.5f / COUNT), normal)), 0, 0.01);
}

static uint32_t left_of_nested_boxes(pk_job *job, pk_alpha_mode outer, uint32_t missing_faces)
{
    pk_scene *scene = plain_scene(job);
    scene->materials.items[1].alpha_mode = outer;
    add_box(scene, 0, (pk_bounds){{-1, -1, -1}, {1, 1, 1}});
    add_box(scene, 1, (pk_bounds){{-2, -2, -2}, {2, 2, 2}});
    scene->meshes.items[0].triangle_count -= missing_faces;
    pk_strip_hidden(job, scene);
    return scene->meshes.items[0].triangle_count;
}

static void a_box_hides_the_box_in_it_only_if_closed_and_opaque(void **state)
{
    pk_job *job = *state;
    assert_int_equal(left_of_nested_boxes(job, PK_ALPHA_OPAQUE, 0), 12);
    assert_contains(notes_of(job), "dropped 12 of 24 triangles");
    assert_int_equal(left_of_nested_boxes(job, PK_ALPHA_BLEND, 0), 24);
    assert_int_equal(left_of_nested_boxes(job, PK_ALPHA_CUTOUT, 0), 24);
    /* Without its lid, only the inner box's underside stays out of sight. */
    assert_int_equal(left_of_nested_boxes(job, PK_ALPHA_OPAQUE, 2), 20);
}

static uint32_t add_tile(pk_scene *scene, float x)
{
    uint32_t first = scene->meshes.items[0].vertex_count;
    add_square(scene, 0, x, (pk_vec2){0}, (pk_vec2){1, 1});
    return first;
}

static int red_at(const pk_scene *scene, uint32_t vertex)
{
    return pk_color_to_rgba(scene->meshes.items[0].colors[vertex]).r;
}

static void set_lights(pk_job *job, pk_scene *scene, uint8_t sun, uint8_t ambient)
{
    scene->lighting = (pk_stated_lighting){true, true, {0}, pk_rgba_to_color((pk_rgba){ambient})};
    pk_lamp lamp = {PK_LIGHT_DIRECTIONAL, pk_rgba_to_color((pk_rgba){sun}), {0}, {0, -0.6f, -0.8f}};
    PK_PUSH(&job->arena, &scene->lighting.lamps, lamp);
}

static void a_shadow_leaves_only_the_ambient_light(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = plain_scene(job);
    uint32_t open = add_tile(scene, 10), shaded = add_tile(scene, 0);
    add_box(scene, 0, (pk_bounds){{-1, 5, 8}, {2, 9, 9}});
    set_lights(job, scene, 150, 60);
    pk_bake_light(job, scene);
    assert_int_equal(red_at(scene, open), 60 + 150 * 4 / 5);
    assert_int_equal(red_at(scene, shaded), 60);
    assert_false(scene->materials.items[0].lit);
}

static void a_crease_loses_half_of_the_sky(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = plain_scene(job);
    uint32_t open = add_tile(scene, 80), beside = add_tile(scene, 0);
    add_box(scene, 0, (pk_bounds){{-1, -50, -1}, {0, 50, 50}});
    set_lights(job, scene, 0, 200);
    pk_bake_light(job, scene);
    assert_int_equal(red_at(scene, open), 200);
    assert_near(red_at(scene, beside), 200 * (0.3 + 0.7 / 2), 16);
}

/* A box covers the tile but for a strip at its right, which the sun reaches. */
static void a_buried_corner_does_not_darken_what_shows_of_its_face(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = plain_scene(job);
    uint32_t first = add_tile(scene, 0);
    add_box(scene, 0, (pk_bounds){{-0.1f, -0.1f, -1}, {0.6f, 1.1f, 0.1f}});
    set_lights(job, scene, 150, 0);
    pk_bake_light(job, scene);
    assert_int_equal(red_at(scene, first), 150 * 4 / 5);
}

static void an_unlit_face_keeps_the_colours_that_it_shares(void **state)
{
    pk_job *job = *state;
    pk_scene *scene = plain_scene(job);
    add_tile(scene, 0);
    scene->materials.items[1].lit = false;
    scene->meshes.items[0].materials[1] = 1;
    set_lights(job, scene, 0, 100);
    pk_bake_light(job, scene);
    for (int corner = 0; corner < 6; corner++)
        assert_int_equal(red_at(scene, scene->meshes.items[0].indices[corner]),
                         corner < 3 ? 100 : 255);
}

static void the_thread_count_changes_no_byte(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(
        run_command(job,
                    "for n in 1 3; do POLYKILN_THREADS=$n polykiln build '%s' -t n64 --bake-light "
                    "--strip-hidden -o $n.bin || exit; done; cmp 1.bin 3.bin",
                    source_path(job, "examples/logo.glb")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_tree_finds_what_testing_every_face_does),
        TEST(the_first_face_is_found_among_any_number),
        TEST(bundles_agree_with_single_rays_on_every_instruction_set),
        TEST(spread_directions_cover_a_hemisphere_evenly),
        TEST(a_box_hides_the_box_in_it_only_if_closed_and_opaque),
        TEST(a_shadow_leaves_only_the_ambient_light),
        TEST(a_crease_loses_half_of_the_sky),
        TEST(a_buried_corner_does_not_darken_what_shows_of_its_face),
        TEST(an_unlit_face_keeps_the_colours_that_it_shares),
        TEST(the_thread_count_changes_no_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
