#include "support/support.h"

#include "target/c_source.h"

static void any_name_becomes_a_valid_identifier_of_its_own(void **state)
{
    pk_job *job = *state;
    static const char *const cases[][2] = {
        {"Material.001", "Material_001"},
        {"  left -- wing! ", "left_wing"},
        {"3d", "the_3d"},
        {"int", "the_int"},
        {"class", "the_class"},
        {"__LINE__", "LINE"},
        {"", "unnamed"},
        {"???", "unnamed_2"},
        {"caf\xC3\xA9", "cafC3A9"},
        {"wing_2", "wing_2"},
        {"wing", "wing"},
        {"wing", "wing_3"},
        {"WING", "WING_4"},
        {"wing 3", "wing_3_2"},
    };
    pk_c_names names = {.arena = &job->arena};
    for (size_t i = 0; i < PK_COUNT(cases); i++)
        assert_string_equal(pk_c_identifier(&names, cases[i][0]), cases[i][1]);
}

static void many_repeats_are_numbered_in_order(void **state)
{
    pk_job *job = *state;
    pk_c_names names = {.arena = &job->arena};
    for (int i = 1; i < 20000; i++)
        pk_c_identifier(&names, "part");
    assert_string_equal(pk_c_identifier(&names, "part"), "part_20000");
}

static void a_comment_stays_shut_and_numbers_come_back_from_a_compiler(void **state)
{
    pk_job *job = *state;
    const char *text = "a \"b\" \\ */ /* ?\?/\n\t7 caf\xC3\xA9 %s *";
    pk_writer out = {.arena = &job->arena};
    pk_put_text(&out, "#include <stdio.h>\n");
    pk_put_c_comment(&out, text);
    pk_put_c_static_array(&out, "bytes", (pk_bytes){(const uint8_t *)"\x00\xFE", 2}, 32);
    pk_put_text(&out, "int main(void) { printf(\"%ld %d %d %d %d\", (long)");
    pk_put_c_integer(&out, INT32_MIN);
    pk_put_text(&out, ", bytes[1], (int)__alignof__(bytes), 0.1f == ");
    pk_put_c_float(&out, 0.1f);
    pk_put_text(&out, ", 1e20f == ");
    pk_put_c_float(&out, 1e20f);
    pk_put_text(&out, "); }\n");
    write_scratch(job, "echo.c", pk_written(&out));
    command_result result = run_command(job, "cc -std=c99 -Wall -Werror echo.c -o echo && ./echo");
    assert_command_succeeded(result);
    assert_string_equal(result.output, "-2147483648 254 32 1 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(any_name_becomes_a_valid_identifier_of_its_own),
        TEST(many_repeats_are_numbered_in_order),
        TEST(a_comment_stays_shut_and_numbers_come_back_from_a_compiler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
