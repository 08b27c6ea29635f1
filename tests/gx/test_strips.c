#include "base/index.h"
#include "base/random.h"
#include "gx/compile/strip.h"
#include "support/support.h"

typedef PK_LIST(uint32_t) corners;

/* Vertices v and v + PLACES are in one place, as on the two sides of a seam. */
enum { PLACES = 1 << 17 };

static void add(pk_job *job, corners *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    PK_PUSH(&job->arena, mesh, a);
    PK_PUSH(&job->arena, mesh, b);
    PK_PUSH(&job->arena, mesh, c);
}

static corners mesh_of(pk_job *job, const uint32_t *indices, uint32_t count)
{
    return (corners){PK_COPY(&job->arena, indices, count), count, count};
}

static corners grid(pk_job *job, uint32_t columns, uint32_t rows)
{
    corners mesh = {0};
    for (uint32_t cell = 0; cell < columns * rows; cell++) {
        uint32_t a = cell + cell / columns, c = a + columns + 1;
        add(job, &mesh, a, c, a + 1);
        add(job, &mesh, a + 1, c, c + 1);
    }
    return mesh;
}

static corners disc(pk_job *job, uint32_t sectors)
{
    corners mesh = {0};
    for (uint32_t i = 0; i < sectors; i++)
        add(job, &mesh, sectors, i, (i + 1) % sectors);
    return mesh;
}

/* The triangles with an area that the GX makes of the figures. */
static corners draw(pk_job *job, const pk_gx_figures *found)
{
    corners drawn = {0};
    for (uint32_t i = 0; i < found->figures.count; i++) {
        pk_gx_figure figure = found->figures.items[i];
        bool is_strip = figure.kind == PK_GX_FIGURE_STRIP;
        assert_in_range(figure.vertex_count, 3, PK_GX_LONGEST_FIGURE);
        if (!is_strip && figure.kind != PK_GX_FIGURE_FAN)
            assert_int_equal(figure.vertex_count, figure.kind == PK_GX_FIGURE_QUAD ? 4 : 3);
        const uint32_t *sent = &found->vertices.items[figure.first_vertex];
        for (uint32_t last = 2; last < figure.vertex_count; last++) {
            uint32_t a = is_strip ? sent[last - 2 + last % 2] : sent[0];
            uint32_t b = is_strip ? sent[last - 1 - last % 2] : sent[last - 1], c = sent[last];
            if (a % PLACES != b % PLACES && b % PLACES != c % PLACES && c % PLACES != a % PLACES)
                add(job, &drawn, a, b, c);
        }
    }
    return drawn;
}

static uint64_t *sorted_triangles(pk_job *job, corners mesh)
{
    uint64_t *keys = PK_NEW(&job->arena, uint64_t, mesh.count / 3);
    for (uint32_t i = 0; i < mesh.count; i++) {
        const uint32_t *at = &mesh.items[i / 3 * 3];
        uint64_t key =
            (uint64_t)at[i % 3] << 40 | (uint64_t)at[(i + 1) % 3] << 20 | at[(i + 2) % 3];
        keys[i / 3] = key > keys[i / 3] ? key : keys[i / 3];
    }
    pk_sort_keys(&job->arena, keys, mesh.count / 3);
    return keys;
}

/* Also checks that the figures draw the mesh. */
static pk_gx_figures search(pk_job *job, corners mesh, pk_effort effort)
{
    pk_arena scratch = pk_scratch(&job->arena);
    uint32_t *places = PK_NEW(&scratch, uint32_t, 2 * PLACES);
    for (uint32_t i = 0; i < mesh.count; i++)
        places[mesh.items[i]] = mesh.items[i] % PLACES;
    pk_gx_figures found =
        pk_gx_find_figures(job, mesh.items, mesh.count / 3, places, false, effort);
    pk_release(&scratch);

    corners drawn = draw(job, &found);
    assert_int_equal(drawn.count, mesh.count);
    assert_memory_equal(sorted_triangles(job, drawn), sorted_triangles(job, mesh),
                        mesh.count / 3 * sizeof(uint64_t));
    return found;
}

static void assert_one_figure(pk_job *job, corners mesh, pk_gx_figure_kind kind,
                              uint32_t vertex_count)
{
    pk_gx_figures found = search(job, mesh, PK_EFFORT_NORMAL);
    assert_int_equal(found.figures.count, 1);
    assert_int_equal(found.figures.items[0].kind, kind);
    assert_int_equal(found.vertices.count, vertex_count);
}

static void simple_shapes_take_two_vertices_more_than_their_triangles(void **state)
{
    pk_job *job = *state;
    assert_one_figure(job, mesh_of(job, (uint32_t[]){0, 1, 2}, 3), PK_GX_FIGURE_TRIANGLE, 3);
    assert_one_figure(job, grid(job, 1, 1), PK_GX_FIGURE_QUAD, 4);
    assert_one_figure(job, grid(job, 50, 1), PK_GX_FIGURE_STRIP, 102);
    assert_one_figure(job, disc(job, 40), PK_GX_FIGURE_FAN, 42);
}

