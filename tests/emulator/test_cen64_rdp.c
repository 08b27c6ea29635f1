/* The software RDP against cen64's, byte for byte. */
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
            if (pk_load16(ours + at) != pk_load16(drawn->result.data + at)) {
                if (count++ < 10)
                    print_error("piece %u, pixel %u: %04X, and cen64 has %04X\n",
                                start / piece_bytes, (at - start) / 2, pk_load16(ours + at),
                                pk_load16(drawn->result.data + at));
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

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(random_states_give_the_same_colour_and_depth)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
