#include "support/support.h"

#include "base/index.h"
#include "base/json.h"
#include "base/maths.h"
#include "base/parallel.h"
#include "base/random.h"

#include <stdlib.h>

static void a_list_keeps_its_items_as_it_grows(void **state)
{
    pk_job *job = *state;
    PK_LIST(uint32_t) evens = {0}, odds = {0};
    for (uint32_t i = 0; i < 100000; i++) {
        PK_PUSH(&job->arena, &evens, 2 * i);
        PK_PUSH(&job->arena, &odds, 2 * i + 1);
    }
    for (uint32_t i = 0; i < 100000; i++)
        assert_true(evens.items[i] == 2 * i && odds.items[i] == 2 * i + 1);
}

static void reading_past_the_end_gives_zeros_and_sticks(void **state)
{
    (void)state;
    pk_reader in = {.bytes = {(const uint8_t[]){0x12, 0x34, 0x56, 0x78, 0x9A}, 5}};
    assert_int_equal(pk_get16(&in), 0x1234);
    assert_int_equal(pk_get16_le(&in), 0x7856);
    assert_int_equal(pk_get32(&in), 0);
    assert_int_equal(pk_get8(&in), 0);
    assert_true(in.overrun);
}

static void names_lose_control_characters_and_stray_bytes(void **state)
{
    pk_job *job = *state;
    static const char name[] = "\xC3\x89p\xE9 \x1B[2J\n\xE5\x89\xA3\xED\xA0\x80\xE5\x89";
    assert_string_equal(pk_printable(&job->arena, name, sizeof name - 1),
                        "\xC3\x89p? ?[2J?\xE5\x89\xA3?????");
}

static void a_star_matches_any_text(void **state)
{
    (void)state;
    assert_true(pk_matches_pattern("*", ""));
    assert_true(pk_matches_pattern("a*b*c", "aXbYbZc"));
    assert_true(pk_matches_pattern("wall[1]?", "wall[1]?"));
    assert_false(pk_matches_pattern("a*b", "aXbY"));
    assert_false(pk_matches_pattern("ab", "a"));
}

