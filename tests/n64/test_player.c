/* The player on lists of literal words, as gbi.h's macros give them. With the unit matrices of
 * `begin`, a vertex at (x, y) lands x pixels right of the middle and y above it. */
#include "support/support.h"

#include "base/random.h"
#include "n64/format/layout.h"
#include "runtime/n64/player.h"
#include "runtime/n64/show.h"

#include <fenv.h>

enum { LIST = 0x1000, VERTICES = 0x800, MEMORY_BYTES = 0x2000, MOST_WORDS = 1024 };
enum { PROJECTION = 0, MODEL_VIEW = 0x40, SPARE = 0x80, VIEWPORT = 0xC0, LIGHTS = 0x100 };

#define LOAD_PROJECTION (0xDA38000700000000u + PROJECTION)
#define LOAD_MODEL_VIEW (0xDA38000300000000u + MODEL_VIEW)
#define PUSH_AND_MULTIPLY (0xDA38000000000000u + SPARE)
#define POP 0xD838000200000040u
#define LOAD_VIEWPORT (0xDC08000800000000u + VIEWPORT)
#define MODE(bits) (0xD900000000000000u + (bits))
#define LOAD_3 (0x0100300600000000u + VERTICES)
#define TRIANGLE(a, b, c) ((pk_gfx)(0x05000000 | (a) << 17 | (b) << 9 | (c) << 1) << 32)
#define END 0xDF00000000000000u

typedef struct bench {
    uint8_t memory[MEMORY_BYTES];
    pk_gfx words[MOST_WORDS];
    pk_n64_player player;
} bench;

static void start_again(pk_n64_output *output)
{
    output->next = output->context;
    output->end = output->next + MOST_WORDS;
}

static bool play_words(bench *rig, const pk_gfx *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        pk_store_gfx(rig->memory + LIST + i * PK_GFX_BYTES, words[i]);
    pk_store_gfx(rig->memory + LIST + count * PK_GFX_BYTES, END);
    start_again(&rig->player.output);
    return pk_n64_play(&rig->player, LIST, 1000);
}

#define TRY(rig, ...) play_words(rig, (pk_gfx[]){__VA_ARGS__}, PK_COUNT(((pk_gfx[]){__VA_ARGS__})))
#define PLAY(rig, ...) assert_true(TRY(rig, __VA_ARGS__))

static void set_vertices(pk_job *job, bench *rig, const pk_n64_vertex vertices[3])
{
    pk_writer out = {.arena = &job->arena};
    for (int i = 0; i < 3; i++)
        pk_put_n64_vertex(&out, &vertices[i]);
    memcpy(rig->memory + VERTICES, out.data, out.size);
}

/* Depth runs from -1 to 1 as z runs from -128 to 128. */
static bench *begin(pk_job *job, const pk_n64_vertex vertices[3])
{
    bench *rig = PK_NEW(&job->arena, bench, 1);
    rig->player.dialect = &pk_n64_dialects[PK_F3DEX2];
    rig->player.windows[0] = (pk_n64_window){rig->memory, 0, MEMORY_BYTES};
    rig->player.output = (pk_n64_output){.make_room = start_again, .context = rig->words};
    pk_n64_store_matrix(rig->memory + PROJECTION,
                        (float[4][4]){{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 128}});
    pk_n64_store_matrix(rig->memory + MODEL_VIEW,
                        (float[4][4]){{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}});
    const uint16_t viewport[8] = {512, 512, 511, 0, 640, 480, 511, 0};
    for (int i = 0; i < 8; i++)
        pk_write16(rig->memory + VIEWPORT + 2 * i, viewport[i]);
    set_vertices(job, rig, vertices);
    PLAY(rig, LOAD_PROJECTION, LOAD_MODEL_VIEW, LOAD_VIEWPORT);
    return rig;
}

static const pk_n64_vertex wedge[3] = {{.x = 0, .y = 0, .color = {8, 16, 24}, .alpha = 32},
                                       {.x = 0, .y = -16, .color = {40, 16, 24}, .alpha = 32},
                                       {.x = 32, .y = -16, .color = {40, 32, 24}, .alpha = 64}};

static long words_sent(const bench *rig)
{
    return rig->player.output.next - rig->words;
}

static void a_triangle_becomes_its_edges_and_planes(void **state)
{
    bench *rig = begin(*state, wedge);
    PLAY(rig, MODE(0x200405), LOAD_3, TRIANGLE(0, 1, 2));
    const pk_gfx expected[] = {
        0xCD000220022001E0, /* lines 120 to 136, with the long edge on the right */
        0x00A0000000800000, /* the bottom edge has no height, and counts as a quarter line */
        0x00A0000000020000, /* the long edge runs 2 across for each line from 160 */
        0x00A0000000000000, /* and the upper one is upright */
        0x0008001000180020,
        0x0000000000000001,
        0,
        0x0000800000000000, /* level, and across */
        0x0002000100000002,
        0x0002000000000000,
        0,
        0, /* along the edge, and down */
        0x3FE0000000000000,
        0};
    assert_int_equal(words_sent(rig), PK_COUNT(expected));
    for (size_t i = 0; i < PK_COUNT(expected); i++)
        assert_int_equal(rig->words[i], expected[i]);
}

