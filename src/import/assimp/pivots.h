/* An FBX node's transform is a product of up to fourteen parts: offsets, pivots, fixed turns.
 * Assimp folds them wrongly, so it is asked to keep each as a node above the real one, with
 * channels of its own. The last three, the geometric ones, place the node's mesh alone: neither its
 * children nor the vertices that it moves as a bone. */
#pragma once

#include "scene/scene.h"

#include <assimp/scene.h>

bool pk_is_pivot(const struct aiNode *node);

/* The name of the real node that a pivot or a channel belongs to. */
struct aiString pk_owner_of(const struct aiString *name);

/* The node's rest pose, relative to the real node above it. */
pk_mat4 pk_fold_pivots(const struct aiNode *node);

/* From the space of the node's mesh to the node's own. */
pk_mat4 pk_geometric_offset(const struct aiNode *node);

enum { PK_CHANNEL_COUNT = PK_SCALE + 1 };

/* What a clip does to one of Assimp's nodes. A track may have no keys. */
typedef struct pk_motion {
    const char *node_name;
    pk_track tracks[PK_CHANNEL_COUNT];
} pk_motion;

/* The one motion that has the effect of those of a node or of its pivots. */
pk_motion pk_fold_motions(pk_arena *arena, const struct aiNode *node, const pk_motion *motions,
                          uint32_t count);
