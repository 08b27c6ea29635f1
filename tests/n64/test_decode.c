#include "support/support.h"

#include "n64/format/decode.h"
#include "n64/format/model_format.h"
#include "n64/sample_block.h"

typedef struct recording {
    int count;
    pk_n64_slot corners[4][3], shades[4][3];
    uint32_t materials[4];
    pk_n64_state state; /* at the last triangle */
} recording;

static void record(void *context, const pk_n64_state *state, const pk_n64_triangle *triangle)
{
    recording *drawn = context;
    assert_in_range(drawn->count, 0, 3);
    for (int corner = 0; corner < 3; corner++) {
        drawn->corners[drawn->count][corner] = *triangle->corners[corner];
        drawn->shades[drawn->count][corner] = *triangle->shades[corner];
    }
    drawn->materials[drawn->count++] = state->material;
    drawn->state = *state;
}

static const recording *draw(pk_job *job, pk_bytes bytes, pk_n64_entry entry)
{
    recording *drawn = PK_NEW(&job->arena, recording, 1);
    pk_n64_block block;
    if (pk_n64_validate(job, bytes, &block))
        pk_n64_decode(job, &block, entry, &(pk_n64_visitor){drawn, NULL, record});
    assert_job_succeeded(job);
    return drawn;
}

static const recording *draw_list(pk_job *job, const pk_gfx *words)
{
    return draw(job, make_sample_block(job, words, NULL, NULL), PK_N64_DRAW_ALL);
}

static void the_second_triangle_of_a_pair_is_drawn_first(void **state)
{
    const recording *drawn = draw_list(*state, WORDS(PLAIN_START, TWO_TRIANGLES, END_LIST));
    static const int expected[2][3] = {{2, 1, 3}, {0, 1, 2}};
    assert_int_equal(drawn->count, 2);
    for (int i = 0; i < 2; i++)
        for (int corner = 0; corner < 3; corner++) {
            int n = expected[i][corner];
            pk_n64_vertex vertex = {
                n, -n, 100 * n, 0, 2 * n, 3 * n, .color = {n, n + 1, n + 2}, 255 - n};
            assert_memory_equal(&drawn->corners[i][corner].vertex, &vertex, sizeof vertex);
            assert_int_equal(drawn->shades[i][corner].index, n);
        }
}

static void with_smooth_shading_off_the_first_corner_gives_the_colour(void **state)
{
    const recording *drawn =
        draw_list(*state, WORDS(PLAIN_START, 0xD9DFFFFF00000000u, TWO_TRIANGLES, END_LIST));
    for (int corner = 0; corner < 3; corner++) {
        assert_int_equal(drawn->shades[0][corner].index, 2);
        assert_int_equal(drawn->shades[1][corner].index, 0);
        assert_int_equal(drawn->corners[1][corner].index, corner);
    }
}

static void a_slot_keeps_the_state_under_which_it_was_loaded(void **state)
{
    const pk_gfx lighting_off = 0xD9FDFFFF00000000u, half_scale = 0xD700000280004000u;
    const pk_gfx vertex_9_to_slot_1 = 0x0100100400000090u + SAMPLE_VERTICES;
    const recording *drawn =
        draw_list(*state, WORDS(TEXTURED_START, LOAD_RGBA16, lighting_off, half_scale,
                                vertex_9_to_slot_1, TRIANGLE, END_LIST));
    const pk_n64_slot *corners = drawn->corners[0];
    assert_true(corners[0].geometry_mode & PK_G_LIGHTING);
    assert_int_equal(corners[0].scale_s, 0xFFFF);
    assert_int_equal(corners[1].index, 9);
    assert_false(corners[1].geometry_mode & PK_G_LIGHTING);
    assert_int_equal(corners[1].scale_s, 0x8000);
    assert_int_equal(corners[1].scale_t, 0x4000);
}

static void entry_points_are_at_the_same_offsets_in_every_block(void **state)
{
    pk_job *job = *state;
    const pk_gfx *one = WORDS(PLAIN_START, TRIANGLE, END_LIST);
    const pk_gfx *two = WORDS(PLAIN_START, TWO_TRIANGLES, END_LIST);
    for (int lists = 1; lists <= 3; lists++) {
        pk_bytes bytes =
            make_sample_block(job, lists & 1 ? one : NULL, lists & 2 ? two : NULL, "b");
        assert_int_equal(draw(job, bytes, 0x00)->count, lists);
        assert_int_equal(draw(job, bytes, 0x80)->count, lists & 1);
        assert_int_equal(draw(job, bytes, 0x88)->count, lists & 2);
    }
    const recording *both = draw(job, make_sample_block(job, one, two, "b"), PK_N64_DRAW_ALL);
    assert_memory_equal(both->materials, ((uint32_t[]){0, 1, 1}), 3 * sizeof(uint32_t));
}

/* The texel of `bits` at a place in the sample's image, whose rows have `width` texels. */
static uint32_t texel_in_image(uint32_t bits, uint32_t width, uint32_t s, uint32_t t)
{
    uint32_t first_bit = (t * width + s) * bits, value = 0;
    for (uint32_t bit = first_bit; bit < first_bit + bits; bit++)
        value = value << 1 | (sample_texel_byte(bit / 8) >> (7 - bit % 8) & 1);
    return value;
}

