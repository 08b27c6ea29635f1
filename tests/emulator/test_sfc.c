/* The demo ROM as a user builds it. Every frame must be one whole picture that the host draws too.
 */
#include "import/image.h"
#include "superfx/stage.h"
#include "support/fonts.h"
#include "support/libretro.h"

enum { TOP_ROW = 16, BOOT_FRAMES = 60, LONGEST_PERIOD = 12 };

typedef struct pose {
    int angle_x, angle_y, scale;
} pose;

typedef struct demo {
    pk_bytes rom;
    pk_sfx_block block;
    pk_sfx_stage stage;
    pk_sfx_bitmap bitmap;
    snes_console *console;
    pose shown, motion; /* the motion is for each frame */
} demo;

static demo build_demo(pk_job *job, const char *source)
{
    assert_command_succeeded(run_command(
        job, "polykiln build %s -o t.sfc && polykiln build %s -t snes -o t.bin", source, source));
    demo made = {.rom = read_file(job, scratch_path(job, "t.sfc")).bytes};
    assert_true(
        pk_sfx_read_block(job, read_file(job, scratch_path(job, "t.bin")).bytes, &made.block));
    made.stage = pk_sfx_set_stage(&job->arena, &made.block);
    made.bitmap = (pk_sfx_bitmap){PK_STAGE_WIDTH, PK_STAGE_HEIGHT,
                                  PK_NEW(&job->arena, uint8_t, PK_STAGE_WIDTH * PK_STAGE_HEIGHT)};
    made.shown = (pose){made.stage.angle_x, made.stage.angle_y, made.stage.scale};
    made.motion = (pose){made.stage.spin_x, made.stage.spin_y};
    return made;
}

static pose advance(pose from, pose motion, int steps)
{
    return (pose){from.angle_x + steps * motion.angle_x, from.angle_y + steps * motion.angle_y,
                  pk_clamp(from.scale + steps * motion.scale, 1, PK_SFX_MAX_SCALE)};
}

/* The picture may be a multiple of the console's size. */
static bool shows(demo *run, pk_pixels picture, pose at)
{
    memset(run->bitmap.pixels, 0, PK_STAGE_WIDTH * PK_STAGE_HEIGHT);
    for (uint32_t i = 0; i < run->stage.actors.count; i++) {
        pk_sfx_actor actor = run->stage.actors.items[i];
        pk_sfx_draw(&run->bitmap,
                    &(pk_sfx_object){run->stage.kind, run->block.bytes.data + actor.model_offset,
                                     PK_STAGE_WIDTH / 2 + (actor.x * at.scale >> 8),
                                     PK_STAGE_HEIGHT / 2 + (actor.y * at.scale >> 8),
                                     (uint8_t)at.angle_x, (uint8_t)at.angle_y, at.scale});
    }
    for (int y = 0; y < SNES_HEIGHT; y++) {
        const pk_rgba *row = picture.rgba + y * picture.height / SNES_HEIGHT * picture.width;
        const bool is_blank = y < TOP_ROW || y >= TOP_ROW + PK_STAGE_HEIGHT;
        for (int x = 0; x < SNES_WIDTH; x++) {
            pk_rgba seen = row[x * picture.width / SNES_WIDTH];
            int index = is_blank ? 0 : run->bitmap.pixels[(y - TOP_ROW) * PK_STAGE_WIDTH + x];
            if ((seen.r >> 3 | seen.g >> 3 << 5 | seen.b >> 3 << 10) !=
                (is_blank ? 0 : run->block.palette.colors[index]))
                return false;
        }
    }
    return true;
}

static void boot(pk_job *job, demo *run)
{
    run->console = open_snes(job, run->rom);
    for (int frame = 0; !shows(run, run->console->picture, run->shown); frame++) {
        assert_true(frame < BOOT_FRAMES);
        run_snes_frame();
    }
}

static bool catch_up(demo *run, pose motion)
{
    for (int steps = 1; steps <= LONGEST_PERIOD; steps++) {
        if (shows(run, run->console->picture, advance(run->shown, motion, steps))) {
            run->shown = advance(run->shown, motion, steps);
            run->motion = motion;
            return true;
        }
    }
    return false;
}

/* Runs frames, during which the old motion gives way to `motion`. Returns how many were new. */
static int follow(demo *run, int frame_count, pose motion)
{
    int changes = 0;
    for (int frame = 0; frame < frame_count; frame++) {
        run_snes_frame();
        if (shows(run, run->console->picture, run->shown))
            continue;
        if (!catch_up(run, run->motion) && !catch_up(run, motion))
            fail_msg("frame %d is no picture that could follow the one before", frame);
        changes++;
    }
    return changes;
}

static int count_pictures(pk_job *job, const char *name, const char *source, int frame_count)
{
    demo run = build_demo(job, source);
    boot(job, &run);
    int changes = follow(&run, frame_count, run.motion);
    print_message("%s: scale %d, %d pictures in %d frames\n", name, run.stage.scale, changes,
                  frame_count);
    /* Whatever the rate, it turns one step for each frame. */
    assert_in_range(run.shown.angle_y, frame_count - 2 * LONGEST_PERIOD, frame_count);
    close_snes();
    return changes;
}

static void pause_changes_on_every_frame(void **state)
{
    pk_job *job = *state;
    assert_int_equal(count_pictures(job, "PAUSE, built in", "--text PAUSE", 120), 120);
    assert_int_equal(count_pictures(job, "PAUSE, serif", "--text PAUSE --font " SERIF_FONT, 120),
                     120);
    assert_int_equal(count_pictures(job, "PAUSE, bold", "--text PAUSE --font " BOLD_FONT, 120),
                     120);
}

