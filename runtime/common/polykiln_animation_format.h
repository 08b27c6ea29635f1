/* The bytes of a skeleton and a clip, for the runtime and for polykiln itself. docs/bin-format.md
 * describes them. */
#ifndef POLYKILN_ANIMATION_FORMAT_H
#define POLYKILN_ANIMATION_FORMAT_H

#include "polykiln_animation.h"
#include "polykiln_bytes.h"

/* Big-endian numbers. Where a console's compiler knows their alignment, each is one load. */
typedef struct pk_aligned16 {
    uint8_t bytes[2];
} __attribute__((aligned(2), may_alias)) pk_aligned16;

typedef struct pk_aligned32 {
    uint8_t bytes[4];
} __attribute__((aligned(4), may_alias)) pk_aligned32;

static inline uint32_t pk_value16(const pk_aligned16 *stored)
{
    return pk_read16(stored->bytes);
}

static inline uint32_t pk_value32(const pk_aligned32 *stored)
{
    return pk_read32((const uint8_t *)__builtin_assume_aligned(stored, 4));
}

static inline float pk_real_of(uint32_t bits)
{
    pk_float_bits value;
    value.bits = bits;
    return value.real;
}

static inline float pk_real(const pk_aligned32 *stored)
{
    return pk_real_of(pk_value32(stored));
}

/* For tools that check a block. */
static inline bool pk_are_finite(const pk_aligned32 *reals, uint32_t count)
{
    const uint32_t exponent = 0x7F800000;
    for (uint32_t i = 0; i < count; i++)
        if ((pk_value32(&reals[i]) & exponent) == exponent)
            return false;
    return true;
}

#define PK_SKELETON_TAG "SKEL"
#define PK_CLIPS_TAG "CLIP"

enum {
    PK_NO_PARENT = 0xFFFF,
    PK_BLEND_BONES = 4,
    PK_BLEND_TOTAL = 255,
    /* A whole number of ticks for a frame at 24, 25, 30, 50 or 60 a second, and for parts of one.
     */
    PK_TICKS_PER_SECOND = 4800,
};

typedef struct pk_stored_bone {
    pk_aligned16 parent, zero;
    pk_aligned32 name; /* an offset from the skeleton */
    pk_aligned32 translation[3], rotation[4], scale[3];
} pk_stored_bone;

typedef struct pk_stored_matrix {
    pk_aligned32 rows[3][4];
} pk_stored_matrix;

typedef struct pk_stored_blend {
    pk_aligned16 bones[PK_BLEND_BONES];
    uint8_t weights[PK_BLEND_BONES];
} pk_stored_blend;

/* The bones follow, then the skinning bones' inverse bind matrices, the blends and the names. */
struct pk_skeleton {
    pk_aligned16 bone_count, skinning_count, blend_count, zero;
    pk_aligned32 signature, units_per_metre, worst_weight_error, rms_weight_error;
};

static inline const pk_stored_bone *pk_stored_bones(const pk_skeleton *skeleton)
{
    return (const pk_stored_bone *)(skeleton + 1);
}

static inline const pk_stored_matrix *pk_inverse_binds(const pk_skeleton *skeleton)
{
    return (const pk_stored_matrix *)(pk_stored_bones(skeleton) +
                                      pk_value16(&skeleton->bone_count));
}

static inline const pk_stored_blend *pk_stored_blends(const pk_skeleton *skeleton)
{
    return (const pk_stored_blend *)(pk_inverse_binds(skeleton) +
                                     pk_value16(&skeleton->skinning_count));
}

/* The name follows, then the tracks as a stream of bits, then PK_CLIP_SPARE_BYTES or more. */
struct pk_packed_clip {
    pk_aligned32 size_bytes, signature, seconds, error;
    pk_aligned16 track_count, frame_ticks;
};

enum {
    PK_CLIP_SPARE_BYTES = 4, /* a field is read through a window of 32 bits */
    PK_MAX_FIELD_BITS = 25,
    PK_BONE_BITS = 10,
    PK_CHANNEL_BITS = 2,
    PK_WIDTH_BITS = 5,
    PK_STEP_BITS = 10, /* a float's exponent and the two bits after it */
    PK_STEP_SHIFT = 31 - PK_STEP_BITS,
};

/* Tracks are stored in this order. */
enum { PK_ROTATION_TRACK, PK_TRANSLATION_TRACK, PK_SCALE_TRACK };

static inline const uint8_t *pk_clip_tracks(const pk_packed_clip *clip)
{
    const uint8_t *at = (const uint8_t *)(clip + 1);
    while (*at)
        at++;
    return at + 1;
}

static inline uint32_t pk_take_bits(const uint8_t *stream, uint32_t *bit, uint32_t width)
{
    uint32_t window = pk_read32(stream + (*bit >> 3)) << (*bit & 7);
    *bit += width;
    return window >> 1 >> (31 - width);
}

/* A signed field is stored with half its range added. */
static inline uint32_t pk_field_bias(uint32_t width)
{
    return 1u << width >> 1;
}

static inline uint32_t pk_take_sized(const uint8_t *stream, uint32_t *bit)
{
    uint32_t width = pk_take_bits(stream, bit, PK_WIDTH_BITS);
    return pk_take_bits(stream, bit, width);
}

/* A value is three whole numbers of steps. The first key is at tick 0, and each later one is a gap
 * and three differences. */
typedef struct pk_track_header {
    uint32_t bone, channel;
    float step;
    int32_t first[3];
    uint32_t later_keys, gap_ticks;
    uint8_t widths[4]; /* of the three differences, then of the gap */
} pk_track_header;

/* Leaves `bit` at the second key. */
static inline void pk_take_track_header(const pk_packed_clip *clip, const uint8_t *stream,
                                        uint32_t *bit, pk_track_header *track)
{
    track->bone = pk_take_bits(stream, bit, PK_BONE_BITS);
    track->channel = pk_take_bits(stream, bit, PK_CHANNEL_BITS);
    track->step = pk_real_of(pk_take_bits(stream, bit, PK_STEP_BITS) << PK_STEP_SHIFT);
    uint32_t width = pk_take_bits(stream, bit, PK_WIDTH_BITS);
    for (int i = 0; i < 3; i++)
        track->first[i] = (int32_t)(pk_take_bits(stream, bit, width) - pk_field_bias(width));
    track->later_keys = pk_take_sized(stream, bit);
    uint32_t moves = track->later_keys != 0;
    track->gap_ticks = pk_take_bits(stream, bit, moves) ? pk_take_sized(stream, bit)
                                                        : pk_value16(&clip->frame_ticks);
    for (int i = 0; i < 4; i++)
        track->widths[i] = (uint8_t)pk_take_bits(stream, bit, moves * PK_WIDTH_BITS);
}

static inline uint32_t pk_key_bits(const pk_track_header *track)
{
    return (uint32_t)track->widths[0] + track->widths[1] + track->widths[2] + track->widths[3];
}

/* A rotation is stored as its stereographic projection, (x, y, z) / (1 + w), from which a unit
 * quaternion comes back with no square root. */
static inline void pk_decode_key(const int32_t steps[3], float step, bool is_rotation,
                                 float value[4])
{
    float x = (float)steps[0] * step, y = (float)steps[1] * step, z = (float)steps[2] * step;
    float factor = is_rotation ? 2 / (1 + x * x + y * y + z * z) : 1;
    value[0] = x * factor;
    value[1] = y * factor;
    value[2] = z * factor;
    value[3] = factor - 1;
}

#endif
