#include "passes/tracks.h"

pk_value pk_channel_value(const pk_transform *transform, pk_channel channel)
{
    pk_quat q = transform->rotation;
    pk_vec3 v = channel == PK_SCALE ? transform->scale : transform->translation;
    return channel == PK_ROTATION ? (pk_value){{q.x, q.y, q.z, q.w}} : (pk_value){{v.x, v.y, v.z}};
}

uint32_t pk_stored_value_count(const pk_track *track)
{
    return track->key_count * (track->interpolation == PK_CUBIC ? 3 : 1);
}

pk_value pk_stored_value(const pk_track *track, uint32_t index)
{
    bool is_rotation = track->channel == PK_ROTATION;
    const float *at = track->values + (size_t)index * (3 + is_rotation);
    return (pk_value){{at[0], at[1], at[2], is_rotation ? at[3] : 0}};
}

void pk_store_value(pk_track *track, uint32_t index, pk_value value)
{
    size_t width = track->channel == PK_ROTATION ? 4 : 3;
    memcpy(track->values + index * width, value.parts, width * sizeof(float));
}

static pk_value key_value(const pk_track *track, uint32_t key)
{
    if (track->interpolation != PK_CUBIC)
        return pk_stored_value(track, key);
    pk_value value = pk_stored_value(track, 3 * key + 1);
    return track->channel == PK_ROTATION ? pk_unit_rotation(value) : value;
}

static pk_value slerp(pk_value a, pk_value b, float amount)
{
    const float straight_cosine = 0.9998f; /* beyond which a line is within a millionth */
    float cosine = pk_dot_values(a, b);
    if (fabsf(cosine) > straight_cosine)
        return pk_mix_values(PK_ROTATION, a, b, amount);
    float angle = acosf(fabsf(cosine));
    return pk_unit_rotation(
        pk_weigh_values(a, sinf((1 - amount) * angle), b, copysignf(sinf(amount * angle), cosine)));
}

static pk_value hermite(const pk_track *track, uint32_t key, float t, float span_seconds)
{
    float rise = t * t * (3 - 2 * t), bend = span_seconds * t * (1 - t);
    pk_value ends = pk_weigh_values(pk_stored_value(track, 3 * key + 1), 1 - rise,
                                    pk_stored_value(track, 3 * key + 4), rise);
    pk_value tangents = pk_weigh_values(pk_stored_value(track, 3 * key + 2), 1 - t,
                                        pk_stored_value(track, 3 * key + 3), -t);
    pk_value value = pk_weigh_values(ends, 1, tangents, bend);
    return track->channel == PK_ROTATION ? pk_unit_rotation(value) : value;
}

/* `seconds` is from this key's time up to the next one's. */
static pk_value evaluate_after(const pk_track *track, uint32_t key, float seconds)
{
    float start = track->times_seconds[key];
    if (seconds <= start || key + 1 == track->key_count || track->interpolation == PK_STEP)
        return key_value(track, key);
    float span = track->times_seconds[key + 1] - start, amount = (seconds - start) / span;
    if (track->interpolation == PK_CUBIC)
        return hermite(track, key, amount, span);
    pk_value from = key_value(track, key), to = key_value(track, key + 1);
    return track->channel == PK_ROTATION ? slerp(from, to, amount)
                                         : pk_mix_values(track->channel, from, to, amount);
}

static uint32_t key_before(const pk_track *track, float seconds)
{
    uint32_t key = 0;
    for (uint32_t count = track->key_count; count > 1; count -= count / 2)
        key += track->times_seconds[key + count / 2] <= seconds ? count / 2 : 0;
    return key;
}

pk_value pk_evaluate_track(const pk_track *track, float seconds)
{
    return evaluate_after(track, key_before(track, seconds), seconds);
}

__attribute__((flatten)) void pk_evaluate_track_along(const pk_track *track, const float *seconds,
                                                      size_t count, float *parts)
{
    uint32_t key = key_before(track, seconds[0]);
    for (size_t i = 0; i < count; i++) {
        while (key + 1 < track->key_count && track->times_seconds[key + 1] <= seconds[i])
            key++;
        pk_value value = evaluate_after(track, key, seconds[i]);
        parts[i] = value.parts[0];
        parts[count + i] = value.parts[1];
        parts[2 * count + i] = value.parts[2];
        if (track->channel == PK_ROTATION)
            parts[3 * count + i] = value.parts[3];
    }
}

