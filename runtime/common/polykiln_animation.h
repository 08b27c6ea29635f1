/* Plays a model's clips, on any console. It allocates nothing and calls no library.
 *
 *     static pk_animator_bone memory[HERO_BONE_COUNT];
 *     pk_matrix matrices[HERO_MATRIX_COUNT];
 *     pk_animator hero;
 *     pk_start_animator(&hero, pk_find_skeleton(block), memory);
 *     pk_play(&hero, pk_find_clip(block, "walk"), PK_LOOP, 0.2f);
 *     ...each frame:
 *     pk_advance(&hero, seconds);
 *     pk_skinning_matrices(hero.skeleton, hero.pose, matrices);
 *
 * A block is a model's `.bin`, a `.clip` file, or the array of a `.c`. It lies at a multiple of 4
 * bytes, is never written, and is trusted: `polykiln info` checks one. Lengths are model units. */
#ifndef POLYKILN_ANIMATION_H
#define POLYKILN_ANIMATION_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Both point into a block. */
typedef struct pk_skeleton pk_skeleton;
typedef struct pk_packed_clip pk_packed_clip;

/* Rows, which multiply a column on their right: libogc's Mtx. */
typedef struct pk_matrix {
    float rows[3][4];
} pk_matrix;

/* A bone relative to its parent. A pose is one for each bone. */
typedef struct pk_bone_pose {
    float translation[3];
    float rotation[4]; /* a quaternion with w last, of any length but 0 */
    float scale[3];
} pk_bone_pose;

/* NULL if the model is not animated. */
const pk_skeleton *pk_find_skeleton(const void *block);
int pk_bone_count(const pk_skeleton *skeleton);
int pk_matrix_count(const pk_skeleton *skeleton);
const char *pk_bone_name(const pk_skeleton *skeleton, int bone);
int pk_find_bone(const pk_skeleton *skeleton, const char *name); /* -1 if there is none */

int pk_clip_count(const void *block);
/* Each gives NULL if there is no such clip. */
const pk_packed_clip *pk_clip_at(const void *block, int index);
const pk_packed_clip *pk_find_clip(const void *block, const char *name);
const char *pk_clip_name(const pk_packed_clip *clip);
float pk_clip_seconds(const pk_packed_clip *clip);

/* Whether the clip was built with this skeleton, which matters for one from a file of its own. */
bool pk_clip_fits(const pk_packed_clip *clip, const pk_skeleton *skeleton);

void pk_rest_pose(const pk_skeleton *skeleton, pk_bone_pose *pose);

/* `amount` runs from 0, for `from`, to 1. `blended` may be either of the others. */
void pk_blend_poses(pk_bone_pose *blended, const pk_bone_pose *from, const pk_bone_pose *to,
                    float amount, int bone_count);

/* Writes the pk_matrix_count matrices that take stored vertices to the posed model's space. */
void pk_skinning_matrices(const pk_skeleton *skeleton, const pk_bone_pose *pose,
                          pk_matrix *matrices);

/* From a bone's own space to the posed model's, for attaching things. */
void pk_bone_matrix(const pk_skeleton *skeleton, const pk_bone_pose *pose, int bone,
                    pk_matrix *matrix);

/* The matrix that applies `b` first, then `a`. `product` may be either. */
void pk_multiply_matrices(pk_matrix *product, const pk_matrix *a, const pk_matrix *b);

/* A sampler's place in one track. Its members are private. */
typedef struct pk_track_cursor {
    float end, start;
    float *target;
    float from[4], slope[4], to[4];
    int32_t steps[3];
    float step, gap_unit;
    uint32_t bit, keys_left;
    uint8_t widths[4];
} pk_track_cursor;

enum { PK_TRACKS_PER_BONE = 3 };

typedef struct pk_sampler {
    const pk_skeleton *skeleton;
    const pk_packed_clip *clip;
    const uint8_t *stream;
    pk_bone_pose *pose;
    pk_track_cursor *cursors;
    int rotation_count, cursor_count;
    float tick;
} pk_sampler;

/* `pose` has room for every bone, and `cursors` for PK_TRACKS_PER_BONE times as many. A clip that
 * is NULL or does not fit gives the rest pose. */
void pk_start_sampler(pk_sampler *sampler, const pk_skeleton *skeleton, const pk_packed_clip *clip,
                      pk_bone_pose *pose, pk_track_cursor *cursors);

/* Brings the pose to a time, which is clamped to the clip. It writes only what the clip moves, so
 * change a copy. Going forward reads each key once; going back starts from the first. */
void pk_sample(pk_sampler *sampler, float seconds);

/* Wraps any time into the clip. */
float pk_loop_time(const pk_packed_clip *clip, float seconds);

typedef enum pk_ending { PK_LOOP, PK_HOLD } pk_ending;

typedef struct pk_playback {
    pk_sampler sampler;
    pk_ending ending;
    float seconds; /* a game may set it, to skip within the clip */
} pk_playback;

/* A clock, a clip, and the clip that it is fading from. */
typedef struct pk_animator {
    const pk_skeleton *skeleton;
    const pk_bone_pose *pose; /* the result */
    pk_playback playing, fading;
    pk_bone_pose *blended;
    float fade_seconds, fade_seconds_left;
} pk_animator;

/* An animator's memory is an array of one of these for each bone. */
typedef struct pk_animator_bone {
    pk_track_cursor cursors[2 * PK_TRACKS_PER_BONE];
    pk_bone_pose poses[3];
} pk_animator_bone;

/* Starts in the rest pose. */
void pk_start_animator(pk_animator *animator, const pk_skeleton *skeleton,
                       pk_animator_bone *memory);

/* Starts a clip, or with NULL the rest pose, and fades to it from whatever is showing. The clip
 * before it must stay loaded until the fade is over. */
void pk_play(pk_animator *animator, const pk_packed_clip *clip, pk_ending ending,
             float fade_seconds);

/* Moves the clock and updates `pose`. Returns false once a PK_HOLD clip has reached its end. */
bool pk_advance(pk_animator *animator, float seconds);

#ifdef __cplusplus
}
#endif

#endif
