/* What the programs that time a call have in common. */
#pragma once

#include "base/color.h"
#include "base/effort.h"
#include "base/job.h"

/* These two end the program with a message if they cannot do their work. */
pk_effort parse_effort(const char *name);
pk_pixels load_image(pk_job *job, const char *path);

/* The least CPU time of up to 20 calls. It repeats only while they have taken under 50 ms. */
double least_cpu_ms(void (*call)(void *context), void *context);
