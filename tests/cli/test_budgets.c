#include "support/support.h"

#include <stdlib.h>
#include <string.h>

/* The first number after `label`. */
static double number_after(const char *text, const char *label)
{
    assert_contains(text, label);
    return strtod(strstr(text, label) + strlen(label), NULL);
}

static const char *report_on(pk_job *job, const char *model, const char *options)
{
    const char *path = shared_path(job, pk_format(&job->arena, "corpus/models/%s", model));
    command_result result = run_command(
        job, "polykiln build '%s' --effort fast %s -o a.bin && polykiln info --json a.bin", path,
        options);
    assert_command_succeeded(result);
    return result.output;
}

static void the_triangles_drawn_nearly_fill_the_budget(void **state)
{
    pk_job *job = *state;
    const char *knight = report_on(job, "knight/Knight.glb", "-t n64 --clips Idle --triangles 300");
    assert_in_range(number_after(knight, "\"triangles\":"), 270, 300);
    const char *cake = report_on(job, "cake/cakeBirthday.glb", "-t wii --triangles 100");
    assert_in_range(number_after(cake, "\"triangles\":"), 90, 100);
    const char *cow = report_on(job, "spot/spot.obj", "-t snes --triangles 120");
    assert_in_range(number_after(cow, "\"faces\":"), 108, 120);
}

static void the_scale_and_the_bounds_stay_those_of_the_whole_model(void **state)
{
    enum { SCALE_AND_BOUNDS = 0x14, THEIR_BYTES = 28 };
    pk_job *job = *state;
    const char *const targets[] = {"n64", "gamecube", "snes"};
    for (size_t i = 0; i < PK_COUNT(targets); i++) {
        pk_bytes blocks[2];
        for (int k = 0; k < 2; k++) {
            report_on(job, "fox/Fox.glb",
                      pk_format(&job->arena, "-t %s %s", targets[i], k ? "--triangles 12" : ""));
            blocks[k] = read_file(job, scratch_path(job, "a.bin")).bytes;
        }
        assert_memory_equal(blocks[0].data + SCALE_AND_BOUNDS, blocks[1].data + SCALE_AND_BOUNDS,
                            THEIR_BYTES);
    }
}

static void a_time_that_pixels_fill_is_not_met_by_destroying_the_model(void **state)
{
    pk_job *job = *state;
    const char *model = "cake/cakeBirthday.glb";
    command_result refused =
        run_command(job, "polykiln build '%s' -t n64 --effort fast --budget 1.1 -o a.bin",
                    shared_path(job, "corpus/models/cake/cakeBirthday.glb"));
    assert_int_equal(refused.status, 1);
    double least = number_after(refused.errors, "the least that can is ");
    const char *met = report_on(job, model, pk_format(&job->arena, "-t n64 --budget %g", least));
    assert_true(number_after(met, "\"triangles\":") >= 28);
    assert_true(number_after(met, "\"worst_ms\":") <= least);
}

static void a_budget_above_the_count_changes_nothing(void **state)
{
    pk_job *job = *state;
    const char *path = shared_path(job, "corpus/models/cake/cakeBirthday.glb");
    assert_command_succeeded(
        run_command(job,
                    "polykiln build '%s' -t n64 -o a.bin && polykiln build '%s' -t n64 -o b.bin "
                    "--triangles 5000 --budget 1000 --max-bytes 1000000 && cmp a.bin b.bin",
                    path, path));
}

static void a_frame_time_is_met_and_mostly_used(void **state)
{
    pk_job *job = *state;
    const char *model = "cake/cakeBirthday.glb";
    double budget = 0.7 * number_after(report_on(job, model, "-t n64"), "\"worst_ms\":");
    const char *options = pk_format(&job->arena, "-t n64 --budget %f", budget);
    double share = number_after(report_on(job, model, options), "\"worst_ms\":") / budget;
    assert_true(share > 0.8 && share <= 1);
}

static void a_size_that_cannot_be_met_gives_one_that_can(void **state)
{
    pk_job *job = *state;
    const char *path = shared_path(job, "corpus/models/cake/cakeBirthday.glb");
    command_result refused =
        run_command(job, "polykiln build '%s' -t wii --max-bytes 9 -o a.bin", path);
    assert_int_equal(refused.status, 1);
    double least = number_after(refused.errors, "the least that can is ");
    command_result met =
        run_command(job, "polykiln build '%s' -t wii --max-bytes %.0f -o a.bin", path, least);
    assert_command_succeeded(met);
    assert_contains(met.errors, "of its 1332 triangles");
    assert_true((double)read_file(job, scratch_path(job, "a.bin")).bytes.size <= least);
}

static void a_size_shrinks_textures_too(void **state)
{
    pk_job *job = *state;
    const char *report = report_on(job, "fox/Fox.glb", "-t wii --static --max-bytes 12000");
    assert_in_range(read_file(job, scratch_path(job, "a.bin")).bytes.size, 6000, 12000);
    assert_true(number_after(report, "\"triangles\":") > 200);
}

static void a_tiny3d_model_is_measured_before_its_sprites_are_written(void **state)
{
    pk_job *job = *state;
    command_result result = run_command(job,
                                        "polykiln build '%s' --static --effort fast --triangles "
                                        "200 -o a.t3dm && polykiln info --json a.t3dm",
                                        shared_path(job, "corpus/models/fox/Fox.glb"));
    assert_command_succeeded(result);
    assert_in_range(number_after(result.output, "\"triangles\":"), 180, 200);

    result = run_command(
        job,
        "polykiln build '%s' --effort fast --budget 3 -o b.t3dm && polykiln info --json b.t3dm",
        shared_path(job, "corpus/models/cake/cakeBirthday.glb"));
    assert_command_succeeded(result);
    assert_near(number_after(result.output, "\"worst_ms\":"), 2.8, 0.2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_triangles_drawn_nearly_fill_the_budget),
        TEST(the_scale_and_the_bounds_stay_those_of_the_whole_model),
        TEST(a_time_that_pixels_fill_is_not_met_by_destroying_the_model),
        TEST(a_budget_above_the_count_changes_nothing),
        TEST(a_frame_time_is_met_and_mostly_used),
        TEST(a_size_that_cannot_be_met_gives_one_that_can),
        TEST(a_size_shrinks_textures_too),
        TEST(a_tiny3d_model_is_measured_before_its_sprites_are_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
