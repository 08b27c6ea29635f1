/* Pictures of a `.t3dm`, through the player's own stages and the RDP. */
#pragma once

#include "target/target.h"

bool pk_t3d_open_renderer(pk_job *job, pk_bytes bytes, pk_renderer *renderer);
