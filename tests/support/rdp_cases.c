#include "support/rdp_cases.h"

#include "base/maths.h"
#include "base/random.h"
#include "n64/format/tmem.h"
#include "support/cen64.h"

enum { TEXELS_ADDRESS = CEN64_FIRST_ADDRESS, TEXELS_BYTES = 0x8000 };
enum { STATES_PER_CASE = 3, PRIMITIVES_PER_STATE = 8 };

typedef struct case_maker {
    pk_arena *arena;
    pk_random random;
    PK_LIST(pk_gfx) words;
    uint32_t side;
    uint32_t depth; /* most primitives of a case lie near it, so that close calls are common */
} case_maker;

static void put(case_maker *maker, pk_gfx word)
{
    PK_PUSH(maker->arena, &maker->words, word);
}

static uint32_t below(case_maker *maker, uint32_t limit)
{
    return pk_random_below(&maker->random, limit);
}

static uint32_t any_word(case_maker *maker)
{
    return (uint32_t)pk_random_bits(&maker->random);
}

/* `bits`, one time in `odds`. */
static uint32_t sometimes(case_maker *maker, uint32_t odds, uint32_t bits)
{
    return below(maker, odds) ? 0 : bits;
}

/* A signed number whose size is spread evenly from `least` to `most` bits. */
static uint32_t sized(case_maker *maker, uint32_t least, uint32_t most)
{
    uint32_t bits = least + below(maker, most - least + 1);
    return (uint32_t)((int32_t)any_word(maker) >> (32 - bits));
}

static pk_tile_axis any_axis(case_maker *maker)
{
    return (pk_tile_axis){below(maker, 4), below(maker, below(maker, 4) ? 7 : 16),
                          sometimes(maker, 3, below(maker, 16))};
}

static void put_load(case_maker *maker, uint32_t opcode)
{
    bool is_palette = opcode == PK_G_LOADTLUT;
    uint32_t size = is_palette ? PK_G_IM_SIZ_16B : PK_G_IM_SIZ_8B + below(maker, 3);
    uint32_t left = below(maker, 64), top = below(maker, 64), colors = 1 + below(maker, 256);
    pk_tile tile = {.size = size, .line_words = below(maker, 12), .tmem_words = below(maker, 512)};
    pk_texel_area area = {left, top, left + below(maker, 128), top + 1 + below(maker, 128)};
    if (is_palette) {
        tile = (pk_tile){.tmem_words = PK_TMEM_HALF_WORDS + below(maker, 257 - colors)};
        area = pk_whole_area(colors, 1);
    } else if (opcode == PK_G_LOADBLOCK) {
        tile.line_words = 0;
        area = (pk_texel_area){0, 0, below(maker, 1024), below(maker, PK_DXT_ONE + 1)};
    }
    put(maker, pk_dp_set_texture_image(PK_G_IM_FMT_RGBA, size, 48 + below(maker, 32),
                                       TEXELS_ADDRESS + 8 * below(maker, 1024)));
    put(maker, pk_dp_set_tile(PK_G_TX_LOADTILE, tile));
    put(maker, pk_area_command(opcode, PK_G_TX_LOADTILE, area));
}

static void put_tiles(case_maker *maker)
{
    static const uint8_t formats[] = {PK_G_IM_FMT_RGBA, PK_G_IM_FMT_IA, PK_G_IM_FMT_CI,
                                      PK_G_IM_FMT_I};
    static const uint8_t size_counts[] = {4, 3, 2, 2};
    for (uint32_t i = 0; i < PK_TILE_COUNT; i++) {
        uint32_t kind = below(maker, 4), left = below(maker, 40), top = below(maker, 40);
        put(maker,
            pk_dp_set_tile(i, (pk_tile){formats[kind], below(maker, size_counts[kind]),
                                        below(maker, 16), below(maker, 20), below(maker, 512),
                                        any_axis(maker), any_axis(maker)}));
        put(maker, pk_dp_set_tile_size(
                       i, (pk_texel_area){left, top, below(maker, 400), below(maker, 400)}));
    }
}

