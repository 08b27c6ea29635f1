/* The rig pass's work on clips. */
#pragma once

#include "scene/scene.h"

/* Whether one of the patterns in a list that commas divide matches the name. */
bool pk_is_listed(pk_arena *arena, const char *patterns, const char *name);

/* Fails unless each pattern matches one of the names, which are those of a `kind`. */
bool pk_check_listed(pk_job *job, const char *patterns, const char *kind, const char *const *names,
                     uint32_t count);

/* Keeps the clips that the patterns name, or all for NULL, and checks them. Their tracks lose
 * those that only repeat the rest pose. `world` is that pose, for each node. */
bool pk_prepare_clips(pk_job *job, const char *patterns, const pk_mat4 *world, pk_scene *scene);

/* What turns a node's transform into its bone's: the nodes between it and the parent bone, which
 * together scale evenly, and a change of the bone's own unit. */
typedef struct pk_fold {
    uint32_t bone; /* PK_NONE if the node is none */
    pk_mat4 between;
    pk_quat rotation; /* of `between` */
    float scale_factor;
} pk_fold;

pk_fold pk_make_fold(uint32_t bone, const pk_mat4 *between, float unit_factor);
pk_transform pk_fold_transform(const pk_fold *fold, const pk_transform *transform);

/* Moves the scene's clips to its rig. There is a fold for each node. */
void pk_fold_clips(pk_arena *arena, const pk_fold *folds, pk_scene *scene);
