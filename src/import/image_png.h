/* PNG files. Those that large textures come in would take most of a build's time, so they have a
 * short cut: it inflates in one call, and undoes the filters many rows at a time. libspng reads the
 * others, and is loaded only then. */
#pragma once

#include "base/bytes.h"
#include "base/color.h"
#include "base/job.h"

/* Each returns what is wrong with the file, or NULL. The second gives `pixels`, which has the
 * measured size, its colours. */
const char *pk_measure_png(pk_bytes file, pk_pixels *size);
const char *pk_decode_png(pk_job *job, pk_bytes file, pk_pixels *pixels);

/* The short cut. It takes only a flawless file of
 * 8-bit RGB or RGBA that is not interlaced and has no colour key. For any other it gives false and
 * keeps no memory. */
bool pk_decode_plain_png(pk_job *job, pk_bytes file, pk_pixels *pixels);
