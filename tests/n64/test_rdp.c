/* What cen64 cannot show of the software RDP: its counts, its refusals, and that neither threads
 * nor vectors change a pixel. */
#include "base/random.h"
#include "n64/render/vi.h"
#include "support/rdp_cases.h"
#include "support/support.h"

enum { SIDE = 16, COLOR = 0, DEPTH = 0x1000, MEMORY_BYTES = 0x2000 };
enum { NO_DITHER = PK_G_CD_DISABLE | PK_G_AD_DISABLE | PK_G_TC_FILT };

#define RUN(counts, ...) \
    ((pk_rdp_run){(pk_gfx[]){__VA_ARGS__}, PK_COUNT(((pk_gfx[]){__VA_ARGS__})), counts})

static pk_gfx show_input(uint8_t input)
{
    pk_combiner_terms terms = {PK_CC_0, PK_CC_0, PK_CC_0, input};
    return pk_dp_set_combine((pk_combiner_cycle){terms, terms}, (pk_combiner_cycle){terms, terms});
}

static pk_gfx set_depth(uint32_t depth)
{
    return pk_gfx_command(PK_G_SETPRIMDEPTH, depth << 16);
}

/* Runs two runs, after one that clears the depth and sets up flat colour in one cycle. */
static pk_rdp_frame draw(pk_job *job, pk_rdp_run first, pk_rdp_run second)
{
    pk_rdp_run runs[] = {
        RUN(NULL, pk_dp_set_scissor(0, 0, SIDE, SIDE), pk_dp_set_other_mode(PK_G_CYC_FILL, 0),
            pk_dp_set_color_image(SIDE, DEPTH), pk_dp_set_fill_color(0xFFFCFFFC),
            pk_dp_fill_rectangle(0, 0, SIDE - 1, SIDE - 1), pk_dp_set_color_image(SIDE, COLOR),
            pk_dp_set_depth_image(DEPTH), show_input(PK_CC_PRIMITIVE),
            pk_dp_set_other_mode(NO_DITHER, PK_G_RM_ZB_OPA_SURF | PK_G_ZS_PRIM)),
        first, second};
    pk_rdp_frame frame = {pk_make_rdram(&job->arena, MEMORY_BYTES), runs, PK_COUNT(runs),
                          PK_NEW(&job->arena, uint8_t, SIDE * SIDE), SIDE * SIDE};
    pk_rdp_draw(job, &frame);
    frame.runs = NULL;
    return frame;
}

static void each_run_is_charged_for_its_own_pixels(void **state)
{
    pk_job *job = *state;
    pk_rdp_counts front = {0}, back = {0};
    pk_rdp_frame frame = draw(job,
                              RUN(&front, set_depth(100), pk_dp_set_prim_color(0xFF0000FF),
                                  pk_dp_fill_rectangle(0, 0, 4, 3)),
                              RUN(&back, set_depth(200), pk_dp_set_prim_color(0x0000FFFF),
                                  pk_dp_fill_rectangle(2, 1, 10, 6)));
    assert_job_succeeded(job);

    /* A span also steps over the pixel that its right edge lies in. Two by two pixels are hidden.
     */
    assert_int_equal(front.spans, 3);
    assert_int_equal(front.pixels[0][0][PK_RDP_DEPTH_WRITTEN], 4 * 3);
    assert_int_equal(front.pixels[0][0][PK_RDP_DEPTH_TESTED], 3);
    assert_int_equal(back.rectangles, 1);
    assert_int_equal(back.pixels_written, 8 * 5 - 2 * 2);
    assert_int_equal(back.pixels[0][0][PK_RDP_DEPTH_TESTED], 5 + 2 * 2);
    assert_memory_equal(frame.overdraw + SIDE, ((uint8_t[]){1, 1, 2, 2, 1, 1, 1, 1, 1, 1, 0}), 11);
    assert_int_equal(pk_read16(frame.memory.bytes + (SIDE + 3) * 2), 0xF801);
    assert_int_equal(pk_read16(frame.memory.bytes + (SIDE + 4) * 2), 0x003F);
}

