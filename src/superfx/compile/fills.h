#pragma once

#include "superfx/format/ramps.h"

/* Makes a palette of the colours that cover most of the scene's prisms, and returns each prism's
 * ramps. Any other colour is drawn as the nearest of those, with a note. */
const pk_ramps *pk_choose_fills(pk_job *job, const pk_scene *scene, pk_sfx_palette *palette);
