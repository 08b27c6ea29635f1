/* A rig's clips as Tiny3D's channels, whose keys lie on sixtieths of a second. */
#pragma once

#include "n64/tiny3d/assets.h"

/* Adds the clips to the model, and a file for each to the outlet. `numbers` has the model's bone
 * for each of the rig's. */
bool pk_t3d_make_clips(const pk_t3d_outlet *outlet, const uint32_t *numbers, float units_per_metre,
                       pk_t3d_model *model);
