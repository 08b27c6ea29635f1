/* The settings' "lights" and "ambient". */
#pragma once

#include "scene/scene.h"

/* `settings` may be NULL. */
bool pk_read_light_settings(pk_job *job, const pk_tree *settings, pk_stated_lighting *lighting);
