/* From a file's lights, in lux and candela, to lamps that a console can show. */
#pragma once

#include "scene/scene.h"

/* The `most` lights of a lowered scene that are strongest on its surface, strongest first, with a
 * note if there were more. As with a camera's exposure, they keep their ratios and together light
 * the model well, whatever their units. Lights that give nothing are left out. */
pk_lamps pk_expose_lights(pk_job *job, const pk_scene *scene, uint32_t most);
