/* The viewer under Xvfb. What it shows is compared with what `render` writes. */
#include "support/pictures.h"

/* The picture's part of the window, at its first size. */
enum { AREA_WIDTH = 640, AREA_HEIGHT = 560 };

#define PYRAMID(apex)                                                                      \
    "mtllib m.mtl\nusemtl stone\nv -1 -1 1\nv 1 -1 1\nv 1 -1 -1\nv -1 -1 -1\nv " apex "\n" \
    "vt 0 0\nvt 1 0\nvt 0.5 1\nf 1/1 2/2 5/3\nf 2/1 3/2 5/3\nf 3/1 4/2 5/3\nf 4/1 1/2 5/3\n"

static void write_model(pk_job *job)
{
    write_scratch_text(job, "m.obj", PYRAMID("0 1 0"));
    write_scratch_text(job, "leaning.obj", PYRAMID("1 2 0"));
    write_scratch_text(job, "m.mtl", "newmtl stone\nKd 1 1 1\nmap_Kd art/stone.png\n");
    write_picture(job, "stone.png", noisy_picture(job, 8, 8, 1));
    write_picture(job, "other.png", noisy_picture(job, 8, 8, 2));
}

/* The steps may use the functions of viewer_session.sh. */
static command_result run_session(pk_job *job, const char *arguments, const char *steps)
{
    write_scratch_text(job, "steps", steps);
    command_result result =
        run_command(job, "bash '%s' \"$(cat steps)\" %s",
                    source_path(job, "tests/emulator/viewer_session.sh"), arguments);
    assert_command_succeeded(result);
    return result;
}

/* An XWD file has a header, a colour table, and then rows of blue, green, red and a spare byte. */
static pk_rgba screen_pixel(pk_bytes dump, int x, int y)
{
    enum { ROW_BYTES_AT = 48, COLOR_COUNT_AT = 76, COLOR_BYTES = 12 };
    const uint8_t *at = dump.data + pk_read32(dump.data) +
                        COLOR_BYTES * pk_read32(dump.data + COLOR_COUNT_AT) +
                        y * pk_read32(dump.data + ROW_BYTES_AT) + 4 * x;
    return (pk_rgba){at[2], at[1], at[0], 255};
}

static pk_bytes read_shot(pk_job *job, const char *name)
{
    return read_file(job, scratch_path(job, pk_format(&job->arena, "%s.xwd", name))).bytes;
}

/* The shot NAME.xwd has NAME.png in the middle of an area, enlarged. */
static void assert_shown_in(pk_job *job, const char *name, int width, int height, int scale)
{
    pk_bytes dump = read_shot(job, name);
    pk_pixels wanted = read_picture(job, scratch_path(job, pk_format(&job->arena, "%s.png", name)));
    int left = (width - scale * wanted.width) / 2, top = (height - scale * wanted.height) / 2;
    for (int y = 0; y < scale * wanted.height * 9 / 10; y++) /* an error may cover the rest */
        for (int x = 0; x < scale * wanted.width; x++)
            if (pk_pack_rgba(screen_pixel(dump, left + x, top + y)) !=
                pk_pack_rgba(wanted.rgba[y / scale * wanted.width + x / scale]))
                fail_msg("'%s' differs at %d, %d", name, x, y);
}

static void assert_shown(pk_job *job, const char *name, int scale)
{
    assert_shown_in(job, name, AREA_WIDTH, AREA_HEIGHT, scale);
}

static bool shows_error(pk_job *job, const char *name)
{
    pk_rgba corner = screen_pixel(read_shot(job, name), 2, AREA_HEIGHT - 2);
    return corner.r > 2 * corner.b;
}

static void it_follows_saves_and_outlives_broken_ones(void **state)
{
    pk_job *job = *state;
    write_model(job);
    write_scratch_text(job, "s.json", "{}");
    assert_command_succeeded(run_command(job, "mv stone.png first.png"));
    command_result result = run_session(
        job, "m.obj -t n64 --settings s.json",
        "both() { built; shot $1; polykiln render m.obj -t n64 --settings s.json -q -o $1.png; }\n"
        "mkdir new; cp first.png new/stone.png; sleep 0.1; mv new art\n"
        "both appeared\n"
        "cat other.png >art/stone.png; both repainted\n"
        "cp leaning.obj m.tmp; mv m.obj m.old; mv m.tmp m.obj; both renamed\n"
        "echo '{' >s.json; built; shot broken; cp renamed.png broken.png\n"
        "echo '{\"origin\": \"base\", \"up\": \"z\"}' >s.json; both mended\n"
        "{ head -c 40 m.old; sleep 0.3; tail -c +41 m.old; } >m.obj; both slow\n"
        "echo $builds $(grep -c error log)\n");
    static const char *const shots[] = {"appeared", "repainted", "renamed",
                                        "broken",   "mended",    "slow"};
    for (size_t i = 0; i < PK_COUNT(shots); i++) {
        assert_shown(job, shots[i], 2);
        assert_int_equal(shows_error(job, shots[i]), strcmp(shots[i], "broken") == 0);
    }
    assert_contains(result.errors, "cannot find the texture");
    assert_string_equal(result.output, "7 2\n");
}

