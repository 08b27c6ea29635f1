#include "base/random.h"
#include "gx/compile/chunk_encode.h"
#include "gx/compile/chunk_window.h"
#include "support/support.h"

static void a_window_slides_so_that_shared_entries_are_stored_once(void **state)
{
    pk_job *job = *state;
    uint32_t first[] = {0, 5, 9, 13}, uses[] = {0, 1, 2, 3, 0, 4, 0, 5, 1, 6, 4, 7, 5};
    pk_gx_array_layout layout = pk_gx_lay_out_array(&job->arena, (pk_groups){first, uses}, 3, 8, 4);
    const uint32_t stored[] = {2, 3, 0, 1, 4, 5, 6, 7}, starts[] = {0, 2, 4};
    assert_int_equal(layout.entry_count, PK_COUNT(stored));
    assert_memory_equal(layout.entries, stored, sizeof stored);
    assert_memory_equal(layout.window_starts, starts, sizeof starts);
}

static void every_use_finds_its_entry_in_its_window(void **state)
{
    enum { CHUNKS = 20, USES = 40 };
    pk_job *job = *state;
    for (uint32_t seed = 0; seed < 200; seed++) {
        pk_random random = {seed};
        uint32_t window = USES + seed % 3, entry_count = 1 + seed;
        uint32_t first[CHUNKS + 1], uses[CHUNKS * USES];
        for (uint32_t i = 0; i <= CHUNKS; i++)
            first[i] = i * USES;
        for (uint32_t i = 0; i < CHUNKS * USES; i++)
            uses[i] = pk_random_below(&random, entry_count);
        pk_gx_array_layout layout =
            pk_gx_lay_out_array(&job->arena, (pk_groups){first, uses}, CHUNKS, entry_count, window);
        for (uint32_t i = 0; i < CHUNKS * USES; i++) {
            uint32_t place = layout.window_starts[i / USES] + layout.indices[i];
            assert_true(layout.indices[i] < window && place < layout.entry_count);
            assert_int_equal(layout.entries[place], uses[i]);
        }
        if (entry_count <= window)
            assert_true(layout.entry_count <= entry_count);
    }
}

/* Lone triangles over positions alone, in which vertex v has entry v, of one byte. */
typedef struct soup {
    pk_gx_welded_mesh mesh;
    pk_gx_figures figures;
} soup;

static soup empty_soup(pk_job *job, uint32_t vertex_count)
{
    soup made = {.mesh = {.entries = {PK_NEW(&job->arena, pk_gx_entry, vertex_count)},
                          .entry_counts = {vertex_count},
                          .vertices = PK_NEW(&job->arena, pk_gx_welded_vertex, vertex_count)}};
    for (uint32_t i = 0; i < vertex_count; i++)
        made.mesh.vertices[i].entries[PK_GX_POSITION] = i;
    return made;
}

static void add_triangle(pk_job *job, soup *to, uint32_t first_vertex)
{
    PK_PUSH(&job->arena, &to->figures.figures,
            (pk_gx_figure){PK_GX_FIGURE_TRIANGLE, to->figures.vertices.count, 3, 0});
    for (uint32_t i = 0; i < 3; i++)
        PK_PUSH(&job->arena, &to->figures.vertices, first_vertex + i);
}

static pk_gx_shape encode(pk_job *job, const soup *from)
{
    pk_gx_shape shape = {.arrays = {{.stride_bytes = 1}}};
    pk_gx_encode_chunks(&job->arena, &from->mesh, &from->figures, PK_EFFORT_NORMAL, 0, &shape);
    return shape;
}

static void position_index_255_is_never_used(void **state)
{
    soup ribbon = empty_soup(*state, 256);
    for (uint32_t i = 0; i < 253; i++)
        add_triangle(*state, &ribbon, i);
    assert_int_equal(encode(*state, &ribbon).chunk_count, 1);
    add_triangle(*state, &ribbon, 253);
    pk_gx_shape shape = encode(*state, &ribbon);
    assert_int_equal(shape.chunk_count, 2);
    assert_int_equal(shape.arrays[PK_GX_POSITION].entries.size, 256);
    for (uint32_t i = 0; i < shape.chunk_count; i++)
        assert_null(memchr(shape.chunks[i].list.data + 3, 255, shape.chunks[i].list.size - 3));
}

static void figures_that_share_entries_share_a_chunk(void **state)
{
    soup ribbons = empty_soup(*state, 3 * 255);
    for (uint32_t i = 0; i < 3 * 253; i++)
        add_triangle(*state, &ribbons, i % 3 * 255 + i / 3);
    pk_gx_shape shape = encode(*state, &ribbons);
    assert_int_equal(shape.chunk_count, 3);
    assert_int_equal(shape.arrays[PK_GX_POSITION].entries.size, 3 * 255);
}

static void a_primitive_ends_before_its_count_overflows(void **state)
{
    enum { TRIANGLES = 30000 };
    soup pile = empty_soup(*state, 3);
    for (uint32_t i = 0; i < TRIANGLES; i++)
        add_triangle(*state, &pile, 0);
    pk_reader in = {.bytes = encode(*state, &pile).chunks[0].list};
    assert_int_equal(in.bytes.size % 32, 0);
    uint32_t sent = 0;
    while (pk_get8(&in) == 0x90) {
        uint16_t count = pk_get16(&in);
        assert_int_equal(count % 3, 0);
        assert_non_null(pk_take(&in, count));
        sent += count;
    }
    assert_int_equal(sent, 3 * TRIANGLES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_window_slides_so_that_shared_entries_are_stored_once),
        TEST(every_use_finds_its_entry_in_its_window),
        TEST(position_index_255_is_never_used),
        TEST(figures_that_share_entries_share_a_chunk),
        TEST(a_primitive_ends_before_its_count_overflows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
