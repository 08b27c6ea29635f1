/* From nodes, skins and clips to one mesh on the smallest skeleton that plays them. */
#pragma once

#include "scene/scene.h"
#include "target/options.h"

/* Fills the scene's rig, all but its packed clips and its bounds over them, and merges the meshes
 * as pk_bake_rest_pose does, but in their bind pose. `above` is a rotation over the roots, which
 * is not applied to the nodes. If no chosen clip moves a vertex, the scene keeps its meshes and
 * gets no bones.
 *
 * A node is a bone if a clip moves it or `options->bones` names it, and vertices hang from it.
 * Other transforms are folded in. A joint or an empty that hangs from something drawn keeps its
 * name. Every bone has a scale of about 1 in the rest pose, whatever the file's units. Key times
 * are rounded to ticks. */
bool pk_rig_scene(pk_job *job, const pk_options *options, const pk_mat4 *above, pk_scene *scene);

/* Moves the skeleton, its clips and its bounds, for a mesh that was moved by `offset`. */
void pk_move_rig(pk_rig *rig, pk_vec3 offset);
