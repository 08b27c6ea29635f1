/* The one way from a source file to an artifact, and the tables of what polykiln knows. */
#pragma once

#include "target/target.h"

/* Imports a source file, applies the settings, and lowers the scene (see pk_request). If the
 * options hold a text, the source is its font, or has no path for the built-in one. */
bool pk_load_scene_for(pk_job *job, const pk_target *target, pk_file source,
                       const pk_options *options, pk_scene *scene);

/* The same for any target that takes only meshes, and no bones. */
bool pk_load_scene(pk_job *job, pk_file source, const pk_options *options, pk_scene *scene);

/* Rigs or poses, and merges, a scene's meshes, turns it upright, moves its origin, makes its
 * normals and finds its level. `options->up` must be settled. */
bool pk_lower_meshes(pk_job *job, const pk_options *options, pk_scene *scene);

/* Builds the form that the ending of the request's path names, which the target must have. */
bool pk_build(pk_job *job, const pk_request *request, pk_artifact *artifact);

/* Ends with NULL. */
extern const pk_target *const pk_targets[];

/* Each gives NULL if there is none. */
const pk_target *pk_find_target(const char *name);
const pk_output_form *pk_find_form(const pk_target *target, const char *path);
const pk_file_format *pk_recognise(pk_file file);
