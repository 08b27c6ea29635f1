/* Boots the vehicle example's .dol in Dolphin, works the pad, and looks at the television. What the
 * pictures must hold follows from the model (examples/make_models.py): an ivory hull with a scarlet
 * nose along +Z, and behind it a flame of six translucent sheets, narrower than the hull. */
#include "support/dolphin.h"
#include "support/pictures.h"

#include <stdlib.h>

/* What the script stops at. Each is one change from the one before. */
enum still {
    OBLIQUE,
    OBLIQUE_MATT,
    OBLIQUE_UNLIT,
    OBLIQUE_BARE,
    FRONT_UNLIT,
    SIDE_MATT,
    SIDE,
    SIDE_FARTHER,
    STILL_COUNT,
};

enum { STILL_FIELDS = 3, TILT = 100 };

/* A .dol has no region, so Dolphin would go by the machine's locale. */
static const char ntsc_settings[] = "-C Dolphin.Core.FallbackRegion=1";
static const char pal_settings[] = "-C Dolphin.Core.FallbackRegion=2";

/* At 60 Hz a stick orbits 3 degrees a field, from a yaw of a little over 30 and a pitch of 20. */
static const pad_step script[] = {
    {5},
    {STILL_FIELDS, PRESS_A},
    {STILL_FIELDS, PRESS_X},
    {STILL_FIELDS, PRESS_B},
    {STILL_FIELDS, PRESS_Y},
    {7, PRESS_UP, .stick_x = -TILT},
    {1, .stick_x = -TILT},
    {1, PRESS_Y | PRESS_LEFT},
    {STILL_FIELDS},
    {28, PRESS_B, .stick_x = TILT},
    {STILL_FIELDS},
    {STILL_FIELDS, PRESS_X},
    {6, .c_stick_y = -TILT},
    {STILL_FIELDS + 2},
    {STILL_FIELDS, PRESS_START},
    {0},
};

static int brightness(pk_rgba color)
{
    return (2 * color.r + 5 * color.g + color.b) / 8;
}

static int pixel_count(pk_pixels picture)
{
    return picture.width * picture.height;
}

static bool same_picture(pk_pixels a, pk_pixels b)
{
    return memcmp(a.rgba, b.rgba, pixel_count(a) * sizeof *a.rgba) == 0;
}

/* Each picture that was shown twice or more in a row. */
static dolphin_frames stills_of(pk_job *job, dolphin_frames frames)
{
    dolphin_frames stills = {0};
    for (uint32_t i = 1; i < frames.count; i++)
        if (same_picture(frames.items[i], frames.items[i - 1]) &&
            (i == 1 || !same_picture(frames.items[i], frames.items[i - 2])))
            PK_PUSH(&job->arena, &stills, frames.items[i]);
    return stills;
}

/* Some of a picture's pixels: how many, their middle and their bounds. */
typedef struct region {
    int count, left, right;
    double x, y;
} region;

/* Chooses a pixel by its colour and by that of the same pixel in a second picture. */
typedef bool (*pixel_test)(pk_rgba color, pk_rgba other);

static region find(pk_pixels picture, pk_pixels other, pixel_test chooses)
{
    region found = {.left = picture.width};
    for (int i = 0; i < pixel_count(picture); i++) {
        int x = i % picture.width, y = i / picture.width;
        if (!chooses(picture.rgba[i], other.rgba[i]))
            continue;
        found.count++;
        found.x += (x - found.x) / found.count;
        found.y += (y - found.y) / found.count;
        found.left = x < found.left ? x : found.left;
        found.right = x > found.right ? x : found.right;
    }
    return found;
}

static bool is_brighter(pk_rgba color, pk_rgba other)
{
    return brightness(color) > brightness(other) + 16;
}

static bool differs(pk_rgba color, pk_rgba other)
{
    return abs(color.r - other.r) + abs(color.g - other.g) + abs(color.b - other.b) > 40;
}

static bool is_ivory(pk_rgba color)
{
    return abs(color.r - 0xF2) < 10 && abs(color.g - 0xEE) < 10 && abs(color.b - 0xE4) < 12;
}

static bool is_ivory_in_sun(pk_rgba lit, pk_rgba unlit)
{
    return is_ivory(unlit) && brightness(lit) > 200;
}

static bool is_ivory_in_shade(pk_rgba lit, pk_rgba unlit)
{
    return is_ivory(unlit) && brightness(lit) < 130;
}

