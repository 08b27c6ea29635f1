/* examples/superfx, built by its own makefile and run in bsnes-mercury. */
#include "superfx/stage.h"
#include "support/libretro.h"

/* As main.s places its letter. The console does not show a background's first line. */
enum { CENTRE_X = 128, CENTRE_Y = 111, ANGLE_X = 12, SCALE = 100, BOOT_FRAMES = 30 };

static bool shows(pk_job *job, pk_pixels picture, const pk_sfx_block *block, int angle_y)
{
    pk_sfx_stage stage = pk_sfx_set_stage(&job->arena, block);
    pk_sfx_bitmap bitmap = {SNES_WIDTH, SNES_HEIGHT,
                            PK_NEW(&job->arena, uint8_t, SNES_WIDTH * SNES_HEIGHT)};
    pk_sfx_draw(&bitmap,
                &(pk_sfx_object){stage.kind, block->bytes.data + stage.actors.items[0].model_offset,
                                 CENTRE_X, CENTRE_Y, ANGLE_X, (uint8_t)angle_y, SCALE});
    for (int i = 0; i < SNES_WIDTH * SNES_HEIGHT; i++) {
        pk_rgba seen = picture.rgba[i];
        if ((seen.r >> 3 | seen.g >> 3 << 5 | seen.b >> 3 << 10) !=
            block->palette.colors[bitmap.pixels[i]])
            return false;
    }
    return true;
}

static void the_letter_turns_a_step_in_each_frame(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(run_command(
        job, "make -C '%s' BUILD=\"$PWD\" && polykiln build --text K --size 128 -t snes -o k.bin",
        source_path(job, "examples/superfx")));
    pk_sfx_block block;
    assert_true(pk_sfx_read_block(job, read_file(job, scratch_path(job, "k.bin")).bytes, &block));

    snes_console *console = open_snes(job, read_file(job, scratch_path(job, "letter.sfc")).bytes);
    int frames = 0;
    do {
        assert_true(++frames < BOOT_FRAMES);
        run_snes_frame();
        assert_int_equal(console->picture.width, SNES_WIDTH);
    } while (!shows(job, console->picture, &block, 1));
    for (int angle_y = 2; angle_y < 80; angle_y++) {
        run_snes_frame();
        assert_true(shows(job, console->picture, &block, angle_y));
    }
    close_snes();
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(the_letter_turns_a_step_in_each_frame)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
