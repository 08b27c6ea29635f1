/* Builds examples/game with its makefile and plays it. What the pictures must hold follows from
 * examples/lagoon.py: the potter, in a brick-red smock, starts up to his hips in blue water, and
 * ahead on his right a pink pot hovers over a stone. The camera keeps him in the middle. */
#include "support/cen64.h"
#include "support/dolphin.h"
#include "support/pictures.h"

#include <stdlib.h>

/* In hundredths of the picture. */
typedef struct area {
    int left, top, right, bottom;
} area;

static const area tally = {0, 0, 40, 20}, below_tally = {0, 20, 100, 100};
static const area far_shore = {0, 20, 100, 50}, open_water = {5, 75, 35, 95};
static const area chest = {49, 56, 51, 59}, hem = {49, 61, 51, 63};

static pk_pixels cut(pk_job *job, pk_pixels picture, area part)
{
    int left = part.left * picture.width / 100, top = part.top * picture.height / 100;
    pk_pixels piece = {part.right * picture.width / 100 - left,
                       part.bottom * picture.height / 100 - top};
    piece.rgba = PK_NEW(&job->arena, pk_rgba, piece.width * piece.height);
    for (int y = 0; y < piece.height; y++)
        memcpy(&piece.rgba[y * piece.width], &picture.rgba[(top + y) * picture.width + left],
               piece.width * sizeof *piece.rgba);
    return piece;
}

static pk_rgba mean_color(pk_pixels picture)
{
    int count = picture.width * picture.height, red = 0, green = 0, blue = 0;
    for (int i = 0; i < count; i++) {
        red += picture.rgba[i].r;
        green += picture.rgba[i].g;
        blue += picture.rgba[i].b;
    }
    return (pk_rgba){red / count, green / count, blue / count, 255};
}

/* The share of the pixels, in thousandths. */
static int share_of(pk_pixels picture, bool (*chooses)(pk_rgba color))
{
    int count = 0;
    for (int i = 0; i < picture.width * picture.height; i++)
        count += chooses(picture.rgba[i]);
    return 1000 * count / (picture.width * picture.height);
}

static bool is_pink(pk_rgba color)
{
    return color.r > color.g + 60 && color.b > color.g + 40 && color.r > color.b;
}

static bool is_green(pk_rgba color)
{
    return color.g > color.r + 20 && color.g > color.b + 20;
}

static bool is_brick(pk_rgba color)
{
    return color.r > 2 * color.g && color.r > 3 * color.b;
}

static bool is_blue(pk_rgba color)
{
    return color.b > color.r + 30 && color.b > color.g;
}

static void check_start(pk_job *job, pk_pixels picture)
{
    assert_in_range(share_of(cut(job, picture, far_shore), is_green), 200, 900);
    assert_in_range(share_of(cut(job, picture, open_water), is_blue), 900, 1000);
    assert_in_range(share_of(cut(job, picture, below_tally), is_pink), 1, 10);
    assert_int_equal(share_of(cut(job, picture, tally), is_pink), 0);

    /* The smock's hem is under water, which is #1888D0 with an alpha of 0.55 between ripples. */
    pk_rgba dry = mean_color(cut(job, picture, chest)), wet = mean_color(cut(job, picture, hem));
    assert_true(is_brick(dry));
    assert_near(wet.r, 0.55 * 0x18 + 0.45 * dry.r, 16);
    assert_near(wet.g, 0.55 * 0x88 + 0.45 * dry.g, 16);
    assert_near(wet.b, 0.55 * 0xD0 + 0.45 * dry.b, 16);
}

/* The camera has not moved between the two. */
static void check_water_scrolls(pk_job *job, pk_pixels before, pk_pixels after)
{
    pk_pixels a = cut(job, before, open_water), b = cut(job, after, open_water);
    int changed = 0;
    for (int i = 0; i < a.width * a.height; i++)
        changed += abs(a.rgba[i].r - b.rgba[i].r) >= 4;
    assert_in_range(changed, a.width * a.height / 50, a.width * a.height);
}

static void make_game(pk_job *job, const char *console)
{
    assert_command_succeeded(
        run_command(job, "make -j2 -C '%s' BUILD=\"$PWD\" CFLAGS='-O2 -Wall -Wextra -Werror' %s",
                    source_path(job, "examples/game"), console));
}

static void the_pad_takes_the_potter_to_a_pot_in_dolphin(void **state)
{
    pk_job *job = *state;
    static const pad_step script[] = {{14},
                                      {22, .stick_x = 67, .stick_y = 74},
                                      {34, PRESS_A, .stick_x = 67, .stick_y = 74},
                                      {16},
                                      {3, PRESS_START},
                                      {0}};
    make_game(job, "gamecube");
    assert_command_succeeded(run_command(job, "cp gamecube/game.dol ."));
    dolphin_frames frames =
        play_dolphin(job, "game.dol", false, script, "-C Dolphin.Core.FallbackRegion=1");
    assert_true(frames.count > 70);
    check_start(job, frames.items[1]);
    check_water_scrolls(job, frames.items[1], frames.items[9]);

    /* The pot has gone to the tally, and the potter stands dry on the stone's grass. */
    pk_pixels last = frames.items[frames.count - 1];
    assert_true(share_of(cut(job, last, tally), is_pink) > 2);
    assert_int_equal(share_of(cut(job, last, below_tally), is_pink), 0);
    assert_true(is_brick(mean_color(cut(job, last, chest))));
    assert_true(share_of(cut(job, last, (area){40, 70, 60, 76}), is_green) > 400);
}

static void the_rom_shows_the_lagoon_in_cen64(void **state)
{
    pk_job *job = *state;
    make_game(job, "n64");
    shown_frame frames[2];
    watch_in_cen64(job, scratch_path(job, "n64/game.z64"), frames);
    check_start(job, frames[1].picture);
    check_water_scrolls(job, frames[0].picture, frames[1].picture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_pad_takes_the_potter_to_a_pot_in_dolphin),
        TEST(the_rom_shows_the_lagoon_in_cen64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
