/* Which of a file's nodes go into the model, and a report of those that did. */
#pragma once

#include "scene/scene.h"
#include "target/options.h"

/* Removes the nodes that --only and --exclude rule out, from a scene that is not lowered yet. One
 * that a chosen node hangs from, or that a chosen skin bends with, stays as a bare transform. Fails
 * if a pattern matches no node. */
bool pk_choose_nodes(pk_job *job, const pk_options *options, pk_scene *scene);

/* Adds a row for each node of a lowered scene, with each one's children right after it. */
void pk_describe_nodes(const pk_scene *scene, pk_tree *report);
