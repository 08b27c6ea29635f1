/* The layout is that of Lee Salzman's Inter-Quake Model format, version 2. */
#include "import/assimp/iqm.h"

#include "base/limits.h"
#include "base/maths.h"

#include <stdio.h>

/* Where the header keeps each table's count, which its offset follows unless it is named too. */
enum {
    TEXT_AT = 28,
    MESHES_AT = 36,
    ARRAYS_AT = 44,
    ARRAYS_OFFSET_AT = 52,
    JOINTS_AT = 68,
    POSES_AT = 76,
    CLIPS_AT = 84,
    FRAME_CHANNELS_AT = 96,
    FRAMES_OFFSET_AT = 100,
};
enum { MESH_BYTES = 24, ARRAY_BYTES = 20, JOINT_BYTES = 48, POSE_BYTES = 88, CLIP_BYTES = 20 };
enum { BLEND_INDICES = 4, BLEND_WEIGHTS = 5 };
enum { AS_BYTES = 1, AS_SHORTS = 3, AS_FLOATS = 7 };
enum { POSE_NUMBERS = 10 }; /* a translation, a rotation and a scale */

typedef struct iqm {
    pk_job *job;
    pk_bytes file;
    bool is_damaged;
    uint32_t joint_count;
    struct aiNode *joints;
    pk_mat4 *bind_poses;
} iqm;

typedef struct vertex_array {
    uint32_t format, width, offset;
} vertex_array;

static uint32_t number_at(iqm *in, uint64_t offset, int size_bytes)
{
    in->is_damaged |= !pk_contains(in->file, offset, size_bytes);
    uint32_t value = 0;
    for (int i = 0; i < size_bytes && !in->is_damaged; i++)
        value |= (uint32_t)in->file.data[offset + i] << 8 * i;
    return value;
}

static uint32_t word_at(iqm *in, uint64_t offset)
{
    return number_at(in, offset, 4);
}

