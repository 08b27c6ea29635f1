/* A clip's keys, in the `.sdata` file that Tiny3D reads as it plays, and the poses that they give.
 *
 * The player holds two keys of each channel, and reads on when a channel passes the later one. So
 * the file has each key at the time of the one before it: the ticks between the two, the channel
 * and the value. A record's length is told by the record before it. */
#pragma once

#include "n64/tiny3d/model.h"

enum { PK_T3D_LONGEST_GAP_TICKS = 0x7FFF };

/* The three smallest parts in 10 bits each, after the place of the largest. */
uint32_t pk_t3d_pack_rotation(const float parts[4]);
void pk_t3d_unpack_rotation(uint32_t code, float parts[4]);

/* Every channel has keys at tick 0 and at the clip's end, and no longer gap than the longest. */
pk_bytes pk_t3d_write_stream(pk_arena *arena, const pk_t3d_clip *clip);

/* Gives each of the clip's channels its keys, at least one. */
bool pk_t3d_read_stream(pk_job *job, pk_bytes stream, pk_t3d_clip *clip);

/* For each bone, the matrix from its space to the model's. With no clip, the rest pose. Past its
 * end a clip loops. */
pk_mat4 *pk_t3d_pose(pk_arena *arena, const pk_t3d_model *model, const pk_t3d_clip *clip,
                     float seconds);

/* In the model's space. `pose` is not read for PK_T3D_NO_BONE. */
pk_vec3 pk_t3d_posed_point(const pk_mat4 *pose, uint32_t bone, const int16_t position[3]);
