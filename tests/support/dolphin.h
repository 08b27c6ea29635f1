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
