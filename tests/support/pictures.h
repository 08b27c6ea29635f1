/* Making, reading and comparing pictures. */
#pragma once

#include "base/color.h"
#include "support/support.h"

/* Every channel is random, and a quarter of the pixels are opaque. */
pk_pixels noisy_picture(pk_job *job, int width, int height, uint64_t seed);

/* These fail the test if the job fails. A picture is written as a PNG into the test's folder. */
pk_pixels read_picture(pk_job *job, const char *path);
const char *write_picture(pk_job *job, const char *name, pk_pixels pixels);

/* Fails the test at the first pixel that differs, naming `subject`. */
void assert_same_pixels(pk_pixels actual, pk_pixels expected, const char *subject);
