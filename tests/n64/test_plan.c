/* Every plan is replayed through simulated slots, which checks all that plan.h promises. */
#include "support/support.h"

#include <string.h>

#include "base/index.h"
#include "base/maths.h"
#include "base/random.h"
#include "n64/compile/plan.h"

typedef struct test_mesh {
    pk_job *job;
    uint32_t vertex_count;
    PK_LIST(uint32_t) indices;
    PK_LIST(pk_triangle_group) groups;
    uint16_t *bones;
} test_mesh;

typedef struct tally {
    uint32_t loaded, load_commands, triangle_commands, group_changes, matrix_loads;
    pk_batch_plan plan;
} tally;

typedef enum group_kind { EMPTY_SLOTS, KEEPS_SLOTS, MIXES } group_kind;

static const pk_load_rules f3dex2 = {32, 32, PK_EFFORT_NORMAL, 6};

static void begin_group(test_mesh *mesh, group_kind kind)
{
    pk_triangle_group group = {mesh->indices.count / 3, 0, kind == EMPTY_SLOTS, kind == MIXES};
    PK_PUSH(&mesh->job->arena, &mesh->groups, group);
}

static test_mesh make_mesh(pk_job *job)
{
    test_mesh mesh = {.job = job};
    begin_group(&mesh, EMPTY_SLOTS);
    return mesh;
}

static void add_triangle(test_mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    const uint32_t corners[] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        PK_PUSH(&mesh->job->arena, &mesh->indices, corners[i]);
        mesh->vertex_count = pk_max(mesh->vertex_count, corners[i] + 1);
    }
    mesh->groups.items[mesh->groups.count - 1].triangle_count++;
}

/* A grid of `width` by `height` vertices, numbered by rows from `first`. */
static void add_grid(test_mesh *mesh, uint32_t first, uint32_t width, uint32_t height)
{
    for (uint32_t y = 0; y + 1 < height; y++) {
        for (uint32_t x = 0; x + 1 < width; x++) {
            uint32_t corner = first + y * width + x;
            add_triangle(mesh, corner, corner + 1, corner + width);
            add_triangle(mesh, corner + 1, corner + width + 1, corner + width);
        }
    }
}

static void add_soup(test_mesh *mesh, pk_random *random, uint32_t first, uint32_t vertex_count,
                     uint32_t triangle_count)
{
    while (triangle_count > 0) {
        uint32_t a = pk_random_below(random, vertex_count);
        uint32_t b = pk_random_below(random, vertex_count);
        uint32_t c = pk_random_below(random, vertex_count);
        if (a != b && b != c && a != c) {
            add_triangle(mesh, first + a, first + b, first + c);
            triangle_count--;
        }
    }
}

static void add_fan(test_mesh *mesh, uint32_t hub, uint32_t rim_count)
{
    for (uint32_t i = 0; i < rim_count; i++)
        add_triangle(mesh, hub, hub + 1 + i, hub + 1 + (i + 1) % rim_count);
}

static void shuffle_triangles(test_mesh *mesh, uint64_t seed)
{
    pk_random random = {seed};
    for (uint32_t i = mesh->indices.count / 3; i > 1; i--) {
        uint32_t *last = &mesh->indices.items[3 * (i - 1)], saved[3];
        uint32_t *other = &mesh->indices.items[3 * pk_random_below(&random, i)];
        memcpy(saved, last, sizeof saved);
        memmove(last, other, sizeof saved);
        memcpy(other, saved, sizeof saved);
    }
}

static void change_group(const test_mesh *mesh, uint32_t from, uint32_t to, uint32_t *slots)
{
    for (uint32_t group = to + 1; group <= from; group++)
        assert_true(mesh->groups.items[group].mixes_with_previous);
    for (uint32_t group = from + 1; group <= to; group++)
        if (mesh->groups.items[group].starts_empty)
            memset(slots, 0xFF, 128 * sizeof *slots);
}

static void replay_load(tally *sums, pk_vertex_load load, pk_load_rules rules, uint32_t *slots)
{
    assert_in_range(load.count, 1, rules.longest_load);
    assert_true(load.first_slot + load.count <= rules.slots);
    assert_true(load.first_vertex + load.count <= sums->plan.vertices.count);
    memcpy(&slots[load.first_slot], &sums->plan.vertices.items[load.first_vertex],
           load.count * sizeof *slots);
    sums->loaded += load.count;
    sums->load_commands++;
}

