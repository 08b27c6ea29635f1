/* Each set of files that the manual tells a game to compile needs no other file of ours. */
#include "support/support.h"

static void assert_links_alone(pk_job *job, const char *target, const char *sources)
{
    command_result undefined =
        run_command(job,
                    "rm -f *.o; ln -sfn '%s' runtime && clang --target=%s -O2 -ffreestanding "
                    "-fno-pic -nostdlibinc "
                    "-Iruntime/gx/bare -c %s && ld.lld -r *.o -o linked && llvm-nm -u linked",
                    source_path(job, "runtime"), target, sources);
    assert_command_succeeded(undefined);
    if (strstr(undefined.output, " pk_"))
        fail_msg("%s needs:\n%s", sources, undefined.output);
}

static void the_gx_runtime_needs_only_libogc(void **state)
{
    assert_links_alone(*state, "powerpc-none-eabi", "runtime/gx/*.c");
}

static void the_n64_and_common_runtimes_link_as_the_manual_says(void **state)
{
    static const char *const sets[] = {
        "runtime/common/polykiln_animation.c",
        "runtime/common/polykiln_markers.c runtime/common/polykiln_collision.c",
        "runtime/common/polykiln_parts.c",
        "runtime/n64/polykiln_n64.c runtime/common/polykiln_animation.c",
        "runtime/n64/polykiln_n64_live.c runtime/common/polykiln_live.c",
    };
    for (size_t i = 0; i < PK_COUNT(sets); i++)
        assert_links_alone(*state, "mips-unknown-elf", sets[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_gx_runtime_needs_only_libogc),
        TEST(the_n64_and_common_runtimes_link_as_the_manual_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
