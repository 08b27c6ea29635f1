/* The same input gives the same bytes on any thread count and instruction set, in any working
 * folder and in any locale. */
#include "support/fonts.h"
#include "support/small_models.h"
#include "support/support.h"

/* Turkish has a decimal comma, and its 'I' is no capital 'i'. */
static void write_inputs(pk_job *job)
{
    static const char *const examples[] = {"vehicle.glb", "character.glb", "logo.glb",
                                           "game/lagoon.glb", "game/lagoon.json"};
    for (size_t i = 0; i < PK_COUNT(examples); i++)
        copy_example(job, examples[i], pk_format(&job->arena, "in/%s", pk_path_name(examples[i])));
    write_noise_png(job, "in/large.png", 300, 1);
    write_noise_png(job, "in/small.png", 32, 2);
    write_textured_obj(job, "in/flag", "large.png");
    write_scratch_text(
        job, "in/shape.svg",
        "<svg><path d='M0.5 0.5H9.25Q12.5 5 4.75 9.5Z'/><circle cx='2.5' r='1.5'/></svg>");
    assert_string_equal(run_command(job, "localedef -i tr_TR -f ISO-8859-9 ./tr &&"
                                         "LOCPATH=. LC_ALL=tr env printf %%.1f 1")
                            .output,
                        "1,0");
}

/* $IN is the inputs' folder, spelt differently each time. */
static void assert_always_the_same(pk_job *job, const char *const *commands, size_t count)
{
    write_inputs(job);
    for (size_t i = 0; i < count; i++) {
        command_result result = run_command(
            job,
            "set -e; top=$PWD; rm -rf a b c; mkdir -p a b/deeper c; run() { polykiln %s; };"
            "(cd a; export IN=../in POLYKILN_THREADS=1 POLYKILN_SIMD=baseline; run);"
            "(cd b/deeper; export IN=../../in POLYKILN_THREADS=3 POLYKILN_SIMD=avx2; run);"
            "(cd c; export IN=\"$top/in\" POLYKILN_THREADS=8 LOCPATH=\"$top\" LC_ALL=tr; run);"
            "ls a/out*; diff -rq a b/deeper >&2; diff -rq a c >&2",
            commands[i]);
        if (result.status != 0)
            fail_msg("%s: %s", commands[i], result.errors);
    }
}

static void every_form_of_a_model_is_repeatable(void **state)
{
    static const char *const commands[] = {
        "build $IN/vehicle.glb -t n64 --effort best --share-flat -o out.c",
        "build $IN/character.glb --microcode f3dex3 -o out.z64",
        "build $IN/character.glb $IN/flag.obj -o out%.t3dm",
        "build $IN/character.glb $IN/flag.obj -t WII --clip-files -o out%.c",
        "build $IN/lagoon.glb --settings $IN/lagoon.json -t n64 --collision -o out.bin",
        "build $IN/vehicle.glb -t n64 --lods 3 --strip-hidden -o out.bin",
        "build $IN/vehicle.glb -t gamecube --triangles 150 --parts -o out.bin",
        "build $IN/logo.glb $IN/shape.svg -t n64 --no-zbuffer --thickness 0.25 -o out%.bin",
        "build $IN/vehicle.glb -t wii --bake-light -o out.dol",
        "build $IN/character.glb -t gamecube -o out.dff",
        "build $IN/logo.glb -t snes -o out.s",
        "build $IN/shape.svg -o out.letter",
        "build --text 'Kiln 64' -o out.sfc",
        ("build --text GO --font " SERIF_FONT " -o out.asm"),
    };
    assert_always_the_same(*state, commands, PK_COUNT(commands));
}

static void every_texture_picture_and_report_is_repeatable(void **state)
{
    static const char *const commands[] = {
        "texture $IN/large.png -f cmpr --mips -o out.tpl",
        "texture $IN/large.png $IN/small.png -t wii -f c8 --dither -o out.c",
        "texture $IN/small.png -f CI4 -o out.sprite",
        "texture $IN/large.png -t n64 -f IA8 -o out.bin",
        "texture $IN/small.png -t wii --mips -o out.png",
        "render $IN/vehicle.glb $IN/flag.obj -t n64 --vi -o out%.png",
        "render $IN/lagoon.glb -t gamecube --show overdraw -o out.png",
        "render $IN/character.glb -t wii --frames 3 -o out.gif",
        "render --text A -t snes --frames 30 -o out.gif",
        "info $IN/logo.glb -t n64 -o out.html",
        "info $IN/flag.obj -t wii -o out.json",
        "info $IN/character.glb -t n64 -o out.txt",
        "info $IN/vehicle.glb -t gamecube --disassemble -o out.txt",
    };
    assert_always_the_same(*state, commands, PK_COUNT(commands));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_form_of_a_model_is_repeatable),
        TEST(every_texture_picture_and_report_is_repeatable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
