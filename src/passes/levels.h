/* Levels of detail, as subsets of one mesh, so that they share their textures and their scale. */
#pragma once

#include "base/job.h"
#include "scene/scene.h"
#include "target/options.h"

/* A lowered scene with up to `options->level_count` levels, each with a little under half the
 * triangles of the one before. Each is one subset. With a count of 1 it is the scene itself. NULL
 * after an error. */
const pk_scene *pk_add_levels(pk_job *job, const pk_scene *scene, const pk_options *options);

static inline uint32_t pk_level_count(const pk_scene *scene)
{
    return scene->subsets.count ? scene->subsets.items[scene->subsets.count - 1].level + 1 : 1;
}

/* The largest among a level's subsets. */
float pk_level_error_metres(const pk_scene *scene, uint32_t level);

/* Adds "levels_of_detail" to a compiler's choices, if there are any. `from_metres` is NULL, or
 * has the distance at which each begins. */
void pk_describe_levels(const pk_scene *scene, const float *from_metres, pk_tree *choices);
