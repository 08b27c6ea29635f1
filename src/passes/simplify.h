/* Fewer triangles that look alike. docs/budgets.md says what is kept. */
#pragma once

#include "scene/scene.h"
#include "target/options.h"

/* What is learnt of one model, so that a second count costs less than the first. No result depends
 * on those asked for before it. */
typedef struct pk_simplifier pk_simplifier;

/* For a lowered scene's mesh. It works in `arena`, which must not move, and reads the effort and
 * whether there are parts from the options. */
pk_simplifier *pk_open_simplifier(pk_arena *arena, const pk_scene *scene,
                                  const pk_options *options);

/* A lowered mesh with the attributes of the original, and within its bounds. It has at least one
 * triangle and at most `budget`, which is not 0, and nearly fills it; it is the original if that
 * fits. Unless it is NULL, `error_metres` receives how far its worst place strays in a usual view.
 */
pk_mesh pk_simplify(pk_arena *arena, pk_simplifier *state, uint32_t budget, float *error_metres);
