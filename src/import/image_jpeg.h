/* JPEG files, through libjpeg-turbo. Its exact integer transform gives the same pixels with and
 * without vector instructions. Each function returns what is wrong with the file, or NULL. */
#pragma once

#include "base/bytes.h"
#include "base/color.h"
#include "base/job.h"

const char *pk_measure_jpeg(pk_bytes file, pk_pixels *size);

/* Gives `pixels`, which has the measured size, its colours. */
const char *pk_decode_jpeg(pk_job *job, pk_bytes file, pk_pixels *pixels);
