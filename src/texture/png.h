/* Pixels to a PNG file. */
#pragma once

#include "base/bytes.h"
#include "base/color.h"
#include "base/job.h"

/* An 8-bit RGBA file in the job's arena, compressed for speed. Empty if the job fails. */
pk_bytes pk_encode_png(pk_job *job, pk_pixels pixels);