static void every_texel_size_reads_back_as_it_lies_in_the_image(void **state)
{
    const struct {
        uint32_t bits, image_width, left, top, width, height, tmem_bytes;
        const pk_gfx *words;
    } cases[] = {
        {16, 32, 0, 0, 32, 32, 2048, WORDS(TEXTURED_START, LOAD_RGBA16, TRIANGLE, END_LIST)},
        {32, 32, 0, 0, 32, 32, 4096,
         WORDS(TEXTURED_START, 0xFD18000000000000u + SAMPLE_TEXELS, 0xF518000007000000u,
               0xF3000000073FF080u, 0xF518100000014050u, 0xF20000000007C07Cu, TRIANGLE, END_LIST)},
        {4, 32, 0, 0, 32, 32, 512 + 128,
         WORDS(TEXTURED_START, PALETTE_ON, LOAD_PALETTE(15), LOAD_TILE_16, 0xF3000000070FF400u,
               0xF540040000014050u, 0xF20000000007C07Cu, TRIANGLE, END_LIST)},
        {8, 40, 3, 1, 13, 5, 80,
         WORDS(TEXTURED_START, 0xFD88002700000000u + SAMPLE_TEXELS, 0xF588040A00080200u,
               0xF400C0040003C014u, TRIANGLE, END_LIST)},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        const pk_n64_state *drawn = &draw_list(*state, cases[i].words)->state;
        assert_int_equal(drawn->tmem_bytes_in_use, cases[i].tmem_bytes);
        for (uint32_t t = 0; t < cases[i].height; t++)
            for (uint32_t s = 0; s < cases[i].width; s++)
                assert_int_equal(pk_n64_read_texel(drawn, &drawn->tiles[0].tile, s, t),
                                 texel_in_image(cases[i].bits, cases[i].image_width,
                                                cases[i].left + s, cases[i].top + t));
    }
}

static void assert_counts(const pk_tree *map, const int expected[9])
{
    static const char *const keys[] = {"triangles",      "vertices_loaded",   "unique_vertices",
                                       "load_commands",  "triangle_commands", "commands",
                                       "geometry_bytes", "tmem_bytes",        "state_changes"};
    for (size_t i = 0; i < PK_COUNT(keys); i++)
        assert_int_equal(pk_find_child(map, keys[i])->number, expected[i]);
}

static void costs_are_counted_in_all_and_for_each_material(void **state)
{
    pk_job *job = *state;
    pk_bytes bytes = make_sample_block(
        job, WORDS(TEXTURED_START, LOAD_RGBA16, TWO_TRIANGLES, LOAD_4_VERTICES, TRIANGLE, END_LIST),
        WORDS(PLAIN_START, TRIANGLE, TRIANGLE, END_LIST), "glass");
    pk_tree *report = pk_make_tree(&job->arena);
    assert_true(pk_n64_model_format.probe((pk_file){"a.bin", bytes}));
    assert_true(pk_n64_model_format.describe(job, bytes, report));
    const pk_tree *solid = pk_find_child(report, "materials")->first, *glass = solid->next;
    assert_counts(solid, (int[]){3, 8, 4, 2, 2, 17, 8 * 16 + 5 * 8, 2048, 8});
    assert_counts(glass, (int[]){2, 4, 3, 1, 2, 8, 4 * 16 + 4 * 8, 0, 3});
    assert_counts(report, (int[]){5, 12, 4, 3, 4, 17 + 8 + 3, 12 * 16 + 9 * 8, 2048, 11});
    assert_string_equal(pk_find_child(glass, "name")->text, "glass");
}

static void the_listing_gives_offsets_words_and_macros(void **state)
{
    pk_job *job = *state;
    pk_writer out = {.arena = &job->arena};
    assert_true(pk_n64_model_format.disassemble(job, make_varied_block(job, "glass"), &out));
    const char *listing = pk_written_text(&out);
    assert_contains(listing, "0x000000  0xDE010000 0x01000090  gsSPBranchList(0x01000090)\n");
    assert_contains(listing, "translucent list:\n; material glass\n");
    assert_contains(listing, "gsSPVertex(0x010001A0, 3, 29)");
    assert_contains(listing, "gsSP2Triangles(0, 1, 2, 0, 2, 1, 3, 0)");
    assert_contains(listing,
                    "gsDPSetCombineLERP(TEXEL0, 0, SHADE, 0, TEXEL0, 0, SHADE, 0, TEXEL0,");
    assert_contains(listing, "gsDPSetRenderMode(G_RM_AA_ZB_XLU_SURF, G_RM_AA_ZB_XLU_SURF2)");
    assert_contains(listing, "gsDPSetTextureLUT(G_TT_RGBA16)");
    assert_contains(listing, "gsSPClearGeometryMode(G_CULL_BACK)");
    assert_contains(listing, "gsDPLoadBlock(G_TX_LOADTILE, 0, 0, 1023, 256)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_second_triangle_of_a_pair_is_drawn_first),
        TEST(with_smooth_shading_off_the_first_corner_gives_the_colour),
        TEST(a_slot_keeps_the_state_under_which_it_was_loaded),
        TEST(entry_points_are_at_the_same_offsets_in_every_block),
        TEST(every_texel_size_reads_back_as_it_lies_in_the_image),
        TEST(costs_are_counted_in_all_and_for_each_material),
        TEST(the_listing_gives_offsets_words_and_macros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
