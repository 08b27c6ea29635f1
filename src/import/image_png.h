/* A short cut for the PNG files that large textures come in, which would otherwise take most of a
 * build's time: it inflates in one call, and undoes the filters many rows at a time. */
#pragma once

#include "base/bytes.h"
#include "base/color.h"
#include "base/job.h"

/* Gives `pixels`, which has the file's measured size, its colours. It takes only a flawless file of
 * 8-bit RGB or RGBA that is not interlaced and has no colour key. For any other it gives false and
 * keeps no memory. */
bool pk_decode_plain_png(pk_job *job, pk_bytes file, pk_pixels *pixels);
