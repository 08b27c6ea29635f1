/* Zones, and the slots that their matrices take. */
#include "base/random.h"
#include "gx/compile/chunk_slots.h"
#include "gx/compile/chunk_zones.h"
#include "support/support.h"

static pk_gx_welded_mesh empty_mesh(pk_job *job, uint32_t matrix_count)
{
    enum { ROOM = 1 << 14 };
    return (pk_gx_welded_mesh){.vertices = PK_NEW(&job->arena, pk_gx_welded_vertex, ROOM),
                               .places = PK_NEW(&job->arena, uint32_t, ROOM),
                               .indices = PK_NEW(&job->arena, uint32_t, 3 * ROOM),
                               .matrix_count = matrix_count};
}

/* A piece whose vertices go through `matrix_count` matrices from one end to the other. */
static void add_ribbon(pk_gx_welded_mesh *mesh, uint32_t triangle_count, uint32_t first_matrix,
                       uint32_t matrix_count)
{
    for (uint32_t i = 0; i < triangle_count + 2; i++) {
        uint32_t vertex = mesh->vertex_count++;
        mesh->places[vertex] = vertex;
        mesh->vertices[vertex].matrix = first_matrix + i * matrix_count / (triangle_count + 2);
        if (i >= 2)
            memcpy(&mesh->indices[3 * mesh->triangle_count++],
                   (uint32_t[]){vertex - 2, vertex - 1, vertex}, 3 * sizeof *mesh->indices);
    }
}

typedef struct plan {
    uint32_t zone_count, load_count;
    pk_gx_slot_plan *slots;
} plan;

/* Also checks that each triangle is in one zone, and finds its matrices loaded there. */
static plan make_plan(pk_job *job, const pk_gx_welded_mesh *mesh)
{
    pk_groups zones;
    plan made = {.zone_count = pk_gx_find_zones(&job->arena, mesh, PK_EFFORT_NORMAL, &zones)};
    assert_int_equal(zones.first[made.zone_count], mesh->triangle_count);
    pk_groups uses = {PK_NEW(&job->arena, uint32_t, made.zone_count + 1),
                      PK_NEW(&job->arena, uint32_t, 3 * mesh->triangle_count)};
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++)
        uses.members[i] = mesh->vertices[mesh->indices[3 * zones.members[i / 3] + i % 3]].matrix;
    for (uint32_t zone = 0; zone <= made.zone_count; zone++)
        uses.first[zone] = 3 * zones.first[zone];
    made.slots = PK_NEW(&job->arena, pk_gx_slot_plan, made.zone_count);
    made.load_count =
        pk_gx_plan_slots(&job->arena, uses, made.zone_count, mesh->matrix_count, made.slots);
    for (uint32_t zone = 0; zone < made.zone_count; zone++) {
        assert_true(uses.first[zone] < uses.first[zone + 1]);
        for (uint32_t i = uses.first[zone]; i < uses.first[zone + 1]; i++)
            assert_in_range(pk_gx_slot_of(&made.slots[zone], uses.members[i]), 0, 9);
    }
    return made;
}

/* Eleven matrices in turn. Replacing the oldest would load all 33; replacing the one that is needed
 * last loads ten, and then one in every ten. */
static void a_load_replaces_the_matrix_that_is_needed_last(void **state)
{
    pk_job *job = *state;
    uint32_t first[34], matrices[33];
    for (uint32_t i = 0; i < 34; i++)
        first[i] = i;
    for (uint32_t i = 0; i < 33; i++)
        matrices[i] = i % 11;
    pk_gx_slot_plan plans[33];
    assert_int_equal(pk_gx_plan_slots(&job->arena, (pk_groups){first, matrices}, 33, 11, plans),
                     13);
}

/* Neighbouring zones share a matrix, so each after the first brings nine new ones. */
static void a_chain_loads_each_matrix_once(void **state)
{
    pk_gx_welded_mesh mesh = empty_mesh(*state, 46);
    add_ribbon(&mesh, 500, 0, 46);
    plan made = make_plan(*state, &mesh);
    assert_int_equal(made.load_count, 46);
    assert_int_equal(made.zone_count, 5);
}

static void only_a_large_rigid_part_gets_a_zone_of_its_own(void **state)
{
    pk_gx_welded_mesh mesh = empty_mesh(*state, 4);
    add_ribbon(&mesh, 400, 0, 3);
    add_ribbon(&mesh, 200, 1, 1);
    add_ribbon(&mesh, 6, 3, 1);
    plan made = make_plan(*state, &mesh);
    assert_int_equal(made.zone_count, 2);
    assert_int_equal(made.load_count, 4);
    assert_int_equal(made.slots[0].only_slot, PK_NONE);
    assert_int_equal(made.slots[1].only_slot, pk_gx_slot_of(&made.slots[1], 1));
}

static void random_matrices_fit_the_slots(void **state)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        pk_random random = {seed};
        pk_gx_welded_mesh mesh = empty_mesh(*state, 1 + pk_random_below(&random, 80));
        add_ribbon(&mesh, 1 + pk_random_below(&random, 400), 0, 1);
        for (uint32_t i = 0; i < mesh.vertex_count; i++)
            mesh.vertices[i].matrix = pk_random_below(&random, mesh.matrix_count);
        make_plan(*state, &mesh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_load_replaces_the_matrix_that_is_needed_last),
        TEST(a_chain_loads_each_matrix_once),
        TEST(only_a_large_rigid_part_gets_a_zone_of_its_own),
        TEST(random_matrices_fit_the_slots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
