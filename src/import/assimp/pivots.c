#include "import/assimp/pivots.h"

#include "import/assimp/convert.h"
#include "passes/tracks.h"

#include <stdlib.h>

#define PIVOT_MARK "_$AssimpFbx$_"

/* A turn about a pivot carries the node along an arc, which takes keys of its own. */
enum { KEYS_PER_SECOND = 30, MOST_STEPS_BETWEEN_KEYS = 32 };

typedef PK_LIST(float) time_list;

bool pk_is_pivot(const struct aiNode *node)
{
    return node && !node->mNumMeshes && strstr(node->mName.data, PIVOT_MARK);
}

static bool is_geometric(const struct aiNode *node)
{
    return pk_is_pivot(node) && strstr(node->mName.data, PIVOT_MARK "Geometric");
}

struct aiString pk_owner_of(const struct aiString *name)
{
    struct aiString owner = *name;
    char *mark = strstr(owner.data, PIVOT_MARK);
    if (mark) {
        *mark = '\0';
        owner.length = (uint32_t)(mark - owner.data);
    }
    return owner;
}

static pk_mat4 pose_at(const struct aiNode *node, const pk_motion *motions, uint32_t count,
                       float seconds)
{
    pk_mat4 rest = pk_matrix_from(&node->mTransformation);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(motions[i].node_name, node->mName.data) != 0)
            continue;
        pk_transform pose = pk_decompose(&rest);
        void *parts[] = {&pose.translation, &pose.rotation, &pose.scale};
        for (int channel = 0; channel < PK_CHANNEL_COUNT; channel++)
            if (motions[i].tracks[channel].key_count)
                memcpy(parts[channel],
                       pk_evaluate_track(&motions[i].tracks[channel], seconds).parts,
                       channel == PK_ROTATION ? sizeof(pk_quat) : sizeof(pk_vec3));
        return pk_compose(&pose);
    }
    return rest;
}

static pk_mat4 fold_at(const struct aiNode *node, const pk_motion *motions, uint32_t count,
                       float seconds)
{
    pk_mat4 folded = pose_at(node, motions, count, seconds);
    for (const struct aiNode *above = node->mParent; pk_is_pivot(above); above = above->mParent) {
        if (is_geometric(above))
            continue;
        pk_mat4 part = pose_at(above, motions, count, seconds);
        folded = pk_multiply(&part, &folded);
    }
    return folded;
}

pk_mat4 pk_fold_pivots(const struct aiNode *node)
{
    return fold_at(node, NULL, 0, 0);
}

/* The inverses that may lie further up undo the parent's offset. */
pk_mat4 pk_geometric_offset(const struct aiNode *node)
{
    pk_mat4 offset = PK_IDENTITY;
    for (const struct aiNode *above = node->mParent;
         is_geometric(above) && !strstr(strstr(above->mName.data, PIVOT_MARK), "Inverse");
         above = above->mParent) {
        pk_mat4 part = pk_matrix_from(&above->mTransformation);
        offset = pk_multiply(&part, &offset);
    }
    return offset;
}

static int compare_times(const void *a, const void *b)
{
    float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

static time_list choose_times(pk_arena *arena, const pk_motion *motions, uint32_t count)
{
    time_list keys = {0}, times = {0};
    PK_PUSH(arena, &keys, 0);
    for (const pk_motion *motion = motions; motion < motions + count; motion++)
        for (int channel = 0; channel < PK_CHANNEL_COUNT; channel++)
            for (uint32_t i = 0; i < motion->tracks[channel].key_count; i++)
                PK_PUSH(arena, &keys, motion->tracks[channel].times_seconds[i]);
    qsort(keys.items, keys.count, sizeof(float), compare_times);

    PK_PUSH(arena, &times, 0);
    for (uint32_t i = 1; i < keys.count; i++) {
        float gap = keys.items[i] - keys.items[i - 1];
        int steps =
            gap > 0 ? pk_round(pk_clampf(gap * KEYS_PER_SECOND, 1, MOST_STEPS_BETWEEN_KEYS)) : 0;
        for (int left = steps - 1; left >= 0; left--)
            PK_PUSH(arena, &times, keys.items[i] - gap * (float)left / (float)steps);
    }
    return times;
}

/* Where a node has fixed turns but no other pivots, Assimp folds its channel itself. It then
 * applies the post-rotation, although FBX means the inverse, which is what it gives for the rest
 * pose. */
static void mend_post_rotation(const struct aiNode *node, pk_track *turns)
{
    const struct aiNode *above = node->mParent;
    while (pk_is_pivot(above) && !strstr(above->mName.data, PIVOT_MARK "PostRotation"))
        above = above->mParent;
    if (!pk_is_pivot(above))
        return;
    pk_mat4 inverse = pk_matrix_from(&above->mTransformation),
            twice = pk_multiply(&inverse, &inverse);
    for (pk_quat *keys = (pk_quat *)turns->values, *key = keys; key < keys + turns->key_count;
         key++) {
        pk_mat4 given = pk_compose(&(pk_transform){.rotation = *key, .scale = {1, 1, 1}});
        pk_mat4 meant = pk_multiply(&given, &twice);
        *key = pk_decompose(&meant).rotation;
    }
}

pk_motion pk_fold_motions(pk_arena *arena, const struct aiNode *node, const pk_motion *motions,
                          uint32_t count)
{
    pk_motion folded = motions[0];
    if (strcmp(folded.node_name, node->mName.data) == 0) {
        mend_post_rotation(node, &folded.tracks[PK_ROTATION]);
        return folded;
    }
    time_list times = choose_times(arena, motions, count);
    folded.node_name = node->mName.data;
    for (int channel = 0; channel < PK_CHANNEL_COUNT; channel++)
        folded.tracks[channel] =
            (pk_track){.channel = channel,
                       .interpolation = PK_LINEAR,
                       .key_count = times.count,
                       .times_seconds = times.items,
                       .values = PK_NEW(arena, float, (size_t)4 * times.count)};
    for (uint32_t key = 0; key < times.count; key++) {
        pk_mat4 matrix = fold_at(node, motions, count, times.items[key]);
        pk_transform pose = pk_decompose(&matrix);
        for (int channel = 0; channel < PK_CHANNEL_COUNT; channel++)
            pk_store_value(&folded.tracks[channel], key, pk_channel_value(&pose, channel));
    }
    return folded;
}
