/* Clips as a block holds them. They are in metres, so they serve every console and scale. */
#pragma once

#include "scene/scene.h"
#include "target/options.h"

/* Packs each clip of a rigged scene so that no vertex strays from the source by more than the
 * options allow, and widens the rig's bounds to cover the clips. */
bool pk_pack_clips(pk_job *job, const pk_options *options, pk_scene *scene);
