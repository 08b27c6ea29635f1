/* The software RDP against cen64's, byte for byte. */
#include "n64/format/decode.h"
#include "n64/render/recording.h"
#include "support/cen64.h"
#include "support/rdp_cases.h"

/* Draws the frame, and counts the pieces of `piece_bytes` in which cen64 had another result. */
static uint32_t count_differences(pk_job *job, const cen64_frame *drawn, uint32_t piece_bytes)
{
    pk_rdp_draw(job, &drawn->frame);
    assert_job_succeeded(job);
    const uint8_t *ours = drawn->frame.memory.bytes + drawn->result_address;
    uint32_t count = 0;
    for (uint32_t start = 0; start < drawn->result_bytes; start += piece_bytes)
        for (uint32_t at = start; at < start + piece_bytes; at += 2)
            if (pk_read16(ours + at) != pk_read16(drawn->result.data + at)) {
                if (count++ < 10)
                    print_error("piece %u, pixel %u: %04X, and cen64 has %04X\n",
                                start / piece_bytes, (at - start) / 2, pk_read16(ours + at),
                                pk_read16(drawn->result.data + at));
                break;
            }
    return count;
}

static void random_states_give_the_same_colour_and_depth(void **state)
{
    pk_job *job = *state;
    rdp_cases cases[] = {make_rdp_cases(&job->arena, 1, 600, 24),
                         make_rdp_cases(&job->arena, 2, 3, 300)};
    cen64_frame frames[PK_COUNT(cases)];
    for (uint32_t i = 0; i < PK_COUNT(cases); i++)
        frames[i] = (cen64_frame){cases[i].frame, cases[i].images_address,
                                  cases[i].case_bytes * cases[i].frame.run_count};
    draw_in_cen64(job, frames, PK_COUNT(frames));
    for (uint32_t i = 0; i < PK_COUNT(cases); i++)
        assert_int_equal(count_differences(job, &frames[i], cases[i].case_bytes), 0);
}

static cen64_frame record_model(pk_job *job, const corpus_model *model, const pk_view *view)
{
    assert_command_succeeded(
        run_command(job, "polykiln build '%s' -t n64 -o model.bin", shared_path(job, model->path)));
    pk_n64_block block;
    pk_n64_validate(job, read_file(job, scratch_path(job, "model.bin")).bytes, &block);
    assert_job_succeeded(job);
    pk_camera camera = pk_n64_camera(&block, view);
    pk_n64_recording recording = {.arena = &job->arena,
                                  .counts = PK_NEW(&job->arena, pk_rdp_counts, 1)};
    pk_n64_record(job, &block, &camera, &PK_DEFAULT_VIEW, &recording);
    assert_job_succeeded(job);
    return (cen64_frame){pk_n64_rdp_frame(&block, &recording), PK_PREVIEW_COLOR,
                         2 * PK_N64_IMAGE_BYTES};
}

static void every_corpus_model_gives_the_same_colour_and_depth(void **state)
{
    pk_job *job = *state;
    cen64_frame frames[CORPUS_MODEL_COUNT];
    for (int i = 0; i < CORPUS_MODEL_COUNT; i++) {
        pk_view view = {.yaw_degrees = 30 + 50.0f * i, .pitch_degrees = 20, .zoom = 1 + i % 2};
        frames[i] = record_model(job, &corpus_models[i], &view);
    }
    draw_in_cen64(job, frames, CORPUS_MODEL_COUNT);
    for (int i = 0; i < CORPUS_MODEL_COUNT; i++) {
        if (count_differences(job, &frames[i], PK_N64_IMAGE_BYTES))
            fail_msg("%s differs", corpus_models[i].name);
        assert_true(frames[i].frame.runs->counts->pixels_written > 1000);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(random_states_give_the_same_colour_and_depth),
                                       TEST(every_corpus_model_gives_the_same_colour_and_depth)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