/* One of the first `count` inputs, or zero; but none that `banned` has a bit for. */
static uint8_t any_input(case_maker *maker, uint32_t count, uint32_t banned)
{
    for (;;) {
        uint32_t input = below(maker, count + 1);
        if (input == count || !(banned >> input & 1))
            return input == count ? PK_CC_0 : input;
    }
}

static pk_combiner_cycle any_cycle(case_maker *maker, bool is_first, bool is_alone)
{
    uint32_t banned =
        (is_first ? 1 << PK_CC_COMBINED | 1 << PK_CC_COMBINED_ALPHA : 0) |
        (is_alone ? 1 << PK_CC_TEXEL1 | 1 << PK_CC_TEXEL1_ALPHA | 1 << PK_CC_LOD_FRACTION : 0);
    /* As alpha's factor, the place of COMBINED is the LOD fraction's. */
    uint32_t banned_factors = is_alone ? banned : 0, count = PK_CC_1 + 1;
    return (pk_combiner_cycle){{any_input(maker, count, banned), any_input(maker, PK_CC_1, banned),
                                any_input(maker, PK_CC_PRIM_LOD_FRAC + 1, banned | 1 << PK_CC_1),
                                any_input(maker, count, banned)},
                               {any_input(maker, count, banned), any_input(maker, count, banned),
                                any_input(maker, count, banned_factors),
                                any_input(maker, count, banned)}};
}

static uint32_t any_render_mode(case_maker *maker, bool has_two_cycles)
{
    static const uint32_t usual[] = {PK_G_RM_AA_ZB_OPA_SURF, PK_G_RM_RA_ZB_OPA_SURF,
                                     PK_G_RM_AA_ZB_TEX_EDGE, PK_G_RM_AA_ZB_XLU_SURF,
                                     PK_G_RM_ZB_OPA_SURF,    PK_G_RM_ZB_XLU_SURF};
    uint32_t mode =
        below(maker, 3) ? any_word(maker) & PK_G_RM_MASK : usual[below(maker, PK_COUNT(usual))];
    if (has_two_cycles) {
        static const uint32_t colors[] = {PK_G_BL_CLR_IN, PK_G_BL_CLR_BL, PK_G_BL_CLR_FOG};
        static const uint32_t weights[] = {PK_G_BL_1MA, PK_G_BL_1, PK_G_BL_0};
        mode &= ~(PK_BLENDER_CYCLE2(3u, 3u, 3u, 3u) << 2);
        mode |= PK_BLENDER_CYCLE2(colors[below(maker, 3)], below(maker, 4), colors[below(maker, 3)],
                                  weights[below(maker, 3)])
                << 2;
    }
    return mode | sometimes(maker, 4, PK_G_AC_THRESHOLD) | sometimes(maker, 8, PK_G_ZS_PRIM);
}

static void put_state(case_maker *maker)
{
    static const uint32_t no_noise[] = {0, 1, 3},
                          loads[] = {PK_G_LOADBLOCK, PK_G_LOADTILE, PK_G_LOADTLUT};
    bool has_two_cycles = below(maker, 2);
    uint32_t high = any_word(maker) & (PK_G_TF_MASK | PK_G_TT_MASK | PK_G_TP_MASK);
    high |= PK_G_TC_FILT | no_noise[below(maker, 3)] << 6;
    high |= no_noise[below(maker, 3)] << 4;
    if (has_two_cycles)
        high |= PK_G_CYC_2CYCLE | (any_word(maker) & (PK_G_TL_MASK | PK_G_TD_MASK));
    put(maker, pk_dp_set_other_mode(high, any_render_mode(maker, has_two_cycles)));
    pk_combiner_cycle first = any_cycle(maker, true, !has_two_cycles);
    put(maker, pk_dp_set_combine(first, has_two_cycles ? any_cycle(maker, false, false) : first));
    for (uint32_t opcode = PK_G_SETFOGCOLOR; opcode <= PK_G_SETENVCOLOR; opcode++)
        put(maker, pk_gfx_command(opcode, 0) | pk_random_bits(&maker->random) >> 19);
    put(maker, pk_gfx_command(PK_G_SETPRIMDEPTH,
                              (maker->depth & 0xFFFF0000) | (sized(maker, 1, 16) & 0xFFFF)));
    put_load(maker, loads[below(maker, 3)]);
    put_tiles(maker);

    uint32_t end = maker->side * 4, margin = sometimes(maker, 3, end / 4) + 1;
    put(maker,
        pk_area_command(PK_G_SETSCISSOR, 0,
                        (pk_texel_area){below(maker, margin), below(maker, margin),
                                        end - below(maker, margin), end - below(maker, margin)}));
}