static float float_at(iqm *in, uint64_t offset)
{
    uint32_t bits = word_at(in, offset);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* 0 if the table leaves the file. */
static uint32_t count_of(iqm *in, int table, uint64_t entry_bytes)
{
    uint32_t count = word_at(in, table);
    in->is_damaged |= !pk_contains(in->file, word_at(in, table + 4), count * entry_bytes);
    return in->is_damaged ? 0 : count;
}

static uint64_t entry_of(iqm *in, int table, uint32_t index, uint64_t entry_bytes)
{
    return word_at(in, table + 4) + index * entry_bytes;
}

static struct aiString name_at(iqm *in, uint64_t offset)
{
    struct aiString name = {0};
    uint64_t start = entry_of(in, TEXT_AT, word_at(in, offset), 1);
    while (name.length + 1 < sizeof name.data &&
           (name.data[name.length] = (char)number_at(in, start + name.length, 1)))
        name.length++;
    return name;
}

static struct aiMatrix4x4 row_major(const float m[16])
{
    return (struct aiMatrix4x4){m[0], m[4], m[8],  m[12], m[1], m[5], m[9], m[13],
                                m[2], m[6], m[10], m[14], 0,    0,    0,    1};
}

static pk_transform pose_from(const float n[POSE_NUMBERS])
{
    float length = pk_maxf(sqrtf(n[3] * n[3] + n[4] * n[4] + n[5] * n[5] + n[6] * n[6]), 1e-9f);
    return (pk_transform){.translation = {n[0], n[1], n[2]},
                          .rotation = {n[3] / length, n[4] / length, n[5] / length, n[6] / length},
                          .scale = {n[7], n[8], n[9]}};
}

static void adopt(pk_arena *arena, struct aiNode *parent, struct aiNode *child)
{
    uint32_t count = parent->mNumChildren++;
    if ((count & (count - 1)) == 0) {
        struct aiNode **grown = PK_NEW(arena, struct aiNode *, 2 * (size_t)count + 1);
        for (uint32_t i = 0; i < count; i++)
            grown[i] = parent->mChildren[i];
        parent->mChildren = grown;
    }
    parent->mChildren[count] = child;
    child->mParent = parent;
}

static void add_joint(iqm *in, uint32_t index, struct aiNode *root)
{
    uint64_t entry = entry_of(in, JOINTS_AT, index, JOINT_BYTES);
    float numbers[POSE_NUMBERS];
    for (int i = 0; i < POSE_NUMBERS; i++)
        numbers[i] = float_at(in, entry + 8 + sizeof(float) * i);
    pk_transform rest = pose_from(numbers);
    pk_mat4 local = pk_compose(&rest);
    struct aiNode *joint = &in->joints[index];
    joint->mName = name_at(in, entry);
    if (!joint->mName.length)
        joint->mName.length =
            snprintf(joint->mName.data, sizeof joint->mName.data, "joint%u", index);
    joint->mTransformation = row_major(local.m);

    uint32_t parent = word_at(in, entry + 4);
    in->is_damaged |= parent >= index && (int32_t)parent >= 0;
    in->bind_poses[index] = parent < index ? pk_multiply(&in->bind_poses[parent], &local) : local;
    adopt(&in->job->arena, parent < index ? &in->joints[parent] : root, joint);
}

static vertex_array find_array(iqm *in, uint32_t kind)
{
    for (uint32_t i = 0; i < word_at(in, ARRAYS_AT) && !in->is_damaged; i++) {
        uint64_t entry = word_at(in, ARRAYS_OFFSET_AT) + (uint64_t)i * ARRAY_BYTES;
        if (word_at(in, entry) == kind)
            return (vertex_array){word_at(in, entry + 8), word_at(in, entry + 12),
                                  word_at(in, entry + 16)};
    }
    return (vertex_array){0};
}

/* Weights are not scaled, since they are made to add up to 1 later. */
static float element_of(iqm *in, vertex_array array, uint64_t vertex, uint32_t part)
{
    int size_bytes = array.format <= AS_BYTES ? 1 : array.format <= AS_SHORTS ? 2 : 4;
    uint64_t offset = array.offset + (vertex * array.width + part) * size_bytes;
    return array.format == AS_FLOATS ? float_at(in, offset)
                                     : (float)number_at(in, offset, size_bytes);
}

static void add_bones(iqm *in, struct aiMesh *mesh, uint64_t first_vertex)
{
    pk_arena *arena = &in->job->arena;
    vertex_array indices = find_array(in, BLEND_INDICES), weights = find_array(in, BLEND_WEIGHTS);
    typedef PK_LIST(struct aiVertexWeight) weight_list;
    weight_list *lists = PK_NEW(arena, weight_list, in->joint_count);
    for (uint32_t vertex = 0; vertex < mesh->mNumVertices; vertex++)
        for (uint32_t i = 0; i < indices.width && i < weights.width && !in->is_damaged; i++) {
            float joint = element_of(in, indices, first_vertex + vertex, i);
            float weight = element_of(in, weights, first_vertex + vertex, i);
            if (joint >= 0 && joint < (float)in->joint_count)
                PK_PUSH(arena, &lists[(int)joint], (struct aiVertexWeight){vertex, weight});
            else
                in->is_damaged |= weight != 0;
        }

    mesh->mBones = PK_NEW(arena, struct aiBone *, in->joint_count);
    for (uint32_t i = 0; i < in->joint_count; i++) {
        pk_mat4 inverse;
        if (!lists[i].count || !pk_invert(&in->bind_poses[i], &inverse))
            continue;
        struct aiBone bone = {.mName = in->joints[i].mName,
                              .mNumWeights = lists[i].count,
                              .mWeights = lists[i].items,
                              .mOffsetMatrix = row_major(inverse.m)};
        mesh->mBones[mesh->mNumBones++] = PK_COPY(arena, &bone, 1);
    }
}

/* A frame holds, joint by joint, 16 bits for each number that the joint's mask says to vary. */
static void add_key(iqm *in, uint32_t joint, uint64_t *next, struct aiNodeAnim *channel)
{
    uint64_t entry = entry_of(in, POSES_AT, joint, POSE_BYTES);
    float numbers[POSE_NUMBERS];
    for (int i = 0; i < POSE_NUMBERS; i++) {
        uint64_t base = entry + 8 + sizeof(float) * i, step = base + sizeof numbers;
        numbers[i] = float_at(in, base);
        if (word_at(in, entry + 4) >> i & 1) {
            numbers[i] += float_at(in, step) * (float)number_at(in, *next, 2);
            *next += 2;
        }
    }
    pk_transform pose = pose_from(numbers);
    pk_vec3 place = pose.translation, scale = pose.scale;
    pk_quat turn = pose.rotation;
    uint32_t key = channel->mNumPositionKeys++;
    channel->mNumRotationKeys = channel->mNumScalingKeys = key + 1;
    channel->mPositionKeys[key] = (struct aiVectorKey){key, {place.x, place.y, place.z}};
    channel->mRotationKeys[key] = (struct aiQuatKey){key, {turn.w, turn.x, turn.y, turn.z}};
    channel->mScalingKeys[key] = (struct aiVectorKey){key, {scale.x, scale.y, scale.z}};
}

static struct aiAnimation *read_clip(iqm *in, uint64_t entry)
{
    pk_arena *arena = &in->job->arena;
    uint64_t first_frame = word_at(in, entry + 4);
    uint32_t frame_count = word_at(in, entry + 8);
    struct aiAnimation clip = {.mName = name_at(in, entry),
                               .mDuration = frame_count ? frame_count - 1 : 0,
                               .mTicksPerSecond = float_at(in, entry + 12),
                               .mNumChannels = in->joint_count,
                               .mChannels = PK_NEW(arena, struct aiNodeAnim *, in->joint_count)};
    for (uint32_t i = 0; i < in->joint_count; i++) {
        struct aiNodeAnim channel = {
            .mNodeName = in->joints[i].mName,
            .mPositionKeys = PK_NEW(arena, struct aiVectorKey, frame_count),
            .mRotationKeys = PK_NEW(arena, struct aiQuatKey, frame_count),
            .mScalingKeys = PK_NEW(arena, struct aiVectorKey, frame_count)};
        clip.mChannels[i] = PK_COPY(arena, &channel, 1);
    }
    uint64_t next =
        word_at(in, FRAMES_OFFSET_AT) + 2 * first_frame * word_at(in, FRAME_CHANNELS_AT);
    for (uint32_t frame = 0; frame < frame_count && !in->is_damaged; frame++)
        for (uint32_t i = 0; i < in->joint_count; i++)
            add_key(in, i, &next, clip.mChannels[i]);
    return PK_COPY(arena, &clip, 1);
}

static void add_clips(iqm *in, struct aiScene *scene)
{
    uint32_t count = count_of(in, CLIPS_AT, CLIP_BYTES);
    in->is_damaged |= count && count_of(in, POSES_AT, POSE_BYTES) != in->joint_count;
    scene->mAnimations = PK_NEW(&in->job->arena, struct aiAnimation *, count);
    uint64_t key_count = 0;
    for (uint32_t i = 0; i < count && !in->is_damaged; i++) {
        uint64_t entry = entry_of(in, CLIPS_AT, i, CLIP_BYTES);
        key_count += (uint64_t)word_at(in, entry + 8) * in->joint_count;
        if (key_count > PK_MAX_KEYS) {
            pk_fail(in->job, "its clips have more than the limit of %d keys", PK_MAX_KEYS);
            return;
        }
        scene->mAnimations[scene->mNumAnimations++] = read_clip(in, entry);
    }
}

bool pk_add_iqm_rig(pk_job *job, pk_bytes file, struct aiScene *scene)
{
    iqm in = {job, file};
    in.joint_count = count_of(&in, JOINTS_AT, JOINT_BYTES);
    in.joints = PK_NEW(&job->arena, struct aiNode, in.joint_count);
    in.bind_poses = PK_NEW(&job->arena, pk_mat4, in.joint_count);
    for (uint32_t i = 0; i < in.joint_count; i++)
        add_joint(&in, i, scene->mRootNode);
    for (uint32_t i = 0; in.joint_count && i < scene->mNumMeshes; i++)
        add_bones(&in, scene->mMeshes[i],
                  word_at(&in, entry_of(&in, MESHES_AT, i, MESH_BYTES) + 8));
    if (in.joint_count)
        add_clips(&in, scene);
    return in.is_damaged ? pk_fail(job, "this IQM file's joints or clips are damaged")
                         : !job->error;
}