static void culling_follows_the_winding(void **state)
{
    bench *rig = begin(*state, wedge);
    PLAY(rig, MODE(0x400), LOAD_3, TRIANGLE(0, 2, 1), MODE(0x200), TRIANGLE(0, 1, 2), MODE(0),
         TRIANGLE(0, 1, 1));
    assert_int_equal(words_sent(rig), 0);
    PLAY(rig, MODE(0x200), TRIANGLE(0, 2, 1), MODE(0), TRIANGLE(0, 1, 2), TRIANGLE(0, 2, 1));
    assert_int_equal(words_sent(rig), 3 * 4);
}

static void a_flat_triangle_has_its_first_corners_colour_and_its_own_alphas(void **state)
{
    bench *rig = begin(*state, wedge);
    PLAY(rig, MODE(0x4), LOAD_3, TRIANGLE(2, 0, 1));
    assert_int_equal(rig->words[4], 0x0028002000180020);
    assert_int_equal(rig->words[5], 1);
    assert_int_equal(rig->words[8], 2);
}

static void matrices_multiply_push_and_pop(void **state)
{
    bench *rig = begin(*state, wedge);
    pk_n64_store_matrix(rig->memory + SPARE,
                        (float[4][4]){{0.5f, 0, 0, 10}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}});
    PLAY(rig, PUSH_AND_MULTIPLY, PUSH_AND_MULTIPLY, LOAD_3);
    assert_int_equal(rig->player.slots[2].x, 4 * (160 + (32 / 2 + 10) / 2 + 10));
    PLAY(rig, POP, LOAD_3);
    assert_int_equal(rig->player.slots[2].x, 4 * (160 + 32 / 2 + 10));
    PLAY(rig, POP, POP, LOAD_3);
    assert_int_equal(rig->player.slots[2].x, 4 * (160 + 32));
}

static const pk_n64_vertex normals[3] = {
    {.normal = {127, 0, 0}}, {.normal = {0, 0, 127}}, {.normal = {-90, 0, 90}}};

static void lights_stay_with_the_view_as_the_model_turns(void **state)
{
    bench *rig = begin(*state, normals);
    memcpy(rig->memory + LIGHTS, (uint8_t[32]){200, 255, 0, 0, 200, 255, 0, 0, 127, [16] = 20, 90},
           32);
    pk_n64_store_matrix(rig->memory + SPARE,
                        (float[4][4]){{0, 0, 3}, {0, 3}, {-3, 0, 0}, {0, 0, 0, 1}});
    PLAY(rig, 0xDB02000000000018, 0xDC08060A00000000 + LIGHTS, 0xDC08090A00000000 + LIGHTS + 16,
         MODE(0x20000), PUSH_AND_MULTIPLY, LOAD_3);
    const pk_n64_point *slots = rig->player.slots;
    assert_near(slots[0].shade[0], 20, 0);
    assert_near(slots[1].shade[0], 20 + 200, 4);
    assert_near(slots[1].shade[1], 255, 0);
    assert_near(slots[2].shade[0], 20 + 200 * sqrt(0.5), 3);
}

static void generated_coordinates_span_the_texture(void **state)
{
    bench *rig = begin(*state, normals);
    rig->memory[LIGHTS + 8] = 127;
    PLAY(rig, 0xDC08000A00000000 + LIGHTS, 0xD700000207C007C0, MODE(0x60000), LOAD_3);
    assert_near(rig->player.slots[0].s / 32, 31, 0.3);
    assert_near(rig->player.slots[1].s / 32, 15.5, 0);
    assert_near(rig->player.slots[2].s / 32, 15.5 * (1 - sqrt(0.5)), 0.3);
    PLAY(rig, MODE(0xE0000), LOAD_3);
    assert_near(rig->player.slots[2].s / 32, 31 / 4.0, 0.7);
}

static void the_texture_scale_rounds_down_and_fog_replaces_alpha(void **state)
{
    bench *rig =
        begin(*state, (pk_n64_vertex[]){{.s = 1000, .t = -3, .z = 64}, {.z = -128}, {.z = 127}});
    PLAY(rig, 0xD7000002FFFF8000, 0xDB08000001000040, MODE(0x10000), LOAD_3);
    assert_near(rig->player.slots[0].s, 999, 0);
    assert_near(rig->player.slots[0].t, -2, 0);
    assert_near(rig->player.slots[0].shade[3], 0.5 * 256 + 64, 0);
    assert_near(rig->player.slots[1].shade[3], 0, 0);
    assert_near(rig->player.slots[2].shade[3], 255, 0);
}

