/* The two sections of a level's block. Each starts at a multiple of 4 bytes. */
#pragma once

#include "level/level.h"

bool pk_put_markers(pk_job *job, pk_writer *out, const pk_level *level, float units_per_metre);

/* The solid must fit 16 bits at this scale. Notes the faces that have no area there. */
bool pk_put_collision(pk_job *job, pk_writer *out, const pk_level *level, float units_per_metre);
