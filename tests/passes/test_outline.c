/* Merging and extruding, on shapes whose measures are known and on seeded tangles. */
#include "base/plane.h"
#include "base/random.h"
#include "passes/extrude.h"
#include "passes/extrude_cap.h"
#include "passes/outline.h"
#include "passes/outline_pen.h"
#include "passes/pose.h"
#include "support/fonts.h"
#include "support/outlines.h"
#include "support/support.h"

static void draw_box(pk_pen *pen, float left, float bottom, float right, float top)
{
    pk_move_to(pen, (pk_vec2){left, bottom});
    pk_line_to(pen, (pk_vec2){right, bottom});
    pk_line_to(pen, (pk_vec2){right, top});
    pk_line_to(pen, (pk_vec2){left, top});
    pk_close_contour(pen);
}

/* On a coarse lattice, edges often touch, coincide and cross three at a time. */
static pk_outline tangle(pk_job *job, pk_random *random)
{
    uint32_t lattice = 4u << 2 * pk_random_below(random, 4);
    pk_pen pen = {.arena = &job->arena};
    for (uint32_t i = 0, count = 3 + pk_random_below(random, 14); i < count; i++) {
        pk_vec2 point = {(float)pk_random_below(random, lattice + 1), 0};
        point.y = (float)pk_random_below(random, lattice + 1);
        (i % 9 ? pk_line_to : pk_move_to)(&pen, pk_scale2(point, 1 / (float)lattice));
    }
    pk_close_contour(&pen);
    return pen.outline;
}

static void overlapping_boxes_become_one_contour(void **state)
{
    pk_job *job = *state;
    pk_pen pen = {.arena = &job->arena};
    draw_box(&pen, 0, 0, 2, 1);
    draw_box(&pen, 1, 0, 3, 1);
    draw_box(&pen, 2, 1, 3, 2);
    assert_true(pk_merge_contours(job, &pen.outline, PK_FINE_GRID));
    assert_int_equal(pen.outline.count, 1);
    assert_int_equal(pen.outline.items[0].count, 6);
    assert_int_equal(corner_count(&pen.outline), 6);
    assert_near(outline_area(&pen.outline), 4, 0);
}

/* Whatever lies further than `margin` from every edge has the paint of the top layer there. */
static void check_paint_at(const pk_layer *layers, int count, pk_regions regions, pk_vec2 point,
                           float margin)
{
    uint32_t expected = 0, found = 0;
    for (int i = 0; i < count; i++) {
        if (distance_to_outline(&layers[i].outline, point) < margin)
            return;
        int winding = winding_at(&layers[i].outline, point);
        if (layers[i].is_even_odd ? winding % 2 : winding)
            expected = pk_pack_rgba(layers[i].paint);
    }
    for (uint32_t i = 0; i < regions.count; i++) {
        int winding = winding_at(&regions.items[i].outline, point);
        assert_in_range(winding, 0, !found);
        found += (uint32_t)winding * pk_pack_rgba(regions.items[i].paint);
    }
    assert_int_equal(found, expected);
}

static pk_regions overlay_tangles(pk_job *job, pk_random *random, pk_layer layers[3], float grid)
{
    for (int i = 0; i < 3; i++) {
        layers[i] = (pk_layer){tangle(job, random), .paint.a = 255};
        layers[i].is_even_odd = pk_random_below(random, 2);
        layers[i].paint.r = (uint8_t)pk_random_below(random, 3);
    }
    pk_regions regions;
    assert_true(pk_overlay(job, layers, 3, grid, &regions));
    return regions;
}

static void tangles_keep_their_paint_and_lose_their_crossings(void **state)
{
    pk_random random = {1};
    for (int round = 0; round < 600; round++) {
        float grid = round % 2 ? PK_FINE_GRID : 0x1p-5f;
        pk_layer layers[3];
        pk_regions regions = overlay_tangles(*state, &random, layers, grid);
        for (uint32_t i = 0; i < regions.count; i++)
            assert_no_crossings(&regions.items[i].outline);
        for (int i = 0; i < 100; i++) {
            pk_vec2 point = {pk_random_between(&random, 0, 1), 0};
            point.y = pk_random_between(&random, 0, 1);
            check_paint_at(layers, 3, regions, point, 1.5f * grid);
        }
    }
}

