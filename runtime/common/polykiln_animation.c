#include "polykiln_animation.h"

#include "polykiln_animation_format.h"
#include "polykiln_block.h"

#include <float.h>
#include <stddef.h>

#define HOT static inline __attribute__((always_inline))

/* Finding things in a block. */

const pk_skeleton *pk_find_skeleton(const void *block)
{
    return (const pk_skeleton *)pk_section_at(block, PK_SKELETON_TAG);
}

int pk_bone_count(const pk_skeleton *skeleton)
{
    return (int)pk_value16(&skeleton->bone_count);
}

int pk_matrix_count(const pk_skeleton *skeleton)
{
    return (int)(pk_value16(&skeleton->skinning_count) + pk_value16(&skeleton->blend_count));
}

const char *pk_bone_name(const pk_skeleton *skeleton, int bone)
{
    return (const char *)skeleton + pk_value32(&pk_stored_bones(skeleton)[bone].name);
}

int pk_find_bone(const pk_skeleton *skeleton, const char *name)
{
    for (int bone = 0; bone < pk_bone_count(skeleton); bone++)
        if (pk_same_name(pk_bone_name(skeleton, bone), name))
            return bone;
    return -1;
}

int pk_clip_count(const void *block)
{
    const pk_aligned32 *table = (const pk_aligned32 *)pk_section_at(block, PK_CLIPS_TAG);
    return table ? (int)pk_value32(table) : 0;
}

const pk_packed_clip *pk_clip_at(const void *block, int index)
{
    const uint8_t *section = pk_section_at(block, PK_CLIPS_TAG);
    const pk_aligned32 *table = (const pk_aligned32 *)section;
    if (!table || (uint32_t)index >= pk_value32(table))
        return NULL;
    return (const pk_packed_clip *)(section + pk_value32(&table[1 + index]));
}

const pk_packed_clip *pk_find_clip(const void *block, const char *name)
{
    for (int index = 0;; index++) {
        const pk_packed_clip *clip = pk_clip_at(block, index);
        if (!clip || pk_same_name(pk_clip_name(clip), name))
            return clip;
    }
}

const char *pk_clip_name(const pk_packed_clip *clip)
{
    return (const char *)(clip + 1);
}

float pk_clip_seconds(const pk_packed_clip *clip)
{
    return pk_real(&clip->seconds);
}

bool pk_clip_fits(const pk_packed_clip *clip, const pk_skeleton *skeleton)
{
    return pk_value32(&clip->signature) == pk_value32(&skeleton->signature);
}

/* Poses and matrices. */

void pk_rest_pose(const pk_skeleton *skeleton, pk_bone_pose *pose)
{
    const pk_stored_bone *bones = pk_stored_bones(skeleton);
    for (int bone = 0, count = pk_bone_count(skeleton); bone < count; bone++) {
        for (int i = 0; i < 3; i++) {
            pose[bone].translation[i] = pk_real(&bones[bone].translation[i]);
            pose[bone].scale[i] = pk_real(&bones[bone].scale[i]);
        }
        for (int i = 0; i < 4; i++)
            pose[bone].rotation[i] = pk_real(&bones[bone].rotation[i]);
    }
}

