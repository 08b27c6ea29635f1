/* The manual is true to the program. The checks are the Python modules beside this file. */
#include "support/support.h"

static void assert_check_passes(pk_job *job, const char *check)
{
    command_result result =
        run_command(job, "python3 -B '%s' %s", source_path(job, "tests/manual/check.py"), check);
    print_message("%s", result.output);
    assert_command_succeeded(result);
}

static void every_link_leads_somewhere_and_every_page_is_listed(void **state)
{
    assert_check_passes(*state, "links");
}

static void the_reference_has_every_option_and_key_and_no_other(void **state)
{
    assert_check_passes(*state, "reference");
}

static void every_command_runs_and_every_snippet_compiles(void **state)
{
    assert_check_passes(*state, "examples");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_link_leads_somewhere_and_every_page_is_listed),
        TEST(the_reference_has_every_option_and_key_and_no_other),
        TEST(every_command_runs_and_every_snippet_compiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