static uint32_t replay_bones(const test_mesh *mesh, const pk_batch_plan *plan)
{
    uint32_t matrix_loads = 0;
    for (uint32_t i = 0; i < plan->loads.count; i++) {
        pk_vertex_load load = plan->loads.items[i];
        for (uint32_t k = 0; k < load.count; k++)
            assert_int_equal(mesh->bones[plan->vertices.items[load.first_vertex + k]], load.bone);
        matrix_loads += i == 0 || load.bone != plan->loads.items[i - 1].bone;
    }
    return matrix_loads;
}

static tally plan_and_replay(const test_mesh *mesh, pk_load_rules rules)
{
    pk_indexed_mesh input = {mesh->vertex_count,  mesh->indices.count / 3, mesh->groups.count,
                             mesh->indices.items, mesh->groups.items,      mesh->bones};
    tally sums = {.plan = pk_plan_batches(mesh->job, &input, &rules)};
    bool *drawn = PK_NEW(&mesh->job->arena, bool, input.triangle_count);
    uint32_t slots[128], group = 0, drawn_count = 0;
    memset(slots, 0xFF, sizeof slots);
    for (uint32_t i = 0; i < sums.plan.batches.count; i++) {
        pk_batch batch = sums.plan.batches.items[i];
        change_group(mesh, group, batch.group, slots);
        sums.group_changes += batch.group != group;
        group = batch.group;
        for (uint32_t k = 0; k < batch.load_count; k++)
            replay_load(&sums, sums.plan.loads.items[batch.first_load + k], rules, slots);
        assert_true(batch.triangle_count > 0);
        sums.triangle_commands += (batch.triangle_count + 1) / 2;
        for (uint32_t k = 0; k < batch.triangle_count; k++, drawn_count++) {
            pk_planned_triangle triangle = sums.plan.triangles.items[batch.first_triangle + k];
            assert_true(triangle.source - input.groups[group].first_triangle <
                        input.groups[group].triangle_count);
            assert_false(drawn[triangle.source]);
            drawn[triangle.source] = true;
            for (int corner = 0; corner < 3; corner++)
                assert_int_equal(slots[triangle.slots[corner]],
                                 input.indices[3 * triangle.source + corner]);
        }
    }
    assert_int_equal(drawn_count, input.triangle_count);
    assert_int_equal(sums.load_commands, sums.plan.loads.count);
    if (mesh->bones)
        sums.matrix_loads = replay_bones(mesh, &sums.plan);
    return sums;
}

/* Its shapes overlap at random, so it is far from a manifold, and some vertices go unused. */
static test_mesh random_mesh(pk_job *job, pk_random *random)
{
    test_mesh mesh = make_mesh(job);
    for (uint32_t shapes = pk_random_below(random, 30); shapes > 0; shapes--) {
        uint32_t first = pk_random_below(random, 3) ? mesh.vertex_count + pk_random_below(random, 2)
                                                    : pk_random_below(random, mesh.vertex_count);
        uint32_t limit = pk_random_below(random, 8) ? 4 : 30;
        uint32_t a = 2 + pk_random_below(random, limit), b = 2 + pk_random_below(random, limit);
        switch (pk_random_below(random, 5)) {
        case 0:
            add_soup(&mesh, random, first, 3 * a, 5 * b);
            break;
        case 1:
            add_fan(&mesh, first, a * b);
            break;
        case 2:
            begin_group(&mesh, pk_random_below(random, 3));
            break;
        default:
            add_grid(&mesh, first, a, b);
        }
    }
    return mesh;
}

static void any_mesh_comes_back_under_any_rules(void **state)
{
    pk_random random = {1};
    for (int round = 0; round < 600; round++) {
        test_mesh mesh = random_mesh(*state, &random);
        int slots =
            round % 3 ? 16 + pk_random_below(&random, 55) : 4 + pk_random_below(&random, 125);
        int longest_load = round % 4 ? slots : 1 + (int)pk_random_below(&random, slots);
        pk_effort effort = round % 40 ? pk_random_below(&random, 2) : PK_EFFORT_BEST;
        plan_and_replay(&mesh, (pk_load_rules){slots, longest_load, effort});
    }
}

static void an_empty_mesh_has_an_empty_plan(void **state)
{
    test_mesh mesh = {.job = *state};
    assert_int_equal(plan_and_replay(&mesh, f3dex2).plan.vertices.count, 0);
}