static bool is_scarlet(pk_rgba color, pk_rgba other)
{
    (void)other;
    return abs(color.r - 0xE0) < 12 && abs(color.g - 0x36) < 12 && abs(color.b - 0x2C) < 12;
}

static bool is_amber(pk_rgba color, pk_rgba other)
{
    (void)other;
    return color.r > 200 && color.g > color.b + 60;
}

/* The background is plain, and the model never reaches the corner. */
static region silhouette(pk_job *job, pk_pixels picture)
{
    pk_pixels empty = picture;
    empty.rgba = PK_NEW(&job->arena, pk_rgba, pixel_count(picture));
    for (int i = 0; i < pixel_count(picture); i++)
        empty.rgba[i] = picture.rgba[0];
    return find(picture, empty, differs);
}

static void check_light_and_shade(const pk_pixels *stills)
{
    region sun = find(stills[OBLIQUE_MATT], stills[OBLIQUE_UNLIT], is_ivory_in_sun);
    region shade = find(stills[OBLIQUE_MATT], stills[OBLIQUE_UNLIT], is_ivory_in_shade);
    assert_true(sun.count > 200);
    assert_true(shade.count > 200);
    assert_true(sun.y < shade.y);
}

/* Specular light only adds, on a small part of the model, and not where it did before a turn. */
static void check_highlight(pk_job *job, const pk_pixels *stills)
{
    region before = find(stills[OBLIQUE], stills[OBLIQUE_MATT], is_brighter);
    region after = find(stills[SIDE], stills[SIDE_MATT], is_brighter);
    assert_in_range(before.count, 50, silhouette(job, stills[OBLIQUE]).count / 3);
    assert_in_range(after.count, 50, silhouette(job, stills[SIDE]).count / 3);
    assert_true(hypot(before.x - after.x, before.y - after.y) > 15);
    assert_int_equal(find(stills[OBLIQUE_MATT], stills[OBLIQUE], is_brighter).count, 0);
}

/* The hull is ivory only by its texture. */
static void check_textures_switch(const pk_pixels *stills)
{
    assert_true(find(stills[OBLIQUE_UNLIT], stills[OBLIQUE_UNLIT], is_ivory_in_sun).count > 2000);
    assert_true(find(stills[OBLIQUE_BARE], stills[OBLIQUE_BARE], is_ivory_in_sun).count < 200);
}

/* Down a column, a flame's red rises to one peak and falls. Sheets that wrote depth would hide
 * those behind them with their clear parts, and cut dark bands into it. */
static int depth_of_deepest_dip(pk_pixels picture, int x)
{
    int peak = 0, low = 0, deepest = 0;
    for (int y = 0; y < picture.height; y++) {
        int red = picture.rgba[y * picture.width + x].r;
        if (red - low > deepest && peak - low > deepest)
            deepest = (red < peak ? red : peak) - low;
        if (red >= peak)
            peak = low = red;
        else if (red < low)
            low = red;
    }
    return deepest;
}

static void check_flame(pk_job *job, const pk_pixels *stills)
{
    /* From the side, the last quarter of the length is flame alone. */
    pk_pixels side = stills[SIDE];
    region whole = silhouette(job, side), fire = find(side, side, is_amber);
    assert_true(fire.count > 500);
    assert_true(fire.x < side.width / 2.0);
    for (int x = whole.left; x < whole.left + (whole.right - whole.left) / 5; x++)
        assert_in_range(depth_of_deepest_dip(side, x), 0, 16);

    /* From nearly in front, the hull hides it, though it is drawn last. From right in front, the
     * sheets would be edge on. */
    pk_pixels front = stills[FRONT_UNLIT];
    assert_true(find(front, front, is_scarlet).count > 1000);
    assert_in_range(find(front, front, is_amber).count, 0, 10);
}

static void check_demo(pk_job *job, const char *console)
{
    assert_command_succeeded(run_command(job, "polykiln build '%s' -t %s -o vehicle.dol",
                                         source_path(job, "examples/vehicle.glb"), console));
    dolphin_frames frames =
        play_dolphin(job, "vehicle.dol", strcmp(console, "wii") == 0, script, ntsc_settings);
    dolphin_frames stills = stills_of(job, frames);
    assert_int_equal(stills.count, STILL_COUNT);

    /* It turns by itself until it is paused. */
    assert_false(same_picture(frames.items[0], frames.items[1]));
    check_light_and_shade(stills.items);
    check_highlight(job, stills.items);
    check_textures_switch(stills.items);
    check_flame(job, stills.items);
    assert_true(silhouette(job, stills.items[SIDE_FARTHER]).count <
                silhouette(job, stills.items[SIDE]).count * 0.8);
}

