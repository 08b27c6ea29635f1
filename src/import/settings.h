/* The settings file: options and per-material overrides in JSON. docs/settings.md has the keys. */
#pragma once

#include "scene/scene.h"
#include "target/options.h"

/* Parses the file at options->settings_path, and stores it and the options that it gives. */
bool pk_read_settings(pk_job *job, pk_options *options);

/* Applies the overrides, if there are any, to a freshly imported scene. */
bool pk_apply_settings(pk_job *job, const pk_options *options, pk_scene *scene);
