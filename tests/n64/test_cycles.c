/* Modes of one cycle, against the two cycles that they stand for. */
#include "n64/compile/compile.h"
#include "n64/compile/state.h"
#include "n64/format/decode.h"
#include "n64/render/recording.h"
#include "support/scenes.h"
#include "support/support.h"

enum { PIXELS = PK_N64_WIDTH * PK_N64_HEIGHT };

typedef struct drawing {
    pk_rdram memory;
    pk_rdp_counts counts;
} drawing;

static void thicken_fog(void *context, const pk_n64_command *command)
{
    (void)command;
    pk_n64_player *player = context;
    player->fog_scale = 100;
    player->fog_offset = 120;
}

/* A lit and textured box. Unless `tint` is 1, that is a third factor and needs a second cycle. */
static drawing draw_in_fog(pk_job *job, pk_alpha_mode alpha, pk_antialias antialias, float tint)
{
    pk_scene *scene = empty_scene(job);
    pk_material paint = pk_default_material("paint");
    paint.maps[PK_MAP_COLOR].image = add_image(job, scene, 4, 4, (pk_rgba){240, 160, 80, 255});
    paint.alpha_mode = alpha;
    paint.color.b = tint;
    add_box(scene, add_material(job, scene, paint), (pk_bounds){{0, 0, 0}, {1, 2, 3}});
    pk_options options = pk_default_options();
    options.fog = true;
    options.antialias = antialias;
    pk_bytes bytes;
    pk_n64_block block;
    assert_true(pk_n64_compile(job, scene, &options, &bytes, pk_make_tree(&job->arena)));
    assert_true(pk_n64_validate(job, bytes, &block));

    drawing result = {0};
    pk_n64_recording recording = {.arena = &job->arena, .counts = &result.counts};
    recording.player.observer = (pk_n64_observer){&recording.player, thicken_fog};
    pk_camera camera = pk_n64_camera(&block, &PK_DEFAULT_VIEW);
    assert_true(pk_n64_record(job, &block, &camera, &PK_DEFAULT_VIEW, &recording));
    pk_rdp_frame frame = pk_n64_rdp_frame(&block, &recording);
    assert_true(pk_rdp_draw(job, &frame));
    result.memory = frame.memory;
    return result;
}

/* The tint is of blue alone, so the coverage must be equal, and red and green but for a third
 * factor of 255 in 256. */
static void fog_takes_one_cycle_where_no_colour_is_read(void **state)
{
    const struct {
        pk_alpha_mode alpha;
        pk_antialias antialias;
    } cases[] = {{PK_ALPHA_CUTOUT, PK_ANTIALIAS_FULL},
                 {PK_ALPHA_OPAQUE, PK_ANTIALIAS_REDUCED},
                 {PK_ALPHA_OPAQUE, PK_ANTIALIAS_NONE}};
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        drawing one = draw_in_fog(*state, cases[i].alpha, cases[i].antialias, 1);
        drawing two = draw_in_fog(*state, cases[i].alpha, cases[i].antialias, 0.5f);
        assert_true(one.counts.pixels[0][0][PK_RDP_DEPTH_WRITTEN] > 5000);
        assert_true(two.counts.pixels[1][0][PK_RDP_DEPTH_WRITTEN] > 5000);
        for (uint32_t at = PK_PREVIEW_COLOR; at < PK_PREVIEW_COLOR + 2 * PIXELS; at += 2) {
            int first = pk_read16(one.memory.bytes + at), second = pk_read16(two.memory.bytes + at);
            assert_in_range((first >> 11) - (second >> 11), 0, 1);
            assert_in_range((first >> 6 & 31) - (second >> 6 & 31), 0, 1);
            assert_int_equal(first & 1, second & 1);
            assert_int_equal(one.memory.hidden_bits[at / 2], two.memory.hidden_bits[at / 2]);
        }
    }
}

/* As gbi.h has them: G_RM_PASS | G_RM_AA_ZB_XLU_SURF2, and G_RM_AA_ZB_XLU_SURF in both cycles. */
static void a_first_cycle_that_only_passes_is_left_out(void **state)
{
    (void)state;
    pk_n64_draw_state two = {.mode_high = PK_G_CYC_2CYCLE, .mode_low = 0x0C1849D8, .combiner = 2};
    assert_int_equal(pk_n64_in_fewest_cycles(two).mode_high, PK_G_CYC_2CYCLE);
    two.one_cycle_combiner = 1;
    pk_n64_draw_state one = pk_n64_in_fewest_cycles(two);
    assert_int_equal(one.mode_high, PK_G_CYC_1CYCLE);
    assert_int_equal(one.mode_low, 0x005049D8);
    assert_int_equal(one.combiner, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(fog_takes_one_cycle_where_no_colour_is_read),
                                       TEST(a_first_cycle_that_only_passes_is_left_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
