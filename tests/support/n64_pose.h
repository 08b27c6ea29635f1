/* An animated model, both as N64 bytes and as its source with one bone a vertex. */
#pragma once

#include "animation/weights.h"
#include "n64/format/layout.h"
#include "target/options.h"

#define ANIMATED_CORPUS_MODELS "fox cesium_man knight cat snake bee"

typedef struct n64_actor {
    pk_scene scene;
    pk_skinning skinning;
    pk_n64_block block;
} n64_actor;

/* It fails the test if the job fails. */
n64_actor compile_n64_actor(pk_job *job, const char *path, pk_options options);

/* The source's mesh in a pose, in metres, from the source's own keys. */
pk_mesh pose_n64_source(pk_job *job, const n64_actor *actor, uint32_t clip, float seconds);

/* The same pose from the block, by the calls that a game makes. */
void pose_n64_block(pk_job *job, const n64_actor *actor, uint32_t clip, float seconds,
                    const pk_mat4 *model_view, void *mtx_array);
