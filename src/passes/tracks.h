/* The values of a scene's tracks between their keys, as glTF defines them. */
#pragma once

#include "runtime/common/polykiln_animation_format.h"
#include "scene/scene.h"

/* A quaternion, or a vector and a zero. */
typedef struct pk_value {
    float parts[4];
} pk_value;

static inline float pk_tick_seconds(uint32_t tick)
{
    return (float)tick / PK_TICKS_PER_SECOND;
}

static inline uint32_t pk_nearest_tick(float seconds)
{
    return (uint32_t)lrint((double)seconds * PK_TICKS_PER_SECOND);
}

static inline float pk_dot_values(pk_value a, pk_value b)
{
    return a.parts[0] * b.parts[0] + a.parts[1] * b.parts[1] + a.parts[2] * b.parts[2] +
           a.parts[3] * b.parts[3];
}

static inline pk_value pk_weigh_values(pk_value a, float a_weight, pk_value b, float b_weight)
{
    for (int i = 0; i < 4; i++)
        a.parts[i] = a.parts[i] * a_weight + b.parts[i] * b_weight;
    return a;
}

/* The identity if the value is zero. */
static inline pk_value pk_unit_rotation(pk_value value)
{
    float length = sqrtf(pk_dot_values(value, value));
    return length > 1e-15f ? pk_weigh_values(value, 1 / length, value, 0)
                           : (pk_value){{0, 0, 0, 1}};
}

/* As the runtime interpolates: on a line, and a rotation the short way round. */
static inline pk_value pk_mix_values(pk_channel channel, pk_value a, pk_value b, float amount)
{
    if (channel != PK_ROTATION)
        return pk_weigh_values(a, 1 - amount, b, amount);
    return pk_unit_rotation(
        pk_weigh_values(a, 1 - amount, b, pk_dot_values(a, b) < 0 ? -amount : amount));
}

/* Whether two vectors are within a distance, or two unit rotations within an angle in radians. */
static inline bool pk_values_are_near(pk_channel channel, pk_value a, pk_value b, float tolerance)
{
    float factor = channel == PK_ROTATION ? 2 : 1;
    bool opposed = channel == PK_ROTATION && pk_dot_values(a, b) < 0;
    pk_value gap = pk_weigh_values(a, factor, b, opposed ? factor : -factor);
    return pk_dot_values(gap, gap) <= tolerance * tolerance;
}

pk_value pk_channel_value(const pk_transform *transform, pk_channel channel);

/* How many values a track stores, tangents included, and one of them. */
uint32_t pk_stored_value_count(const pk_track *track);
pk_value pk_stored_value(const pk_track *track, uint32_t index);
void pk_store_value(pk_track *track, uint32_t index, pk_value value);

static inline bool pk_is_tangent(const pk_track *track, uint32_t index)
{
    return track->interpolation == PK_CUBIC && index % 3 != 1;
}

/* Outside its keys a track holds the nearest. */
pk_value pk_evaluate_track(const pk_track *track, float seconds);

/* The same at `count` times that never fall. `parts` gets a row of as many for each of the three or
 * four parts of a value. */
void pk_evaluate_track_along(const pk_track *track, const float *seconds, size_t count,
                             float *parts);

/* The pose of all of a rig's bones, in metres; the rest pose if `clip` is NULL. */
void pk_evaluate_clip(const pk_rig *rig, const pk_clip *clip, float seconds, pk_bone_pose *pose);

typedef struct pk_key {
    uint32_t tick;
    pk_value value;
} pk_key;

/* Starts at tick 0. Two keys at one tick are a step. */
typedef PK_LIST(pk_key) pk_curve;

/* Keys between which pk_mix_values stays within `tolerance` of the track: its own, and more where
 * it bends, on multiples of `frame_ticks` while those suffice. */
pk_curve pk_resample_track(pk_arena *arena, const pk_track *track, uint32_t frame_ticks,
                           float tolerance);