static void a_load_sees_what_was_drawn_before_it(void **state)
{
    pk_job *job = *state;
    pk_rdp_counts counts = {0};
    pk_rdp_frame frame =
        draw(job, RUN(NULL, pk_dp_set_prim_color(0x00FF00FF), pk_dp_fill_rectangle(0, 0, 4, 2)),
             RUN(&counts, pk_dp_set_texture_image(PK_G_IM_FMT_RGBA, PK_G_IM_SIZ_16B, SIDE, COLOR),
                 pk_dp_set_tile(0, (pk_tile){.size = PK_G_IM_SIZ_16B, .line_words = 1}),
                 pk_dp_load_tile(0, pk_whole_area(4, 2)), show_input(PK_CC_TEXEL0),
                 pk_dp_fill_rectangle(0, 8, 1, 9)));
    assert_job_succeeded(job);
    assert_int_equal(pk_read16(frame.memory.bytes + 8 * SIDE * 2), 0x07C1);
    assert_int_equal(counts.tmem_loads, 1);
    assert_int_equal(counts.tmem_bytes, 4 * 2 * 2);
}

static void what_is_not_covered_is_refused_by_name(void **state)
{
    pk_job *job = *state;
    const struct {
        pk_gfx command;
        const char *message;
    } cases[] = {
        {pk_dp_set_other_mode(PK_G_CYC_COPY, 0),
         "FillRectangle 0xF6 at word 10: the RDP is in copy"},
        {pk_dp_set_other_mode(PK_G_CD_NOISE, 0), "uses noise"},
        {pk_dp_set_other_mode(PK_G_CYC_2CYCLE, PK_G_RM_AA_ZB_OPA_SURF), "first cycle of two reads"},
        {pk_dp_set_other_mode(PK_G_CYC_FILL, PK_Z_CMP), "hangs a console"},
        {show_input(PK_CC_COMBINED), "reads COMBINED"},
        {show_input(PK_CC_TEXEL1), "TEXEL1 in one-cycle mode"},
        {pk_dp_set_color_image(SIDE, MEMORY_BYTES - 2), "colour image lies outside"},
        {pk_dp_set_color_image(SIDE - 1, COLOR), "scissor is wider"},
        {pk_dp_set_depth_image(MEMORY_BYTES - 2), "depth image lies outside"},
        {pk_dp_set_depth_image(COLOR + 2), "overlaps"},
        {pk_gfx_command(PK_G_SETCIMG, 0), "SetColorImage 0xFF at word 9: the image is not RGBA16"},
        {pk_dp_load_block(0, 16, 0), "LoadBlock 0xF3 at word 9: the image has 4-bit texels"},
        {pk_gfx_command(PK_G_TRI_FILL, 0), "Triangle 0xC8 at word 9: it is cut short"},
        {pk_gfx_command(0xF1, 0), "no such command"},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        draw(job, RUN(NULL, cases[i].command), RUN(NULL, pk_dp_fill_rectangle(0, 0, 4, 4)));
        assert_failed_with(job, cases[i].message);
    }
    draw(job, RUN(NULL, pk_dp_set_texture_image(0, PK_G_IM_SIZ_16B, 1, MEMORY_BYTES - 30)),
         RUN(NULL, pk_dp_load_tlut(0, 16)));
    assert_failed_with(job, "the texels lie outside");
}

