#include "import/assimp/convert.h"

#include "base/limits.h"

/* What Assimp's viewer assumes where a file gives no rate. */
enum { DEFAULT_TICKS_PER_SECOND = 25 };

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

/* Assimp fills in all three channels of a node, and exporters key objects that never move. Such
 * tracks would keep those objects from being baked. */
static bool holds_rest_pose(const pk_track *track, const pk_transform *rest)
{
    const float tolerance = 1e-5f;
    for (uint32_t i = 0; i < track->key_count; i++) {
        bool is_near;
        if (track->channel == PK_ROTATION) {
            pk_quat a = ((const pk_quat *)track->values)[i], b = rest->rotation;
            float sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1;
            is_near = fabsf(a.x - sign * b.x) + fabsf(a.y - sign * b.y) + fabsf(a.z - sign * b.z) +
                          fabsf(a.w - sign * b.w) <=
                      tolerance;
        } else {
            pk_vec3 value = track->channel == PK_SCALE ? rest->scale : rest->translation;
            is_near = pk_length(pk_subtract(((const pk_vec3 *)track->values)[i], value)) <=
                      tolerance * pk_maxf(pk_length(value), 0.1f);
        }
        if (!is_near)
            return false;
    }
    return true;
}

static pk_clip read_clip(pk_conversion *conversion, const struct aiAnimation *source)
{
    double rate = source->mTicksPerSecond > 0 ? source->mTicksPerSecond : DEFAULT_TICKS_PER_SECOND;
    pk_clip clip = {.name = source->mName.data,
                    .duration_seconds = pk_maxf(0, (float)(source->mDuration / rate))};
    for (uint32_t i = 0; i < source->mNumChannels; i++) {
        uint32_t node = pk_node_named(conversion, &source->mChannels[i]->mNodeName);
        for (pk_channel channel = PK_TRANSLATION; node != PK_NONE && channel <= PK_SCALE;
             channel++) {
            pk_track track = read_track(conversion->arena, source->mChannels[i], channel, rate);
            track.node = node;
            if (holds_rest_pose(&track, &conversion->scene->nodes.items[node].transform))
                continue;
            clip.duration_seconds =
                pk_maxf(clip.duration_seconds, track.times_seconds[track.key_count - 1]);
            PK_PUSH(conversion->arena, &clip.tracks, track);
        }
    }
    return clip;
}

bool pk_convert_clips(pk_conversion *conversion)
{
    uint64_t key_count = 0;
    for (uint32_t i = 0; i < conversion->source->mNumAnimations; i++) {
        pk_clip clip = read_clip(conversion, conversion->source->mAnimations[i]);
        if (!clip.tracks.count)
            continue;
        if (!*clip.name)
            clip.name = pk_format(conversion->arena, "clip%u", i);
        for (uint32_t track = 0; track < clip.tracks.count; track++)
            key_count += clip.tracks.items[track].key_count;
        PK_PUSH(conversion->arena, &conversion->scene->clips, clip);
    }
    return key_count <= PK_MAX_KEYS ||
           pk_fail(conversion->job, "its clips have more than the limit of %d keys", PK_MAX_KEYS);
}
