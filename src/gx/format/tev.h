/* The TEV's inputs and registers by the names that settings and listings give them, and the rules
 * that a material's stages must keep. */
#pragma once

#include "base/text.h"
#include "runtime/gx/polykiln_gx.h"

/* Each is in the order of libogc's values. */
#define PK_GX_COLOR_INPUT_NAMES                                                                 \
    "previous|previous.a|r0|r0.a|r1|r1.a|r2|r2.a|texture|texture.a|channel|channel.a|one|half|" \
    "constant|zero"
#define PK_GX_ALPHA_INPUT_NAMES "previous|r0|r1|r2|texture|channel|constant|zero"
#define PK_GX_REGISTER_NAMES "previous|r0|r1|r2"
#define PK_GX_MAP_NAMES "color|specular|emission|environment"
#define PK_GX_CHANNEL_NAMES "diffuse|specular"

/* One name of such a list. */
const char *pk_gx_name_in(pk_arena *arena, const char *names, int index);

/* NULL if every field is valid, each stage reads only what it has been given or what an earlier one
 * wrote, and the last writes `previous`. Stages are counted from 1. */
const char *pk_gx_find_stage_fault(pk_arena *arena, const pk_gx_material_record *material,
                                   const pk_gx_stage_record *stages);