static void a_ribbon_that_begins_with_the_wrong_turn_takes_one_more_if_it_is_one_sided(void **state)
{
    corners mesh = grid(*state, 20, 1);
    for (uint32_t i = 0; i < mesh.count; i += 3) {
        uint32_t first = mesh.items[i];
        mesh.items[i] = mesh.items[i + 1];
        mesh.items[i + 1] = first;
    }
    assert_one_figure(*state, mesh, PK_GX_FIGURE_STRIP, 43);

    uint32_t places[42];
    for (uint32_t i = 0; i < PK_COUNT(places); i++)
        places[i] = i;
    pk_gx_figures found =
        pk_gx_find_figures(*state, mesh.items, 40, places, true, PK_EFFORT_NORMAL);
    assert_int_equal(found.vertices.count, 42);
    assert_int_equal(draw(*state, &found).count, mesh.count);
}

static void a_closed_band_is_cut_once(void **state)
{
    corners mesh = {0};
    for (uint32_t i = 0; i < 24; i += 2) {
        add(*state, &mesh, i, i + 1, (i + 2) % 24);
        add(*state, &mesh, (i + 2) % 24, i + 1, (i + 3) % 24);
    }
    assert_one_figure(*state, mesh, PK_GX_FIGURE_STRIP, 26);
}

static void the_end_of_a_seam_is_crossed_for_one_vertex(void **state)
{
    const uint32_t indices[] = {0, 1, 2, 1 + PLACES, 3, 2};
    assert_int_equal(search(*state, mesh_of(*state, indices, 6), PK_EFFORT_NORMAL).vertices.count,
                     5);
}

static void a_face_and_its_back_join_their_own_neighbours(void **state)
{
    corners front = grid(*state, 20, 1), both = {0};
    for (const uint32_t *at = front.items; at < front.items + front.count; at += 3) {
        add(*state, &both, at[0], at[1], at[2]);
        add(*state, &both, at[2], at[1], at[0]);
    }
    assert_in_range(search(*state, both, PK_EFFORT_NORMAL).vertices.count, 82, 42 + 43);
}

static void a_long_path_goes_on_in_further_figures(void **state)
{
    /* 1000 triangles need four figures of at most 252. */
    assert_int_equal(search(*state, grid(*state, 500, 1), PK_EFFORT_NORMAL).vertices.count, 1008);
    assert_int_equal(search(*state, disc(*state, 1000), PK_EFFORT_NORMAL).vertices.count, 1008);
}

static void a_grid_takes_no_more_than_its_rows(void **state)
{
    pk_gx_figures found = search(*state, grid(*state, 30, 30), PK_EFFORT_BEST);
    assert_in_range(found.vertices.count, 1802, 30 * 62);
}

/* A grid with holes, turned diagonals and seams, and stray faces that crowd its edges. */
static corners random_mesh(pk_job *job, uint64_t seed, uint32_t side)
{
    pk_random random = {seed};
    corners mesh = {0};
    uint32_t roughness = 3 + pk_random_below(&random, 40);
    for (uint32_t cell = 0; cell < side * side; cell++) {
        uint32_t a = cell + cell / side, ring[] = {a, a + 1, a + side + 2, a + side + 1};
        for (int i = 0; i < 4; i++)
            ring[i] += pk_random_below(&random, roughness) == 0 ? PLACES : 0;
        uint32_t turn = pk_random_below(&random, 2);
        add(job, &mesh, ring[turn], ring[turn + 1], ring[turn + 2]);
        if (pk_random_below(&random, roughness))
            add(job, &mesh, ring[turn], ring[turn + 2], ring[(turn + 3) % 4]);
        if (pk_random_below(&random, roughness) == 0)
            add(job, &mesh, ring[1 - turn], ring[turn], ring[2 + pk_random_below(&random, 2)]);
    }
    return mesh;
}

static void random_meshes_are_drawn_as_they_are(void **state)
{
    uint32_t totals[3] = {0};
    for (uint32_t seed = 0; seed < 60; seed++) {
        corners mesh = random_mesh(*state, seed, 1 + seed % 12);
        for (pk_effort effort = PK_EFFORT_FAST; effort <= PK_EFFORT_BEST; effort++)
            totals[effort] += search(*state, mesh, effort).vertices.count;
    }
    assert_true(totals[PK_EFFORT_BEST] < totals[PK_EFFORT_NORMAL]);
    assert_true(totals[PK_EFFORT_NORMAL] < totals[PK_EFFORT_FAST]);
}

static void a_mesh_of_many_patches_is_the_same_on_any_thread_count(void **state)
{
    pk_job *job = *state;
    corners mesh = random_mesh(job, 7, 200);
    job->thread_count = 1;
    pk_gx_figures alone = search(job, mesh, PK_EFFORT_FAST);
    job->thread_count = 3;
    pk_gx_figures shared = search(job, mesh, PK_EFFORT_FAST);
    assert_int_equal(alone.vertices.count, shared.vertices.count);
    assert_memory_equal(alone.vertices.items, shared.vertices.items,
                        alone.vertices.count * sizeof(uint32_t));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(simple_shapes_take_two_vertices_more_than_their_triangles),
        TEST(a_ribbon_that_begins_with_the_wrong_turn_takes_one_more_if_it_is_one_sided),
        TEST(a_closed_band_is_cut_once),
        TEST(the_end_of_a_seam_is_crossed_for_one_vertex),
        TEST(a_face_and_its_back_join_their_own_neighbours),
        TEST(a_long_path_goes_on_in_further_figures),
        TEST(a_grid_takes_no_more_than_its_rows),
        TEST(random_meshes_are_drawn_as_they_are),
        TEST(a_mesh_of_many_patches_is_the_same_on_any_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