static void set_channel(pk_bone_pose *bone, pk_channel channel, pk_value value)
{
    if (channel == PK_ROTATION)
        memcpy(bone->rotation, value.parts, sizeof bone->rotation);
    else
        memcpy(channel == PK_SCALE ? bone->scale : bone->translation, value.parts,
               sizeof bone->scale);
}

void pk_evaluate_clip(const pk_rig *rig, const pk_clip *clip, float seconds, pk_bone_pose *pose)
{
    for (uint32_t bone = 0; bone < rig->bones.count; bone++)
        for (pk_channel channel = PK_TRANSLATION; channel <= PK_SCALE; channel++)
            set_channel(&pose[bone], channel,
                        pk_channel_value(&rig->bones.items[bone].rest, channel));
    for (uint32_t i = 0; clip && i < clip->tracks.count; i++) {
        const pk_track *track = &clip->tracks.items[i];
        set_channel(&pose[track->node], track->channel, pk_evaluate_track(track, seconds));
    }
}

typedef struct resampling {
    pk_arena *arena;
    const pk_track *track;
    uint32_t frame_ticks;
    float tolerance;
    pk_curve curve;
} resampling;

static bool line_fits(const resampling *work, uint32_t key, pk_key from, pk_key to)
{
    const pk_track *track = work->track;
    if (to.tick - from.tick < 2)
        return true;
    if (track->interpolation == PK_LINEAR) {
        /* A chord strays from an even turn by less than a thirtieth of its length cubed. */
        float squared = 2 - 2 * fabsf(pk_dot_values(from.value, to.value));
        return track->channel != PK_ROTATION ||
               squared * squared * squared <= 800 * work->tolerance * work->tolerance;
    }
    for (int quarter = 1; quarter < 4; quarter++) {
        float amount = (float)quarter / 4;
        float seconds = pk_tick_seconds(from.tick) + amount * pk_tick_seconds(to.tick - from.tick);
        if (!pk_values_are_near(track->channel, evaluate_after(track, key, seconds),
                                pk_mix_values(track->channel, from.value, to.value, amount),
                                work->tolerance))
            return false;
    }
    return true;
}

/* Extends the curve to `to`, which lies after the track's `key`. */
static void reach_key(resampling *work, uint32_t key, pk_key to)
{
    pk_key from = work->curve.items[work->curve.count - 1];
    if (line_fits(work, key, from, to)) {
        PK_PUSH(work->arena, &work->curve, to);
        return;
    }
    uint32_t half = (to.tick - from.tick) / 2;
    uint32_t tick =
        from.tick + (half >= work->frame_ticks ? half - half % work->frame_ticks : half);
    reach_key(work, key, (pk_key){tick, evaluate_after(work->track, key, pk_tick_seconds(tick))});
    reach_key(work, key, to);
}

pk_curve pk_resample_track(pk_arena *arena, const pk_track *track, uint32_t frame_ticks,
                           float tolerance)
{
    resampling work = {arena, track, frame_ticks, tolerance};
    work.curve.capacity = track->key_count + 1;
    work.curve.items = PK_NEW(arena, pk_key, work.curve.capacity);
    if (track->times_seconds[0] > 0)
        PK_PUSH(arena, &work.curve, (pk_key){0, key_value(track, 0)});
    for (uint32_t key = 0; key < track->key_count; key++) {
        pk_key next = {pk_nearest_tick(track->times_seconds[key]), key_value(track, key)};
        if (key > 0 && track->interpolation != PK_STEP) {
            reach_key(&work, key - 1, next);
            continue;
        }
        if (key > 0)
            PK_PUSH(arena, &work.curve, (pk_key){next.tick, key_value(track, key - 1)});
        PK_PUSH(arena, &work.curve, next);
    }
    return work.curve;
}
