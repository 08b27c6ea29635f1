/* Lays a compiled model out as a block. docs/bin-format.md describes it. */
#pragma once

#include "gx/compile/lights.h"
#include "gx/compile/materials.h"
#include "passes/parts.h"
#include "target/live.h"

typedef struct pk_gx_parts {
    pk_gx_lights lights;
    pk_gx_material *materials; /* one for each of the scene's */
    pk_textures textures;
    pk_gx_geometry geometry;
    pk_live_list live;
    pk_parts named; /* if there are any, each material is a portion of one */
} pk_gx_parts;

/* Materials that draw nothing are left out. */
pk_bytes pk_gx_encode(pk_arena *arena, const pk_scene *scene, const pk_gx_parts *parts);