static void small_pieces_fill_every_load_and_pair_every_triangle(void **state)
{
    test_mesh mesh = make_mesh(*state);
    for (int i = 0; i < 16; i++) {
        add_grid(&mesh, mesh.vertex_count, 2, 2);
        add_fan(&mesh, mesh.vertex_count, 5);
        add_fan(&mesh, mesh.vertex_count, 5);
    }
    tally sums = plan_and_replay(&mesh, f3dex2);
    assert_int_equal(sums.loaded, 16 * (4 + 6 + 6));
    assert_int_equal(sums.load_commands, 8);
    assert_int_equal(sums.triangle_commands, 16 * (2 + 5 + 5) / 2);
}

static void pieces_that_pack_keep_their_file_order(void **state)
{
    test_mesh mesh = make_mesh(*state);
    for (int i = 0; i < 80; i++)
        add_grid(&mesh, mesh.vertex_count, 2, 2);
    tally sums = plan_and_replay(&mesh, f3dex2);
    for (uint32_t i = 0; i < 160; i++)
        assert_int_equal(sums.plan.triangles.items[i].source, i);
}

static void pieces_that_do_not_pack_straddle_loads(void **state)
{
    test_mesh mesh = make_mesh(*state);
    for (int i = 0; i < 100; i++)
        add_grid(&mesh, mesh.vertex_count, 3, 6);
    tally sums = plan_and_replay(&mesh, f3dex2);
    assert_int_equal(sums.loaded, 1800);
    assert_in_range(sums.load_commands, 1800 / 32, 1800 / 28);
}

static void a_piece_that_fits_is_loaded_once_however_dense(void **state)
{
    pk_random random = {2};
    test_mesh mesh = make_mesh(*state);
    for (uint32_t size = 17; size <= 32; size++)
        add_soup(&mesh, &random, mesh.vertex_count, size, 500);
    assert_int_equal(plan_and_replay(&mesh, f3dex2).loaded, (17 + 32) * 16 / 2);
}

/* A row and one more vertex is all that must be held. */
static void a_narrow_grid_is_loaded_once_in_any_order(void **state)
{
    for (int slots = 16; slots <= 70; slots += 9) {
        test_mesh mesh = make_mesh(*state);
        add_grid(&mesh, 0, 90, slots / 2);
        shuffle_triangles(&mesh, slots);
        tally sums = plan_and_replay(&mesh, (pk_load_rules){slots, slots, PK_EFFORT_NORMAL});
        assert_int_equal(sums.loaded, mesh.vertex_count);
        assert_true(sums.load_commands <= 3 * mesh.vertex_count / slots);
    }
}

/* Loading it again with each batch would add 160. */
static void a_hub_stays_in_its_slot(void **state)
{
    test_mesh mesh = make_mesh(*state);
    add_fan(&mesh, 0, 5000);
    shuffle_triangles(&mesh, 3);
    assert_in_range(plan_and_replay(&mesh, f3dex2).loaded, 5001, 5010);
}

/* Strips 11 vertices wide load a tenth of the vertices twice. Batches that keep nothing load about
 * half as many again. */
static void a_wide_grid_is_swept_in_strips_on_any_number_of_threads(void **state)
{
    pk_job *job = *state;
    test_mesh mesh = make_mesh(job);
    add_grid(&mesh, 0, 240, 240);
    job->thread_count = 1;
    tally alone = plan_and_replay(&mesh, f3dex2);
    assert_true(alone.loaded < mesh.vertex_count * 1.1);
    assert_true(alone.load_commands < alone.loaded / 8);

    job->thread_count = 3;
    pk_batch_plan first = alone.plan, second = plan_and_replay(&mesh, f3dex2).plan;
    assert_int_equal(first.vertices.count, second.vertices.count);
    assert_memory_equal(first.vertices.items, second.vertices.items,
                        first.vertices.count * sizeof *first.vertices.items);
    assert_int_equal(first.batches.count, second.batches.count);
    assert_memory_equal(first.batches.items, second.batches.items,
                        first.batches.count * sizeof *first.batches.items);
    for (uint32_t i = 0; i < first.triangles.count; i++)
        assert_int_equal(first.triangles.items[i].source, second.triangles.items[i].source);
}

/* Two layers over the same `count` quads. */
static tally plan_layers(pk_job *job, uint32_t count, group_kind second)
{
    test_mesh mesh = make_mesh(job);
    for (uint32_t i = 0; i < 2 * count; i++) {
        if (i == count)
            begin_group(&mesh, second);
        add_grid(&mesh, i % count * 4, 2, 2);
    }
    return plan_and_replay(&mesh, f3dex2);
}