/* A save after each gesture tells when the window has caught up. */
static void the_mouse_and_the_keys_change_the_view(void **state)
{
    pk_job *job = *state;
    write_model(job);
    run_session(
        job, "m.obj",
        "both() { built; shot $1; polykiln render m.obj -q ${*:2} -o $1.png; }\n"
        "xdotool mousedown 1 mousemove 340 220 mouseup 1 click 4; touch m.obj\n"
        "both dragged -t n64 --yaw 50 --pitch 30 --zoom 1.125\n"
        "xdotool key r v; touch m.obj; both wires -t n64 --show wireframe\n"
        "xdotool key v v v v; touch m.obj; both markers -t n64 --show markers\n"
        "xdotool key v 2; both gamecube -t gamecube\n"
        "xdotool key 4; both snes -t snes\n"
        "xdotool windowsize $window 1272 780; sleep 0.3; touch m.obj; both large -t snes\n");
    assert_shown(job, "dragged", 2);
    assert_shown(job, "wires", 2);
    assert_shown(job, "markers", 2);
    assert_shown(job, "gamecube", 1);
    assert_shown(job, "snes", 2);
    assert_shown_in(job, "large", 1000, 780, 3);
}

static void a_compiled_file_is_followed_at_no_cost_while_idle_and_with_no_growth(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(run_command(job, "polykiln build --text A -t snes -o m.bin"));
    command_result result =
        run_session(job, "m.bin",
                    "save() { for _ in $(seq $1); do touch m.bin; built; done; sleep 0.3; }\n"
                    "polykiln build --text B -t snes -o m.bin; built\n"
                    "save 5; before=$(resident_kilobytes); save 40; after=$(resident_kilobytes)\n"
                    "shot rebuilt; polykiln render m.bin -o rebuilt.png\n"
                    "ticks=$(cpu_ticks); sleep 1\n"
                    "echo $((after - before < 4096)) $(($(cpu_ticks) - ticks < 2))\n");
    assert_shown(job, "rebuilt", 2);
    assert_string_equal(result.output, "1 1\n");
}

static void without_a_display_or_a_viewer_it_points_to_render(void **state)
{
    pk_job *job = *state;
    write_model(job);
    static const struct {
        int status;
        const char *command, *message;
    } cases[] = {
        {1, "env -u DISPLAY -u WAYLAND_DISPLAY -u XDG_RUNTIME_DIR polykiln view m.obj",
         "no display to open a window on; 'polykiln render'"},
        {1, "cp \"$(command -v polykiln)\" alone && ./alone view m.obj", "needs SDL2"},
        {1, "polykiln view none.obj", "none.obj: cannot read the file"},
        {2, "polykiln view m.obj -t n46", "there is no target"},
        {2, "polykiln view", "no input file"},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        command_result result = run_command(job, "%s", cases[i].command);
        assert_contains(result.errors, cases[i].message);
        assert_int_equal(result.status, cases[i].status);
    }
}

/* `moves N` watches for N tenths of a second, or until the picture changes. */
static void clips_play_pause_and_take_turns(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(run_command(job, "polykiln build '%s' -t n64 -q -o m.bin",
                                         source_path(job, "examples/character.glb")));
    command_result result =
        run_session(job, "m.bin",
                    "press() { xdotool key $*; touch m.bin; built; }\n"
                    "moves() { shot a; for _ in $(seq $1); do sleep 0.1; shot b;"
                    " cmp -s a.xwd b.xwd || { echo moves; return; }; done; echo still; }\n"
                    "both() { shot $1; polykiln render m.bin -q ${*:2} -o $1.png; }\n"
                    "moves 200; press p c; sleep 0.3; moves 3; both walk --clip walk\n"
                    "press c; both jump --clip jump\n"
                    "press c; both rest\n"
                    "press c p; moves 200\n");
    assert_string_equal(result.output, "moves\nstill\nmoves\n");
    assert_shown(job, "walk", 2);
    assert_shown(job, "jump", 2);
    assert_shown(job, "rest", 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_follows_saves_and_outlives_broken_ones),
        TEST(the_mouse_and_the_keys_change_the_view),
        TEST(a_compiled_file_is_followed_at_no_cost_while_idle_and_with_no_growth),
        TEST(without_a_display_or_a_viewer_it_points_to_render),
        TEST(clips_play_pause_and_take_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