static int compare_keys(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void sorting_agrees_with_the_c_library(void **state)
{
    pk_job *job = *state;
    pk_random random = {1};
    for (size_t count = 1; count < 5000; count += count / 2 + 1) {
        uint64_t mask = pk_random_bits(&random) & ~(0xFFull << 8 * (count % 8));
        uint64_t *keys = PK_NEW(&job->arena, uint64_t, count);
        for (size_t i = 0; i < count; i++)
            keys[i] = pk_random_bits(&random) & mask;
        uint64_t *expected = PK_COPY(&job->arena, keys, count);
        qsort(expected, count, sizeof *expected, compare_keys);
        pk_sort_keys(&job->arena, keys, count);
        assert_memory_equal(keys, expected, count * sizeof *keys);
    }
}

static void welding_keeps_the_first_of_equal_records(void **state)
{
    pk_job *job = *state;
    uint32_t records[][2] = {{7, 1}, {7, 2}, {7, 1}, {3, 3}, {7, 2}}, numbers[5];
    assert_int_equal(pk_weld(&job->arena, records, 5, sizeof *records, numbers), 3);
    assert_memory_equal(numbers, ((uint32_t[]){0, 1, 0, 2, 1}), sizeof numbers);
    assert_memory_equal(records, ((uint32_t[]){7, 1, 7, 2, 3, 3}), 3 * sizeof *records);

    pk_groups groups = pk_group_by(&job->arena, numbers, 5, 4);
    assert_memory_equal(groups.first, ((uint32_t[]){0, 2, 4, 5, 5}), 5 * sizeof(uint32_t));
    assert_memory_equal(groups.members, ((uint32_t[]){0, 2, 1, 4, 3}), sizeof numbers);
}

static void a_matrix_survives_decomposing_and_inverting(void **state)
{
    (void)state;
    pk_random random = {2};
    for (int trial = 0; trial < 200; trial++) {
        float n[10];
        for (int i = 0; i < 10; i++)
            n[i] = pk_random_between(&random, 0.3f, 2) * (pk_random_below(&random, 2) ? -1 : 1);
        float length = sqrtf(n[3] * n[3] + n[4] * n[4] + n[5] * n[5] + n[6] * n[6]);
        pk_transform parts = {{n[0], n[1], n[2]},
                              {n[3] / length, n[4] / length, n[5] / length, n[6] / length},
                              {n[7], n[8], n[9]}};
        pk_mat4 matrix = pk_compose(&parts), inverse;
        parts = pk_decompose(&matrix);
        pk_mat4 again = pk_compose(&parts);
        assert_true(pk_invert(&matrix, &inverse));
        pk_mat4 product = pk_multiply(&again, &inverse);
        for (int i = 0; i < 16; i++)
            assert_near(product.m[i], i % 5 == 0, 1e-4);
    }
}

static void note_and_fail(pk_job *job, void *context, uint32_t index)
{
    (void)context;
    pk_note(job, "%u", index);
    if (index >= 3)
        pk_fail(job, "task %u", index);
}

static void messages_of_tasks_come_in_order_on_any_thread_count(void **state)
{
    pk_job *job = *state;
    for (job->thread_count = 1; job->thread_count <= 4; job->thread_count++) {
        job->notes.count = 0;
        assert_false(pk_parallel_for(job, 6, note_and_fail, NULL));
        assert_string_equal(notes_of(job), "0\n1\n2\n3\n");
        assert_failed_with(job, "task 3");
    }
}

static void a_failed_write_leaves_every_older_file(void **state)
{
    pk_job *job = *state;
    pk_bytes newer = {(const uint8_t *)"newer", 5};
    pk_file files[] = {{write_scratch_text(job, "first", "older"), newer},
                       {scratch_path(job, "missing/second"), newer}};
    assert_false(pk_write_files(job, files, 2));
    assert_failed_with(job, "missing/second");
    assert_string_equal(run_command(job, "cat first; ls -A").output, "older.errors\nfirst\n");
}

static void a_process_is_ended_at_its_time_limit(void **state)
{
    pk_job *job = *state;
    pk_process process;
    assert_true(
        pk_run_process(job, &job->arena, (const char *[]){"/bin/sleep", "60", NULL}, 1, &process));
    assert_true(process.timed_out && !process.exited);
}

static void a_report_prints_as_text_and_as_json(void **state)
{
    pk_job *job = *state;
    pk_tree *report = pk_make_tree(&job->arena);
    pk_add_integer(report, "load_commands", 12);
    pk_tree *row = pk_add_map(pk_add_list(report, "materials"), NULL);
    pk_add_text(row, "name", "\xC3\xA9\"");
    pk_add_integer(row, "tmem_bytes", 64);

    pk_writer text = {.arena = &job->arena}, json = {.arena = &job->arena};
    pk_print_tree(&text, report);
    assert_string_equal(pk_written_text(&text), "load commands  12\n\nmaterials\n"
                                                "         tmem\n"
                                                "  name  bytes\n"
                                                "  \xC3\xA9\"       64\n");
    pk_print_json(&json, report);
    assert_contains(pk_written_text(&json),
                    "\"name\": \"\xC3\xA9\\\"\",\n      \"tmem_bytes\": 64\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_list_keeps_its_items_as_it_grows),
        TEST(reading_past_the_end_gives_zeros_and_sticks),
        TEST(names_lose_control_characters_and_stray_bytes),
        TEST(a_star_matches_any_text),
        TEST(sorting_agrees_with_the_c_library),
        TEST(welding_keeps_the_first_of_equal_records),
        TEST(a_matrix_survives_decomposing_and_inverting),
        TEST(messages_of_tasks_come_in_order_on_any_thread_count),
        TEST(a_failed_write_leaves_every_older_file),
        TEST(a_process_is_ended_at_its_time_limit),
        TEST(a_report_prints_as_text_and_as_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