static void damaged_commands_give_an_error_or_a_picture(void **state)
{
    pk_job *job = *state;
    rdp_cases cases = make_rdp_cases(&job->arena, 3, 400, SIDE);
    pk_random random = {3};
    uint32_t refused = 0;
    for (uint32_t i = 0; i < cases.frame.run_count; i++) {
        pk_rdp_run run = cases.frame.runs[i];
        pk_gfx *words = PK_COPY(&job->arena, run.words, run.word_count);
        for (int flips = 0; flips < 30; flips++) {
            pk_gfx bit = (pk_gfx)1 << pk_random_below(&random, 58);
            words[pk_random_below(&random, run.word_count)] ^= bit;
        }
        run.words = words;
        if (!pk_rdp_draw(job, &(pk_rdp_frame){cases.frame.memory, &run, 1})) {
            assert_failed_with(job, "at word");
            refused++;
        }
    }
    assert_in_range(refused, 1, cases.frame.run_count - 1);
}

static rdp_cases draw_cases(pk_job *job, int threads, pk_instruction_set set, uint32_t count,
                            uint32_t side)
{
    rdp_cases cases = make_rdp_cases(&job->arena, 4, count, side);
    job->thread_count = threads;
    job->instruction_set = set;
    pk_rdp_draw(job, &cases.frame);
    assert_job_succeeded(job);
    return cases;
}

static void check_every_way(pk_job *job, uint32_t count, uint32_t side)
{
    pk_rdp_frame plain = draw_cases(job, 1, PK_BASELINE, count, side).frame;
    uint32_t size_bytes = plain.memory.size_bytes;
    for (pk_instruction_set set = PK_BASELINE; set <= pk_best_instruction_set(NULL); set++) {
        pk_rdp_frame other = draw_cases(job, 2 + (int)set, set, count, side).frame;
        assert_true(memcmp(plain.memory.bytes, other.memory.bytes, size_bytes) == 0);
        assert_true(memcmp(plain.memory.hidden_bits, other.memory.hidden_bits, size_bytes / 2) ==
                    0);
        for (uint32_t i = 0; i < count; i++)
            assert_memory_equal(plain.runs[i].counts, other.runs[i].counts, sizeof(pk_rdp_counts));
    }
}

static void threads_and_vectors_change_neither_pixels_nor_counts(void **state)
{
    check_every_way(*state, 300, 24);
    check_every_way(*state, 4, 300);
}

/* The red that the VI shows for the middle pixel. Its level may also fill the left half. */
static int filtered_red(pk_job *job, uint32_t field_level, uint32_t level, uint32_t coverage,
                        bool fills_left)
{
    pk_rdram memory = pk_make_rdram(&job->arena, SIDE * SIDE * 2);
    uint32_t middle = SIDE * SIDE / 2 + SIDE / 2;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        bool is_special = i == middle || (fills_left && i % SIDE < SIDE / 2);
        uint32_t own_coverage = i == middle ? coverage : 7;
        pk_write16(memory.bytes + i * 2,
                   (is_special ? level : field_level) << 11 | own_coverage >> 2);
        memory.hidden_bits[i] = own_coverage & 3;
    }
    pk_rgba pixels[SIDE * SIDE];
    pk_vi_scan_out(&memory, 0, SIDE, SIDE, false, pixels);
    assert_int_equal(pixels[middle].r, level * 8);
    pk_vi_scan_out(&memory, 0, SIDE, SIDE, true, pixels);
    return pixels[middle].r;
}

static void the_vi_smooths_dither_edges_and_notches(void **state)
{
    assert_int_equal(filtered_red(*state, 11, 10, 7, false), 80 + 8);
    assert_int_equal(filtered_red(*state, 0, 20, 3, true), 160 / 2);
    assert_int_equal(filtered_red(*state, 0, 20, 3, false), 1); /* its neighbours, de-dithered */
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(each_run_is_charged_for_its_own_pixels),
                                       TEST(a_load_sees_what_was_drawn_before_it),
                                       TEST(what_is_not_covered_is_refused_by_name),
                                       TEST(damaged_commands_give_an_error_or_a_picture),
                                       TEST(threads_and_vectors_change_neither_pixels_nor_counts),
                                       TEST(the_vi_smooths_dither_edges_and_notches)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
