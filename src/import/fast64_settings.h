/* The part of a material's settings that concerns its Fast64 data. */
#pragma once

#include "scene/scene.h"

/* Follows a rule of "materials" whose other keys have been applied. */
void pk_apply_fast64_settings(pk_job *job, const pk_tree *rule, pk_material *material);
