/* What an N64 block draws, as the decoder sees it. */
#pragma once

#include "n64/format/decode.h"
#include "scene/scene.h"
#include "target/options.h"

typedef struct n64_corner {
    int position[3];
    uint32_t bone;
    double s, t; /* in texels, after the RSP's scale */
    bool is_lit, is_packed;
    pk_vec3 normal;
    pk_rgba shade; /* white where it has only a normal, with the corner's alpha */
} n64_corner;

typedef struct n64_face {
    n64_corner corners[3];
    const char *material;
    const pk_n64_state *state;
} n64_face;

typedef struct n64_replay {
    pk_n64_block block;
    PK_LIST(n64_face) faces;
    uint32_t vertices_loaded, triangles_in_snakes;
    uint32_t opcode_counts[256];
    pk_n64_state last_state;
} n64_replay;

/* These fail the test if the job fails. */
pk_n64_block compile_n64_block(pk_job *job, const pk_scene *scene, pk_options options,
                               pk_tree *choices);
n64_replay *replay_n64_block(pk_job *job, pk_bytes block, pk_n64_entry entry);
n64_replay *compile_and_replay_n64(pk_job *job, const pk_scene *scene, pk_options options);

uint32_t n64_distinct_vertices(pk_job *job, const n64_replay *replay);

/* The combiner's result, by the formula of the RDP's manual and without its rounding. */
pk_rgba n64_combine(const pk_n64_state *state, pk_rgba texel, pk_rgba shade);

/* The size of the texture that a face samples. */
int n64_texture_width(const n64_face *face);
int n64_texture_height(const n64_face *face);

/* The UV that a corner shows, given where the RDP's filter mode has a texel's centre. */
pk_vec2 n64_corner_uv(const n64_face *face, int corner);
