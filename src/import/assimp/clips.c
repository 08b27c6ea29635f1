#include "import/assimp/convert.h"

#include "base/limits.h"
#include "import/assimp/pivots.h"

/* What Assimp's viewer assumes where a file gives no rate. */
enum { DEFAULT_TICKS_PER_SECOND = 25 };

static const float tolerance = 1e-5f;

static uint32_t floats_per_key(pk_channel channel)
{
    return channel == PK_ROTATION ? 4 : 3;
}

static pk_track read_track(pk_arena *arena, const struct aiNodeAnim *source, pk_channel channel,
                           double ticks_per_second)
{
    const uint32_t counts[] = {source->mNumPositionKeys, source->mNumRotationKeys,
                               source->mNumScalingKeys};
    pk_track track = {.channel = channel, .interpolation = PK_LINEAR, .key_count = counts[channel]};
    track.times_seconds = PK_NEW(arena, float, track.key_count);
    track.values = PK_NEW(arena, float, (size_t)track.key_count *floats_per_key(channel));
    for (uint32_t i = 0; i < track.key_count; i++) {
        double ticks;
        if (channel == PK_ROTATION) {
            struct aiQuaternion turn = source->mRotationKeys[i].mValue;
            ((pk_quat *)track.values)[i] = (pk_quat){turn.x, turn.y, turn.z, turn.w};
            ticks = source->mRotationKeys[i].mTime;
        } else {
            const struct aiVectorKey *keys =
                channel == PK_SCALE ? source->mScalingKeys : source->mPositionKeys;
            ((pk_vec3 *)track.values)[i] = pk_vector_from(keys[i].mValue);
            ticks = keys[i].mTime;
        }
        /* A NaN stays, to be reported. */
        track.times_seconds[i] =
            pk_maxf(i ? track.times_seconds[i - 1] : 0, (float)(ticks / ticks_per_second));
    }
    return track;
}

static bool holds_still(const pk_track *track, const pk_transform *pose)
{
    for (uint32_t i = 0; i < track->key_count; i++) {
        bool is_near;
        if (track->channel == PK_ROTATION) {
            pk_quat a = ((const pk_quat *)track->values)[i], b = pose->rotation;
            float sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1;
            is_near = fabsf(a.x - sign * b.x) + fabsf(a.y - sign * b.y) + fabsf(a.z - sign * b.z) +
                          fabsf(a.w - sign * b.w) <=
                      tolerance;
        } else {
            pk_vec3 value = track->channel == PK_SCALE ? pose->scale : pose->translation;
            is_near = pk_length(pk_subtract(((const pk_vec3 *)track->values)[i], value)) <=
                      tolerance * pk_maxf(pk_length(value), 0.1f);
        }
        if (!is_near)
            return false;
    }
    return true;
}

/* A mirror image has several spellings as a scale and a turn, so whole matrices are compared. */
static bool hold_rest_pose(const pk_track tracks[PK_CHANNEL_COUNT], const pk_node *node)
{
    pk_transform first = node->transform;
    void *parts[PK_CHANNEL_COUNT] = {&first.translation, &first.rotation, &first.scale};
    for (int channel = 0; channel < PK_CHANNEL_COUNT; channel++) {
        if (tracks[channel].key_count)
            memcpy(parts[channel], tracks[channel].values, floats_per_key(channel) * sizeof(float));
        if (!holds_still(&tracks[channel], &first))
            return false;
    }
    pk_mat4 held = pk_compose(&first);
    for (int i = 0; i < 16; i++) {
        float size = pk_length(i < 12 ? first.scale : first.translation);
        if (!(fabsf(held.m[i] - node->local.m[i]) <= tolerance * pk_maxf(size, 0.1f)))
            return false;
    }
    return true;
}

/* Assimp fills in all three channels of a node, and exporters key objects that never move. Such
 * tracks are dropped, or they would keep those objects from being baked. */
static void add_tracks(pk_conversion *conversion, uint32_t index, pk_track *tracks, pk_clip *clip)
{
    const pk_node *node = &conversion->scene->nodes.items[index];
    if (hold_rest_pose(tracks, node))
        return;
    for (pk_track *track = tracks; track < tracks + PK_CHANNEL_COUNT; track++) {
        if (holds_still(track, &node->transform))
            continue;
        track->node = index;
        clip->duration_seconds =
            pk_maxf(clip->duration_seconds, track->times_seconds[track->key_count - 1]);
        PK_PUSH(conversion->arena, &clip->tracks, *track);
    }
}

static uint32_t node_moved_by(const pk_conversion *conversion, const struct aiNodeAnim *source)
{
    struct aiString name = pk_owner_of(&source->mNodeName);
    return pk_node_named(conversion, &name);
}

static pk_motion read_motion(pk_arena *arena, const struct aiNodeAnim *source,
                             double ticks_per_second)
{
    pk_motion motion = {source->mNodeName.data};
    for (int channel = 0; channel < PK_CHANNEL_COUNT; channel++)
        motion.tracks[channel] = read_track(arena, source, channel, ticks_per_second);
    return motion;
}

static pk_clip read_clip(pk_conversion *conversion, const struct aiAnimation *source)
{
    double rate = source->mTicksPerSecond > 0 ? source->mTicksPerSecond : DEFAULT_TICKS_PER_SECOND;
    pk_clip clip = {.name = source->mName.data,
                    .duration_seconds = pk_maxf(0, (float)(source->mDuration / rate))};
    pk_motion *motions = PK_NEW(conversion->arena, pk_motion, source->mNumChannels);
    /* The channels of a node's pivots follow one another. */
    for (uint32_t first = 0, end = 0; first < source->mNumChannels; first = end) {
        uint32_t node = node_moved_by(conversion, source->mChannels[first]);
        do {
            motions[end] = read_motion(conversion->arena, source->mChannels[end], rate);
        } while (++end < source->mNumChannels &&
                 node_moved_by(conversion, source->mChannels[end]) == node);
        if (node == PK_NONE)
            continue;
        pk_motion motion = pk_fold_motions(conversion->arena, conversion->origins.items[node],
                                           motions + first, end - first);
        add_tracks(conversion, node, motion.tracks, &clip);
    }
    return clip;
}

bool pk_convert_clips(pk_conversion *conversion)
{
    if (conversion->source->mNumAnimations > PK_MAX_CLIPS)
        return pk_fail(conversion->job, "the file has %u clips, and the limit is %d",
                       conversion->source->mNumAnimations, PK_MAX_CLIPS);
    uint64_t key_count = 0;
    for (uint32_t i = 0; i < conversion->source->mNumAnimations; i++) {
        pk_clip clip = read_clip(conversion, conversion->source->mAnimations[i]);

        if (!*clip.name)
            clip.name = pk_format(conversion->arena, "clip%u", i);
        for (uint32_t track = 0; track < clip.tracks.count; track++)
            key_count += clip.tracks.items[track].key_count;
        PK_PUSH(conversion->arena, &conversion->scene->clips, clip);
    }
    /* A still clip among others is a pose, but one alone is only the take that exporters add. */
    if (!key_count)
        conversion->scene->clips.count = 0;
    return key_count <= PK_MAX_KEYS ||
           pk_fail(conversion->job, "its clips have more than the limit of %d keys", PK_MAX_KEYS);
}