static void add_area(void *context, const pk_n64_point *const at[3])
{
    *(double *)context += ((at[1]->y - at[0]->y) * (at[2]->x - at[0]->x) -
                           (at[1]->x - at[0]->x) * (at[2]->y - at[0]->y)) /
                          32.0;
}

static void the_near_plane_cuts_off_a_corner(void **state)
{
    bench *rig = begin(*state, (pk_n64_vertex[]){{.z = -256}, {.x = 80}, {.y = 80}});
    double area = 0;
    rig->player.observer = (pk_n64_observer){&area, NULL, add_area};
    PLAY(rig, LOAD_3, TRIANGLE(0, 1, 2));
    assert_near(area, (80 * 80 - 40 * 40) / 2.0, 0);

    area = 0;
    set_vertices(*state, rig, (pk_n64_vertex[]){{-9000, -9000}, {9000, -9000}, {0, 9000}});
    PLAY(rig, LOAD_3, TRIANGLE(0, 1, 2));
    assert_near(area, 512 * 512, 0);
}

static void rdp_state_passes_with_whole_modes_and_physical_addresses(void **state)
{
    bench *rig = begin(*state, wedge);
    PLAY(rig, 0xDB06000C00123400, 0xFD10000003000010, 0xEF082C0000552078, 0xE300100100008000);
    assert_int_equal(words_sent(rig), 3);
    assert_int_equal(rig->words[0], 0xFD10000000123410);
    assert_int_equal(rig->words[2], 0xEF08AC0000552078);
}

static void bad_lists_stop_at_their_fault(void **state)
{
    const struct {
        pk_gfx word;
        pk_n64_fault fault;
    } cases[] = {
        {0x0900000000000000, PK_N64_UNKNOWN_COMMAND},
        {0x0100300600000000 + MEMORY_BYTES - 40, PK_N64_STRAY_ADDRESS},
        {0xDE00000000FFFFF8, PK_N64_STRAY_ADDRESS},
        {0x0100304200000000, PK_N64_NO_SUCH_SLOT},
        {TRIANGLE(0, 1, 32), PK_N64_NO_SUCH_SLOT},
        {0xDE00000000000000 + LIST, PK_N64_NESTED_TOO_DEEPLY},
        {0xDE01000000000000 + LIST, PK_N64_ENDLESS_LIST},
    };
    bench *rig = begin(*state, wedge);
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        assert_false(TRY(rig, cases[i].word));
        assert_int_equal(rig->player.fault, cases[i].fault);
        assert_int_equal(rig->player.command.offset, LIST);
    }
    assert_false(TRY(rig, PUSH_AND_MULTIPLY, 0xDE01000000000000 + LIST));
    assert_int_equal(rig->player.fault, PK_N64_MATRIX_STACK_FULL);
}

/* Either would trap on the N64. */
static void no_matrix_or_vertex_makes_a_nan_or_overflows(void **state)
{
    bench *rig = begin(*state, wedge);
    pk_random random = {7};
    feclearexcept(FE_ALL_EXCEPT);
    for (int round = 0; round < 5000; round++) {
        uint32_t mask = round % 3 ? 0xFF : 0x81;
        for (int i = 0; i < VERTICES + 3 * PK_VERTEX_BYTES; i += i == 0x120 ? VERTICES - i : 1)
            rig->memory[i] = pk_random_below(&random, 256) & mask;
        PLAY(rig, LOAD_PROJECTION, LOAD_MODEL_VIEW, PUSH_AND_MULTIPLY, LOAD_VIEWPORT,
             0xDB02000000000018, 0xDC08060A00000000 + LIGHTS, 0xD7000002FFFFFFFF,
             0xDB0800007FFF8000, MODE(0x5 + (round % 64 << 16)), LOAD_3, TRIANGLE(0, 1, 2), POP);
    }
    assert_int_equal(fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO), 0);
    assert_in_range(rig->player.triangles.drawn, 500, 50000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_triangle_becomes_its_edges_and_planes),
        TEST(culling_follows_the_winding),
        TEST(a_flat_triangle_has_its_first_corners_colour_and_its_own_alphas),
        TEST(matrices_multiply_push_and_pop),
        TEST(lights_stay_with_the_view_as_the_model_turns),
        TEST(generated_coordinates_span_the_texture),
        TEST(the_texture_scale_rounds_down_and_fog_replaces_alpha),
        TEST(the_near_plane_cuts_off_a_corner),
        TEST(rdp_state_passes_with_whole_modes_and_physical_addresses),
        TEST(bad_lists_stop_at_their_fault),
        TEST(no_matrix_or_vertex_makes_a_nan_or_overflows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