/* The edge between two corners in quarter pixels, from the height `start`. */
static pk_gfx edge_word(const int from[2], const int to[2], int start)
{
    int64_t slope = to[1] == from[1] ? 0 : (int64_t)(to[0] - from[0]) * 65536 / (to[1] - from[1]);
    int64_t x = from[0] * 16384 + slope * (start - from[1]) / 4;
    return (pk_gfx)x << 32 | (uint32_t)slope;
}

/* Some triangles are tiny, some reach off the image, and some have edges that make no sense. */
static void put_edges(case_maker *maker, uint32_t opcode)
{
    uint32_t reach = below(maker, 4) ? maker->side * 8 : 24;
    int x = (int)(below(maker, maker->side * 4) - reach / 2);
    int y = (int)(below(maker, maker->side * 4) - reach / 2), corners[3][2];
    for (int i = 0; i < 3; i++) {
        corners[i][0] = x + (int)below(maker, reach);
        corners[i][1] = y += (int)below(maker, reach / 2);
    }
    const int *top = corners[0], *middle = corners[1], *bottom = corners[2];
    bool long_edge_is_left =
        (middle[0] - top[0]) * (bottom[1] - top[1]) > (bottom[0] - top[0]) * (middle[1] - top[1]);
    put(maker, pk_gfx_command(opcode, 0) | pk_gfx_bits(long_edge_is_left, 55, 1) |
                   pk_gfx_bits(any_word(maker), 48, 6) | pk_gfx_bits(bottom[1], 32, 14) |
                   pk_gfx_bits(middle[1], 16, 14) | pk_gfx_bits(top[1], 0, 14));
    pk_gfx edges[3] = {edge_word(middle, bottom, middle[1]), edge_word(top, bottom, top[1] & ~3),
                       edge_word(top, middle, top[1] & ~3)};
    for (int i = 0; i < 3; i++)
        put(maker, below(maker, 40) ? edges[i] : pk_random_bits(&maker->random));
}

/* Four attributes: their starts, then their rates in x, along the edge and in y. */
static void put_planes(case_maker *maker, const uint32_t starts[4], const uint32_t rate_bits[4])
{
    pk_gfx words[8] = {0};
    for (int part = 0; part < 4; part++)
        for (int i = 0; i < 4; i++) {
            uint32_t value = part ? sized(maker, rate_bits[i] - 2, rate_bits[i]) : starts[i];
            words[part / 2 * 4 + part % 2] |= pk_gfx_bits(value >> 16, 48 - 16 * i, 16);
            words[part / 2 * 4 + part % 2 + 2] |= pk_gfx_bits(value, 48 - 16 * i, 16);
        }
    for (int i = 0; i < 8; i++)
        put(maker, words[i]);
}

static void put_triangle(case_maker *maker)
{
    uint32_t parts = below(maker, 4) ? 7 : below(maker, 8);
    put_edges(maker, PK_G_TRI_FILL + parts);
    if (parts & PK_TRI_SHADE) {
        uint32_t starts[4], bits = below(maker, 8) ? 20 : 28;
        for (int i = 0; i < 4; i++)
            starts[i] = below(maker, 256 << 16);
        put_planes(maker, starts, (uint32_t[]){bits, bits, bits, bits});
    }
    if (parts & PK_TRI_TEXTURE) {
        uint32_t bits = 18 + below(maker, 12), starts[4] = {sized(maker, 24, 32)};
        starts[1] = sized(maker, 24, 28);
        starts[2] = below(maker, 8) ? any_word(maker) >> 1 : sized(maker, 16, 32);
        put_planes(maker, starts, (uint32_t[]){bits, bits, 12 + below(maker, 15), 8});
    }
    uint32_t bits = 12 + below(maker, below(maker, 4) ? 12 : 21);
    for (int i = 0; i < 2 && parts & PK_TRI_DEPTH; i++) {
        pk_gfx high = sized(maker, bits - 2, bits) + (i ? 0 : maker->depth);
        put(maker, high << 32 | sized(maker, bits - 2, bits));
    }
}