static void the_gamecube_demo_draws_the_vehicle_and_obeys_the_pad(void **state)
{
    check_demo(*state, "gamecube");
}

static void the_wii_demo_draws_the_vehicle_and_obeys_the_pad(void **state)
{
    check_demo(*state, "wii");
}

/* PAL shows the 480 rows on 576, which flattens them by a sixth, so the demo narrows the model by
 * as much. Both runs end by the console's own button. */
static void a_pal_television_shows_the_same_shape(void **state)
{
    pk_job *job = *state;
    static const pad_step reset[] = {{6, PRESS_A}, {STILL_FIELDS, PRESS_RESET}, {0}};
    assert_command_succeeded(run_command(job, "polykiln build '%s' -t gamecube -o vehicle.dol",
                                         source_path(job, "examples/vehicle.glb")));
    dolphin_frames ntsc = play_dolphin(job, "vehicle.dol", false, reset, ntsc_settings);
    dolphin_frames pal = play_dolphin(job, "vehicle.dol", false, reset, pal_settings);
    assert_near((double)silhouette(job, pal.items[0]).count / silhouette(job, ntsc.items[0]).count,
                480.0 / 576, 0.03);
}

/* The view is held still, so only a clip can move the character. The first is `idle`, and Z fades
 * to `walk`, which moves it far more. */
static void the_character_moves_and_the_pad_changes_its_clip(void **state)
{
    pk_job *job = *state;
    enum { SPAN = 6 }; /* frames */
    static const pad_step steps[] = {
        {4}, {20, PRESS_A}, {28, PRESS_Z}, {STILL_FIELDS, PRESS_START}, {0}};
    assert_command_succeeded(run_command(job, "polykiln build '%s' -t wii -o character.dol",
                                         source_path(job, "examples/character.glb")));
    dolphin_frames frames = play_dolphin(job, "character.dol", true, steps, ntsc_settings);
    assert_true(frames.count > 40);
    const pk_pixels *idle = &frames.items[8], *walk = &frames.items[frames.count - 2 - SPAN];
    int size = silhouette(job, idle[0]).count;
    int idle_change = find(idle[0], idle[SPAN], differs).count;
    assert_true(size > 5000);
    assert_in_range(idle_change, 20, size / 4);
    assert_in_range(find(walk[0], walk[SPAN], differs).count, 2 * idle_change, size);
    assert_near(silhouette(job, walk[0]).count, size, size / 4.0);
}

/* A level is the very mesh that --triangles gives for its count. */
static void the_runtime_draws_the_level_that_the_error_allows(void **state)
{
    pk_job *job = *state;
    static const pad_step steps[] = {{4}, {STILL_FIELDS, PRESS_START}, {0}};
    const char *path = shared_path(job, "corpus/models/spot/spot.obj");
    command_result report =
        run_command(job, "polykiln info --json '%s' -t gamecube --lods 6", path);
    assert_contains(report.output, "\"level\": 5");
    const char *count = strstr(strstr(report.output, "\"level\": 5"), "\"triangles\":");
    const char *const options[] = {
        "--lods 6 --lod-error 100",
        pk_format(&job->arena, "--triangles %ld", strtol(strchr(count, ' '), NULL, 10))};
    pk_pixels pictures[2];
    for (int i = 0; i < 2; i++) {
        assert_command_succeeded(
            run_command(job, "polykiln build '%s' -t gamecube %s -o spot.dol", path, options[i]));
        pictures[i] = play_dolphin(job, "spot.dol", false, steps, ntsc_settings).items[0];
    }
    int size = silhouette(job, pictures[1]).count;
    assert_true(size > 5000);
    assert_in_range(find(pictures[0], pictures[1], differs).count, 0, size / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_gamecube_demo_draws_the_vehicle_and_obeys_the_pad),
        TEST(the_wii_demo_draws_the_vehicle_and_obeys_the_pad),
        TEST(the_character_moves_and_the_pad_changes_its_clip),
        TEST(the_runtime_draws_the_level_that_the_error_allows),
        TEST(a_pal_television_shows_the_same_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