static void longer_texts_are_shown_whole(void **state)
{
    pk_job *job = *state;
    assert_true(count_pictures(job, "GAME OVER", "--text 'GAME OVER' --font " SANS_FONT, 60) >= 30);
    assert_true(count_pictures(job, "three lines", "--text 'SUPER\nFX\nKILN'", 60) >= 12);
}

static void a_drawing_and_a_mesh_turn(void **state)
{
    pk_job *job = *state;
    write_scratch_text(
        job, "flag.svg",
        "<svg xmlns='http://www.w3.org/2000/svg'>"
        "<path fill='red' d='M1 0L9 3 1 6z'/><path fill='tan' d='M0 0H1V9H0z'/></svg>");
    assert_true(count_pictures(job, "a drawing", "flag.svg", 40) >= 20);
    const char *logo =
        pk_format(&job->arena, "'%s' --origin centre", source_path(job, "examples/logo.glb"));
    assert_true(count_pictures(job, "logo.glb", logo, 60) >= 10);
}

/* Holds the buttons, lets go, and returns how the pose changed. */
static pose hold(demo *run, unsigned buttons, int frame_count, pose motion)
{
    pose before = run->shown;
    run->console->buttons = buttons;
    follow(run, frame_count, motion);
    run->console->buttons = 0;
    follow(run, 8, motion);
    return (pose){run->shown.angle_x - before.angle_x, run->shown.angle_y - before.angle_y,
                  run->shown.scale - before.scale};
}

static void the_pad_turns_and_zooms(void **state)
{
    pk_job *job = *state;
    demo run = build_demo(job, "--text FX!!");
    boot(job, &run);
    follow(&run, 10, run.motion);
    hold(&run, PAD_RIGHT, 4, (pose){0, 1});
    assert_int_equal(follow(&run, 5, run.motion), 0);

    assert_near(hold(&run, PAD_B, 20, (pose){.scale = -1}).scale, -15, 6);
    assert_near(hold(&run, PAD_LEFT, 10, (pose){0, -1}).angle_y, -10, 2);
    assert_near(hold(&run, PAD_UP, 10, (pose){1, 0}).angle_x, 10, 2);
    assert_near(hold(&run, PAD_DOWN, 6, (pose){-1, 0}).angle_x, -6, 2);
    hold(&run, PAD_A, 100, (pose){.scale = 1});
    assert_int_equal(run.shown.scale, PK_SFX_MAX_SCALE);

    run.console->buttons = PAD_START;
    for (int frame = 0; frame < 8; frame++)
        run_snes_frame();
    run.shown = (pose){0, 0, PK_SFX_MAX_SCALE};
    run.console->buttons = 0;
    assert_true(follow(&run, 12, (pose){1, 1}) > 2);
    close_snes();
}

static void the_header_is_a_super_fx_cartridges_and_its_checksum_is_right(void **state)
{
    pk_bytes rom = build_demo(*state, "--text A").rom;
    assert_int_equal(rom.size, 1024 << rom.data[0x7FD7]);
    assert_memory_equal(rom.data + 0x7FC0, "t                    \x20\x14", 23);
    unsigned sum = 0;
    for (size_t i = 0; i < rom.size; i++)
        sum += rom.data[i];
    pk_reader header = {rom, 0x7FDC};
    assert_int_equal(pk_get16_le(&header), ~sum & 0xFFFF);
    assert_int_equal(pk_get16_le(&header), sum & 0xFFFF);
}

/* The last whole frame of a movie, which may be cut short; empty if it ends during the boot. */
static pk_bytes last_frame(pk_bytes movie)
{
    size_t starts[2] = {0}, count = 0;
    for (size_t i = 0; i + 4 <= movie.size; i++) {
        if (memcmp(movie.data + i, "\x89PNG", 4) == 0) {
            starts[0] = starts[1];
            starts[1] = i;
            count++;
        }
    }
    return (pk_bytes){movie.data + starts[0], count > BOOT_FRAMES ? starts[1] - starts[0] : 0};
}

/* Mednafen cannot stop after a count of frames, so a slow machine gets more time. */
static pk_pixels run_in_mednafen(pk_job *job)
{
    pk_bytes png = {0};
    for (int seconds = 2; !png.size; seconds *= 2) {
        assert_true(seconds <= 64);
        run_command(job,
                    "rm -f t.mov; MEDNAFEN_HOME=. SDL_VIDEODRIVER=dummy timeout -k 5 %d mednafen "
                    "-force_module snes_faust -sound 0 -video.driver softfb -qtrecord t.mov "
                    "-qtrecord.vcodec png -qtrecord.w_double_threshold 0 "
                    "-qtrecord.h_double_threshold 0 t.sfc; touch t.mov",
                    seconds);
        png = last_frame(read_file(job, scratch_path(job, "t.mov")).bytes);
    }
    pk_pixels frame;
    assert_true(pk_decode_image(job, "frame", png, &frame));
    return frame;
}

static void mednafen_shows_the_same(void **state)
{
    pk_job *job = *state;
    demo run = build_demo(job, "--text 'GAME OVER' --font " SANS_FONT);
    pk_pixels frame = run_in_mednafen(job);
    for (int steps = 0; !shows(&run, frame, advance(run.shown, run.motion, steps)); steps++)
        assert_true(steps < 256);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_header_is_a_super_fx_cartridges_and_its_checksum_is_right),
        TEST(pause_changes_on_every_frame),
        TEST(longer_texts_are_shown_whole),
        TEST(a_drawing_and_a_mesh_turn),
        TEST(the_pad_turns_and_zooms),
        TEST(mednafen_shows_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