static void put_rectangle(case_maker *maker, uint32_t opcode)
{
    uint32_t end = maker->side * 4, left = below(maker, end), top = below(maker, end);
    pk_texel_area far_then_near = {left + below(maker, end), top + below(maker, end), left, top};
    put(maker, pk_area_command(opcode, below(maker, PK_TILE_COUNT), far_then_near));
    if (opcode != PK_G_FILLRECT)
        put(maker, pk_random_bits(&maker->random) & 0x87FF07FF8FFF0FFF);
}

static void put_clear(case_maker *maker, uint32_t address)
{
    put(maker, pk_dp_set_color_image(maker->side, address));
    put(maker, pk_dp_set_scissor(0, 0, maker->side, maker->side));
    put(maker, pk_dp_set_fill_color(below(maker, 2) ? 0xFFFCFFFC : any_word(maker)));
    put(maker, pk_dp_fill_rectangle(0, 0, maker->side - 1, maker->side - 1));
    put(maker, pk_dp_set_scissor(1, 1, maker->side - 1, maker->side - 1));
    put(maker, pk_dp_set_fill_color(any_word(maker)));
    put_rectangle(maker, PK_G_FILLRECT);
}

static void put_case(case_maker *maker, uint32_t color_address, uint32_t depth_address)
{
    static const uint32_t rectangles[] = {PK_G_FILLRECT, PK_G_TEXRECT, PK_G_TEXRECTFLIP};
    maker->depth = INT32_MAX - (below(maker, INT32_MAX) >> below(maker, 9));
    put(maker, pk_dp_set_other_mode(PK_G_CYC_FILL, 0));
    put_clear(maker, depth_address);
    put_clear(maker, color_address);
    put(maker, pk_dp_set_depth_image(depth_address));
    put(maker, pk_dp_set_texture_image(PK_G_IM_FMT_RGBA, PK_G_IM_SIZ_16B, 1, TEXELS_ADDRESS));
    put(maker, pk_dp_set_tile(PK_G_TX_LOADTILE, (pk_tile){.size = PK_G_IM_SIZ_16B}));
    put(maker, pk_dp_load_block(PK_G_TX_LOADTILE, PK_LOAD_BLOCK_MAX_TEXELS, 0));
    for (int i = 0; i < STATES_PER_CASE * PRIMITIVES_PER_STATE; i++) {
        if (i % PRIMITIVES_PER_STATE == 0)
            put_state(maker);
        if (below(maker, 10))
            put_triangle(maker);
        else
            put_rectangle(maker, rectangles[below(maker, 3)]);
    }
    put(maker, pk_dp_full_sync());
}

rdp_cases make_rdp_cases(pk_arena *arena, uint64_t seed, uint32_t count, uint32_t side)
{
    uint32_t image_bytes = side * side * 2, first = TEXELS_ADDRESS + TEXELS_BYTES;
    pk_rdram memory = pk_make_rdram(arena, first + count * 2 * image_bytes);
    case_maker maker = {arena, {seed}, .side = side};
    for (uint32_t i = 0; i < TEXELS_BYTES; i++)
        memory.bytes[TEXELS_ADDRESS + i] = (uint8_t)any_word(&maker);
    pk_rdp_run *runs = PK_NEW(arena, pk_rdp_run, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t address = first + i * 2 * image_bytes;
        maker.words.count = 0;
        put_case(&maker, address, address + image_bytes);
        runs[i] = (pk_rdp_run){PK_COPY(arena, maker.words.items, maker.words.count),
                               maker.words.count, PK_NEW(arena, pk_rdp_counts, 1)};
    }
    return (rdp_cases){{memory, runs, count}, first, 2 * image_bytes};
}
