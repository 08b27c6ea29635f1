/* The expected words and limits were tried in mupen64plus and in angrylion's RDP. */
#include "support/support.h"

#include "n64/format/layout.h"
#include "n64/format/tmem.h"

static void rdp_commands_have_their_known_words(void **state)
{
    (void)state;
    pk_combiner_terms modulate = {PK_CC_TEXEL0, PK_CC_0, PK_CC_SHADE, PK_CC_0};
    pk_combiner_cycle cycle = {modulate, modulate};
    pk_tile tile = {.format = PK_G_IM_FMT_RGBA, .size = PK_G_IM_SIZ_16B};
    assert_int_equal(pk_dp_set_combine(cycle, cycle), 0xFC121824FF33FFFF);
    assert_int_equal(
        pk_dp_set_other_mode(PK_G_TP_PERSP | PK_G_TF_BILERP | PK_G_TC_FILT, PK_G_RM_AA_ZB_OPA_SURF),
        0xEF082C0000552078);
    assert_int_equal(pk_dp_set_texture_image(tile.format, tile.size, 1, 8), 0xFD10000000000008);
    assert_int_equal(pk_dp_set_tile(PK_G_TX_LOADTILE, tile), 0xF510000007000000);
    assert_int_equal(pk_dp_load_block(PK_G_TX_LOADTILE, 1024, pk_load_block_dxt(8)),
                     0xF3000000073FF100);
    tile.line_words = pk_tile_line_words(tile.size, 32);
    tile.s.mask = tile.t.mask = 5;
    assert_int_equal(pk_dp_set_tile(PK_G_TX_RENDERTILE, tile), 0xF510100000014050);
    assert_int_equal(pk_dp_set_tile_size(0, pk_whole_area(32, 32)), 0xF20000000007C07C);
}

static void load_block_is_exact_for_the_rows_that_were_measured(void **state)
{
    (void)state;
    static const uint8_t good_rows[41] = {
        [11] = 20, [13] = 26, [14] = 14, [15] = 19, [17] = 13, [20] = 8, [21] = 9,
        [22] = 4,  [23] = 4,  [24] = 5,  [26] = 13, [28] = 3,  [29] = 6, [30] = 3,
        [31] = 2,  [33] = 2,  [34] = 2,  [35] = 3,  [37] = 2,  [39] = 2, [40] = 1};
    for (uint32_t words = 1; words <= 40; words++)
        for (uint32_t rows = 1; rows * words <= PK_TMEM_WORDS; rows++)
            assert_int_equal(pk_load_block_is_exact(words, rows),
                             !good_rows[words] || rows <= good_rows[words]);
}

static void palettes_and_rgba32_halve_the_room_in_tmem(void **state)
{
    (void)state;
    assert_true(pk_fits_tmem(PK_G_IM_FMT_RGBA, PK_G_IM_SIZ_16B, 64, 32));
    assert_false(pk_fits_tmem(PK_G_IM_FMT_RGBA, PK_G_IM_SIZ_16B, 61, 33));
    assert_true(pk_fits_tmem(PK_G_IM_FMT_RGBA, PK_G_IM_SIZ_32B, 32, 32));
    assert_false(pk_fits_tmem(PK_G_IM_FMT_RGBA, PK_G_IM_SIZ_32B, 32, 33));
    assert_true(pk_fits_tmem(PK_G_IM_FMT_I, PK_G_IM_SIZ_8B, 64, 64));
    assert_false(pk_fits_tmem(PK_G_IM_FMT_CI, PK_G_IM_SIZ_8B, 64, 33));
}

static void a_vertex_is_sixteen_big_endian_bytes(void **state)
{
    pk_job *job = *state;
    pk_writer out = {.arena = &job->arena};
    pk_put_n64_vertex(&out, &(pk_n64_vertex){1, -2, 0x304, 0, 32, -32, .normal = {0, -127, 5}, 9});
    assert_int_equal(out.size, 16);
    assert_memory_equal(out.data, "\0\1\xFF\xFE\3\4\0\0\0\x20\xFF\xE0\0\x81\5\x09", 16);
}

static void the_command_headers_compile_for_the_console_with_no_library(void **state)
{
    pk_job *job = *state;
    write_scratch_text(job, "player.c",
                       "#include \"runtime/n64/gbi.h\"\n#include \"src/n64/format/tmem.h\"\n");
    assert_command_succeeded(
        run_command(job,
                    "clang --target=mips-unknown-elf -march=mips2 -ffreestanding -nostdlibinc "
                    "-std=c11 -Wall -Wextra -pedantic -Werror -I'%s' -c player.c",
                    source_path(job, ".")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(rdp_commands_have_their_known_words),
        TEST(load_block_is_exact_for_the_rows_that_were_measured),
        TEST(palettes_and_rgba32_halve_the_room_in_tmem),
        TEST(a_vertex_is_sixteen_big_endian_bytes),
        TEST(the_command_headers_compile_for_the_console_with_no_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
