/* Faces that pass through each other, or overlap in one plane. */
#include "passes/cut_crossings.h"
#include "passes/rays.h"
#include "passes/ties.h"
#include "support/scenes.h"
#include "support/support.h"

/* Each has a material of its own. */
static pk_scene *boxes(pk_job *job, const pk_bounds *bounds, uint32_t count)
{
    pk_scene *scene = empty_scene(job);
    for (uint32_t i = 0; i < count; i++)
        add_box(scene, add_material(job, scene, pk_default_material("box")), bounds[i]);
    return scene;
}

static pk_mesh cut(pk_job *job, const pk_scene *scene)
{
    return pk_cut_crossings(&job->arena, scene->meshes.items, pk_opaque_sides(&job->arena, scene),
                            500);
}

static void a_crossing_is_cut_only_if_it_can_be_seen(void **state)
{
    pk_job *job = *state;
    pk_bounds packed[] = {{{-4, -4, -4}, {4, 4, 4}},
                          {{-3, -1, -1}, {3, 1, 1}},
                          {{-0.5f, -2, -0.5f}, {0.5f, 2, 0.5f}}};
    pk_scene *scene = boxes(job, packed, 3);
    assert_int_equal(cut(job, scene).triangle_count, 36);
    scene->materials.items[0].alpha_mode = PK_ALPHA_BLEND;
    assert_true(cut(job, scene).triangle_count > 36);
}

static void cutting_keeps_the_area_and_leaves_every_edge_paired(void **state)
{
    pk_job *job = *state;
    pk_bounds cross[] = {{{-3, -1, -1}, {3, 1, 1}}, {{-0.5f, -2, -0.5f}, {0.5f, 2, 0.5f}}};
    pk_mesh mesh = cut(job, boxes(job, cross, 2));
    assert_true(mesh.triangle_count > 24);
    float area = 0;
    for (uint32_t i = 0; i < mesh.triangle_count; i++)
        area += pk_triangle_area(&mesh, i);
    assert_near(area, 56 + 18, 1e-3);
    /* Euler's formula for two closed surfaces. */
    uint32_t *numbers = PK_NEW(&job->arena, uint32_t, mesh.vertex_count);
    assert_int_equal(pk_number_distinct(&job->arena, mesh.positions, mesh.vertex_count,
                                        sizeof(pk_vec3), numbers),
                     mesh.triangle_count / 2 + 4);
}

static void faces_tie_where_they_overlap_in_a_plane(void **state)
{
    pk_job *job = *state;
    const pk_vec3 positions[] = {{0, 0, 5}, {8, 0, 5}, {0, 8, 5}, {8, 8, 5}, {1, 1, 5},
                                 {3, 1, 5}, {1, 3, 5}, {7, 7, 5}, {7, 5, 5}, {5, 7, 5},
                                 {1, 1, 6}, {3, 1, 6}, {1, 3, 6}};
    /* A square's halves, a patch on the first, one facing away on the second, and one above. */
    const uint32_t indices[] = {0, 1, 2, 2, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    const pk_faces faces = {.positions = positions, .indices = indices};
    const bool one_sided[] = {true, false, true, false, false},
               two_sided[] = {true, true, true, true, false};
    assert_memory_equal(pk_find_ties(&job->arena, &faces, 5, false), one_sided, sizeof one_sided);
    assert_memory_equal(pk_find_ties(&job->arena, &faces, 5, true), two_sided, sizeof two_sided);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_crossing_is_cut_only_if_it_can_be_seen),
        TEST(cutting_keeps_the_area_and_leaves_every_edge_paired),
        TEST(faces_tie_where_they_overlap_in_a_plane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
