/* Dropping the faces that no eye outside a model can see. */
#pragma once

#include "scene/scene.h"

/* Takes a lowered scene whose images are loaded, and notes how many faces went. Only opaque faces
 * hide others, and only from the sides that are drawn. An animated model is left whole. */
void pk_strip_hidden(pk_job *job, pk_scene *scene);
