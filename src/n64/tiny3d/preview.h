/* Pictures and frame times of a `.t3dm`, through the player's own stages and the RDP. */
#pragma once

#include "n64/tiny3d/assets.h"

bool pk_t3d_make_renderer(pk_job *job, const pk_t3d_bundle *bundle, pk_renderer *renderer);