static double cap_area(const pk_cap *cap)
{
    double total = 0;
    for (const uint32_t *at = cap->corners; at < cap->corners + 3 * cap->triangle_count; at += 3) {
        double area =
            pk_double_area(cap->points[at[0]], cap->points[at[1]], cap->points[at[2]]) / 2;
        assert_true(area > 0);
        total += area;
    }
    return total;
}

static void caps_cover_their_outlines_and_never_fold_when_inset(void **state)
{
    pk_job *job = *state;
    pk_random random = {2};
    for (int round = 0; round < 300; round++) {
        pk_layer layers[3];
        pk_regions regions = overlay_tangles(job, &random, layers, round % 2 ? 0x1p-10f : 0x1p-5f);
        for (uint32_t i = 0; i < regions.count; i++) {
            pk_cap cap = pk_make_cap(&job->arena, &regions.items[i].outline);
            double area = outline_area(&regions.items[i].outline);
            assert_near(cap_area(&cap), area, 0);
            pk_inset_cap(&job->arena, &cap, 0.05f, 0x1p-10f);
            assert_true(cap_area(&cap) <= area);
        }
    }
}

/* Checks that each edge is run as often one way as the other, and that no triangle is empty or
 * faces against its normals. Returns the volume. */
static double closed_volume(pk_job *job, const pk_mesh *mesh)
{
    uint32_t count = 3 * mesh->triangle_count;
    uint32_t *place = PK_NEW(&job->arena, uint32_t, mesh->vertex_count);
    pk_vec3 *positions = PK_NEW(&job->arena, pk_vec3, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        positions[i] = pk_add(mesh->positions[i], (pk_vec3){0, 0, 0}); /* no -0 */
    pk_number_distinct(&job->arena, positions, mesh->vertex_count, sizeof *positions, place);
    uint64_t *forth = PK_NEW(&job->arena, uint64_t, count),
             *back = PK_NEW(&job->arena, uint64_t, count);
    double volume = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = i - i % 3, a = mesh->indices[i], b = mesh->indices[first + (i + 1) % 3];
        pk_vec3 c = positions[mesh->indices[first + (i + 2) % 3]];
        pk_vec3 facing = pk_cross(pk_subtract(positions[a], c), pk_subtract(positions[b], c));
        assert_true(pk_dot(facing, mesh->normals[a]) > 0);
        volume += (double)facing.z * positions[a].z / 6;
        forth[i] = (uint64_t)place[a] << 32 | place[b];
        back[i] = (uint64_t)place[b] << 32 | place[a];
    }
    pk_sort_keys(&job->arena, forth, count);
    pk_sort_keys(&job->arena, back, count);
    assert_true(memcmp(forth, back, count * sizeof *forth) == 0);
    return volume;
}

static double extruded_volume(pk_job *job, pk_scene *scene, float bevel)
{
    assert_true(pk_extrude_prisms(job, bevel, scene) && pk_bake_rest_pose(job, scene));
    return closed_volume(job, &scene->meshes.items[0]);
}

static void add_prism(pk_job *job, pk_scene *scene, pk_outline outline)
{
    uint32_t index = scene->prisms.count;
    PK_PUSH(&job->arena, &scene->materials, pk_default_material("paint"));
    PK_PUSH(&job->arena, &scene->prisms,
            (pk_prism){"shape", outline, .depth = 0.25f, .material = index});
    pk_place_prism(&job->arena, scene, index, (pk_vec2){0, 0});
}

