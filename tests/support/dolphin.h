/* Runs a .dff or a .dol in Dolphin's software renderer: a reading of our GX output by others. */
#pragma once

#include "base/color.h"
#include "support/support.h"

typedef struct dolphin_run {
    const char *folder; /* Dolphin's user folder, which is new for each run */
    const char *log;    /* its warnings and errors, and what the program printed */
} dolphin_run;

/* Plays a log once, or runs a program until it returns to the loader. `settings` are further
 * arguments, such as "-C Dolphin.Movie.DumpFrames=True". Dolphin can do nothing and still exit with
 * 0, so a test must go on to ask for a picture or a line of the log. */
dolphin_run run_dolphin(pk_job *job, const char *path, const char *settings);

/* One level of a texture that was drawn with, as Dolphin decoded it. Fails the test unless exactly
 * one texture had this size and GX_TF_* format. */
pk_pixels dolphin_texture(pk_job *job, const dolphin_run *run, int width, int height, int format,
                          int level);

/* The exact pixels of the run's one pk_capture_dff_picture, made opaque. */
pk_pixels dolphin_picture(pk_job *job, const dolphin_run *run);

typedef PK_LIST(pk_pixels) dolphin_frames;

/* The same for a capture in each of many frames, in order. Equal pictures count once. */
dolphin_frames dolphin_pictures(pk_job *job, const dolphin_run *run);

/* The pad's buttons, as a movie numbers them. */
enum movie_button {
    PRESS_START = 1 << 0,
    PRESS_A = 1 << 1,
    PRESS_B = 1 << 2,
    PRESS_X = 1 << 3,
    PRESS_Y = 1 << 4,
    PRESS_Z = 1 << 5,
    PRESS_UP = 1 << 6,
    PRESS_DOWN = 1 << 7,
    PRESS_LEFT = 1 << 8,
    PRESS_RIGHT = 1 << 9,
    PRESS_L = 1 << 10,
    PRESS_R = 1 << 11,
    PRESS_RESET = 1 << 13, /* on the console */
};

/* What the first pad does for some fields. A list of them ends with one of no fields. */
typedef struct pad_step {
    int fields;
    uint16_t buttons;
    int8_t stick_x, stick_y, c_stick_x, c_stick_y;
} pad_step;

/* Boots a .dol in the test's folder, with the same input on the same fields in every run, and fails
 * the test unless it returns to the loader. The frames are what the television showed, so colours
 * are off by a few levels and bleed sideways. `name` has three letters or more before its ending.
 */
dolphin_frames play_dolphin(pk_job *job, const char *name, bool wii, const pad_step *steps,
                            const char *settings);
