/* A batch plan as a block of display lists. */
#pragma once

#include "animation/weights.h"
#include "n64/compile/detail.h"
#include "n64/compile/order.h"
#include "passes/chunks.h"
#include "passes/paint.h"
#include "passes/parts.h"
#include "target/live.h"

typedef struct pk_n64_model {
    pk_microcode microcode;
    uint32_t material_count; /* in the scene */
    const pk_n64_surfaces *fitted;
    const pk_n64_vertex *vertices;
    pk_batch_plan plan;
    const pk_n64_draw *draws;    /* for each group of the plan; the translucent ones come last */
    const pk_painting *painting; /* of the draws' clusters; NULL if the model uses the z-buffer */
    pk_chunks chunks;
    pk_n64_detail detail; /* a draw's subset is its level */
    const pk_rig *rig;
    pk_skinning skinning;
    pk_live_list live;
    pk_parts parts;
    uint32_t segment, bone_segment;
    float units_per_metre;
    pk_bounds bounds;
} pk_n64_model;

/* The block means nothing if it is larger than a segment. */
pk_bytes pk_n64_encode(pk_arena *arena, const pk_n64_model *model);
