/* Making, reading and comparing pictures. */
#pragma once

#include "base/color.h"
#include "support/support.h"

/* Transparent black. */
pk_pixels blank_picture(pk_job *job, int width, int height);

/* Every channel is random, and a quarter of the pixels are opaque. */
pk_pixels noisy_picture(pk_job *job, int width, int height, uint64_t seed);

/* These fail the test if the job fails. A picture is written as a PNG into the test's folder. */
pk_pixels read_picture(pk_job *job, const char *path);
const char *write_picture(pk_job *job, const char *name, pk_pixels pixels);

/* The largest difference in red, green or blue. */
int color_distance(pk_rgba a, pk_rgba b);

/* How many pixels are further apart than `tolerance`. Pictures of unlike size fail the test. */
int count_changed(pk_pixels a, pk_pixels b, int tolerance);

/* How many pixels differ from the top left one, which is taken for the background. */
int count_foreground(pk_pixels picture);

/* Fails the test at the first pixel that differs, naming `subject`. */
void assert_same_pixels(pk_pixels actual, pk_pixels expected, const char *subject);