static inline float dot4(const float *a, const float *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

void pk_blend_poses(pk_bone_pose *blended, const pk_bone_pose *from, const pk_bone_pose *to,
                    float amount, int bone_count)
{
    float kept = 1 - amount;
    for (; bone_count > 0; bone_count--, blended++, from++, to++) {
        float turned = dot4(from->rotation, to->rotation) < 0 ? -amount : amount;
        for (int i = 0; i < 4; i++)
            blended->rotation[i] = from->rotation[i] * kept + to->rotation[i] * turned;
        for (int i = 0; i < 3; i++) {
            blended->translation[i] = from->translation[i] * kept + to->translation[i] * amount;
            blended->scale[i] = from->scale[i] * kept + to->scale[i] * amount;
        }
    }
}

/* Dividing by the quaternion's squared length here is what spares every square root elsewhere. */
HOT pk_matrix compose(const pk_bone_pose *bone)
{
    const float *q = bone->rotation, *scale = bone->scale, *move = bone->translation;
    float factor = 2 / dot4(q, q), x = q[0] * factor, y = q[1] * factor, z = q[2] * factor;
    float xx = q[0] * x, yy = q[1] * y, zz = q[2] * z;
    float xy = q[0] * y, xz = q[0] * z, yz = q[1] * z;
    float wx = q[3] * x, wy = q[3] * y, wz = q[3] * z;
    pk_matrix matrix = {{
        {(1 - yy - zz) * scale[0], (xy - wz) * scale[1], (xz + wy) * scale[2], move[0]},
        {(xy + wz) * scale[0], (1 - xx - zz) * scale[1], (yz - wx) * scale[2], move[1]},
        {(xz - wy) * scale[0], (yz + wx) * scale[1], (1 - xx - yy) * scale[2], move[2]},
    }};
    return matrix;
}

/* A VR4300 has 16 registers for floats: enough for a row and the first three columns of the other
 * matrix, but no more. So a product is made in two steps, each of which may write over `a`. */

static inline void multiply_last_column(pk_matrix *product, const pk_matrix *a, float x, float y,
                                        float z)
{
    for (int row = 0; row < 3; row++)
        product->rows[row][3] =
            a->rows[row][0] * x + a->rows[row][1] * y + a->rows[row][2] * z + a->rows[row][3];
}

static inline void multiply_row(float *product, const float *row, const pk_matrix *b)
{
    float x = row[0], y = row[1], z = row[2];
    for (int i = 0; i < 3; i++)
        product[i] = x * b->rows[0][i] + y * b->rows[1][i] + z * b->rows[2][i];
}

HOT void multiply_other_columns(pk_matrix *product, const pk_matrix *a, pk_matrix b)
{
    multiply_row(product->rows[0], a->rows[0], &b);
    multiply_row(product->rows[1], a->rows[1], &b);
    multiply_row(product->rows[2], a->rows[2], &b);
}

void pk_multiply_matrices(pk_matrix *product, const pk_matrix *a, const pk_matrix *b)
{
    multiply_last_column(product, a, b->rows[0][3], b->rows[1][3], b->rows[2][3]);
    multiply_other_columns(product, a, *b);
}

static inline void unbind(pk_matrix *matrix, const pk_aligned32 (*by)[4])
{
    multiply_last_column(matrix, matrix, pk_real(&by[0][3]), pk_real(&by[1][3]),
                         pk_real(&by[2][3]));
    pk_matrix turn = {{{pk_real(&by[0][0]), pk_real(&by[0][1]), pk_real(&by[0][2])},
                       {pk_real(&by[1][0]), pk_real(&by[1][1]), pk_real(&by[1][2])},
                       {pk_real(&by[2][0]), pk_real(&by[2][1]), pk_real(&by[2][2])}}};
    multiply_other_columns(matrix, matrix, turn);
}

static void blend_matrices(pk_matrix *blended, const pk_stored_blend *blend,
                           const pk_matrix *matrices)
{
    pk_matrix sum = {{{0}}};
    for (int i = 0; i < PK_BLEND_BONES && blend->weights[i]; i++) {
        const pk_matrix *bone = &matrices[pk_value16(&blend->bones[i])];
        float weight = (float)blend->weights[i] * (1.0f / PK_BLEND_TOTAL);
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                sum.rows[row][column] += bone->rows[row][column] * weight;
    }
    *blended = sum;
}

void pk_skinning_matrices(const pk_skeleton *skeleton, const pk_bone_pose *pose,
                          pk_matrix *matrices)
{
    const pk_stored_bone *bones = pk_stored_bones(skeleton);
    const pk_stored_matrix *inverse_binds = pk_inverse_binds(skeleton);
    uint32_t count = pk_value16(&skeleton->skinning_count);
    for (uint32_t bone = 0; bone < count; bone++) {
        static const pk_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
        uint32_t parent = pk_value16(&bones[bone].parent);
        const pk_matrix *above = parent == PK_NO_PARENT ? &identity : &matrices[parent];
        const float *move = pose[bone].translation;
        multiply_last_column(&matrices[bone], above, move[0], move[1], move[2]);
        multiply_other_columns(&matrices[bone], above, compose(&pose[bone]));
    }
    for (uint32_t bone = 0; bone < count; bone++)
        unbind(&matrices[bone], inverse_binds[bone].rows);
    const pk_stored_blend *blends = pk_stored_blends(skeleton);
    for (uint32_t i = 0; i < pk_value16(&skeleton->blend_count); i++)
        blend_matrices(&matrices[count + i], &blends[i], matrices);
}

void pk_bone_matrix(const pk_skeleton *skeleton, const pk_bone_pose *pose, int bone,
                    pk_matrix *matrix)
{
    const pk_stored_bone *bones = pk_stored_bones(skeleton);
    *matrix = compose(&pose[bone]);
    for (uint32_t above = pk_value16(&bones[bone].parent); above != PK_NO_PARENT;
         above = pk_value16(&bones[above].parent)) {
        pk_matrix local = compose(&pose[above]);
        pk_multiply_matrices(matrix, &local, matrix);
    }
}

/* Sampling. A cursor holds the line between two keys, so most samples read no key at all. */

static inline void take_key(pk_track_cursor *cursor, const uint8_t *stream)
{
    uint32_t bit = cursor->bit;
    for (int i = 0; i < 3; i++) {
        uint32_t width = cursor->widths[i];
        uint32_t change = pk_take_bits(stream, &bit, width) - pk_field_bias(width);
        cursor->steps[i] = (int32_t)((uint32_t)cursor->steps[i] + change);
    }
    cursor->end += (float)(int32_t)pk_take_bits(stream, &bit, cursor->widths[3]) * cursor->gap_unit;
    cursor->bit = bit;
    cursor->keys_left--;
}

HOT void advance_cursor(pk_track_cursor *cursor, const uint8_t *stream, float tick,
                        bool is_rotation)
{
    float from[4], to[4] = {cursor->to[0], cursor->to[1], cursor->to[2], cursor->to[3]};
    do {
        cursor->start = cursor->end;
        for (int i = 0; i < 4; i++)
            from[i] = to[i];
        if (cursor->keys_left) {
            take_key(cursor, stream);
            pk_decode_key(cursor->steps, cursor->step, is_rotation, to);
        } else {
            cursor->end = FLT_MAX;
        }
    } while (cursor->end <= tick);

    float sign = is_rotation && dot4(from, to) < 0 ? -1.0f : 1.0f;
    /* The VR4300 traps on a denormal, which dividing by FLT_MAX would make. */
    float rate = cursor->end == FLT_MAX ? 0 : 1 / (cursor->end - cursor->start);
    for (int i = 0; i < 4; i++) {
        cursor->from[i] = from[i];
        cursor->slope[i] = (to[i] * sign - from[i]) * rate;
        cursor->to[i] = to[i];
    }
}

/* A constant track is written to the pose, and gets no cursor. */
static void start_track(pk_sampler *sampler, const pk_track_header *track, uint32_t bit)
{
    pk_bone_pose *bone = &sampler->pose[track->bone];
    bool is_rotation = track->channel == PK_ROTATION_TRACK;
    bool is_translation = track->channel == PK_TRANSLATION_TRACK;
    pk_track_cursor *cursor = &sampler->cursors[sampler->cursor_count];
    cursor->target = is_rotation      ? bone->rotation
                     : is_translation ? bone->translation
                                      : bone->scale;
    cursor->step =
        track->step * (is_translation ? pk_real(&sampler->skeleton->units_per_metre) : 1);
    pk_decode_key(track->first, cursor->step, is_rotation, cursor->to);
    for (int i = 0; i < 3 + is_rotation; i++)
        cursor->target[i] = cursor->to[i];
    if (!track->later_keys)
        return;
    cursor->end = 0;
    cursor->gap_unit = (float)(int32_t)track->gap_ticks;
    cursor->bit = bit;
    cursor->keys_left = track->later_keys;
    for (int i = 0; i < 3; i++)
        cursor->steps[i] = track->first[i];
    for (int i = 0; i < 4; i++)
        cursor->widths[i] = track->widths[i];
    sampler->cursor_count++;
    sampler->rotation_count += is_rotation;
}

static void rewind_tracks(pk_sampler *sampler)
{
    sampler->rotation_count = sampler->cursor_count = 0;
    uint32_t bit = 0;
    for (uint32_t left = pk_value16(&sampler->clip->track_count); left > 0; left--) {
        pk_track_header track;
        pk_take_track_header(sampler->clip, sampler->stream, &bit, &track);
        start_track(sampler, &track, bit);
        bit += track.later_keys * pk_key_bits(&track);
    }
}

void pk_start_sampler(pk_sampler *sampler, const pk_skeleton *skeleton, const pk_packed_clip *clip,
                      pk_bone_pose *pose, pk_track_cursor *cursors)
{
    sampler->skeleton = skeleton;
    sampler->clip = clip && pk_clip_fits(clip, skeleton) ? clip : NULL;
    sampler->pose = pose;
    sampler->cursors = cursors;
    sampler->tick = 0;
    pk_rest_pose(skeleton, pose);
    if (sampler->clip) {
        sampler->stream = pk_clip_tracks(clip);
        rewind_tracks(sampler);
    }
}

HOT void sample_tracks(pk_track_cursor *cursor, const pk_track_cursor *end, const uint8_t *stream,
                       float tick, bool are_rotations)
{
    for (; cursor < end; cursor++) {
        if (cursor->end <= tick)
            advance_cursor(cursor, stream, tick, are_rotations);
        float along = tick - cursor->start, *target = cursor->target;
        for (int i = 0; i < 3 + are_rotations; i++)
            target[i] = cursor->from[i] + cursor->slope[i] * along;
    }
}

void pk_sample(pk_sampler *sampler, float seconds)
{
    /* So that the time of a step, such as 1 / 24.0f, is never rounded to just before it. */
    const float nudge_ticks = 1.0f / 64;
    if (!sampler->clip)
        return;
    float length = pk_clip_seconds(sampler->clip);
    seconds = seconds > length ? length : pk_greater(seconds, 0);
    float tick = seconds * PK_TICKS_PER_SECOND + nudge_ticks;
    if (tick < sampler->tick)
        rewind_tracks(sampler);
    sampler->tick = tick;
    pk_track_cursor *first = sampler->cursors, *others = first + sampler->rotation_count;
    sample_tracks(first, others, sampler->stream, tick, true);
    sample_tracks(others, first + sampler->cursor_count, sampler->stream, tick, false);
}

float pk_loop_time(const pk_packed_clip *clip, float seconds)
{
    const float most_loops = 1 << 23; /* beyond which a float has no fraction */
    float length = pk_clip_seconds(clip);
    if (!(pk_absolute(seconds) < length * most_loops))
        return 0;
    seconds -= length * (float)(int32_t)(seconds / length);
    return seconds < 0 ? seconds + length : seconds;
}

/* Playing. */

void pk_start_animator(pk_animator *animator, const pk_skeleton *skeleton, pk_animator_bone *memory)
{
    int bones = pk_bone_count(skeleton), tracks = PK_TRACKS_PER_BONE * bones;
    pk_track_cursor *cursors = (pk_track_cursor *)memory;
    pk_bone_pose *poses = (pk_bone_pose *)(cursors + 2 * tracks);
    pk_start_sampler(&animator->playing.sampler, skeleton, NULL, poses, cursors);
    pk_start_sampler(&animator->fading.sampler, skeleton, NULL, poses + bones, cursors + tracks);
    animator->skeleton = skeleton;
    animator->pose = poses;
    animator->blended = poses + 2 * bones;
    animator->playing.ending = PK_LOOP;
    animator->playing.seconds = animator->fade_seconds = animator->fade_seconds_left = 0;
}

void pk_play(pk_animator *animator, const pk_packed_clip *clip, pk_ending ending,
             float fade_seconds)
{
    pk_bone_pose *spare_pose = animator->fading.sampler.pose;
    pk_track_cursor *spare_cursors = animator->fading.sampler.cursors;
    animator->fading = animator->playing;
    if (animator->pose == animator->blended) {
        /* A fade that is cut short is held as it stands, so that nothing jumps. */
        animator->fading.sampler.clip = NULL;
        for (int bone = 0; bone < pk_bone_count(animator->skeleton); bone++)
            animator->fading.sampler.pose[bone] = animator->blended[bone];
    }
    pk_start_sampler(&animator->playing.sampler, animator->skeleton, clip, spare_pose,
                     spare_cursors);
    animator->playing.ending = ending;
    animator->playing.seconds = 0;
    animator->fade_seconds = animator->fade_seconds_left = fade_seconds;
    pk_advance(animator, 0);
}

static bool advance_playback(pk_playback *playback, float seconds)
{
    const pk_packed_clip *clip = playback->sampler.clip;
    if (!clip)
        return playback->ending == PK_LOOP;
    playback->seconds += seconds;
    if (playback->ending == PK_LOOP)
        playback->seconds = pk_loop_time(clip, playback->seconds);
    pk_sample(&playback->sampler, playback->seconds);
    return playback->ending == PK_LOOP || playback->seconds < pk_clip_seconds(clip);
}

bool pk_advance(pk_animator *animator, float seconds)
{
    bool is_playing = advance_playback(&animator->playing, seconds);
    animator->pose = animator->playing.sampler.pose;
    animator->fade_seconds_left = pk_greater(animator->fade_seconds_left - pk_absolute(seconds), 0);
    if (animator->fade_seconds_left > 0) {
        advance_playback(&animator->fading, seconds);
        pk_blend_poses(animator->blended, animator->fading.sampler.pose, animator->pose,
                       1 - animator->fade_seconds_left / animator->fade_seconds,
                       pk_bone_count(animator->skeleton));
        animator->pose = animator->blended;
    }
    return is_playing;
}
