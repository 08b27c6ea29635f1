/* Lighting a scene once, so that the console need not. */
#pragma once

#include "scene/scene.h"

/* Multiplies the vertex colours of a lowered scene's lit materials by the light that reaches them,
 * with shadows and ambient occlusion, and makes those materials unlit. Its images must be loaded.
 */
void pk_bake_light(pk_job *job, pk_scene *scene);