static void tangles_of_several_colours_are_watertight(void **state)
{
    pk_job *job = *state;
    pk_random random = {3};
    for (int round = 0; round < 200; round++) {
        pk_layer layers[3];
        pk_regions regions = overlay_tangles(job, &random, layers, PK_FINE_GRID);
        pk_scene scene = {0};
        double volume = 0;
        for (uint32_t i = 0; i < regions.count; i++) {
            add_prism(job, &scene, regions.items[i].outline);
            volume += 0.25 * outline_area(&regions.items[i].outline);
        }
        if (round % 2)
            assert_near(extruded_volume(job, &scene, 0), volume, 0.001);
        else
            assert_near(extruded_volume(job, &scene, 0.02f) / volume, 0.92, 0.081);
    }
}

static void a_bevelled_box_is_a_box_between_two_frustums(void **state)
{
    pk_job *job = *state;
    pk_pen pen = {.arena = &job->arena};
    draw_box(&pen, 0, 0, 1, 1);
    pk_scene scene = {0};
    add_prism(job, &scene, pen.outline);
    double bevel = 0.0625, top = 1 - 2 * bevel, frustum = bevel / 3 * (1 + top + top * top);
    assert_near(extruded_volume(job, &scene, (float)bevel), 0.25 - 2 * bevel + 2 * frustum, 1e-6);
    assert_int_equal(scene.meshes.items[0].triangle_count, 2 * (2 + 3 * 4));
}

static void two_colours_share_a_curved_border_with_no_wall(void **state)
{
    pk_job *job = *state;
    const char *svg =
        "<svg><rect width='9' height='9'/><circle cx='4' cy='5' r='3' fill='red'/></svg>";
    pk_options options = pk_default_options();
    pk_scene scene;
    assert_true(pk_load_scene(job, read_file(job, write_scratch_text(job, "a.svg", svg)), &options,
                              &scene));
    const pk_mesh *mesh = &scene.meshes.items[0];
    assert_near(closed_volume(job, mesh), 0.2, 1e-6);
    int walls = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        walls += mesh->normals[mesh->indices[3 * i]].z == 0;
    assert_int_equal(walls, 8);
}

static void a_disc_has_few_sides_and_radial_normals(void **state)
{
    pk_job *job = *state;
    pk_options options = pk_default_options();
    options.thickness_metres = 0.5f;
    pk_scene scene;
    const char *path = write_scratch_text(job, "a.svg", "<svg><circle r='3'/></svg>");
    assert_true(pk_load_scene(job, read_file(job, path), &options, &scene));
    const pk_mesh *mesh = &scene.meshes.items[0];
    assert_near(closed_volume(job, mesh), PK_PI / 8, 0.004);
    assert_int_equal(mesh->triangle_count, 4 * 32 - 4); /* 32 sides stray by 1/400 */
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        if (mesh->normals[i].z == 0)
            assert_near(pk_dot(mesh->normals[i], mesh->positions[i]), 0.5, 0.001);
}

static void every_glyph_is_watertight_with_and_without_a_bevel(void **state)
{
    pk_job *job = *state;
    const char *const fonts[] = {NULL, TEST_FONTS};
    for (size_t i = 0; i < 2 * PK_COUNT(fonts); i++) {
        pk_scene scene;
        assert_true(load_text_prisms(job, PRINTABLE_ASCII, fonts[i / 2], &scene));
        double volumes[94];
        assert_int_equal(scene.prisms.count, 94);
        for (int k = 0; k < 94; k++)
            volumes[k] = 0.2 * outline_area(&scene.prisms.items[k].outline);
        assert_true(pk_extrude_prisms(job, i % 2 ? 0.04f : 0, &scene));
        for (int k = 0; k < 94; k++)
            assert_near(closed_volume(job, &scene.meshes.items[k]) / volumes[k], i % 2 ? 0.83 : 1,
                        0.12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(overlapping_boxes_become_one_contour),
        TEST(tangles_keep_their_paint_and_lose_their_crossings),
        TEST(caps_cover_their_outlines_and_never_fold_when_inset),
        TEST(tangles_of_several_colours_are_watertight),
        TEST(a_bevelled_box_is_a_box_between_two_frustums),
        TEST(two_colours_share_a_curved_border_with_no_wall),
        TEST(a_disc_has_few_sides_and_radial_normals),
        TEST(every_glyph_is_watertight_with_and_without_a_bevel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