static void vertices_stay_from_one_group_to_the_next(void **state)
{
    assert_int_equal(plan_layers(*state, 6, KEEPS_SLOTS).loaded, 24);
}

static void a_group_that_starts_empty_loads_again_from_the_same_array(void **state)
{
    tally sums = plan_layers(*state, 80, EMPTY_SLOTS);
    assert_int_equal(sums.loaded, 640);
    assert_int_equal(sums.plan.vertices.count, 320);
}

static void groups_that_mix_share_all_vertices_for_one_change_a_load(void **state)
{
    tally sums = plan_layers(*state, 80, MIXES);
    assert_int_equal(sums.loaded, 320);
    assert_int_equal(sums.group_changes, 320 / 32);
}

static void groups_that_share_nothing_do_not_alternate(void **state)
{
    pk_random random = {4};
    test_mesh mesh = make_mesh(*state);
    for (int group = 0; group < 6; group++) {
        if (group > 0)
            begin_group(&mesh, MIXES);
        add_grid(&mesh, mesh.vertex_count, 8, 9);
        for (int i = 0; i < 30; i++)
            add_fan(&mesh, mesh.vertex_count, 3 + pk_random_below(&random, 20));
    }
    assert_int_equal(plan_and_replay(&mesh, f3dex2).group_changes, 5);
}

/* Each bone moves so many vertices in a row. */
static void add_bones(test_mesh *mesh, uint32_t vertices_per_bone)
{
    mesh->bones = PK_NEW(&mesh->job->arena, uint16_t, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        mesh->bones[i] = i / vertices_per_bone;
}

static void any_mesh_comes_back_with_any_bones(void **state)
{
    pk_random random = {7};
    for (int i = 0; i < 60; i++) {
        test_mesh mesh = random_mesh(*state, &random);
        add_bones(&mesh, 1 + pk_random_below(&random, 40));
        for (uint32_t vertex = 0; i % 2 && vertex < mesh.vertex_count; vertex++)
            mesh.bones[vertex] = pk_random_below(&random, 5);
        int slots = 4 + pk_random_below(&random, 125);
        plan_and_replay(&mesh, (pk_load_rules){slots, slots / 2, PK_EFFORT_FAST, 6});
    }
}

static void a_limb_loads_each_vertex_and_each_matrix_once(void **state)
{
    test_mesh mesh = make_mesh(*state);
    add_grid(&mesh, 0, 8, 30);
    add_bones(&mesh, 8 * 5);
    shuffle_triangles(&mesh, 1);
    tally sums = plan_and_replay(&mesh, f3dex2);
    assert_int_equal(sums.loaded, 8 * 30);
    assert_int_equal(sums.matrix_loads, 6);
}

static void loose_faces_are_drawn_bone_by_bone(void **state)
{
    test_mesh mesh = make_mesh(*state);
    for (uint32_t i = 0; i < 200; i++)
        add_triangle(&mesh, 3 * i, 3 * i + 1, 3 * i + 2);
    add_bones(&mesh, 61);
    shuffle_triangles(&mesh, 1);
    assert_int_equal(plan_and_replay(&mesh, f3dex2).matrix_loads, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(any_mesh_comes_back_under_any_rules),
        TEST(an_empty_mesh_has_an_empty_plan),
        TEST(small_pieces_fill_every_load_and_pair_every_triangle),
        TEST(pieces_that_pack_keep_their_file_order),
        TEST(pieces_that_do_not_pack_straddle_loads),
        TEST(a_piece_that_fits_is_loaded_once_however_dense),
        TEST(a_narrow_grid_is_loaded_once_in_any_order),
        TEST(a_hub_stays_in_its_slot),
        TEST(a_wide_grid_is_swept_in_strips_on_any_number_of_threads),
        TEST(vertices_stay_from_one_group_to_the_next),
        TEST(a_group_that_starts_empty_loads_again_from_the_same_array),
        TEST(groups_that_mix_share_all_vertices_for_one_change_a_load),
        TEST(groups_that_share_nothing_do_not_alternate),
        TEST(any_mesh_comes_back_with_any_bones),
        TEST(a_limb_loads_each_vertex_and_each_matrix_once),
        TEST(loose_faces_are_drawn_bone_by_bone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
